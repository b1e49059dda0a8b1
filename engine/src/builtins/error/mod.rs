//! `Error` and its kinds, with V8's extensions for traces.

pub mod call_site;
mod stack;
mod trace_line;

pub use stack::format_stack;

use super::prelude::*;

pub static ERROR: Intrinsic = Intrinsic::constructor(
    "Error",
    1,
    |vm, call| construct(vm, call, &PROTOTYPE),
    &PROTOTYPE,
    &[
        method("isError", 1, |vm, call| {
            Ok(vm.arg(call, 0).downcast::<ErrorData>().is_some().into())
        }),
        method("captureStackTrace", 2, stack::capture_stack_trace),
        constant("stackTraceLimit", DEFAULT_TRACE_LIMIT as f64).with_attributes(Attributes::HIDDEN),
    ],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &ERROR),
    text("name", "Error"),
    text("message", ""),
    hosted("toString", 0, Helper::ErrorToString),
]);

macro_rules! error_kinds {
    ($($name:literal, $length:literal, $construct:ident: $constructor:ident, $prototype:ident;)*) => {$(
        pub static $constructor: Intrinsic = Intrinsic::constructor(
            $name,
            $length,
            |vm, call| $construct(vm, call, &$prototype),
            &$prototype,
            &[],
        )
        .inheriting(&ERROR);

        pub static $prototype: Intrinsic = Intrinsic::object(&[
            alias("constructor", &$constructor),
            text("name", $name),
            text("message", ""),
        ])
        .inheriting(&PROTOTYPE);
    )*};
}

error_kinds! {
    "AggregateError", 2, aggregate: AGGREGATE_ERROR, AGGREGATE_PROTOTYPE;
    "EvalError", 1, construct: EVAL_ERROR, EVAL_PROTOTYPE;
    "RangeError", 1, construct: RANGE_ERROR, RANGE_PROTOTYPE;
    "ReferenceError", 1, construct: REFERENCE_ERROR, REFERENCE_PROTOTYPE;
    "SuppressedError", 3, suppress: SUPPRESSED_ERROR, SUPPRESSED_PROTOTYPE;
    "SyntaxError", 1, construct: SYNTAX_ERROR, SYNTAX_PROTOTYPE;
    "TypeError", 1, construct: TYPE_ERROR, TYPE_PROTOTYPE;
    "URIError", 1, construct: URI_ERROR, URI_PROTOTYPE;
}

/// In the order of `ErrorKind`.
pub const PROTOTYPES: [&Intrinsic; 7] = [
    &PROTOTYPE,
    &EVAL_PROTOTYPE,
    &RANGE_PROTOTYPE,
    &REFERENCE_PROTOTYPE,
    &SYNTAX_PROTOTYPE,
    &TYPE_PROTOTYPE,
    &URI_PROTOTYPE,
];

/// The steps that all the constructors share.
fn create(
    vm: &mut Vm,
    call: Call,
    prototype: &'static Intrinsic,
    [message, options]: [Value; 2],
) -> JsResult<Object> {
    let (callee, new_target) = (vm.callee(call).into(), vm.this(call));
    let prototype = vm.prototype_for(vm.new_target(call), prototype)?;
    let message = message.defined().map(|message| vm.to_string(message)).transpose()?;
    let error = vm.new_error_object(prototype, message);
    if let Some(options) = options.as_object() {
        let key = vm.key("cause");
        if vm.has_property(options, key)? {
            let cause = vm.get(options, key)?;
            add_hidden(vm, error, "cause", cause);
        }
    }
    // The trace starts where the error was asked for, outside the constructors of subclasses.
    let is_constructing = vm
        .call_sites()
        .take_while(|site| site.is_constructor)
        .any(|site| site.callee == new_target);
    vm.capture_stack(error, Some(if is_constructing { new_target } else { callee }));
    Ok(error)
}

fn add_hidden(vm: &mut Vm, error: Object, key: &str, value: Value) {
    let key = vm.key(key);
    error.add_property(vm, key, Property::new(value, Attributes::HIDDEN));
}

/// <https://tc39.es/ecma262/#sec-error-message>
fn construct(vm: &mut Vm, call: Call, prototype: &'static Intrinsic) -> JsResult<Value> {
    create(vm, call, prototype, vm.arguments(call)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-aggregate-error>
fn aggregate(vm: &mut Vm, call: Call, prototype: &'static Intrinsic) -> JsResult<Value> {
    let [errors, message, options] = vm.arguments(call);
    let error = create(vm, call, prototype, [message, options])?;
    add_hidden(vm, error, "errors", Value::UNDEFINED);
    vm.continue_with(call, Helper::ErrorAggregate, vm.this(call), &[error.into(), errors])
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-suppressederror>
fn suppress(vm: &mut Vm, call: Call, prototype: &'static Intrinsic) -> JsResult<Value> {
    let [latest, suppressed, message] = vm.arguments(call);
    let error = create(vm, call, prototype, [message, Value::UNDEFINED])?;
    add_hidden(vm, error, "error", latest);
    add_hidden(vm, error, "suppressed", suppressed);
    Ok(error.into())
}
