//! What a debugger reads from frames. In code that was parsed for debugging each variable can be found by name, in a heap
//! scope or in the register that its unit lists.

use crate::bytecode::{Instr, Reg, ScopeId};
use crate::object::{Instance, Scope};
use crate::value::{Record, Value};
use crate::vm::code::encoding::Pc;
use crate::vm::interpreter::coroutine::Phase;
use crate::vm::interpreter::frame::flag;
use crate::vm::{CallSite, Code, Coroutine, ErrorKind, JsResult, Promise, Termination, Thrown, Vm};

/// Where an attached debugger takes part. All but the last run between two instructions, and may collect.
pub struct DebugHooks {
    /// Runs at a `debugger` statement.
    pub at_statement: fn(&mut Vm) -> JsResult<()>,
    /// Runs in place of an instruction that has a trap, and ends with [`Vm::run_past_trap`].
    pub at_trap: fn(&mut Vm) -> JsResult<()>,
    /// Runs before the first instruction of code that has just been linked.
    pub after_link: fn(&mut Vm, Record<Code>) -> JsResult<()>,
    /// Runs in a native, before it rejects a promise with this reason.
    pub before_rejection: fn(&mut Vm, Instance<Promise>, Value) -> JsResult<()>,
}

impl Code {
    pub fn is_linked(&self) -> bool {
        self.linked.get().is_some()
    }
}

impl CallSite {
    /// Whether it is a call of this function, at this depth and instruction.
    pub fn is_at(&self, depth: usize, callee: Value, address: usize) -> bool {
        (self.depth, self.callee, self.address()) == (depth, callee, address)
    }

    /// Makes it a call that is executing this instruction of its code.
    pub fn move_to(&mut self, instruction: u32) {
        let pc = self.code().and_then(|code| Some(code.linked.get()?.pc(instruction + 1)));
        self.pc = pc.unwrap_or(self.pc);
    }

    /// Tells the instructions of all linked code apart.
    pub fn address(&self) -> usize {
        self.pc.0 as usize
    }
}

impl Vm {
    /// The top frame's code, unless that is a built-in's or has yet to be linked, and the index of its next instruction.
    pub fn user_instruction(&self) -> Option<(Record<Code>, u32)> {
        let code =
            (self.depth() > 0 && !self.stack().frame().has(flag::NATIVE)).then(|| self.code());
        let code = code.filter(|code| !code.is_hosted())?;
        Some((code, Vm::next_instruction(code, self.pc())?))
    }

    /// The same for any code, a built-in's too.
    pub fn instruction_ahead(&self) -> Option<Instr> {
        let code = self.code();
        let index = Vm::next_instruction(code, self.pc())?;
        code.unit().instructions.get(index as usize).copied()
    }

    /// What the frame at `depth` holds in a register.
    pub fn register_at(&self, depth: usize, register: Reg) -> Value {
        self.stack().values()
            [self.stack().frames()[depth].sp_offset as usize + usize::from(register.0)]
    }

    /// The code of the frame at `depth`, if there is one and it is no native's.
    pub fn code_at(&self, depth: usize) -> Option<Record<Code>> {
        let callee =
            (1..=self.depth()).contains(&depth).then(|| self.register_at(depth, Reg::CALLEE));
        Some(callee?.as_function()?.code())
    }

    /// The index of the instruction that starts at `pc`.
    pub(super) fn next_instruction(code: Record<Code>, pc: Pc) -> Option<u32> {
        let linked = code.linked.get()?;
        linked
            .instruction_before(pc)
            .map(|index| index + 1)
            .or((pc.0 == linked.pc(0).0).then_some(0))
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

    pub fn has_awaited(&self) -> bool {
        self.has_awaited
    }

    /// Its code, if it has been suspended and has yet to finish.
    pub fn suspended_code(&self) -> Option<Record<Code>> {
        Some(self.suspension()?.0.as_function()?.code())
    }
}
