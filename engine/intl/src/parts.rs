//! Formatted text, and what each part of it is.

crate::words! {
    pub enum Kind {
        Literal = "literal",
        Element = "element",
        ApproximatelySign = "approximatelySign",
        Compact = "compact",
        Currency = "currency",
        Decimal = "decimal",
        ExponentInteger = "exponentInteger",
        ExponentMinusSign = "exponentMinusSign",
        ExponentSeparator = "exponentSeparator",
        Fraction = "fraction",
        Group = "group",
        Infinity = "infinity",
        Integer = "integer",
        MinusSign = "minusSign",
        Nan = "nan",
        PercentSign = "percentSign",
        PlusSign = "plusSign",
        Unit = "unit",
        Day = "day",
        DayPeriod = "dayPeriod",
        Era = "era",
        FractionalSecond = "fractionalSecond",
        Hour = "hour",
        Minute = "minute",
        Month = "month",
        RelatedYear = "relatedYear",
        Second = "second",
        TimeZoneName = "timeZoneName",
        Weekday = "weekday",
        Year = "year",
        YearName = "yearName",
    }

    /// The end of a range that a part belongs to.
    pub enum Source {
        Shared = "shared",
        Start = "startRange",
        End = "endRange",
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Part {
    pub kind: Kind,
    pub source: Source,
    /// What it counts, in a duration or a relative time.
    pub unit: Option<&'static str>,
    end: usize,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Parts {
    text: String,
    parts: Vec<Part>,
    /// These go to each part that is pushed.
    pub(crate) source: Option<Source>,
    pub(crate) unit: Option<&'static str>,
}

impl Parts {
    /// With room for a usual number or date.
    pub fn new() -> Parts {
        Parts { text: String::with_capacity(48), parts: Vec::with_capacity(16), ..Parts::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn iter(&self) -> impl Iterator<Item = (Part, &str)> {
        let mut start = 0;
        self.parts
            .iter()
            .map(move |&part| (part, &self.text[std::mem::replace(&mut start, part.end)..part.end]))
    }

    /// Adds the part that `write` appends to the text. Literals that meet become one.
    pub(crate) fn write(&mut self, kind: Kind, write: impl FnOnce(&mut String)) {
        write(&mut self.text);
        let source = self.source.unwrap_or(Source::Shared);
        let part = Part { kind, source, unit: self.unit, end: self.text.len() };
        match self.parts.last_mut() {
            Some(last) if kind == Kind::Literal && *last == (Part { end: last.end, ..part }) => {
                *last = part;
            }
            _ => self.parts.push(part),
        }
    }

    pub(crate) fn push(&mut self, kind: Kind, text: &str) {
        if !text.is_empty() {
            self.write(kind, |all| all.push_str(text));
        }
    }

    /// Spaces and marks of direction at either end are literals.
    pub(crate) fn push_trimmed(&mut self, kind: Kind, text: &str) {
        let rest = text.trim_start_matches(is_blank);
        let core = rest.trim_end_matches(is_blank);
        self.push(Kind::Literal, &text[..text.len() - rest.len()]);
        self.push(kind, core);
        self.push(Kind::Literal, &rest[core.len()..]);
    }

    pub(crate) fn append(&mut self, other: &Parts) {
        let own = self.unit;
        for (part, text) in other.iter() {
            self.unit = part.unit.or(own);
            self.push(part.kind, text);
        }
        self.unit = own;
    }
}

pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}')
}
