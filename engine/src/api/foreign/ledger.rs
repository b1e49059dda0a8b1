//! The references that the other language holds, and how the collector sees them.
//!
//! A counted value is a root, unless its whole count is reported by the [`Contents`](super::Contents) of objects. Then each of
//! those objects keeps it alive as a `WeakMap`'s key keeps its value, so a cycle through the other language is freed.

use super::Ref;
use crate::api::raw::{Trace, Value};
use crate::heap::Visitor;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

/// Most counts are given up almost at once, so this many of the newest wait in a list before they go in the table.
const RECENT: usize = 8;

/// Has an object's contents report what they hold.
pub(super) type Reporter = fn(Value, &mut dyn FnMut(Ref));

/// Counts the other language's references to one machine's values. Unlike the machine, it can be used in a finaliser.
#[derive(Default)]
pub struct Ledger {
    recent: [Cell<Value>; RECENT],
    recent_count: Cell<usize>,
    /// An entry whose count is zero stays until a collection.
    counts: RefCell<FxHashMap<Value, usize>>,
    /// The entries that no collection has seen. A minor one needs no others.
    fresh: RefCell<Vec<Value>>,
    pub(super) reporters: RefCell<FxHashMap<Value, Reporter>>,
    has_let_go: Cell<bool>,
    pub(super) has_notices: Cell<bool>,
}

impl Ledger {
    /// Adds a reference to `value`, which need not be a cell.
    #[inline(always)]
    pub fn retain(&self, value: Ref) {
        if !value.0.is_cell() {
            return;
        }
        if self.recent_count.get() >= RECENT {
            self.file_recent();
        }
        self.recent[self.recent_count.get() % RECENT].set(value.0);
        self.recent_count.update(|count| count + 1);
    }

    /// Takes a reference away. It does not look at the value, which may have been freed with the object that held it.
    #[inline]
    pub fn release(&self, value: Ref) {
        let last = self.recent_count.get().wrapping_sub(1);
        if self.recent.get(last).is_some_and(|newest| newest.get() == value.0) {
            self.recent_count.set(last);
        } else if value.0.is_cell() {
            self.release_older(value.0);
        }
    }

    #[inline(never)]
    fn release_older(&self, value: Value) {
        let recent = &self.recent[..self.recent_count.get()];
        if let Some(place) = recent.iter().rfind(|place| place.get() == value) {
            place.set(recent[recent.len() - 1].get());
            self.recent_count.set(recent.len() - 1);
        } else if let Some(count @ 1..) = self.counts.borrow_mut().get_mut(&value) {
            *count -= 1;
            self.has_let_go.update(|has| has || *count == 0);
        }
    }

    #[inline(never)]
    fn file_recent(&self) {
        let (mut counts, mut fresh) = (self.counts.borrow_mut(), self.fresh.borrow_mut());
        for value in self.recent[..self.recent_count.take()].iter().map(Cell::get) {
            *counts.entry(value).or_insert_with(|| {
                fresh.push(value);
                0
            }) += 1;
        }
    }

    /// Whether it has a reference to `value`. In a finaliser, that is false of a value which is being freed too.
    pub fn holds(&self, value: Ref) -> bool {
        self.file_recent();
        self.counts.borrow().get(&value.0).is_some_and(|&count| count > 0)
    }

    /// How many values it has a reference to.
    pub fn held(&self) -> usize {
        self.file_recent();
        self.counts.borrow().values().filter(|&&count| count > 0).count()
    }

    /// Whether a finaliser of the last full collection has given up a value's last reference, so that another may free more.
    pub fn has_let_go(&self) -> bool {
        self.has_let_go.get()
    }

    /// Whether [`Machine::next_notice`](super::Machine::next_notice) has something to give.
    #[inline]
    pub fn has_notices(&self) -> bool {
        self.has_notices.get()
    }

    fn trace_fresh(&self, visitor: &mut impl Visitor) {
        let mut counts = self.counts.borrow_mut();
        for value in self.fresh.take() {
            if counts.get(&value).is_some_and(|&count| count > 0) {
                value.trace(visitor);
            } else {
                counts.remove(&value);
            }
        }
    }

    fn trace_all(&self, visitor: &mut impl Visitor) {
        let mut reported = FxHashMap::<Value, usize>::default();
        for (&owner, report) in self.reporters.borrow().iter() {
            report(owner, &mut |held| {
                // What has no count may have been freed: the other language can report a field that it is about to replace.
                if let Some((owner, cell)) = owner.as_cell().zip(held.0.as_cell())
                    && self.counts.borrow().get(&held.0).is_some_and(|&count| count > 0)
                {
                    *reported.entry(held.0).or_default() += 1;
                    visitor.ephemeron(owner, Some(cell));
                }
            });
        }
        let mut counts = self.counts.borrow_mut();
        counts.retain(|value, &mut count| match value.as_cell() {
            Some(cell) if count > reported.get(value).copied().unwrap_or(0) => {
                visitor.strong(cell);
                true
            }
            cell => count > 0 && cell.is_some_and(|cell| visitor.weak(cell)),
        });
        let room = 2 * counts.len();
        counts.shrink_to(room);
        self.has_let_go.set(false);
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Ledger").finish_non_exhaustive()
    }
}

/// The ledger, as a root of its machine.
#[derive(Default)]
pub(super) struct Counted(pub Rc<Ledger>);

// SAFETY: a minor collection is shown each value that has been counted since the last, and the others are old. A major one
// is shown them all, and is never sliced, so no count or report changes while it marks. A machine is not `Send`.
#[allow(unsafe_code)]
unsafe impl Trace for Counted {
    const HAS_CELLS: bool = true;

    fn trace(&self, visitor: &mut impl Visitor) {
        self.0.file_recent();
        self.0.trace_fresh(visitor);
        if visitor.visits_old_cells() {
            self.0.trace_all(visitor);
        }
    }

    fn outside_bytes(&self) -> usize {
        let entries = self.0.counts.borrow().len() + self.0.reporters.borrow().len();
        2 * entries * size_of::<(Value, usize)>()
    }
}
