//! A JavaScript engine whose interpreter state lives in managed frames.

#![cfg_attr(
    not(all(feature = "foreign", feature = "unstable")),
    allow(dead_code, unused_imports, reason = "some of the engine serves only those hooks")
)]

mod api;
mod builtins;
mod bytecode;
mod compiler;
mod module;
mod snapshot;
mod system;
mod vm;

/// The three layers that know how cells are laid out. What is `pub(in crate::cells)` trusts its caller. Whatever else they
/// offer without `unsafe` cannot be made to forge a value, a length or a pointer.
#[path = ""]
mod cells {
    pub mod heap;
    pub mod object;
    pub mod value;
}

use cells::{heap, object, value};

pub use api::*;
