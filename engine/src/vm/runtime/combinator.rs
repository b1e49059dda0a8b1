//! What `Promise.all`, `allSettled` and `any` keep while they wait. Traces read it too.

use crate::heap::Trace;
use crate::object::Object;
use crate::snapshot::Saved;
use crate::value::{Record, Value};
use std::cell::Cell;

/// One call of a combinator.
#[derive(Trace, Saved)]
#[trace(name = "PromiseGroup")]
pub struct Group {
    /// The combinator's name.
    pub method: &'static str,
    pub constructor: Value,
    pub promise: Value,
    /// The function to call with `results` once every place has been filled.
    pub finish: Value,
    /// An array that no script sees until then.
    pub results: Object,
    /// How many places are still empty. It is one more while the input is being iterated, so that it cannot reach 0
    /// early.
    pub remaining: Cell<u32>,
}

/// Where one promise's result goes in its group. It is the `data` of the function that receives that result.
#[derive(Trace, Saved)]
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
