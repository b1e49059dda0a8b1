//! The values that a `DateTimeFormat` takes: times, and Temporal's objects.

use super::prelude::*;
use crate::builtins::temporal::slots;
use cairn_intl::date::{Calendar, Subject};
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{
    Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime,
};

pub struct DateTimeValue {
    /// `None` for a `ZonedDateTime`, which only its own `toLocaleString` can format.
    pub subject: Option<Subject>,
    /// In milliseconds. A plain value's is as if it were in UTC.
    time: f64,
    calendar: Option<&'static str>,
}

impl DateTimeValue {
    /// <https://tc39.es/proposal-temporal/#sec-todatetimeformattable>
    pub fn new(vm: &mut Vm, value: Value) -> JsResult<DateTimeValue> {
        match DateTimeValue::of_temporal(vm, value) {
            Some(temporal) => Ok(temporal),
            None => vm.to_number(value).map(DateTimeValue::of_time),
        }
    }

    pub fn of_time(time: f64) -> DateTimeValue {
        DateTimeValue { subject: Some(Subject::Date), time, calendar: None }
    }

    fn of_temporal(vm: &Vm, value: Value) -> Option<DateTimeValue> {
        value.as_object()?;
        let make = |subject, time: EpochNanoseconds, calendar: Option<&temporal_rs::Calendar>| {
            let time = time.as_i128().div_euclid(1_000_000) as f64;
            Some(DateTimeValue { subject, time, calendar: calendar.map(|it| it.identifier()) })
        };
        if let Some(it) = slots::<Instant>(vm, value) {
            make(Some(Subject::Instant), *it.epoch_nanoseconds(), None)
        } else if let Some(it) = slots::<PlainDate>(vm, value) {
            make(Some(Subject::PlainDate), it.epoch_ns_for_utc(), Some(it.calendar()))
        } else if let Some(it) = slots::<PlainDateTime>(vm, value) {
            make(Some(Subject::PlainDateTime), it.epoch_ns_for_utc(), Some(it.calendar()))
        } else if let Some(it) = slots::<PlainYearMonth>(vm, value) {
            make(Some(Subject::PlainYearMonth), it.epoch_ns_for_utc(), Some(it.calendar()))
        } else if let Some(it) = slots::<PlainMonthDay>(vm, value) {
            make(Some(Subject::PlainMonthDay), it.epoch_ns_for_utc(), Some(it.calendar()))
        } else if let Some(it) = slots::<PlainTime>(vm, value) {
            make(Some(Subject::PlainTime), it.epoch_ns_for_utc(), None)
        } else {
            let it = slots::<ZonedDateTime>(vm, value)?;
            make(None, *it.epoch_nanoseconds(), Some(it.calendar()))
        }
    }

    /// Its subject and time, if it can be shown in the calendar:
    /// <https://tc39.es/proposal-temporal/#sec-temporal-handledatetimevalue>.
    pub fn check(&self, vm: &mut Vm, calendar: Calendar) -> JsResult<(Subject, i64)> {
        const MAX_TIME: f64 = 8.64e15;
        let Some(subject) = self.subject else {
            return Err(
                vm.type_error("A Temporal.ZonedDateTime is formatted by its toLocaleString")
            );
        };
        // A whole date can be converted from the ISO calendar, and a part of one cannot.
        let is_partial = matches!(subject, Subject::PlainYearMonth | Subject::PlainMonthDay);
        let wanted = calendar.word();
        match self.calendar {
            Some(own) if own != wanted && (is_partial || own != "iso8601") => Err(vm.range_error(
                format_args!("A date in the calendar {own} cannot be formatted in {wanted}"),
            )),
            _ if subject == Subject::Date && (self.time.is_nan() || self.time.abs() > MAX_TIME) => {
                Err(vm.range_error("Invalid time value"))
            }
            _ => Ok((subject, self.time as i64)),
        }
    }
}
