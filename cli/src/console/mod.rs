//! `console` and `print`.

mod format;
mod table;

use crate::inspect::Settings;
use crate::output::{self, Channel};
use crate::shared::Shared;
use cairn::{Context, Error, Function, IntoJs, Object, Rest, Result, Value};
use format::format;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

struct State {
    /// How many groups are open.
    depth: usize,
    counts: BTreeMap<String, u64>,
    timers: BTreeMap<String, Instant>,
}

static STATE: Shared<State> =
    Shared::new(State { depth: 0, counts: BTreeMap::new(), timers: BTreeMap::new() });

type Method = fn(&mut Context, &[Value]) -> Result<()>;

const METHODS: &[(&str, Method)] = &[
    ("log", log),
    ("warn", error),
    ("error", error),
    ("info", log),
    ("debug", log),
    ("dir", dir),
    ("dirxml", log),
    ("table", table),
    ("assert", assert),
    ("trace", trace),
    ("group", group),
    ("groupCollapsed", group),
    ("groupEnd", group_end),
    ("count", count),
    ("countReset", count_reset),
    ("time", time),
    ("timeLog", time_log),
    ("timeEnd", time_end),
    ("clear", clear),
];

pub fn new(cx: &mut Context) -> Result<Object> {
    let console = Object::new(cx);
    for &(name, method) in METHODS {
        let method = Function::new(cx, name, move |cx, Rest(arguments)| method(cx, &arguments));
        console.set(cx, name, method)?;
    }
    Ok(console)
}

/// As in QuickJS, it has no format strings, and does not flush.
pub fn print(cx: &mut Context, arguments: Rest<Value>) -> Result<()> {
    let settings = Settings::new(Channel::Output.palette());
    output::write(format::join(cx, settings, None, &arguments)? + "\n");
    Ok(())
}

fn emit(channel: Channel, text: &str) {
    let text = match STATE.lock().depth {
        0 => format!("{text}\n"),
        depth => text.split('\n').map(|line| "  ".repeat(depth) + line + "\n").collect(),
    };
    channel.write(&text);
}

fn emit_formatted(cx: &mut Context, channel: Channel, arguments: &[Value]) -> Result<()> {
    format(cx, channel.palette(), arguments).map(|text| emit(channel, &text))
}

fn log(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    emit_formatted(cx, Channel::Output, arguments)
}

fn error(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    emit_formatted(cx, Channel::Error, arguments)
}

fn dir(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let mut settings = Settings::new(Channel::Output.palette());
    if let Some(options) = arguments.get(1).and_then(Value::as_object) {
        let mut limit = |name| {
            let value: Value = options.get(cx, name)?;
            Ok::<_, Error>(if value.is_null() { Some(f64::INFINITY) } else { value.as_number() })
        };
        settings = limit("depth")?.map_or(settings, |depth| settings.with_depth(depth as i32));
        settings.max_items = limit("maxArrayLength")?.map_or(settings.max_items, |it| it as usize);
        settings.palette.0 =
            options.get::<Value>(cx, "colors")?.as_bool().unwrap_or(settings.palette.0);
    }
    let text = settings.show(cx, arguments.first().unwrap_or(&Value::UNDEFINED))?;
    emit(Channel::Output, &text);
    Ok(())
}

fn table(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let Some(data) = arguments.first().and_then(Value::as_object) else {
        return log(cx, arguments);
    };
    let wanted: Option<Vec<Value>> = arguments.get(1).unwrap_or(&Value::UNDEFINED).to(cx)?;
    let wanted = wanted.map(|keys| keys.iter().map(|key| key.to_text(cx)).collect()).transpose()?;
    table::table(cx, Channel::Output.palette(), &data, wanted)
        .map(|text| emit(Channel::Output, &text))
}

fn assert(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    if !arguments.first().map_or(Ok(false), |condition| condition.is_truthy(cx))? {
        let message = arguments.get(1..).unwrap_or_default();
        emit(Channel::Error, &headed(cx, "Assertion failed", message)?);
    }
    Ok(())
}

fn headed(cx: &mut Context, heading: &str, message: &[Value]) -> Result<String> {
    let separator = if message.is_empty() { "" } else { ": " };
    Ok(format!("{heading}{separator}{}", format(cx, Channel::Error.palette(), message)?))
}

fn trace(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let error: Object = cx.global::<Function>("Error")?.construct(cx, ())?;
    let stack = error.get::<Value>(cx, "stack")?.to_text(cx)?;
    // The first two lines are the error's name and this method.
    let calls = stack.lines().skip(2).flat_map(|line| ["\n", line]).collect::<String>();
    emit(Channel::Error, &(headed(cx, "Trace", arguments)? + &calls));
    Ok(())
}

fn group(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    if !arguments.is_empty() {
        log(cx, arguments)?;
    }
    STATE.lock().depth += 1;
    Ok(())
}

fn group_end(_: &mut Context, _: &[Value]) -> Result<()> {
    let mut state = STATE.lock();
    state.depth = state.depth.saturating_sub(1);
    Ok(())
}

fn label(cx: &mut Context, arguments: &[Value]) -> Result<String> {
    let label = arguments.first().filter(|label| !label.is_undefined());
    label.map_or(Ok("default".into()), |label| label.to_text(cx))
}

fn count(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    let count = *STATE.lock().counts.entry(label.clone()).and_modify(|it| *it += 1).or_insert(1);
    emit(Channel::Output, &format!("{label}: {count}"));
    Ok(())
}

fn count_reset(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    if STATE.lock().counts.remove(&label).is_none() {
        emit(Channel::Error, &format!("Warning: Count for '{label}' does not exist"));
    }
    Ok(())
}

fn time(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let (label, now) = (label(cx, arguments)?, Instant::now());
    if *STATE.lock().timers.entry(label.clone()).or_insert(now) != now {
        emit(
            Channel::Error,
            &format!("Warning: Label '{label}' already exists for console.time()"),
        );
    }
    Ok(())
}

fn time_log(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    let Some(started) = STATE.lock().timers.get(&label).copied() else {
        emit(Channel::Error, &format!("Warning: No such label '{label}' for console.time()"));
        return Ok(());
    };
    let heading = format!("{label}: {}", duration(started.elapsed()));
    let mut words = vec!["%s".into_js(cx)?, heading.into_js(cx)?];
    words.extend(arguments.iter().skip(1).cloned());
    log(cx, &words)
}

fn time_end(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    time_log(cx, &arguments[..arguments.len().min(1)])?;
    let label = label(cx, arguments)?;
    STATE.lock().timers.remove(&label);
    Ok(())
}

fn duration(elapsed: Duration) -> String {
    match elapsed.as_secs() {
        0 => format!("{}ms", elapsed.as_micros() as f64 / 1000.0),
        _ => format!("{:.3}s", elapsed.as_secs_f64()),
    }
}

fn clear(_: &mut Context, _: &[Value]) -> Result<()> {
    if std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        Channel::Output.write("\x1b[H\x1b[J");
    }
    Ok(())
}
