//! The heap's part in a collection: what comes before and after marking, and the pins of waiting natives.

use super::block::{BLOCK_SIZE, Block, Marks, decommit};
use super::tracer::{is_marked, set_mark};
use super::{CLASS_OF, CellPtr, Heap, Tracer, Visitor, flag};
use super::{FINALIZER_OVERHEAD, MAX_NURSERY, MIN_MAJOR_THRESHOLD, MIN_NURSERY, SYSTEM_STEP};
use std::mem::take;
use std::ops::Range;

/// Fills freed cells under `gc-stress`.
pub(super) const POISON: u32 = 0xDBDB_DBDB;
/// How many nurseries a nested run may fill before the cells of the native that waits for it are pinned.
const PATIENCE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    Minor,
    /// A minor collection that keeps every cell, and then pins them all for the innermost waiting native.
    Pinning,
    Major,
}

/// The cells that existed at some time after a native re-entered.
pub(super) struct Pins {
    small: Vec<(Block, Marks)>,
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

    /// The collection to run now, if any.
    pub fn due_collection(&mut self) -> Option<Collection> {
        if let Some(None) = self.pins.last() {
            let pressing = self.young_bytes > PATIENCE * self.nursery_budget
                || self.wants_major
                || self.is_over_limit()
                || cfg!(feature = "gc-stress");
            return pressing.then_some(Collection::Pinning);
        }
        let major = self.wants_major || self.old_bytes() > self.major_threshold;
        Some(if major { Collection::Major } else { Collection::Minor })
    }

