//! An object's *dense elements*: a vector of the values at the indices from 0 up. It has room at both ends, so that
//! `shift` and `unshift` are as cheap as `pop` and `push`.
//!
//! ```text
//! │ header │ free … │ room │ 0 │ 1 │ hole │ 3 │ free … │
//!           ╰before╯       ╰──── length ──────╯
//!                          ╰──────── capacity ─────────╯
//!                          ▲ the object's `elements`
//! ```
//!
//! The word before the first element is always a [`Room`]. A short array starts with its elements in its own cell.
//!
//! A hole means that the element is absent, or is *keyed*: kept in the shape, as one with unusual attributes has to be.

use super::{HEAD_SIZE, Object, Shape, Space, copy_values};
use crate::heap::{CellPtr, Header, Heap, Kind, Refused, Stop, flag};
use crate::value::{Slot, Value};
use std::ops::Range;

/// An element at this index or beyond is always keyed.
pub const MAX_DENSE_LENGTH: usize = 1 << 28;
const MAX_INLINE_ELEMENTS: usize = 16;

/// The capacity of the elements, and how many words are free before them.
///
/// The top bit is set so that this word decodes as a double. The remembered set may still point here from when the word
/// held an element, and the collector skips doubles.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Room(u64);

impl Room {
    /// Stored in place of the number of free words, to say that the elements have no cell of their own.
    const INLINE: usize = 0x3FFF_FFFF;

    #[inline(always)]
    const fn new(before: usize, capacity: usize) -> Room {
        Room(1 << 63 | (before as u64) << 32 | capacity as u64)
    }

    #[inline(always)]
    fn capacity(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    fn before(self) -> Option<usize> {
        Some((self.0 >> 32) as usize & Room::INLINE).filter(|&before| before != Room::INLINE)
    }
}

static NO_ROOM: Room = Room::new(Room::INLINE, 0);

/// The `elements` of an object that has none.
#[inline(always)]
pub(super) fn none() -> *const Slot {
    (&raw const NO_ROOM).wrapping_add(1).cast()
}

/// # Safety
/// `to` has room for `values`, and does not overlap them.
#[inline(always)]
unsafe fn copy_any_values(values: &[Value], to: *mut Value) {
    // SAFETY: the caller's promise.
    unsafe {
        if values.len() <= 8 {
            copy_values(values, to)
        } else {
            to.copy_from_nonoverlapping(values.as_ptr(), values.len())
        }
    }
}

impl Object {
    /// The capacity and the cell size of an array with inline elements. An empty one gets room, since it is probably
    /// about to be filled.
    #[inline(always)]
    fn inline_array_size(length: usize) -> (usize, usize) {
        let capacity = if length == 0 { 4 } else { length };
        (capacity, HEAD_SIZE + 8 + capacity * 8)
    }

    /// An array of `values`. `None` if there are too many to be inline, or if allocating would take the slow path.
    ///
    /// # Safety
    /// `shape` has no properties, and no other object has it if it is a dictionary.
    #[inline(always)]
    pub unsafe fn try_new_array(heap: &mut Heap, shape: Shape, values: &[Value]) -> Option<Object> {
        if values.len() > MAX_INLINE_ELEMENTS {
            return None;
        }
        let (capacity, size) = Object::inline_array_size(values.len());
        let header = Header::new(Kind::Array, 0, values.len() as u32);
        let cell = heap.try_allocate(size, header)?;
        // SAFETY: the cell has room for the head, the room word and the values.
        unsafe {
            let array = Object::initialize(cell, shape);
            cell.field::<Room>(HEAD_SIZE).write(Room::new(Room::INLINE, capacity));
            copy_values(values, cell.field(HEAD_SIZE + 8));
            array.elements.set(cell.field(HEAD_SIZE + 8));
            Some(array)
        }
    }

