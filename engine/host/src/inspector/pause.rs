//! Stops: telling the clients of one, and going on from it.

use super::client::{Client, DebuggerSettings};
use super::debugger::{self, BEFORE_ANY_SCRIPT, BEFORE_MAPPED_SCRIPT};
use super::describe::{Detail, Viewer};
use super::objects::{self, Held, Variables};
use super::protocol::{Call, Fault, Json, Reply, done, json, without_nulls};
use super::session::Session;
use super::stacks::Point;
use crate::debugging::{Breakpoint, Loaded, link_in, position};
use crate::web::SCHEME;
use cairn::debug::{self, Frame, Reason, ScopeKind, Step};
use cairn::{Context, Location, Result, Value};
use serde::Deserialize;
use std::sync::Arc;

/// The objects that describe a stop are in this group, which is released when the program goes on.
const GROUP: &str = "backtrace";

pub struct Pause {
    /// Tells its frames from those of other stops.
    id: u64,
    /// Those that have a script to show. There is at least one.
    frames: Vec<(Frame, Location)>,
    cause: Cause,
}

enum Cause {
    /// With their numbers. There are none at a `debugger` statement, at the start, and when a client has asked for a stop.
    Breakpoints(Vec<u32>),
    Step,
    Throw {
        value: Value,
        is_caught: bool,
        is_rejection: bool,
    },
    /// A script is about to run. This is the event's `data`.
    Script(Json),
}

