//! The methods that make a new array from the elements of others.

use super::{
    CONSTRUCTOR, has_plain_species, in_steps, integer, plainly_iterable, position, readable, span,
};
use crate::builtins::prelude::*;

/// A copy with `undefined` for each hole.
fn filled_copy(vm: &mut Vm, array: Object) -> JsResult<Object> {
    let copy = vm.copy_of_array(array)?;
    in_steps(vm, copy.dense_length(), |vm, part| {
        copy.change_elements(vm, |all| {
            all[part]
                .iter_mut()
                .for_each(|element| *element = element.present().unwrap_or_default())
        })
    })?;
    Ok(copy)
}

/// `$copyList(list)`.
pub fn list(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = vm.require_object(vm.arg(call, 0))?;
    vm.copy_of_array(list).map(Value::from)
}

pub fn from(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [items, mapper] = vm.arguments(call);
    if mapper.is_undefined() && vm.this(call) == vm.intrinsic(&CONSTRUCTOR).into() {
        if let Some(array) = plainly_iterable(vm, items) {
            return filled_copy(vm, array).map(Value::from);
        }
        let key = vm.symbols.iterator;
        if items.as_object().and_then(|items| vm.peek(items, key)).is_some_and(Value::is_callable) {
            return vm.continue_in(call, Helper::ArrayFromIterable);
        }
    }
    vm.continue_in(call, Helper::ArrayFrom)
}

pub fn slice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, [start, end]) = (vm.this(call), vm.arguments(call));
    if let Some(array) = readable(vm, this) {
        if let Some(range) = span(start, end, array.dense_length())
            && has_plain_species(vm, array)
        {
            return vm.array_from(array, range).map(Value::from);
        }
    } else if let Some(object) = this.as_object().filter(|object| !object.is_array())
        && let Some(copy) = slice_array_like(vm, object, start, end)?
    {
        return Ok(copy.into());
    }
    vm.continue_in(call, Helper::ArraySlice)
}

/// For `arguments` and its like: `None` unless the length and each element wanted are data properties.
fn slice_array_like(
    vm: &mut Vm,
    object: Object,
    start: Value,
    end: Value,
) -> JsResult<Option<Object>> {
    let length = vm.peek(object, vm.names.length).and_then(Value::as_int);
    let Some(range) = length.and_then(|length| span(start, end, length.max(0) as usize)) else {
        return Ok(None);
    };
    if let Some(elements) = object.dense(vm).get(range.clone())
        && !elements.contains(&Value::HOLE)
    {
        return vm.array_from(object, range).map(Some);
    }
    let copy = vm.new_array(&[]);
    for index in range {
        let Some(value) = vm.peek(object, Key::index(index as u32)) else { return Ok(None) };
        copy.push_element(vm, value)?;
        vm.poll()?;
    }
    Ok(Some(copy))
}

pub fn concat(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some((first, length)) = concatenated_length(vm, call)? else {
        return vm.continue_in(call, Helper::ArrayConcat);
    };
    vm.work(length)?;
    let result = vm.new_array(&[]);
    result.reserve_elements(vm, length)?;
    result.extend_from(vm, first, 0..first.dense_length())?;
    for index in 0..call.argc() {
        let item = vm.counted_arg(call, index)?;
        match readable(vm, item) {
            Some(array) => result.extend_from(vm, array, 0..array.dense_length())?,
            None => result.push_element(vm, item)?,
        }
    }
    Ok(result.into())
}

/// The receiver and the length of the result, if exactly the readable arrays are to be spread.
fn concatenated_length(vm: &mut Vm, call: Call) -> JsResult<Option<(Object, usize)>> {
    let first = readable(vm, vm.this(call)).filter(|&array| has_plain_species(vm, array));
    let Some(first) = first else { return Ok(None) };
    let mut length = 0;
    for position in 0..=call.argc() {
        let item = if position == 0 { first.into() } else { vm.counted_arg(call, position - 1)? };
        if let Some(object) = item.as_object()
            && object.shape() != vm.realm().array_shape
        {
            let spreadable = vm.get_step(object, vm.symbols.is_concat_spreadable, item)?;
            if object.is_proxy() || !matches!(spreadable, Step::Done(Value::UNDEFINED)) {
                return Ok(None);
            }
        }
        length += match readable(vm, item) {
            Some(array) => array.dense_length(),
            None if item.as_object().is_some_and(Object::is_array) => return Ok(None),
            None => 1,
        };
    }
    Ok(Some((first, length)))
}

pub fn to_reversed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(array) = readable(vm, vm.this(call)) else {
        return vm.continue_in(call, Helper::ArrayToReversed);
    };
    let copy = filled_copy(vm, array)?;
    super::edit::reverse_elements(vm, copy)?;
    Ok(copy.into())
}

pub fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [index, value] = vm.arguments(call);
    if let Some((array, index)) = readable(vm, vm.this(call)).zip(integer(index, 0))
        && let Some(index) = position(index, array.dense_length())
    {
        let copy = filled_copy(vm, array)?;
        copy.set_element(vm, index, value);
        return Ok(copy.into());
    }
    vm.continue_in(call, Helper::ArrayWith)
}
