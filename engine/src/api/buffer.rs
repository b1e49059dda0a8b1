//! The bytes behind typed arrays.

use super::raw::{self, Instance};
use super::value::handle;
use super::{Context, Error, Object, Result};

/// An `ArrayBuffer`, or a typed array with the part of a buffer that it views.
#[derive(Clone, Debug)]
pub struct Buffer(pub(super) Object);

handle!(Buffer: Object, "an ArrayBuffer or a typed array", Object, |_, value| storage(value).is_some());

fn storage(value: raw::Value) -> Option<Instance<raw::Buffer>> {
    value.downcast().or_else(|| Some(value.as_typed_array()?.buffer))
}

impl Buffer {
    /// Detaches its `ArrayBuffer`.
    pub fn take(&self, cx: &mut Context) -> Result<()> {
        let buffer = storage(cx.unroot(self)?).expect("the handle is a buffer's");
        if buffer.get(cx.vm()).is_shared() {
            return Err(Error::type_error("A SharedArrayBuffer cannot be detached"));
        }
        cx.vm().detach(buffer);
        Ok(())
    }
}
