//! Turns portable code, which any engine can share, into the linked code that one realm runs.
//!
//! Linked code has packed instructions that hold their own constants and caches. This room writes those bytes and
//! fills those caches. It reads shapes and objects to do so, but never runs a script or changes a frame.

pub(super) mod cache;
pub(super) mod dataflow;
pub(super) mod encoding;
pub(super) mod evals;
pub(super) mod link;
pub(super) mod saved;
pub(super) mod script;
pub(super) mod traps;
