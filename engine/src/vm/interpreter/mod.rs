//! Runs linked code: the two stacks, calls, the driver loop, and each instruction's meaning.
//!
//! Only this room pushes or pops a frame, or writes a register. It asks `runtime` what an operation means, `code` for
//! the instructions and their caches, and `control` whether to go on.
//!
//! Read `frame`, `stack`, `call` and `run` in that order. `execute` implements every instruction completely, and `fast`
//! only adds quicker handlers for the common cases.

pub(super) mod arguments;
mod call;
mod collect;
pub(super) mod coroutine;
pub(super) mod execute;
pub(super) mod fast;
pub(super) mod frame;
pub(super) mod host;
pub(super) mod machine;
pub(super) mod native;
mod run;
pub(super) mod saved;
#[cfg(feature = "foreign")]
mod shortcut;
pub(super) mod stack;
