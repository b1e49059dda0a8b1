//! *Records*: cells that hold a Rust value and are not JavaScript objects, such as code, a realm or a symbol.

use super::{Str, Tag, Units, Value};
use crate::heap::{
    CellPtr, Field, Finalizer, Header, Heap, Kind, Named, StableName, Trace, Tracer, trace_pointer,
};
use crate::snapshot::Saved;
use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

/// What the collector needs to know of a record's type. Each record points to one, as to a vtable.
struct RecordType {
    id: TypeId,
    name: StableName,
    trace: unsafe fn(CellPtr, &mut Tracer),
    finalizer: Finalizer,
}

/// What a record or a payload holds until it is filled.
#[derive(Trace)]
#[trace(name = "Blank")]
pub(in crate::cells) struct Blank;

#[repr(C)]
struct RecordLayout<T> {
    header: Header,
    record_type: &'static RecordType,
    value: T,
}

/// A pointer to a cell that holds a `T`, to which it dereferences.
///
/// It gives only shared references. So a part of the `T` that changes goes in a `Cell`, or, if it refers to cells, in a
/// [`Field`].
#[repr(transparent)]
pub struct Record<T>(CellPtr, PhantomData<T>);

impl<T: Named + 'static> Record<T> {
    // SAFETY: these are only ever applied to the cells that `new` makes with this type.
    const TYPE: &'static RecordType = &RecordType {
        id: TypeId::of::<T>(),
        name: T::NAME,
        trace: |cell, tracer| T::trace(&Record::<T>(cell, PhantomData), tracer),
        finalizer: Finalizer {
            outside_bytes: |cell| T::outside_bytes(&Record::<T>(cell, PhantomData)),
            drop: |cell| unsafe { cell.field::<RecordLayout<T>>(0).drop_in_place() },
        },
    };

    #[inline]
    pub fn new(heap: &mut Heap, value: T) -> Record<T> {
        // SAFETY: it is filled at once.
        unsafe {
            let record = Self::blank(heap);
            record.write(heap, value);
            record
        }
    }

    /// A record that the collector takes for an empty one, so that others can refer to it before it has contents.
    ///
    /// # Safety
    /// It is not dereferenced until it has been [filled](Self::fill).
    #[inline(always)]
    pub unsafe fn blank(heap: &mut Heap) -> Record<T> {
        const { assert!(align_of::<T>() <= 8, "cells are aligned to 8 bytes") };
        let cell = heap.allocate(size_of::<RecordLayout<T>>(), Kind::Record, 0, 0);
        let layout = cell.field::<RecordLayout<T>>(0);
        // SAFETY: within the new cell.
        unsafe { (&raw mut (*layout).record_type).write(Record::<Blank>::TYPE) };
        Record(cell, PhantomData)
    }

    /// # Safety
    /// It is blank.
    pub unsafe fn fill(self, heap: &mut Heap, value: T) {
        // SAFETY: the caller's promise.
        unsafe { self.write(heap, value) };
        heap.barrier(self.0);
    }

    /// # Safety
    /// It is blank, and the caller sees to the write barrier.
    #[inline(always)]
    unsafe fn write(self, heap: &mut Heap, value: T) {
        let layout = self.0.field::<RecordLayout<T>>(0);
        // SAFETY: the cell has room for this type, and has it from now on.
        unsafe {
            (&raw mut (*layout).record_type).write(Self::TYPE);
            (&raw mut (*layout).value).write(value);
            if std::mem::needs_drop::<T>() {
                heap.register_finalizer(self.0, &Self::TYPE.finalizer);
            }
        }
    }

    /// The inverse of [`Self::internal`].
    pub fn from_internal(value: Value) -> Option<Record<T>> {
        let cell = value.cell_tagged(Tag::Internal).filter(|cell| cell.kind() == Kind::Record)?;
        (record_type(cell).id == TypeId::of::<T>()).then_some(Record(cell, PhantomData))
    }
}

impl<T> Record<T> {
    /// # Safety
    /// The cell is a record of a `T`.
    #[inline(always)]
    pub unsafe fn from_cell(cell: CellPtr) -> Record<T> {
        Record(cell, PhantomData)
    }

