//! What standard error says when a program fails.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use cairn::{Error, Exception, Location};
use std::io;

pub enum Failure {
    Unreadable(String, io::Error),
    Engine(Error),
    UnhandledRejection(Exception),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Engine(error)
    }
}

impl Failure {
    /// One or more whole lines.
    pub fn report(&self) -> String {
        match self {
            Failure::Unreadable(path, error) => format!("cairn: cannot read {path}: {error}\n"),
            Failure::Engine(Error::Exception(exception)) => describe("Uncaught ", exception),
            Failure::Engine(Error::Pending) => "cairn: a top-level await can never settle\n".into(),
            Failure::Engine(error) => format!("cairn: {error}\n"),
            Failure::UnhandledRejection(reason) => {
                format!("Unhandled promise rejection: {}", describe("", reason))
            }
        }
    }
}

/// `prefix` goes before a thrown value that has no name to introduce it.
fn describe(prefix: &str, exception: &Exception) -> String {
    let mut text =
        format!("{}{exception}\n", if exception.name().is_empty() { prefix } else { "" });
    text.extend(exception.location().map(excerpt));
    let stack = exception.stack().unwrap_or_default();
    let calls = stack.strip_prefix(&exception.to_string()).unwrap_or(stack);
    text.extend(
        calls.lines().filter(|line| line.starts_with("    at ")).flat_map(|line| [line, "\n"]),
    );
    text.extend(exception.cause().map(|cause| format!("Caused by: {}", describe("", cause))));
    text
}

/// The place, its line, and a caret.
fn excerpt(location: &Location) -> String {
    let line = location.source_line();
    let before: Vec<u16> = line.encode_utf16().take(location.column() as usize - 1).collect();
    let start = line.floor_char_boundary(String::from_utf16_lossy(&before).len());
    let snippet = Snippet::source(&line).path(location.file()).line_start(location.line() as usize);
    let snippet = snippet.fold(false).annotation(AnnotationKind::Primary.span(start..start));
    Renderer::plain().render(&[annotate_snippets::Group::with_level(Level::ERROR).element(snippet)])
        + "\n"
}
