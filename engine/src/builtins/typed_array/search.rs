//! The methods that look for an element without a callback.

use super::{element_bytes, holds_floats, validate, with_element_size};
use crate::builtins::array::search::{Direction, end_of_search};
use crate::builtins::array::{find_in_steps, position};
use crate::builtins::array_buffer::relative_index;
use crate::builtins::prelude::*;
use std::ops::Range;

pub fn at(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, length) = validate(vm, vm.this(call))?;
    let index = vm.to_integer_or_infinity(vm.arg(call, 0))? as i64;
    Ok(position(index, length).and_then(|index| array.get(vm, index)).unwrap_or_default())
}

pub fn index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ((array, length), [wanted, from]) = (validate(vm, vm.this(call))?, vm.arguments(call));
    let from = if length == 0 { 0 } else { relative_index(vm, from, length)? };
    Ok(find_equal(vm, array, from..length, wanted, Direction::Forward)?
        .map_or(Value::int(-1), Value::from))
}

pub fn last_index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ((array, length), [wanted, from]) = (validate(vm, vm.this(call))?, vm.arguments(call));
    let from =
        if length == 0 || call.argc() < 2 { -1 } else { vm.to_integer_or_infinity(from)? as i64 };
    let found = find_equal(vm, array, 0..end_of_search(from, length), wanted, Direction::Backward)?;
    Ok(found.map_or(Value::int(-1), Value::from))
}

pub fn includes(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ((array, length), [wanted, from]) = (validate(vm, vm.this(call))?, vm.arguments(call));
    let from = if length == 0 { 0 } else { relative_index(vm, from, length)? };
    if wanted.is_undefined() {
        return Ok((from.max(array.length(vm).unwrap_or(0)) < length).into());
    }
    let found = if wanted.as_double().is_some_and(f64::is_nan) && holds_floats(array.kind()) {
        find_float(vm, array, from..length, Direction::Forward, f64::is_nan)
    } else {
        find_equal(vm, array, from..length, wanted, Direction::Forward)
    };
    Ok(found?.is_some().into())
}

/// By IsStrictlyEqual, in as much of `range` as is still there.
fn find_equal(
    vm: &mut Vm,
    array: TypedArray,
    range: Range<usize>,
    wanted: Value,
    direction: Direction,
) -> JsResult<Option<usize>> {
    let kind = array.kind();
    let Some(bits) = kind.encode(wanted) else { return Ok(None) };
    let nearest = kind.decode(vm, bits);
    if !vm.strictly_equal(nearest, wanted)? {
        return Ok(None);
    } else if holds_floats(kind) && wanted.as_number() == Some(0.0) {
        return find_float(vm, array, range, direction, |number| number == 0.0);
    }
    find(vm, array, range, direction, |vm, part| {
        with_element_size!(kind, SIZE => {
            let wanted = element_bytes::<SIZE>(bits);
            array.read(vm, part, |bytes| direction.find(bytes.as_chunks().0, |element| *element == wanted))
        })
    })
}

/// For the numbers that more than one pattern of bits stands for.
fn find_float(
    vm: &mut Vm,
    array: TypedArray,
    range: Range<usize>,
    direction: Direction,
    test: fn(f64) -> bool,
) -> JsResult<Option<usize>> {
    find(vm, array, range, direction, |vm, mut part| {
        let matches = |index| array.get(vm, index).and_then(Value::as_number).is_some_and(test);
        if direction == Direction::Forward {
            part.position(matches)
        } else {
            part.rposition(matches)
        }
    })
}

/// `find_in` gives a position within the part that it is asked about.
fn find(
    vm: &mut Vm,
    array: TypedArray,
    range: Range<usize>,
    direction: Direction,
    find_in: impl Fn(&mut Vm, Range<usize>) -> Option<usize>,
) -> JsResult<Option<usize>> {
    let count = range.end.min(array.length(vm).unwrap_or(0)).saturating_sub(range.start);
    find_in_steps(vm, count, |vm, part| {
        let part = direction.orient(part, count);
        let start = range.start + part.start;
        Some(start + find_in(vm, start..start + part.len())?)
    })
}
