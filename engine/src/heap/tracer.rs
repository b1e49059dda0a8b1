//! Marking, with work lists in place of recursion, and then the pruning of weak references.
//!
//! A minor collection *marks* the young cells that survive, which makes them old. A major collection *reaches* the old
//! cells that survive. One tracer does both, because a minor collection that runs while a major one is marking also
//! reaches the old cells that it comes across.

use super::block::{Block, LargeHead};
use super::{CellPtr, Kind, Visitor, flag};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Shows a cell's contents to the tracer. `object` supplies it, since only that layer knows every kind.
pub type TraceCell = fn(CellPtr, &mut Tracer);

/// What the tracer is being shown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pass {
    /// The roots, in a minor collection.
    #[default]
    MinorRoots,
    /// Young and remembered cells. Their weak references count as strong ones.
    MinorCells,
    /// The roots or old cells, in a major collection.
    Major,
    /// After marking, the holders of weak references again, so that they drop the dead ones.
    Pruning,
}

/// The visitor that collects.
#[derive(Default)]
pub struct Tracer {
    pub(super) pass: Pass,
    /// A major collection is marking.
    pub(super) is_marking: bool,
    /// Cells that a minor collection has marked, and whose contents it has yet to visit.
    pub(super) young: Vec<CellPtr>,
    /// Cells that a major collection has reached, and whose contents it has yet to visit.
    pub(super) old: Vec<CellPtr>,
    /// The addresses of runs of values that are too long to visit in one slice, each with its owner.
    long_runs: Vec<(CellPtr, Range<usize>)>,
    /// Whether the cell being visited has shown a weak reference.
    has_seen_weak: bool,
    /// The cells that have weak references, and so must be visited again for pruning.
    weak_holders: Vec<CellPtr>,
    /// Entries of weak maps whose keys had not been reached when they were seen: each key, and the value that lives if
    /// it does.
    ephemerons: Vec<(CellPtr, CellPtr)>,
    /// While marking is only a trial, all the cells that it has reached, so that it can be undone quickly.
    pub(super) trial: Option<Vec<CellPtr>>,
}

#[inline(always)]
pub(super) fn is_marked(cell: CellPtr) -> bool {
    if cell.header().has(flag::LARGE) {
        LargeHead::of(cell).marked.get()
    } else {
        Block::of(cell).marked().has(cell.address())
    }
}

#[inline(always)]
pub(super) fn is_reached(cell: CellPtr) -> bool {
    if cell.header().has(flag::LARGE) {
        LargeHead::of(cell).reached.get()
    } else {
        Block::of(cell).reached().has(cell.address())
    }
}

/// Returns whether it had not been reached before.
#[inline(always)]
pub(super) fn set_reached(cell: CellPtr) -> bool {
    if cell.header().has(flag::LARGE) {
        std::hint::cold_path();
        !LargeHead::of(cell).reached.replace(true)
    } else {
        Block::of(cell).reached().add(cell.address())
    }
}

/// Makes a cell old. During marking it counts as reached too, since the visit that follows will reach all that it refers
/// to.
#[inline(always)]
pub(super) fn set_marked(cell: CellPtr, is_marking: bool) {
    if is_marking {
        set_reached(cell);
    }
    if cell.header().has(flag::LARGE) {
        std::hint::cold_path();
        LargeHead::of(cell).marked.set(true);
    } else {
        Block::of(cell).marked().add(cell.address());
    }
    cell.header().set(flag::OLD | flag::BARRIER);
}

#[inline(always)]
pub(super) fn has_contents(cell: CellPtr) -> bool {
    cell.kind() > Kind::TextBuffer
}

// SAFETY: it keeps what it is shown. Only a major collection holds a reference weakly, and then it prunes.
unsafe impl Visitor for Tracer {
    #[inline(always)]
    fn strong(&mut self, cell: CellPtr) {
        if cfg!(feature = "gc-stress") {
            assert!(cell.length() != super::sweep::POISON, "a freed cell is still in use");
        }
        if !cell.is_old() {
            self.mark(cell);
        } else if self.is_marking {
            self.reach(cell);
        }
    }

    fn weak(&mut self, cell: CellPtr) -> bool {
        match self.pass {
            Pass::MinorRoots | Pass::MinorCells => self.strong(cell),
            Pass::Major => self.has_seen_weak = true,
            Pass::Pruning => return is_reached(cell),
        }
        true
    }

    fn ephemeron(&mut self, key: CellPtr, value: Option<CellPtr>) -> bool {
        let is_kept = self.weak(key);
        match (value, self.pass) {
            (None, _) | (_, Pass::Pruning) => {}
            (Some(value), Pass::Major) if !is_reached(key) => self.ephemerons.push((key, value)),
            (Some(value), _) => self.strong(value),
        }
        is_kept
    }

