//! `Intl.ListFormat`.

use crate::locale::parse_resolved;
use crate::{Kind, Parts, Service, Width};
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use std::fmt;
use writeable::{PartsWrite, Writeable};

crate::words! {
    pub enum Type {
        Conjunction = "conjunction",
        Disjunction = "disjunction",
        Unit = "unit",
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Options {
    pub locale: String,
    pub kind: Type,
    pub style: Width,
}

pub struct ListFormat(ListFormatter);

impl Service for ListFormat {
    type Options = Options;

    fn new(Options { locale, kind, style }: &Options) -> ListFormat {
        let make = match kind {
            Type::Conjunction => ListFormatter::try_new_and,
            Type::Disjunction => ListFormatter::try_new_or,
            Type::Unit => ListFormatter::try_new_unit,
        };
        let options = ListFormatterOptions::default().with_length(match style {
            Width::Long => ListLength::Wide,
            Width::Short => ListLength::Short,
            Width::Narrow => ListLength::Narrow,
        });
        ListFormat(make((&parse_resolved(locale)).into(), options).expect("the root has patterns"))
    }
}

/// The words of a list of some length.
pub struct Joints {
    /// Those of a list that is like it, but has at most [`SAMPLE`] elements.
    sample: Vec<String>,
    length: usize,
}

/// Enough elements to show the words at a list's start, in its middle and at its end.
const SAMPLE: usize = 4;

impl Joints {
    /// What goes before the element at an index. The list's length is the index of what follows the last.
    pub fn before(&self, index: usize) -> &str {
        let from_end = self.length - index;
        &self.sample[if from_end < 2 { self.sample.len() - 1 - from_end } else { index.min(2) }]
    }
}

impl ListFormat {
    /// How the last element starts can change the word before it, as Spanish changes `y` to `e`.
    pub fn joints(&self, length: usize, start_of_last: &str) -> Joints {
        let mut elements = vec!["x"; length.min(SAMPLE)];
        if let Some(last) = elements.last_mut() {
            *last = start_of_last;
        }
        let mut sink = Sink { joints: vec![String::new()], is_in_element: false };
        self.0.format(elements.iter()).write_to_parts(&mut sink).expect("the sink does not fail");
        Joints { sample: sink.joints, length }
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

/// Keeps what is written between elements.
struct Sink {
    joints: Vec<String>,
    is_in_element: bool,
}

impl fmt::Write for Sink {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if let Some(joint) = self.joints.last_mut().filter(|_| !self.is_in_element) {
            joint.push_str(text);
        }
        Ok(())
    }
}

impl PartsWrite for Sink {
    type SubPartsWrite = Sink;

    fn with_part(
        &mut self,
        part: writeable::Part,
        mut write: impl FnMut(&mut Sink) -> fmt::Result,
    ) -> fmt::Result {
        self.is_in_element = part == icu_list::parts::ELEMENT;
        write(self)?;
        if std::mem::take(&mut self.is_in_element) {
            self.joints.push(String::new());
        }
        Ok(())
    }
}
