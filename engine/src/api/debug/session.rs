//! Stopping a script between statements.

use super::frame::{Frame, frames_from};
use crate::api::raw::{self, Coroutine, JsResult, State, Trace, Vm};
use crate::api::{Context, Location, Result, Value};

/// Decides where scripts stop, and what happens then. While one of its methods runs, scripts do not stop.
pub trait Debugger: Send + 'static {
    /// The script has stopped. It goes on until the step that this returns is over, or something else stops it. An
    /// error is thrown in it.
    fn stopped(
        &mut self,
        cx: &mut Context,
        reason: Reason,
        frames: Vec<Frame>,
    ) -> Result<Option<Step>>;

    /// Whether to stop before the statement at `location`, in the frame at `depth`.
    fn is_breakpoint(&mut self, location: &Location, depth: usize) -> bool {
        let _ = (location, depth);
        false
    }

    /// Whether [`is_breakpoint`](Self::is_breakpoint) is to be asked until the next stop. Scripts run many times as fast
    /// if it is not.
    fn has_breakpoints(&self) -> bool {
        true
    }

    /// Whether to stop at the next statement. It is asked every few microseconds.
    fn is_interrupted(&mut self) -> bool {
        false
    }

    /// Something is being thrown from these frames. It may yet be caught.
    fn thrown(&mut self, value: Value, frames: Vec<Frame>) {
        let _ = (value, frames);
    }
}

/// Why a script has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A step is over, or it was interrupted.
    Step,
    /// [`Debugger::is_breakpoint`] said so.
    Breakpoint,
    /// It has reached a `debugger` statement.
    Statement,
}

/// Where a step ends. A number is a [`Frame::depth`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Step {
    /// At the next statement.
    Into,
    /// At the next statement of that frame, across any `await`, or else of a caller.
    Over(usize),
    /// In the caller, once that frame has ended.
    Out(usize),
}

#[derive(Default, Trace)]
#[trace(name = "DebugSession")]
struct Session {
    /// `None` while it runs.
    #[trace(plain)]
    debugger: Option<Box<dyn Debugger>>,
    #[trace(plain)]
    step: Option<Step>,
    /// That of the frame which the step is about.
    coroutine: Option<raw::Instance<Coroutine>>,
    has_breakpoints: bool,
    /// It has just stopped before a `debugger` statement, which is not to stop it again.
    has_stopped_here: bool,
    /// What was thrown last, and from where. Without a debugger, only what is no error is noted.
    last_throw: Option<(raw::Value, raw::CallSite)>,
}

impl State for Session {}

/// Compiles all later code so that its variables can be seen.
pub fn keep_variables(cx: &mut Context) {
    cx.vm().limits.on_debugger = Some(at_debugger_statement);
}

/// Gives an [`Exception::location`](crate::Exception::location) also to what is thrown and is no error, such as a string.
/// The last such value is then kept alive.
pub fn track_throws(cx: &mut Context) {
    cx.vm().limits.on_throw = Some(note_throw);
}

/// Where `value` was thrown, if it is no error and was the last such value.
pub(in crate::api) fn throw_location(vm: &mut Vm, value: raw::Value) -> Option<Location> {
    vm.limits.on_throw.filter(|_| value.downcast::<raw::ErrorData>().is_none())?;
    let (_, site) = vm.state::<Session>().last_throw.filter(|throw| throw.0 == value)?;
    Some(Location::new(site.code()?.script()?.tables().source().clone(), site.source_offset()?))
}

/// Debugs what is compiled from now on. With [`Step::Into`] as its `first` step, it stops before the first statement.
pub fn attach(cx: &mut Context, debugger: impl Debugger, first: Option<Step>) {
    keep_variables(cx);
    let (vm, has_breakpoints) = (cx.vm(), debugger.has_breakpoints());
    *vm.state() = Session { debugger: Some(Box::new(debugger)), ..Session::default() };
    vm.limits.hook = Some(before_instruction);
    vm.limits.on_throw = Some(note_throw);
    resume(vm, first, has_breakpoints);
}

/// Drops the debugger, and ends [`keep_variables`]. Code that has been compiled keeps its variables.
pub fn detach(cx: &mut Context) {
    let vm = cx.vm();
    vm.state::<Session>().debugger = None;
    (vm.limits.hook, vm.limits.on_debugger, vm.limits.single_step) = (None, None, false);
}

fn resume(vm: &mut Vm, step: Option<Step>, has_breakpoints: bool) {
    let coroutine = match step {
        Some(Step::Over(depth) | Step::Out(depth)) => vm.coroutine_at(depth),
        _ => None,
    };
    let session = vm.state::<Session>();
    (session.step, session.coroutine, session.has_breakpoints) = (step, coroutine, has_breakpoints);
    vm.limits.single_step = step.is_some() || has_breakpoints;
}