    /// A minor collection can skip the collections of old cells in the roots, even during marking: the major collection
    /// saw them when it began, and whatever is added to one is reached as it is stored.
    #[inline(always)]
    fn visits_old_cells(&self) -> bool {
        self.is_marking && self.pass != Pass::MinorRoots
    }
}

impl Tracer {
    /// How many values of one run are visited at once in a major collection.
    pub const PART: usize = 2048;

    /// Makes a young or a remembered cell old, and lists it for a visit.
    #[inline(never)]
    pub(super) fn mark(&mut self, cell: CellPtr) {
        set_marked(cell, self.is_marking);
        if has_contents(cell) {
            self.young.push(cell);
        }
    }

    #[inline(never)]
    pub(super) fn reach(&mut self, cell: CellPtr) {
        if set_reached(cell) {
            self.list_old(cell);
        }
    }

    /// Lists a cell that has just been reached.
    #[inline]
    pub(super) fn list_old(&mut self, cell: CellPtr) {
        if let Some(reached) = &mut self.trial {
            reached.push(cell);
        }
        if has_contents(cell) {
            self.old.push(cell);
        }
    }

    pub(in crate::cells) fn is_trial(&self) -> bool {
        self.trial.is_some()
    }

    pub fn set_pass(&mut self, pass: Pass) {
        self.pass = pass;
    }

    #[inline(always)]
    pub(in crate::cells) fn next_old(&mut self) -> Option<CellPtr> {
        self.old.pop()
    }

    /// How many cells are waiting for a visit.
    pub fn backlog(&self) -> usize {
        self.young.len() + self.old.len()
    }

    pub fn has_reached(&self, cell: CellPtr) -> bool {
        is_reached(cell)
    }

    /// Puts off visiting a long run of values, which [`Self::next_part`] will then give in parts. Returns false outside
    /// a major collection's slice, when the caller must visit them now.
    #[inline]
    pub(in crate::cells) fn postpone(&mut self, owner: CellPtr, addresses: Range<usize>) -> bool {
        let is_major = self.pass == Pass::Major;
        self.long_runs.extend(is_major.then_some((owner, addresses)));
        is_major
    }

    /// The next part of a postponed run: its owner, and the addresses of its values.
    pub(in crate::cells) fn next_part(&mut self) -> Option<(CellPtr, Range<usize>)> {
        let (owner, run) = self.long_runs.pop()?;
        let end = run.end.min(run.start + Tracer::PART * 8);
        self.long_runs.extend((end < run.end).then_some((owner, end..run.end)));
        Some((owner, run.start..end))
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
        if self.has_seen_weak {
            self.weak_holders.push(holder);
        }
    }

    /// Reaches the values of the waiting ephemerons whose keys have been reached since. Returns whether there were
    /// enough of those for another round to be worthwhile. A chain of ephemerons would take a round for each link, and
    /// is better left to [`Self::settle_ephemerons`].
    pub(in crate::cells) fn revisit_ephemerons(&mut self) -> bool {
        let mut waiting = std::mem::take(&mut self.ephemerons);
        let before = waiting.len();
        waiting
            .extract_if(.., |&mut (key, _)| is_reached(key))
            .for_each(|(_, value)| self.reach(value));
        self.ephemerons = waiting;
        (before - self.ephemerons.len()) * 4 > before
    }

    /// Reaches the values of the ephemerons whose keys are reached, and all that those lead to.
    pub(in crate::cells) fn settle_ephemerons(
        &mut self,
        trace_cell: TraceCell,
        trace_part: fn(&mut Tracer) -> bool,
    ) {
        // The values that wait for each key are kept as a linked list. So each entry is handled once, in whatever order
        // a chain of entries was made.
        let (mut heads, mut links) = (FxHashMap::default(), Vec::<(CellPtr, Option<usize>)>::new());
        loop {
            if let Some(cell) = self.next_old() {
                trace_cell(cell, self);
                let mut link = heads.get(&cell).copied();
                while let Some((value, next)) = link.map(|link| links[link]) {
                    self.reach(value);
                    link = next;
                }
            } else if !trace_part(self) {
                match self.ephemerons.pop() {
                    None => return,
                    Some((key, value)) if is_reached(key) => self.reach(value),
                    Some((_, value)) if is_reached(value) => {}
                    Some((key, value)) => links.push((value, heads.insert(key, links.len()))),
                }
            }
        }
    }

    /// Ends marking: from now on, visiting a cell makes it drop its weak references to dead cells. Gives the cells that
    /// have weak references.
    pub(in crate::cells) fn start_pruning(&mut self) -> Vec<CellPtr> {
        self.pass = Pass::Pruning;
        std::mem::take(&mut self.weak_holders)
    }
}
