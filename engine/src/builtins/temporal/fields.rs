//! Calendars, time zones, and objects of fields such as `{ year, month, day }`.

use super::class::{parse, slots};
use crate::builtins::prelude::*;
use temporal_rs::fields::{CalendarFields, DateTimeFields, ZonedDateTimeFields};
use temporal_rs::options::Overflow;
use temporal_rs::partial::{PartialDate, PartialTime, PartialZonedDateTime};
use temporal_rs::{
    Calendar, MonthCode, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth,
    TemporalError, TemporalResult, TimeZone, TinyAsciiStr, UtcOffset, ZonedDateTime,
};

/// The `[[Calendar]]` slot.
fn own_calendar(vm: &Vm, item: Value) -> Option<Calendar> {
    (slots::<PlainDate>(vm, item).map(Calendar::from))
        .or_else(|| slots::<PlainDateTime>(vm, item).map(Calendar::from))
        .or_else(|| slots::<PlainMonthDay>(vm, item).map(Calendar::from))
        .or_else(|| slots::<PlainYearMonth>(vm, item).map(Calendar::from))
        .or_else(|| slots::<ZonedDateTime>(vm, item).map(Calendar::from))
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-totemporalcalendaridentifier>
pub fn to_calendar(vm: &mut Vm, item: Value) -> JsResult<Calendar> {
    own_calendar(vm, item).map_or_else(|| parse_calendar(vm, item, str::parse), Ok)
}

/// `temporal_rs` guesses which Islamic calendar `islamic` means, which only `Intl` may do.
fn parse_calendar(
    vm: &mut Vm,
    name: Value,
    parser: fn(&str) -> TemporalResult<Calendar>,
) -> JsResult<Calendar> {
    parse(vm, name, "calendar", |name| match name.eq_ignore_ascii_case("islamic") {
        true => Err(temporal_rs::TemporalError::range().with_message("there are several")),
        false => parser(name),
    })
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-gettemporalcalendarslotvaluewithisodefault>
pub fn calendar_of(vm: &mut Vm, item: Value) -> JsResult<Calendar> {
    if let Some(calendar) = own_calendar(vm, item) {
        return Ok(calendar);
    }
    property(vm, item, "calendar", to_calendar).map(Option::unwrap_or_default)
}

/// A constructor takes only an identifier.
pub fn calendar_argument(vm: &mut Vm, call: Call, index: usize) -> JsResult<Calendar> {
    let Some(name) = vm.arg(call, index).defined() else { return Ok(Calendar::ISO) };
    parse_calendar(vm, name, |name| Calendar::try_from_utf8(name.as_bytes()))
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-totemporaltimezoneidentifier>
pub fn to_time_zone(vm: &mut Vm, item: Value) -> JsResult<TimeZone> {
    match slots::<ZonedDateTime>(vm, item) {
        Some(zoned) => Ok(*zoned.time_zone()),
        None => parse(vm, item, "time zone", TimeZone::try_from_str),
    }
}

/// Converts a property of the object `item`, unless it is `undefined`.
pub fn property<T>(
    vm: &mut Vm,
    item: Value,
    key: &str,
    convert: impl FnOnce(&mut Vm, Value) -> JsResult<T>,
) -> JsResult<Option<T>> {
    let object = vm.require_object(item)?;
    vm.get_named(object, key)?.defined().map(|value| convert(vm, value)).transpose()
}

/// ToIntegerWithTruncation. A cast of the result saturates, and so stays out of range if it was.
pub fn integer(vm: &mut Vm, value: Value, name: &str) -> JsResult<f64> {
    match vm.to_number(value)? {
        number if number.is_finite() => Ok(number.trunc()),
        _ => Err(vm.range_error(format_args!("The {name} must be a finite number"))),
    }
}

pub fn integer_argument(vm: &mut Vm, call: Call, index: usize, name: &str) -> JsResult<f64> {
    integer(vm, vm.arg(call, index), name)
}

pub fn optional_argument(
    vm: &mut Vm,
    call: Call,
    index: usize,
    name: &str,
) -> JsResult<Option<f64>> {
    vm.arg(call, index).defined().map(|value| integer(vm, value, name)).transpose()
}

const TIME_NAMES: [&str; 6] =
    ["hour", "minute", "second", "millisecond", "microsecond", "nanosecond"];

/// In the order of [`TIME_NAMES`].
#[derive(Clone, Copy, Default)]
pub struct TimeFields([Option<f64>; 6]);

impl TimeFields {
    pub fn from_arguments(vm: &mut Vm, call: Call, first: usize) -> JsResult<TimeFields> {
        let mut fields = TimeFields::default();
        for (index, name) in TIME_NAMES.into_iter().enumerate() {
            fields.0[index] = optional_argument(vm, call, first + index, name)?;
        }
        Ok(fields)
    }

    /// The library's fields are unsigned, so a negative one that is to be rejected goes in as one that is too large.
    pub fn partial(self, overflow: Option<Overflow>) -> PartialTime {
        let is_rejected = |field| field < 0.0 && overflow == Some(Overflow::Reject);
        let [hour, minute, second, millisecond, microsecond, nanosecond] =
            self.0.map(|field| field.map(|it| if is_rejected(it) { u16::MAX } else { it as u16 }));
        let [hour, minute, second] =
            [hour, minute, second].map(|field| field.map(|it| it.try_into().unwrap_or(u8::MAX)));
        PartialTime { hour, minute, second, millisecond, microsecond, nanosecond }
    }

    /// For a constructor: a missing field is zero, and one out of range is an error.
    pub fn exact(self) -> TemporalResult<PlainTime> {
        let (fields, overflow) = (self.0.map(|field| field.or(Some(0.0))), Some(Overflow::Reject));
        PlainTime::from_partial(TimeFields(fields).partial(overflow), overflow)
    }
}

/// Which fields a method reads.
#[derive(Clone, Copy)]
pub struct Wanted(u8);

impl Wanted {
    pub const YEAR: Wanted = Wanted(1);
    const MONTH: Wanted = Wanted(1 << 1);
    pub const DAY: Wanted = Wanted(1 << 2);
    pub const TIME: Wanted = Wanted(1 << 3);
    const OFFSET: Wanted = Wanted(1 << 4);
    const ZONE: Wanted = Wanted(1 << 5);
    const REQUIRED_ZONE: Wanted = Wanted(1 << 6);

    pub const YEAR_MONTH: Wanted = Wanted::YEAR.and(Wanted::MONTH);
    pub const DATE: Wanted = Wanted::YEAR_MONTH.and(Wanted::DAY);
    pub const DATE_TIME: Wanted = Wanted::DATE.and(Wanted::TIME);
    pub const WITH_OFFSET: Wanted = Wanted::DATE_TIME.and(Wanted::OFFSET);
    pub const RELATIVE_TO: Wanted = Wanted::WITH_OFFSET.and(Wanted::ZONE);
    pub const ZONED: Wanted = Wanted::RELATIVE_TO.and(Wanted::REQUIRED_ZONE);

    const fn and(self, other: Wanted) -> Wanted {
        Wanted(self.0 | other.0)
    }

    fn has(self, other: Wanted) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Default)]
pub struct Fields {
    pub calendar: Calendar,
    pub date: CalendarFields,
    pub time: TimeFields,
    offset: Option<UtcOffset>,
    pub time_zone: Option<TimeZone>,
    is_empty: bool,
}

/// In the order that they are read.
const KEYS: [(&str, Wanted); 14] = [
    ("day", Wanted::DAY),
    ("era", Wanted::YEAR),
    ("eraYear", Wanted::YEAR),
    ("hour", Wanted::TIME),
    ("microsecond", Wanted::TIME),
    ("millisecond", Wanted::TIME),
    ("minute", Wanted::TIME),
    ("month", Wanted::MONTH),
    ("monthCode", Wanted::MONTH),
    ("nanosecond", Wanted::TIME),
    ("offset", Wanted::OFFSET),
    ("second", Wanted::TIME),
    ("timeZone", Wanted::ZONE),
    ("year", Wanted::YEAR),
];

impl Fields {
    /// <https://tc39.es/proposal-temporal/#sec-temporal-preparecalendarfields>
    pub fn read(vm: &mut Vm, item: Value, calendar: Calendar, wanted: Wanted) -> JsResult<Fields> {
        let has_eras = !matches!(calendar.identifier(), "iso8601" | "chinese" | "dangi");
        let mut fields = Fields { calendar, is_empty: true, ..Fields::default() };
        for (key, group) in KEYS {
            if !wanted.has(group) || (key.starts_with("era") && !has_eras) {
                continue;
            }
            match property(vm, item, key, |vm, value| fields.set(vm, key, value))? {
                Some(()) => fields.is_empty = false,
                None if key == "timeZone" && wanted.has(Wanted::REQUIRED_ZONE) => {
                    return Err(vm.type_error("The property timeZone is required"));
                }
                None => {}
            }
        }
        Ok(fields)
    }

    /// The same, for an object that must have at least one.
    pub fn read_some(
        vm: &mut Vm,
        item: Value,
        calendar: Calendar,
        wanted: Wanted,
    ) -> JsResult<Fields> {
        let fields = Fields::read(vm, item, calendar, wanted)?;
        if fields.is_empty {
            let keys = KEYS.iter().filter(|key| wanted.has(key.1) && !key.0.starts_with("era"));
            let keys = keys.map(|key| key.0).collect::<Vec<_>>().join(", ");
            return Err(vm.type_error(format_args!("One of these properties is required: {keys}")));
        }
        Ok(fields)
    }

    /// The argument of `with`: <https://tc39.es/proposal-temporal/#sec-temporal-ispartialtemporalobject>
    pub fn changes(
        vm: &mut Vm,
        call: Call,
        calendar: &Calendar,
        wanted: Wanted,
    ) -> JsResult<Fields> {
        let item = vm.arg(call, 0);
        if !item.is_object()
            || own_calendar(vm, item).is_some()
            || slots::<PlainTime>(vm, item).is_some()
        {
            return Err(vm.is_not(item, "a plain object of the fields to change"));
        }
        for key in ["calendar", "timeZone"] {
            property::<()>(vm, item, key, |vm, _| {
                Err(vm.type_error(format_args!("with() cannot change the {key}")))
            })?;
        }
        Fields::read_some(vm, item, calendar.clone(), wanted)
    }

    fn set(&mut self, vm: &mut Vm, key: &str, value: Value) -> JsResult<()> {
        let positive = |vm: &mut Vm| match integer(vm, value, key)? {
            number if number >= 1.0 => Ok(Some(number as u8)),
            _ => Err(vm.range_error(format_args!("The {key} must be at least 1"))),
        };
        match key {
            "day" => self.date.day = positive(vm)?,
            "month" => self.date.month = positive(vm)?,
            "year" => self.date.year = Some(integer(vm, value, key)? as i32),
            "eraYear" => self.date.era_year = Some(integer(vm, value, key)? as i32),
            "era" => {
                let name = vm.to_string(value)?.into();
                self.date.era = Some(parse(vm, name, key, parse_era)?);
            }
            "monthCode" => {
                let code = vm.to_primitive(value, Hint::String)?;
                self.date.month_code = Some(parse(vm, code, key, parse_month_code)?);
            }
            "offset" => {
                let offset = vm.to_primitive(value, Hint::String)?;
                self.offset = Some(parse(vm, offset, key, str::parse)?);
            }
            "timeZone" => self.time_zone = Some(to_time_zone(vm, value)?),
            _ => {
                let index = TIME_NAMES.iter().position(|&name| name == key);
                self.time.0[index.expect("the rest are a time's")] = Some(integer(vm, value, key)?);
            }
        }
        Ok(())
    }

    pub fn date(self) -> PartialDate {
        PartialDate { calendar_fields: self.date, calendar: self.calendar }
    }

    pub fn date_time(self, overflow: Option<Overflow>) -> DateTimeFields {
        DateTimeFields { calendar_fields: self.date, time: self.time.partial(overflow) }
    }

    pub fn zoned(self, overflow: Option<Overflow>) -> PartialZonedDateTime {
        let (time, offset) = (self.time.partial(overflow), self.offset);
        let fields = ZonedDateTimeFields { calendar_fields: self.date, time, offset };
        PartialZonedDateTime { fields, timezone: self.time_zone, calendar: self.calendar }
    }
}

fn parse_era(name: &str) -> TemporalResult<TinyAsciiStr<19>> {
    name.parse().map_err(|_| TemporalError::range().with_message("no calendar has it"))
}

/// The library leaves `M00` to the calendar, which is too late.
fn parse_month_code(code: &str) -> TemporalResult<MonthCode> {
    match code {
        "M00" => Err(TemporalError::range().with_message("months count from M01")),
        _ => code.parse(),
    }
}
