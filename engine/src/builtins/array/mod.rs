//! `Array`.
//!
//! A method written in Rust handles the case in which no script can run, by working on the dense elements. For
//! anything else it continues in the self-hosted function that follows the specification step by step.

mod copy;
mod edit;
pub mod iterator;
pub mod join;
pub mod search;
pub mod sort;

use super::prelude::*;
use iterator::Part;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Array",
    1,
    |vm, call| vm.retry_if_refused(call, construct),
    &PROTOTYPE,
    &[
        method("isArray", 1, |vm, call| vm.is_array(vm.arg(call, 0)).map(Value::from))
            .inline(Inline::IsArray),
        method("from", 1, copy::from),
        hosted("fromAsync", 1, Helper::ArrayFromAsync),
        hosted("of", 0, Helper::ArrayOf),
        SPECIES,
    ],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::custom(
    |vm, shape| Object::new_array(vm, shape, &[]),
    &[
        alias("constructor", &CONSTRUCTOR),
        method("at", 1, search::at),
        method("concat", 1, copy::concat),
        method("copyWithin", 2, edit::copy_within),
        method("fill", 1, edit::fill),
        hosted("find", 1, Helper::ArrayFind),
        hosted("findIndex", 1, Helper::ArrayFindIndex),
        hosted("findLast", 1, Helper::ArrayFindLast),
        hosted("findLastIndex", 1, Helper::ArrayFindLastIndex),
        method("lastIndexOf", 1, search::last_index_of),
        method("pop", 0, edit::pop).inline(Inline::Pop),
        method("push", 1, edit::push).inline(Inline::Push),
        method("reverse", 0, edit::reverse),
        method("shift", 0, edit::shift),
        method("unshift", 1, edit::unshift),
        method("slice", 2, copy::slice),
        method("sort", 1, sort::sort),
        method("splice", 2, edit::splice),
        method("includes", 1, search::includes),
        method("indexOf", 1, search::index_of),
        method("join", 1, join::join),
        method("keys", 0, |vm, call| iterate(vm, call, Part::Key)),
        method("entries", 0, |vm, call| iterate(vm, call, Part::Entry)),
        alias("values", &VALUES),
        hosted("forEach", 1, Helper::ArrayForEach),
        hosted("filter", 1, Helper::ArrayFilter),
        hosted("flat", 0, Helper::ArrayFlat),
        hosted("flatMap", 1, Helper::ArrayFlatMap),
        hosted("map", 1, Helper::ArrayMap),
        hosted("every", 1, Helper::ArrayEvery),
        hosted("some", 1, Helper::ArraySome),
        hosted("reduce", 1, Helper::ArrayReduce),
        hosted("reduceRight", 1, Helper::ArrayReduceRight),
        method("toReversed", 0, copy::to_reversed),
        hosted("toSorted", 1, Helper::ArrayToSorted),
        hosted("toSpliced", 2, Helper::ArrayToSpliced),
        method("with", 2, copy::with),
        hosted("toLocaleString", 0, Helper::ArrayToLocaleString),
        alias("toString", &TO_STRING),
        alias("[Symbol.iterator]", &VALUES),
        alias("[Symbol.unscopables]", &UNSCOPABLES).with_attributes(Attributes::CONFIGURABLE),
    ],
);

pub static VALUES: Intrinsic =
    Intrinsic::function(Native::new("values", 0, |vm, call| iterate(vm, call, Part::Value)));

/// Typed arrays share it.
pub static TO_STRING: Intrinsic = Intrinsic::hosted("toString", 0, Helper::ArrayToString);

static UNSCOPABLES: Intrinsic = Intrinsic::object(&[
    unscopable("at"),
    unscopable("copyWithin"),
    unscopable("entries"),
    unscopable("fill"),
    unscopable("find"),
    unscopable("findIndex"),
    unscopable("findLast"),
    unscopable("findLastIndex"),
    unscopable("flat"),
    unscopable("flatMap"),
    unscopable("includes"),
    unscopable("keys"),
    unscopable("toReversed"),
    unscopable("toSorted"),
    unscopable("toSpliced"),
    unscopable("values"),
])
.without_prototype();

