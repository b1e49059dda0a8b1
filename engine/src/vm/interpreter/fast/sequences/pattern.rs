//! Runs of instructions packed into words, so that matching one against a sequence takes a few operations.

use crate::vm::code::dataflow::{INPUTS, Source};
use crate::vm::code::encoding::{FORM_COUNT, Op};

const FORM_BITS: u32 = FORM_COUNT.next_power_of_two().ilog2();
const SOURCE_BITS: u32 = 3;
const STEP_BITS: u32 = SOURCE_BITS * INPUTS as u32;
pub const MAX_LENGTH: usize = 7;
const _: () = assert!(FORM_BITS <= STEP_BITS && STEP_BITS * MAX_LENGTH as u32 <= u64::BITS);

#[derive(Clone, Copy, Default)]
pub struct Pattern {
    /// From the top bit down. So in a sorted list, a run comes just before those that extend it.
    pub forms: u64,
    /// The source of each step's inputs, from the bottom bit up.
    sources: u64,
}

impl Pattern {
    pub const fn of(steps: &[(Op, [Source; INPUTS])]) -> Pattern {
        assert!(steps.len() <= MAX_LENGTH);
        match steps {
            [(form, sources), rest @ ..] => Pattern::of(rest).after(*form, *sources),
            [] => Pattern { forms: 0, sources: 0 },
        }
    }

    /// These steps, with one more in front. The last is dropped if there is no room for it.
    pub const fn after(self, form: Op, [a, b, c]: [Source; INPUTS]) -> Pattern {
        let own = a as u64 | (b as u64) << SOURCE_BITS | (c as u64) << (2 * SOURCE_BITS);
        Pattern {
            forms: (form.0 as u64) << (u64::BITS - FORM_BITS) | self.forms >> FORM_BITS,
            sources: self.sources << STEP_BITS | own,
        }
    }

    pub fn len(self) -> usize {
        (u64::BITS - self.forms.trailing_zeros()).div_ceil(FORM_BITS) as usize
    }

    pub const fn first(self) -> Op {
        Op((self.forms >> (u64::BITS - FORM_BITS)) as u16)
    }

    pub fn first_forms(self, length: usize) -> u64 {
        self.forms & !(u64::MAX >> (length as u32 * FORM_BITS))
    }

    /// The lowest bit of each source that is not [`Source::No`].
    fn carried(self) -> u64 {
        (self.sources | self.sources >> 1 | self.sources >> 2) & 0o111_111_111_111_111_111_111
    }

    /// How many inputs it takes from earlier steps.
    pub fn carried_count(self) -> u32 {
        self.carried().count_ones()
    }

    /// Whether `code` starts with these forms, and has every source that they rely on.
    pub fn starts(self, code: Pattern) -> bool {
        self.forms == code.first_forms(self.len())
            && self.sources == code.sources & (self.carried() * 0o7)
    }
}
