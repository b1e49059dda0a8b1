//! `Math`. The transcendental functions are `libm`'s, so they agree on every platform.

pub mod random;
mod sum;

use super::prelude::*;
use crate::value::number::{from_half, power, to_half, to_int32};
use std::f64::consts;

macro_rules! unary {
    ($key:literal, $function:expr) => {
        method($key, 1, |vm, call| with_numbers(vm, call, |[x]| $function(x)))
    };
}

macro_rules! binary {
    ($key:literal, $function:expr) => {
        method($key, 2, |vm, call| with_numbers(vm, call, |[x, y]| $function(x, y)))
    };
}

pub static NAMESPACE: Intrinsic = Intrinsic::object(&[
    unary!("abs", f64::abs).inline(Inline::Abs),
    unary!("acos", libm::acos),
    unary!("acosh", libm::acosh),
    unary!("asin", libm::asin),
    unary!("asinh", libm::asinh),
    unary!("atan", libm::atan),
    binary!("atan2", libm::atan2),
    unary!("atanh", libm::atanh),
    unary!("cbrt", libm::cbrt),
    unary!("ceil", f64::ceil),
    unary!("clz32", leading_zeros),
    unary!("cos", libm::cos),
    unary!("cosh", libm::cosh),
    unary!("exp", exp),
    unary!("expm1", libm::expm1),
    unary!("f16round", round_to_half),
    unary!("floor", f64::floor).inline(Inline::Floor),
    unary!("fround", round_to_single),
    method("hypot", 2, hypot),
    binary!("imul", multiply_int32).inline(Inline::Imul),
    unary!("log", libm::log),
    unary!("log10", libm::log10),
    unary!("log1p", libm::log1p),
    unary!("log2", libm::log2),
    method("max", 2, |vm, call| fold(vm, call, f64::NEG_INFINITY, max)).inline(Inline::Max),
    method("min", 2, |vm, call| fold(vm, call, f64::INFINITY, min)).inline(Inline::Min),
    binary!("pow", power),
    method("random", 0, random::random),
    unary!("round", round),
    unary!("sign", sign),
    unary!("sin", libm::sin),
    unary!("sinh", libm::sinh),
    unary!("sqrt", f64::sqrt).inline(Inline::Sqrt),
    hosted("sumPrecise", 1, Helper::MathSumPrecise),
    unary!("tan", libm::tan),
    unary!("tanh", libm::tanh),
    unary!("trunc", f64::trunc),
    constant("E", consts::E),
    constant("LN10", consts::LN_10),
    constant("LN2", consts::LN_2),
    constant("LOG10E", consts::LOG10_E),
    constant("LOG2E", consts::LOG2_E),
    constant("PI", consts::PI),
    constant("SQRT1_2", consts::FRAC_1_SQRT_2),
    constant("SQRT2", consts::SQRT_2),
    tag("Math"),
]);

pub static INTRINSICS: &[Member] = &[method("$exactSum", 1, sum::exact_sum)];

/// The whole of a native that is a function of its first `N` arguments as numbers.
#[inline(always)]
pub fn with_numbers<const N: usize, R: Into<Value>>(
    vm: &mut Vm,
    call: Call,
    function: impl Fn([f64; N]) -> R,
) -> JsResult<Value> {
    let mut numbers = [0.0; N];
    for (index, number) in numbers.iter_mut().enumerate() {
        match vm.arg(call, index) {
            value if value.is_object() => return retry_with_numbers(vm, call, N),
            value => *number = vm.to_number(value)?,
        }
    }
    Ok(function(numbers).into())
}

#[inline(always)]
fn fold(vm: &mut Vm, call: Call, start: f64, combine: impl Fn(f64, f64) -> f64) -> JsResult<Value> {
    let mut result = start;
    for index in 0..call.argc() {
        match vm.counted_arg(call, index)? {
            value if value.is_object() => return retry_with_numbers(vm, call, call.argc()),
            value => {
                result = combine(result, value.as_number().map_or_else(|| vm.to_number(value), Ok)?)
            }
        }
    }
    Ok(result.into())
}

/// Has the first `count` arguments converted in JavaScript, and the running native called again.
#[cold]
fn retry_with_numbers(vm: &mut Vm, call: Call, count: usize) -> JsResult<Value> {
    let arguments =
        [vm.callee(call).into(), vm.rest_array(call, 0)?.into(), count.min(call.argc()).into()];
    vm.continue_with(call, Helper::MathRetryWithNumbers, vm.this(call), &arguments)
}

/// `libm` is right to within one place, and for 1 it errs by that one. Scripts compare the result with `Math.E`.
fn exp(power: f64) -> f64 {
    if power == 1.0 { consts::E } else { libm::exp(power) }
}

/// <https://tc39.es/ecma262/#sec-math.hypot>
fn hypot(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let pairwise = fold(vm, call, 0.0, libm::hypot)?;
    let Some(estimate) = pairwise.as_number().filter(|it| call.argc() > 2 && it.is_normal()) else {
        return Ok(pairwise);
    };
    // Taking a root for each argument rounds each time, so the sum is made again. Scaling by a power of two is exact,
    // and keeps the squares in range.
    let exponent = libm::ilogb(estimate);
    let mut sum = 0.0;
    for index in 0..call.argc() {
        let argument = vm.counted_arg(call, index)?;
        let scaled = libm::scalbn(vm.to_number(argument)?, -exponent);
        sum += scaled * scaled;
    }
    Ok(libm::scalbn(sum.sqrt(), exponent).into())
}

fn max(left: f64, right: f64) -> f64 {
    let is_left = left > right || left.is_nan() || (left == right && left.is_sign_positive());
    if is_left { left } else { right }
}

fn min(left: f64, right: f64) -> f64 {
    -max(-left, -right)
}

/// Adding a half and taking the floor would round twice, and lose the sign of zero.
fn round(number: f64) -> f64 {
    let above = number.ceil();
    if above - 0.5 > number { above - 1.0 } else { above }
}

fn sign(number: f64) -> f64 {
    if number == 0.0 { number } else { number.signum() }
}

fn leading_zeros(number: f64) -> u32 {
    to_int32(number).leading_zeros()
}

fn multiply_int32(left: f64, right: f64) -> i32 {
    to_int32(left).wrapping_mul(to_int32(right))
}

fn round_to_half(number: f64) -> f64 {
    from_half(to_half(number))
}

fn round_to_single(number: f64) -> f64 {
    (number as f32).into()
}
