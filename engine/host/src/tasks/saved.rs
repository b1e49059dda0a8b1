//! Timers and listeners in a snapshot.
//!
//! The time that a snapshot spends in storage counts until its first timer is due, and then the clock stands still. So no
//! timer fires early, and callbacks run in the order that they would have had without the break.

use super::{ENTRY_BYTES, Phase, Tasks, Timer, mailbox, pump};
use crate::Installed;
use crate::saved::record;
use cairn::{Context, Object, Result};
use std::time::{Duration, Instant, SystemTime};

/// Times are saved as nanoseconds after this instant.
#[derive(Clone, Copy)]
struct Present(Instant);

impl Present {
    fn until(self, time: Instant) -> f64 {
        let nanoseconds = |time: Duration| time.as_nanos() as f64;
        nanoseconds(time.duration_since(self.0)) - nanoseconds(self.0.duration_since(time))
    }

    fn after(self, nanoseconds: f64) -> Instant {
        let time = Duration::from_nanos(nanoseconds.abs() as u64);
        if nanoseconds < 0.0 { self.0.checked_sub(time).unwrap_or(self.0) } else { self.0 + time }
    }
}

fn wall_clock() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as f64
}

pub fn save(cx: &mut Context) -> Result<Object> {
    let (present, tasks) = (Present(Instant::now()), Tasks::of(cx));
    let timers = tasks.timers.iter().map(|(&(due, id), timer)| (id, Some(due), timer.clone()));
    let immediates = tasks.immediates.iter().map(|(&id, timer)| (id, None, timer.clone()));
    let (timers, listeners) = (Vec::from_iter(timers.chain(immediates)), tasks.listeners.clone());
    let background = tasks.background_timers.iter().chain(&tasks.background_listeners);
    let (background, last_id) = (Vec::from_iter(background.copied()), tasks.last_id);
    let notices = tasks.mailbox.as_deref().map(mailbox::Mailbox::notices).unwrap_or_default();
    let (phase, count, time) = match tasks.phase {
        Phase::Start => ("start", 0, 0.0),
        Phase::Timers((time, id)) => ("timers", id, present.until(time)),
        Phase::Notices(left) => ("notices", left as u64, 0.0),
        Phase::Immediates(id) => ("immediates", id, 0.0),
    };
    let timers = timers.into_iter().map(|(id, due, Timer { callback, arguments, delay, repeats })| {
        let (due, delay) = (due.map(|due| present.until(due)), delay.as_nanos() as f64);
        Ok(record!(cx, id: id, due: due, callback: callback, arguments: arguments, delay: delay, repeats: repeats))
    });
    let timers = timers.collect::<Result<Vec<_>>>()?;
    let listeners = listeners.into_iter().map(|(id, it)| Ok(record!(cx, id: id, callback: it)));
    let listeners = listeners.collect::<Result<Vec<_>>>()?;
    Ok(record!(cx,
        wall_clock: wall_clock(),
        now: super::now(cx),
        timers: timers,
        listeners: listeners,
        notices: notices,
        background: background,
        last_id: last_id,
        phase: record!(cx, name: phase, count: count, time: time),
    ))
}

/// [`note_change`](super::note_change) must follow.
pub fn restore(cx: &mut Context, saved: Option<Object>) -> Result<()> {
    pump::forget(cx);
    *cx.data() = Tasks::default();
    let Some(saved) = saved else { return Ok(()) };
    let timers: Vec<Object> = saved.get(cx, "timers")?;
    let first: Option<f64> = timers.first().map_or(Ok(None), |first| first.get(cx, "due"))?;
    let stored_for = wall_clock() - saved.get::<f64>(cx, "wall_clock")?;
    let skipped = first.unwrap_or(0.0).min(stored_for).max(0.0);
    let (present, earlier) =
        (Present(Instant::now()), saved.get::<f64>(cx, "now")? + skipped / 1e6);
    let installed = cx.data::<Installed>();
    (installed.origin, installed.earlier) = (Some(present.0), earlier);

    let mut tasks = Tasks::default();
    tasks.last_id = saved.get(cx, "last_id")?;
    for saved in timers {
        let (id, delay) = (saved.get(cx, "id")?, saved.get::<f64>(cx, "delay")?);
        let timer = Timer {
            callback: saved.get(cx, "callback")?,
            arguments: saved.get(cx, "arguments")?,
            delay: Duration::from_nanos(delay as u64),
            repeats: saved.get(cx, "repeats")?,
        };
        tasks.bytes += timer.bytes();
        match saved.get::<Option<f64>>(cx, "due")? {
            Some(due) => tasks.schedule_at(present.after(due - skipped), id, timer),
            None => drop(tasks.immediates.insert(id, timer)),
        }
    }
    for listener in saved.get::<Vec<Object>>(cx, "listeners")? {
        tasks.listeners.insert(listener.get(cx, "id")?, listener.get(cx, "callback")?);
        tasks.bytes += ENTRY_BYTES;
    }
    let background = saved.get::<Vec<u64>>(cx, "background")?.into_iter();
    (tasks.background_listeners, tasks.background_timers) =
        background.partition(|id| tasks.listeners.contains_key(id));
    let phase: Object = saved.get(cx, "phase")?;
    let (count, time): (u64, f64) = (phase.get(cx, "count")?, phase.get(cx, "time")?);
    tasks.phase = match &*phase.get::<String>(cx, "name")? {
        "timers" => Phase::Timers((present.after(time - skipped), count)),
        "notices" => Phase::Notices(count as usize),
        "immediates" => Phase::Immediates(count),
        _ => Phase::Start,
    };
    *cx.data() = tasks;
    saved.get::<Vec<u64>>(cx, "notices")?.into_iter().for_each(|id| mailbox(cx).post(id));
    Ok(())
}
