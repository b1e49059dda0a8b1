//! Operators on numbers, and joining strings.

use super::*;
use crate::bytecode::{BinaryOp, UnaryOp};
use crate::value::{BigInt, RawStr, Str, Units, number};
use crate::vm::runtime::operators::on_numbers;

/// Operates on two numbers. `None` if either is no number, or if the result is a NaN, which looks the same.
#[inline(always)]
fn on_doubles(left: Value, right: Value, operate: impl FnOnce(f64, f64) -> f64) -> Option<Value> {
    Value::unless_nan(operate(left.number_or_nan(), right.number_or_nan()))
}

#[inline(always)]
fn on_ints(
    m: &mut Machine<'_, op::Binary>,
    op: &op::Binary,
    operate: impl FnOnce(i32, i32) -> Option<i32>,
) -> Option<Next> {
    let (left, right) = m.input(&op.left).both_ints(m.input(&op.right))?;
    m.put(op.dst, operate(left, right)?)
}

/// Operates on two doubles, or on a double and an int32. Two int32s are declined, so that their result stays an int32.
#[inline(always)]
fn on_some_double(
    m: &mut Machine<'_, op::Binary>,
    op: &op::Binary,
    operate: impl Fn(f64, f64) -> f64,
) -> Option<Next> {
    let (left, right) = (m.input(&op.left), m.input(&op.right));
    let mut result = operate(left.double_or_nan(), right.double_or_nan());
    if result.is_nan() {
        std::hint::cold_path();
        result = match (left.as_int(), right.as_int()) {
            (Some(left), _) => operate(left.into(), right.double_or_nan()),
            (_, right) => operate(left.double_or_nan(), right?.into()),
        };
        (!result.is_nan()).then_some(())?;
    }
    // SAFETY: it is no NaN.
    m.put(op.dst, unsafe { Value::from_arithmetic(result) })
}

/// Does the operation, and switches the instruction to the form that suits these operands: for integers, or for
/// doubles.
#[inline(always)]
fn adapt(
    m: &mut Machine<'_, op::Binary>,
    op: &op::Binary,
    (for_ints, on_ints): (Op, impl FnOnce(i32, i32) -> Option<i32>),
    (for_doubles, operate): (Op, impl FnOnce(f64, f64) -> f64),
) -> Option<Next> {
    let (left, right) = (m.input(&op.left), m.input(&op.right));
    let mut result = Value::double(operate(left.as_number()?, right.as_number()?));
    match left.both_ints(right).map(|(left, right)| on_ints(left, right)) {
        Some(Some(int)) => {
            m.become_form(for_ints);
            result = int.into();
        }
        Some(None) => {}
        None => m.become_form(for_doubles),
    }
    m.put(op.dst, result)
}

/// Operates on integers if it can, and else on doubles. Each path has its own dispatch, so the one for integers takes
/// no jump.
#[inline(always)]
fn arithmetic<T>(
    m: &mut Machine<'_, T>,
    dst: impl Fn() -> Reg,
    (left, right): (Value, Value),
    on_ints: impl FnOnce(i32, i32) -> Option<i32>,
    operate: impl FnOnce(f64, f64) -> f64,
) -> Option<Next> {
    if let Some(result) = left.both_ints(right).and_then(|(left, right)| on_ints(left, right)) {
        return m.put(dst(), Value::int(result));
    }
    std::hint::cold_path();
    m.put_seldom(dst(), on_doubles(left, right, operate)?)
}

/// `None` on overflow, and for a zero with a negative factor, which is `-0` and so no int32.
#[inline(always)]
fn multiply(left: i32, right: i32) -> Option<i32> {
    left.checked_mul(right).filter(|&product| product != 0 || left | right >= 0)
}

#[inline(always)]
fn divide(left: Value, right: Value) -> Option<Value> {
    let quotient = left.number_or_nan() / right.number_or_nan();
    let int = number::truncate(quotient) as i32;
    if f64::from(int).to_bits() == quotient.to_bits() {
        return Some(Value::int(int));
    }
    Value::unless_nan(quotient)
}

#[inline(always)]
fn remainder(left: Value, right: Value) -> Option<Value> {
    let (left, right) = left.both_ints(right).filter(|&(left, right)| left >= 0 && right > 0)?;
    Some(Value::int((left as u32 % right as u32) as i32))
}

