//! What each kind of cell refers to.

use super::table::Table;
use super::{Accessor, Bound, Function, NativeCell, Object, Proxy, Scope, Shape, TypedArray};
use crate::heap::{CellPtr, Kind, StableName, Trace, Tracer, Visitor};
use crate::value::{RawStr, Record};

/// Marks everything that the marked cells lead to.
pub fn drain(tracer: &mut Tracer) {
    while let Some(cell) = tracer.pop() {
        trace_cell(cell, tracer);
    }
}

/// Ends a major collection's marking, and clears the weak references in cells. Gives the objects that want a clean-up
/// job.
pub fn prune_weak_holders(tracer: &mut Tracer) -> Vec<Object> {
    tracer.settle_ephemerons(trace_any_cell);
    let holders = tracer.start_pruning();
    holders.iter().for_each(|&holder| trace_any_cell(holder, tracer));
    let objects = holders.into_iter().filter(|holder| holder.kind() == Kind::Payload).map(Object);
    objects.filter(|object| object.finish_pruning()).collect()
}

/// The stable name of what a cell holds.
pub fn cell_name(cell: CellPtr) -> StableName {
    match cell.kind() {
        // SAFETY: it is a record.
        Kind::Record => unsafe { Record::name_of(cell) },
        Kind::Payload => Object(cell).class().expect("it has a payload").stable_name,
        kind => StableName(kind.name(), ""),
    }
}

#[inline(never)]
pub fn trace_any_cell(cell: CellPtr, tracer: &mut Tracer) {
    trace_cell(cell, tracer);
}

#[inline(always)]
fn trace_cell(cell: CellPtr, tracer: &mut Tracer) {
    if cell.kind() >= Kind::Object {
        Object(cell).trace_properties(tracer);
        if cell.kind() <= Kind::SparseArray {
            return;
        }
    }
    // SAFETY: each arm takes the cell for what its kind says that it is. A handle dereferences to the cell's fields.
    unsafe {
        match cell.kind() {
            Kind::Raw | Kind::BigInt | Kind::TextBuffer => {}
            Kind::Object | Kind::Array | Kind::SparseArray => {}
            Kind::String | Kind::Rope => RawStr::from_cell(cell).trace_contents(tracer),
            Kind::Record => Record::trace_contents(cell, tracer),
            Kind::Scope => Scope::from_cell(cell).trace_contents(tracer),
            Kind::Shape => (*Shape::from_cell(cell)).trace(tracer),
            Kind::Table => Table::from_cell(cell).trace_contents(tracer),
            Kind::Accessor => (*Accessor::from_cell(cell)).trace(tracer),
            Kind::Payload => Object(cell).trace_payload(tracer),
            Kind::Function => (*Function::from_cell(cell)).trace(tracer),
            Kind::Native | Kind::Undetectable => (*NativeCell::from_cell(cell)).trace(tracer),
            Kind::Bound => (*Bound::from_cell(cell)).trace(tracer),
            Kind::Proxy | Kind::CallableProxy => (*Proxy::from_cell(cell)).trace(tracer),
            super::typed_array::typed_array_kinds!() => {
                (*TypedArray::from_cell(cell)).trace(tracer)
            }
        }
    }
}

impl Object {
    #[inline(always)]
    fn trace_properties(self, visitor: &mut impl Visitor) {
        self.shape.trace(visitor);
        self.slot_storage().trace(visitor);
        self.slot_fields().trace(visitor);
        self.element_storage().trace(visitor);
        self.element_fields().trace(visitor);
    }
}
