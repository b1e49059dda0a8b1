//! `--timeout`.
//!
//! The engine reads the clock while scripts run. For the rest there is a watchdog, which sleeps until the deadline and
//! then interrupts whatever system call the main thread is waiting in. If that does not get the main thread to the
//! exit, because it is in the middle of one long step, the watchdog ends the process itself.

use crate::ending;
use crate::sys::{self, signal};
use cairn::{Context, Error, Result};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{io, thread};

/// An interrupt is lost if it comes just before a system call, so it is repeated this often.
const INTERRUPT_PERIOD: Duration = Duration::from_millis(2);
/// How long after the deadline the main thread has to reach the exit.
const GRACE: Duration = Duration::from_millis(40);
/// How long after the deadline the way out may take, with a profile to write.
const LAST_CHANCE: Duration = Duration::from_secs(2);

static DEADLINE: OnceLock<Instant> = OnceLock::new();

#[inline(never)]
pub fn set(deadline: Instant) -> io::Result<()> {
    DEADLINE.get_or_init(|| deadline);
    let main_thread = signal::Interrupter::of_this_thread();
    thread::Builder::new().stack_size(256 << 10).spawn(move || watch(deadline, &main_thread))?;
    Ok(())
}

fn watch(deadline: Instant, main_thread: &signal::Interrupter) {
    thread::sleep(deadline.saturating_duration_since(Instant::now()));
    let interrupt_until = |time| {
        while deadline.elapsed() < time {
            thread::sleep(INTERRUPT_PERIOD);
            main_thread.interrupt();
        }
    };
    interrupt_until(GRACE);
    // On a thread of its own, since flushing can block.
    drop(thread::Builder::new().spawn(|| ending::time_out()));
    interrupt_until(LAST_CHANCE);
    sys::exit_at_once(1);
}

/// `None` if there is no deadline. Once it has passed, this is an error.
pub fn time_left() -> Result<Option<Duration>> {
    match DEADLINE.get().map(|deadline| deadline.saturating_duration_since(Instant::now())) {
        Some(Duration::ZERO) => Err(Error::Timeout),
        left => Ok(left),
    }
}

/// Gives the engine's next operation the time that is left, and returns that.
pub fn apply(cx: &mut Context) -> Result<Option<Duration>> {
    time_left().inspect(|&left| cx.set_time_limit(left))
}
