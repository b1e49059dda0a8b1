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
    if object.is_simple() {
        let (array, shape) = (vm.new_array(&[]), object.shape());
        array.reserve_elements(vm, shape.len())?;
        for (slot, key, _) in shape.entries() {
            let item = item(vm, key, object.slot(slot));
            array.push_element(vm, item)?;
        }
        vm.work(64 * shape.len())?;
        return Ok(array.into());
    } else if has_getters(vm, object) {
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
        if assign_simply(vm, target, source)? {
            continue;
        }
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

/// Whether no prototype of `object` can have a say in a store of `key`. It gives up on a long chain.
fn inherits_nothing_at(object: Object, key: Key) -> bool {
    let mut chain = std::iter::successors(object.prototype(), |holder| holder.prototype());
    let lacks = |shape: Shape| shape.family() == Family::Plain && shape.find(key).is_none();
    chain.by_ref().take(8).all(|holder| lacks(holder.shape())) && chain.next().is_none()
}

/// Assigns from a [simple](Object::is_simple) object for as long as each store is a plain one. Returns whether all were. If
/// not, no script can tell that the first ones are made again.
fn assign_simply(vm: &mut Vm, target: Object, source: Object) -> JsResult<bool> {
    let shape = source.shape();
    if !target.is_open() || !source.is_simple() {
        return Ok(false);
    }
    vm.work(64 * shape.len())?;
    if !shape.entries().all(|(_, key, _)| inherits_nothing_at(target, key)) {
        return Ok(false);
    } else if target.try_copy_properties(vm, source) {
        return Ok(true);
    }
    for (slot, key, _) in shape.entries() {
        match target.shape().find(key) {
            None => vm.create_data_property(target, key, source.slot(slot))?,
            Some((own, of)) if of.is_plainly_writable() => {
                target.set_slot(vm, own, source.slot(slot))
            }
            Some(_) => return Ok(false),
        }
    }
    Ok(true)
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
