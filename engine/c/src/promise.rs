//! Promises, the hooks that watch them, and jobs.
//!
//! The engine cannot call C in the middle of settling a promise. So the hooks hear of it when C next has control.

use crate::context::Context;
use crate::function::Invocation;
use crate::pointer::{Opaque, Out, array, store};
use crate::runtime::{Callback, Runtime};
use crate::value::JSValue;
use cairn::foreign::{Ledger, Machine, Outcome, PromiseEvent, PromiseNotice, Ref, Watched};
use std::cell::Cell;
use std::ffi::c_int;
use std::ptr::null;
use std::rc::Rc;

type Hook = extern "C" fn(&Context, c_int, JSValue, JSValue, Opaque);
type Tracker = extern "C" fn(&Context, JSValue, JSValue, bool, Opaque);
pub type JobFunction = extern "C" fn(&Context, c_int, *mut JSValue) -> JSValue;

/// `JSPromiseHookType`.
#[derive(Clone, Copy)]
enum Moment {
    Init,
    Before,
    After,
    Resolve,
}

#[derive(Default)]
pub struct Promises {
    hook: Callback<Hook>,
    tracker: Callback<Tracker>,
    is_delivering: Cell<bool>,
    /// The anchor of the last job's context, which C may still be asking for the exception. It has a count.
    job_anchor: Cell<Ref>,
}

impl Promises {
    pub fn forget_job(&self, ledger: &Ledger) {
        ledger.release(self.job_anchor.take());
    }
}

impl Runtime {
    #[cold]
    #[inline(never)]
    pub fn deliver_notices(&self) {
        if self.promises.is_delivering.replace(true) {
            return;
        }
        let exception = self.exception.replace(JSValue::UNINITIALIZED);
        let next = |machine: &mut Machine| {
            let notice = machine.next_notice()?;
            Some((Context::of_realm(self, machine, notice.realm), notice))
        };
        while let Some((context, notice)) = self.with_machine(next).flatten() {
            let _held =
                [notice.promise, notice.parent, notice.realm].map(|value| context.hold(value));
            context.enter_at_once(|machine| {
                context.deliver(machine, notice);
                Ok(())
            });
        }
        self.set_exception(exception);
        self.promises.is_delivering.set(false);
    }

    fn watch_promises(&self) {
        let watched = match (self.promises.hook.get().0, self.promises.tracker.get().0) {
            (Some(_), _) => Watched::Everything,
            (None, Some(_)) => Watched::Rejections,
            (None, None) => Watched::Nothing,
        };
        self.with_machine(|machine| machine.watch_promises(watched));
    }

    /// The context of the next job, and the promise that is following a thenable in it.
    fn next_job(&self) -> Option<(Rc<Context>, Option<Ref>)> {
        self.with_machine(|machine| {
            let job = machine.next_job()?;
            let realm = job.realm.unwrap_or(machine.realm());
            Some((Context::of_realm(self, machine, realm), job.follower))
        })?
    }
}

impl Context {
    fn deliver(&self, machine: &mut Machine, notice: PromiseNotice) {
        let PromiseNotice { event, promise, parent, .. } = notice;
        match (event, self.runtime.promises.tracker.get()) {
            (PromiseEvent::Created, _) => self.call_hook(machine, Moment::Init, promise, parent),
            (PromiseEvent::Fulfilled, _) => {
                self.call_hook(machine, Moment::Resolve, promise, parent)
            }
            (_, (Some(tracker), opaque)) => {
                let [promise, reason] = [promise, result_of(machine, promise)].map(JSValue::of);
                let is_handled = event == PromiseEvent::Handled;
                self.call_c(machine, || tracker(self, promise, reason, is_handled, opaque));
            }
            (_, (None, _)) => {}
        }
    }

    fn call_hook(&self, machine: &mut Machine, moment: Moment, promise: Ref, parent: Ref) {
        if let (Some(hook), opaque) = self.runtime.promises.hook.get() {
            let [promise, parent] = [promise, parent].map(JSValue::of);
            self.call_c(machine, || hook(self, moment as c_int, promise, parent, opaque));
        }
    }

    /// A promise that follows `value`, or is rejected with it.
    pub fn settled_promise(
        &self,
        machine: &mut Machine,
        is_rejected: bool,
        value: Ref,
    ) -> Outcome<Ref> {
        let method =
            self.builtin(machine, if is_rejected { "Promise.reject" } else { "Promise.resolve" });
        let class = self.builtin(machine, "Promise");
        machine.call(method, class, &[value])
    }
}