    #[inline(always)]
    pub fn cell(self) -> CellPtr {
        self.0
    }

    /// Its contents, for as long as the heap is borrowed and so cannot collect.
    #[inline(always)]
    pub fn borrow_with(self, _heap: &Heap) -> &T {
        // SAFETY: the cell is live, and was made with this type.
        unsafe { &(*self.0.field::<RecordLayout<T>>(0)).value }
    }

    /// Stores into one of its fields, and has the next minor collection visit the record again. For a field that
    /// changes often this is better than [`Field::set`], which keeps each value until the next major collection.
    #[inline(always)]
    pub fn set<V: Trace + Copy>(self, heap: &mut Heap, field: &Field<V>, value: V) {
        let offset = std::ptr::from_ref(field).addr().wrapping_sub(self.0.address());
        assert!(offset < size_of::<RecordLayout<T>>(), "the field is another cell's");
        field.set_in(heap, self.0, value);
    }

    /// The record as a `Value`, to be kept in a register or a slot. No script may be given it.
    pub fn internal(self) -> Value {
        Value::from_cell(Tag::Internal, self.0)
    }
}

fn record_type(cell: CellPtr) -> &'static RecordType {
    // SAFETY: every record starts the same way.
    unsafe { (*cell.field::<RecordLayout<()>>(0)).record_type }
}

impl Record<()> {
    /// # Safety
    /// `cell` is a record.
    pub(in crate::cells) unsafe fn trace_contents(cell: CellPtr, tracer: &mut Tracer) {
        // SAFETY: the record's own type accepts it.
        tracer.visit_holder(cell, |tracer| unsafe { (record_type(cell).trace)(cell, tracer) });
    }

    /// # Safety
    /// `cell` is a record.
    pub(in crate::cells) unsafe fn name_of(cell: CellPtr) -> StableName {
        record_type(cell).name
    }

    /// # Safety
    /// `cell` is a record.
    pub(in crate::cells) unsafe fn type_of(cell: CellPtr) -> TypeId {
        record_type(cell).id
    }
}

/// The records that have something to drop, as internal values. Some may be garbage, but all are whole.
pub fn records_to_drop(heap: &Heap) -> Vec<Value> {
    let records = heap.finalizable_cells().filter(|cell| cell.kind() == Kind::Record);
    records.map(|cell| Value::from_cell(Tag::Internal, cell)).collect()
}

impl<T> Clone for Record<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Record<T> {}

impl<T> PartialEq for Record<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Record<T> {}

impl<T> Deref for Record<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the cell is live, and was made with this type.
        unsafe { &(*self.0.field::<RecordLayout<T>>(0)).value }
    }
}

trace_pointer!(<T> Record<T>, |record| Some(record.0));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace, Saved)]
pub enum SymbolKind {
    Unique,
    /// From `Symbol.for`.
    Registered,
    /// A private name. Its properties are hidden from all reflection.
    Private,
}

#[derive(Trace)]
#[trace(name = "Symbol")]
pub struct SymbolData {
    pub description: Option<Str>,
    pub kind: SymbolKind,
}

pub type Symbol = Record<SymbolData>;

impl Symbol {
    pub fn unique(heap: &mut Heap, description: Option<Str>, kind: SymbolKind) -> Symbol {
        let symbol = Record::new(heap, SymbolData { description, kind });
        heap.promote(symbol.0);
        symbol
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let description =
            self.description.as_ref().map_or(Units::Latin1(&[]), Str::units).abridged();
        match self.kind {
            SymbolKind::Private => description.fmt(out),
            _ => write!(out, "Symbol({description})"),
        }
    }
}

impl Value {
    #[inline(always)]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.cell_tagged(Tag::Symbol).map(|cell| Record(cell, PhantomData))
    }
}

impl From<Symbol> for Value {
    #[inline(always)]
    fn from(symbol: Symbol) -> Value {
        Value::from_cell(Tag::Symbol, symbol.0)
    }
}
