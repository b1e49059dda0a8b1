//! A JavaScript engine whose interpreter state lives in managed frames.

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
