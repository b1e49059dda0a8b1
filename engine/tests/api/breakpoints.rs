//! Breakpoints, steps and stops at throws.

use cairn::debug::{self, Debugger, Frame, Reason, Step, Throws};
use cairn::{Context, Engine, Result};
use std::sync::mpsc::{self, Sender};

/// Evaluates `expression` at each stop, and goes on by the next letter of `steps`.
struct Driver {
    stops: Sender<String>,
    expression: &'static str,
    steps: std::str::Chars<'static>,
}

impl Debugger for Driver {
    fn has_breakpoints(&self) -> bool {
        false
    }

    fn stopped(
        &mut self,
        cx: &mut Context,
        reason: Reason,
        frames: Vec<Frame>,
    ) -> Result<Option<Step>> {
        let frame = frames.iter().find(|frame| frame.location().is_some()).unwrap();
        let shown = match (reason, self.expression) {
            (Reason::Throw { is_caught, .. }, _) => {
                if is_caught { " caught" } else { " uncaught" }.into()
            }
            (_, "") => String::new(),
            _ => match frame.evaluate(cx, self.expression) {
                Ok(value) => format!(" {}", value.to_text(cx)?),
                Err(error) => format!(" {}", error.as_exception().unwrap().name()),
            },
        };
        cx.collect_garbage()?;
        self.stops.send(format!("{}{shown}", frame.location().unwrap().line())).unwrap();
        Ok(self.steps.next().map(|letter| match letter {
            'i' => Step::Into,
            'n' => Step::Over(frame.depth()),
            _ => Step::Out(frame.depth()),
        }))
    }
}

/// A line that ends in `//` has a breakpoint on its first statement, and any text after that is the condition. Gives the
/// stops, and then the global `result` if there is one.
fn stops(source: &str, expression: &'static str, steps: &'static str) -> String {
    let runs = [true, false].map(|keeps_unused| {
        let (mut engine, (sender, stops)) = (Engine::new(), mpsc::channel());
        debug::attach(
            &mut engine,
            Driver { stops: sender, expression, steps: steps.chars() },
            None,
        );
        debug::configure(&mut engine, |it| {
            (it.stopping_throws, it.keeps_unused_variables) = (Throws::All, keeps_unused)
        });
        let script = engine.compile("a.js", source).unwrap();
        for (line, text) in (1..).zip(source.lines()) {
            let Some((_, condition)) = text.split_once("//") else { continue };
            let place =
                debug::statements(&script).into_iter().find(|it| it.line() == line).unwrap();
            debug::set_breakpoint(&mut engine, &place, Some(condition).filter(|it| !it.is_empty()));
        }
        drop(engine.run::<()>(&script));
        let result: Option<String> = engine.eval("globalThis.result?.toString()").unwrap();
        Vec::from_iter(stops.try_iter().chain(result)).join(", ")
    });
    assert_eq!(runs[0], runs[1]);
    runs[0].clone()
}

#[test]
fn a_breakpoint_outlasts_caches_and_sequences() {
    let source = "function read(o, n) {
        o.x; // n % 2000 == 1
        o.x = n; // n == 4999
    }
    for (let n = 0; n < 5000; n++) read({ ['k' + n % 7]: 0, x: n }, n);";
    assert_eq!(stops(source, "o.x", ""), "2 1, 2 2001, 2 4001, 3 4999");
}

#[test]
fn statements_that_need_no_code_can_be_stopped_at() {
    let source = "for (let n = 0; ; n++) {
        if (n == 0)
            continue; //
        1; //
        if (n == 2)
            break; //
    }
    function f() {}";
    assert_eq!(stops(source, "n", ""), "3 0, 4 1, 4 2, 6 2");
}

#[test]
fn the_same_text_is_stopped_in_each_time_that_it_is_evaluated() {
    assert_eq!(stops("for (const n of [1, 2]) eval('\\ndebugger')", "n", ""), "2 1, 2 2");
}

#[test]
fn a_condition_can_assign_and_one_that_fails_is_false() {
    let source = "function f(a) {
        let b = 1; // a += arguments[0], false
        b++; // missing.x
        b++; // (
        return a + b;
    }
    var result = f(10)";
    assert_eq!(stops(source, "", ""), "23");
}

#[test]
fn variables_in_registers_can_be_read_and_assigned() {
    let source = "function f(a, b = 2) {
        var v = 3; let shadowed = 0, captured = 4; const get = () => captured;
        for (const n of [5]) { let shadowed = 6;
            debugger;
            return [a, b, v, get(), shadowed];
        }
    }
    var result = f(1)";
    assert_eq!(stops(source, "a += n, b++, v++, captured++, shadowed++", ""), "4 6, 6,3,4,5,7");
    assert_eq!(stops(source, "n = 1", ""), "4 TypeError, 1,2,3,4,6");
    assert_eq!(
        stops("function f() { debugger; let later = 1 } f()", "later", ""),
        "1 ReferenceError"
    );
}

