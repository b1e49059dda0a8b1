use cairn::{Engine, Error, Function, Result};
use std::thread;
use std::time::Duration;

#[test]
fn a_bare_engine_has_only_the_standard_globals() -> Result<()> {
    let mut engine = Engine::new();
    let names =
        "['std', 'os', 'process', 'require', 'fetch', 'print'].filter(name => name in globalThis)";
    assert!(engine.eval::<Vec<String>>(names)?.is_empty());
    assert!(crate::failure(engine.import("./Cargo.toml")).contains("no module loader"));
    Ok(())
}

#[test]
fn a_host_function_cannot_swallow_a_limit() -> Result<()> {
    let mut engine = Engine::builder().fuel(1000).build();
    engine
        .set_function("ignore", |cx, function: Function| Ok(function.call::<()>(cx, ()).is_ok()))?;
    let outcome = engine.eval::<()>("var after = false; ignore(() => { for (;;); }); after = true");
    assert!(matches!(outcome, Err(Error::OutOfFuel)));
    assert_eq!(engine.fuel(), Some(0));
    engine.set_fuel(None);
    assert!(!engine.global::<bool>("after")?);
    Ok(())
}

#[test]
fn another_thread_cancels() -> Result<()> {
    let mut engine = Engine::new();
    let handle = engine.cancel_handle();
    engine.set_function("begun", move |_, ()| {
        let handle = handle.clone();
        thread::spawn(move || handle.cancel());
        Ok(())
    })?;
    assert!(matches!(engine.eval::<()>("begun(); for (;;);"), Err(Error::Cancelled)));
    assert_eq!(engine.eval::<i32>("let n = 0; while (n < 5000) n++; n")?, 5000);
    Ok(())
}

#[test]
fn reading_a_hostile_result_is_limited_too() {
    let mut engine =
        Engine::builder().memory_limit(8 << 20).time_limit(Duration::from_millis(200)).build();
    let getter = "Object.defineProperty([0], 0, { get() { for (;;); } })";
    assert!(matches!(engine.eval::<Vec<i32>>(getter), Err(Error::Timeout)));
    engine.set_time_limit(None);
    assert!(matches!(engine.eval::<Vec<Option<i32>>>("Array(4e9)"), Err(Error::MemoryLimit)));
    let shared = "Array(3000).fill('x'.repeat(100000))";
    assert!(matches!(engine.eval::<Vec<String>>(shared), Err(Error::MemoryLimit)));
    let nested = "Array(5000).fill(Array(5000).fill(0))";
    assert!(matches!(engine.eval::<Vec<Vec<f64>>>(nested), Err(Error::MemoryLimit)));
    assert_eq!(engine.eval::<Vec<String>>("Array(30).fill('x'.repeat(100000))").unwrap().len(), 30);
}

#[test]
fn the_garbage_of_host_calls_is_collected() -> Result<()> {
    let mut engine = Engine::builder().memory_limit(2 << 20).build();
    let length: Function = engine.eval("text => text.length")?;
    let text = "x".repeat(10_000);
    for _ in 0..2000 {
        assert_eq!(length.call::<usize>(&mut engine, &text)?, text.len());
    }
    Ok(())
}
