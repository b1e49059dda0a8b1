//! The operations on frames that the embedding API needs: pausing, resuming, and switching realms.

use super::frame::{Frame, Resume, flag};
use crate::bytecode::Reg;
use crate::object::Object;
use crate::value::{Record, Value};
use crate::vm::{Backtrace, Call, ErrorData, JsResult, Native, Realm, Termination, Vm};

/// The callee of the *pause frame*, a hidden frame that is pushed on top of the paused ones.
pub static PAUSE: Native = Native::new("$pause", 0, |_, _| Ok(Value::UNDEFINED));

/// How to get back from another realm. It has the host's earlier realm, unless a frame was pushed instead.
#[must_use]
pub struct Visit(Option<Record<Realm>>);

impl Vm {
    /// Pushes a hidden frame, so that the host can run other code above the paused ones.
    pub(in crate::vm) fn push_pause_frame(&mut self) -> JsResult<()> {
        self.push_hidden_frame(&PAUSE, self.host_realm())
    }

    /// The termination that is ending the current run, if there is one.
    #[inline]
    pub fn termination(&self) -> Option<Termination> {
        self.termination
    }

    /// Whether the `Err` being propagated means a refused allocation, rather than an exception or a termination.
    pub fn was_refused(&self) -> bool {
        self.exception.is_hole() && self.termination.is_none()
    }

    /// The receiver and arguments of the top frame, if that is a native's.
    pub fn running_native(&self) -> Option<Call> {
        let frame = self.stack.frame();
        let call = Call::new(frame.sp_offset, frame.argc, frame.has(flag::CONSTRUCT));
        (self.depth() > 0 && frame.has(flag::NATIVE)).then_some(call)
    }

    /// Replaces the receiver of the running native.
    pub fn set_this(&mut self, call: Call, this: Value) {
        self.stack.values_mut()[call.sp() + 1] = this;
    }

    /// Makes the next exception pass the top frame's `catch` and `finally` blocks by.
    pub fn close_handlers(&mut self) {
        self.stack.frame_mut().handler_depth = 0;
    }

    /// Writes a register of any frame, for a debugger. It may collect.
    pub fn set_register_at(&mut self, depth: usize, register: Reg, value: Value) -> JsResult<()> {
        let offset = self.stack.frames()[depth].sp_offset as usize + usize::from(register.0);
        self.stack.values_mut()[offset] = value;
        if depth >= self.stack.lowest_depth() {
            return Ok(());
        }
        // A minor collection would skip this frame, so the value has to be old before one comes.
        self.stack.drop_watermark();
        self.collect_garbage(&[])
    }

    /// Runs `work` with `realm` as the running realm. `work` must not panic, or the realm is not restored.
    /// The caller keeps `realm` alive.
    pub fn enter_realm<T>(
        &mut self,
        realm: Record<Realm>,
        work: impl FnOnce(&mut Vm) -> T,
    ) -> JsResult<T> {
        let visit = self.begin_visit(realm)?;
        let result = work(self);
        self.end_visit(visit);
        Ok(result)
    }

    /// The first half of [`Self::enter_realm`].
    #[inline]
    pub fn begin_visit(&mut self, realm: Record<Realm>) -> JsResult<Visit> {
        static HIDDEN: Native = Native::new("$realm", 0, |_, _| Ok(Value::UNDEFINED));
        if self.depth() == 0 {
            return Ok(Visit(self.realms.of_host.replace(realm)));
        }
        self.push_hidden_frame(&HIDDEN, realm).map(|()| Visit(None))
    }

    #[inline]
    pub fn end_visit(&mut self, Visit(outer): Visit) {
        if outer.is_some() {
            self.realms.of_host = outer;
        } else {
            self.pop_frame();
        }
    }

    /// Pushes a frame that no trace shows, under which `realm` is the running realm.
    pub(super) fn push_hidden_frame(
        &mut self,
        native: &'static Native,
        realm: Record<Realm>,
    ) -> JsResult<()> {
        let (sp, callee) = (self.top(), self.new_native_in(realm, native, Value::UNDEFINED));
        self.write_window(sp, callee.into(), Value::UNDEFINED, &[])?;
        let resume = Resume::ENTRY.with(flag::NATIVE);
        self.stack.push(Frame {
            caller_pc: self.pc,
            sp_offset: sp as u32,
            argc: 0,
            resume,
            handler_depth: 0,
        });
        Ok(())
    }

    /// The call sites that were captured for an object's `stack` property.
    pub fn backtrace_of(&mut self, object: Object) -> Option<Record<Backtrace>> {
        let kept = object.downcast::<ErrorData>().and_then(|error| error.get(self).backtrace);
        kept.or_else(|| Record::from_internal(object.stored_property(self.names.stack)?.value))
    }

    /// Runs `work` as though a function of `realm` were running. The running realm is that of the top frame's callee,
    /// so the callee is swapped for the realm's `Function.prototype` meanwhile. `work` must therefore call no script.
    pub fn in_realm<T>(&mut self, realm: Record<Realm>, work: impl FnOnce(&mut Vm) -> T) -> T {
        let callee = self.stack.frame().sp_offset as usize;
        let stand_in = realm.function_shape.prototype().into();
        let running = std::mem::replace(&mut self.stack.values_mut()[callee], stand_in);
        let result = work(self);
        self.stack.values_mut()[callee] = running;
        result
    }

    /// Resumes the paused frames. An `Err` is thrown in them. An `Ok` becomes the result of the native that asked for
    /// the pause, and is ignored if none did.
    pub fn resume_frames(&mut self, outcome: Result<Value, Value>) -> JsResult<Value> {
        assert!(self.is_pause_frame(self.stack.frame()));
        self.pop_frame();
        self.run_above(0, |vm| match outcome {
            Err(exception) => Err(vm.throw(exception)),
            Ok(result) if vm.stack.frame().has(flag::NATIVE) => vm.finish_native(result),
            Ok(_) => Ok(()),
        })
    }

    /// Drops the paused frames, as a termination does.
    pub fn abandon_frames(&mut self) {
        let thrown = self.terminate(Termination::Cancelled);
        self.unwind(thrown, 0).expect_err("a termination finds no handler");
        (self.termination, self.job_sequel) = (None, None);
    }

    pub(in crate::vm) fn is_pause_frame(&self, frame: &Frame) -> bool {
        let callee = self.stack.values()[frame.sp_offset as usize].as_native();
        callee.is_some_and(|callee| std::ptr::eq(callee.native(), &PAUSE))
    }
}
