//! When to collect, and how much to do in one pause.
//!
//! These decisions depend only on what has been allocated, so they are the same on every run. `vm/control/tidy.rs` adds
//! collections by the clock.

use super::block::BLOCK_SIZE;
use super::{Heap, Phase, SYSTEM_STEP};

/// The nursery starts small enough to stay in the processor's cache.
const USUAL_NURSERY: usize = 512 << 10;
const MIN_NURSERY: usize = 64 << 10;
const MAX_NURSERY: usize = 2 << 20;
/// Marking this many bytes of survivors takes about a millisecond, so the nursery shrinks if more survive.
const MAX_SURVIVORS: usize = 1 << 20;
/// No major collection is worth its fixed cost before the old cells reach this.
const MIN_MAJOR_THRESHOLD: usize = 1 << 20;
/// A heap smaller than this is collected in one pause, which is as short as a few slices.
const MIN_SLICED_HEAP: usize = 6 << 20;
/// The least work that one slice does. It takes about half a millisecond if each cell misses the cache.
const MIN_SLICE: usize = if cfg!(feature = "gc-stress") { 40 } else { 10_000 };
/// A slice does one unit of work for every so many bytes that have just become old. A cell takes two units, one to find
/// and one to visit it, and is about seven times as large. So the heap grows by at most a third while it is being marked.
const BYTES_PER_VISIT: usize = 7;
/// Marking starts with a nursery that has yet to shrink, and those first slices are held to this.
const MAX_USUAL_SLICE: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub nursery_budget: usize,
    /// A major collection starts when the old bytes pass this.
    pub major_threshold: usize,
    /// What the last minor collection made old.
    survived: usize,
    /// The old bytes when the major collection began.
    examined: usize,
    /// What has become old since then. It survives that one whether or not it is live.
    unexamined: usize,
    /// See [`Heap::stop_slicing`].
    may_slice: bool,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace {
            nursery_budget: USUAL_NURSERY,
            major_threshold: MIN_MAJOR_THRESHOLD,
            survived: 0,
            examined: 0,
            unexamined: 0,
            may_slice: true,
        }
    }
}

impl Heap {
    pub fn is_major_due(&self) -> bool {
        self.phase == Phase::Idle && self.old_bytes() > self.pace.major_threshold
    }

    /// Whether a major collection is due, and is to be done in one pause. It is in a small heap, and near a memory limit,
    /// where garbage has to go at once.
    pub(super) fn is_whole_collection_due(&self) -> bool {
        let is_sliced = self.may_slice()
            && self.old_bytes() > MIN_SLICED_HEAP
            && self.old_bytes() < self.limit / 4;
        let has_outgrown = self.old_bytes() > self.pace.major_threshold;
        has_outgrown && !is_sliced && (self.phase == Phase::Idle || self.has_limit())
    }

    /// Has every major collection done in one pause, for a host that changes references without a write barrier.
    pub fn stop_slicing(&mut self) {
        self.pace.may_slice = false;
    }

    pub fn may_slice(&self) -> bool {
        !cfg!(feature = "foreign") || self.pace.may_slice
    }

    /// The old bytes at which the next major collection starts. That collection sets it anew.
    pub fn major_threshold(&mut self) -> &mut usize {
        &mut self.pace.major_threshold
    }

    /// How many cells or values the slice that follows a minor collection is to visit.
    pub fn marking_budget(&self) -> usize {
        let wanted = self.pace.survived / BYTES_PER_VISIT;
        // Huge cells survive whatever the nursery's size, so marking must still keep up with those.
        wanted.clamp(MIN_SLICE, MAX_USUAL_SLICE).max(wanted / 8)
    }

    /// How many blocks the slice that follows a minor collection is to sweep.
    pub fn sweeping_budget(&self) -> usize {
        self.marking_budget() / 4
    }

    /// Resizes the nursery by how much has survived. A larger one gives cells longer to die, but makes for a longer
    /// pause if they do not.
    pub(super) fn pace_after_minor(&mut self, survived: usize, newly_charged: usize) {
        // The host's memory hurries marking too, or dead objects that hold much of it would pile up meanwhile.
        self.pace.survived = survived.max(newly_charged.min(MAX_USUAL_SLICE * BYTES_PER_VISIT));
        self.pace.unexamined =
            if self.phase == Phase::Idle { 0 } else { self.pace.unexamined + survived };
        let size = self.pace.nursery_budget;
        let most = if self.phase == Phase::Marking { MAX_SURVIVORS / 16 } else { MAX_SURVIVORS };
        let is_worth_growing =
            size < USUAL_NURSERY || (survived > size / 16 && self.old_bytes > size * 16);
        self.set_nursery(match survived {
            _ if survived > most => size / 2,
            _ if survived * 2 < most && is_worth_growing => size * 2,
            _ => size,
        });
        // Near a limit, old garbage must not wait for the next collection, or it could get a large request refused.
        self.wants_major |= self.has_limit() && self.is_whole_collection_due();
    }

    pub(super) fn pace_before_major(&mut self) {
        self.pace.examined = self.old_bytes();
    }

    /// The heap may next grow by half of what was found live. If nearly all of a large one was, the script is building
    /// something, and it may grow by two thirds.
    pub(super) fn pace_after_major(&mut self) {
        let (kept, Pace { examined, unexamined, .. }) = (self.old_bytes(), self.pace);
        let live = kept.saturating_sub(unexamined);
        let is_building = live >= MIN_SLICED_HEAP && live > examined - examined / 8;
        let growth = if is_building { live / 3 * 2 } else { live / 2 };
        let growth = growth.saturating_sub(unexamined / 2).max(kept / 4);
        self.pace.major_threshold = kept.saturating_add(growth).max(MIN_MAJOR_THRESHOLD);
        self.granted_bytes = self.granted_bytes.min(kept + SYSTEM_STEP);
        self.set_nursery(self.pace.nursery_budget);
    }

    pub(super) fn set_nursery(&mut self, size: usize) {
        let room =
            self.limit.saturating_sub(self.old_bytes() + self.stack_bytes + self.table_bytes);
        // A nursery may overdraw the limit, so it shrinks as that comes near.
        let affordable = (room / 2).clamp(self.limit / 64, self.limit / 16).max(4 * BLOCK_SIZE);
        self.pace.nursery_budget = size.clamp(MIN_NURSERY, MAX_NURSERY).min(affordable);
        self.pace.major_threshold = self.pace.major_threshold.min(self.old_bytes() + room / 8);
    }

    /// How much free memory is worth keeping resident.
    pub(super) fn bytes_needed_soon(&self) -> usize {
        let growth = self.pace.major_threshold.saturating_sub(self.old_bytes());
        self.pace.nursery_budget + if self.has_limit() { 0 } else { growth }
    }
}
