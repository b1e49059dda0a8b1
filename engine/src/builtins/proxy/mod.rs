//! `Proxy`. Its internal methods are in `proxy.js`, and these are the intrinsics that they need.

use super::object::finish_in;
use super::prelude::*;
use crate::vm::TrustedHandler;

pub static CONSTRUCTOR: Intrinsic =
    Intrinsic::function(Native::new("Proxy", 2, construct).with_role(Role::Constructor))
        .with_members(&[method("revocable", 2, revocable)]);

pub static INTRINSICS: &[Member] = &[
    method("$completeDescriptor", 1, complete_descriptor),
    method("$fixedProperty", 2, |vm, call| {
        own_property(vm, call, Helper::ProxyFixedProperty, |it| {
            !it.is_configurable() && !it.is_writable()
        })
    }),
    method("$getOwnProperty", 2, |vm, call| {
        own_property(vm, call, Helper::ProxyGetOwnProperty, |_| true)
    }),
    method("$isCompatible", 3, is_compatible),
    method("$isTrustedHandler", 1, |vm, call| {
        Ok(vm.arg(call, 0).downcast::<TrustedHandler>().is_some().into())
    }),
    method("$permanentProperty", 2, |vm, call| {
        own_property(vm, call, Helper::ProxyPermanentProperty, |it| !it.is_configurable())
    }),
    method("$proxyHandler", 1, |vm, call| Ok(parts(vm, call)?[1].into())),
    method("$proxyTarget", 2, |vm, call| Ok(parts(vm, call)?[0].into())),
    method("$toDescriptor", 1, to_descriptor),
];

/// <https://tc39.es/ecma262/#sec-proxycreate>
fn create(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [Some(target), Some(handler)] = vm.arguments(call).map(Value::as_object) else {
        return Err(vm.type_error("Cannot create proxy with a non-object as target or handler"));
    };
    let shape = Shape::root(vm, None, Family::Proxy);
    Ok(Proxy::new(vm, shape, target, handler, Value::from(target).is_constructor()).into())
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    create(vm, call)
}

pub static REVOKE: Native = Native::new("", 0, |vm, call| {
    vm.callee(call).data.as_proxy().and_then(|proxy| proxy.parts.take());
    Ok(Value::UNDEFINED)
});

/// <https://tc39.es/ecma262/#sec-proxy.revocable>
fn revocable(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let proxy = create(vm, call)?;
    let (keys, revoke) = ([vm.key("proxy"), vm.key("revoke")], vm.new_native(&REVOKE, proxy));
    Ok(vm.new_record(keys, [proxy, revoke.into()]).into())
}

/// The target and handler of the first argument. The second is the trap, for the error to name.
#[inline]
fn parts(vm: &mut Vm, call: Call) -> JsResult<[Object; 2]> {
    let parts = vm.arg(call, 0).as_proxy().and_then(|proxy| proxy.parts.get());
    parts.ok_or_else(|| {
        let trap = vm.arg(call, 1).as_flat_string().unwrap_or(vm.empty_string());
        vm.type_error(format_args!("Cannot perform '{trap}' on a proxy that has been revoked"))
    })
}

/// `[[GetOwnProperty]]`, as a record. Most invariants bind few properties, so those that are not
/// `wanted` count as absent. `method` does the same for a Proxy.
#[inline]
fn own_property(
    vm: &mut Vm,
    call: Call,
    method: Helper,
    wanted: impl Fn(Property) -> bool,
) -> JsResult<Value> {
    let (object, key) = (vm.to_object(vm.arg(call, 0))?, vm.to_property_key(vm.arg(call, 1))?);
    if object.is_proxy() {
        let key = vm.key_to_value(key);
        return finish_in(vm, call, method, &[object.into(), key]);
    }
    Ok(match vm.own_property(object, key)? {
        Some(property) if wanted(property) => vm.descriptor_record(&property.into()).into(),
        _ => Value::UNDEFINED,
    })
}

/// ToPropertyDescriptor, as a record.
fn to_descriptor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let descriptor = vm.to_descriptor(vm.arg(call, 0))?;
    Ok(vm.descriptor_record(&descriptor).into())
}

fn to_property(vm: &mut Vm, descriptor: Value) -> JsResult<Property> {
    Ok(vm.to_descriptor(descriptor)?.apply(vm, None))
}

/// ToPropertyDescriptor and CompletePropertyDescriptor, as a record.
fn complete_descriptor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let property = to_property(vm, vm.arg(call, 0))?;
    Ok(vm.descriptor_record(&property.into()).into())
}

/// <https://tc39.es/ecma262/#sec-iscompatiblepropertydescriptor>
fn is_compatible(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [extensible, wanted, current] = vm.arguments(call);
    let wanted = vm.to_descriptor(wanted)?;
    let current = current.defined().map(|current| to_property(vm, current)).transpose()?;
    Ok(vm.is_compatible(extensible.is_truthy(), &wanted, current)?.into())
}
