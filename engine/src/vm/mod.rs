//! The interpreter, and the operations of the language that built-ins are written in.
//!
//! Between any two instructions, all live state is in `value_stack[..top]` and `frame_stack`.
//!
//! [`Vm`] is one engine's state. Its methods are divided among five submodules, called *rooms*, each of which opens
//! with its job and what it may touch. Start with `interpreter`. `docs/glossary.md` defines the terms used here.

mod code;
mod control;
mod interpreter;
mod realm;
mod runtime;
mod saved;
mod state;
#[cfg(test)]
mod tests;

pub use crate::compiler::Program;
pub use code::script::{Code, ImportLink, Script};
pub use control::backtrace::{Backtrace, CallSite, DEFAULT_TRACE_LIMIT};
pub use control::catching::Fate;
pub use control::debug::DebugHooks;
pub use control::interruption::{Interruption, Survivors};
pub use control::limits::Limits;
pub use control::overrides::{Overrides, PromiseEvent};
pub use interpreter::coroutine::{Coroutine, CoroutineKind, Resumption};
pub use interpreter::execute::INSTRUCTION_INTRINSICS;
#[cfg(feature = "unstable")]
pub use interpreter::fast::RunStep;
pub use interpreter::host::Visit;
pub use interpreter::machine::Vm;
pub use interpreter::native::{Call, Inline, Native, NativeFn, Role};
pub use interpreter::saved::LiveRegisters;
pub use realm::Realm;
pub use realm::library::*;
pub use realm::names::{Builtin, BuiltinNames};
pub use realm::saved::RealmIndex;
pub use runtime::combinator::{Group, Place};
pub use runtime::convert::Hint;
pub use runtime::create::Wrapper;
pub use runtime::error::{ErrorData, ErrorKind, JsResult, Termination, Thrown};
pub use runtime::internal::{Lazy, OnFailure, Step, TrustedHandler};
pub use runtime::names::{Names, Symbols};
pub use runtime::promise::{Derived, Job, Promise, PromiseState};
pub use saved::list_saved;
pub use state::{AnyState, State};
