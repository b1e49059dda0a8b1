//! The domain `Debugger`: scripts, breakpoints, and what to stop for. `pause.rs` has the stops themselves.

use super::client::{Client, DebuggerSettings};
use super::pause::{self, Resumption};
use super::protocol::{CONTEXT_ID, Call, Domain, Fault, Json, Reply, done, json};
use super::session::Session;
use super::stacks::{Point, ScriptPoint};
use super::{evaluation, objects};
use crate::debugging::pristine::Pattern;
use crate::debugging::{Arrival, Breakpoint, Choice, Loaded, Target, link_in, position};
use cairn::Context;
use cairn::debug::{self, Throws};

pub const DOMAIN: Domain = Domain {
    name: "Debugger",
    commands: &[
        ("continueToLocation", pause::continue_to_location),
        ("disable", disable),
        ("enable", enable),
        ("evaluateOnCallFrame", evaluation::evaluate_on_call_frame),
        ("getPossibleBreakpoints", get_possible_breakpoints),
        ("getScriptSource", get_script_source),
        ("pause", pause::pause),
        ("removeBreakpoint", remove_breakpoint),
        ("resume", pause::resume),
        ("searchInContent", search_in_content),
        ("setAsyncCallStackDepth", set_async_call_stack_depth),
        ("setBlackboxPatterns", set_blackbox_patterns),
        ("setBlackboxedRanges", set_blackboxed_ranges),
        ("setBreakpoint", set_breakpoint),
        ("setBreakpointByUrl", set_breakpoint_by_url),
        ("setBreakpointOnFunctionCall", set_breakpoint_on_function_call),
        ("setBreakpointsActive", set_breakpoints_active),
        ("setInstrumentationBreakpoint", set_instrumentation_breakpoint),
        ("setPauseOnExceptions", set_pause_on_exceptions),
        ("setSkipAllPauses", set_skip_all_pauses),
        ("setVariableValue", pause::set_variable_value),
        ("stepInto", pause::step_into),
        ("stepOut", pause::step_out),
        ("stepOver", pause::step_over),
    ],
    events: &["breakpointResolved", "paused", "resumed", "scriptParsed"],
};

pub const BEFORE_ANY_SCRIPT: &str = "beforeScriptExecution";
pub const BEFORE_MAPPED_SCRIPT: &str = "beforeScriptWithSourceMapExecution";

/// An async stack is sent as nested objects, which a client's JSON parser may refuse if they go much deeper.
const MAX_ASYNC_DEPTH: usize = 64;

impl Call<'_> {
    /// Reads or changes the client's settings. It fails unless the client has enabled this domain.
    pub fn debugger<T>(&self, work: impl FnOnce(&mut DebuggerSettings) -> T) -> Result<T, Fault> {
        self.client.debugger(work).ok_or_else(|| "Debugger agent is not enabled".into())
    }

    fn configure(&mut self, change: impl FnOnce(&mut DebuggerSettings)) -> Reply {
        self.debugger(change)?;
        configure_engine(self.cx, self.session);
        done()
    }
}

fn enable(call: &mut Call) -> Reply {
    if !call.client.is_debugging() {
        call.client.settings.lock().debugger = Some(DebuggerSettings::default());
        let scripts = Vec::from_iter(call.session.state.lock().debuggee.scripts.all().cloned());
        scripts.iter().for_each(|it| call.client.notify("Debugger.scriptParsed", describe(it)));
        skip_ignored_scripts(call.cx, call.session);
        pause::tell_latecomer(call.cx, call.session, call.client);
    }
    Ok(json!({ "debuggerId": "cairn" }))
}

fn disable(call: &mut Call) -> Reply {
    forget(call.cx, call.session, call.client);
    done()
}

/// Undoes all that a client has set. After the last client, nothing stops the program or slows it.
pub fn forget(cx: &mut Context, session: &Session, client: &Client) {
    let Some(settings) = client.settings.lock().debugger.take() else { return };
    for number in settings.breakpoints {
        session.state.lock().debuggee.remove_breakpoint(cx, number);
    }
    configure_engine(cx, session);
    skip_ignored_scripts(cx, session);
    if session.debuggers().is_empty() {
        pause::set_resumption(cx, session, Some(Resumption::default()));
        debug::step(cx, None);
    }
}

/// Has the engine do what any client wants.
fn configure_engine(cx: &mut Context, session: &Session) {
    let clients = session.clients();
    let any = |test: fn(&mut DebuggerSettings) -> bool| {
        clients.iter().any(|client| client.debugger(test).unwrap_or(false))
    };
    debug::configure(cx, |settings| {
        settings.records_origins = any(|it| it.async_depth > 0);
        settings.stopping_throws =
            match (any(|it| it.stops_at_caught), any(|it| it.stops_at_uncaught)) {
                (false, false) => Throws::None,
                (true, false) => Throws::Caught,
                (false, true) => Throws::Uncaught,
                (true, true) => Throws::All,
            };
    });
}

