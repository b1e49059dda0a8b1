//! The core of promises, which `await` and the `Promise` built-in share, and the job queue.

use crate::heap::{Field, Trace};
use crate::object::{Family, Instance, Payload, Shape};
use crate::snapshot::Saved;
use crate::value::{Record, Value};
use crate::vm::{Call, Coroutine, JsResult, Native, PromiseEvent, Resumption, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace, Saved)]
pub enum PromiseState {
    Pending,
    Fulfilled,
    Rejected,
}

#[derive(Trace, Saved)]
#[trace(name = "Promise")]
pub struct Promise {
    pub state: PromiseState,
    pub is_handled: bool,
    pub result: Value,
    /// The reactions that wait for it, as a linked list with the newest first.
    reactions: Option<Record<Link>>,
}

impl Payload for Promise {
    const CLASS: &'static str = "Promise";
}

impl Promise {
    pub const PENDING: Promise = Promise {
        state: PromiseState::Pending,
        is_handled: false,
        result: Value::UNDEFINED,
        reactions: None,
    };

    pub(in crate::vm) fn reactions(&self) -> impl Iterator<Item = Reaction> + use<> {
        std::iter::successors(self.reactions, |link| link.next).map(|link| link.reaction)
    }

    /// Its one reaction, if it has exactly one.
    pub(in crate::vm) fn sole_reaction(&self) -> Option<Reaction> {
        self.reactions.filter(|link| link.next.is_none()).map(|link| link.reaction)
    }
}

/// The promise that `then` returned, which a reaction settles with its handler's outcome.
#[derive(Clone, Copy, Trace, Saved)]
pub enum Derived {
    Nothing,
    /// A built-in promise whose resolving functions no script can have seen, so it is settled directly.
    Promise(Instance<Promise>),
    Capability {
        resolve: Value,
        reject: Value,
    },
}

#[derive(Clone, Copy, Trace, Saved)]
pub enum Reaction {
    Await(Instance<Coroutine>),
    /// From `then`. If the handler that applies is not callable, the outcome passes on to `derived` unchanged.
    Then {
        on_fulfilled: Value,
        on_rejected: Value,
        derived: Derived,
    },
}

#[derive(Trace, Saved)]
#[trace(name = "PromiseReaction")]
pub struct Link {
    reaction: Reaction,
    next: Option<Record<Link>>,
}

#[derive(Clone, Copy, Trace, Saved)]
pub enum Job {
    React {
        reaction: Reaction,
        value: Value,
        rejected: bool,
    },
    FollowThenable {
        promise: Instance<Promise>,
        thenable: Value,
        then: Value,
    },
    /// A plain call. If it throws, the queue stops being run and the host gets the exception.
    Call {
        callee: Value,
        argument: Option<Value>,
    },
}

/// The rest of a job after its call into script: what to do with that call's outcome. It is data, not code on the
/// native stack, so that the call can be paused and the job finished later.
#[derive(Clone, Copy, Trace, Saved)]
pub(in crate::vm) enum Sequel {
    Settle(Derived),
    /// If the call threw, calls this function with the exception.
    RejectWith(Value),
}

impl Sequel {
    const NOTHING: Sequel = Sequel::Settle(Derived::Nothing);
}

/// The state that a promise's `resolve` and `reject` share. The first of them to be called takes the promise out.
#[derive(Trace, Saved)]
#[trace(name = "PromiseResolvers")]
pub struct Resolvers(Field<Option<Instance<Promise>>>);

fn take_promise(vm: &Vm, call: Call) -> Option<Instance<Promise>> {
    Record::<Resolvers>::from_internal(vm.callee(call).data)?.0.take()
}

pub static RESOLVE: Native = Native::new("", 1, |vm, call| {
    take_promise(vm, call)
        .map_or(Ok(()), |promise| vm.resolve_promise(promise, vm.arg(call, 0)))?;
    Ok(Value::UNDEFINED)
});

