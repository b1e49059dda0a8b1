//! How a function of each kind starts and ends.

use super::control::{Enclosure, Exit};
use super::emit::Item;
use super::pattern::Mode;
use super::*;
use crate::bytecode::DebugInfo;

impl Compiler<'_> {
    pub(super) fn function(&mut self) {
        let (function, definition) = (self.function, self.definition);
        self.temporaries(usize::from(Reg::FIRST_PARAMETER.0) + definition.parameters.len());
        if self.error.is_some() {
            self.error = Some(CompileError::Limit("The function has too many parameters"));
            return;
        }
        self.unit.parameter_count = definition.parameters.len() as u16;
        self.at_offset(function.range.start);
        self.emit(EnterVariadic {});
        self.enter();
        if function.is_async && !function.is_generator {
            self.emit(NewCoroutine {});
            self.open_with_stub(Enclosure::Try, |this, error| this.settle_result(error, true));
        }
        let outer = self.enter_scope(function.scope);
        self.bind_implicit();
        self.bind_parameters();
        let inner = (definition.body_scope != function.scope).then(|| self.enter_body_scope());
        self.declare_top_level();
        if function.kind != FunctionKind::Module {
            self.hoist_functions();
        }
        if function.is_generator {
            self.emit(NewCoroutine {});
            self.emit(Start {});
            if function.is_async {
                self.open_with_stub(Enclosure::Try, |this, error| this.settle_result(error, true));
            }
        }
        self.body();
        inner.into_iter().chain([outer]).for_each(|entered| self.leave_scope(entered));
        if self.tree.debuggable {
            self.describe_for_debugger();
        } else {
            self.unset.drop_needless_starts(&mut self.code.items);
        }
        if !self.reads_extra_arguments {
            self.code.items[0] = Item::Dropped;
        }
    }

    fn describe_for_debugger(&mut self) {
        let tree = self.tree;
        let is_own = |scope: &&emit::Extent| tree[scope.scope].kind != ScopeKind::Module;
        let bindings =
            self.code.scopes.iter().filter(is_own).flat_map(|it| &tree[tree[it.scope].bindings]);
        let (mut locals, mut registers) = (Vec::new(), Vec::new());
        for &binding in bindings.filter(|&&binding| tree[binding].storage == Storage::Local) {
            let is_lazy = self.lazy_arguments.is_some_and(|lazy| lazy.0 == binding);
            if let Some(register) = self.home_register(binding).filter(|_| !is_lazy) {
                locals.push(binding);
                registers.push(register);
            }
        }
        let (locals, registers) = (locals.into(), registers.into());
        self.unit.debug = Some(Box::new(DebugInfo { locals, registers, caught: Box::default() }));
        self.reads_extra_arguments |=
            tree.keeps_unused && self.function.kind != FunctionKind::Arrow;
    }

    /// Whether a debugger can stop at the brace that ends the function. A constructor's range is that of its class, and a
    /// host's wrapper has its brace outside the file.
    fn has_closing_brace(&self) -> bool {
        use FunctionKind::*;
        let first_written = self.tree.tables().source().line_start(1);
        matches!(self.function.kind, Normal | Arrow | Method | Getter | Setter)
            && Some(self.function.range.start) >= first_written
    }

    /// Emits the entry instructions, and leaves what the call supplies in the registers where it arrives.
    fn enter(&mut self) {
        use FunctionKind::*;
        let (tree, function, definition) = (self.tree, self.function, self.definition);
        let is_coroutine = function.is_async || function.is_generator;
        let new_target = definition.new_target.map(|binding| {
            let register = self.temporary();
            self.settle(binding, register);
            register
        });
        let is_constructor = match function.kind {
            Normal => !is_coroutine && (!self.self_hosted || new_target.is_some()),
            kind => matches!(kind, BaseConstructor | DerivedConstructor),
        };
        if is_constructor {
            self.emit(EnterConstructor { new_target: new_target.unwrap_or(Reg::THIS) });
        } else if let Some(new_target) = new_target {
            self.load(new_target, Constant::Undefined);
        }
        if definition.this.is_some() && !function.strict && !matches!(function.kind, Script | Eval)
        {
            self.emit(CoerceThis {});
        }
        self.unit.coroutine = is_coroutine.then(|| self.temporary());
        for &binding in
            tree[tree[function.scope].bindings].iter().filter(|_| function.kind != Module)
        {
            match tree[binding].kind {
                BindingKind::This => self.settle(binding, Reg::THIS),
                BindingKind::FunctionName | BindingKind::ActiveFunction => {
                    self.settle(binding, Reg::CALLEE)
                }
                _ => {}
            }
        }
        for (index, parameter) in (0..).zip(&tree[definition.parameters]) {
            self.adopt(parameter.target, Reg::FIRST_PARAMETER.plus(index));
        }
    }

    /// Sets the bindings that the call supplies, other than the parameters.
    fn bind_implicit(&mut self) {
        use BindingKind::*;
        let (tree, function, definition) = (self.tree, self.function, self.definition);
        for &binding in &tree[tree[function.scope].bindings] {
            if matches!(tree[binding].kind, This | NewTarget | FunctionName | ActiveFunction)
                && let Some(register) = self.home_register(binding)
            {
                self.write(binding, register);
            }
        }
        definition.arguments.inspect(|&arguments| self.bind_arguments(arguments));
        self.initialize_instance(definition.initializer, Reg::THIS);
    }

    fn bind_arguments(&mut self, Arguments { binding, kind }: Arguments) {
        self.reads_extra_arguments = true;
        if kind == ArgumentsKind::ReadOnly
            && self.unit.coroutine.is_none()
            && let Some(register) = self.home_register(binding)
        {
            self.lazy_arguments = Some((binding, register));
            return self.load(register, Constant::Hole);
        }
        if kind == ArgumentsKind::Mapped {
            self.unit.parameter_slots = self.parameter_slots();
        }
        // A read-only object aliases nothing, but in sloppy code it has a mapped one's `callee`.
        let mapped = kind != ArgumentsKind::Unmapped && !self.function.strict;
        self.define(binding, |this, dst| this.emit(NewArguments { dst, scope: this.heap, mapped }));
    }

    fn parameter_slots(&self) -> Vec<Option<u32>> {
        let tree = self.tree;
        let mut seen = rustc_hash::FxHashSet::default();
        let slot = |parameter: &Element| {
            let Pattern::Identifier(reference) = tree[parameter.target] else { return None };
            let Storage::Slot(slot) = tree[tree[reference].binding?].storage else { return None };
            seen.insert(slot).then_some(slot)
        };
        let mut slots: Vec<_> = tree[self.definition.parameters].iter().rev().map(slot).collect();
        slots.reverse();
        slots
    }

    fn bind_parameters(&mut self) {
        let (tree, definition) = (self.tree, self.definition);
        for (index, &Element { target, default }) in (0..).zip(&tree[definition.parameters]) {
            let argument = Reg::FIRST_PARAMETER.plus(index);
            if let Some(default) = default {
                let present = self.label();
                self.jump_if_same(argument, Constant::Undefined, false, present);
                self.evaluate(default, argument);
                self.bind(present);
            }
            // Of sloppy duplicates, only the last has the name.
            let is_shadowed =
                self.owner(argument).is_some_and(|name| self.home_register(name) != Some(argument));
            if !is_shadowed {
                self.destructure(target, argument, None, Mode::Initialize);
            }
        }
        if let Some(target) = definition.rest {
            self.nested(|this| {
                let direct =
                    this.direct_register(Element { target, default: None }, Mode::Initialize);
                let list = direct.unwrap_or_else(|| this.temporary());
                this.rest_arguments(list);
                this.destructure(target, list, None, Mode::Initialize);
            });
        }
    }

    pub(super) fn rest_arguments(&mut self, dst: Reg) {
        self.reads_extra_arguments = true;
        self.emit(NewRest { dst, skip: self.unit.parameter_count });
    }

    fn enter_body_scope(&mut self) -> scope::Entered {
        let entered = self.enter_scope(self.definition.body_scope);
        for &CopiedParameter { parameter, var } in &self.tree[self.definition.copied_parameters] {
            self.define(var, |this, dst| {
                let value = this.read(parameter, dst);
                this.copy(dst, value);
            });
        }
        entered
    }

    fn returns_completion(&self) -> bool {
        matches!(self.function.kind, FunctionKind::Script | FunctionKind::Eval)
    }

    fn declare_top_level(&mut self) {
        let tree = self.tree;
        if !self.returns_completion() || tree.tables().top_level().is_empty() {
            return;
        }
        self.nested(|this| {
            let (object, value) = (this.variable_object(), this.temporary());
            this.emit(DeclareTopLevel { object });
            for &function in &tree.tables().top_level().functions {
                this.closure(function, value);
                this.emit(InitTopLevelFunction { object, value, name: tree[function].name });
            }
        });
    }

    /// The object that takes the top level's variables, or `undefined` for the global one.
    pub(super) fn variable_object(&mut self) -> Reg {
        let Some(binding) = self.tree.tables().top_level().var_object else {
            return self.loaded(Constant::Undefined);
        };
        let dst = self.temporary();
        self.read(binding, dst)
    }

    fn body(&mut self) {
        let (tree, body) = (self.tree, &self.tree[self.definition.body]);
        let completion = self.returns_completion().then(|| self.loaded(Constant::Undefined));
        let first_to_count =
            body.iter().rposition(|&statement| self.has_value(statement)).unwrap_or(0);
        self.disposing(|this| {
            for (index, &statement) in body.iter().enumerate() {
                this.completion = completion.filter(|_| index >= first_to_count);
                this.statement(statement);
                this.this_is_bound |= this.function.kind == FunctionKind::DerivedConstructor
                    && matches!(tree[statement], Stmt::Expression(expr) if matches!(tree[expr], Expr::SuperCall(_)));
            }
        });
        self.this_is_bound &= tree[self.scope].disposal.is_none();
        let end = self.function.range.end.saturating_sub(1).max(self.function.range.start);
        if tree.debuggable && self.has_closing_brace() {
            self.begin_statement(end);
        } else {
            self.at_offset(end);
        }
        match completion {
            Some(value) => self.finish(value),
            None => self.return_statement(None),
        }
    }

    pub(super) fn return_statement(&mut self, value: Option<ExprId>) {
        let is_derived = self.function.kind == FunctionKind::DerivedConstructor;
        let is_direct = self.code.guard.depth == 0 && self.unit.coroutine.is_none();
        match value {
            Some(value) if is_direct && !is_derived => self.return_directly(value),
            None if is_direct && !is_derived => {
                self.emit(ReturnConst { value: Constant::Undefined })
            }
            None if is_direct && self.this_is_bound => self.emit(Return { value: Reg::THIS }),
            Some(value) if self.function.is_async && self.function.is_generator => {
                let value = self.pushed(value);
                self.await_value(value, value);
                self.exit(Exit::Return(value));
            }
            _ => {
                let value = self.value_or_undefined(value);
                self.exit(Exit::Return(value));
            }
        }
    }

    /// Returns `expr` from a plain function, with nothing to leave on the way.
    fn return_directly(&mut self, expr: ExprId) {
        if let Some(value) = self.constant(expr) {
            return self.emit(ReturnConst { value });
        }
        let answer = |truth| {
            move |this: &mut Self| this.emit(ReturnConst { value: Constant::Boolean(truth) })
        };
        self.nested(|this| match this.tree[expr] {
            Expr::Binary { op, .. } if condition::mirrored(op).is_some() => {
                this.choose(expr, answer(true), answer(false))
            }
            Expr::Conditional { test, consequent, alternate } => {
                this.choose(
                    test,
                    |this| this.return_directly(consequent),
                    |this| this.return_directly(alternate),
                );
            }
            Expr::Sequence(operands) => {
                let last = this.all_but_last(operands);
                this.return_directly(last);
            }
            Expr::Logical { op, left, right }
                if let Some(decisive) = this.decisive_boolean(op, left) =>
            {
                let decided = this.label();
                this.branch(left, decisive, decided);
                this.return_directly(right);
                this.bind(decided);
                answer(decisive)(this);
            }
            Expr::Logical { op, left, right } => {
                let (mark, decided) = (this.mark(), this.label());
                let value = this.value(left);
                this.short_circuit(op, value, decided);
                this.release(mark);
                this.return_directly(right);
                this.bind(decided);
                this.emit(Return { value });
            }
            node => {
                let call = if let Expr::OptionalChain(last) = node { last } else { expr };
                let function = this.function;
                let allows_tail_calls = function.strict
                    && !this.self_hosted
                    && function.kind != FunctionKind::BaseConstructor;
                this.tail_call = allows_tail_calls.then_some(call);
                let value = this.value(expr);
                this.emit(Return { value });
            }
        });
    }

    /// Ends the function with `value`, once everything on the way has been left.
    pub(super) fn finish(&mut self, value: Reg) {
        match (self.function, self.definition.this) {
            (FunctionInfo { is_async: true, .. }, _) => self.settle_result(value, false),
            (FunctionInfo { is_generator: true, .. }, _) => self.emit(Finish { value }),
            (FunctionInfo { kind: FunctionKind::DerivedConstructor, .. }, Some(binding)) => {
                let dst = self.temporary();
                let this = self.read_place(binding, Name::EMPTY, dst);
                self.emit(DerivedResult { dst, value, this });
                self.emit(Return { value: dst });
            }
            _ => self.emit(Return { value }),
        }
    }

    /// Ends an async function or async generator.
    fn settle_result(&mut self, value: Reg, reject: bool) {
        let dst = self.temporary();
        if self.function.is_generator {
            let arguments =
                [self.coroutine().into(), Constant::Boolean(reject).into(), value.into()];
            self.call_builtin(dst, "asyncGeneratorFinish", &arguments);
        } else {
            self.emit(Settle { dst, value, reject });
        }
        self.emit(Return { value: dst });
    }
}
