//! What the eight classes share: their objects, their results and errors, and the methods that differ only in type.

use super::cost;
use super::options::Options;
use crate::builtins::prelude::*;
use std::cmp::Ordering;
use temporal_rs::options::{DifferenceSettings, Overflow, Unit};
use temporal_rs::{Calendar, Duration, MonthCode, TemporalError, TemporalResult, TinyAsciiStr};

pub trait Class: super::saved::Storable + Clone + Send + 'static {
    const NAME: &'static str;
    /// The `largestUnit` of a difference, unless its options ask for a larger one.
    const LARGEST_UNIT: Unit = Unit::Auto;

    fn prototype() -> &'static Intrinsic;

    /// Its calendar and its year in that, if it has both.
    fn calendar_year(&self) -> Option<(&Calendar, i32)> {
        None
    }

    /// The specification's `ToTemporal…`, for an object.
    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self>;

    /// The same, for a string.
    fn from_text(vm: &mut Vm, text: Value, options: Value) -> JsResult<Self>;

    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        if item.is_object() {
            Self::from_object(vm, item, options)
        } else if item.is_string() {
            Self::from_text(vm, item, options)
        } else {
            let item = vm.show(item);
            Err(vm.type_error(format_args!("Cannot convert {item} to a {}", Self::NAME)))
        }
    }
}

/// In a box, since an `i128` needs more alignment than a cell has.
#[derive(Trace, Saved)]
#[trace(name = T::NAME, outside_bytes = |_| size_of::<T>())]
pub struct Slots<T: Class>(#[trace(plain, with = super::saved)] Box<T>);

impl<T: Class> Payload for Slots<T> {
    const CLASS: &'static str = T::NAME;
}

/// The value of an object of the class.
pub fn slots<T: Class>(vm: &Vm, object: Value) -> Option<T> {
    object.downcast::<Slots<T>>().map(|object| T::clone(&object.get(vm).0))
}

#[inline(never)]
pub fn this<T: Class>(vm: &mut Vm, call: Call) -> JsResult<T> {
    slots(vm, vm.this(call)).ok_or_else(|| vm.incompatible_receiver(call, T::NAME))
}

pub fn argument<T: Class>(vm: &mut Vm, call: Call, index: usize) -> JsResult<T> {
    T::convert(vm, vm.arg(call, index), Value::UNDEFINED)
}

pub fn optional<T: Class>(vm: &mut Vm, item: Value) -> JsResult<Option<T>> {
    item.defined().map(|item| T::convert(vm, item, Value::UNDEFINED)).transpose()
}

/// Ends a constructor.
pub fn create<T: Class>(vm: &mut Vm, call: Call, value: TemporalResult<T>) -> JsResult<Value> {
    let value = value.or_throw(vm)?;
    let prototype = vm.prototype_for(vm.new_target(call), T::prototype())?;
    Ok(vm.new_instance(prototype, Slots(Box::new(value))).into())
}

pub trait OrThrow<T> {
    fn or_throw(self, vm: &mut Vm) -> JsResult<T>;
}

impl<T> OrThrow<T> for TemporalResult<T> {
    fn or_throw(self, vm: &mut Vm) -> JsResult<T> {
        self.map_err(|error| {
            let function = vm.running_native().map_or("", |call| vm.callee(call).native().name);
            throw(vm, error, &format!("Invalid argument to {function}"))
        })
    }
}

#[cold]
fn throw(vm: &mut Vm, error: TemporalError, context: &str) -> Thrown {
    let (kind, fallback) = match error.kind() {
        temporal_rs::error::ErrorKind::Type => (ErrorKind::Type, "a required field is missing"),
        _ => (ErrorKind::Range, "a value is out of range"),
    };
    let reason = Some(error.into_message()).filter(|reason| !reason.is_empty());
    vm.error(kind, &format_args!("{context}: {}", reason.unwrap_or(fallback)))
}

/// Parses a string as `what`. The error quotes it.
pub fn parse<T>(
    vm: &mut Vm,
    text: Value,
    what: &str,
    parser: impl FnOnce(&str) -> TemporalResult<T>,
) -> JsResult<T> {
    if !text.is_string() {
        let text = vm.show(text);
        return Err(vm.type_error(format_args!("Invalid {what} {text}: it must be a string")));
    }
    let string = vm.to_string(text)?;
    parser(&vm.short_text(string)?).map_err(|error| {
        let context = format!("Invalid {what} {}", vm.show(text));
        throw(vm, error, &context)
    })
}

/// What a method can return.
pub trait Output {
    fn output(self, vm: &mut Vm) -> JsResult<Value>;
}

impl<T: Class> Output for T {
    #[inline(never)]
    fn output(self, vm: &mut Vm) -> JsResult<Value> {
        Ok(vm.instantiate(T::prototype(), Slots(Box::new(self))).into())
    }
}

impl<T: Output> Output for TemporalResult<T> {
    fn output(self, vm: &mut Vm) -> JsResult<Value> {
        self.or_throw(vm)?.output(vm)
    }
}

impl<T: Output> Output for Option<T> {
    fn output(self, vm: &mut Vm) -> JsResult<Value> {
        self.map_or(Ok(Value::UNDEFINED), |value| value.output(vm))
    }
}

macro_rules! outputs {
    ($($($type:ty),* => |$value:ident, $vm:pat_param| $make:expr;)*) => {$($(
        impl Output for $type {
            fn output(self, $vm: &mut Vm) -> JsResult<Value> {
                let $value = self;
                Ok($make)
            }
        }
    )*)*};
}

outputs! {
    bool => |value, _| value.into();
    u8, u16, i32 => |value, _| Value::int(value as _);
    i64, i128 => |value, _| Value::number(value as f64);
    f64 => |value, _| Value::number(value);
    Ordering => |value, _| Value::int(value as i32);
    &str => |text, vm| vm.string(text).into();
    String, MonthCode, TinyAsciiStr<16> => |text, vm| vm.string(text.as_str()).into();
    temporal_rs::unix_time::EpochNanoseconds => |value, vm| crate::value::BigInt::from_i128(vm, value.as_i128()).into();
}

/// A getter, or a method without parameters.
pub fn read<T: Class, R: Output>(vm: &mut Vm, call: Call, part: fn(&T) -> R) -> JsResult<Value> {
    part(&this(vm, call)?).output(vm)
}

/// A member that [`read`]s.
macro_rules! reader {
    (get $key:literal, $part:expr) => {
        getter($key, |vm, call| read::<This, _>(vm, call, $part))
    };
    ($key:literal, $part:expr) => {
        method($key, 0, |vm, call| read::<This, _>(vm, call, $part))
    };
}
pub(super) use reader;

/// A prototype's members: `constructor`, the getters of each group named before the `;`, and those listed after it.
macro_rules! members {
    (months $($group:ident)*; $($member:expr,)*) => {
        members![
            $($group)*;
            reader!(get "calendarId", |it| it.calendar().identifier()),
            reader!(get "era", This::era),
            reader!(get "eraYear", This::era_year),
            reader!(get "year", This::year),
            reader!(get "month", This::month),
            reader!(get "monthCode", This::month_code),
            reader!(get "daysInMonth", This::days_in_month),
            reader!(get "daysInYear", This::days_in_year),
            reader!(get "monthsInYear", This::months_in_year),
            reader!(get "inLeapYear", This::in_leap_year),
            $($member,)*
        ]
    };
    (days $($group:ident)*; $($member:expr,)*) => {
        members![
            $($group)*;
            reader!(get "day", This::day),
            reader!(get "dayOfWeek", This::day_of_week),
            reader!(get "dayOfYear", This::day_of_year),
            reader!(get "weekOfYear", This::week_of_year),
            reader!(get "yearOfWeek", This::year_of_week),
            reader!(get "daysInWeek", This::days_in_week),
            $($member,)*
        ]
    };
    (time $($group:ident)*; $($member:expr,)*) => {
        members![
            $($group)*;
            reader!(get "hour", This::hour),
            reader!(get "minute", This::minute),
            reader!(get "second", This::second),
            reader!(get "millisecond", This::millisecond),
            reader!(get "microsecond", This::microsecond),
            reader!(get "nanosecond", This::nanosecond),
            $($member,)*
        ]
    };
    (; $($member:expr,)*) => {
        &[alias("constructor", &CONSTRUCTOR), $($member),*]
    };
}
pub(super) use members;

pub fn from<T: Class>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    T::convert(vm, vm.arg(call, 0), vm.arg(call, 1))?.output(vm)
}

