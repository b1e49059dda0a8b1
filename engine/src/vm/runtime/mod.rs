//! The specification's abstract operations, which instructions and built-ins are both written in.
//!
//! This room works on values and objects, and knows nothing of instructions. Where an operation has to run a script,
//! it either hands the call back to the instruction that asked (see `internal::Step`), or goes through `Vm::call`.
#![forbid(unsafe_code)]

mod bigint;
pub(super) mod combinator;
pub(super) mod convert;
pub(super) mod create;
pub(super) mod error;
pub(super) mod internal;
pub(super) mod names;
pub(super) mod operators;
pub(super) mod promise;
