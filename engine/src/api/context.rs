//! The way into an engine, and what happens each time the host takes it.

use super::calls::Calls;
use super::future::{self, Futures};
use super::raw::{self, JsResult, Record, State, Termination, Thrown, Trace, Vm};
use super::roots::Roots;
use super::run::{Run, Stage};
use super::{
    CallSite, CancelHandle, Error, Exception, FromJs, IntoJs, ModuleLoader, Object, Result, Value,
};
use crate::module::Module;
use crate::system::Instant;
use futures_util::task::AtomicWaker;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// An engine, borrowed: every operation takes one. `&mut Engine` converts to it, and a host function is given one.
///
/// When an operation that no host function has started is about to succeed, it runs the promise jobs that are due, as a
/// browser does. So there is no event loop to drive.
// It has no size, so that a host function cannot swap or drop the engine that is calling it.
#[repr(transparent)]
pub struct Context([Vm]);

// SAFETY: as for `Engine`.
#[allow(unsafe_code)]
unsafe impl Send for Context {}

pub(super) type RejectionHook = Box<dyn FnMut(&mut Context, Exception) + Send>;

/// What the API keeps for an engine.
#[derive(Default, Trace)]
#[trace(name = "Host")]
pub(super) struct Host {
    pub roots: Roots,
    /// An operation is under way, so another is part of it.
    pub is_entered: bool,
    #[trace(plain)]
    pub time_limit: Option<Duration>,
    #[trace(plain)]
    pub deadline: Option<Instant>,
    /// It has had a time limit or a deadline. Until then, an operation need look at neither.
    pub is_timed: bool,
    /// Where the last script that was stopped had got to.
    #[trace(plain)]
    pub stopped_frames: Vec<CallSite>,
    /// A panic of the host's, on its way through the frames as a termination.
    #[trace(plain)]
    panic: Option<Box<dyn Any + Send>>,
    #[trace(plain)]
    pub loader: Option<SharedLoader>,
    #[trace(plain)]
    pub on_unhandled_rejection: Option<RejectionHook>,
    /// The bytes copied so far for the container that is being converted.
    pub copied: Option<usize>,
    /// How many conversions of objects are under way, one inside another.
    pub conversions: usize,
    #[trace(plain)]
    pub run: Option<Box<Run>>,
    #[trace(plain)]
    pub calls: Calls,
    /// The futures of those calls.
    #[trace(plain)]
    pub futures: Option<Futures>,
    /// Wakes a run that is waiting for them.
    #[trace(plain)]
    pub on_cancel: Arc<AtomicWaker>,
    /// See [`Context::data`].
    #[trace(plain)]
    pub data: Vec<Box<dyn Any + Send>>,
    /// The `Origin` of the host functions that are being made.
    #[trace(plain)]
    pub origin: Option<Value>,
    #[trace(plain)]
    pub named_roots: FxHashMap<String, Value>,
    #[trace(plain)]
    pub libraries: super::snapshot::Libraries,
}

impl State for Host {}

/// The module loader. A clone lets it be called, and even call itself, while the engine is borrowed.
#[derive(Clone)]
pub(super) struct SharedLoader(pub Rc<dyn ModuleLoader>);

// SAFETY: a loader is `Send`. A clone lasts only for a call of it, during which the engine cannot move.
#[allow(unsafe_code)]
unsafe impl Send for SharedLoader {}

/// Ends the outermost operation, even if the host panics in it.
struct Entered<'a>(&'a mut Context);

impl Drop for Entered<'_> {
    #[inline]
    fn drop(&mut self) {
        let host = self.0.host();
        (host.is_entered, host.copied, host.conversions) = (false, None, 0);
        self.0.vm().stop.deadline = None;
        self.0.vm().forget_nesting();
    }
}

impl Context {
    /// The global object.
    pub fn globals(&mut self) -> Object {
        let global = self.vm().realm().global;
        Object(self.root(global))
    }

    /// Reads a property of the global object. A script's `let`, `const` and `class` names are not among those:
    /// [`eval`](Self::eval) reads them.
    pub fn global<T: FromJs>(&mut self, name: &str) -> Result<T> {
        self.globals().get(self, name)
    }

    /// Sets a property of the global object.
    pub fn set_global(&mut self, name: &str, value: impl IntoJs) -> Result<()> {
        self.globals().set(self, name, value)
    }

    /// Runs the promise jobs that a failed operation has left behind.
    pub fn run_jobs(&mut self) -> Result<()> {
        self.operate(|_| Ok(Value::UNDEFINED))
    }

    /// Frees all that is unreachable now, and drops the host's data in it.
    pub fn collect_garbage(&mut self) -> Result<()> {
        self.attempt(|vm| vm.collect_garbage(&[]))
    }

