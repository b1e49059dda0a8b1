//! Hostile scripts meet their limits, and the engine goes on working.

use cairn::{Engine, Error};
use std::time::Duration;

fn main() -> cairn::Result<()> {
    let mut engine = Engine::builder().memory_limit(32 << 20).stack_size(1 << 20).build();

    let bomb = "{ const hoard = []; for (;;) hoard.push(new Array(1000).fill(0)); }";
    let error = engine.eval::<()>(bomb).unwrap_err();
    assert!(matches!(error, Error::MemoryLimit));
    println!("a memory bomb: {error}");

    let error = engine.eval::<()>("(function dive() { dive(); })()").unwrap_err();
    assert_eq!(error.as_exception().unwrap().name(), "RangeError");
    println!("endless recursion: {error}");

    engine.set_time_limit(Some(Duration::from_millis(100)));
    let error = engine.eval::<()>("for (;;) try { for (;;); } finally { continue; }").unwrap_err();
    assert!(matches!(error, Error::Timeout));
    println!("an endless loop: {error}");
    engine.set_time_limit(None);

    engine.set_fuel(Some(10_000));
    let error = engine.eval::<()>("(async () => { for (;;) await 0; })()").unwrap_err();
    assert!(matches!(error, Error::OutOfFuel));
    println!("endless jobs: {error}");
    engine.set_fuel(None);

    println!("afterwards, 6 * 7 is {}", engine.eval::<i32>("6 * 7")?);
    Ok(())
}
