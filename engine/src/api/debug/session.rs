//! An attached debugger, and the hooks through which the interpreter reaches it.
//!
//! Code runs at full speed between traps (`vm/code/traps.rs`). [`set_traps`] alone decides where those are, from what
//! the breakpoints, the step and the origins each want.

use super::breakpoints::{self, Breakpoints};
use super::frame::{Frame, frames_from};
use super::origins::{self, Origins};
use super::steps::{self, Step, Stepping};
use super::throws::{self, Throws};
use crate::api::raw::{Code, DebugHooks, JsResult, Record, State, Trace, Vm};
use crate::api::{Context, Location, Result, Script, Value};
use crate::bytecode::Instr;
use crate::system::Instant;
use crate::value::Weak;
use rustc_hash::FxHashSet;

/// Decides what happens where scripts stop. While one of its methods runs, scripts do not stop.
pub trait Debugger: Send + 'static {
    /// The script has stopped. It goes on until the step that this returns is over, or something else stops it. An
    /// error is thrown in it, unless it has stopped at a throw. The time limit does not count the stop.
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

    /// Whether [`is_breakpoint`](Self::is_breakpoint) is to be asked before every statement until the next stop, which makes
    /// scripts many times slower. A debugger that uses [`set_breakpoint`](super::set_breakpoint) says no.
    fn has_breakpoints(&self) -> bool {
        true
    }

    /// Whether to stop at the next statement. It is asked every few microseconds.
    fn is_interrupted(&mut self) -> bool {
        false
    }

    /// Its turn to do anything else, such as answering a client. It comes every few microseconds, and before any code of
    /// the [`new_scripts`] runs. An error is thrown in the script.
    fn poll(&mut self, cx: &mut Context) -> Result<()> {
        let _ = cx;
        Ok(())
    }

    /// Something is being thrown from these frames. [`Settings::reported_throws`] says which throws it hears of.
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
    /// It has [reached a breakpoint](super::reached_breakpoints), or [`Debugger::is_breakpoint`] said so.
    Breakpoint,
    /// It has reached a `debugger` statement.
    Statement,
    /// It is throwing the [`thrown_value`](super::thrown_value), or rejecting a promise with that.
    #[non_exhaustive]
    Throw {
        /// A `catch` or a promise's handler is expected to get it.
        is_caught: bool,
        /// It rejects a promise on its way.
        is_rejection: bool,
    },
}

/// What a debugger wants of the engine. See [`configure`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The throws to stop at. By default, none.
    pub stopping_throws: Throws,
    /// Those that [`Debugger::thrown`] hears of. By default all, which makes a throw many times slower.
    pub reported_throws: Throws,
    /// Whether steps stop as in a browser: also just before a function returns, and after [`Step::Out`] not before the
    /// caller's next statement, call or return. By default, no.
    pub steps_like_browsers: bool,
    /// Whether [`origins`](super::origins()) are recorded. By default, no.
    pub records_origins: bool,
    /// Whether closures that are compiled from now on keep even the variables that they do not use, and calls the arguments
    /// that no parameter names. By default they do, which makes code slower.
    pub keeps_unused_variables: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            stopping_throws: Throws::None,
            reported_throws: Throws::All,
            steps_like_browsers: false,
            records_origins: false,
            keeps_unused_variables: true,
        }
    }
}

#[derive(Default, Trace)]
#[trace(name = "DebugSession")]
pub(super) struct Session {
    /// `None` while one of its methods runs.
    #[trace(plain)]
    debugger: Option<Box<dyn Debugger>>,
    #[trace(plain)]
    pub settings: Settings,
    /// Code is running on the debugger's behalf, and is not to stop.
    pub is_held: bool,
    /// What [`Debugger::has_breakpoints`] last said.
    asks_everywhere: bool,
    pub breakpoints: Breakpoints,
    pub stepping: Option<Stepping>,
    pub origins: Origins,
    /// All the debuggable code that has been linked.
    codes: Vec<Weak>,
    #[trace(plain)]
    new_scripts: Vec<Script>,
    /// The starts of the scripts that steps pass over.
    #[trace(plain)]
    skipped: FxHashSet<Location>,
    /// It has just stopped before the next instruction, so neither a trap on that nor its being a `debugger` statement is
    /// to stop it again.
    has_stopped_at_trap: bool,
    has_stopped_at_statement: bool,
}

impl State for Session {
    fn after_pruning(&mut self) {
        self.codes.retain(|code| !code.get().is_undefined());
    }
}

static HOOKS: DebugHooks =
    DebugHooks { at_statement, at_trap, after_link, before_rejection: throws::before_rejection };

/// Compiles all later code so that its variables can be seen.
pub fn keep_variables(cx: &mut Context) {
    let limits = &mut cx.vm().limits;
    (limits.parses_for_debugger, limits.keeps_unused_variables) = (true, true);
}

