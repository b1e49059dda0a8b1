//! Foretelling, at a throw, whether a script will catch it, so that a debugger can stop while the frames are still there.
//!
//! It follows the exception down the frames, and from an async function on through the promises that it would reject.
//! `finally` blocks and built-ins are taken to pass it on. A handler that is attached only later cannot be foreseen,
//! unless the statement under way is about to attach it.

use super::awaiters::MAX_STEPS;
use crate::bytecode::Instr;
use crate::object::Instance;
use crate::value::{Record, Units, Value};
use crate::vm::interpreter::frame::flag;
use crate::vm::runtime::promise::{Reaction, Sequel, promise_settled_by};
use crate::vm::{CallSite, Code, CoroutineKind, Place, Promise, Vm};
use std::ops::Range;

/// What is expected to become of an exception.
#[derive(Clone, Copy)]
pub struct Fate {
    /// The function that catches it.
    pub catcher: Option<Value>,
    /// It rejects a promise on its way.
    pub is_rejection: bool,
}

/// What the rest of a statement does with a promise that a call gives it.
enum Use {
    Handles,
    /// It awaits or returns it.
    PassesOn,
    Drops,
}

impl CallSite {
    /// Its code, and the index of the instruction that it is executing.
    fn instruction(&self) -> Option<(Record<Code>, u32)> {
        let code = self.code()?;
        Some((code, code.linked.get()?.instruction_before(self.pc)?))
    }

    fn is_in_try(&self) -> bool {
        self.instruction().is_some_and(|(code, index)| match &code.lean_unit().debug {
            Some(debug) => debug.caught.iter().any(|range| range.contains(&index)),
            // Here a `catch` cannot be told from a `finally`, nor from the handler around an async function's body.
            None => {
                code.lean_unit().coroutine.is_none()
                    && code.lean_unit().handlers.iter().any(|it| it.range.contains(&index))
            }
        })
    }

    fn use_of_promise(&self) -> Use {
        let Some((code, index)) = self.instruction() else { return Use::Drops };
        let (unit, tables) = (code.unit(), code.tables().expect("it is linked"));
        let next = unit
            .statements
            .iter()
            .map(|it| it.instruction as usize)
            .find(|&it| it > index as usize);
        let mut then_window = None;
        for &instr in
            &unit.instructions[index as usize + 1..next.unwrap_or(unit.instructions.len())]
        {
            match instr {
                Instr::GetMethod { key, .. } if Units::from(&tables[key]) == *"catch" => {
                    return Use::Handles;
                }
                Instr::GetMethod { key, dst, .. } if Units::from(&tables[key]) == *"then" => {
                    then_window = Some(dst)
                }
                Instr::CallMethod { window, argc: 2.., .. } if then_window == Some(window) => {
                    return Use::Handles;
                }
                Instr::Await { .. } | Instr::Return { .. } | Instr::Settle { .. } => {
                    return Use::PassesOn;
                }
                _ => {}
            }
        }
        Use::Drops
    }
}

