//! The values that one step of a sequence hands to the next.
//!
//! Every step still writes its result to the frame, so a sequence can be left after any of them. But a later step that
//! wants the value takes it from here. All of this is inlined, so the value stays in a machine register, and whatever
//! was learnt of its type need not be checked again.

use super::super::{Base, Pc, Reg, Value};
use crate::vm::code::dataflow::{INPUTS, REACH, Source, Usage};

#[derive(Clone, Copy)]
pub(in crate::vm) struct Carried {
    /// The running step's operands that need not be read: where each lies in the instruction, or 0, and its value.
    offsets: [u8; INPUTS],
    operands: [Value; INPUTS],
    /// Of the running step, then of those before it.
    results: [Value; REACH],
    inputs: [Value; REACH],
}

impl Carried {
    pub const NOTHING: Carried = Carried {
        offsets: [0; INPUTS],
        operands: [Value::UNDEFINED; INPUTS],
        results: [Value::UNDEFINED; REACH],
        inputs: [Value::UNDEFINED; REACH],
    };

    /// The value of the operand that lies `offset` bytes into the running instruction, if it is here.
    #[inline(always)]
    pub fn operand(&self, offset: usize) -> Option<Value> {
        match self.offsets {
            [first, ..] if offset == first as usize => Some(self.operands[0]),
            [_, second, _] if offset == second as usize => Some(self.operands[1]),
            [.., third] if offset == third as usize => Some(self.operands[2]),
            _ => None,
        }
    }

    /// The last register that a step writes is its `dst`.
    #[inline(always)]
    pub fn note_result(&mut self, value: Value) {
        self.results[0] = value;
    }

    #[inline(always)]
    fn take(&self, source: Source, offset: u8) -> (u8, Value) {
        match source {
            Source::No => (0, Value::UNDEFINED),
            Source::R1 => (offset, self.results[0]),
            Source::R2 => (offset, self.results[1]),
            Source::R3 => (offset, self.results[2]),
            Source::I1 => (offset, self.inputs[0]),
            Source::I2 => (offset, self.inputs[1]),
            Source::I3 => (offset, self.inputs[2]),
        }
    }

    /// What the next step starts with.
    ///
    /// # Safety
    /// That step is at `pc`, in the frame at `base`, and has this usage and these sources.
    #[inline(always)]
    pub(super) unsafe fn advance(
        &self,
        (usage, sources): (Usage, [Source; INPUTS]),
        pc: Pc,
        base: Base,
    ) -> Carried {
        let a = self.take(sources[0], usage.inputs[0]);
        let b = self.take(sources[1], usage.inputs[1]);
        let c = self.take(sources[2], usage.inputs[2]);
        let first = match usage.inputs[0] {
            offset if offset == a.0 => a.1,
            // SAFETY: the caller's promise. The optimiser merges this with the step's own read, or drops it.
            offset => unsafe { base.at(pc.plus(offset as isize).read::<Reg>()).0.read() },
        };
        Carried {
            offsets: [a.0, b.0, c.0],
            operands: [a.1, b.1, c.1],
            results: [Value::UNDEFINED, self.results[0], self.results[1]],
            inputs: [first, self.inputs[0], self.inputs[1]],
        }
    }
}
