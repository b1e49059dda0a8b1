//! How other threads reach an engine, and how it knows whether any still might.
//!
//! An engine that the host has built is the root of a family, with its workers and theirs. A worker is busy from the
//! moment that something is posted to it until it rests. While none is busy, nothing but the root can make one so, and
//! the root has no message to wait for. That is why a program ends although its workers still listen.

use crate::shared::Shared;
use cairn::CancelHandle;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::task::Waker;

pub struct Mailbox {
    inbox: Shared<Inbox>,
    family: Arc<Family>,
    /// `None` for the root.
    cancel: Option<CancelHandle>,
}

#[derive(Default)]
struct Inbox {
    /// The ids of the listeners that are to be called.
    notices: VecDeque<u64>,
    waker: Option<Waker>,
    is_busy: bool,
    is_stopped: bool,
    has_ended: bool,
    /// What has ended the worker, if its script had no say in that.
    failure: Option<String>,
    workers: Vec<Weak<Mailbox>>,
}

struct Family {
    root: Weak<Mailbox>,
    busy: AtomicUsize,
    alive: AtomicUsize,
}

impl Mailbox {
    pub fn of_root() -> Arc<Mailbox> {
        Arc::new_cyclic(|root| Mailbox {
            inbox: Shared::default(),
            family: Arc::new(Family { root: root.clone(), busy: 0.into(), alive: 0.into() }),
            cancel: None,
        })
    }

    /// That of a new worker, which is busy. It counts as alive until [`end`](Self::end).
    pub fn add_worker(&self, cancel: CancelHandle) -> Arc<Mailbox> {
        self.family.busy.fetch_add(1, Ordering::SeqCst);
        self.family.alive.fetch_add(1, Ordering::SeqCst);
        let worker = Arc::new(Mailbox {
            inbox: Shared::new(Inbox { is_busy: true, ..Inbox::default() }),
            family: self.family.clone(),
            cancel: Some(cancel),
        });
        let workers = &mut self.inbox.lock().workers;
        workers.retain(|worker| worker.strong_count() > 0);
        workers.push(Arc::downgrade(&worker));
        worker
    }

    pub fn is_of_worker(&self) -> bool {
        self.cancel.is_some()
    }

    /// How many workers the whole family has.
    pub fn workers_alive(&self) -> usize {
        self.family.alive.load(Ordering::SeqCst)
    }

    /// Whether another thread could still post. A worker can never rule that out.
    pub fn may_get_more(&self) -> bool {
        self.is_of_worker() || self.family.busy.load(Ordering::SeqCst) > 0
    }

    pub fn post(&self, id: u64) {
        self.rouse(|inbox| inbox.notices.push_back(id));
    }

    /// Makes a change that the engine has to wake up for.
    fn rouse(&self, change: impl FnOnce(&mut Inbox)) {
        let mut inbox = self.inbox.lock();
        if inbox.has_ended {
            return;
        }
        change(&mut inbox);
        if self.is_of_worker() && !std::mem::replace(&mut inbox.is_busy, true) {
            self.family.busy.fetch_add(1, Ordering::SeqCst);
        }
        let waker = inbox.waker.take();
        drop(inbox);
        waker.into_iter().for_each(Waker::wake);
    }

    pub fn wake(&self) {
        self.rouse(|_| {});
    }

    /// It is called at most once.
    pub fn wake_with(&self, waker: &Waker) {
        self.inbox.lock().waker = Some(waker.clone());
    }

    pub fn count(&self) -> usize {
        self.inbox.lock().notices.len()
    }

    pub fn notices(&self) -> Vec<u64> {
        self.inbox.lock().notices.clone().into()
    }

    pub fn take(&self) -> Option<u64> {
        self.inbox.lock().notices.pop_front()
    }

    /// The worker is about to wait for nothing but messages.
    pub fn rest(&self) {
        let mut inbox = self.inbox.lock();
        let has_work = !inbox.has_ended && (inbox.is_stopped || !inbox.notices.is_empty());
        let was_busy = !has_work && std::mem::take(&mut inbox.is_busy);
        drop(inbox);
        if was_busy && self.family.busy.fetch_sub(1, Ordering::SeqCst) == 1 {
            self.family.root.upgrade().inspect(|root| root.wake());
        }
    }

    /// The worker's engine is gone.
    pub fn end(&self) {
        self.inbox.lock().has_ended = true;
        self.family.alive.fetch_sub(1, Ordering::SeqCst);
        self.rest();
    }

    /// Ends the worker once its running callback has returned.
    pub fn close(&self) {
        self.rouse(|inbox| inbox.is_stopped = true);
    }

    /// Ends the worker now.
    pub fn stop(&self) {
        self.close();
        self.cancel.as_ref().inspect(|cancel| cancel.cancel());
    }

    pub fn set_failure(&self, message: String) {
        self.inbox.lock().failure = Some(message);
    }

    pub fn failure(&self) -> Option<String> {
        self.inbox.lock().failure.clone()
    }

    pub fn is_stopped(&self) -> bool {
        self.inbox.lock().is_stopped
    }

    pub fn stop_workers(&self) {
        let workers = std::mem::take(&mut self.inbox.lock().workers);
        workers.iter().filter_map(Weak::upgrade).for_each(|worker| worker.stop());
    }
}