pub fn compare<T: Class>(
    vm: &mut Vm,
    call: Call,
    order: fn(&T, &T) -> Ordering,
) -> JsResult<Value> {
    order(&argument(vm, call, 0)?, &argument(vm, call, 1)?).output(vm)
}

/// A method whose one argument converts to an `A`.
pub fn combine<T: Class, A: Class, R: Output>(
    vm: &mut Vm,
    call: Call,
    operation: fn(&T, &A) -> R,
) -> JsResult<Value> {
    operation(&this(vm, call)?, &argument(vm, call, 0)?).output(vm)
}

/// `add` or `subtract`, where a calendar is involved.
pub fn shift<T: Class>(
    vm: &mut Vm,
    call: Call,
    operation: fn(&T, &Duration, Option<Overflow>) -> TemporalResult<T>,
) -> JsResult<Value> {
    let (this, duration) = (this::<T>(vm, call)?, argument(vm, call, 0)?);
    let overflow = Options::new(vm, vm.arg(call, 1))?.overflow(vm)?;
    this.calendar_year().map_or(Ok(()), |(calendar, _)| cost::charge(vm, calendar))?;
    operation(&this, &duration, overflow).output(vm)
}

/// `since` or `until`.
pub fn difference<T: Class>(
    vm: &mut Vm,
    call: Call,
    operation: fn(&T, &T, DifferenceSettings) -> TemporalResult<Duration>,
) -> JsResult<Value> {
    let (this, other) = (this::<T>(vm, call)?, argument::<T>(vm, call, 0)?);
    let settings = Options::new(vm, vm.arg(call, 1))?.difference(vm)?;
    if let Some(((calendar, start), (_, end))) = this.calendar_year().zip(other.calendar_year()) {
        let asked = settings.largest_unit.filter(|&unit| unit != Unit::Auto);
        let largest = asked.or(settings.smallest_unit.max(Some(T::LARGEST_UNIT)));
        cost::charge_span(vm, calendar, largest, f64::from(end - start))?;
    }
    operation(&this, &other, settings).output(vm)
}

/// Without the feature `intl`, it gives `plain_text`.
pub fn to_locale_string<T: Class, R: Output>(
    vm: &mut Vm,
    call: Call,
    plain_text: fn(&T) -> R,
) -> JsResult<Value> {
    let this = this::<T>(vm, call)?;
    let localized = crate::builtins::intl::temporal_to_locale_string(vm, call)?;
    localized.map_or_else(|| plain_text(&this).output(vm), Ok)
}

pub const VALUE_OF: Member = method("valueOf", 0, |vm, _| {
    Err(vm
        .type_error("A Temporal value cannot be converted to a number: use compare() or equals()"))
});
