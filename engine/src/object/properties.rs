//! Adding, changing and removing the properties that an object's shape lists, whose values are in its slots. Each
//! change also invalidates the caches that depended on the old state.

use super::table::Table;
use super::{
    Attributes, Family, HEAD_SIZE, MAX_INLINE_SLOTS, Object, Property, Shape, Space, traits,
};
use crate::heap::{CellPtr, Heap, Kind, Refused, flag};
use crate::value::{Key, Slot, Value};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integrity {
    NotExtensible,
    Sealed,
    Frozen,
}

impl Integrity {
    pub(super) fn lost_attributes(self) -> Attributes {
        match self {
            Integrity::NotExtensible => Attributes::NONE,
            Integrity::Sealed => Attributes::CONFIGURABLE,
            Integrity::Frozen => Attributes::CONFIGURABLE | Attributes::WRITABLE,
        }
    }
}

fn new_slot_storage(heap: &mut Heap, capacity: usize) -> *mut Value {
    heap.allocate(8 + capacity * 8, Kind::Raw, 0, 0).field(8)
}

impl Object {
    #[inline(always)]
    pub(super) fn slot_fields(&self) -> &[Slot] {
        // SAFETY: see the layout.
        unsafe { std::slice::from_raw_parts(self.slots.get(), self.shape().len()) }
    }

    #[inline(always)]
    pub fn slot(self, slot: usize) -> Value {
        self.slot_fields()[slot].get()
    }

    /// # Safety
    /// `slot` is below the capacity, and is read only if the shape has it. The borrow ends before its properties change.
    #[inline(always)]
    pub unsafe fn slot_unchecked<'a>(self, slot: usize) -> &'a Slot {
        // SAFETY: the caller's promise.
        unsafe { &*self.slots.get().add(slot) }
    }

    /// # Safety
    /// `shape` is old, and is the transition from this object's shape that adds one slot. The caller fills that at
    /// once.
    #[inline(always)]
    pub unsafe fn take_cached_shape(self, shape: Shape) {
        // SAFETY: the caller's promise.
        unsafe { self.shape.write(shape) };
    }

    /// How many slots it has room for, up to `u16::MAX`. A dictionary with more has the capacity of its table.
    #[inline(always)]
    pub fn slot_capacity(self) -> usize {
        self.header.extra.get().into()
    }

    pub(super) fn slot_storage(self) -> Option<CellPtr> {
        let slots = self.slots.get() as usize;
        // SAFETY: slots that are not inline follow the header of their own cell.
        (slots != self.0.address() + HEAD_SIZE).then(|| unsafe { CellPtr::at(slots - 8) })
    }

    /// A property that its shape lists. Dense elements, and what an exotic or lazy object computes, are not found.
    #[inline(always)]
    pub fn stored_property(self, key: Key) -> Option<Property> {
        let (slot, attributes) = self.shape().find(key)?;
        // SAFETY: the shape has that slot.
        Some(Property::new(unsafe { self.slot_unchecked(slot) }.get(), attributes))
    }

    #[inline(always)]
    pub fn set_slot(self, heap: &mut Heap, slot: usize, value: Value) {
        self.slot_fields()[slot].store(heap, self.0, value);
    }

    #[inline(always)]
    fn set_shape(self, heap: &mut Heap, shape: Shape) {
        self.shape.set_in(heap, self.0, shape);
    }

    /// Copies those of `slots` that are in use to `storage`, from index `to` on.
    ///
    /// # Safety
    /// `storage` is from [`new_slot_storage`], and has room for them.
    #[inline]
    unsafe fn copy_slots(self, slots: Range<usize>, storage: *mut Value, to: usize) {
        for (index, (from, ..)) in self.shape().entries_in(slots).enumerate() {
            // SAFETY: the caller's promise.
            unsafe { storage.add(to + index).write(self.slot(from)) };
        }
    }

    /// Points the object at new slots. The pointer is not a `Field`, since it may point into the object itself, so the
    /// write barrier is run here.
    #[inline(always)]
    fn set_slot_storage(self, heap: &mut Heap, storage: *mut Value, capacity: usize) {
        self.slots.set(storage.cast());
        self.header.extra.set(u16::try_from(capacity).unwrap_or(u16::MAX));
        heap.barrier(self.0);
    }

