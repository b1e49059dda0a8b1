//! `Date`.

pub mod calendar;
pub mod clock;
pub mod format;
mod parse;
pub mod zone;

use super::prelude::*;
use Clock::{Local, Utc};
use calendar::{Field, MINUTE, clip, compose, full_year};
use clock::now;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Date",
    7,
    construct,
    &PROTOTYPE,
    &[
        method("now", 0, |vm, _| Ok(now(vm)?.into())),
        method("parse", 1, |vm, call| {
            vm.to_string(vm.arg(call, 0)).map(|text| parse::parse(vm, text).into())
        }),
        method("UTC", 7, |vm, call| Ok(clip(compose_arguments(vm, call)?).into())),
    ],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("getDate", 0, |vm, call| get(vm, call, Local, Field::Day)),
    method("getDay", 0, |vm, call| read(vm, call, Local, calendar::weekday)),
    method("getFullYear", 0, |vm, call| get(vm, call, Local, Field::Year)),
    method("getHours", 0, |vm, call| get(vm, call, Local, Field::Hour)),
    method("getMilliseconds", 0, |vm, call| get(vm, call, Local, Field::Millisecond)),
    method("getMinutes", 0, |vm, call| get(vm, call, Local, Field::Minute)),
    method("getMonth", 0, |vm, call| get(vm, call, Local, Field::Month)),
    method("getSeconds", 0, |vm, call| get(vm, call, Local, Field::Second)),
    method("getTime", 0, value_of),
    method("getTimezoneOffset", 0, get_timezone_offset),
    method("getUTCDate", 0, |vm, call| get(vm, call, Utc, Field::Day)),
    method("getUTCDay", 0, |vm, call| read(vm, call, Utc, calendar::weekday)),
    method("getUTCFullYear", 0, |vm, call| get(vm, call, Utc, Field::Year)),
    method("getUTCHours", 0, |vm, call| get(vm, call, Utc, Field::Hour)),
    method("getUTCMilliseconds", 0, |vm, call| get(vm, call, Utc, Field::Millisecond)),
    method("getUTCMinutes", 0, |vm, call| get(vm, call, Utc, Field::Minute)),
    method("getUTCMonth", 0, |vm, call| get(vm, call, Utc, Field::Month)),
    method("getUTCSeconds", 0, |vm, call| get(vm, call, Utc, Field::Second)),
    method("getYear", 0, |vm, call| read(vm, call, Local, |time| calendar::fields(time)[0] - 1900)),
    method("setDate", 1, |vm, call| set(vm, call, Local, Field::Day)),
    method("setFullYear", 3, |vm, call| set(vm, call, Local, Field::Year)),
    method("setHours", 4, |vm, call| set(vm, call, Local, Field::Hour)),
    method("setMilliseconds", 1, |vm, call| set(vm, call, Local, Field::Millisecond)),
    method("setMinutes", 3, |vm, call| set(vm, call, Local, Field::Minute)),
    method("setMonth", 2, |vm, call| set(vm, call, Local, Field::Month)),
    method("setSeconds", 2, |vm, call| set(vm, call, Local, Field::Second)),
    method("setTime", 1, set_time),
    method("setUTCDate", 1, |vm, call| set(vm, call, Utc, Field::Day)),
    method("setUTCFullYear", 3, |vm, call| set(vm, call, Utc, Field::Year)),
    method("setUTCHours", 4, |vm, call| set(vm, call, Utc, Field::Hour)),
    method("setUTCMilliseconds", 1, |vm, call| set(vm, call, Utc, Field::Millisecond)),
    method("setUTCMinutes", 3, |vm, call| set(vm, call, Utc, Field::Minute)),
    method("setUTCMonth", 2, |vm, call| set(vm, call, Utc, Field::Month)),
    method("setUTCSeconds", 2, |vm, call| set(vm, call, Utc, Field::Second)),
    method("setYear", 1, set_year),
    method("toDateString", 0, |vm, call| show(vm, call, format::date)),
    alias("toGMTString", &TO_UTC_STRING),
    method("toISOString", 0, to_iso_string),
    hosted("toJSON", 1, Helper::DateToJson),
    method("toLocaleDateString", 0, |vm, call| show_in_locale(vm, call, Halves::Date)),
    method("toLocaleString", 0, |vm, call| show_in_locale(vm, call, Halves::Both)),
    method("toLocaleTimeString", 0, |vm, call| show_in_locale(vm, call, Halves::Time)),
    method("toString", 0, |vm, call| show(vm, call, format::full)),
    #[cfg(feature = "temporal")]
    method("toTemporalInstant", 0, super::temporal::from_date),
    method("toTimeString", 0, |vm, call| show(vm, call, format::time)),
    alias("toUTCString", &TO_UTC_STRING),
    method("valueOf", 0, value_of),
    hosted("[Symbol.toPrimitive]", 1, Helper::DateToPrimitive)
        .with_attributes(Attributes::CONFIGURABLE),
]);

static TO_UTC_STRING: Intrinsic =
    Intrinsic::function(Native::new("toUTCString", 0, |vm, call| show(vm, call, format::utc)));

/// `[[DateValue]]`: a clipped time, or NaN.
#[derive(Trace, Saved)]
#[trace(name = "Date")]
pub struct Date(pub f64);

