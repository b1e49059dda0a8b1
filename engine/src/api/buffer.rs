//! The bytes behind typed arrays.

use super::raw::{self, Instance, Memory};
use super::value::handle;
use super::{Context, Error, Object, Result};
use crate::builtins::{array_buffer, typed_array};
use std::sync::Arc;

/// An `ArrayBuffer`, or a typed array with the part of a buffer that it views. Its bytes are never copied.
///
/// ```
/// # use cairn::{Buffer, Engine};
/// # let mut engine = Engine::new();
/// let pixels = Buffer::new(&mut engine, vec![3, 1, 2])?;
/// engine.set_global("pixels", &pixels)?;
/// engine.eval::<()>("pixels.sort()")?;
/// assert_eq!(pixels.bytes(&mut engine)?, [1, 2, 3]);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Buffer(pub(super) Object);

handle!(Buffer: Object, "an ArrayBuffer or a typed array", Object, |_, value| storage(value).is_some());

fn storage(value: raw::Value) -> Option<Instance<raw::Buffer>> {
    value.downcast().or_else(|| Some(value.as_typed_array()?.buffer))
}

impl Buffer {
    /// A `Uint8Array` that takes over the vector's memory.
    pub fn new(cx: &mut Context, bytes: Vec<u8>) -> Result<Buffer> {
        let length = bytes.len();
        cx.allocate(|vm| Ok(vm.reserve(length)?))?;
        let array = cx.attempt(|vm| {
            let buffer = array_buffer::from_memory(vm, Arc::new(Memory::from_vec(bytes)?));
            typed_array::create::bytes_of(vm, buffer)
        })?;
        Ok(Buffer(Object(cx.root(array))))
    }

    /// Its bytes, in place. There are none once it is detached, and a shared buffer's cannot be borrowed.
    pub fn bytes<'a>(&self, cx: &'a mut Context) -> Result<&'a [u8]> {
        self.bytes_mut(cx).map(|bytes| &*bytes)
    }

    /// Like [`bytes`](Self::bytes), to change them.
    pub fn bytes_mut<'a>(&self, cx: &'a mut Context) -> Result<&'a mut [u8]> {
        let buffer = self.unshared(cx)?;
        let view = self.raw(cx)?.as_typed_array();
        let range = view.map(|array| array.byte_range(0..array.length(cx.vm()).unwrap_or(0)));
        let bytes = buffer.get_mut(cx.vm()).own_bytes_mut().unwrap_or_default();
        Ok(match range {
            Some(range) => bytes.get_mut(range).unwrap_or_default(),
            None => bytes,
        })
    }

    /// Detaches its `ArrayBuffer` and frees the memory, so that no script can use it any more.
    pub fn detach(&self, cx: &mut Context) -> Result<()> {
        let buffer = self.unshared(cx)?;
        cx.vm().detach(buffer);
        Ok(())
    }

    fn unshared(&self, cx: &mut Context) -> Result<Instance<raw::Buffer>> {
        let buffer = storage(cx.unroot(self)?).filter(|buffer| !buffer.get(cx.vm()).is_shared());
        buffer
            .ok_or_else(|| Error::type_error("A SharedArrayBuffer cannot be borrowed or detached"))
    }
}
