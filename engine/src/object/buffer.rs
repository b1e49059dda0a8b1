//! An `ArrayBuffer` or a `SharedArrayBuffer`.
//!
//! Typed arrays point straight into a buffer's memory, and would dangle if the `Buffer` were swapped for another. So
//! only this module can make one.

use super::{Instance, Memory, Payload, Shape, TypedArray};
use crate::heap::{Heap, Trace};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

#[derive(Trace)]
#[trace(name = "ArrayBuffer", outside_bytes = |it: &Buffer| it.resident_bytes() + 2 * size_of::<Memory>())]
pub struct Buffer {
    /// `None` once it is detached. Nothing else owns it, unless it is shared.
    #[trace(plain)]
    memory: Option<Arc<Memory>>,
    /// A copy of the memory's own flag, which scripts can still read after the buffer is detached.
    is_resizable: bool,
    /// The host has asked that stores be ignored.
    pub(super) is_read_only: bool,
    /// The greatest length that it has had before shrinking. Those pages stay resident, and so still count toward the
    /// limit.
    peak: usize,
    /// These two tell which views have to be told if it is detached.
    #[trace(cache)]
    pub(super) first_view: Option<TypedArray>,
    #[trace(cache)]
    pub(super) has_listed_views: bool,
}

impl Payload for Buffer {
    const CLASS: &'static str = "ArrayBuffer";
}

impl Buffer {
    #[inline(always)]
    pub fn memory(&self) -> Option<&Memory> {
        self.memory.as_deref()
    }

    /// Its memory if that is shared, to give to another engine.
    pub fn shared_memory(&self) -> Option<&Arc<Memory>> {
        self.memory.as_ref().filter(|memory| memory.is_shared())
    }

