//! Sequences, also known as superinstructions: runs of instructions that one handler executes with no dispatch in
//! between, and with values [carried](carried) from one step to the next.
//!
//! Only the first instruction's opcode is changed. So a jump may still land on the others, and one that adapts may
//! still change its form, which the handler checks before it goes on.
//!
//! The lists are written by the benchmark's `sequences` program, from profiles. `GetOwn GetOwn(I1) Add(R2, R1)` is
//! `o.x + o.y`: in brackets is the [`Source`] of each input.
#![cfg_attr(switched, allow(unused, clippy::absurd_extreme_comparisons, reason = "there are none"))]

mod carried;
mod fuse;
mod pattern;
#[cfg(feature = "unstable")]
mod profile;

pub(super) use carried::Carried;
#[cfg(feature = "unstable")]
pub use profile::RunStep;

use super::*;
#[allow(unused_imports, reason = "the list decides which are used")]
use super::{
    arithmetic::*, branches::*, calls::*, coroutines::*, elements::*, frames::*, literals::*,
    natives::*, properties::*, variables::*,
};
use crate::vm::code::dataflow::{INPUTS, Source, USAGE};
use pattern::Pattern;

/// The sources that a list leaves out are [`Source::No`].
const fn padded(listed: &[Source]) -> [Source; INPUTS] {
    let mut sources = [Source::No; INPUTS];
    sources.split_at_mut(listed.len()).0.copy_from_slice(listed);
    sources
}

macro_rules! sequences {
    (@then) => { any_instruction };
    (@then $next:ident $(($($source:ident),*))? $($rest:ident $(($($later:ident),*))?)*) => {{
        #[inline(always)]
        unsafe fn step(vm: &mut Vm, pc: Pc, base: Base, carried: Carried) -> Next {
            // SAFETY: as for a handler. `Code::fuse` has checked the forms and the sources.
            unsafe {
                if const { Op::$next.adapts() } && pc.read::<Op>() != Op::$next {
                    std::hint::cold_path();
                    return any_instruction(vm, pc, base, carried);
                }
                #[cfg(test)]
                coverage::note_step();
                // Inlining such a handler would make all the others save machine registers.
                if $next::STANDS_APART {
                    return $next(vm, pc, base);
                }
                let flow = const { (USAGE[Op::$next.index()], padded(&[$($(Source::$source),*)?])) };
                let then: Then = sequences!(@then $($rest $(($($later),*))?)*);
                $next::run(vm, pc, base, carried.advance(flow, pc, base), then)
            }
        }
        step
    }};
    ($($first:ident $($rest:ident $(($($source:ident),*))?)+,)*) => {
        pub(super) const COUNT: usize = <[Op]>::len(&[$(Op::$first),*]);
        static SEQUENCES: [Pattern; COUNT] = [$(Pattern::of(&[
            (Op::$first, padded(&[])),
            $((Op::$rest, padded(&[$($(Source::$source),*)?]))),+
        ])),*];
        /// Each step's form, followed by its sources.
        #[cfg(test)]
        pub(in crate::vm) const NAMES: &[&[&[&str]]] =
            &[$(&[&[stringify!($first)], $(&[stringify!($rest), $($(stringify!($source)),*)?]),+]),*];
        pub(super) static HANDLERS: [Handler; COUNT] = [$({
            #[inline(never)]
            unsafe fn sequence(vm: &mut Vm, pc: Pc, base: Base) -> Next {
                let flow = const { (USAGE[Op::$first.index()], padded(&[])) };
                let then: Then = sequences!(@then $($rest $(($($source),*))?)+);
                // SAFETY: as for a handler.
                unsafe { $first::run(vm, pc, base, Carried::NOTHING.advance(flow, pc, base), then) }
            }
            sequence
        }),*];
    };
}

// The short list is a part of the long one, and builds much sooner.
#[cfg(all(threaded, not(any(cairn_small, feature = "gc-stress"))))]
include!("long_list.rs");
#[cfg(not(any(switched, all(threaded, not(any(cairn_small, feature = "gc-stress"))))))]
include!("short_list.rs");
// In the switch, even the short list costs the runtime more time to compile than it saves.
#[cfg(switched)]
sequences! {}

const _: () = {
    let mut index = 1;
    while index < COUNT {
        let is_sorted = SEQUENCES[index - 1].forms <= SEQUENCES[index].forms;
        assert!(is_sorted, "the list is in the order of opcodes");
        index += 1;
    }
};

impl Op {
    /// The instruction's own form, whether or not it starts a sequence.
    #[inline(always)]
    pub fn form(self) -> Op {
        SEQUENCES.get(self.index().wrapping_sub(FORM_COUNT)).map_or(self, |steps| steps.first())
    }

    /// Whether an instruction with this form may take another as it runs.
    const fn adapts(self) -> bool {
        match self.instruction() {
            Op::GetProp | Op::GetMethod | Op::SetProp | Op::SetPrivate => true,
            Op::GetKeyed | Op::SetKeyed | Op::Call | Op::CallMethod | Op::IteratorNext => true,
            _ => {
                matches!(self, Op::Add | Op::Sub | Op::Mul | Op::AddStrings)
                    || matches!(self, Op::AddDoubles | Op::SubDoubles | Op::MulDoubles)
            }
        }
    }
}

impl Vm {
    /// Makes every sequence run only its first instruction. Called when a form's handler is replaced, since the
    /// sequences have the old one inlined.
    pub(super) fn break_up_sequences(&mut self) {
        let forms = self.handlers.forms;
        self.handlers.set_sequences(|index| forms[SEQUENCES[index].first().index()]);
    }
}
