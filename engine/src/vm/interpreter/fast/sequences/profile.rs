//! Counts the runs of forms that scripts execute, for the program that chooses the sequences.

use super::super::{Base, FORM_COUNT, HANDLERS, LISTS, Op, Pc, Table};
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
    pub fn is_guarded(self) -> bool {
        IS_GUARDED[usize::from(self.form)] != Some(false)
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

/// By form: whether its handler is guarded, if it has one.
static IS_GUARDED: [Option<bool>; FORM_COUNT] = {
    let (mut table, mut lists) = ([None; FORM_COUNT], LISTS);
    while let [list, other_lists @ ..] = lists {
        let mut list = *list;
        while let [(form, _, is_guarded), rest @ ..] = list {
            (table[form.index()], list) = (Some(*is_guarded), rest);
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
        let is_guarded = IS_GUARDED[form.index()];
        if *end != pc.0.addr() || is_guarded.is_none() {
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
        // A guarded form can only end a sequence.
        *end = if is_guarded == Some(false) { pc.0.addr() + form.size() } else { 0 };
    });
}

unsafe fn record_and_run(vm: &mut Vm, pc: Pc, base: Base) -> Next {
    static TABLE: Table = HANDLERS;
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
            vm.handlers =
                if periods.is_multiple_of(SAMPLING) { [record_and_run; _] } else { HANDLERS };
            Ok(())
        });
    }

    /// Takes this thread's counts.
    pub fn take_runs() -> BTreeMap<Vec<RunStep>, u64> {
        PROFILE.take().counts
    }
}
