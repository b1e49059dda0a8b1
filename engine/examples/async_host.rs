//! Async host functions on tokio, in both forms. Any other executor would do.

use cairn::{Engine, Function};
use std::time::Duration;

async fn look_up(key: String) -> cairn::Result<String> {
    tokio::time::sleep(Duration::from_millis(20)).await;
    Ok(key.to_uppercase())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> cairn::Result<()> {
    let mut engine = Engine::new();

    // This one returns a promise, so several calls can be under way at once.
    let promised = Function::new_async(&mut engine, "lookUp", |_, key| look_up(key));
    engine.set_global("lookUp", promised)?;
    let all: Vec<String> = engine.eval_async("Promise.all(['a', 'b', 'c'].map(lookUp))").await?;
    assert_eq!(all, ["A", "B", "C"]);
    println!("together: {all:?}");

    // This one looks synchronous. The script's frames wait, and the thread is free.
    let waiting = Function::new_suspending(&mut engine, "lookUpSync", |_, key| look_up(key));
    engine.set_global("lookUpSync", waiting)?;
    let joined: String = engine.eval_async("lookUpSync('x') + lookUpSync('y')").await?;
    assert_eq!(joined, "XY");
    println!("in turn: {joined}");
    Ok(())
}