pub static REJECT: Native = Native::new("", 1, |vm, call| {
    take_promise(vm, call)
        .map_or(Ok(()), |promise| vm.reject_on_request(promise, vm.arg(call, 0)))?;
    Ok(Value::UNDEFINED)
});

/// The promise that `function` would settle, if it is a resolving function and neither of its pair has been called.
pub(in crate::vm) fn promise_settled_by(function: Value) -> Option<Instance<Promise>> {
    Record::<Resolvers>::from_internal(function.as_native()?.data)?.0.get()
}

impl Vm {
    #[inline]
    pub fn new_promise(&mut self) -> Instance<Promise> {
        self.new_derived_promise(Value::UNDEFINED)
    }

    /// `parent` is the promise whose `then` is making it.
    #[inline]
    pub fn new_derived_promise(&mut self, parent: Value) -> Instance<Promise> {
        let shape = self.promise_shape();
        let promise = Instance::new(self, shape, Promise::PENDING);
        self.note_promise(PromiseEvent::Created, promise, parent);
        promise
    }

    #[inline(always)]
    fn promise_shape(&mut self) -> Shape {
        self.realm().promise_shape.get().unwrap_or_else(|| self.make_promise_shape())
    }

    #[cold]
    fn make_promise_shape(&mut self) -> Shape {
        let (realm, prototype) = (self.realm(), self.intrinsic(self.library.promise_prototype));
        let shape = Shape::root(self, Some(prototype), Family::Plain);
        realm.promise_shape.set(self, Some(shape));
        shape
    }

    /// `value` as a promise of this realm whose `constructor`, `then` and species need not be looked up.
    #[inline]
    pub fn as_plain_promise(&mut self, value: Value) -> Option<Instance<Promise>> {
        let promise = value.downcast::<Promise>()?;
        let shape = self.promise_shape();
        (promise.object().shape() == shape && self.holds(self.library.plain_promises))
            .then_some(promise)
    }

    /// CreateResolvingFunctions: resolve, then reject.
    pub fn resolving_functions(&mut self, promise: Instance<Promise>) -> [Value; 2] {
        let shared = Record::new(self, Resolvers(Some(promise).into())).internal();
        [&RESOLVE, &REJECT].map(|native| self.new_native(native, shared).into())
    }

    /// What a resolve function does the first time. It fails only by a termination.
    pub fn resolve_promise(&mut self, promise: Instance<Promise>, value: Value) -> JsResult<()> {
        let then = match value.as_object() {
            Some(object) if object == promise.object() => {
                Err(self.type_error("Chaining cycle detected for promise"))
            }
            Some(object) => self.get(object, self.names.then),
            None => Ok(Value::UNDEFINED),
        };
        self.resolve_with_then(promise, value, then)
    }

    /// Whether resolving `promise` with `value` could run a script, because `value.then` is a getter or behind a Proxy.
    #[inline]
    pub fn then_runs_script(&mut self, promise: Instance<Promise>, value: Value) -> bool {
        let (object, then) =
            (value.as_object().filter(|&object| object != promise.object()), self.names.then);
        object.is_some_and(|object| !self.lacks(object, then) && self.peek(object, then).is_none())
    }

    /// The same as [`Self::resolve_promise`], once `then` has been read.
    pub fn resolve_with_then(
        &mut self,
        promise: Instance<Promise>,
        value: Value,
        then: JsResult<Value>,
    ) -> JsResult<()> {
        match then {
            Ok(then) if then.is_callable() => {
                self.enqueue(Job::FollowThenable { promise, thenable: value, then })
            }
            Ok(_) => {
                self.note_promise(PromiseEvent::Fulfilled, promise, Value::UNDEFINED);
                self.settle(promise, value, PromiseState::Fulfilled)
            }
            Err(thrown) => {
                let reason = self.catch(thrown)?;
                self.reject_promise(promise, reason);
            }
        }
        Ok(())
    }

