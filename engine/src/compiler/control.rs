//! The constructs that a `break`, `continue`, `return` or throw may leave, and the code that leaves them.
//!
//! A `finally` block is compiled once. Whatever enters it leaves a token that says how to go on afterward.

use super::emit::{Catch, Guard};
use super::*;

/// The tokens for falling into a `finally` block and for throwing into it. The exits through it follow.
const NORMAL: usize = 0;
const THROWN: usize = 1;
const FIRST_EXIT: usize = 2;

pub(super) struct Control {
    pub kind: Enclosure,
    /// What applies around it.
    outer: Guard,
}

pub(super) enum Enclosure {
    Labelled(Name, Label),
    Breakable(Label),
    Continuable(Label),
    Try,
    Iteration { record: Reg, is_async: bool },
    Finally { finally: Finally, exits: Vec<Exit> },
}

#[derive(Clone, Copy)]
pub(super) struct Finally {
    entry: Label,
    token: Reg,
    /// What is being thrown or returned.
    value: Reg,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    /// To the label of the control at this index.
    Jump(usize, Label),
    Return(Reg),
}

fn token(number: usize) -> Constant {
    Constant::Number(number as f64)
}

impl Compiler<'_> {
    pub(super) fn enclosed(&mut self, kind: Enclosure, body: impl FnOnce(&mut Self)) {
        self.controls.push(Control { kind, outer: self.code.guard });
        body(self);
        self.controls.pop();
    }

    /// From here on, a throw goes to `target`. Only registers below `exception` survive it.
    pub(super) fn open_region(&mut self, kind: Enclosure, target: Label, exception: Reg) {
        let outer = self.code.guard;
        let depth = outer.depth.saturating_add(1);
        self.emit(SetHandlerDepth { depth });
        self.note_jump(target);
        self.controls.push(Control { kind, outer });
        self.code.guard = Guard { catch: Some(self.code.catches.len() as u32), depth };
        self.code.catches.push(Catch { target, exception, depth: outer.depth });
    }

    pub(super) fn close_region(&mut self) {
        self.pop_region();
        self.emit(SetHandlerDepth { depth: self.code.guard.depth });
    }

    fn pop_region(&mut self) -> Enclosure {
        let Control { kind, outer } = self.controls.pop().expect("a region is open");
        self.code.guard = outer;
        kind
    }

    /// Emits `code` under another handler.
    pub(super) fn under(&mut self, catch: Option<u32>, code: impl FnOnce(&mut Self)) {
        let own = std::mem::replace(&mut self.code.guard.catch, catch);
        code(self);
        self.code.guard.catch = own;
    }

    /// Opens a region whose handler is a stub, which gets the exception's register.
    pub(super) fn open_with_stub(&mut self, kind: Enclosure, stub: impl FnOnce(&mut Self, Reg)) {
        let (mark, target) = (self.mark(), self.label());
        let exception = self.temporary();
        self.cold(target, |this| stub(this, exception));
        self.release(mark);
        self.open_region(kind, target, exception);
    }

    /// Runs `body`, and if that throws, `stub`.
    pub(super) fn attempt(
        &mut self,
        body: impl FnOnce(&mut Self),
        stub: impl FnOnce(&mut Self, Reg),
    ) {
        let end = self.label();
        self.open_with_stub(Enclosure::Try, |this, exception| {
            stub(this, exception);
            this.jump(end);
        });
        self.nested(body);
        self.close_region();
        self.bind(end);
    }

    /// Opens a region that closes an iterator when anything cuts it short.
    pub(super) fn open_iteration(&mut self, record: Reg, is_async: bool) {
        self.open_with_stub(Enclosure::Iteration { record, is_async }, |this, exception| {
            if is_async {
                this.attempt(|this| this.close_iterator(record, true), |_, _| {});
            } else {
                this.emit(IteratorClose { record, quiet: true });
            }
            this.emit(Throw { value: exception });
        });
    }

    /// `break` or `continue`.
    pub(super) fn jump_out(&mut self, name: Option<Name>, continues: bool) {
        let target = |(index, control): (usize, &Control)| match control.kind {
            Enclosure::Labelled(own, label) if !continues && name == Some(own) => {
                Some(Exit::Jump(index, label))
            }
            Enclosure::Breakable(label) if !continues && name.is_none() => {
                Some(Exit::Jump(index, label))
            }
            Enclosure::Continuable(label) if continues => Some(Exit::Jump(index, label)),
            _ => None,
        };
        let is_named = |control: &Control| matches!(control.kind, Enclosure::Labelled(own, _) if name == Some(own));
        let mut controls = self.controls.iter().enumerate();
        let exit = match name.and_then(|_| self.controls.iter().rposition(is_named)) {
            Some(labelled) => controls.skip(labelled).find_map(target),
            None => controls.by_ref().rev().find_map(target),
        };
        self.exit(exit.expect("the parser has found the target"));
    }

    /// Leaves every construct on the way to `exit`, as far as the first `finally`.
    pub(super) fn exit(&mut self, exit: Exit) {
        let guard = self.code.guard;
        self.nested(|this| this.unwind(exit));
        self.code.guard = guard;
    }

    fn unwind(&mut self, exit: Exit) {
        let depth = self.code.guard.depth;
        let bottom = if let Exit::Jump(index, _) = exit { index + 1 } else { 0 };
        for index in (bottom..self.controls.len()).rev() {
            let control = &mut self.controls[index];
            self.code.guard = control.outer;
            match control.kind {
                Enclosure::Iteration { record, is_async } => self.close_iterator(record, is_async),
                Enclosure::Finally { finally, ref mut exits } => {
                    let onward =
                        if let Exit::Return(_) = exit { Exit::Return(finally.value) } else { exit };
                    let number =
                        exits.iter().position(|&known| known == onward).unwrap_or_else(|| {
                            exits.push(onward);
                            exits.len() - 1
                        });
                    if let Exit::Return(value) = exit {
                        self.copy(finally.value, value);
                    }
                    self.load(finally.token, token(FIRST_EXIT + number));
                    return self.jump(finally.entry);
                }
                _ => {}
            }
        }
        match exit {
            Exit::Return(value) => self.finish(value),
            Exit::Jump(_, label) => {
                if self.code.guard.depth != depth {
                    self.emit(SetHandlerDepth { depth: self.code.guard.depth });
                }
                self.jump(label);
            }
        }
    }

    /// Runs `finalizer` however `body` ends.
    pub(super) fn finally(
        &mut self,
        body: impl FnOnce(&mut Self),
        finalizer: impl FnOnce(&mut Self, Finally),
    ) {
        let (mark, thrown, end) = (self.mark(), self.label(), self.label());
        let finally = Finally {
            entry: self.label(),
            token: self.temporary(),
            value: self.loaded(Constant::Undefined),
        };
        self.open_region(Enclosure::Finally { finally, exits: Vec::new() }, thrown, finally.value);
        self.nested(body);
        let Enclosure::Finally { exits, .. } = self.pop_region() else {
            unreachable!("regions nest")
        };
        self.load(finally.token, token(NORMAL));
        self.cold(thrown, |this| {
            this.load(finally.token, token(THROWN));
            this.jump(finally.entry);
        });
        self.bind(finally.entry);
        self.emit(SetHandlerDepth { depth: self.code.guard.depth });
        self.nested(|this| finalizer(this, finally));
        self.jump_if_same(finally.token, token(NORMAL), true, end);
        for (number, exit) in (FIRST_EXIT..).zip(exits) {
            let other = self.label();
            self.jump_if_same(finally.token, token(number), false, other);
            self.exit(exit);
            self.bind(other);
        }
        self.emit(Throw { value: finally.value });
        self.bind(end);
        self.release(mark);
    }

    /// Compiles `body`, and then disposes of the current scope's `using` declarations, if it has any.
    pub(super) fn disposing(&mut self, body: impl FnOnce(&mut Self)) {
        let Some(kind) = self.tree[self.scope].disposal else { return body(self) };
        let resources = self.temporary();
        self.call_builtin(resources, "usingScope", &[]);
        let outer = self.disposal.replace(resources);
        let record_error = |this: &mut Self, error: Reg| {
            this.run_builtin("usingFail", &[resources.into(), error.into()])
        };
        self.finally(body, |this, finally| {
            let (top, end) = (this.label(), this.label());
            this.jump_if_same(finally.token, token(THROWN), false, top);
            record_error(this, finally.value);
            this.bind(top);
            let pending = this.temporary();
            this.call_builtin(pending, "usingDispose", &[resources.into()]);
            if kind == Disposal::Async {
                this.emit(Compare {
                    left: pending,
                    right: resources,
                    op: BinaryOp::StrictEq,
                    when: true,
                    target: end,
                });
                this.attempt(|this| this.await_value(pending, pending), record_error);
                this.jump(top);
            }
            this.bind(end);
        });
        self.disposal = outer;
    }

    /// Adds the value of a `using` declaration to its scope's resources.
    pub(super) fn add_resource(&mut self, kind: DeclarationKind, value: Reg) {
        let (DeclarationKind::Using | DeclarationKind::AwaitUsing, Some(resources)) =
            (kind, self.disposal)
        else {
            return;
        };
        let helper = if kind == DeclarationKind::Using { "usingAdd" } else { "usingAddAsync" };
        self.run_builtin(helper, &[resources.into(), value.into()]);
    }
}
