//! `Boolean`.

use super::prelude::*;
use super::wrapper::{this_primitive, wrap_if_new};

pub static CONSTRUCTOR: Intrinsic =
    Intrinsic::constructor("Boolean", 1, construct, &PROTOTYPE, &[]);

pub static PROTOTYPE: Intrinsic = Intrinsic::custom(
    |vm, shape| Instance::new(vm, shape, Wrapper(Value::FALSE)).object(),
    &[
        alias("constructor", &CONSTRUCTOR),
        method("toString", 0, to_string),
        method("valueOf", 0, value_of),
    ],
);

/// <https://tc39.es/ecma262/#sec-boolean-constructor-boolean-value>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    wrap_if_new(vm, call, vm.arg(call, 0).is_truthy().into(), &PROTOTYPE)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let boolean = value_of(vm, call)?;
    vm.to_string(boolean).map(Value::from)
}

fn value_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    this_primitive(vm, call, "Boolean", Value::as_boolean).map(Value::from)
}