    /// Rejects a promise because a script has called a function for that, which a debugger takes for a throw.
    #[inline]
    pub fn reject_on_request(&mut self, promise: Instance<Promise>, reason: Value) -> JsResult<()> {
        self.limits
            .debugger
            .map_or(Ok(()), |hooks| (hooks.before_rejection)(self, promise, reason))?;
        self.reject_promise(promise, reason);
        Ok(())
    }

    pub fn reject_promise(&mut self, promise: Instance<Promise>, reason: Value) {
        if !promise.get(self).is_handled
            && !self.report_promise(PromiseEvent::Unhandled, promise, Value::UNDEFINED)
        {
            if self.rejections.len() == self.rejections.capacity() {
                let heap = &self.space.heap;
                self.rejections.retain(|old| {
                    old.downcast::<Promise>().is_some_and(|old| !old.get(heap).is_handled)
                });
                self.rejections.reserve(self.rejections.len());
            }
            self.rejections.push(promise.into());
        }
        self.settle(promise, reason, PromiseState::Rejected);
    }

    fn settle(&mut self, promise: Instance<Promise>, value: Value, state: PromiseState) {
        let promise = promise.get_mut(self);
        (promise.state, promise.result) = (state, value);
        let (newest, first) = (promise.reactions.take(), self.jobs.len());
        for link in std::iter::successors(newest, |link| link.next) {
            self.enqueue(Job::React {
                reaction: link.reaction,
                value,
                rejected: state == PromiseState::Rejected,
            });
        }
        let last = self.jobs.len();
        (0..(last - first) / 2).for_each(|index| self.jobs.swap(first + index, last - 1 - index));
    }

    /// PerformPromiseThen.
    pub fn perform_then(
        &mut self,
        promise: Instance<Promise>,
        on_fulfilled: Value,
        on_rejected: Value,
        derived: Derived,
    ) {
        self.subscribe(promise, Reaction::Then { on_fulfilled, on_rejected, derived });
    }

    #[inline]
    pub fn mark_handled(&mut self, promise: Instance<Promise>) {
        let was_handled = std::mem::replace(&mut promise.get_mut(self).is_handled, true);
        if !was_handled && promise.get(self).state == PromiseState::Rejected {
            self.report_promise(PromiseEvent::Handled, promise, Value::UNDEFINED);
        }
    }

    pub(in crate::vm) fn subscribe(&mut self, promise: Instance<Promise>, reaction: Reaction) {
        self.mark_handled(promise);
        let Promise { state, result, reactions, .. } = *promise.get(self);
        if state == PromiseState::Pending {
            let link = Record::new(self, Link { reaction, next: reactions });
            promise.get_mut(self).reactions = Some(link);
        } else {
            self.enqueue(Job::React {
                reaction,
                value: result,
                rejected: state == PromiseState::Rejected,
            });
        }
    }

    #[inline]
    pub fn enqueue(&mut self, job: Job) {
        // The queue is about to double, which counts toward the next collection as an allocation does.
        if self.jobs.len() == self.jobs.capacity() {
            self.space.heap.charge(self.jobs.len() * size_of::<Job>());
        }
        self.jobs.push_back(job);
    }

    pub fn has_jobs(&self) -> bool {
        !self.jobs.is_empty()
    }

    pub fn clear_jobs(&mut self) {
        self.jobs = Default::default();
    }

    /// Runs jobs until there are none. This may collect, so the caller must hold no values but rooted ones.
    pub fn run_jobs(&mut self) -> JsResult<()> {
        while self.run_job()? {}
        self.kept_objects.clear();
        Ok(())
    }

    /// Runs the next job. Returns false if there was none.
    pub fn run_job(&mut self) -> JsResult<bool> {
        self.safepoint(&[])?;
        self.before_job.map_or(Ok(()), |hook| hook(self))?;
        if self.has_jobs() {
            self.poll()?;
        }
        let job = self.jobs.pop_front();
        if self.realms.are_several() {
            self.note_job(job.as_ref());
        }
        match job {
            None => return Ok(false),
            Some(Job::React { reaction, value, rejected }) => self.react(reaction, value, rejected),
            Some(Job::FollowThenable { promise, thenable, then }) => {
                self.follow_thenable(promise, thenable, then)
            }
            Some(Job::Call { callee, argument }) => self.call_last(callee, argument.as_slice()),
        }
        .map(|()| true)
    }

