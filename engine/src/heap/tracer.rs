//! Marking: an explicit work list, and the trait by which Rust values show their references to it.

use super::block::{Block, LargeHead};
use super::{CellPtr, Kind, flag};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;

pub struct Tracer {
    pub(super) work_list: Vec<CellPtr>,
    /// A cell with one of these flags needs no visit: `OLD` in a minor collection, none in a major one.
    pub(super) settled: u8,
    /// The objects with weak contents that a major collection has reached.
    pub weak_holders: Vec<CellPtr>,
}

#[inline(always)]
pub(super) fn is_marked(cell: CellPtr) -> bool {
    if cell.header().has(flag::LARGE) {
        LargeHead::of(cell).marked.get()
    } else {
        Block::of(cell).is_marked(cell.address())
    }
}

/// Returns whether the mark is new.
#[inline(always)]
pub(super) fn set_mark(cell: CellPtr) -> bool {
    if cell.header().has(flag::LARGE) {
        !LargeHead::of(cell).marked.replace(true)
    } else {
        Block::of(cell).mark(cell.address())
    }
}

impl Tracer {
    #[inline(always)]
    pub fn mark(&mut self, cell: CellPtr) {
        let header = cell.header();
        if cfg!(feature = "gc-stress") {
            assert!(header.length.get() != super::collect::POISON, "a freed cell is still in use");
        }
        if !header.has(self.settled) && set_mark(cell) {
            header.set(flag::OLD | flag::BARRIER);
            if header.kind.get() > Kind::TextBuffer {
                self.work_list.push(cell);
            }
        }
    }

    /// The next marked cell whose references are still to be traced.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<CellPtr> {
        self.work_list.pop()
    }

    pub fn has_work(&self) -> bool {
        !self.work_list.is_empty()
    }

    #[inline(always)]
    pub fn is_major(&self) -> bool {
        self.settled == 0
    }

    pub fn has_reached(&self, cell: CellPtr) -> bool {
        is_marked(cell)
    }
}

/// A Rust value that may refer to cells. Leaving a reference out frees its cell too early.
pub trait Trace {
    fn trace(&self, _tracer: &mut Tracer) {}

    /// The memory that it owns outside the heap, which counts toward the limit.
    fn outside_bytes(&self) -> usize {
        0
    }
}

/// Implements [`Trace`] for a struct by tracing the fields named.
macro_rules! trace_fields {
    ($type:ty $(: $($field:tt),+)?) => {
        impl $crate::heap::Trace for $type {
            $(
                fn trace(&self, tracer: &mut $crate::heap::Tracer) {
                    $($crate::heap::Trace::trace(&self.$field, tracer);)+
                }

                fn outside_bytes(&self) -> usize {
                    0 $(+ $crate::heap::Trace::outside_bytes(&self.$field))+
                }
            )?
        }
    };
}
pub(crate) use trace_fields;

impl<T: Trace> Trace for [T] {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.iter().for_each(|item| item.trace(tracer));
    }
}

impl<T: Trace> Trace for Vec<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self[..].trace(tracer);
    }

    fn outside_bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T: Trace> Trace for VecDeque<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.iter().for_each(|item| item.trace(tracer));
    }

    fn outside_bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T: Trace> Trace for Option<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(value) = self {
            value.trace(tracer);
        }
    }

    fn outside_bytes(&self) -> usize {
        self.as_ref().map_or(0, T::outside_bytes)
    }
}

impl<T: Trace + Copy> Trace for Cell<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

impl<T: Trace> Trace for OnceCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.get().inspect(|value| value.trace(tracer));
    }

    fn outside_bytes(&self) -> usize {
        self.get().map_or(0, T::outside_bytes)
    }
}

impl<T: Trace> Trace for RefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.borrow().trace(tracer);
    }

    fn outside_bytes(&self) -> usize {
        self.borrow().outside_bytes()
    }
}