    /// 0 once it is detached.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.memory().map_or(0, Memory::len)
    }

    #[inline(always)]
    pub fn is_resizable(&self) -> bool {
        self.is_resizable
    }

    #[inline(always)]
    pub fn is_read_only(&self) -> bool {
        cfg!(feature = "foreign") && self.is_read_only
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.memory().is_some_and(Memory::is_shared)
    }

    pub fn shares_memory_with(&self, other: &Buffer) -> bool {
        self.memory().zip(other.memory()).is_some_and(|(own, other)| std::ptr::eq(own, other))
    }

    /// # Safety
    /// From now on, no view of this buffer has a trusted length.
    pub(super) unsafe fn take_memory(&mut self) -> Option<Arc<Memory>> {
        self.memory.take()
    }

    fn shared_bytes(&self) -> Option<&[AtomicU8]> {
        self.memory()?.shared_bytes()
    }

    /// `None` if it is shared, and empty once it is detached.
    #[inline(always)]
    fn own_bytes(&self) -> Option<&[u8]> {
        let Some(memory) = self.memory() else { return Some(&[]) };
        // SAFETY: the bytes are initialised, and change only while the heap is mutably borrowed.
        (!memory.is_shared())
            .then(|| unsafe { std::slice::from_raw_parts(memory.start(), memory.len()) })
    }

    /// `None` if it is shared or read-only, and empty once it is detached.
    #[inline(always)]
    pub fn own_bytes_mut(&mut self) -> Option<&mut [u8]> {
        let Some(memory) = self.memory() else { return Some(&mut []) };
        // SAFETY: as above, and the buffer is their only owner.
        (!memory.is_shared() && !self.is_read_only())
            .then(|| unsafe { std::slice::from_raw_parts_mut(memory.start(), memory.len()) })
    }

    /// Calls `look` with the bytes in `range`. Shared bytes are copied first, since another thread may write to them.
    #[inline(always)]
    pub fn read<T>(&self, range: Range<usize>, look: impl FnOnce(&[u8]) -> T) -> T {
        let copy;
        look(match self.own_bytes() {
            Some(bytes) => &bytes[range],
            None => {
                copy = self.copy_shared(range);
                &copy
            }
        })
    }

    /// Calls `fill` to overwrite every byte in `range`. It must not read them: for shared memory it is given zeros.
    #[inline(always)]
    pub fn write(&mut self, range: Range<usize>, fill: impl FnOnce(&mut [u8])) {
        if let Some(bytes) = self.own_bytes_mut() {
            return fill(&mut bytes[range]);
        }
        let mut bytes = vec![0; range.len()];
        fill(&mut bytes);
        self.store_shared(range.start, &bytes);
    }

    #[cold]
    fn copy_shared(&self, range: Range<usize>) -> Vec<u8> {
        self.shared_bytes().expect("it is shared")[range]
            .iter()
            .map(|byte| byte.load(Relaxed))
            .collect()
    }

    #[cold]
    fn store_shared(&self, offset: usize, bytes: &[u8]) {
        if self.is_read_only() {
            return;
        }
        let places = &self.shared_bytes().expect("it is shared")[offset..][..bytes.len()];
        places.iter().zip(bytes).for_each(|(place, &byte)| place.store(byte, Relaxed));
    }

    /// See [`Memory::update`].
    pub fn update(
        &mut self,
        offset: usize,
        size: usize,
        change: impl Fn(u64) -> Option<u64>,
    ) -> Option<u64> {
        let change = |old| change(old).filter(|_| !self.is_read_only());
        // SAFETY: a slice of its bytes would borrow the buffer.
        unsafe { self.memory()?.update(offset, size, change) }
    }

    pub fn resident_bytes(&self) -> usize {
        self.resident_bytes_at(0)
    }

    /// The memory that it would take after growing to `length`.
    pub fn resident_bytes_at(&self, length: usize) -> usize {
        self.memory()
            .map_or(0, |memory| memory.resident_bytes(memory.len().max(self.peak).max(length)))
    }

    /// Returns false if it cannot take that length.
    pub fn resize(&mut self, length: usize) -> bool {
        if !self.is_resizable || self.is_read_only() {
            return false;
        }
        self.peak = self.peak.max(self.len());
        if let Some(cut) = self.own_bytes_mut().and_then(|bytes| bytes.get_mut(length..)) {
            cut.fill(0);
        }
        self.memory().is_some_and(|memory| memory.set_length(length))
    }
}

impl Instance<Buffer> {
    /// A buffer that owns `memory`. Panics if something else refers to that too, unless it is shared memory.
    pub fn of_memory(heap: &mut Heap, shape: Shape, memory: Arc<Memory>) -> Instance<Buffer> {
        assert!(
            memory.is_shared() || (Arc::strong_count(&memory), Arc::weak_count(&memory)) == (1, 0)
        );
        let buffer = Buffer {
            is_resizable: memory.is_resizable(),
            memory: Some(memory),
            is_read_only: false,
            peak: 0,
            first_view: None,
            has_listed_views: false,
        };
        Instance::new(heap, shape, buffer)
    }

    /// Copies the bytes in `range` to `offset` in `target`, which may have the same memory.
    #[inline]
    pub fn copy_to(
        self,
        heap: &mut Heap,
        range: Range<usize>,
        target: Instance<Buffer>,
        offset: usize,
    ) {
        if self.get(heap).is_shared() || target.get_mut(heap).own_bytes_mut().is_none() {
            let bytes = self.get(heap).read(range, <[u8]>::to_vec);
            let range = offset..offset + bytes.len();
            return target.get_mut(heap).write(range, |place| place.copy_from_slice(&bytes));
        }
        let start = |buffer: Instance<Buffer>, offset: usize| {
            let memory = buffer.get(heap).memory().expect("it is not detached");
            assert!(offset <= memory.len() && range.len() <= memory.len() - offset);
            memory.start().wrapping_add(offset)
        };
        // SAFETY: both stretches are in bounds, and with the heap borrowed nothing else borrows them.
        unsafe { start(self, range.start).copy_to(start(target, offset), range.len()) };
    }
}
