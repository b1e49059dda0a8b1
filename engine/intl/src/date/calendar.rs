//! Calendars, and a moment's fields in one.

use crate::Word;
use crate::locale::parse_resolved;
use icu_calendar::preferences::{CalendarAlgorithm, CalendarPreferences};
use icu_calendar::types::{LeapStatus, RataDie, YearInfo};
use icu_calendar::{AnyCalendar, AnyCalendarKind, Date};

crate::words! {
    pub enum Calendar {
        Buddhist = "buddhist",
        Chinese = "chinese",
        Coptic = "coptic",
        Dangi = "dangi",
        Ethioaa = "ethioaa",
        Ethiopic = "ethiopic",
        Gregory = "gregory",
        Hebrew = "hebrew",
        Indian = "indian",
        IslamicCivil = "islamic-civil",
        IslamicTbla = "islamic-tbla",
        IslamicUmalqura = "islamic-umalqura",
        Iso8601 = "iso8601",
        Japanese = "japanese",
        Persian = "persian",
        Roc = "roc",
    }
}

impl Calendar {
    /// Whether it is one of the calendars, or a name that does not say which Islamic one is meant.
    pub fn is_supported(name: &str) -> bool {
        Calendar::from_word(name).is_some() || matches!(name, "islamic" | "islamic-rgsa")
    }

    /// Takes a [supported](Self::is_supported) name, if one is asked for. The locale's region decides what that leaves open.
    pub fn resolve(name: Option<&str>, locale: &str) -> Calendar {
        if let Some(calendar) = name.and_then(Word::from_word) {
            return calendar;
        }
        let mut preferences = CalendarPreferences::from(&parse_resolved(locale).id);
        preferences.calendar_algorithm = name.map(|_| CalendarAlgorithm::Hijri(None));
        let kind = AnyCalendarKind::try_new(preferences).ok();
        let mut all = Calendar::WORDS.split(", ").filter_map(Calendar::from_word);
        all.find(|calendar| Some(calendar.kind()) == kind).unwrap_or(Calendar::Gregory)
    }

    /// The start of its keys in the tables.
    pub(super) fn key(self) -> &'static str {
        match self {
            Calendar::Iso8601 => "gregory",
            Calendar::Ethioaa => "ethiopic",
            Calendar::IslamicCivil | Calendar::IslamicTbla | Calendar::IslamicUmalqura => "islamic",
            _ => self.word(),
        }
    }

    pub(super) fn kind(self) -> AnyCalendarKind {
        match self {
            Calendar::Buddhist => AnyCalendarKind::Buddhist,
            Calendar::Chinese => AnyCalendarKind::Chinese,
            Calendar::Coptic => AnyCalendarKind::Coptic,
            Calendar::Dangi => AnyCalendarKind::Dangi,
            Calendar::Ethioaa => AnyCalendarKind::EthiopianAmeteAlem,
            Calendar::Ethiopic => AnyCalendarKind::Ethiopian,
            Calendar::Gregory | Calendar::Iso8601 => AnyCalendarKind::Gregorian,
            Calendar::Hebrew => AnyCalendarKind::Hebrew,
            Calendar::Indian => AnyCalendarKind::Indian,
            Calendar::IslamicCivil => AnyCalendarKind::HijriTabularTypeIIFriday,
            Calendar::IslamicTbla => AnyCalendarKind::HijriTabularTypeIIThursday,
            Calendar::IslamicUmalqura => AnyCalendarKind::HijriUmmAlQura,
            Calendar::Japanese => AnyCalendarKind::Japanese,
            Calendar::Persian => AnyCalendarKind::Persian,
            Calendar::Roc => AnyCalendarKind::Roc,
        }
    }
}

/// A time, and how far ahead of UTC the clock is that shows it. Both are in milliseconds.
#[derive(Clone, Copy)]
pub struct Moment {
    pub time: i64,
    pub offset: i64,
}

/// What a calendar and a clock show at a moment.
pub(super) struct Reading {
    pub moment: Moment,
    /// An index into the names of eras, or of a cycle's years.
    pub era: usize,
    /// In the era, or else the Gregorian year in which it starts.
    pub year: i32,
    pub month: u8,
    pub ordinal_month: u8,
    pub leap: LeapStatus,
    pub day: u8,
    /// Sunday is 0.
    pub weekday: usize,
    pub hour: u32,
    pub minute: u32,
    pub second: u32,
    pub millisecond: u32,
}

impl Reading {
    pub fn new(moment: Moment, calendar: &AnyCalendar) -> Reading {
        const DAY: i64 = 86_400_000;
        const UNIX_EPOCH: i64 = 719_163;
        let local = moment.time + moment.offset;
        let (days, time) = (local.div_euclid(DAY) + UNIX_EPOCH, local.rem_euclid(DAY) as u32);
        let date = Date::from_rata_die(RataDie::new(days), icu_calendar::Ref(calendar));
        let (year, month) = (date.year(), date.month());
        let era = match year {
            YearInfo::Cyclic(cyclic) => cyclic.year - 1,
            _ => year.era().and_then(|era| era.era_index).unwrap_or(0),
        };
        Reading {
            moment,
            era: era.into(),
            year: year.era_year_or_related_iso(),
            month: month.number(),
            ordinal_month: month.ordinal,
            leap: month.leap_status(),
            day: date.day_of_month().0,
            weekday: days.rem_euclid(7) as usize,
            hour: time / 3_600_000,
            minute: time / 60_000 % 60,
            second: time / 1000 % 60,
            millisecond: time % 1000,
        }
    }
}