    /// An array of `values`. `shape` must be of the array family, and have no properties. This cannot fail, so it may
    /// overdraw the memory limit by one copy of values that exist already.
    #[inline]
    pub fn new_array(heap: &mut Heap, shape: Shape, values: &[Value]) -> Object {
        assert!(shape.is_empty() && values.len() <= MAX_DENSE_LENGTH);
        shape.claim();
        // SAFETY: just checked.
        unsafe { Object::try_new_array(heap, shape, values) }.unwrap_or_else(|| {
            if values.len() <= MAX_INLINE_ELEMENTS {
                heap.refill(Object::inline_array_size(values.len()).1);
                // SAFETY: as above.
                return unsafe { Object::try_new_array(heap, shape, values) }
                    .expect("a cell is at hand");
            }
            // SAFETY: the cell has room for a head, and the shape needs no slots.
            let array =
                unsafe { Object::initialize(heap.allocate(HEAD_SIZE, Kind::Array, 0, 0), shape) };
            let to = Object::new_elements(heap, 0, values.len());
            // SAFETY: the storage has room for them.
            unsafe {
                copy_any_values(values, to);
                array.set_room(to.cast(), Room::new(0, values.len()));
            }
            array.header.length.set(values.len() as u32);
            array
        })
    }

    /// Like [`Self::new_array`], for any number of values: it heeds the memory limit, a deadline and a cancel.
    #[inline]
    pub fn new_long_array(
        heap: &mut Heap,
        shape: Shape,
        values: &[Value],
    ) -> Result<Object, Refused> {
        if values.len() <= Stop::STRIDE {
            return Ok(Object::new_array(heap, shape, values));
        }
        let array = Object::new_array(heap, shape, &[]);
        array.extend_elements(heap, values).map(|()| array)
    }

    /// An array of a range of the elements of `source`.
    #[inline]
    pub fn new_array_from(
        heap: &mut Heap,
        shape: Shape,
        source: Object,
        range: Range<usize>,
    ) -> Result<Object, Refused> {
        // SAFETY: only the new array is written to.
        Object::new_long_array(heap, shape, &unsafe { source.dense_unchecked() }[range])
    }

    #[inline(always)]
    pub fn dense_length(self) -> usize {
        self.header.length.get() as usize
    }

    /// The dense elements, holes included. Changing them takes `&mut Heap`, so that cannot happen during this borrow.
    #[inline(always)]
    pub fn dense(self, _heap: &Heap) -> &[Value] {
        // SAFETY: the heap is borrowed, so nothing can collect or write to them.
        unsafe { self.dense_unchecked() }
    }

    /// # Safety
    /// While it is borrowed, there is no safepoint and these elements are not written to.
    #[inline(always)]
    pub unsafe fn dense_unchecked<'a>(self) -> &'a [Value] {
        // SAFETY: the elements below the length are initialised, and a `Slot` is a value.
        unsafe { std::slice::from_raw_parts(self.elements.get().cast(), self.dense_length()) }
    }

    /// # Safety
    /// The borrow ends before the number of elements changes.
    #[inline(always)]
    pub unsafe fn dense_slots<'a>(self) -> &'a [Slot] {
        // SAFETY: the elements below the length are initialised, and there is a room word even without any.
        unsafe {
            std::hint::assert_unchecked(!self.elements.get().is_null());
            std::slice::from_raw_parts(self.elements.get(), self.dense_length())
        }
    }

    #[inline(always)]
    pub(super) fn element_fields(&self) -> &[Slot] {
        // SAFETY: its users in this layer change no length meanwhile.
        unsafe { self.dense_slots() }
    }

    /// An element or a hole. `index` is below the dense length.
    #[inline(always)]
    pub fn dense_at(self, index: usize) -> Value {
        self.element_fields()[index].get()
    }

    /// Each element or hole, as it is when its turn comes. It borrows nothing, so the loop may allocate or call.
    #[inline(always)]
    pub fn dense_values(self) -> impl Iterator<Item = Value> {
        (0..).map_while(move |index| self.element_fields().get(index).map(Slot::get))
    }

    /// A dense element. `None` for a hole, and past the end.
    #[inline(always)]
    pub fn element(self, index: usize) -> Option<Value> {
        self.element_fields().get(index)?.get().present()
    }

