//! `console` and `print`.

mod format;
mod table;

use crate::budget::{Meter, Text};
use crate::inspect::Settings;
use crate::output::{self, Channel};
use crate::shared::Shared;
use cairn::{Array, Context, Error, Function, IntoJs, Object, Rest, Result, Value};
use format::format;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// How many groups are open.
static DEPTH: AtomicUsize = AtomicUsize::new(0);
static COUNTS: Labelled<u64> = Labelled::new();
static TIMERS: Labelled<Instant> = Labelled::new();

/// Something for each label that a script has chosen.
struct Labelled<T>(Shared<(BTreeMap<String, T>, Meter)>);

impl<T: Copy> Labelled<T> {
    /// What an entry takes besides its label, in a map whose nodes may be half empty.
    const ENTRY_BYTES: usize = 112;

    const fn new() -> Labelled<T> {
        Labelled(Shared::new((BTreeMap::new(), Meter::new())))
    }

    fn get(&self, label: &str) -> Option<T> {
        self.0.lock().0.get(label).copied()
    }

    fn set(&self, cx: &mut Context, label: &str, value: T) -> Result<()> {
        let (entries, meter) = &mut *self.0.lock();
        if let Some(known) = entries.get_mut(label) {
            *known = value;
            return Ok(());
        }
        meter.add(cx, label.len() + Self::ENTRY_BYTES)?;
        entries.insert(label.into(), value);
        Ok(())
    }

    /// Returns whether it was there.
    fn remove(&self, cx: &mut Context, label: &str) -> Result<bool> {
        let (entries, meter) = &mut *self.0.lock();
        if entries.remove(label).is_none() {
            return Ok(false);
        }
        meter.subtract(cx, label.len() + Self::ENTRY_BYTES).map(|()| true)
    }
}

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
    let mut text = format::join(cx, settings, &arguments)?;
    text.push(cx, "\n")?;
    output::write(&*text);
    Ok(())
}

fn emit(cx: &mut Context, channel: Channel, mut text: Text) -> Result<()> {
    text.push(cx, "\n")?;
    let depth = DEPTH.load(Ordering::Relaxed);
    if depth > 0 {
        let mut indented = Text::default();
        for line in text.split_inclusive('\n') {
            (0..depth).try_for_each(|_| indented.push(cx, "  "))?;
            indented.push(cx, line)?;
        }
        text = indented;
    }
    channel.write(&*text);
    Ok(())
}

fn emit_parts(cx: &mut Context, channel: Channel, parts: &[&str]) -> Result<()> {
    let mut text = Text::default();
    parts.iter().try_for_each(|part| text.push(cx, part))?;
    emit(cx, channel, text)
}

fn emit_formatted(cx: &mut Context, channel: Channel, arguments: &[Value]) -> Result<()> {
    format(cx, channel.palette(), arguments).and_then(|text| emit(cx, channel, text))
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
    emit_parts(cx, Channel::Output, &[&text])
}

fn table(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let Some(data) = arguments.first().and_then(Value::as_object) else {
        return log(cx, arguments);
    };
    let wanted: Option<Array> = arguments.get(1).unwrap_or(&Value::UNDEFINED).to(cx)?;
    let text = table::table(cx, Channel::Output.palette(), &data, wanted)?;
    emit(cx, Channel::Output, text)
}

fn assert(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    if arguments.first().map_or(Ok(false), |condition| condition.is_truthy(cx))? {
        return Ok(());
    }
    complain(cx, "Assertion failed", arguments.get(1..).unwrap_or_default(), "")
}

fn complain(cx: &mut Context, heading: &str, message: &[Value], ending: &str) -> Result<()> {
    let separator = if message.is_empty() { "" } else { ": " };
    let message = format(cx, Channel::Error.palette(), message)?;
    emit_parts(cx, Channel::Error, &[heading, separator, &message, ending])
}

fn trace(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let error: Object = cx.global::<Function>("Error")?.construct(cx, ())?;
    let stack: Text = error.get(cx, "stack")?;
    // The first two lines are the error's name and this method.
    let calls = stack.match_indices('\n').nth(1).map_or("", |(at, _)| &stack[at..]);
    complain(cx, "Trace", arguments, calls)
}

fn group(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    if !arguments.is_empty() {
        log(cx, arguments)?;
    }
    DEPTH.fetch_add(1, Ordering::Relaxed);
    Ok(())
}

fn group_end(_: &mut Context, _: &[Value]) -> Result<()> {
    DEPTH.store(DEPTH.load(Ordering::Relaxed).saturating_sub(1), Ordering::Relaxed);
    Ok(())
}

fn label(cx: &mut Context, arguments: &[Value]) -> Result<Text> {
    let label = arguments.first().filter(|label| !label.is_undefined()).cloned();
    label.map_or_else(|| "default".into_js(cx), Ok)?.to(cx)
}

fn count(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    let count = COUNTS.get(&label).unwrap_or(0) + 1;
    COUNTS.set(cx, &label, count)?;
    emit_parts(cx, Channel::Output, &[&label, ": ", &count.to_string()])
}

fn count_reset(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    if COUNTS.remove(cx, &label)? {
        return Ok(());
    }
    emit_parts(cx, Channel::Error, &["Warning: Count for '", &label, "' does not exist"])
}

fn time(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    if TIMERS.get(&label).is_none() {
        return TIMERS.set(cx, &label, Instant::now());
    }
    let warning = ["Warning: Label '", &label, "' already exists for console.time()"];
    emit_parts(cx, Channel::Error, &warning)
}

fn time_log(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    log_time(cx, &label, arguments.get(1..).unwrap_or_default())
}

fn time_end(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    log_time(cx, &label, &[])?;
    TIMERS.remove(cx, &label).map(drop)
}

fn log_time(cx: &mut Context, label: &str, values: &[Value]) -> Result<()> {
    let Some(elapsed) = TIMERS.get(label).map(|started| started.elapsed()) else {
        let warning = ["Warning: No such label '", label, "' for console.time()"];
        return emit_parts(cx, Channel::Error, &warning);
    };
    let rest = format::join(cx, Settings::new(Channel::Output.palette()), values)?;
    let space = if values.is_empty() { "" } else { " " };
    emit_parts(cx, Channel::Output, &[label, ": ", &duration(elapsed), space, &rest])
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
