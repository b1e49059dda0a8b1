//! Saving and restoring: what the host has a part in. `tests/js.rs` and `tests/stored.rs` cover the language.

use crate::failure;
use cairn::*;
use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

fn restore(engine: &mut Engine, bytes: &[u8]) -> Result<()> {
    // SAFETY: they were saved here, or fail their checksum.
    unsafe { engine.restore(bytes) }
}

/// Moves the engine's state to one that `new` makes.
fn moved(mut engine: Engine, new: impl Fn() -> Result<Engine>) -> Result<Engine> {
    let (bytes, mut next) = (engine.save()?, new()?);
    restore(&mut next, &bytes).map(|()| next)
}

fn bare() -> Result<Engine> {
    Ok(Engine::new())
}

fn start(engine: &mut Engine, source: &str) -> Result<()> {
    let script = engine.compile("main.js", source)?;
    engine.start(&script)
}

fn refusal<T: std::fmt::Debug>(outcome: Result<T>) -> SnapshotError {
    match outcome {
        Err(Error::Snapshot(error)) => *error,
        other => panic!("{other:?}"),
    }
}

fn with_calls() -> Result<Engine> {
    let mut engine = Engine::new();
    let ask = Function::new_async(&mut engine, "ask", |_, _: Rest<Value>| pending::<Result<()>>());
    let wait =
        Function::new_suspending(&mut engine, "wait", |_, _: String| pending::<Result<()>>());
    engine.set_global("ask", ask)?;
    engine.set_global("wait", wait).map(|()| engine)
}

#[test]
fn pending_calls_are_listed_and_can_be_settled() -> Result<()> {
    let mut engine = with_calls()?;
    start(
        &mut engine,
        "Promise.all([ask('a', 1), ask('b', 'c').catch((error) => error.message)]).then(String)",
    )?;
    assert_eq!(engine.resume::<String>(u64::MAX)?, Progress::Waiting);
    let ids = Vec::from_iter(engine.pending_calls().iter().map(PendingCall::id));

    let mut engine = moved(engine, with_calls)?;
    let calls = engine.pending_calls();
    assert_eq!(Vec::from_iter(calls.iter().map(PendingCall::id)), ids);
    assert_eq!(calls[1].name(), "ask");
    assert_eq!(calls[1].arguments::<Vec<String>>(&mut engine)?, ["b", "c"]);
    calls[1].reject(&mut engine, Error::host("no"))?;
    assert_eq!(engine.resume::<String>(u64::MAX)?, Progress::Waiting);

    let mut engine = moved(engine, with_calls)?;
    let [call] = &engine.pending_calls()[..] else { panic!("one is left") };
    call.resolve(&mut engine, "yes")?;
    assert_eq!(engine.resume(u64::MAX)?, Progress::Done("yes,no".to_owned()));
    Ok(())
}

#[test]
fn frames_that_wait_inside_a_callback_go_on() -> Result<()> {
    let mut engine = with_calls()?;
    start(&mut engine, "['a', 'b'].map((name) => name + wait(name)).join()")?;
    for answer in [1, 2] {
        assert_eq!(engine.resume::<String>(u64::MAX)?, Progress::Waiting);
        engine = moved(engine, with_calls)?;
        engine.pending_calls()[0].resolve(&mut engine, answer)?;
    }
    assert_eq!(engine.resume(u64::MAX)?, Progress::Done("a1,b2".to_owned()));
    Ok(())
}

#[test]
fn a_call_that_is_made_again_keeps_its_identifier() -> Result<()> {
    let mut engine = with_calls()?;
    start(&mut engine, "ask(); ask(20)")?;
    assert_eq!(engine.resume::<u64>(u64::MAX)?, Progress::Waiting);
    let mut engine = moved(engine, || {
        let mut engine = with_calls()?;
        let ask = Function::new_async(&mut engine, "ask", |cx, number: Option<u64>| {
            let id = cx.call_id().unwrap();
            async move { Ok(number.unwrap_or(0) + id) }
        });
        engine.set_global("ask", ask).map(|()| engine)
    })?;
    let calls = engine.pending_calls();
    calls.iter().try_for_each(|call| call.retry(&mut engine))?;
    assert_eq!(engine.resume(u64::MAX)?, Progress::Done(20 + calls[1].id()));
    Ok(())
}

