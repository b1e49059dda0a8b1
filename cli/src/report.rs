//! What standard error says when a program fails.

use crate::inspect::{Settings, count};
use crate::output::Channel;
use crate::source_map::{Place, SourceMaps};
use crate::style::Style;
use crate::{repl, web};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use cairn::unstable::debug;
use cairn::{Context, Error, Exception, Location, Result};
use std::io;

/// The longest cycle of calls that is recognised as repeating.
const MAX_PERIOD: usize = 16;

pub enum Failure {
    File { action: &'static str, path: String, error: io::Error },
    Engine(Error),
    UnhandledRejection(Exception),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Engine(error)
    }
}

impl Failure {
    pub fn unreadable(path: &str, error: io::Error) -> Failure {
        Failure::File { action: "read", path: path.into(), error }
    }

    /// `prefix` goes before an error's name.
    pub fn report(&self, cx: &mut Context, prefix: &str) {
        let text = match self {
            Failure::File { action, path, error } => {
                format!("cairn: cannot {action} {path}: {error}\n")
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
    }
}

fn describe(cx: &mut Context, prefix: &str, exception: &Exception) -> String {
    let (mut text, mut maps, mut prefix) = (String::new(), SourceMaps::default(), prefix);
    for exception in std::iter::successors(Some(exception), |exception| exception.cause()) {
        // Showing a value can itself fail, by a limit or by a script's own way of showing it.
        let (heading, details) =
            inspect(cx, exception).unwrap_or((exception.to_string(), String::new()));
        text += &format!("{prefix}{}\n", Channel::Error.palette().paint(Style::Bold, heading));
        let location = culprit(cx, exception);
        text.extend(location.and_then(|location| excerpt(&place_of(&mut maps, &location))));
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
        Some((_, Some(error))) if exception.stack().is_some() => (
            Settings::show_heading(cx, &error, exception.to_string())?,
            settings.show_details(cx, &error)?,
        ),
        Some((value, _)) => (settings.show(cx, value)?, String::new()),
        None => (exception.to_string(), String::new()),
    })
}

/// The innermost place in the user's own code. What has just been typed is not shown again, but for its syntax.
fn culprit(cx: &mut Context, exception: &Exception) -> Option<Location> {
    let frames = exception.frames().iter().filter_map(|frame| frame.location());
    let thrown = exception.value().and_then(|value| debug::throw_location(cx, value));
    // What a CommonJS file throws as it is imported has the import for its location, which tells less than its frames.
    let syntax = exception.location().filter(|_| exception.name() == "SyntaxError");
    let mut places = syntax.into_iter().chain(frames).chain(exception.location()).chain(&thrown);
    let place = places.find(|place| !place.file().starts_with(web::SCHEME))?;
    (!place.file().starts_with(repl::NAME) || syntax.is_some()).then(|| place.clone())
}

fn place_of(maps: &mut SourceMaps, location: &Location) -> Place {
    let (file, line, column) = (location.file(), location.line(), location.column());
    let original = maps.original(file, line, column).filter(|place| place.text.is_some());
    original.unwrap_or_else(|| Place {
        file: file.into(),
        line,
        column,
        text: Some(location.source_line()),
    })
}

/// The place, its line, and a caret.
fn excerpt(place: &Place) -> Option<String> {
    let line = place.text.as_deref()?;
    let before: Vec<u16> = line.encode_utf16().take(place.column as usize - 1).collect();
    let start = line.floor_char_boundary(String::from_utf16_lossy(&before).len());
    let snippet = Snippet::source(line).path(&place.file).line_start(place.line as usize);
    let snippet = snippet.fold(false).annotation(AnnotationKind::Primary.span(start..start));
    let renderer = if Channel::Error.palette().0 { Renderer::styled() } else { Renderer::plain() };
    Some(renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]) + "\n")
}

/// The lines of its stack that are calls, at their original places.
fn calls(exception: &Exception, maps: &mut SourceMaps) -> Vec<String> {
    let stack = exception.stack().unwrap_or_default();
    let stack = stack.strip_prefix(&exception.to_string()).unwrap_or(stack);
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
