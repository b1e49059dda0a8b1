//! The fields in a cell that can be changed to refer to other cells. Their setters are the write barrier.
//!
//! A minor collection visits no old cell unless it is told to. So when an old cell comes to refer to a young one, one of
//! two things must happen:
//!
//! - the *owner* is remembered, to be visited again. This suits a store that is frequent, since the young cell may be
//!   dead by then;
//! - the young cell is *promoted*, and so kept until the next major collection. This needs no owner, and suits a store
//!   that happens about once.
//!
//! While a major collection marks, the same is done for a store of an old cell, which it may not have reached.
//!
//! A plain `Cell` or `RefCell` does neither, and so cannot be traced if it holds a cell.

use super::{CellPtr, Heap, Trace, Visitor, flag};
use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::collections::HashMap;

/// A borrow of the heap that can only promote cells. It cannot reach a payload, so it may be held while one is
/// borrowed.
pub struct Promoter<'a>(&'a mut Heap);

impl Promoter<'_> {
    #[inline(always)]
    pub fn new(heap: &mut Heap) -> Promoter<'_> {
        Promoter(heap)
    }
}

// SAFETY: it keeps every cell.
unsafe impl Visitor for Promoter<'_> {
    #[inline]
    fn strong(&mut self, cell: CellPtr) {
        self.0.promote(cell);
    }

    fn visits_old_cells(&self) -> bool {
        false
    }
}

/// A `Cell` whose setters are the write barrier.
#[derive(Default)]
#[repr(transparent)]
pub struct Field<T: Copy>(Cell<T>);

impl<T: Trace + Copy> Field<T> {
    #[inline(always)]
    pub const fn new(value: T) -> Field<T> {
        Field(Cell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        self.0.get()
    }

    /// Stores `value` and promotes its cells. For a field that changes often, `Record::set` remembers the owner
    /// instead.
    #[inline]
    pub fn set(&self, heap: &mut Heap, value: T) {
        value.trace(&mut Promoter(heap));
        self.0.set(value);
    }

    /// Stores `value`, and remembers `owner` if the barrier calls for it. The field must be part of `owner`.
    #[inline(always)]
    pub(in crate::cells) fn set_in(&self, heap: &mut Heap, owner: CellPtr, value: T) {
        self.0.set(value);
        if owner.header().has(flag::BARRIER) {
            value.trace(&mut Remembering { heap, owner });
        }
    }

    /// Stores with no barrier.
    ///
    /// # Safety
    /// The caller runs the barrier, or every cell in `value` is old and has been promoted since any marking began.
    #[inline(always)]
    pub unsafe fn write(&self, value: T) {
        self.0.set(value);
    }
}

impl<T: Trace + Copy> Field<Option<T>> {
    #[inline(always)]
    pub fn take(&self) -> Option<T> {
        self.0.take()
    }
}

impl<T: Trace + Copy> From<T> for Field<T> {
    #[inline(always)]
    fn from(value: T) -> Field<T> {
        Field::new(value)
    }
}

/// A visitor that remembers `owner` if it is shown a cell whose store needs the barrier.
struct Remembering<'a> {
    heap: &'a mut Heap,
    owner: CellPtr,
}

// SAFETY: the owner keeps the young cells.
unsafe impl Visitor for Remembering<'_> {
    #[inline(always)]
    fn strong(&mut self, cell: CellPtr) {
        if !self.heap.is_settled(cell) {
            self.heap.barrier(self.owner);
        }
    }

    fn visits_old_cells(&self) -> bool {
        false
    }
}

// SAFETY: each setter runs the barrier.
unsafe impl<T: Trace + Copy> Trace for Field<T> {
    const HAS_CELLS: bool = T::HAS_CELLS;

    #[inline(always)]
    fn trace(&self, visitor: &mut impl Visitor) {
        self.get().trace(visitor);
    }

    fn outside_bytes(&self) -> usize {
        0
    }
}

/// A `OnceCell` that promotes what it is given.
pub struct OnceField<T>(OnceCell<T>);

impl<T> Default for OnceField<T> {
    fn default() -> OnceField<T> {
        OnceField(OnceCell::new())
    }
}

impl<T: Trace> OnceField<T> {
    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }

    /// Stores `value` unless the field is filled already. Returns the field's contents.
    pub fn fill(&self, heap: &mut Heap, value: T) -> &T {
        value.trace(&mut Promoter(heap));
        self.0.get_or_init(|| value)
    }
}

// SAFETY: its contents are promoted as they are stored.
unsafe impl<T: Trace> Trace for OnceField<T> {
    const HAS_CELLS: bool = T::HAS_CELLS;

    fn trace(&self, visitor: &mut impl Visitor) {
        if let Some(value) = self.get() {
            value.trace(visitor);
        }
    }

    fn outside_bytes(&self) -> usize {
        self.get().map_or(0, T::outside_bytes)
    }
}

/// A vector or a map in a `RefCell`, which promotes each item that is added. So minor collections skip it, however
/// large it grows.
pub struct CollectionField<C>(RefCell<C>);

pub type ListField<T> = CollectionField<Vec<T>>;
pub type MapField<K, V, S = rustc_hash::FxBuildHasher> = CollectionField<HashMap<K, V, S>>;

impl<T> Default for ListField<T> {
    fn default() -> Self {
        CollectionField(RefCell::default())
    }
}

impl<K, V, S: Default> Default for MapField<K, V, S> {
    fn default() -> Self {
        CollectionField(RefCell::default())
    }
}

impl<C: Default> CollectionField<C> {
    #[inline]
    pub fn borrow(&self) -> Ref<'_, C> {
        self.0.borrow()
    }

    pub fn take(&self) -> C {
        self.0.take()
    }
}

impl<T: Trace> ListField<T> {
    pub fn push(&self, heap: &mut Heap, item: T) {
        self.push_with(&mut Promoter(heap), item);
    }

    pub fn push_with(&self, promoter: &mut Promoter<'_>, item: T) {
        item.trace(promoter);
        self.0.borrow_mut().push(item);
    }

    /// Takes out the items that `is_leaving` accepts.
    pub fn extract(&self, mut is_leaving: impl FnMut(&T) -> bool) -> Vec<T> {
        let mut items = self.0.borrow_mut();
        let extracted = items.extract_if(.., |item| is_leaving(item)).collect();
        let room = items.len() * 2;
        items.shrink_to(room);
        extracted
    }
}

impl<K: Trace + Eq + std::hash::Hash, V: Trace, S: std::hash::BuildHasher> MapField<K, V, S> {
    pub fn remove(&self, key: &K) -> Option<V> {
        self.0.borrow_mut().remove(key)
    }

    pub fn insert(&self, heap: &mut Heap, key: K, value: V) {
        key.trace(&mut Promoter(heap));
        value.trace(&mut Promoter(heap));
        self.0.borrow_mut().insert(key, value);
    }

    pub fn retain(&self, mut is_kept: impl FnMut(&K, &V) -> bool) {
        let mut entries = self.0.borrow_mut();
        entries.retain(|key, value| is_kept(key, value));
        let room = entries.len() * 2;
        entries.shrink_to(room);
    }
}

// SAFETY: it starts empty, and its items are promoted as they are added.
unsafe impl<C: Trace> Trace for CollectionField<C> {
    const HAS_CELLS: bool = C::HAS_CELLS;

    fn trace(&self, visitor: &mut impl Visitor) {
        if visitor.visits_old_cells() {
            self.0.borrow().trace(visitor);
        }
    }

    fn outside_bytes(&self) -> usize {
        self.0.borrow().outside_bytes()
    }
}
