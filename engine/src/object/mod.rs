//! Objects and what they are made of: shapes, slots, elements and payloads.
//!
//! This layer only stores. It runs no script and checks no attribute: the internal methods are in `vm`.

mod buffer;
mod elements;
mod function;
mod memory;
mod payload;
mod properties;
mod property;
mod scope;
mod shape;
mod table;
#[cfg(test)]
mod tests;
mod trace;
mod typed_array;
mod views;

pub use buffer::Buffer;
pub use function::{Bound, BoundFields, Function, NativeCell, NativeFields, Proxy};
pub use memory::{Element, Memory};
pub use payload::{Instance, Payload};
pub use properties::Integrity;
pub use property::{Accessor, Attributes, Descriptor, Property};
pub use scope::Scope;
pub use shape::{Family, Shape, traits};
pub use trace::{cell_name, cell_type, mark_old, mark_young, prune_weak_holders, trace_any_cell};
pub use typed_array::TypedArray;

use crate::heap::{CellPtr, Field, Header, Heap, Kind, Trace, Tracer, Visitor, flag, handle};
use crate::value::{Atoms, Key, Slot, Tag, Value, short_loop};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::ops::{Deref, DerefMut};

/// No epoch is 0, which an empty cache entry has.
pub const FIRST_EPOCH: u32 = 1;

/// The heap, and the tables that all its objects share.
#[repr(C)]
pub struct Space {
    pub heap: Heap,
    /// Counts the changes that caches depend on. An entry that looked at any object but its receiver records the epoch,
    /// and applies only while this is the same.
    epoch: u32,
    /// Some prototype may have an indexed property. Until one does, no object's chain has to be searched for any.
    pub indexed_prototypes: bool,
    pub atoms: Atoms,
    /// The transitions between shapes, other than each shape's first, which is in the shape itself. It keeps none
    /// alive.
    transitions: FxHashMap<(Shape, Key, u8), Shape>,
    /// The root shape of objects without a prototype.
    bare_shape: Shape,
    /// Empty during a collection. See `views`.
    listed_views: Vec<TypedArray>,
}

// SAFETY: the atoms and the transitions are weak. They are old, and `prune` forgets the dead ones.
unsafe impl Trace for Space {
    const HAS_CELLS: bool = true;

    fn trace(&self, visitor: &mut impl Visitor) {
        self.bare_shape.trace(visitor);
    }

    fn outside_bytes(&self) -> usize {
        self.atoms.bytes() + self.transitions.capacity() * size_of::<[(Shape, Key, u8); 2]>()
    }
}

impl Space {
    pub fn new(seed: u64) -> Space {
        let mut heap = Heap::new();
        let bare_shape = Shape::empty(&mut heap, None, Family::Plain, 0);
        let (atoms, transitions) = (Atoms::new(seed), FxHashMap::default());
        Space {
            heap,
            epoch: FIRST_EPOCH,
            indexed_prototypes: false,
            atoms,
            transitions,
            bare_shape,
            listed_views: Vec::new(),
        }
    }

    /// Starts a new epoch, which invalidates every cache entry that recorded the old one.
    pub fn invalidate(&mut self) {
        self.epoch += 1;
        // Before the count can overflow, a major collection prunes the caches and resets it.
        if self.epoch > u32::MAX / 2 {
            self.heap.request_major();
        }
    }

    #[inline(always)]
    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    /// Forgets the dead atoms and transitions, and starts counting epochs again.
    ///
    /// # Safety
    /// A major collection has finished marking, and has pruned every cache.
    pub unsafe fn prune(&mut self, tracer: &Tracer) {
        self.epoch = FIRST_EPOCH;
        self.atoms.prune(tracer);
        self.transitions.retain(|_, shape| tracer.has_reached(shape.cell()));
        self.transitions.shrink_to(self.transitions.len() * 2 + 1024);
    }
}

impl Deref for Space {
    type Target = Heap;

    #[inline(always)]
    fn deref(&self) -> &Heap {
        &self.heap
    }
}

impl DerefMut for Space {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Heap {
        &mut self.heap
    }
}

/// The *head* with which every object starts.
///
/// ```text
/// │ header │ shape │ slots │ elements │ inline slots, inline elements, or the fields of its kind …
/// 0        8       16      24         32
/// ```
///
/// `slots` points to the values of the properties that the shape lists: just past the head at first, and in a cell of
/// their own once they outgrow that. For `elements`, see `elements.rs`.
///
/// The header's `extra` is the capacity of the slots, and its `length` is the number of dense elements. Only the first
/// `shape.len()` slots are initialised.
#[repr(C)]
pub struct ObjectLayout {
    header: Header,
    shape: Field<Shape>,
    slots: Cell<*const Slot>,
    elements: Cell<*const Slot>,
}

const HEAD_SIZE: usize = size_of::<ObjectLayout>();
/// The most slots that an object holds in its own cell. It is also the most keys that a shared shape has.
pub const MAX_INLINE_SLOTS: usize = 128;

handle! {
    /// Any JavaScript object. `==` is identity.
    Object => ObjectLayout
}

impl Object {
    /// The object that a live cell is, if it is one.
    pub fn in_cell(cell: CellPtr) -> Option<Object> {
        (cell.kind() as u8 >= Kind::Object as u8).then_some(Object(cell))
    }

