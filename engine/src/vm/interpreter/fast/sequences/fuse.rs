//! Finding the sequences in a function. Instructions take their forms only by running, so this waits until the function
//! is hot: until the countdown runs out in it.

use super::pattern::{MAX_LENGTH, Pattern};
use super::{FORM_COUNT, Op, SEQUENCES};
use crate::vm::code::dataflow::{Dataflow, INPUTS, Source};
use crate::vm::{Code, Vm};

/// What it gains to do without one dispatch, and to carry one value.
const DISPATCH: i32 = 4;
const CARRIED: i32 = 2;

/// The best way to run from one instruction to the end of the function, if no jump is taken.
#[derive(Clone, Copy)]
struct Plan {
    gain: i32,
    /// The form or sequence to start with, and how many instructions that runs.
    opcode: Op,
    length: u8,
    sources: [Source; INPUTS],
    is_target: bool,
}

impl Plan {
    /// What it gains to make its instruction a later step of a sequence. A jump's target had better start one, and
    /// cannot do both if its opcode has to be checked.
    fn gain_as_step(&self) -> i32 {
        match self.is_target {
            false => DISPATCH,
            true if self.opcode.form().adapts() => -DISPATCH,
            true => DISPATCH / 2,
        }
    }
}

/// By form, and for the end: the index of the first sequence that starts with that form or a later one.
static FIRST_SEQUENCE: [u16; FORM_COUNT + 1] = {
    let (mut firsts, mut form, mut index) = ([0; _], 0, 0);
    while form < firsts.len() {
        while index < SEQUENCES.len() && SEQUENCES[index].first().index() < form {
            index += 1;
        }
        (firsts[form], form) = (index as u16, form + 1);
    }
    firsts
};

/// The sequences that `code` starts with, each with its opcode.
#[inline(always)]
fn sequences_in(code: Pattern) -> impl Iterator<Item = (Op, Pattern)> {
    let [start, end] = [0, 1].map(|next| usize::from(FIRST_SEQUENCE[code.first().index() + next]));
    let first =
        start + SEQUENCES[start..end].partition_point(|steps| steps.forms < code.first_forms(2));
    let near = SEQUENCES[first..end].iter().take_while(move |steps| steps.forms <= code.forms);
    let opcodes = (FORM_COUNT + first..).map(|opcode| Op(opcode as u16));
    opcodes.zip(near.copied()).filter(move |(_, steps)| steps.starts(code))
}

impl Code {
    /// Covers its instructions with the sequences that gain the most.
    fn fuse(&self) {
        let Some(linked) = self.linked.get() else { return };
        let (count, mut dataflow) = (linked.len() as usize, Dataflow::default());
        let plan = |opcode, sources| Plan { gain: 0, opcode, length: 1, sources, is_target: false };
        let mut plans = Vec::with_capacity(count + 1);
        // SAFETY: an instruction starts with its opcode.
        plans.extend((0..linked.len()).map(|index| unsafe {
            let form = linked.pc(index).read::<Op>().form();
            plan(form, dataflow.advance(form, linked.pc(index)))
        }));
        plans.push(plan(Op::Link, [Source::No; INPUTS]));
        for index in 0..linked.len() {
            // SAFETY: the plan has the instruction's form.
            if let Some(target) = unsafe { linked.target_of(index, plans[index as usize].opcode) } {
                plans[target as usize].is_target = true;
            }
        }
        let mut code = Pattern::default();
        for index in (0..count).rev() {
            let mut best = Plan { gain: plans[index + 1].gain, ..plans[index] };
            code = code.after(best.opcode, best.sources);
            for (opcode, steps) in sequences_in(code) {
                let end = index + steps.len();
                let gain = plans[index + 1..end].iter().map(Plan::gain_as_step).sum::<i32>()
                    + steps.carried_count() as i32 * CARRIED
                    + plans[end].gain;
                if gain >= best.gain {
                    best = Plan { gain, opcode, length: steps.len() as u8, ..best };
                }
            }
            plans[index] = best;
        }
        let mut next_start = 0;
        for (index, plan) in plans[..count].iter().enumerate() {
            let form = plan.opcode.form();
            // Inside a sequence, an instruction whose opcode is checked cannot start another.
            let opcode = if index < next_start && form.adapts() { form } else { plan.opcode };
            if index == next_start {
                next_start += usize::from(plan.length);
            }
            // SAFETY: it is the instruction's own form, or a sequence that the code from here on matches.
            unsafe { linked.pc(index as u32).write(opcode) };
        }
    }

    /// Breaks up every sequence that could run into this instruction without a look at its opcode.
    pub(in crate::vm) fn unfuse_before(&self, instruction: u32) {
        let Some(linked) = self.linked.get() else { return };
        for index in instruction.saturating_sub(MAX_LENGTH as u32 - 1)..instruction {
            // SAFETY: an instruction starts with its opcode, and may always have its own form.
            unsafe { linked.pc(index).write(linked.pc(index).read::<Op>().form()) };
        }
    }
}

impl Vm {
    /// Called when the countdown runs out. Fuses the running function on the 1st, 4th, 16th… time that this happens in it
    /// since the caches were last emptied, unless no opcode has changed.
    pub(in crate::vm) fn note_hot_function(&mut self) {
        let code = self.code();
        let Some(linked) = code.linked.get().filter(|_| super::COUNT > 0) else { return };
        let (samples, generation) = linked.samples.get();
        let samples =
            if generation == self.caches.generation { samples.saturating_add(1) } else { 1 };
        linked.samples.set((samples, self.caches.generation));
        let is_turn = samples.is_power_of_two() && samples.ilog2().is_multiple_of(2);
        if is_turn && linked.fused_digest.get() != linked.opcode_digest() {
            self.handlers.expect_sequences();
            code.fuse();
            linked.fused_digest.set(linked.opcode_digest());
        }
    }
}
