use crate::failure;
use cairn::{Engine, Error, FromJs, Function, Progress, Promise, Realm, Result};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

fn start(engine: &mut Engine, source: &str) -> Result<()> {
    let script = engine.compile("run.js", source)?;
    engine.start(&script)
}

/// Gives the result and the number of pauses. It collects in each of the first few.
fn in_slices<T: FromJs>(engine: &mut Engine, fuel: u64) -> Result<(T, usize)> {
    for pauses in 0.. {
        match engine.resume(fuel)? {
            Progress::Done(result) => return Ok((result, pauses)),
            Progress::Paused if pauses < 300 => engine.collect_garbage()?,
            Progress::Paused => {}
            _ => panic!("it has nothing to wait for"),
        }
    }
    unreachable!()
}

/// Each calls `spin` from a different kind of frame.
const PLACES: &[&str] = &[
    "spin()",
    "(function dive(n) { return n ? dive(n - 1) + 0 : spin(); })(2000)",
    "({ get x() { return spin(); } }).x",
    "({ valueOf: spin }) + 0",
    "new Proxy({}, { get: spin }).x",
    "[0].map(spin)[0]",
    "[3, 2].sort((a, b) => spin() && a - b)[0]",
    "'a'.replace(/a/, spin)",
    "JSON.stringify({ toJSON: spin })",
    "[...(function* () { yield spin(); })()][0]",
    "new (class { x = spin(); })().x",
    "((...rest) => spin(...rest))(1, 2)",
    "eval('spin()')",
    "try { spin(); throw 1; } catch { spin(); } finally { spin(); }",
    "Promise.resolve().then(spin).then(x => x + 1)",
    "Promise.resolve().then(() => { throw spin(); }).catch(x => x + 1)",
    "(async () => { await 0; return spin(); })()",
    "Promise.resolve({ then(resolve) { resolve(spin()); } })",
    "Promise.resolve({ then() { throw spin(); } }).catch(x => x)",
    "(class extends Promise { constructor(f) { super((a, b) => f(x => a(x + spin()), b)); } }).resolve(1).then(spin)",
    "Array.fromAsync((async function* () { yield spin(); })()).then(list => list[0])",
];
const SPIN: &str = "function spin() { let n = 0; while (n < 200) n++; return n; }";

#[test]
fn a_run_pauses_in_every_kind_of_frame_and_uses_the_same_fuel() -> Result<()> {
    for source in PLACES {
        let run = |fuel| {
            let mut engine = Engine::builder().fuel(1 << 40).build();
            start(&mut engine, &format!("{SPIN}; {source}"))?;
            let (result, pauses) = in_slices::<cairn::Value>(&mut engine, fuel)?;
            Ok::<_, Error>(((result.to_text(&mut engine)?, engine.fuel()), pauses))
        };
        let (whole, pauses) = run(u64::MAX)?;
        assert_eq!(pauses, 0, "{source}");
        for fuel in [0, 7] {
            let (sliced, pauses) = run(fuel)?;
            assert_eq!(sliced, whole, "{source}");
            assert!(pauses >= 20, "{source} paused {pauses} times");
        }
    }
    Ok(())
}

#[test]
fn a_module_pauses_before_and_after_its_await() -> Result<()> {
    let mut engine = Engine::new();
    let source = format!("{SPIN}; globalThis.total = spin() + await spin() + spin()");
    let module = engine.compile_module("main", &source)?;
    engine.start(&module)?;
    assert!(in_slices::<()>(&mut engine, 10)?.1 > 50);
    assert_eq!(engine.global::<i32>("total")?, 600);
    Ok(())
}

#[test]
fn a_run_moves_between_threads() -> Result<()> {
    let mut engine = Engine::new();
    let fib: Function =
        engine.eval("(function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); })")?;
    engine.start_call(&fib, 15)?;
    loop {
        let progress;
        (progress, engine) = thread::spawn(|| (engine.resume::<i32>(100), engine)).join().unwrap();
        if let Progress::Done(result) = progress? {
            assert_eq!(result, 610);
            return Ok(());
        }
    }
}

#[test]
fn a_pause_waits_for_a_host_function_and_no_longer() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_function("through", |cx, function: Function| function.call::<i32>(cx, ()))?;
    start(&mut engine, &format!("{SPIN}; var calls = 0; for (;;) {{ through(spin); calls++; }}"))?;
    for calls in 1..20 {
        assert_eq!(engine.resume::<()>(50)?, Progress::Paused);
        assert_eq!(engine.global::<i32>("calls")?, calls);
    }
    Ok(())
}

