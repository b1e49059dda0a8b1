//! What standard error says when a program fails.

use crate::output::Channel;
use crate::repl;
use cairn::{Context, Error, Exception, Location, Object, Result, Value};
use cairn_host::shell::SCHEME;
use cairn_host::shell::debugging::{Place, SourceMaps};
use cairn_host::shell::{Palette, Style};
use cairn_host::shell::{Settings, copy_text, count};
use std::io;
use std::path::PathBuf;

/// The longest cycle of calls that is recognised as repeating.
const MAX_PERIOD: usize = 16;

pub enum Failure {
    File { action: &'static str, path: PathBuf, error: io::Error },
    Engine(Error),
    UnhandledRejection(Exception),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Engine(error)
    }
}

impl Failure {
    pub fn unreadable(path: impl Into<PathBuf>, error: io::Error) -> Failure {
        Failure::File { action: "read", path: path.into(), error }
    }

    /// What was thrown, or what a promise was rejected with.
    pub fn exception(&self) -> Option<&Exception> {
        match self {
            Failure::Engine(error) => error.as_exception(),
            Failure::UnhandledRejection(reason) => Some(reason),
            Failure::File { .. } => None,
        }
    }

    /// A stored file has been refused. A limit stays what it is.
    pub fn unusable(action: &'static str, path: impl Into<PathBuf>, error: Error) -> Failure {
        let reason = match &error {
            Error::Exception(exception) => exception.message().to_owned(),
            Error::Snapshot(_) => error.to_string(),
            _ => return error.into(),
        };
        Failure::File { action, path: path.into(), error: io::Error::other(reason) }
    }

    /// `prefix` goes before an error's name.
    pub fn report(&self, cx: &mut Context, prefix: &str) {
        let text = match self {
            Failure::File { action, path, error } => {
                format!("cairn: cannot {action} {}: {error}\n", path.display())
            }
            Failure::Engine(Error::Exception(exception)) => describe(
                cx,
                if exception.stack().is_none() { "Uncaught " } else { prefix },
                exception,
            ),
            Failure::Engine(Error::Pending) => "cairn: a top-level await can never settle\n".into(),
            Failure::Engine(Error::Cancelled) => "Interrupted\n".into(),
            Failure::Engine(error) => format!("cairn: {error}\n"),
            Failure::UnhandledRejection(reason) => {
                describe(cx, "Unhandled promise rejection: ", reason)
            }
        };
        Channel::Error.write(text);
        crate::inspector::report(cx, self);
    }
}

fn describe(cx: &mut Context, prefix: &str, exception: &Exception) -> String {
    let (mut text, mut maps, mut prefix) = (String::new(), SourceMaps::new(cx), prefix);
    for exception in std::iter::successors(Some(exception), |exception| exception.cause()) {
        // Showing a value can itself fail, by a limit or by a script's own way of showing it.
        let (heading, details) =
            inspect(cx, exception).unwrap_or_else(|_| (plain_heading(exception), String::new()));
        text += &format!("{prefix}{}\n", Channel::Error.palette().paint(Style::Bold, heading));
        let location = culprit(exception);
        text.extend(location.and_then(|location| excerpt(&maps.place(&location))));
        for line in collapse(&calls(exception, &mut maps)) {
            text += &format!("    {line}\n");
        }
        text.extend((!details.is_empty()).then(|| details + "\n"));
        prefix = "Caused by: ";
    }
    text
}

/// What was thrown, and the other properties that it has if it is an error.
fn inspect(cx: &mut Context, exception: &Exception) -> Result<(String, String)> {
    let settings = Settings::new(Channel::Error.palette());
    Ok(match exception.value().map(|value| (value, value.as_object())) {
        Some((_, Some(error))) if exception.stack().is_some() => {
            let heading = heading(cx, &error)?;
            (Settings::show_heading(cx, &error, heading)?, settings.show_details(cx, &error)?)
        }
        Some((value, _)) => (settings.show(cx, value)?, String::new()),
        None => (plain_heading(exception), String::new()),
    })
}

