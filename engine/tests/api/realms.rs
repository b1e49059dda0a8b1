//! Realms come and go, and one's fault is not another's.

use cairn::{Engine, Error, Function, Object, Progress, Realm, Result};
use std::future::{pending, ready};
use std::sync::Arc;

/// A realm whose global `token` holds a count of `alive`.
fn plugin(engine: &mut Engine, alive: &Arc<()>, source: &str) -> Result<(Realm, Object)> {
    let (realm, alive) = (Realm::new(engine), alive.clone());
    let exports = realm.enter(engine, |cx| {
        cx.set_function("token", move |_, ()| Ok(Arc::strong_count(&alive)))?;
        cx.eval_module("plugin", source)
    })?;
    Ok((realm, exports))
}

#[test]
fn a_realm_is_freed_whatever_it_has_used() -> Result<()> {
    let (mut engine, alive) = (Engine::new(), Arc::new(()));
    let describe: Function = engine.eval("o => o.a + JSON.stringify(o)")?;
    for source in [
        "export const a = /a(b)/.exec('ab')[1] + [3, 1].sort().join()",
        "export const a = await Promise.all([1]).then(String); Symbol.for('x'); eval('1')",
        "export const a = new Error('x').stack + new Date().toLocaleString()",
        "export const a = Object.getOwnPropertyNames(globalThis).map(name => globalThis[name]?.prototype).length",
    ] {
        let (_, exports) = plugin(&mut engine, &alive, source)?;
        describe.call::<()>(&mut engine, exports)?;
        engine.collect_garbage()?;
        assert_eq!(Arc::strong_count(&alive), 1, "{source}");
    }
    Ok(())
}

#[test]
fn any_value_of_a_realm_keeps_what_it_needs() -> Result<()> {
    let (mut engine, alive) = (Engine::new(), Arc::new(()));
    for (source, check) in [
        ("export default Reflect", "kept.ownKeys({ a: 1 })[0] === 'a'"),
        ("export default Object.setPrototypeOf(Object.keys, null)", "!(kept({}) instanceof Array)"),
        ("export default () => token()", "kept() === 2"),
    ] {
        let kept: Object = plugin(&mut engine, &alive, source)?.1.get(&mut engine, "default")?;
        engine.set_global("kept", kept)?;
        engine.collect_garbage()?;
        assert!(engine.eval::<bool>(check)?, "{source}");
    }
    Ok(())
}

#[tokio::test]
async fn a_stop_drops_only_the_work_of_the_realms_that_were_running() -> Result<()> {
    let mut engine = Engine::new();
    let later = Function::new_async(&mut engine, "later", |_, ()| ready(Ok(())));
    let [good, bad] = [(); 2].map(|()| Realm::new(&mut engine));
    let work = "var done = []; later().then(() => done.push('call'));
        Promise.resolve().then().then(() => done.push('job')); (async () => done.push(await 'await'))();";
    for (realm, end) in [(&good, "throw 0"), (&bad, "for (;;);")] {
        engine.set_fuel(Some(10_000));
        let outcome = realm.enter(&mut engine, |cx| {
            cx.set_global("later", &later)?;
            cx.eval::<()>(&format!("{work} {end}"))
        });
        assert_eq!(matches!(outcome, Err(Error::OutOfFuel)), end != "throw 0");
    }
    engine.set_fuel(None);
    engine.run_until_idle().await?;
    let mut done =
        |realm: &Realm| realm.enter(&mut engine, |cx| cx.eval::<String>("done.sort().join()"));
    assert_eq!([done(&good)?, done(&bad)?], ["await,call,job", ""]);
    Ok(())
}

#[test]
fn an_endless_chain_of_jobs_is_dropped_wherever_the_fuel_ends() -> Result<()> {
    let mut engine = Engine::new();
    let source = "export default function again() { Promise.resolve().then().then(again) }";
    let again: Function =
        plugin(&mut engine, &Arc::new(()), source)?.1.get(&mut engine, "default")?;
    for fuel in 100..110 {
        engine.set_fuel(Some(fuel));
        assert!(matches!(again.call::<()>(&mut engine, ()), Err(Error::OutOfFuel)));
        engine.set_fuel(Some(100));
        engine.eval::<()>("0")?;
    }
    Ok(())
}

#[test]
fn a_paused_run_outlives_another_realms_stop() -> Result<()> {
    let mut engine = Engine::new();
    let script = engine.compile("count", "let n = 0; while (n < 500) n++; n")?;
    engine.start(&script)?;
    assert_eq!(engine.resume::<i32>(100)?, Progress::Paused);
    engine.set_fuel(Some(1000));
    Realm::new(&mut engine).enter(&mut engine, |cx| cx.eval::<()>("for (;;);")).unwrap_err();
    engine.set_fuel(None);
    assert_eq!(engine.resume::<i32>(1000)?, Progress::Done(500));
    Ok(())
}

#[test]
fn discarding_its_work_lets_a_waiting_realm_go() -> Result<()> {
    let (mut engine, alive) = (Engine::new(), Arc::new(()));
    let (realm, _) = plugin(&mut engine, &alive, "")?;
    realm.enter(&mut engine, |cx| {
        let never = Function::new_async(cx, "never", |_, ()| pending::<Result<()>>());
        never.call::<()>(cx, ())
    })?;
    realm.discard_work(&mut engine)?;
    drop(realm);
    engine.collect_garbage()?;
    assert_eq!(Arc::strong_count(&alive), 1);
    Ok(())
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it starts a major collection again and again")]
fn realms_are_freed_by_a_collection_in_slices() -> Result<()> {
    let (mut engine, alive) = (Engine::new(), Arc::new(()));
    engine.eval::<()>("var ballast = new Array(1e6).fill(0)")?;
    engine.collect_garbage()?;
    plugin(&mut engine, &alive, "")?;
    while engine.collect_garbage_for(std::time::Duration::from_micros(1))? {
        engine.eval::<()>("[]")?;
    }
    assert_eq!(Arc::strong_count(&alive), 1);
    Ok(())
}
