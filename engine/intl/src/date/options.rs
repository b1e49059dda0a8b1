//! What a `DateTimeFormat` is asked to show, and what that comes to for each kind of value.

use super::Calendar;
use crate::Width;
use serde::{Deserialize, Serialize};

crate::words! {
    pub enum HourCycle {
        H11 = "h11",
        H12 = "h12",
        H23 = "h23",
        H24 = "h24",
    }

    pub enum Style {
        Full = "full",
        Long = "long",
        Medium = "medium",
        Short = "short",
    }

    pub enum Padding {
        TwoDigit = "2-digit",
        Numeric = "numeric",
    }

    pub enum MonthStyle {
        TwoDigit = "2-digit",
        Numeric = "numeric",
        Narrow = "narrow",
        Short = "short",
        Long = "long",
    }

    pub enum ZoneStyle {
        Short = "short",
        Long = "long",
        ShortOffset = "shortOffset",
        LongOffset = "longOffset",
        ShortGeneric = "shortGeneric",
        LongGeneric = "longGeneric",
    }
}

impl HourCycle {
    pub fn is_12(self) -> bool {
        self <= HourCycle::H12
    }
}

/// <https://tc39.es/ecma402/#table-datetimeformat-components>
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Components {
    pub weekday: Option<Width>,
    pub era: Option<Width>,
    pub year: Option<Padding>,
    pub month: Option<MonthStyle>,
    pub day: Option<Padding>,
    pub day_period: Option<Width>,
    pub hour: Option<Padding>,
    pub minute: Option<Padding>,
    pub second: Option<Padding>,
    pub fractional_second_digits: Option<u8>,
    pub time_zone_name: Option<ZoneStyle>,
}

/// A set of components.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fields {
    Date,
    YearMonth,
    MonthDay,
    Time,
    DateTime,
    ZonedDateTime,
}

impl Components {
    pub(super) fn has_date(&self) -> bool {
        self.weekday.is_some() || self.year.is_some() || self.month.is_some() || self.day.is_some()
    }

    pub(super) fn has_time(&self) -> bool {
        self.within(Fields::Time) != Components::default()
    }

    /// Those that are in the set.
    pub(super) fn within(self, fields: Fields) -> Components {
        let Components { weekday, era, year, month, day, .. } = self;
        let none = Components::default();
        match fields {
            Fields::Date => Components { weekday, era, year, month, day, ..none },
            Fields::YearMonth => Components { era, year, month, ..none },
            Fields::MonthDay => Components { month, day, ..none },
            Fields::Time => Components {
                day_period: self.day_period,
                hour: self.hour,
                minute: self.minute,
                second: self.second,
                fractional_second_digits: self.fractional_second_digits,
                ..none
            },
            Fields::DateTime => Components { time_zone_name: None, ..self },
            Fields::ZonedDateTime => self,
        }
    }

    pub(super) fn has_any_of(self, fields: Fields) -> bool {
        let within = self.within(fields);
        within.has_date() || within.has_time()
    }

    /// Adds what is shown of a set when nothing is asked for.
    pub(super) fn with_defaults(mut self, fields: Fields) -> Components {
        let numeric = Some(Padding::Numeric);
        let all = Components {
            year: numeric,
            month: Some(MonthStyle::Numeric),
            day: numeric,
            hour: numeric,
            minute: numeric,
            second: numeric,
            time_zone_name: Some(ZoneStyle::Short),
            ..Components::default()
        };
        let added = all.within(fields);
        self.year = self.year.or(added.year);
        self.month = self.month.or(added.month);
        self.day = self.day.or(added.day);
        self.hour = self.hour.or(added.hour);
        self.minute = self.minute.or(added.minute);
        self.second = self.second.or(added.second);
        self.time_zone_name = self.time_zone_name.or(added.time_zone_name);
        self
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub locale: String,
    pub calendar: Calendar,
    pub numbering_system: String,
    /// An IANA name, or an offset such as `+05:30`.
    pub time_zone: String,
    /// Without either of these, the cycle is the locale's own.
    pub hour_cycle: Option<HourCycle>,
    pub hour12: Option<bool>,
    pub components: Components,
    pub date_style: Option<Style>,
    pub time_style: Option<Style>,
    /// A `Date` shows `defaults` unless something of `required` is asked for.
    pub required: Fields,
    pub defaults: Fields,
}

/// The kind of value that is formatted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Date,
    Instant,
    PlainDate,
    PlainYearMonth,
    PlainMonthDay,
    PlainTime,
    PlainDateTime,
}

impl Subject {
    /// Those that it has.
    pub(super) fn fields(self) -> Fields {
        match self {
            Subject::Date | Subject::Instant => Fields::ZonedDateTime,
            Subject::PlainDate => Fields::Date,
            Subject::PlainYearMonth => Fields::YearMonth,
            Subject::PlainMonthDay => Fields::MonthDay,
            Subject::PlainTime => Fields::Time,
            Subject::PlainDateTime => Fields::DateTime,
        }
    }
}

impl Options {
    /// `None` if the subject has none of what is asked for: <https://tc39.es/proposal-temporal/#sec-getdatetimeformat>.
    pub(super) fn components_for(&self, subject: Subject) -> Option<Components> {
        let (asked, fields) = (self.components, subject.fields());
        let (required, defaults) = match subject {
            Subject::Date => (self.required, self.defaults),
            Subject::Instant if self.defaults == Fields::ZonedDateTime => (fields, fields),
            Subject::Instant => (fields, Fields::DateTime),
            _ => (fields, fields),
        };
        if asked.has_any_of(required) {
            return Some(asked.within(fields));
        }
        let is_exact = matches!(subject, Subject::Date | Subject::Instant);
        (is_exact || !asked.has_any_of(Fields::DateTime))
            .then(|| asked.within(fields).with_defaults(defaults))
    }
}
