//! The library, as an embedder uses it.

use cairn::{Builder, Engine, Error, Progress};
use cairn_host::{Disk, Host, Level, MemoryFiles};
use std::sync::{Arc, Mutex};
use std::time::Duration;

fn full(builder: Builder, files: &[(&str, &str)]) -> Engine {
    let files = MemoryFiles::from_iter(files.iter().copied());
    Host::new().timers().web().workers().modules(files).build(builder).unwrap()
}

#[test]
fn only_the_chosen_parts_are_there() {
    let names = "[typeof console, typeof setTimeout, typeof URL, typeof Worker].join()";
    let list = |host: Host| host.build(Engine::builder()).unwrap().eval::<String>(names).unwrap();
    assert_eq!(list(Host::new()), "undefined,undefined,undefined,undefined");
    assert_eq!(list(Host::new().web()), "undefined,undefined,function,undefined");
    assert_eq!(list(Host::new().timers().workers()), "undefined,function,undefined,function");
}

#[test]
fn every_global_can_be_made_in_a_small_engine() {
    let mut engine = full(Engine::builder().memory_limit(4 << 20), &[]);
    let missing =
        "Object.getOwnPropertyNames(globalThis).filter((name) => self[name] === undefined)";
    assert_eq!(engine.eval::<Vec<String>>(missing).unwrap(), ["undefined"]);
}

#[test]
fn engines_of_one_host_share_a_sink_and_no_state() {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = lines.clone();
    let host = Host::new()
        .console(move |level, text: &str| sink.lock().unwrap().push((level, text.to_owned())));
    for _ in 0..2 {
        let mut engine = host.build(Engine::builder()).unwrap();
        engine.eval::<()>("console.count(); console.group(); console.warn('%d', 1, [2])").unwrap();
    }
    let once = [(Level::Log, "default: 1\n".to_owned()), (Level::Warn, "  1 [ 2 ]\n".to_owned())];
    assert_eq!(*lines.lock().unwrap(), [once.clone(), once].concat());
}

const ORDER: &str = "new Promise((done) => {
    const log = [], { port1, port2 } = new MessageChannel();
    clearTimeout(setTimeout(() => log.push('cleared')));
    setImmediate(() => { log.push('immediate'); setTimeout(() => done(log.join()), 5); });
    port2.onmessage = ({ data }) => log.push(data);
    port1.postMessage('message');
    setTimeout((word) => { log.push(word); queueMicrotask(() => log.push('job')); }, 0, 'timer');
})";

#[tokio::test]
async fn tasks_run_in_order_on_an_executor() {
    let mut engine = full(Engine::builder(), &[]);
    assert_eq!(engine.eval_async::<String>(ORDER).await.unwrap(), "timer,job,message,immediate");
    // The port still listens, but nothing could send to it.
    engine.run_until_idle().await.unwrap();
}

#[test]
fn tasks_run_without_an_executor() {
    let mut engine = full(Engine::builder(), &[]);
    let script = engine.compile("order", ORDER).unwrap();
    engine.start(&script).unwrap();
    let log: String = loop {
        if let Progress::Done(log) = engine.resume(100).unwrap() {
            break log;
        }
    };
    assert_eq!(log, "timer,job,message,immediate");
}

#[tokio::test]
async fn a_callback_that_throws_fails_the_run_and_a_limit_drops_the_timers() {
    let mut engine = full(Engine::builder().fuel(1_000_000), &[]);
    engine.eval::<()>("var n = 0; setTimeout(() => null.x); setTimeout(() => n++, 5)").unwrap();
    assert_eq!(
        engine.run_until_idle().await.unwrap_err().as_exception().unwrap().name(),
        "TypeError"
    );
    engine.run_until_idle().await.unwrap();
    assert_eq!(engine.eval::<i32>("n").unwrap(), 1);

    engine.eval::<()>("setInterval(() => n++, 1e6); setTimeout(() => { for (;;); })").unwrap();
    assert!(matches!(engine.run_until_idle().await, Err(Error::OutOfFuel)));
    engine.set_fuel(None);
    engine.eval::<()>("setTimeout(() => n = 7)").unwrap();
    engine.run_until_idle().await.unwrap();
    assert_eq!(engine.eval::<i32>("n").unwrap(), 7);
}

