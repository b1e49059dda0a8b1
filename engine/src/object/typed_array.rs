//! Typed arrays: their layout, their bounds, and reading and writing one element.

use super::function::object_handle;
use super::{Buffer, Element, Family, Instance, Object, Shape, Space};
use crate::heap::{Heap, Kind, Trace};
use crate::value::{BigInt, Value, number};
use std::cell::Cell;
use std::ops::Range;

#[derive(Trace)]
#[repr(C)]
pub struct TypedArrayFields {
    /// The address of its first element.
    pub data: usize,
    /// How many elements can be used without a look at the buffer: its length up to 2^31, or 0. See `views`.
    #[trace(cache)]
    pub(super) trusted_length: Cell<usize>,
    pub buffer: Instance<Buffer>,
    pub byte_offset: usize,
    /// `None` if it tracks the length of its buffer.
    pub declared_length: Option<usize>,
}

/// A pattern that matches the kind of any typed array.
macro_rules! typed_array_kinds {
    () => {
        Kind::Int8Array
            | Kind::Uint8Array
            | Kind::Uint8ClampedArray
            | Kind::Int16Array
            | Kind::Uint16Array
            | Kind::Int32Array
            | Kind::Uint32Array
            | Kind::Float16Array
            | Kind::Float32Array
            | Kind::Float64Array
            | Kind::BigInt64Array
            | Kind::BigUint64Array
    };
}
pub(super) use typed_array_kinds;

object_handle! {
    /// Its kind is its element type.
    TypedArray => TypedArrayFields, as_typed_array: typed_array_kinds!()
}

/// Methods for the kinds that are typed arrays.
impl Kind {
    #[inline(always)]
    pub fn element_size(self) -> usize {
        match self {
            Kind::Int8Array | Kind::Uint8Array | Kind::Uint8ClampedArray => 1,
            Kind::Int16Array | Kind::Uint16Array | Kind::Float16Array => 2,
            Kind::Int32Array | Kind::Uint32Array | Kind::Float32Array => 4,
            _ => 8,
        }
    }

    #[inline(always)]
    pub fn holds_bigints(self) -> bool {
        matches!(self, Kind::BigInt64Array | Kind::BigUint64Array)
    }

    /// The element whose bits are the low ones of `bits`.
    #[inline(always)]
    pub fn decode(self, heap: &mut Heap, bits: u64) -> Value {
        match self {
            Kind::Int8Array => (bits as i8).into(),
            Kind::Uint8Array | Kind::Uint8ClampedArray => (bits as u8).into(),
            Kind::Int16Array => (bits as i16).into(),
            Kind::Uint16Array => (bits as u16).into(),
            Kind::Int32Array => (bits as i32).into(),
            Kind::Uint32Array => (bits as u32).into(),
            Kind::Float16Array => number::from_half(bits as u16).into(),
            Kind::Float32Array => f64::from(f32::from_bits(bits as u32)).into(),
            Kind::Float64Array => f64::from_bits(bits).into(),
            Kind::BigInt64Array => BigInt::from_i128(heap, (bits as i64).into()).into(),
            _ => BigInt::from_i128(heap, bits.into()).into(),
        }
    }

    /// The bits to store for `value`. `None` if it first has to be converted to a number or a BigInt, which may run a
    /// script.
    #[inline(always)]
    pub fn encode(self, value: Value) -> Option<u64> {
        if self.holds_bigints() {
            return value.as_bigint().map(BigInt::wrapped);
        }
        let number = value.as_number()?;
        Some(match self {
            Kind::Uint8ClampedArray => (number.round_ties_even() as u8).into(),
            Kind::Float16Array => number::to_half(number).into(),
            Kind::Float32Array => (number as f32).to_bits().into(),
            Kind::Float64Array => number.to_bits(),
            _ => value.as_int().unwrap_or_else(|| number::to_int32(number)) as u64,
        })
    }
}

