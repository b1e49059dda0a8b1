//! What ends a run from outside, kept here so that filling one huge cell can look at it too.

use super::Refused;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

#[derive(Default)]
pub struct Stop {
    pub deadline: Option<Instant>,
    /// Set from any thread. The termination clears it.
    pub cancel: Arc<AtomicBool>,
}

impl Stop {
    /// Values or code units between two looks: about a millisecond's work in fresh pages.
    pub const STRIDE: usize = 1 << 16;

    pub fn is_due(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// A refusal while a stop is due becomes that termination.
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

    /// Like [`Self::find`], to the end.
    #[inline(always)]
    pub fn pace(&self, length: usize, mut work: impl FnMut(Range<usize>)) -> Result<(), Refused> {
        let to_the_end = |part| {
            work(part);
            None::<()>
        };
        self.find(length, to_the_end).map(drop)
    }
}
