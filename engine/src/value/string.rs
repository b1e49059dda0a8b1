//! String cells.
//!
//! A string is either a rope (see `rope.rs`) or *flat*, with its code units in one run. A flat string's units are
//! inline in its own cell, or are part of another cell, which its `link` keeps alive.

use super::copy::{FEW_BYTES, copy_few_bytes, write_many_units, write_units};
use super::{Tag, Units, Value};
use crate::heap::{CellPtr, Field, Header, Heap, Kind, Refused, Stop, Trace, Visitor, handle};
use std::cell::Cell;
use std::fmt;
use std::mem::offset_of;
use std::ops::Range;

/// In code units. The same as V8's.
pub const MAX_STRING_LENGTH: usize = (1 << 29) - 24;
/// A substring shorter than this is copied, and so does not keep its parent alive.
const MIN_SLICE: usize = 21;
/// The same for a substring of a long text. It is larger, so that a word or a line does not keep the whole text alive.
const MIN_SLICE_OF_LONG: usize = 256;
const LONG_TEXT: usize = 1 << 14;
/// The offsets of a string's fields, for writing them before the cell is a valid [`StringLayout`].
pub(super) const UNITS: usize = offset_of!(StringLayout, units);
pub(super) const LINK: usize = offset_of!(StringLayout, link);
pub(super) const HASH: usize = offset_of!(StringLayout, hash);
pub(super) const INLINE_UNITS: usize = HASH + size_of::<u32>();

/// Bits of a string header's `extra`.
pub(super) mod traits {
    /// Its code units take two bytes each.
    pub const WIDE: u16 = 1;
    /// The one interned string with its text.
    pub const ATOM: u16 = 1 << 1;
    /// An atom that does not spell an array index, and so is a property key as it is.
    pub const KEY: u16 = 1 << 2;
    /// It is not an atom, but its `link` is the atom with the same text.
    pub const FORWARDED: u16 = 1 << 3;
}

#[derive(Clone, Copy, Debug)]
pub enum StringError {
    TooLong,
    Refused,
}

impl From<Refused> for StringError {
    fn from(_: Refused) -> StringError {
        StringError::Refused
    }
}

/// Shared by flat strings and ropes, so that a rope can become flat in place.
#[repr(C)]
pub struct StringLayout {
    pub(super) header: Header,
    /// The address of the units. A rope has its depth here instead.
    pub(super) units: Cell<usize>,
    /// The cell that holds the units, or the atom that it is forwarded to. A rope has its left half here instead.
    pub(super) link: Field<Option<CellPtr>>,
    /// 0 until it is computed. Inline units follow directly. A rope has its right half here instead.
    pub(super) hash: Cell<u32>,
}

impl StringLayout {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.header.length.get() as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub(super) fn has(&self, traits: u16) -> bool {
        self.header.extra.get() & traits != 0
    }

    #[inline(always)]
    pub fn is_wide(&self) -> bool {
        self.has(traits::WIDE)
    }

    #[inline(always)]
    pub fn is_atom(&self) -> bool {
        self.has(traits::ATOM)
    }
}

handle! {
    /// A string that may be a rope.
    RawStr => StringLayout
}

handle! {
    /// A flat string. `==` is identity; compare [`Str::units`] for equality.
    Str => StringLayout
}

impl RawStr {
    #[inline(always)]
    pub fn as_flat(self) -> Option<Str> {
        (self.0.kind() == Kind::String).then_some(Str(self.0))
    }

    #[inline(always)]
    pub(in crate::cells) fn trace_contents(self, visitor: &mut impl Visitor) {
        self.link.trace(visitor);
        if self.0.kind() == Kind::Rope {
            self.halves().1.trace(visitor);
        }
    }
}