    /// `index` is below the dense length.
    #[inline(always)]
    pub fn set_element(self, heap: &mut Heap, index: usize, value: Value) {
        self.element_fields()[index].store(heap, self.0, value);
    }

    /// `range` is below the dense length.
    #[inline]
    pub fn fill_elements(self, heap: &mut Heap, range: Range<usize>, value: Value) {
        self.element_fields()[range].iter().for_each(|slot| slot.store(heap, self.0, value));
    }

    /// Whether it neither has nor inherits any indexed property but its dense elements, so that a hole reads as
    /// `undefined`.
    #[inline(always)]
    pub fn has_only_dense_elements(self, space: &Space) -> bool {
        !self.header.has(flag::ODD_ELEMENTS) && self.inherits_no_elements(space)
    }

    /// True only if none of its prototypes has an indexed property. It calls nothing, so that handlers can use it.
    #[inline(always)]
    pub fn inherits_no_elements(self, space: &Space) -> bool {
        if !space.indexed_prototypes {
            return true;
        }
        std::hint::cold_path();
        let mut object = self;
        // A longer chain is left to the general path, which charges fuel for walking it.
        for _ in 0..8 {
            let Some(parent) = object.prototype() else { return true };
            if parent.dense_length() > 0 || parent.header.has(flag::ODD_ELEMENTS) {
                break;
            }
            object = parent;
        }
        false
    }

    /// An array that may be read, written, grown and shrunk through its dense elements alone.
    #[inline(always)]
    pub fn is_plain_array(self, space: &Space) -> bool {
        self.kind() == Kind::Array
            && !self.header.has(flag::NOT_EXTENSIBLE | flag::PROTOTYPE)
            && self.has_only_dense_elements(space)
    }

    #[inline(always)]
    fn room(self) -> Room {
        // SAFETY: see the module's invariant.
        unsafe { self.elements.get().cast::<Room>().sub(1).read() }
    }

    /// # Safety
    /// The word before `elements` is part of this object's storage, which is as `room` says.
    #[inline(always)]
    unsafe fn set_room(self, elements: *const Slot, room: Room) {
        // SAFETY: the caller's promise.
        unsafe { elements.cast::<Room>().cast_mut().sub(1).write(room) };
        self.elements.set(elements);
    }

    #[inline(always)]
    pub fn element_capacity(self) -> usize {
        self.room().capacity()
    }

    #[inline(always)]
    pub(super) fn element_storage(self) -> Option<CellPtr> {
        // SAFETY: the cell's header, the free words and the room word come before the elements.
        self.room()
            .before()
            .map(|before| unsafe { CellPtr::at(self.elements.get() as usize - 16 - before * 8) })
    }

    /// The write barrier for a change to many elements at once, or to their storage.
    #[inline(always)]
    fn remember_elements(self, heap: &mut Heap) {
        heap.barrier(self.0);
    }

    /// Allocates storage for elements, and gives the address of the first.
    #[inline(always)]
    fn new_elements(heap: &mut Heap, before: usize, capacity: usize) -> *mut Value {
        heap.allocate(16 + (before + capacity) * 8, Kind::Raw, 0, 0).field(16 + before * 8)
    }

    fn move_elements(self, heap: &mut Heap, before: usize, capacity: usize) -> Result<(), Refused> {
        // SAFETY: the old storage is only read.
        let (to, from) =
            (Object::new_elements(heap, before, capacity), unsafe { self.dense_unchecked() });
        assert!(from.len() <= capacity);
        // SAFETY: the storage has room for them.
        unsafe {
            heap.stop.pace(from.len(), |part| {
                copy_any_values(&from[part.clone()], to.add(part.start))
            })?;
            self.set_room(to.cast(), Room::new(before, capacity));
        }
        self.remember_elements(heap);
        Ok(())
    }

    /// Makes the capacity at least `length`.
    #[inline(always)]
    pub fn reserve_elements(self, heap: &mut Heap, length: usize) -> Result<(), Refused> {
        if length <= self.element_capacity() { Ok(()) } else { self.grow_elements(heap, length) }
    }

