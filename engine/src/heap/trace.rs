//! `Trace`: how a Rust value lists the cells that it refers to.
//!
//! A type lists its fields once, in its declaration, and `#[derive(Trace)]` visits them all. Marking, pruning weak
//! references and the write barrier are each a [`Visitor`] of that one list.

use super::CellPtr;
use std::any::TypeId;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

/// A Rust value that may be kept in a cell or a root. Derive it.
///
/// # Safety
/// - `trace` shows every cell that the value holds, and `HAS_CELLS` is true if it can hold any.
/// - A shared reference to it lets no cell be stored there, except through the write barrier.
/// - Its cells aside, it may be sent to another thread. An engine is `Send` because of this.
pub unsafe trait Trace {
    /// False lets a container skip its items.
    const HAS_CELLS: bool;

    fn trace(&self, visitor: &mut impl Visitor);

    /// The memory that it owns outside the heap, which counts toward the limit.
    fn outside_bytes(&self) -> usize;
}

/// The whole contents of a record, a payload or a piece of engine state. Derive it, with `#[trace(name = "…")]`.
pub trait Named: Trace {
    const NAME: StableName;
}

/// The name of a kind of cell. Unlike a `TypeId`, it is the same in every build and release. The second part names the
/// type's parameter, and is empty unless it is generic.
#[derive(Clone, Copy)]
pub struct StableName(pub &'static str, pub &'static str);

impl std::fmt::Display for StableName {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.1.is_empty() {
            out.write_str(self.0)
        } else {
            write!(out, "{}<{}>", self.0, self.1)
        }
    }
}

/// What is done with each reference that a value shows.
///
/// # Safety
/// A visitor must keep alive every young cell that it is shown. After one visit, a weak table assumes that its entries
/// are old, and minor collections skip it.
pub unsafe trait Visitor {
    fn strong(&mut self, cell: CellPtr);

    /// Returns false if the cell is dead, and the holder must forget it.
    fn weak(&mut self, cell: CellPtr) -> bool {
        self.strong(cell);
        true
    }

    /// `value` is to live for as long as something else keeps `key`. Returns false if the holder must forget both.
    fn ephemeron(&mut self, key: CellPtr, value: Option<CellPtr>) -> bool {
        self.strong(key);
        value.inspect(|&value| self.strong(value));
        true
    }

    /// If false, a container that holds only old cells may skip them.
    fn visits_old_cells(&self) -> bool;
}

// SAFETY: it passes everything on.
unsafe impl Visitor for &mut dyn Visitor {
    fn strong(&mut self, cell: CellPtr) {
        (**self).strong(cell);
    }

    fn weak(&mut self, cell: CellPtr) -> bool {
        (**self).weak(cell)
    }

    fn ephemeron(&mut self, key: CellPtr, value: Option<CellPtr>) -> bool {
        (**self).ephemeron(key, value)
    }

    fn visits_old_cells(&self) -> bool {
        (**self).visits_old_cells()
    }
}

macro_rules! without_cells {
    ($([$($parameters:tt)*] $type:ty => $outside_bytes:expr;)*) => {$(
        // SAFETY: it is `Send`, which nothing that holds a cell is.
        unsafe impl<$($parameters)*> Trace for $type {
            const HAS_CELLS: bool = false;

            #[inline(always)]
            fn trace(&self, _: &mut impl Visitor) {}

            #[inline(always)]
            fn outside_bytes(&self) -> usize {
                $outside_bytes(self)
            }
        }
    )*};
    ($($type:ty)*) => { without_cells! { $([] $type => |_| 0;)* } };
}

without_cells!(() bool u8 u16 u32 u64 usize i32 i64 f64 TypeId);
without_cells! {
    [] String => String::capacity;
    [T: Sync + ?Sized] &'static T => |_| 0;
    [T: Send] Cell<T> => |_| 0;
    [T: Send] RefCell<T> => |_| 0;
    [T: Send] OnceCell<T> => |_| 0;
}

/// Each entry gives a container, the types in it, an iterator over references to its items, and its own memory.
macro_rules! containers {
    ($([$($parameters:tt)*] $type:ty: $($item:ident)+, |$this:ident| $items:expr, $bytes:expr;)*) => {$(
        // SAFETY: it shows each item, and changes only through `&mut`.
        unsafe impl<$($item: Trace,)+ $($parameters)*> Trace for $type {
            const HAS_CELLS: bool = $($item::HAS_CELLS)||+;

            #[inline(always)]
            fn trace(&self, visitor: &mut impl Visitor) {
                let $this = self;
                if Self::HAS_CELLS {
                    // Not `for_each`, which stays out of line and doubles the cost of marking.
                    for item in $items {
                        item.visit_each(visitor);
                    }
                }
            }

            #[inline]
            fn outside_bytes(&self) -> usize {
                #[allow(unused_variables, reason = "an inline container has none")]
                let $this = self;
                $bytes
            }
        }
    )*};
}

/// What a container's iterator gives: an item, or a key and a value.
trait Item {
    fn visit_each(self, visitor: &mut impl Visitor);
}

impl<T: Trace + ?Sized> Item for &T {
    #[inline(always)]
    fn visit_each(self, visitor: &mut impl Visitor) {
        self.trace(visitor);
    }
}

impl<A: Trace, B: Trace> Item for (&A, &B) {
    #[inline(always)]
    fn visit_each(self, visitor: &mut impl Visitor) {
        self.0.trace(visitor);
        self.1.trace(visitor);
    }
}

/// A hash table keeps an eighth of its buckets free, and a control byte for each.
fn table_bytes<T>(capacity: usize) -> usize {
    capacity * (size_of::<T>() + 1) * 8 / 7
}

containers! {
    [] [T]: T, |it| it.iter(), 0;
    [const N: usize] [T; N]: T, |it| it.iter(), 0;
    [] Option<T>: T, |it| it.iter(), it.as_ref().map_or(0, T::outside_bytes);
    [] (A, B): A B, |it| std::iter::once((&it.0, &it.1)), it.0.outside_bytes() + it.1.outside_bytes();
    [] Box<T>: T, |it| std::iter::once(&**it), size_of::<T>() + T::outside_bytes(it);
    [] Box<[T]>: T, |it| it.iter(), size_of_val(&**it);
    [] Vec<T>: T, |it| it.iter(), it.capacity() * size_of::<T>();
    [] VecDeque<T>: T, |it| it.iter(), it.capacity() * size_of::<T>();
    [S: Send] HashSet<T, S>: T, |it| it.iter(), table_bytes::<T>(it.capacity());
    [S: Send] HashMap<K, V, S>: K V, |it| it.iter(), table_bytes::<(K, V)>(it.capacity());
    [] BTreeMap<K, V>: K V, |it| it.iter(), it.len() * 2 * size_of::<(K, V)>();
}

/// Implements [`Trace`] for a type that points to one cell, or to none.
macro_rules! trace_pointer {
    ($(<$parameter:ident>)? $type:path, |$this:ident| $cell:expr) => {
        // SAFETY: it shows its one cell, and holds nothing else.
        unsafe impl$(<$parameter>)? $crate::heap::Trace for $type {
            const HAS_CELLS: bool = true;

            #[inline(always)]
            fn trace(&self, visitor: &mut impl $crate::heap::Visitor) {
                let $this = self;
                if let Some(cell) = $cell {
                    visitor.strong(cell);
                }
            }

            #[inline(always)]
            fn outside_bytes(&self) -> usize {
                0
            }
        }
    };
}
pub(crate) use trace_pointer;

trace_pointer!(CellPtr, |cell| Some(*cell));
