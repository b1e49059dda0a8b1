//! What the engine asks of the system it runs on, apart from memory: the time, random bits and the local zone's name.
//!
//! The standard library has these everywhere but on `wasm32-unknown-unknown`, where its clocks panic and its hashers have
//! fixed keys. So the rest of the engine takes them from here.

#[cfg_attr(bare_wasm, path = "wasm.rs")]
#[cfg_attr(not(bare_wasm), path = "standard.rs")]
mod target;

use std::hash::BuildHasher;
pub use target::*;

/// Bits that a script cannot guess.
pub fn random_seed() -> u64 {
    RandomState::default().hash_one(0)
}
