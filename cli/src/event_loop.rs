//! Descriptors and signals, and waiting for them and for the host library's tasks. The engine runs its promise jobs after each callback.

use crate::qjs::streams;
use crate::sys::signal::{self, Action};
use crate::sys::{self, Descriptor};
use crate::{checkpoint, deadline, inspector, profiler};
use cairn::{Context, Error, Function, IntoJs, Result, SnapshotError, SnapshotHooks, Value};
use cairn_host::shell::{HANDLE_BYTES, Meter, tasks};
use std::collections::BTreeMap;
use std::ffi::c_short;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, LazyLock};
use std::task::Wake;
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
    signals: BTreeMap<i32, Value>,
    doorbell: Option<Arc<Doorbell>>,
}

/// How another engine's thread ends this one's wait: the end that is watched, and the one that is written to.
struct Doorbell([UnixStream; 2]);

impl Doorbell {
    /// It rings at the next message.
    fn set(cx: &mut Context) -> Result<Arc<Doorbell>> {
        let doorbell = match cx.data::<Handlers>().doorbell.clone() {
            Some(doorbell) => doorbell,
            None => {
                let ends = <[UnixStream; 2]>::from(streams::opening(cx, UnixStream::pair)??);
                ends.iter().try_for_each(|end| end.set_nonblocking(true))?;
                cx.data::<Handlers>().doorbell.insert(Arc::new(Doorbell(ends))).clone()
            }
        };
        tasks::wake_with(cx, &doorbell.clone().into());
        Ok(doorbell)
    }
}

impl Wake for Doorbell {
    fn wake(self: Arc<Self>) {
        // A full socket is readable already.
        drop((&self.0[1]).write(&[0]));
    }
}

pub fn watch(
    cx: &mut Context,
    descriptor: Descriptor,
    event: c_short,
    handler: Option<Function>,
) -> Result<()> {
    let handlers = cx.data::<Handlers>();
    match handler {
        Some(handler) => handlers.watchers.insert((descriptor, event), handler),
        None => handlers.watchers.remove(&(descriptor, event)),
    };
    let (mut meter, count) = (std::mem::take(&mut handlers.meter), handlers.watchers.len());
    let charged = meter.set(cx, count * WATCHER_BYTES);
    cx.data::<Handlers>().meter = meter;
    charged
}

/// `handler` is a function, `null` for the default action, or `undefined` to ignore the signal. It does not keep the program
/// running.
pub fn handle_signal(cx: &mut Context, number: i32, handler: Value) -> Result<()> {
    let action = match handler.to::<Option<Function>>(cx)? {
        Some(_) => Action::Note,
        None if handler.is_null() => Action::Default,
        None => Action::Ignore,
    };
    cx.data::<Handlers>().signals.insert(number, handler);
    Ok(if checkpoint::takes(number) { Ok(()) } else { signal::set_action(number, action) }?)
}

/// Saves the handlers, each as an array of the arguments that set it.
pub struct SavedHandlers;

impl SnapshotHooks for SavedHandlers {
    fn save(&self, cx: &mut Context) -> Result<Value> {
        let Handlers { watchers, signals, .. } = cx.data();
        let watchers = watchers.iter().map(|(&(descriptor, event), handler)| {
            vec![descriptor.into(), (event == libc::POLLOUT).into(), handler.clone().into()]
        });
        let signals = signals.iter().map(|(&number, handler)| vec![number.into(), handler.clone()]);
        Vec::from_iter(watchers.chain(signals)).into_js(cx)
    }

    fn restore(&self, cx: &mut Context, state: Value) -> Result<()> {
        *cx.data() = Handlers::default();
        for handler in state.to::<Vec<Vec<Value>>>(cx)? {
            match &handler[..] {
                [number, handler] => {
                    number.to(cx).and_then(|it| handle_signal(cx, it, handler.clone()))?
                }
                [descriptor, writes, handler] => {
                    let event = if writes.to(cx)? { libc::POLLOUT } else { libc::POLLIN };
                    let (descriptor, handler) = (descriptor.to(cx)?, handler.to(cx)?);
                    watch(cx, descriptor, event, handler)?;
                }
                _ => return Err(SnapshotError::Damaged.into()),
            }
        }
        Ok(())
    }
}

