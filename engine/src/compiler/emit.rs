//! The code as it is emitted. Until it is laid out, a [`Label`] is a number of its own, not an instruction's index.

use super::*;

/// A name inside many `with` statements, or a `return` inside many `for…of` loops, takes code for each of them. These
/// bound a function's code by the length of its source, far above what anything else needs.
const SPARE_INSTRUCTIONS: usize = 1 << 20;
const INSTRUCTIONS_PER_CODE_UNIT: usize = 8;

#[derive(Default)]
pub(super) struct Code {
    pub items: Vec<Item>,
    /// Stubs for the rare paths, which go after everything else so that the common path need not jump over them.
    pub cold: Vec<Item>,
    /// By label: the time of the first jump to it.
    pub first_jumps: Vec<Option<u32>>,
    pub catches: Vec<Catch>,
    pub scopes: Vec<Extent>,
    /// For a debugger: the start and end of each `try` block that has a `catch`.
    pub caught: Vec<[Label; 2]>,
    pub guard: Guard,
    /// Counts the instructions emitted.
    pub clock: u32,
    offset: u32,
    statement: Option<u32>,
}

impl Code {
    /// Readies it for another function, after one that has been laid out.
    pub fn clear(&mut self) {
        self.first_jumps.clear();
        self.catches.clear();
        self.scopes.clear();
        self.caught.clear();
        (self.guard, self.clock, self.offset, self.statement) = Default::default();
    }
}

pub(super) enum Item {
    Label(Label),
    Line(Line),
    /// An instruction that turned out to be needless.
    Dropped,
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub instr: Instr,
    /// Where it may jump to. Laying out changes this, and only at its end the instruction's own label.
    pub label: Option<Label>,
    pub offset: u32,
    pub subject: Option<Subject>,
    /// The offset of the statement that starts here.
    pub statement: Option<u32>,
    /// An index into [`Code::catches`].
    pub catch: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Catch {
    pub target: Label,
    pub exception: Reg,
    pub depth: u16,
}

/// The handler that applies to the code being emitted, and how many regions are open around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Guard {
    pub catch: Option<u32>,
    pub depth: u16,
}

pub(super) struct Extent {
    pub scope: ScopeId,
    pub start: Label,
    pub end: Label,
    pub register: Option<Reg>,
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self, instr: Instr) {
        self.emit_about(None, instr);
    }

    /// Emits an instruction whose errors name `subject`.
    pub(super) fn emit_about(&mut self, subject: Option<ExprId>, instr: Instr) {
        let label = instr.label();
        if let Some(label) = label {
            self.note_jump(label);
        }
        let subject = subject.and_then(|expr| self.subject(expr));
        let code = &mut self.code;
        let (offset, statement, catch) = (code.offset, code.statement.take(), code.guard.catch);
        code.items.push(Item::Line(Line { instr, label, offset, subject, statement, catch }));
        code.clock += 1;
        let source = self.tree.tables().source().text.len();
        if code.clock as usize > SPARE_INSTRUCTIONS + source * INSTRUCTIONS_PER_CODE_UNIT {
            self.pass_limit("The function needs too much code");
        }
        self.poll(self.code.clock as usize);
    }

    pub(super) fn emit_at(&mut self, expr: ExprId, instr: Instr) {
        self.at(expr);
        self.emit(instr);
    }

    /// Positions what follows at `expr`.
    pub(super) fn at(&mut self, expr: ExprId) {
        self.code.offset = self.tree.position(expr);
    }

    pub(super) fn at_offset(&mut self, offset: u32) {
        self.code.offset = offset;
    }

    /// Lets a debugger stop at the next instruction.
    pub(super) fn begin_statement(&mut self, offset: u32) {
        (self.code.offset, self.code.statement) = (offset, Some(offset));
    }

    /// For a debugger, gives the statement an instruction if it has none yet. Without one it could not be stopped at, nor
    /// could one that is only a jump, since jumps are threaded.
    pub(super) fn keep_statement(&mut self) {
        if self.tree.debuggable && self.code.statement.is_some() {
            self.emit(Safepoint {});
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.code.first_jumps.push(None);
        Label(self.code.first_jumps.len() as u32 - 1)
    }

    pub(super) fn note_jump(&mut self, label: Label) {
        self.code.first_jumps[label.0 as usize].get_or_insert(self.code.clock);
    }

    pub(super) fn bind(&mut self, label: Label) {
        if let Some(time) = self.code.first_jumps[label.0 as usize] {
            self.unset.forget_writes_after(time);
            self.code.statement = None;
        }
        self.code.items.push(Item::Label(label));
    }

    pub(super) fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Emits a stub out of line, at `label`. It must not run off its end.
    pub(super) fn cold(&mut self, label: Label, stub: impl FnOnce(&mut Self)) {
        let (hot, offset) = (std::mem::take(&mut self.code.items), self.code.offset);
        self.bind(label);
        self.nested(stub);
        let stub = std::mem::replace(&mut self.code.items, hot);
        self.code.cold.extend(stub);
        self.code.offset = offset;
    }

    pub(super) fn jump(&mut self, target: Label) {
        self.emit(Jump { target });
    }

    pub(super) fn jump_if(&mut self, value: Reg, test: Test, when: bool, target: Label) {
        self.emit(JumpIf { value, test, when, target });
    }

    /// Jumps if `left === right` is `when`.
    pub(super) fn jump_if_same(&mut self, left: Reg, right: Constant, when: bool, target: Label) {
        self.compare_constant(left, BinaryOp::StrictEq, right, when, target);
    }

    pub(super) fn copy(&mut self, dst: Reg, src: Reg) {
        if dst != src {
            self.emit(Move { dst, src });
        }
    }

    pub(super) fn load(&mut self, dst: Reg, value: Constant) {
        self.emit(Load { dst, value });
    }

    /// Loads `value` into a new temporary.
    pub(super) fn loaded(&mut self, value: Constant) -> Reg {
        let dst = self.temporary();
        self.load(dst, value);
        dst
    }

    pub(super) fn builtin(&mut self, name: &str) -> Constant {
        let builtins = &mut self.unit.builtins;
        let index = builtins.iter().position(|known| **known == *name).unwrap_or_else(|| {
            builtins.push(name.into());
            builtins.len() - 1
        });
        Constant::Builtin(index as u32)
    }
}
