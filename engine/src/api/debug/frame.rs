//! Calls, as a debugger sees them.
//!
//! A [`Frame`] has a copy of the variables that its call keeps in registers. The copy is a heap scope inside the call's own,
//! so evaluated code reaches it like any captured variable. What that code changes is then written back.

use super::evaluation;
use crate::api::raw::{self, JsResult, Vm};
use crate::api::{CallSite, Context, Location, Result, Script, Value};
use crate::bytecode::{Instr, ScopeId};
use cairn_syntax::{BindingId, Goal, OuterScopes, Tables, frame_slot};
use std::fmt;
use std::sync::Arc;

/// The frames beyond this many are left out.
pub const MAX_FRAMES: usize = 200;

/// The innermost 200 calls that are under way or paused, the innermost first.
pub fn frames(cx: &mut Context) -> Vec<Frame> {
    frames_from(cx, None)
}

/// The same without their variables, which is much quicker. It gives at most `limit`.
pub fn calls(cx: &mut Context, limit: usize) -> Vec<CallSite> {
    let sites: Vec<_> = cx.vm().call_sites().take(limit).collect();
    sites.iter().map(|site| CallSite::read(cx.vm(), site)).collect()
}

/// The async functions that await the outermost of the [`frames`], the nearest first. They show no variables.
pub fn awaiting_frames(cx: &mut Context) -> Vec<Frame> {
    let sites: Vec<_> = cx.vm().awaiting_sites().take(MAX_FRAMES).collect();
    sites.iter().map(|site| Frame::outline(cx, site)).collect()
}

/// `ahead` is the place of the instruction that the top frame is about to begin.
pub(super) fn frames_from(cx: &mut Context, mut ahead: Option<Location>) -> Vec<Frame> {
    let sites: Vec<_> = cx.vm().call_sites().take(MAX_FRAMES).collect();
    sites.iter().map(|site| Frame::read(cx, site, ahead.take())).collect()
}

/// A call, with its variables. It stays usable after the call has ended.
#[derive(Clone)]
pub struct Frame {
    call: CallSite,
    script: Option<Script>,
    location: Option<Location>,
    depth: usize,
    this: Value,
    arguments: Vec<Value>,
    result: Option<Value>,
    pub(super) scopes: Option<Scopes>,
}

#[derive(Clone)]
pub(super) struct Scopes {
    pub tables: Arc<Tables>,
    pub id: ScopeId,
    pub locals: Arc<[BindingId]>,
    /// What [`copy_locals`] gave.
    pub copy: Value,
    /// These two and the depth tell whether the call is still where it was.
    callee: Value,
    address: usize,
}

/// The innermost scope of a call, and a new heap scope laid out by [`frame_slot`]. `None` unless its code is debuggable.
pub(super) fn copy_locals(
    vm: &mut Vm,
    site: &raw::CallSite,
    is_ahead: bool,
) -> Option<(ScopeId, raw::Scope)> {
    let ((id, heap), code) = (vm.scope_at(site, is_ahead)?, site.code()?);
    let registers = &code.lean_unit().debug.as_ref()?.registers;
    let copy = raw::Scope::new(vm, heap, frame_slot::FIRST_LOCAL + registers.len() as u32);
    let new_target = if site.is_constructor { site.callee } else { raw::Value::UNDEFINED };
    copy.set(vm, frame_slot::NEW_TARGET, new_target);
    for (slot, &register) in (frame_slot::FIRST_LOCAL..).zip(registers) {
        let value = vm.register_at(site.depth, register);
        // Until its variable is initialised, a register may hold anything.
        if !value.is_internal() {
            copy.set(vm, slot, value);
        }
    }
    Some((id, copy))
}

/// Runs `work`, and then writes to the call's registers whatever it has changed in `copy`, which the caller keeps alive.
pub(super) fn write_back<T>(
    vm: &mut Vm,
    site: &raw::CallSite,
    copy: raw::Scope,
    work: impl FnOnce(&mut Vm) -> T,
) -> JsResult<T> {
    let code = site.code().expect("it has variables");
    let registers = &code.lean_unit().debug.as_ref().expect("it has variables").registers;
    let slots = || (frame_slot::FIRST_LOCAL..).zip(registers);
    let before = Vec::from_iter(slots().map(|(slot, _)| copy.get(slot)));
    let result = work(vm);
    for ((slot, &register), before) in slots().zip(before) {
        if copy.get(slot) != before {
            vm.set_register_at(site.depth, register, copy.get(slot))?;
        }
    }
    Ok(result)
}

impl Frame {
    fn outline(cx: &mut Context, site: &raw::CallSite) -> Frame {
        let call = CallSite::read(cx.vm(), site);
        let (location, this) = (call.location().cloned(), Value::UNDEFINED);
        Frame {
            call,
            script: site.code().and_then(|code| Some(Script(code.script()?.program.clone()))),
            location,
            depth: site.depth,
            this,
            arguments: Vec::new(),
            result: None,
            scopes: None,
        }
    }