#[test]
fn one_snapshot_starts_many_engines_that_share_nothing() -> Result<()> {
    let mut engine = Engine::new();
    engine.eval::<()>("let count = 0; Array.prototype.first = function () { return this[0]; }; delete Math.max; Math.random()")?;
    let bytes = engine.save()?;
    let random: f64 = engine.eval("Math.random()")?;
    for _ in 0..3 {
        restore(&mut engine, &bytes)?;
        assert_eq!(engine.eval::<String>("[++count].first() + typeof Math.max")?, "1undefined");
        assert_eq!(engine.eval::<f64>("Math.random()")?, random);
    }
    Ok(())
}

struct Point(u8);
struct Socket;

fn with_classes() -> Result<Engine> {
    let mut engine = Engine::new();
    let point = Class::<Point>::new("Point")
        .constructor(|_, x| Ok(Point(x)))
        .getter("x", |_, point| Ok(point.0))
        .saved_as(|point| Ok(vec![point.0]), |_, bytes| Ok(Point(bytes[0])))
        .build(&mut engine)?;
    let socket =
        Class::<Socket>::new("Socket").constructor(|_, ()| Ok(Socket)).build(&mut engine)?;
    engine.set_global("Point", point)?;
    engine.set_global("Socket", socket).map(|()| engine)
}

#[test]
fn instances_of_host_classes_and_named_roots_are_bound_again() -> Result<()> {
    let mut engine = with_classes()?;
    let point: Value = engine.eval("class Named extends Point { #name = 'p'; get name() { return this.#name; } }; new Named(7)")?;
    engine.set_root("origin", point)?;
    let mut engine = moved(engine, with_classes)?;
    let point: Instance<Point> = engine.get_root("origin")?;
    assert_eq!(point.borrow(&mut engine)?.0, 7);
    engine.set_global("point", point)?;
    let fresh = Instance::new(&mut engine, Point(1))?;
    engine.set_global("fresh", fresh)?;
    assert_eq!(engine.eval::<String>("point.name + point.x + (fresh instanceof Point)")?, "p7true");
    Ok(())
}

#[test]
fn what_cannot_be_saved_is_named_with_its_path() -> Result<()> {
    for (source, path) in [
        ("globalThis.pool = { open: [0, new Socket()] }", "globalThis.pool.open[1]"),
        (
            "{ const socket = new Socket(); globalThis.pool = () => socket; }",
            "globalThis.pool › variable socket",
        ),
        ("globalThis.pool = new Map([[1, new Socket()]])", "globalThis.pool › inside the Map"),
    ] {
        let mut engine = with_classes()?;
        engine.eval::<()>(source)?;
        assert_eq!(failure(engine.save()), format!("cannot save an instance of Socket, at {path}"));
        assert!(engine.eval::<bool>("delete globalThis.pool")?);
        engine.save()?;
    }
    Ok(())
}

#[test]
fn a_closure_made_while_a_script_runs_is_refused_but_a_bound_function_is_not() -> Result<()> {
    let new = || {
        let mut engine = Engine::new();
        let add = Function::new(&mut engine, "add", |_, (a, b): (i32, i32)| Ok(a + b));
        engine.set_global("add", add)?;
        engine.set_function("bound", |cx, a: Value| {
            cx.global::<Function>("add")?.bind(cx, vec![a])
        })?;
        engine.set_function("closure", |cx, a: i32| {
            Ok(Function::new(cx, "add", move |_, b: i32| Ok(a + b)))
        })?;
        Ok(engine)
    };
    let mut engine = new()?;
    engine.eval::<()>("Function.prototype.bind = null; var plus = bound(2)")?;
    let mut engine = moved(engine, new)?;
    assert_eq!(engine.eval::<i32>("const sum = plus(3); plus = closure(2); sum")?, 5);
    assert!(
        matches!(refusal(engine.save()), SnapshotError::Unsaveable { path, .. } if path == "globalThis.plus")
    );
    Ok(())
}

#[test]
fn every_missing_name_is_listed_and_the_engine_is_unchanged() -> Result<()> {
    let mut engine = with_classes()?;
    engine.set_function("fetch", |_, ()| Ok(()))?;
    let (bytes, mut other) = (engine.save()?, Engine::new());
    other.eval::<()>("var own = 1")?;
    let SnapshotError::Missing(names) = refusal(restore(&mut other, &bytes)) else { panic!() };
    for name in ["class Point", "class Socket", "function fetch"] {
        assert!(names.iter().any(|it| it == name), "{names:?}");
    }
    assert_eq!(other.eval::<i32>("own")?, 1);
    Ok(())
}

