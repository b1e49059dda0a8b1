//! Wakes a waiting run at its deadline. The engine knows no executor and so has no timers, so one thread serves all the
//! engines of the process. It exists only while an alarm is set.

use crate::system::Instant;
use futures_util::task::AtomicWaker;
use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

struct Alarms {
    /// By their time, and then by the address of the waker, of which each engine has one.
    set: BTreeMap<(Instant, usize), Arc<AtomicWaker>>,
    has_thread: bool,
}

static CHANGED: Condvar = Condvar::new();

fn alarms() -> MutexGuard<'static, Alarms> {
    static ALARMS: Mutex<Alarms> = Mutex::new(Alarms { set: BTreeMap::new(), has_thread: false });
    ALARMS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it turns it off.
pub(super) struct Alarm((Instant, usize));

impl Alarm {
    pub fn new(time: Instant, waker: Arc<AtomicWaker>) -> std::io::Result<Alarm> {
        let (mut alarms, key) = (alarms(), (time, Arc::as_ptr(&waker).addr()));
        if !alarms.has_thread {
            std::thread::Builder::new().name("cairn-deadlines".into()).spawn(ring)?;
            alarms.has_thread = true;
        }
        alarms.set.insert(key, waker);
        CHANGED.notify_one();
        Ok(Alarm(key))
    }

    pub fn time(&self) -> Instant {
        self.0.0
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        alarms().set.remove(&self.0);
        CHANGED.notify_one();
    }
}

fn ring() {
    let mut guard = alarms();
    while let Some(first) = guard.set.first_entry() {
        let wait = first.key().0.saturating_duration_since(Instant::now());
        guard = if wait.is_zero() {
            let waker = first.remove();
            // An executor may poll the run at once, on this thread.
            drop(guard);
            waker.wake();
            alarms()
        } else {
            CHANGED.wait_timeout(guard, wait).unwrap_or_else(PoisonError::into_inner).0
        };
    }
    guard.has_thread = false;
}
