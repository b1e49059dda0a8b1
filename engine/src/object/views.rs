//! How a typed array can be used without a look at its buffer, although that may be detached at any time.
//!
//! A view has a *trusted length*, which is all that handlers check. Detaching a buffer must set it to 0 in each of the
//! buffer's views, so each view with one has to be found. The buffer itself refers to its first view. All others are in
//! one list, which is emptied, and their trust withdrawn, by each collection and by detaching a buffer that has such views.
//! A view that has lost its trust takes the slow path once, which renews it. So the list keeps nothing alive, and
//! detaching costs a constant time for each renewal.

use super::{Buffer, Instance, Memory, Space, TypedArray};
use std::sync::Arc;

impl TypedArray {
    /// Elements below this index lie in memory that is still there.
    #[inline(always)]
    pub fn trusted_length(self) -> usize {
        self.trusted_length.get()
    }

    /// Gives it a trusted length if it has none, and its buffer is attached and cannot be resized.
    #[inline]
    pub fn renew_trust(self, space: &mut Space) {
        let (Some(length @ 1..), 0) = (self.declared_length, self.trusted_length()) else { return };
        let buffer = self.buffer.get_mut(space);
        if buffer.is_resizable() || buffer.memory().is_none() {
            return;
        }
        if buffer.first_view.is_none() {
            buffer.first_view = Some(self);
        } else {
            buffer.has_listed_views = true;
            space.listed_views.push(self);
        }
        self.trusted_length.set(length.min(1 << 31));
    }
}

impl Space {
    /// Comes before each collection, since the list is no root.
    pub fn distrust_listed_views(&mut self) {
        self.listed_views.drain(..).for_each(|view| view.trusted_length.set(0));
    }

    /// DetachArrayBuffer.
    pub fn detach(&mut self, buffer: Instance<Buffer>) -> Option<Arc<Memory>> {
        buffer.get(self).first_view.inspect(|view| view.trusted_length.set(0));
        if std::mem::take(&mut buffer.get_mut(self).has_listed_views) {
            self.distrust_listed_views();
        }
        // SAFETY: those were all the views that could have a trusted length.
        unsafe { buffer.get_mut(self).take_memory() }
    }
}