#[test]
fn evaluated_code_has_the_frames_this_and_super() {
    let source = "class A { m() { return 1 } }
    class B extends A { #x = 2; m() { debugger; (() => { debugger })() } }
    new B().m()";
    assert_eq!(stops(source, "[super.m(), this.#x, new.target]", ""), "2 1,2,, 2 1,2,");
    assert_eq!(stops("function F() { debugger } new F", "new.target.name", ""), "1 F");
}

#[test]
fn a_deep_frames_variable_can_be_given_a_new_object() -> Result<()> {
    let mut engine = Engine::new();
    debug::keep_variables(&mut engine);
    engine.set_function("meddle", |cx, ()| {
        cx.collect_garbage()?;
        debug::frames(cx)[150].evaluate(cx, "held = { n: 7 }").map(drop)
    })?;
    let source = "function dive(level, held) {
        if (level > 0) return dive(level - 1) + (held?.n ?? 0);
        meddle();
        for (let n = 0; n < 3000; n++) Array(1000).fill(n);
        return 0;
    }
    dive(180)";
    assert_eq!(engine.eval::<i32>(source)?, 7);
    Ok(())
}

#[test]
fn steps_pass_over_recursion_and_follow_throws() {
    let source = "function f(n) {
        if (n > 0) // n == 2
            f(n - 1);
        return n;
    }
    f(2);
    f(0);";
    assert_eq!(stops(source, "globalThis.n ?? n", "nn"), "2 2, 3 2, 4 2");
    assert_eq!(stops(source, "", "nnn"), "2, 3, 4, 7");
    assert_eq!(stops(source, "", "nioo"), "2, 3, 2, 4, 7");
    let source = "function f() {
        null.x; //
    }
    try { f(); } catch {
        f.name;
    }";
    assert_eq!(stops(source, "", "nn"), "2, 2 caught, 5");
}

#[test]
fn steps_follow_awaits() {
    let source = "async function inner() {
        await 0; //
        await other();
        return 1;
    }
    async function other() { await 0; }
    async function outer() {
        const got = 1 + await inner();
        globalThis.result = got;
    }
    outer(); other();";
    assert_eq!(stops(source, "", "nnn"), "2, 3, 4, 9, 2");
    assert_eq!(stops(source, "", "ii"), "2, 3, 6, 2");
    assert_eq!(stops(source, "", "no"), "2, 3, 8, 2");
    assert_eq!(stops(source, "", "on"), "2, 8, 9, 2");
}

#[test]
fn it_foretells_what_is_caught() {
    let functions = "function fail() { throw 1 } async function early() { fail() } async function late() { await 0; fail() }";
    for (code, expected) in [
        ("fail()", "uncaught"),
        ("try { fail() } catch {}", "caught"),
        ("try { for (const n of [1]) [n].map(fail) } finally {}", "uncaught"),
        ("try { early() } catch {}", "uncaught"),
        ("early().catch(() => {})", "caught"),
        ("early().then(() => {})", "uncaught"),
        ("late()", "uncaught"),
        ("late().finally(() => {}).then(null, () => {})", "caught"),
        ("(async () => { try { await early() } catch {} })()", "caught"),
        ("(async () => { try { await Promise.all([late()]) } catch {} })()", "caught"),
        ("(async () => { try { await late() } finally {} })()", "uncaught"),
        ("Promise.allSettled([late()])", "caught"),
        ("Promise.resolve().then(fail)", "uncaught"),
        ("Promise.resolve().then(fail).catch(() => {})", "caught"),
        ("late().catch(Object)", "caught"),
        ("Promise.reject(1)", "uncaught"),
        ("Promise.reject(1).catch(() => {})", "caught"),
        ("new Promise((_, reject) => reject(1)).catch(() => {})", "caught"),
        ("try { new Promise(fail) } catch {}", "uncaught"),
    ] {
        assert_eq!(
            stops(&format!("{functions} {code}"), "", ""),
            format!("1 {expected}"),
            "{code}"
        );
    }
}

#[test]
fn code_without_side_effects_is_refused_any() -> Result<()> {
    let mut engine = Engine::new();
    engine.eval::<()>(
        "var list = [1, 2], o = { get bad() { return list.pop() }, good: (n) => n + 1 }",
    )?;
    let mut attempt = |code| debug::without_side_effects(&mut engine, |cx| cx.eval::<i32>(code));
    assert_eq!(attempt("o.good(list.length) + Math.max(1, 2)")?, 5);
    for code in
        ["o.bad", "list[0]++", "o = 1", "delete o.good", "for (;;) try { for (;;); } catch {}"]
    {
        assert_eq!(
            attempt(code).unwrap_err().as_exception().unwrap().name(),
            "EvalError",
            "{code}"
        );
    }
    assert_eq!(engine.eval::<String>("list.join()")?, "1,2");
    Ok(())
}
