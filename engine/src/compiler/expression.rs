//! Expressions, compiled into a given register, into any register, or only for their effects.

use super::assignment::Key;
use super::*;

impl Compiler<'_> {
    /// Gives a register that holds the value: a variable's own, or a new temporary.
    pub(super) fn value(&mut self, expr: ExprId) -> Reg {
        self.value_in_place(expr).unwrap_or_else(|| self.pushed(expr))
    }

    /// Like [`Self::value`], but takes `dst` for the temporary if it can.
    pub(super) fn value_toward(&mut self, expr: ExprId, dst: Reg) -> Reg {
        self.value_in_place(expr).unwrap_or_else(|| {
            let scratch = self.scratch(dst);
            self.evaluate(expr, scratch);
            scratch
        })
    }

    /// Like [`Self::value`], for a value that must outlast the code up to `last`.
    pub(super) fn operand(&mut self, expr: ExprId, last: ExprId) -> Reg {
        let value = self.value(expr);
        self.keep(value, expr, last)
    }

    /// Evaluates into a new temporary, which is left the topmost.
    pub(super) fn pushed(&mut self, expr: ExprId) -> Reg {
        let dst = self.temporary();
        self.evaluate(expr, dst);
        dst
    }

    /// Compiles `expr` only if that leaves its value in a variable's register, and takes no temporary.
    fn value_in_place(&mut self, expr: ExprId) -> Option<Reg> {
        let tree = self.tree;
        let assigned = match tree[expr] {
            Expr::Identifier(name) | Expr::This(name) | Expr::NewTarget(name) => {
                return self.register_of(name);
            }
            Expr::Assign { target, .. } if let Pattern::Identifier(name) = tree[target] => name,
            Expr::CompoundAssign { target, .. } | Expr::Update { prefix: true, target, .. }
                if let Expr::Identifier(name) = tree[target] =>
            {
                name
            }
            _ => return None,
        };
        let (_, register) = self.assignable_register(assigned)?;
        self.effect(expr);
        Some(register)
    }

    pub(super) fn effect(&mut self, expr: ExprId) {
        if self.constant(expr).is_none() {
            self.nested(|this| this.effect_of_node(expr));
        }
    }

    fn effect_of_node(&mut self, expr: ExprId) {
        let tree = self.tree;
        match tree[expr] {
            Expr::Assign { target, value } => _ = self.assign(target, value, tree.position(expr)),
            Expr::CompoundAssign { op, target, value } => {
                _ = self.compound_assign(expr, op, target, value)
            }
            Expr::LogicalAssign { op, target, value } => {
                _ = self.logical_assign(expr, op, target, value)
            }
            Expr::Update { increment, target, .. } => {
                _ = self.update(expr, increment, target, None)
            }
            Expr::Sequence(operands) => {
                tree[operands].iter().for_each(|&operand| self.effect(operand))
            }
            Expr::Unary { op: Prefix::Void | Prefix::Not, operand } => self.effect(operand),
            Expr::Logical { op: op @ (LogicalOp::And | LogicalOp::Or), left, right } => {
                let end = self.label();
                self.branch(left, op == LogicalOp::Or, end);
                self.effect(right);
                self.bind(end);
            }
            Expr::Conditional { test, consequent, alternate } => {
                self.choose(test, |this| this.effect(consequent), |this| this.effect(alternate));
            }
            Expr::Call { .. } if self.special_effect(expr) => {}
            _ => _ = self.value(expr),
        }
    }

    pub(super) fn evaluate(&mut self, expr: ExprId, dst: Reg) {
        match self.constant(expr) {
            Some(value) => self.load(dst, value),
            None => self.nested(|this| this.evaluate_node(expr, dst)),
        }
    }

    fn evaluate_node(&mut self, expr: ExprId, dst: Reg) {
        let tree = self.tree;
        match tree[expr] {
            Expr::Null | Expr::Boolean(_) | Expr::Number(_) | Expr::String(_) | Expr::BigInt(_) => {
                unreachable!("literals are constants")
            }
            Expr::Spread(_) => unreachable!("only lists hold spreads"),
            Expr::Hole => self.load(dst, Constant::Hole),
            Expr::RegExp { pattern, flags } => {
                self.emit_at(expr, NewRegExp { dst, pattern, flags })
            }
            Expr::Template(parts) => self.template(expr, &tree[parts], dst),
            Expr::Identifier(name) | Expr::This(name) | Expr::NewTarget(name) => {
                self.at(expr);
                self.name_into(name, dst, false);
            }
            Expr::ImportMeta => self.emit_at(expr, ImportMeta { dst }),
            Expr::Array(items) => self.array(&tree[items], dst),
            Expr::Object { properties, scope } => self.object(&tree[properties], scope, dst),
            Expr::Function(function) => self.closure(function, dst),
            Expr::Class(class) => self.class(expr, class, None, dst),

            Expr::Member { object, name, optional } => {
                self.member(expr, object, name, optional, dst)
            }
            Expr::Index { object, key, optional } => self.index(expr, object, key, optional, dst),
            Expr::PrivateMember { object, name, optional } => {
                let object = self.value_toward(object, dst);
                self.link(object, optional);
                self.at(expr);
                self.get_private(dst, object, name);
            }
            Expr::SuperMember { .. } | Expr::AssignToCall(_) => {
                let source = if let Expr::AssignToCall(call) = tree[expr] { call } else { expr };
                let target = self.target(source, source);
                self.read_target(target, dst);
            }
            Expr::PrivateIn { name, object } => {
                let (object, name) = (self.value_toward(object, dst), self.name_value(name));
                self.emit_at(expr, HasPrivate { dst, object, name });
            }
            Expr::OptionalChain(chain) => {
                self.optional_chain(
                    |this| this.evaluate(chain, dst),
                    |this| this.load(dst, Constant::Undefined),
                );
            }

            Expr::Call { callee, arguments, optional } => {
                self.call(expr, callee, &tree[arguments], optional, dst)
            }
            Expr::Eval { callee, arguments } => {
                self.call(expr, callee, &tree[arguments], false, dst)
            }
            Expr::TaggedTemplate { operands, template } => {
                self.tagged_template(expr, operands, template, dst)
            }
            Expr::New { callee, arguments } => self.construct(expr, callee, &tree[arguments], dst),
            Expr::SuperCall(call) => self.super_call(expr, tree[call], dst),
            Expr::Import { specifier, options } => {
                let specifier = self.operand(specifier, expr);
                let options = self.value_or_undefined(options);
                self.emit_at(expr, Import { dst, specifier, options });
            }

            Expr::Unary { op, operand } => self.prefix(expr, op, operand, dst),
            Expr::Binary { op, left, right } => self.binary(expr, op, left, right, dst),
            Expr::Logical { op, left, right } => self.logical(op, left, right, dst),
            Expr::Conditional { test, consequent, alternate } => {
                self.choose(
                    test,
                    |this| this.evaluate(consequent, dst),
                    |this| this.evaluate(alternate, dst),
                );
            }
            Expr::Sequence(operands) => {
                let last = self.all_but_last(operands);
                self.evaluate(last, dst);
            }

            Expr::Assign { target, value } => {
                let value = self.assign(target, value, tree.position(expr));
                self.copy(dst, value);
            }
            Expr::CompoundAssign { op, target, value } => {
                let value = self.compound_assign(expr, op, target, value);
                self.copy(dst, value);
            }
            Expr::LogicalAssign { op, target, value } => {
                let value = self.logical_assign(expr, op, target, value);
                self.copy(dst, value);
            }
            Expr::Update { increment, prefix, target } => {
                let old = (!prefix).then(|| self.scratch(dst));
                let new = self.update(expr, increment, target, old);
                self.copy(dst, old.unwrap_or(new));
            }

            Expr::Await(operand) => {
                let value = self.value_toward(operand, dst);
                self.at(expr);
                self.await_value(dst, value);
            }
            Expr::Yield(operand) => self.yield_value(expr, operand, dst),
            Expr::YieldStar(operand) => self.delegate(expr, operand, dst),
        }
    }

    pub(super) fn value_or_undefined(&mut self, expr: Option<ExprId>) -> Reg {
        match expr {
            Some(expr) => self.value(expr),
            None => self.loaded(Constant::Undefined),
        }
    }

    /// Compiles a comma operator up to its last operand, which it gives.
    pub(super) fn all_but_last(&mut self, operands: List<ExprId>) -> ExprId {
        let (&last, others) = self.tree[operands].split_last().expect("a sequence has operands");
        others.iter().for_each(|&operand| self.effect(operand));
        last
    }

    /// Compiles an optional chain, with what to do when one of its links cuts it short.
    pub(super) fn optional_chain(
        &mut self,
        chain: impl FnOnce(&mut Self),
        cut_short: impl FnOnce(&mut Self),
    ) {
        let (exit, end) = (self.label(), self.label());
        let outer = self.chain_exit.replace(exit);
        chain(self);
        self.chain_exit = outer;
        self.jump(end);
        self.bind(exit);
        cut_short(self);
        self.bind(end);
    }

    /// At a `?.`, cuts the chain short if `value` is nullish.
    pub(super) fn link(&mut self, value: Reg, optional: bool) {
        if optional && let Some(exit) = self.chain_exit {
            self.jump_if(value, Test::Nullish, true, exit);
        }
    }

    /// The register of the lazy `arguments` object, if `expr` names it.
    pub(super) fn as_lazy_arguments(&self, expr: ExprId) -> Option<Reg> {
        let (binding, register) = self.lazy_arguments?;
        matches!(self.tree[expr], Expr::Identifier(name) if self.tree[name].binding == Some(binding))
            .then_some(register)
    }

    fn member(&mut self, expr: ExprId, object: ExprId, key: Name, optional: bool, dst: Reg) {
        // `length` is the only member that a lazy `arguments` is asked for.
        if let Some(object) = self.as_lazy_arguments(object) {
            return self.emit_at(expr, ArgumentCount { dst, object });
        }
        let object = self.value_toward(object, dst);
        self.link(object, optional);
        self.emit_at(expr, GetProp { dst, object, key });
    }

    fn index(&mut self, expr: ExprId, source: ExprId, key: ExprId, optional: bool, dst: Reg) {
        if let Some(object) = self.as_lazy_arguments(source) {
            let key = self.value_toward(key, dst);
            return self.emit_at(expr, GetArgument { dst, object, key });
        }
        let object = self.value_toward(source, dst);
        let object = self.keep(object, source, key);
        self.link(object, optional);
        if let Some(Ok(index)) = self.constant(key).and_then(constant::as_int).map(u16::try_from) {
            return self.emit_at(expr, GetIndex { dst, object, index });
        }
        let key = match self.tree[key] {
            Expr::String(name) => self.named_key(name),
            _ => Key::Value(self.second_operand(key, object, dst)),
        };
        self.at(expr);
        self.get_property(dst, object, key);
    }

    /// Like [`Self::value_toward`], unless `first` has taken `dst`.
    pub(super) fn second_operand(&mut self, expr: ExprId, first: Reg, dst: Reg) -> Reg {
        if first < dst { self.value_toward(expr, dst) } else { self.value(expr) }
    }
}
