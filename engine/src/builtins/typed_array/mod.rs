//! `%TypedArray%`, and the constructor for each type of element.
//!
//! Converting an argument may detach or resize the buffer, so a method looks at the length again afterwards.

pub mod create;
mod edit;
mod encoding;
mod search;

pub use create::new;

use super::array::{self, iterator::Part};
use super::array_buffer;
use super::prelude::*;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "TypedArray",
    0,
    |vm, _| Err(vm.type_error("Abstract class TypedArray not directly constructable")),
    &PROTOTYPE,
    &[hosted("of", 0, Helper::TypedArrayOf), hosted("from", 1, Helper::TypedArrayFrom), SPECIES],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    getter("buffer", |vm, call| Ok(this_array(vm, call)?.buffer.into())),
    getter("byteLength", |vm, call| {
        let array = this_array(vm, call)?;
        Ok(array.byte_range(0..array.length(vm).unwrap_or(0)).len().into())
    }),
    getter("byteOffset", byte_offset),
    getter("length", |vm, call| Ok(this_array(vm, call)?.length(vm).unwrap_or(0).into()))
        .inline(Inline::TypedArrayLength),
    method("entries", 0, |vm, call| iterate(vm, call, Part::Entry)),
    method("keys", 0, |vm, call| iterate(vm, call, Part::Key)),
    alias("values", &VALUES),
    method("at", 1, search::at),
    method("copyWithin", 2, edit::copy_within),
    hosted("every", 1, Helper::TypedArrayEvery),
    method("fill", 1, edit::fill),
    hosted("find", 1, Helper::TypedArrayFind),
    hosted("findIndex", 1, Helper::TypedArrayFindIndex),
    hosted("findLast", 1, Helper::TypedArrayFindLast),
    hosted("findLastIndex", 1, Helper::TypedArrayFindLastIndex),
    method("includes", 1, search::includes),
    method("indexOf", 1, search::index_of),
    method("join", 1, join),
    method("lastIndexOf", 1, search::last_index_of),
    method("reverse", 0, edit::reverse),
    method("set", 1, edit::set),
    method("slice", 2, create::slice),
    hosted("some", 1, Helper::TypedArraySome),
    method("sort", 1, edit::sort),
    method("subarray", 2, create::subarray),
    method("toReversed", 0, edit::to_reversed),
    method("toSorted", 1, edit::to_sorted),
    method("with", 2, create::with),
    hosted("filter", 1, Helper::TypedArrayFilter),
    hosted("forEach", 1, Helper::TypedArrayForEach),
    hosted("map", 1, Helper::TypedArrayMap),
    hosted("reduce", 1, Helper::TypedArrayReduce),
    hosted("reduceRight", 1, Helper::TypedArrayReduceRight),
    hosted("toLocaleString", 0, Helper::TypedArrayToLocaleString),
    alias("toString", &array::TO_STRING),
    getter("[Symbol.toStringTag]", to_string_tag),
    alias("[Symbol.iterator]", &VALUES),
]);

static VALUES: Intrinsic =
    Intrinsic::function(Native::new("values", 0, |vm, call| iterate(vm, call, Part::Value)));

pub const INTRINSICS: &[Member] = &[
    method("$typedArrayLength", 1, |vm, call| Ok(validate(vm, vm.arg(call, 0))?.1.into())),
    method("$typedArrayConstructor", 1, create::constructor_of),
    method("$newTypedArray", 3, create::with_prototype),
    method("$checkTypedArray", 3, create::check),
];

/// What belongs to one type of element.
struct Class {
    name: &'static str,
    constructor: &'static Intrinsic,
    prototype: &'static Intrinsic,
}

macro_rules! classes {
    ($($kind:ident $constructor:ident $prototype:ident $size:literal [$($statics:expr),*] [$($methods:expr),*];)*) => {
        $(
            pub static $constructor: Intrinsic = Intrinsic::constructor(
                stringify!($kind),
                3,
                |vm, call| vm.retry_if_refused(call, |vm, call| create::construct(vm, call, Kind::$kind)),
                &$prototype,
                &[constant("BYTES_PER_ELEMENT", $size as f64), $($statics),*],
            )
            .inheriting(&CONSTRUCTOR);

            static $prototype: Intrinsic = Intrinsic::object(&[
                alias("constructor", &$constructor),
                constant("BYTES_PER_ELEMENT", $size as f64),
                $($methods),*
            ])
            .inheriting(&PROTOTYPE);
        )*

        /// `kind` is that of a typed array.
        fn class(kind: Kind) -> Class {
            match kind {
                $(Kind::$kind => Class { name: stringify!($kind), constructor: &$constructor, prototype: &$prototype },)*
                _ => unreachable!("{kind:?} is no typed array"),
            }
        }

        const KINDS: &[Kind] = &[$(Kind::$kind),*];
    };
}

