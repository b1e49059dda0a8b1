//! What `Promise.all`, `allSettled` and `any` keep while they wait. Traces read it too.

use crate::heap::Trace;
use crate::object::Object;
use crate::value::{Record, Value};
use std::cell::Cell;

#[derive(Trace)]
#[trace(name = "PromiseGroup")]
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

/// One promise's place in a group.
#[derive(Trace)]
#[trace(name = "PromiseGroupPlace")]
pub struct Place {
    pub group: Record<Group>,
    pub index: u32,
    pub is_filled: Cell<bool>,
}

impl Place {
    pub fn filled_by(function: Value) -> Option<Record<Place>> {
        Record::from_internal(function.as_native()?.data)
    }
}
