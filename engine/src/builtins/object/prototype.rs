//! `Object.prototype`.

use super::enumerate::own_attributes;
use super::{CONSTRUCTOR, change_prototype, finish_in, has_own_key, prototype_of};
use crate::builtins::prelude::*;
use crate::object::Family;

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    hosted("__defineGetter__", 2, Helper::ObjectDefineGetter),
    hosted("__defineSetter__", 2, Helper::ObjectDefineSetter),
    method("hasOwnProperty", 1, has_own_property),
    hosted("__lookupGetter__", 1, Helper::ObjectLookupGetter),
    hosted("__lookupSetter__", 1, Helper::ObjectLookupSetter),
    method("isPrototypeOf", 1, is_prototype_of),
    method("propertyIsEnumerable", 1, property_is_enumerable),
    method("toString", 0, to_string),
    method("valueOf", 0, |vm, call| Ok(vm.to_object(vm.this(call))?.into())),
    accessor(|vm, call| prototype_of(vm, call, vm.this(call)), &setter("__proto__", set_proto)),
    hosted("toLocaleString", 0, Helper::ObjectToLocaleString),
])
.without_prototype();

/// <https://tc39.es/ecma262/#sec-object.prototype.hasownproperty>
fn has_own_property(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if let Some(object) = vm.this(call).as_object()
        && object.shape().family() == Family::Plain
        && let Some(key) = Key::known_name(vm.arg(call, 0))
    {
        return Ok(object.shape().find(key).is_some().into());
    }
    let (key, object) = (vm.to_property_key(vm.arg(call, 0))?, vm.to_object(vm.this(call))?);
    has_own_key(vm, call, object, key)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.isprototypeof>
fn is_prototype_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(mut object) = vm.arg(call, 0).as_object() else { return Ok(Value::FALSE) };
    let prototype = vm.to_object(vm.this(call))?;
    while !object.is_proxy() {
        match object.prototype() {
            Some(parent) if parent != prototype => object = parent,
            parent => return Ok(parent.is_some().into()),
        }
        vm.poll()?;
    }
    finish_in(vm, call, Helper::ObjectInheritsFrom, &[object.into(), prototype.into()])
}

/// <https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable>
fn property_is_enumerable(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (key, object) = (vm.to_property_key(vm.arg(call, 0))?, vm.to_object(vm.this(call))?);
    if object.is_proxy() {
        let key = vm.key_to_value(key);
        return finish_in(vm, call, Helper::ObjectIsEnumerableOnProxy, &[object.into(), key]);
    }
    Ok(own_attributes(vm, object, key)?.is_some_and(Property::is_enumerable).into())
}

/// What `toString` gives in the absence of a `Symbol.toStringTag`.
fn untagged_text(vm: &mut Vm, value: Value) -> JsResult<&'static str> {
    let primitive = value.downcast::<Wrapper>().map_or(value, |wrapper| wrapper.get(vm).0);
    Ok(match value.as_object().and_then(Object::class_name) {
        Some("Arguments") => "[object Arguments]",
        Some("Date") => "[object Date]",
        Some("Error") => "[object Error]",
        Some("RegExp") => "[object RegExp]",
        _ if vm.is_array(value)? => "[object Array]",
        _ if value.is_callable() => "[object Function]",
        _ if value.is_undefined() => "[object Undefined]",
        _ if value.is_null() => "[object Null]",
        _ if primitive.is_string() => "[object String]",
        _ if primitive.is_number() => "[object Number]",
        _ if primitive.as_boolean().is_some() => "[object Boolean]",
        _ => "[object Object]",
    })
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tostring>
pub(super) fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = vm.this(call);
    let untagged = untagged_text(vm, this)?;
    let untagged = vm.intern(Units::Latin1(untagged.as_bytes())).into();
    if this.is_nullish() {
        return Ok(untagged);
    }
    match vm.get_value_step(this, vm.symbols.to_string_tag)? {
        Step::Done(tag) if tag.is_string() => {
            let (tag, mut text) = (vm.to_string(tag)?, StringBuilder::with_capacity(32));
            vm.check_string_length(tag.len())?;
            text.push_str("[object ");
            text.push(tag.units());
            text.push_str("]");
            vm.finish_string(&text)
        }
        Step::Done(_) => Ok(untagged),
        Step::Call(_) => vm.continue_with(call, Helper::ObjectToString, this, &[untagged]),
    }
}

/// <https://tc39.es/ecma262/#sec-set-object.prototype.__proto__>
fn set_proto(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, prototype) = (vm.this(call), vm.arg(call, 0));
    if this.is_nullish() {
        return Err(vm.type_error("set Object.prototype.__proto__ called on null or undefined"));
    } else if !prototype.is_object() && !prototype.is_null() {
        return Ok(Value::UNDEFINED);
    }
    change_prototype(vm, call, this, prototype.as_object(), Value::UNDEFINED)
}
