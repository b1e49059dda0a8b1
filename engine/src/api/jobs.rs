//! What a host's own event loop needs of the engine's jobs.

use super::raw::Job;
use super::{Context, Function, Result, Value};
use crate::builtins::atomics;
use std::time::Duration;

/// Another thread's `Atomics.notify` is noticed within this time.
const NOTIFY_PERIOD: Duration = Duration::from_millis(1);

impl Context {
    /// Queues a call among the promise jobs, as `queueMicrotask` does. What it throws fails the operation that runs them.
    pub fn queue_job(&mut self, job: &Function) -> Result<()> {
        let callee = self.unroot(job)?;
        self.vm().enqueue(Job::Call { callee, argument: None });
        Ok(())
    }

    /// Drops the promise jobs that a failed operation has left behind, which the next one would run.
    pub fn discard_jobs(&mut self) {
        self.vm().clear_jobs();
    }

    /// Settles the promise of each `Atomics.waitAsync` that is over, and runs the jobs. Gives how soon to call it again,
    /// or `None` if no wait is left that could ever end.
    pub fn poll_atomic_waits(&mut self) -> Result<Option<Duration>> {
        // Asked first too, since the last other holder of the memory may notify and then let go.
        let could_end = atomics::can_end(self.vm());
        self.operate::<()>(|cx| cx.attempt(atomics::settle_async_waiters).map(Value::from))?;
        let goes_on =
            could_end && atomics::has_async_waiters(self.vm()) || atomics::can_end(self.vm());
        Ok(goes_on.then_some(NOTIFY_PERIOD))
    }
}
