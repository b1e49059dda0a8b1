//! Calls and returns of every kind; `fast/calls.rs` has shortcuts for the common ones. Calling a script function only
//! pushes its frame, which the driver loop then runs.

use super::frame::{Frame, Mode, Resume, flag};
use crate::object::Object;
use crate::value::{Record, Value};
use crate::vm::Helper;
use crate::vm::{Call, Code, JsResult, Role, Step, Thrown, Vm};

/// Under this many frames a tail call is an ordinary call, so that everyday traces lose nothing.
pub(in crate::vm) const SHALLOW_DEPTH: usize = 256;

impl Object {
    /// IsConstructor.
    pub fn is_constructor(self) -> bool {
        if let Some(function) = self.as_function() {
            function.code().is_constructor
        } else if let Some(cell) = self.as_native() {
            cell.native().role == Role::Constructor
        } else {
            self.as_bound().is_some_and(|bound| bound.is_constructor)
                || self.as_proxy().is_some_and(|proxy| proxy.is_constructor)
        }
    }
}

impl Value {
    pub fn is_constructor(self) -> bool {
        self.as_object().is_some_and(Object::is_constructor)
    }
}

impl Vm {
    /// Makes the call whose window (callee, receiver, arguments) starts at `sp` and is the topmost thing on the stack.
    /// With the `CONSTRUCT` flag, the receiver's place holds the new target.
    ///
    /// A bound function, a Proxy or a redirecting native rewrites the window, and the loop goes round again. If a
    /// native fails, its frame stays on the stack for the unwinder to pop.
    pub(super) fn dispatch_call(
        &mut self,
        sp: usize,
        mut argc: usize,
        mut resume: Resume,
    ) -> JsResult<()> {
        loop {
            let (callee, construct) =
                (self.stack.values()[sp], resume.flags & flag::CONSTRUCT != 0);
            if construct && !callee.is_constructor() {
                return Err(self.is_not(callee, "a constructor"));
            }
            let (caller_pc, sp_offset) = (self.pc, sp as u32);
            let frame = |flags| Frame {
                caller_pc,
                sp_offset,
                argc: argc as u32,
                resume: resume.with(flags),
                handler_depth: 0,
            };
            if let Some(function) = callee.as_function() {
                let code = function.code();
                self.prepare_registers(code, sp, argc)?;
                self.stack.push(frame(code.frame_flags));
                self.pc = if construct { code.construct_entry.get() } else { code.entry.get() };
                self.countdown -= 1;
                return Ok(());
            } else if let Some(cell) = callee.as_native() {
                self.stack.push(frame(flag::NATIVE));
                let result =
                    (cell.native().function)(self, Call::new(sp_offset, argc as u32, construct))?;
                match self.leave_native(result)? {
                    Some(frame) => {
                        (argc, resume) = (
                            frame.argc as usize,
                            frame.resume.only(flag::CONSTRUCT | flag::TAIL_CALLED),
                        )
                    }
                    None => return Ok(()),
                }
            } else if let Some(bound) = callee.as_bound() {
                self.ensure_stack(sp + 2 + argc + bound.arguments.map_or(0, Object::dense_length))?;
                let extra = bound.arguments.map_or(&[][..], |list| list.dense(&self.space));
                let window = &mut self.stack.values_mut()[sp..];
                window.copy_within(2..2 + argc, 2 + extra.len());
                window[2..2 + extra.len()].copy_from_slice(extra);
                window[0] = bound.target.into();
                if !construct {
                    window[1] = bound.this;
                } else if window[1] == callee {
                    window[1] = window[0];
                }
                argc += extra.len();
            } else if callee.is_callable() {
                let arguments = [
                    callee,
                    self.stack.values()[sp + 1],
                    self.array_from_stack(sp + 2, argc)?.into(),
                ];
                let helper =
                    self.hosted(if construct { Helper::ProxyConstruct } else { Helper::ProxyCall });
                self.write_window(sp, helper.into(), Value::UNDEFINED, &arguments)?;
                (argc, resume) = (arguments.len(), resume.only(!flag::CONSTRUCT));
            } else {
                return Err(self.is_not(callee, "a function"));
            }
            self.poll()?;
        }
    }

    /// Makes room for a frame of `code` at `sp`, and sets the parameters that were not passed to `undefined`.
    #[inline]
    pub(super) fn prepare_registers(
        &mut self,
        code: Record<Code>,
        sp: usize,
        argc: usize,
    ) -> JsResult<()> {
        self.ensure_stack(sp + code.frame_size.get() as usize)?;
        for missing in argc..code.parameter_count.get() as usize {
            self.stack.values_mut()[sp + 2 + missing] = Value::UNDEFINED;
        }
        Ok(())
    }

