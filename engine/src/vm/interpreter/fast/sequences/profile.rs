//! Counts the runs of forms that scripts execute, for the program that chooses the sequences.

use super::super::table::{HANDLERS, LISTS};
use super::super::{Base, FORM_COUNT, Handler, Op, Pc};
use crate::vm::Vm;
use crate::vm::code::dataflow::{Dataflow, INPUTS};
use crate::vm::interpreter::fast::Next;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// One period of the countdown in this many is recorded.
const SAMPLING: u32 = 7;

/// One instruction of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunStep {
    /// The number of its form.
    pub form: u16,
    /// For each input: 0, or 1 to 3 for the result of the step that many places back, or 4 to 6 for its first input.
    pub sources: [u8; INPUTS],
}

impl RunStep {
    /// The name of its form.
    pub fn name(self) -> &'static str {
        Op(self.form).name()
    }

    /// Whether a sequence would only jump to its handler, and end there.
    pub fn stands_apart(self) -> bool {
        STANDS_APART[usize::from(self.form)] != Some(false)
    }
}

#[derive(Default)]
struct Profile {
    /// The forms that have run one after the other in code, and the address at which they end.
    run: Vec<RunStep>,
    dataflow: Dataflow,
    end: usize,
    counts: BTreeMap<Vec<RunStep>, u64>,
    periods: u32,
}

thread_local! {
    static PROFILE: RefCell<Profile> = RefCell::default();
}

/// By form: whether its handler is guarded or bulky, if it has one.
static STANDS_APART: [Option<bool>; FORM_COUNT] = {
    let (mut table, mut lists) = ([None; FORM_COUNT], LISTS);
    while let [list, other_lists @ ..] = lists {
        let mut list = *list;
        while let [(form, _, stands_apart), rest @ ..] = list {
            (table[form.index()], list) = (Some(*stands_apart), rest);
        }
        lists = other_lists;
    }
    table
};

/// # Safety
/// An instruction of this form starts at `pc`.
#[inline(never)]
unsafe fn record(form: Op, pc: Pc) {
    PROFILE.with_borrow_mut(|Profile { run, dataflow, end, counts, .. }| {
        let stands_apart = STANDS_APART[form.index()];
        if *end != pc.0.addr() || stands_apart.is_none() {
            match counts.get_mut(run) {
                Some(count) => *count += 1,
                None => drop(counts.insert(run.clone(), 1)),
            }
            run.clear();
            *dataflow = Dataflow::default();
        }
        // SAFETY: the caller's promise.
        let sources = unsafe { dataflow.advance(form, pc) }.map(|source| source as u8);
        run.push(RunStep { form: form.0, sources });
        // A form that stands apart can only end a sequence.
        *end = if stands_apart == Some(false) { pc.0.addr() + form.size() } else { 0 };
    });
}

unsafe fn record_and_run(vm: &mut Vm, pc: Pc, base: Base) -> Next {
    static TABLE: [Handler; FORM_COUNT] = HANDLERS;
    // SAFETY: as for a handler.
    unsafe {
        let form = pc.read::<Op>().form();
        record(form, pc);
        TABLE[form.index()](vm, pc, base)
    }
}

impl Vm {
    /// From now on, counts the runs of forms that could be sequences.
    pub fn count_runs(&mut self) {
        self.limits.hook = Some(|vm| {
            let periods = PROFILE.with_borrow_mut(|profile| {
                profile.periods += 1;
                profile.periods
            });
            if periods.is_multiple_of(SAMPLING) {
                vm.handlers.forms = [record_and_run; _];
                vm.handlers.set_sequences(|_| record_and_run);
            } else if periods % SAMPLING == 1 {
                vm.handlers.forms = HANDLERS;
                vm.handlers.set_sequences(|index| super::HANDLERS[index]);
            }
            Ok(())
        });
    }

    /// Takes this thread's counts.
    pub fn take_runs() -> BTreeMap<Vec<RunStep>, u64> {
        PROFILE.take().counts
    }
}
