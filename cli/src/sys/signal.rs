//! Signals, and waking the event loop. A handler only sets a flag and writes to a socket that the loop watches.

use super::Descriptor;
use cairn::CancelHandle;
use std::ffi::c_int;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// Signals are numbered below this.
pub const LIMIT: c_int = 64;

static PENDING: AtomicU64 = AtomicU64::new(0);
/// The end that is watched, and the one that is written to.
static BELL: OnceLock<[UnixStream; 2]> = OnceLock::new();
static WANTS_CHECKPOINT: AtomicBool = AtomicBool::new(false);
static CANCEL: OnceLock<CancelHandle> = OnceLock::new();

pub enum Action {
    Default,
    Ignore,
    /// [`take_pending`] reports it.
    Note,
    /// It stops the running script, and wakes the loop.
    Cancel(CancelHandle),
    /// It calls [`ask_for_checkpoint`].
    Checkpoint,
}

/// `signal` is below [`LIMIT`].
pub fn set_action(signal: c_int, action: Action) -> io::Result<()> {
    extern "C" fn note(signal: c_int) {
        PENDING.fetch_or(1 << signal, Ordering::Relaxed);
        wake();
    }
    extern "C" fn cancel(signal: c_int) {
        CANCEL.get().inspect(|handle| handle.cancel());
        note(signal);
    }
    extern "C" fn checkpoint(_: c_int) {
        ask_for_checkpoint();
    }
    prepare_to_wake()?;
    let handler = match action {
        Action::Default => libc::SIG_DFL,
        Action::Ignore => libc::SIG_IGN,
        Action::Note => note as *const () as _,
        Action::Checkpoint => checkpoint as *const () as _,
        Action::Cancel(handle) => {
            CANCEL.get_or_init(|| handle);
            cancel as *const () as _
        }
    };
    // SAFETY: the handlers use only atomics and `write`.
    unsafe { libc::signal(signal, handler) };
    Ok(())
}

/// Any thread or handler may call it.
pub fn ask_for_checkpoint() {
    WANTS_CHECKPOINT.store(true, Ordering::Relaxed);
    wake();
}

pub fn wants_checkpoint() -> bool {
    WANTS_CHECKPOINT.load(Ordering::Relaxed)
}

/// The signals that have come since the last call.
pub fn take_pending() -> impl Iterator<Item = c_int> {
    let pending = PENDING.swap(0, Ordering::Relaxed);
    (0..LIMIT).filter(move |signal| pending >> signal & 1 != 0)
}

/// Whether this one has come. It is then no longer pending.
pub fn take(signal: c_int) -> bool {
    let bit = 1 << signal;
    PENDING.load(Ordering::Relaxed) & bit != 0
        && PENDING.fetch_and(!bit, Ordering::Relaxed) & bit != 0
}

fn prepare_to_wake() -> io::Result<()> {
    if BELL.get().is_none() {
        let ends = <[UnixStream; 2]>::from(UnixStream::pair()?);
        ends.iter().try_for_each(|end| end.set_nonblocking(true))?;
        BELL.get_or_init(|| ends);
    }
    Ok(())
}

/// Makes [`bell`] readable. Any thread or handler may call it.
pub fn wake() {
    // A full socket is readable already.
    BELL.get().inspect(|ends| drop(super::write(ends[1].as_raw_fd(), &[0])));
}

pub fn bell() -> Option<Descriptor> {
    BELL.get().map(|ends| ends[0].as_raw_fd())
}

pub fn silence_bell() {
    bell().inspect(|&bell| drop(super::read(bell, &mut [0; 256])));
}

/// Makes one thread's blocking system calls fail with `EINTR`.
pub struct Interrupter(usize);

impl Interrupter {
    /// By default it is ignored, and `os` has no name for it.
    const SIGNAL: c_int = libc::SIGURG;

    /// The thread must last as long as the process.
    pub fn of_this_thread() -> Interrupter {
        // SAFETY: it takes nothing.
        Interrupter(unsafe { libc::pthread_self() } as usize)
    }

    pub fn interrupt(&self) {
        extern "C" fn do_nothing(_: c_int) {}
        // SAFETY: the record is plain numbers, the handler does nothing, and the thread is alive.
        unsafe {
            // Without `SA_RESTART`, which `signal` would set.
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = do_nothing as *const () as _;
            libc::sigaction(Self::SIGNAL, &raw const action, std::ptr::null_mut());
            libc::pthread_kill(self.0 as _, Self::SIGNAL);
        }
    }
}
