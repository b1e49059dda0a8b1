//! Memory mapped straight from the system, by the page. On systems other than Unix, callers use the allocator instead.

use std::ops::Range;
use std::ptr::NonNull;

/// Zeroed memory that takes no room until it is written to, whatever the allocator would do.
pub struct Pages {
    start: NonNull<u8>,
    #[cfg(unix)]
    size: usize,
}

#[cfg(unix)]
fn page_size() -> usize {
    // SAFETY: it only reads a setting.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

#[cfg(unix)]
impl Pages {
    pub fn new(size: usize) -> Option<Pages> {
        let (access, kind) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
        // SAFETY: it makes a new mapping, wherever there is room.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), size, access, kind, -1, 0) };
        let start = NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED)?;
        // Otherwise writing one byte could make two megabytes resident.
        #[cfg(target_os = "linux")]
        // SAFETY: the advice changes no contents.
        unsafe {
            libc::madvise(start.as_ptr() as *mut _, size, libc::MADV_NOHUGEPAGE)
        };
        Some(Pages { start, size })
    }

    /// The memory that a mapping takes once its first `length` bytes have been written: their pages, and a page table.
    pub fn resident_bytes(length: usize) -> usize {
        length.next_multiple_of(page_size()) + page_size()
    }
}

#[cfg(not(unix))]
impl Pages {
    pub fn new(_size: usize) -> Option<Pages> {
        None
    }

    pub fn resident_bytes(length: usize) -> usize {
        length
    }
}

impl Pages {
    pub fn start(&self) -> NonNull<u8> {
        self.start
    }
}

#[cfg(unix)]
impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: `new` mapped exactly this.
        unsafe { libc::munmap(self.start.as_ptr().cast(), self.size) };
    }
}

/// Whether the system would give the process this many more bytes now.
pub fn system_has(bytes: usize) -> bool {
    if cfg!(unix) {
        return Pages::new(bytes).is_some();
    }
    // Unless it escapes, the optimiser assumes that an allocation succeeds, and leaves it out.
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}

/// Lets the system take back the whole pages within `addresses`.
///
/// # Safety
/// The caller owns that memory, and writes to it before it next reads it.
#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix can"))]
pub(super) unsafe fn decommit(addresses: Range<usize>) {
    #[cfg(unix)]
    {
        let page = page_size();
        let (start, end) = (addresses.start.next_multiple_of(page), addresses.end / page * page);
        // SAFETY: the caller's promise.
        unsafe { libc::madvise(start as *mut _, end.saturating_sub(start), libc::MADV_DONTNEED) };
    }
}

/// Asks the system to supply all these pages now, which costs less than a fault for each. An older one ignores that.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables, reason = "only Linux can"))]
pub(super) fn commit(addresses: Range<usize>) {
    #[cfg(target_os = "linux")]
    // SAFETY: the advice changes no contents.
    unsafe {
        libc::madvise(addresses.start as *mut _, addresses.len(), libc::MADV_POPULATE_WRITE)
    };
}

/// Has the processor start to fetch the memory at an address, where stable Rust can say so.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "only x86-64 can"))]
pub(super) fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address as *const i8)
    };
}