classes! {
    Int8Array INT8 INT8_PROTOTYPE 1 [] [];
    Uint8Array UINT8 UINT8_PROTOTYPE 1
        [method("fromBase64", 1, encoding::from_base64), method("fromHex", 1, encoding::from_hex)]
        [
            method("toBase64", 0, encoding::to_base64),
            method("setFromBase64", 1, encoding::set_from_base64),
            method("toHex", 0, encoding::to_hex),
            method("setFromHex", 1, encoding::set_from_hex)
        ];
    Uint8ClampedArray UINT8_CLAMPED UINT8_CLAMPED_PROTOTYPE 1 [] [];
    Int16Array INT16 INT16_PROTOTYPE 2 [] [];
    Uint16Array UINT16 UINT16_PROTOTYPE 2 [] [];
    Int32Array INT32 INT32_PROTOTYPE 4 [] [];
    Uint32Array UINT32 UINT32_PROTOTYPE 4 [] [];
    Float16Array FLOAT16 FLOAT16_PROTOTYPE 2 [] [];
    Float32Array FLOAT32 FLOAT32_PROTOTYPE 4 [] [];
    Float64Array FLOAT64 FLOAT64_PROTOTYPE 8 [] [];
    BigInt64Array BIGINT64 BIGINT64_PROTOTYPE 8 [] [];
    BigUint64Array BIGUINT64 BIGUINT64_PROTOTYPE 8 [] [];
}

/// Evaluates `$body` with the constant `$size` set to the size of an element of `$kind`.
macro_rules! with_element_size {
    ($kind:expr, $size:ident => $body:expr) => {
        with_element_size!($kind, $size => $body, 1 2 4)
    };
    ($kind:expr, $size:ident => $body:expr, $($small:literal)*) => {
        match $kind.element_size() {
            $($small => { const $size: usize = $small; $body })*
            _ => { const $size: usize = 8; $body }
        }
    };
}
use with_element_size;

/// How memory holds the element with these bits.
#[inline(always)]
fn element_bytes<const SIZE: usize>(bits: u64) -> [u8; SIZE] {
    let skipped = if cfg!(target_endian = "big") { 8 - SIZE } else { 0 };
    std::array::from_fn(|index| bits.to_ne_bytes()[skipped + index])
}

fn holds_floats(kind: Kind) -> bool {
    matches!(kind, Kind::Float16Array | Kind::Float32Array | Kind::Float64Array)
}

/// Converts a value for an element, and gives its bits.
#[inline(always)]
pub fn to_bits(vm: &mut Vm, kind: Kind, value: Value) -> JsResult<u64> {
    kind.encode(value).map_or_else(|| convert_to_bits(vm, kind, value), Ok)
}

#[cold]
fn convert_to_bits(vm: &mut Vm, kind: Kind, value: Value) -> JsResult<u64> {
    let value = if kind.holds_bigints() {
        vm.to_bigint(value)?.into()
    } else {
        vm.to_number(value)?.into()
    };
    Ok(kind.encode(value).expect("it has been converted"))
}

#[inline]
fn require_array(vm: &mut Vm, value: Value) -> JsResult<TypedArray> {
    value
        .as_object()
        .and_then(Object::as_typed_array)
        .ok_or_else(|| vm.is_not(value, "a typed array"))
}

#[inline]
fn this_array(vm: &mut Vm, call: Call) -> JsResult<TypedArray> {
    require_array(vm, vm.this(call))
}

/// Its length, which it must have.
#[inline]
pub fn checked_length(vm: &mut Vm, array: TypedArray) -> JsResult<usize> {
    array.length(vm).ok_or_else(|| out_of_bounds(vm, array))
}

#[cold]
pub fn out_of_bounds(vm: &mut Vm, array: TypedArray) -> Thrown {
    match array.buffer.get(vm).memory() {
        Some(_) => vm.type_error("The typed array is outside the bounds of its buffer"),
        None => array_buffer::detached(vm),
    }
}

/// ValidateTypedArray. It also gives the length.
#[inline]
pub fn validate(vm: &mut Vm, value: Value) -> JsResult<(TypedArray, usize)> {
    let array = require_array(vm, value)?;
    Ok((array, checked_length(vm, array)?))
}

fn byte_offset(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = this_array(vm, call)?;
    Ok(array.length(vm).map_or(0, |_| array.byte_offset).into())
}

fn to_string_tag(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = vm.this(call).as_object().and_then(Object::as_typed_array);
    Ok(array.map_or(Value::UNDEFINED, |array| vm.key(class(array.kind()).name).value()))
}

fn iterate(vm: &mut Vm, call: Call, part: Part) -> JsResult<Value> {
    let (array, _) = validate(vm, vm.this(call))?;
    Ok(array::iterator::new(vm, array.object(), part))
}

fn join(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, length) = validate(vm, vm.this(call))?;
    let separator = array::join::separator_from(vm, vm.arg(call, 0))?;
    array::join::join_primitives(vm, length, separator, |vm, index| array.get(vm, index))
}
