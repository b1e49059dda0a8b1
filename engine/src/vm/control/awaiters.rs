//! The `at async …` lines of a trace. The functions that await the running job are on no stack, so they are found by
//! following promises from reaction to reaction.

use crate::object::Instance;
use crate::value::Value;
use crate::vm::runtime::promise::{Reaction, Sequel, promise_settled_by};
use crate::vm::{CallSite, Coroutine, Derived, Place, Promise, Vm};

/// The walk gives up after this many promises, since they may form a cycle.
pub(super) const MAX_STEPS: usize = 10_000;

impl Derived {
    pub(super) fn promise(self) -> Option<Instance<Promise>> {
        match self {
            Derived::Nothing => None,
            Derived::Promise(promise) => Some(promise),
            Derived::Capability { resolve, .. } => promise_settled_by(resolve),
        }
    }
}

impl Vm {
    /// The async functions and promise combinators that wait, directly or not, for the running job.
    pub fn awaiting_sites(&self) -> impl Iterator<Item = CallSite> {
        let first = (None, self.promise_of_job());
        let steps = std::iter::successors(Some(first), |&(_, promise)| self.follow(promise?));
        steps.take(MAX_STEPS).filter_map(|(site, _)| site).filter(CallSite::is_visible)
    }

    /// The nearest async function that waits, directly or not, for `coroutine`.
    pub fn awaiter_of(&self, coroutine: Instance<Coroutine>) -> Option<Instance<Coroutine>> {
        let promises = std::iter::successors(self.promise_of(coroutine), |&it| self.follow(it)?.1);
        promises.take(MAX_STEPS).find_map(|promise| match promise.get(self).sole_reaction()? {
            Reaction::Await(awaiter) => Some(awaiter),
            Reaction::Then { .. } => None,
        })
    }

    fn promise_of_job(&self) -> Option<Instance<Promise>> {
        let resumed = self.stack().frames().get(1).and_then(|frame| self.coroutine_of(frame));
        match (resumed.filter(|coroutine| coroutine.get(self).has_awaited), self.job_sequel?) {
            (_, Sequel::Settle(derived)) if let Some(promise) = derived.promise() => Some(promise),
            (coroutine, _) => self.promise_of(coroutine?),
        }
    }

    /// The promise that a coroutine will settle: an async function's own, or that of the request which an async
    /// generator is answering.
    pub(super) fn promise_of(&self, coroutine: Instance<Coroutine>) -> Option<Instance<Promise>> {
        let data = coroutine.get(self).data;
        let field = |record: Value, key| Some(record.as_object()?.stored_property(key)?.value);
        data.downcast()
            .or_else(|| field(field(data, self.names.first)?, self.names.promise)?.downcast())
    }

    /// One step of the walk. If `promise` has exactly one reaction, gives the call site to show for that, if any, and
    /// the promise that the reaction will settle.
    fn follow(
        &self,
        promise: Instance<Promise>,
    ) -> Option<(Option<CallSite>, Option<Instance<Promise>>)> {
        Some(match promise.get(self).sole_reaction()? {
            Reaction::Await(awaiter) => {
                let (callee, this, pc) = awaiter.get(self).suspension()?;
                (Some(CallSite::awaiting(callee, this, pc)), self.promise_of(awaiter))
            }
            Reaction::Then { on_fulfilled, on_rejected, derived } => {
                match [on_fulfilled, on_rejected].into_iter().find_map(Place::filled_by) {
                    Some(place) => {
                        (Some(CallSite::combining(&place)), place.group.promise.downcast())
                    }
                    None => (None, promise_settled_by(on_fulfilled).or(derived.promise())),
                }
            }
        })
    }
}
