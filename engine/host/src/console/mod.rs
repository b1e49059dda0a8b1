//! `console`: <https://console.spec.whatwg.org>, with the formats of node's.

mod format;
pub mod saved;
mod table;

use crate::budget::{Meter, Text};
use crate::inspect::Settings;
use crate::style::Palette;
use crate::{Host, Installed, tasks};
use cairn::{Array, Context, Error, Function, IntoJs, Object, Rest, Result, Value};
use format::format;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub use format::join;

/// Where `console` writes. A closure that takes a [`Level`] and a `&str` is one.
pub trait Console: Send + Sync + 'static {
    /// The whole text of one call, formatted and indented. It ends in a line break.
    fn write(&self, level: Level, text: &str);

    /// Whether text of this level is to have a terminal's colours.
    fn has_colors(&self, level: Level) -> bool {
        let _ = level;
        false
    }

    /// `console.clear`.
    fn clear(&self) {}
}

impl<F: Fn(Level, &str) + Send + Sync + 'static> Console for F {
    fn write(&self, level: Level, text: &str) {
        self(level, text);
    }
}

/// How grave a message is. On a command line, `Warn` and `Error` go to standard error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// `console.debug`.
    Debug,
    /// `console.log`, and the methods that no other level lists.
    Log,
    /// `console.info`.
    Info,
    /// `console.warn`, and the host's own warnings.
    Warn,
    /// `console.error`, `assert` and `trace`.
    Error,
}

impl Level {
    pub(crate) fn write(self, cx: &mut Context, text: &str) {
        cx.data::<Installed>().host.console.as_ref().inspect(|sink| sink.write(self, text));
    }

    fn palette(self, cx: &mut Context) -> Palette {
        let sink = cx.data::<Installed>().host.console.as_ref();
        Palette(sink.is_some_and(|sink| sink.has_colors(self)))
    }
}

/// How many groups are open.
#[derive(Default)]
struct Depth(usize);

/// Something for each label that a script has chosen. An engine has one for the counts, and one for the timers.
struct Labelled<T>(BTreeMap<String, T>, Meter);

type Counts = Labelled<u64>;
/// When each began, by [`tasks::now`].
type Timers = Labelled<f64>;

impl<T> Default for Labelled<T> {
    fn default() -> Labelled<T> {
        Labelled(BTreeMap::new(), Meter::new())
    }
}

impl<T: Copy + Send + 'static> Labelled<T> {
    /// What an entry takes besides its label, in a map whose nodes may be half empty.
    const ENTRY_BYTES: usize = 112;

    fn get(cx: &mut Context, label: &str) -> Option<T> {
        cx.data::<Self>().0.get(label).copied()
    }

    /// Sets or removes a label's value. Returns whether it had one.
    fn set(cx: &mut Context, label: &str, value: Option<T>) -> Result<bool> {
        let had_one = Self::get(cx, label).is_some();
        let mut meter = std::mem::take(&mut cx.data::<Self>().1);
        let charged = match (had_one, value) {
            (false, Some(_)) => meter.add(cx, label.len() + Self::ENTRY_BYTES),
            (true, None) => meter.subtract(cx, label.len() + Self::ENTRY_BYTES),
            _ => Ok(()),
        };
        cx.data::<Self>().1 = meter;
        let entries = charged.map(|()| &mut cx.data::<Self>().0)?;
        match value {
            Some(value) => entries.insert(label.into(), value),
            None => entries.remove(label),
        };
        Ok(had_one)
    }
}

type Method = fn(&mut Context, &[Value]) -> Result<()>;

/// Each method's name, the kind of message in which the inspector gets its arguments as they are, and what it does.
const METHODS: &[(&str, Option<&str>, Method)] = &[
    ("log", Some("log"), log),
    ("warn", Some("warning"), |cx, arguments| emit_formatted(cx, Level::Warn, arguments)),
    ("error", Some("error"), |cx, arguments| emit_formatted(cx, Level::Error, arguments)),
    ("info", Some("info"), |cx, arguments| emit_formatted(cx, Level::Info, arguments)),
    ("debug", Some("debug"), |cx, arguments| emit_formatted(cx, Level::Debug, arguments)),
    ("dir", Some("dir"), dir),
    ("dirxml", Some("dirxml"), log),
    ("table", Some("table"), table),
    ("assert", None, assert),
    ("trace", Some("trace"), trace),
    ("group", Some("startGroup"), group),
    ("groupCollapsed", Some("startGroupCollapsed"), group),
    ("groupEnd", Some("endGroup"), group_end),
    ("count", None, count),
    ("countReset", None, count_reset),
    ("time", None, time),
    ("timeLog", None, time_log),
    ("timeEnd", None, time_end),
    ("clear", Some("clear"), clear),
];

pub fn new(cx: &mut Context) -> Result<Object> {
    let console = Object::new(cx);
    for &(name, kind, method) in METHODS {
        let method = Function::new(cx, name, move |cx, Rest(arguments)| {
            kind.inspect(|kind| tell_inspector(cx, kind, &arguments));
            method(cx, &arguments)
        });
        console.set(cx, name, method)?;
    }
    Ok(console)
}

/// How the inspector hears of the console, if one is attached.
#[derive(Default)]
pub struct Observer(pub Option<Arc<Observe>>);

