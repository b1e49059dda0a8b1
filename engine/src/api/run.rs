//! Runs that can pause: for a slice of fuel at a time, or while a future is pending.
//!
//! An engine has at most one, since its frames stay on the engine's own stack.

use super::arguments::List;
use super::future::{self, Settlement};
use super::raw::{self, JsResult, PromiseState, Vm};
use super::{Context, Engine, Error, FromJs, Function, IntoArgs, Promise, Result, Script, Value};
use std::task::{self, Poll, Waker};
use std::time::{Duration, Instant};

/// How far [`Engine::resume`] has brought a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub enum Progress<T> {
    /// It is over, with this result.
    Done(T),
    /// It has used its slice of fuel.
    Paused,
    /// It can do nothing until an async host function's future is ready, or the host settles a promise.
    Waiting,
}

pub(super) struct Run {
    pub stage: Stage,
    /// The realm of its function, or else the one that it was started in.
    pub realm: Value,
    /// What its call returned.
    result: Option<Value>,
    /// What its slices have left of the time limit.
    time_left: Option<Duration>,
}

pub(super) enum Stage {
    /// A callee, a receiver and arguments.
    Call(Value, Value, Box<List>),
    /// Its frames go on from where they are, or with the outcome of the host function that they wait in.
    Frames(Result<Value, Value>),
    /// Its frames wait in a host function.
    Blocked,
    Jobs,
    /// Another operation has passed this limit.
    Stopped(Error),
}

impl Context {
    /// Readies a run of `script` that can pause. [`Engine::resume`] or [`Engine::finish`] runs it. A module's imports
    /// are loaded now.
    ///
    /// An engine has one such run at a time: a second gives [`Error::Busy`].
    pub fn start(&mut self, script: &Script) -> Result<()> {
        self.enter(|cx, _| {
            let call = cx.attempt(|vm| script.entry(vm))?;
            cx.begin_entry(call)
        })
    }

    /// `call` is a callee, a receiver and two arguments.
    pub(super) fn begin_entry(&mut self, call: [raw::Value; 4]) -> Result<()> {
        let [callee, this, first, second] = call.map(|value| self.root(value));
        let arguments = List::of(self, (first, second))?;
        self.begin(Stage::Call(callee, this, arguments.into()), None)
    }

    /// Like [`start`](Self::start), for a call.
    pub fn start_call(&mut self, function: &Function, arguments: impl IntoArgs) -> Result<()> {
        self.unroot(function)?;
        let arguments = List::of(self, arguments)?;
        self.begin(Stage::Call(function.clone().into(), Value::UNDEFINED, arguments.into()), None)
    }

    pub(super) fn begin(&mut self, stage: Stage, result: Option<Value>) -> Result<()> {
        let callee =
            if let Stage::Call(callee, ..) = &stage { callee.raw } else { raw::Value::NULL };
        let realm = self.create(|vm| vm.own_realm(callee).unwrap_or(vm.realm()).internal());
        let host = self.host();
        if host.run.is_some() {
            return Err(Error::Busy);
        }
        host.run = Some(Box::new(Run { stage, realm, result, time_left: host.time_limit }));
        Ok(())
    }

    pub(super) fn run_state(&mut self) -> &mut Run {
        self.host().run.as_mut().expect("a run has been started")
    }

    /// Runs until it is over, has used `fuel`, or waits for something that will wake `waker`.
    fn advance(&mut self, fuel: u64, waker: &Waker) -> Result<Progress<Value>> {
        let end = self.vm().fuel_used().saturating_add(fuel);
        loop {
            if let Err(thrown) = self.vm().check_stop() {
                // No frame is unwound, so the engine cannot tell whose run this is.
                let realm = raw::Record::from_internal(self.run_state().realm.raw);
                self.vm().note_idle_interruption(realm.expect("the handle is a realm's"));
                return Err(self.failure(thrown));
            }
            let fuel = end.saturating_sub(self.vm().fuel_used());
            let stage = std::mem::replace(&mut self.run_state().stage, Stage::Jobs);
            let has_paused = match stage {
                Stage::Stopped(limit) => return Err(limit),
                Stage::Call(callee, this, arguments) => self.run_call(fuel, |vm| {
                    vm.call_from_host(callee.raw, this.raw, arguments.values())
                })?,
                Stage::Frames(outcome) => {
                    let raw = outcome.as_ref().map(|value| value.raw).map_err(|value| value.raw);
                    if self.vm().has_paused_job() {
                        self.slice(fuel, |vm| vm.resume_job(raw))?.is_none()
                    } else {
                        self.run_call(fuel, |vm| vm.resume_frames(raw))?
                    }
                }
                Stage::Jobs if self.vm().has_jobs() => self.slice(fuel, run_due_jobs)?.is_none(),
                Stage::Jobs | Stage::Blocked => {
                    if matches!(stage, Stage::Blocked) {
                        self.run_state().stage = stage;
                    } else if let Some(result) = self.final_result()? {
                        return Ok(Progress::Done(result));
                    }
                    match future::poll_next(self, &mut task::Context::from_waker(waker)) {
                        Poll::Ready(Some(settlement)) => Settlement::apply(settlement, self)?,
                        _ => return Ok(Progress::Waiting),
                    }
                    false
                }
            };
            match &mut self.run_state().stage {
                stage @ Stage::Jobs if has_paused => *stage = Stage::Frames(Ok(Value::UNDEFINED)),
                _ => {}
            }
            if self.vm().fuel_used() > end {
                return Ok(Progress::Paused);
            }
        }
    }

