//! A *stop* ends a run from outside: it is a deadline that has passed, or a cancel from another thread.
//!
//! This is part of the heap so that code which fills one huge cell, and has no `Vm`, can check for a stop too.

use super::Refused;
use crate::system::Instant;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default)]
pub struct Stop {
    pub deadline: Option<Instant>,
    /// Any thread may set it. It is cleared when the engine turns it into a termination.
    pub cancel: Arc<AtomicBool>,
    /// The tick of the coarse clock during which the deadline was last found to lie ahead.
    checked_tick: Option<i64>,
}

/// A number that changes every few milliseconds, and costs a quarter as much to read as the time.
#[cfg(target_os = "linux")]
fn coarse_tick() -> Option<i64> {
    let mut time = std::mem::MaybeUninit::<libc::timespec>::zeroed();
    // SAFETY: it only writes to `time`, for which zeros are valid too.
    let time = unsafe {
        libc::clock_gettime(libc::CLOCK_MONOTONIC_COARSE, time.as_mut_ptr());
        time.assume_init()
    };
    Some((time.tv_sec as i64) << 30 | time.tv_nsec as i64)
}

#[cfg(not(target_os = "linux"))]
fn coarse_tick() -> Option<i64> {
    None
}

impl Stop {
    /// How many values or code units may be handled between two checks: about a millisecond's work in fresh pages.
    pub const STRIDE: usize = 1 << 16;

    /// Whether a stop could come at all: there is a deadline, or the host holds the means to cancel.
    pub fn is_possible(&self) -> bool {
        self.deadline.is_some() || Arc::strong_count(&self.cancel) > 1
    }

    pub fn is_due(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Like [`Self::is_due`], but cheap enough to ask around every call of a native. It may see a deadline a few
    /// milliseconds late.
    #[inline]
    pub fn is_due_roughly(&mut self) -> bool {
        let tick = self.deadline.and_then(|_| coarse_tick());
        if tick.is_some() && tick == self.checked_tick {
            return self.cancel.load(Ordering::Relaxed);
        }
        let is_due = self.is_due();
        self.checked_tick = tick.filter(|_| !is_due);
        is_due
    }

    /// Fails if a stop is due. `Vm::catch` then sees the stop, and reports it rather than a lack of memory.
    pub fn check(&self) -> Result<(), Refused> {
        if self.is_due() { Err(Refused) } else { Ok(()) }
    }

    /// Calls `search` on consecutive parts of `0..length` until it finds something, and gives up between two if a stop
    /// is due.
    #[inline(always)]
    pub fn find<T>(
        &self,
        length: usize,
        mut search: impl FnMut(Range<usize>) -> Option<T>,
    ) -> Result<Option<T>, Refused> {
        let mut start = 0;
        loop {
            let end = length.min(start + Stop::STRIDE);
            let found = search(start..end);
            if found.is_some() || end == length {
                return Ok(found);
            }
            std::hint::cold_path();
            self.check()?;
            start = end;
        }
    }

    /// Calls `work` on consecutive parts of `0..length`, and gives up between two if a stop is due.
    #[inline(always)]
    pub fn pace(&self, length: usize, mut work: impl FnMut(Range<usize>)) -> Result<(), Refused> {
        let mut start = 0;
        loop {
            let end = length.min(start + Stop::STRIDE);
            work(start..end);
            if end == length {
                return Ok(());
            }
            std::hint::cold_path();
            self.check()?;
            start = end;
        }
    }
}
