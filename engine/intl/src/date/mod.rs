//! `Intl.DateTimeFormat`. The caller supplies each moment's offset, so no zone's rules are read here.

mod calendar;
mod matcher;
mod numerals;
mod options;
mod pattern;
mod range;
mod zone;

pub use calendar::{Calendar, Moment};
pub use options::{
    Components, Fields, HourCycle, MonthStyle, Options, Padding, Style, Subject, ZoneStyle,
};
pub use zone::ZoneNames;

use crate::data::{Data, Topic, around};
use crate::number::{Numerals, Symbols};
use crate::{Kind, Parts, Service};
use calendar::Reading;
use icu_calendar::AnyCalendar;
use icu_calendar::types::LeapStatus;
use matcher::{Layout, Matcher};
use pattern::{Field, Item};
use range::RangePattern;
use std::cell::{OnceCell, RefCell};

pub struct DateTimeFormat {
    options: Options,
    matcher: Matcher,
    calendar: AnyCalendar,
    numerals: Numerals,
    /// For each [`Subject`].
    layouts: [OnceCell<Option<Box<Layout>>>; 7],
    /// The names that each field has been found to use.
    names: RefCell<Vec<(Field, Vec<&'static str>)>>,
    zone_names: OnceCell<Box<ZoneNames>>,
}

impl Service for DateTimeFormat {
    type Options = Options;

    fn new(options: &Options) -> DateTimeFormat {
        let numbers = Data::new(Topic::Number, &options.locale);
        let symbols = Symbols::new(&numbers, &options.numbering_system);
        DateTimeFormat {
            options: options.clone(),
            matcher: Matcher::new(options, symbols.decimal),
            calendar: AnyCalendar::new(options.calendar.kind()),
            numerals: symbols.numerals,
            layouts: Default::default(),
            names: RefCell::default(),
            zone_names: OnceCell::new(),
        }
    }
}

impl DateTimeFormat {
    fn layout(&self, subject: Subject) -> Option<&Layout> {
        let make = || match (self.options.date_style, self.options.time_style) {
            (None, None) => {
                Some(self.matcher.for_components(&self.options.components_for(subject)?))
            }
            (date, time) => Some(self.matcher.for_styles(date, time, subject.fields()))
                .filter(|layout| !layout.whole.0.is_empty()),
        };
        self.layouts[subject as usize].get_or_init(|| make().map(Box::new)).as_deref()
    }

    /// What it shows of a `Date`, and the cycle if that includes the hour.
    pub fn shown(&self) -> (Components, Option<HourCycle>) {
        let Some(Layout { whole, asked, .. }) = self.layout(Subject::Date) else {
            return Default::default();
        };
        let mut shown = whole.components();
        // Some locales have a period such as "at night" where others have AM, though it was not asked for.
        shown.day_period = shown.day_period.and(asked.day_period);
        (shown, whole.hour_cycle())
    }

    /// `None` if the subject has none of the fields that are shown.
    pub fn format(&self, subject: Subject, moment: Moment, out: &mut Parts) -> Option<()> {
        let reading = Reading::new(moment, &self.calendar);
        self.layout(subject)?.whole.0.iter().for_each(|&item| self.write(item, &reading, out));
        Some(())
    }

    pub fn format_range(&self, subject: Subject, ends: [Moment; 2], out: &mut Parts) -> Option<()> {
        let [start, end] = ends.map(|moment| Reading::new(moment, &self.calendar));
        let Some(range) = RangePattern::new(&self.matcher, self.layout(subject)?, &start, &end)
        else {
            return self.format(subject, start.moment, out);
        };
        for (index, &item) in range.pattern.0.iter().enumerate() {
            out.source = Some(range.source(index));
            self.write(item, if index < range.split { &start } else { &end }, out);
        }
        out.source = None;
        Some(())
    }

    fn write(&self, item: Item, reading: &Reading, out: &mut Parts) {
        match item {
            Item::Literal(literal) => out.write(Kind::Literal, |text| text.push(literal)),
            Item::Field(field) => out.write(field.kind(), |text| self.field(field, reading, text)),
        }
    }

