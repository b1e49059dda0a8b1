//! Stopping a script between statements, and looking into its frames.

use super::inspect::Contents;
use crate::api::raw::{self, Coroutine, ImportLink, JsResult, Record, State, Trace, Tracer, Vm};
use crate::api::{CallSite, Context, Location, Result, Script, Value};
use crate::bytecode::{FunctionId, ScopeId};
use cairn_syntax::{BindingKind, Goal, OuterScopes, ScopeKind, Source, Storage, Tree};
use std::sync::Arc;

/// Decides where scripts stop, and what happens then. While one of its methods runs, scripts do not stop.
pub trait Debugger: Send + 'static {
    /// Whether to stop before the statement at `location`, in the frame at `depth`. It is asked only after
    /// [`Resume::has_breakpoints`].
    fn is_breakpoint(&mut self, location: &Location, depth: usize) -> bool;

    /// Whether to stop at the next statement. It is asked every few microseconds.
    fn is_interrupted(&mut self) -> bool;

    /// The script has stopped. An error ends it.
    fn stopped(&mut self, cx: &mut Context, reason: Reason, frames: Vec<Frame>) -> Result<Resume>;

    /// Something is being thrown from these frames. It may yet be caught.
    fn thrown(&mut self, value: Value, frames: Vec<Frame>);
}

/// Why a script has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A step is over, or it was interrupted.
    Step,
    /// [`Debugger::is_breakpoint`] said so.
    Breakpoint,
    /// It has reached a `debugger` statement.
    Statement,
}

/// How a script goes on.
#[derive(Clone, Copy, Debug)]
pub struct Resume {
    /// Where it stops, if nothing stops it sooner.
    pub step: Option<Step>,
    /// Every statement is to be checked, which is slow.
    pub has_breakpoints: bool,
}

/// Where a step ends. A number is a [`Frame::depth`].
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// At the next statement.
    Into,
    /// At the next statement of that frame, across any `await`, or else of a caller.
    Over(usize),
    /// In the caller, once that frame has ended.
    Out(usize),
}

/// The frames beyond this many are left out.
pub const MAX_FRAMES: usize = 200;

#[derive(Default)]
struct Session {
    /// `None` while it runs.
    debugger: Option<Box<dyn Debugger>>,
    step: Option<Step>,
    /// That of the frame which the step is about.
    coroutine: Option<raw::Instance<Coroutine>>,
    has_breakpoints: bool,
    /// It has just stopped before a `debugger` statement, which is not to stop it again.
    has_stopped_here: bool,
    /// What was thrown last, and from where. Without a debugger, only what is no error is noted.
    last_throw: Option<(raw::Value, Location)>,
}

impl Trace for Session {
    fn trace(&self, tracer: &mut Tracer) {
        self.coroutine.trace(tracer);
        self.last_throw.as_ref().map(|throw| throw.0).trace(tracer);
    }
}

impl State for Session {}

/// Debugs what is compiled from now on, and stops before its first statement.
pub fn attach(cx: &mut Context, debugger: impl Debugger) {
    let vm = cx.vm();
    *vm.state() = Session { debugger: Some(Box::new(debugger)), ..Session::default() };
    vm.limits.hook = Some(before_instruction);
    vm.limits.on_debugger = Some(at_debugger_statement);
    vm.limits.on_throw = Some(note_throw);
    resume(vm, Resume { step: Some(Step::Into), has_breakpoints: false });
}

/// Lets scripts run freely again.
pub fn detach(cx: &mut Context) {
    let vm = cx.vm();
    vm.state::<Session>().debugger = None;
    (vm.limits.hook, vm.limits.on_debugger, vm.limits.single_step) = (None, None, false);
}

/// Has [`throw_location`] work.
pub fn track_throws(cx: &mut Context) {
    cx.vm().limits.on_throw = Some(note_throw);
}

