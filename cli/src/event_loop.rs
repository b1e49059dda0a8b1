//! Timers, descriptors and signals, and waiting for them. The engine runs its promise jobs after each callback.

use crate::budget::{HANDLE_BYTES, Meter};
use crate::qjs::streams;
use crate::shared::Shared;
use crate::sys::{self, Descriptor, signal};
use crate::{deadline, profiler};
use cairn::{Context, Error, Function, Rest, Result, Value};
use std::collections::BTreeMap;
use std::ffi::c_short;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// When the process started.
pub static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

#[derive(Clone)]
pub struct Timer {
    pub callback: Function,
    pub arguments: Vec<Value>,
    pub delay: Duration,
    pub repeats: bool,
}

/// What a timer or a watcher takes, with its handler, in maps whose nodes may be half empty.
const ENTRY_BYTES: usize = 256 + HANDLE_BYTES;

/// Charged for the timers and the watchers.
static METER: Shared<Meter> = Shared::new(Meter::new());

impl Timer {
    fn bytes(&self) -> usize {
        ENTRY_BYTES + self.arguments.len() * HANDLE_BYTES
    }
}

struct State {
    /// By when they are due, and then by id.
    timers: BTreeMap<(Instant, u64), Timer>,
    due_times: BTreeMap<u64, Instant>,
    last_id: u64,
    /// By descriptor and `poll` event.
    watchers: BTreeMap<(Descriptor, c_short), Function>,
    signal_handlers: BTreeMap<i32, Function>,
}

static STATE: Shared<State> = Shared::new(State {
    timers: BTreeMap::new(),
    due_times: BTreeMap::new(),
    last_id: 0,
    watchers: BTreeMap::new(),
    signal_handlers: BTreeMap::new(),
});

impl State {
    fn schedule(&mut self, id: u64, timer: Timer) {
        let due = Instant::now() + timer.delay;
        self.due_times.insert(id, due);
        self.timers.insert((due, id), timer);
    }

    /// The first timer that was due before `now`. One that repeats is due again from the present.
    fn take_due(&mut self, now: Instant) -> Option<Timer> {
        let first = self.timers.first_entry().filter(|first| first.key().0 <= now)?;
        let ((_, id), timer) = first.remove_entry();
        self.due_times.remove(&id);
        if timer.repeats {
            let delay = timer.delay.max(Duration::from_millis(1));
            self.schedule(id, Timer { delay, ..timer.clone() });
        }
        Some(timer)
    }
}

/// Milliseconds since the process started.
pub fn now() -> f64 {
    ORIGIN.elapsed().as_nanos() as f64 / 1e6
}

/// What is not a positive and finite number of milliseconds is none.
pub fn delay(milliseconds: f64) -> Duration {
    /// No clock overflows within this many seconds, and no program lives to tell the difference.
    const CENTURY: f64 = 3.2e9;
    let is_usable = milliseconds > 0.0 && milliseconds.is_finite();
    Duration::from_secs_f64(if is_usable { CENTURY.min(milliseconds / 1000.0) } else { 0.0 })
}

pub fn start_timer(cx: &mut Context, timer: Timer) -> Result<u64> {
    METER.lock().add(cx, timer.bytes())?;
    let mut state = STATE.lock();
    state.last_id += 1;
    let id = state.last_id;
    state.schedule(id, timer);
    Ok(id)
}

/// Anything but a running timer's id is ignored.
pub fn clear_timer(cx: &mut Context, id: Value) -> Result<()> {
    let id = id.to_number(cx)? as u64;
    let mut state = STATE.lock();
    let timer = state.due_times.remove(&id).and_then(|due| state.timers.remove(&(due, id)));
    METER.lock().subtract(cx, timer.map_or(0, |timer| timer.bytes()))
}

pub fn watch(
    cx: &mut Context,
    descriptor: Descriptor,
    event: c_short,
    handler: Option<Function>,
) -> Result<()> {
    METER.lock().add(cx, handler.as_ref().map_or(0, |_| ENTRY_BYTES))?;
    let replaced = set(&mut STATE.lock().watchers, (descriptor, event), handler);
    METER.lock().subtract(cx, replaced.map_or(0, |_| ENTRY_BYTES))
}

/// A handler does not keep the program running.
pub fn handle_signal(signal: i32, handler: Option<Function>) {
    set(&mut STATE.lock().signal_handlers, signal, handler);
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
    let (next_timer, watched) = {
        let state = STATE.lock();
        let next =
            state.timers.keys().next().map(|key| key.0.saturating_duration_since(Instant::now()));
        (next, state.watchers.keys().copied().collect::<Vec<_>>())
    };
    if next_timer.or(next_atomics).is_none() && watched.is_empty() && !waits_for_bell {
        return Ok(false);
    }
    let timeouts = [next_timer, time_left, next_atomics];
    let timeout = timeouts.into_iter().flatten().min();
    for key in profiler::aside(cx, profiler::IDLE, |cx| wait(cx, watched, timeout))? {
        let handler = STATE.lock().watchers.get(&key).cloned();
        handler.map_or(Ok(()), |handler| call(cx, &handler, Vec::new()))?;
    }
    let Some(timer) = STATE.lock().take_due(Instant::now()) else { return Ok(true) };
    METER.lock().subtract(cx, if timer.repeats { 0 } else { timer.bytes() })?;
    call(cx, &timer.callback, timer.arguments).map(|()| true)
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
        let handler = STATE.lock().signal_handlers.get(&signal).cloned();
        match handler {
            Some(handler) => call(cx, &handler, Vec::new())?,
            // Only the REPL and the debugger catch a signal without a handler.
            None if signal == libc::SIGINT => return Err(Error::Cancelled),
            None => {}
        }
        has_come = true;
    }
    Ok(has_come)
}

fn call(cx: &mut Context, callback: &Function, arguments: Vec<Value>) -> Result<()> {
    deadline::apply(cx)?;
    callback.call(cx, Rest(arguments))
}