type Observe = dyn Fn(&mut Context, &'static str, &[Value]) + Send + Sync;

/// Shows `arguments` in the consoles of the inspector's clients. `kind` is one of the protocol's, such as `log`.
pub fn tell_inspector(cx: &mut Context, kind: &'static str, arguments: &[Value]) {
    if let Some(observe) = cx.data::<Observer>().0.clone() {
        observe(cx, kind, arguments);
    }
}

/// Like [`emit_parts`], for a message that the inspector gets as text too.
fn announce(cx: &mut Context, kind: &'static str, parts: &[&str]) -> Result<()> {
    if cx.data::<Observer>().0.is_some() {
        let text = parts.concat().into_js(cx)?;
        tell_inspector(cx, kind, &[text]);
    }
    emit_parts(cx, if kind == "warning" { Level::Warn } else { Level::Log }, parts)
}

fn emit(cx: &mut Context, level: Level, mut text: Text) -> Result<()> {
    text.push(cx, "\n")?;
    let depth = cx.data::<Depth>().0;
    if depth > 0 {
        let mut indented = Text::default();
        for line in text.split_inclusive('\n') {
            (0..depth).try_for_each(|_| indented.push(cx, "  "))?;
            indented.push(cx, line)?;
        }
        text = indented;
    }
    level.write(cx, &text);
    Ok(())
}

fn emit_parts(cx: &mut Context, level: Level, parts: &[&str]) -> Result<()> {
    let mut text = Text::default();
    parts.iter().try_for_each(|part| text.push(cx, part))?;
    emit(cx, level, text)
}

fn emit_formatted(cx: &mut Context, level: Level, arguments: &[Value]) -> Result<()> {
    let palette = level.palette(cx);
    format(cx, palette, arguments).and_then(|text| emit(cx, level, text))
}

fn log(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    emit_formatted(cx, Level::Log, arguments)
}

fn dir(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let mut settings = Settings::new(Level::Log.palette(cx));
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
    emit_parts(cx, Level::Log, &[&text])
}

fn table(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let Some(data) = arguments.first().and_then(Value::as_object) else {
        return log(cx, arguments);
    };
    let wanted: Option<Array> = arguments.get(1).unwrap_or(&Value::UNDEFINED).to(cx)?;
    let palette = Level::Log.palette(cx);
    let text = table::table(cx, palette, &data, wanted)?;
    emit(cx, Level::Log, text)
}

fn assert(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    if arguments.first().map_or(Ok(false), |condition| condition.is_truthy(cx))? {
        return Ok(());
    }
    let message = arguments.get(1..).unwrap_or_default();
    tell_inspector(cx, "assert", message);
    complain(cx, "Assertion failed", message, "")
}

fn complain(cx: &mut Context, heading: &str, message: &[Value], ending: &str) -> Result<()> {
    let separator = if message.is_empty() { "" } else { ": " };
    let palette = Level::Error.palette(cx);
    let message = format(cx, palette, message)?;
    emit_parts(cx, Level::Error, &[heading, separator, &message, ending])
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
    cx.data::<Depth>().0 += 1;
    Ok(())
}

fn group_end(cx: &mut Context, _: &[Value]) -> Result<()> {
    let Depth(depth) = cx.data();
    *depth = depth.saturating_sub(1);
    Ok(())
}

fn label(cx: &mut Context, arguments: &[Value]) -> Result<Text> {
    let label = arguments.first().filter(|label| !label.is_undefined()).cloned();
    label.map_or_else(|| "default".into_js(cx), Ok)?.to(cx)
}

fn count(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    let count = Counts::get(cx, &label).unwrap_or(0) + 1;
    Counts::set(cx, &label, Some(count))?;
    announce(cx, "count", &[&label, ": ", &count.to_string()])
}

fn count_reset(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    if Counts::set(cx, &label, None)? {
        return Ok(());
    }
    announce(cx, "warning", &["Warning: Count for '", &label, "' does not exist"])
}

fn time(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    if Timers::get(cx, &label).is_none() {
        let now = tasks::now(cx);
        return Timers::set(cx, &label, Some(now)).map(drop);
    }
    let warning = ["Warning: Label '", &label, "' already exists for console.time()"];
    announce(cx, "warning", &warning)
}

fn time_log(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    log_time(cx, &label, arguments.get(1..).unwrap_or_default())
}

fn time_end(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let label = label(cx, arguments)?;
    log_time(cx, &label, &[])?;
    Timers::set(cx, &label, None).map(drop)
}

fn log_time(cx: &mut Context, label: &str, values: &[Value]) -> Result<()> {
    let Some(elapsed) =
        Timers::get(cx, label).map(|started| tasks::delay(tasks::now(cx) - started))
    else {
        let warning = ["Warning: No such label '", label, "' for console.time()"];
        return announce(cx, "warning", &warning);
    };
    let settings = Settings::new(Level::Log.palette(cx));
    let rest = join(cx, settings, values)?;
    let space = if values.is_empty() { "" } else { " " };
    let time = format!(": {}", duration(elapsed));
    if cx.data::<Observer>().0.is_some() {
        let heading = [label, &time].concat().into_js(cx)?;
        tell_inspector(cx, "timeEnd", &[&[heading], values].concat());
    }
    emit_parts(cx, Level::Log, &[label, &time, space, &rest])
}

fn duration(elapsed: Duration) -> String {
    match elapsed.as_secs() {
        0 => format!("{}ms", elapsed.as_micros() as f64 / 1000.0),
        _ => format!("{:.3}s", elapsed.as_secs_f64()),
    }
}

fn clear(cx: &mut Context, _: &[Value]) -> Result<()> {
    Host::of(cx).console.as_ref().inspect(|sink| sink.clear());
    Ok(())
}
