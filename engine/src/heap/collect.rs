//! The heap's part in a collection: what comes before and after marking, and the pins of waiting natives.
//!
//! ```text
//! minor collections   ┃    ┃    ┃    ┃  ┃  ┃  ┃  ┃  ┃  ┃    ┃    ┃
//! major collection         idle      ├─ marking ─┼ sweeping ┤ idle
//! ```
//!
//! A major collection advances by one slice right after each minor one, when every cell is old and the remembered set
//! is empty. While it marks, the write barrier notes a store of *any* cell, and the next minor collection reaches all
//! that it finds in the roots, the remembered cells and the survivors. So if a slice runs out of work, nothing that the
//! script can get at is still unreached, and marking is over without a final pause of its own.

use super::block::{Bits, Block};
use super::tracer::{Pass, Tracer};
use super::{CLASS_OF, CellPtr, Heap, Visitor, flag};
use std::mem::take;
use std::ops::Range;

/// How many nurseries a nested run may fill before the cells of the native that waits for it are pinned.
const PATIENCE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// With a slice of a major one, if that is due or under way.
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

/// The cells that existed at some time after a native re-entered.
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
        let is_whole = self.wants_major || (self.is_major_due() && !self.should_slice());
        Some(if is_whole { Collection::Major } else { Collection::Minor })
    }

    /// Those that await sweeping aside.
    fn occupied_blocks(&self) -> impl Iterator<Item = Block> + '_ {
        let partial = self.classes.iter().flat_map(|class| &class.partial);
        self.full_blocks.iter().chain(&self.nursery).chain(partial).copied()
    }

    /// Starts a minor collection. Also returns the addresses of values that are roots for it.
    ///
    /// # Safety
    /// The caller shows the tracer those and every other root, visits all that it marks, and calls [`Self::end_minor`].
    pub unsafe fn begin_minor(&mut self, collection: Collection) -> (Tracer, Vec<Range<usize>>) {
        if collection == Collection::Pinning {
            // A dead cell that was pinned would refer to freed ones.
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
            let runs: Vec<_> = block.free_runs().collect();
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
        self.charged_at_collection = self.charged_bytes();
        self.pace_after_minor(survived);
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

    /// Starts a major collection's marking. A trial is one that is given up if it is not over in one slice.
    ///
    /// # Safety
    /// A minor collection has just ended. The caller shows the tracer every root.
    pub unsafe fn begin_marking(&mut self, is_trial: bool) -> Tracer {
        assert!(self.phase == Phase::Idle);
        (self.phase, self.settled) = (Phase::Marking, 0);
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

    /// For checking the write barrier: the old cells, or those of them that have been reached.
    pub fn old_cells(&self, only_reached: bool) -> impl Iterator<Item = CellPtr> + '_ {
        let small = self.occupied_blocks().flat_map(|block| block.addresses(block.marked().bits()));
        // SAFETY: a marked cell has not been freed.
        let small = small.map(|address| unsafe { CellPtr::at(address) });
        let all = small.chain(self.old_large.iter().map(|large| large.0));
        all.filter(move |&cell| !only_reached || super::tracer::is_reached(cell))
    }
}
