//! The methods that change an array in place. A hole moves like any other element.

use super::search::Direction;
use super::{clamp_relative, has_plain_species, in_steps, integer, span, this_plain};
use crate::builtins::prelude::*;
use std::ops::Range;

pub fn push(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(array) = this_plain(vm, call) else { return vm.continue_in(call, Helper::ArrayPush) };
    let (heap, values) = vm.heap_and_rest(call, 0);
    array.extend_elements(heap, values)?;
    Ok(array.dense_length().into())
}

pub fn pop(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(array) = this_plain(vm, call) else { return vm.continue_in(call, Helper::ArrayPop) };
    array.shrink_elements(vm);
    Ok(array.pop_element(vm).and_then(Value::present).unwrap_or_default())
}

pub fn shift(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(array) = this_plain(vm, call) else { return vm.continue_in(call, Helper::ArrayShift) };
    let Some(&first) = array.dense(vm).first() else { return Ok(Value::UNDEFINED) };
    array.splice_elements(vm, 0..1, &[])?;
    Ok(first.present().unwrap_or_default())
}

pub fn unshift(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(array) = this_plain(vm, call) else {
        return vm.continue_in(call, Helper::ArrayUnshift);
    };
    let (heap, values) = vm.heap_and_rest(call, 0);
    array.splice_elements(heap, 0..0, values)?;
    Ok(array.dense_length().into())
}

pub fn splice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = this_plain(vm, call).filter(|&array| has_plain_species(vm, array));
    let range = array.and_then(|array| spliced_range(vm, call, array.dense_length()));
    let Some((array, range)) = array.zip(range) else {
        return vm.continue_in(call, Helper::ArraySplice);
    };
    let removed = vm.array_from(array, range.clone())?;
    vm.work(range.start.min(array.dense_length() - range.end))?;
    let (heap, values) = vm.heap_and_rest(call, 2);
    array.splice_elements(heap, range, values)?;
    Ok(removed.into())
}

/// `$spliceDense(object, length, start, count, items)`: the moves and stores of `splice`, if `object` is a plain array
/// that still has that length. Returns whether it is.
pub fn splice_dense(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [object, length, start, count, items] = vm.arguments(call);
    let index = |value: Value| value.as_int().map(|index| index as usize);
    let array = object.as_object().filter(|array| array.is_plain_array(vm));
    let array = array.filter(|array| index(length) == Some(array.dense_length()));
    let (Some(array), Some(start), Some(count)) = (array, index(start), index(count)) else {
        return Ok(Value::FALSE);
    };
    let items = vm.list_from(items)?;
    vm.work(start.min(array.dense_length() - (start + count)))?;
    array.splice_elements(vm, start..start + count, &items)?;
    Ok(Value::TRUE)
}

fn spliced_range(vm: &Vm, call: Call, length: usize) -> Option<Range<usize>> {
    let start = clamp_relative(integer(vm.arg(call, 0), 0)?, length);
    let count = integer(vm.arg(call, 1), if call.argc() == 1 { i64::MAX } else { 0 })?;
    Some(start..start + count.clamp(0, (length - start) as i64) as usize)
}

pub fn reverse(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(array) = this_plain(vm, call) else {
        return vm.continue_in(call, Helper::ArrayReverse);
    };
    reverse_elements(vm, array).map(|()| array.into())
}

pub fn reverse_elements(vm: &mut Vm, array: Object) -> JsResult<()> {
    in_steps(vm, array.dense_length() / 2, |vm, part| {
        array.change_elements(vm, |all| {
            let (front, back) = all.split_at_mut(all.len() - part.end);
            let pairs = front[part.clone()].iter_mut().zip(back[..part.len()].iter_mut().rev());
            pairs.for_each(|(left, right)| std::mem::swap(left, right));
        })
    })
}

pub fn fill(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ([value, start, end], array) = (vm.arguments(call), this_plain(vm, call));
    let range = array.and_then(|array| span(start, end, array.dense_length()));
    let Some((array, range)) = array.zip(range) else {
        return vm.continue_in(call, Helper::ArrayFill);
    };
    in_steps(vm, range.len(), |vm, part| {
        array.fill_elements(vm, range.start + part.start..range.start + part.end, value);
    })?;
    Ok(array.into())
}

pub fn copy_within(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ([target, start, end], array) = (vm.arguments(call), this_plain(vm, call));
    let range = array.and_then(|array| span(start, end, array.dense_length()));
    let (Some(array), Some(range), Some(target)) = (array, range, integer(target, 0)) else {
        return vm.continue_in(call, Helper::ArrayCopyWithin);
    };
    let target = clamp_relative(target, array.dense_length());
    let count = range.len().min(array.dense_length() - target);
    let direction = if target > range.start { Direction::Backward } else { Direction::Forward };
    in_steps(vm, count, |vm, part| {
        let part = direction.orient(part, count);
        let from = range.start + part.start..range.start + part.end;
        array.change_elements(vm, |all| all.copy_within(from, target + part.start));
    })?;
    Ok(array.into())
}
