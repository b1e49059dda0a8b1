//! What each kind of cell refers to.

use super::table::Table;
use super::{Accessor, Bound, Function, NativeCell, Object, Proxy, Scope, Shape, TypedArray};
use crate::heap::{CellPtr, Kind, Pass, StableName, Trace, Tracer, Visitor};
use crate::value::{RawStr, Record, Slot};

/// Visits the cells that a minor collection has marked, and all the young ones that they lead to.
pub fn mark_young(tracer: &mut Tracer) {
    tracer.set_pass(Pass::MinorCells);
    while let Some(cell) = tracer.next_young() {
        trace_cell(cell, tracer);
    }
}

/// Visits about `budget` of the cells that a major collection has reached. Returns whether none is left.
pub fn mark_old(tracer: &mut Tracer, mut budget: usize) -> bool {
    /// Checking this many values that lead to nothing new takes about as long as fetching one cell from memory.
    const VALUES_PER_VISIT: usize = 4;
    while budget > 0 {
        let waiting = tracer.backlog();
        let values = if let Some(cell) = tracer.next_old() {
            trace_cell(cell, tracer);
            if cell.kind() > Kind::Record { (cell.length() as usize).min(Tracer::PART) } else { 0 }
        } else if trace_part(tracer) {
            Tracer::PART
        } else if tracer.revisit_ephemerons() {
            0
        } else {
            return true;
        };
        budget = budget.saturating_sub(
            1 + tracer.backlog().saturating_sub(waiting) + values / VALUES_PER_VISIT,
        );
    }
    false
}

/// Visits one part of a long run of values. Returns false if there is none.
fn trace_part(tracer: &mut Tracer) -> bool {
    let Some((owner, part)) = tracer.next_part() else { return false };
    // The run may have shrunk since it was postponed, so only addresses that are still within it are visited. If it has
    // moved, the write barrier has already had all of it visited.
    let mut visit = |run: &[Slot]| {
        let place =
            |address: usize| (address.saturating_sub(run.as_ptr().addr()) / 8).min(run.len());
        run[place(part.start)..place(part.end)].trace(tracer);
    };
    if owner.kind() == Kind::Table {
        // SAFETY: it is a table.
        visit(unsafe { Table::from_cell(owner) }.key_slots());
    } else {
        visit(Object(owner).slot_fields());
        visit(Object(owner).element_fields());
    }
    true
}

#[inline(always)]
fn trace_run(owner: CellPtr, run: &[Slot], tracer: &mut Tracer) {
    let addresses = run.as_ptr_range();
    if run.len() <= Tracer::PART
        || !tracer.postpone(owner, addresses.start.addr()..addresses.end.addr())
    {
        run.trace(tracer);
    }
}

/// Ends a major collection's marking, and clears the weak references in cells. Gives the objects that want a clean-up
/// job.
pub fn prune_weak_holders(tracer: &mut Tracer) -> Vec<Object> {
    tracer.settle_ephemerons(trace_any_cell, trace_part);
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

/// The Rust type of what a record or a payload holds.
pub fn cell_type(cell: CellPtr) -> Option<std::any::TypeId> {
    match cell.kind() {
        // SAFETY: it is a record.
        Kind::Record => Some(unsafe { Record::type_of(cell) }),
        Kind::Payload => Object(cell).class().map(|class| class.id),
        _ => None,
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
            Kind::Table if tracer.visits_old_cells() => {
                trace_run(cell, Table::from_cell(cell).key_slots(), tracer)
            }
            Kind::Table => {}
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
    fn trace_properties(self, tracer: &mut Tracer) {
        self.shape.trace(tracer);
        self.slot_storage().trace(tracer);
        trace_run(self.0, self.slot_fields(), tracer);
        self.element_storage().trace(tracer);
        trace_run(self.0, self.element_fields(), tracer);
    }
}
