//! `JSON`. Parsing and serializing keep their own stacks, so nesting costs no native stack.

pub mod parse;
pub mod paused;
mod quote;
pub mod stringify;

pub use stringify::stringify;

use self::parse::{Outcome, Progress};
use super::prelude::*;
use crate::value::number::is_whitespace;

pub static INTRINSICS: &[Member] = &[
    method("$jsonKeys", 1, keys),
    method("$jsonParse", 1, parse_once),
    method("$jsonParseMore", 1, paused::resume),
    method("$jsonResume", 2, stringify::resume),
    method("$jsonStore", 3, store),
    method("$jsonText", 1, stringify::text),
];

pub static NAMESPACE: Intrinsic = Intrinsic::object(&[
    method("isRawJSON", 1, |vm, call| Ok(vm.arg(call, 0).downcast::<RawJson>().is_some().into())),
    method("parse", 2, parse),
    method("rawJSON", 1, raw_json),
    method("stringify", 3, stringify),
    tag("JSON"),
]);

/// The `[[IsRawJSON]]` slot, with the text.
#[derive(Trace, Saved)]
#[trace(name = "RawJSON")]
pub struct RawJson(Str);

impl Payload for RawJson {
    const CLASS: &'static str = "Object";
}

/// <https://tc39.es/ecma262/#sec-json.parse>
pub fn parse(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.retry_if_refused(call, parse_once)
}

fn parse_once(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, reviver) = (vm.to_string(vm.arg(call, 0))?, vm.arg(call, 1));
    let progress = Progress::new(vm, text, reviver.is_callable());
    match parse::proceed(vm, progress, true)? {
        Outcome::Parsed(node) if reviver.is_callable() => {
            vm.continue_with(call, Helper::JsonReviveRoot, vm.this(call), &[node, reviver])
        }
        Outcome::Parsed(value) => Ok(value),
        Outcome::Paused(progress) => paused::begin(vm, call, progress, reviver),
    }
}

/// <https://tc39.es/ecma262/#sec-json.rawjson>
fn raw_json(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.to_string(vm.arg(call, 0))?;
    let is_padded = [0, text.len().wrapping_sub(1)]
        .into_iter()
        .any(|end| text.unit(end).is_some_and(is_whitespace));
    if is_padded || parse::parse(vm, text)?.is_object() {
        return Err(vm.syntax_error(
            "JSON.rawJSON takes the text of one primitive, with no space around it",
        ));
    }
    let (shape, key) = (Shape::root(vm, None, Family::Plain), vm.key("rawJSON"));
    let raw = Instance::new(vm, shape, RawJson(text)).object();
    raw.add_property(vm, key, Property::new(text.into(), Attributes::ALL));
    raw.restrict(vm, Integrity::Frozen);
    Ok(raw.into())
}

/// An object's own enumerable string keys, as an array that must not be changed.
fn enumerable_keys(vm: &mut Vm, object: Object) -> JsResult<Object> {
    vm.materialize(object);
    if let Some(keys) = vm.cached_enumerable_keys(object) {
        return Ok(keys);
    }
    let keys = vm.new_array(&[]);
    for key in vm.own_keys(object)?.into_iter().filter(|key| !key.is_symbol()) {
        if vm.get_own_property(object, key)?.is_some_and(Property::is_enumerable) {
            vm.push_new(keys, key.value())?;
        }
    }
    Ok(keys)
}

/// `$jsonKeys(object)`. An index is a number.
fn keys(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = vm.require_object(vm.arg(call, 0))?;
    enumerable_keys(vm, object).map(Value::from)
}

/// `$jsonStore(holder, key, value)` stores what a reviver returned, if the holder allows it.
fn store(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [holder, key, value] = vm.arguments(call);
    let (holder, key) = (vm.require_object(holder)?, vm.to_property_key(key)?);
    if value.is_undefined() {
        let step = vm.delete_step(holder, key, OnFailure::ReturnFalse)?;
        return vm.finish_with(call, step);
    }
    vm.define_own_property(holder, key, &Descriptor::data(value, Attributes::ALL)).map(Value::from)
}
