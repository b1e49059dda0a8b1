//! `Number`.

pub mod format;

use super::global::{PARSE_FLOAT, PARSE_INT};
use super::prelude::*;
use super::wrapper::{this_primitive, wrap_if_new};
use crate::value::number::{MAX_SAFE_INTEGER, is_integer};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Number",
    1,
    construct,
    &PROTOTYPE,
    &[
        method("isFinite", 1, |vm, call| test(vm, call, f64::is_finite)),
        method("isInteger", 1, |vm, call| test(vm, call, is_integer)),
        method("isNaN", 1, |vm, call| test(vm, call, f64::is_nan)),
        method("isSafeInteger", 1, |vm, call| test(vm, call, is_safe_integer)),
        alias("parseFloat", &PARSE_FLOAT),
        alias("parseInt", &PARSE_INT),
        constant("MAX_VALUE", f64::MAX),
        constant("MIN_VALUE", f64::from_bits(1)),
        constant("NaN", f64::NAN),
        constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
        constant("POSITIVE_INFINITY", f64::INFINITY),
        constant("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER),
        constant("MIN_SAFE_INTEGER", -MAX_SAFE_INTEGER),
        constant("EPSILON", f64::EPSILON),
    ],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::custom(
    |vm, shape| Instance::new(vm, shape, Wrapper(Value::ZERO)).object(),
    &[
        alias("constructor", &CONSTRUCTOR),
        method("toExponential", 1, to_exponential),
        method("toFixed", 1, to_fixed),
        method("toPrecision", 1, to_precision),
        method("toString", 1, to_string),
        method("valueOf", 0, |vm, call| this_number(vm, call).map(Value::from)),
        method("toLocaleString", 0, to_locale_string),
    ],
);

/// <https://tc39.es/ecma262/#sec-number-constructor-number-value>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = if call.argc() == 0 { Value::ZERO } else { vm.arg(call, 0) };
    if value.is_object() && !call.is_construct() {
        return vm.continue_in(call, Helper::NumberFromObject);
    }
    let numeric = vm.to_numeric(value)?;
    let number = numeric.as_bigint().map_or(numeric, |bigint| bigint.to_f64().into());
    wrap_if_new(vm, call, number, &PROTOTYPE)
}

#[inline(always)]
fn test(vm: &mut Vm, call: Call, holds: impl Fn(f64) -> bool) -> JsResult<Value> {
    Ok(vm.arg(call, 0).as_number().is_some_and(holds).into())
}

fn is_safe_integer(number: f64) -> bool {
    is_integer(number) && number.abs() <= MAX_SAFE_INTEGER
}

fn this_number(vm: &mut Vm, call: Call) -> JsResult<f64> {
    this_primitive(vm, call, "Number", Value::as_number)
}

/// The running method's count of digits, which goes from `least` to 100.
fn check_digits(vm: &mut Vm, call: Call, digits: f64, least: f64) -> JsResult<usize> {
    if (least..=100.0).contains(&digits) {
        return Ok(digits as usize);
    }
    let name = vm.callee(call).native().name;
    Err(vm.range_error(format_args!("{name}() argument must be between {least} and 100")))
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toexponential>
fn to_exponential(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (number, given) = (this_number(vm, call)?, vm.arg(call, 0));
    let decimals = vm.to_integer_or_infinity(given)?;
    if !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    let decimals = check_digits(vm, call, decimals, 0.0)?;
    let text = format::exponential(number, given.defined().map(|_| decimals));
    vm.new_string(Units::Latin1(&text)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tofixed>
fn to_fixed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (number, decimals) = (this_number(vm, call)?, vm.to_integer_or_infinity(vm.arg(call, 0))?);
    let decimals = check_digits(vm, call, decimals, 0.0)?;
    Ok(vm.string(ryu_js::Buffer::new().format_to_fixed(number, decimals as u8)).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toprecision>
fn to_precision(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (number, given) = (this_number(vm, call)?, vm.arg(call, 0));
    let precision = vm.to_integer_or_infinity(given)?;
    if given.is_undefined() || !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    let precision = check_digits(vm, call, precision, 1.0)?;
    vm.new_string(Units::Latin1(&format::with_precision(number, precision))).map(Value::from)
}

/// The argument of `toString`.
pub fn to_radix(vm: &mut Vm, radix: Value) -> JsResult<u32> {
    match radix.defined().map_or(Ok(10.0), |radix| vm.to_integer_or_infinity(radix))? {
        radix @ 2.0..=36.0 => Ok(radix as u32),
        _ => Err(vm.range_error("toString() radix must be between 2 and 36")),
    }
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tostring>
fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (number, radix) = (this_number(vm, call)?, to_radix(vm, vm.arg(call, 0))?);
    if radix == 10 || !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    } else if f64::from(number as u32) == number {
        let mut buffer = [0; 32];
        return vm
            .new_string(Units::Latin1(format::whole_in_radix(number as u32, radix, &mut buffer)))
            .map(Value::from);
    }
    vm.new_string(Units::Latin1(&format::in_radix(number, radix))).map(Value::from)
}

fn to_locale_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let number = this_number(vm, call)?;
    super::intl::number_to_locale_string(vm, call, Value::number(number))
}
