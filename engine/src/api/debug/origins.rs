//! Async stacks: the calls that were under way when a callback was scheduled, or an async function began.
//!
//! Traps on calls of `then` and on the starts of async functions record them, so nothing is spent while no debugger asks.
//! The latest records are kept in a list, and are searched only when a script has stopped.
//!
//! A record costs more than a promise does. So in code that makes promises and little else, recording *rests* most of the
//! time: each function that reaches such a trap loses its traps until the rest is over.

use super::session::{self, Session, is_users};
use crate::api::raw::{self, Code, JsResult, Record, Trace, Vm};
use crate::api::{CallSite, Context, Function, Result};
use crate::bytecode::{Instr, Reg};
use crate::value::Units;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const MAX_RECORDS: usize = 1024;
/// The calls in one record.
const MAX_CALLS: usize = 16;
/// If [`MAX_RECORDS`] are made in less time than this, making them may have taken half of it.
const BURST: Duration = Duration::from_micros(750);
const REST: Duration = Duration::from_millis(5);

/// How some code came to be called later. See [`origins`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Origin {
    /// Such as `await`, `Promise.then` or `setTimeout`.
    pub label: &'static str,
    /// The calls that were under way, the innermost first.
    pub calls: Vec<CallSite>,
}

#[derive(Default, Trace)]
pub(super) struct Origins {
    entries: VecDeque<Entry>,
    /// How many records have been made since the clock was last read, and when that was.
    #[trace(plain)]
    round: (usize, Option<Instant>),
    #[trace(plain)]
    rest_end: Option<Instant>,
    /// The code that has lost its traps for the rest.
    resting: Vec<Record<Code>>,
}

impl Origins {
    /// Counts a record, and begins a rest if they have been coming too fast.
    fn pace(&mut self) {
        self.round.0 += 1;
        if self.round.0 == MAX_RECORDS {
            let now = Instant::now();
            let (_, start) = std::mem::replace(&mut self.round, (0, Some(now)));
            if start.is_some_and(|start| now - start < BURST) {
                self.rest_end = Some(now + REST);
            }
        }
    }

    pub fn is_resting(&self, code: Record<Code>) -> bool {
        self.resting.contains(&code)
    }
}

/// Ends any rest if its time is up, or `at_once`.
pub(super) fn end_rest(vm: &mut Vm, at_once: bool) {
    let origins = &mut vm.state::<Session>().origins;
    if origins.rest_end.take_if(|end| at_once || *end <= Instant::now()).is_some() {
        origins.round = (0, Some(Instant::now()));
        std::mem::take(&mut origins.resting).into_iter().for_each(|it| session::set_traps(vm, it));
    }
}

/// A *task* is what a job or the host calls: a coroutine that has awaited, or else a function.
#[derive(Trace)]
struct Entry {
    label: &'static str,
    /// The tasks that it has scheduled.
    tasks: [raw::Value; 2],
    /// The one that was running.
    parent: raw::Value,
    sites: Vec<raw::CallSite>,
}

/// Tells a debugger that the running code has scheduled `callback`, by the host function that `label` names. It does
/// nothing unless [origins are recorded](super::Settings::records_origins).
pub fn note_callback(cx: &mut Context, label: &'static str, callback: &Function) -> Result<()> {
    let (callback, vm) = (cx.unroot(callback)?, cx.vm());
    if vm.limits.debugger.is_some() && vm.state::<Session>().settings.records_origins {
        record(vm, label, [callback; 2], vm.depth());
    }
    Ok(())
}

/// The origin of the running code, that of the code which scheduled it, and so on, up to `limit`. Only the latest 1,024 are
/// kept, and most are left out while more than a million come in a second. A function that has been scheduled several times
/// has the latest of its origins.
pub fn origins(cx: &mut Context, limit: usize) -> Vec<Origin> {
    let vm = cx.vm();
    let (mut task, mut found) = (running_task(vm), Vec::new());
    for entry in vm.state::<Session>().origins.entries.iter().rev() {
        if found.len() < limit && task.is_object() && entry.tasks.contains(&task) {
            found.push((entry.label, entry.sites.clone()));
            task = entry.parent;
        }
    }
    let read = |(label, sites): (_, Vec<_>)| Origin {
        label,
        calls: sites.iter().map(|it| CallSite::read(vm, it)).collect(),
    };
    found.into_iter().map(read).collect()
}

