//! Finding the pattern for a set of components, or for a style.
//!
//! ICU4X has a pattern for each usual set of fields, in three lengths. The nearest is taken, and its widths adjusted.

use super::calendar::Calendar;
use super::options::{
    Components, Fields, HourCycle, MonthStyle, Options, Padding, Style, ZoneStyle,
};
use super::pattern::{Field, Item, Pattern, width_of_name};
use crate::data::{Data, Topic, items};
use crate::{Kind, Width};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Long,
    Medium,
    Short,
}

/// The variants of a date's pattern.
const USUAL_YEAR: usize = 0;
const FULL_YEAR: usize = 1;
const WITH_ERA: usize = 2;
/// The variants of a time's.
const HOURS: usize = 0;
const MINUTES: usize = 1;
const SECONDS: usize = 2;

/// One of the nine in a value: see `cells` in the build script.
fn cell(data: &Data, key: &str, length: Length, variant: usize) -> Option<&'static str> {
    let mut items = items(data.get(key)?);
    let index = items.next()?.as_bytes()[variant * 3 + length as usize] - b'0';
    items.nth(index.into())
}

impl HourCycle {
    /// The locale's own, or the one that it prefers among those of 12 hours or of 24.
    pub(crate) fn of_locale(locale: &str, hour12: Option<bool>) -> HourCycle {
        let own = cell(&Data::new(Topic::Date, locale), "time/j", Length::Short, MINUTES);
        let own = own.and_then(|it| Pattern::parse(it).hour_cycle()).unwrap_or(HourCycle::H23);
        match hour12 {
            // ECMA-402 singles out Japanese, whose afternoon starts at 0 o'clock.
            Some(true) if locale.split('-').next() == Some("ja") => HourCycle::H11,
            Some(true) if !own.is_12() => HourCycle::H12,
            Some(false) if own.is_12() => HourCycle::H23,
            _ => own,
        }
    }
}

pub struct Matcher {
    locale: String,
    /// What all calendars share.
    pub common: Data,
    dates: Data,
    calendar: &'static str,
    /// The ISO calendar has the root's patterns, whatever the locale.
    has_own_patterns: bool,
    pub hour_cycle: HourCycle,
    /// The end of the keys of times in that cycle.
    clock: &'static str,
    decimal: &'static str,
}

impl Matcher {
    pub fn new(options: &Options, decimal: &'static str) -> Matcher {
        let Options { locale, calendar, hour12, .. } = options;
        let hour_cycle =
            options.hour_cycle.unwrap_or_else(|| HourCycle::of_locale(locale, *hour12));
        let is_own = hour_cycle.is_12() == HourCycle::of_locale(locale, None).is_12();
        Matcher {
            locale: locale.clone(),
            common: Data::new(Topic::Date, locale),
            dates: match calendar {
                Calendar::Gregory => Data::new(Topic::Date, locale),
                // The root's patterns have ISO 8601's order.
                Calendar::Iso8601 => Data::new(Topic::Date, "und"),
                _ => Data::new(Topic::Calendar, locale),
            },
            calendar: calendar.key(),
            has_own_patterns: *calendar != Calendar::Iso8601,
            hour_cycle,
            clock: match (is_own, hour_cycle.is_12()) {
                (true, _) => "j",
                (false, true) => "h",
                (false, false) => "h0",
            },
            decimal,
        }
    }