#[test]
fn modules_come_only_from_the_files_that_are_given() {
    let files = [
        ("node_modules/a/index.js", "module.exports = process.env.NODE_ENV + require('./b.json')"),
        ("node_modules/a/b.json", "1"),
    ];
    let host = Host::new().modules(MemoryFiles::from_iter(files)).node_env("test");
    let mut engine = host.build(Engine::builder()).unwrap();
    assert_eq!(engine.import("a").unwrap().get::<String>(&mut engine, "default").unwrap(), "test1");
    let real = concat!(env!("CARGO_MANIFEST_DIR"), "/src/web/idl.js");
    assert!(engine.import(real).unwrap_err().to_string().contains("Cannot find module"));

    let disk = Disk::within(concat!(env!("CARGO_MANIFEST_DIR"), "/tests")).unwrap();
    let mut engine = Host::new().modules(disk).build(Engine::builder()).unwrap();
    let as_text = |path| format!("import text from '{path}' with {{ type: 'text' }}");
    engine.eval_module("inside", &as_text("./host.rs")).unwrap();
    assert!(engine.eval_module("outside", &as_text("../Cargo.toml")).is_err());
}

const ASK: &str = "new Promise((done) => {
    const worker = new Worker('worker.js');
    worker.onmessage = ({ data }) => done(data);
    worker.onerror = ({ message }) => done(message);
    worker.postMessage('hello');
})";

#[tokio::test]
async fn a_worker_answers_and_then_lets_the_engine_be_idle() {
    let worker = "onmessage = ({ data }) => setTimeout(() => postMessage(data + '!'), 1)";
    let mut engine = full(Engine::builder(), &[("worker.js", worker)]);
    for _ in 0..3 {
        assert_eq!(engine.eval_async::<String>(ASK).await.unwrap(), "hello!");
        engine.run_until_idle().await.unwrap();
    }
}

#[tokio::test]
async fn a_worker_is_no_way_around_a_limit() {
    let busy = "setInterval(() => { for (let n = 0; n < 1e4; n++); })";
    for (builder, worker, limit) in [
        (Engine::builder().fuel(1_000_000), busy, Error::OutOfFuel),
        (Engine::builder().time_limit(Duration::from_secs(2)), "for (;;);", Error::Timeout),
        (Engine::builder().memory_limit(16 << 20), "new Uint8Array(8e6)", Error::MemoryLimit),
    ] {
        let told = full(builder, &[("worker.js", worker)]).eval_async::<String>(ASK).await.unwrap();
        assert_eq!(told, format!("A worker was stopped: {limit}"));
    }
}

#[tokio::test]
async fn dropping_an_engine_stops_its_workers() {
    let (sender, receiver) = std::sync::mpsc::channel::<()>();
    let files = MemoryFiles::from_iter([("worker.js", "postMessage('started'); for (;;);")]);
    let host = Host::new().workers().modules(files).console(move |_, _: &str| _ = sender.send(()));
    let mut engine = host.build(Engine::builder()).unwrap();
    assert_eq!(engine.eval_async::<String>(ASK).await.unwrap(), "started");
    drop((host, engine));
    // The worker's engine held the last copy of the sink.
    assert!(receiver.recv().is_err());
}

/// Runs `source`, and moves it to a new engine after every slice of `fuel`.
fn through_snapshots(source: &str, fuel: u64) -> cairn::Result<String> {
    let new = || {
        full(
            Engine::builder(),
            &[("one.cjs", "module.exports = () => require('./two.json')"), ("two.json", "2")],
        )
    };
    let mut engine = new();
    let script = engine.compile("main.js", source)?;
    engine.start(&script)?;
    loop {
        if let Progress::Done(result) = engine.resume(fuel)? {
            return Ok(result);
        }
        let bytes = engine.save()?;
        engine = new();
        // SAFETY: they have just been saved.
        unsafe { engine.restore(&bytes)? };
        assert!(engine.pending_calls().is_empty());
    }
}

#[test]
fn tasks_keep_their_order_through_snapshots() {
    assert_eq!(through_snapshots(ORDER, 7).unwrap(), "timer,job,message,immediate");
}

#[test]
fn the_objects_of_the_library_pass_through_snapshots() {
    let source = "(async () => {
        const turn = () => new Promise(setImmediate), found = [];
        for (const [name, bytes] of [['utf-8', [239, 187, 191, 97, 240, 159, 152, 128]], ['utf-16le', [255, 254, 97, 0, 61, 216, 0, 222]]]) {
            const decoder = new TextDecoder(name);
            let text = '';
            for (const byte of bytes) { text += decoder.decode(Uint8Array.of(byte), { stream: true }); await turn(); }
            found.push(text);
        }
        const outer = new MessageChannel(), inner = new MessageChannel(), { default: one } = await import('./one.cjs');
        outer.port1.postMessage([inner.port1, new DOMException('lost'), new Map([[1, 2]])], [inner.port1]);
        inner.port2.postMessage('first');
        await turn();
        const [port, error, map] = (await new Promise((done) => (outer.port2.onmessage = done))).data;
        const { data } = await new Promise((done) => (port.onmessage = done));
        return [...found, error.message, map.get(1), data, one()].join();
    })()";
    assert_eq!(through_snapshots(source, 3).unwrap(), "a😀,a😀,lost,2,first,2");
}