/// `left % right` for two whole, positive numbers, if it is an int32. Hashes and long arithmetic have many of these.
#[inline(always)]
fn small_remainder(left: Value, right: Value) -> Option<i32> {
    number::whole_remainder(left.number_or_nan(), right.number_or_nan())?.try_into().ok()
}

#[inline(always)]
pub(super) fn to_int32(value: Value) -> Option<i32> {
    value.as_int().or_else(|| {
        std::hint::cold_path();
        match value.as_double() {
            Some(double) => number::try_to_int32(double),
            None => value.is_constant().then_some((value == Value::TRUE).into()),
        }
    })
}

#[inline(always)]
fn ints(m: &Machine<'_, op::Binary>, op: &op::Binary) -> Option<(i32, i32)> {
    let (left, right) = (m.input(&op.left), m.input(&op.right));
    left.both_ints(right).or_else(|| {
        std::hint::cold_path();
        Some((to_int32(left)?, to_int32(right)?))
    })
}

/// `===`, or `None` if that takes comparing the contents of strings or BigInts.
#[inline(always)]
pub(super) fn same(left: Value, right: Value) -> Option<bool> {
    if left == right {
        return Some(left.as_double().is_none_or(|double| !double.is_nan()));
    } else if left.is_object() || left.both_ints(right).is_some() {
        return Some(false);
    }
    match (left.as_raw_string(), right.as_raw_string()) {
        (Some(left), Some(right)) => {
            (left.len() != right.len() || (left.is_atom() && right.is_atom())).then_some(false)
        }
        _ if left.is_bigint() => None,
        _ => {
            Some(left.as_number().zip(right.as_number()).is_some_and(|(left, right)| left == right))
        }
    }
}

/// A comparison of two numbers. `None` for any other operand or operator, and for a NaN.
#[inline(always)]
pub(super) fn compare(op: BinaryOp, left: Value, right: Value) -> Option<bool> {
    #[inline(always)]
    fn apply<N: PartialOrd>(op: BinaryOp, left: N, right: N) -> Option<bool> {
        Some(match op {
            BinaryOp::Lt => left < right,
            BinaryOp::LtEq => left <= right,
            BinaryOp::Gt => left > right,
            BinaryOp::GtEq => left >= right,
            BinaryOp::Eq | BinaryOp::StrictEq => left == right,
            BinaryOp::NotEq | BinaryOp::StrictNotEq => left != right,
            _ => return None,
        })
    }
    match left.both_ints(right) {
        Some((left, right)) => apply(op, left, right),
        None => {
            std::hint::cold_path();
            let (left, right) = (left.number_or_nan(), right.number_or_nan());
            apply(op, left, right).filter(|_| left.partial_cmp(&right).is_some())
        }
    }
}

/// Up to this many code units, joining all the parts in one copy is quicker than making the intermediate strings.
const SHORT_TEXT: usize = 64;

/// `text + int`. It is not inlined, since a buffer on the native stack would cost a handler its sibling call.
#[inline(never)]
fn with_digits(vm: &mut Vm, text: Str, int: i32) -> Str {
    let mut digits = itoa::Buffer::new();
    Str::joined(vm, &[text.units(), Units::Latin1(digits.format(int).as_bytes())])
}

#[inline(never)]
fn join_short(vm: &mut Vm, parts: &[Value]) -> Option<Str> {
    Str::joined_values(vm, parts, SHORT_TEXT)
}

#[inline(always)]
fn text_of(vm: &mut Vm, value: Value) -> Option<RawStr> {
    value.as_raw_string().or_else(|| Some(vm.number_to_string(value.as_number()?).raw()))
}

/// ToNumber of a number, a boolean, `null` or `undefined`.
#[inline(always)]
pub(super) fn plain_number(value: Value) -> Option<f64> {
    match value {
        Value::UNDEFINED => Some(f64::NAN),
        Value::NULL | Value::FALSE => Some(0.0),
        Value::TRUE => Some(1.0),
        _ => value.as_number(),
    }
}

/// An operator on BigInts, if they and its result each fit a `u64`. It calls nothing.
#[inline(always)]
fn on_words(vm: &mut Vm, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let (left, right) = (left.as_bigint()?.as_u64()?, right.as_bigint()?.as_u64()?);
    let result = match op {
        BinaryOp::Add => left.checked_add(right)?,
        BinaryOp::Sub => left.checked_sub(right)?,
        BinaryOp::Mul => left.checked_mul(right)?,
        BinaryOp::Div => left.checked_div(right)?,
        BinaryOp::Rem => left.checked_rem(right)?,
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitOr => left | right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::Shl if right < left.leading_zeros().into() => left << right,
        BinaryOp::Shr if right < u64::BITS.into() => left >> right,
        _ => return None,
    };
    BigInt::try_from_u64(vm, result).map(Value::from)
}