/// Its value or its reason, or else `undefined`.
fn result_of(machine: &Machine, promise: Ref) -> Ref {
    machine
        .promise_result(promise)
        .flatten()
        .map_or(Ref::UNDEFINED, |(Ok(value) | Err(value))| value)
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetPromiseHook(runtime: &Runtime, hook: Option<Hook>, opaque: Opaque) {
    runtime.promises.hook.set((hook, opaque));
    runtime.watch_promises();
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetHostPromiseRejectionTracker(
    runtime: &Runtime,
    tracker: Option<Tracker>,
    opaque: Opaque,
) {
    runtime.promises.tracker.set((tracker, opaque));
    runtime.watch_promises();
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewPromiseCapability(
    context: &Context,
    functions: Out<'_, [JSValue; 2]>,
) -> JSValue {
    context.produce(|machine| {
        let [promise, settlers @ ..] = machine.new_promise();
        if let Some(functions) = functions {
            functions.write(settlers.map(|function| context.give(function)));
        }
        Ok(promise)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewSettledPromise(
    context: &Context,
    is_rejected: bool,
    value: JSValue,
) -> JSValue {
    context.produce(|machine| context.settled_promise(machine, is_rejected, value.get()))
}

#[unsafe(no_mangle)]
extern "C" fn JS_PromiseThen(
    context: &Context,
    promise: JSValue,
    on_fulfilled: JSValue,
    on_rejected: JSValue,
) -> JSValue {
    context.produce(|machine| {
        let promise = context.operand(machine, promise)?;
        machine.then(promise, on_fulfilled.get(), on_rejected.get())
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_PromiseState(context: &Context, promise: JSValue) -> c_int {
    match context.runtime.with_machine(|machine| machine.promise_result(promise.get())).flatten() {
        None => -1,
        Some(None) => 0,
        Some(Some(Ok(_))) => 1,
        Some(Some(Err(_))) => 2,
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_PromiseResult(context: &Context, promise: JSValue) -> JSValue {
    context.enter_at_once(|machine| Ok(context.give(result_of(machine, promise.get()))))
}

#[unsafe(no_mangle)]
extern "C" fn JS_PromiseMarkAsHandled(context: &Context, promise: JSValue) {
    context.enter_at_once(|machine| {
        machine.mark_handled(promise.get());
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_EnqueueJob(
    context: &Context,
    function: JobFunction,
    count: c_int,
    arguments: *const JSValue,
) -> c_int {
    context.enter(|machine| {
        // SAFETY: C's promise.
        let job = context.new_job(machine, function, unsafe { array(arguments, count) })?;
        machine.queue_job(job);
        Ok(0)
    })
}

pub fn queue_microtask(_: &Context, machine: &mut Machine, call: Invocation<'_>) -> Outcome<Ref> {
    let [callback] = call.first();
    if !callback.is_callable() {
        return Err(machine.type_error("The argument of queueMicrotask is not a function"));
    }
    machine.queue_job(callback);
    Ok(Ref::UNDEFINED)
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsJobPending(runtime: &Runtime) -> bool {
    runtime.with_machine(|machine| machine.next_job().is_some()).unwrap_or(false)
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetPendingJobContext(runtime: &Runtime) -> *const Context {
    runtime.next_job().map_or(null(), |(context, _)| Rc::as_ptr(&context))
}

#[unsafe(no_mangle)]
extern "C" fn JS_ExecutePendingJob(runtime: &Runtime, out: Out<'_, *const Context>) -> c_int {
    runtime.promises.forget_job(&runtime.ledger);
    let Some((context, follower)) = runtime.next_job() else {
        store(out, null());
        return 0;
    };
    let anchor = context.hold(context.anchor.get());
    let follower = follower.map(|promise| context.hold(promise));
    let announce = |moment| {
        if let Some(promise) = &follower {
            context.enter_at_once(|machine| {
                context.call_hook(machine, moment, **promise, Ref::UNDEFINED);
                Ok(())
            });
        }
    };
    announce(Moment::Before);
    let status = context.enter_at_once(|machine| machine.run_job().map(|()| 1));
    announce(Moment::After);
    runtime.ledger.retain(*anchor);
    runtime.ledger.release(runtime.promises.job_anchor.replace(*anchor));
    store(out, Rc::as_ptr(&context));
    status
}
