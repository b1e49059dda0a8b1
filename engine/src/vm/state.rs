//! Data that a built-in or the host keeps once for a whole engine, such as the registry of symbols. It is found by its
//! Rust type, and the collector treats it as a root.

use super::Vm;
use crate::heap::{Heap, Named, Trace, Visitor};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};

/// A type of which each engine has at most one value: see [`Vm::state`].
pub trait State: Named + Any {
    /// Called after a major collection has cleared the dead weak references in this state.
    fn after_pruning(&mut self) {}

    /// Called after a termination has unwound the stack to `depth` frames. No `finally` block ran on the way, so the
    /// state has to undo whatever one would have.
    fn terminated(&mut self, _heap: &mut Heap, _depth: usize) {}
}

mod sealed {
    pub trait Sealed {}

    impl<T: super::State> Sealed for T {}
}

/// A [`State`] behind `dyn`. `Trace` has generic methods and so cannot be used that way itself.
pub trait AnyState: Any + sealed::Sealed {
    fn visit(&self, visitor: &mut dyn Visitor);
    fn size(&self) -> usize;
    fn after_pruning(&mut self);
    fn terminated(&mut self, heap: &mut Heap, depth: usize);
}

impl<T: State> AnyState for T {
    fn visit(&self, mut visitor: &mut dyn Visitor) {
        self.trace(&mut visitor);
    }

    fn size(&self) -> usize {
        self.outside_bytes()
    }

    fn after_pruning(&mut self) {
        State::after_pruning(self);
    }

    fn terminated(&mut self, heap: &mut Heap, depth: usize) {
        State::terminated(self, heap, depth);
    }
}

// SAFETY: what is in the box implements `Trace`, and this passes everything on.
unsafe impl Trace for Box<dyn AnyState> {
    const HAS_CELLS: bool = true;

    fn trace(&self, visitor: &mut impl Visitor) {
        (**self).visit(visitor);
    }

    fn outside_bytes(&self) -> usize {
        (**self).size()
    }
}

#[derive(Default, Trace)]
#[trace(outside_bytes = |it: &States| it.0.values().map(Trace::outside_bytes).sum())]
pub(super) struct States(FxHashMap<TypeId, Box<dyn AnyState>>);

impl States {
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Box<dyn AnyState>> {
        self.0.values_mut()
    }
}

impl Vm {
    /// The engine's one `T`, made on first use.
    #[inline]
    pub fn state<T: State + Default>(&mut self) -> &mut T {
        self.state_and_heap().0
    }

    /// The engine's one `T`, if it has been made.
    pub fn existing_state<T: State>(&self) -> Option<&T> {
        (&**self.states.0.get(&TypeId::of::<T>())? as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn state_and_heap<T: State + Default>(&mut self) -> (&mut T, &mut Heap) {
        let state =
            self.states.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        let state = (&mut **state as &mut dyn Any).downcast_mut();
        (state.expect("it is filed under its type"), &mut self.space)
    }
}