    fn take_slots(self, space: &mut Space, storage: *mut Value, capacity: usize) {
        self.set_slot_storage(space, storage, capacity);
        if self.shape().has(traits::ADDRESSED) {
            space.invalidate();
        }
    }

    /// Makes room for one more slot, in an object with a shared shape.
    #[inline]
    pub fn grow_slots(self, space: &mut Space) {
        if self.shape().len() >= self.slot_capacity() && !self.shape().is_dictionary() {
            self.double_slots(space);
        }
    }

    fn double_slots(self, space: &mut Space) {
        let capacity = (self.shape().len() * 2).max(3);
        let storage = new_slot_storage(space, capacity);
        // SAFETY: it has room for them twice, and a slot is a value.
        unsafe {
            super::copy_values(
                std::slice::from_raw_parts(self.slots.get().cast(), self.shape().len()),
                storage,
            )
        };
        self.take_slots(space, storage, capacity);
    }

    /// Adds a property that it does not have, to the shape even if `key` is an index.
    #[inline]
    pub fn add_property(self, space: &mut Space, key: Key, property: Property) {
        let shape = self.shape();
        debug_assert!(shape.find(key).is_none());
        if shape.is_dictionary() || shape.len() >= MAX_INLINE_SLOTS || key.is_index() {
            self.add_to_dictionary(space, key, property.attributes);
        } else {
            self.grow_slots(space);
            let next = shape.with_key(space, key, property.attributes);
            self.set_shape(space, next);
        }
        self.set_slot(space, self.shape().len() - 1, property.value);
    }

    /// Call this before `object[key] = …` adds a property. An object that gets many that way is being used as a map,
    /// and becomes a dictionary rather than make a shape for each key.
    #[inline(always)]
    pub fn prepare_for_computed_key(self, space: &mut Space, key: Key) {
        const MAX_COMPUTED_KEYS: usize = 24;
        if self.shape().len() >= MAX_COMPUTED_KEYS && !key.is_index() && !key.is_symbol() {
            self.become_dictionary(space);
        }
    }

    /// Gives a new object its first properties: those of `shape`, which descends from its own, and room for `spare` more.
    #[inline]
    pub fn fill_properties(self, heap: &mut Heap, shape: Shape, values: &[Value], spare: usize) {
        assert!(self.shape().is_empty() && !shape.is_dictionary() && shape.len() == values.len());
        let storage = new_slot_storage(heap, values.len() + spare);
        // SAFETY: the storage has room for them.
        unsafe { super::copy_values(values, storage) };
        self.set_slot_storage(heap, storage, values.len() + spare);
        self.set_shape(heap, shape);
    }

    /// Whether it is like most object literals: it is open, with a shared shape and no elements, and each property has a
    /// string for a key, a plain value and every attribute.
    #[inline]
    pub fn is_simple(self) -> bool {
        let shape = self.shape();
        self.is_open()
            && !shape.is_dictionary()
            && self.dense_length() == 0
            && !self.header.has(flag::ODD_ELEMENTS)
            && shape.entries().all(|(_, key, of)| of == Attributes::ALL && key.value().is_string())
    }

    /// Defines all the properties of a [simple](Self::is_simple) object in one step, if this one has none yet and the same
    /// prototype, so that it would end with the same shape. Returns whether it did.
    pub fn try_copy_properties(self, heap: &mut Heap, source: Object) -> bool {
        /// A copy often gets a property or two more, as in `{ ...source, key }`.
        const SPARE_SLOTS: usize = 2;
        let shape = source.shape();
        let is_alike =
            self.is_open() && self.shape().is_root() && self.prototype() == shape.prototype();
        if !is_alike || !source.is_simple() {
            return false;
        } else if shape.len() > self.slot_capacity() {
            let capacity = shape.len() + SPARE_SLOTS;
            let storage = new_slot_storage(heap, capacity);
            self.set_slot_storage(heap, storage, capacity);
        }
        self.set_shape(heap, shape);
        (0..shape.len()).for_each(|slot| self.set_slot(heap, slot, source.slot(slot)));
        true
    }

