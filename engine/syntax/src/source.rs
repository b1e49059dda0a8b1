//! Named source text, and the mapping from offsets to lines and columns.

use crate::Text;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

/// Source text. Every position in a tree is an offset into it, in UTF-16 code units.
#[derive(Debug, Default)]
pub struct Source {
    /// The file name or URL that the host has given it.
    pub name: String,
    /// Empty if it has been left out of a compiled file.
    pub text: Text,
    /// Set by parsing, from a `//# sourceURL=` comment.
    pub(crate) url: OnceLock<Box<str>>,
    /// The length of a wrapper that the host has put before the first line. No column counts it.
    preamble: u32,
    /// Built on first use: most sources never appear in a trace.
    line_starts: OnceLock<Box<[u32]>>,
    lacks_text: bool,
}

/// A source as a file has it.
#[derive(Serialize, Deserialize)]
pub struct StoredSource<'a> {
    name: &'a str,
    url: Option<&'a str>,
    preamble: u32,
    content: Content<'a>,
}

#[derive(Serialize, Deserialize)]
enum Content<'a> {
    Text(Cow<'a, Text>),
    /// Where each line starts, which is all that a trace needs.
    Lines(Cow<'a, [u32]>),
}

impl From<StoredSource<'_>> for Arc<Source> {
    fn from(StoredSource { name, url, preamble, content }: StoredSource<'_>) -> Arc<Source> {
        let url = url.map_or_else(OnceLock::new, |url| Box::<str>::from(url).into());
        let source = Source { name: name.into(), url, preamble, ..Source::default() };
        Arc::new(match content {
            Content::Text(text) => Source { text: text.into_owned(), ..source },
            Content::Lines(starts) => Source {
                line_starts: Box::<[u32]>::from(starts).into(),
                lacks_text: true,
                ..source
            },
        })
    }
}

/// A line and a column in UTF-16 code units, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<Text>) -> Arc<Source> {
        Source::with_preamble(name, text, 0)
    }

    /// The first `preamble` code units of `text`, among which is no line terminator, are the host's.
    pub fn with_preamble(
        name: impl Into<String>,
        text: impl Into<Text>,
        preamble: u32,
    ) -> Arc<Source> {
        Arc::new(Source { name: name.into(), text: text.into(), preamble, ..Source::default() })
    }

    pub fn stored(&self, keeps_text: bool) -> StoredSource<'_> {
        let content = match keeps_text && self.has_text() {
            true => Content::Text(Cow::Borrowed(&self.text)),
            false => Content::Lines(self.line_starts().into()),
        };
        StoredSource { name: &self.name, url: self.url(), preamble: self.preamble, content }
    }

    pub fn has_text(&self) -> bool {
        !self.lacks_text
    }

    /// The name that the text gives itself in a `//# sourceURL=` comment, once it has been parsed.
    pub fn url(&self) -> Option<&str> {
        self.url.get().map(|url| &**url)
    }

    /// What traces call it.
    pub fn url_or_name(&self) -> &str {
        self.url().unwrap_or(&self.name)
    }

    pub fn location(&self, offset: u32) -> Location {
        let (starts, offset) = (self.line_starts(), offset.max(self.preamble));
        let line = starts.partition_point(|&start| start <= offset);
        Location { line: line as u32, column: offset - starts[line - 1] + 1 }
    }

    /// The offset at which a line (counted from 1) starts.
    pub fn line_start(&self, line: u32) -> Option<u32> {
        self.line_starts().get(line.checked_sub(1)? as usize).copied()
    }

    /// The text of a line (counted from 1), without its terminator.
    pub fn line_text(&self, line: u32) -> Option<Text> {
        let start = self.line_start(line).filter(|_| self.has_text())?;
        let ends_line =
            |offset: &u32| self.text.get(*offset as usize).is_none_or(is_line_terminator);
        Some(self.text.slice(start..(start..=u32::MAX).find(ends_line)?))
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let mut starts = vec![self.preamble];
            let add_line = |end: usize| {
                if (self.text.get(end), self.text.get(end + 1)) != (Some(0x0D), Some(0x0A)) {
                    starts.push(end as u32 + 1);
                }
            };
            match &self.text {
                Text::Latin1(bytes) => memchr::memchr2_iter(b'\n', b'\r', bytes).for_each(add_line),
                Text::Utf16(units) => {
                    (0..units.len()).filter(|&at| is_line_terminator(units[at])).for_each(add_line)
                }
            }
            starts.into()
        })
    }
}

pub(crate) fn is_line_terminator(unit: u16) -> bool {
    matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029)
}