/// The binary operations that are too long for a handler, but can neither run a script nor throw. `None` for the rest.
#[inline(always)]
fn operate(vm: &mut Vm, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    match on_words(vm, op, left, right) {
        None => operate_otherwise(vm, op, left, right),
        result => result,
    }
}

#[inline(never)]
fn operate_otherwise(vm: &mut Vm, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    match op {
        BinaryOp::Add if left.is_string() || right.is_string() => {
            let (left, right) = (text_of(vm, left)?, text_of(vm, right)?);
            left.concat(vm, right).ok().map(Value::from)
        }
        _ if let Some((left, right)) = left.as_bigint().zip(right.as_bigint())
            && let Some(result) = vm.short_bigint_binary(op, left, right) =>
        {
            Some(result.into())
        }
        BinaryOp::Rem => Some(number::remainder(left.as_number()?, right.as_number()?).into()),
        BinaryOp::Pow => Some(number::power(left.as_number()?, right.as_number()?).into()),
        BinaryOp::NotEq => {
            super::branches::holds(BinaryOp::Eq, left, right).map(|equal| (!equal).into())
        }
        BinaryOp::StrictNotEq => {
            super::branches::holds(BinaryOp::StrictEq, left, right).map(|equal| (!equal).into())
        }
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div => {
            Some(on_numbers(op, plain_number(left)?, plain_number(right)?))
        }
        _ => super::branches::holds(op, left, right).map(Value::from),
    }
}

#[inline(never)]
fn on_bigint(vm: &mut Vm, op: UnaryOp, operand: BigInt) -> Option<BigInt> {
    let (op, left, right) = vm.bigint_unary_as_binary(op, operand);
    vm.short_bigint_binary(op, left, right)
}

