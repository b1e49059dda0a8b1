//! The tables for dates, times and relative times.

use crate::source::{each, plural, single};
use crate::tables::{Tables, list};
use icu_datetime::provider::fields::{FieldLength, FieldNumericOverrides};
use icu_datetime::provider::names::*;
use icu_datetime::provider::packed_pattern::{GenericPackedPatterns, PackedPatterns};
use icu_datetime::provider::pattern::{GenericPatternItem, PatternItem};
use icu_datetime::provider::range_patterns::*;
use icu_datetime::provider::semantic_skeletons::*;
use icu_experimental::relativetime::provider::*;
use icu_pattern::SinglePlaceholderPattern;
use zerovec::ule::VarULE;

macro_rules! calendars {
    ($tables:ident: $($name:literal $months:ident $years:ident $dates:ident $ranges:ident;)*) => {$(
        $tables.add::<$months>(concat!($name, "/months/"), months);
        $tables.add::<$years>(concat!($name, "/years/"), years);
        $tables.add::<$dates>(concat!($name, "/date/"), patterns);
        $tables.add::<$ranges>(concat!($name, "/range/"), ranges);
    )*};
}

/// With what all calendars share.
pub fn gregorian(tables: &mut Tables) {
    calendars! { tables:
        "gregory" DatetimeNamesMonthGregorianV1 DatetimeNamesYearGregorianV1
            DatetimePatternsDateGregorianV1 DatetimePatternsRangeDateGregorianV1;
    }
    tables.add::<DatetimeNamesWeekdayV1>("weekdays/", |it| list(it.names.iter()));
    // Of the patterns for times, only that of the locale's own cycle is wanted, and only to tell which cycle that is.
    each::<DatetimePatternsTimeV1>(|locale, cycle, packed| {
        if cycle == "j" {
            tables.insert(locale, "own-time".into(), patterns(packed));
        }
    });
    each::<DatetimePatternsGlueV1>(|locale, parts, pattern| {
        if parts == "stz" {
            tables.insert(locale, "time-and-zone".into(), glue(pattern));
        }
    });
}

pub fn other_calendars(tables: &mut Tables) {
    calendars! { tables:
        "buddhist" DatetimeNamesMonthBuddhistV1 DatetimeNamesYearBuddhistV1
            DatetimePatternsDateBuddhistV1 DatetimePatternsRangeDateBuddhistV1;
        "chinese" DatetimeNamesMonthChineseV1 DatetimeNamesYearChineseV1
            DatetimePatternsDateChineseV1 DatetimePatternsRangeDateChineseV1;
        "coptic" DatetimeNamesMonthCopticV1 DatetimeNamesYearCopticV1
            DatetimePatternsDateCopticV1 DatetimePatternsRangeDateCopticV1;
        "dangi" DatetimeNamesMonthDangiV1 DatetimeNamesYearDangiV1
            DatetimePatternsDateDangiV1 DatetimePatternsRangeDateDangiV1;
        "ethiopic" DatetimeNamesMonthEthiopianV1 DatetimeNamesYearEthiopianV1
            DatetimePatternsDateEthiopianV1 DatetimePatternsRangeDateEthiopianV1;
        "hebrew" DatetimeNamesMonthHebrewV1 DatetimeNamesYearHebrewV1
            DatetimePatternsDateHebrewV1 DatetimePatternsRangeDateHebrewV1;
        "indian" DatetimeNamesMonthIndianV1 DatetimeNamesYearIndianV1
            DatetimePatternsDateIndianV1 DatetimePatternsRangeDateIndianV1;
        "islamic" DatetimeNamesMonthHijriV1 DatetimeNamesYearHijriV1
            DatetimePatternsDateHijriV1 DatetimePatternsRangeDateHijriV1;
        "japanese" DatetimeNamesMonthJapaneseV1 DatetimeNamesYearJapaneseV1
            DatetimePatternsDateJapaneseV1 DatetimePatternsRangeDateJapaneseV1;
        "persian" DatetimeNamesMonthPersianV1 DatetimeNamesYearPersianV1
            DatetimePatternsDatePersianV1 DatetimePatternsRangeDatePersianV1;
        "roc" DatetimeNamesMonthRocV1 DatetimeNamesYearRocV1
            DatetimePatternsDateRocV1 DatetimePatternsRangeDateRocV1;
    }
}

/// The names in order. A calendar with leap months ends with patterns for a leap month and for the month that it
/// displaces. Months that are numbers have those two patterns alone.
fn months(names: &MonthNames) -> String {
    match names {
        MonthNames::Linear(names) => list(names.iter()),
        MonthNames::LeapPattern(names) => {
            list(names.iter().enumerate().map(|(index, name)| match index + 2 < names.len() {
                true => name.to_owned(),
                false => single(SinglePlaceholderPattern::from_ref_store(name).expect("a pattern")),
            }))
        }
        MonthNames::LeapNumeric(leap) => list([&single(leap), "{0}"]),
        MonthNames::LeapNumericWithBase(both) => list(both.iter().map(|it| single(&it.variable))),
        MonthNames::Numeric => String::new(),
    }
}

