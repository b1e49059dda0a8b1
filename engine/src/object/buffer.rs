//! The bytes of an `ArrayBuffer` or `SharedArrayBuffer`.

use super::Payload;
use crate::heap::{Refused, Trace};
use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Zeroed bytes that never move: a resizable buffer has all its capacity from the start.
pub struct Memory {
    start: NonNull<u8>,
    capacity: usize,
    length: AtomicUsize,
}

// SAFETY: it owns its bytes. Only a shared buffer reaches two threads, and the language lets those race.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    fn layout(capacity: usize) -> Result<Layout, Refused> {
        Layout::from_size_align(capacity.max(1), 8).map_err(|_| Refused)
    }

    pub fn new(length: usize, capacity: usize) -> Result<Memory, Refused> {
        assert!(length <= capacity);
        // SAFETY: the layout's size is not zero.
        let start =
            NonNull::new(unsafe { alloc_zeroed(Memory::layout(capacity)?) }).ok_or(Refused)?;
        Ok(Memory { start, capacity, length: length.into() })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length.load(Ordering::SeqCst)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    pub(super) fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Ok(layout) = Memory::layout(self.capacity) {
            // SAFETY: `new` allocated it so.
            unsafe { dealloc(self.start(), layout) };
        }
    }
}

pub struct Buffer {
    /// `None` once it is detached, which only `Vm::detach` may do.
    memory: Option<Arc<Memory>>,
    resizable: bool,
    shared: bool,
}

impl Buffer {
    pub fn new(memory: Arc<Memory>, resizable: bool, shared: bool) -> Buffer {
        Buffer { memory: Some(memory), resizable, shared }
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

    /// Returns false if it cannot take that length. A shared buffer never shrinks.
    pub fn resize(&mut self, length: usize) -> bool {
        if !self.resizable || self.memory().is_none_or(|memory| length > memory.capacity) {
            return false;
        }
        let shared = self.shared;
        if let Some(cut) = self.bytes_mut().get_mut(length..).filter(|_| !shared) {
            cut.fill(0);
        }
        let change = |old| (!shared || old <= length).then_some(length);
        self.memory().is_some_and(|memory| {
            memory.length.fetch_update(Ordering::SeqCst, Ordering::SeqCst, change).is_ok()
        })
    }
}

impl Trace for Buffer {
    fn outside_bytes(&self) -> usize {
        self.memory().map_or(0, |memory| memory.len() + 2 * size_of::<Memory>())
    }
}

impl Payload for Buffer {
    const CLASS: &'static str = "ArrayBuffer";
}
