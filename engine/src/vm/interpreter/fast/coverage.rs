//! Records which forms and sequences this thread has run. Only the engine's own unit tests have it.

use super::sequences::{COUNT, NAMES};
use crate::vm::code::encoding::{FORM_COUNT, Op};
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};

const OPCODES: usize = FORM_COUNT + COUNT;

thread_local! {
    /// The opcode last dispatched, and how many instructions have begun since: more than one in a sequence.
    static RUNNING: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    /// By opcode: the most of its instructions that one dispatch has begun.
    static FURTHEST: [Cell<usize>; OPCODES] = const { [const { Cell::new(0) }; OPCODES] };
    /// The handlers that have been entered. Some forms are never an opcode, but only the `else` of others.
    static HANDLERS: RefCell<FxHashSet<&'static str>> = RefCell::default();
}

pub(super) fn note_handler(name: &'static str) {
    HANDLERS.with_borrow_mut(|handlers| handlers.insert(name));
}

pub(super) fn note_dispatch(opcode: Op) {
    RUNNING.set((opcode.index(), 0));
    note_step();
}

/// A sequence goes on to its next instruction.
pub(super) fn note_step() {
    let (opcode, begun) = RUNNING.get();
    RUNNING.set((opcode, begun + 1));
    FURTHEST.with(|furthest| furthest[opcode].update(|most| most.max(begun + 1)));
}

/// The steps of each sequence: a form's name, and then its sources.
pub(in crate::vm) const SEQUENCES: &[&[&[&str]]] = NAMES;

/// Names each form that has not run on its own, and each sequence that has not run as far as its last form.
pub(in crate::vm) fn never_run() -> Vec<String> {
    let alone = (0..FORM_COUNT).map(|form| (Op(form as u16).name().to_owned(), 1));
    let sequences = SEQUENCES.iter().map(|steps| (format!("{steps:?}"), steps.len()));
    let furthest = FURTHEST.with(|furthest| furthest.each_ref().map(Cell::get));
    let unfinished =
        alone.chain(sequences).zip(furthest).filter(|((_, length), most)| most < length);
    let names = unfinished.map(|((name, _), _)| name);
    HANDLERS.with_borrow(|handlers| names.filter(|name| !handlers.contains(&**name)).collect())
}
