//! What `Map`, `Set` and their weak kin share.

pub mod iterator;
pub mod table;

pub use iterator::{TableIterator, next, step, step_in_place};
pub use table::{Table, canonical};

use super::array::iterator::Part;
use super::prelude::*;

/// The body of a constructor. `fill` is the self-hosted function that adds what its argument iterates.
pub fn construct<T: Payload>(
    vm: &mut Vm,
    call: Call,
    prototype: &'static Intrinsic,
    payload: T,
    fill: Helper,
) -> JsResult<Value> {
    let new_target = vm.require_new(call)?;
    let subclass = Some(new_target).filter(|&target| target != vm.callee(call).object());
    let prototype = vm.prototype_for(subclass, prototype)?;
    let (collection, iterable) = (vm.new_instance(prototype, payload).into(), vm.arg(call, 0));
    if iterable.is_nullish() {
        Ok(collection)
    } else {
        vm.continue_with(call, fill, collection, &[iterable])
    }
}

/// The argument of a constructor that is not making an instance of a subclass.
pub fn direct_argument(vm: &Vm, call: Call) -> Option<Value> {
    (vm.new_target(call)? == vm.callee(call).object()).then(|| vm.arg(call, 0))
}

/// A table with no properties of its own, whose methods are those of `prototype`.
pub fn as_plain<const WIDTH: usize>(
    vm: &mut Vm,
    value: Value,
    prototype: &'static Intrinsic,
) -> Option<Instance<Table<WIDTH>>> {
    let table = value.downcast::<Table<WIDTH>>()?;
    let shape = table.object().shape();
    (shape.is_empty() && shape.prototype() == Some(vm.intrinsic(prototype))).then_some(table)
}

/// Checks the receiver, and continues in a self-hosted function.
pub fn continue_checked<T: Payload>(vm: &mut Vm, call: Call, function: Helper) -> JsResult<Value> {
    vm.this_instance::<T>(call)?;
    vm.continue_in(call, function)
}

pub fn has<const WIDTH: usize>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let table = vm.this_instance::<Table<WIDTH>>(call)?;
    Ok(table.lookup(vm, vm.arg(call, 0))?.is_some().into())
}

pub fn delete<const WIDTH: usize>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let table = vm.this_instance::<Table<WIDTH>>(call)?;
    table.remove(vm, vm.arg(call, 0)).map(Value::from)
}

pub fn clear<const WIDTH: usize>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.this_instance::<Table<WIDTH>>(call)?.clear(vm)?;
    Ok(Value::UNDEFINED)
}

pub fn size<const WIDTH: usize>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(vm.this_instance::<Table<WIDTH>>(call)?.get(vm).len().into())
}

pub fn iterate<const WIDTH: usize>(
    vm: &mut Vm,
    call: Call,
    prototype: &'static Intrinsic,
    part: Part,
) -> JsResult<Value> {
    let table = vm.this_instance::<Table<WIDTH>>(call)?;
    Ok(vm.instantiate(prototype, TableIterator::new(table, part)).into())
}

/// CanBeHeldWeakly.
pub fn can_be_held_weakly(value: Value) -> bool {
    value.is_object()
        || value
            .as_symbol()
            .is_some_and(|symbol| symbol.kind != crate::value::SymbolKind::Registered)
}

/// The value, or a TypeError that reads "Invalid value used `how`".
pub fn require_weak(vm: &mut Vm, value: Value, how: &str) -> JsResult<Value> {
    if can_be_held_weakly(value) {
        Ok(value)
    } else {
        Err(vm.type_error(format_args!("Invalid value used {how}")))
    }
}
