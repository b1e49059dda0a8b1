//! `Intl.DurationFormat`.

use crate::data::{Data, Topic};
use crate::list::{self, ListFormat};
use crate::number::{self, Decimal, Number, NumberFormat, RoundingMode};
use crate::{Kind, Parts, Service, Width};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

crate::words! {
    pub enum Style {
        Long = "long",
        Short = "short",
        Narrow = "narrow",
        Digital = "digital",
    }

    pub enum UnitStyle {
        Long = "long",
        Short = "short",
        Narrow = "narrow",
        Numeric = "numeric",
        TwoDigit = "2-digit",
    }

    pub enum Display {
        Auto = "auto",
        Always = "always",
    }
}

/// In the plural, as options and fields name them.
pub const UNITS: [&str; 10] = [
    "years",
    "months",
    "weeks",
    "days",
    "hours",
    "minutes",
    "seconds",
    "milliseconds",
    "microseconds",
    "nanoseconds",
];
pub const HOURS: usize = 4;
pub const MINUTES: usize = 5;
pub const SECONDS: usize = 6;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub locale: String,
    pub numbering_system: String,
    pub style: Style,
    /// A unit below the second that is numeric is a fraction of the one before.
    pub units: [(UnitStyle, Display); 10],
    pub fractional_digits: Option<u8>,
}

impl UnitStyle {
    pub fn is_numeric(self) -> bool {
        self >= UnitStyle::Numeric
    }
}

/// Whether the locale writes a numeric hour with two digits.
pub fn pads_hours(locale: &str) -> bool {
    Data::new(Topic::Unit, locale).list("digital").get(1) == Some(&"2")
}

pub struct DurationFormat {
    options: Options,
    separator: &'static str,
    /// In a box, since most are never made.
    numbers: [OnceCell<Box<NumberFormat>>; 10],
    list: ListFormat,
}

impl Service for DurationFormat {
    type Options = Options;

    fn new(options: &Options) -> DurationFormat {
        let style = match options.style {
            Style::Long => Width::Long,
            Style::Short | Style::Digital => Width::Short,
            Style::Narrow => Width::Narrow,
        };
        let list = list::Options { locale: options.locale.clone(), kind: list::Type::Unit, style };
        let digital = Data::new(Topic::Unit, &options.locale).list("digital");
        DurationFormat {
            options: options.clone(),
            separator: digital.first().copied().unwrap_or_default(),
            numbers: Default::default(),
            list: ListFormat::new(&list),
        }
    }
}

fn singular(unit: usize) -> &'static str {
    UNITS[unit].trim_end_matches('s')
}

impl DurationFormat {
    /// Whether the smaller units are written as this one's fraction.
    fn has_fraction(&self, unit: usize) -> bool {
        unit >= SECONDS && self.options.units.get(unit + 1).is_some_and(|next| next.0.is_numeric())
    }

    fn numbers(&self, unit: usize) -> &NumberFormat {
        self.numbers[unit].get_or_init(|| {
            let Options { locale, numbering_system, units, fractional_digits, .. } = &self.options;
            let mut options = number::Options::plain(locale, numbering_system);
            let named = |display| number::Style::Unit { unit: singular(unit).into(), display };
            match units[unit].0 {
                UnitStyle::Long => options.style = named(Width::Long),
                UnitStyle::Short => options.style = named(Width::Short),
                UnitStyle::Narrow => options.style = named(Width::Narrow),
                UnitStyle::Numeric => options.grouping = None,
                UnitStyle::TwoDigit => {
                    (options.grouping, options.digits.minimum_integer) = (None, 2)
                }
            }
            if self.has_fraction(unit) {
                options.digits.fraction = Some(fractional_digits.map_or((0, 9), |it| (it, it)));
                options.digits.mode = RoundingMode::Trunc;
            }
            Box::new(NumberFormat::new(&options))
        })
    }

    /// Takes the fields of a valid duration: <https://tc39.es/ecma402/#sec-partitiondurationformatpattern>.
    pub fn format(&self, fields: [i128; 10], out: &mut Parts) {
        let units = &self.options.units;
        let last = (0..10).find(|&unit| self.has_fraction(unit)).unwrap_or(9);
        // The last unit counts nanoseconds if it has a fraction.
        let mut sizes = fields.map(i128::unsigned_abs);
        sizes[last] = sizes[last..].iter().fold(0, |sum, size| sum * 1000 + size);
        let mut is_shown: [bool; 10] =
            std::array::from_fn(|unit| sizes[unit] != 0 || units[unit].1 == Display::Always);
        is_shown[MINUTES] |= units[HOURS].0.is_numeric() && is_shown[HOURS] && is_shown[SECONDS];

        let mut sign = if fields.iter().any(|&field| field < 0) { "-" } else { "" };
        let (mut elements, mut follows_numeric) = (Vec::<Parts>::new(), false);
        for unit in (0..=last).filter(|&unit| is_shown[unit]) {
            let mut element = elements.pop_if(|_| follows_numeric).unwrap_or_default();
            if follows_numeric {
                element.push(Kind::Literal, self.separator);
            }
            let scale = if unit == last { 3 * (9 - last) } else { 0 };
            let numeral = format!("{}{}e-{scale}", std::mem::take(&mut sign), sizes[unit]);
            element.unit = Some(singular(unit));
            self.numbers(unit).format(Number::Finite(Decimal::parse(&numeral)), &mut element);
            element.unit = None;
            elements.push(element);
            follows_numeric = units[unit].0.is_numeric();
        }
        self.list.format(&elements, out);
    }
}
