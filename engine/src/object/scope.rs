//! Heap scopes, which hold the variables that closures capture.

use super::copy_values;
use crate::heap::{Header, Heap, Kind, Trace, Visitor, handle};
use crate::value::{Slot, Tag, Value, short_loop};

/// Followed by `header.length` slots.
#[repr(C)]
pub struct ScopeLayout {
    header: Header,
    pub parent: Option<Scope>,
}

const SLOTS: usize = size_of::<ScopeLayout>();

handle! {
    /// `==` is identity.
    Scope => ScopeLayout
}

impl Scope {
    /// A scope whose slots are all holes, which is to say uninitialised.
    pub fn new(heap: &mut Heap, parent: Option<Scope>, slots: u32) -> Scope {
        Scope(heap.allocate(SLOTS + slots as usize * 8, Kind::Scope, 0, slots))
            .initialize(parent, slots)
    }

    /// Like [`Self::new`], but `None` if allocating would take the slow path.
    #[inline(always)]
    pub fn try_new(heap: &mut Heap, parent: Option<Scope>, slots: u32) -> Option<Scope> {
        let cell =
            heap.try_allocate(SLOTS + slots as usize * 8, Header::new(Kind::Scope, 0, slots))?;
        Some(Scope(cell).initialize(parent, slots))
    }

    /// A scope that has no parent and holds a copy of `values`. A coroutine saves its registers in one.
    #[inline]
    pub fn from_values(heap: &mut Heap, values: &[Value]) -> Scope {
        Scope::try_from_values(heap, values).unwrap_or_else(|| {
            let scope = Scope::new(heap, None, values.len() as u32);
            scope.store(heap, values);
            scope
        })
    }

    /// Like [`Self::from_values`], but `None` if allocating would take the slow path.
    #[inline(always)]
    pub fn try_from_values(heap: &mut Heap, values: &[Value]) -> Option<Scope> {
        let header = Header::new(Kind::Scope, 0, values.len() as u32);
        let scope =
            Scope(heap.try_allocate(SLOTS + size_of_val(values), header)?).initialize(None, 0);
        // SAFETY: it has a slot for each, and is young.
        unsafe { scope.store_unchecked(values) };
        Some(scope)
    }

    #[inline(always)]
    fn initialize(self, parent: Option<Scope>, slots: u32) -> Scope {
        // SAFETY: fills in the new cell.
        unsafe {
            self.0.field::<Option<Scope>>(8).write(parent);
            short_loop(0..slots as usize, |slot| {
                self.0.field::<Value>(SLOTS).add(slot).write(Value::HOLE)
            });
        }
        self
    }

    #[inline]
    pub fn copy(self, heap: &mut Heap) -> Scope {
        let slots = self.header.length.get();
        let cell = heap.allocate(SLOTS + slots as usize * 8, Kind::Scope, 0, slots);
        // SAFETY: fills in the new cell from one of the same size.
        unsafe {
            cell.field::<Option<Scope>>(8).write(self.parent);
            copy_values(
                std::slice::from_raw_parts(self.0.field(SLOTS), slots as usize),
                cell.field(SLOTS),
            );
        }
        Scope(cell)
    }

    #[inline(always)]
    pub fn slots(&self) -> &[Slot] {
        // SAFETY: see the layout.
        unsafe {
            std::slice::from_raw_parts(self.0.field(SLOTS), self.header.length.get() as usize)
        }
    }

    #[inline(always)]
    pub(super) fn trace_contents(self, visitor: &mut impl Visitor) {
        self.parent.trace(visitor);
        self.slots().trace(visitor);
    }

    /// # Safety
    /// Its parent is not borrowed, and the code that uses it expects this one.
    pub unsafe fn set_parent(self, heap: &mut Heap, parent: Option<Scope>) {
        // SAFETY: the caller's promise.
        unsafe { self.0.field::<Option<Scope>>(8).write(parent) };
        heap.barrier(self.0);
    }

    /// Overwrites all its slots.
    #[inline(always)]
    pub fn store(self, heap: &mut Heap, values: &[Value]) {
        assert!(values.len() == self.slots().len());
        // SAFETY: just checked.
        unsafe { self.store_unchecked(values) };
        heap.barrier(self.0);
    }

    /// # Safety
    /// There is a value for each slot, and the caller sees to the write barrier.
    #[inline(always)]
    pub unsafe fn store_unchecked(self, values: &[Value]) {
        // SAFETY: the caller's promise.
        unsafe { copy_values(values, self.0.field(SLOTS)) };
    }

    #[inline(always)]
    pub fn get(self, slot: u32) -> Value {
        self.slots()[slot as usize].get()
    }

    #[inline(always)]
    pub fn set(self, heap: &mut Heap, slot: u32, value: Value) {
        self.slots()[slot as usize].store(heap, self.0, value);
    }

    #[inline(always)]
    pub fn internal(self) -> Value {
        Value::from_cell(Tag::Internal, self.0)
    }

    #[inline(always)]
    pub fn from_internal(value: Value) -> Option<Scope> {
        value.cell_tagged(Tag::Internal).filter(|cell| cell.kind() == Kind::Scope).map(Scope)
    }
}
