//! The callbacks that wait their turn: timers, messages and immediates. The engine runs its promise jobs after each.
//!
//! They are taken in rounds, as in node: the timers that were due when the round began, then the messages that had
//! come, then the immediates that had been set. So none of the three kinds can starve another.
//!
//! A shell and a worker call [`run_next`] from their own loops. In any other engine the [`pump`] does the waiting.

mod blocking;
pub mod mailbox;
mod pump;
pub mod saved;

pub use blocking::{timed, turn};

use crate::Installed;
use crate::budget::{HANDLE_BYTES, Meter};
use cairn::{Context, Function, Rest, Result, Value, debug};
use mailbox::Mailbox;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::task::Waker;
use std::time::{Duration, Instant};

/// What a timer or a listener takes, with its callback, in maps whose nodes may be half empty.
const ENTRY_BYTES: usize = 256 + HANDLE_BYTES;

#[derive(Clone)]
pub struct Timer {
    pub callback: Function,
    pub arguments: Vec<Value>,
    pub delay: Duration,
    pub repeats: bool,
}

impl Timer {
    fn bytes(&self) -> usize {
        ENTRY_BYTES + self.arguments.len() * HANDLE_BYTES
    }
}

/// What an event loop has to wait for.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// When the next callback can run.
    pub due: Option<Instant>,
    /// There is a callback to wait for. Without this, `due` is that of one that runs only if the loop goes on anyway.
    pub awaits_callback: bool,
    /// Another thread may yet send a message that has a listener. See [`wake_with`].
    pub awaits_messages: bool,
}

impl Outlook {
    /// There is nothing to wait for.
    pub fn is_idle(self) -> bool {
        !self.awaits_callback && !self.awaits_messages
    }
}

/// How far the round has come.
#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Start,
    /// Up to this key.
    Timers((Instant, u64)),
    /// This many are left.
    Notices(usize),
    /// Up to this id.
    Immediates(u64),
}

#[derive(Default)]
struct Tasks {
    /// By when they are due, and then by id.
    timers: BTreeMap<(Instant, u64), Timer>,
    due_times: BTreeMap<u64, Instant>,
    immediates: BTreeMap<u64, Timer>,
    /// What is called for each notice in the mailbox, by its id.
    listeners: BTreeMap<u64, Function>,
    /// The timers and the listeners that do not keep the program running.
    background_timers: BTreeSet<u64>,
    background_listeners: BTreeSet<u64>,
    last_id: u64,
    phase: Phase,
    mailbox: Option<Arc<Mailbox>>,
    /// What the timers and the listeners take.
    bytes: usize,
    meter: Meter,
}

impl Tasks {
    fn of(cx: &mut Context) -> &mut Tasks {
        let was_dropped = pump::take_dropped(cx);
        let tasks = cx.data::<Tasks>();
        if was_dropped {
            tasks.forget_timers();
        }
        tasks
    }

    fn forget_timers(&mut self) {
        self.timers.clear();
        self.due_times.clear();
        self.background_timers.clear();
        self.immediates.clear();
        self.bytes = self.listeners.len() * ENTRY_BYTES;
    }

    /// An id for something that takes this many bytes.
    fn add(&mut self, bytes: usize) -> u64 {
        self.bytes += bytes;
        self.last_id += 1;
        self.last_id
    }

    fn schedule(&mut self, id: u64, timer: Timer) {
        self.schedule_at(Instant::now() + timer.delay, id, timer);
    }

    fn schedule_at(&mut self, due: Instant, id: u64, timer: Timer) {
        self.due_times.insert(id, due);
        self.timers.insert((due, id), timer);
    }

    /// One that repeats is due again from the present.
    fn take_timer(&mut self, last: (Instant, u64)) -> Option<Timer> {
        let first = self.timers.first_entry().filter(|first| *first.key() <= last)?;
        let ((_, id), timer) = first.remove_entry();
        self.due_times.remove(&id);
        self.background_timers.remove(&id);
        if timer.repeats {
            let delay = timer.delay.max(Duration::from_millis(1));
            self.schedule(id, Timer { delay, ..timer.clone() });
        } else {
            self.bytes -= timer.bytes();
        }
        Some(timer)
    }

