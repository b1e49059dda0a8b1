//! Cells that hold a Rust value: symbols, and the engine's own records.

use super::{Str, Tag, Units, Value};
use crate::heap::{CellPtr, Finalizer, Header, Heap, Kind, Trace, Tracer, trace_fields};
use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

struct RecordType {
    id: TypeId,
    trace: unsafe fn(CellPtr, &mut Tracer),
    finalizer: Finalizer,
}

#[repr(C)]
struct RecordLayout<T> {
    header: Header,
    record_type: &'static RecordType,
    value: T,
}

/// It is shared, so a part that changes is in a `Cell`. Storing a young cell there needs `Heap::barrier`.
#[repr(transparent)]
pub struct Record<T>(CellPtr, PhantomData<T>);

impl<T: Trace + 'static> Record<T> {
    // SAFETY: these are only ever applied to the cells that `new` makes with this type.
    const TYPE: &'static RecordType = &RecordType {
        id: TypeId::of::<T>(),
        trace: |cell, tracer| T::trace(&Record::<T>(cell, PhantomData), tracer),
        finalizer: Finalizer {
            outside_bytes: |cell| T::outside_bytes(&Record::<T>(cell, PhantomData)),
            drop: |cell| unsafe { cell.field::<RecordLayout<T>>(0).drop_in_place() },
        },
    };

    #[inline]
    pub fn new(heap: &mut Heap, value: T) -> Record<T> {
        const { assert!(align_of::<T>() <= 8, "cells are aligned to 8 bytes") };
        let cell = heap.allocate(size_of::<RecordLayout<T>>(), Kind::Record, 0, 0);
        let layout = cell.field::<RecordLayout<T>>(0);
        // SAFETY: fills in the new cell.
        unsafe {
            (&raw mut (*layout).record_type).write(Self::TYPE);
            (&raw mut (*layout).value).write(value);
        }
        if std::mem::needs_drop::<T>() {
            // SAFETY: the cell has this type.
            unsafe { heap.register_finalizer(cell, &Self::TYPE.finalizer) };
        }
        Record(cell, PhantomData)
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

    /// The borrow may outlive the handle, but not the next safepoint that does not reach the record.
    #[inline(always)]
    pub fn get<'a>(self) -> &'a T {
        // SAFETY: the cell is live, and was made with this type.
        unsafe { &(*self.0.field::<RecordLayout<T>>(0)).value }
    }

    /// As a value that no script may see.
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
    pub unsafe fn trace_contents(cell: CellPtr, tracer: &mut Tracer) {
        // SAFETY: the record's own type accepts it.
        unsafe { (record_type(cell).trace)(cell, tracer) }
    }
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
        self.get()
    }
}

impl<T> Trace for Record<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.0);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Unique,
    /// From `Symbol.for`.
    Registered,
    /// A private name. Its properties are hidden from all reflection.
    Private,
}

pub struct SymbolData {
    pub description: Option<Str>,
    pub kind: SymbolKind,
}

trace_fields!(SymbolData: description);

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
        let description = self.description.map_or(Units::Latin1(&[]), Str::units).abridged();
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