    fn occupied_blocks(&self) -> impl Iterator<Item = Block> + '_ {
        let partial = self.classes.iter().flat_map(|class| &class.partial);
        self.full_blocks.iter().chain(&self.nursery).chain(partial).copied()
    }

    /// Starts marking. Also returns the addresses of values that are roots for this collection.
    ///
    /// # Safety
    /// The caller shows the tracer those and every other root, marks all that they lead to, and then ends the collection.
    pub unsafe fn begin_collection(
        &mut self,
        collection: Collection,
    ) -> (Tracer, Vec<Range<usize>>) {
        let mut tracer = Tracer::new(take(&mut self.work_list), collection == Collection::Major);
        if collection == Collection::Major {
            self.remembered.clear();
            self.dirty_ranges.clear();
            self.occupied_blocks().for_each(Block::clear_marks);
            self.old_large.iter().for_each(|large| large.head().marked.set(false));
            self.mark_pinned(&mut tracer);
            return (tracer, Vec::new());
        }
        let marked: usize = self.nursery.iter().map(|block| block.counted_bytes()).sum();
        self.old_bytes -= marked;
        self.old_block_bytes -= marked;
        if collection == Collection::Pinning {
            self.mark_all_young(&mut tracer);
        }
        for cell in self.remembered.drain(..) {
            set_mark(cell);
            cell.header().set(flag::BARRIER);
            tracer.work_list.push(cell);
        }
        (tracer, take(&mut self.dirty_ranges))
    }

    fn mark_pinned(&self, tracer: &mut Tracer) {
        let Some(Some(pins)) = self.pins.last() else { return };
        for address in pins.small.iter().flat_map(|&(block, marks)| block.addresses(marks)) {
            // SAFETY: every collection since the pins were taken has kept these cells.
            tracer.strong(unsafe { CellPtr::at(address) });
        }
        pins.large.iter().for_each(|&cell| tracer.strong(cell));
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

    /// Frees whatever is not marked. Weak tables must already have been pruned.
    ///
    /// # Safety
    /// See [`Self::begin_collection`].
    pub unsafe fn end_collection(&mut self, collection: Collection, tracer: Tracer) {
        self.work_list = tracer.work_list;
        self.work_list.shrink_to(1 << 14);
        let old_before = self.old_bytes;
        if collection == Collection::Major {
            (self.old_bytes, self.old_block_bytes) = (0, 0);
            self.young_finalizable.append(&mut self.old_finalizable);
            self.young_large.append(&mut self.old_large);
            self.nursery.append(&mut self.full_blocks);
            for class in &mut self.classes {
                self.nursery.append(&mut class.partial);
            }
        }
        self.finalize();
        self.young_finalizable.shrink_to(1 << 14);
        self.remembered.shrink_to(1 << 14);
        self.sweep();
        self.charged_at_collection = self.charged_bytes();
        match collection {
            Collection::Major => {
                self.wants_major = false;
                self.major_threshold = (self.old_bytes() * 2).max(MIN_MAJOR_THRESHOLD);
                self.granted_bytes = self.granted_bytes.min(self.old_bytes() + SYSTEM_STEP);
                self.set_thresholds(self.nursery_budget);
                self.release_blocks();
            }
            Collection::Minor => {
                let survived = self.old_bytes.saturating_sub(old_before);
                let grow =
                    survived > self.young_bytes / 8 && self.old_bytes > self.nursery_budget * 2;
                self.set_thresholds(self.nursery_budget * if grow { 2 } else { 1 });
            }
            Collection::Pinning => {
                let small = self.occupied_blocks().map(|block| (block, block.marks())).collect();
                let large = self.old_large.iter().map(|large| large.0).collect();
                *self.pins.last_mut().expect("a native waits") = Some(Pins { small, large });
            }
        }
        (self.young_bytes, self.young_block_bytes) = (0, 0);
        // Old garbage that waited for the next collection could get a large request refused.
        self.wants_major |= collection == Collection::Minor
            && self.has_limit()
            && self.old_bytes() > self.major_threshold;
        self.wants_collection = self.wants_major;
    }

    pub(super) fn set_thresholds(&mut self, nursery: usize) {
        let room =
            self.limit.saturating_sub(self.old_bytes() + self.stack_bytes + self.table_bytes);
        // A nursery may overdraw the limit, so it shrinks as that comes near.
        let affordable = (room / 2).clamp(self.limit / 64, self.limit / 16).max(4 * BLOCK_SIZE);
        self.nursery_budget = nursery.clamp(MIN_NURSERY, MAX_NURSERY).min(affordable);
        self.major_threshold = self.major_threshold.min(self.old_bytes() + room / 8);
    }

    fn finalize(&mut self) {
        for (cell, finalizer) in self.young_finalizable.drain(..) {
            // SAFETY: `register_finalizer` paired them, and no memory has been freed yet.
            unsafe {
                if is_marked(cell) {
                    self.old_bytes += (finalizer.outside_bytes)(cell) + FINALIZER_OVERHEAD;
                    self.old_finalizable.push((cell, finalizer));
                } else {
                    (finalizer.drop)(cell);
                }
            }
        }
    }

    /// Sorts the nursery's blocks by how full they are. Their free cells are found later, by allocation.
    fn sweep(&mut self) {
        for large in self.young_large.drain(..).filter(|large| large.head().marked.get()) {
            self.old_bytes += large.head().size;
            self.old_large.push(large);
        }
        self.runs = Default::default();
        self.classes.iter_mut().for_each(|class| class.current = None);
        for block in self.nursery.drain(..).rev() {
            if cfg!(feature = "gc-stress") {
                poison(block);
            }
            let marked = block.count_bytes();
            self.old_bytes += marked;
            self.old_block_bytes += marked;
            if marked == 0 {
                self.free_blocks.push(block);
                continue;
            }
            if marked > block.span().len() * 3 / 4 {
                self.full_blocks.push(block);
            } else {
                self.classes[CLASS_OF[block.cell_size() / 8] as usize].partial.push(block);
            }
        }
    }

    /// Gives back the free blocks beyond those that will soon be needed.
    fn release_blocks(&mut self) {
        self.free_blocks.append(&mut self.idle_blocks);
        if !self.has_limit() {
            let growth = self.major_threshold.saturating_sub(self.old_bytes());
            return self.release_chunks(self.nursery_budget + growth);
        }
        self.free_blocks.sort_unstable();
        let kept = self.free_blocks.len().min(self.nursery_budget / BLOCK_SIZE);
        self.idle_blocks = self.free_blocks.split_off(kept);
        decommit(&self.idle_blocks);
        self.idle_blocks.reverse();
    }

    fn release_chunks(&mut self, needed: usize) {
        let mut surplus = (self.free_blocks.len() * BLOCK_SIZE).saturating_sub(needed);
        if surplus == 0 {
            return;
        }
        let free = &mut self.free_blocks;
        free.sort_unstable();
        self.chunks.retain(|chunk| {
            let mut blocks = chunk.blocks();
            let (count, first, last) = (blocks.len(), blocks.next(), blocks.next_back());
            let Some(Ok(start)) = first.map(|first| free.binary_search(&first)) else {
                return true;
            };
            if chunk.size() > surplus || free.get(start + count - 1).copied() != last {
                return true;
            }
            surplus -= chunk.size();
            self.chunk_bytes -= chunk.size();
            free.drain(start..start + count);
            false
        });
    }

    /// Every marked cell, for checking the write barrier.
    pub fn marked_cells(&self) -> impl Iterator<Item = CellPtr> + '_ {
        let small = self.occupied_blocks().flat_map(|block| block.addresses(block.marks()));
        // SAFETY: a marked cell is live.
        let small = small.map(|address| unsafe { CellPtr::at(address) });
        small.chain(self.old_large.iter().map(|large| large.0))
    }
}

fn poison(block: Block) {
    for run in block.free_runs() {
        // SAFETY: the run's cells are free.
        unsafe { (run.start as *mut u8).write_bytes(POISON as u8, run.len()) };
    }
}