const fn unscopable(name: &'static str) -> Member {
    computed(name, |_| Value::TRUE).with_attributes(Attributes::ALL)
}

pub const INTRINSICS: &[Member] = &[
    method("$arraySpeciesCreate", 2, species_create),
    method("$isArrayConstructor", 1, is_array_constructor),
    method("$endOfHoles", 2, end_of_holes),
    method("$spliceDense", 5, edit::splice_dense),
    method("$sortPrimitives", 1, sort::sort_primitives),
    method("$copyList", 1, copy::list),
    method("$enterJoin", 1, join::enter),
    method("$leaveJoin", 0, join::leave),
    method("$moveArrayIterator", 2, iterator::move_to),
    constant("$longestJoin", crate::value::MAX_STRING_LENGTH as f64),
    constant("$longestArrayLike", crate::value::number::MAX_SAFE_INTEGER),
];

pub static PLAIN_ITERATION: Assumption = Assumption(&[
    Fact::Original(&PROTOTYPE, "[Symbol.iterator]"),
    Fact::Original(&iterator::PROTOTYPE, "next"),
    Fact::Absent(&iterator::PROTOTYPE, "return"),
]);

static PLAIN_SPECIES: Assumption = Assumption(&[
    Fact::Original(&PROTOTYPE, "constructor"),
    Fact::Original(&CONSTRUCTOR, "[Symbol.species]"),
    Fact::Absent(&PROTOTYPE, "[Symbol.isConcatSpreadable]"),
]);

/// <https://tc39.es/ecma262/#sec-array>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let subclass = vm.new_target(call).filter(|&target| target != vm.callee(call).object());
    let shape = match subclass {
        Some(_) => {
            let prototype = vm.prototype_for(subclass, &PROTOTYPE)?;
            Shape::root(vm, Some(prototype), Family::Array)
        }
        None => vm.realm().array_shape,
    };
    let array = match vm.arg(call, 0).as_number().filter(|_| call.argc() == 1) {
        Some(length) => with_length(vm, shape, length)?,
        None => {
            let (heap, values) = vm.heap_and_rest(call, 0);
            Object::new_long_array(heap, shape, values)?
        }
    };
    Ok(array.into())
}

/// An array of holes.
fn with_length(vm: &mut Vm, shape: Shape, length: f64) -> JsResult<Object> {
    let whole = length as u32;
    if f64::from(whole) != length {
        return Err(vm.range_error("Invalid array length"));
    } else if let Some(holes) = [Value::HOLE; 16].get(..whole as usize) {
        return Ok(Object::new_array(vm, shape, holes));
    }
    let array = Object::new_array(vm, shape, &[]);
    vm.set_array_length(array, whole)?;
    Ok(array)
}

/// `$arraySpeciesCreate(original, length)`: <https://tc39.es/ecma262/#sec-arrayspeciescreate>
fn species_create(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [original, length] = vm.arguments(call);
    match original.as_object().zip(length.as_number()) {
        Some((original, length)) if has_plain_species(vm, original) => {
            with_length(vm, vm.realm().array_shape, length).map(Value::from)
        }
        _ => vm.continue_in(call, Helper::ArraySpeciesCreate),
    }
}

/// `$endOfHoles(object, index)`: an index that a loop over the elements may move on to, since only holes follow `index` up to
/// there. So a loop over a sparse array costs by its elements, not by its length.
fn end_of_holes(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [object, index] = vm.arguments(call);
    match object.as_object().zip(index.as_number()) {
        Some((object, index)) => {
            // An index of an array-like object may be past any `usize`.
            vm.end_of_holes(object, index as usize).map(|end| Value::number(index.max(end as f64)))
        }
        None => Ok(index),
    }
}

