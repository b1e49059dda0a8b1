//! Buffers, whose bytes the other language reaches by their address.

use super::{Machine, Outcome, Ref};
use crate::api::raw::{Buffer, Memory, Vm};
use crate::builtins::array_buffer;
use std::any::Any;
use std::ptr::NonNull;
use std::sync::Arc;

/// Memory of the binding's for a buffer to use in place.
#[derive(Debug)]
pub struct Loan {
    start: NonNull<u8>,
    bytes: usize,
    owner: Box<dyn Any + Send>,
}

impl Loan {
    /// The most bytes that a buffer can have.
    pub const MAX_BYTES: u64 = array_buffer::MAX_BYTE_LENGTH;

    /// `owner` is dropped when the buffer is freed or detached, which may be inside a collection. A typed array whose
    /// elements would not be aligned cannot be made on it.
    ///
    /// # Safety
    /// Until then, this many `bytes` at `start` stay valid.
    #[allow(unsafe_code)]
    pub unsafe fn new(start: NonNull<u8>, bytes: usize, owner: impl Any + Send) -> Loan {
        assert!(bytes as u64 <= Loan::MAX_BYTES);
        Loan { start, bytes, owner: Box::new(owner) }
    }

    /// With a `length`, it can be resized up to its size.
    #[allow(unsafe_code)]
    fn into_memory(self, length: Option<usize>, is_shared: bool) -> Memory {
        let maximum = length.map(|_| self.bytes);
        let length = length.unwrap_or(self.bytes).min(self.bytes);
        // SAFETY: the promise of `new`. Shared memory past its length has never been written.
        unsafe {
            if !is_shared {
                self.start.add(length).write_bytes(0, self.bytes - length);
            }
            Memory::from_parts(self.start, length, maximum, is_shared, self.owner)
        }
    }
}

pub(super) fn shared_memory(vm: &mut Vm, length: usize, maximum: Option<usize>) -> Option<Memory> {
    let binding = Machine::of(vm).binding();
    if !binding.lends_shared_memory() {
        return Memory::new(length, maximum, true).ok();
    }
    let loan = binding.shared_memory(maximum.unwrap_or(length))?;
    Some(loan.into_memory(maximum.map(|_| length), true))
}

/// The memory of an `ArrayBuffer` or a `SharedArrayBuffer`. It never moves.
#[derive(Clone, Copy, Debug)]
pub struct Bytes {
    /// `None` once it is detached.
    pub start: Option<NonNull<u8>>,
    /// Its `byteLength`.
    pub length: usize,
    /// Its `maxByteLength`, if it can be resized.
    pub maximum: Option<usize>,
    /// Whether it is a `SharedArrayBuffer`.
    pub is_shared: bool,
    /// See [`Ref::set_read_only`].
    pub is_read_only: bool,
}

/// The part of a buffer that a typed array views.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Its `buffer`.
    pub buffer: Ref,
    /// Its `byteOffset`.
    pub offset: usize,
    /// Its `byteLength`, or `None` if it is detached or out of bounds.
    pub length: Option<usize>,
    /// Its `BYTES_PER_ELEMENT`.
    pub element_size: usize,
}

#[allow(unsafe_code)]
impl Ref {
    /// Its memory, if it is a buffer.
    pub fn bytes(self) -> Option<Bytes> {
        // SAFETY: the object is alive, and the engine holds no borrow of it while the binding runs.
        let buffer = unsafe { &*self.0.downcast::<Buffer>()?.as_ptr() };
        Some(Bytes {
            start: buffer.memory().and_then(|memory| NonNull::new(memory.start())),
            length: buffer.len(),
            maximum: buffer.memory().filter(|it| it.is_resizable()).map(Memory::capacity),
            is_shared: buffer.is_shared(),
            is_read_only: buffer.is_read_only(),
        })
    }

    /// Has an `ArrayBuffer` ignore what scripts store in it, or not. Returns false for any other value, and for a buffer
    /// that several typed arrays have used since the last collection.
    pub fn set_read_only(self, is_read_only: bool) -> bool {
        let buffer = self.0.downcast::<Buffer>();
        // SAFETY: as above. It stores no cell, and so needs no write barrier.
        let buffer = buffer.map(|buffer| unsafe { &mut *buffer.as_ptr() });
        buffer.is_some_and(|buffer| !buffer.is_shared() && buffer.set_read_only(is_read_only))
    }
}

impl Machine {
    /// A buffer over `loan`. With a `length` it can be resized, up to the size of the loan.
    pub fn new_buffer(&mut self, loan: Loan, length: Option<usize>, is_shared: bool) -> Ref {
        let memory = Arc::new(loan.into_memory(length, is_shared));
        Ref(array_buffer::from_memory(&mut self.0, memory).into())
    }

    /// An `ArrayBuffer` with a copy of `bytes`.
    pub fn copy_buffer(&mut self, bytes: &[u8]) -> Outcome<Ref> {
        self.0.reserve(bytes.len())?;
        let mut memory = Memory::new(bytes.len(), None, false)?;
        memory.bytes_mut().copy_from_slice(bytes);
        Ok(Ref(array_buffer::from_memory(&mut self.0, Arc::new(memory)).into()))
    }

    /// Detaches `value` if it is an `ArrayBuffer`.
    pub fn detach(&mut self, value: Ref) {
        let buffer = value.0.downcast::<Buffer>().filter(|buffer| !buffer.get(&self.0).is_shared());
        drop(buffer.and_then(|buffer| self.0.detach(buffer)));
    }

    /// What `value` views, if it is a typed array.
    pub fn view(&self, value: Ref) -> Option<View> {
        let array = value.0.as_typed_array()?;
        let element_size = array.kind().element_size();
        let length = array.length(&self.0).map(|length| length * element_size);
        Some(View {
            buffer: Ref(array.buffer.into()),
            offset: array.byte_offset,
            length,
            element_size,
        })
    }
}
