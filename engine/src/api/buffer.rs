//! The bytes behind typed arrays.

use super::raw::{self, Instance, Kind, Memory, Vm};
use super::value::handle;
use super::{Context, Error, Object, Result};
use crate::builtins::data_view::DataView;
use crate::builtins::{array_buffer, typed_array};
use std::any::TypeId;
use std::ops::Range;
use std::sync::Arc;

/// An `ArrayBuffer`, or a typed array or `DataView` with the part of a buffer that it views. Its bytes are never copied.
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

handle!(Buffer: Object, "an ArrayBuffer or a typed array", Object, |vm, value| {
    storage(vm, value).is_some()
});

/// The type of a typed array's elements: an integer of up to 64 bits, `f32` or `f64`. A `Float16Array` shows its bits as
/// `u16`.
pub trait Element: sealed::Element {}

mod sealed {
    pub trait Element: bytemuck::Pod {}
}

macro_rules! elements {
    ($($type:ty: $($kind:ident)+;)*) => {
        $(
            impl Element for $type {}
            impl sealed::Element for $type {}
        )*

        /// The kinds of typed array that hold a `T`, the usual one first.
        fn kinds<T: Element>() -> &'static [Kind] {
            match TypeId::of::<T>() {
                $(id if id == TypeId::of::<$type>() => &[$(Kind::$kind),+],)*
                _ => unreachable!("the trait is sealed"),
            }
        }
    };
}

elements! {
    i8: Int8Array;
    u8: Uint8Array Uint8ClampedArray;
    i16: Int16Array;
    u16: Uint16Array Float16Array;
    i32: Int32Array;
    u32: Uint32Array;
    i64: BigInt64Array;
    u64: BigUint64Array;
    f32: Float32Array;
    f64: Float64Array;
}

/// Its buffer, and the bytes of that which it views. There are none if it is out of bounds.
pub(super) fn storage(vm: &Vm, value: raw::Value) -> Option<(Instance<raw::Buffer>, Range<usize>)> {
    if let Some(array) = value.as_typed_array() {
        let range = array.length(vm).map(|length| array.byte_range(0..length));
        Some((array.buffer, range.unwrap_or_default()))
    } else if let Some(view) = value.downcast::<DataView>().map(|view| view.get(vm)) {
        Some((view.buffer, view.span(vm).unwrap_or_default()))
    } else {
        value.downcast::<raw::Buffer>().map(|buffer| (buffer, 0..buffer.get(vm).len()))
    }
}

impl Buffer {
    /// A `Uint8Array` that takes over the vector's memory.
    pub fn new(cx: &mut Context, bytes: Vec<u8>) -> Result<Buffer> {
        let memory = cx.attempt(|_| Ok(Memory::from_vec(bytes)?))?;
        Buffer::from_memory(cx, memory, Kind::Uint8Array)
    }

    /// A typed array over the host's own memory, such as a `Vec<f32>` or a mapped file. `owner` is dropped when the buffer
    /// is collected or detached. Its memory must be aligned to 8 bytes, as the allocator's is, and counts toward the limit.
    ///
    /// ```
    /// # use cairn::{Buffer, Engine};
    /// # let mut engine = Engine::new();
    /// let samples = Buffer::from_owner(&mut engine, vec![0.5_f32; 4])?;
    /// engine.set_global("samples", &samples)?;
    /// engine.eval::<()>("samples.fill(2, 2)")?;
    /// assert_eq!(samples.elements::<f32>(&mut engine)?, [0.5, 0.5, 2.0, 2.0]);
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn from_owner<T: Element>(
        cx: &mut Context,
        owner: impl AsMut<[T]> + Send + 'static,
    ) -> Result<Buffer> {
        let memory = Memory::from_owner(owner, |owner| bytemuck::cast_slice_mut(owner.as_mut()));
        let memory =
            memory.ok_or_else(|| Error::range_error("The memory is not aligned to 8 bytes"))?;
        Buffer::from_memory(cx, memory, kinds::<T>()[0])
    }

    /// Its bytes, in place. There are none once it is detached, and a shared buffer's cannot be borrowed.
    pub fn bytes<'a>(&self, cx: &'a mut Context) -> Result<&'a [u8]> {
        self.bytes_mut(cx).map(|bytes| &*bytes)
    }

    /// Like [`bytes`](Self::bytes), to change them.
    pub fn bytes_mut<'a>(&self, cx: &'a mut Context) -> Result<&'a mut [u8]> {
        let (buffer, range) = self.unshared(cx)?;
        Ok(&mut buffer.get_mut(cx.vm()).own_bytes_mut().unwrap_or_default()[range])
    }

    /// Its elements, in place. A typed array must hold `T`s. An `ArrayBuffer` or a `DataView` can be read as any `T`, in
    /// the machine's byte order, if its offset and length are multiples of that size.
    pub fn elements<'a, T: Element>(&self, cx: &'a mut Context) -> Result<&'a [T]> {
        self.elements_mut(cx).map(|elements| &*elements)
    }

    /// Like [`elements`](Self::elements), to change them.
    pub fn elements_mut<'a, T: Element>(&self, cx: &'a mut Context) -> Result<&'a mut [T]> {
        let name = std::any::type_name::<T>();
        if let Some(array) = self.raw(cx)?.as_typed_array()
            && !kinds::<T>().contains(&array.kind())
        {
            let found = array.kind().name();
            return Err(Error::type_error(format!("Cannot read {found} as {name}")));
        }
        match self.bytes_mut(cx)? {
            [] => Ok(&mut []),
            bytes => bytemuck::try_cast_slice_mut(bytes).map_err(|_| {
                Error::range_error(format!(
                    "The offset or the length of the view does not suit {name}"
                ))
            }),
        }
    }

    /// Detaches its `ArrayBuffer` and frees the memory, so that no script can use it any more.
    pub fn detach(&self, cx: &mut Context) -> Result<()> {
        let (buffer, _) = self.unshared(cx)?;
        cx.vm().detach(buffer);
        Ok(())
    }

    fn from_memory(cx: &mut Context, memory: Memory, kind: Kind) -> Result<Buffer> {
        cx.allocate(|vm| Ok(vm.reserve(memory.len())?))?;
        let array = cx.attempt(|vm| {
            let buffer = array_buffer::from_memory(vm, Arc::new(memory));
            typed_array::create::view(vm, kind, buffer, 0, None)
        })?;
        Ok(Buffer(Object(cx.root(array))))
    }

    fn unshared(&self, cx: &mut Context) -> Result<(Instance<raw::Buffer>, Range<usize>)> {
        let (value, vm) = (cx.unroot(self)?, cx.vm());
        storage(vm, value)
            .filter(|(buffer, _)| !buffer.get(vm).is_shared())
            .ok_or_else(|| Error::type_error("A SharedArrayBuffer cannot be borrowed or detached"))
    }
}
