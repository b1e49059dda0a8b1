//! *Slots*: the places in objects and scopes that hold a property's value, an element or a captured variable.
//!
//! One cell may own millions of slots. So for a large owner, the write barrier notes the address of the slot that was
//! written, and the next minor collection visits that alone.

use super::Value;
use crate::heap::{CellPtr, Field, Heap, Trace, Tracer};
use std::ops::Range;

pub type Slot = Field<Value>;

impl Slot {
    /// Stores through the write barrier. The slot is one of `owner`'s.
    #[inline(always)]
    pub(in crate::cells) fn store(&self, heap: &mut Heap, owner: CellPtr, value: Value) {
        // SAFETY: the barrier follows.
        unsafe {
            if self.store_and_test(heap, owner, value) {
                self.remember(heap, owner);
            }
        }
    }

    /// The first half of [`Self::store`]. It is apart so that a handler can make the second half its last call.
    ///
    /// # Safety
    /// If it returns true, [`Self::remember`] follows.
    #[inline(always)]
    #[must_use]
    pub unsafe fn store_and_test(&self, heap: &Heap, owner: CellPtr, value: Value) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.write(value) };
        owner.needs_barrier() && value.as_cell().is_some_and(|cell| !heap.is_settled(cell))
    }

    /// # Safety
    /// The slot is one of `owner`'s, and `owner` needs the barrier.
    #[inline(never)]
    pub unsafe fn remember(&self, heap: &mut Heap, owner: CellPtr) {
        /// With more values than this, noting one address is cheaper than visiting the owner again.
        const BIG: u32 = 128;
        let header = owner.header();
        if header.length.get().max(header.extra.get().into()) > BIG {
            // SAFETY: the storage is old. An owner with young storage is remembered already, and needs no barrier.
            unsafe { heap.remember_address(std::ptr::from_ref(self) as usize) };
        } else {
            heap.barrier(owner);
        }
    }
}

/// Visits the values at the addresses that the write barrier has noted.
///
/// # Safety
/// They are from `Heap::begin_minor`.
pub unsafe fn trace_dirty_ranges(ranges: Vec<Range<usize>>, tracer: &mut Tracer) {
    for range in ranges {
        // SAFETY: each address was that of a slot in old storage. Only a major collection frees that, and only if it
        // was dead before the store. Where element storage has reused a slot for its room word, that decodes as a
        // double.
        unsafe { std::slice::from_raw_parts(range.start as *const Value, range.len() / 8) }
            .trace(tracer);
    }
}
