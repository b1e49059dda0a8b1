//! Leaving a run with its frames in place, and coming back to it.
//!
//! A pause leaves the driver loop as a failure that nothing catches or unwinds. It needs all state to be in the stacks,
//! so it waits while Rust code is between two frames. A hidden frame covers those that are paused, and the host can
//! run other code above it.

use crate::value::Value;
use crate::vm::interpreter::frame::{Frame, flag};
use crate::vm::{JsResult, Native, Termination, Thrown, Vm};

static COVER: Native = Native::new("$pause", 0, |_, _| Ok(Value::UNDEFINED));

impl Vm {
    /// Runs `work`, whose calls and jobs pause once they have used `fuel`. Gives `None` if one has paused.
    pub fn run_slice<T>(
        &mut self,
        fuel: u64,
        work: impl FnOnce(&mut Vm) -> JsResult<T>,
    ) -> JsResult<Option<T>> {
        self.set_slice(Some(fuel));
        let outcome = work(self);
        self.set_slice(None);
        if std::mem::take(&mut self.is_pausing) { Ok(None) } else { outcome.map(Some) }
    }

    /// Whether the only run is a slice's own, with no Rust code waiting for it but the host's.
    pub fn can_pause(&self) -> bool {
        self.limits.is_in_slice() && self.runs() == 1 && !self.heap.is_waiting()
    }

    /// Ends the slice, from the driver loop or a native, if it [can](Self::can_pause).
    pub fn pause(&mut self) -> Thrown {
        assert!(self.can_pause());
        if let Err(overflow) = self.push_stand_in(&COVER, self.realms[self.host_realm]) {
            return overflow;
        }
        self.is_pausing = true;
        self.throw(Value::HOLE)
    }

    /// Takes a pause that is due. Code that is being debugged first gets to where its variables are.
    pub(in crate::vm) fn pause_here(&mut self) -> JsResult<()> {
        if !self.is_in_debuggable_prologue() {
            return Err(self.pause());
        }
        self.safepoint(&[])?;
        self.demand_attention();
        self.run_one_instruction()
    }

    pub(in crate::vm) fn covers_pause(&self, frame: &Frame) -> bool {
        let callee = self.stack.values()[frame.sp_offset as usize].as_native();
        callee.is_some_and(|callee| std::ptr::eq(callee.native(), &COVER))
    }

    pub fn is_pausing(&self) -> bool {
        self.is_pausing
    }

    /// Goes on with the paused frames. An error is thrown in them, and a value is the result of the native that paused,
    /// if one did.
    pub fn resume_frames(&mut self, outcome: Result<Value, Value>) -> JsResult<Value> {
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
}
