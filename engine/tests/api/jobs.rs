//! What a host's event loop uses.

use cairn::{Engine, Result};

#[test]
fn a_queued_job_takes_its_turn_unless_it_is_discarded() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_function("queue", |cx, job| cx.queue_job(&job))?;
    let source = "var log = []; Promise.resolve(1).then(it => log.push(it)); queue((...none) => log.push(2 + none.length)); log.push(0)";
    engine.eval::<()>(source)?;
    assert!(engine.eval::<()>("queue(() => log.push('late')); null.x").is_err());
    engine.discard_jobs();
    engine.run_jobs()?;
    assert_eq!(engine.eval::<Vec<i32>>("log")?, [0, 1, 2]);
    Ok(())
}

#[test]
fn atomic_waits_are_polled_while_they_can_end() -> Result<()> {
    let mut engine = Engine::new();
    engine.eval::<()>(
        "var outcome, cells = new Int32Array(new SharedArrayBuffer(4));
        Atomics.waitAsync(cells, 0, 0);
        Atomics.waitAsync(cells, 0, 0, 5).value.then(it => outcome = it)",
    )?;
    while let Some(time) = engine.poll_atomic_waits()? {
        std::thread::sleep(time);
    }
    assert_eq!(engine.global::<String>("outcome")?, "timed-out");
    Ok(())
}

#[test]
fn a_cancel_can_be_withdrawn() -> Result<()> {
    let mut engine = Engine::new();
    engine.cancel_handle().cancel();
    engine.cancel_handle().withdraw();
    engine.eval("for (let n = 0; n < 5000; n++);")
}

#[test]
fn collections_are_counted() -> Result<()> {
    let mut engine = Engine::new();
    let before = engine.collection_count();
    engine.collect_garbage()?;
    assert!(engine.collection_count() > before);
    Ok(())
}
