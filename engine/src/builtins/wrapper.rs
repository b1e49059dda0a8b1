//! What the built-ins for primitives share.

use super::prelude::*;

/// The receiver, or the primitive that it wraps, if `select` accepts that as one of `class`.
#[inline]
pub fn this_primitive<T>(
    vm: &mut Vm,
    call: Call,
    class: &str,
    select: impl Fn(Value) -> Option<T>,
) -> JsResult<T> {
    let this = vm.this(call);
    select(this).or_else(|| select(this.downcast::<Wrapper>()?.get(vm).0)).ok_or_else(|| {
        let name = vm.callee(call).native().name;
        vm.type_error(format_args!("{class}.prototype.{name} requires that 'this' be a {class}"))
    })
}

/// A constructor's result: the primitive, or under `new` its wrapper.
#[inline]
pub fn wrap_if_new(
    vm: &mut Vm,
    call: Call,
    primitive: Value,
    prototype: &'static Intrinsic,
) -> JsResult<Value> {
    let Some(new_target) = vm.new_target(call) else { return Ok(primitive) };
    let prototype = vm.prototype_for(Some(new_target), prototype)?;
    vm.new_wrapper(prototype, primitive).map(Value::from)
}
