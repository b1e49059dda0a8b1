//! `Value`, and the cells of the primitives that it can point to.
//!
//! A value is one 64-bit word. It is *NaN-boxed*: everything but a double is encoded in bit patterns that would
//! otherwise be NaNs. Real NaNs are replaced by a standard one, so the two never meet.
//!
//! | Top 16 bits | The value is |
//! | --- | --- |
//! | 0 | An int32, in the low half. So it needs no untagging, and zeroed memory is a valid value |
//! | 1 to 5 | An object, string, symbol, BigInt or internal cell, whose address is the low 48 bits |
//! | 6 to 0xFFFE | A double, with 6 added to its top 16 bits |
//! | 0xFFFF | A constant, such as `undefined`. It is a small negative word, so machine code can compare with it directly |

mod atoms;
mod bigint;
mod builder;
mod codegen;
mod copy;
mod key;
pub mod number;
pub mod numeral;
mod record;
mod rope;
mod slot;
mod string;
#[cfg(test)]
mod tests;
mod units;
mod weak;

pub use atoms::Atoms;
pub use bigint::BigInt;
pub use builder::StringBuilder;
pub use codegen::{hash_product, opaque, short_loop, stack_pointer};
pub use key::Key;
pub(in crate::cells) use record::Blank;
pub use record::{Record, Symbol, SymbolKind, records_to_drop};
pub use slot::{Slot, trace_dirty_ranges};
pub use string::{MAX_STRING_LENGTH, RawStr, Str, StringError};
pub use units::Units;
pub(crate) use units::with_units;
pub use weak::{Ephemerons, Weak};

use crate::heap::{CellPtr, trace_pointer};
use std::marker::PhantomData;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
pub enum Tag {
    Object = 1,
    String,
    Symbol,
    BigInt,
    /// A cell that no script can see.
    Internal,
}

const TAG_SHIFT: u32 = 48;
const FIRST_DOUBLE_TAG: u64 = 6;
const DOUBLE_OFFSET: u64 = FIRST_DOUBLE_TAG << TAG_SHIFT;
const CONSTANT_TAG: u64 = 0xFFFF;

/// Any JavaScript value, or one of the engine's own.
///
/// `==` compares bits. That is identity for objects, symbols and constants, but is not `===`: equal strings may be
/// different cells, and 1 may be an int32 or a double.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(u64, NotSend);

/// A value may point into a heap, which only one thread at a time may use.
type NotSend = PhantomData<*const ()>;

impl Value {
    pub const UNDEFINED: Value = Value::from_bits(-1i64 as u64);
    pub const NULL: Value = Value::from_bits(-2i64 as u64);
    pub const TRUE: Value = Value::from_bits(-3i64 as u64);
    pub const FALSE: Value = Value::from_bits(-4i64 as u64);
    /// An absent element or an uninitialised binding. No script sees it.
    pub const HOLE: Value = Value::from_bits(-5i64 as u64);
    /// A native returns this when it has rewritten its window for another call: see `Vm::redirect`.
    pub const REDIRECT: Value = Value::from_bits(-6i64 as u64);
    /// A native returns this when it has replaced its own frame with a coroutine's: see `Vm::switch_to`.
    pub const SWITCHED: Value = Value::from_bits(-7i64 as u64);
    pub const ZERO: Value = Value::from_bits(0);
    pub const NAN: Value = Value::encode(f64::NAN);

