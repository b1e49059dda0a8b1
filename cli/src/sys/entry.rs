//! Where the process starts.
//!
//! Rust's own entry point is passed over. It would ignore SIGPIPE, which must stay as the parent has left it, and it
//! would read `/proc/self/maps` at every start, only to prepare a message about stack overflows.

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

/// The status of a Rust program that panics.
const PANICKED: c_int = 101;

/// # Safety
/// `words` points to `count` C strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: c_int, words: *const *const c_char) -> c_int {
    // SAFETY: the caller promises that.
    let word = |index| unsafe { CStr::from_ptr(*words.add(index)) };
    let words = (0..count as usize).map(|index| OsStr::from_bytes(word(index).to_bytes()).into());
    super::allocator::merge_freed_blocks();
    fill_standard_descriptors();
    drop(std::panic::catch_unwind(|| crate::start(words.collect())));
    // Returning flushes the C library's streams.
    PANICKED
}

/// If one of them were closed, the first file that a script opens would take its place.
fn fill_standard_descriptors() {
    let mut standard = [0, 1, 2].map(|fd| libc::pollfd { fd, events: 0, revents: 0 });
    super::poll(&mut standard, Some(std::time::Duration::ZERO));
    for _ in standard.iter().filter(|polled| polled.revents & libc::POLLNVAL != 0) {
        drop(super::open("/dev/null", libc::O_RDWR, 0));
    }
}
