//! `ArrayBuffer` and `SharedArrayBuffer`, whose functions differ by the parameter `SHARED`.

use super::array::search::Direction;
use super::array::{clamp_relative, in_steps};
use super::data_view::DataView;
use super::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// 8 GiB. The system may promise more than it has, so its refusal is no limit to rely on.
pub const MAX_BYTE_LENGTH: u64 = 1 << 33;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "ArrayBuffer",
    1,
    |vm, call| vm.retry_if_refused(call, construct::<false>),
    &PROTOTYPE,
    &[method("isView", 1, is_view), SPECIES],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    getter("byteLength", byte_length::<false>),
    method("slice", 2, slice::<false>),
    getter("maxByteLength", max_byte_length::<false>),
    getter("resizable", is_resizable::<false>),
    method("resize", 1, resize::<false>),
    method("transfer", 0, |vm, call| transfer(vm, call, true)),
    method("transferToFixedLength", 0, |vm, call| transfer(vm, call, false)),
    getter("detached", |vm, call| {
        Ok(this_buffer::<false>(vm, call)?.get(vm).memory().is_none().into())
    }),
    tag("ArrayBuffer"),
]);

pub static SHARED_CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "SharedArrayBuffer",
    1,
    |vm, call| vm.retry_if_refused(call, construct::<true>),
    &SHARED_PROTOTYPE,
    &[SPECIES],
);

pub static SHARED_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &SHARED_CONSTRUCTOR),
    getter("byteLength", byte_length::<true>),
    method("slice", 2, slice::<true>),
    getter("maxByteLength", max_byte_length::<true>),
    getter("growable", is_resizable::<true>),
    method("grow", 1, resize::<true>),
    tag("SharedArrayBuffer"),
]);

const fn class(shared: bool) -> &'static str {
    if shared { "SharedArrayBuffer" } else { "ArrayBuffer" }
}

fn prototype(shared: bool) -> &'static Intrinsic {
    if shared { &SHARED_PROTOTYPE } else { &PROTOTYPE }
}

/// Zeroed memory. With a `maximum`, it can be resized.
fn allocate(vm: &mut Vm, length: u64, maximum: Option<u64>, shared: bool) -> JsResult<Arc<Memory>> {
    let capacity = maximum.unwrap_or(length);
    if capacity <= MAX_BYTE_LENGTH && usize::try_from(capacity).is_ok() {
        // Without a limit, it is for the system to refuse, and that has a message of its own.
        if vm.has_limit() {
            vm.reserve(length as usize)?;
        }
        vm.work(length as usize / 8)?;
        let (length, maximum) = (length as usize, maximum.map(|it| it as usize));
        let memory = match vm.overrides().filter(|_| shared) {
            Some(overrides) => (overrides.shared_memory)(vm, length, maximum),
            None => Memory::new(length, maximum, shared).ok(),
        };
        if let Some(memory) = memory {
            return Ok(Arc::new(memory));
        }
    }
    Err(vm.range_error("Array buffer allocation failed"))
}

fn with_prototype(vm: &mut Vm, prototype: Object, memory: Arc<Memory>) -> Instance<Buffer> {
    let shape = Shape::root(vm, Some(prototype), Family::Plain);
    Instance::of_memory(vm, shape, memory)
}

/// An `ArrayBuffer` or a `SharedArrayBuffer` of the running realm.
pub fn from_memory(vm: &mut Vm, memory: Arc<Memory>) -> Instance<Buffer> {
    let prototype = vm.intrinsic(prototype(memory.is_shared()));
    with_prototype(vm, prototype, memory)
}

/// A zeroed `ArrayBuffer` of a fixed length.
pub fn new(vm: &mut Vm, length: u64) -> JsResult<Instance<Buffer>> {
    let memory = allocate(vm, length, None, false)?;
    Ok(from_memory(vm, memory))
}

/// Memory like that of a buffer which is neither shared nor detached, with the same bytes.
pub fn copy_memory(vm: &mut Vm, buffer: Instance<Buffer>) -> JsResult<Arc<Memory>> {
    let memory = buffer.get(vm).memory().expect("it is attached");
    let (length, maximum) = (memory.len(), memory.is_resizable().then_some(memory.capacity()));
    let mut copy = Memory::new(length, maximum, false)?;
    let target = copy.bytes_mut();
    in_steps(vm, length, |vm, part| {
        buffer.get(vm).read(part.clone(), |bytes| target[part].copy_from_slice(bytes));
    })?;
    Ok(Arc::new(copy))
}