fn years(names: &YearNames) -> String {
    match names {
        YearNames::FixedEras(names) | YearNames::Cyclic(names) => list(names.iter()),
    }
}

fn glue(glue: &GluePattern) -> String {
    let item = |item| match item {
        GenericPatternItem::Placeholder(index) => format!("{{{index}}}"),
        GenericPatternItem::Literal(literal) => literal.into(),
    };
    glue.pattern.items.iter().map(item).collect()
}

/// A field is its letter and its width in braces, as in `{M2}`. A letter in place of the width names other numerals.
fn pattern(items: impl Iterator<Item = PatternItem>) -> String {
    let mut text = String::new();
    for item in items {
        match item {
            PatternItem::Literal(literal) => text.push(literal),
            PatternItem::Field(field) => {
                let width = match field.length {
                    FieldLength::One => '1',
                    FieldLength::Two => '2',
                    FieldLength::Three => '3',
                    FieldLength::Four => '4',
                    FieldLength::Five => '5',
                    FieldLength::Six => '6',
                    FieldLength::NumericOverride(FieldNumericOverrides::Hanidec) => 'c',
                    FieldLength::NumericOverride(FieldNumericOverrides::Hanidays) => 'd',
                    FieldLength::NumericOverride(FieldNumericOverrides::Hebr) => 'h',
                    FieldLength::NumericOverride(FieldNumericOverrides::Romanlow) => 'r',
                    FieldLength::NumericOverride(_) => 'j',
                };
                text.extend(['{', field.symbol.into(), width, '}']);
            }
        }
    }
    text
}

/// Nine digits, then the distinct elements. The digits choose an element for each length (long, medium, short) of each
/// variant. The header's layout is in the documentation of [`GenericPackedPatterns`].
fn cells<T: VarULE + ?Sized>(packed: &GenericPackedPatterns<T>, spell: fn(&T) -> String) -> String {
    let header = packed.header;
    let standard = [0, header & 1, (header & 3).count_ones()];
    let variants = (0..6).map(|cell| match (header & 4 != 0, header >> (3 + 3 * cell) & 7) {
        (true, _) => standard[2] + cell + 1,
        (false, 0) => standard[cell as usize % 3],
        (false, chunk) => chunk - 1,
    });
    let digits: String = standard.into_iter().chain(variants).map(|it| it.to_string()).collect();
    list([digits].into_iter().chain(packed.elements.iter().map(spell)))
}

fn patterns(packed: &PackedPatterns) -> String {
    cells(packed, |forms| pattern(forms.get_default().1.iter()))
}

/// An element has a pattern for each greatest difference, from the least. One without a repeated field is for both ends.
fn ranges(packed: &PackedRangePatterns) -> String {
    use DateGreatestDifferenceField::*;
    cells(packed, |element| {
        let patterns = [Day, Month, Year, Era].map(|field| {
            let found = element.get_date_pattern(field).map(RangePatternInfo::from);
            found.map_or(String::new(), |it| pattern(it.pattern().items.iter()))
        });
        patterns.join("\x1E")
    })
}

pub fn relative_times(tables: &mut Tables) {
    macro_rules! add {
        ($($unit:literal $long:ident $short:ident $narrow:ident;)*) => {$(
            tables.add::<$long>(concat!($unit, "/long"), relative_time);
            tables.add::<$short>(concat!($unit, "/short"), relative_time);
            tables.add::<$narrow>(concat!($unit, "/narrow"), relative_time);
        )*};
    }
    add! {
        "second" LongSecondRelativeV1 ShortSecondRelativeV1 NarrowSecondRelativeV1;
        "minute" LongMinuteRelativeV1 ShortMinuteRelativeV1 NarrowMinuteRelativeV1;
        "hour" LongHourRelativeV1 ShortHourRelativeV1 NarrowHourRelativeV1;
        "day" LongDayRelativeV1 ShortDayRelativeV1 NarrowDayRelativeV1;
        "week" LongWeekRelativeV1 ShortWeekRelativeV1 NarrowWeekRelativeV1;
        "month" LongMonthRelativeV1 ShortMonthRelativeV1 NarrowMonthRelativeV1;
        "quarter" LongQuarterRelativeV1 ShortQuarterRelativeV1 NarrowQuarterRelativeV1;
        "year" LongYearRelativeV1 ShortYearRelativeV1 NarrowYearRelativeV1;
    }
}

/// The plural forms of the past, those of the future, and the words for the offsets from -2 to 2.
fn relative_time(data: &RelativeTimePatternData) -> String {
    let words = list((-2..=2).map(|offset| data.relatives.get(&offset).unwrap_or_default()));
    [plural(&data.past.elements, single), plural(&data.future.elements, single), words].join("\x1E")
}