    #[inline(never)]
    fn grow_elements(self, heap: &mut Heap, length: usize) -> Result<(), Refused> {
        if length > MAX_DENSE_LENGTH {
            return Err(Refused);
        }
        let used = self.dense_length();
        let roomy = if used < 1 << 12 { used * 2 + 4 } else { used + used / 2 };
        let capacity = length.max(roomy).min(MAX_DENSE_LENGTH);
        // Near the memory limit, less spare capacity will do.
        let modest = length.max(used + used / 8).min(capacity);
        let granted = [capacity, modest].into_iter().find(|size| heap.reserve(size * 8).is_ok());
        self.move_elements(heap, 0, granted.ok_or(Refused)?)
    }

    /// Adds one element at the end, if there is capacity for it, and gives its slot. That holds 0 until the caller sets
    /// it.
    ///
    /// # Safety
    /// The elements are not borrowed, and this borrow ends before they next change.
    #[inline(always)]
    pub unsafe fn claim_element<'a>(self) -> Option<&'a Slot> {
        let length = self.dense_length();
        (length < self.element_capacity()).then(|| {
            self.header.length.set(length as u32 + 1);
            // SAFETY: below the capacity.
            unsafe {
                let field = self.elements.get().add(length);
                field.cast_mut().write(Slot::new(Value::ZERO));
                &*field
            }
        })
    }

    #[inline(always)]
    pub fn push_element(self, heap: &mut Heap, value: Value) -> Result<(), Refused> {
        self.reserve_elements(heap, self.dense_length() + 1)?;
        // SAFETY: the heap is borrowed.
        unsafe { self.claim_element() }.ok_or(Refused)?.store(heap, self.0, value);
        Ok(())
    }

    /// Adds a range of the elements of `source`, which may be this object.
    #[inline]
    pub fn extend_from(
        self,
        heap: &mut Heap,
        source: Object,
        range: Range<usize>,
    ) -> Result<(), Refused> {
        // SAFETY: adding elements writes to none that exist, and storage that is replaced lasts until a safepoint.
        self.extend_elements(heap, &unsafe { source.dense_unchecked() }[range])
    }

    pub fn extend_elements(self, heap: &mut Heap, values: &[Value]) -> Result<(), Refused> {
        self.reserve_elements(heap, self.dense_length() + values.len())?;
        let length = self.dense_length();
        if self.header.has(flag::BARRIER) && values.len() < length.min(Stop::STRIDE) {
            for &value in values {
                self.push_element(heap, value)?;
            }
            return Ok(());
        }
        let end = self.elements.get().cast::<Value>().cast_mut().wrapping_add(length);
        // SAFETY: there is room for them past the end.
        heap.stop.pace(values.len(), |part| unsafe {
            copy_any_values(&values[part.clone()], end.add(part.start))
        })?;
        self.header.length.set((length + values.len()) as u32);
        self.remember_elements(heap);
        Ok(())
    }

    /// Drops elements from the end, or adds holes there.
    pub fn resize_elements(self, heap: &mut Heap, length: usize) -> Result<(), Refused> {
        self.reserve_elements(heap, length)?;
        let end = self.elements.get().cast_mut().wrapping_add(self.dense_length());
        heap.stop.pace(length.saturating_sub(self.dense_length()), |part| {
            // SAFETY: below the capacity.
            part.for_each(|index| unsafe { end.add(index).write(Slot::new(Value::HOLE)) })
        })?;
        self.header.length.set(length as u32);
        self.shrink_elements(heap);
        Ok(())
    }

    /// Whether its storage is large, and mostly unused.
    #[inline(always)]
    pub fn has_spare_storage(self) -> bool {
        let room = self.room();
        room.capacity() + room.before().unwrap_or(0) > self.dense_length() * 8 + 1024
    }

    /// Moves the elements to smaller storage if theirs is mostly unused. If a stop interrupts that, the larger storage
    /// stays.
    #[inline]
    pub fn shrink_elements(self, heap: &mut Heap) {
        if self.has_spare_storage() {
            let _ = self.move_elements(heap, 0, self.dense_length() * 2);
        }
    }