impl Payload for Date {
    const CLASS: &'static str = "Date";
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clock {
    Local,
    Utc,
}

impl Clock {
    fn reading(self, vm: &mut Vm, time: i64) -> i64 {
        if self == Local { time + zone::offset(vm, time) } else { time }
    }
}

/// <https://tc39.es/ecma262/#sec-date>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if !call.is_construct() {
        let text = now(vm).map(|now| format::full(vm, now))?;
        return Ok(vm.string(&text).into());
    }
    let time = match *vm.args(call) {
        [] => now(vm)? as f64,
        [value] => match value.downcast::<Date>() {
            Some(date) => date.get(vm).0,
            None => match vm.to_primitive(value, Hint::Default)? {
                text if text.is_string() => {
                    vm.to_string(text).map(|text| parse::parse(vm, text))?
                }
                primitive => vm.to_number(primitive)?,
            },
        },
        _ => compose_arguments(vm, call).map(|local| zone::to_utc(vm, local))?,
    };
    let prototype = vm.prototype_for(vm.new_target(call), &PROTOTYPE)?;
    Ok(vm.new_instance(prototype, Date(clip(time))).into())
}

fn compose_arguments(vm: &mut Vm, call: Call) -> JsResult<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (index, field) in fields.iter_mut().enumerate().take(call.argc()) {
        *field = vm.to_number(vm.arg(call, index))?;
    }
    fields[0] = full_year(fields[0]);
    Ok(compose(fields))
}

/// `None` for an invalid date.
fn this_time(vm: &mut Vm, call: Call) -> JsResult<Option<i64>> {
    let time = vm.this_instance::<Date>(call)?.get(vm).0;
    Ok((!time.is_nan()).then_some(time as i64))
}

fn value_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    read(vm, call, Utc, |time| time)
}

#[inline]
fn read(vm: &mut Vm, call: Call, clock: Clock, part: impl FnOnce(i64) -> i64) -> JsResult<Value> {
    Ok(this_time(vm, call)?.map_or(Value::NAN, |time| part(clock.reading(vm, time)).into()))
}

fn get(vm: &mut Vm, call: Call, clock: Clock, field: Field) -> JsResult<Value> {
    read(vm, call, clock, |time| calendar::fields(time)[field as usize])
}

/// <https://tc39.es/ecma262/#sec-date.prototype.gettimezoneoffset>
fn get_timezone_offset(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_time(vm, call)?
        .map_or(Value::NAN, |time| (-zone::offset(vm, time) as f64 / MINUTE as f64).into()))
}

/// Sets `first` and, as far as there are arguments, the smaller fields of the date or of the time of day.
fn set(vm: &mut Vm, call: Call, clock: Clock, first: Field) -> JsResult<Value> {
    let time = this_time(vm, call)?;
    let last = if first <= Field::Day { Field::Day } else { Field::Millisecond };
    let mut values = [0.0; 4];
    let values = &mut values[..call.argc().clamp(1, last as usize - first as usize + 1)];
    for (index, value) in values.iter_mut().enumerate() {
        *value = vm.to_number(vm.arg(call, index))?;
    }
    replace_fields(vm, call, time, clock, first, values)
}

/// <https://tc39.es/ecma262/#sec-date.prototype.setyear>
fn set_year(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (time, year) = (this_time(vm, call)?, vm.to_number(vm.arg(call, 0))?);
    replace_fields(vm, call, time, Local, Field::Year, &[full_year(year)])
}

fn replace_fields(
    vm: &mut Vm,
    call: Call,
    time: Option<i64>,
    clock: Clock,
    first: Field,
    values: &[f64],
) -> JsResult<Value> {
    // Only a new year revives an invalid date.
    let Some(reading) =
        time.map(|time| clock.reading(vm, time)).or((first == Field::Year).then_some(0))
    else {
        return Ok(Value::NAN);
    };
    let mut fields = calendar::fields(reading).map(|field| field as f64);
    fields[first as usize..][..values.len()].copy_from_slice(values);
    let time = if clock == Local { zone::to_utc(vm, compose(fields)) } else { compose(fields) };
    store(vm, call, time)
}

/// <https://tc39.es/ecma262/#sec-date.prototype.settime>
fn set_time(vm: &mut Vm, call: Call) -> JsResult<Value> {
    this_time(vm, call)?;
    let time = vm.to_number(vm.arg(call, 0))?;
    store(vm, call, time)
}

fn store(vm: &mut Vm, call: Call, time: f64) -> JsResult<Value> {
    vm.this_instance::<Date>(call)?.get_mut(vm).0 = clip(time);
    Ok(clip(time).into())
}

fn show(vm: &mut Vm, call: Call, format: format::Format) -> JsResult<Value> {
    let text = this_time(vm, call)?.map(|time| format(vm, time));
    Ok(vm.string(text.as_deref().unwrap_or("Invalid Date")).into())
}

/// What a `toLocale…String` method shows unless it is asked for something else.
#[derive(Clone, Copy)]
pub enum Halves {
    Date,
    Time,
    Both,
}

fn show_in_locale(vm: &mut Vm, call: Call, halves: Halves) -> JsResult<Value> {
    match this_time(vm, call)? {
        Some(time) => super::intl::date_to_locale_string(vm, call, time, halves),
        None => Ok(vm.string("Invalid Date").into()),
    }
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toisostring>
fn to_iso_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let time = this_time(vm, call)?.ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(vm.string(&format::iso(time)).into())
}
