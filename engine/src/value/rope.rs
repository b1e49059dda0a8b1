//! Concatenation: ropes, flattening, and appending in place.
//!
//! A *rope* is a string that has not been joined yet: it only points to its two halves. Reading it *flattens* it, which
//! copies its text into a text buffer.
//!
//! A buffer may have room to spare. A string that ends where the buffer's used part ends can be extended into that room
//! without changing any other string, and likewise at the front. That keeps `s += x` and `s = x + s` linear even when
//! `s` is read in between.

use super::copy::{FEW_BYTES, copy_bytes, copy_few_bytes, write_many_units, write_units};
use super::string::{MAX_STRING_LENGTH, StringError, StringLayout};
use super::{RawStr, Str, Units, Value};
use crate::heap::{CellPtr, Header, Heap, Kind, Refused, Stop};

/// A concatenation shorter than this is copied at once, rather than made a rope.
const MIN_ROPE: usize = 25;
const DEPTH: usize = super::string::UNITS;
const LEFT_HALF: usize = super::string::LINK;
const RIGHT_HALF: usize = super::string::HASH;
const ROPE_SIZE: usize = size_of::<StringLayout>();

/// Once a rope's cells take more memory than its text, flattening costs no more than building it has.
#[inline(always)]
fn is_worth_flattening(depth: usize, length: usize) -> bool {
    /// A few appends do not show that more will come.
    const MIN_APPENDS: usize = 16;
    depth >= MIN_APPENDS && depth * ROPE_SIZE >= length
}

/// A cell of code units that strings point into.
///
/// ```text
/// │ header (length: end) │ capacity │ front │ free … │ used units … │ free … │
/// 0                      8          12      16
/// ```
///
/// `front` and `end` bound the used part, in bytes from the start of the room.
#[derive(Clone, Copy)]
struct TextBuffer(CellPtr);

/// Bytes before and after some text.
type Margins = [usize; 2];

impl TextBuffer {
    const UNITS: usize = 16;
    /// Keeps a capacity within 32 bits.
    const MAX_MARGIN: usize = 1 << 29;

    /// A buffer in which `bytes` are used, and their address.
    fn new(heap: &mut Heap, bytes: usize, room: Margins) -> Result<(TextBuffer, usize), Refused> {
        let [before, after] = room.map(|room| room.min(TextBuffer::MAX_MARGIN) & !1);
        let capacity = before + bytes + after;
        let (end, bounds) =
            (before + bytes, [u32::try_from(capacity).or(Err(Refused))?, before as u32]);
        heap.reserve(capacity)?;
        let cell = heap.allocate(TextBuffer::UNITS + capacity, Kind::TextBuffer, 0, end as u32);
        // SAFETY: within the new cell.
        unsafe { cell.field::<[u32; 2]>(8).write(bounds) };
        Ok((TextBuffer(cell), cell.address() + TextBuffer::UNITS + before))
    }

    #[inline(always)]
    fn of(string: Str) -> Option<TextBuffer> {
        string.link.get().filter(|link| link.kind() == Kind::TextBuffer).map(TextBuffer)
    }

    #[inline(always)]
    fn room(self) -> Margins {
        // SAFETY: `new` wrote them.
        let [capacity, front] = unsafe { self.0.field::<[u32; 2]>(8).read() };
        [front as usize, (capacity - self.0.length()) as usize]
    }

    /// Whether nothing precedes `string` in it, and whether nothing follows.
    #[inline(always)]
    fn is_bounded_by(self, string: Str) -> [bool; 2] {
        let start = string.units.get() - (self.0.address() + TextBuffer::UNITS);
        let end = start + (string.len() << usize::from(string.is_wide()));
        [start == self.room()[0], end == self.0.length() as usize]
    }

    /// Whether these bytes are free around `string`, which lies in it.
    #[inline(always)]
    fn has_room(self, string: Str, [before, after]: Margins) -> bool {
        let (room, is_bounded) = (self.room(), self.is_bounded_by(string));
        (before == 0 || (is_bounded[0] && before <= room[0]))
            && (after == 0 || (is_bounded[1] && after <= room[1]))
    }

    /// Uses those bytes too, if they are free. Returns whether they were.
    #[inline(always)]
    fn claim(self, string: Str, [before, after]: Margins) -> bool {
        let fits = self.has_room(string, [before, after]);
        if fits {
            self.0.header().length.update(|end| end + after as u32);
            // SAFETY: it is `front`.
            unsafe { *self.0.field::<u32>(12) -= before as u32 };
        }
        fits
    }
}

impl Str {
    /// A copy of a few short parts, one after another.
    #[inline(always)]
    pub fn joined(heap: &mut Heap, parts: &[Units<'_>]) -> Str {
        let measure = |(length, wide), part: &Units<'_>| {
            (length + part.len(), wide | matches!(part, Units::Utf16(_)))
        };
        let (length, wide) = parts.iter().fold((0, false), measure);
        assert!(length <= MAX_STRING_LENGTH);
        let joined = Str::uninitialized(heap, length, wide);
        let mut to = joined.units.get();
        for &part in parts {
            // SAFETY: the new string has room for them all.
            unsafe { write_units(to, wide, part) };
            to += part.len() << usize::from(wide);
        }
        joined
    }