    /// Spends about `time` on collection, and returns whether more is left to do. It may take a millisecond or two longer.
    ///
    /// Collection needs no help, and makes only short pauses. But a host that calls this between frames takes that work out
    /// of its scripts, and one that calls it when idle gets back the memory that they have dropped.
    pub fn collect_garbage_for(&mut self, time: Duration) -> Result<bool> {
        self.attempt(|vm| vm.collect_until(Instant::now().checked_add(time)))
    }

    /// The bytes that count toward the memory limit, garbage included.
    pub fn memory_used(&self) -> usize {
        self.0[0].used_bytes()
    }

    /// How many collections there have been.
    pub fn collection_count(&self) -> u64 {
        self.0[0].collections
    }

    /// The fuel that is left, or `None` if it is not limited.
    pub fn fuel(&self) -> Option<u64> {
        self.0[0].fuel()
    }

    /// Bounds the work that scripts may do from now on. A call or a round of a loop takes one unit, and a built-in
    /// takes a like amount for its work. The same release always charges the same. Running out gives
    /// [`Error::OutOfFuel`].
    pub fn set_fuel(&mut self, fuel: Option<u64>) {
        self.vm().set_fuel(fuel);
    }

    /// Bounds the wall time of each later operation, with the jobs that it runs. Passing it gives [`Error::Timeout`].
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.host().time_limit = limit;
        self.host().is_timed |= limit.is_some();
    }

    /// Sets a time by which all operations must have ended, until it is changed. Unlike the time limit, it runs on while a
    /// run is paused or waits for a future. Passing it gives [`Error::Timeout`].
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.host().deadline = deadline;
        self.host().is_timed |= deadline.is_some();
    }

    /// A way for another thread to stop this engine's scripts.
    pub fn cancel_handle(&self) -> CancelHandle {
        let (flag, waker) = (&self.0[0].stop.cancel, &self.shared_host().on_cancel);
        CancelHandle { flag: flag.clone(), waker: waker.clone() }
    }
}

