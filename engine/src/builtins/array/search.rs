//! The methods that look for an element without a callback.

use super::{clamp_relative, find_in_steps, integer, position, readable};
use crate::builtins::prelude::*;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The part of `0..length` that comes as far along in this direction as `part` does going forward.
    #[inline(always)]
    pub fn orient(self, part: Range<usize>, length: usize) -> Range<usize> {
        if self == Direction::Forward { part } else { length - part.end..length - part.start }
    }

    #[inline(always)]
    pub fn find<T>(self, items: &[T], test: impl FnMut(&T) -> bool) -> Option<usize> {
        match self {
            Direction::Forward => items.iter().position(test),
            Direction::Backward => items.iter().rposition(test),
        }
    }
}

pub fn at(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some((array, index)) = readable(vm, vm.this(call)).zip(integer(vm.arg(call, 0), 0)) else {
        return vm.continue_in(call, Helper::ArrayAt);
    };
    Ok(position(index, array.dense_length())
        .and_then(|index| array.element(index))
        .unwrap_or_default())
}

pub fn index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some((array, from)) = readable(vm, vm.this(call)).zip(integer(vm.arg(call, 1), 0)) else {
        return vm.continue_in(call, Helper::ArrayIndexOf);
    };
    let from = clamp_relative(from, array.dense_length());
    let found =
        find_equal(vm, array, from..array.dense_length(), vm.arg(call, 0), Direction::Forward)?;
    Ok(found.map_or(Value::int(-1), Value::from))
}

pub fn last_index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let from = integer(vm.arg(call, 1), if call.argc() > 1 { 0 } else { -1 });
    let Some((array, from)) = readable(vm, vm.this(call)).zip(from) else {
        return vm.continue_in(call, Helper::ArrayLastIndexOf);
    };
    let range = 0..end_of_search(from, array.dense_length());
    let found = find_equal(vm, array, range, vm.arg(call, 0), Direction::Backward)?;
    Ok(found.map_or(Value::int(-1), Value::from))
}

/// How many elements a search backward from this relative position covers.
pub fn end_of_search(from: i64, length: usize) -> usize {
    if from == -1 { length } else { clamp_relative(from.saturating_add(1), length) }
}

pub fn includes(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some((array, from)) = readable(vm, vm.this(call)).zip(integer(vm.arg(call, 1), 0)) else {
        return vm.continue_in(call, Helper::ArrayIncludes);
    };
    let range = clamp_relative(from, array.dense_length())..array.dense_length();
    let (wanted, direction) = (vm.arg(call, 0), Direction::Forward);
    let is_nan = |value: Value| value.as_double().is_some_and(f64::is_nan);
    let found = if wanted.is_undefined() {
        find(vm, array, range, direction, |element| element.is_undefined() || element.is_hole())
    } else if is_nan(wanted) {
        find(vm, array, range, direction, is_nan)
    } else {
        find_equal(vm, array, range, wanted, direction)
    };
    Ok(found?.is_some().into())
}

#[inline(always)]
pub fn any(vm: &mut Vm, array: Object, test: impl Fn(Value) -> bool) -> JsResult<bool> {
    find(vm, array, 0..array.dense_length(), Direction::Forward, test).map(|found| found.is_some())
}

/// By IsStrictlyEqual.
#[inline(always)]
fn find_equal(
    vm: &mut Vm,
    array: Object,
    range: Range<usize>,
    wanted: Value,
    direction: Direction,
) -> JsResult<Option<usize>> {
    match wanted.as_number() {
        Some(number) if number.is_nan() => Ok(None),
        Some(0.0) => find(vm, array, range, direction, |element| element.as_number() == Some(0.0)),
        Some(number) => {
            let (int, double) = (Value::number(number), Value::double(number));
            find(vm, array, range, direction, |element| element == int || element == double)
        }
        None if wanted.is_string() || wanted.is_bigint() => {
            find_by_content(vm, array, range, wanted, direction)
        }
        None => find(vm, array, range, direction, |element| element == wanted),
    }
}

#[inline(always)]
fn find(
    vm: &mut Vm,
    array: Object,
    range: Range<usize>,
    direction: Direction,
    test: impl Fn(Value) -> bool,
) -> JsResult<Option<usize>> {
    find_in_steps(vm, range.len(), |vm, part| {
        let (elements, part) =
            (&array.dense(vm)[range.clone()], direction.orient(part, range.len()));
        Some(range.start + part.start + direction.find(&elements[part], |&element| test(element))?)
    })
}

fn find_by_content(
    vm: &mut Vm,
    array: Object,
    mut range: Range<usize>,
    wanted: Value,
    direction: Direction,
) -> JsResult<Option<usize>> {
    let text = wanted.as_raw_string();
    let may_be_equal = |element: Value| match element.as_raw_string().zip(text) {
        Some((element, text)) => {
            element == text
                || (element.len() == text.len() && !(element.is_atom() && text.is_atom()))
        }
        None => element.is_bigint(),
    };
    while let Some(index) = find(vm, array, range.clone(), direction, may_be_equal)? {
        if vm.strictly_equal(array.dense_at(index), wanted)? {
            return Ok(Some(index));
        }
        match direction {
            Direction::Forward => range.start = index + 1,
            Direction::Backward => range.end = index,
        }
        vm.poll()?;
    }
    Ok(None)
}
