//! Statements other than loops.

use super::control::Enclosure;
use super::pattern::Mode;
use super::*;

/// A jump table pays from this many cases on, if no more than this many of its entries go to each.
const MIN_TABLE_CASES: usize = 3;
const MAX_ENTRIES_PER_CASE: usize = 8;

impl Compiler<'_> {
    pub(super) fn statements(&mut self, body: List<StmtId>) {
        self.tree[body].iter().for_each(|&statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        self.nested(|this| this.statement_node(id));
    }

    /// Whether the statement always has a completion value, if only `undefined`.
    pub(super) fn has_value(&self, id: StmtId) -> bool {
        use Stmt::*;
        let statement = self.tree[id];
        matches!(statement, Expression(_) | If { .. } | Switch { .. } | Try { .. } | With { .. })
            || matches!(statement, While { .. } | DoWhile { .. } | For { .. } | ForEach { .. })
    }

    fn clear_completion(&mut self) {
        if let Some(completion) = self.completion {
            self.load(completion, Constant::Undefined);
        }
    }

    fn statement_node(&mut self, id: StmtId) {
        let (tree, offset) = (self.tree, self.tree.stmt_position(id));
        if !matches!(tree[id], Stmt::Empty | Stmt::Block { .. } | Stmt::CopyBlockFunction { .. }) {
            self.begin_statement(offset);
        }
        if self.has_value(id) && !matches!(tree[id], Stmt::Expression(_)) {
            self.clear_completion();
        }
        match tree[id] {
            Stmt::Empty => {}
            Stmt::Debugger => self.emit(Debugger {}),
            Stmt::Expression(expr) => {
                match self.completion {
                    Some(completion) => self.evaluate(expr, completion),
                    None => self.effect(expr),
                }
                self.keep_statement();
            }
            Stmt::Declaration { kind, declarators } => {
                for &declarator in &tree[declarators] {
                    self.nested(|this| this.declarator(kind, declarator));
                }
            }
            Stmt::CopyBlockFunction { binding, var } => self.copy_block_function(binding, var),
            Stmt::Block { scope, body } => self.scoped(scope, |this| this.statements(body)),
            Stmt::If { test, consequent, alternate } => self.choose(
                test,
                |this| this.statement(consequent),
                |this| alternate.into_iter().for_each(|alternate| this.statement(alternate)),
            ),
            Stmt::While { test, body } => self.repeat(Some(test), None, body, true, None),
            Stmt::DoWhile { body, test } => self.repeat(Some(test), None, body, false, None),
            Stmt::For { scope, init, test, update, body } => {
                self.for_loop(scope, init, test, update, body)
            }
            Stmt::ForEach { kind, declaration, value_scope, value, scope, target, body } => {
                self.for_each(
                    kind,
                    value_scope,
                    value,
                    loops::Round { declaration, scope, target, body },
                );
            }
            Stmt::Switch { discriminant, scope, cases } => {
                self.switch(discriminant, scope, &tree[cases])
            }
            Stmt::Labelled { label, body } => {
                let end = self.label();
                self.enclosed(Enclosure::Labelled(label, end), |this| this.statement(body));
                self.bind(end);
            }
            Stmt::Break(label) | Stmt::Continue(label) => {
                self.keep_statement();
                self.jump_out(label, matches!(tree[id], Stmt::Continue(_)));
            }
            Stmt::Return(value) => self.return_statement(value),
            Stmt::Throw(value) => {
                let value = self.value(value);
                self.at_offset(offset);
                self.emit(Throw { value });
            }
            Stmt::Try { block, catch_scope, parameter, handler, finalizer } => {
                let body = |this: &mut Self| match handler {
                    Some(handler) => this.try_catch(block, catch_scope, parameter, handler),
                    None => this.statement(block),
                };
                match finalizer {
                    Some(finalizer) => self.finally(body, |this, _| this.finalizer(finalizer)),
                    None => body(self),
                }
            }
            Stmt::With { object, scope, body } => {
                let value = self.temporary();
                self.unary(UnaryOp::ToObject, object, object, value);
                self.scoped(Some(scope), |this| {
                    tree[scope].object.inspect(|&binding| this.write(binding, value));
                    this.statement(body);
                });
            }
            Stmt::DefineField { key, value } => self.define_field(key, value, offset),
            Stmt::AddPrivateMethod(name) => {
                self.define_field(FieldKey::Private(name), None, offset)
            }
        }
    }

    fn declarator(&mut self, kind: DeclarationKind, Declarator { target, value }: Declarator) {
        let (tree, offset) = (self.tree, self.tree.pattern_position(target));
        if kind == DeclarationKind::Var {
            value.inspect(|&value| _ = self.assign(target, value, offset));
        } else if let Pattern::Identifier(reference) = tree[target]
            && let Some(binding) = tree[reference].binding
        {
            self.define(binding, |this, dst| {
                let Some(value) = value else { return this.load(dst, Constant::Undefined) };
                if tree[binding].kind != BindingKind::Using {
                    return this.evaluate(value, dst);
                }
                let resource = this.value_toward(value, dst);
                this.at_offset(offset);
                this.add_resource(kind, resource);
                this.copy(dst, resource);
            });
        } else {
            let mut source = self.value_or_undefined(value);
            // The pattern's defaults and keys come before the value in the source, but run after it.
            if self.owner(source).is_some_and(|binding| tree[binding].reassigned) {
                source = self.copied(source);
            }
            self.destructure(target, source, value, Mode::Initialize);
        }
    }

    fn copy_block_function(&mut self, binding: BindingId, var: Option<BindingId>) {
        let scratch = self.temporary();
        let value = self.read(binding, scratch);
        match var {
            Some(var) => self.write(var, value),
            None => {
                let object = self.variable_object();
                self.emit(CopyTopLevelFunction { object, value, name: self.tree[binding].name });
            }
        }
    }

    fn try_catch(
        &mut self,
        block: StmtId,
        scope: Option<ScopeId>,
        parameter: Option<PatternId>,
        handler: StmtId,
    ) {
        let (mark, caught, end) = (self.mark(), self.label(), self.label());
        let exception = self.temporary();
        self.release(mark);
        self.open_region(Enclosure::Try, caught, exception);
        let start = self.tree.debuggable.then(|| self.here());
        self.statement(block);
        let range = start.map(|start| [start, self.here()]);
        self.code.caught.extend(range);
        self.close_region();
        self.jump(end);
        self.bind(caught);
        self.temporary();
        self.clear_completion();
        parameter.inspect(|&parameter| self.adopt(parameter, exception));
        self.scoped(scope, |this| {
            parameter.inspect(|&parameter| {
                this.destructure(parameter, exception, None, Mode::Initialize)
            });
            this.statement(handler);
        });
        self.release(mark);
        self.bind(end);
    }

    /// A `finally` block's completion value counts only if it jumps out.
    fn finalizer(&mut self, block: StmtId) {
        let saved = self.completion.map(|completion| (completion, self.copied(completion)));
        self.clear_completion();
        self.statement(block);
        saved.inspect(|&(completion, value)| self.copy(completion, value));
    }

    fn switch(&mut self, discriminant: ExprId, scope: Option<ScopeId>, cases: &[Case]) {
        let mut tests = cases.iter().filter_map(|case| case.test);
        let last_computed = tests.rfind(|&test| self.constant(test).is_none());
        let value = self.operand(discriminant, last_computed.unwrap_or(discriminant));
        let end = self.label();
        let labels: Vec<_> = cases.iter().map(|_| self.label()).collect();
        let default =
            cases.iter().position(|case| case.test.is_none()).map_or(end, |index| labels[index]);
        let tests: Vec<_> = cases
            .iter()
            .zip(&labels)
            .filter_map(|(case, &label)| Some((case.test?, label)))
            .collect();
        self.scoped(scope, |this| {
            match this.jump_table(&tests, default) {
                Some((low, table)) => {
                    this.emit(Switch { value, low, count: table.len() as u32, default });
                    table.into_iter().for_each(|label| this.jump(label));
                }
                None => {
                    tests.iter().for_each(|&(test, label)| {
                        this.nested(|this| this.test_case(value, test, label))
                    });
                    this.jump(default);
                }
            }
            this.enclosed(Enclosure::Breakable(end), |this| {
                for (case, &label) in cases.iter().zip(&labels) {
                    this.bind(label);
                    this.statements(case.body);
                }
            });
        });
        self.bind(end);
    }

    fn test_case(&mut self, left: Reg, test: ExprId, target: Label) {
        if let Some(constant) = self.constant(test) {
            return self.jump_if_same(left, constant, true, target);
        }
        let right = self.value(test);
        self.emit(Compare { left, right, op: BinaryOp::StrictEq, when: true, target });
    }

    /// The lowest case and the targets from there on, if the cases are integers that lie close together.
    fn jump_table(&self, tests: &[(ExprId, Label)], default: Label) -> Option<(i32, Vec<Label>)> {
        let integer = |&(test, _): &(ExprId, Label)| constant::as_int(self.constant(test)?);
        let values: Vec<i32> = tests.iter().map(integer).collect::<Option<_>>()?;
        let low = *values.iter().min()?;
        let span = values.iter().max()?.abs_diff(low) as usize;
        if values.len() < MIN_TABLE_CASES || span >= values.len() * MAX_ENTRIES_PER_CASE {
            return None;
        }
        let mut table = vec![default; span + 1];
        for (value, &(_, label)) in values.iter().zip(tests).rev() {
            table[value.abs_diff(low) as usize] = label;
        }
        Some((low, table))
    }
}
