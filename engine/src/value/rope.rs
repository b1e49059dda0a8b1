//! Concatenation: ropes, flattening, and appending in place.
//!
//! A *rope* is a string that has not been joined yet: it only points to its two halves. Reading it *flattens* it, which
//! copies its text into a text buffer.
//!
//! A buffer may have room to spare. A string that ends where the buffer's used part ends can be extended into that room
//! without changing any other string. That keeps `s += x` linear even when `s` is read in between.

use super::string::{MAX_STRING_LENGTH, StringError, StringLayout, write_many_units, write_units};
use super::{RawStr, Str, Units, Value};
use crate::heap::{CellPtr, Heap, Kind, Refused, Stop};

/// A concatenation shorter than this is copied at once, rather than made a rope.
const MIN_ROPE: usize = 25;
const DEPTH: usize = super::string::UNITS;
const LEFT_HALF: usize = super::string::LINK;
const RIGHT_HALF: usize = super::string::HASH;
const ROPE_SIZE: usize = size_of::<StringLayout>();

/// A cell of code units that strings point into.
///
/// ```text
/// │ header (length: bytes used) │ capacity in bytes │ used units … │ free … │
/// 0                             8                   16
/// ```
#[derive(Clone, Copy)]
struct TextBuffer(CellPtr);

impl TextBuffer {
    const UNITS: usize = 16;

    fn new(heap: &mut Heap, capacity: usize) -> Result<TextBuffer, Refused> {
        heap.reserve(capacity)?;
        let cell = heap.allocate(TextBuffer::UNITS + capacity, Kind::TextBuffer, 0, 0);
        // SAFETY: within the new cell.
        unsafe { cell.field::<usize>(8).write(capacity) };
        Ok(TextBuffer(cell))
    }

    /// The buffer that holds `string`, if nothing follows the string there, so that it can be extended in place.
    #[inline(always)]
    fn ended_by(string: Str) -> Option<TextBuffer> {
        let buffer = TextBuffer(string.link.get().filter(|link| link.kind() == Kind::TextBuffer)?);
        let end = string.units.get() + (string.len() << usize::from(string.is_wide()));
        (end == buffer.end()).then_some(buffer)
    }

    #[inline(always)]
    fn end(self) -> usize {
        self.0.address() + TextBuffer::UNITS + self.0.header().length.get() as usize
    }

    /// Uses `bytes` more if they fit, and returns their address.
    #[inline(always)]
    fn claim(self, bytes: usize) -> Option<usize> {
        let (end, used) = (self.end(), self.0.header().length.get() as usize + bytes);
        // SAFETY: `new` wrote the capacity.
        (used <= unsafe { self.0.field::<usize>(8).read() }).then(|| {
            self.0.header().length.set(used as u32);
            end
        })
    }
}

impl Str {
    /// A copy of a few short parts, one after another.
    #[inline(always)]
    pub fn joined(heap: &mut Heap, parts: &[Units<'_>]) -> Str {
        Str::join(heap, parts.iter().copied())
    }

    /// The same, for those of `parts` that are flat strings.
    #[inline(always)]
    pub fn joined_values(heap: &mut Heap, parts: &[Value]) -> Str {
        Str::join(heap, parts.iter().filter_map(Value::flat_units))
    }

    /// `parts` is iterated twice, and must give the same units both times.
    #[inline(always)]
    fn join<'a>(heap: &mut Heap, parts: impl Iterator<Item = Units<'a>> + Clone) -> Str {
        let measure = |(length, wide), part: Units<'_>| {
            (length + part.len(), wide | matches!(part, Units::Utf16(_)))
        };
        let (length, wide) = parts.clone().fold((0, false), measure);
        assert!(length <= MAX_STRING_LENGTH);
        let joined = Str::uninitialized(heap, length, wide);
        let mut to = joined.units.get();
        for part in parts {
            // SAFETY: the new string has room for them all.
            unsafe { write_units(to, wide, part) };
            to += part.len() << usize::from(wide);
        }
        joined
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