    /// # Safety
    /// `cell` is new and has room for a head. The caller fills in `shape`'s slots and the rest of the layout.
    #[inline(always)]
    unsafe fn initialize(cell: CellPtr, shape: Shape) -> Object {
        let head = cell.field::<ObjectLayout>(0);
        // SAFETY: the caller's promise.
        unsafe {
            (&raw mut (*head).shape).write(shape.into());
            (&raw mut (*head).slots).write(cell.field::<Slot>(HEAD_SIZE).cast_const().into());
            (&raw mut (*head).elements).write(elements::none().into());
        }
        Object(cell)
    }

    /// An object whose head is followed by `fields`. `shape` has no properties.
    #[inline(always)]
    fn with_fields<T>(heap: &mut Heap, kind: Kind, shape: Shape, fields: T) -> Object {
        const { assert!(align_of::<T>() <= 8, "cells are aligned to 8 bytes") };
        assert!(shape.is_empty());
        shape.claim();
        let cell = heap.allocate(HEAD_SIZE + size_of::<T>(), kind, 0, 0);
        // SAFETY: the cell has room for both.
        unsafe {
            cell.field::<T>(HEAD_SIZE).write(fields);
            Object::initialize(cell, shape)
        }
    }

    /// An ordinary object with one value for each property of `shape`, and room for `spare` more.
    #[inline]
    pub fn new(heap: &mut Heap, shape: Shape, values: &[Value], spare: usize) -> Object {
        assert!(values.len() == shape.len() && values.len() <= MAX_INLINE_SLOTS);
        shape.claim();
        let capacity = (values.len() + spare).min(MAX_INLINE_SLOTS);
        let cell = heap.allocate(HEAD_SIZE + capacity * 8, Kind::Object, capacity as u16, 0);
        // SAFETY: the cell has room for the values.
        unsafe {
            copy_values(values, cell.field(HEAD_SIZE));
            Object::initialize(cell, shape)
        }
    }

    /// Like [`Self::new`], but `None` if allocating would take the slow path.
    ///
    /// # Safety
    /// `shape` is no dictionary. There is one value for each of its properties, and no more than `capacity`.
    #[inline(always)]
    pub unsafe fn try_new(
        heap: &mut Heap,
        shape: Shape,
        values: &[Value],
        capacity: u16,
    ) -> Option<Object> {
        let size = HEAD_SIZE + usize::from(capacity) * 8;
        let cell = heap.try_allocate(size, Header::new(Kind::Object, capacity, 0))?;
        // SAFETY: the caller's promise.
        unsafe {
            copy_values(values, cell.field(HEAD_SIZE));
            Some(Object::initialize(cell, shape))
        }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.0.kind()
    }

    #[inline(always)]
    pub fn shape(self) -> Shape {
        self.shape.get()
    }

    /// Its `[[Prototype]]`, if it is no Proxy.
    #[inline(always)]
    pub fn prototype(self) -> Option<Object> {
        self.shape().prototype()
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.kind() >= Kind::Function
    }

    /// An Array exotic object. For IsArray, which looks through proxies, see `Vm::is_array`.
    #[inline(always)]
    pub fn is_array(self) -> bool {
        matches!(self.kind(), Kind::Array | Kind::SparseArray)
    }

    #[inline(always)]
    pub fn is_proxy(self) -> bool {
        matches!(self.kind(), Kind::Proxy | Kind::CallableProxy)
    }

    /// Its `[[Extensible]]`, if it is no Proxy.
    #[inline(always)]
    pub fn is_extensible(self) -> bool {
        !self.header.has(flag::NOT_EXTENSIBLE)
    }

    /// Whether it has any of these bits of [`flag`].
    #[inline(always)]
    pub fn has(self, flags: u8) -> bool {
        self.header.has(flags)
    }

    /// Sets or clears [`flag::ODD_ELEMENTS`].
    #[inline]
    pub fn set_odd_elements(self, has_any: bool) {
        if has_any {
            self.header.set(flag::ODD_ELEMENTS)
        } else {
            self.header.clear(flag::ODD_ELEMENTS)
        }
    }

    /// Whether it is ordinary and extensible, so that a new named property can simply be added to its shape.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.shape().family() == Family::Plain && self.is_extensible()
    }
}

/// Copies a few values, for which calling `memcpy` would cost more than the copy.
///
/// # Safety
/// `to` has room for them.
#[inline(always)]
pub unsafe fn copy_values(values: &[Value], to: *mut Value) {
    // SAFETY: the caller's promise.
    short_loop(0..values.len(), |index| unsafe { to.add(index).write(values[index]) });
}

impl Value {
    #[inline(always)]
    pub fn as_object(self) -> Option<Object> {
        self.cell_tagged(Tag::Object).map(Object)
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.as_object().is_some_and(Object::is_callable)
    }
}

impl From<Object> for Value {
    #[inline(always)]
    fn from(object: Object) -> Value {
        Value::from_cell(Tag::Object, object.0)
    }
}

/// A prototype: `None` is `null`.
impl From<Option<Object>> for Value {
    #[inline]
    fn from(object: Option<Object>) -> Value {
        object.map_or(Value::NULL, Value::from)
    }
}
