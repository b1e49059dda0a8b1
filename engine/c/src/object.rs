//! Making the language's own objects, telling them apart, and what is done to one as a whole.

use crate::atom::Atom;
use crate::class::Instance;
use crate::context::Context;
use crate::pointer::{CText, array};
use crate::property::{JS_SetProperty, JS_SetPropertyStr};
use crate::string::new_string;
use crate::value::{JS_FreeValue, JSValue};
use cairn::foreign::Ref;
use std::ffi::c_int;

/// The name of an object's built-in class. An instance of one of C's has none.
pub fn class_of(value: JSValue) -> Option<&'static str> {
    value.object().filter(|object| object.contents::<Instance>().is_none())?.class()
}

macro_rules! class_tests {
    ($($function:ident $class:literal)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $function(value: JSValue) -> bool {
            class_of(value) == Some($class)
        }
    )*};
}

class_tests! {
    JS_IsArrayBuffer "ArrayBuffer"
    JS_IsAsyncFunction "AsyncFunction"
    JS_IsDataView "DataView"
    JS_IsDate "Date"
    JS_IsError "Error"
    JS_IsMap "Map"
    JS_IsPromise "Promise"
    JS_IsProxy "Proxy"
    JS_IsRegExp "RegExp"
    JS_IsSet "Set"
    JS_IsWeakMap "WeakMap"
    JS_IsWeakRef "WeakRef"
    JS_IsWeakSet "WeakSet"
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsArray(value: JSValue) -> bool {
    value.object().is_some_and(Ref::is_array)
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsFunction(_: Option<&Context>, value: JSValue) -> bool {
    value.object().is_some_and(Ref::is_callable)
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsConstructor(_: Option<&Context>, value: JSValue) -> bool {
    value.object().is_some_and(Ref::is_constructor)
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsInstanceOf(context: &Context, value: JSValue, class: JSValue) -> c_int {
    context.enter(|machine| machine.instance_of(value.get(), class.get()).map(c_int::from))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewObject(context: &Context) -> JSValue {
    context.produce(|machine| Ok(machine.new_object()))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewObjectProto(context: &Context, prototype: JSValue) -> JSValue {
    context.produce(|machine| Ok(machine.new_object_from(prototype.get())))
}

/// It consumes the values, whatever happens.
fn new_object_from<N: Copy>(
    context: &Context,
    (names, values): (&[N], &[JSValue]),
    set: impl Fn(JSValue, N, JSValue) -> c_int,
) -> JSValue {
    let mut object = JS_NewObject(context);
    for (&name, &value) in names.iter().zip(values) {
        if set(object, name, value) < 0 {
            JS_FreeValue(context, std::mem::replace(&mut object, JSValue::EXCEPTION));
        }
    }
    object
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewObjectFrom(
    context: &Context,
    count: c_int,
    names: *const Atom,
    values: *const JSValue,
) -> JSValue {
    // SAFETY: C's promise.
    let entries = unsafe { (array(names, count), array(values, count)) };
    new_object_from(context, entries, |object, name, value| {
        JS_SetProperty(context, object, name, value)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewObjectFromStr(
    context: &Context,
    count: c_int,
    names: *const CText<'_>,
    values: *const JSValue,
) -> JSValue {
    // SAFETY: C's promise.
    let entries = unsafe { (array(names, count), array(values, count)) };
    new_object_from(context, entries, |object, name, value| {
        JS_SetPropertyStr(context, object, name, value)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewArray(context: &Context) -> JSValue {
    context.produce(|machine| machine.new_array(&[]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewArrayFrom(
    context: &Context,
    count: c_int,
    values: *const JSValue,
) -> JSValue {
    // SAFETY: C's promise.
    let values = unsafe { array(values, count) };
    let elements: Vec<_> = values.iter().map(|value| value.get()).collect();
    let made = context.produce(|machine| machine.retrying(|machine| machine.new_array(&elements)));
    values.iter().rev().for_each(|&value| JS_FreeValue(context, value));
    made
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewDate(context: &Context, milliseconds: f64) -> JSValue {
    context.produce(|machine| context.construct_builtin(machine, "Date", &[milliseconds.into()]))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewProxy(context: &Context, target: JSValue, handler: JSValue) -> JSValue {
    context.produce(|machine| {
        context.construct_builtin(machine, "Proxy", &[target.get(), handler.get()])
    })
}

fn proxy_part(context: &Context, proxy: JSValue, index: usize) -> JSValue {
    context.produce(|machine| match JS_IsProxy(proxy) {
        true => Ok(machine.proxy_parts(proxy.get())?[index]),
        false => Err(machine.type_error("not a proxy")),
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetProxyTarget(context: &Context, proxy: JSValue) -> JSValue {
    proxy_part(context, proxy, 0)
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetProxyHandler(context: &Context, proxy: JSValue) -> JSValue {
    proxy_part(context, proxy, 1)
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToObject(context: &Context, value: JSValue) -> JSValue {
    context
        .produce(|machine| context.operand(machine, value).and_then(|value| machine.object(value)))
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToObjectString(context: &Context, value: JSValue) -> JSValue {
    context.produce(|machine| {
        let method = context.builtin(machine, "Object.prototype.toString");
        machine.call(method, value.get(), &[])
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetPrototype(context: &Context, value: JSValue) -> JSValue {
    context.produce(|machine| match context.operand(machine, value)? {
        Ref::UNDEFINED | Ref::NULL => Ok(Ref::NULL),
        value => machine.prototype(value),
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetFunctionProto(context: &Context) -> JSValue {
    context.produce(|machine| Ok(context.builtin(machine, "Function.prototype")))
}

/// Whether a built-in function's result is truthy, or -1.
fn ask(context: &Context, path: &'static str, arguments: &[Ref]) -> c_int {
    context.enter(|machine| Ok(context.call_builtin(machine, path, arguments)?.is_truthy().into()))
}

/// 1 once a built-in function has done its work, or -1.
fn perform(context: &Context, path: &'static str, arguments: &[Ref]) -> c_int {
    context.enter(|machine| context.call_builtin(machine, path, arguments).map(|_| 1))
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetPrototype(context: &Context, object: JSValue, prototype: JSValue) -> c_int {
    perform(context, "Object.setPrototypeOf", &[object.get(), prototype.get()])
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsExtensible(context: &Context, object: JSValue) -> c_int {
    ask(context, "Object.isExtensible", &[object.get()])
}

#[unsafe(no_mangle)]
extern "C" fn JS_PreventExtensions(context: &Context, object: JSValue) -> c_int {
    object.object().map_or(0, |object| ask(context, "Reflect.preventExtensions", &[object]))
}

#[unsafe(no_mangle)]
extern "C" fn JS_SealObject(context: &Context, object: JSValue) -> c_int {
    perform(context, "Object.seal", &[object.get()])
}

#[unsafe(no_mangle)]
extern "C" fn JS_FreezeObject(context: &Context, object: JSValue) -> c_int {
    perform(context, "Object.freeze", &[object.get()])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_ParseJSON(
    context: &Context,
    text: *const u8,
    length: usize,
    _file: CText<'_>,
) -> JSValue {
    // SAFETY: C's promise.
    let text = unsafe { array(text, length) };
    context.produce(|machine| {
        let text = machine.retrying(|machine| new_string(machine, text))?;
        context.call_builtin(machine, "JSON.parse", &[text])
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_JSONStringify(
    context: &Context,
    value: JSValue,
    replacer: JSValue,
    space: JSValue,
) -> JSValue {
    context.produce(|machine| {
        let arguments = [context.operand(machine, value)?, replacer.get(), space.get()];
        context.call_builtin(machine, "JSON.stringify", &arguments)
    })
}