    /// The next callback that can run now, with its arguments.
    fn take_next(&mut self) -> Option<(Function, Vec<Value>)> {
        let mut has_started = false;
        loop {
            self.phase = match self.phase {
                Phase::Start if has_started => return None,
                Phase::Start => {
                    has_started = true;
                    Phase::Timers((Instant::now(), self.last_id))
                }
                Phase::Timers(last) => match self.take_timer(last) {
                    Some(timer) => return Some((timer.callback, timer.arguments)),
                    None => Phase::Notices(self.mailbox.as_deref().map_or(0, Mailbox::count)),
                },
                Phase::Notices(0) => Phase::Immediates(self.last_id),
                Phase::Notices(left) => {
                    self.phase = Phase::Notices(left - 1);
                    let id = self.mailbox.as_deref().and_then(Mailbox::take);
                    match id.and_then(|id| self.listeners.get(&id)) {
                        Some(listener) => return Some((listener.clone(), Vec::new())),
                        None => continue,
                    }
                }
                Phase::Immediates(last) => {
                    match self.immediates.first_entry().filter(|first| *first.key() <= last) {
                        Some(first) => {
                            let timer = first.remove();
                            self.bytes -= timer.bytes();
                            return Some((timer.callback, timer.arguments));
                        }
                        None => Phase::Start,
                    }
                }
            };
        }
    }

    fn outlook(&self) -> Outlook {
        // This is asked before the mailbox is counted, since a worker sends its last message and then rests.
        let mailbox = self.mailbox.as_deref();
        let listens = self.listeners.len() > self.background_listeners.len();
        let awaits_messages = listens && mailbox.is_some_and(Mailbox::may_get_more);
        let has_news = mailbox.is_some_and(|mailbox| mailbox.count() > 0 || mailbox.is_stopped());
        let is_ready = has_news || !self.immediates.is_empty();
        let next_timer = self.timers.keys().next().map(|key| key.0);
        Outlook {
            due: if is_ready { Some(Instant::now()) } else { next_timer },
            awaits_callback: is_ready || self.timers.len() > self.background_timers.len(),
            awaits_messages,
        }
    }
}

/// No worker outlives the engine that has started it.
impl Drop for Tasks {
    fn drop(&mut self) {
        self.mailbox.as_deref().inspect(|mailbox| mailbox.stop_workers());
    }
}

/// Follows whatever may have changed the outlook, or the memory that the tasks take.
pub fn note_change(cx: &mut Context) -> Result<()> {
    let tasks = Tasks::of(cx);
    let (mut meter, bytes) = (std::mem::take(&mut tasks.meter), tasks.bytes);
    let charged = meter.set(cx, bytes);
    let tasks = Tasks::of(cx);
    tasks.meter = meter;
    // A limit drops the work that is pending, as the engine does with its jobs.
    charged.inspect_err(|_| tasks.forget_timers())?;
    if is_worker(cx) || cx.data::<Installed>().host.hooks.is_some() {
        Ok(())
    } else {
        pump::follow(cx)
    }
}

/// Milliseconds since the engine was built.
pub fn now(cx: &mut Context) -> f64 {
    let Installed { origin, earlier, .. } = cx.data();
    *earlier + origin.get_or_insert_with(Instant::now).elapsed().as_nanos() as f64 / 1e6
}

/// What is not a positive and finite number of milliseconds is none.
pub fn delay(milliseconds: f64) -> Duration {
    /// No clock overflows within this many seconds, and no program lives to tell the difference.
    const CENTURY: f64 = 3.2e9;
    let is_usable = milliseconds > 0.0 && milliseconds.is_finite();
    Duration::from_secs_f64(if is_usable { CENTURY.min(milliseconds / 1000.0) } else { 0.0 })
}

/// Gives its id.
pub fn start_timer(cx: &mut Context, timer: Timer) -> Result<u64> {
    let label = if timer.repeats { "setInterval" } else { "setTimeout" };
    debug::note_callback(cx, label, &timer.callback)?;
    let tasks = Tasks::of(cx);
    let id = tasks.add(timer.bytes());
    tasks.schedule(id, timer);
    note_change(cx).map(|()| id)
}

