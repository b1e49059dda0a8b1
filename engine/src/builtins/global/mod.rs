//! The global object, and its functions.

mod escape;
mod parse;

use super::prelude::*;
use super::*;
use cairn_syntax::Goal;

pub static GLOBAL: Intrinsic = Intrinsic::object(&[
    computed("globalThis", |vm| vm.realm().global.into()),
    computed("undefined", |_| Value::UNDEFINED).with_attributes(Attributes::NONE),
    constant("Infinity", f64::INFINITY),
    constant("NaN", f64::NAN),
    method("decodeURI", 1, escape::decode_uri),
    method("decodeURIComponent", 1, escape::decode_uri_component),
    method("encodeURI", 1, escape::encode_uri),
    method("encodeURIComponent", 1, escape::encode_uri_component),
    method("escape", 1, escape::escape),
    alias("eval", &EVAL),
    method("isFinite", 1, |vm, call| math::with_numbers(vm, call, |[x]| x.is_finite())),
    method("isNaN", 1, |vm, call| math::with_numbers(vm, call, |[x]| x.is_nan())),
    alias("parseFloat", &PARSE_FLOAT),
    alias("parseInt", &PARSE_INT),
    method("unescape", 1, escape::unescape),
    alias("AggregateError", &error::AGGREGATE_ERROR),
    alias("Array", &array::CONSTRUCTOR),
    alias("ArrayBuffer", &array_buffer::CONSTRUCTOR),
    alias("AsyncDisposableStack", &disposable_stack::ASYNC_CONSTRUCTOR),
    alias("Atomics", &atomics::NAMESPACE),
    alias("BigInt", &bigint::CONSTRUCTOR),
    alias("BigInt64Array", &typed_array::BIGINT64),
    alias("BigUint64Array", &typed_array::BIGUINT64),
    alias("Boolean", &boolean::CONSTRUCTOR),
    alias("DataView", &data_view::CONSTRUCTOR),
    alias("Date", &date::CONSTRUCTOR),
    alias("DisposableStack", &disposable_stack::CONSTRUCTOR),
    alias("Error", &error::ERROR),
    alias("EvalError", &error::EVAL_ERROR),
    alias("FinalizationRegistry", &finalization_registry::CONSTRUCTOR),
    alias("Float16Array", &typed_array::FLOAT16),
    alias("Float32Array", &typed_array::FLOAT32),
    alias("Float64Array", &typed_array::FLOAT64),
    alias("Function", &function::CONSTRUCTOR),
    alias("Int16Array", &typed_array::INT16),
    alias("Int32Array", &typed_array::INT32),
    alias("Int8Array", &typed_array::INT8),
    #[cfg(feature = "intl")]
    alias("Intl", &intl::NAMESPACE),
    alias("Iterator", &iterator::CONSTRUCTOR),
    alias("JSON", &json::NAMESPACE),
    alias("Map", &map::CONSTRUCTOR),
    alias("Math", &math::NAMESPACE),
    alias("Number", &number::CONSTRUCTOR),
    alias("Object", &object::CONSTRUCTOR),
    alias("Promise", &promise::CONSTRUCTOR),
    alias("Proxy", &proxy::CONSTRUCTOR),
    alias("RangeError", &error::RANGE_ERROR),
    alias("ReferenceError", &error::REFERENCE_ERROR),
    alias("Reflect", &reflect::NAMESPACE),
    alias("RegExp", &regexp::CONSTRUCTOR),
    alias("Set", &set::CONSTRUCTOR),
    alias("SharedArrayBuffer", &array_buffer::SHARED_CONSTRUCTOR),
    alias("String", &string::CONSTRUCTOR),
    alias("SuppressedError", &error::SUPPRESSED_ERROR),
    alias("Symbol", &symbol::CONSTRUCTOR),
    alias("SyntaxError", &error::SYNTAX_ERROR),
    #[cfg(feature = "temporal")]
    alias("Temporal", &temporal::NAMESPACE),
    alias("TypeError", &error::TYPE_ERROR),
    alias("URIError", &error::URI_ERROR),
    alias("Uint16Array", &typed_array::UINT16),
    alias("Uint32Array", &typed_array::UINT32),
    alias("Uint8Array", &typed_array::UINT8),
    alias("Uint8ClampedArray", &typed_array::UINT8_CLAMPED),
    alias("WeakMap", &weak_map::CONSTRUCTOR),
    alias("WeakRef", &weak_ref::CONSTRUCTOR),
    alias("WeakSet", &weak_set::CONSTRUCTOR),
]);

pub static EVAL: Intrinsic = Intrinsic::function(Native::new("eval", 1, eval));
pub static PARSE_FLOAT: Intrinsic = Intrinsic::function(Native::new("parseFloat", 1, parse::float));
pub static PARSE_INT: Intrinsic = Intrinsic::function(Native::new("parseInt", 2, parse::int));

/// An indirect `eval`: <https://tc39.es/ecma262/#sec-eval-x>
fn eval(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let code = vm.arg(call, 0);
    if !code.is_string() {
        return Ok(code);
    }
    let code = vm.to_string(code)?;
    let script = vm.eval_script(code.units(), Goal::IndirectEval)?;
    let (function, global) = (vm.top_level_function(script), vm.realm().global);
    vm.redirect(call, function.into(), global.into(), &[])
}
