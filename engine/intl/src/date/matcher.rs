//! Finding the pattern for a set of components, or for a style.
//!
//! Times and Gregorian dates have CLDR's patterns, each named by a *skeleton*: the letters of its fields, such as `yMMMd`. For
//! other calendars and for ranges of dates, ICU4X has a pattern for each usual set of fields, in three lengths. Either way
//! the nearest is taken, and its widths adjusted.

use super::calendar::Calendar;
use super::options::{
    Components, Fields, HourCycle, MonthStyle, Options, Padding, Style, ZoneStyle,
};
use super::pattern::{Field, Item, Pattern, width_of_name};
use crate::data::{Data, Topic, items};
use crate::{Kind, Width, Word};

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
/// The variant of a time's that has minutes, and that which has seconds.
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
        let data = Data::new(Topic::Date, locale);
        let cycle_of = |pattern: Option<&str>| Pattern::parse(pattern?).hour_cycle();
        let own =
            cycle_of(cell(&data, "own-time", Length::Short, MINUTES)).unwrap_or(HourCycle::H23);
        match hour12 {
            Some(true) if !own.is_12() => cycle_of(data.get("format/hm")).unwrap_or(HourCycle::H12),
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
    is_iso: bool,
    pub hour_cycle: HourCycle,
    /// Whether that has as many hours as the locale's own.
    is_own_clock: bool,
    decimal: &'static str,
}

