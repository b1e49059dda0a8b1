//! Promises and jobs.
//!
//! The engine reports what happens to a promise where no script may run. So it queues a notice, which the binding takes
//! when it next has control.

use super::{Foreign, Machine, Outcome, PromiseEvent, Ref};
use crate::api::raw::{self, Derived, Instance, Job, Promise, PromiseState, Trace, Vm};

#[derive(Clone, Copy, Trace)]
pub(super) struct Notice {
    event: PromiseEvent,
    /// The promise, its parent and the realm.
    values: [raw::Value; 3],
}

/// Something that has happened to a promise. See [`Machine::next_notice`].
#[derive(Clone, Copy, Debug)]
pub struct PromiseNotice {
    /// What that was.
    pub event: PromiseEvent,
    /// The promise.
    pub promise: Ref,
    /// The promise whose `then` has made it, or `undefined`.
    pub parent: Ref,
    /// The realm that was current.
    pub realm: Ref,
}

/// Which events there are notices of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Watched {
    /// None.
    #[default]
    Nothing,
    /// [`PromiseEvent::Unhandled`] and [`PromiseEvent::Handled`].
    Rejections,
    /// All.
    Everything,
}

/// The job at the head of the queue.
#[derive(Clone, Copy, Debug)]
pub struct NextJob {
    /// The realm of the function that it calls, if it calls one.
    pub realm: Option<Ref>,
    /// The promise that it is for, if it calls the `then` of what that was resolved with.
    pub follower: Option<Ref>,
}

pub(super) fn note(
    vm: &mut Vm,
    event: PromiseEvent,
    promise: Instance<Promise>,
    parent: raw::Value,
) {
    let values = [promise.into(), parent, vm.realm().internal()];
    let state = vm.state::<Foreign>();
    if state.watched != Watched::Nothing {
        state.notices.push_back(Notice { event, values });
        state.ledger.0.has_notices.set(true);
    }
}

impl Machine {
    /// Sets which events there are notices of from now on.
    pub fn watch_promises(&mut self, watched: Watched) {
        self.0.limits.watches_promises = watched == Watched::Everything;
        self.0.state::<Foreign>().watched = watched;
    }

    /// Takes the oldest notice. They keep their promises alive until then.
    pub fn next_notice(&mut self) -> Option<PromiseNotice> {
        let state = self.0.state::<Foreign>();
        let notice = state.notices.pop_front();
        state.ledger.0.has_notices.set(!state.notices.is_empty());
        let Notice { event, values } = notice?;
        let [promise, parent, realm] = values.map(Ref);
        Some(PromiseNotice { event, promise, parent, realm })
    }

    /// A pending promise, and the functions that resolve and reject it.
    pub fn new_promise(&mut self) -> [Ref; 3] {
        let promise = self.0.new_promise();
        let [resolve, reject] = self.0.resolving_functions(promise);
        [promise.into(), resolve, reject].map(Ref)
    }

    /// `None` for what is no promise. Otherwise, its value or its reason once it has settled.
    pub fn promise_result(&self, value: Ref) -> Option<Option<Result<Ref, Ref>>> {
        let promise = value.0.downcast::<Promise>()?.get(&self.0);
        Some(match promise.state {
            PromiseState::Pending => None,
            PromiseState::Fulfilled => Some(Ok(Ref(promise.result))),
            PromiseState::Rejected => Some(Err(Ref(promise.result))),
        })
    }

    /// `promise.then(on_fulfilled, on_rejected)`, with neither `then` nor the species looked up.
    pub fn then(&mut self, promise: Ref, on_fulfilled: Ref, on_rejected: Ref) -> Outcome<Ref> {
        let parent = promise.0.downcast().ok_or_else(|| self.0.is_not(promise.0, "a promise"))?;
        let derived = self.0.new_derived_promise(promise.0);
        self.0.perform_then(parent, on_fulfilled.0, on_rejected.0, Derived::Promise(derived));
        Ok(Ref(derived.into()))
    }

    /// Has a promise count as having a handler.
    pub fn mark_handled(&mut self, promise: Ref) {
        promise.0.downcast().inspect(|&promise| self.0.mark_handled(promise));
    }

    /// Queues a call among the promise jobs.
    pub fn queue_job(&mut self, callee: Ref) {
        self.0.enqueue(Job::Call { callee: callee.0, argument: None });
    }

    /// `None` if there is no job.
    pub fn next_job(&self) -> Option<NextJob> {
        let (job, realm) = self.0.next_job()?;
        let follower = match *job {
            Job::FollowThenable { promise, .. } => Some(Ref(promise.into())),
            _ => None,
        };
        Some(NextJob { realm: realm.map(|realm| Ref(realm.internal())), follower })
    }

    /// Runs the next job, and no other.
    pub fn run_job(&mut self) -> Outcome<()> {
        // With anything to do between jobs, an `await` never runs on into the next.
        self.0.before_job.get_or_insert(|_| Ok(()));
        let outcome = self.0.run_job();
        self.end_turn();
        outcome.map(drop)
    }

    /// Drops all jobs.
    pub fn discard_jobs(&mut self) {
        self.0.clear_jobs();
    }
}
