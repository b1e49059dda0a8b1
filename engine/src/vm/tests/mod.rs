//! What managed frames promise, tested where a script alone cannot see it.

mod dispatch;
mod forms;
mod frames;
mod safepoints;

use crate::Engine;

/// An engine with the `assert` of `tests/js`.
fn engine() -> Engine {
    let mut engine = Engine::new();
    run(&mut engine, include_str!("../../../tests/assert.js"));
    engine
}

#[track_caller]
fn run(engine: &mut Engine, source: &str) {
    if let Err(error) = engine.eval::<()>(source) {
        panic!("{error:#}");
    }
}

/// Runs `test` on a thread whose native stack is 256 KB.
fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}
