//! Pausing inside regular expressions and `JSON.parse`.

use cairn::{Engine, Error, Progress, Result};

/// Checks that `expression` pauses several times, and gives what it gives without pausing.
fn check(setup: &str, expression: &str) -> Result<()> {
    let mut engine = Engine::new();
    engine.eval::<()>(setup)?;
    let source = format!(
        "try {{ JSON.stringify([{expression}, RegExp.$1]) }} catch (error) {{ `${{error}}` }}"
    );
    let expected: String = engine.eval(&source)?;
    let script = engine.compile("long", &source)?;
    engine.start(&script)?;
    let mut pauses = 0;
    let found: String = loop {
        match engine.resume(200)? {
            Progress::Done(result) => break result,
            _ => pauses += 1,
        }
        // The realm's matcher and the collector are not the paused method's alone.
        engine.eval::<()>("/(x)(y)z/.test('xy')")?;
        if pauses < 4 {
            engine.collect_garbage()?;
        }
    };
    assert!(pauses > 3, "{expression} paused {pauses} times");
    assert!(found == expected, "{expression}: {found:.200} is not {expected:.200}");
    Ok(())
}

#[test]
fn every_method_of_regular_expressions_pauses() -> Result<()> {
    let setup = "var slow = 'a'.repeat(16) + '-aab ', text = slow + '😀' + slow";
    [
        "/(a+)+b/d.exec(text).indices",
        "/(a+)+b/.test(text)",
        "text.search(/(a+)+b/u)",
        "text.match(/(a+)+b/g)",
        "text.split(/(a+)+b/)",
        "text.replace(/(a+)+b/g, '<$1>')",
        "text.replaceAll(/(a+)+b/g, (all, last, at) => at)",
        "[...slow.matchAll(/(a+)+b/g)]",
        "new (class extends RegExp {})('(?=(a+)+b)').exec(text).index",
    ]
    .into_iter()
    .try_for_each(|expression| check(setup, expression))
}

#[test]
fn every_kind_of_long_search_pauses() -> Result<()> {
    [
        "/a*a*a*(b)/.test('a'.repeat(170) + '-ab')",
        "/^(?:(?=(.*)$).)*/.exec('a'.repeat(2500))[0].length",
        "/^(?:(a)b){200000}/.test('ab'.repeat(2e5))",
        "('😀'.repeat(1e6) + 'b').search(/(b)/u)",
        "('a'.repeat(4000) + ' ').repeat(500).replace(/(a+) /g, '-')",
    ]
    .into_iter()
    .try_for_each(|expression| check("", expression))
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it takes quadratic time")]
fn json_parse_pauses() -> Result<()> {
    let setup = "var text = JSON.stringify(Array.from({ length: 4000 }, (_, n) => ({ n, [n]: [`é${n}`, {}] })))";
    check(setup, "JSON.parse(text)")?;
    check(setup, "JSON.parse(text + ']')")?;
    check(setup, "JSON.parse(text, (key, value, { source }) => source ?? value)")
}

#[test]
fn a_match_that_would_never_end_gives_the_thread_back() -> Result<()> {
    let mut engine = Engine::builder().fuel(100_000).build();
    let script = engine.compile("evil", "/(a+)+b/.test('a'.repeat(60))")?;
    engine.start(&script)?;
    (0..5).for_each(|_| assert_eq!(engine.resume::<()>(1000).unwrap(), Progress::Paused));
    assert!(matches!(engine.resume::<()>(100_000), Err(Error::OutOfFuel)));
    engine.set_fuel(None);
    assert!(engine.eval::<bool>("/(a+)+b/.test('aab')")?);
    Ok(())
}
