//! Expressions compiled as jumps.

use super::*;

impl Compiler<'_> {
    /// Jumps to `target` if the truth of `expr` is `when`.
    pub(super) fn branch(&mut self, expr: ExprId, when: bool, target: Label) {
        match self.constant(expr).and_then(constant::truthiness) {
            Some(truth) if truth == when => self.jump(target),
            Some(_) => {}
            None => self.nested(|this| this.branch_on_node(expr, when, target)),
        }
    }

    fn branch_on_node(&mut self, expr: ExprId, when: bool, target: Label) {
        use BinaryOp::*;
        match self.tree[expr] {
            Expr::Unary { op: Prefix::Not, operand } => self.branch(operand, !when, target),
            Expr::Logical { op: op @ (LogicalOp::And | LogicalOp::Or), left, right } => {
                let (decisive, end) = (op == LogicalOp::Or, self.label());
                self.branch(left, decisive, if decisive == when { target } else { end });
                self.branch(right, when, target);
                self.bind(end);
            }
            Expr::Conditional { test, consequent, alternate } => self.choose(
                test,
                |this| this.branch(consequent, when, target),
                |this| this.branch(alternate, when, target),
            ),
            Expr::Sequence(operands) => {
                let last = self.all_but_last(operands);
                self.branch(last, when, target);
            }
            Expr::Binary { op: NotEq, left, right } => {
                self.compare(expr, Eq, (left, right), !when, target)
            }
            Expr::Binary { op: StrictNotEq, left, right } => {
                self.compare(expr, StrictEq, (left, right), !when, target)
            }
            Expr::Binary {
                op: op @ (Eq | StrictEq | Lt | LtEq | Gt | GtEq | In | InstanceOf),
                left,
                right,
            } => {
                self.compare(expr, op, (left, right), when, target);
            }
            _ => {
                let (test, operand) = self.special_test(expr).unwrap_or((Test::Truthy, expr));
                let value = self.value(operand);
                self.jump_if(value, test, when, target);
            }
        }
    }

    fn compare(
        &mut self,
        expr: ExprId,
        op: BinaryOp,
        operands: (ExprId, ExprId),
        when: bool,
        target: Label,
    ) {
        let (op, left, right) = match (mirrored(op), operands) {
            (Some(op), (left, right)) if self.constant(left).is_some() => (op, right, left),
            (_, (left, right)) => (op, left, right),
        };
        let Some(constant) = self.constant(right).filter(|_| mirrored(op).is_some()) else {
            let (left, right) = (self.operand(left, right), self.value(right));
            return self.emit_at(expr, Compare { left, right, op, when, target });
        };
        if let (BinaryOp::Eq | BinaryOp::StrictEq, Constant::String(name)) = (op, constant)
            && let Expr::Unary { op: Prefix::TypeOf, operand } = self.tree[left]
            && let Some(test) = self.latin1(name).and_then(type_test)
        {
            let value = self.typeof_operand(operand);
            return self.jump_if(value, test, when, target);
        }
        let left = self.value(left);
        self.at(expr);
        self.compare_constant(left, op, constant, when, target);
    }

    pub(super) fn compare_constant(
        &mut self,
        left: Reg,
        op: BinaryOp,
        right: Constant,
        when: bool,
        target: Label,
    ) {
        self.emit(match (op, right) {
            (BinaryOp::Eq, Constant::Null | Constant::Undefined) => {
                JumpIf { value: left, test: Test::LooselyNull, when, target }
            }
            _ if let Some(right) = constant::as_int(right) => {
                CompareInt { left, op, when, right, target }
            }
            _ => CompareConst { left, op, when, right, target },
        });
    }

    pub(super) fn choose(
        &mut self,
        test: ExprId,
        yes: impl FnOnce(&mut Self),
        no: impl FnOnce(&mut Self),
    ) {
        let (otherwise, end) = (self.label(), self.label());
        self.branch(test, false, otherwise);
        yes(self);
        self.jump(end);
        self.bind(otherwise);
        no(self);
        self.bind(end);
    }

    /// The boolean for an expression that [`Self::branch`] compiles without taking its value.
    pub(super) fn truth_value(&mut self, expr: ExprId, dst: Reg) {
        let load = |truth| move |this: &mut Self| this.load(dst, Constant::Boolean(truth));
        self.choose(expr, load(true), load(false));
    }
}

/// The comparison that gives the same answer with its operands swapped.
pub(super) fn mirrored(op: BinaryOp) -> Option<BinaryOp> {
    use BinaryOp::*;
    match op {
        Eq | NotEq | StrictEq | StrictNotEq => Some(op),
        Lt => Some(Gt),
        LtEq => Some(GtEq),
        Gt => Some(Lt),
        GtEq => Some(LtEq),
        _ => None,
    }
}

fn type_test(name: &[u8]) -> Option<Test> {
    Some(match name {
        b"undefined" => Test::TypeOfUndefined,
        b"object" => Test::TypeOfObject,
        b"function" => Test::TypeOfFunction,
        b"string" => Test::TypeOfString,
        b"number" => Test::TypeOfNumber,
        b"boolean" => Test::TypeOfBoolean,
        b"symbol" => Test::TypeOfSymbol,
        b"bigint" => Test::TypeOfBigInt,
        _ => return None,
    })
}
