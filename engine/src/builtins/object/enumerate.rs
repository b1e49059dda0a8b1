//! The functions of `Object` that go through all of an object's own keys.

use super::finish_in;
use crate::builtins::prelude::*;

/// An array of what `item` makes of each key, where it makes anything.
pub fn collect(
    vm: &mut Vm,
    keys: &[Key],
    mut item: impl FnMut(&mut Vm, Key) -> JsResult<Option<Value>>,
) -> JsResult<Value> {
    let array = vm.new_array(&[]);
    array.reserve_elements(vm, keys.len())?;
    for &key in keys {
        if let Some(value) = item(vm, key)? {
            array.push_element(vm, value)?;
        }
        // The items are small cells, which would overdraw the limit unchecked.
        vm.reserve(array.dense_length())?;
        vm.poll()?;
    }
    Ok(array.into())
}

/// `[[GetOwnProperty]]` of anything but a Proxy, without formatting a `stack` that is not wanted.
pub fn own_attributes(vm: &mut Vm, object: Object, key: Key) -> JsResult<Option<Property>> {
    match object.shape().family() {
        Family::Namespace => vm.own_property(object, key),
        _ => Ok(vm.find_own(object, key)),
    }
}

fn own_keys(vm: &mut Vm, call: Call, symbols: bool) -> JsResult<Value> {
    let object = vm.to_object(vm.arg(call, 0))?;
    if object.is_proxy() {
        return finish_in(vm, call, Helper::ObjectOwnKeysOnProxy, &[object.into(), symbols.into()]);
    }
    let keys = vm.own_keys(object)?;
    collect(vm, &keys, |vm, key| Ok((key.is_symbol() == symbols).then(|| vm.key_to_value(key))))
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertynames>
pub fn own_names(vm: &mut Vm, call: Call) -> JsResult<Value> {
    own_keys(vm, call, false)
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertysymbols>
pub fn own_symbols(vm: &mut Vm, call: Call) -> JsResult<Value> {
    own_keys(vm, call, true)
}

/// <https://tc39.es/ecma262/#sec-object.keys>
pub fn keys(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = vm.to_object(vm.arg(call, 0))?;
    if object.is_proxy() {
        return vm.continue_in(call, Helper::ObjectKeys);
    } else if object.shape().family() == Family::Plain
        && let Some(keys) = vm.cached_enumerable_keys(object)
    {
        return vm.copy_of_array(keys).map(Value::from);
    }
    let keys = vm.own_keys(object)?;
    collect(vm, &keys, |vm, key| {
        let is_listed = !key.is_symbol()
            && own_attributes(vm, object, key)?.is_some_and(Property::is_enumerable);
        Ok(is_listed.then(|| vm.key_to_value(key)))
    })
}

/// Whether reading its enumerable properties may run a script.
fn has_getters(vm: &mut Vm, object: Object) -> bool {
    vm.materialize(object);
    let is_computed = |of: Attributes| of.has(Attributes::ENUMERABLE) && !of.is_plainly_readable();
    object.is_proxy() || object.shape().entries().any(|(.., attributes)| is_computed(attributes))
}

/// The value of an enumerable property, of an object without getters.
fn enumerable_value(vm: &mut Vm, object: Object, key: Key) -> Option<Value> {
    vm.find_own(object, key).filter(|found| found.is_enumerable()).map(|found| found.value)
}

/// <https://tc39.es/ecma262/#sec-enumerableownproperties>
fn enumerate(
    vm: &mut Vm,
    call: Call,
    with_getters: Helper,
    item: impl Fn(&mut Vm, Key, Value) -> Value,
) -> JsResult<Value> {
    let object = vm.to_object(vm.arg(call, 0))?;
    if has_getters(vm, object) {
        return vm.continue_in(call, with_getters);
    }
    let keys = vm.own_keys(object)?;
    collect(vm, &keys, |vm, key| {
        let value = enumerable_value(vm, object, key).filter(|_| !key.is_symbol());
        Ok(value.map(|value| item(vm, key, value)))
    })
}

pub fn values(vm: &mut Vm, call: Call) -> JsResult<Value> {
    enumerate(vm, call, Helper::ObjectValues, |_, _, value| value)
}

pub fn entries(vm: &mut Vm, call: Call) -> JsResult<Value> {
    enumerate(vm, call, Helper::ObjectEntries, |vm, key, value| {
        let key = vm.key_to_value(key);
        vm.new_array(&[key, value]).into()
    })
}

/// <https://tc39.es/ecma262/#sec-object.assign>
pub fn assign(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let target = vm.to_object(vm.arg(call, 0))?;
    for position in 1..call.argc() {
        let source = vm.counted_arg(call, position)?;
        if source.is_nullish() {
            continue;
        }
        let source = vm.to_object(source)?;
        let keys_left = match has_getters(vm, source) {
            true => Some(Value::UNDEFINED),
            false => assign_until_setter(vm, target, source)?,
        };
        if let Some(keys) = keys_left {
            let sources = vm.rest_array(call, position)?.into();
            let arguments = [target.into(), sources, keys];
            return vm.continue_with(call, Helper::ObjectAssign, vm.this(call), &arguments);
        }
    }
    Ok(target.into())
}

/// Returns the keys that are left as a list, if a store takes a call.
fn assign_until_setter(vm: &mut Vm, target: Object, source: Object) -> JsResult<Option<Value>> {
    let keys = vm.own_keys(source)?;
    for (position, &key) in keys.iter().enumerate() {
        if let Some(value) = enumerable_value(vm, source, key)
            && let Step::Call(_) =
                vm.set_step(target, key, value, target.into(), OnFailure::Throw)?
        {
            let spell = |vm: &mut Vm, key| Ok(Some(vm.key_to_value(key)));
            return collect(vm, &keys[position..], spell).map(Some);
        }
        vm.poll()?;
    }
    Ok(None)
}
