//! The keys of a shape, in order. An entry's position is its slot.
//!
//! Shapes along one chain of transitions share a table, and each sees only a prefix. No key is young, so only a
//! major collection visits a table.

use super::Attributes;
use crate::heap::{Header, Heap, Kind, Promoter, Trace, handle};
use crate::value::{Key, Slot, hash_product};
use std::cell::Cell;

/// Up to this many keys, a scan beats hashing.
const MAX_SCANNED: usize = 8;

/// From this many buckets on, a lookup is likely to miss the processor's cache. Such a table's keys are often visited
/// in order, so a lookup first tries the position that was last found, and the next.
const MANY_BUCKETS: u32 = 1 << 15;

/// The start of a table's cell. The header's `length` is the number of entries.
///
/// ```text
/// │ header │ capacity, buckets │ keys … │ buckets … │ position last found │ attributes … │
/// ```
///
/// A bucket is 0 if it is empty. Otherwise its low bits, as many as it takes to index the buckets, hold a key's
/// position plus one. Its other bits are those of the key's hash, so most wrong keys are skipped without being loaded.
#[repr(C)]
pub struct TableLayout {
    header: Header,
    capacity: u32,
    buckets: u32,
}

handle! {
    /// A deleted entry has `Key::NONE`.
    Table => TableLayout
}

impl Table {
    fn buckets_for(capacity: usize) -> usize {
        if capacity <= MAX_SCANNED { 0 } else { (capacity * 3 / 2).next_power_of_two() }
    }

    pub fn size_for(capacity: usize) -> usize {
        size_of::<TableLayout>() + capacity * 9 + (Table::buckets_for(capacity) + 1) * 4
    }

    pub fn new(heap: &mut Heap, capacity: usize) -> Table {
        let buckets = Table::buckets_for(capacity);
        let cell = heap.allocate(Table::size_for(capacity), Kind::Table, 0, 0);
        // SAFETY: within the new cell. Keys and attributes are read only below the length.
        unsafe {
            cell.field::<[u32; 2]>(8).write([capacity as u32, buckets as u32]);
            cell.field::<u32>(size_of::<TableLayout>() + capacity * 8).write_bytes(0, buckets + 1);
        }
        Table(cell)
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.header.length.get() as usize
    }

    #[inline(always)]
    pub fn capacity(self) -> usize {
        self.capacity as usize
    }

    #[inline(always)]
    pub fn keys(&self) -> &[Cell<Key>] {
        // SAFETY: see the layout.
        unsafe { std::slice::from_raw_parts(self.0.field(size_of::<TableLayout>()), self.len()) }
    }

    #[inline(always)]
    fn positions(&self) -> &[Cell<u32>] {
        let offset = size_of::<TableLayout>() + self.capacity() * 8;
        // SAFETY: see the layout.
        unsafe { std::slice::from_raw_parts(self.0.field(offset), self.buckets as usize) }
    }

    #[inline(always)]
    fn last_found(&self) -> &Cell<u32> {
        // SAFETY: see the layout.
        unsafe {
            &*self
                .0
                .field(size_of::<TableLayout>() + self.capacity() * 8 + self.buckets as usize * 4)
        }
    }

    #[inline(always)]
    pub fn attributes(&self) -> &[Cell<Attributes>] {
        let offset = size_of::<TableLayout>() + self.capacity() * 8 + self.buckets as usize * 4 + 4;
        // SAFETY: see the layout.
        unsafe { std::slice::from_raw_parts(self.0.field(offset), self.len()) }
    }

    /// The table's address is the seed, so a script cannot choose indices that collide.
    #[inline(always)]
    fn hash(self, key: Key) -> u32 {
        let product = hash_product(key.bits() ^ self.0.address() as u64);
        ((product >> 64) as u64 ^ (product as u64) >> 32) as u32
    }

    /// The position and the attributes of `key`, if it is among the first `count` entries.
    ///
    /// # Safety
    /// It has that many.
    #[inline(always)]
    pub unsafe fn find(self, key: Key, count: usize) -> Option<(usize, Attributes)> {
        // SAFETY: the caller's promise.
        let keys = unsafe { self.keys().get_unchecked(..count) };
        let position = match self.buckets {
            0 => keys.iter().position(|entry| entry.get() == key)?,
            1..MANY_BUCKETS => self.find_by_hash(keys, key)?,
            _ => {
                std::hint::cold_path();
                let last = self.last_found().get() as usize;
                let is_at = |position: usize| keys.get(position).is_some_and(|it| it.get() == key);
                let position = match (is_at(last), is_at(last + 1)) {
                    (true, _) => last,
                    (_, true) => last + 1,
                    _ => self.find_by_hash(keys, key)?,
                };
                self.last_found().set(position as u32);
                position
            }
        };
        // SAFETY: it is the position of a key.
        Some((position, unsafe { self.attributes().get_unchecked(position) }.get()))
    }

    #[inline(always)]
    fn find_by_hash(self, keys: &[Cell<Key>], key: Key) -> Option<usize> {
        let (hash, mask) = (self.hash(key), self.buckets - 1);
        let mut bucket = hash;
        loop {
            // SAFETY: the number of buckets is a power of two.
            let word = unsafe { self.positions().get_unchecked((bucket & mask) as usize) }.get();
            if word == 0 {
                return None;
            }
            let position = ((word ^ (hash & !mask)) as usize).wrapping_sub(1);
            if keys.get(position).is_some_and(|found| found.get() == key) {
                return Some(position);
            }
            bucket = bucket.wrapping_add(1);
        }
    }

    /// For the collector, which takes the keys as the values that they are.
    pub fn key_slots(&self) -> &[Slot] {
        // SAFETY: a key is laid out as a value, and each of the two cells as its contents.
        unsafe { std::slice::from_raw_parts(self.keys().as_ptr().cast(), self.len()) }
    }

    /// Adds an entry to a table that may be old.
    #[inline]
    pub fn add(self, heap: &mut Heap, key: Key, attributes: Attributes) {
        key.trace(&mut Promoter::new(heap));
        self.push(key, attributes);
    }

    /// Adds an entry to a new table.
    pub fn push(self, key: Key, attributes: Attributes) {
        let (position, positions) = (self.len(), self.positions());
        assert!(position < self.capacity());
        self.header.length.set(position as u32 + 1);
        self.keys()[position].set(key);
        self.attributes()[position].set(attributes);
        if !positions.is_empty() {
            let (hash, mask) = (self.hash(key), self.buckets - 1);
            let mut buckets =
                (u64::from(hash)..).map(|bucket| &positions[bucket as usize & mask as usize]);
            // A key that is deleted and added again and again takes its old bucket, or its searches would grow ever longer.
            let is_deleted = |word: u32| {
                word & !mask == hash & !mask
                    && self.keys()[(word & mask) as usize - 1].get() == Key::NONE
            };
            let free = buckets
                .find(|bucket| bucket.get() == 0 || is_deleted(bucket.get()))
                .expect("some are free");
            free.set(hash & !mask | (position as u32 + 1));
        }
    }
}
