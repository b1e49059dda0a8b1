//! Unary, binary and logical operators, for their values.

use super::constant::{as_int, to_int32};
use super::*;

impl Compiler<'_> {
    pub(super) fn prefix(&mut self, expr: ExprId, op: Prefix, operand: ExprId, dst: Reg) {
        match op {
            Prefix::Minus => self.unary(UnaryOp::Negate, expr, operand, dst),
            Prefix::Plus => self.unary(UnaryOp::ToNumber, expr, operand, dst),
            Prefix::Not => self.unary(UnaryOp::Not, expr, operand, dst),
            Prefix::BitNot => self.unary(UnaryOp::BitNot, expr, operand, dst),
            Prefix::TypeOf => {
                let src = self.typeof_operand(operand);
                self.emit(Unary { dst, src, op: UnaryOp::TypeOf });
            }
            Prefix::Void => {
                self.effect(operand);
                self.load(dst, Constant::Undefined);
            }
            Prefix::Delete => self.delete(expr, operand, dst),
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, expr: ExprId, operand: ExprId, dst: Reg) {
        self.nested(|this| {
            let src = this.value_toward(operand, dst);
            this.emit_at(expr, Unary { dst, src, op });
        });
    }

    pub(super) fn typeof_operand(&mut self, operand: ExprId) -> Reg {
        match self.tree[operand] {
            Expr::Identifier(name)
                if self.tree[name].binding.is_none() && self.constant(operand).is_none() =>
            {
                let dst = self.temporary();
                self.at(operand);
                self.name_into(name, dst, true);
                dst
            }
            _ => self.value(operand),
        }
    }

    pub(super) fn binary(
        &mut self,
        expr: ExprId,
        op: BinaryOp,
        mut left: ExprId,
        mut right: ExprId,
        dst: Reg,
    ) {
        use BinaryOp::*;
        // These have fast forms only as jumps.
        if matches!(op, Eq | NotEq) || self.compares_type(op, left, right) {
            return self.truth_value(expr, dst);
        }
        if matches!(op, Mul | BitAnd | BitOr | BitXor | StrictEq | StrictNotEq)
            && matches!(self.constant(left), Some(Constant::Number(_)))
        {
            (left, right) = (right, left);
        }
        let value = self.value_toward(left, dst);
        let value = self.keep(value, left, right);
        self.operate(expr, op, value, right, dst);
    }

    fn compares_type(&self, op: BinaryOp, left: ExprId, right: ExprId) -> bool {
        let is_typeof = |expr| matches!(self.tree[expr], Expr::Unary { op: Prefix::TypeOf, .. });
        matches!(op, BinaryOp::StrictEq | BinaryOp::StrictNotEq)
            && (is_typeof(left) || is_typeof(right))
    }

    /// The value that `left` has whenever it decides a logical operator, if that is known.
    pub(super) fn decisive_boolean(&self, op: LogicalOp, left: ExprId) -> Option<bool> {
        let decisive = (op != LogicalOp::Coalesce).then_some(op == LogicalOp::Or)?;
        self.is_boolean(left, 32).then_some(decisive)
    }

    /// Looks at no more than `budget` operators.
    fn is_boolean(&self, mut expr: ExprId, mut budget: u32) -> bool {
        while let Expr::Logical { left, right, .. } = self.tree[expr] {
            if budget == 0 || !self.is_boolean(right, budget / 8) {
                return false;
            }
            (expr, budget) = (left, budget - 1);
        }
        match self.tree[expr] {
            Expr::Binary { op, .. } => {
                condition::mirrored(op).is_some()
                    || matches!(op, BinaryOp::In | BinaryOp::InstanceOf)
            }
            Expr::Unary { op, .. } => op == Prefix::Not,
            _ => false,
        }
    }

    /// Evaluates `right`, and applies `op` to `left` and that.
    pub(super) fn operate(
        &mut self,
        expr: ExprId,
        op: BinaryOp,
        left: Reg,
        right: ExprId,
        dst: Reg,
    ) {
        use BinaryOp::*;
        let instr = match (op, self.constant(right)) {
            (BitAnd | BitOr | BitXor | Shl | Shr | UShr, Some(Constant::Number(number))) => {
                BinaryInt { dst, left, op, right: to_int32(number) }
            }
            (Add | Sub | Mul | Div | Rem, Some(value)) if let Some(right) = as_int(value) => {
                BinaryInt { dst, left, op, right }
            }
            (Add | Sub | Mul | Div | StrictEq | StrictNotEq, Some(right)) => {
                BinaryConst { dst, left, op, right }
            }
            _ => Binary { dst, left, right: self.second_operand(right, left, dst), op },
        };
        self.emit_at(expr, instr);
    }

    pub(super) fn logical(&mut self, op: LogicalOp, left: ExprId, right: ExprId, dst: Reg) {
        if let Some(decisive) = self.decisive_boolean(op, left) {
            let (decided, end) = (self.label(), self.label());
            self.branch(left, decisive, decided);
            self.evaluate(right, dst);
            self.jump(end);
            self.bind(decided);
            self.load(dst, Constant::Boolean(decisive));
            return self.bind(end);
        }
        let is_in_place = matches!(self.tree[left], Expr::Identifier(name) if self.register_of(name) == Some(dst));
        let result = if is_in_place { dst } else { self.scratch(dst) };
        let end = self.label();
        self.evaluate(left, result);
        self.short_circuit(op, result, end);
        self.evaluate(right, result);
        self.bind(end);
        self.copy(dst, result);
    }

    /// Jumps if `left` is the operator's result.
    pub(super) fn short_circuit(&mut self, op: LogicalOp, left: Reg, target: Label) {
        match op {
            LogicalOp::And => self.jump_if(left, Test::Truthy, false, target),
            LogicalOp::Or => self.jump_if(left, Test::Truthy, true, target),
            LogicalOp::Coalesce => self.jump_if(left, Test::Nullish, false, target),
        }
    }
}
