//! `BigInt`.

use super::number;
use super::prelude::*;
use super::wrapper::this_primitive;
use crate::value::BigInt;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "BigInt",
    1,
    construct,
    &PROTOTYPE,
    &[
        method("asIntN", 2, |vm, call| wrap(vm, call, true)),
        method("asUintN", 2, |vm, call| wrap(vm, call, false)),
    ],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("toLocaleString", 0, to_locale_string),
    method("toString", 0, to_string),
    method("valueOf", 0, |vm, call| this_bigint(vm, call).map(Value::from)),
    tag("BigInt"),
]);

/// <https://tc39.es/ecma262/#sec-bigint-constructor-number-value>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if call.is_construct() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    let value = vm.to_primitive(vm.arg(call, 0), Hint::Number)?;
    let Some(number) = value.as_number() else { return vm.to_bigint(value).map(Value::from) };
    if let Some(bigint) = BigInt::from_f64(vm, number) {
        return Ok(bigint.into());
    }
    let number = vm.show(value);
    Err(vm.range_error(format_args!(
        "The number {number} cannot be converted to a BigInt because it is not an integer"
    )))
}

fn wrap(vm: &mut Vm, call: Call, signed: bool) -> JsResult<Value> {
    let (bits, bigint) =
        (vm.to_index(vm.arg(call, 0), "number of bits")?, vm.to_bigint(vm.arg(call, 1))?);
    vm.wrap_bigint(bigint, bits, signed).map(Value::from)
}

fn this_bigint(vm: &mut Vm, call: Call) -> JsResult<BigInt> {
    this_primitive(vm, call, "BigInt", Value::as_bigint)
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.tostring>
fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (bigint, radix) = (this_bigint(vm, call)?, number::to_radix(vm, vm.arg(call, 0))?);
    vm.bigint_to_string(bigint, radix).map(Value::from)
}

/// As en-US writes it.
fn to_locale_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let bigint = this_bigint(vm, call)?;
    super::intl::number_to_locale_string(vm, call, bigint.into())
}
