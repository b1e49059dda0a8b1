//! `Intl.Segmenter`.

use crate::locale::parse_resolved;
use crate::{Service, Text};
use icu_segmenter::options::{SentenceBreakOptions, WordBreakOptions};
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};
use serde::{Deserialize, Serialize};
use std::ops::Range;

crate::words! {
    pub enum Granularity {
        Grapheme = "grapheme",
        Word = "word",
        Sentence = "sentence",
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub locale: String,
    pub granularity: Granularity,
}

pub enum Segmenter {
    Grapheme,
    Word(Box<WordSegmenter>),
    Sentence(Box<SentenceSegmenter>),
}

/// The end of a segment.
#[derive(Clone, Copy)]
pub struct Boundary {
    pub position: u32,
    pub ends_word: bool,
}

impl Service for Segmenter {
    type Options = Options;

    fn new(Options { locale, granularity }: &Options) -> Segmenter {
        const COMPILED: &str = "the rules are compiled in";
        let language = parse_resolved(locale).id;
        match granularity {
            Granularity::Grapheme => Segmenter::Grapheme,
            Granularity::Word => {
                let mut options = WordBreakOptions::default();
                options.content_locale = Some(&language);
                Segmenter::Word(Box::new(WordSegmenter::try_new_auto(options).expect(COMPILED)))
            }
            Granularity::Sentence => {
                let mut options = SentenceBreakOptions::default();
                options.content_locale = Some(&language);
                Segmenter::Sentence(Box::new(SentenceSegmenter::try_new(options).expect(COMPILED)))
            }
        }
    }
}

/// Where a window should end next, when it has no boundary yet: it doubles. But a neural network reads
/// each run of Thai, Lao, Burmese or Khmer at one go, and slowly, so little of those is added at a time.
pub fn widen(text: Text<'_>, window: Range<usize>) -> usize {
    const STEP: usize = 512;
    let added = window.end..window.end + window.len().max(STEP);
    match text {
        Text::Latin1(units) => added.end.min(units.len()),
        Text::Utf16(units) => {
            let is_slow = |unit: &u16| matches!(unit, 0xE00..=0x109F | 0x1780..=0x17FF);
            let slow = units[added.start..added.end.min(units.len())].iter().position(is_slow);
            slow.map_or(added.end, |offset| added.start + offset + STEP).min(units.len())
        }
    }
}

impl Segmenter {
    /// The first `most` boundaries in a window of the text, which starts at one. Those near the window's end are left
    /// out if more text follows, since that may move them.
    pub fn boundaries(&self, text: Text<'_>, window: Range<usize>, most: usize) -> Vec<Boundary> {
        const UNSETTLED: usize = 3;
        // It is generic, since a `dyn Iterator` of each kind would have a table of pointers to relocate.
        fn take(
            ends: impl Iterator<Item = (usize, bool)>,
            start: usize,
            most: usize,
        ) -> Vec<Boundary> {
            let boundary =
                |(end, ends_word)| Boundary { position: (start + end) as u32, ends_word };
            ends.skip(1).take(most + UNSETTLED).map(boundary).collect()
        }
        let start = window.start;
        macro_rules! segment {
            ($method:ident, $units:ident) => {{
                let (units, plain) = (&$units[window], |end| (end, false));
                let found = match self {
                    Segmenter::Grapheme => {
                        take(GraphemeClusterSegmenter::new().$method(units).map(plain), start, most)
                    }
                    Segmenter::Sentence(rules) => {
                        take(rules.as_borrowed().$method(units).map(plain), start, most)
                    }
                    Segmenter::Word(rules) => {
                        let ends = rules.as_borrowed().$method(units).iter_with_word_type();
                        take(ends.map(|(end, kind)| (end, kind.is_word_like())), start, most)
                    }
                };
                (found, $units.len())
            }};
        }
        let (mut found, length) = match text {
            Text::Latin1(units) => segment!(segment_latin1, units),
            Text::Utf16(units) => segment!(segment_utf16, units),
        };
        if found.last().is_some_and(|last| last.position as usize != length) {
            found.truncate(found.len().saturating_sub(UNSETTLED));
        }
        found
    }
}