handlers! {
    Add(m, op: Binary) else add_otherwise { on_ints(m, &op, i32::checked_add) }
    Sub(m, op: Binary) else subtract_otherwise { on_ints(m, &op, i32::checked_sub) }
    Mul(m, op: Binary) else multiply_otherwise { on_ints(m, &op, multiply) }
    AddDoubles(m, op: Binary) else add_otherwise { on_some_double(m, &op, |a, b| a + b) }
    SubDoubles(m, op: Binary) else subtract_otherwise { on_some_double(m, &op, |a, b| a - b) }
    MulDoubles(m, op: Binary) else multiply_otherwise { on_some_double(m, &op, |a, b| a * b) }
    AddStrings(m, op: Binary, bulky) else add_to_string {
        let (left, right) = (m.input(&op.left).as_raw_string()?, m.input(&op.right).as_raw_string()?);
        let joined = left.try_concat(m.vm, right)?;
        m.put(op.dst, joined)
    }
    Div(m, op: Binary) else Binary { m.put(op.dst, divide(m.input(&op.left), m.input(&op.right))?) }
    Rem(m, op: Binary) else remainder_of_doubles { m.put(op.dst, remainder(m.input(&op.left), m.input(&op.right))?) }
    BitAnd(m, op: Binary) else Binary { ints(m, &op).and_then(|(left, right)| m.put(op.dst, left & right)) }
    BitOr(m, op: Binary) else Binary { ints(m, &op).and_then(|(left, right)| m.put(op.dst, left | right)) }
    BitXor(m, op: Binary) else Binary { ints(m, &op).and_then(|(left, right)| m.put(op.dst, left ^ right)) }
    Shl(m, op: Binary) else Binary { ints(m, &op).and_then(|(left, right)| m.put(op.dst, left.wrapping_shl(right as u32))) }
    Shr(m, op: Binary) else Binary { ints(m, &op).and_then(|(left, right)| m.put(op.dst, left.wrapping_shr(right as u32))) }
    UShr(m, op: Binary) { ints(m, &op).and_then(|(left, right)| m.put(op.dst, (left as u32).wrapping_shr(right as u32))) }
    StrictEq(m, op: Binary) else Binary { m.put(op.dst, same(m.input(&op.left), m.input(&op.right))?) }
    StrictNotEq(m, op: Binary) else Binary { m.put(op.dst, !same(m.input(&op.left), m.input(&op.right))?) }
    Lt(m, op: Binary) else Binary { m.put(op.dst, compare(BinaryOp::Lt, m.input(&op.left), m.input(&op.right))?) }
    LtEq(m, op: Binary) else Binary { m.put(op.dst, compare(BinaryOp::LtEq, m.input(&op.left), m.input(&op.right))?) }
    Gt(m, op: Binary) else Binary { m.put(op.dst, compare(BinaryOp::Gt, m.input(&op.left), m.input(&op.right))?) }
    GtEq(m, op: Binary) else Binary { m.put(op.dst, compare(BinaryOp::GtEq, m.input(&op.left), m.input(&op.right))?) }
    In(m, op: Binary, guarded) { m.put(op.dst, super::elements::has(m.vm, m.input(&op.right), m.input(&op.left))?) }
    InstanceOf(m, op: Binary, guarded) { m.put(op.dst, super::branches::instance_of(m.vm, m.input(&op.left), m.input(&op.right))?) }
    Binary(m, op: Binary, guarded) {
        let (left, right) = (m.input(&op.left), m.input(&op.right));
        let result = operate(m.vm, op.op, left, right)?;
        m.put_new(op.dst, result)
    }

    AddInt(m, op: BinaryInt) else BinaryInt { arithmetic(m, || op.dst, (m.input(&op.left), Value::int(op.right)), i32::checked_add, |a, b| a + b) }
    SubInt(m, op: BinaryInt) else BinaryInt { arithmetic(m, || op.dst, (m.input(&op.left), Value::int(op.right)), i32::checked_sub, |a, b| a - b) }
    MulInt(m, op: BinaryInt) else BinaryInt { arithmetic(m, || op.dst, (m.input(&op.left), Value::int(op.right)), multiply, |a, b| a * b) }
    DivInt(m, op: BinaryInt) else BinaryInt { m.put(op.dst, divide(m.input(&op.left), Value::int(op.right))?) }
    RemInt(m, op: BinaryInt) else remainder_of_double { m.put(op.dst, remainder(m.input(&op.left), Value::int(op.right))?) }
    BitAndInt(m, op: BinaryInt) { m.put(op.dst, to_int32(m.input(&op.left))? & op.right) }
    BitOrInt(m, op: BinaryInt) { m.put(op.dst, to_int32(m.input(&op.left))? | op.right) }
    BitXorInt(m, op: BinaryInt) { m.put(op.dst, to_int32(m.input(&op.left))? ^ op.right) }
    ShlInt(m, op: BinaryInt) { m.put(op.dst, to_int32(m.input(&op.left))?.wrapping_shl(op.right as u32)) }
    ShrInt(m, op: BinaryInt) { m.put(op.dst, to_int32(m.input(&op.left))?.wrapping_shr(op.right as u32)) }
    UShrInt(m, op: BinaryInt) { m.put(op.dst, (to_int32(m.input(&op.left))? as u32).wrapping_shr(op.right as u32)) }
    BinaryInt(m, op: BinaryInt, guarded) {
        let left = m.input(&op.left);
        let result = operate(m.vm, op.op, left, Value::int(op.right))?;
        m.put_new(op.dst, result)
    }

    AddConst(m, op: BinaryConst) else BinaryConst { m.put(op.dst, on_doubles(m.input(&op.left), op.right, |a, b| a + b)?) }
    AddText(m, op: BinaryConst, bulky) else BinaryConst {
        let joined = m.input(&op.left).as_raw_string()?.try_concat(m.vm, op.right.as_raw_string()?)?;
        m.put(op.dst, joined)
    }
    SubConst(m, op: BinaryConst) else BinaryConst { m.put(op.dst, on_doubles(m.input(&op.left), op.right, |a, b| a - b)?) }
    MulConst(m, op: BinaryConst) else BinaryConst { m.put(op.dst, on_doubles(m.input(&op.left), op.right, |a, b| a * b)?) }
    DivConst(m, op: BinaryConst) else BinaryConst { m.put(op.dst, divide(m.input(&op.left), op.right)?) }
    SameConst(m, op: BinaryConst) else BinaryConst { m.put(op.dst, same(m.input(&op.left), op.right)?) }
    NotSameConst(m, op: BinaryConst) else BinaryConst { m.put(op.dst, !same(m.input(&op.left), op.right)?) }
    BinaryConst(m, op: BinaryConst, guarded) {
        let left = m.input(&op.left);
        let result = match op.op {
            BinaryOp::BitAnd => (to_int32(left)? & to_int32(op.right)?).into(),
            BinaryOp::BitOr => (to_int32(left)? | to_int32(op.right)?).into(),
            BinaryOp::BitXor => (to_int32(left)? ^ to_int32(op.right)?).into(),
            other => operate(m.vm, other, left, op.right)?,
        };
        m.put_new(op.dst, result)
    }

    Negate(m, op: Unary) else Unary { arithmetic(m, || op.dst, (m.input(&op.src), Value::int(-1)), multiply, |a, b| a * b) }
    Increment(m, op: Unary) else Unary { arithmetic(m, || op.dst, (m.input(&op.src), Value::int(1)), i32::checked_add, |a, b| a + b) }
    Decrement(m, op: Unary) else Unary { arithmetic(m, || op.dst, (m.input(&op.src), Value::int(1)), i32::checked_sub, |a, b| a - b) }
    BitNot(m, op: Unary) else Unary { m.put(op.dst, !to_int32(m.input(&op.src))?) }
    Not(m, op: Unary) { m.put(op.dst, !m.input(&op.src).is_truthy()) }
    ToNumber(m, op: Unary) else Unary { m.put(op.dst, Some(m.input(&op.src)).filter(|value| value.is_number())?) }
    ToKey(m, op: Unary) { m.put(op.dst, Some(m.input(&op.src)).filter(|value| value.is_int() || value.is_string())?) }
    ToObject(m, op: Unary) { m.put(op.dst, m.input(&op.src).as_object()?) }
    TypeOf(m, op: Unary, bulky) { m.put(op.dst, m.vm.type_of(m.input(&op.src))) }
    Unary(m, op: Unary, guarded) {
        let value = m.input(&op.src);
        let result = match op.op {
            UnaryOp::ToNumber => plain_number(value)?.into(),
            UnaryOp::ToNumeric if value.is_bigint() => value,
            UnaryOp::ToString => text_of(m.vm, value)?.into(),
            UnaryOp::Negate | UnaryOp::BitNot | UnaryOp::Increment | UnaryOp::Decrement => on_bigint(m.vm, op.op, value.as_bigint()?)?.into(),
            _ => return None,
        };
        m.put_new(op.dst, result)
    }
    Concat(m, op: Concat, guarded) {
        let parts = m.values(op.first, op.count.into());
        if let Some(joined) = join_short(m.vm, parts) {
            return m.put_new(op.dst, joined);
        }
        let (first, rest) = parts.split_first()?;
        let joined = rest.iter().try_fold(first.as_raw_string()?, |joined, part| joined.concat(m.vm, part.as_raw_string()?).ok())?;
        m.put_new(op.dst, joined)
    }
}

