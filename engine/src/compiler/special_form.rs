//! The `$` forms of self-hosted code that compile to instructions instead of calls.

use super::call::{Passed, Window};
use super::*;

impl<'t> Compiler<'t> {
    /// The name and arguments of a self-hosted call to a built-in.
    fn builtin_call(&self, expr: ExprId) -> Option<(&'t [u8], &'t [ExprId])> {
        let tree = self.tree;
        if self.self_hosted
            && let Expr::Call { callee, arguments, .. } = tree[expr]
            && let Expr::Identifier(reference) = tree[callee]
            && let Reference { name, binding: None, .. } = tree[reference]
            && let Text::Latin1(name) = &tree[name]
        {
            return Some((name, &tree[arguments]));
        }
        None
    }

    pub(super) fn special_test(&self, expr: ExprId) -> Option<(Test, ExprId)> {
        match self.builtin_call(expr)? {
            (b"$isObject", &[value]) => Some((Test::Object, value)),
            (b"$isCallable", &[value]) => Some((Test::Callable, value)),
            _ => None,
        }
    }

    /// Compiles `expr` if it is a form that has no value, and tells whether it is.
    pub(super) fn special_effect(&mut self, expr: ExprId) -> bool {
        match self.builtin_call(expr) {
            Some((b"$define", &[object, key, value])) => {
                let (object, key, value) =
                    (self.operand(object, value), self.key(key, value), self.value(value));
                self.at(expr);
                self.set_property(object, key, value, Store::Define);
            }
            Some((b"$append", &[list, value])) => {
                let (array, value) = (self.operand(list, value), self.value(value));
                self.emit_at(expr, Append { array, value });
            }
            _ => return false,
        }
        true
    }

    /// Compiles `expr` if it is any special form, and tells whether it is.
    pub(super) fn special_value(&mut self, expr: ExprId, dst: Reg) -> bool {
        let Some(call) = self.builtin_call(expr) else { return false };
        match call {
            (b"$toString", &[value]) => self.unary(UnaryOp::ToString, expr, value, dst),
            (b"$toNumeric", &[value]) => self.unary(UnaryOp::ToNumeric, expr, value, dst),
            (b"$toPropertyKey", &[value]) => self.unary(UnaryOp::ToPropertyKey, expr, value, dst),
            (b"$toObject", &[value]) => self.unary(UnaryOp::ToObject, expr, value, dst),
            (b"$call", &[callee, receiver, ref arguments @ ..]) => {
                let start = self.window_of(callee, receiver, dst);
                let passed = self.arguments(arguments);
                self.finish_call(expr, callee, Window { start, bare_callee: None }, passed, dst);
            }
            (b"$apply", &[callee, receiver, list]) => {
                let start = self.window_of(callee, receiver, dst);
                self.pushed(list);
                self.finish_call(
                    expr,
                    callee,
                    Window { start, bare_callee: None },
                    Passed::Array,
                    dst,
                );
            }
            (b"$construct", &[callee, new_target, list]) => {
                let window = self.window_of(callee, new_target, dst);
                self.pushed(list);
                self.at(expr);
                self.emit_about(Some(callee), ConstructSpread { dst, window });
            }
            (b"$step", &[iterator, next]) => {
                let (value, record, done) = (self.scratch(dst), self.temporaries(2), self.label());
                self.evaluate(iterator, record);
                self.evaluate(next, record.plus(1));
                self.load(value, Constant::Hole);
                self.emit_at(expr, IteratorNext { dst: value, record, skip: false, done });
                self.bind(done);
                self.copy(dst, value);
            }
            (b"$argumentCount", []) => {
                self.reads_extra_arguments = true;
                let object = self.loaded(Constant::Hole);
                self.emit(ArgumentCount { dst, object });
            }
            _ if self.special_test(expr).is_some() => self.truth_value(expr, dst),
            _ if self.special_effect(expr) => self.load(dst, Constant::Undefined),
            _ => return false,
        }
        true
    }

    fn window_of(&mut self, callee: ExprId, receiver: ExprId, dst: Reg) -> Reg {
        let start = self.topmost(dst);
        self.evaluate(callee, start);
        self.pushed(receiver);
        start
    }
}
