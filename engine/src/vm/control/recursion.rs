//! Deciding when recursion has gone too deep, and so throws a `RangeError`.
//!
//! The stacks have a budget in bytes. That alone would let endless recursion take gigabytes, since each level may keep
//! far more on the heap than in its frame. So at great depth the heap's growth counts too: see [`Descent`].

use crate::heap::Collection;
use crate::vm::{JsResult, Thrown, Vm};

pub const DEFAULT_STACK_SIZE: usize = 256 << 20;
/// The least that a frame counts for against the stack's budget, in bytes. The default budget then allows 1.3 million
/// calls. With more, merely unwinding them through `catch` blocks would take seconds.
const FRAME_WEIGHT: usize = 200;
/// Beyond this many frames, the heap's growth counts as recursion's too. Browsers overflow at about this depth, so no
/// program that runs in one is affected.
const GREAT_DEPTH: usize = 12_000;
/// The same under a memory limit, which may be reached at a far smaller depth.
const GREAT_DEPTH_UNDER_LIMIT: usize = 500;
/// Recursion may go on only while the system has this many bytes to spare. That is more than the heap asks for, so that
/// endless recursion ends in a `RangeError` before it ends in running out of memory.
const SYSTEM_RESERVE: usize = 48 << 20;

/// A *descent* is a period during which the stack stays beyond [`GREAT_DEPTH`]. This is what collections have measured
/// of the current one.
#[derive(Default)]
pub(in crate::vm) struct Descent {
    /// The heap's live size when the descent began.
    heap_before: usize,
    /// The depth at which calls are refused, set once the heap has grown too much. It is a little deeper than the stack
    /// was then, so that a program which merely does much work at one depth is never refused.
    max_depth: Option<usize>,
}

impl Vm {
    fn great_depth(&self) -> usize {
        if self.heap.has_limit() { GREAT_DEPTH_UNDER_LIMIT } else { GREAT_DEPTH }
    }

    /// Whether the stack has been at great depth ever since the last collection.
    fn has_stayed_deep(&self) -> bool {
        self.stack().lowest_depth() > self.great_depth()
    }

    fn descent_budget(&self) -> usize {
        self.limits.stack_size.max(DEFAULT_STACK_SIZE)
    }

    /// What recursion may take of the memory limit, when the heap has `live` bytes in use for other things.
    fn share_of_memory_limit(&self, live: usize) -> usize {
        (self.heap.limit().saturating_sub(live) / 4 * 3).max(self.heap.limit() / 32)
    }

    /// Throws unless the stacks may grow by `more` bytes.
    pub(in crate::vm) fn check_stack_budget(&mut self, more: usize) -> JsResult<()> {
        /// Keeps offsets into the value stack within 31 bits.
        const MAX_BYTES: u64 = 1 << 34;
        let (bytes, depth) = (self.stack().bytes() + more, self.depth());
        let is_over = bytes as u64 > (self.limits.stack_size as u64).min(MAX_BYTES)
            || bytes > self.share_of_memory_limit(self.heap.old_bytes())
            || depth > self.descent_budget() / FRAME_WEIGHT
            || (self.descent.max_depth.is_some_and(|max| depth >= max) && self.has_stayed_deep());
        if is_over { Err(self.stack_overflow()) } else { Ok(()) }
    }

    /// Whether the system would let a stack take `bytes` more, and still have its reserve.
    pub(in crate::vm) fn system_allows_stack(&mut self, bytes: usize) -> bool {
        self.heap.system_has_room_for(bytes + SYSTEM_RESERVE)
    }

    #[cold]
    pub(in crate::vm) fn stack_overflow(&mut self) -> Thrown {
        // A collection gives back the stack, once the frames have been unwound.
        self.heap.wants_collection = true;
        self.range_error("Maximum call stack size exceeded")
    }

    /// Called before each collection. Ends the descent if the stack has been shallow since the last one.
    pub(in crate::vm) fn end_descent_if_shallow(&mut self) {
        if self.has_stayed_deep() {
            return;
        }
        // What endless recursion has kept is garbage now, and there is much of it.
        if self.descent.max_depth.take().is_some() {
            self.heap.request_major();
        }
        self.descent.heap_before = self.heap.old_bytes();
    }

    /// Called after each collection. Sets a maximum depth if the recursion seems to be endless.
    pub(in crate::vm) fn judge_descent(&mut self, collection: Collection) {
        let (depth, live) = (self.depth(), self.heap.old_bytes());
        let before = self.descent.heap_before.min(live);
        self.descent.heap_before = before;
        if depth <= self.great_depth() {
            return;
        }
        let (growth, stack) = (live - before, self.stack().bytes());
        // Under a limit, room is left for unwinding, which allocates as much again if the calls are async.
        let is_excessive = growth + stack.max(depth * FRAME_WEIGHT) > self.descent_budget()
            || 2 * growth + stack > self.share_of_memory_limit(before)
            || !self.system_allows_stack(0);
        match (is_excessive, self.descent.max_depth, collection) {
            (false, ..) => self.descent.max_depth = None,
            (true, Some(_), _) => {}
            (true, None, Collection::Major) => {
                self.descent.max_depth = Some(depth + (depth / 32).max(32))
            }
            // Only a major collection can tell how much of the growth is live.
            (true, None, _) => self.heap.request_major(),
        }
    }
}
