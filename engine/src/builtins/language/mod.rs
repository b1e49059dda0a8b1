//! The Rust intrinsics that compiled code and all self-hosted code share. The `compiler` module has their contracts.

mod classes;
mod coroutines;

use super::prelude::*;

macro_rules! symbol {
    ($name:literal, $field:ident) => {
        computed($name, |vm| vm.symbols.$field.value())
    };
}

pub static INTRINSICS: &[Member] = &[
    method("$makeClass", 3, classes::make_class),
    method("$defineMethod", 5, classes::define_method),
    method("$setFunctionName", 3, classes::set_function_name),
    method("$setLiteralPrototype", 2, classes::set_literal_prototype),
    method("$copyDataProperties", 3, classes::copy_data_properties),
    method("$newBareObject", 0, |vm, _| Ok(vm.new_object_from(None).into())),
    method("$createFrom", 1, |vm, call| {
        let prototype = vm.arg(call, 0).as_object();
        Ok(vm.new_object_from(prototype).into())
    }),
    method("$coroutineData", 1, coroutines::data),
    method("$setCoroutineData", 2, coroutines::set_data),
    method("$resume", 3, coroutines::resume),
    method("$newPromise", 0, |vm, _| Ok(vm.new_promise().into())),
    method("$resolvePromise", 2, coroutines::resolve),
    method("$resolveWithThen", 3, coroutines::resolve_with_then),
    method("$rejectPromise", 2, coroutines::reject),
    method("$promiseResolve", 1, coroutines::promise_resolve),
    method("$hasPromiseSlots", 1, |vm, call| {
        Ok(vm.arg(call, 0).downcast::<Promise>().is_some().into())
    }),
    method("$performThen", 4, coroutines::perform_then),
    method("$iteratorResult", 2, |vm, call| {
        Ok(vm.iterator_result(vm.arg(call, 0), vm.arg(call, 1).is_truthy()))
    }),
    method("$isConstructor", 1, |vm, call| Ok(vm.arg(call, 0).is_constructor().into())),
    method("$isArray", 1, |vm, call| vm.is_array(vm.arg(call, 0)).map(Value::from)),
    method("$isProxy", 1, |vm, call| Ok(vm.arg(call, 0).as_proxy().is_some().into())),
    method("$toLength", 1, |vm, call| {
        on_primitive(vm, call, |vm, value| vm.to_length(value).map(Value::from))
    }),
    method("$toInteger", 1, |vm, call| {
        on_primitive(vm, call, |vm, value| vm.to_integer_or_infinity(value).map(Value::from))
    }),
    method("$sameValue", 2, |vm, call| {
        vm.same_value(vm.arg(call, 0), vm.arg(call, 1)).map(Value::from)
    }),
    method("$show", 1, |vm, call| {
        let shown = vm.show(vm.arg(call, 0));
        Ok(vm.string(&shown).into())
    }),
    method("$prototypeOf", 1, prototype_of),
    method("$ownKeys", 1, own_keys),
    method("$isEnumerable", 2, is_enumerable),
    method("$hasInstance", 2, |vm, call| {
        vm.has_instance_step(vm.arg(call, 0), vm.arg(call, 1))
            .and_then(|step| vm.finish_with(call, step))
    }),
    method("$poll", 0, |vm, _| vm.poll().map(|()| Value::UNDEFINED)),
    symbol!("$symbolAsyncDispose", async_dispose),
    symbol!("$symbolAsyncIterator", async_iterator),
    symbol!("$symbolDispose", dispose),
    symbol!("$symbolHasInstance", has_instance),
    symbol!("$symbolIsConcatSpreadable", is_concat_spreadable),
    symbol!("$symbolIterator", iterator),
    symbol!("$symbolMatch", match_),
    symbol!("$symbolMatchAll", match_all),
    symbol!("$symbolReplace", replace),
    symbol!("$symbolSearch", search),
    symbol!("$symbolSpecies", species),
    symbol!("$symbolSplit", split),
    symbol!("$symbolToPrimitive", to_primitive),
    symbol!("$symbolToStringTag", to_string_tag),
    symbol!("$symbolUnscopables", unscopables),
];

/// Converts the first argument. An object is made primitive by a helper, which calls the native again.
#[inline(always)]
fn on_primitive(
    vm: &mut Vm,
    call: Call,
    convert: fn(&mut Vm, Value) -> JsResult<Value>,
) -> JsResult<Value> {
    match vm.arg(call, 0) {
        object if object.is_object() => {
            vm.continue_with(call, Helper::WithPrimitiveNumber, vm.callee(call).into(), &[object])
        }
        primitive => convert(vm, primitive),
    }
}

fn prototype_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = vm.require_object(vm.arg(call, 0))?;
    if object.is_proxy() {
        vm.continue_in(call, Helper::ProxyGetPrototypeOf)
    } else {
        Ok(object.prototype().into())
    }
}

fn own_keys(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = vm.require_object(vm.arg(call, 0))?;
    if object.is_proxy() {
        return vm.continue_in(call, Helper::ProxyOwnKeys);
    }
    let keys = vm.own_keys(object)?;
    vm.reserve(keys.len().saturating_mul(48))?;
    let list = vm.new_array(&[]);
    list.reserve_elements(vm, keys.len())?;
    for key in keys {
        let key = vm.key_to_value(key);
        vm.push_new(list, key)?;
    }
    Ok(list.into())
}

fn is_enumerable(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = vm.require_object(vm.arg(call, 0))?;
    if object.is_proxy() {
        return vm.continue_in(call, Helper::IsEnumerableInProxy);
    }
    let key = vm.to_property_key(vm.arg(call, 1))?;
    Ok(vm.own_property(object, key)?.map_or(Value::UNDEFINED, |own| own.is_enumerable().into()))
}
