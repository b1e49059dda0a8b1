//! What each kind of cell refers to.

use super::table::Table;
use super::{Accessor, Object, Scope, Shape};
use crate::heap::{CellPtr, Kind, Trace, Tracer};
use crate::value::{RawStr, Record};

/// Marks everything that the marked cells lead to.
pub fn drain(tracer: &mut Tracer) {
    while let Some(cell) = tracer.pop() {
        trace_cell(cell, tracer);
    }
}

#[inline(always)]
pub fn trace_cell(cell: CellPtr, tracer: &mut Tracer) {
    // SAFETY: each arm takes the cell for what its kind says it is.
    unsafe {
        if cell.kind() >= Kind::Object {
            return trace_object(Object::from_cell(cell), tracer);
        }
        match cell.kind() {
            Kind::String | Kind::Rope => RawStr::from_cell(cell).trace_contents(tracer),
            Kind::Record => Record::trace_contents(cell, tracer),
            Kind::Scope => {
                let scope = Scope::from_cell(cell);
                scope.parent.trace(tracer);
                scope.slots().trace(tracer);
            }
            Kind::Shape => Shape::from_cell(cell).trace_contents(tracer),
            Kind::Table if tracer.is_major() => Table::from_cell(cell).keys().trace(tracer),
            Kind::Accessor => {
                let accessor = Accessor::from_cell(cell);
                [accessor.getter, accessor.setter].trace(tracer);
            }
            _ => {}
        }
    }
}

#[inline(always)]
fn trace_object(object: Object, tracer: &mut Tracer) {
    object.shape().trace(tracer);
    if let Some(storage) = object.slot_storage() {
        tracer.mark(storage);
    }
    object.slots().trace(tracer);
    if let Some(storage) = object.element_storage() {
        tracer.mark(storage);
    }
    object.dense().trace(tracer);
    if object.kind() > Kind::SparseArray {
        trace_rest(object, tracer);
    }
}

fn trace_rest(object: Object, tracer: &mut Tracer) {
    if let Some(function) = object.as_function() {
        tracer.mark(function.code_cell);
        function.scope.trace(tracer);
        function.instance_shape.trace(tracer);
    } else if let Some(class) = object.class() {
        // SAFETY: the class is the cell's own.
        unsafe { (class.trace)(object.cell(), tracer) };
        if class.weak && tracer.is_major() {
            tracer.weak_holders.push(object.cell());
        }
    } else if let Some(native) = object.as_native() {
        native.data.trace(tracer);
    } else if let Some(array) = object.as_typed_array() {
        array.buffer.trace(tracer);
    } else if let Some(bound) = object.as_bound() {
        bound.target.trace(tracer);
        bound.this.trace(tracer);
        bound.arguments.trace(tracer);
    } else if let Some(parts) = object.as_proxy().and_then(|proxy| proxy.parts.get()) {
        parts.trace(tracer);
    }
}