    fn date_cell(&self, table: &str, set: &str, length: Length, variant: usize) -> &'static str {
        let key = format!("{}/{table}/{set}", self.calendar);
        cell(&self.dates, &key, length, variant).unwrap_or_default()
    }

    fn stored_date(&self, set: &str, length: Length, variant: usize) -> Pattern {
        Pattern::parse(self.date_cell("date", set, length, variant))
    }

    /// The name of the least stored set that has the date's fields, and which variant of it is wanted.
    fn set(asked: &Components) -> Option<(&'static str, usize)> {
        let fields = (
            asked.year.is_some(),
            asked.month.is_some(),
            asked.day.is_some(),
            asked.weekday.is_some(),
        );
        let set = match fields {
            (true, _, true, true) => "ym0de",
            (true, _, true, false) => "ym0d",
            (true, true, false, _) => "ym0",
            (true, false, false, _) => "y",
            (false, true, true, true) => "m0de",
            (false, true, true, false) => "m0d",
            (false, true, false, _) => "m0",
            (false, false, true, true) => "de",
            (false, false, true, false) => "d",
            (false, false, false, true) => "e",
            (false, false, false, false) => return None,
        };
        Some((set, if asked.era.is_some() { WITH_ERA } else { FULL_YEAR }))
    }

    fn length(&self, asked: &Components, set: &str) -> Length {
        let medium = self.stored_date(set, Length::Medium, FULL_YEAR);
        let is_padded = medium.find(Kind::Month).is_some_and(|(_, month)| month.width == 2);
        match asked.month {
            Some(MonthStyle::Long) => Length::Long,
            Some(MonthStyle::Short | MonthStyle::Narrow) if medium.is_numeric() => Length::Long,
            Some(MonthStyle::Short | MonthStyle::Narrow) => Length::Medium,
            Some(_) if medium.is_numeric() && !is_padded => Length::Medium,
            Some(_) => Length::Short,
            None if asked.weekday == Some(Width::Long) => Length::Long,
            None => Length::Short,
        }
    }

    /// Whether the locale pads days and months only in its short style. ICU4X keeps no other pattern of numbers, so this
    /// goes by two signs of it: the style is six digits in fixed columns while the medium one is numbers too, or the
    /// Japanese calendar's short style is not padded.
    fn pads_short_style_alone(&self) -> bool {
        let widths = |pattern: Pattern| {
            [Kind::Year, Kind::Month, Kind::Day].map(|kind| pattern.find(kind).map(|it| it.1.width))
        };
        let japanese = || {
            let data = Data::new(Topic::Calendar, &self.locale);
            cell(&data, "japanese/date/ym0d", Length::Short, FULL_YEAR).unwrap_or_default()
        };
        match widths(self.stored_date("ym0d", Length::Short, USUAL_YEAR)) {
            [_, Some(1), _] => false,
            [Some(2), Some(2), Some(2)]
                if self.stored_date("ym0d", Length::Medium, FULL_YEAR).is_numeric() =>
            {
                true
            }
            _ => self.has_own_patterns && widths(Pattern::parse(japanese()))[1..] == [Some(1); 2],
        }
    }

    /// The stored pattern that is nearest to what is asked for.
    fn nearest_date(&self, asked: &Components, set: &str, variant: usize) -> Pattern {
        let length = self.length(asked, set);
        let mut pattern = self.stored_date(set, length, variant);
        // A long date may run into a long weekday, as in Japanese, where a short weekday is set off.
        if let Some(bare) = set.strip_suffix('e').filter(|_| asked.weekday != Some(Width::Long))
            && length == Length::Long
        {
            let medium = |set| self.stored_date(set, Length::Medium, variant).0;
            if let Some(weekday) = medium(set).strip_prefix(&*medium(bare)) {
                pattern = Pattern([&self.stored_date(bare, length, variant).0, weekday].concat());
            }
        }
        let is_worded = !pattern.is_numeric();
        if asked.month.is_some() && (is_worded || self.pads_short_style_alone()) {
            pattern.change(Kind::Day, |day| day.width = 1);
            pattern.change(Kind::Month, |month| month.width -= u8::from(month.width == 2));
        }
        pattern
    }

    fn date(&self, asked: &Components) -> Pattern {
        let era = || asked.era.map_or_else(Pattern::default, |_| Pattern::of_field(b'G', 3));
        let nearest = |(set, variant)| self.nearest_date(asked, set, variant);
        let mut pattern = Matcher::set(asked).map_or_else(Pattern::default, nearest);
        // No stored set has an era without a year, or a weekday beside a month or a year alone.
        if asked.year.is_none() {
            pattern = Pattern::join("{0} {1}", era(), pattern);
        }
        if asked.weekday.is_some() && pattern.find(Kind::Weekday).is_none() {
            pattern = Pattern::join("{0} {1}", pattern, Pattern::of_field(b'c', 3));
        }
        pattern.adjust(asked);
        pattern
    }

    fn stored_time(&self, variant: usize) -> Pattern {
        let cell = |clock| cell(&self.common, &format!("time/{clock}"), Length::Short, variant);
        Pattern::parse(cell(self.clock).unwrap_or_default())
    }

    fn adjust_time(&self, pattern: &mut Pattern, asked: &Components) {
        pattern.set_hour_cycle(self.hour_cycle);
        // Asking for a numeric hour beside padded minutes is asking for it not to be padded.
        let is_padded = |padding| padding != Some(Padding::Numeric);
        let stands_out =
            asked.minute.is_some() && is_padded(asked.minute) && is_padded(asked.second);
        if self.hour_cycle.is_12() || stands_out && self.clock == "j" {
            pattern.change(Kind::Hour, |hour| hour.width = 1);
        }
        pattern.adjust(asked);
        if let Some(width) = asked.day_period.map(width_of_name) {
            pattern.change(Kind::DayPeriod, |field| (field.letter, field.width) = (b'B', width));
        }
    }

    /// Without its zone.
    fn time(&self, asked: &Components) -> Pattern {
        let has_seconds = asked.second.is_some();
        let mut pattern = match (asked.hour, asked.minute) {
            (Some(_), _) if has_seconds => self.stored_time(SECONDS),
            (Some(_), Some(_)) => self.stored_time(MINUTES),
            (Some(_), None) => self.stored_time(HOURS),
            (None, Some(_)) if has_seconds => {
                let whole = self.stored_time(SECONDS);
                let index = |kind| whole.find(kind).map_or(0, |(index, _)| index);
                Pattern(whole.0[index(Kind::Minute)..=index(Kind::Second)].to_vec())
            }
            (None, Some(_)) => Pattern::of_field(b'm', 1),
            (None, None) if has_seconds => Pattern::of_field(b's', 1),
            (None, None) => Pattern::default(),
        };
        if let Some(width) = asked.fractional_second_digits {
            let fraction = Item::Field(Field { letter: b'S', width, numerals: None });
            match pattern.find(Kind::Second) {
                Some((index, _)) => {
                    let items = self.decimal.chars().map(Item::Literal).chain([fraction]);
                    pattern.0.splice(index + 1..index + 1, items);
                }
                None => pattern = Pattern::join("{0} {1}", pattern, Pattern(vec![fraction])),
            }
        }
        if asked.day_period.is_some() && asked.hour.is_none() {
            pattern = Pattern::join("{0} {1}", pattern, Pattern::of_field(b'B', 3));
        }
        self.adjust_time(&mut pattern, asked);
        pattern
    }

    fn glue(&self, length: Length, what: &str) -> &'static str {
        let key = format!("glue/{}{what}", ["l", "m", "s"][length as usize]);
        self.common.get(&key).unwrap_or("{1} {0}")
    }

    pub fn with_zone(&self, time: Pattern, zone: Option<ZoneStyle>) -> Pattern {
        let zone = zone.map_or_else(Pattern::default, ZoneStyle::pattern);
        Pattern::join(self.glue(Length::Short, "tz"), time, zone)
    }

    /// The locale's pattern for a weekday and a time, with this time in place of its own.
    fn weekday_and_time(&self, asked: &Components, time: Pattern) -> Pattern {
        let mut pattern = self.stored_date("ej", Length::Short, SECONDS);
        let mut own = pattern.fields().filter(|(_, field)| field.kind() != Kind::Weekday);
        let first = own.next().map_or(0, |(index, _)| index);
        let end = own.next_back().map_or(first, |(index, _)| index + 1);
        drop(own);
        pattern.0.splice(first..end, time.0);
        pattern.adjust(asked);
        pattern
    }

    pub fn for_components(&self, asked: &Components) -> Layout {
        let (date, time) = (self.date(asked), self.time(asked));
        let length = match asked.month {
            Some(MonthStyle::Long) => Length::Long,
            Some(MonthStyle::Short) => Length::Medium,
            _ => Length::Short,
        };
        let mut layout = self.layout(date, time, asked.time_zone_name, length, *asked);
        let weekday = Components { weekday: asked.weekday, ..Components::default() };
        let is_clock = asked.hour.and(asked.minute).is_some() && asked.time_zone_name.is_none();
        if is_clock && asked.weekday.is_some() && asked.within(Fields::Date) == weekday {
            layout.whole = self.weekday_and_time(asked, self.time(asked));
        }
        layout
    }

    /// Shows what a value with these fields has of the styles.
    pub fn for_styles(&self, date: Option<Style>, time: Option<Style>, fields: Fields) -> Layout {
        let length = match date {
            Some(Style::Full | Style::Long) => Length::Long,
            Some(Style::Medium) => Length::Medium,
            Some(Style::Short) | None => Length::Short,
        };
        let set = date.and_then(|style| match fields {
            Fields::Time => None,
            Fields::YearMonth => Some("ym0"),
            Fields::MonthDay => Some("m0d"),
            _ => Some(if style == Style::Full { "ym0de" } else { "ym0d" }),
        });
        let date =
            set.map_or_else(Pattern::default, |set| self.stored_date(set, length, USUAL_YEAR));
        let clock = Components {
            hour: time.map(|_| Padding::Numeric),
            minute: time.map(|_| Padding::Numeric),
            second: time.filter(|&style| style != Style::Short).map(|_| Padding::Numeric),
            time_zone_name: match time {
                Some(Style::Full) => Some(ZoneStyle::Long),
                Some(Style::Long) => Some(ZoneStyle::Short),
                _ => None,
            },
            ..Components::default()
        };
        let clock = clock.within(fields);
        let Components { weekday, era, year, month, day, .. } = date.components();
        let shown = Components { weekday, era, year, month, day, ..clock };
        self.layout(date, self.time(&clock), clock.time_zone_name, length, shown)
    }

    fn layout(
        &self,
        date: Pattern,
        time: Pattern,
        zone: Option<ZoneStyle>,
        length: Length,
        asked: Components,
    ) -> Layout {
        let (time, glue) = (self.with_zone(time, zone), self.glue(length, "dt"));
        Layout { whole: Pattern::join(glue, time.clone(), date.clone()), date, time, asked }
    }

    /// Between a date and a range of times, where "at" would be wrong.
    pub fn range_glue(&self) -> &'static str {
        self.glue(Length::Medium, "dt")
    }

    /// The locale's pattern for two dates whose greatest difference has this index: day, month, year or era.
    pub fn date_range(&self, asked: &Components, difference: usize) -> Option<Pattern> {
        let (set, variant) = Matcher::set(asked)?;
        let length = match asked.month {
            Some(MonthStyle::Numeric | MonthStyle::TwoDigit) => Length::Short,
            _ => self.length(asked, set),
        };
        let stored =
            crate::data::groups(self.date_cell("range", set, length, variant)).nth(difference);
        let mut pattern = Pattern::parse(stored.filter(|it| !it.is_empty())?);
        // These calendars' years have no numbers of their own.
        if matches!(self.calendar, "chinese" | "dangi") {
            pattern.change(Kind::Year, |field| field.letter = b'r');
        }
        // Where a month's long form is its number, as in Chinese, that is what a range calls its short name.
        let is_number = |month: (usize, Field)| !month.1.is_text();
        let long = self.stored_date(set, Length::Long, variant).find(Kind::Month);
        let month = asked.month.filter(|_| length == Length::Short || !long.is_some_and(is_number));
        pattern.adjust(&Components { month, ..*asked });
        Some(pattern)
    }

    /// The same for two times, without their zone: minute, hour, flexible period or half of the day.
    pub fn time_range(&self, asked: &Components, difference: usize) -> Option<Pattern> {
        let variant = if asked.minute.is_some() { MINUTES } else { HOURS };
        let stored =
            cell(&self.common, &format!("time-range/{}", self.clock), Length::Short, variant);
        let stored = crate::data::groups(stored?).nth(difference);
        let mut pattern = Pattern::parse(stored.filter(|it| !it.is_empty())?);
        self.adjust_time(&mut pattern, &Components { hour: None, minute: None, ..*asked });
        Some(pattern)
    }
}

/// A pattern, and its halves.
pub struct Layout {
    pub whole: Pattern,
    pub date: Pattern,
    /// With the zone.
    pub time: Pattern,
    pub asked: Components,
}
