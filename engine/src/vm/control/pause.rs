//! Leaving a run with its frames in place, and coming back to it.
//!
//! A pause leaves the driver loop as an `Err` that nothing catches or unwinds, so the frames stay as they are. That
//! works only if all the state is in the stacks, so a pause is put off while a native is waiting for a script to
//! return.
//!
//! A hidden *pause frame* is pushed on top of the paused ones, and the host can run other code above it.

use crate::value::Value;
use crate::vm::{JsResult, Thrown, Vm};

impl Vm {
    /// Runs `work` as a *slice*: the scripts and jobs that it runs pause once they have used `fuel`. Gives `None` if
    /// one has paused.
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

    /// Whether a slice is running, and no Rust code but the host's is waiting on the native stack.
    pub fn can_pause(&self) -> bool {
        self.limits.is_in_slice() && self.runs() == 1 && !self.heap.is_waiting()
    }

    /// Ends the slice, from the driver loop or a native, if it [can](Self::can_pause).
    pub fn pause(&mut self) -> Thrown {
        assert!(self.can_pause());
        if let Err(overflow) = self.push_pause_frame() {
            return overflow;
        }
        self.is_pausing = true;
        self.throw(Value::HOLE)
    }

    /// Takes a pause that is due. Code that is being debugged first runs on to its first statement, so that its
    /// variables exist.
    pub(in crate::vm) fn pause_here(&mut self) -> JsResult<()> {
        if !self.is_in_debuggable_prologue() {
            return Err(self.pause());
        }
        self.safepoint(&[])?;
        self.demand_attention();
        self.run_one_instruction()
    }

    pub fn is_pausing(&self) -> bool {
        self.is_pausing
    }
}
