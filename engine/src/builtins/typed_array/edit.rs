//! The methods that write to a typed array, and moving elements in bulk.

use super::create::{copy_of, require_same_content};
use super::{
    checked_length, element_bytes, holds_floats, this_array, to_bits, validate, with_element_size,
};
use crate::builtins::array::{self, find_in_steps, in_steps, sort::sort_in_steps};
use crate::builtins::array_buffer::{copy_bytes, relative_index, relative_range};
use crate::builtins::prelude::*;
use std::ops::Range;

/// Copies elements as they were before the copy began. Both stretches are in bounds, and hold the same content type.
pub fn copy_elements(
    vm: &mut Vm,
    from: TypedArray,
    range: Range<usize>,
    to: TypedArray,
    offset: usize,
) -> JsResult<()> {
    let (kind, size) = (from.kind(), from.kind().element_size());
    let wraps = |kind| !holds_floats(kind) && kind != Kind::Uint8ClampedArray;
    let same_bits = kind == to.kind()
        || (size == to.kind().element_size() && !holds_floats(kind) && wraps(to.kind()));
    if same_bits {
        let bytes = from.byte_range(range);
        return copy_bytes(vm, from.buffer, bytes, to.buffer, to.byte_offset + offset * size);
    }
    let overlaps = from.buffer.get(vm).shares_memory_with(to.buffer.get(vm));
    let from = if overlaps { copy_of(vm, from, range.end)? } else { from };
    convert_elements(vm, from, range, to, offset)
}

/// Copies elements one by one, from the first.
pub fn convert_elements(
    vm: &mut Vm,
    from: TypedArray,
    range: Range<usize>,
    to: TypedArray,
    offset: usize,
) -> JsResult<()> {
    let (source, target) = (from.kind(), to.kind());
    in_steps(vm, range.len(), |vm, part| {
        for index in part {
            let mut bits = from.bits(vm, range.start + index).unwrap_or(0);
            if source != target && !source.holds_bigints() {
                bits = target.encode(source.decode(vm, bits)).expect("both hold numbers");
            }
            to.set(vm, offset + index, bits);
        }
    })
}

/// Stores the elements of `list` until one needs converting. Returns how many it stored.
pub fn store_numerics(
    vm: &mut Vm,
    list: Object,
    array: TypedArray,
    offset: usize,
) -> JsResult<usize> {
    let stopped = find_in_steps(vm, list.dense_length(), |vm, mut part| {
        part.find(|&index| {
            array
                .kind()
                .encode(list.dense_at(index))
                .map(|bits| array.set(vm, offset + index, bits))
                .is_none()
        })
    })?;
    Ok(stopped.unwrap_or(list.dense_length()))
}

/// `range` is in bounds.
pub fn fill_range(vm: &mut Vm, array: TypedArray, range: Range<usize>, bits: u64) -> JsResult<()> {
    in_steps(vm, range.len(), |vm, part| {
        array.write(vm, range.start + part.start..range.start + part.end, |bytes| {
            with_element_size!(array.kind(), SIZE => bytes.as_chunks_mut().0.fill(element_bytes::<SIZE>(bits)));
        });
    })
}

pub fn fill(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ((array, length), [value, start, end]) = (validate(vm, vm.this(call))?, vm.arguments(call));
    let bits = to_bits(vm, array.kind(), value)?;
    let range = relative_range(vm, start, end, length)?;
    let end = range.end.min(checked_length(vm, array)?);
    fill_range(vm, array, range.start.min(end)..end, bits)?;
    Ok(array.into())
}