fn before_instruction(vm: &mut Vm) -> JsResult<()> {
    let (code, depth) = (vm.user_code(), vm.depth());
    let statement = code.and_then(|code| vm.next_statement(code));
    let step = current_step(vm);
    let session = vm.state::<Session>();
    let Some(mut debugger) = session.debugger.take() else { return Ok(()) };
    session.has_stopped_here = false;
    let (script, has_breakpoints) = (code.and_then(|code| code.script()), session.has_breakpoints);
    let location = script
        .zip(statement)
        .map(|(script, offset)| Location::new(script.tables().source().clone(), offset));
    let answers = Context::call_host(vm, |_| {
        let place = location.as_ref().filter(|_| has_breakpoints);
        Ok((
            debugger.is_interrupted(),
            place.is_some_and(|place| debugger.is_breakpoint(place, depth)),
        ))
    });
    vm.state::<Session>().debugger = Some(debugger);
    let (is_interrupted, is_breakpoint) = answers?;
    if is_interrupted && !is_breakpoint {
        resume(vm, Some(Step::Into), false);
        return Ok(());
    } else if script.is_none() {
        return Ok(());
    }
    let is_over = match step {
        None => false,
        Some(Step::Into) => statement.is_some(),
        Some(Step::Over(frame)) => statement.is_some() && depth <= frame,
        Some(Step::Out(frame)) => depth < frame,
    };
    match (is_breakpoint, is_over) {
        (true, _) => stop(vm, Reason::Breakpoint, location),
        (_, true) => stop(vm, Reason::Step, location),
        _ => Ok(()),
    }
}

/// The step as it applies now: none while its frame awaits, and at whatever depth that has been resumed.
fn current_step(vm: &mut Vm) -> Option<Step> {
    let (depth, running) = (vm.depth(), vm.coroutine_at(vm.depth()));
    let session = vm.state::<Session>();
    if running.is_some()
        && running == session.coroutine
        && let Some(Step::Over(frame) | Step::Out(frame)) = &mut session.step
    {
        *frame = depth;
    }
    let (step, coroutine) = (session.step, session.coroutine);
    if coroutine.is_some_and(|coroutine| coroutine.get(vm).is_awaiting()) {
        return None;
    }
    // A job called the frame, which has now ended: whatever runs next is as good as its caller.
    let has_ended = coroutine.is_some_and(|coroutine| coroutine.get(vm).has_ended_after_await());
    if has_ended { Some(Step::Into) } else { step }
}

fn at_debugger_statement(vm: &mut Vm) -> JsResult<()> {
    let has_stopped = std::mem::take(&mut vm.state::<Session>().has_stopped_here);
    if has_stopped { Ok(()) } else { stop(vm, Reason::Statement, None) }
}

/// `ahead` is the statement that the top frame is about to begin.
fn stop(vm: &mut Vm, reason: Reason, ahead: Option<Location>) -> JsResult<()> {
    let Some(mut debugger) = vm.state::<Session>().debugger.take() else { return Ok(()) };
    vm.limits.single_step = false;
    let has_stopped_here = ahead.is_some() && vm.is_before_debugger_statement();
    let mut has_breakpoints = false;
    let outcome = Context::call_host(vm, |cx| {
        let frames = frames_from(cx, ahead);
        let step = debugger.stopped(cx, reason, frames);
        has_breakpoints = debugger.has_breakpoints();
        step
    });
    if vm.limits.hook.is_none() {
        // It has detached itself.
        return outcome.map(drop);
    }
    let session = vm.state::<Session>();
    (session.debugger, session.has_stopped_here) = (Some(debugger), has_stopped_here);
    resume(vm, outcome.unwrap_or(None), has_breakpoints);
    outcome.map(drop)
}

fn is_throw_statement(site: &raw::CallSite) -> bool {
    let place = site.code().and_then(|code| code.script()).zip(site.source_offset());
    place.is_some_and(|(script, offset)| {
        let unit = |at| script.tables().source().text.get(offset as usize + at);
        (0..).zip(*b"throw").all(|(at, letter)| unit(at) == Some(letter.into()))
    })
}

fn note_throw(vm: &mut Vm, value: raw::Value) {
    if vm.limits.on_debugger.is_none() && value.downcast::<raw::ErrorData>().is_some() {
        return;
    }
    let Some(site) = vm.call_sites().find(|site| site.code().is_some()) else { return };
    let session = vm.state::<Session>();
    // A `finally` block, a loop over an iterator and a built-in throw again what passes through them.
    if session.last_throw.is_some_and(|throw| throw.0 == value) && !is_throw_statement(&site) {
        return;
    }
    session.last_throw = Some((value, site));
    if let Some(mut debugger) = session.debugger.take() {
        // A panic leaves a termination, which the next check finds.
        let _ = Context::call_host(vm, |cx| {
            debugger.thrown(cx.root(value), frames_from(cx, None));
            Ok(())
        });
        vm.expire_countdown();
        vm.state::<Session>().debugger = Some(debugger);
    }
}