impl Matcher {
    pub fn new(options: &Options, decimal: &'static str) -> Matcher {
        let Options { locale, calendar, hour12, .. } = options;
        let hour_cycle =
            options.hour_cycle.unwrap_or_else(|| HourCycle::of_locale(locale, *hour12));
        let is_own_clock = hour_cycle.is_12() == HourCycle::of_locale(locale, None).is_12();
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
            is_iso: *calendar == Calendar::Iso8601,
            hour_cycle,
            is_own_clock,
            decimal,
        }
    }

    fn pattern(&self, key: &str) -> Option<Pattern> {
        self.common.get(key).map(Pattern::parse)
    }

    /// A text such as `{1} at {0}`.
    pub fn glue(&self, key: &str) -> &'static str {
        self.common.get(key).unwrap_or_default()
    }

    fn is_gregorian(&self) -> bool {
        self.calendar == Calendar::Gregory.key() && !self.is_iso
    }

    /// CLDR's pattern for a Gregorian date with these fields, and with the nearest widths that it has.
    fn by_skeleton(&self, asked: &Components) -> Option<Pattern> {
        let letter = |is_asked: bool, letter| if is_asked { letter } else { "" };
        let (era, year) = (letter(asked.era.is_some(), "G"), letter(asked.year.is_some(), "y"));
        let months = match asked.month {
            None => ["", ""],
            Some(MonthStyle::Numeric) => ["M", "MM"],
            Some(MonthStyle::TwoDigit) => ["MM", "M"],
            Some(MonthStyle::Short | MonthStyle::Narrow) => ["MMM", "MMMM"],
            Some(MonthStyle::Long) => ["MMMM", "MMM"],
        };
        let weekdays = match asked.weekday {
            None => ["", ""],
            Some(Width::Long) => ["EEEE", "E"],
            Some(_) => ["E", "EEEE"],
        };
        let days = match asked.day {
            None => ["", ""],
            Some(Padding::Numeric) => ["d", "dd"],
            Some(Padding::TwoDigit) => ["dd", "d"],
        };
        // Each bit takes one field's second choice.
        (0..8).find_map(|choice: usize| {
            let (month, weekday, day) =
                (months[choice >> 2], weekdays[choice >> 1 & 1], days[choice & 1]);
            let mut pattern = self.pattern(&format!("format/{era}{year}{month}{weekday}{day}"))?;
            if day == "dd" && asked.day == Some(Padding::Numeric) {
                pattern.change(Kind::Day, |day| day.width = 1);
            }
            if month == "MM" && asked.month == Some(MonthStyle::Numeric) {
                pattern.change(Kind::Month, |month| month.width = 1);
            }
            Some(pattern)
        })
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
            _ => !self.is_iso && widths(Pattern::parse(japanese()))[1..] == [Some(1); 2],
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
        if let Some(mut pattern) = self.is_gregorian().then(|| self.by_skeleton(asked)).flatten() {
            pattern.adjust(asked);
            return pattern;
        }
        let era = || asked.era.map_or_else(Pattern::default, |_| Pattern::of_field(b'G', 3));
        let nearest = |(set, variant)| self.nearest_date(asked, set, variant);
        let mut pattern = Matcher::set(asked).map_or_else(Pattern::default, nearest);
        // No stored set has an era without a year, or a weekday beside a month or a year alone.
        if asked.year.is_none() {
            pattern = Pattern::join(self.glue("append/era"), pattern, era());
        }
        if asked.weekday.is_some() && pattern.find(Kind::Weekday).is_none() {
            pattern =
                Pattern::join(self.glue("append/weekday"), pattern, Pattern::of_field(b'c', 3));
        }
        pattern.adjust(asked);
        pattern
    }

    fn hour_letter(&self) -> char {
        if self.hour_cycle.is_12() { 'h' } else { 'H' }
    }

    /// Takes the skeleton's letters after the hour's.
    fn stored_time(&self, rest: &str) -> Pattern {
        self.pattern(&format!("format/{}{rest}", self.hour_letter())).unwrap_or_default()
    }

    fn adjust_time(&self, pattern: &mut Pattern, asked: &Components) {
        pattern.set_hour_cycle(self.hour_cycle);
        // Asking for a numeric hour beside padded minutes is asking for it not to be padded.
        let is_padded = |padding| padding != Some(Padding::Numeric);
        let stands_out =
            asked.minute.is_some() && is_padded(asked.minute) && is_padded(asked.second);
        if self.hour_cycle.is_12() || stands_out && self.is_own_clock {
            pattern.change(Kind::Hour, |hour| hour.width = 1);
        }
        pattern.adjust(asked);
        let period = asked.day_period.map_or((b'a', 1), |width| (b'B', width_of_name(width)));
        pattern.change(Kind::DayPeriod, |field| (field.letter, field.width) = period);
    }

    /// Without its zone.
    fn time(&self, asked: &Components) -> Pattern {
        let has_seconds = asked.second.is_some();
        let mut pattern = match (asked.hour, asked.minute) {
            (Some(_), _) if has_seconds => self.stored_time("ms"),
            (Some(_), Some(_)) => self.stored_time("m"),
            (Some(_), None) => self.stored_time(""),
            (None, Some(_)) if has_seconds => self.pattern("format/ms").unwrap_or_default(),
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

    pub fn with_zone(&self, time: Pattern, zone: Option<ZoneStyle>) -> Pattern {
        let zone = zone.map_or_else(Pattern::default, ZoneStyle::pattern);
        Pattern::join(self.glue("time-and-zone"), time, zone)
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
        let style = match asked.month {
            Some(MonthStyle::Long) if asked.weekday.is_some() => Style::Full,
            Some(MonthStyle::Long) => Style::Long,
            Some(MonthStyle::Short) => Style::Medium,
            _ => Style::Short,
        };
        let mut layout =
            self.layout(date, self.with_zone(time, asked.time_zone_name), style, *asked);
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
        let style = date.unwrap_or(Style::Short);
        let date = set.map_or_else(Pattern::default, |set| {
            let is_whole = set.starts_with("ym0d") && self.is_gregorian();
            let own = is_whole.then(|| self.pattern(&format!("date-style/{}", style.word())));
            own.flatten().unwrap_or_else(|| self.stored_date(set, length, USUAL_YEAR))
        });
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
        let time = time.and_then(|time| self.styled_time(time, &clock));
        let time = time.unwrap_or_else(|| self.with_zone(self.time(&clock), clock.time_zone_name));
        self.layout(date, time, style, shown)
    }

    /// The locale's pattern for a style, if that shows these components on a clock of the right kind.
    fn styled_time(&self, style: Style, shown: &Components) -> Option<Pattern> {
        // The two longest styles have a zone.
        let style = if shown.time_zone_name.is_none() { style.max(Style::Medium) } else { style };
        let mut pattern = self.pattern(&format!("time-style/{}", style.word()))?;
        let fits = shown.hour.is_some() && pattern.hour_cycle()?.is_12() == self.hour_cycle.is_12();
        pattern.set_hour_cycle(self.hour_cycle);
        fits.then_some(pattern)
    }

    fn layout(&self, date: Pattern, time: Pattern, style: Style, asked: Components) -> Layout {
        let glue = self.glue(&format!("at/{}", style.word()));
        Layout { whole: Pattern::join(glue, time.clone(), date.clone()), date, time, asked }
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

    /// The same for two times, without their zone: minute, hour or half of the day.
    pub fn time_range(&self, asked: &Components, difference: usize) -> Option<Pattern> {
        let minute = if asked.minute.is_some() { "m" } else { "" };
        let stored = self.common.get(&format!("interval/{}{minute}", self.hour_letter()));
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