    fn slice<T>(
        &mut self,
        fuel: u64,
        work: impl FnOnce(&mut Vm) -> JsResult<T>,
    ) -> Result<Option<T>> {
        self.attempt(|vm| vm.run_slice(fuel, work))
    }

    /// Runs a slice of the call that the run began with. Returns whether it has paused.
    fn run_call(
        &mut self,
        fuel: u64,
        work: impl FnOnce(&mut Vm) -> JsResult<raw::Value>,
    ) -> Result<bool> {
        let Some(result) = self.slice(fuel, work)? else { return Ok(true) };
        if let Some(promise) = result.downcast::<raw::Promise>() {
            promise.get_mut(self.vm()).is_handled = true;
        }
        self.run_state().result = Some(self.root(result));
        Ok(false)
    }

    /// The result of a run that has no frames or jobs, unless it has more to wait for.
    fn final_result(&mut self) -> Result<Option<Value>> {
        self.vm().kept_objects.clear();
        let Some(result) = self.run_state().result.clone() else {
            return Ok((!future::is_any_pending(self)).then_some(Value::UNDEFINED));
        };
        match result.raw.downcast::<raw::Promise>().map(|promise| promise.get(self.vm()).state) {
            None => Ok(Some(result)),
            Some(PromiseState::Pending) => Ok(None),
            Some(_) => Promise::from_js(result, self)?.result(self).map(Some),
        }
    }
}

fn run_due_jobs(vm: &mut Vm) -> JsResult<()> {
    while vm.run_job()? && !vm.is_pause_due() {}
    Ok(())
}

/// Ends the run when it is dropped: by a failure, a panic, or with the future that drives it.
pub(super) struct Ending<'a>(pub &'a mut Engine);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.abandon();
    }
}

impl Engine {
    /// Takes the [started](Context::start) run further, by about `fuel` units of [fuel](Context::set_fuel). It is over
    /// when its script and the jobs have run, and, if its result is a promise, that has settled. An error ends it too.
    ///
    /// Between two calls the engine may move to another thread, and be used for anything else. Such operations run no
    /// jobs, and a limit that one of them passes in the run's realm ends the run. The time limit counts the run's slices together.
    ///
    /// A pause waits while Rust code is on the stack: until a built-in has returned, or a host function that calls back
    /// into a script. Regular expressions and `JSON.parse` make way for it. Fuel, time limits and cancelling do not wait.
    ///
    /// ```
    /// # use cairn::{Engine, Progress};
    /// let mut engine = Engine::new();
    /// let script = engine.compile("sum.js", "let sum = 0; for (let n = 1; n <= 5000; n++) sum += n; sum")?;
    /// engine.start(&script)?;
    /// assert_eq!(engine.resume::<i32>(3000)?, Progress::Paused);
    /// assert_eq!(engine.resume::<i32>(3000)?, Progress::Done(12_502_500));
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn resume<T: FromJs>(&mut self, fuel: u64) -> Result<Progress<T>> {
        self.resume_with(fuel, Waker::noop())
    }

    /// Ends the started run where it is, if there is one, as a limit would: no `finally` block runs, and if it was
    /// paused, its realm's jobs and futures are dropped.
    pub fn abandon(&mut self) {
        let Some(run) = self.host().run.take() else { return };
        if self.vm().depth() > 0 {
            self.vm().abandon_frames();
            let mut realms = self.vm().take_interruption().realms;
            realms.extend(raw::Record::from_internal(run.realm.raw));
            self.forget_work(&realms, Error::Cancelled);
        }
    }

    pub(super) fn resume_with<T: FromJs>(
        &mut self,
        fuel: u64,
        waker: &Waker,
    ) -> Result<Progress<T>> {
        let time_left = self.host().run.as_ref().ok_or(Error::NotStarted)?.time_left;
        let ending = Ending(self);
        let progress = ending.0.enter(|cx, _| {
            let deadline = time_left.and_then(|time| Instant::now().checked_add(time));
            cx.limit_time(deadline);
            let progress = cx.advance(fuel, waker)?;
            cx.run_state().time_left =
                deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            Ok(match progress {
                Progress::Done(result) => Progress::Done(T::from_js(result, cx)?),
                Progress::Paused => Progress::Paused,
                Progress::Waiting => Progress::Waiting,
            })
        })?;
        if !matches!(progress, Progress::Done(_)) {
            std::mem::forget(ending);
        }
        Ok(progress)
    }
}