    fn read(cx: &mut Context, site: &raw::CallSite, ahead: Option<Location>) -> Frame {
        let (frame, code) = (Frame::outline(cx, site), site.code());
        let (vm, script) = (cx.vm(), code.and_then(|code| code.script()));
        let result = match ahead.as_ref().and_then(|_| vm.instruction_ahead()) {
            Some(
                Instr::Return { value }
                | Instr::Finish { value }
                | Instr::Settle { value, reject: false, .. },
            ) => Some(vm.register_at(site.depth, value))
                .filter(|value| !value.is_internal())
                .and_then(raw::Value::present),
            _ => None,
        };
        let paused = script.zip(vm.paused_offset(site));
        let ahead = ahead
            .or(paused
                .map(|(script, offset)| Location::new(script.tables().source().clone(), offset)));
        let scopes = copy_locals(vm, site, ahead.is_some()).and_then(|(id, copy)| {
            Some(Scopes {
                tables: script?.program.tables().clone(),
                id,
                locals: code?.lean_unit().debug.as_ref()?.locals[..].into(),
                copy: cx.root(copy.internal()),
                callee: cx.root(site.callee),
                address: site.address(),
            })
        });
        let (this, arguments) = cx.vm().receiver_and_arguments(site);
        Frame {
            location: ahead.or(frame.location),
            this: cx.root(this),
            arguments: arguments.into_iter().map(|argument| cx.root(argument)).collect(),
            result: result.map(|result| cx.root(result)),
            scopes,
            ..frame
        }
    }

    /// Runs `work`, which may change its variables. If the call is still where it was, it sees the changes.
    pub(super) fn change<T>(
        &self,
        cx: &mut Context,
        work: impl FnOnce(&mut Context) -> Result<T>,
    ) -> Result<T> {
        let Some(Scopes { copy, callee, address, .. }) = &self.scopes else { return work(cx) };
        let (copy, callee) = (raw::Scope::from_internal(cx.unroot(copy)?), cx.unroot(callee)?);
        let site = cx.vm().call_sites().find(|site| site.depth <= self.depth);
        match site.filter(|site| site.is_at(self.depth, callee, *address)).zip(copy) {
            Some((site, copy)) => {
                cx.attempt(|vm| write_back(vm, &site, copy, |vm| work(Context::of(vm))))?
            }
            None => work(cx),
        }
    }

    /// What was called, and how.
    pub fn call(&self) -> &CallSite {
        &self.call
    }

    /// The script that it is in. `None` for a built-in or a host function.
    pub fn script(&self) -> Option<&Script> {
        self.script.as_ref()
    }

    /// Where it is. `None` for a built-in or a host function.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// A number that is greater than its callers'. It is 0 for one of the [`awaiting_frames`].
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The receiver of the call, or `undefined` for a built-in. An arrow function has its `this` among its [`variables`](Self::variables) instead.
    pub fn this(&self) -> &Value {
        &self.this
    }

    /// The arguments of the call. A built-in shows none, nor does a generator or async function that has been resumed.
    /// Without [`keep_variables`](super::keep_variables), those that no parameter names may be missing, and the others
    /// may have been changed.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }

    /// What it is about to return, if it has stopped there and has computed that.
    pub fn result(&self) -> Option<&Value> {
        self.result.as_ref()
    }

    /// If it is a script's top-level code, the names of the globals that the script declares. They stand where a
    /// function has its own [`variables`](Self::variables).
    pub fn declared_globals(&self) -> Vec<String> {
        let is_top = |it: &&Scopes| it.tables[it.id].function == Some(it.tables.root());
        let Some(Scopes { tables, .. }) = self.scopes.as_ref().filter(is_top) else {
            return Vec::new();
        };
        let top = tables.top_level();
        let names = top.lexicals.iter().map(|lexical| lexical.name).chain(top.vars.iter().copied());
        names.map(|name| tables[name].to_string()).collect()
    }

    /// Runs `code` as a direct `eval` there would. In a frame without variables it sees only globals. A cancel ends this alone,
    /// with an exception.
    pub fn evaluate(&self, cx: &mut Context, code: &str) -> Result<Value> {
        let Some(Scopes { tables, id, locals, copy, .. }) = &self.scopes else {
            return evaluation::contain(cx, |vm| {
                let script = evaluation::compile(vm, code, Goal::IndirectEval)?;
                evaluation::call_script(vm, script, None)
            });
        };
        let copy = raw::Scope::from_internal(cx.unroot(copy)?).expect("the handle is a scope's");
        if code.contains("arguments") {
            let arguments = Vec::from_iter(self.arguments.iter().map(|argument| argument.raw));
            let array = cx.vm().new_array(&arguments);
            copy.set(cx.vm(), frame_slot::ARGUMENTS, array.into());
        }
        let goal = Goal::DirectEval(OuterScopes::of_frame(tables.clone(), *id, locals.clone()));
        self.change(cx, |cx| {
            evaluation::contain(cx, |vm| {
                let script = evaluation::compile(vm, code, goal)?;
                evaluation::call_script(vm, script, Some(copy))
            })
        })
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Frame({})", self.call)
    }
}
