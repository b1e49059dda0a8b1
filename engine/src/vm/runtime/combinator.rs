//! What `Promise.all`, `allSettled` and `any` keep while they wait. Traces read it too.

use crate::heap::trace_fields;
use crate::object::Object;
use crate::value::{Record, Value};
use std::cell::Cell;

pub struct Group {
    /// The combinator's name.
    pub method: &'static str,
    pub constructor: Value,
    pub promise: Value,
    /// Is called with the results, once every place has been filled.
    pub finish: Value,
    /// An array that no script sees until then.
    pub results: Object,
    /// The places still empty, and one more until all are open.
    pub remaining: Cell<u32>,
}

trace_fields!(Group: constructor, promise, finish, results);

/// One promise's place in a group.
pub struct Place {
    pub group: Record<Group>,
    pub index: u32,
    pub is_filled: Cell<bool>,
}

trace_fields!(Place: group);

impl Place {
    pub fn filled_by(function: Value) -> Option<Record<Place>> {
        Record::from_internal(function.as_native()?.data.get())
    }
}
