//! What a debugger reads from frames. Code that was parsed for debugging keeps every variable in a heap scope, never
//! only in a register, so its variables can be found by name.

use crate::bytecode::{Instr, ScopeId};
use crate::object::{Instance, Scope};
use crate::value::{Record, Value};
use crate::vm::code::encoding::Pc;
use crate::vm::interpreter::coroutine::Phase;
use crate::vm::interpreter::frame::flag;
use crate::vm::{CallSite, Code, Coroutine, ErrorKind, Termination, Thrown, Vm};

impl Vm {
    /// The top frame's code, unless that is a built-in's or has yet to be linked.
    pub fn user_code(&self) -> Option<Record<Code>> {
        let code =
            (self.depth() > 0 && !self.stack().frame().has(flag::NATIVE)).then(|| self.code());
        code.filter(|code| !code.is_hosted() && code.linked.get().is_some())
    }

    /// The index of the instruction that starts at `pc`.
    pub(super) fn next_instruction(code: Record<Code>, pc: Pc) -> Option<u32> {
        let linked = code.linked.get()?;
        linked
            .instruction_before(pc)
            .map(|index| index + 1)
            .or((pc.0 == linked.pc(0).0).then_some(0))
    }

    /// The source offset of the statement that `code`, the top frame's, is about to begin.
    pub fn next_statement(&self, code: Record<Code>) -> Option<u32> {
        let (index, statements) = (Vm::next_instruction(code, self.pc())?, &code.unit().statements);
        let found = statements.binary_search_by_key(&index, |statement| statement.instruction);
        found.ok().map(|found| statements[found].offset)
    }

    pub fn is_before_debugger_statement(&self) -> bool {
        let next = |code: Record<Code>| {
            code.unit().instructions.get(Vm::next_instruction(code, self.pc())? as usize).copied()
        };
        matches!(self.user_code().and_then(next), Some(Instr::Debugger { .. }))
    }

    /// Turns a cancel into an ordinary exception, so that it ends only the code being evaluated and not the frames
    /// below it.
    pub fn soften_cancel(&mut self, thrown: Thrown) -> Thrown {
        match self.termination.take_if(|termination| *termination == Termination::Cancelled) {
            Some(_) => self.error(ErrorKind::Error, &"Interrupted"),
            None => thrown,
        }
    }

    /// The innermost lexical scope at the point that a frame has reached, and the nearest heap scope there. That point
    /// is its next instruction if `is_ahead`, and otherwise the one that it is executing.
    pub fn scope_at(&self, site: &CallSite, is_ahead: bool) -> Option<(ScopeId, Option<Scope>)> {
        let (code, frames) = (site.code()?, self.stack().frames());
        let pc = frames.get(site.depth + 1).map_or(self.pc(), |above| above.caller_pc);
        let index = if is_ahead {
            Vm::next_instruction(code, pc)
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
        let registers = &self.stack().values()[frames[site.depth].sp_offset as usize..];
        let heap = match open.find_map(|extent| extent.register) {
            Some(register) => Some(Scope::from_internal(registers[usize::from(register.0)])?),
            None => site.callee.as_function()?.scope,
        };
        Some((innermost, heap))
    }

    /// Whether the top frame was parsed for debugging but has not reached its first statement, so its variables may not
    /// exist yet.
    pub(in crate::vm) fn is_in_debuggable_prologue(&self) -> bool {
        let code = self.code();
        let is_before_first =
            |index| code.unit().statements.first().is_some_and(|first| index < first.instruction);
        code.script().is_some_and(|script| script.program.is_debuggable())
            && Vm::next_instruction(code, self.pc()).is_none_or(is_before_first)
    }

    /// The source offset at which a frame has paused between two instructions, if it has.
    pub fn paused_offset(&self, site: &CallSite) -> Option<u32> {
        let pause_frame =
            self.stack().frames().get(site.depth + 1).filter(|frame| self.is_pause_frame(frame))?;
        let code = site.code()?;
        let Some(index) = Vm::next_instruction(code, pause_frame.caller_pc) else {
            return Some(code.info()?.range.start);
        };
        let statements = &code.unit().statements;
        let begun = statements[..statements.partition_point(|it| it.instruction <= index)].last();
        Some(begun.map_or_else(
            || code.source_offset(pause_frame.caller_pc),
            |statement| statement.offset,
        ))
    }

    /// A frame's receiver and arguments, as far as its registers still hold them. A built-in may have overwritten its
    /// own, so none are given for one.
    pub fn receiver_and_arguments(&self, site: &CallSite) -> (Value, Vec<Value>) {
        let Some(code) = site.code() else { return (Value::UNDEFINED, Vec::new()) };
        let frame = &self.stack().frames()[site.depth];
        let is_whole = frame.has(flag::VARIADIC) || code.linked.get().is_none();
        let count = if is_whole { frame.argc } else { frame.argc.min(code.parameter_count.get()) };
        let shown =
            |value: Value| value.present().filter(|value| !value.is_internal()).unwrap_or_default();
        let arguments = &self.stack().values()[frame.window() + 2..][..count as usize];
        (shown(site.this), arguments.iter().copied().map(shown).collect())
    }

    /// The generator or async function whose frame is at `depth`.
    pub fn coroutine_at(&self, depth: usize) -> Option<Instance<Coroutine>> {
        self.coroutine_of(self.stack().frames().get(depth)?)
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