    #[inline(always)]
    const fn from_bits(bits: u64) -> Value {
        Value(bits, PhantomData)
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub const fn int(value: i32) -> Value {
        Value::from_bits(value as u32 as u64)
    }

    #[inline(always)]
    const fn encode(value: f64) -> Value {
        Value::from_bits(value.to_bits().wrapping_add(DOUBLE_OFFSET))
    }

    /// Like [`Self::double`], without the test for NaN.
    ///
    /// # Safety
    /// If `value` is a NaN, it is one that the processor made from numbers or from `Value::NAN`. A NaN with other bits,
    /// such as one from a typed array, could decode as a pointer.
    #[inline(always)]
    pub const unsafe fn from_arithmetic(value: f64) -> Value {
        Value::encode(value)
    }

    /// A double, or `None` if it is a NaN.
    #[inline(always)]
    pub fn unless_nan(value: f64) -> Option<Value> {
        (!value.is_nan()).then(|| Value::encode(value))
    }

    /// Any double, kept as a double.
    #[inline(always)]
    pub fn double(value: f64) -> Value {
        if value.is_nan() { Value::NAN } else { Value::encode(value) }
    }

    /// Any double, as an int32 if it is one.
    #[inline(always)]
    pub fn number(value: f64) -> Value {
        let int = number::truncate(value) as i32;
        if f64::from(int).to_bits() == value.to_bits() {
            Value::int(int)
        } else {
            Value::double(value)
        }
    }

    #[inline(always)]
    pub const fn boolean(value: bool) -> Value {
        Value::from_bits(Value::FALSE.0 + value as u64)
    }

    #[inline(always)]
    pub(in crate::cells) fn from_cell(tag: Tag, cell: CellPtr) -> Value {
        Value::from_bits(cell.address() as u64 | (tag as u64) << TAG_SHIFT)
    }

    /// # Safety
    /// A live cell of the sort that `tag` names is at `address`.
    #[inline(always)]
    pub unsafe fn from_address(tag: Tag, address: usize) -> Value {
        Value::from_bits(address as u64 | (tag as u64) << TAG_SHIFT)
    }

    #[inline(always)]
    pub const fn is_int(self) -> bool {
        self.0 >> 32 == 0
    }

    #[inline(always)]
    pub fn as_int(self) -> Option<i32> {
        self.is_int().then_some(self.0 as i32)
    }

    /// A non-negative int32 as an index. Any other value gives one so large that a bounds check rejects it.
    #[inline(always)]
    pub fn index_or_huge(self) -> usize {
        usize::try_from(self.0).unwrap_or(usize::MAX)
    }

    #[inline(always)]
    pub fn both_ints(self, other: Value) -> Option<(i32, i32)> {
        Value::from_bits(self.0 | other.0).is_int().then_some((self.0 as i32, other.0 as i32))
    }

    #[inline(always)]
    pub fn is_double(self) -> bool {
        (self.0 >> TAG_SHIFT).wrapping_sub(FIRST_DOUBLE_TAG) < CONSTANT_TAG - FIRST_DOUBLE_TAG
    }

    #[inline(always)]
    pub fn as_double(self) -> Option<f64> {
        self.is_double().then(|| f64::from_bits(self.0.wrapping_sub(DOUBLE_OFFSET)))
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.is_int() || self.is_double()
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        if self.is_int() { Some(f64::from(self.0 as i32)) } else { self.as_double() }
    }

    /// The double, or a NaN if the value is anything else, since every other tag decodes to a NaN. Arithmetic passes
    /// NaNs on, so a handler can test its result once instead of testing each operand.
    #[inline(always)]
    pub fn double_or_nan(self) -> f64 {
        f64::from_bits(self.0.wrapping_sub(DOUBLE_OFFSET))
    }

    #[inline(always)]
    pub fn number_or_nan(self) -> f64 {
        if self.is_int() { f64::from(self.0 as i32) } else { self.double_or_nan() }
    }

    #[inline(always)]
    pub fn as_boolean(self) -> Option<bool> {
        (self.0 | 1 == Value::TRUE.0).then_some(self == Value::TRUE)
    }

    #[inline(always)]
    pub fn is_undefined(self) -> bool {
        self == Value::UNDEFINED
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self == Value::NULL
    }

    #[inline(always)]
    pub fn is_nullish(self) -> bool {
        self.0 >= Value::NULL.0
    }

    #[inline(always)]
    pub fn is_hole(self) -> bool {
        self == Value::HOLE
    }

    /// One of the named constants, `NAN` and `ZERO` aside.
    #[inline(always)]
    pub fn is_constant(self) -> bool {
        self.0 >= Value::SWITCHED.0
    }

    /// `REDIRECT` or `SWITCHED`.
    #[inline(always)]
    pub fn is_signal(self) -> bool {
        self.0.wrapping_sub(Value::SWITCHED.0) < 2
    }

    /// `None` for `undefined`.
    #[inline(always)]
    pub fn defined(self) -> Option<Value> {
        (!self.is_undefined()).then_some(self)
    }

    /// `None` for a hole.
    #[inline(always)]
    pub fn present(self) -> Option<Value> {
        (!self.is_hole()).then_some(self)
    }

    #[inline(always)]
    pub fn has_tag(self, tag: Tag) -> bool {
        self.0 >> TAG_SHIFT == tag as u64
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.has_tag(Tag::Object)
    }

    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.has_tag(Tag::String)
    }

    #[inline(always)]
    pub fn is_symbol(self) -> bool {
        self.has_tag(Tag::Symbol)
    }

    #[inline(always)]
    pub fn is_bigint(self) -> bool {
        self.has_tag(Tag::BigInt)
    }

    #[inline(always)]
    pub fn is_internal(self) -> bool {
        self.is_cell()
            && !(self.is_object() || self.is_string() || self.is_symbol() || self.is_bigint())
    }

    #[inline(always)]
    pub fn is_cell(self) -> bool {
        (self.0 >> TAG_SHIFT).wrapping_sub(1) < Tag::Internal as u64
    }

    /// # Safety
    /// The value is a cell.
    #[inline(always)]
    pub unsafe fn cell_unchecked(self) -> CellPtr {
        debug_assert!(self.is_cell());
        // SAFETY: the low bits came from a cell's address.
        unsafe { CellPtr::at((self.0 & ((1 << TAG_SHIFT) - 1)) as usize) }
    }

    #[inline(always)]
    pub fn as_cell(self) -> Option<CellPtr> {
        // SAFETY: just checked.
        self.is_cell().then(|| unsafe { self.cell_unchecked() })
    }

    #[inline(always)]
    pub fn cell_tagged(self, tag: Tag) -> Option<CellPtr> {
        // Rotating the tag to the bottom lets one 16-bit comparison test it, and one shift give the address.
        let rotated = codegen::opaque(self.0.rotate_right(TAG_SHIFT));
        // SAFETY: the other bits came from a cell's address.
        (rotated as u16 == tag as u16)
            .then(|| unsafe { CellPtr::at((rotated >> (64 - TAG_SHIFT)) as usize) })
    }
}

impl Default for Value {
    fn default() -> Value {
        Value::UNDEFINED
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(value: bool) -> Value {
        Value::boolean(value)
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(value: f64) -> Value {
        Value::number(value)
    }
}

macro_rules! from_integers {
    ($($type:ty)*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from(value: $type) -> Value {
                match i32::try_from(value).ok() {
                    Some(int) => Value::int(int),
                    None => {
                        // A length or an index is seldom so large, unlike a word of a hash.
                        if <$type>::BITS > 32 {
                            std::hint::cold_path();
                        }
                        Value::encode(value as f64)
                    }
                }
            }
        }
    )*};
}
from_integers!(i8 u8 i16 u16 i32 u32 i64 u64 usize);

trace_pointer!(Value, |value| value.as_cell());