    /// Removes and returns the last element, which may be a hole.
    #[inline(always)]
    pub fn pop_element(self, _heap: &mut Heap) -> Option<Value> {
        let last = self.element_fields().last()?.get();
        self.header.length.update(|length| length - 1);
        Some(last)
    }

    /// Replaces a range of elements by `values`, which lie elsewhere. At either end this takes amortised constant
    /// time for each element.
    pub fn splice_elements(
        self,
        heap: &mut Heap,
        range: Range<usize>,
        values: &[Value],
    ) -> Result<(), Refused> {
        let (old_length, removed) =
            (self.dense_length(), self.element_fields()[range.clone()].len());
        let (length, tail) = (old_length - removed + values.len(), old_length - range.end);
        if values.len() > Stop::STRIDE {
            return self.splice_in_steps(heap, range, values);
        } else if range.start < tail && old_length > MAX_INLINE_ELEMENTS {
            let added = values.len().saturating_sub(removed);
            if self.room().before().is_none_or(|before| before < added) {
                let before = added + old_length / 2;
                heap.reserve(if length > MAX_DENSE_LENGTH {
                    usize::MAX
                } else {
                    (before + old_length) * 8
                })?;
                self.move_elements(heap, before, old_length + old_length / 4)?;
            }
            let (room, from) = (self.room(), self.elements.get().cast_mut());
            let shift = removed as isize - values.len() as isize;
            let before = room.before().expect("it has storage").strict_add_signed(shift);
            // SAFETY: the head moves within the storage, which has `added` free words before it.
            unsafe {
                from.offset(shift).copy_from(from, range.start);
                self.set_room(
                    from.offset(shift),
                    Room::new(before, room.capacity().strict_add_signed(-shift)),
                );
            }
            if range.start > 0 {
                self.remember_elements(heap);
            }
        } else {
            self.reserve_elements(heap, length)?;
            let elements = self.elements.get().cast_mut();
            // SAFETY: the tail moves within the capacity.
            unsafe {
                elements.add(range.start + values.len()).copy_from(elements.add(range.end), tail)
            };
            if tail > 0 {
                self.remember_elements(heap);
            }
        }
        self.header.length.set(length as u32);
        for (index, &value) in (range.start..).zip(values) {
            self.set_element(heap, index, value);
        }
        self.shrink_elements(heap);
        Ok(())
    }

    /// [`Self::splice_elements`] for very many values. A stop may leave it half done, but every element is then still
    /// valid.
    #[cold]
    fn splice_in_steps(
        self,
        heap: &mut Heap,
        range: Range<usize>,
        values: &[Value],
    ) -> Result<(), Refused> {
        let tail = range.end..self.dense_length();
        let length = range.start + values.len() + tail.len();
        self.resize_elements(heap, length.max(tail.end))?;
        self.change_elements(heap, |all| all.copy_within(tail, range.start + values.len()));
        self.resize_elements(heap, length)?;
        for (start, part) in (range.start..).step_by(Stop::STRIDE).zip(values.chunks(Stop::STRIDE))
        {
            heap.stop.check()?;
            self.change_elements(heap, |all| all[start..][..part.len()].copy_from_slice(part));
        }
        Ok(())
    }

    /// Lets `change` rearrange or overwrite the elements in bulk.
    pub fn change_elements<T>(self, heap: &mut Heap, change: impl FnOnce(&mut [Value]) -> T) -> T {
        self.remember_elements(heap);
        // SAFETY: without the heap, which is borrowed, `change` can resize nothing.
        change(unsafe {
            std::slice::from_raw_parts_mut(
                self.elements.get().cast_mut().cast(),
                self.dense_length(),
            )
        })
    }

    /// Switches between the two kinds of array, which have one layout.
    pub fn set_sparse(self, sparse: bool) {
        assert!(self.is_array());
        self.header.kind.set(if sparse { Kind::SparseArray } else { Kind::Array });
    }
}
