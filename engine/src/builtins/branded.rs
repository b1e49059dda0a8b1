//! Objects whose internal slots are a record that self-hosted code keeps.

use super::prelude::*;

pub static INTRINSICS: &[Member] = &[
    method("$createBranded", 3, create),
    method("$hasBrand", 2, has_brand),
    method("$slotsOf", 2, slots_of),
];

#[derive(Trace, Saved)]
#[trace(name = "Branded")]
pub struct Branded {
    /// The name of its class.
    brand: Key,
    slots: Value,
}

impl Payload for Branded {
    const CLASS: &'static str = "Object";
}

pub fn new(vm: &mut Vm, prototype: Object, brand: Key, slots: Value) -> Value {
    vm.new_instance(prototype, Branded { brand, slots }).into()
}

/// RequireInternalSlot.
pub fn slots(vm: &mut Vm, value: Value, brand: Key) -> JsResult<Value> {
    match value.downcast::<Branded>().map(|object| object.get(vm)) {
        Some(branded) if branded.brand == brand => Ok(branded.slots),
        _ => {
            let shown = vm.show(value);
            Err(vm.type_error(format_args!(
                "Method of {brand} called on incompatible receiver {shown}"
            )))
        }
    }
}

/// `$createBranded(prototype, brand, slots)`.
fn create(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [prototype, brand, slots] = vm.arguments(call);
    let (prototype, brand) = (vm.require_object(prototype)?, vm.to_property_key(brand)?);
    Ok(new(vm, prototype, brand, slots))
}

/// `$hasBrand(value, brand)`.
fn has_brand(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (value, brand) = (vm.arg(call, 0), vm.to_property_key(vm.arg(call, 1))?);
    Ok(value.downcast::<Branded>().is_some_and(|object| object.get(vm).brand == brand).into())
}

/// `$slotsOf(value, brand)`.
fn slots_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let brand = vm.to_property_key(vm.arg(call, 1))?;
    slots(vm, vm.arg(call, 0), brand)
}