/// <https://tc39.es/ecma262/#sec-arraybuffer-length>
fn construct<const SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (new_target, [length, options]) = (vm.require_new(call)?, vm.arguments(call));
    let length = vm.to_index(length, "array buffer length")?;
    let maximum =
        options.as_object().map(|options| vm.get_named(options, "maxByteLength")).transpose()?;
    let maximum =
        maximum.and_then(Value::defined).map(|value| vm.to_index(value, "array buffer max length"));
    let maximum = maximum.transpose()?;
    if maximum.is_some_and(|maximum| length > maximum) {
        return Err(vm.range_error("Invalid array buffer max length"));
    }
    let prototype = vm.prototype_for(Some(new_target), prototype(SHARED))?;
    let memory = allocate(vm, length, maximum, SHARED)?;
    Ok(with_prototype(vm, prototype, memory).into())
}

fn is_view(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let is_view = |object: Object| {
        object.as_typed_array().is_some() || object.downcast::<DataView>().is_some()
    };
    Ok(vm.arg(call, 0).as_object().is_some_and(is_view).into())
}

fn this_buffer<const SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Instance<Buffer>> {
    let buffer =
        vm.this(call).downcast::<Buffer>().filter(|buffer| buffer.get(vm).is_shared() == SHARED);
    buffer.ok_or_else(|| vm.incompatible_receiver(call, class(SHARED)))
}

/// The length of a buffer that must not be detached.
pub fn attached_length(vm: &mut Vm, buffer: Instance<Buffer>) -> JsResult<usize> {
    buffer.get(vm).memory().map(|memory| memory.len()).ok_or_else(|| detached(vm))
}

#[cold]
pub fn detached(vm: &mut Vm) -> Thrown {
    vm.type_error("Cannot use a detached ArrayBuffer")
}

fn byte_length<const SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_buffer::<SHARED>(vm, call)?.get(vm).len().into())
}

fn max_byte_length<const SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_buffer::<SHARED>(vm, call)?
        .get(vm)
        .memory()
        .map_or(0, |memory| memory.capacity())
        .into())
}

fn is_resizable<const SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_buffer::<SHARED>(vm, call)?.get(vm).is_resizable().into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize>
fn resize<const SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let buffer = this_buffer::<SHARED>(vm, call)?;
    if !buffer.get(vm).is_resizable() {
        return Err(vm.incompatible_receiver(call, class(SHARED)));
    }
    let wanted = vm.to_index(vm.arg(call, 0), "array buffer length")?;
    let old = attached_length(vm, buffer)?;
    if buffer.get(vm).memory().is_some_and(|memory| wanted <= memory.capacity() as u64) {
        let added =
            buffer.get(vm).resident_bytes_at(wanted as usize) - buffer.get(vm).resident_bytes();
        vm.reserve(added)?;
        vm.work(added / 8)?;
        // Shrinking clears what it cuts off.
        in_steps(vm, if SHARED { 0 } else { old.saturating_sub(wanted as usize) }, |vm, cut| {
            buffer.get_mut(vm).resize(old - cut.end);
        })?;
        if buffer.get_mut(vm).resize(wanted as usize) {
            vm.charge_to(buffer.object().cell(), added);
            return Ok(Value::UNDEFINED);
        }
    }
    Err(vm.range_error("Invalid array buffer length"))
}