/// Its name and message, read as a script would read them: either may be a getter.
fn heading(cx: &mut Context, error: &Object) -> Result<String> {
    let mut read = |key| match error.get::<Value>(cx, key) {
        Ok(value) if value.is_undefined() => Ok(None),
        Ok(value) if value.as_string().is_some() => copy_text(cx, &value).map(Some),
        Ok(value) => Settings::new(Palette(false)).show(cx, &value).map(Some),
        Err(Error::Exception(_)) => Ok(Some(format!("<its {key} getter throws>"))),
        Err(limit) => Err(limit),
    };
    let name = read("name")?.unwrap_or_else(|| "Error".into());
    Ok(join_heading(&name, &read("message")?.unwrap_or_default()))
}

/// For when there is no time or memory to ask the value itself.
fn plain_heading(exception: &Exception) -> String {
    const MAX_LENGTH: usize = 64 << 10;
    let [name, message] = [exception.name(), exception.message()]
        .map(|text| &text[..text.floor_char_boundary(MAX_LENGTH)]);
    join_heading(name, message) + if message.len() < exception.message().len() { "..." } else { "" }
}

fn join_heading(name: &str, message: &str) -> String {
    let separator = if name.is_empty() || message.is_empty() { "" } else { ": " };
    format!("{name}{separator}{message}")
}

/// The innermost place in the user's own code. What has just been typed is not shown again, but for its syntax.
fn culprit(exception: &Exception) -> Option<Location> {
    let frames = exception.frames().iter().filter_map(|frame| frame.location());
    // What a CommonJS file throws as it is imported has the import for its location, which tells less than its frames.
    let syntax = exception.location().filter(|_| exception.name() == "SyntaxError");
    let mut places = syntax.into_iter().chain(frames).chain(exception.location());
    let place = places.find(|place| !place.file().starts_with(SCHEME))?;
    (!place.file().starts_with(repl::NAME) || syntax.is_some()).then(|| place.clone())
}

/// The place, its line, and a caret.
fn excerpt(place: &Place) -> Option<String> {
    let (text, has_colors) = (place.text_of_line(place.line)?, Channel::Error.palette().0);
    Some(cairn::excerpt(&place.file, place.line, place.column, &text, has_colors))
}

/// The lines of its stack that are calls, at their original places.
fn calls(exception: &Exception, maps: &mut SourceMaps) -> Vec<String> {
    let stack = exception.stack().unwrap_or_default();
    // The message may have lines that look like calls.
    let message = stack.strip_prefix(exception.name()).map(|rest| rest.trim_start_matches(": "));
    let stack = message.and_then(|rest| rest.strip_prefix(exception.message())).unwrap_or(stack);
    let calls = stack.lines().filter_map(|line| line.strip_prefix("    at "));
    let calls = calls.filter(|&call| !call.starts_with(repl::NAME) && call != "<anonymous>");
    calls.map(|call| format!("at {}", follow_map(call, maps).unwrap_or(call.into()))).collect()
}

/// `call` is `file:line:column`, perhaps in parentheses after a name.
fn follow_map(call: &str, maps: &mut SourceMaps) -> Option<String> {
    let place = call.strip_suffix(')').map_or(Some(call), |call| Some(call.split_once(" (")?.1))?;
    let (rest, column) = place.strip_prefix("async ").unwrap_or(place).rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    let original = maps.original(file, line.parse().ok()?, column.parse().ok()?)?;
    let original = format!("{}:{}:{}", original.file, original.line, original.column);
    Some(call.replace(&format!("{rest}:{column}"), &original))
}

/// Tells each cycle of calls once.
fn collapse(mut calls: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    while !calls.is_empty() {
        let repeats = |period: usize| {
            let later = calls.chunks(period).skip(1);
            (period, later.take_while(|round| *round == &calls[..period]).count())
        };
        let cycle = (1..=MAX_PERIOD).map(repeats).find(|(period, times)| period * times > 1);
        let (period, times) = cycle.unwrap_or((1, 0));
        lines.extend_from_slice(&calls[..period]);
        if times > 0 {
            let what =
                if period == 1 { "call repeats".into() } else { format!("{period} calls repeat") };
            lines.push(format!("... the last {what} {}", count(times, "more time")));
        }
        calls = &calls[period * (times + 1)..];
    }
    lines
}
