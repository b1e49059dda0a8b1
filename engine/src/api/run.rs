//! Runs that can pause: for a slice of fuel at a time, or while a future is pending.
//!
//! An engine has at most one, since its frames stay on the engine's own stack.

use super::arguments::List;
use super::raw::{self, JsResult, PromiseState, Trace, Vm};
use super::{Context, Engine, Error, FromJs, Function, IntoArgs, Promise, Result, Script, Value};
use super::{Rest, SnapshotError, future};
use crate::snapshot::Saved;
use crate::system::Instant;
use std::task::{self, Waker};
use std::time::Duration;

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
    /// It pauses once the engine has used more fuel than this.
    slice_end: u64,
}

/// What a run does when nothing is left to run.
#[derive(Clone, Copy)]
enum Patience<'a> {
    /// It waits for its result to settle, and has futures wake this.
    Waits(&'a Waker),
    Ends,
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

/// A run as a snapshot has it. Its time limit starts afresh.
#[derive(Trace, Saved)]
pub struct SavedRun {
    stage: SavedStage,
    realm: raw::Value,
    result: Option<raw::Value>,
}

#[derive(Trace, Saved)]
enum SavedStage {
    Call { callee: raw::Value, this: raw::Value, arguments: Vec<raw::Value> },
    Returning(raw::Value),
    Throwing(raw::Value),
    Blocked,
    Jobs,
}

impl SavedRun {
    pub(super) fn of(run: &Run) -> Result<SavedRun> {
        let stage = match &run.stage {
            Stage::Call(callee, this, arguments) => {
                let arguments = arguments.values().to_vec();
                SavedStage::Call { callee: callee.raw, this: this.raw, arguments }
            }
            Stage::Frames(Ok(value)) => SavedStage::Returning(value.raw),
            Stage::Frames(Err(exception)) => SavedStage::Throwing(exception.raw),
            Stage::Blocked => SavedStage::Blocked,
            Stage::Jobs => SavedStage::Jobs,
            Stage::Stopped(reason) => {
                let what = format!("a run that has been ended ({reason})");
                return Err(SnapshotError::Unsaveable { what, path: "the engine".into() }.into());
            }
        };
        Ok(SavedRun { stage, realm: run.realm.raw, result: run.result.as_ref().map(|it| it.raw) })
    }

    pub(super) fn restore(self, cx: &mut Context) -> Result<Box<Run>> {
        let (realm, result) = (cx.root(self.realm), self.result.map(|result| cx.root(result)));
        let stage = match self.stage {
            SavedStage::Call { callee, this, arguments } => {
                let arguments = Rest(Vec::from_iter(arguments.into_iter().map(|it| cx.root(it))));
                Stage::Call(cx.root(callee), cx.root(this), List::of(cx, arguments)?.into())
            }
            SavedStage::Returning(value) => Stage::Frames(Ok(cx.root(value))),
            SavedStage::Throwing(exception) => Stage::Frames(Err(cx.root(exception))),
            SavedStage::Blocked => Stage::Blocked,
            SavedStage::Jobs => Stage::Jobs,
        };
        Ok(Box::new(Run { stage, realm, result, time_left: cx.host().time_limit, slice_end: 0 }))
    }
}

impl Context {
    /// Whether a run has been [started](Self::start) or restored, and is not over.
    pub fn has_run(&self) -> bool {
        self.shared_host().run.is_some()
    }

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
        host.run =
            Some(Box::new(Run { stage, realm, result, time_left: host.time_limit, slice_end: 0 }));
        Ok(())
    }

    /// Has the [`Engine::resume`] that is under way, if any, pause as soon as it can. It is for a host function that takes
    /// long, and uses no fuel.
    pub fn end_slice(&mut self) {
        self.host().run.iter_mut().for_each(|run| run.slice_end = 0);
        self.vm().end_slice();
    }

    pub(super) fn run_state(&mut self) -> &mut Run {
        self.host().run.as_mut().expect("a run has been started")
    }

    /// Runs until it is over, has used `fuel`, or has to wait.
    fn advance(&mut self, fuel: u64, patience: Patience<'_>) -> Result<Progress<Value>> {
        self.run_state().slice_end = self.vm().fuel_used().saturating_add(fuel);
        loop {
            if let Err(thrown) = self.vm().check_stop() {
                // No frame is unwound, so the engine cannot tell whose run this is.
                let realm = raw::Record::from_internal(self.run_state().realm.raw);
                self.vm().note_idle_interruption(realm.expect("the handle is a realm's"));
                return Err(self.failure(thrown));
            }
            let fuel = self.run_state().slice_end.saturating_sub(self.vm().fuel_used());
            let stage = std::mem::replace(&mut self.run_state().stage, Stage::Jobs);
            let has_paused = match stage {
                Stage::Stopped(limit) => return Err(limit),
                Stage::Call(callee, this, arguments) => self.run_call(fuel, patience, |vm| {
                    vm.call_from_host(callee.raw, this.raw, arguments.values())
                })?,
                Stage::Frames(outcome) => {
                    let raw = outcome.as_ref().map(|value| value.raw).map_err(|value| value.raw);
                    if self.vm().has_paused_job() {
                        self.slice(fuel, |vm| vm.resume_job(raw))?.is_none()
                    } else {
                        self.run_call(fuel, patience, |vm| vm.resume_frames(raw))?
                    }
                }
                Stage::Jobs if self.vm().has_jobs() => self.slice(fuel, run_due_jobs)?.is_none(),
                Stage::Jobs | Stage::Blocked => {
                    if matches!(stage, Stage::Blocked) {
                        self.run_state().stage = stage;
                    } else if let Some(result) = self.final_result(patience)? {
                        return Ok(Progress::Done(result));
                    }
                    let waker =
                        if let Patience::Waits(waker) = patience { waker } else { Waker::noop() };
                    if !future::settle_next(self, &mut task::Context::from_waker(waker))? {
                        return Ok(Progress::Waiting);
                    }
                    false
                }
            };
            match &mut self.run_state().stage {
                stage @ Stage::Jobs if has_paused => *stage = Stage::Frames(Ok(Value::UNDEFINED)),
                _ => {}
            }
            if self.vm().fuel_used() > self.run_state().slice_end {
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
        patience: Patience<'_>,
        work: impl FnOnce(&mut Vm) -> JsResult<raw::Value>,
    ) -> Result<bool> {
        let Some(result) = self.slice(fuel, work)? else { return Ok(true) };
        if let (Some(promise), Patience::Waits(_)) = (result.downcast::<raw::Promise>(), patience) {
            promise.get_mut(self.vm()).is_handled = true;
        }
        self.run_state().result = Some(self.root(result));
        Ok(false)
    }

    /// The result of a run that has no frames or jobs, unless it has more to wait for.
    fn final_result(&mut self, patience: Patience<'_>) -> Result<Option<Value>> {
        self.vm().kept_objects.clear();
        if let Patience::Ends = patience {
            return Ok(Some(self.run_state().result.clone().unwrap_or_default()));
        }
        let Some(result) = self.run_state().result.clone() else {
            return Ok(self.host().calls.is_empty().then_some(Value::UNDEFINED));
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

    /// Like [`resume`](Self::resume), for a host that polls the run itself: the futures of async host functions wake
    /// `waker`. Unlike [`finish`](Self::finish), it lets the host stop polling and [save](Self::save) the run.
    pub fn resume_with<T: FromJs>(&mut self, fuel: u64, waker: &Waker) -> Result<Progress<T>> {
        self.resume_by(fuel, Patience::Waits(waker))
    }

    /// Like [`resume`](Self::resume), for a host with an event loop of its own: the run is over once its script and the jobs
    /// have run. A result that is a promise is given as it is, as [`Context::run`] gives it.
    pub fn resume_without_awaiting<T: FromJs>(&mut self, fuel: u64) -> Result<Progress<T>> {
        self.resume_by(fuel, Patience::Ends)
    }

    fn resume_by<T: FromJs>(&mut self, fuel: u64, patience: Patience<'_>) -> Result<Progress<T>> {
        let time_left = self.host().run.as_ref().ok_or(Error::NotStarted)?.time_left;
        let ending = Ending(self);
        let progress = ending.0.enter(|cx, _| {
            let deadline = time_left.and_then(|time| Instant::now().checked_add(time));
            cx.limit_time(deadline);
            let progress = cx.advance(fuel, patience)?;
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
