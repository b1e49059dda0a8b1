//! `Intl.ListFormat`.

use crate::data::{Data, Topic, fields, groups};
use crate::{Kind, Parts, Service, Width, Word};
use serde::{Deserialize, Serialize};

crate::words! {
    pub enum Type {
        Conjunction = "conjunction",
        Disjunction = "disjunction",
        Unit = "unit",
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub locale: String,
    pub kind: Type,
    pub style: Width,
}

/// For each [`Sound`], the words around two elements and those around four.
pub struct ListFormat([&'static str; 8]);

impl Service for ListFormat {
    type Options = Options;

    fn new(Options { locale, kind, style }: &Options) -> ListFormat {
        let samples = Data::new(Topic::List, locale).get(&[kind.word(), style.word()].join("/"));
        ListFormat(fields(samples.unwrap_or_default()))
    }
}

/// How the last element starts, which changes the word before it in Spanish and Hebrew:
/// <https://unicode.org/reports/tr35/tr35-general.html#ListPatterns>.
enum Sound {
    Other,
    I,
    O,
    Hebrew,
}

impl Sound {
    fn of(element: &str) -> Sound {
        let digits = element.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.'));
        let is_eleven =
            element.starts_with("11") && digits.filter(u8::is_ascii_digit).count() % 3 == 2;
        let mut letters = element.chars().map(|c| c.to_ascii_lowercase());
        match [(); 3].map(|()| letters.next().unwrap_or(' ')) {
            ['h', 'i', 'a' | 'e'] => Sound::Other,
            ['i', ..] | ['h', 'i', _] => Sound::I,
            ['o' | '8', ..] | ['h', 'o', _] => Sound::O,
            ['\u{590}'..='\u{5FF}' | '\u{FB1D}'..='\u{FB4F}', ..] => Sound::Hebrew,
            _ if is_eleven => Sound::O,
            _ => Sound::Other,
        }
    }
}

/// The words of a list of some length.
pub struct Joints {
    /// Those of a list of two if this is one, or else of four, which has a start, a middle and an end.
    sample: Vec<&'static str>,
    length: usize,
}

impl Joints {
    /// What goes before the element at an index. The list's length is the index of what follows the last.
    pub fn before(&self, index: usize) -> &'static str {
        match self.length - index {
            _ if self.length < 2 => "",
            from_end @ ..2 => self.sample[self.sample.len() - 1 - from_end],
            _ => self.sample[index.min(2)],
        }
    }
}

impl ListFormat {
    pub fn joints(&self, length: usize, start_of_last: &str) -> Joints {
        let sample = self.0[2 * Sound::of(start_of_last) as usize + usize::from(length > 2)];
        Joints { sample: groups(sample).collect(), length }
    }

    pub(crate) fn format(&self, elements: &[Parts], out: &mut Parts) {
        let joints = self.joints(elements.len(), elements.last().map_or("", Parts::text));
        for (index, element) in elements.iter().enumerate() {
            out.push(Kind::Literal, joints.before(index));
            out.append(element);
        }
        out.push(Kind::Literal, joints.before(elements.len()));
    }
}
