//! Freeing what a collection has not kept, and giving pages back to the system.
//!
//! Sweeping a block visits none of its cells. The block is only *filed*, in a list chosen by how full it is, and
//! allocation finds the free cells later. After a major collection this is done in slices, and nothing is allocated in
//! a block until it has had its turn.

use super::block::{BLOCK_SIZE, Block, Large, decommit};
use super::tracer::{is_marked, is_reached};
use super::{CLASS_OF, CellPtr, FINALIZER_OVERHEAD, Finalizer, Heap, Phase};
use std::mem::take;

/// Fills freed cells under `gc-stress`.
pub(super) const POISON: u32 = 0xDBDB_DBDB;
/// Giving a block back to the system costs about as much as filing this many.
const RELEASE_COST: usize = 4;

/// What a major collection has yet to sweep, in this order.
#[derive(Default)]
pub(super) struct Unswept {
    /// Cells with finalizers. They come first, since dropping one reads its cell, which must not have been reused.
    pub finalizable: Vec<(CellPtr, &'static Finalizer)>,
    large: Vec<Large>,
    blocks: Vec<Block>,
    /// The part of `old_bytes` that may be garbage: what it counted for finalizers and large cells, less what sweeping
    /// has found to be live. It is subtracted when sweeping ends.
    stale_bytes: usize,
}

impl Heap {
    /// Frees the young cells that are not marked. Gives the bytes of the others.
    pub(super) fn sweep_young(&mut self) -> usize {
        let mut survived = 0;
        for (cell, finalizer) in self.young_finalizable.drain(..) {
            // SAFETY: `register_finalizer` paired them, and no memory has been freed yet.
            unsafe {
                if is_marked(cell) {
                    survived += (finalizer.outside_bytes)(cell) + FINALIZER_OVERHEAD;
                    self.old_finalizable.push((cell, finalizer));
                } else {
                    (finalizer.drop)(cell);
                }
            }
        }
        self.young_finalizable.shrink_to(1 << 14);
        for large in self.young_large.drain(..).filter(|large| large.head().marked.get()) {
            survived += large.head().size;
            self.old_large.push(large);
        }
        self.old_bytes += survived;
        self.runs = Default::default();
        self.classes.iter_mut().for_each(|class| class.current = None);
        while let Some(block) = self.nursery.pop() {
            let before = block.counted_bytes();
            survived += self.file(block).saturating_sub(before);
        }
        survived
    }

    /// Counts a block's marked cells as old, and lists it where allocation will look. Gives their bytes.
    fn file(&mut self, block: Block) -> usize {
        if cfg!(feature = "gc-stress") {
            poison(block);
        }
        let marked = block.count_bytes();
        self.old_bytes += marked;
        self.old_block_bytes += marked;
        if marked == 0 {
            self.free_blocks.push(block);
        } else if marked > block.span().len() * 3 / 4 {
            self.full_blocks.push(block);
        } else {
            self.classes[CLASS_OF[block.cell_size() / 8] as usize].partial.push(block);
        }
        marked
    }

    pub(super) fn begin_sweep(&mut self) {
        let mut blocks = take(&mut self.full_blocks);
        self.classes.iter_mut().for_each(|class| blocks.append(&mut class.partial));
        self.unswept = Unswept {
            finalizable: take(&mut self.old_finalizable),
            large: take(&mut self.old_large),
            blocks,
            stale_bytes: self.old_bytes - self.old_block_bytes,
        };
    }

    /// Sweeps up to `budget` blocks or cells, if a major collection has left any. Once none is left, that collection
    /// ends.
    pub fn sweep_old(&mut self, mut budget: usize) {
        if self.phase != Phase::Sweeping {
            return;
        }
        while budget > 0 && self.sweep_one() {
            budget -= 1;
        }
        if budget > 0 {
            self.old_bytes -= take(&mut self.unswept).stale_bytes;
            self.charged_at_collection = self.charged_bytes();
            self.pace_after_major();
            if self.release_blocks(budget / RELEASE_COST) {
                self.phase = Phase::Idle;
            }
        }
    }

    /// Returns false if nothing was left.
    #[inline]
    fn sweep_one(&mut self) -> bool {
        if let Some((cell, finalizer)) = self.unswept.finalizable.pop() {
            // SAFETY: `register_finalizer` paired them, and no memory has been freed yet.
            unsafe {
                if is_reached(cell) {
                    self.count_as_live((finalizer.outside_bytes)(cell) + FINALIZER_OVERHEAD);
                    self.old_finalizable.push((cell, finalizer));
                } else {
                    (finalizer.drop)(cell);
                }
            }
        } else if let Some(large) = self.unswept.large.pop() {
            if large.head().reached.replace(false) {
                self.count_as_live(large.head().size);
                self.old_large.push(large);
            }
        } else if let Some(block) = self.unswept.blocks.pop() {
            self.old_bytes -= block.counted_bytes();
            self.old_block_bytes -= block.counted_bytes();
            block.keep_only_reached();
            self.file(block);
        } else {
            return false;
        }
        true
    }

    fn count_as_live(&mut self, bytes: usize) {
        let counted = bytes.min(self.unswept.stale_bytes);
        self.unswept.stale_bytes -= counted;
        self.old_bytes += bytes - counted;
    }

    /// Gives back up to `budget` of the free blocks that will not soon be needed. Returns whether that was all of them.
    fn release_blocks(&mut self, budget: usize) -> bool {
        let surplus = self.free_blocks.len().saturating_sub(self.bytes_needed_soon() / BLOCK_SIZE);
        if surplus == 0 {
            return true;
        }
        // The blocks with the highest addresses go, so that they tend to be adjacent and to make up whole huge pages.
        let kept = self.free_blocks.len() - surplus.min(budget);
        if kept < self.free_blocks.len() {
            self.free_blocks.select_nth_unstable(kept);
        }
        let released = &mut self.free_blocks[kept..];
        released.sort_unstable();
        decommit(released);
        self.idle_blocks.extend(self.free_blocks.drain(kept..).rev());
        surplus <= budget
    }
}

fn poison(block: Block) {
    // SAFETY: the run's cells are free.
    block.for_each_free_run(|run| unsafe {
        (run.start as *mut u8).write_bytes(POISON as u8, run.len())
    });
}
