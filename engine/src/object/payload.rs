//! Objects that also hold a Rust value, their *payload*: the specification's internal slots.

use super::{HEAD_SIZE, Object, Shape};
use crate::heap::{
    CellPtr, Finalizer, Heap, Kind, Named, Promoter, StableName, Tracer, trace_pointer,
};
use crate::value::{Blank, Value};
use std::any::TypeId;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// The internal slots of one class of objects.
pub trait Payload: Named + 'static {
    /// As an error names the class: "receiver is not a Map".
    const CLASS: &'static str;

    /// For a payload with weak references: called after a major collection has cleared the dead ones. Returning true
    /// queues a clean-up job, as a `FinalizationRegistry` needs.
    fn after_pruning(&mut self) -> bool {
        false
    }
}

/// What the collector needs to know of a payload's type. Each such object points to one, as to a vtable.
pub(super) struct Class {
    pub id: TypeId,
    name: &'static str,
    pub stable_name: StableName,
    trace: unsafe fn(CellPtr, &mut Tracer),
    after_pruning: unsafe fn(CellPtr) -> bool,
    finalizer: Finalizer,
}

impl Payload for Blank {
    const CLASS: &'static str = "Object";
}

#[repr(C)]
struct PayloadFields<T>(&'static Class, T);

fn value_in<T>(cell: CellPtr) -> *mut T {
    cell.field(HEAD_SIZE + std::mem::offset_of!(PayloadFields<T>, 1))
}

/// An object whose payload is a `T`. Borrowing the payload also borrows the heap, so although handles are `Copy`, a
/// mutable borrow cannot overlap another.
#[repr(transparent)]
pub struct Instance<T>(Object, PhantomData<T>);

impl<T: Payload> Instance<T> {
    // SAFETY: these are applied only to the cells that `new` makes with this type, while the heap is borrowed.
    const CLASS: &'static Class = &Class {
        id: TypeId::of::<T>(),
        name: T::CLASS,
        stable_name: T::NAME,
        trace: |cell, tracer| unsafe { (*value_in::<T>(cell)).trace(tracer) },
        after_pruning: |cell| unsafe { (*value_in::<T>(cell)).after_pruning() },
        finalizer: Finalizer {
            outside_bytes: |cell| unsafe { (*value_in::<T>(cell)).outside_bytes() },
            drop: |cell| unsafe { value_in::<T>(cell).drop_in_place() },
        },
    };

    /// `shape` has no properties.
    #[inline]
    pub fn new(heap: &mut Heap, shape: Shape, value: T) -> Instance<T> {
        let fields = PayloadFields(Self::CLASS, value);
        let object = Object::with_fields(heap, Kind::Payload, shape, fields);
        if std::mem::needs_drop::<T>() {
            // SAFETY: the class is this cell's.
            unsafe { heap.register_finalizer(object.0, &Self::CLASS.finalizer) };
        }
        Instance(object, PhantomData)
    }

    /// An object that the collector takes for one with an empty payload, so that others can refer to it before it has one.
    ///
    /// # Safety
    /// Its payload is not borrowed until it has been [filled](Self::fill).
    pub unsafe fn blank(heap: &mut Heap, shape: Shape) -> Instance<T> {
        let fields = PayloadFields(Instance::<Blank>::CLASS, MaybeUninit::<T>::uninit());
        Instance(Object::with_fields(heap, Kind::Payload, shape, fields), PhantomData)
    }

    /// # Safety
    /// The object's payload is a `T`, or it is a blank for one.
    pub unsafe fn from_object(object: Object) -> Instance<T> {
        Instance(object, PhantomData)
    }

    /// # Safety
    /// It is blank.
    pub unsafe fn fill(self, heap: &mut Heap, value: T) {
        let cell = self.0.0;
        // SAFETY: the cell has room for this type, and has it from now on.
        unsafe {
            cell.field::<PayloadFields<T>>(HEAD_SIZE).write(PayloadFields(Self::CLASS, value));
            if std::mem::needs_drop::<T>() {
                heap.register_finalizer(cell, &Self::CLASS.finalizer);
            }
        }
        heap.barrier(cell);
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

    /// # Safety
    /// `cell` is an object whose payload is a `T`.
    #[inline(always)]
    pub unsafe fn from_cell(cell: CellPtr) -> Instance<T> {
        Instance(Object(cell), PhantomData)
    }

    /// Where the payload is, for a caller that has no heap to borrow.
    #[inline(always)]
    pub fn as_ptr(self) -> *mut T {
        value_in(self.0.0)
    }

    /// Calls `change` with the payload and a [`Promoter`], to store into a `ListField` or a weak table. Unlike
    /// [`Self::get_mut`], this does not make the next minor collection visit the whole payload.
    #[inline(always)]
    pub fn with_promoter<R>(
        self,
        heap: &mut Heap,
        change: impl FnOnce(&T, &mut Promoter<'_>) -> R,
    ) -> R {
        // SAFETY: it holds a `T`. A promoter reaches no payload, so no mutable borrow can start meanwhile.
        change(unsafe { &*value_in(self.0.0) }, &mut Promoter::new(heap))
    }

    /// The payload, for changing. This is its write barrier: the next minor collection visits all of it again. So a
    /// part that may be large is best kept in an array, or in a `ListField` or `MapField`.
    #[inline(always)]
    pub fn get_mut(self, heap: &mut Heap) -> &mut T {
        if T::HAS_CELLS {
            heap.barrier(self.0.0);
        }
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

    #[inline]
    pub(super) fn trace_payload(self, tracer: &mut Tracer) {
        if let Some(class) = self.class() {
            // SAFETY: the class is the cell's own.
            tracer.visit_holder(self.0, |tracer| unsafe { (class.trace)(self.0, tracer) });
        }
    }

    /// Calls [`Payload::after_pruning`].
    pub(super) fn finish_pruning(self) -> bool {
        // SAFETY: the class is the cell's own.
        self.class().is_some_and(|class| unsafe { (class.after_pruning)(self.0) })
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

trace_pointer!(<T> Instance<T>, |instance| Some(instance.0.0));

impl<T> From<Instance<T>> for Value {
    #[inline(always)]
    fn from(instance: Instance<T>) -> Value {
        instance.0.into()
    }
}
