//! Preventing extensions, sealing and freezing.

use super::enumerate::own_attributes;
use super::finish_in;
use crate::builtins::prelude::*;
use crate::heap::flag;

/// <https://tc39.es/ecma262/#sec-object.isextensible>
pub fn is_extensible(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match vm.arg(call, 0).as_object() {
        Some(proxy) if proxy.is_proxy() => {
            finish_in(vm, call, Helper::ProxyIsExtensible, &[proxy.into()])
        }
        object => Ok(object.is_some_and(Object::is_extensible).into()),
    }
}

/// <https://tc39.es/ecma262/#sec-object.preventextensions>
pub fn prevent_extensions(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = vm.arg(call, 0);
    match value.as_object() {
        Some(object) if object.is_proxy() || !vm.prevent_extensions(object)? => {
            finish_in(vm, call, Helper::ObjectPreventExtensions, &[value])
        }
        _ => Ok(value),
    }
}

/// <https://tc39.es/ecma262/#sec-setintegritylevel>
pub fn restrict(vm: &mut Vm, call: Call, level: Integrity) -> JsResult<Value> {
    let value = vm.arg(call, 0);
    let Some(object) = value.as_object().filter(|object| !object.has(flag::FROZEN)) else {
        return Ok(value);
    };
    vm.materialize(object);
    if !matches!(object.shape().family(), Family::Plain | Family::Array) {
        return finish_in(
            vm,
            call,
            Helper::ObjectRestrict,
            &[value, (level == Integrity::Frozen).into()],
        );
    }
    vm.work(object.shape().len())?;
    object.restrict(vm, level);
    Ok(value)
}

/// <https://tc39.es/ecma262/#sec-testintegritylevel>
pub fn test(vm: &mut Vm, call: Call, level: Integrity) -> JsResult<Value> {
    let (value, frozen) = (vm.arg(call, 0), level == Integrity::Frozen);
    let mark = if frozen { flag::FROZEN } else { flag::SEALED };
    let Some(object) = value.as_object().filter(|object| !object.has(mark)) else {
        return Ok(Value::TRUE);
    };
    if object.is_proxy() {
        return finish_in(vm, call, Helper::ObjectIsRestricted, &[value, frozen.into()]);
    } else if object.is_extensible() {
        return Ok(Value::FALSE);
    }
    let is_open = |found: Property| found.is_configurable() || (frozen && found.is_writable());
    for key in vm.own_keys(object)? {
        if own_attributes(vm, object, key)?.is_some_and(is_open) {
            return Ok(Value::FALSE);
        }
        vm.poll()?;
    }
    Ok(Value::TRUE)
}
