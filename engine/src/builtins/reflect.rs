//! `Reflect`. Self-hosted code reaches the internal methods through the same natives.

use super::function::plain_list;
use super::object::{self, finish_in};
use super::prelude::*;

pub static NAMESPACE: Intrinsic = Intrinsic::object(&[
    method("apply", 3, apply),
    method("construct", 2, construct),
    method("defineProperty", 3, define_property),
    method("deleteProperty", 2, delete_property),
    method("get", 2, get),
    method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
    method("getPrototypeOf", 1, get_prototype_of),
    method("has", 2, has),
    method("isExtensible", 1, is_extensible),
    method("ownKeys", 1, own_keys),
    method("preventExtensions", 1, prevent_extensions),
    method("set", 3, set),
    method("setPrototypeOf", 2, set_prototype_of),
    tag("Reflect"),
]);

pub static INTRINSICS: &[Member] = &[
    method("$defineOwnProperty", 3, define_property),
    method("$deleteProperty", 2, delete_property),
    method("$get", 3, get),
    method("$isExtensible", 1, is_extensible),
    method("$preventExtensions", 1, prevent_extensions),
    method("$set", 4, set),
    method("$setPrototypeOf", 2, set_prototype_of),
];

fn target(vm: &mut Vm, call: Call) -> JsResult<Object> {
    vm.arg(call, 0).as_object().ok_or_else(|| {
        let name = vm.callee(call).native().name;
        vm.type_error(format_args!("Reflect.{name} called on non-object"))
    })
}

fn target_and_key(vm: &mut Vm, call: Call) -> JsResult<(Object, Key)> {
    Ok((target(vm, call)?, vm.to_property_key(vm.arg(call, 1))?))
}

/// The argument at `index` if there is one, or else the target.
fn or_target(vm: &Vm, call: Call, index: usize) -> Value {
    vm.arg(call, if index < call.argc() { index } else { 0 })
}

/// <https://tc39.es/ecma262/#sec-reflect.apply>
fn apply(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [function, this, list] = vm.arguments(call);
    vm.require_callable(function)?;
    match plain_list(vm, list)? {
        Some(arguments) => vm.redirect_with_list(call, function, this, arguments, false),
        None => finish_in(vm, call, Helper::FunctionApply, &[function, this, list]),
    }
}

/// <https://tc39.es/ecma262/#sec-reflect.construct>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ([function, list], new_target) = (vm.arguments(call), or_target(vm, call, 2));
    if let Some(other) = [function, new_target].into_iter().find(|value| !value.is_constructor()) {
        return Err(vm.is_not(other, "a constructor"));
    }
    match plain_list(vm, list)? {
        Some(arguments) => vm.redirect_with_list(call, function, new_target, arguments, true),
        None => finish_in(vm, call, Helper::FunctionConstruct, &[function, new_target, list]),
    }
}

/// <https://tc39.es/ecma262/#sec-reflect.defineproperty>
fn define_property(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = target_and_key(vm, call)?;
    let descriptor = vm.to_descriptor(vm.arg(call, 2))?;
    if object.is_proxy() {
        let (key, descriptor) = (vm.key_to_value(key), vm.descriptor_record(&descriptor).into());
        return finish_in(
            vm,
            call,
            Helper::ProxyDefineOwnProperty,
            &[object.into(), key, descriptor],
        );
    }
    Ok(vm.define_own_property(object, key, &descriptor)?.into())
}

/// <https://tc39.es/ecma262/#sec-reflect.deleteproperty>
fn delete_property(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = target_and_key(vm, call)?;
    let step = vm.delete_step(object, key, OnFailure::ReturnFalse)?;
    vm.finish_with(call, step)
}

/// <https://tc39.es/ecma262/#sec-reflect.get>
fn get(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = target_and_key(vm, call)?;
    let step = vm.get_step(object, key, or_target(vm, call, 2))?;
    vm.finish_with(call, step)
}

/// <https://tc39.es/ecma262/#sec-reflect.getownpropertydescriptor>
fn get_own_property_descriptor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    target(vm, call)?;
    object::get_own_property_descriptor(vm, call)
}

/// <https://tc39.es/ecma262/#sec-reflect.getprototypeof>
fn get_prototype_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = target(vm, call)?;
    object::prototype_of(vm, call, object.into())
}

/// <https://tc39.es/ecma262/#sec-reflect.has>
fn has(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = target_and_key(vm, call)?;
    let step = vm.has_step(object, key);
    vm.finish_with(call, step)
}

/// <https://tc39.es/ecma262/#sec-reflect.isextensible>
fn is_extensible(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match target(vm, call)? {
        proxy if proxy.is_proxy() => {
            finish_in(vm, call, Helper::ProxyIsExtensible, &[proxy.into()])
        }
        object => Ok(object.is_extensible().into()),
    }
}

/// <https://tc39.es/ecma262/#sec-reflect.ownkeys>
fn own_keys(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = target(vm, call)?;
    if object.is_proxy() {
        return finish_in(vm, call, Helper::ProxyOwnKeys, &[object.into()]);
    }
    let keys = vm.own_keys(object)?;
    object::collect_keys(vm, &keys, |vm, key| Ok(Some(vm.key_to_value(key))))
}

/// <https://tc39.es/ecma262/#sec-reflect.preventextensions>
fn prevent_extensions(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match target(vm, call)? {
        proxy if proxy.is_proxy() => {
            finish_in(vm, call, Helper::ProxyPreventExtensions, &[proxy.into()])
        }
        object => Ok(vm.prevent_extensions(object)?.into()),
    }
}

/// <https://tc39.es/ecma262/#sec-reflect.set>
fn set(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = target_and_key(vm, call)?;
    let (value, receiver) = (vm.arg(call, 2), or_target(vm, call, 3));
    let step = vm.set_step(object, key, value, receiver, OnFailure::ReturnFalse)?;
    vm.finish_with(call, step)
}

/// <https://tc39.es/ecma262/#sec-reflect.setprototypeof>
fn set_prototype_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, prototype) = (target(vm, call)?, object::require_prototype(vm, vm.arg(call, 1))?);
    if object.is_proxy() {
        return finish_in(
            vm,
            call,
            Helper::ProxySetPrototypeOf,
            &[object.into(), prototype.into()],
        );
    }
    Ok(vm.set_prototype_of(object, prototype)?.into())
}