    /// Gives an object without properties any shared shape. Each slot holds 0 until the caller sets it.
    pub fn take_shape(self, heap: &mut Heap, shape: Shape) {
        assert!(self.shape().is_root() && !shape.is_dictionary());
        match shape.len() {
            0 => self.set_shape(heap, shape),
            length => {
                self.fill_properties(heap, shape, &[Value::ZERO; MAX_INLINE_SLOTS][..length], 0)
            }
        }
    }

    fn add_to_dictionary(self, space: &mut Space, key: Key, attributes: Attributes) {
        if key.is_index() {
            self.header.set(flag::ODD_ELEMENTS);
            space.indexed_prototypes |= self.header.has(flag::PROTOTYPE);
        }
        self.prepare_change(space, key, traits::CACHED_ABSENT);
        if self.grow_dictionary(space).is_err() {
            let stop = std::mem::take(&mut space.stop);
            self.grow_dictionary(space).expect("no stop is due");
            space.stop = stop;
        }
        let shape = self.shape();
        shape.table.get().expect("it has room").add(space, key, attributes);
        shape.header.length.update(|length| length + 1);
    }

    /// Makes room for `more` properties in a dictionary, unless a stop comes first.
    pub fn reserve_properties(self, space: &mut Space, more: usize) {
        self.become_dictionary(space);
        let _ = self.rebuild_dictionary(space, self.shape().len() + more);
    }

    /// Makes room for one more property in a dictionary. Adding one would do that too, but could not be interrupted by
    /// a stop.
    #[inline]
    pub fn grow_dictionary(self, space: &mut Space) -> Result<(), Refused> {
        let shape = self.shape();
        assert!(shape.is_dictionary());
        if shape.table.get().is_some_and(|table| table.len() < table.capacity()) {
            return Ok(());
        }
        self.rebuild_dictionary(space, (shape.live_len() * 2).max(4))
    }

    /// Moves the keys and values to new storage, closing the gaps that deleted keys left. A stop leaves it as it was.
    fn rebuild_dictionary(self, space: &mut Space, capacity: usize) -> Result<(), Refused> {
        let mut shape = self.shape();
        assert!(shape.live_len() <= capacity);
        let (table, storage) = (Table::new(space, capacity), new_slot_storage(space, capacity));
        space.stop.pace(shape.len(), |slots| {
            // SAFETY: the table has an entry for each slot copied so far, and the capacity holds them all.
            unsafe { self.copy_slots(slots.clone(), storage, table.len()) };
            shape.entries_in(slots).for_each(|(_, key, attributes)| table.push(key, attributes))
        })?;
        if shape.deleted.get() > 0 {
            if shape.has(traits::WATCHED) {
                space.invalidate();
            }
            shape = self.unshare(space, traits::CACHED_OWN);
        }
        self.take_slots(space, storage, capacity);
        shape.set_table(space, table);
        shape.deleted.set(0);
        Ok(())
    }

    /// Gives it a dictionary shape: one of its own, which changes in place. The table's capacity never exceeds that of
    /// the slots.
    #[inline(always)]
    pub fn become_dictionary(self, space: &mut Space) {
        if !self.shape().is_dictionary() {
            self.copy_shape(space);
        }
    }

    fn copy_shape(self, space: &mut Space) {
        let old = self.shape();
        let shape =
            Shape::empty(space, old.prototype(), old.family(), traits::DICTIONARY | traits::OWNED);
        if !old.is_empty() {
            let table: Table = old.copy_table(space, self.slot_capacity());
            shape.set_table(space, table);
        }
        self.set_shape(space, shape);
    }

    /// Gives it a dictionary shape that may be changed in place. If a cache depends on the present one in one of the
    /// ways in `cached`, it gets a new shape, so that the cache's entry stops matching.
    fn unshare(self, space: &mut Space, cached: u16) -> Shape {
        self.become_dictionary(space);
        let old = self.shape();
        if !old.has(cached) {
            old.set_key_cache(space, None);
            return old;
        }
        let kept = old.header.extra.get() & !(traits::CACHED_OWN | traits::CACHED_ABSENT);
        let shape = Shape::empty(space, old.prototype(), old.family(), kept);
        shape.header.length.set(old.header.length.replace(0));
        shape.table.set_in(space, shape.cell(), old.table.take());
        old.note(traits::RETIRED);
        shape.link.set_in(space, shape.cell(), old.link.get());
        shape.deleted.set(old.deleted.get());
        self.set_shape(space, shape);
        shape
    }

