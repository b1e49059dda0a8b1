//! Colours, and the width of text on a terminal.

use std::fmt::Display;
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Number,
    String,
    Faint,
    Bold,
    Date,
    RegExp,
    Special,
    Keyword,
}

/// Whether text gets its styles.
#[derive(Clone, Copy, Default)]
pub struct Palette(pub bool);

impl Palette {
    pub fn paint(self, style: Style, text: impl Display) -> String {
        let (on, off) = match style {
            _ if !self.0 => return text.to_string(),
            Style::Number => (33, 39),
            Style::String => (32, 39),
            Style::Faint => (90, 39),
            Style::Bold => (1, 22),
            Style::Date | Style::Keyword => (35, 39),
            Style::RegExp => (31, 39),
            Style::Special => (36, 39),
        };
        format!("\x1b[{on}m{text}\x1b[{off}m")
    }
}

/// The parts of `text` between its colour sequences.
fn visible(text: &str) -> impl Iterator<Item = &str> {
    let mut parts = text.split("\x1b[");
    parts.next().into_iter().chain(parts.map(|part| part.split_once('m').map_or(part, |it| it.1)))
}

/// In columns.
pub fn width(text: &str) -> usize {
    visible(text).map(UnicodeWidthStr::width).sum()
}

/// In UTF-16 code units, by which node decides where to break lines.
pub fn length(text: &str) -> usize {
    visible(text).map(|part| part.encode_utf16().count()).sum()
}
