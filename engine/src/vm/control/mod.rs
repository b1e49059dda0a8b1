//! What happens to a run from outside: limits, pausing, traces, debugging and sampling.
//!
//! All of it rests on the frames being plain data. This room reads any frame, and may end or suspend a run, but it
//! never changes what a script computes.
#![forbid(unsafe_code)]

mod awaiters;
pub(super) mod backtrace;
pub(super) mod catching;
pub(super) mod debug;
pub(super) mod interruption;
pub(super) mod limits;
pub(super) mod overrides;
mod pause;
pub(super) mod recursion;
pub(super) mod tidy;
