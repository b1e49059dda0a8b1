//! Traps, which breakpoints and steps are made of.
//!
//! A trap replaces an instruction's opcode in linked code by `Op::Trap`, and keeps the true one here. The operands stay,
//! so only that instruction is slowed. The sequences that ran through it are broken up.
//!
//! An instruction reads and changes its own opcode as it runs, so the true one is put back for that long.

use super::encoding::{Op, Pc};
use crate::heap::Trace;
use crate::value::Record;
use crate::vm::{Code, JsResult, Vm};

#[derive(Default, Trace)]
pub(in crate::vm) struct Traps {
    /// Sorted by address.
    all: Vec<Trap>,
    /// The trapped instructions that are running, and so have their true opcodes.
    #[trace(plain)]
    running: Vec<Pc>,
}

#[derive(Trace)]
struct Trap {
    /// Keeps `pc` valid.
    code: Record<Code>,
    instruction: u32,
    #[trace(plain)]
    pc: Pc,
    /// The instruction's own form, unless it is running.
    #[trace(plain)]
    form: Op,
}

impl Traps {
    fn find(&self, pc: Pc) -> Result<usize, usize> {
        self.all.binary_search_by_key(&pc.0, |trap| trap.pc.0)
    }

    /// Gives an instruction another form, and leaves any trap on it in place.
    ///
    /// # Safety
    /// An instruction that has this form starts at `pc`.
    #[inline]
    pub unsafe fn set_form(&mut self, pc: Pc, form: Op) {
        // SAFETY: the caller's promise.
        unsafe {
            match (pc.read::<Op>() == Op::Trap).then(|| self.find(pc)) {
                Some(Ok(index)) => self.all[index].form = form,
                _ => pc.write(form),
            }
        }
    }

    fn arm(&mut self, index: usize) {
        let trap = &mut self.all[index];
        if !self.running.contains(&trap.pc) {
            // SAFETY: an instruction starts there with its opcode, and any may have this one.
            unsafe {
                trap.form = trap.pc.read::<Op>().form();
                trap.pc.write(Op::Trap);
            }
            trap.code.unfuse_before(trap.instruction);
        }
    }

    fn disarm(&mut self, index: usize) {
        let Trap { pc, form, .. } = self.all[index];
        if !self.running.contains(&pc) {
            // SAFETY: it is the form that the instruction would have without the trap.
            unsafe { pc.write(form) }
        }
    }
}

impl Vm {
    /// Sets or removes the trap on an instruction. `code` has been linked.
    pub fn set_trap(&mut self, code: Record<Code>, instruction: u32, is_set: bool) {
        let linked = code.linked.get().filter(|linked| instruction < linked.len());
        let (pc, traps) =
            (linked.expect("it has the instruction").pc(instruction), &mut self.caches.traps);
        match (traps.find(pc), is_set) {
            (Err(index), true) => {
                traps.all.insert(index, Trap { code, instruction, pc, form: Op::Trap });
                traps.arm(index);
            }
            (Ok(index), false) => {
                traps.disarm(index);
                traps.all.remove(index);
            }
            _ => {}
        }
    }

    pub fn remove_traps(&mut self) {
        let traps = &mut self.caches.traps;
        (0..traps.all.len()).for_each(|index| traps.disarm(index));
        traps.all = Vec::new();
    }

    /// The form of the instruction at `pc`, whether or not it has a trap.
    ///
    /// # Safety
    /// An instruction starts there.
    pub(in crate::vm) unsafe fn form_at(&self, pc: Pc) -> Op {
        let traps = &self.caches.traps;
        // SAFETY: an instruction starts with its opcode.
        let form = unsafe { pc.read::<Op>() }.form();
        traps.find(pc).ok().filter(|_| form == Op::Trap).map_or(form, |at| traps.all[at].form)
    }

    /// The top frame's code and the index of its next instruction, if that has a trap.
    pub fn trap_ahead(&self) -> Option<(Record<Code>, u32)> {
        let trap = &self.caches.traps.all[self.caches.traps.find(self.pc()).ok()?];
        Some((trap.code, trap.instruction))
    }

    /// Runs the top frame's next instruction as though it had no trap.
    pub fn run_past_trap(&mut self) -> JsResult<()> {
        let pc = self.pc();
        let Ok(index) = self.caches.traps.find(pc) else { return self.run_one_instruction() };
        self.caches.traps.disarm(index);
        self.caches.traps.running.push(pc);
        let outcome = self.run_one_instruction();
        let traps = &mut self.caches.traps;
        traps.running.pop();
        if let Ok(index) = traps.find(pc) {
            traps.arm(index);
        }
        outcome
    }
}