#[test]
fn bytes_that_are_not_whole_are_refused() -> Result<()> {
    let mut engine = Engine::new();
    engine.eval::<()>("var words = ['one', 'two']")?;
    let bytes = engine.save()?;
    for length in 0..bytes.len() {
        assert_eq!(refusal(restore(&mut engine, &bytes[..length])), SnapshotError::CutOff);
    }
    for position in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[position] ^= 4;
        refusal(restore(&mut engine, &damaged));
    }
    let mut later = bytes.clone();
    later[6..8].copy_from_slice(&999u16.to_le_bytes());
    assert_eq!(refusal(restore(&mut engine, &later)), SnapshotError::TooNew { version: 999 });
    assert_eq!(refusal(restore(&mut engine, &[&bytes[..], &[0]].concat())), SnapshotError::Damaged);
    let compiled = engine.compile("a.js", "1")?.to_bytes();
    assert_eq!(refusal(restore(&mut engine, &compiled)), SnapshotError::Foreign);
    assert_eq!(refusal(restore(&mut engine, b"let x = 1;")), SnapshotError::Foreign);
    Ok(())
}

#[test]
fn a_key_must_match() -> Result<()> {
    let (mut engine, key) = (Engine::new(), |key| SnapshotOptions::new().key(&[key; 32]));
    let (keyed, plain) = (engine.save_with(&key(1))?, engine.save()?);
    // SAFETY: they have just been saved.
    let mut restore = |bytes, options| unsafe { engine.restore_with(bytes, &options) };
    assert_eq!(refusal(restore(&keyed, key(2))), SnapshotError::WrongKey);
    assert_eq!(refusal(restore(&keyed, SnapshotOptions::new())), SnapshotError::WrongKey);
    assert_eq!(refusal(restore(&plain, key(1))), SnapshotError::WrongKey);
    restore(&keyed, key(1))
}

#[test]
fn restoring_obeys_the_memory_limit() -> Result<()> {
    for source in [
        "new Uint8Array(8e6)",
        "Array.from({ length: 1e6 }).fill(0)",
        "'x'.repeat(8e6).toUpperCase()",
        "new Set(new Uint32Array(SIZE).keys())",
        "Array.from({ length: SIZE }, (_, a) => ({ a, b: [a] }))",
    ] {
        if cfg!(feature = "gc-stress") && source.contains("SIZE") {
            continue;
        }
        let mut engine = Engine::new();
        engine.eval::<()>(&format!("const SIZE = 1e5; var kept = {source}"))?;
        let mut small = Engine::builder().memory_limit(2 << 20).build();
        assert!(
            matches!(restore(&mut small, &engine.save()?), Err(Error::MemoryLimit)),
            "{source}"
        );
        assert_eq!(small.eval::<String>("typeof kept")?, "undefined");
    }
    Ok(())
}

#[test]
#[cfg_attr(feature = "gc-stress", ignore = "it would collect a large heap at every step")]
fn long_chains_and_deep_stacks_take_no_native_stack() {
    let source = "
        let list, rope = '', proxy = {}, bound = () => 1, heir = {}, closure, promise = new Promise(() => {}), first = promise;
        for (let n = 0; n < 10000; n++) {
            const before = closure;
            [list, rope, proxy, bound] = [new Map([[0, [{ list }]]]), n + rope + n, new Proxy(proxy, {}), bound.bind()];
            [heir, closure, promise] = [Object.create(heir), () => before, promise.then()];
            delete bound.name;
        }
        const descend = (depth) => (depth > 0 ? descend(depth - 1) + 1 : wait(''));
        descend(10000) + rope.length";
    let run = move || {
        let mut engine = with_calls()?;
        start(&mut engine, source)?;
        assert_eq!(engine.resume::<i32>(u64::MAX)?, Progress::Waiting);
        let mut engine = moved(engine, with_calls)?;
        engine.pending_calls()[0].resolve(&mut engine, 1)?;
        engine.resume::<i32>(u64::MAX)
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap().unwrap(), Progress::Done(10_001 + 2 * 38_890));
}

#[test]
fn a_shared_script_is_left_out() -> Result<()> {
    let mut engine = Engine::new();
    let source = format!("function answer() {{ return 42; }} // {}", "long ".repeat(2000));
    let script = engine.compile("library.js", &source)?;
    engine.run::<()>(&script)?;
    let bytes = engine.save_with(&SnapshotOptions::new().shared_script(&script))?;
    assert!(bytes.len() < 1000 && engine.save()?.len() > 10_000);
    let mut later = Engine::new();
    let missing = SnapshotError::Missing(vec!["script library.js".into()]);
    assert_eq!(refusal(restore(&mut later, &bytes)), missing);
    // SAFETY: both have just been written.
    unsafe {
        let stored = Script::from_bytes(&script.to_bytes())?;
        later.restore_with(&bytes, &SnapshotOptions::new().shared_script(&stored))?;
    }
    assert_eq!(later.eval::<i32>("answer()")?, 42);
    Ok(())
}

