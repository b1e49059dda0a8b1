//! Objects that also hold a Rust value: the specification's internal slots.

use super::{HEAD_SIZE, Object, Shape};
use crate::heap::{CellPtr, Finalizer, Heap, Kind, Trace, Tracer};
use crate::value::Value;
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::marker::PhantomData;

/// The internal slots of one class of objects.
pub trait Payload: Trace + 'static {
    /// As an error names the class: "receiver is not a Map".
    const CLASS: &'static str;
    /// Whether the two methods below matter. A minor collection treats weak contents as strong, so `trace` must
    /// mark them unless `tracer.is_major()`.
    const WEAK: bool = false;

    /// Shows each key, and the value that lives for as long as something else keeps that key.
    fn ephemerons(&self, _visit: &mut dyn FnMut(Value, Value)) {}

    /// Forgets the cells that a major collection has not reached. Returns whether a clean-up job is wanted.
    fn prune(&mut self, _tracer: &Tracer) -> bool {
        false
    }
}

pub(super) struct Class {
    id: TypeId,
    name: &'static str,
    pub weak: bool,
    pub trace: unsafe fn(CellPtr, &mut Tracer),
    ephemerons: unsafe fn(CellPtr, &mut dyn FnMut(Value, Value)),
    prune: unsafe fn(CellPtr, &Tracer) -> bool,
    finalizer: Finalizer,
}

#[repr(C)]
struct Rest<T>(&'static Class, T);

fn value_in<T>(cell: CellPtr) -> *mut T {
    cell.field(HEAD_SIZE + 8)
}

/// An object known to hold a `T`. Borrowing the heap with the value keeps two borrows from overlapping.
#[repr(transparent)]
pub struct Instance<T>(Object, PhantomData<T>);

impl<T: Payload> Instance<T> {
    // SAFETY: these are only ever applied to the cells that `new` makes with this type, during a collection.
    const CLASS: &'static Class = &Class {
        id: TypeId::of::<T>(),
        name: T::CLASS,
        weak: T::WEAK,
        trace: |cell, tracer| unsafe { (*value_in::<T>(cell)).trace(tracer) },
        ephemerons: |cell, visit| unsafe { (*value_in::<T>(cell)).ephemerons(visit) },
        prune: |cell, tracer| unsafe { (*value_in::<T>(cell)).prune(tracer) },
        finalizer: Finalizer {
            outside_bytes: |cell| unsafe { (*value_in::<T>(cell)).outside_bytes() },
            drop: |cell| unsafe { value_in::<T>(cell).drop_in_place() },
        },
    };

    /// `shape` is a root.
    #[inline]
    pub fn new(heap: &mut Heap, shape: Shape, value: T) -> Instance<T> {
        let object = Object::with_rest(heap, Kind::Payload, shape, Rest(Self::CLASS, value));
        if std::mem::needs_drop::<T>() {
            // SAFETY: the class is this cell's.
            unsafe { heap.register_finalizer(object.0, &Self::CLASS.finalizer) };
        }
        Instance(object, PhantomData)
    }

    #[inline(always)]
    pub fn object(self) -> Object {
        self.0
    }

    #[inline(always)]
    pub fn get(self, _heap: &Heap) -> &T {
        // SAFETY: it holds a `T`, and a mutable borrow would hold the heap.
        unsafe { &*value_in(self.0.0) }
    }

    /// Runs the write barrier, so the next minor collection traces the whole value again.
    #[inline(always)]
    pub fn get_mut(self, heap: &mut Heap) -> &mut T {
        heap.barrier(self.0.0);
        self.get_mut_untraced(heap)
    }

    /// For a change that stores no reference to a cell.
    #[inline(always)]
    pub fn get_mut_untraced(self, _heap: &mut Heap) -> &mut T {
        // SAFETY: it holds a `T`, and any other borrow would hold the heap.
        unsafe { &mut *value_in(self.0.0) }
    }
}

impl Object {
    #[inline(always)]
    pub(super) fn class(self) -> Option<&'static Class> {
        // SAFETY: every payload starts with its class.
        (self.kind() == Kind::Payload)
            .then(|| unsafe { self.0.field::<&'static Class>(HEAD_SIZE).read() })
    }

    /// The `CLASS` of its payload.
    pub fn class_name(self) -> Option<&'static str> {
        self.class().map(|class| class.name)
    }

    #[inline(always)]
    pub fn downcast<T: Payload>(self) -> Option<Instance<T>> {
        (self.class()?.id == TypeId::of::<T>()).then_some(Instance(self, PhantomData))
    }

    /// Finishes a major collection's marking through ephemerons, then prunes every weak payload. Returns the objects
    /// that want a clean-up job.
    pub fn settle_weak_payloads(tracer: &mut Tracer) -> Vec<Object> {
        let class = |cell| Object(cell).class().expect("a weak holder has a payload");
        // The values whose keys have not been reached, as one linked list for each key. So each entry is seen once, in
        // whatever order a chain of them was made.
        let (mut heads, mut links) = (FxHashMap::default(), Vec::new());
        let mut seen = 0;
        while let Some(&holder) = tracer.weak_holders.get(seen) {
            let mut visit = |key: Value, value: Value| match key.as_cell().zip(value.as_cell()) {
                Some((key, value)) if tracer.has_reached(key) => tracer.mark(value),
                Some((key, value)) if !tracer.has_reached(value) => {
                    links.push((value, heads.insert(key, links.len())));
                }
                _ => {}
            };
            // SAFETY: the class is the cell's own.
            unsafe { (class(holder).ephemerons)(holder, &mut visit) };
            while let Some(cell) = tracer.pop() {
                super::trace_cell(cell, tracer);
                let mut link = heads.get(&cell).copied();
                while let Some((value, next)) = link.map(|link| links[link]) {
                    tracer.mark(value);
                    link = next;
                }
            }
            seen += 1;
        }
        let holders = std::mem::take(&mut tracer.weak_holders);
        // SAFETY: the class is the cell's own.
        holders
            .into_iter()
            .filter(|&cell| unsafe { (class(cell).prune)(cell, tracer) })
            .map(Object)
            .collect()
    }
}

impl Value {
    #[inline(always)]
    pub fn downcast<T: Payload>(self) -> Option<Instance<T>> {
        self.as_object()?.downcast()
    }
}

impl<T> Clone for Instance<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Instance<T> {}

impl<T> PartialEq for Instance<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Trace for Instance<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl<T> From<Instance<T>> for Value {
    #[inline(always)]
    fn from(instance: Instance<T>) -> Value {
        instance.0.into()
    }
}
