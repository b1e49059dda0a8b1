//! What each kind of cell refers to.

use super::table::Table;
use super::{Accessor, Bound, Function, NativeCell, Object, Proxy, Scope, Shape, TypedArray};
use crate::heap::{CellPtr, Kind, Marker, Pass, StableName, Trace, Tracer, Visitor};
use crate::value::{RawStr, Record, Slot};

/// What visiting a cell takes from a slice's budget: one unit for having found it, one for fetching it, and one for
/// each four values, which take as long to check.
#[inline(always)]
fn cost(values: usize) -> usize {
    2 + values / 4
}

/// Visits the cells that a minor collection has marked, and all the young ones that they lead to.
pub fn mark_young(tracer: &mut Tracer) {
    #[inline(always)]
    fn drain<const MAJOR: bool>(tracer: &mut Tracer) -> Option<CellPtr> {
        let mut marker = Marker::<true, MAJOR>::new(tracer);
        loop {
            let cell = marker.pop()?;
            if trace_common(cell, usize::MAX, &mut marker).is_none() {
                return Some(cell);
            }
        }
    }
    tracer.set_pass(Pass::MinorCells);
    while let Some(uncommon) =
        if tracer.visits_old_cells() { drain::<true>(tracer) } else { drain::<false>(tracer) }
    {
        trace_any_cell(uncommon, tracer);
    }
}

/// Visits the cells that a major collection has reached, until `budget` is spent. Returns whether none is left.
pub fn mark_old(tracer: &mut Tracer, budget: usize) -> bool {
    #[inline(always)]
    fn drain(tracer: &mut Tracer, budget: &mut isize) -> Option<CellPtr> {
        let mut marker = Marker::<false, true>::new(tracer);
        loop {
            let cell = marker.pop()?;
            match (*budget > 0).then(|| trace_common(cell, Tracer::PART, &mut marker)).flatten() {
                Some(values) => *budget -= cost(values) as isize,
                None => return Some(cell),
            }
        }
    }
    let mut budget = isize::try_from(budget).unwrap_or(isize::MAX);
    while budget > 0 {
        // Only the tracer notes what a trial reaches.
        let next = if tracer.is_trial() { tracer.next_old() } else { drain(tracer, &mut budget) };
        let waiting = tracer.backlog();
        let values = if let Some(cell) = next {
            trace_any_cell(cell, tracer);
            if cell.kind() > Kind::Record { (cell.length() as usize).min(Tracer::PART) } else { 0 }
        } else if trace_part(tracer) {
            Tracer::PART
        } else if tracer.revisit_ephemerons() {
            0
        } else {
            return true;
        };
        // One of these may lead to very many cells, each of which has been fetched.
        budget -= cost(values).max(1 + tracer.backlog().saturating_sub(waiting)) as isize;
    }
    false
}

/// Visits a cell if it is of one of the commonest kinds, and gives how many values it has. It is left unfinished, and
/// must be visited again, if it is of another kind or has a run of more than `most` values.
#[inline(always)]
fn trace_common(cell: CellPtr, most: usize, visitor: &mut impl Visitor) -> Option<usize> {
    let kind = cell.kind();
    // SAFETY: each branch takes the cell for what its kind says that it is.
    unsafe {
        if matches!(kind, Kind::String | Kind::Rope) {
            RawStr::from_cell(cell).trace_contents(visitor);
            return Some(0);
        } else if kind == Kind::Function {
            (*Function::from_cell(cell)).trace(visitor);
        } else if kind == Kind::Scope && cell.length() as usize <= most {
            Scope::from_cell(cell).trace_contents(visitor);
            return Some(cell.length() as usize);
        } else if !matches!(kind, Kind::Object | Kind::Array) {
            return None;
        }
    }
    let object = Object(cell);
    let values = object.shape().len() + object.dense_length();
    if values > most {
        return None;
    }
    object.trace_properties(visitor, <[Slot]>::trace);
    Some(values)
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
    if cell.kind() >= Kind::Object {
        Object(cell).trace_properties(tracer, |run, tracer| trace_run(cell, run, tracer));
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
    fn trace_properties<V: Visitor>(self, visitor: &mut V, trace_run: impl Fn(&[Slot], &mut V)) {
        self.shape.trace(visitor);
        self.slot_storage().trace(visitor);
        trace_run(self.slot_fields(), visitor);
        self.element_storage().trace(visitor);
        trace_run(self.element_fields(), visitor);
    }
}
