//! Marking, with a work list in place of recursion, and then the pruning of weak references.

use super::block::{Block, LargeHead};
use super::{CellPtr, Kind, Visitor, flag};
use rustc_hash::FxHashMap;

/// Shows a cell's contents to the tracer. `object` supplies it, since only that layer knows every kind.
pub type TraceCell = fn(CellPtr, &mut Tracer);

/// The visitor that collects.
pub struct Tracer {
    /// Marked cells whose contents have yet to be visited.
    pub(super) work_list: Vec<CellPtr>,
    /// A cell with one of these flags needs no visit: `OLD` in a minor collection, and none in a major one.
    skipped: u8,
    /// Marking is over, so a weak reference to an unmarked cell is dead.
    is_pruning: bool,
    /// What is being visited has shown a weak reference.
    has_seen_weak: bool,
    /// The cells that have, and so must be visited again for pruning.
    weak_holders: Vec<CellPtr>,
    /// Each is a key that was unmarked when it was seen, and the value that depends on it.
    ephemerons: Vec<(CellPtr, CellPtr)>,
}

#[inline(always)]
pub(super) fn is_marked(cell: CellPtr) -> bool {
    if cell.header().has(flag::LARGE) {
        LargeHead::of(cell).marked.get()
    } else {
        Block::of(cell).is_marked(cell.address())
    }
}

/// Returns whether the mark is new.
#[inline(always)]
pub(super) fn set_mark(cell: CellPtr) -> bool {
    if cell.header().has(flag::LARGE) {
        !LargeHead::of(cell).marked.replace(true)
    } else {
        Block::of(cell).mark(cell.address())
    }
}

// SAFETY: it marks what it is shown. Only a major collection holds a reference weakly, and then it prunes.
unsafe impl Visitor for Tracer {
    #[inline(always)]
    fn strong(&mut self, cell: CellPtr) {
        let header = cell.header();
        if cfg!(feature = "gc-stress") {
            assert!(header.length.get() != super::collect::POISON, "a freed cell is still in use");
        }
        if !header.has(self.skipped) && set_mark(cell) {
            header.set(flag::OLD | flag::BARRIER);
            if header.kind.get() > Kind::TextBuffer {
                self.work_list.push(cell);
            }
        }
    }

    fn weak(&mut self, cell: CellPtr) -> bool {
        if self.is_major() {
            self.has_seen_weak = true;
        } else {
            self.strong(cell);
        }
        !self.is_pruning || is_marked(cell)
    }

    fn ephemeron(&mut self, key: CellPtr, value: Option<CellPtr>) -> bool {
        let is_kept = self.weak(key);
        match value.filter(|_| !self.is_pruning) {
            Some(value) if !self.is_major() || is_marked(key) => self.strong(value),
            Some(value) if !is_marked(value) => self.ephemerons.push((key, value)),
            _ => {}
        }
        is_kept
    }

    #[inline(always)]
    fn visits_old_cells(&self) -> bool {
        self.is_major()
    }
}

impl Tracer {
    pub(super) fn new(work_list: Vec<CellPtr>, is_major: bool) -> Tracer {
        Tracer {
            work_list,
            skipped: if is_major { 0 } else { flag::OLD },
            is_pruning: false,
            has_seen_weak: false,
            weak_holders: Vec::new(),
            ephemerons: Vec::new(),
        }
    }

    /// The next marked cell whose contents are still to be visited.
    #[inline(always)]
    pub(in crate::cells) fn pop(&mut self) -> Option<CellPtr> {
        self.work_list.pop()
    }

    pub fn has_work(&self) -> bool {
        !self.work_list.is_empty()
    }

    #[inline(always)]
    pub fn is_major(&self) -> bool {
        self.skipped == 0
    }

    pub fn has_reached(&self, cell: CellPtr) -> bool {
        is_marked(cell)
    }

    /// Runs `visit` on the Rust value in `holder`, and notes the cell if that has weak references.
    #[inline(always)]
    pub(in crate::cells) fn visit_holder(
        &mut self,
        holder: CellPtr,
        visit: impl FnOnce(&mut Tracer),
    ) {
        self.has_seen_weak = false;
        visit(self);
        if self.has_seen_weak && !self.is_pruning {
            self.weak_holders.push(holder);
        }
    }

    /// Marks the values of the ephemerons whose keys are reached, and all that those lead to.
    pub(in crate::cells) fn settle_ephemerons(&mut self, trace_cell: TraceCell) {
        // The values that wait for each key, as linked lists. So each entry is seen once, in whatever order a chain of
        // them was made.
        let (mut heads, mut links) = (FxHashMap::default(), Vec::new());
        while let Some((key, value)) = self.ephemerons.pop() {
            if is_marked(key) {
                self.strong(value);
            } else {
                links.push((value, heads.insert(key, links.len())));
            }
            while let Some(cell) = self.pop() {
                trace_cell(cell, self);
                let mut link = heads.get(&cell).copied();
                while let Some((value, next)) = link.map(|link| links[link]) {
                    self.strong(value);
                    link = next;
                }
            }
        }
    }

    /// Ends marking. From now on, a visit makes its holder forget dead cells. Gives the cells that need one.
    pub(in crate::cells) fn start_pruning(&mut self) -> Vec<CellPtr> {
        self.is_pruning = true;
        std::mem::take(&mut self.weak_holders)
    }
}