/// How the program goes on from a stop.
#[derive(Default)]
pub struct Resumption {
    step: Option<Step>,
    /// The step is a client's request to stop anywhere.
    is_interruption: bool,
    /// Where the step must not end.
    skip_list: Vec<Range>,
    /// The number of a breakpoint that lasts until the next stop.
    destination: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Range {
    script_id: String,
    start: Point,
    end: Point,
}

/// Replaces the last one, and removes its breakpoint.
pub fn set_resumption(cx: &mut Context, session: &Session, resumption: Option<Resumption>) {
    let mut state = session.state.lock();
    let last = std::mem::replace(&mut state.resumption, resumption);
    if let Some(number) = last.and_then(|last| last.destination) {
        state.debuggee.remove_breakpoint(cx, number);
    }
}

/// The engine has stopped. It goes on at once unless some client wants to see that.
pub fn stopped(
    cx: &mut Context,
    session: &Arc<Session>,
    reason: Reason,
    frames: Vec<Frame>,
) -> Result<Option<Step>> {
    let mut state = session.state.lock();
    let is_start = state.debuggee.has_reached_start(cx);
    let reached = state.debuggee.reached_breakpoints(cx);
    let last = state.resumption.as_ref();
    let (step, is_interruption) = last.map_or((None, false), |it| (it.step, it.is_interruption));
    drop(state);
    let is_wanted = |settings: &mut DebuggerSettings| match reason {
        _ if settings.skips_pauses => false,
        Reason::Statement => !settings.ignores_breakpoints,
        Reason::Throw { is_caught: true, .. } => settings.stops_at_caught,
        Reason::Throw { is_caught: false, .. } => settings.stops_at_uncaught,
        _ => true,
    };
    if !session.clients().iter().any(|client| client.debugger(is_wanted) == Some(true)) {
        // Stopping has ended the step that was under way.
        return Ok(step.filter(|_| reason != Reason::Step));
    }
    let frames = visible(cx, session, frames);
    let Some((top, location)) = frames.first() else { return Ok(step) };
    let cause = match reason {
        Reason::Throw { is_caught, is_rejection, .. } => {
            Cause::Throw { value: debug::thrown_value(cx), is_caught, is_rejection }
        }
        Reason::Step if is_ignored(session, location) => return Ok(Some(Step::Into)),
        Reason::Step if is_in_skip_list(session, location) => {
            let is_into = matches!(step, Some(Step::Into));
            return Ok(Some(if is_into { Step::Into } else { Step::Over(top.depth()) }));
        }
        Reason::Step if !is_interruption && !is_start => Cause::Step,
        _ => Cause::Breakpoints(reached),
    };
    set_resumption(cx, session, None);
    stay(cx, session, frames, cause)
}

/// A script is about to run. A client may want to stop first, to read its source map and set breakpoints by that.
pub fn before_script(cx: &mut Context, session: &Arc<Session>, script: &Loaded) -> Result<()> {
    let clients = session.clients();
    let wants = |name: &str| {
        let test =
            |it: &mut DebuggerSettings| !it.skips_pauses && it.instrumentation.contains(name);
        clients.iter().any(|client| client.debugger(test) == Some(true))
    };
    if !wants(BEFORE_ANY_SCRIPT) && !wants(BEFORE_MAPPED_SCRIPT) {
        return Ok(());
    }
    let text = debug::source(&script.script);
    let link = link_in(&text);
    let frames = debug::frames(cx);
    let frames = visible(cx, session, frames);
    let is_on_top =
        frames.first().is_some_and(|top| top.1.script_start() == debug::start(&script.script));
    if !is_on_top || link.is_none() && !wants(BEFORE_ANY_SCRIPT) {
        return Ok(());
    }
    let data =
        json!({ "scriptId": script.id.to_string(), "url": script.url, "sourceMapURL": link });
    let under_way = session.state.lock().resumption.take();
    match stay(cx, session, frames, Cause::Script(without_nulls(data)))? {
        Some(step) => debug::step(cx, Some(step)),
        // The engine has not stopped, so its step goes on.
        None if !session.debuggers().is_empty() => set_resumption(cx, session, under_way),
        None => {}
    }
    Ok(())
}

/// Leaves out built-ins and the host's own scripts, and tells the clients of any script that they do not know yet.
fn visible(cx: &mut Context, session: &Session, frames: Vec<Frame>) -> Vec<(Frame, Location)> {
    let locate = |frame: Frame| {
        let script = frame.script().filter(|script| !script.name().starts_with(SCHEME))?;
        let arrival = session.state.lock().debuggee.load(cx, script);
        arrival.inspect(|arrival| debugger::announce(cx, session, arrival));
        let location = frame.location()?.clone();
        Some((frame, location))
    };
    frames.into_iter().filter_map(locate).collect()
}

fn is_ignored(session: &Session, location: &Location) -> bool {
    let ignores = |settings: &mut DebuggerSettings, script: &Loaded| {
        let turns = settings.ignored_ranges.get(&script.id);
        turns.is_some_and(|turns| turns.partition_point(|&it| it <= position(location)) % 2 == 1)
    };
    session.script_of(location).is_some_and(|script| {
        session.clients().iter().all(|it| it.debugger(|it| ignores(it, &script)).unwrap_or(true))
    })
}

fn is_in_skip_list(session: &Session, location: &Location) -> bool {
    let id = session.names_of(location).0.to_string();
    let state = session.state.lock();
    state.resumption.iter().flat_map(|it| &it.skip_list).any(|range| {
        let positions = range.start.position()..range.end.position();
        range.script_id == id && positions.contains(&position(location))
    })
}

/// Answers the clients until one lets the program go on, or the last has left.
fn stay(
    cx: &mut Context,
    session: &Arc<Session>,
    frames: Vec<(Frame, Location)>,
    cause: Cause,
) -> Result<Option<Step>> {
    let pause = Arc::new(Pause { id: session.state.lock().new_id(), frames, cause });
    session.state.lock().pause = Some(pause.clone());
    let told = session.debuggers().iter().try_for_each(|client| pause.tell(cx, session, client));
    let outcome = told.and_then(|()| session.serve_until(cx, |state| state.resumption.is_some()));
    session.state.lock().pause = None;
    for client in session.debuggers() {
        client.objects.lock().release_group(GROUP);
        client.notify("Debugger.resumed", json!({}));
    }
    outcome.map(|()| session.state.lock().resumption.as_ref().and_then(|it| it.step))
}

/// Tells a client of the stop that the program is in, if any.
pub fn tell_latecomer(cx: &mut Context, session: &Session, client: &Client) {
    let pause = session.state.lock().pause.clone();
    // Only a limit can fail it, which then ends the stop.
    pause.inspect(|pause| drop(pause.tell(cx, session, client)));
}

impl Pause {
    /// Sends `Debugger.paused`.
    fn tell(&self, cx: &mut Context, session: &Session, client: &Client) -> Result<()> {
        let depth = client.debugger(|it| it.async_depth).unwrap_or(0);
        let mut params = json!({ "asyncStackTrace": session.async_trace(cx, depth) });
        let (mut viewer, mut hits) = (Viewer { cx, session, client, group: GROUP }, Vec::new());
        let frames = (0..self.frames.len()).map(|index| self.call_frame(&mut viewer, index));
        params["callFrames"] = frames.collect::<Result<Vec<_>>>()?.into();
        let (reason, data) = match &self.cause {
            Cause::Breakpoints(reached) => {
                let is_own = |number: &&u32| client.debugger(|it| it.breakpoints.contains(number));
                hits.extend(
                    reached.iter().filter(|it| is_own(it) == Some(true)).map(u32::to_string),
                );
                ("other", Json::Null)
            }
            Cause::Step => ("step", Json::Null),
            Cause::Throw { value, is_caught, is_rejection } => {
                let mut data = viewer.remote(value, Detail::Plain)?;
                data["uncaught"] = (!is_caught).into();
                (if *is_rejection { "promiseRejection" } else { "exception" }, data)
            }
            Cause::Script(data) => ("instrumentation", data.clone()),
        };
        (params["reason"], params["data"]) = (reason.into(), data);
        params["hitBreakpoints"] = hits.into();
        client.notify("Debugger.paused", params);
        Ok(())
    }

