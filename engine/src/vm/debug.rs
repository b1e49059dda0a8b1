//! Reading a frame as a debugger does. In code that was parsed for debugging, every variable is in a heap scope.
#![forbid(unsafe_code)]

use super::coroutine::Phase;
use super::frame::flag;
use super::{CallSite, Code, Coroutine, ErrorKind, Termination, Thrown, Vm};
use crate::bytecode::{Instr, ScopeId};
use crate::object::{Instance, Scope};
use crate::value::Record;

impl Vm {
    /// The top frame's code, unless that is a built-in's or has yet to be linked.
    pub fn user_code(&self) -> Option<Record<Code>> {
        let code = (self.depth() > 0 && !self.stack.frame().has(flag::NATIVE)).then(|| self.code());
        code.filter(|code| !code.is_hosted() && code.linked.get().is_some())
    }

    /// The index of the instruction at which `code`, the top frame's, goes on.
    pub fn next_instruction(&self, code: Record<Code>) -> Option<u32> {
        let linked = code.linked.get()?;
        linked
            .instruction_before(self.pc)
            .map(|index| index + 1)
            .or((self.pc.0 == linked.pc(0).0).then_some(0))
    }

    /// The source offset of the statement that `code`, the top frame's, is about to begin.
    pub fn next_statement(&self, code: Record<Code>) -> Option<u32> {
        let (index, statements) = (self.next_instruction(code)?, &code.unit().statements);
        let found = statements.binary_search_by_key(&index, |statement| statement.instruction);
        found.ok().map(|found| statements[found].offset)
    }

    pub fn is_before_debugger_statement(&self) -> bool {
        let next = |code: Record<Code>| {
            code.unit().instructions.get(self.next_instruction(code)? as usize)
        };
        matches!(self.user_code().and_then(next), Some(Instr::Debugger { .. }))
    }

    /// Turns a cancel into an exception, so that the frames below live on.
    pub fn soften_cancel(&mut self, thrown: Thrown) -> Thrown {
        match self.termination.take_if(|termination| *termination == Termination::Cancelled) {
            Some(_) => self.error(ErrorKind::Error, &"Interrupted"),
            None => thrown,
        }
    }

    /// The innermost scope at a frame's place, and its heap scope. With `is_ahead`, the frame is the top one, and its
    /// place is its next instruction rather than its last.
    pub fn scope_at(&self, site: &CallSite, is_ahead: bool) -> Option<(ScopeId, Option<Scope>)> {
        let (code, frames) = (site.code()?, self.stack.frames());
        let pc = frames.get(site.depth + 1).map_or(self.pc, |above| above.caller_pc);
        let index = if is_ahead {
            self.next_instruction(code)
        } else {
            code.linked.get()?.instruction_before(pc)
        }?;
        let mut open = code
            .unit()
            .scopes
            .iter()
            .rev()
            .filter(|extent| extent.range.contains(&index))
            .peekable();
        let innermost = open.peek()?.scope;
        let registers = &self.stack.values()[frames[site.depth].sp_offset as usize..];
        let heap = match open.find_map(|extent| extent.register) {
            Some(register) => Some(Scope::from_internal(registers[usize::from(register.0)])?),
            None => site.callee.as_function()?.scope,
        };
        Some((innermost, heap))
    }

    /// The generator or async function whose frame is at `depth`.
    pub fn coroutine_at(&self, depth: usize) -> Option<Instance<Coroutine>> {
        self.coroutine_of(self.stack.frames().get(depth)?)
    }
}

impl Coroutine {
    pub fn is_awaiting(&self) -> bool {
        matches!(self.phase, Phase::Await { .. })
    }

    pub fn has_ended_after_await(&self) -> bool {
        self.has_awaited && self.phase == Phase::Finished
    }
}