    #[inline]
    pub fn concat(self, heap: &mut Heap, right: RawStr) -> Result<RawStr, StringError> {
        if self.is_empty() {
            return Ok(right);
        } else if right.is_empty() {
            return Ok(self);
        }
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
                && let Some(buffer) = TextBuffer::ended_by(left)
                && let Some(to) = buffer.claim(right.len() << usize::from(wide))
            {
                // SAFETY: the claimed bytes belong to no string yet.
                unsafe { write_units(to, wide, right.units()) };
                return Ok(Str::view(heap, buffer.0, left.units.get(), length, wide).raw());
            }
        }
        let depth = self.depth().max(right.depth()) + 1;
        let cell = heap.allocate(ROPE_SIZE, Kind::Rope, wide.into(), length as u32);
        // SAFETY: fills in the new rope.
        let rope = unsafe {
            cell.field::<usize>(DEPTH).write(depth);
            cell.field::<RawStr>(LEFT_HALF).write(self);
            cell.field::<RawStr>(RIGHT_HALF).write(right);
            RawStr::from_cell(cell)
        };
        /// A rope shallower than this is not flattened early: a few appends do not show that more will come.
        const MIN_APPENDS: usize = 16;
        // Once the rope's cells take more memory than its text, flattening costs no more than building it has.
        if depth >= MIN_APPENDS && depth * ROPE_SIZE >= length {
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
        let mut leftmost = self;
        let first = loop {
            match leftmost.as_flat() {
                Some(flat) => break flat,
                None => leftmost = leftmost.halves().0,
            }
        };
        let ended = TextBuffer::ended_by(first);
        let (buffer, start, kept) = match ended.filter(|_| first.is_wide() == wide) {
            Some(buffer) if buffer.claim(bytes - (first.len() << shift)).is_some() => {
                (buffer, first.units.get(), first.len())
            }
            _ => {
                let growing = growing || (ended.is_some() && first.len() > self.len() / 2);
                let roomy =
                    growing.then(|| TextBuffer::new(heap, bytes + bytes / 2).ok()).flatten();
                let buffer = roomy.map_or_else(|| TextBuffer::new(heap, bytes), Ok)?;
                (buffer, buffer.claim(bytes).expect("the buffer is big enough"), 0)
            }
        };
        // SAFETY: the buffer has room for the whole rope at `start`, and its first `kept` units are there already.
        unsafe { self.write_to(start, wide, kept, &heap.stop) }?;
        heap.unpaid_work += self.len() - kept;
        self.header.kind.set(Kind::String);
        // SAFETY: it has just become flat.
        let flat = unsafe { Str::from_cell(self.cell()) }.point_at(start, None);
        flat.link.set_in(heap, flat.cell(), Some(buffer.0));
        Ok(flat)
    }

    /// Copies the string's units to `to`. It loops down the longer half and recurses into the shorter, so the depth of
    /// recursion is logarithmic.
    ///
    /// # Safety
    /// `to` has room for the string. If `kept` is not 0, it is the length of the leftmost flat part, which is there
    /// already.
    unsafe fn write_to(
        mut self,
        mut to: usize,
        wide: bool,
        mut kept: usize,
        stop: &Stop,
    ) -> Result<(), Refused> {
        let mut next_look = self.len().saturating_sub(Stop::STRIDE);
        // SAFETY: each half is written to its own part of the room.
        unsafe {
            loop {
                if let Some(flat) = self.as_flat() {
                    return if kept == 0 {
                        write_many_units(to, wide, flat.units(), stop)
                    } else {
                        Ok(())
                    };
                } else if self.len() < next_look {
                    stop.check()?;
                    next_look = self.len().saturating_sub(Stop::STRIDE);
                }
                let (left, right) = self.halves();
                let right_start = to + (left.len() << usize::from(wide));
                if left.len() >= right.len() {
                    right.write_to(right_start, wide, 0, stop)?;
                    self = left;
                } else {
                    left.write_to(to, wide, kept, stop)?;
                    (self, to, kept) = (right, right_start, 0);
                }
            }
        }
    }
}
