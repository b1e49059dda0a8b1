//! The owner of a heap.

use super::raw::Vm;
use super::{Builder, Context};
use futures_util::task::AtomicWaker;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A JavaScript engine: a heap, a global object and a job queue.
///
/// It dereferences to a [`Context`], which has all the operations. A new engine takes microseconds to make, and its
/// scripts can reach no file, network, environment or process. It can be sent to another thread at any time.
///
/// ```
/// let mut engine = cairn::Engine::new();
/// let n: i32 = engine.eval("6 * 7")?;
/// assert_eq!(n, 42);
/// # Ok::<(), cairn::Error>(())
/// ```
pub struct Engine(pub(super) Box<Vm>);

impl Engine {
    /// An engine with no limit on memory or time.
    pub fn new() -> Engine {
        Builder::default().build()
    }

    /// Starts describing an engine with limits, a module loader or other hooks.
    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

// SAFETY: every pointer into the heap is inside the `Vm`, or in a handle that only its `Context` can follow. The `Vm` and
// the contents of every cell implement `Trace`, which requires all their other parts to be `Send`.
#[allow(unsafe_code)]
unsafe impl Send for Engine {}

impl Deref for Engine {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        Context::shared(&self.0)
    }
}

impl DerefMut for Engine {
    #[inline]
    fn deref_mut(&mut self) -> &mut Context {
        Context::of(&mut self.0)
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Engine").finish_non_exhaustive()
    }
}

/// Stops an engine from any thread. See [`Context::cancel_handle`].
#[derive(Clone, Debug)]
pub struct CancelHandle {
    pub(super) flag: Arc<AtomicBool>,
    pub(super) waker: Arc<AtomicWaker>,
}

impl CancelHandle {
    /// Ends the script that is running or waiting with [`Error::Cancelled`](super::Error::Cancelled). If none is, it ends the
    /// next one.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
        self.waker.wake();
    }

    /// Takes back a cancel that has found no script to end, as a REPL must after Ctrl-C at its prompt.
    pub fn withdraw(&self) {
        self.flag.store(false, Ordering::Relaxed);
    }
}
