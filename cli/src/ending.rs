//! The one way out of the process. Ending it frees the heap sooner than dropping the engine would.

use crate::output::{self, Channel};
use crate::qjs::{children, streams};
use crate::{deadline, profiler, sys};
use cairn::Error;
use std::sync::atomic::{AtomicBool, Ordering};

/// The main thread and the watchdog may both come here. Only the first goes on.
fn claim() {
    static IS_CLAIMED: AtomicBool = AtomicBool::new(false);
    while IS_CLAIMED.swap(true, Ordering::Relaxed) {
        std::thread::park();
    }
}

/// Closes the script's files, and waits for the processes at the other ends of its pipes.
pub fn exit(status: i32) -> ! {
    claim();
    let flushed = output::finish().map_err(|error| format!("cannot write the output: {error}"));
    let closed = streams::close_all();
    let closed = closed.map_err(|error| format!("cannot write a file that was left open: {error}"));
    let waited = children::wait_for_abandoned().map_err(|error| error.to_string());
    match flushed.and(closed).and(waited) {
        Ok(()) => leave(status),
        Err(_) if deadline::time_left().is_err() => leave_late(),
        Err(message) => {
            Channel::Error.write(format!("cairn: {message}\n"));
            leave(status.max(1))
        }
    }
}

/// Keeps what has been written, but waits for nothing.
pub fn time_out() -> ! {
    claim();
    drop(output::finish());
    drop(streams::close_all());
    leave_late()
}

fn leave_late() -> ! {
    children::kill_all();
    Channel::Error.write(format!("cairn: {}\n", Error::Timeout));
    leave(1)
}

fn leave(status: i32) -> ! {
    sys::terminal::restore();
    std::process::exit(if profiler::finish() { status } else { 1 })
}
