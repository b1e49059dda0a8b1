//! The iterator of arrays, array-likes and typed arrays.

use super::readable;
use crate::builtins::prelude::*;
use crate::builtins::{iterator, typed_array};

pub static PROTOTYPE: Intrinsic =
    Intrinsic::object(&[method("next", 0, next).with_step(step), tag("Array Iterator")])
        .inheriting(&iterator::PROTOTYPE);

/// What an iterator gives for each element.
#[derive(Clone, Copy, PartialEq, Eq, Trace, Saved)]
pub enum Part {
    Key,
    Value,
    Entry,
}

impl Part {
    #[inline(always)]
    pub fn of(self, vm: &mut Vm, key: Value, value: Value) -> Value {
        match self {
            Part::Key => key,
            Part::Value => value,
            Part::Entry => vm.new_array(&[key, value]).into(),
        }
    }
}

#[derive(Clone, Copy, Trace, Saved)]
#[trace(name = "ArrayIterator")]
pub struct ArrayIterator {
    /// `None` once it has ended.
    target: Option<Object>,
    index: u64,
    part: Part,
}

impl Payload for ArrayIterator {
    const CLASS: &'static str = "Array Iterator";
}

pub fn new(vm: &mut Vm, target: Object, part: Part) -> Value {
    vm.instantiate(&PROTOTYPE, ArrayIterator { target: Some(target), index: 0, part }).into()
}

/// The result of a `next` whose step gave this value, or a hole.
#[inline]
pub fn result_of_step(vm: &mut Vm, value: Value) -> Value {
    vm.iterator_result(value.present().unwrap_or_default(), value.is_hole())
}

/// <https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next>
fn next(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let iterator = vm.this_instance::<ArrayIterator>(call)?;
    if let Some(value) = step(vm, iterator.into())? {
        return Ok(result_of_step(vm, value));
    }
    let ArrayIterator { target, index, part } = *iterator.get(vm);
    if let Some(array) = target.and_then(Object::as_typed_array) {
        return Err(typed_array::out_of_bounds(vm, array));
    }
    let state =
        [target.into(), index.into(), (part != Part::Value).into(), (part != Part::Key).into()];
    vm.continue_with(call, Helper::ArrayIteratorNext, iterator.into(), &state)
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let Some(iterator) = this.downcast::<ArrayIterator>() else { return Ok(None) };
    let ArrayIterator { target: Some(target), index, part } = *iterator.get(vm) else {
        return Ok(Some(Value::HOLE));
    };
    let Ok(place) = usize::try_from(index) else { return Ok(None) };
    let dense = target.element(place).filter(|_| target.is_array());
    let Some(element) = dense.or_else(|| peek_element(vm, target, place)) else { return Ok(None) };
    if element.is_hole() {
        iterator.get_mut(vm).target = None;
        return Ok(Some(Value::HOLE));
    }
    iterator.get_mut(vm).index += 1;
    Ok(Some(part.of(vm, index.into(), element)))
}

/// A hole past the end, or `None` if finding out could run a script or throw.
#[inline(never)]
fn peek_element(vm: &mut Vm, target: Object, index: usize) -> Option<Value> {
    let past_proxy = vm.past_proxy(target, vm.names.get);
    if let Some(array) = readable(vm, past_proxy.into()) {
        return Some(
            array
                .dense(vm)
                .get(index)
                .map_or(Value::HOLE, |value| value.present().unwrap_or_default()),
        );
    } else if let Some(array) = target.as_typed_array() {
        return array.get(vm, index).or_else(|| array.length(vm).map(|_| Value::HOLE));
    }
    let length = vm.peek(target, vm.names.length)?.as_int()?;
    if index < length.max(0) as usize {
        vm.peek(target, Key::index(index as u32))
    } else {
        Some(Value::HOLE)
    }
}

/// `$moveArrayIterator(iterator, index)`. An index of `undefined` ends it.
pub fn move_to(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [iterator, index] = vm.arguments(call);
    let iterator = iterator.downcast::<ArrayIterator>().expect("`next` has checked it").get_mut(vm);
    match index.as_number() {
        Some(index) => iterator.index = index as u64,
        None => iterator.target = None,
    }
    Ok(Value::UNDEFINED)
}
