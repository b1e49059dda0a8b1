//! Temporal's values in snapshots: each as its ISO fields, with the names of its calendar and its time zone.

use super::class::{Class, Slots};
use crate::snapshot::{Catalogue, Fault, Loader, Loading, Saver};
use serde::{Deserialize, Serialize};
use temporal_rs::options::{DisplayCalendar, Overflow};
use temporal_rs::*;

pub fn list_saved(list: &mut Catalogue) {
    list.payload::<Slots<Duration>>();
    list.payload::<Slots<Instant>>();
    list.payload::<Slots<PlainDate>>();
    list.payload::<Slots<PlainDateTime>>();
    list.payload::<Slots<PlainMonthDay>>();
    list.payload::<Slots<PlainTime>>();
    list.payload::<Slots<PlainYearMonth>>();
    list.payload::<Slots<ZonedDateTime>>();
}

/// For `#[trace(with)]`.
#[allow(clippy::borrowed_box, reason = "it is given the field")]
pub fn save<T: Class>(value: &Box<T>, saver: &mut Saver<'_>) {
    saver.put(&value.fields());
}

pub fn load<T: Class>(loader: &mut Loader<'_>) -> Loading<Box<T>> {
    T::from_fields(loader.take()?).map(Box::new).map_err(|_| Fault::Damaged)
}

pub trait Storable: Sized {
    type Fields: Serialize + for<'a> Deserialize<'a>;

    fn fields(&self) -> Self::Fields;

    fn from_fields(fields: Self::Fields) -> TemporalResult<Self>;
}

#[derive(Serialize, Deserialize)]
pub struct IsoDate {
    year: i32,
    month: u8,
    day: u8,
    calendar: String,
}

impl IsoDate {
    /// From the likes of `-000001-12-31[u-ca=hebrew]`. Text is all that some classes give of their ISO date.
    fn of(text: &str) -> IsoDate {
        let read = || {
            let (date, calendar) = text.strip_suffix(']')?.split_once("[u-ca=")?;
            let (rest, day) = date.rsplit_once('-')?;
            let (year, month) = rest.rsplit_once('-')?;
            let (year, month, day) = (year.parse().ok()?, month.parse().ok()?, day.parse().ok()?);
            Some(IsoDate { year, month, day, calendar: calendar.into() })
        };
        read().expect("it is a date with its calendar")
    }
}

macro_rules! storable {
    ($($type:ty as $fields:ty: |$this:ident| $save:expr, |$stored:pat_param| $load:expr;)*) => {$(
        impl Storable for $type {
            type Fields = $fields;

            fn fields(&self) -> $fields {
                let $this = self;
                $save
            }

            fn from_fields($stored: $fields) -> TemporalResult<$type> {
                $load
            }
        }
    )*};
}

storable! {
    Duration as ([i64; 8], [i128; 2]):
        |it| (
            [it.years(), it.months(), it.weeks(), it.days(), it.hours(), it.minutes(), it.seconds(), it.milliseconds()],
            [it.microseconds(), it.nanoseconds()],
        ),
        |([years, months, weeks, days, hours, minutes, seconds, milli], [micro, nano])| {
            Duration::new(years, months, weeks, days, hours, minutes, seconds, milli, micro, nano)
        };
    Instant as i128: |it| it.as_i128(), |nanoseconds| Instant::try_new(nanoseconds);
    PlainDate as IsoDate:
        |it| IsoDate::of(&it.to_ixdtf_string(DisplayCalendar::Always)),
        |IsoDate { year, month, day, calendar }| PlainDate::try_new(year, month, day, calendar.parse()?);
    PlainDateTime as (IsoDate, <PlainTime as Storable>::Fields):
        |it| (it.to_plain_date().fields(), it.to_plain_time().fields()),
        |(date, time)| PlainDate::from_fields(date)?.to_plain_date_time(Some(PlainTime::from_fields(time)?));
    PlainMonthDay as IsoDate:
        |it| IsoDate::of(&it.to_ixdtf_string(DisplayCalendar::Always)),
        |IsoDate { year, month, day, calendar }| {
            PlainMonthDay::new_with_overflow(month, day, calendar.parse()?, Overflow::Reject, Some(year))
        };
    PlainTime as ([u8; 3], [u16; 3]):
        |it| ([it.hour(), it.minute(), it.second()], [it.millisecond(), it.microsecond(), it.nanosecond()]),
        |([hour, minute, second], [milli, micro, nano])| PlainTime::try_new(hour, minute, second, milli, micro, nano);
    PlainYearMonth as IsoDate:
        |it| IsoDate::of(&it.to_ixdtf_string(DisplayCalendar::Always)),
        |IsoDate { year, month, day, calendar }| PlainYearMonth::try_new(year, month, Some(day), calendar.parse()?);
    ZonedDateTime as (i128, String, String):
        |it| {
            let zone = it.time_zone().identifier().expect("it was made from an identifier");
            (it.epoch_nanoseconds().as_i128(), zone, it.calendar().identifier().into())
        },
        |(nanoseconds, zone, calendar)| {
            ZonedDateTime::try_new(nanoseconds, TimeZone::try_from_identifier_str(&zone)?, calendar.parse()?)
        };
}
