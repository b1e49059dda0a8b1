//! Looking into scripts as they run: frames and their variables, breakpoints, steps and sampling.
//!
//! [`frames`] works in a host function and while a run is [paused](crate::Engine::resume). A [`Debugger`] is called
//! wherever a script stops, even where a run could not pause.
//!
//! Variables can be seen only in code that was compiled after [`keep_variables`] or [`attach`]. Such code is slower.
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

mod code;
mod frame;
mod sample;
pub(super) mod session;

pub use code::{bytecode, statements};
pub use frame::{Frame, MAX_FRAMES, Variable, frames, global_variables};
pub use sample::{start_sampling, stop_sampling, without_sampling};
pub use session::{Debugger, Reason, Step, attach, detach, keep_variables, track_throws};
