//! Sorting without a comparator.

use super::search::any;
use super::this_plain;
use crate::builtins::prelude::*;
use std::cmp::Ordering;

pub fn sort(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match this_plain(vm, call).filter(|_| vm.arg(call, 0).is_undefined()) {
        Some(array) if sort_by_text(vm, array)? => Ok(array.into()),
        _ => vm.continue_in(call, Helper::ArraySort),
    }
}

/// `$sortPrimitives(list)` sorts in the default order, or returns false if that could run a script.
pub fn sort_primitives(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = vm.require_object(vm.arg(call, 0))?;
    sort_by_text(vm, list).map(Value::from)
}

fn sort_by_text(vm: &mut Vm, array: Object) -> JsResult<bool> {
    let length = array.dense_length();
    if any(vm, array, |element| element.is_object() || element.is_symbol())? {
        return Ok(false);
    }
    vm.reserve(length * size_of::<(Str, Value)>())?;
    let (mut keyed, mut undefined, mut longest) = (Vec::with_capacity(length), 0, 0);
    for element in array.dense_values().filter_map(Value::present) {
        if element.is_undefined() {
            undefined += 1;
        } else {
            let text = vm.to_string(element)?;
            longest = longest.max(text.len());
            keyed.push((text, element));
        }
        vm.reserve(keyed.len())?;
        vm.poll()?;
    }
    let compare = |left: &(Str, Value), right: &(Str, Value)| left.0.units().cmp(&right.0.units());
    sort_in_steps(vm, &mut keyed, 1 + longest / 256, compare)?;
    let values = keyed.iter().map(|&(_, value)| value);
    let mut sorted = values.chain(std::iter::repeat_n(Value::UNDEFINED, undefined));
    array.change_elements(vm, |elements| {
        elements.fill_with(|| sorted.next().unwrap_or(Value::HOLE))
    });
    Ok(true)
}

/// A stable sort that can be stopped. `cost` is the most that one comparison takes, in those of short keys.
pub fn sort_in_steps<T: Copy>(
    vm: &mut Vm,
    items: &mut [T],
    cost: usize,
    compare: impl Fn(&T, &T) -> Ordering + Copy,
) -> JsResult<()> {
    /// Sorting this many short keys takes a few milliseconds.
    const STEP: usize = 1 << 15;
    if items.len() <= (STEP / cost).max(2) {
        items.sort_by(compare);
        return vm.work(items.len() * cost * 16);
    }
    let middle = items.len() / 2;
    sort_in_steps(vm, &mut items[..middle], cost, compare)?;
    sort_in_steps(vm, &mut items[middle..], cost, compare)?;
    vm.reserve(size_of_val(items) / 2)?;
    let (mut first_half, mut left, mut right) = (Vec::with_capacity(middle), 0, middle);
    vm.stop.pace(middle, |part| first_half.extend_from_slice(&items[part]))?;
    while let Some(&earlier) = first_half.get(left) {
        let out = left + right - middle;
        if items.get(right).is_some_and(|later| compare(later, &earlier).is_lt()) {
            items[out] = items[right];
            right += 1;
        } else {
            items[out] = earlier;
            left += 1;
        }
        vm.work(cost + 63)?;
    }
    Ok(())
}
