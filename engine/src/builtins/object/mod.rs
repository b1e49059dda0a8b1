//! `Object`. These natives take the cases in which no script runs; `object.js` has the rest.

mod enumerate;
pub mod integrity;
mod prototype;

pub use enumerate::collect as collect_keys;
pub use prototype::PROTOTYPE;

use super::prelude::*;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Object",
    1,
    construct,
    &PROTOTYPE,
    &[
        method("assign", 2, enumerate::assign),
        method("create", 2, create),
        hosted("defineProperties", 2, Helper::ObjectDefineProperties),
        method("defineProperty", 3, define_property),
        method("entries", 1, enumerate::entries),
        method("freeze", 1, |vm, call| integrity::restrict(vm, call, Integrity::Frozen)),
        hosted("fromEntries", 1, Helper::ObjectFromEntries),
        method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        hosted("getOwnPropertyDescriptors", 1, Helper::ObjectGetOwnPropertyDescriptors),
        method("getOwnPropertyNames", 1, enumerate::own_names),
        method("getOwnPropertySymbols", 1, enumerate::own_symbols),
        method("getPrototypeOf", 1, |vm, call| prototype_of(vm, call, vm.arg(call, 0))),
        hosted("groupBy", 2, Helper::ObjectGroupBy),
        method("hasOwn", 2, has_own),
        method("is", 2, |vm, call| Ok(vm.same_value(vm.arg(call, 0), vm.arg(call, 1))?.into())),
        method("isExtensible", 1, integrity::is_extensible),
        method("isFrozen", 1, |vm, call| integrity::test(vm, call, Integrity::Frozen)),
        method("isSealed", 1, |vm, call| integrity::test(vm, call, Integrity::Sealed)),
        method("keys", 1, enumerate::keys),
        method("preventExtensions", 1, integrity::prevent_extensions),
        method("seal", 1, |vm, call| integrity::restrict(vm, call, Integrity::Sealed)),
        method("setPrototypeOf", 2, set_prototype_of),
        method("values", 1, enumerate::values),
    ],
);

pub static INTRINSICS: &[Member] = &[
    method("$defineProperty", 3, define_property),
    method("$getOwnPropertyDescriptor", 2, get_own_property_descriptor),
    method("$objectToString", 0, prototype::to_string),
];

/// Ends the running native with a call of a self-hosted function that traces do not show.
pub fn finish_in(
    vm: &mut Vm,
    call: Call,
    function: Helper,
    arguments: &[Value],
) -> JsResult<Value> {
    let function = vm.hosted(function);
    vm.redirect(call, function.into(), Value::UNDEFINED, arguments)
}

/// <https://tc39.es/ecma262/#sec-object-value>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (value, callee) = (vm.arg(call, 0), vm.callee(call).object());
    Ok(match vm.new_target(call) {
        Some(new_target) if new_target != callee => {
            let prototype = vm.prototype_for(Some(new_target), &PROTOTYPE)?;
            vm.new_object_from(Some(prototype))
        }
        _ if value.is_nullish() => vm.new_object(),
        _ => vm.to_object(value)?,
    }
    .into())
}

/// An object, or `None` for `null`.
pub fn require_prototype(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    if value.is_object() || value.is_null() {
        return Ok(value.as_object());
    }
    let value = vm.show(value);
    Err(vm.type_error(format_args!("Object prototype may only be an Object or null: {value}")))
}

/// <https://tc39.es/ecma262/#sec-object.create>
fn create(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [prototype, properties] = vm.arguments(call);
    let prototype = require_prototype(vm, prototype)?;
    let object = vm.new_object_from(prototype).into();
    if properties.is_undefined() {
        return Ok(object);
    }
    finish_in(vm, call, Helper::ObjectDefineProperties, &[object, properties])
}

/// <https://tc39.es/ecma262/#sec-object.defineproperty>
fn define_property(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [target, key, descriptor] = vm.arguments(call);
    let object = target
        .as_object()
        .ok_or_else(|| vm.type_error("Object.defineProperty called on non-object"))?;
    let (key, descriptor) = (vm.to_property_key(key)?, vm.to_descriptor(descriptor)?);
    if object.is_proxy() {
        let (key, descriptor) = (vm.key_to_value(key), vm.descriptor_record(&descriptor));
        return finish_in(vm, call, Helper::ObjectDefineOnProxy, &[target, key, descriptor.into()]);
    }
    vm.define(object, key, &descriptor).map(|()| target)
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptor>
pub fn get_own_property_descriptor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = (vm.to_object(vm.arg(call, 0))?, vm.to_property_key(vm.arg(call, 1))?);
    if object.is_proxy() {
        let key = vm.key_to_value(key);
        return finish_in(vm, call, Helper::ObjectDescribeOnProxy, &[object.into(), key]);
    }
    let property = vm.own_property(object, key)?;
    Ok(property.map_or(Value::UNDEFINED, |found| vm.descriptor_to_object(&found.into()).into()))
}

/// Ends the running native with `[[GetPrototypeOf]]`.
pub fn prototype_of(vm: &mut Vm, call: Call, value: Value) -> JsResult<Value> {
    match vm.to_object(value)? {
        object if object.is_proxy() => finish_in(vm, call, Helper::ProxyGetPrototypeOf, &[value]),
        object => Ok(object.prototype().into()),
    }
}

/// <https://tc39.es/ecma262/#sec-object.hasown>
fn has_own(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = (vm.to_object(vm.arg(call, 0))?, vm.to_property_key(vm.arg(call, 1))?);
    has_own_key(vm, call, object, key)
}

#[inline]
fn has_own_key(vm: &mut Vm, call: Call, object: Object, key: Key) -> JsResult<Value> {
    if object.is_proxy() {
        let key = vm.key_to_value(key);
        return finish_in(vm, call, Helper::ObjectHasOwnOnProxy, &[object.into(), key]);
    }
    Ok(vm.has_own_property(object, key)?.into())
}

/// <https://tc39.es/ecma262/#sec-object.setprototypeof>
fn set_prototype_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [target, prototype] = vm.arguments(call);
    if target.is_nullish() {
        return Err(vm.type_error("Object.setPrototypeOf called on null or undefined"));
    }
    let prototype = require_prototype(vm, prototype)?;
    change_prototype(vm, call, target, prototype, target)
}

/// Ends the running native with `result`, unless `target` is an object that refuses the prototype.
fn change_prototype(
    vm: &mut Vm,
    call: Call,
    target: Value,
    prototype: Option<Object>,
    result: Value,
) -> JsResult<Value> {
    let Some(object) = target.as_object() else { return Ok(result) };
    if object.is_proxy() {
        let arguments = [target, prototype.into(), result];
        return finish_in(vm, call, Helper::ObjectSetPrototypeOnProxy, &arguments);
    } else if vm.set_prototype_of(object, prototype)? {
        return Ok(result);
    }
    Err(if !object.is_extensible() {
        vm.is_not(target, "extensible")
    } else if object.prototype().is_none() && object == vm.intrinsic(&PROTOTYPE) {
        vm.type_error("Immutable prototype object 'Object.prototype' cannot have its prototype set")
    } else {
        vm.type_error("Cyclic __proto__ value")
    })
}
