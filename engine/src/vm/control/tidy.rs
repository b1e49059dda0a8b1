//! Collections that are started by the clock or by the host, rather than by allocation.
//!
//! A script that drops most of a large heap and then allocates little would keep that memory for good. So a large heap
//! is also looked at by the clock, and the host can give the collector its idle time.

use crate::heap::Phase;
use crate::system::Instant;
use crate::vm::{JsResult, Vm};
use std::time::Duration;

/// A smaller heap is not worth reading the clock for.
const LARGE_HEAP: usize = 24 << 20;
/// A major collection that is under way gets a slice at least this often.
const SLICE_INTERVAL: Duration = Duration::from_millis(4);
const TRIAL_INTERVAL: Duration = Duration::from_millis(200);
/// How many slices' work a trial may do.
const TRIAL_SLICES: usize = 4;
/// A full major collection is started after this long for each megabyte of the heap. It takes about a fiftieth of the
/// wait.
const WAIT_PER_MEGABYTE: Duration = Duration::from_millis(50);
/// A heap this large gets one much sooner after it has stopped growing, since that is when a script tends to drop its
/// working data. Each further one waits four times as long.
const HUGE_HEAP: usize = 64 << 20;
/// Beside the time, this much fuel must have been used for each millisecond of it, which any busy script does. Otherwise a
/// script that the system is running slowly would spend most of its turn on collections.
const FUEL_PER_MILLISECOND: u64 = 12_000;

/// A moment, by the clock and by the script's work.
#[derive(Clone, Copy)]
struct Moment {
    time: Instant,
    fuel: u64,
}

impl Moment {
    fn since(self, earlier: Moment) -> Duration {
        (self.time - earlier.time)
            .min(Duration::from_millis((self.fuel - earlier.fuel) / FUEL_PER_MILLISECOND))
    }
}

/// A major collection that is to start at the next chance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::vm) enum Wish {
    /// One that is given up unless so little is live that one short pause can mark it all.
    Trial,
    Whole,
}

impl Wish {
    pub fn is_trial(self) -> bool {
        self == Wish::Trial
    }

    pub fn budget(self, slice: usize) -> usize {
        if self.is_trial() { slice * TRIAL_SLICES } else { slice }
    }
}

#[derive(Default)]
pub(in crate::vm) struct Tidying {
    wish: Option<Wish>,
    /// When the clock last asked for a collection. `large_since` is when it first saw the heap large after the last
    /// major one.
    last_request: Option<Moment>,
    large_since: Option<Moment>,
    /// The old bytes at the last request.
    size: usize,
    /// How many full collections the clock has started since the heap last grew.
    since_growth: u32,
    /// The fuel that had been used when idle time last started a collection.
    idle_fuel: Option<u64>,
}

impl Tidying {
    pub fn take_wish(&mut self) -> Option<Wish> {
        self.wish.take()
    }

    pub fn note_major(&mut self) {
        self.large_since = None;
    }
}

impl Vm {
    /// Called when the countdown has run out. Asks for a collection if a large heap has gone too long without one.
    #[inline]
    pub(in crate::vm) fn tidy_by_the_clock(&mut self) {
        // With fuel, the host wants every run to be alike.
        if (self.heap.old_bytes() > LARGE_HEAP || self.heap.phase() != Phase::Idle)
            && self.fuel().is_none()
        {
            self.read_the_clock();
        }
    }

    #[cold]
    fn read_the_clock(&mut self) {
        let now = Moment { time: Instant::now(), fuel: self.fuel_used() };
        let is_idle = self.heap.phase() == Phase::Idle;
        let waited = now.since(*self.tidying.last_request.get_or_insert(now));
        if waited < if is_idle { TRIAL_INTERVAL } else { SLICE_INTERVAL } {
            return;
        }
        self.tidying.last_request = Some(now);
        self.heap.wants_collection = true;
        let size = self.heap.old_bytes();
        // While the heap grows, allocation will soon ask for a major collection anyway.
        if size > std::mem::replace(&mut self.tidying.size, size) + size / 16 {
            self.tidying.since_growth = 0;
            return;
        } else if !is_idle {
            return;
        }
        let mut wait = WAIT_PER_MEGABYTE * (size >> 20) as u32;
        if size > HUGE_HEAP {
            wait = wait.min(TRIAL_INTERVAL * (4u32.saturating_pow(self.tidying.since_growth) - 1));
        }
        if now.since(*self.tidying.large_since.get_or_insert(now)) >= wait {
            self.tidying.since_growth += 1;
            self.tidying.wish = Some(Wish::Whole);
        } else if !self.heap.is_waiting() {
            self.tidying.wish = Some(Wish::Trial);
        }
    }

    /// Does slices of a major collection until `deadline`, and at least one. It starts a new collection only if a
    /// script has run since the last that it started. Returns whether work is left.
    pub fn collect_until(&mut self, deadline: Option<Instant>) -> JsResult<bool> {
        loop {
            let is_starting = self.heap.phase() == Phase::Idle;
            if is_starting && self.tidying.idle_fuel == Some(self.fuel_used()) {
                return Ok(false);
            }
            self.tidying.wish = is_starting.then_some(Wish::Whole);
            self.collect(&[])?;
            if is_starting {
                self.tidying.idle_fuel = Some(self.fuel_used());
            }
            self.tidying.wish = None;
            // While a native waits, a collection may not come at all.
            if self.heap.is_waiting() || deadline.is_some_and(|deadline| Instant::now() >= deadline)
            {
                return Ok(self.heap.phase() != Phase::Idle);
            }
        }
    }
}