    fn field(&self, field: Field, reading: &Reading, text: &mut String) {
        let Reading { hour, year, .. } = *reading;
        let mut name = |index: usize| {
            self.with_names(field, |names| text.push_str(names.get(index).unwrap_or(&"")));
        };
        let number = match field.letter {
            b'G' | b'U' => return name(reading.era),
            b'E' | b'e' | b'c' => return name(reading.weekday),
            b'a' | b'b' => return name(hour as usize / 12),
            b'B' => return name(self.flexible_period(field, reading)),
            b'M' | b'L' => return self.month(field, reading, text),
            b'y' if field.width == 2 => year.rem_euclid(100) as u32,
            b'y' | b'Y' | b'u' | b'r' => {
                text.extend((year < 0).then_some('-'));
                year.unsigned_abs()
            }
            b'd' => reading.day.into(),
            b'K' => hour % 12,
            b'h' => (hour + 11) % 12 + 1,
            b'H' => hour,
            b'k' => (hour + 23) % 24 + 1,
            b'm' => reading.minute,
            b's' => reading.second,
            b'S' => reading.millisecond / 10u32.pow((3 - field.width).into()),
            _ => {
                let Options { locale, numbering_system, time_zone, .. } = &self.options;
                let make = || Box::new(ZoneNames::new(locale, Some(numbering_system), time_zone));
                let names = self.zone_names.get_or_init(make);
                return names.write(text, reading.moment, ZoneStyle::of_field(field));
            }
        };
        self.number(field, number, text);
    }

    fn number(&self, field: Field, number: u32, text: &mut String) {
        if field.numerals.and_then(|numerals| numerals::write(text, numerals, number)).is_none() {
            self.numerals.write(text, number, field.width.into());
        }
    }

    /// An index into the names of periods: AM, PM, noon if the locale has a word for that, and the period of each hour.
    fn flexible_period(&self, field: Field, reading: &Reading) -> usize {
        const NOON: usize = 2;
        let is_noon = (reading.hour, reading.minute, reading.second) == (12, 0, 0);
        match is_noon && self.with_names(field, |names| !names[NOON].is_empty()) {
            true => NOON,
            false => NOON + 1 + reading.hour as usize,
        }
    }

    fn month(&self, field: Field, reading: &Reading, text: &mut String) {
        // Hebrew months are numbered through the year. Others' leap months repeat a number, with a mark.
        if !field.is_text() && self.options.calendar == Calendar::Hebrew {
            return self.number(field, reading.ordinal_month.into(), text);
        }
        self.with_names(field, |names| {
            let pattern = match (reading.leap, names) {
                (LeapStatus::Leap, [.., leap, _]) => leap,
                (LeapStatus::Base, [.., base]) => base,
                _ => "{0}",
            };
            let Some((before, after)) = around(pattern) else { return text.push_str(pattern) };
            text.push_str(before);
            match names.get(usize::from(reading.month) - 1).filter(|_| field.is_text()) {
                Some(name) => text.push_str(name),
                None => self.number(field, reading.month.into(), text),
            }
            text.push_str(after);
        });
    }

    fn with_names<T>(&self, field: Field, read: impl FnOnce(&[&'static str]) -> T) -> T {
        let mut names = self.names.borrow_mut();
        let index = names.iter().position(|(known, _)| *known == field).unwrap_or_else(|| {
            names.push((field, self.load_names(field)));
            names.len() - 1
        });
        read(&names[index].1)
    }

    fn load_names(&self, field: Field) -> Vec<&'static str> {
        // ICU4X numbers the widths in another order than patterns do.
        let width = match (field.kind(), field.width) {
            (Kind::Month, ..=2) => "1",
            (_, 4) => "5",
            (_, 5) => "4",
            (Kind::Weekday, 6) => "6",
            _ => "3",
        };
        let context = if matches!(field.letter, b'L' | b'c') && width != "1" { "s" } else { "" };
        let (calendar, common) = (self.options.calendar.key(), &self.matcher.common);
        let of_calendar = |key: String| match calendar {
            "gregory" => common.list(&key),
            _ => Data::new(Topic::Calendar, &self.options.locale).list(&key),
        };
        match field.kind() {
            Kind::Weekday => common.list(&format!("weekdays/{width}{context}")),
            Kind::DayPeriod => common.list(&format!("periods/{width}")),
            Kind::Month => of_calendar(format!("{calendar}/months/{width}{context}")),
            _ => of_calendar(format!("{calendar}/years/{width}")),
        }
    }
}