pub fn start_immediate(cx: &mut Context, timer: Timer) -> Result<u64> {
    debug::note_callback(cx, "setImmediate", &timer.callback)?;
    let tasks = Tasks::of(cx);
    let id = tasks.add(timer.bytes());
    tasks.immediates.insert(id, timer);
    note_change(cx).map(|()| id)
}

/// Anything but a running timer's id is ignored.
pub fn clear_timer(cx: &mut Context, id: Value) -> Result<()> {
    let id = id.to_number(cx)? as u64;
    let tasks = Tasks::of(cx);
    let timer = tasks.due_times.remove(&id).and_then(|due| tasks.timers.remove(&(due, id)));
    tasks.background_timers.remove(&id);
    let timer = timer.or_else(|| tasks.immediates.remove(&id));
    tasks.bytes -= timer.map_or(0, |timer| timer.bytes());
    note_change(cx)
}

pub fn mailbox(cx: &mut Context) -> Arc<Mailbox> {
    Tasks::of(cx).mailbox.get_or_insert_with(Mailbox::of_root).clone()
}

/// Makes this engine a worker.
pub fn set_mailbox(cx: &mut Context, mailbox: Arc<Mailbox>) {
    Tasks::of(cx).mailbox = Some(mailbox);
}

/// Gives the id to [post](Mailbox::post) for each call of `listener`. [`note_change`] must follow.
pub fn add_listener(cx: &mut Context, listener: Function) -> u64 {
    let tasks = Tasks::of(cx);
    let id = tasks.add(ENTRY_BYTES);
    tasks.listeners.insert(id, listener);
    id
}

/// [`note_change`] must follow.
pub fn remove_listener(cx: &mut Context, id: u64) {
    let tasks = Tasks::of(cx);
    tasks.background_listeners.remove(&id);
    tasks.bytes -= tasks.listeners.remove(&id).map_or(0, |_| ENTRY_BYTES);
}

/// Sets whether a timer or a listener keeps the program running, as each does at first.
pub fn set_awaited(cx: &mut Context, id: u64, is_awaited: bool) -> Result<()> {
    let tasks = Tasks::of(cx);
    let background = match (tasks.due_times.contains_key(&id), tasks.listeners.contains_key(&id)) {
        (true, _) => &mut tasks.background_timers,
        (_, true) => &mut tasks.background_listeners,
        _ => return Ok(()),
    };
    let has_changed = if is_awaited { background.remove(&id) } else { background.insert(id) };
    if has_changed { note_change(cx) } else { Ok(()) }
}

/// Whether another engine has started this one.
pub fn is_worker(cx: &mut Context) -> bool {
    cx.data::<Tasks>().mailbox.as_deref().is_some_and(Mailbox::is_of_worker)
}

/// Comes before a wait for nothing but messages. The program ends once all its workers have said so.
pub fn rest(cx: &mut Context) {
    mailbox(cx).rest();
}

/// What there is to wait for.
pub fn outlook(cx: &mut Context) -> Outlook {
    Tasks::of(cx).outlook()
}

/// Has other threads call `waker` when they have changed the [`outlook`]. Ask for that again before waiting.
pub fn wake_with(cx: &mut Context, waker: &Waker) {
    mailbox(cx).wake_with(waker);
}

/// Runs one callback, if any can run now.
pub fn run_next(cx: &mut Context) -> Result<()> {
    take_next(cx)?.map_or(Ok(()), |(callback, arguments)| callback.call(cx, Rest(arguments)))
}

/// The same, but it leaves the call to its caller.
pub fn take_next(cx: &mut Context) -> Result<Option<(Function, Vec<Value>)>> {
    let tasks = Tasks::of(cx);
    if tasks.mailbox.as_deref().is_some_and(Mailbox::is_stopped) {
        return Ok(None);
    }
    tasks.take_next().map(|next| note_change(cx).map(|()| next)).transpose()
}
