//! The system allocator, with two changes.
//!
//! It is asked to back large allocations with huge pages, which saves most of a large heap's page faults and misses of
//! the address cache. And when it refuses a request that the program cannot do without, the run ends with an error.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

const HUGE_PAGE: usize = 2 << 20;

static KEEPS_SMALL_PAGES: AtomicBool = AtomicBool::new(false);

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// A collection frees thousands of small lists at once. glibc would put them aside, only to go through them all again at
/// the next large request. This has it merge each as it is freed.
pub fn merge_freed_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only changes a setting.
    unsafe {
        libc::mallopt(libc::M_MXFAST, 0)
    };
}

/// Huge pages round resident memory up, so a run with a memory limit does without.
pub fn keep_small_pages() {
    KEEPS_SMALL_PAGES.store(true, Ordering::Relaxed);
}

/// # Safety
/// `start` is null, or has just come from the system allocator.
#[inline(always)]
unsafe fn advised(start: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !start.is_null() && !KEEPS_SMALL_PAGES.load(Ordering::Relaxed) {
        // SAFETY: the advice changes no contents. It covers the whole mapping, since `realloc` cannot move a split one.
        #[cfg(target_os = "linux")]
        unsafe {
            const PAGE: usize = 4 << 10;
            let offset = start.addr() % PAGE;
            let length = offset + libc::malloc_usable_size(start.cast());
            libc::madvise(start.wrapping_sub(offset).cast(), length, libc::MADV_HUGEPAGE);
        }
    }
    checked(start)
}

#[inline(always)]
fn checked(start: *mut u8) -> *mut u8 {
    if start.is_null() {
        note_refusal();
    }
    start
}

/// The caller may be ready for a refusal, as it is for a huge `ArrayBuffer`. One that is not calls `abort`, and stable
/// Rust has no hook before that but the signal.
#[cold]
fn note_refusal() {
    extern "C" fn end(_: c_int) {
        drop(super::write(2, b"cairn: the system has no more memory\n"));
        super::exit_at_once(1);
    }
    // SAFETY: `fflush` takes no stream here, and is not re-entered, since the C library does not allocate through Rust.
    // The handler only writes and exits.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::signal(libc::SIGABRT, end as *const () as _);
    }
}

// SAFETY: every method passes its caller's promises on to `System`.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { advised(System.alloc(layout), layout.size()) }
    }

    /// A large `ArrayBuffer` is often touched only here and there, so it keeps small pages.
    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { advised(System.realloc(start, layout, size), size) }
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}
