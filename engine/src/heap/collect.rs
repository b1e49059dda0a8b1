//! The heap's side of a collection: what happens before and after marking.
//!
//! ```text
//! minor collections   ┃    ┃    ┃    ┃  ┃  ┃  ┃  ┃  ┃  ┃    ┃    ┃
//! major collection         idle      ├─ marking ─┼ sweeping ┤ idle
//! ```
//!
//! A major collection advances by one slice right after each minor one, when every cell is old and the remembered set
//! is empty. While it is marking, the write barrier notes a store of *any* cell, not only of a young one. The next
//! minor collection then reaches everything that it finds in the roots, the remembered cells and the survivors. So when
//! a slice runs out of work, every cell that the script can get at has been reached, and marking needs no final pause.
//!
//! A native that calls a script *waits* for it, holding cells in Rust locals that the collector cannot see. So at first
//! nothing is collected during a wait. If the script allocates much, every existing cell is *pinned*, which keeps it
//! until the wait ends, and newer cells are collected as usual.

use super::block::{Bits, Block};
use super::tracer::{Pass, Tracer};
use super::{CLASS_OF, CellPtr, Heap, Visitor, flag};
use std::mem::take;
use std::ops::Range;

/// How many nurseries' worth a script may allocate during a wait before the existing cells are pinned.
const PATIENCE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// A minor collection, followed by one slice of a major one if that is due or under way.
    Minor,
    /// A minor collection that keeps every cell, and then pins them all for the innermost waiting native.
    Pinning,
    /// A whole major collection, in one pause.
    Major,
}

/// How far a major collection has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Idle,
    Marking,
    Sweeping,
}

/// The pinned cells of one wait: all that existed at its first collection.
pub(super) struct Pins {
    small: Vec<(Block, Bits)>,
    large: Vec<CellPtr>,
}

impl Heap {
    /// From now until [`Self::end_wait`], no cell that exists now is freed.
    #[inline]
    pub fn begin_wait(&mut self) {
        self.pins.push(None);
    }

    /// # Safety
    /// The native that began this wait is the innermost one, and has stopped waiting.
    #[inline]
    pub unsafe fn end_wait(&mut self) {
        self.pins.pop();
    }

    pub fn is_waiting(&self) -> bool {
        !self.pins.is_empty()
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The collection to run now, if any.
    pub fn due_collection(&mut self) -> Option<Collection> {
        if let Some(None) = self.pins.last() {
            let pressing = self.young_bytes > PATIENCE * self.pace.nursery_budget
                || self.wants_major
                || self.is_over_limit()
                || cfg!(feature = "gc-stress");
            return pressing.then_some(Collection::Pinning);
        }
        let is_whole = self.wants_major || self.is_whole_collection_due();
        Some(if is_whole { Collection::Major } else { Collection::Minor })
    }

    /// The blocks that hold cells, other than those that a major collection has yet to sweep.
    fn occupied_blocks(&self) -> impl Iterator<Item = Block> + '_ {
        let partial = self.classes.iter().flat_map(|class| &class.partial);
        self.full_blocks.iter().chain(&self.nursery).chain(partial).copied()
    }

    /// Starts a minor collection. Also returns the slots that the write barrier has noted by address, which are roots
    /// for it.
    ///
    /// # Safety
    /// The caller shows the tracer those and every other root, visits all that it marks, and calls [`Self::end_minor`].
    pub unsafe fn begin_minor(&mut self, collection: Collection) -> (Tracer, Vec<Range<usize>>) {
        if collection == Collection::Pinning {
            // Sweeping must end first: a dead cell that got pinned could refer to cells that have been freed.
            self.sweep_old(usize::MAX);
        }
        let mut tracer = self.take_tracer(Pass::MinorRoots);
        let marked: usize = self.nursery.iter().map(|block| block.counted_bytes()).sum();
        self.old_bytes -= marked;
        self.old_block_bytes -= marked;
        if collection == Collection::Pinning {
            self.mark_all_young(&mut tracer);
        }
        self.remembered.drain(..).for_each(|cell| tracer.mark(cell));
        (tracer, take(&mut self.dirty_ranges))
    }

    fn mark_all_young(&self, tracer: &mut Tracer) {
        for &block in &self.nursery {
            let class = CLASS_OF[block.cell_size() / 8] as usize;
            let is_current = self.classes[class].current == Some(block);
            let end = if is_current { self.runs[class].cursor } else { usize::MAX };
            let mut runs = Vec::new();
            block.for_each_free_run(|run| runs.push(run));
            let cells = runs.into_iter().flat_map(|run| run.step_by(block.cell_size()));
            for address in cells.take_while(|&address| address < end) {
                // SAFETY: allocation passes over no free cell, so each one behind its cursor is initialised.
                tracer.strong(unsafe { CellPtr::at(address) });
            }
        }
        self.young_large.iter().for_each(|large| tracer.strong(large.0));
    }

