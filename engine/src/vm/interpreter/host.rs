//! What the embedding API needs to know of the frames, and to do to them.
#![forbid(unsafe_code)]

use super::frame::{Frame, Resume, flag};
use crate::object::Object;
use crate::value::{Record, Value};
use crate::vm::{Backtrace, Call, ErrorData, JsResult, Native, Realm, Termination, Vm};

impl Vm {
    /// The termination that is unwinding the frames.
    #[inline]
    pub fn termination(&self) -> Option<Termination> {
        self.termination
    }

    /// Whether the failure at hand is an allocation that was refused.
    pub fn was_refused(&self) -> bool {
        self.exception.is_hole() && self.termination.is_none()
    }

    /// The window of the top frame, if that is a native's.
    pub fn running_native(&self) -> Option<Call> {
        let frame = self.stack.frame();
        let call = Call::new(frame.sp_offset, frame.argc, frame.has(flag::CONSTRUCT));
        (self.depth() > 0 && frame.has(flag::NATIVE)).then_some(call)
    }

    /// Replaces the receiver of the running native.
    pub fn set_this(&mut self, call: Call, this: Value) {
        self.stack.values_mut()[call.sp() + 1] = this;
    }

    /// Runs `work`, which must not unwind, with `realm` as the running realm.
    pub fn enter_realm<T>(
        &mut self,
        realm: Record<Realm>,
        work: impl FnOnce(&mut Vm) -> T,
    ) -> JsResult<T> {
        static STAND_IN: Native = Native::new("$realm", 0, |_, _| Ok(Value::UNDEFINED));
        if self.depth() == 0 {
            let outer = std::mem::replace(&mut self.host_realm, realm.index);
            let result = work(self);
            self.host_realm = outer;
            return Ok(result);
        }
        self.push_stand_in(&STAND_IN, realm)?;
        let result = work(self);
        self.pop_frame();
        Ok(result)
    }

    /// Pushes a frame that no trace shows, under which `realm` is the running realm.
    pub(in crate::vm) fn push_stand_in(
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

    /// The calls that were captured for an object's `stack`.
    pub fn backtrace_of(&mut self, object: Object) -> Option<Record<Backtrace>> {
        let kept = object.downcast::<ErrorData>().and_then(|error| error.get(self).backtrace);
        kept.or_else(|| Record::from_internal(object.stored_property(self.names.stack)?.value))
    }
}
