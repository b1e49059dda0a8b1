//! The table through which an engine dispatches: a handler for each opcode.

use super::*;
use std::mem::{ManuallyDrop, MaybeUninit, offset_of};

macro_rules! deferred_table {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } $(+ $cache:ty)? $([$($form:ident)*])?;)*) => {{
        let mut table: [Handler; FORM_COUNT] = [defer::<op::Link>; _];
        table[Op::Trap.index()] = defer::<op::Trap>;
        $(
            let handler = defer::<op::$name>;
            table[Op::$name.index()] = handler;
            $($(table[Op::$form.index()] = handler;)*)?
        )*
        table
    }};
}

/// A table with no fast handlers: each instruction runs as `execute` has it, and returns to the driver loop.
pub(super) const DEFERRED: [Handler; FORM_COUNT] = for_each_instruction!(deferred_table);

pub(super) const LISTS: &[List] = &[
    arithmetic::HANDLERS,
    branches::HANDLERS,
    calls::HANDLERS,
    coroutines::HANDLERS,
    elements::HANDLERS,
    #[cfg(feature = "foreign")]
    exotic::HANDLERS,
    frames::HANDLERS,
    literals::HANDLERS,
    natives::HANDLERS,
    properties::HANDLERS,
    variables::HANDLERS,
];

/// The handler of each form.
pub(super) const HANDLERS: [Handler; FORM_COUNT] = {
    let (mut table, mut lists) = (DEFERRED, LISTS);
    while let [list, other_lists @ ..] = lists {
        let mut list = *list;
        while let [(opcode, handler, _), rest @ ..] = list {
            table[opcode.index()] = *handler;
            list = rest;
        }
        lists = other_lists;
    }
    table
};

/// It lies in the `Vm`, so that a dispatch needs no register for its address.
///
/// The sequences' part is most of it, and is filled in only when some function is hot. Until then nothing writes to those
/// pages, which keeps an idle engine small.
#[repr(C)]
pub(in crate::vm) struct Table {
    pub(super) forms: [Handler; FORM_COUNT],
    sequences: MaybeUninit<[Handler; sequences::COUNT]>,
    has_sequences: bool,
}

impl Table {
    #[inline(always)]
    pub fn new() -> Table {
        Table { forms: HANDLERS, sequences: MaybeUninit::uninit(), has_sequences: false }
    }

    /// # Safety
    /// The opcode is one from this engine's linked code.
    #[inline(always)]
    pub(super) unsafe fn get(&self, opcode: Op) -> Handler {
        // SAFETY: the two arrays are adjacent, and no code has a sequence before `expect_sequences`.
        unsafe { std::ptr::from_ref(self).cast::<Handler>().add(opcode.index()).read() }
    }

    /// Comes before any instruction is made to start a sequence.
    pub(super) fn expect_sequences(&mut self) {
        if !self.has_sequences {
            self.set_sequences(|index| sequences::HANDLERS[index]);
        }
    }

    pub(super) fn set_sequences(&mut self, handler: impl FnMut(usize) -> Handler) {
        self.sequences.write(std::array::from_fn(handler));
        self.has_sequences = true;
    }
}

impl Vm {
    /// Like `Box::new`, which would copy the empty part of a new table too, and so touch its pages.
    pub(in crate::vm) fn into_box(self) -> Box<Vm> {
        assert!(!self.handlers.has_sequences);
        let gap_start = offset_of!(Vm, handlers.sequences);
        let gap_end = gap_start + size_of_val(&self.handlers.sequences);
        let (moved, mut boxed) = (ManuallyDrop::new(self), Box::<Vm>::new_uninit());
        let from = std::ptr::from_ref::<Vm>(&moved).cast::<u8>();
        let to = boxed.as_mut_ptr().cast::<u8>();
        // SAFETY: this moves every byte but those of a `MaybeUninit` that holds nothing, and the original is never dropped.
        unsafe {
            for part in [0..gap_start, gap_end..size_of::<Vm>()] {
                to.add(part.start).copy_from_nonoverlapping(from.add(part.start), part.len());
            }
            boxed.assume_init()
        }
    }
}