    /// Frees the young cells that are not marked.
    ///
    /// # Safety
    /// See [`Self::begin_minor`].
    pub unsafe fn end_minor(&mut self, collection: Collection, mut tracer: Tracer) {
        tracer.young.shrink_to(1 << 14);
        self.remembered.shrink_to(1 << 14);
        let survived = self.sweep_young();
        if collection == Collection::Pinning {
            let small =
                self.occupied_blocks().map(|block| (block, block.marked().bits())).collect();
            let large = self.old_large.iter().map(|large| large.0).collect();
            *self.pins.last_mut().expect("a native waits") = Some(Pins { small, large });
            self.reach_pinned(&mut tracer);
        }
        self.tracer = tracer;
        let charged = self.charged_bytes();
        let newly_charged = charged.saturating_sub(self.charged_at_collection);
        self.charged_at_collection = charged;
        self.pace_after_minor(survived, newly_charged);
        (self.young_bytes, self.young_block_bytes) = (0, 0);
        self.wants_collection = self.wants_major;
    }

    fn take_tracer(&mut self, pass: Pass) -> Tracer {
        self.tracer.pass = pass;
        take(&mut self.tracer)
    }

    fn reach_pinned(&self, tracer: &mut Tracer) {
        let Some(Some(pins)) = self.pins.last().filter(|_| tracer.is_marking) else { return };
        for address in pins.small.iter().flat_map(|(block, bits)| block.addresses(*bits)) {
            // SAFETY: every collection since the pins were taken has kept these cells.
            tracer.strong(unsafe { CellPtr::at(address) });
        }
        pins.large.iter().for_each(|&cell| tracer.strong(cell));
    }

    /// Starts a major collection's marking. A *trial* is given up unless it finishes in its first slice.
    ///
    /// # Safety
    /// A minor collection has just ended. The caller shows the tracer every root.
    pub unsafe fn begin_marking(&mut self, is_trial: bool) -> Tracer {
        assert!(self.phase == Phase::Idle);
        (self.phase, self.settled) = (Phase::Marking, 0);
        self.pace_before_major();
        let mut tracer = self.take_tracer(Pass::Major);
        (tracer.is_marking, tracer.trial) = (true, is_trial.then(Vec::new));
        self.reach_pinned(&mut tracer);
        tracer
    }

    /// The tracer, for another slice.
    ///
    /// # Safety
    /// A minor collection has just ended. The caller gives the tracer back, to end or to pause the marking.
    pub unsafe fn resume_marking(&mut self) -> Tracer {
        self.take_tracer(Pass::Major)
    }

    pub fn pause_marking(&mut self, tracer: Tracer) {
        self.tracer = tracer;
        if self.tracer.trial.is_some() {
            self.abandon_marking();
        }
    }

    /// Undoes the marking that is under way, if any.
    pub fn abandon_marking(&mut self) {
        if self.phase != Phase::Marking {
            return;
        }
        (self.phase, self.settled) = (Phase::Idle, flag::OLD);
        if let Some(reached) = take(&mut self.tracer).trial {
            return reached.into_iter().for_each(super::block::forget_reached);
        }
        self.occupied_blocks().for_each(|block| block.reached().clear());
        self.old_large
            .iter()
            .chain(&self.young_large)
            .for_each(|large| large.head().reached.set(false));
    }

    /// Hands every old cell over to sweeping, which frees those that have not been reached.
    ///
    /// # Safety
    /// Everything that is reachable has been reached, and nothing refers weakly to the rest any more.
    pub unsafe fn end_marking(&mut self, _: Tracer) {
        (self.phase, self.settled) = (Phase::Sweeping, flag::OLD);
        self.begin_sweep();
    }

    /// The bytes that a cell takes.
    pub fn size_of(&self, cell: CellPtr) -> usize {
        if cell.header().has(flag::LARGE) {
            super::block::LargeHead::of(cell).size
        } else {
            Block::of(cell).cell_size()
        }
    }

    /// For checking the write barrier: the old cells, or those of them that have been reached.
    pub fn old_cells(&self, only_reached: bool) -> impl Iterator<Item = CellPtr> + '_ {
        let small = self.occupied_blocks().flat_map(|block| block.addresses(block.marked().bits()));
        // SAFETY: a marked cell has not been freed.
        let small = small.map(|address| unsafe { CellPtr::at(address) });
        let all = small.chain(self.old_large.iter().map(|large| large.0));
        all.filter(move |&cell| !only_reached || super::tracer::is_reached(cell))
    }
}
