//! `Intl.RelativeTimeFormat`.

use crate::data::{Data, Topic, around, groups, items};
use crate::number::{self, NumberFormat};
use crate::{Kind, Parts, Service, Width, Word};
use serde::{Deserialize, Serialize};

crate::words! {
    pub enum Numeric {
        Always = "always",
        Auto = "auto",
    }

    pub enum Unit {
        Second = "second",
        Minute = "minute",
        Hour = "hour",
        Day = "day",
        Week = "week",
        Month = "month",
        Quarter = "quarter",
        Year = "year",
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub locale: String,
    pub numbering_system: String,
    pub style: Width,
    pub numeric: Numeric,
}

pub struct RelativeTimeFormat {
    data: Data,
    style: Width,
    numeric: Numeric,
    numbers: NumberFormat,
}

impl Service for RelativeTimeFormat {
    type Options = Options;

    fn new(Options { locale, numbering_system, style, numeric }: &Options) -> RelativeTimeFormat {
        RelativeTimeFormat {
            data: Data::new(Topic::Relative, locale),
            style: *style,
            numeric: *numeric,
            numbers: NumberFormat::new(&number::Options::plain(locale, numbering_system)),
        }
    }
}

impl RelativeTimeFormat {
    /// <https://tc39.es/ecma402/#sec-PartitionRelativeTimePattern>
    pub fn format(&self, value: f64, unit: Unit, out: &mut Parts) {
        let data = self.data.get(&[unit.word(), self.style.word()].join("/")).unwrap_or_default();
        let group = |index| groups(data).nth(index).unwrap_or_default();
        if self.numeric == Numeric::Auto && value.fract() == 0.0 && value.abs() <= 2.0 {
            let word = items(group(2)).nth((value + 2.0) as usize).unwrap_or_default();
            if !word.is_empty() {
                return out.push(Kind::Literal, word);
            }
        }
        let rounded = self.numbers.round(value.abs().into());
        let forms = group(usize::from(value.is_sign_positive()));
        let pattern = self.numbers.category(&rounded).form(forms);
        let Some((before, after)) = around(pattern) else {
            return out.push(Kind::Literal, pattern);
        };
        out.push(Kind::Literal, before);
        out.unit = Some(unit.word());
        self.numbers.write(&rounded, out);
        out.unit = None;
        out.push(Kind::Literal, after);
    }
}
