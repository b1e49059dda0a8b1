//! The system allocator, asked to back large allocations with huge pages. That saves most of a large heap's page
//! faults and misses of the address cache. They round resident memory up, so a run with a memory limit does without.

use std::alloc::{GlobalAlloc, Layout, System};

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// # Safety
/// `start` is null, or has just come from the system allocator.
#[inline(always)]
unsafe fn advise(start: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !start.is_null() && crate::MEMORY_LIMIT.get().is_none() {
        let offset = start.addr() % PAGE;
        // SAFETY: the advice changes no contents. It covers the whole mapping, since `realloc` cannot move a split one.
        unsafe {
            let length = offset + libc::malloc_usable_size(start.cast());
            libc::madvise(start.wrapping_sub(offset).cast(), length, libc::MADV_HUGEPAGE);
        }
    }
    start
}

// SAFETY: every method passes its caller's promises on to `System`.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { advise(System.alloc(layout), layout.size()) }
    }

    /// A large `ArrayBuffer` is often touched only here and there, so it keeps small pages.
    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { advise(System.realloc(start, layout, size), size) }
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}