impl Vm {
    /// The fate of what the top frame is throwing, or else of the rejection of `promise` that it has asked for.
    pub fn foretell(&self, promise: Option<Instance<Promise>>) -> Fate {
        let rejection = |catcher| Fate { catcher, is_rejection: true };
        if let Some(promise) = promise.filter(|promise| promise.get(self).is_handled) {
            return rejection(self.catcher_of(promise));
        }
        // Whether the exception has become the reason of a promise, which the frames from here on get as a result.
        let (mut is_in_promise, mut is_rejection) = (promise.is_some(), promise.is_some());
        // An executor's `reject` is about the promise that the constructor's caller gets.
        let constructor = promise.and_then(|_| self.call_sites().find(makes_promise));
        for site in self.call_sites_from(constructor.map_or(self.depth(), |it| it.depth)) {
            if site.code().is_none() {
                is_in_promise |= makes_promise(&site);
                is_rejection |= is_in_promise;
                continue;
            }
            if is_in_promise {
                match site.use_of_promise() {
                    Use::Handles => return rejection(Some(site.callee)),
                    Use::Drops => return rejection(None),
                    Use::PassesOn => {
                        is_in_promise =
                            site.code().and_then(|it| it.info().map(|it| it.is_async)) != Some(true)
                    }
                }
            }
            if !is_in_promise && site.is_in_try() {
                return Fate { catcher: Some(site.callee), is_rejection };
            }
            let coroutine = self.coroutine_at(site.depth);
            if let Some(coroutine) =
                coroutine.filter(|it| it.get(self).kind != CoroutineKind::Generator)
            {
                match self.promise_of(coroutine).filter(|promise| promise.get(self).is_handled) {
                    Some(promise) => return rejection(self.catcher_of(promise)),
                    None => (is_in_promise, is_rejection) = (true, true),
                }
            }
        }
        match self.job_sequel {
            Some(Sequel::Settle(derived)) if let Some(promise) = derived.promise() => {
                rejection(self.catcher_of(promise))
            }
            _ => Fate { catcher: None, is_rejection },
        }
    }

    /// The common case of [`Self::foretell`], and many times quicker: a `catch` gets what the top frame is throwing, with
    /// only ordinary functions of debuggable scripts on the way. False says nothing.
    pub fn is_plainly_caught(&self) -> bool {
        let (values, mut pc) = (self.stack().values(), self.pc());
        for frame in self.stack().frames()[1..].iter().rev() {
            let Some(callee) = values[frame.sp_offset as usize].as_function() else { return false };
            let code = callee.code();
            if code.is_hosted() {
                return false;
            } else if frame.handler_depth > 0
                && let Some((linked, debug)) =
                    code.linked.get().zip(code.lean_unit().debug.as_ref())
            {
                // A frame's pc is at the end of the instruction that it is executing.
                let holds_pc =
                    |it: &Range<u32>| linked.pc(it.start).0 < pc.0 && pc.0 <= linked.pc(it.end).0;
                if debug.caught.iter().any(holds_pc) {
                    return true;
                }
            }
            if frame.has(flag::COROUTINE) {
                return false;
            }
            pc = frame.caller_pc;
        }
        false
    }

    fn catcher_of(&self, promise: Instance<Promise>) -> Option<Value> {
        let mut pending = vec![promise];
        for _ in 0..MAX_STEPS {
            for reaction in pending.pop()?.get(self).reactions() {
                pending.extend(match reaction {
                    Reaction::Await(awaiter) => {
                        let (callee, this, pc) = awaiter.get(self).suspension()?;
                        if CallSite::awaiting(callee, this, pc).is_in_try() {
                            return Some(callee);
                        }
                        self.promise_of(awaiter)
                    }
                    Reaction::Then { on_rejected, derived, .. } => {
                        // Those of `Promise.allSettled` and `Promise.any` fill a place with the reason.
                        let is_scripts =
                            on_rejected.as_function().is_some_and(|it| !it.code().is_hosted());
                        if is_scripts || Place::filled_by(on_rejected).is_some() {
                            return Some(on_rejected);
                        }
                        // A hidden one, such as that which waits for a module's body, passes it on.
                        let is_hidden = on_rejected
                            .as_native()
                            .is_some_and(|it| it.native().name.starts_with('$'));
                        let is_native =
                            on_rejected.as_function().is_none() && on_rejected.is_callable();
                        match promise_settled_by(on_rejected) {
                            None if is_native && !is_hidden => return Some(on_rejected),
                            next => next.or(derived.promise()),
                        }
                    }
                });
            }
        }
        None
    }
}

/// Whether it is a built-in that turns what its callback throws into a rejection.
fn makes_promise(site: &CallSite) -> bool {
    site.builtin().is_some_and(|(name, _)| matches!(name, "Promise" | "try"))
}
