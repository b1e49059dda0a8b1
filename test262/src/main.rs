//! Runs test262, the ECMAScript conformance suite, and compares the results with the list of expected failures.
//!
//! Built for WebAssembly, it is only a worker, which the native build starts under node: see `--wasm`.
#![deny(unsafe_code)]

mod agents;
mod case;
#[cfg(not(target_family = "wasm"))]
mod command;
mod host;
#[cfg(not(target_family = "wasm"))]
mod pool;
#[cfg(not(target_family = "wasm"))]
mod report;
#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(not(target_family = "wasm"))]
use command as program;
#[cfg(target_family = "wasm")]
use wasm::{self as program, self as system};

/// What `wasm.rs` has its own versions of.
#[cfg(not(target_family = "wasm"))]
mod system {
    pub use cairn::FileLoader;
    pub use std::fs::{canonicalize, read_to_string};
    pub use std::time::Instant;
}

fn main() -> anyhow::Result<std::process::ExitCode> {
    program::run()
}