fallbacks! {
    remainder_of_doubles(m, op: Binary) else Binary { m.put(op.dst, small_remainder(m.input(&op.left), m.input(&op.right))?) }
    remainder_of_double(m, op: BinaryInt) else BinaryInt { m.put(op.dst, small_remainder(m.input(&op.left), Value::int(op.right))?) }
    add_to_string(m, op: Binary, guarded) else add_otherwise {
        let (left, right) = (m.input(&op.left).as_raw_string()?, m.input(&op.right));
        let joined = match right.as_int() {
            Some(int) => with_digits(m.vm, left.as_flat().filter(|left| left.len() <= SHORT_TEXT)?, int).raw(),
            None => left.concat(m.vm, right.as_raw_string()?).ok()?,
        };
        m.put_new(op.dst, joined)
    }
    add_otherwise(m, op: Binary) else Binary {
        if m.input(&op.left).is_string() {
            m.become_form(Op::AddStrings);
        }
        adapt(m, &op, (Op::Add, i32::checked_add), (Op::AddDoubles, |a, b| a + b))
    }
    subtract_otherwise(m, op: Binary) else Binary { adapt(m, &op, (Op::Sub, i32::checked_sub), (Op::SubDoubles, |a, b| a - b)) }
    multiply_otherwise(m, op: Binary) else Binary { adapt(m, &op, (Op::Mul, multiply), (Op::MulDoubles, |a, b| a * b)) }
}
