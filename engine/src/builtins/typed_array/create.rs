//! The constructors, and the methods that make a typed array from another.

use super::{KINDS, checked_length, class, edit, this_array, to_bits, validate};
use crate::builtins::array::{self, position};
use crate::builtins::array_buffer::{
    self, attached_length, custom_species, relative_index, relative_range,
};
use crate::builtins::prelude::*;

fn allocate(vm: &mut Vm, prototype: Object, kind: Kind, length: u64) -> JsResult<TypedArray> {
    let bytes = length.saturating_mul(kind.element_size() as u64);
    if bytes > array_buffer::MAX_BYTE_LENGTH {
        return Err(vm.range_error(format_args!("Invalid typed array length: {length}")));
    }
    let buffer = array_buffer::new(vm, bytes)?;
    Ok(TypedArray::new(vm, prototype, kind, buffer, 0, Some(length as usize)))
}

/// A typed array of zeros.
pub fn new(vm: &mut Vm, kind: Kind, length: usize) -> JsResult<TypedArray> {
    let prototype = vm.intrinsic(class(kind).prototype);
    allocate(vm, prototype, kind, length as u64)
}

/// A view of the running realm. Without a `length`, it goes to the end of the buffer.
pub fn view(
    vm: &mut Vm,
    kind: Kind,
    buffer: Instance<Buffer>,
    offset: usize,
    length: Option<usize>,
) -> JsResult<TypedArray> {
    let (prototype, length) = (vm.intrinsic(class(kind).prototype), length.map(Value::from));
    view_of_buffer(vm, prototype, kind, buffer, offset.into(), length.unwrap_or_default())
}

pub fn copy_of(vm: &mut Vm, array: TypedArray, length: usize) -> JsResult<TypedArray> {
    let copy = new(vm, array.kind(), length)?;
    edit::copy_elements(vm, array, 0..length, copy, 0)?;
    Ok(copy)
}

/// <https://tc39.es/ecma262/#sec-typedarray>
pub fn construct(vm: &mut Vm, call: Call, kind: Kind) -> JsResult<Value> {
    let (new_target, [source, offset, length]) = (vm.require_new(call)?, vm.arguments(call));
    let count = if source.is_object() { 0 } else { vm.to_index(source, "typed array length")? };
    let subclass = Some(new_target).filter(|&target| target != vm.callee(call).object());
    let prototype = vm.prototype_for(subclass, class(kind).prototype)?;
    let Some(object) = source.as_object() else {
        return allocate(vm, prototype, kind, count).map(Value::from);
    };
    if let Some(buffer) = object.downcast::<Buffer>() {
        return view_of_buffer(vm, prototype, kind, buffer, offset, length).map(Value::from);
    } else if let Some(source) = object.as_typed_array() {
        let length = checked_length(vm, source)?;
        let array = allocate(vm, prototype, kind, length as u64)?;
        require_same_content(vm, source, array)?;
        edit::copy_elements(vm, source, 0..length, array, 0)?;
        return Ok(array.into());
    } else if let Some(list) = array::plainly_iterable(vm, source) {
        let array = allocate(vm, prototype, kind, list.dense_length() as u64)?;
        if edit::store_numerics(vm, list, array, 0)? == list.dense_length() {
            return Ok(array.into());
        }
    }
    let kind = KINDS.iter().position(|&other| other == kind).expect("it is listed");
    let helper = vm.hosted(Helper::TypedArrayFromObject).into();
    vm.redirect(call, helper, Value::UNDEFINED, &[prototype.into(), kind.into(), source])
}

