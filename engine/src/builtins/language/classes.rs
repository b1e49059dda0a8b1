//! What class definitions and object literals do besides storing values.

use crate::builtins::prelude::*;

pub fn make_class(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [constructor, parent, parent_prototype] = vm.arguments(call);
    let constructor = vm.require_object(constructor)?;
    let inherited = if call.argc() == 1 {
        vm.realm().object_shape.prototype()
    } else {
        parent_prototype.as_object()
    };
    if inherited.is_none() && !parent_prototype.is_null() {
        let shown = vm.show(parent_prototype);
        return Err(vm.type_error(format_args!(
            "Class extends value does not have valid prototype property {shown}"
        )));
    }
    let shape = Shape::dictionary(vm, inherited, Family::Plain);
    let prototype = Object::new(vm, shape, &[], 0);
    vm.store_own(
        prototype,
        vm.names.constructor,
        Property::new(constructor.into(), Attributes::HIDDEN),
    )?;
    if parent.is_object() {
        constructor.replace_prototype(vm, parent.as_object());
    }
    vm.store_own(
        constructor,
        vm.names.prototype,
        Property::new(prototype.into(), Attributes::NONE),
    )?;
    Ok(prototype.into())
}

pub fn define_method(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [object, key, function, kind, enumerable] = vm.arguments(call);
    let (object, key) = (vm.require_object(object)?, vm.to_property_key(key)?);
    let common = Descriptor {
        enumerable: Some(enumerable.is_truthy()),
        configurable: Some(true),
        ..Descriptor::default()
    };
    let descriptor = match kind.as_int() {
        Some(1) => Descriptor { get: Some(function), ..common },
        Some(2) => Descriptor { set: Some(function), ..common },
        _ => Descriptor { value: Some(function), writable: Some(true), ..common },
    };
    vm.define(object, key, &descriptor).map(|()| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-setfunctionname>
pub fn set_function_name(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [function, key, kind] = vm.arguments(call);
    let mut name = StringBuilder::default();
    name.push_str(["", "get ", "set "][kind.as_int().unwrap_or(0) as usize]);
    match key.as_symbol().map(|symbol| symbol.description) {
        Some(None) => {}
        Some(Some(description)) => [Units::Latin1(b"["), description.units(), Units::Latin1(b"]")]
            .into_iter()
            .for_each(|part| name.push(part)),
        None => name.push(vm.to_string(key)?.units()),
    }
    let (function, name) = (vm.require_object(function)?, vm.finish_string(&name)?);
    vm.define(function, vm.names.name, &Descriptor::data(name, Attributes::CONFIGURABLE))
        .map(|()| Value::UNDEFINED)
}

pub fn set_literal_prototype(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [object, prototype] = vm.arguments(call);
    if prototype.is_object() || prototype.is_null() {
        vm.require_object(object)?.replace_prototype(vm, prototype.as_object());
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-copydataproperties>
pub fn copy_data_properties(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [target, source, excluded] = vm.arguments(call);
    if source.is_nullish() {
        return Ok(target);
    }
    let (target, source) = (vm.require_object(target)?, vm.to_object(source)?);
    let shape = source.shape();
    if !excluded.is_object() && target.try_copy_properties(vm, source) {
        vm.work(64 + shape.len())?;
        return Ok(target.into());
    } else if shape.family() != Family::Plain
        || shape.entries().any(|(.., attributes)| !attributes.is_plainly_readable())
    {
        return vm.continue_with(
            call,
            Helper::CopyDataProperties,
            Value::UNDEFINED,
            &[target.into(), source.into(), excluded],
        );
    }
    let excluded = excluded.as_object().into_iter().flat_map(Object::dense_values);
    let excluded: Vec<Key> =
        excluded.map(|key| vm.to_property_key(key)).collect::<JsResult<_>>()?;
    if shape.is_dictionary() && shape.entries().any(|(_, key, _)| key.is_index()) {
        // Scattered integer keys will make the target a dictionary too.
        target.reserve_properties(vm, shape.len());
    }
    // The order of adding shows only among strings and among symbols, and the shape keeps those.
    for index in 0..source.dense_length() {
        vm.work(64 + excluded.len())?;
        let key = Key::index(index as u32);
        if let Some(value) = source.element(index).filter(|_| !excluded.contains(&key)) {
            vm.create_data_property(target, key, value)?;
        }
    }
    for (slot, key, attributes) in shape.entries() {
        vm.work(64 + excluded.len())?;
        if attributes.has(Attributes::ENUMERABLE) && !excluded.contains(&key) {
            vm.create_data_property(target, key, source.slot(slot))?;
        }
    }
    Ok(target.into())
}
