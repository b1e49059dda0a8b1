//! Which registers each form reads and writes, and so where an operand's value last appeared. Sequences use this to
//! pass values on in machine registers.

use super::encoding::{FORM_COUNT, Op, Pc, op};
use crate::bytecode::role::*;
use crate::bytecode::*;

/// How many operands of an instruction are followed, and how many instructions back.
pub const INPUTS: usize = 3;
pub const REACH: usize = 3;

/// Where an instruction's register operands lie, in bytes from its start. 0 stands for none.
#[derive(Clone, Copy)]
pub struct Usage {
    pub inputs: [u8; INPUTS],
    /// Its `dst`, and how many registers it writes from there on.
    result: u8,
    width: u8,
    /// It may write other registers too.
    writes_others: bool,
    /// It has a label.
    pub jumps: bool,
}

impl Usage {
    const NONE: Usage =
        Usage { inputs: [0; INPUTS], result: 0, width: 0, writes_others: false, jumps: false };

    const fn with(mut self, name: &str, offset: usize, access: Option<Access>) -> Usage {
        match access {
            None | Some(Access::Run) => {}
            Some(Access::Write(width)) if matches!(name.as_bytes(), b"dst") => {
                (self.result, self.width) = (offset as u8, width as u8)
            }
            Some(Access::Read(_)) => self.add_input(offset),
            Some(other) => {
                if let Access::Window { fills: 0, .. } = other {
                    self.add_input(offset);
                }
                self.writes_others = true;
            }
        }
        self
    }

    const fn add_input(&mut self, offset: usize) {
        if let [free @ 0, ..] | [_, free @ 0, _] | [.., free @ 0] = &mut self.inputs {
            *free = offset as u8;
        }
    }
}

macro_rules! usage_table {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } $(+ $cache:ty)? $([$($form:ident)*])?;)*) => {{
        let mut table = [Usage::NONE; FORM_COUNT];
        $(
            let usage = Usage::NONE
                $(.with(stringify!($field), std::mem::offset_of!(op::$name, $field), <$type>::ACCESS))*;
            let usage = Usage { jumps: false $(|| <$type>::IS_LABEL)*, ..usage };
            table[Op::$name.index()] = usage;
            $($(table[Op::$form.index()] = usage;)*)?
        )*
        table
    }};
}

/// By form.
pub static USAGE: [Usage; FORM_COUNT] = {
    let mut table = for_each_instruction!(usage_table);
    // These change registers that no operand names.
    table[Op::EnterVariadic.index()].writes_others = true;
    table[Op::CoerceThis.index()].writes_others = true;
    table
};

/// Where an operand's value can be had without reading its register: it is the result (`R`) or the first input (`I`)
/// of the instruction that many places back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    No,
    R1,
    R2,
    R3,
    I1,
    I2,
    I3,
}

/// Follows instructions that run one after the other.
#[derive(Default)]
pub struct Dataflow {
    /// The registers that still hold the latest instructions' results and first inputs, the latest first.
    results: [Option<Reg>; REACH],
    inputs: [Option<Reg>; REACH],
}

impl Dataflow {
    /// Takes in the next instruction, and gives the nearest source of each of its inputs.
    ///
    /// # Safety
    /// An instruction of this form starts at `pc`.
    pub unsafe fn advance(&mut self, form: Op, pc: Pc) -> [Source; INPUTS] {
        let Usage { inputs, result, width, writes_others, .. } = USAGE[form.index()];
        // SAFETY: the offsets are those of the form's register operands.
        let operand = |offset: u8| (offset != 0).then(|| unsafe { pc.plus(offset.into()).read() });
        let (inputs, result): (_, Option<Reg>) = (inputs.map(operand), operand(result));
        let sources = inputs.map(|input| input.map_or(Source::No, |input| self.source_of(input)));
        let is_written = |register: Reg| {
            writes_others || result.is_some_and(|dst| register.0.wrapping_sub(dst.0) < width.into())
        };
        let kept = |register: Option<Reg>| register.filter(|&register| !is_written(register));
        self.results = [result, kept(self.results[0]), kept(self.results[1])];
        self.inputs = [kept(inputs[0]), kept(self.inputs[0]), kept(self.inputs[1])];
        sources
    }

    fn source_of(&self, register: Reg) -> Source {
        use Source::*;
        let ([r1, r2, r3], [i1, i2, i3]) = (self.results, self.inputs);
        let places = [(r1, R1), (i1, I1), (r2, R2), (i2, I2), (r3, R3), (i3, I3)];
        places.into_iter().find(|place| place.0 == Some(register)).map_or(No, |place| place.1)
    }
}
