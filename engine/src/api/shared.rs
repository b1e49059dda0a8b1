//! Memory that several engines see at once.

use super::raw::{self, Memory};
use super::{Context, Error, FromJs, IntoJs, Result, Value};
use crate::builtins::{array_buffer, atomics};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;

/// The memory of a `SharedArrayBuffer`. It converts to and from one in any engine, on any thread, and `Atomics.wait` and
/// `Atomics.notify` work across them all.
///
/// ```
/// # use cairn::{Engine, SharedMemory};
/// let (mut writer, mut reader) = (Engine::new(), Engine::new());
/// let memory = SharedMemory::new(4)?;
/// writer.set_global("memory", memory.clone())?;
/// reader.set_global("memory", memory)?;
/// writer.eval::<()>("new Int32Array(memory)[0] = 42")?;
/// assert_eq!(reader.eval::<i32>("new Int32Array(memory)[0]")?, 42);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone)]
pub struct SharedMemory(Arc<Memory>);

impl SharedMemory {
    /// This many zeros.
    pub fn new(length: usize) -> Result<SharedMemory> {
        let memory = (length as u64 <= array_buffer::MAX_BYTE_LENGTH)
            .then(|| Memory::new(length, None, true).ok());
        let memory = memory.flatten().map(|memory| SharedMemory(Arc::new(memory)));
        memory.ok_or_else(|| Error::range_error("Array buffer allocation failed"))
    }

    /// Its bytes, which a script on another thread may change at any time.
    pub fn bytes(&self) -> &[AtomicU8] {
        self.0.shared_bytes().expect("it is shared")
    }
}

impl FromJs for SharedMemory {
    fn from_js(value: Value, cx: &mut Context) -> Result<SharedMemory> {
        let buffer = cx.unroot(&value)?.downcast::<raw::Buffer>().map(|buffer| buffer.get(cx.vm()));
        let memory = buffer.and_then(raw::Buffer::shared_memory).cloned().map(SharedMemory);
        memory.ok_or_else(|| cx.mismatch("a SharedArrayBuffer", &value))
    }
}

impl IntoJs for SharedMemory {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        Ok(cx.create(|vm| array_buffer::from_memory(vm, self.0).into()))
    }
}

impl fmt::Debug for SharedMemory {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "SharedMemory({} bytes)", self.0.len())
    }
}

impl Context {
    /// Sets whether `Atomics.wait` may block this engine's thread, as it may at first. If not, it throws a `TypeError`.
    pub fn set_can_block(&mut self, can_block: bool) {
        atomics::set_can_block(self.vm(), can_block);
    }
}
