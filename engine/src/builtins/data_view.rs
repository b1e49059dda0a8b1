//! `DataView`.

use super::array_buffer::{attached_length, detached};
use super::prelude::*;
use super::typed_array::to_bits;

pub static CONSTRUCTOR: Intrinsic =
    Intrinsic::constructor("DataView", 1, construct, &PROTOTYPE, &[]);

macro_rules! prototype {
    ($($name:literal $kind:ident)*) => {
        Intrinsic::object(&[
            alias("constructor", &CONSTRUCTOR),
            getter("buffer", |vm, call| Ok(vm.this_instance::<DataView>(call)?.get(vm).buffer.into())),
            getter("byteLength", |vm, call| this_span(vm, call).map(|span| span.len().into())),
            getter("byteOffset", |vm, call| this_span(vm, call).map(|span| span.start.into())),
            $(
                method(concat!("get", $name), 1, |vm, call| get(vm, call, Kind::$kind)),
                method(concat!("set", $name), 2, |vm, call| set(vm, call, Kind::$kind)),
            )*
            tag("DataView"),
        ])
    };
}

pub static PROTOTYPE: Intrinsic = prototype! {
    "Int8" Int8Array "Uint8" Uint8Array "Int16" Int16Array "Uint16" Uint16Array "Int32" Int32Array
    "Uint32" Uint32Array "Float16" Float16Array "Float32" Float32Array "Float64" Float64Array
    "BigInt64" BigInt64Array "BigUint64" BigUint64Array
};

#[derive(Clone, Copy, Trace, Saved)]
#[trace(name = "DataView")]
pub struct DataView {
    pub buffer: Instance<Buffer>,
    pub offset: usize,
    /// `None` if it tracks the length of its buffer.
    pub length: Option<usize>,
}

impl Payload for DataView {
    const CLASS: &'static str = "DataView";
}

impl DataView {
    /// The bytes of the buffer that it sees, or `None` if that is detached or too short.
    #[inline(always)]
    pub fn span(&self, vm: &Vm) -> Option<std::ops::Range<usize>> {
        let available = self.buffer.get(vm).memory()?.len().checked_sub(self.offset)?;
        let length = self.length.unwrap_or(available);
        (length <= available).then_some(self.offset..self.offset + length)
    }

    #[cold]
    fn out_of_bounds(self, vm: &mut Vm) -> Thrown {
        match self.buffer.get(vm).memory() {
            Some(_) => vm.type_error("The DataView is outside the bounds of its buffer"),
            None => detached(vm),
        }
    }

    /// Where in the buffer an element starts.
    #[inline(always)]
    fn locate(self, vm: &mut Vm, index: u64, size: usize) -> JsResult<usize> {
        let span = self.span(vm).ok_or_else(|| self.out_of_bounds(vm))?;
        if index + size as u64 > span.len() as u64 {
            return Err(vm.range_error("Offset is outside the bounds of the DataView"));
        }
        Ok(span.start + index as usize)
    }
}

/// <https://tc39.es/ecma262/#sec-dataview-buffer-byteoffset-bytelength>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (new_target, [buffer, offset, length]) = (vm.require_new(call)?, vm.arguments(call));
    let Some(buffer) = buffer.downcast::<Buffer>() else {
        return Err(vm.type_error("First argument to DataView constructor must be an ArrayBuffer"));
    };
    let offset = vm.to_index(offset, "DataView offset")?;
    let check = |vm: &mut Vm, available: usize, length: Option<u64>| match length {
        _ if offset > available as u64 => Err(vm.range_error(format_args!(
            "Start offset {offset} is outside the bounds of the buffer"
        ))),
        Some(length) if offset + length > available as u64 => {
            Err(vm.range_error(format_args!("Invalid DataView length {length}")))
        }
        _ => Ok(()),
    };
    let available = attached_length(vm, buffer)?;
    check(vm, available, None)?;
    let length =
        length.defined().map(|length| vm.to_index(length, "DataView length")).transpose()?;
    check(vm, available, length)?;
    let prototype = vm.prototype_for(Some(new_target), &PROTOTYPE)?;
    let available = attached_length(vm, buffer)?;
    check(vm, available, length)?;
    let view =
        DataView { buffer, offset: offset as usize, length: length.map(|length| length as usize) };
    Ok(vm.new_instance(prototype, view).into())
}

fn this_span(vm: &mut Vm, call: Call) -> JsResult<std::ops::Range<usize>> {
    let view = *vm.this_instance::<DataView>(call)?.get(vm);
    view.span(vm).ok_or_else(|| view.out_of_bounds(vm))
}

#[inline(always)]
fn index_argument(vm: &mut Vm, call: Call) -> JsResult<u64> {
    let index = vm.arg(call, 0);
    match index.as_int().and_then(|int| u64::try_from(int).ok()) {
        Some(index) => Ok(index),
        None => vm.to_index(index, "DataView offset"),
    }
}

/// Reverses the low `size` bytes, unless the argument asks for little-endian order.
#[inline(always)]
fn in_order(bits: u64, size: usize, little_endian: Value) -> u64 {
    if little_endian.is_truthy() { bits } else { bits.swap_bytes() >> (64 - 8 * size) }
}

/// <https://tc39.es/ecma262/#sec-getviewvalue>
#[inline(always)]
fn get(vm: &mut Vm, call: Call, kind: Kind) -> JsResult<Value> {
    let (view, size) = (*vm.this_instance::<DataView>(call)?.get(vm), kind.element_size());
    let index = index_argument(vm, call)?;
    let (start, mut bytes) = (view.locate(vm, index, size)?, [0; 8]);
    view.buffer.get(vm).read(start..start + size, |found| bytes[..size].copy_from_slice(found));
    let bits = in_order(u64::from_le_bytes(bytes), size, vm.arg(call, 1));
    Ok(kind.decode(vm, bits))
}

/// <https://tc39.es/ecma262/#sec-setviewvalue>
#[inline(always)]
fn set(vm: &mut Vm, call: Call, kind: Kind) -> JsResult<Value> {
    let (view, size) = (*vm.this_instance::<DataView>(call)?.get(vm), kind.element_size());
    let index = index_argument(vm, call)?;
    let bits = in_order(to_bits(vm, kind, vm.arg(call, 1))?, size, vm.arg(call, 2));
    let start = view.locate(vm, index, size)?;
    view.buffer
        .get_mut(vm)
        .write(start..start + size, |place| place.copy_from_slice(&bits.to_le_bytes()[..size]));
    Ok(Value::UNDEFINED)
}
