//! What to parse a source as, and the limits on it.

use crate::{BindingId, Error, Fallible, ScopeId, Tables, Workspace};
use std::ops::Range;
use std::sync::Arc;

/// The longest source, in code units.
pub const MAX_SOURCE_LENGTH: usize = 1 << 28;
/// How deep brackets, template substitutions and arrow bodies may nest. Each limit of nesting is well above what V8's
/// default stack lets it parse, which is at most 2,900 here.
pub const MAX_NESTING: usize = 5_000;
/// How deep statements may nest without braces: `if (a) while (b) c`. WebAssembly cannot extend its stack.
pub const MAX_STATEMENT_NESTING: usize = if cfg!(target_family = "wasm") { 64 } else { 10_000 };
/// How deep operators may nest without brackets: `!!a`, `a = b = c`, `a ? b ? c : d : e`.
pub const MAX_PREFIXES: usize = 20_000;
/// The most calls and property accesses in one chain, `a.b().c`.
pub const MAX_LINKS: usize = 10_000;
/// The most binary operators in one expression, and the most branches in a chain of `else if` or of `? :`.
pub const MAX_CHAIN: usize = 150_000;
/// The most parameters of one function. They are checked all at once, which cannot be interrupted.
pub const MAX_PARAMETERS: usize = 65_535;
/// The longest name or numeric literal. Decoding and hashing one cannot be interrupted.
pub const MAX_WORD_LENGTH: usize = 1 << 20;
/// The longest decimal literal. Converting one takes quadratic time, and cannot be interrupted.
pub const MAX_DECIMAL_DIGITS: usize = 100_000;

#[derive(Clone, Default)]
pub struct Options<'a> {
    pub goal: Goal,
    /// Parse as though the source began with `"use strict"`.
    pub strict: bool,
    /// Let a debugger find each function's `this` and variables, and change them.
    pub debuggable: bool,
    /// With `debuggable`: let closures capture the variables around them that they do not use, for a debugger to see.
    pub keeps_unused: bool,
    /// Polled every few thousand code units. Returning true ends the parse with
    /// [`ErrorKind::Stopped`](crate::ErrorKind::Stopped).
    pub interrupt: Option<&'a dyn Fn() -> bool>,
    /// The bytes that one long statement may take while it is parsed, which are many more than its tree keeps.
    pub memory: Option<usize>,
    pub workspace: Option<&'a Workspace>,
}

impl From<Goal> for Options<'_> {
    fn from(goal: Goal) -> Self {
        Options { goal, ..Options::default() }
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Script,
    /// A script that may `await` at its top level, as a REPL's input may. If it does, its root function is async.
    AsyncScript,
    Module,
    IndirectEval,
    /// The code inherits strictness from the outer scopes. The tree gets a copy of their chain as the ancestors
    /// of its root scope, so outer bindings are reached like any other captured binding.
    DirectEval(OuterScopes),
    /// The source is `function anonymous(PARAMETERS\n) {\nBODY\n}`, or its `async` or generator form. Each of the two
    /// ranges must be valid on its own. The root is a script whose one statement is the function as an expression,
    /// which is [`FunctionId::DYNAMIC`](crate::FunctionId::DYNAMIC). `anonymous` is its name, but is not bound.
    DynamicFunction {
        parameters: Range<u32>,
        body: Range<u32>,
    },
}

/// The scopes around a direct `eval`. Cheap to clone.
#[derive(Clone)]
pub struct OuterScopes {
    pub(crate) tables: Arc<Tables>,
    pub(crate) scope: ScopeId,
    /// Present for a debugger: see [`Self::of_frame`].
    pub(crate) locals: Option<Arc<[BindingId]>>,
}

impl PartialEq for OuterScopes {
    fn eq(&self, other: &OuterScopes) -> bool {
        Arc::ptr_eq(&self.tables, &other.tables)
            && self.scope == other.scope
            && self.locals == other.locals
    }
}

impl Eq for OuterScopes {}

impl OuterScopes {
    /// `scope` is the innermost scope around an [`Expr::Eval`](crate::Expr::Eval) in `tables`. The eval code must
    /// run with the heap scope that was current at the call.
    pub fn new(tables: Arc<Tables>, scope: ScopeId) -> OuterScopes {
        OuterScopes { tables, scope, locals: None }
    }

    /// For a debugger, in any scope of a debuggable program. The code must run inside one more heap scope, laid out as
    /// [`frame_slot`] says, which has a copy of each of the frame's uncaptured `locals`.
    pub fn of_frame(tables: Arc<Tables>, scope: ScopeId, locals: Arc<[BindingId]>) -> OuterScopes {
        OuterScopes { tables, scope, locals: Some(locals) }
    }
}

/// The slots of the heap scope that stands for a frame: see [`OuterScopes::of_frame`].
pub mod frame_slot {
    /// Always uninitialised. It stands for each variable that only another function's frame has.
    pub const ABSENT: u32 = 0;
    /// This and the next are for a function that has no such binding of its own.
    pub const ARGUMENTS: u32 = 1;
    pub const NEW_TARGET: u32 = 2;
    pub const FIRST_LOCAL: u32 = 3;
}

/// The caller's [`Options::interrupt`] and [`Options::memory`].
#[derive(Clone, Copy)]
pub(crate) struct Interrupt<'a> {
    pub stop: Option<&'a dyn Fn() -> bool>,
    pub memory: Option<usize>,
}

impl Interrupt<'_> {
    /// The tokens, references or code units of an outline between two polls.
    pub const PERIOD: usize = 1024;

    #[inline]
    pub fn poll_every_so_often(self, count: usize, offset: u32) -> Fallible<()> {
        if count % Self::PERIOD == Self::PERIOD - 1 { self.poll(offset) } else { Ok(()) }
    }

    pub fn poll(self, offset: u32) -> Fallible<()> {
        if self.is_due() { Err(Error::stopped(offset)) } else { Ok(()) }
    }

    pub fn is_due(self) -> bool {
        self.stop.is_some_and(|stop| stop())
    }
}