/// <https://tc39.es/ecma262/#sec-arraybuffercopyanddetach>
fn transfer(vm: &mut Vm, call: Call, keep_resizable: bool) -> JsResult<Value> {
    let buffer = this_buffer::<false>(vm, call)?;
    let length = vm
        .arg(call, 0)
        .defined()
        .map(|length| vm.to_index(length, "array buffer length"))
        .transpose()?;
    let old_length = attached_length(vm, buffer)?;
    if buffer.get(vm).is_read_only() {
        return Err(vm.type_error("Cannot transfer an ArrayBuffer that is immutable"));
    }
    let length = length.unwrap_or(old_length as u64);
    let capacity = buffer.get(vm).memory().map_or(0, |memory| memory.capacity() as u64);
    let maximum = (keep_resizable && buffer.get(vm).is_resizable()).then_some(capacity);
    if maximum.is_some_and(|maximum| length > maximum) {
        return Err(vm.range_error("Invalid array buffer length"));
    }
    let keeps_kind = maximum.is_some() == buffer.get(vm).is_resizable();
    if keeps_kind && length == old_length as u64 {
        let memory = vm.detach(buffer).expect("it was attached");
        return Ok(from_memory(vm, memory).into());
    }
    let memory = allocate(vm, length, maximum, false)?;
    let result = from_memory(vm, memory);
    copy_bytes(vm, buffer, 0..old_length.min(length as usize), result, 0)?;
    vm.detach(buffer);
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice>
fn slice<const SHARED: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (buffer, [start, end]) = (this_buffer::<SHARED>(vm, call)?, vm.arguments(call));
    let length = attached_length(vm, buffer)?;
    let range = relative_range(vm, start, end, length)?;
    let default = if SHARED { &SHARED_CONSTRUCTOR } else { &CONSTRUCTOR };
    let result = match custom_species(vm, buffer.object(), default)? {
        Some(species) => vm.construct(species.into(), species.into(), &[range.len().into()])?,
        None => {
            let memory = allocate(vm, range.len() as u64, None, SHARED)?;
            Value::from(from_memory(vm, memory))
        }
    };
    let Some(result) =
        result.downcast::<Buffer>().filter(|result| result.get(vm).is_shared() == SHARED)
    else {
        return Err(
            vm.is_not(result, if SHARED { "a SharedArrayBuffer" } else { "an ArrayBuffer" })
        );
    };
    let room = attached_length(vm, result)?;
    if result.get(vm).shares_memory_with(buffer.get(vm)) {
        return Err(vm.type_error("ArrayBuffer subclass returned this from species constructor"));
    } else if room < range.len() {
        return Err(vm.type_error("ArrayBuffer subclass returned a buffer that is too short"));
    }
    let end = range.end.min(attached_length(vm, buffer)?);
    copy_bytes(vm, buffer, range.start.min(end)..end, result, 0)?;
    Ok(result.into())
}

/// A position in `0..=length`, which counts from the end if it is negative.
#[inline]
pub fn relative_index(vm: &mut Vm, value: Value, length: usize) -> JsResult<usize> {
    let index = if value.is_undefined() { 0.0 } else { vm.to_integer_or_infinity(value)? };
    Ok(clamp_relative(index as i64, length))
}

#[inline]
pub fn relative_range(
    vm: &mut Vm,
    start: Value,
    end: Value,
    length: usize,
) -> JsResult<Range<usize>> {
    let start = relative_index(vm, start, length)?;
    let end = if end.is_undefined() { length } else { relative_index(vm, end, length)? };
    Ok(start..end.max(start))
}

/// Both stretches are in bounds. They may overlap.
pub fn copy_bytes(
    vm: &mut Vm,
    from: Instance<Buffer>,
    range: Range<usize>,
    to: Instance<Buffer>,
    offset: usize,
) -> JsResult<()> {
    let direction = if offset > range.start { Direction::Backward } else { Direction::Forward };
    in_steps(vm, range.len(), |vm, part| {
        let part = direction.orient(part, range.len());
        from.copy_to(vm, range.start + part.start..range.start + part.end, to, offset + part.start);
    })
}

/// SpeciesConstructor, with `None` for `default`. The built-in getter of a species is not called.
pub fn custom_species(
    vm: &mut Vm,
    object: Object,
    default: &'static Intrinsic,
) -> JsResult<Option<Object>> {
    let Some(constructor) = vm.get(object, vm.names.constructor)?.defined() else {
        return Ok(None);
    };
    let Some(constructor) = constructor.as_object() else {
        return Err(vm.type_error("The .constructor property is not an object"));
    };
    let is_built_in = |getter: Value| {
        getter.as_native().is_some_and(|cell| cell.native().name == "[Symbol.species]")
    };
    let species = match vm.get_step(constructor, vm.symbols.species, constructor.into())? {
        Step::Call(pending) if is_built_in(pending.callee) => pending.this,
        step => vm.complete(step)?,
    };
    if species.is_nullish() || species == vm.intrinsic(default).into() {
        Ok(None)
    } else if species.is_constructor() {
        Ok(species.as_object())
    } else {
        Err(vm.type_error("object.constructor[Symbol.species] is not a constructor"))
    }
}