/// `$newTypedArray(prototype, kind, length)`, where `kind` is a position in `KINDS`.
pub fn with_prototype(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [prototype, kind, length] = vm.arguments(call);
    let (prototype, kind) = (vm.require_object(prototype)?, KINDS[vm.to_length(kind)? as usize]);
    let length = vm.to_length(length)?;
    allocate(vm, prototype, kind, length).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-initializetypedarrayfromarraybuffer>
fn view_of_buffer(
    vm: &mut Vm,
    prototype: Object,
    kind: Kind,
    buffer: Instance<Buffer>,
    offset: Value,
    length: Value,
) -> JsResult<TypedArray> {
    let (name, size) = (class(kind).name, kind.element_size() as u64);
    let offset = vm.to_index(offset, "typed array offset")?;
    if offset % size != 0 {
        return Err(
            vm.range_error(format_args!("start offset of {name} should be a multiple of {size}"))
        );
    }
    let length =
        length.defined().map(|length| vm.to_index(length, "typed array length")).transpose()?;
    let total = attached_length(vm, buffer)? as u64;
    if buffer.get(vm).memory().is_some_and(|memory| !memory.is_aligned_to(size as usize)) {
        return Err(vm.range_error(format_args!("The buffer's memory is not aligned for {name}")));
    }
    let Some(available) = total.checked_sub(offset) else {
        return Err(vm.range_error(format_args!(
            "Start offset {offset} is outside the bounds of the buffer"
        )));
    };
    let length = match length {
        Some(length) if length > available / size => {
            return Err(vm.range_error(format_args!("Invalid typed array length: {length}")));
        }
        Some(length) => Some(length as usize),
        None if buffer.get(vm).is_resizable() => None,
        None if available % size == 0 => Some((available / size) as usize),
        None => {
            return Err(vm.range_error(format_args!(
                "byte length of {name} should be a multiple of {size}"
            )));
        }
    };
    Ok(TypedArray::new(vm, prototype, kind, buffer, offset as usize, length))
}

pub fn require_same_content(vm: &mut Vm, one: TypedArray, other: TypedArray) -> JsResult<()> {
    if one.kind().holds_bigints() != other.kind().holds_bigints() {
        return Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions"));
    }
    Ok(())
}

/// Checks what a constructor has made, to be like `exemplar` and at least `length` long.
fn check_made(
    vm: &mut Vm,
    made: Value,
    length: u64,
    exemplar: Option<TypedArray>,
) -> JsResult<TypedArray> {
    let (array, actual) = validate(vm, made)?;
    if (actual as u64) < length {
        return Err(
            vm.type_error("Derived TypedArray constructor created an array which was too small")
        );
    }
    require_same_content(vm, array, exemplar.unwrap_or(array))?;
    Ok(array)
}

/// `$checkTypedArray(made, length, exemplar)` returns `made`.
pub fn check(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [made, length, exemplar] = vm.arguments(call);
    let length = vm.to_length(length)?;
    check_made(vm, made, length, exemplar.as_object().and_then(Object::as_typed_array))
        .map(Value::from)
}

/// `$typedArrayConstructor(array)`: the built-in constructor for its type of element.
pub fn constructor_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = super::require_array(vm, vm.arg(call, 0))?;
    Ok(vm.intrinsic(class(array.kind()).constructor).into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice>
pub fn slice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ((array, length), [start, end]) = (validate(vm, vm.this(call))?, vm.arguments(call));
    let range = relative_range(vm, start, end, length)?;
    let result = match custom_species(vm, array.object(), class(array.kind()).constructor)? {
        Some(species) => {
            let made = vm.construct(species.into(), species.into(), &[range.len().into()])?;
            check_made(vm, made, range.len() as u64, Some(array))?
        }
        None => new(vm, array.kind(), range.len())?,
    };
    if !range.is_empty() {
        let end = range.end.min(checked_length(vm, array)?);
        let range = range.start.min(end)..end;
        if array.buffer.get(vm).shares_memory_with(result.buffer.get(vm)) {
            edit::convert_elements(vm, array, range, result, 0)?;
        } else {
            edit::copy_elements(vm, array, range, result, 0)?;
        }
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray>
pub fn subarray(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, [start, end]) = (this_array(vm, call)?, vm.arguments(call));
    let (kind, length) = (array.kind(), array.length(vm).unwrap_or(0));
    let start = relative_index(vm, start, length)?;
    let count = match end.defined() {
        Some(end) => Some(relative_index(vm, end, length)?.saturating_sub(start)),
        None => array.declared_length.map(|_| length - start),
    };
    let offset = Value::from(array.byte_offset + start * kind.element_size());
    let length = count.map_or(Value::UNDEFINED, Value::from);
    let Some(species) = custom_species(vm, array.object(), class(kind).constructor)? else {
        let prototype = vm.intrinsic(class(kind).prototype);
        return view_of_buffer(vm, prototype, kind, array.buffer, offset, length).map(Value::from);
    };
    let arguments = &[array.buffer.into(), offset, length][..if count.is_some() { 3 } else { 2 }];
    let made = vm.construct(species.into(), species.into(), arguments)?;
    check_made(vm, made, 0, Some(array)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.with>
pub fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ((array, length), [index, value]) = (validate(vm, vm.this(call))?, vm.arguments(call));
    let index = vm.to_integer_or_infinity(index)? as i64;
    let bits = to_bits(vm, array.kind(), value)?;
    let left = array.length(vm).unwrap_or(0);
    let index =
        position(index, if index < 0 { length } else { left }).filter(|&index| index < left);
    let index = index.ok_or_else(|| vm.range_error("Invalid typed array index"))?;
    let result = new(vm, array.kind(), length)?;
    edit::copy_elements(vm, array, 0..length.min(left), result, 0)?;
    if left < length {
        let missing = to_bits(vm, array.kind(), Value::UNDEFINED)?;
        edit::fill_range(vm, result, left..length, missing)?;
    }
    result.set(vm, index, bits);
    Ok(result.into())
}
