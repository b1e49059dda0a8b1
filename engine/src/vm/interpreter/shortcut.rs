//! The quickest way for a binding to call a script function. It declines whatever is unusual, as a handler does.
//!
//! Most of what [`Vm::call_from_host`] costs is in measuring the native stack. So that is done once for a stretch of the
//! stack, which is then *known*, and a call from within that stretch measures nothing.

use super::frame::{Frame, Resume, flag};
use super::run::RED_ZONE;
use super::stack::UNKNOWN;
use crate::value::{Value, stack_pointer};
use crate::vm::{JsResult, Vm};

/// How far the known stretch reaches each way from where it was measured.
const REACH: usize = 16 << 10;
/// It keeps the sums below from overflowing, and the copying from needing a look at the limits.
const MAX_ARGUMENTS: usize = 1 << 10;

impl Vm {
    /// Makes the stretch of native stack around the caller known, if a run could start anywhere in it.
    pub fn measure_native_stack(&mut self) {
        let is_roomy = stacker::remaining_stack().is_some_and(|left| left >= RED_ZONE + REACH);
        let here = Some(stack_pointer()).filter(|&here| here != 0 && is_roomy);
        self.stack.known_end = here.map_or(UNKNOWN, |here| here + REACH);
    }

    /// For when the engine has moved to another thread, whose stack may have the addresses of an earlier one.
    pub fn forget_native_stack(&mut self) {
        self.stack.known_end = UNKNOWN;
    }

    /// Like [`Self::call_from_host`], or `None` before it has done anything. The result goes to `done`, which is inlined in
    /// the usual path, or else to `done_unusually`.
    #[inline(always)]
    pub fn try_call<T>(
        &mut self,
        callee: Value,
        this: Value,
        arguments: impl ExactSizeIterator<Item = Value>,
        done: impl FnOnce(Value) -> T,
        done_unusually: impl FnOnce(&mut Vm, JsResult<Value>) -> T,
    ) -> Option<T> {
        let (code, caller, argc) =
            (callee.as_function()?.code(), self.stack.frame(), arguments.len());
        let is_usual = caller.has(flag::NATIVE)
            && self.stack.known_end.wrapping_sub(stack_pointer()) < 2 * REACH
            && !(self.needs_check() || self.heap.wants_collection)
            && argc <= MAX_ARGUMENTS;
        if !is_usual {
            std::hint::cold_path();
            return None;
        }
        let sp = caller.sp_offset as usize + 2 + caller.argc as usize;
        let window = self.stack.start.wrapping_add(sp);
        debug_assert!(code.frame_size.get() >= 2, "it counts the callee and the receiver");
        if window.wrapping_add(argc + code.frame_size.get() as usize) > self.stack.end {
            std::hint::cold_path();
            return None;
        }
        let (floor, resume) = (self.depth(), Resume::ENTRY.with(code.frame_flags));
        self.countdown -= 1;
        self.stack.runs += 1;
        // SAFETY: the window and the registers have just been found to fit in the value stack, and the frame stack has room
        // for every frame that does. The pushed frame is a script function's, and starts at its entry.
        unsafe {
            let frame = Frame {
                caller_pc: self.pc,
                sp_offset: sp as u32,
                argc: argc as u32,
                resume,
                handler_depth: 0,
            };
            self.stack.top_frame = self.stack.top_frame.add(1);
            self.stack.top_frame.write(frame);
            window.cast::<[Value; 2]>().write([callee, this]);
            for missing in argc..code.parameter_count.get() as usize {
                std::hint::cold_path();
                window.add(2 + missing).write(Value::UNDEFINED);
            }
            for (index, argument) in (0..argc).zip(arguments) {
                window.add(2 + index).write(argument);
            }
            self.run_handlers_at(code.entry.get(), window);
        }
        if self.failure.is_none() && self.depth() == floor && self.kept_objects.is_empty() {
            self.stack.runs -= 1;
            return Some(done(std::mem::replace(&mut self.result, Value::UNDEFINED)));
        }
        let result = self.finish_call(floor);
        Some(done_unusually(self, result))
    }

    #[inline(never)]
    fn finish_call(&mut self, floor: usize) -> JsResult<Value> {
        let outcome = self.failure.take().map_or(Ok(()), Err);
        let result = self.drive(floor, outcome);
        self.stack.runs -= 1;
        result
    }
}