pub fn copy_within(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ((array, length), [target, start, end]) =
        (validate(vm, vm.this(call))?, vm.arguments(call));
    let target = relative_index(vm, target, length)?;
    let range = relative_range(vm, start, end, length)?;
    let count = range.len().min(length - target);
    if count > 0 {
        let count = count.min(checked_length(vm, array)?.saturating_sub(target.max(range.start)));
        copy_elements(vm, array, range.start..range.start + count, array, target)?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.set>
pub fn set(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, [source, offset]) = (this_array(vm, call)?, vm.arguments(call));
    let offset = if offset.is_undefined() { 0.0 } else { vm.to_integer_or_infinity(offset)? };
    if offset < 0.0 {
        return Err(vm.range_error("offset is out of bounds"));
    }
    let room = checked_length(vm, array)? as f64 - offset;
    if let Some(source) = source.as_object().and_then(Object::as_typed_array) {
        let count = checked_length(vm, source)?;
        require_same_content(vm, source, array)?;
        if count as f64 > room {
            return Err(vm.range_error("offset is out of bounds"));
        }
        return copy_elements(vm, source, 0..count, array, offset as usize)
            .map(|()| Value::UNDEFINED);
    } else if let Some(list) =
        array::readable(vm, source).filter(|list| list.dense_length() as f64 <= room)
        && store_numerics(vm, list, array, offset as usize)? == list.dense_length()
    {
        return Ok(Value::UNDEFINED);
    }
    vm.continue_with(
        call,
        Helper::TypedArraySet,
        array.into(),
        &[source, offset.into(), room.into()],
    )
}

fn reverse_elements(vm: &mut Vm, array: TypedArray, length: usize) -> JsResult<Value> {
    in_steps(vm, length / 2, |vm, part| {
        let Some(bytes) = array.buffer.get_mut(vm).own_bytes_mut() else {
            for (low, high) in part.map(|index| (index, length - 1 - index)) {
                let [first, second] = [low, high].map(|index| array.bits(vm, index).unwrap_or(0));
                array.set(vm, low, second);
                array.set(vm, high, first);
            }
            return;
        };
        with_element_size!(array.kind(), SIZE => {
            let elements = bytes[array.byte_range(0..length)].as_chunks_mut::<SIZE>().0;
            part.for_each(|index| elements.swap(index, length - 1 - index));
        });
    })?;
    Ok(array.into())
}

pub fn reverse(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, length) = validate(vm, vm.this(call))?;
    reverse_elements(vm, array, length)
}

pub fn to_reversed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, length) = validate(vm, vm.this(call))?;
    let copy = copy_of(vm, array, length)?;
    reverse_elements(vm, copy, length)
}

pub fn sort(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if !vm.arg(call, 0).is_undefined() {
        return vm.continue_in(call, Helper::TypedArraySort);
    }
    let (array, length) = validate(vm, vm.this(call))?;
    sort_by_value(vm, array, length)
}

pub fn to_sorted(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if !vm.arg(call, 0).is_undefined() {
        return vm.continue_in(call, Helper::TypedArrayToSorted);
    }
    let (array, length) = validate(vm, vm.this(call))?;
    let copy = copy_of(vm, array, length)?;
    sort_by_value(vm, copy, length)
}

/// Sorts unsigned keys that are in the order of the elements: -0 comes before 0, and NaN last.
fn sort_by_value(vm: &mut Vm, array: TypedArray, length: usize) -> JsResult<Value> {
    let kind = array.kind();
    let (is_float, sign) = (holds_floats(kind), 1u64 << (8 * kind.element_size() - 1));
    let (all, is_signed) = (
        sign | (sign - 1),
        matches!(kind, Kind::Int8Array | Kind::Int16Array | Kind::Int32Array | Kind::BigInt64Array),
    );
    let infinity = kind.encode(f64::INFINITY.into()).unwrap_or(0);
    let flip = |negative: bool| match (is_float, negative) {
        (true, true) => all,
        _ if is_float || is_signed => sign,
        _ => 0,
    };
    vm.reserve(length.saturating_mul(size_of::<u64>()))?;
    let mut keys = Vec::new();
    keys.try_reserve_exact(length).map_err(|_| crate::heap::Refused)?;
    in_steps(vm, length, |vm, part| {
        keys.extend(part.map(|index| {
            let bits = array.bits(vm, index).unwrap_or(0);
            let bits = if is_float && bits & !sign > infinity { bits & !sign } else { bits };
            bits ^ flip(bits & sign != 0)
        }));
    })?;
    sort_in_steps(vm, &mut keys, 1, u64::cmp)?;
    in_steps(vm, length, |vm, part| {
        part.for_each(|index| array.set(vm, index, keys[index] ^ flip(keys[index] & sign == 0)));
    })?;
    Ok(array.into())
}
