//! Starting, suspending and finishing generators and async functions.

use super::*;
use crate::object::Instance;
use crate::vm::interpreter::coroutine::Phase;
use crate::vm::runtime::promise::Reaction;
use crate::vm::{Coroutine, Job, Promise, PromiseState};

impl Vm {
    /// The result of an `await`, if the coroutine need not suspend for it. That is so when a job has resumed the
    /// coroutine, no other job is queued, and the value is ready: the next job would only resume it again.
    #[inline(always)]
    fn result_without_waiting(
        &mut self,
        coroutine: Instance<Coroutine>,
        awaited: Value,
    ) -> Option<Value> {
        let is_job =
            self.stack.frame().resume.mode == Mode::Entry && coroutine.get(self).has_awaited;
        if !is_job || self.has_jobs() || self.before_job.is_some() {
            return None;
        }
        let Some(promise) = awaited.downcast::<Promise>() else { return Some(awaited) };
        let promise = promise.get(self);
        (promise.state == PromiseState::Fulfilled).then_some(promise.result)
    }
}

instructions! {
    NewCoroutine(vm, _) { vm.start_coroutine() }
    Start(vm, _) {
        let generator = vm.running_coroutine();
        let resume = vm.park(generator, Phase::Start);
        vm.deliver(resume, generator.into())?
    }
    Yield(vm, op) {
        let value = vm.reg(op.value);
        let resume = vm.park(vm.running_coroutine(), Phase::Yield { dst: op.dst });
        vm.deliver_yielded(resume, value, false)?
    }
    Suspend(vm, op) {
        let result = vm.reg(op.value);
        let resume = vm.park(vm.running_coroutine(), Phase::Suspend { dst: op.dst, how: op.how });
        let mode = if resume.mode == Mode::IteratorValue { Mode::IteratorResult } else { resume.mode };
        vm.deliver(Resume { mode, ..resume }, result)?
    }
    Finish(vm, op) {
        let value = vm.reg(op.value);
        vm.running_coroutine().get_mut(vm).finish();
        let resume = vm.pop_frame().resume;
        vm.deliver_yielded(resume, value, true)?
    }
    ToAwaitable(vm, op) {
        let value = vm.reg(op.value);
        if !value.is_object() || vm.as_plain_promise(value).is_some() {
            vm.set_reg(op.dst, value);
        } else {
            vm.push_hosted(Helper::ToAwaitable, &[value], Resume::to(op.dst))?
        }
    }
    Await(vm, op) {
        let (coroutine, value) = (vm.running_coroutine(), vm.reg(op.value));
        if let Some(result) = vm.result_without_waiting(coroutine, value) {
            vm.countdown -= 1;
            vm.set_reg(op.dst, result);
            return Ok(());
        }
        let reaction = Reaction::Await(coroutine);
        match value.downcast::<Promise>() {
            Some(promise) => vm.subscribe(promise, reaction),
            None => vm.enqueue(Job::React { reaction, value, rejected: false }),
        }
        coroutine.get_mut(vm).has_awaited = true;
        let resume = vm.park(coroutine, Phase::Await { dst: op.dst });
        vm.deliver(resume, coroutine.get(vm).data)?
    }
    Settle(vm, op) {
        let value = vm.reg(op.value);
        let promise = vm.running_coroutine().get(vm).data.downcast::<Promise>().expect("an async function has one");
        vm.set_reg(op.dst, promise);
        if op.reject {
            vm.reject_promise(promise, value)
        } else if vm.then_runs_script(promise, value) {
            vm.push_hosted(Helper::ResolveWithObject, &[promise.into(), value], Resume::DISCARD)?
        } else {
            vm.resolve_promise(promise, value)?
        }
    }
}