/// Debugs what is compiled from now on. With [`Step::Into`] as its `first` step, it stops before the first statement.
pub fn attach(cx: &mut Context, debugger: impl Debugger, first: Option<Step>) {
    detach(cx);
    keep_variables(cx);
    let (vm, asks_everywhere) = (cx.vm(), debugger.has_breakpoints());
    let session = vm.state::<Session>();
    session.debugger = Some(Box::new(debugger));
    session.asks_everywhere = asks_everywhere;
    vm.limits.hook = Some(at_check);
    vm.limits.debugger = Some(&HOOKS);
    vm.limits.on_throw = Some(throws::at_throw);
    set_all_traps(vm);
    steps::begin(vm, first);
}

/// Drops the debugger with its breakpoints and settings, and ends [`keep_variables`]. Code that has been compiled keeps
/// its variables.
pub fn detach(cx: &mut Context) {
    let vm = cx.vm();
    let session = vm.state::<Session>();
    *session = Session { codes: std::mem::take(&mut session.codes), ..Session::default() };
    vm.remove_traps();
    let limits = &mut vm.limits;
    (limits.hook, limits.debugger, limits.single_step) = (None, None, false);
    (limits.parses_for_debugger, limits.keeps_unused_variables) = (false, false);
    if limits.on_throw.take().is_some() {
        throws::track_throws(cx);
    }
}

/// Changes the attached debugger's settings.
pub fn configure(cx: &mut Context, change: impl FnOnce(&mut Settings)) {
    let vm = cx.vm();
    let settings = &mut vm.state::<Session>().settings;
    let recorded_origins = settings.records_origins;
    change(settings);
    let Settings { records_origins, keeps_unused_variables, .. } = *settings;
    vm.limits.keeps_unused_variables = keeps_unused_variables;
    if records_origins != recorded_origins {
        vm.state::<Session>().origins = Origins::default();
        set_all_traps(vm);
    }
}

/// Takes the debuggable scripts and modules whose code has begun to run since the last [`Debugger::poll`] returned. One may
/// come more than once.
pub fn new_scripts(cx: &mut Context) -> Vec<Script> {
    std::mem::take(&mut cx.vm().state::<Session>().new_scripts)
}

/// Sets whether a script is treated like a built-in: steps pass over it, and neither its `debugger` statements nor the
/// exceptions that it keeps to itself stop anything.
pub fn skip(cx: &mut Context, script: &Script, is_skipped: bool) {
    let (skipped, start) = (&mut cx.vm().state::<Session>().skipped, super::start(script));
    if is_skipped {
        skipped.insert(start)
    } else {
        skipped.remove(&start)
    };
}

pub(super) fn location(code: Record<Code>, offset: u32) -> Location {
    Location::new(code.tables().expect("it is linked").source().clone(), offset)
}

/// Whether it is debuggable, and not [skipped](skip).
pub(super) fn is_users(vm: &mut Vm, code: Record<Code>) -> bool {
    code.script().is_some_and(|script| script.program.is_debuggable())
        && !vm.state::<Session>().skipped.contains(&location(code, 0))
}

/// The offset of the statement that starts with this instruction.
pub(super) fn statement_at(code: Record<Code>, instruction: u32) -> Option<u32> {
    let statements = &code.unit().statements;
    let found = statements.binary_search_by_key(&instruction, |statement| statement.instruction);
    found.ok().map(|found| statements[found].offset)
}

/// Gives linked code the traps that are wanted now, and no others.
pub(super) fn set_traps(vm: &mut Vm, code: Record<Code>) {
    let (session, unit) = (vm.state::<Session>(), code.unit());
    let mut is_wanted = vec![false; unit.instructions.len()];
    let mut want = |instruction: u32| is_wanted[instruction as usize] = true;
    for statement in &unit.statements {
        if session.asks_everywhere || session.breakpoints.has(code, statement.offset) {
            want(statement.instruction);
        }
    }
    session.stepping.iter().for_each(|stepping| stepping.list_traps(code, &mut want));
    if session.settings.records_origins && !session.origins.is_resting(code) {
        origins::list_traps(code, &mut want);
    }
    let is_attached = vm.limits.debugger.is_some();
    (0..)
        .zip(is_wanted)
        .for_each(|(index, is_set)| vm.set_trap(code, index, is_set && is_attached));
}

/// The same for all the linked code that passes a test.
pub(super) fn set_traps_where(vm: &mut Vm, test: impl Fn(Record<Code>) -> bool) {
    let codes =
        vm.state::<Session>().codes.iter().filter_map(|code| Record::from_internal(code.get()));
    for code in Vec::from_iter(codes.filter(|&code| test(code))) {
        set_traps(vm, code);
    }
}

fn set_all_traps(vm: &mut Vm) {
    set_traps_where(vm, |_| true);
}

/// Runs `work`, in which scripts neither stop nor go by single instructions.
pub fn without_stopping<T>(cx: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    let was_held = std::mem::replace(&mut cx.vm().state::<Session>().is_held, true);
    cx.vm().limits.single_step = false;
    let (result, vm) = (work(cx), cx.vm());
    let session = vm.state::<Session>();
    session.is_held = was_held;
    // One instruction is enough for the step to find out whether it needs more.
    vm.limits.single_step = !was_held && session.stepping.is_some();
    result
}