    /// Acts on the result of the native in the top frame. If the native asked for a redirect, returns its popped frame,
    /// and the caller must dispatch the rewritten window.
    #[inline]
    pub(super) fn leave_native(&mut self, result: Value) -> JsResult<Option<Frame>> {
        self.heap.wants_collection |= cfg!(feature = "gc-stress");
        if result == Value::SWITCHED {
            assert!(!self.stack.frame().has(flag::NATIVE));
            return Ok(None);
        }
        let frame = self.pop_frame();
        if result == Value::REDIRECT {
            Ok(Some(frame))
        } else {
            self.deliver(frame.resume, result).map(|()| None)
        }
    }

    /// Like [`Self::leave_native`], but also dispatches a redirect.
    pub(super) fn finish_native(&mut self, result: Value) -> JsResult<()> {
        self.leave_native(result)?.map_or(Ok(()), |frame| {
            self.dispatch_call(
                frame.sp_offset as usize,
                frame.argc as usize,
                frame.resume.only(flag::CONSTRUCT),
            )
        })
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self) -> Frame {
        let frame = self.stack.pop();
        self.pc = frame.caller_pc;
        frame
    }

    /// What every call instruction does once it has built its window at `sp`: checks the callee, then calls it. A deep
    /// tail call first moves the window down in place of the running frame.
    pub(super) fn call_window(
        &mut self,
        sp: usize,
        argc: usize,
        resume: Resume,
        tail: bool,
    ) -> JsResult<()> {
        let callee = self.stack.values()[sp];
        if resume.flags & flag::CONSTRUCT != 0 && !callee.is_constructor() {
            return Err(self.subject_is_not(callee, "a constructor"));
        } else if !callee.is_callable() {
            return Err(self.subject_is_not(callee, "a function"));
        } else if !tail || self.depth() < SHALLOW_DEPTH || self.stack.frame().has(flag::CONSTRUCT) {
            return self.dispatch_call(sp, argc, resume);
        }
        let frame = self.pop_frame();
        self.stack.values_mut().copy_within(sp..sp + 2 + argc, frame.window());
        self.dispatch_call(frame.window(), argc, frame.resume.only(0).with(flag::TAIL_CALLED))
    }

    /// How an error message names `value`: by the source text of the current instruction's operand, such as
    /// `user.save`, or else by the value itself.
    pub(in crate::vm) fn subject(&mut self, value: Value) -> String {
        let code = self.code();
        let subject = code.position(self.pc).and_then(|position| position.subject);
        match subject.zip(code.script()) {
            Some((subject, script)) => code.lean_unit().subjects.text(subject, script.tables()),
            None => self.show(value),
        }
    }

    #[cold]
    pub(in crate::vm) fn subject_is_not(&mut self, value: Value, what: &str) -> Thrown {
        let subject = self.subject(value);
        self.type_error(format_args!("{subject} is not {what}"))
    }

    /// Makes a call that the source does not spell out, such as a getter's. The compiler reserved no window for it, so
    /// one is built above all the top frame's registers.
    #[inline]
    pub(super) fn push_call(
        &mut self,
        callee: Value,
        this: Value,
        arguments: &[Value],
        resume: Resume,
    ) -> JsResult<()> {
        let sp = self.top();
        self.write_window(sp, callee, this, arguments)?;
        self.dispatch_call(sp, arguments.len(), resume)
    }

    pub(super) fn push_hosted(
        &mut self,
        helper: Helper,
        arguments: &[Value],
        resume: Resume,
    ) -> JsResult<()> {
        let function = self.hosted(helper);
        self.push_call(function.into(), Value::UNDEFINED, arguments, resume)
    }

    /// Continues an instruction with the answer of an internal method: delivers its value now, or pushes the call whose
    /// result will be delivered on return.
    #[inline]
    pub(super) fn proceed(&mut self, step: Step, resume: Resume) -> JsResult<()> {
        match step {
            Step::Done(value) => self.deliver(resume, value),
            Step::Call(pending) => {
                self.push_call(pending.callee, pending.this, pending.arguments(), resume)
            }
        }
    }

    /// Returns from the top frame.
    #[inline]
    pub(super) fn leave(&mut self, value: Value) -> JsResult<()> {
        let frame = self.pop_frame();
        let gives_this = frame.has(flag::CONSTRUCT) && !value.is_object();
        self.deliver(
            frame.resume,
            if gives_this { self.stack.values()[frame.sp_offset as usize + 1] } else { value },
        )
    }

    /// Hands a result to the instruction that is waiting for it in the top frame, in the way that `resume.mode` says.
    #[inline]
    pub(super) fn deliver(&mut self, resume: Resume, value: Value) -> JsResult<()> {
        match resume.mode {
            Mode::ForInKey if value.is_hole() => self.take_jump(),
            Mode::Value | Mode::ForInKey => self.set_reg(resume.target, value),
            Mode::Discard => {}
            Mode::Entry => self.result = value,
            Mode::JumpIfTruthy | Mode::JumpIfFalsy => {
                if value.is_truthy() == (resume.mode == Mode::JumpIfTruthy) {
                    self.take_jump();
                }
            }
            _ => return self.continue_iteration(resume, value),
        }
        Ok(())
    }
}
