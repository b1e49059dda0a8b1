//! The embedding API, as a host uses it.

mod bigints;
mod bjson;
mod breakpoints;
mod charges;
mod classes;
mod clones;
mod collection;
mod compiling;
mod containers;
mod data;
mod debugging;
mod functions;
mod futures;
mod handles;
mod inheritance;
#[cfg(feature = "intl")]
mod intl;
mod jobs;
mod limits;
mod long_built_ins;
#[cfg(feature = "macros")]
mod macros;
mod modules;
mod pausing;
mod realms;
mod recursion;
mod reflection;
#[cfg(feature = "serde")]
mod serde;
mod snapshots;
#[cfg(feature = "temporal")]
mod temporal;
mod thrown;
mod values;
mod waiting;
#[cfg(not(feature = "intl"))]
mod without_intl;

/// The text of an operation's error.
#[track_caller]
fn failure<T: std::fmt::Debug>(outcome: cairn::Result<T>) -> String {
    outcome.expect_err("it should fail").to_string()
}