#[test]
fn a_script_without_its_source_still_has_places() -> Result<()> {
    let source =
        "// secret\nfunction fail() {\n  return new Error().stack;\n}\n[fail(), String(fail)]";
    let bytes = Engine::new().compile("app.js", source)?.to_bytes_without_source();
    assert!(!bytes.windows(6).any(|window| window == b"secret"));
    // SAFETY: they have just been written.
    let [stack, text]: [String; 2] = Engine::new().run(&unsafe { Script::from_bytes(&bytes)? })?;
    assert!(stack.contains("at fail (app.js:3:10)"), "{stack}");
    assert!(text.contains("[native code]"), "{text}");
    Ok(())
}

#[test]
fn realms_stay_apart() -> Result<()> {
    let mut engine = Engine::new();
    let foreign: Value =
        Realm::new(&mut engine).enter(&mut engine, |cx| cx.eval("var own = 1; [() => own]"))?;
    engine.set_global("foreign", foreign)?;
    let mut engine = moved(engine, bare)?;
    let facts =
        "[foreign instanceof Array, Array.isArray(foreign), foreign[0](), typeof own].join()";
    assert_eq!(engine.eval::<String>(facts)?, "false,true,1,undefined");
    Ok(())
}

/// `native` has a host function, and `slow` arrives only if this is true.
struct Modules(bool);

impl ModuleLoader for Modules {
    fn load(&self, cx: &mut Context, name: &str) -> Result<ModuleSource> {
        Ok(match name {
            "native" => {
                let exports = Object::new(cx);
                exports.set_function(cx, "double", |_, number: i32| Ok(2 * number))?;
                ModuleSource::Exports(exports)
            }
            _ if self.0 => ModuleSource::Text("export default 21".into()),
            _ => ModuleSource::later(pending()),
        })
    }
}

#[test]
fn the_loader_is_asked_again_for_native_modules_and_those_on_their_way() -> Result<()> {
    let mut engine = Engine::builder().module_loader(Modules(false)).build();
    start(
        &mut engine,
        "import('native').then(async ({ double }) => double((await import('slow')).default))",
    )?;
    assert_eq!(engine.resume::<i32>(u64::MAX)?, Progress::Waiting);
    let mut engine = moved(engine, || Ok(Engine::builder().module_loader(Modules(true)).build()))?;
    assert_eq!(engine.resume(u64::MAX)?, Progress::Done(42));
    Ok(())
}

#[test]
fn hooks_carry_the_state_of_a_library() -> Result<()> {
    struct Counter(Arc<AtomicU64>);
    impl SnapshotHooks for Counter {
        fn save(&self, cx: &mut Context) -> Result<Value> {
            self.0.load(Ordering::Relaxed).into_js(cx)
        }

        fn restore(&self, cx: &mut Context, state: Value) -> Result<()> {
            state.to(cx).map(|count| self.0.store(count, Ordering::Relaxed))
        }
    }
    let new = |count| Engine::builder().snapshot_hooks("counter", Counter(count)).build();
    let (bytes, count) = (new(Arc::new(7.into())).save()?, Arc::default());
    restore(&mut new(Arc::clone(&count)), &bytes)?;
    assert_eq!(count.load(Ordering::Relaxed), 7);
    let missing = SnapshotError::Missing(vec!["library counter".into()]);
    assert_eq!(refusal(restore(&mut Engine::new(), &bytes)), missing);
    Ok(())
}

#[test]
fn a_host_function_can_end_the_slice() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_function("slow", |cx, ()| {
        cx.end_slice();
        Ok(())
    })?;
    start(&mut engine, "var step = 1; slow(); step = 2; slow(); step = 3; new Promise(() => {})")?;
    for step in [1, 2] {
        assert!(matches!(engine.resume_without_awaiting::<()>(u64::MAX)?, Progress::Paused));
        assert_eq!(engine.global::<i32>("step")?, step);
    }
    assert!(matches!(engine.resume_without_awaiting::<Promise>(u64::MAX)?, Progress::Done(_)));
    Ok(())
}