/// Runs the next callbacks, waiting for them if need be. Returns false if nothing is left to wait for.
///
/// With `waits_for_bell`, there is always something: [`signal::wake`] ends the turn.
pub fn turn(cx: &mut Context, waits_for_bell: bool) -> Result<bool> {
    turn_with(cx, waits_for_bell, tasks::run_next)
}

/// The same, with another way to run the host library's next task.
pub fn turn_with(
    cx: &mut Context,
    waits_for_bell: bool,
    run_task: fn(&mut Context) -> Result<()>,
) -> Result<bool> {
    let time_left = deadline::apply(cx)?;
    let next_atomics = cx.poll_atomic_waits()?;
    let is_worker = tasks::is_worker(cx);
    if !is_worker && run_signal_handlers(cx)? {
        return Ok(true);
    }
    let mut outlook = tasks::outlook(cx);
    let is_ready = outlook.due.is_some_and(|due| due <= Instant::now());
    let mut doorbell = None;
    if !is_ready && (is_worker || outlook.awaits_messages || inspector::is_on()) {
        doorbell = Some(Doorbell::set(cx)?);
        outlook = tasks::outlook(cx);
    }
    let watched = Vec::from_iter(cx.data::<Handlers>().watchers.keys().copied());
    if !outlook.awaits_callback && next_atomics.is_none() && watched.is_empty() && !waits_for_bell {
        if !outlook.awaits_messages {
            return Ok(false);
        }
        tasks::rest(cx);
    }
    let next_task = outlook.due.map(|due| due.saturating_duration_since(Instant::now()));
    let timeout = [next_task, time_left, next_atomics].into_iter().flatten().min();
    let waited = profiler::aside(cx, profiler::IDLE, |cx| wait(cx, watched, doorbell, timeout));
    for key in waited? {
        let handler = cx.data::<Handlers>().watchers.get(&key).cloned();
        handler.map_or(Ok(()), |handler| call(cx, &handler))?;
    }
    deadline::apply(cx)?;
    run_task(cx).map(|()| true)
}

/// Gives those of `watched` that are ready.
fn wait(
    cx: &mut Context,
    watched: Vec<(Descriptor, c_short)>,
    doorbell: Option<Arc<Doorbell>>,
    timeout: Option<Duration>,
) -> Result<Vec<(Descriptor, c_short)>> {
    if watched.is_empty() && timeout == Some(Duration::ZERO) {
        return Ok(watched);
    }
    streams::settle(cx)?;
    let signal_bell = signal::bell().filter(|_| !tasks::is_worker(cx));
    let bells = signal_bell.into_iter().chain(doorbell.iter().map(|bell| bell.0[0].as_raw_fd()));
    let all = watched.iter().copied().chain(bells.map(|bell| (bell, libc::POLLIN)));
    let mut all: Vec<_> = all.map(|(fd, events)| libc::pollfd { fd, events, revents: 0 }).collect();
    poll(cx, &mut all, timeout)?;
    signal_bell.inspect(|_| signal::silence_bell());
    doorbell.inspect(|bell| drop((&bell.0[0]).read(&mut [0; 256])));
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

/// Spends the start of a long wait on a large heap's garbage, in slices, until something happens.
fn poll(cx: &mut Context, all: &mut [libc::pollfd], timeout: Option<Duration>) -> Result<()> {
    const LONG_WAIT: Duration = Duration::from_millis(50);
    const LARGE_HEAP: usize = 8 << 20;
    const SLICE: Duration = Duration::from_millis(2);
    let start = Instant::now();
    let left = || timeout.map(|timeout| timeout.saturating_sub(start.elapsed()));
    let mut has_garbage = timeout.is_none_or(|it| it > LONG_WAIT) && cx.memory_used() > LARGE_HEAP;
    let mut patience = LONG_WAIT / 10;
    while has_garbage && left().is_none_or(|left| left > patience + SLICE) {
        // Only a wait that has already lasted a little is likely to be long.
        sys::poll(all, Some(std::mem::take(&mut patience)));
        if all.iter().any(|polled| polled.revents != 0) {
            return Ok(());
        }
        has_garbage = cx.collect_garbage_for(SLICE)?;
    }
    sys::poll(all, left());
    Ok(())
}

/// Returns whether any signal had come.
fn run_signal_handlers(cx: &mut Context) -> Result<bool> {
    let mut has_come = false;
    for signal in signal::take_pending() {
        let handler = cx.data::<Handlers>().signals.get(&signal).cloned();
        match handler.unwrap_or_default().to::<Option<Function>>(cx)? {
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