    pub fn has_paused_job(&self) -> bool {
        self.job_sequel.is_some()
    }

    /// Like [`Self::resume_frames`], when the paused frames are a job's: it also finishes that job.
    pub fn resume_job(&mut self, outcome: Result<Value, Value>) -> JsResult<()> {
        let sequel = self.job_sequel.expect("a job is paused");
        self.run_then(sequel, |vm| vm.resume_frames(outcome))
    }

    /// Runs a job's call, then does what `sequel` says with the outcome. If the call pauses, the sequel is kept for
    /// [`Self::resume_job`].
    #[inline]
    fn run_then(
        &mut self,
        sequel: Sequel,
        call: impl FnOnce(&mut Vm) -> JsResult<Value>,
    ) -> JsResult<()> {
        self.job_sequel = Some(sequel);
        let outcome = call(self);
        if self.is_pausing {
            return outcome.map(drop);
        }
        self.job_sequel = None;
        match (sequel, outcome) {
            (Sequel::Settle(Derived::Nothing), outcome) => outcome.map(drop),
            (Sequel::Settle(derived), Ok(value)) => self.settle_derived(derived, value, false),
            (Sequel::Settle(derived), Err(thrown)) => {
                self.catch(thrown).and_then(|reason| self.settle_derived(derived, reason, true))
            }
            (Sequel::RejectWith(_), Ok(_)) => Ok(()),
            (Sequel::RejectWith(reject), Err(thrown)) => {
                self.catch(thrown).and_then(|reason| self.call_last(reject, &[reason]))
            }
        }
    }

    /// Makes a job's final call, whose result is ignored.
    #[inline(never)]
    fn call_last(&mut self, callee: Value, arguments: &[Value]) -> JsResult<()> {
        self.run_then(Sequel::NOTHING, |vm| vm.call_from_host(callee, Value::UNDEFINED, arguments))
    }

    fn react(&mut self, reaction: Reaction, value: Value, rejected: bool) -> JsResult<()> {
        match reaction {
            Reaction::Await(coroutine) => self.run_then(Sequel::NOTHING, |vm| {
                let how = if rejected { Resumption::Throw } else { Resumption::Next };
                vm.resume_from_host(coroutine, how, value).map(|()| Value::UNDEFINED)
            }),
            Reaction::Then { on_fulfilled, on_rejected, derived } => {
                let handler = if rejected { on_rejected } else { on_fulfilled };
                if !handler.is_callable() {
                    return self.settle_derived(derived, value, rejected);
                }
                self.run_then(Sequel::Settle(derived), |vm| {
                    vm.call_from_host(handler, Value::UNDEFINED, &[value])
                })
            }
        }
    }

    fn settle_derived(&mut self, derived: Derived, value: Value, rejected: bool) -> JsResult<()> {
        match derived {
            Derived::Nothing => {}
            Derived::Promise(promise) if rejected => self.reject_promise(promise, value),
            Derived::Promise(promise) => self.resolve_promise(promise, value)?,
            Derived::Capability { resolve, reject } => {
                self.call_last(if rejected { reject } else { resolve }, &[value])?
            }
        }
        Ok(())
    }

    fn follow_thenable(
        &mut self,
        promise: Instance<Promise>,
        thenable: Value,
        then: Value,
    ) -> JsResult<()> {
        if let Some(leader) = self.as_plain_promise(thenable)
            && self.peek(leader.object(), self.names.then) == Some(then)
        {
            self.perform_then(
                leader,
                Value::UNDEFINED,
                Value::UNDEFINED,
                Derived::Promise(promise),
            );
            return Ok(());
        }
        let functions = self.resolving_functions(promise);
        self.run_then(Sequel::RejectWith(functions[1]), |vm| {
            vm.call_from_host(then, thenable, &functions)
        })
    }
}
