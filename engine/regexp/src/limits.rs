//! The bounds that keep any pattern from exhausting memory or the native stack, or from outlasting a stop.

use crate::SyntaxError;

/// How deeply groups and classes may nest. WebAssembly cannot extend the stack that its calls are on.
pub const MAX_NESTING: usize = if cfg!(target_family = "wasm") { 400 } else { 10_000 };

/// How many capturing groups a pattern may have.
pub const MAX_GROUPS: u32 = 65_535;

/// The bytes that a new [`Matcher`](crate::Matcher) allows its backtrack stack.
pub const DEFAULT_STACK_LIMIT: usize = 256 << 20;

/// Roughly the bytes that parsing one pattern may allocate. This bounds the time too.
pub(crate) const MAX_TREE_BYTES: usize = 64 << 20;

/// Runs one level of a recursion over the pattern, on a new stack segment if the current one is low.
pub(crate) fn descend<T>(depth: usize, level: impl FnOnce() -> T) -> T {
    // Finding the stack's bounds costs more than compiling an everyday pattern.
    const UNCHECKED_LEVELS: usize = 12;
    const RED_ZONE: usize = 48 << 10;
    const SEGMENT: usize = 512 << 10;
    if depth < UNCHECKED_LEVELS { level() } else { stacker::maybe_grow(RED_ZONE, SEGMENT, level) }
}

/// Asks the caller now and then whether to give up on a pattern.
pub(crate) struct Interrupt<'a> {
    is_due: &'a dyn Fn() -> bool,
    steps: u32,
}

impl<'a> Interrupt<'a> {
    /// A step takes from nanoseconds, for a letter, to a tenth of a millisecond, for a Unicode property.
    const PERIOD: u32 = 128;

    pub fn new(is_due: &'a dyn Fn() -> bool) -> Self {
        Self { is_due, steps: 0 }
    }

    #[inline]
    pub fn step(&mut self) -> Result<(), SyntaxError> {
        self.steps = (self.steps + 1) % Self::PERIOD;
        if self.steps == 0 && (self.is_due)() { Err(SyntaxError::Stopped) } else { Ok(()) }
    }
}