/// Where a value that is no error, and so has no stack, was thrown, if it was the last such value.
pub fn throw_location(cx: &mut Context, value: &Value) -> Option<Location> {
    let value = cx.unroot(value).ok()?;
    cx.vm()
        .state::<Session>()
        .last_throw
        .clone()
        .filter(|throw| throw.0 == value)
        .map(|throw| throw.1)
}

/// The lines on which a script has statements to stop at, in no order.
pub fn statement_lines(script: &Script) -> impl Iterator<Item = u32> {
    let functions = (0..script.0.tree.functions().len()).map(FunctionId::from_index);
    let statements =
        functions.filter_map(|id| script.0.unit(id).ok()).flat_map(|unit| &unit.statements);
    statements.map(|statement| script.0.tree.source().location(statement.offset).line)
}

/// Another line of the source that `location` is in.
pub fn source_line(location: &Location, line: u32) -> Option<String> {
    location.source().line_text(line).map(|text| text.to_string())
}

fn resume(vm: &mut Vm, Resume { step, has_breakpoints }: Resume) {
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
    let Some(debugger) = &mut session.debugger else { return Ok(()) };
    if debugger.is_interrupted() {
        resume(vm, Resume { step: Some(Step::Into), has_breakpoints: false });
        return Ok(());
    }
    let Some(script) = code.and_then(|code| code.script()) else { return Ok(()) };
    let location = statement.map(|offset| Location::new(script.tree().source().clone(), offset));
    let is_breakpoint = session.has_breakpoints
        && location.as_ref().is_some_and(|location| debugger.is_breakpoint(location, depth));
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
    let outcome = Context::call_host(vm, |cx| {
        let frames = frames(cx, ahead);
        debugger.stopped(cx, reason, frames)
    });
    let session = vm.state::<Session>();
    (session.debugger, session.has_stopped_here) = (Some(debugger), has_stopped_here);
    outcome.map(|how| resume(vm, how))
}

fn note_throw(vm: &mut Vm, value: raw::Value) {
    if vm.limits.on_debugger.is_none() && value.downcast::<raw::ErrorData>().is_some() {
        return;
    }
    let place =
        |site: raw::CallSite| Some((site.code()?.script()?.tree().source(), site.source_offset()?));
    let Some((source, offset)) = vm.call_sites().find_map(place) else { return };
    // A `finally` block, a loop over an iterator and a built-in throw again what passes through them.
    let is_throw = (0..)
        .zip(*b"throw")
        .all(|(at, letter)| source.text.get(offset as usize + at) == Some(letter.into()));
    let (location, session) = (Location::new(source.clone(), offset), vm.state::<Session>());
    if !is_throw && session.last_throw.as_ref().is_some_and(|throw| throw.0 == value) {
        return;
    }
    session.last_throw = Some((value, location));
    if let Some(mut debugger) = session.debugger.take() {
        let cx = Context::of(vm);
        debugger.thrown(cx.root(value), frames(cx, None));
        vm.state::<Session>().debugger = Some(debugger);
    }
}

fn frames(cx: &mut Context, mut ahead: Option<Location>) -> Vec<Frame> {
    let sites: Vec<_> = cx.vm().call_sites().take(MAX_FRAMES).collect();
    let frame = |site: raw::CallSite| {
        let (call, ahead) = (CallSite::read(cx.vm(), &site), ahead.take());
        let scope = cx.vm().scope_at(&site, ahead.is_some());
        let scopes =
            site.code().and_then(|code| code.script()).zip(scope).map(|(script, (id, heap))| {
                Scopes {
                    tree: script.program.tree.clone(),
                    id,
                    heap: heap.map_or(Value::UNDEFINED, |heap| cx.root(heap.internal())),
                }
            });
        Frame { location: ahead.or(call.location().cloned()), call, depth: site.depth, scopes }
    };
    sites.into_iter().map(frame).collect()
}