    /// The same, if `parts` are flat Latin-1 strings with no more than `most` units in all.
    #[inline(always)]
    pub fn joined_values(heap: &mut Heap, parts: &[Value], most: usize) -> Option<Str> {
        let mut length = 0;
        for part in parts {
            length += part.as_flat_string().filter(|part| !part.is_wide())?.len();
            (length <= most.min(MAX_STRING_LENGTH)).then_some(())?;
        }
        let joined = Str::uninitialized(heap, length, false);
        let mut to = joined.units.get() as *mut u8;
        for part in parts {
            // SAFETY: it is such a string, and the new one has room for them all.
            unsafe {
                let part = Str::from_cell(part.cell_unchecked());
                copy_bytes(part.bytes(), to);
                to = to.add(part.len());
            }
        }
        Some(joined)
    }
}

impl RawStr {
    /// Its halves, unless it is flat.
    pub fn as_rope(self) -> Option<(RawStr, RawStr)> {
        self.as_flat().is_none().then(|| self.halves())
    }

    pub(super) fn halves(self) -> (RawStr, RawStr) {
        debug_assert_eq!(self.cell().kind(), Kind::Rope);
        // SAFETY: a rope has both halves.
        unsafe {
            (
                self.cell().field::<RawStr>(LEFT_HALF).read(),
                self.cell().field::<RawStr>(RIGHT_HALF).read(),
            )
        }
    }

    /// An upper bound on how many ropes lie between it and any of its units. 0 for a flat string.
    #[inline(always)]
    fn depth(self) -> usize {
        if self.as_flat().is_some() { 0 } else { self.units.get() }
    }

    /// The commonest cases of [`Self::concat`], which call nothing. `None` for the rest.
    #[inline(always)]
    pub fn try_concat(self, heap: &mut Heap, right: RawStr) -> Option<RawStr> {
        if self.is_empty() {
            return Some(right);
        } else if right.is_empty() {
            return Some(self);
        }
        let (length, wide) = (self.len() + right.len(), self.is_wide() | right.is_wide());
        if let Some(left) = self.as_flat() {
            if length < MIN_ROPE {
                let right = right.as_flat().filter(|_| !wide)?;
                let joined = Str::try_uninitialized(heap, length)?;
                let to = joined.units.get() as *mut u8;
                // SAFETY: both are Latin-1, and the new string has room for them.
                unsafe {
                    copy_few_bytes(left.bytes(), to);
                    copy_few_bytes(right.bytes(), to.add(left.len()));
                }
                return Some(joined.raw());
            } else if let Some(buffer) = TextBuffer::of(left)
                && buffer.has_room(left, [0, right.len()])
            {
                let is_short = !wide && right.len() <= FEW_BYTES && length <= MAX_STRING_LENGTH;
                let right = right.as_flat().filter(|_| is_short)?;
                let cell =
                    heap.try_allocate(ROPE_SIZE, Header::new(Kind::String, 0, length as u32))?;
                buffer.0.header().length.update(|end| end + right.len() as u32);
                // SAFETY: those bytes of the buffer belonged to no string, and the new cell is a string's.
                return Some(unsafe {
                    copy_few_bytes(right.bytes(), (left.units.get() + left.len()) as *mut u8);
                    Str::from_cell(cell).point_at(left.units.get(), Some(buffer.0)).raw()
                });
            }
        }
        let depth = self.depth().max(right.depth()) + 1;
        if length > MAX_STRING_LENGTH || is_worth_flattening(depth, length) {
            return None;
        }
        let cell =
            heap.try_allocate(ROPE_SIZE, Header::new(Kind::Rope, wide.into(), length as u32))?;
        // SAFETY: the cell is new.
        Some(unsafe { self.into_rope(cell, right, depth) })
    }

    /// # Safety
    /// `cell` is a new rope's, with its header written.
    #[inline(always)]
    unsafe fn into_rope(self, cell: CellPtr, right: RawStr, depth: usize) -> RawStr {
        // SAFETY: the caller's promise.
        unsafe {
            cell.field::<usize>(DEPTH).write(depth);
            cell.field::<RawStr>(LEFT_HALF).write(self);
            cell.field::<RawStr>(RIGHT_HALF).write(right);
            RawStr::from_cell(cell)
        }
    }

    #[inline(never)]
    pub fn concat(self, heap: &mut Heap, right: RawStr) -> Result<RawStr, StringError> {
        match self.try_concat(heap, right) {
            Some(joined) => Ok(joined),
            None => self.concat_otherwise(heap, right),
        }
    }