impl TypedArray {
    /// The view must be aligned. It must lie within the buffer, unless that is resizable or detached.
    pub fn new(
        heap: &mut Space,
        prototype: impl Into<Option<Object>>,
        kind: Kind,
        buffer: Instance<Buffer>,
        byte_offset: usize,
        length: Option<usize>,
    ) -> TypedArray {
        let shape = Shape::root(heap, prototype.into(), Family::TypedArray);
        let (memory, size) = (buffer.get(heap).memory(), kind.element_size());
        assert!(matches!(kind, typed_array_kinds!()) && byte_offset.is_multiple_of(size));
        assert!(memory.is_none_or(|memory| memory.is_aligned_to(size)));
        assert!(memory.filter(|memory| !memory.is_resizable()).is_none_or(|memory| {
            byte_offset <= memory.len()
                && length.unwrap_or(0) <= (memory.len() - byte_offset) / size
        }));
        let fields = TypedArrayFields {
            data: memory.map_or(0, |memory| (memory.start() as usize).wrapping_add(byte_offset)),
            trusted_length: 0.into(),
            buffer,
            byte_offset,
            declared_length: length,
        };
        let object = Object::with_fields(heap, kind, shape, fields);
        object.set_odd_elements(true);
        let array = TypedArray(object.0);
        array.renew_trust(heap);
        array
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.0.kind()
    }

    /// `None` if it is detached or out of bounds.
    #[inline(always)]
    pub fn length(self, heap: &Heap) -> Option<usize> {
        let bytes = self.buffer.get(heap).memory()?.len().checked_sub(self.byte_offset)?;
        let available = bytes >> self.kind().element_size().trailing_zeros();
        Some(self.declared_length.unwrap_or(available)).filter(|&length| length <= available)
    }

    /// Where a range of its elements lies in its buffer.
    #[inline]
    pub fn byte_range(self, elements: Range<usize>) -> Range<usize> {
        let size = self.kind().element_size();
        self.byte_offset + elements.start * size..self.byte_offset + elements.end * size
    }

    /// Calls `look` with the bytes of some elements, which must be in bounds.
    #[inline(always)]
    pub fn read<T>(self, heap: &Heap, elements: Range<usize>, look: impl FnOnce(&[u8]) -> T) -> T {
        self.buffer.get(heap).read(self.byte_range(elements), look)
    }

    /// Calls `fill` to overwrite the bytes of some elements, which must be in bounds.
    #[inline(always)]
    pub fn write(self, heap: &mut Heap, elements: Range<usize>, fill: impl FnOnce(&mut [u8])) {
        self.buffer.get_mut(heap).write(self.byte_range(elements), fill)
    }

    /// `None` past the end.
    #[inline]
    pub fn get(self, heap: &mut Heap, index: usize) -> Option<Value> {
        self.bits(heap, index).map(|bits| self.kind().decode(heap, bits))
    }

    /// What [`Kind::decode`] takes, or `None` past the end.
    #[inline]
    pub fn bits(self, heap: &Heap, index: usize) -> Option<u64> {
        self.length(heap).filter(|&length| index < length)?;
        // SAFETY: in bounds and aligned.
        let bits = unsafe {
            match self.kind().element_size() {
                1 => u8::load((self.data as *mut u8).add(index)).into(),
                2 => u16::load((self.data as *mut u16).add(index)).into(),
                4 => u32::load((self.data as *mut u32).add(index)).into(),
                _ => u64::load((self.data as *mut u64).add(index)),
            }
        };
        Some(bits)
    }

    /// Stores what [`Kind::encode`] gave. Past the end, it does nothing.
    #[inline]
    pub fn set(self, heap: &mut Heap, index: usize, bits: u64) {
        if self.length(heap).is_some_and(|length| index < length)
            && !self.buffer.get(heap).is_read_only()
        {
            // SAFETY: in bounds and aligned.
            unsafe {
                match self.kind().element_size() {
                    1 => u8::store(bits as u8, (self.data as *mut u8).add(index)),
                    2 => u16::store(bits as u16, (self.data as *mut u16).add(index)),
                    4 => u32::store(bits as u32, (self.data as *mut u32).add(index)),
                    _ => u64::store(bits, (self.data as *mut u64).add(index)),
                }
            }
        }
    }
}
