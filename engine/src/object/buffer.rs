//! The bytes of an `ArrayBuffer` or `SharedArrayBuffer`.

use super::{Instance, Payload};
use crate::heap::{Heap, Pages, Refused, Trace};
use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering};

/// That of the largest element.
const ALIGNMENT: usize = 8;

/// Zeroed bytes that never move: a resizable buffer has all its capacity from the start.
pub struct Memory {
    start: NonNull<u8>,
    capacity: usize,
    length: AtomicUsize,
    source: Source,
}

/// Where the bytes came from.
enum Source {
    Allocator(Layout),
    /// The allocator may touch all that it zeroes, so room that a buffer may never grow into comes from the system.
    System(#[expect(dead_code, reason = "dropping it frees the bytes")] Pages),
}

/// With less room to grow than this, whole pages would waste more than they save.
const MIN_SPARE_FOR_PAGES: usize = 16 << 10;

// SAFETY: it owns its bytes. Only a shared buffer reaches two threads, and the language lets those race.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    pub fn new(length: usize, capacity: usize) -> Result<Memory, Refused> {
        assert!(length <= capacity);
        if cfg!(unix) && capacity - length >= MIN_SPARE_FOR_PAGES {
            let pages = Pages::new(capacity).ok_or(Refused)?;
            let start = pages.start();
            return Ok(Memory {
                start,
                capacity,
                length: length.into(),
                source: Source::System(pages),
            });
        }
        let layout = Layout::from_size_align(capacity.max(1), ALIGNMENT).map_err(|_| Refused)?;
        // SAFETY: the layout's size is not zero.
        let start = NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or(Refused)?;
        Ok(Memory { start, capacity, length: length.into(), source: Source::Allocator(layout) })
    }

    /// Takes over a vector's allocation. It copies the bytes only if the allocator has not aligned them.
    pub fn from_vec(bytes: Vec<u8>) -> Result<Memory, Refused> {
        let bytes = bytes.into_boxed_slice();
        let length = bytes.len();
        if length == 0 || !bytes.as_ptr().addr().is_multiple_of(ALIGNMENT) {
            let memory = Memory::new(length, length)?;
            // SAFETY: both have `length` bytes, and the memory is new.
            unsafe { memory.start().copy_from_nonoverlapping(bytes.as_ptr(), length) };
            return Ok(memory);
        }
        let bytes = Box::leak(bytes);
        Ok(Memory {
            source: Source::Allocator(Layout::for_value(bytes)),
            start: NonNull::from(bytes).cast(),
            capacity: length,
            length: length.into(),
        })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length.load(Ordering::SeqCst)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    pub(super) fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    /// Atomically replaces the integer of `size` bytes at `offset` by the low bits of what `change` gives, if anything.
    /// Returns the old one, or `None` if no aligned integer is there.
    pub fn update(
        &self,
        offset: usize,
        size: usize,
        change: impl Fn(u64) -> Option<u64>,
    ) -> Option<u64> {
        if offset.checked_add(size)? > self.len() || !offset.is_multiple_of(size) {
            return None;
        }
        macro_rules! update {
            ($atomic:ty) => {{
                // SAFETY: it is in bounds, and aligned as `start` is.
                let atomic = unsafe { <$atomic>::from_ptr(self.start().add(offset).cast()) };
                let change = |old| change(u64::from(old)).map(|new| new as _);
                Some(
                    atomic
                        .fetch_update(Ordering::SeqCst, Ordering::SeqCst, change)
                        .unwrap_or_else(|old| old)
                        .into(),
                )
            }};
        }
        match size {
            1 => update!(AtomicU8),
            2 => update!(AtomicU16),
            4 => update!(AtomicU32),
            8 => update!(AtomicU64),
            _ => None,
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Source::Allocator(layout) = self.source {
            // SAFETY: it was allocated so.
            unsafe { dealloc(self.start(), layout) };
        }
    }
}

pub struct Buffer {
    /// `None` once it is detached, which only `Vm::detach` may do.
    memory: Option<Arc<Memory>>,
    resizable: bool,
    shared: bool,
    /// The greatest length that it has shrunk from. Those bytes stay resident.
    peak: usize,
}

impl Buffer {
    pub fn new(memory: Arc<Memory>, resizable: bool, shared: bool) -> Buffer {
        Buffer { memory: Some(memory), resizable, shared, peak: 0 }
    }

    #[inline(always)]
    pub fn memory(&self) -> Option<&Arc<Memory>> {
        self.memory.as_ref()
    }

    #[inline(always)]
    pub fn is_resizable(&self) -> bool {
        self.resizable
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.shared
    }

    pub fn shares_memory_with(&self, other: &Buffer) -> bool {
        self.memory().zip(other.memory()).is_some_and(|(own, other)| Arc::ptr_eq(own, other))
    }

    /// # Safety
    /// From now on, nothing trusts a typed array's `fixed_length`.
    pub unsafe fn take_memory(&mut self) -> Option<Arc<Memory>> {
        self.memory.take()
    }

    /// Empty once it is detached.
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the bytes are initialised, and live as long as the memory.
        self.memory().map_or(&[], |memory| unsafe {
            std::slice::from_raw_parts(memory.start(), memory.len())
        })
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and the buffer is borrowed.
        self.memory().map_or(&mut [], |memory| unsafe {
            std::slice::from_raw_parts_mut(memory.start(), memory.len())
        })
    }

    pub fn resident_bytes(&self) -> usize {
        self.resident_bytes_at(0)
    }

    /// What it would take, once it had grown to `length`.
    pub fn resident_bytes_at(&self, length: usize) -> usize {
        self.memory().map_or(0, |memory| match memory.source {
            Source::Allocator(_) => memory.capacity,
            Source::System(_) => Pages::resident_bytes(memory.len().max(self.peak).max(length)),
        })
    }

    /// Returns false if it cannot take that length. A shared buffer never shrinks.
    pub fn resize(&mut self, length: usize) -> bool {
        if !self.resizable || self.memory().is_none_or(|memory| length > memory.capacity) {
            return false;
        }
        let shared = self.shared;
        self.peak = self.peak.max(self.bytes().len());
        if let Some(cut) = self.bytes_mut().get_mut(length..).filter(|_| !shared) {
            cut.fill(0);
        }
        let change = |old| (!shared || old <= length).then_some(length);
        self.memory().is_some_and(|memory| {
            memory.length.fetch_update(Ordering::SeqCst, Ordering::SeqCst, change).is_ok()
        })
    }
}

impl Instance<Buffer> {
    /// Copies the bytes in `range` to `offset` in `target`, which may have the same memory.
    #[inline]
    pub fn copy_to(
        self,
        heap: &mut Heap,
        range: Range<usize>,
        target: Instance<Buffer>,
        offset: usize,
    ) {
        let start = |buffer: Instance<Buffer>, offset: usize| {
            let memory = buffer.get(heap).memory().expect("it is not detached");
            assert!(offset <= memory.len() && range.len() <= memory.len() - offset);
            memory.start().wrapping_add(offset)
        };
        // SAFETY: both stretches are in bounds, and with the heap borrowed nothing else here borrows them.
        unsafe { start(self, range.start).copy_to(start(target, offset), range.len()) };
    }
}

impl Trace for Buffer {
    fn outside_bytes(&self) -> usize {
        self.resident_bytes() + 2 * size_of::<Memory>()
    }
}

impl Payload for Buffer {
    const CLASS: &'static str = "ArrayBuffer";
}
