//! Errors as a person is to read them.

use super::{CallSite, Context, Error, Exception, Location};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

impl Context {
    /// The calls that were under way when a limit or a cancel last ended a script, the innermost first.
    pub fn stopped_frames(&self) -> &[CallSite] {
        &self.shared_host().stopped_frames
    }

    /// Renders an error as the `cairn` command does: its heading, the line at fault, the calls, and then each cause. For a
    /// limit, those are the [`stopped_frames`](Self::stopped_frames). No script runs.
    ///
    /// ```
    /// # let mut engine = cairn::Engine::new();
    /// let error = engine.eval::<()>("null.size").unwrap_err();
    /// assert!(engine.report(&error).contains("1 | null.size"));
    /// ```
    pub fn report(&self, error: &Error) -> String {
        match error {
            Error::Exception(exception) => {
                let chain = std::iter::successors(Some(exception), |exception| exception.cause());
                let part = |it: &Exception| section(it, it.location(), it.frames());
                chain.map(part).collect::<Vec<_>>().join("Caused by: ")
            }
            Error::MemoryLimit | Error::Timeout | Error::OutOfFuel | Error::Cancelled => {
                let frames = self.stopped_frames();
                section(error, frames.iter().find_map(CallSite::location), frames)
            }
            _ => section(error, None, &[]),
        }
    }
}

fn section(
    heading: impl std::fmt::Display,
    place: Option<&Location>,
    calls: &[CallSite],
) -> String {
    let excerpt =
        place.map(|it| excerpt(it.file(), it.line(), it.column(), &it.source_line(), false));
    let excerpt = excerpt.unwrap_or_default();
    let calls: String = calls.iter().map(|call| format!("    at {call}\n")).collect();
    format!("{heading}\n{excerpt}{calls}")
}

/// Renders a place, the `text` of its line, and a caret, as [`Context::report`] does. The place need not be in any script,
/// so it can be one that a source map gives. Its line and its column, in UTF-16 code units, are counted from 1.
pub fn excerpt(file: &str, line: u32, column: u32, text: &str, has_colors: bool) -> String {
    let before: Vec<u16> = text.encode_utf16().take((column as usize).saturating_sub(1)).collect();
    let start = text.floor_char_boundary(String::from_utf16_lossy(&before).len());
    let snippet = Snippet::source(text).path(file).line_start(line as usize);
    let snippet = snippet.fold(false).annotation(AnnotationKind::Primary.span(start..start));
    let renderer = if has_colors { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]) + "\n"
}
