use crate::failure;
use cairn::{Engine, Error, Function, Progress, Promise, Result};
use std::future::pending;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::yield_now;
use tokio::time::timeout;

/// Gives `turns` back after that many turns of the executor. A negative number fails.
async fn after(turns: i32) -> Result<i32> {
    for _ in 0..turns.abs() {
        yield_now().await;
    }
    if turns < 0 { Err(io::Error::other("negative").into()) } else { Ok(turns) }
}

fn engine() -> Result<Engine> {
    let mut engine = Engine::new();
    let promised = Function::new_async(&mut engine, "promised", |_, turns| after(turns));
    let waited = Function::new_suspending(&mut engine, "waited", |_, turns| after(turns));
    let never = Function::new_suspending(&mut engine, "never", |_, ()| pending::<Result<()>>());
    for (name, function) in [("promised", promised), ("waited", waited), ("never", never)] {
        engine.set_global(name, function)?;
    }
    Ok(engine)
}

#[tokio::test]
async fn promised_calls_overlap() -> Result<()> {
    let source = "const order = [];
        Promise.all([30, 0, 10].map(n => promised(n).then(n => order.push(n)))).then(() => order)";
    assert_eq!(engine()?.eval_async::<Vec<i32>>(source).await?, [0, 10, 30]);
    Ok(())
}

#[tokio::test]
async fn a_suspending_call_works_from_every_kind_of_frame() -> Result<()> {
    let mut engine = engine()?;
    for source in [
        "waited(2)",
        "[2].map(waited)[0]",
        "waited.call(null, 1) + waited.bind(null, 1)()",
        "Object.defineProperty({}, 'x', { get: waited.bind(null, 2) }).x",
        "({ valueOf: () => waited(2) }) * 1",
        "(function* () { yield waited(2); })().next().value",
        "Promise.resolve(2).then(waited)",
        "(async () => waited(await promised(2)))()",
        "(function dive(n) { 'use strict'; return n ? dive(n - 1) : waited(2); })(1000)",
        "{ let sum = 0; for (let n = 0; n < 20; n++) sum += waited(1); sum / 10 }",
    ] {
        assert_eq!(engine.eval_async::<i32>(source).await?, 2, "{source}");
    }
    let waited: Function = engine.global("waited")?;
    assert_eq!(waited.call_async::<i32>(&mut engine, 3).await?, 3);
    Ok(())
}

#[tokio::test]
async fn no_job_runs_while_frames_wait() -> Result<()> {
    let source = "const log = []; promised(0).then(() => log.push('job')); waited(5); log.push('script'); log";
    assert_eq!(engine()?.eval_async::<Vec<String>>(source).await?, ["script", "job"]);
    Ok(())
}

#[tokio::test]
async fn errors_are_thrown_and_keep_their_type() -> Result<()> {
    let mut engine = engine()?;
    for source in ["waited(-1)", "promised(-1)", "Promise.resolve(-1).then(waited)"] {
        let error = engine.eval_async::<()>(source).await.unwrap_err();
        assert!(error.downcast_ref::<io::Error>().is_some(), "{source}");
    }
    let caught = "try { waited(-1) } catch (error) { error.message }";
    assert_eq!(engine.eval_async::<String>(caught).await?, "negative");
    let rejected = "promised('x').catch(error => error.name)";
    assert_eq!(engine.eval_async::<String>(rejected).await?, "TypeError");
    assert!(matches!(engine.eval_async::<()>("new Promise(() => {})").await, Err(Error::Pending)));
    Ok(())
}

#[tokio::test]
async fn a_suspending_call_that_cannot_pause_throws() -> Result<()> {
    let mut engine = engine()?;
    engine.set_function("through", |cx, function: Function| function.call::<()>(cx, 1))?;
    assert!(failure(engine.eval::<()>("waited(1)")).starts_with("TypeError: waited cannot wait"));
    let nested = engine.eval_async::<()>("through(waited)").await;
    assert!(failure(nested).starts_with("TypeError: waited cannot wait"));
    Ok(())
}

#[tokio::test]
async fn futures_outlive_the_operation_that_made_them() -> Result<()> {
    let mut engine = engine()?;
    let first: Promise = engine.eval("var last; promised(20).then(n => last = n); promised(1)")?;
    assert_eq!(first.wait::<i32>(&mut engine).await?, 1);
    assert_eq!(engine.global::<Option<i32>>("last")?, None);
    engine.run_until_idle().await?;
    assert_eq!(engine.global::<i32>("last")?, 20);
    Ok(())
}

#[tokio::test]
async fn dropping_the_future_frees_the_engine() -> Result<()> {
    let mut engine = engine()?;
    for source in ["never()", "for (;;);", "(async () => { for (;;) await 0; })()"] {
        let run = engine.eval_async::<()>(source);
        assert!(timeout(Duration::from_millis(20), run).await.is_err(), "{source}");
        assert_eq!(engine.eval_async::<i32>("waited(1)").await?, 1);
    }
    Ok(())
}

#[tokio::test]
async fn cancelling_wakes_a_waiting_run_in_another_task() -> Result<()> {
    let mut engine = engine()?;
    let handle = engine.cancel_handle();
    let task = tokio::spawn(async move { engine.eval_async::<()>("never()").await });
    yield_now().await;
    handle.cancel();
    assert!(matches!(task.await.unwrap(), Err(Error::Cancelled)));
    Ok(())
}

#[test]
fn pending_futures_count_as_memory_and_a_limit_drops_them() -> Result<()> {
    let mut engine = Engine::builder().memory_limit(4 << 20).build();
    let count = Arc::new(());
    let counted = count.clone();
    let hold = Function::new_async(&mut engine, "hold", move |_, ()| {
        let held = (counted.clone(), [0u8; 4096]);
        async move { pending::<Result<()>>().await.map(|()| drop(held)) }
    });
    engine.set_global("hold", hold)?;
    assert!(matches!(
        engine.eval::<()>("for (var n = 0; n < 5000; n++) hold()"),
        Err(Error::MemoryLimit)
    ));
    assert_eq!(Arc::strong_count(&count), 2);
    Ok(())
}

#[test]
fn resuming_polls_futures_without_an_executor() -> Result<()> {
    let mut engine = engine()?;
    let script = engine.compile("wait.js", "waited(0) + never()")?;
    engine.start(&script)?;
    assert_eq!(engine.resume::<()>(100)?, Progress::Waiting);
    Ok(())
}