    fn prepare_change(self, space: &mut Space, key: Key, cached: u16) -> Shape {
        if self.shape().has(traits::WATCHED) && key.was_inherited() {
            space.invalidate();
            // A global that comes and goes then costs no further epochs, since its sites stop caching it. A built-in
            // method keeps the flag, which is how assumptions learn that it has been put back.
            if self.shape().has(traits::ADDRESSED) && !self.header.has(flag::PROTOTYPE) {
                key.forget_inherited();
            }
        }
        self.unshare(space, cached)
    }

    /// Replaces the property in `slot`, whose key is `key`.
    pub fn replace_property(self, space: &mut Space, key: Key, slot: usize, property: Property) {
        let table = |shape: Shape| shape.table.get().expect("it has the slot");
        if table(self.shape()).attributes()[slot].get() != property.attributes {
            let shape = self.prepare_change(space, key, traits::CACHED_OWN);
            table(shape).attributes()[slot].set(property.attributes);
        } else if self.shape().has(traits::WATCHED)
            && (property.attributes.has(Attributes::ACCESSOR)
                || (property.attributes.has(Attributes::GUARDED) && key.was_inherited()))
        {
            space.invalidate();
        }
        self.set_slot(space, slot, property.value);
    }

    pub fn remove_property(self, space: &mut Space, key: Key, slot: usize) {
        self.set_slot(space, slot, Value::UNDEFINED);
        let shape = self.shape();
        if let Some(parent) =
            shape.link.get().filter(|_| !shape.is_dictionary() && shape.edge_key.get() == key)
        {
            return self.set_shape(space, parent);
        }
        let shape = self.prepare_change(space, key, traits::CACHED_OWN);
        shape.table.get().expect("it has the slot").keys()[slot].set(Key::NONE);
        shape.deleted.update(|deleted| deleted + 1);
        let live = shape.live_len();
        // Compacting keeps the time to list the keys proportional to their number. If a stop interrupts it, the next
        // removal tries again.
        if shape.len() > 32 && live < shape.len() / 4 {
            let _ = self.rebuild_dictionary(space, (live * 2).max(4));
        }
    }

    pub(super) fn become_prototype(self, space: &mut Space) {
        self.become_dictionary(space);
        self.header.set(flag::PROTOTYPE);
        space.indexed_prototypes |= self.dense_length() > 0 || self.header.has(flag::ODD_ELEMENTS);
    }

    /// Sets `[[Prototype]]`, with no checks.
    pub fn replace_prototype(self, space: &mut Space, prototype: Option<Object>) {
        self.reshape(space, prototype, self.shape().family());
    }

    pub fn set_family(self, space: &mut Space, family: Family) {
        self.reshape(space, self.prototype(), family);
    }

    fn reshape(self, space: &mut Space, prototype: Option<Object>, family: Family) {
        prototype.inspect(|prototype| prototype.become_prototype(space));
        let old = self.shape();
        if !old.is_dictionary() && self.is_extensible() {
            let root = Shape::root(space, prototype, family);
            let shape = old
                .entries()
                .fold(root, |shape, (_, key, attributes)| shape.with_key(space, key, attributes));
            return self.set_shape(space, shape);
        }
        if old.has(traits::WATCHED) {
            space.invalidate();
        }
        let shape = self.unshare(space, traits::CACHED_OWN | traits::CACHED_ABSENT);
        shape.prototype.set_in(space, shape.cell(), prototype);
        shape.family.set(family);
    }

    /// Makes it not extensible and, as `level` says, seals or freezes its stored properties and dense elements.
    pub fn restrict(self, space: &mut Space, level: Integrity) {
        self.header.set(match level {
            Integrity::NotExtensible => flag::NOT_EXTENSIBLE,
            Integrity::Sealed => flag::NOT_EXTENSIBLE | flag::SEALED,
            Integrity::Frozen => flag::NOT_EXTENSIBLE | flag::SEALED | flag::FROZEN,
        });
        let shape = self.shape();
        if !shape.is_dictionary() {
            let shape = shape.with_integrity(space, level);
            return self.set_shape(space, shape);
        }
        if shape.has(traits::WATCHED) {
            space.invalidate();
        }
        self.unshare(space, traits::CACHED_OWN).restrict(level);
    }
}
