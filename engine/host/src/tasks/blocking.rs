//! The event loop of a worker, which has its thread to itself.

use cairn::{Context, Error, Result};
use std::sync::Arc;
use std::task::Wake;
use std::thread::{self, Thread};
use std::time::Instant;

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

/// Runs the next callback, waiting for it if need be. Returns false if nothing is left to wait for.
pub fn turn(cx: &mut Context) -> Result<bool> {
    let next_atomics = timed(cx, Context::poll_atomic_waits)?;
    super::wake_with(cx, &Arc::new(Unpark(thread::current())).into());
    let outlook = super::outlook(cx);
    if !outlook.awaits_callback && next_atomics.is_none() {
        if !outlook.awaits_messages {
            return Ok(false);
        }
        super::rest(cx);
    }
    let next_task = outlook.due.map(|due| due.saturating_duration_since(Instant::now()));
    match next_task.into_iter().chain(next_atomics).min() {
        Some(time) if time.is_zero() => {}
        Some(time) => thread::park_timeout(time),
        None => thread::park(),
    }
    timed(cx, super::run_next).map(|()| true)
}

/// Runs `work`, and takes its time off the engine's limit.
pub fn timed<T>(cx: &mut Context, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
    let Some(limit) = cx.time_limit() else { return work(cx) };
    let start = Instant::now();
    let outcome = work(cx);
    cx.set_time_limit(Some(limit.checked_sub(start.elapsed()).ok_or(Error::Timeout)?));
    outcome
}
