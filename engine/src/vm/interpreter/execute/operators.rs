//! Operators and conditions. An object operand goes to a self-hosted helper, which makes it primitive.

use super::*;
use crate::bytecode::BinaryOp::{self, *};
use crate::bytecode::{Test, UnaryOp};
use crate::value::RawStr;
use crate::vm::Call;

/// An operator is passed to a self-hosted helper as its index in one of these lists.
const BINARY: [BinaryOp; 18] = [
    Add, Sub, Mul, Div, Rem, Pow, BitAnd, BitOr, BitXor, Shl, Shr, UShr, Eq, NotEq, Lt, LtEq, Gt,
    GtEq,
];
const UNARY: [UnaryOp; 8] = {
    use UnaryOp::*;
    [Negate, BitNot, Increment, Decrement, ToNumber, ToNumeric, ToString, ToPropertyKey]
};

fn number_of<T: PartialEq>(list: &[T], op: T) -> Option<Value> {
    list.iter().position(|known| *known == op).map(Value::from)
}

pub(super) fn binary(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [op, left, right] = vm.arguments(call);
    vm.binary(BINARY[op.as_int().unwrap_or(0) as usize], left, right)
}

pub(super) fn unary(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [op, value] = vm.arguments(call);
    vm.unary(UNARY[op.as_int().unwrap_or(0) as usize], value)
}

impl Value {
    #[inline(always)]
    pub(in crate::vm) fn passes(self, test: Test) -> bool {
        match test {
            Test::Truthy => self.is_truthy(),
            Test::Nullish => self.is_nullish(),
            Test::LooselyNull => self.is_loosely_null(),
            Test::Object => self.is_object(),
            Test::Callable => self.is_callable(),
            Test::TypeOfUndefined => self.is_loosely_null() && !self.is_null(),
            Test::TypeOfObject => {
                self.is_null() || self.as_object().is_some_and(|object| !object.is_callable())
            }
            Test::TypeOfFunction => self.is_callable() && !self.is_loosely_null(),
            Test::TypeOfString => self.is_string(),
            Test::TypeOfNumber => self.is_number(),
            Test::TypeOfBoolean => self.as_boolean().is_some(),
            Test::TypeOfSymbol => self.is_symbol(),
            Test::TypeOfBigInt => self.is_bigint(),
        }
    }
}

impl Vm {
    fn operate(&mut self, op: BinaryOp, left: Value, right: Value, resume: Resume) -> JsResult<()> {
        let helper = match op {
            In => return self.has_keyed(left, right).and_then(|step| self.proceed(step, resume)),
            InstanceOf => {
                return self
                    .instance_of_step(left, right)
                    .and_then(|step| self.proceed(step, resume));
            }
            _ if !left.is_object() && !right.is_object() => None,
            StrictEq | StrictNotEq => None,
            Eq | NotEq
                if left.is_object() == right.is_object()
                    || left.is_nullish()
                    || right.is_nullish() =>
            {
                None
            }
            Add | Eq | NotEq => Some(Helper::BinaryOnDefaults),
            Lt | LtEq | Gt | GtEq => Some(Helper::BinaryOnPrimitives),
            _ => Some(Helper::BinaryOnNumerics),
        };
        match helper.zip(number_of(&BINARY, op)) {
            Some((helper, op)) => self.push_hosted(helper, &[op, left, right], resume),
            None => self.binary(op, left, right).and_then(|result| self.deliver(resume, result)),
        }
    }

    pub(super) fn operate_on_one(&mut self, op: UnaryOp, value: Value, dst: Reg) -> JsResult<()> {
        match number_of(&UNARY, op).filter(|_| value.is_object()) {
            Some(number) => {
                let wants_string = matches!(op, UnaryOp::ToString | UnaryOp::ToPropertyKey);
                let hint = if wants_string { self.names.string } else { self.names.number };
                self.push_hosted(
                    Helper::UnaryOnPrimitive,
                    &[number, value, hint.value()],
                    Resume::to(dst),
                )
            }
            None => self.unary(op, value).map(|result| self.set_reg(dst, result)),
        }
    }
}

instructions! {
    Binary(vm, op) { vm.operate(op.op, vm.reg(op.left), vm.reg(op.right), Resume::to(op.dst))? }
    BinaryInt(vm, op) { vm.operate(op.op, vm.reg(op.left), Value::int(op.right), Resume::to(op.dst))? }
    BinaryConst(vm, op) { vm.operate(op.op, vm.reg(op.left), op.right, Resume::to(op.dst))? }
    Compare(vm, op) { vm.operate(op.op, vm.reg(op.left), vm.reg(op.right), Resume::jump(op.when))? }
    CompareInt(vm, op) { vm.operate(op.op, vm.reg(op.left), Value::int(op.right), Resume::jump(op.when))? }
    CompareConst(vm, op) { vm.operate(op.op, vm.reg(op.left), op.right, Resume::jump(op.when))? }
    Unary(vm, op) { vm.operate_on_one(op.op, vm.reg(op.src), op.dst)? }
    Concat(vm, op) {
        let mut joined: RawStr = vm.empty_string().raw();
        for index in 0..op.count {
            let part = vm.reg(op.first.plus(index)).as_raw_string().expect("the parts are strings");
            joined = vm.concat(joined, part)?;
        }
        vm.set_reg(op.dst, joined);
    }
}