#[test]
fn a_loop_that_spends_its_fuel_in_built_ins_pauses() -> Result<()> {
    let mut engine = Engine::new();
    start(&mut engine, "const text = 'x'.repeat(200000); for (;;) text.toUpperCase();")?;
    for _ in 0..5 {
        assert_eq!(engine.resume::<()>(1000)?, Progress::Paused);
    }
    Ok(())
}

#[test]
fn a_paused_engine_can_be_used_but_keeps_its_jobs() -> Result<()> {
    let (sender, rejections) = mpsc::channel();
    let builder = Engine::builder();
    let mut engine = builder.on_unhandled_rejection(move |_, it| sender.send(it).unwrap()).build();
    let source = "var log = [], go = false, late = Promise.reject(1);
        Promise.resolve().then(() => log.push('job'));
        while (!go);
        late.catch(() => {});
        log.push('script'); log";
    start(&mut engine, source)?;
    assert_eq!(engine.resume::<()>(100)?, Progress::Paused);
    assert_eq!(
        failure(engine.eval::<()>("null.x")),
        "TypeError: Cannot read properties of null (reading 'x')"
    );
    assert!(matches!(start(&mut engine, "1"), Err(Error::Busy)));
    engine.eval::<()>("log.push('host'); go = true")?;
    assert_eq!(in_slices::<Vec<String>>(&mut engine, 100)?.0, ["host", "script", "job"]);
    assert!(rejections.try_recv().is_err());
    assert!(matches!(engine.resume::<()>(1), Err(Error::NotStarted)));
    Ok(())
}

#[test]
fn the_host_keeps_its_realm_while_another_is_paused() -> Result<()> {
    let mut engine = Engine::new();
    let plugin = Realm::new(&mut engine);
    plugin.enter(&mut engine, |cx| {
        let script = cx.compile("plugin.js", &format!("{SPIN}; spin(); typeof secret"))?;
        cx.start(&script)
    })?;
    assert_eq!(engine.resume::<()>(20)?, Progress::Paused);
    engine.set_global("secret", 1)?;
    assert_eq!(in_slices::<String>(&mut engine, 20)?.0, "undefined");
    Ok(())
}

#[test]
fn a_run_waits_for_a_promise_of_the_host() -> Result<()> {
    let mut engine = Engine::new();
    let (input, resolver) = Promise::new(&mut engine);
    engine.set_global("input", input)?;
    start(&mut engine, "input.then(n => n + 1)")?;
    assert_eq!(engine.resume::<i32>(100)?, Progress::Waiting);
    resolver.resolve(&mut engine, 41)?;
    assert_eq!(engine.resume(100)?, Progress::Done(42));
    Ok(())
}

#[test]
fn abandoning_runs_no_finally_and_closes_generators() -> Result<()> {
    let mut engine = Engine::new();
    let source =
        "var ran = false, numbers = (function* () { try { for (;;); } finally { ran = true; } })();
        Promise.resolve().then(() => { queue(); numbers.next(); });
        function queue() { Promise.resolve().then(() => ran = true); }";
    start(&mut engine, source)?;
    assert_eq!(engine.resume::<()>(100)?, Progress::Paused);
    engine.abandon();
    assert!(engine.eval::<bool>("numbers.next().done")?);
    assert!(!engine.global::<bool>("ran")?);
    start(&mut engine, &format!("{SPIN}; spin()"))?;
    assert_eq!(in_slices::<i32>(&mut engine, 10)?.0, 200);
    Ok(())
}

#[test]
fn limits_hold_across_slices() -> Result<()> {
    let mut engine = Engine::builder().fuel(5000).build();
    start(&mut engine, "for (;;);")?;
    assert!(matches!(in_slices::<()>(&mut engine, 100), Err(Error::OutOfFuel)));

    let mut engine = Engine::builder().time_limit(Duration::from_millis(200)).build();
    start(&mut engine, "for (;;);")?;
    assert!(matches!(in_slices::<()>(&mut engine, 100), Err(Error::Timeout)));

    start(&mut engine, "for (;;);")?;
    assert_eq!(engine.resume::<()>(10)?, Progress::Paused);
    assert!(matches!(engine.eval::<()>("for (;;);"), Err(Error::Timeout)));
    engine.set_time_limit(None);
    assert_eq!(engine.eval::<i32>("1 + 1")?, 2);
    assert!(matches!(engine.resume::<()>(10), Err(Error::Timeout)));
    assert_eq!(engine.eval::<i32>("1 + 2")?, 3);
    Ok(())
}
