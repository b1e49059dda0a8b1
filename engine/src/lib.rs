//! A JavaScript engine whose interpreter state lives in managed frames.

#![cfg_attr(
    not(feature = "unstable"),
    allow(dead_code, unused_imports, reason = "some of the engine serves only those hooks")
)]

mod api;
mod builtins;
mod bytecode;
mod compiler;
mod heap;
mod module;
mod object;
mod value;
mod vm;

pub use api::*;