    /// A `Debugger.CallFrame`.
    fn call_frame(&self, viewer: &mut Viewer, index: usize) -> Result<Json> {
        let ((frame, location), session) = (&self.frames[index], viewer.session);
        let scopes = frame.scopes(viewer.cx)?;
        let mut variables = scopes.iter().flat_map(|scope| &scope.variables);
        // An arrow function has that of the function around it.
        let this = variables.find(|variable| variable.name() == "this");
        let this =
            this.map_or(Some(frame.this()), |this| this.value()).cloned().unwrap_or_default();
        let mut chain = Vec::new();
        for (index, scope) in scopes.iter().enumerate() {
            let variables = || Held::Variables(Variables::Of(Box::new(frame.clone()), index));
            let (kind, held) = match &scope.kind {
                ScopeKind::With(object) => ("with", Held::Value(object.clone())),
                ScopeKind::Catch => ("catch", variables()),
                ScopeKind::Local => ("local", variables()),
                ScopeKind::Closure => ("closure", variables()),
                ScopeKind::Module => ("module", variables()),
                _ => ("block", variables()),
            };
            let [start, end] = [0, 1].map(|it| session.location(&scope.range.as_ref()?[it]));
            chain.push(without_nulls(json!({
                "type": kind,
                "object": viewer.scope(held)?,
                "name": Some(&scope.function_name).filter(|name| !name.is_empty()),
                "startLocation": start,
                "endLocation": end,
            })));
        }
        if !debug::global_variables(viewer.cx).is_empty() {
            let object = viewer.scope(Held::Variables(Variables::Global))?;
            chain.push(json!({ "type": "script", "object": object }));
        }
        let global = Held::Value(viewer.cx.globals().into());
        chain.push(json!({ "type": "global", "object": viewer.scope(global)? }));
        let result = frame.result().map(|result| viewer.remote(result, Detail::Plain));
        Ok(without_nulls(json!({
            "callFrameId": format!("{}.{index}", self.id),
            "functionName": frame.call().function_name(),
            "functionLocation": frame.call().function_location().and_then(|it| session.location(it)),
            "location": session.location(location),
            "url": session.names_of(location).1,
            "scopeChain": chain,
            "this": viewer.remote(&this, Detail::Plain)?,
            "returnValue": result.transpose()?,
            "canBeRestarted": false,
        })))
    }
}

fn current(call: &Call) -> Result<Arc<Pause>, Fault> {
    call.debugger(|_| ())?;
    let pause = call.session.state.lock().pause.clone();
    pause.ok_or_else(|| "Can only perform operation while paused.".into())
}

/// The one that the parameter `callFrameId` names.
pub fn frame(call: &Call) -> Result<Frame, Fault> {
    let (pause, id) = (current(call)?, call.get::<String>("callFrameId")?);
    let index = id.strip_prefix(&format!("{}.", pause.id)).and_then(|it| it.parse::<usize>().ok());
    let found = index.and_then(|index| pause.frames.get(index));
    Ok(found.ok_or("Could not find call frame with given id")?.0.clone())
}

pub fn pause(call: &mut Call) -> Reply {
    call.debugger(|_| ())?;
    if call.session.state.lock().pause.is_none() {
        let step = Some(Step::Into);
        let resumption = Resumption { step, is_interruption: true, ..Resumption::default() };
        set_resumption(call.cx, call.session, Some(resumption));
        debug::step(call.cx, step);
    }
    done()
}

pub fn resume(call: &mut Call) -> Reply {
    current(call)?;
    if call.flag("terminateOnResume")? {
        call.cx.cancel_handle().cancel();
    }
    set_resumption(call.cx, call.session, Some(Resumption::default()));
    done()
}

/// `step` is given the depth of the top frame.
fn take_step(call: &mut Call, step: fn(usize) -> Step) -> Reply {
    let step = Some(step(current(call)?.frames[0].0.depth()));
    let skip_list = call.get::<Option<_>>("skipList")?.unwrap_or_default();
    set_resumption(
        call.cx,
        call.session,
        Some(Resumption { step, skip_list, ..Resumption::default() }),
    );
    done()
}

pub fn step_into(call: &mut Call) -> Reply {
    take_step(call, |_| Step::Into)
}

pub fn step_over(call: &mut Call) -> Reply {
    take_step(call, Step::Over)
}

pub fn step_out(call: &mut Call) -> Reply {
    take_step(call, Step::Out)
}

pub fn continue_to_location(call: &mut Call) -> Reply {
    current(call)?;
    let breakpoint = Breakpoint::new(debugger::target_of_location(call)?, None);
    let destination = Some(call.session.state.lock().debuggee.add_breakpoint(call.cx, breakpoint));
    set_resumption(
        call.cx,
        call.session,
        Some(Resumption { destination, ..Resumption::default() }),
    );
    done()
}

pub fn set_variable_value(call: &mut Call) -> Reply {
    let (frame, number) = (frame(call)?, call.get::<usize>("scopeNumber")?);
    let name: String = call.get("variableName")?;
    let value = call.get::<objects::Argument>("newValue")?.value(call)?;
    let (scopes, globals) = (frame.scopes(call.cx)?, debug::global_variables(call.cx));
    let (variables, is_global) = match scopes.get(number) {
        Some(scope) => (&scope.variables, false),
        None if number == scopes.len() => (&globals, true),
        None => return Err("Could not find scope with given number".into()),
    };
    let variable = variables.iter().find(|variable| variable.name() == name);
    let variable = variable.ok_or("Could not find variable with given name in that scope")?;
    if is_global {
        // The name is that of a declared variable, and so is safe to put in code.
        let code = format!("(function () {{ {name} = arguments[0] }})");
        let script = call.cx.compile(crate::debugging::CONSOLE, &code)?;
        debug::run(call.cx, &script)?
            .to::<cairn::Function>(call.cx)?
            .call::<()>(call.cx, (value,))?;
    } else {
        frame.assign(call.cx, variable, &value)?;
    }
    done()
}
