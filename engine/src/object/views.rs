//! How handlers use a typed array (a *view*) without looking at its buffer, although that may be detached at any time.
//!
//! Handlers check an index only against the view's *trusted length*. So detaching a buffer must set that to 0 in each
//! of its views, and has to find them:
//!
//! - The buffer refers to its first view.
//! - Every other view with a trusted length is in one list for the whole engine.
//!
//! Each collection empties that list, setting those trusted lengths to 0, so the list keeps nothing alive. Detaching a
//! buffer that has listed views does the same. A view then takes the slow path once, which renews its trusted length.
//! So the total cost of detaching is a constant for each renewal.

use super::{Buffer, Instance, Memory, Space, TypedArray};
use std::sync::Arc;

impl TypedArray {
    /// Elements below this index lie in memory that is still there.
    #[inline(always)]
    pub fn trusted_length(self) -> usize {
        self.trusted_length.get()
    }

    /// Gives it a trusted length if it has none, and its buffer is attached, writable and cannot be resized.
    #[inline]
    pub fn renew_trust(self, space: &mut Space) {
        let (Some(length @ 1..), 0) = (self.declared_length, self.trusted_length()) else { return };
        let buffer = self.buffer.get_mut(space);
        if buffer.is_resizable() || buffer.is_read_only() || buffer.memory().is_none() {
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

impl Buffer {
    /// Has stores into it ignored, or not. Returns false if it has listed views, since only the [`Space`] can tell those.
    pub fn set_read_only(&mut self, is_read_only: bool) -> bool {
        if is_read_only && self.has_listed_views {
            return false;
        }
        self.first_view.take().inspect(|view| view.trusted_length.set(0));
        self.is_read_only = is_read_only;
        true
    }
}

impl Space {
    /// Sets the trusted length of every listed view to 0. Called before each collection, since the list is not a root.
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