fn skip_ignored_scripts(cx: &mut Context, session: &Session) {
    let scripts = Vec::from_iter(session.state.lock().debuggee.scripts.all().cloned());
    scripts.iter().for_each(|script| skip_if_ignored(cx, session, script));
}

/// A script is skipped if every client ignores the whole of it.
fn skip_if_ignored(cx: &mut Context, session: &Session, script: &Loaded) {
    let mut ignores = |settings: &mut DebuggerSettings| {
        settings.ignored_ranges.get(&script.id).is_some_and(|turns| *turns == [(1, 1)])
            || settings.ignored_urls.iter().any(|pattern| pattern.matches(cx, &script.url))
    };
    let clients = session.clients();
    let verdicts = clients.iter().filter_map(|client| client.debugger(&mut ignores));
    let is_skipped = verdicts.reduce(|first, second| first && second).unwrap_or(false);
    debug::skip(cx, &script.script, is_skipped);
}

/// Tells the clients of a script, and of their breakpoints in it.
pub fn announce(cx: &mut Context, session: &Session, Arrival { script, resolved }: &Arrival) {
    for client in session.debuggers() {
        client.notify("Debugger.scriptParsed", describe(script));
        for (number, location) in resolved {
            if client.debugger(|it| it.breakpoints.contains(number)) == Some(true) {
                let (id, location) = (number.to_string(), session.location(location));
                let params = json!({ "breakpointId": id, "location": location });
                client.notify("Debugger.breakpointResolved", params);
            }
        }
    }
    skip_if_ignored(cx, session, script);
}

/// The parameters of `Debugger.scriptParsed`.
fn describe(loaded: &Loaded) -> Json {
    let text = debug::source(&loaded.script);
    let lines = || text.split(['\n', '\r', '\u{2028}', '\u{2029}']);
    json!({
        "scriptId": loaded.id.to_string(),
        "url": loaded.url,
        "startLine": 0,
        "startColumn": 0,
        "endLine": lines().count() - 1 - text.matches("\r\n").count(),
        "endColumn": lines().next_back().map_or(0, |line| line.encode_utf16().count()),
        "executionContextId": CONTEXT_ID,
        "executionContextAuxData": { "isDefault": true },
        "hash": loaded.hash(),
        "buildId": "",
        "sourceMapURL": link_in(&text).unwrap_or_default(),
        "hasSourceURL": debug::source_url(&loaded.script).is_some(),
        "isModule": loaded.script.is_module(),
        "length": text.encode_utf16().count(),
        "scriptLanguage": "JavaScript",
    })
}

fn get_script_source(call: &mut Call) -> Reply {
    let script = call.session.script(&call.get::<String>("scriptId")?)?;
    Ok(json!({ "scriptSource": debug::source(&script.script) }))
}

fn search_in_content(call: &mut Call) -> Reply {
    let script = call.session.script(&call.get::<String>("scriptId")?)?;
    let mut query: String = call.get("query")?;
    if !call.flag("isRegex")? {
        query = query.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
    }
    let flags = if call.flag("caseSensitive")? { "" } else { "i" };
    let (pattern, text) = (Pattern::new(call.cx, &query, flags)?, debug::source(&script.script));
    let found = text.lines().enumerate().filter(|(_, line)| pattern.matches(call.cx, line));
    let found = found.map(|(number, line)| json!({ "lineNumber": number, "lineContent": line }));
    Ok(json!({ "result": Vec::from_iter(found) }))
}

fn get_possible_breakpoints(call: &mut Call) -> Reply {
    /// As many as V8 gives at most.
    const MAX_LOCATIONS: usize = 1000;
    let (start, end): (ScriptPoint, Option<Point>) = (call.get("start")?, call.get("end")?);
    let script = call.session.script(&start.script_id)?;
    let statements = script.statements_from(start.point.position()).iter().take(MAX_LOCATIONS);
    let within =
        statements.take_while(|it| end.as_ref().is_none_or(|end| position(it) < end.position()));
    Ok(json!({ "locations": Vec::from_iter(within.filter_map(|it| call.session.location(it))) }))
}

/// Gives its id, and the places that it has so far.
fn add_breakpoint(call: &mut Call, target: Target) -> Result<(String, Vec<Json>), Fault> {
    let is_active = !call.debugger(|it| it.ignores_breakpoints)?;
    let breakpoint = Breakpoint::new(target, call.get("condition")?);
    let mut state = call.session.state.lock();
    let number = state.debuggee.add_breakpoint(call.cx, breakpoint);
    state.debuggee.set_active(call.cx, number, is_active);
    let locations = state.debuggee.breakpoints()[&number].locations().to_vec();
    drop(state);
    call.debugger(|it| it.breakpoints.insert(number))?;
    Ok((number.to_string(), locations.iter().filter_map(|it| call.session.location(it)).collect()))
}