/// A call, with its variables. It stays usable after the call has ended.
#[derive(Clone)]
pub struct Frame {
    /// What was called, and how.
    pub call: CallSite,
    /// Where it is. `None` for a built-in.
    pub location: Option<Location>,
    /// It is greater than its callers'.
    pub depth: usize,
    scopes: Option<Scopes>,
}

#[derive(Clone)]
struct Scopes {
    tree: Arc<Tree>,
    id: ScopeId,
    heap: Value,
}

/// A variable that a frame can see.
#[derive(Clone, Debug)]
pub struct Variable {
    /// It may be `this`.
    pub name: String,
    /// What it holds now.
    pub contents: Contents,
    /// It is the frame's own, rather than that of a function or module around it.
    pub is_local: bool,
}

impl Frame {
    /// From the innermost scope outward, without those that are shadowed, and without globals.
    pub fn variables(&self, cx: &mut Context) -> Result<Vec<Variable>> {
        let Some(Scopes { tree, id, heap }) = &self.scopes else { return Ok(Vec::new()) };
        let (mut heap, mut variables) =
            (raw::Scope::from_internal(cx.unroot(heap)?), Vec::<Variable>::new());
        let scopes = std::iter::successors(Some(tree[*id]), |scope| Some(tree[scope.parent?]));
        for scope in scopes.filter(|scope| scope.slots > 0) {
            let Some(slots) = heap else { break };
            let is_top = matches!(scope.kind, ScopeKind::Script | ScopeKind::Module);
            for binding in tree[scope.bindings].iter().map(|&binding| tree[binding]) {
                let name = tree[binding.name].to_string();
                let is_named = match binding.kind {
                    BindingKind::This => !is_top,
                    kind => kind.is_variable() && kind != BindingKind::Arguments,
                };
                if let Storage::Slot(slot) = binding.storage
                    && is_named
                    && variables.iter().all(|variable| variable.name != name)
                {
                    let (contents, is_local) =
                        (contents(cx, slots.get(slot)), scope.function == tree[*id].function);
                    variables.push(Variable { name, contents, is_local });
                }
            }
            heap = slots.parent;
        }
        Ok(variables)
    }

    /// A script's top-level code has the variables that it declares as globals. These are their names.
    pub fn global_names(&self) -> Vec<String> {
        let Some(Scopes { tree, id, .. }) = &self.scopes else { return Vec::new() };
        let top = tree.top_level();
        let names = top.lexicals.iter().map(|lexical| lexical.name).chain(top.vars.iter().copied());
        names
            .filter(|_| tree[*id].function == Some(tree.root()))
            .map(|name| tree[name].to_string())
            .collect()
    }

    /// Runs `code` as a direct `eval` there would. In a built-in's frame it sees only globals. A cancel ends this alone,
    /// with an exception.
    pub fn evaluate(&self, cx: &mut Context, code: &str) -> Result<Value> {
        let (goal, heap) = match &self.scopes {
            Some(scopes) => (
                Goal::DirectEval(OuterScopes::new(scopes.tree.clone(), scopes.id)),
                cx.unroot(&scopes.heap)?,
            ),
            None => (Goal::IndirectEval, raw::Value::UNDEFINED),
        };
        // No promise job runs.
        cx.enter(|cx, _| {
            let result = cx.attempt(|vm| {
                let program = vm.parse(Source::new("<debugger>", code), goal)?;
                let script = vm.new_script(program);
                let function =
                    vm.new_closure(script, script.tree().root(), raw::Scope::from_internal(heap));
                let result = vm.call_from_host(function.into(), script.realm.global.into(), &[]);
                result.map_err(|thrown| vm.soften_cancel(thrown))
            })?;
            Ok(cx.root(result))
        })
    }
}

/// What a slot of a heap scope stands for.
fn contents(cx: &mut Context, slot: raw::Value) -> Contents {
    let value =
        Record::<ImportLink>::from_internal(slot).map_or(slot, |link| link.scope.get(link.slot));
    value.present().map_or(Contents::Uninitialized, |value| Contents::Value(cx.root(value)))
}
