//! Breakpoints and their conditions.

use super::evaluation;
use super::frame::{copy_locals, write_back};
use super::session::{self, Session};
use crate::api::raw::{self, Code, JsResult, Record, Trace, Vm};
use crate::api::{Context, Location};
use cairn_syntax::{Goal, OuterScopes, frame_slot};
use std::sync::Arc;

/// Names a breakpoint that has been [set](set_breakpoint).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Breakpoint(u64);

#[derive(Default, Trace)]
pub(super) struct Breakpoints {
    all: Vec<Entry>,
    count: u64,
    #[trace(plain)]
    pub reached: Vec<Breakpoint>,
}

#[derive(Trace)]
struct Entry {
    #[trace(plain)]
    id: Breakpoint,
    #[trace(plain)]
    location: Location,
    #[trace(plain)]
    condition: Option<Arc<str>>,
    /// The condition, and the code and scope that it was last compiled for.
    compiled: Option<Compiled>,
}

#[derive(Clone, Copy, Trace)]
struct Compiled {
    script: Record<raw::Script>,
    code: Record<Code>,
    #[trace(plain)]
    scope: cairn_syntax::ScopeId,
}

fn is_in(location: &Location, code: Record<Code>) -> bool {
    code.tables().is_some_and(|tables| Arc::ptr_eq(tables.source(), &location.source))
}

impl Breakpoints {
    pub fn has(&self, code: Record<Code>, offset: u32) -> bool {
        self.all.iter().any(|it| it.location.offset == offset && is_in(&it.location, code))
    }

    fn get(&mut self, id: Breakpoint) -> Option<&mut Entry> {
        self.all.iter_mut().find(|entry| entry.id == id)
    }
}

/// Has the attached debugger stop at one of a script's [`statements`](super::statements), in every realm, if `condition` is
/// truthy there. One that throws counts as false. No other statement is slowed.
pub fn set_breakpoint(
    cx: &mut Context,
    location: &Location,
    condition: Option<&str>,
) -> Breakpoint {
    let breakpoints = &mut cx.vm().state::<Session>().breakpoints;
    breakpoints.count += 1;
    let (id, condition) = (Breakpoint(breakpoints.count), condition.map(Arc::from));
    breakpoints.all.push(Entry { id, location: location.clone(), condition, compiled: None });
    update_traps(cx.vm(), location);
    id
}

/// One that has been removed already is ignored.
pub fn remove_breakpoint(cx: &mut Context, breakpoint: Breakpoint) {
    let all = &mut cx.vm().state::<Session>().breakpoints.all;
    if let Some(index) = all.iter().position(|entry| entry.id == breakpoint) {
        let location = all.remove(index).location;
        update_traps(cx.vm(), &location);
    }
}

/// Those that the script has stopped at, for [`Debugger::stopped`](super::Debugger::stopped).
pub fn reached_breakpoints(cx: &mut Context) -> Vec<Breakpoint> {
    cx.vm().state::<Session>().breakpoints.reached.clone()
}

fn update_traps(vm: &mut Vm, location: &Location) {
    let is_there =
        |code: Record<Code>| code.unit().statements.iter().any(|it| it.offset == location.offset);
    session::set_traps_where(vm, |code| is_in(location, code) && is_there(code));
}

/// Notes the breakpoints that stop the top frame before its statement at `offset`. Returns whether there are any.
pub(super) fn reach(vm: &mut Vm, code: Record<Code>, offset: u32) -> JsResult<bool> {
    let mut has_reached = false;
    for index in 0.. {
        let Some(entry) = vm.state::<Session>().breakpoints.all.get(index) else { break };
        if entry.location.offset != offset || !is_in(&entry.location, code) {
            continue;
        }
        let (id, condition) = (entry.id, entry.condition.clone());
        let test = |text: Arc<str>| {
            session::without_stopping(Context::of(vm), |cx| holds(cx.vm(), id, &text))
        };
        if condition.map_or(Ok(true), test)? {
            vm.state::<Session>().breakpoints.reached.push(id);
            has_reached = true;
        }
    }
    Ok(has_reached)
}

fn holds(vm: &mut Vm, id: Breakpoint, condition: &str) -> JsResult<bool> {
    let site = vm.call_sites().next().expect("a frame is at the breakpoint");
    let Some(((scope, copy), code)) = copy_locals(vm, &site, true).zip(site.code()) else {
        return Ok(false);
    };
    if condition.contains("arguments") {
        let arguments = vm.receiver_and_arguments(&site).1;
        let array = vm.new_array(&arguments);
        copy.set(vm, frame_slot::ARGUMENTS, array.into());
    }
    vm.held.push(copy.internal());
    let outcome = write_back(vm, &site, copy, |vm| {
        let known = vm.state::<Session>().breakpoints.get(id).and_then(|entry| entry.compiled);
        let script = match known.filter(|known| (known.code, known.scope) == (code, scope)) {
            Some(known) => Ok(known.script),
            None => compile(vm, id, condition, code, scope),
        };
        let value = script.and_then(|script| evaluation::call_script(vm, script, Some(copy)));
        value.map(raw::Value::is_truthy).or_else(|thrown| vm.catch(thrown).map(|_| false))
    });
    vm.held.pop();
    outcome?
}

fn compile(
    vm: &mut Vm,
    id: Breakpoint,
    condition: &str,
    code: Record<Code>,
    scope: cairn_syntax::ScopeId,
) -> JsResult<Record<raw::Script>> {
    let (script, debug) = code.script().zip(code.unit().debug.as_ref()).expect("it is debuggable");
    let outer =
        OuterScopes::of_frame(script.program.tables().clone(), scope, debug.locals[..].into());
    let script = evaluation::compile(vm, condition, Goal::DirectEval(outer))?;
    if let Some(entry) = vm.state::<Session>().breakpoints.get(id) {
        entry.compiled = Some(Compiled { script, code, scope });
    }
    Ok(script)
}