impl Context {
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn of(vm: &mut Vm) -> &mut Context {
        // SAFETY: it is a transparent wrapper.
        unsafe { &mut *(std::ptr::from_mut(std::slice::from_mut(vm)) as *mut Context) }
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn shared(vm: &Vm) -> &Context {
        // SAFETY: it is a transparent wrapper.
        unsafe { &*(std::ptr::from_ref(std::slice::from_ref(vm)) as *const Context) }
    }

    #[inline(always)]
    pub(crate) fn vm(&mut self) -> &mut Vm {
        &mut self.0[0]
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn host(&mut self) -> &mut Host {
        // SAFETY: `Builder::build` makes every engine, and gives it a `Host`.
        unsafe { &mut *std::ptr::from_mut(&mut *self.vm().host).cast() }
    }

    #[allow(unsafe_code)]
    pub(super) fn shared_host(&self) -> &Host {
        // SAFETY: as above.
        unsafe { &*std::ptr::from_ref(&*self.0[0].host).cast() }
    }

    /// Runs `work` under the time limit. Only the outermost operation is told so.
    #[inline]
    pub(super) fn enter<T>(
        &mut self,
        work: impl FnOnce(&mut Context, bool) -> Result<T>,
    ) -> Result<T> {
        let host = self.host();
        if std::mem::replace(&mut host.is_entered, true) {
            // A module loader or a conversion may come back here without end, and with no script in between.
            return self.attempt(|vm| vm.nest(|vm| work(Context::of(vm), false))).flatten();
        }
        if host.is_timed {
            let end = host.time_limit.and_then(|limit| Instant::now().checked_add(limit));
            self.limit_time(end);
        } else {
            self.vm().set_deadline(None);
        }
        let entered = Entered(self);
        let result = work(entered.0, true);
        let vm = entered.0.vm();
        if !vm.rejections.is_empty() && !vm.has_jobs() && vm.depth() == 0 {
            entered.0.report_rejections();
        }
        result
    }

    /// Has the operation end at `end`, or at the host's deadline if that is sooner.
    #[inline]
    pub(super) fn limit_time(&mut self, end: Option<Instant>) {
        let sooner =
            self.host().deadline.map(|deadline| end.map_or(deadline, |end| end.min(deadline)));
        self.vm().set_deadline(sooner.or(end));
    }

    /// An operation that may run scripts: `work`, then the jobs, then the conversion of its result.
    #[inline]
    pub(super) fn operate<T: FromJs>(
        &mut self,
        work: impl FnOnce(&mut Context) -> Result<Value>,
    ) -> Result<T> {
        self.enter(|cx, is_outermost| {
            let value = work(cx)?;
            if is_outermost && (cx.vm().has_jobs() || !cx.vm().kept_objects.is_empty()) {
                cx.run_own_jobs()?;
            }
            if value.raw.is_object() { cx.convert_nested(value) } else { T::from_js(value, cx) }
        })
    }

    /// Runs the jobs, unless they are left to a run that can pause.
    pub(super) fn run_own_jobs(&mut self) -> Result<()> {
        if self.host().run.is_some() { Ok(()) } else { self.attempt(Vm::run_jobs) }
    }

    #[cold]
    fn report_rejections(&mut self) {
        let rejections = std::mem::take(&mut self.vm().rejections);
        let Some(mut hook) = self.host().on_unhandled_rejection.take() else { return };
        let promises =
            rejections.into_iter().filter_map(|promise| promise.downcast::<raw::Promise>());
        let vm = self.vm();
        let unhandled =
            promises.map(|promise| promise.get(vm)).filter(|promise| !promise.is_handled);
        let reasons: Vec<_> = unhandled.map(|promise| promise.result).collect();
        let reasons: Vec<_> = reasons.into_iter().map(|reason| self.root(reason)).collect();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            for reason in reasons {
                if let Ok(exception) = Exception::read(self, reason) {
                    hook(self, exception);
                }
            }
        }));
        self.host().on_unhandled_rejection = Some(hook);
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
    }

    /// Runs an operation of the engine, and gives its failure to the host.
    #[inline]
    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
        work(self.vm()).map_err(|thrown| self.failure(thrown))
    }

    /// The same, for an operation without side effects. If it is refused memory, it runs again after a collection.
    pub(super) fn allocate<T>(
        &mut self,
        mut work: impl FnMut(&mut Vm) -> JsResult<T>,
    ) -> Result<T> {
        self.attempt(|vm| {
            vm.safepoint(&[])?;
            work(vm).or_else(|thrown| {
                if !vm.was_refused() {
                    return Err(thrown);
                }
                vm.collect_garbage(&[])?;
                work(vm)
            })
        })
    }

    /// A handle to something small and new. Only the next operation that can fail reports a limit.
    pub(super) fn create(&mut self, make: impl FnOnce(&mut Vm) -> raw::Value) -> Value {
        let value = make(self.vm());
        self.root(value)
    }

    #[cold]
    pub(super) fn failure(&mut self, thrown: Thrown) -> Error {
        let termination = match self.vm().take_failure(thrown) {
            Ok(exception) => {
                let exception = self.root(exception);
                return Exception::read(self, exception)
                    .map_or_else(|limit| limit, Error::Exception);
            }
            Err(termination) => termination,
        };
        self.stopped(termination)
    }

    pub(super) fn stopped(&mut self, termination: Termination) -> Error {
        let limit = match termination {
            Termination::Memory => Error::MemoryLimit,
            Termination::Timeout => Error::Timeout,
            Termination::Fuel => Error::OutOfFuel,
            Termination::Cancelled => Error::Cancelled,
        };
        // The next operation may start with a nested run, which would have to keep all the garbage that is there now.
        if self.vm().has_limit() {
            self.vm().request_major();
        }
        let panic = self.host().panic.take();
        // A termination stays pending while it has outer runs to end. Each of those adds the realms of its frames.
        let vm = self.vm();
        if vm.termination().is_none() {
            let interruption = vm.take_interruption();
            let frames = interruption.sites.iter().map(|site| CallSite::read(vm, site)).collect();
            self.host().stopped_frames = frames;
            self.forget_work(&interruption.realms, limit.clone());
        }
        panic.map_or(limit, |panic| resume_unwind(panic))
    }

    /// Drops all that the `stopped` realms have left to be done later. A run that they are part of will fail with `reason`.
    pub(super) fn forget_work(&mut self, stopped: &[Record<raw::Realm>], reason: Error) {
        let vm = self.vm();
        let survivors = vm.drop_jobs_of(stopped);
        crate::builtins::atomics::forget_async_waiters(vm, &survivors);
        stopped.iter().for_each(|&realm| vm.in_realm(realm, Module::abandon_loading));
        let has_frames = vm.realms_of_frames(0).iter().any(|realm| stopped.contains(realm));
        if let Some(run) = &mut self.host().run
            && (has_frames || stopped.iter().any(|realm| realm.internal() == run.realm.raw))
        {
            run.stage = Stage::Stopped(reason);
        }
        future::retain(self, &survivors);
    }

    /// Runs the host's code for the engine. An error is thrown, and a panic ends the run, to go on where that began.
    #[inline]
    pub(super) fn call_host<T>(
        vm: &mut Vm,
        work: impl FnOnce(&mut Context) -> Result<T>,
    ) -> JsResult<T> {
        let cx = Context::of(vm);
        let outcome = catch_unwind(AssertUnwindSafe(|| work(cx).map_err(|error| error.throw(cx))));
        let outcome = outcome.unwrap_or_else(|panic| {
            cx.host().panic = Some(panic);
            Err(cx.vm().terminate(Termination::Cancelled))
        });
        // The host cannot catch a limit either.
        vm.termination().map_or(outcome, |termination| Err(vm.terminate(termination)))
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Context").finish_non_exhaustive()
    }
}