/// `$isArrayConstructor(value)`: whether it is the `Array` of any realm.
fn is_array_constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = vm.arg(call, 0);
    let array = vm.own_realm(value).map(|realm| vm.intrinsic_in(realm, &CONSTRUCTOR));
    Ok((array.is_some() && array == value.as_object()).into())
}

fn iterate(vm: &mut Vm, call: Call, part: Part) -> JsResult<Value> {
    let object = vm.to_object(vm.this(call))?;
    Ok(iterator::new(vm, object, part))
}

/// Whether ArraySpeciesCreate would make an ordinary array, and run no script.
#[inline]
fn has_plain_species(vm: &mut Vm, object: Object) -> bool {
    let shape = vm.realm().array_shape;
    let inherits = object.shape() == shape
        || (object.prototype() == shape.prototype()
            && object.stored_property(vm.names.constructor).is_none());
    inherits && vm.holds(&PLAIN_SPECIES)
}

/// An array that can be read through its dense elements alone.
#[inline(always)]
pub fn readable(vm: &Vm, value: Value) -> Option<Object> {
    value
        .as_object()
        .filter(|array| array.kind() == Kind::Array && array.has_only_dense_elements(vm))
}

/// An array whose iterator would give its dense elements, with `undefined` for a hole.
pub fn plainly_iterable(vm: &mut Vm, value: Value) -> Option<Object> {
    readable(vm, value)
        .filter(|array| array.shape() == vm.realm().array_shape && vm.holds(&PLAIN_ITERATION))
}

/// The receiver, if it can also be changed through its dense elements alone.
#[inline(always)]
fn this_plain(vm: &Vm, call: Call) -> Option<Object> {
    vm.this(call).as_object().filter(|array| array.is_plain_array(vm))
}

/// ToIntegerOrInfinity, saturating, of a number or `undefined`.
#[inline(always)]
fn integer(value: Value, default: i64) -> Option<i64> {
    match value.as_int() {
        Some(int) => Some(int.into()),
        None if value.is_undefined() => Some(default),
        None => value.as_double().map(|double| double as i64),
    }
}

/// A position that counts from the end if it is negative.
#[inline(always)]
pub fn clamp_relative(index: i64, length: usize) -> usize {
    let length = length as i64;
    (if index < 0 { (length + index).max(0) } else { index.min(length) }) as usize
}

/// The same, or `None` if no element is there.
#[inline(always)]
pub fn position(index: i64, length: usize) -> Option<usize> {
    let index = if index < 0 { index + length as i64 } else { index };
    usize::try_from(index).ok().filter(|&index| index < length)
}

/// The range from `start` to `end`, if neither needs converting.
#[inline(always)]
fn span(start: Value, end: Value, length: usize) -> Option<std::ops::Range<usize>> {
    let start = clamp_relative(integer(start, 0)?, length);
    Some(start..clamp_relative(integer(end, i64::MAX)?, length).max(start))
}

/// Calls `work` on consecutive parts of `0..length`, each small enough for a stop to come on time, until it finds
/// something.
#[inline]
pub fn find_in_steps<T>(
    vm: &mut Vm,
    length: usize,
    mut work: impl FnMut(&mut Vm, std::ops::Range<usize>) -> Option<T>,
) -> JsResult<Option<T>> {
    const STEP: usize = 1 << 14;
    let mut start = 0;
    while start < length {
        let end = length.min(start + STEP);
        if let Some(found) = work(vm, start..end) {
            return Ok(Some(found));
        }
        vm.work(end - start)?;
        start = end;
    }
    Ok(None)
}

/// Like [`find_in_steps`], to the end.
#[inline]
pub fn in_steps(
    vm: &mut Vm,
    length: usize,
    mut work: impl FnMut(&mut Vm, std::ops::Range<usize>),
) -> JsResult<()> {
    let to_the_end = |vm: &mut Vm, part| {
        work(vm, part);
        None::<()>
    };
    find_in_steps(vm, length, to_the_end).map(drop)
}
