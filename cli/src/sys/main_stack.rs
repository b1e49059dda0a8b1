//! Tells where the main thread's stack lies. glibc would parse `/proc/self/maps` for it, once for Rust's runtime and once
//! for `stacker`, and that is a tenth of a start. `build.rs` has the linker send those calls here.

use libc::{c_int, pthread_attr_t, pthread_t};

/// The usual limit. Arguments and environment may take a quarter of it.
const USUAL_LIMIT: libc::rlim_t = 8 << 20;
/// So at least this much lies below them. Past it, `stacker` moves to a new segment.
const SURE_SIZE: usize = 4 << 20;

unsafe extern "C" {
    fn __real_pthread_getattr_np(thread: pthread_t, attributes: *mut pthread_attr_t) -> c_int;
}

/// The lowest address that the running thread is sure of, if it is the main one and has the usual room.
fn sure_floor() -> Option<usize> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` is writable, and stays zero on failure. The kernel puts the random bytes just below the arguments.
    let top = unsafe {
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        libc::getauxval(libc::AT_RANDOM) as usize
    };
    let floor = top.checked_sub(SURE_SIZE)?;
    let is_main = (floor..top).contains(&(&raw const limit).addr());
    (is_main && limit.rlim_cur >= USUAL_LIMIT).then_some(floor)
}

/// # Safety
/// As for `pthread_getattr_np`.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_pthread_getattr_np(
    thread: pthread_t,
    attributes: *mut pthread_attr_t,
) -> c_int {
    // SAFETY: the caller gives a live thread, and room for its attributes.
    unsafe {
        match sure_floor().filter(|_| thread == libc::pthread_self()) {
            Some(floor) => {
                libc::pthread_attr_init(attributes);
                libc::pthread_attr_setstack(attributes, floor as *mut _, SURE_SIZE)
            }
            None => __real_pthread_getattr_np(thread, attributes),
        }
    }
}
