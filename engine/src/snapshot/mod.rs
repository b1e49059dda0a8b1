//! Snapshots and compiled files: an engine's state, or one program, as bytes. `docs/snapshots.md` gives the format.
//!
//! A snapshot is a logical graph, with no address in it. It is written and read in one pass, without recursion:
//!
//! - The first reference to a cell is its *head*: just enough to allocate it. Later references are its number.
//! - A cell that refers to others joins a queue, and its *contents* follow when its turn comes.
//!
//! Between the two, a restored cell is *blank*: the collector could trace it, but its fields mean nothing yet. A head may
//! hold other heads, but only to a fixed depth. Anything that can form a chain is among the contents.
//!
//! Saving changes nothing. Restoring makes new realms beside the engine's own, and takes them over only at the very end.
//! Neither collects garbage.

mod catalogue;
mod file;
mod load;
mod numbers;
mod objects;
mod path;
mod program;
mod save;
mod saved;
mod strings;
#[cfg(test)]
mod tests;
mod wire;

pub use cairn_derive::Saved;
pub use catalogue::{Catalogue, Item};
pub use file::{File, Flaw, Purpose, is_file};
pub use load::{Fault, Loader, Loading};
pub use path::Root;
pub use program::{compiled_file, program_of_file, source};
pub use save::{Obstacle, Saver};
pub use saved::Saved;