fn running_task(vm: &mut Vm) -> raw::Value {
    /// A host's own code may lie below its user's callback.
    const MAX_DEPTH: usize = 3;
    if let Some(resumed) = vm.coroutine_at(1).filter(|it| it.get(vm).has_awaited()) {
        return resumed.into();
    }
    let depth =
        (1..=MAX_DEPTH).find(|&depth| vm.code_at(depth).is_some_and(|code| is_users(vm, code)));
    depth.map_or(raw::Value::UNDEFINED, |depth| vm.register_at(depth, Reg::CALLEE))
}

/// `depth` is that of the innermost call to record.
fn record(vm: &mut Vm, label: &'static str, tasks: [raw::Value; 2], depth: usize) {
    let parent = running_task(vm);
    vm.state::<Session>().origins.pace();
    let entries = &mut vm.state::<Session>().origins.entries;
    let oldest = (entries.len() == MAX_RECORDS).then(|| entries.pop_front()).flatten();
    let mut sites = oldest.map(|entry| entry.sites).unwrap_or_default();
    sites.clear();
    sites.extend(vm.call_sites_from(depth).take(MAX_CALLS));
    vm.state::<Session>().origins.entries.push_back(Entry { label, tasks, parent, sites });
}

/// The label for a call of a promise's method, if that is what the instruction at `index` is.
fn method_label(code: Record<Code>, index: u32, window: Reg) -> Option<&'static str> {
    let (before, tables) = (&code.unit().instructions[..index as usize], code.tables()?);
    let key =
        before.iter().rev().take_while(|instr| !is_call_at(instr, window)).find_map(|instr| {
            match *instr {
                Instr::GetMethod { dst, key, .. } if dst == window => Some(key),
                _ => None,
            }
        })?;
    let labels = ["Promise.then", "Promise.catch", "Promise.finally"];
    labels.into_iter().find(|label| Units::from(&tables[key]) == label["Promise.".len()..])
}

fn is_call_at(instr: &Instr, at: Reg) -> bool {
    matches!(*instr, Instr::CallMethod { window, .. } if window == at)
}

pub(super) fn list_traps(code: Record<Code>, mut want: impl FnMut(u32)) {
    for (index, &instr) in (0..).zip(&code.unit().instructions) {
        match instr {
            Instr::NewCoroutine { .. } if code.info().is_some_and(|info| info.is_async) => {
                want(index)
            }
            Instr::CallMethod { window, argc: 1.., .. }
                if method_label(code, index, window).is_some() =>
            {
                want(index)
            }
            _ => {}
        }
    }
}

/// Runs the trapped instruction at `index`, and records what it schedules.
pub(super) fn run_and_record(vm: &mut Vm, code: Record<Code>, index: u32) -> JsResult<()> {
    let (depth, origins) = (vm.depth(), &mut vm.state::<Session>().origins);
    if origins.rest_end.is_some() {
        if !origins.is_resting(code) {
            origins.resting.push(code);
            session::set_traps(vm, code);
        }
        return vm.run_past_trap();
    }
    match code.unit().instructions[index as usize] {
        Instr::NewCoroutine { .. } => {
            vm.run_past_trap()?;
            vm.coroutine_at(depth).inspect(|&it| record(vm, "await", [it.into(); 2], depth - 1));
        }
        Instr::CallMethod { window, argc: argc @ 1.., .. }
            if let Some(label) = method_label(code, index, window) =>
        {
            let tasks = [2, 1 + argc].map(|offset| vm.register_at(depth, window.plus(offset)));
            record(vm, label, tasks, depth);
            // The frame has yet to begin the call, and would show the place of the instruction before.
            let entry =
                vm.state::<Session>().origins.entries.back_mut().expect("it has just been added");
            entry.sites.first_mut().into_iter().for_each(|site| site.move_to(index));
            vm.run_past_trap()?;
        }
        _ => vm.run_past_trap()?,
    }
    Ok(())
}
