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
