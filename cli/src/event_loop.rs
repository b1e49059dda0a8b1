//! Descriptors and signals, and waiting for them and for the host library's tasks. The engine runs its promise jobs after each callback.

use crate::qjs::streams;
use crate::sys::{self, Descriptor, signal};
use crate::{deadline, profiler};
use cairn::{Context, Error, Function, Result};
use cairn_host::shell::{HANDLE_BYTES, Meter, tasks};
use std::collections::BTreeMap;
use std::ffi::c_short;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// When the process started.
pub static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

/// What a watcher takes, with its handler, in a map whose nodes may be half empty.
const WATCHER_BYTES: usize = 256 + HANDLE_BYTES;

#[derive(Default)]
struct Handlers {
    /// By descriptor and `poll` event.
    watchers: BTreeMap<(Descriptor, c_short), Function>,
    /// Charged for the watchers.
    meter: Meter,
    signals: BTreeMap<i32, Function>,
}

pub fn watch(
    cx: &mut Context,
    descriptor: Descriptor,
    event: c_short,
    handler: Option<Function>,
) -> Result<()> {
    let handlers = cx.data::<Handlers>();
    set(&mut handlers.watchers, (descriptor, event), handler);
    let (mut meter, count) = (std::mem::take(&mut handlers.meter), handlers.watchers.len());
    let charged = meter.set(cx, count * WATCHER_BYTES);
    cx.data::<Handlers>().meter = meter;
    charged
}

/// A handler does not keep the program running.
pub fn handle_signal(cx: &mut Context, signal: i32, handler: Option<Function>) {
    set(&mut cx.data::<Handlers>().signals, signal, handler);
}

/// Gives the handler that there was.
fn set<K: Ord>(
    handlers: &mut BTreeMap<K, Function>,
    key: K,
    handler: Option<Function>,
) -> Option<Function> {
    match handler {
        Some(handler) => handlers.insert(key, handler),
        None => handlers.remove(&key),
    }
}

/// Runs the next callbacks, waiting for them if need be. Returns false if nothing is left to wait for.
///
/// With `waits_for_bell`, there is always something: [`signal::wake`] ends the turn.
pub fn turn(cx: &mut Context, waits_for_bell: bool) -> Result<bool> {
    let time_left = deadline::apply(cx)?;
    let next_atomics = cx.poll_atomic_waits()?;
    if run_signal_handlers(cx)? {
        return Ok(true);
    }
    let next_timer =
        tasks::outlook(cx).due.map(|due| due.saturating_duration_since(Instant::now()));
    let watched = Vec::from_iter(cx.data::<Handlers>().watchers.keys().copied());
    if next_timer.or(next_atomics).is_none() && watched.is_empty() && !waits_for_bell {
        return Ok(false);
    }
    let timeouts = [next_timer, time_left, next_atomics];
    let timeout = timeouts.into_iter().flatten().min();
    for key in profiler::aside(cx, profiler::IDLE, |cx| wait(cx, watched, timeout))? {
        let handler = cx.data::<Handlers>().watchers.get(&key).cloned();
        handler.map_or(Ok(()), |handler| call(cx, &handler))?;
    }
    deadline::apply(cx)?;
    tasks::run_next(cx).map(|()| true)
}

/// Gives those that are ready.
fn wait(
    cx: &mut Context,
    watched: Vec<(Descriptor, c_short)>,
    timeout: Option<Duration>,
) -> Result<Vec<(Descriptor, c_short)>> {
    if watched.is_empty() && timeout == Some(Duration::ZERO) {
        return Ok(watched);
    }
    streams::settle(cx)?;
    let all = watched.iter().copied().chain(signal::bell().map(|bell| (bell, libc::POLLIN)));
    let mut all: Vec<_> = all.map(|(fd, events)| libc::pollfd { fd, events, revents: 0 }).collect();
    sys::poll(&mut all, timeout);
    signal::silence_bell();
    let mut ready = Vec::new();
    for (key, polled) in watched.into_iter().zip(all) {
        if polled.revents & libc::POLLNVAL != 0 {
            // It has been closed, and would be reported for ever.
            watch(cx, key.0, key.1, None)?;
        } else if polled.revents != 0 {
            ready.push(key);
        }
    }
    Ok(ready)
}

/// Returns whether any signal had come.
fn run_signal_handlers(cx: &mut Context) -> Result<bool> {
    let mut has_come = false;
    for signal in signal::take_pending() {
        let handler = cx.data::<Handlers>().signals.get(&signal).cloned();
        match handler {
            Some(handler) => call(cx, &handler)?,
            // Only the REPL and the debugger catch a signal without a handler.
            None if signal == libc::SIGINT => return Err(Error::Cancelled),
            None => {}
        }
        has_come = true;
    }
    Ok(has_come)
}

fn call(cx: &mut Context, callback: &Function) -> Result<()> {
    deadline::apply(cx)?;
    callback.call(cx, ())
}