impl Str {
    #[inline(always)]
    pub fn units(&self) -> Units<'_> {
        // SAFETY: the borrow is the handle's.
        unsafe { self.units_unbound() }
    }

    /// # Safety
    /// The borrow lasts no longer than some handle or value that refers to the string.
    #[inline(always)]
    unsafe fn units_unbound<'a>(self) -> Units<'a> {
        let (address, length) = (self.units.get(), self.len());
        // SAFETY: a flat string's units are initialised, and never change.
        unsafe {
            if self.is_wide() {
                Units::Utf16(std::slice::from_raw_parts(address as *const u16, length))
            } else {
                Units::Latin1(std::slice::from_raw_parts(address as *const u8, length))
            }
        }
    }

    /// # Safety
    /// It is not wide.
    #[inline(always)]
    pub(super) unsafe fn bytes(&self) -> &[u8] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts(self.units.get() as *const u8, self.len()) }
    }

    /// The code unit at `index`, or `None` past the end.
    #[inline(always)]
    pub fn unit(self, index: usize) -> Option<u16> {
        self.units().get(index)
    }

    #[inline(always)]
    pub fn raw(self) -> RawStr {
        RawStr(self.0)
    }

    #[inline]
    pub fn hash(self, seed: u64) -> u32 {
        if self.hash.get() == 0 {
            self.hash.set(self.units().hash(seed));
        }
        self.hash.get()
    }

    #[inline]
    pub fn equals(self, other: Str) -> bool {
        self == other || (!(self.is_atom() && other.is_atom()) && self.units() == other.units())
    }

    pub(super) fn is_inline(self) -> bool {
        self.units.get() == self.0.address() + INLINE_UNITS
    }

    /// The cell that holds its units.
    pub(super) fn owner(self) -> CellPtr {
        self.link.get().filter(|_| !self.is_inline()).unwrap_or(self.0)
    }

    /// A string with inline units, which the caller must write.
    #[inline(always)]
    pub(super) fn uninitialized(heap: &mut Heap, length: usize, wide: bool) -> Str {
        let size = INLINE_UNITS + (length << usize::from(wide));
        let cell = heap.allocate(size, Kind::String, wide.into(), length as u32);
        Str(cell).point_at(cell.address() + INLINE_UNITS, None)
    }

    /// The same in Latin-1, or `None` if allocating would take the slow path.
    #[inline(always)]
    pub(super) fn try_uninitialized(heap: &mut Heap, length: usize) -> Option<Str> {
        let header = Header::new(Kind::String, 0, length as u32);
        let cell = heap.try_allocate(INLINE_UNITS + length, header)?;
        Some(Str(cell).point_at(cell.address() + INLINE_UNITS, None))
    }

    /// A string whose units are at the address `units`, inside `owner`.
    #[inline(always)]
    pub(super) fn view(
        heap: &mut Heap,
        owner: CellPtr,
        units: usize,
        length: usize,
        wide: bool,
    ) -> Str {
        let cell =
            heap.allocate(size_of::<StringLayout>(), Kind::String, wide.into(), length as u32);
        Str(cell).point_at(units, Some(owner))
    }

    #[inline(always)]
    pub(super) fn point_at(self, units: usize, link: Option<CellPtr>) -> Str {
        // SAFETY: the three fields lie within every string cell, and may be uninitialised.
        unsafe {
            self.0.field::<usize>(UNITS).write(units);
            self.0.field::<Option<CellPtr>>(LINK).write(link);
            self.0.field::<u32>(HASH).write(0);
        }
        self
    }

    /// A new string with a copy of `units`, in Latin-1 if they fit. There must be at most [`MAX_STRING_LENGTH`].
    #[inline]
    pub fn new(heap: &mut Heap, units: Units<'_>) -> Str {
        match units {
            Units::Latin1(bytes) => Str::from_latin1(heap, bytes),
            Units::Utf16(_) => Str::copy_of(heap, units),
        }
    }

    /// For a few bytes, it calls nothing and saves no machine register.
    #[inline(never)]
    fn from_latin1(heap: &mut Heap, bytes: &[u8]) -> Str {
        if (1..=FEW_BYTES).contains(&bytes.len())
            && let Some(string) = Str::try_uninitialized(heap, bytes.len())
        {
            // SAFETY: the string has room for them.
            unsafe { copy_few_bytes(bytes, string.units.get() as *mut u8) };
            return string;
        }
        Str::copy_of_latin1(heap, bytes)
    }

    #[inline(never)]
    fn copy_of_latin1(heap: &mut Heap, bytes: &[u8]) -> Str {
        Str::copy_of(heap, Units::Latin1(bytes))
    }

    #[inline(never)]
    fn copy_of(heap: &mut Heap, units: Units<'_>) -> Str {
        assert!(units.len() <= MAX_STRING_LENGTH);
        let wide = units.needs_utf16();
        let string = Str::uninitialized(heap, units.len(), wide);
        // SAFETY: the string has room for them in this width.
        unsafe { write_units(string.units.get(), wide, units) };
        string
    }

    /// Like [`Self::new`], for text whose length a script chooses: it heeds the memory limit, a deadline and a cancel.
    #[inline]
    pub fn try_new(heap: &mut Heap, units: Units<'_>) -> Result<Str, Refused> {
        if units.len() <= Stop::STRIDE {
            Ok(Str::new(heap, units))
        } else {
            Str::new_long(heap, units)
        }
    }

    #[cold]
    fn new_long(heap: &mut Heap, units: Units<'_>) -> Result<Str, Refused> {
        assert!(units.len() <= MAX_STRING_LENGTH);
        let mut wide = false;
        heap.stop.pace(units.len(), |part| wide = wide || units.slice(part).needs_utf16())?;
        heap.reserve(units.len() << usize::from(wide))?;
        let string = Str::uninitialized(heap, units.len(), wide);
        // SAFETY: as above. If it is left unfinished, nothing refers to it.
        unsafe { write_many_units(string.units.get(), wide, units, &heap.stop) }.map(|()| string)
    }

    #[inline]
    pub fn slice(self, heap: &mut Heap, range: Range<usize>) -> Str {
        let units = self.units().slice(range.clone());
        if units.len() == self.len() {
            self
        } else if units.len() < if self.len() < LONG_TEXT { MIN_SLICE } else { MIN_SLICE_OF_LONG } {
            Str::new(heap, units)
        } else {
            let start = self.units.get() + (range.start << usize::from(self.is_wide()));
            Str::view(heap, self.owner(), start, units.len(), self.is_wide())
        }
    }
}

impl Value {
    #[inline(always)]
    pub fn as_raw_string(self) -> Option<RawStr> {
        self.cell_tagged(Tag::String).map(RawStr)
    }

    /// `None` if it is no string, or is a rope.
    #[inline(always)]
    pub fn as_flat_string(self) -> Option<Str> {
        self.as_raw_string()?.as_flat()
    }

    /// The units of a flat string.
    #[inline(always)]
    pub fn flat_units(&self) -> Option<Units<'_>> {
        // SAFETY: the borrow is this value's.
        self.as_flat_string().map(|string| unsafe { string.units_unbound() })
    }
}

impl From<Str> for Value {
    #[inline(always)]
    fn from(string: Str) -> Value {
        Value::from_cell(Tag::String, string.0)
    }
}

impl From<RawStr> for Value {
    #[inline(always)]
    fn from(string: RawStr) -> Value {
        Value::from_cell(Tag::String, string.0)
    }
}

impl fmt::Display for Str {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.units().fmt(out)
    }
}
