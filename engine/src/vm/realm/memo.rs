//! The table in which a realm remembers what it has made or checked, keyed by the address of a `static`.

use crate::heap::{Field, Heap, MapField, Trace};
use std::cell::Cell;

const RECENT: usize = 64;

/// A hash map with a small direct-mapped cache in front of it, since built-ins look things up on every call.
#[derive(Trace)]
pub(in crate::vm) struct Memo<T: Trace + Copy> {
    #[trace(cache)]
    recent: [(Cell<usize>, Field<T>); RECENT],
    all: MapField<usize, T>,
}

impl<T: Trace + Copy + Default> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo { recent: std::array::from_fn(|_| Default::default()), all: MapField::default() }
    }
}

impl<T: Trace + Copy> Memo<T> {
    #[inline(always)]
    fn place(&self, address: usize) -> &(Cell<usize>, Field<T>) {
        &self.recent[((address as u32).wrapping_mul(0x9E37_79B9) >> (32 - RECENT.ilog2())) as usize]
    }

    #[inline(always)]
    pub fn get(&self, heap: &mut Heap, address: usize) -> Option<T> {
        let (known, value) = self.place(address);
        if known.get() == address { Some(value.get()) } else { self.search(heap, address) }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, heap: &mut Heap, address: usize) -> Option<T> {
        let value = self.peek(address)?;
        let place = self.place(address);
        place.0.set(address);
        place.1.set(heap, value);
        Some(value)
    }

    /// Like [`Self::get`], but it leaves the cache as it is.
    pub fn peek(&self, address: usize) -> Option<T> {
        self.all.borrow().get(&address).copied()
    }

    pub fn entries(&self) -> Vec<(usize, T)> {
        self.all.borrow().iter().map(|(&address, &value)| (address, value)).collect()
    }

    pub fn insert(&self, heap: &mut Heap, address: usize, value: T) {
        self.all.insert(heap, address, value);
        self.search(heap, address);
    }

    pub fn clear(&self) {
        self.all.take();
        self.recent.iter().for_each(|place| place.0.set(0));
    }
}