    /// For two strings that are not empty.
    #[inline(never)]
    fn concat_otherwise(self, heap: &mut Heap, right: RawStr) -> Result<RawStr, StringError> {
        let (length, wide) = (self.len() + right.len(), self.is_wide() || right.is_wide());
        if length > MAX_STRING_LENGTH {
            return Err(StringError::TooLong);
        }
        if let (Some(left), Some(right)) = (self.as_flat(), right.as_flat()) {
            if length < MIN_ROPE {
                return Ok(Str::joined(heap, &[left.units(), right.units()]).raw());
            }
            if wide == left.is_wide()
                && right.len() <= Stop::STRIDE
                && let Some(buffer) = TextBuffer::of(left)
                && buffer.claim(left, [0, right.len() << usize::from(wide)])
            {
                let to = left.units.get() + (left.len() << usize::from(wide));
                // SAFETY: the claimed bytes belong to no string yet.
                unsafe { write_units(to, wide, right.units()) };
                return Ok(Str::view(heap, buffer.0, left.units.get(), length, wide).raw());
            }
        }
        let depth = self.depth().max(right.depth()) + 1;
        let cell = heap.allocate(ROPE_SIZE, Kind::Rope, wide.into(), length as u32);
        // SAFETY: the cell is new.
        let rope = unsafe { self.into_rope(cell, right, depth) };
        if is_worth_flattening(depth, length) {
            rope.flatten_rope(heap, self.depth() > right.depth())?;
        }
        Ok(rope)
    }

    #[inline(always)]
    pub fn flatten(self, heap: &mut Heap) -> Result<Str, Refused> {
        self.as_flat().map_or_else(|| self.flatten_rope(heap, false), Ok)
    }

    #[inline(never)]
    fn flatten_rope(self, heap: &mut Heap, growing: bool) -> Result<Str, Refused> {
        let wide = self.is_wide();
        let shift = usize::from(wide);
        let bytes = self.len() << shift;
        let (core, offset) = self.core();
        let added = [offset << shift, (self.len() - offset - core.len()) << shift];
        let old = TextBuffer::of(core);
        let extended = old.filter(|old| core.is_wide() == wide && old.claim(core, added));
        let (buffer, start) = match extended {
            Some(buffer) => (buffer, core.units.get() - added[0]),
            None => {
                // A side is likely to grow again if it has just grown a little, or was expected to.
                let grows = |side: usize| {
                    old.filter(|_| core.len() > self.len() / 2).is_some_and(|old| {
                        old.is_bounded_by(core)[side] && added[side] + old.room()[side] > 0
                    })
                };
                let before = if grows(0) { bytes / 4 } else { 0 };
                let after = if growing || grows(1) { bytes / 2 } else { 0 };
                TextBuffer::new(heap, bytes, [before, after])
                    .or_else(|_| TextBuffer::new(heap, bytes, [0, 0]))?
            }
        };
        // SAFETY: the buffer has room for the whole rope at `start`. If it has been extended, the core is in its place.
        unsafe { self.write_to(start, wide, extended.is_some(), &heap.stop) }?;
        heap.unpaid_work += self.len() - extended.map_or(0, |_| core.len());
        self.header.kind.set(Kind::String);
        // SAFETY: it has just become flat.
        let flat = unsafe { Str::from_cell(self.cell()) }.point_at(start, None);
        flat.link.set_in(heap, flat.cell(), Some(buffer.0));
        Ok(flat)
    }

    /// Its *core*, the flat part that taking the longer half of each rope leads to, and how many units precede that.
    fn core(mut self) -> (Str, usize) {
        let mut offset = 0;
        loop {
            if let Some(flat) = self.as_flat() {
                return (flat, offset);
            }
            let (left, right) = self.halves();
            (self, offset) = if left.len() >= right.len() {
                (left, offset)
            } else {
                (right, offset + left.len())
            };
        }
    }

    /// Copies the string's units to `to`. It loops down the longer half and recurses into the shorter, so the depth of
    /// recursion is logarithmic.
    ///
    /// # Safety
    /// `to` has room for the string. With `skips_core`, its core is there already.
    unsafe fn write_to(
        mut self,
        mut to: usize,
        wide: bool,
        skips_core: bool,
        stop: &Stop,
    ) -> Result<(), Refused> {
        let mut next_look = self.len().saturating_sub(Stop::STRIDE);
        // SAFETY: each half is written to its own part of the room.
        unsafe {
            loop {
                if let Some(flat) = self.as_flat() {
                    return if skips_core {
                        Ok(())
                    } else {
                        write_many_units(to, wide, flat.units(), stop)
                    };
                } else if self.len() < next_look {
                    stop.check()?;
                    next_look = self.len().saturating_sub(Stop::STRIDE);
                }
                let (left, right) = self.halves();
                let right_start = to + (left.len() << usize::from(wide));
                let (shorter, start);
                ((self, to), (shorter, start)) = match left.len() >= right.len() {
                    true => ((left, to), (right, right_start)),
                    false => ((right, right_start), (left, to)),
                };
                match shorter.as_flat().filter(|flat| flat.len() <= Stop::STRIDE) {
                    Some(flat) => write_units(start, wide, flat.units()),
                    None => shorter.write_to(start, wide, false, stop)?,
                }
            }
        }
    }
}