/// Calls the debugger. Gives the default if it has detached itself.
pub(super) fn ask<T: Default>(
    vm: &mut Vm,
    work: impl FnOnce(&mut dyn Debugger, &mut Context) -> Result<T>,
) -> JsResult<T> {
    let Some(mut debugger) = vm.state::<Session>().debugger.take() else { return Ok(T::default()) };
    let outcome = without_stopping(Context::of(vm), |cx| {
        Context::call_host(cx.vm(), |cx| work(&mut *debugger, cx))
    });
    if vm.limits.debugger.is_some() {
        vm.state::<Session>().debugger.get_or_insert(debugger);
    }
    outcome
}

/// `ahead` is the place of the instruction that the top frame is about to begin.
pub(super) fn stop(vm: &mut Vm, reason: Reason, ahead: Option<Location>) -> JsResult<()> {
    steps::begin(vm, None);
    origins::end_rest(vm, true);
    let (deadline, began) = (vm.stop.deadline.take(), Instant::now());
    let outcome = ask(vm, |debugger, cx| {
        let frames = frames_from(cx, ahead);
        Ok((debugger.stopped(cx, reason, frames)?, debugger.has_breakpoints()))
    });
    Context::of(vm).limit_time(deadline.and_then(|end| end.checked_add(began.elapsed())));
    let ((step, asks_everywhere), session) = (outcome?, vm.state::<Session>());
    session.breakpoints.reached.clear();
    if std::mem::replace(&mut session.asks_everywhere, asks_everywhere) != asks_everywhere {
        set_all_traps(vm);
    }
    steps::begin(vm, step);
    Ok(())
}

fn poll(vm: &mut Vm) -> JsResult<()> {
    let is_interrupted =
        ask(vm, |debugger, cx| debugger.poll(cx).map(|()| debugger.is_interrupted()));
    vm.state::<Session>().new_scripts.clear();
    if is_interrupted? {
        steps::interrupt(vm);
    }
    Ok(())
}

/// Runs when the countdown has run out, and before each instruction while a step needs that.
fn at_check(vm: &mut Vm) -> JsResult<()> {
    if vm.state::<Session>().is_held {
        return Ok(());
    }
    origins::end_rest(vm, false);
    poll(vm)?;
    // A trap does the rest in its turn.
    if vm.trap_ahead().is_none() {
        let has_stopped = before_instruction(vm, vm.user_instruction())?;
        vm.state::<Session>().has_stopped_at_trap = has_stopped && vm.trap_ahead().is_some();
    }
    Ok(())
}

fn at_trap(vm: &mut Vm) -> JsResult<()> {
    let ((code, index), session) =
        (vm.trap_ahead().expect("it is at a trap"), vm.state::<Session>());
    if session.is_held {
        return vm.run_past_trap();
    }
    let records_origins = session.settings.records_origins;
    if !std::mem::take(&mut session.has_stopped_at_trap) {
        before_instruction(vm, Some((code, index)))?;
    }
    if records_origins { origins::run_and_record(vm, code, index) } else { vm.run_past_trap() }
}

/// Stops if a breakpoint or the step says so, and returns whether it has. `next` is `None` in a built-in.
fn before_instruction(vm: &mut Vm, next: Option<(Record<Code>, u32)>) -> JsResult<bool> {
    let mut reason = Reason::Step;
    let mut offset = steps::advance(vm, next);
    let Some((code, index)) = next else { return Ok(false) };
    if let Some(statement) = statement_at(code, index) {
        let (asks, depth) = (vm.state::<Session>().asks_everywhere, vm.depth());
        let is_asked_for =
            asks && ask(vm, |it, _| Ok(it.is_breakpoint(&location(code, statement), depth)))?;
        if breakpoints::reach(vm, code, statement)? || is_asked_for {
            (reason, offset) = (Reason::Breakpoint, Some(statement));
        }
    }
    let Some(offset) = offset else { return Ok(false) };
    stop(vm, reason, Some(location(code, offset)))?;
    let instr = code.unit().instructions[index as usize];
    vm.state::<Session>().has_stopped_at_statement = matches!(instr, Instr::Debugger { .. });
    steps::note_leaving(vm, instr);
    Ok(true)
}

fn at_statement(vm: &mut Vm) -> JsResult<()> {
    let session = vm.state::<Session>();
    let is_passed = session.is_held || std::mem::take(&mut session.has_stopped_at_statement);
    if is_passed || !vm.code_at(vm.depth()).is_some_and(|code| is_users(vm, code)) {
        return Ok(());
    }
    stop(vm, Reason::Statement, None)
}

fn after_link(vm: &mut Vm, code: Record<Code>) -> JsResult<()> {
    let Some(script) = code.script().filter(|script| script.program.is_debuggable()) else {
        return Ok(());
    };
    vm.state::<Session>().codes.push(Weak::new(code.internal()));
    set_traps(vm, code);
    // In a cycle of imports, a module's function can be called before its top level runs.
    let root = script.code(vm, script.tables().root());
    if code != root && root.is_linked() {
        return Ok(());
    }
    let session = vm.state::<Session>();
    session.new_scripts.push(Script(script.program.clone()));
    if session.is_held { Ok(()) } else { poll(vm) }
}