fn set_breakpoint_by_url(call: &mut Call) -> Reply {
    let (url, pattern, hash): (_, Option<String>, _) =
        (call.get("url")?, call.get("urlRegex")?, call.get("scriptHash")?);
    let choice = match (url, pattern, hash) {
        (Some(url), None, None) => Choice::Url(url),
        (None, Some(pattern), None) => Choice::Pattern(Pattern::new(call.cx, &pattern, "")?),
        (None, None, Some(hash)) => Choice::Hash(hash),
        _ => return Err("Exactly one of url, urlRegex and scriptHash must be given".into()),
    };
    let column_number = call.get::<Option<u32>>("columnNumber")?.unwrap_or(0);
    let point = Point { line_number: call.get("lineNumber")?, column_number };
    let (id, locations) = add_breakpoint(call, Target::Statement(choice, point.position()))?;
    Ok(json!({ "breakpointId": id, "locations": locations }))
}

/// The statement that the parameter `location` leads to.
pub fn target_of_location(call: &Call) -> Result<Target, Fault> {
    let location: ScriptPoint = call.get("location")?;
    let (script, start) = (call.session.script(&location.script_id)?, location.point.position());
    script.statements_from(start).first().ok_or("Could not resolve breakpoint")?;
    Ok(Target::Statement(Choice::Id(script.id), start))
}

fn set_breakpoint(call: &mut Call) -> Reply {
    let (id, locations) = add_breakpoint(call, target_of_location(call)?)?;
    Ok(json!({ "breakpointId": id, "actualLocation": locations.first() }))
}

fn set_breakpoint_on_function_call(call: &mut Call) -> Reply {
    let function = objects::parameter(call, "objectId")?.as_object();
    let start = function.map(|it| debug::function_location(call.cx, &it)).transpose()?.flatten();
    let place =
        start.and_then(|start| Some((call.session.script_of(&start)?.id, position(&start))));
    let (script, (line, column)) = place.ok_or("It is not a function of any script")?;
    // The statement that makes the function may start where the function does.
    let (id, _) = add_breakpoint(call, Target::Statement(Choice::Id(script), (line, column + 1)))?;
    Ok(json!({ "breakpointId": id }))
}

fn set_instrumentation_breakpoint(call: &mut Call) -> Reply {
    let name: String = call.get("instrumentation")?;
    if name != BEFORE_ANY_SCRIPT && name != BEFORE_MAPPED_SCRIPT {
        return Err("Unknown instrumentation".into());
    }
    call.debugger(|it| it.instrumentation.insert(name.clone()))?;
    Ok(json!({ "breakpointId": name }))
}

fn remove_breakpoint(call: &mut Call) -> Reply {
    let id: String = call.get("breakpointId")?;
    call.debugger(|it| it.instrumentation.remove(&id))?;
    if let Some(number) = call.debugger(|it| it.breakpoints.take(&id.parse().ok()?))? {
        call.session.state.lock().debuggee.remove_breakpoint(call.cx, number);
    }
    done()
}

fn set_breakpoints_active(call: &mut Call) -> Reply {
    let is_active: bool = call.get("active")?;
    call.debugger(|it| it.ignores_breakpoints = !is_active)?;
    for number in call.debugger(|it| it.breakpoints.clone())? {
        call.session.state.lock().debuggee.set_active(call.cx, number, is_active);
    }
    done()
}

fn set_skip_all_pauses(call: &mut Call) -> Reply {
    let skips = call.get("skip")?;
    call.configure(|it| it.skips_pauses = skips)
}

fn set_pause_on_exceptions(call: &mut Call) -> Reply {
    let choice = match &*call.get::<String>("state")? {
        "none" => (false, false),
        "caught" => (true, false),
        "uncaught" => (false, true),
        "all" => (true, true),
        _ => return Err("The state must be none, caught, uncaught or all".into()),
    };
    call.configure(|it| (it.stops_at_caught, it.stops_at_uncaught) = choice)
}

fn set_async_call_stack_depth(call: &mut Call) -> Reply {
    let depth = call.get::<usize>("maxDepth")?.min(MAX_ASYNC_DEPTH);
    call.configure(|it| it.async_depth = depth)
}

fn set_blackbox_patterns(call: &mut Call) -> Reply {
    let sources: Vec<String> = call.get("patterns")?;
    let patterns = sources.iter().map(|source| Pattern::new(call.cx, source, ""));
    let patterns = patterns.collect::<Result<_, _>>()?;
    call.debugger(|it| it.ignored_urls = patterns)?;
    skip_ignored_scripts(call.cx, call.session);
    done()
}

fn set_blackboxed_ranges(call: &mut Call) -> Reply {
    let script = call.session.script(&call.get::<String>("scriptId")?)?;
    let turns = Vec::from_iter(call.get::<Vec<Point>>("positions")?.iter().map(Point::position));
    if !turns.is_sorted() {
        return Err("The positions must be sorted".into());
    }
    call.debugger(|it| it.ignored_ranges.insert(script.id, turns))?;
    skip_if_ignored(call.cx, call.session, &script);
    done()
}
