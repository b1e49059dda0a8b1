//! Looking into scripts as they run: frames and their variables, breakpoints, steps and sampling.
//!
//! [`frames`] works in a host function and while a run is [paused](crate::Engine::resume). A [`Debugger`] is called
//! wherever a script stops, even where a run could not pause.
//!
//! Variables can be seen only in code that was compiled after [`keep_variables`] or [`attach`]. Such code is a
//! little slower.
//!
//! ```
//! # use cairn::{Engine, debug};
//! let mut engine = Engine::new();
//! debug::keep_variables(&mut engine);
//! let script = engine.compile("count.js", "(function count(limit) { for (;;); })(7)")?;
//! engine.start(&script)?;
//! let _ = engine.resume::<()>(100)?;
//! let frame = debug::frames(&mut engine).remove(0);
//! assert_eq!(frame.call().function_name(), "count");
//! assert_eq!(frame.evaluate(&mut engine, "limit * 6")?.as_number(), Some(42.0));
//! # Ok::<(), cairn::Error>(())
//! ```

mod breakpoints;
mod code;
mod evaluation;
mod frame;
mod origins;
mod sample;
mod scope;
mod session;
mod slots;
mod steps;
pub(super) mod throws;

pub use breakpoints::{Breakpoint, reached_breakpoints, remove_breakpoint, set_breakpoint};
pub use code::{bytecode, first_statement, source, source_url, start, statements};
pub use evaluation::{call, run, without_side_effects};
pub use frame::{Frame, MAX_FRAMES, awaiting_frames, calls, frames};
pub use origins::{Origin, note_callback, origins};
pub use sample::{start_sampling, stop_sampling, without_sampling};
pub use scope::{Scope, ScopeKind, Variable, global_variables};
pub use session::{
    Debugger, Reason, Settings, attach, configure, detach, keep_variables, new_scripts, skip,
    without_stopping,
};
pub use slots::{function_location, internal_slots};
pub use steps::{Step, step};
pub use throws::{Throws, thrown_value, track_throws};
