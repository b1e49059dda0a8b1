//! `Temporal.Instant`.

use super::prelude::*;
use crate::builtins::date::Date;
use crate::vm::Hint;

type This = Instant;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Instant",
    1,
    construct,
    &PROTOTYPE,
    &[
        method("from", 1, from::<This>),
        method("fromEpochMilliseconds", 1, |vm, call| {
            vm.to_number(vm.arg(call, 0)).and_then(|time| from_milliseconds(vm, time))
        }),
        method("fromEpochNanoseconds", 1, |vm, call| {
            from_nanoseconds(vm, vm.arg(call, 0))?.output(vm)
        }),
        method("compare", 2, |vm, call| compare(vm, call, This::cmp)),
    ],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    reader!(get "epochMilliseconds", This::epoch_milliseconds),
    reader!(get "epochNanoseconds", |it| *it.epoch_nanoseconds()),
    method("add", 1, |vm, call| combine(vm, call, This::add)),
    method("subtract", 1, |vm, call| combine(vm, call, This::subtract)),
    method("since", 1, |vm, call| difference(vm, call, This::since)),
    method("until", 1, |vm, call| difference(vm, call, This::until)),
    method("equals", 1, |vm, call| combine::<This, This, _>(vm, call, This::eq)),
    method("round", 1, |vm, call| {
        this::<This>(vm, call)?.round(Options::round_to(vm, call)?).output(vm)
    }),
    method("toZonedDateTimeISO", 1, |vm, call| {
        let (this, zone) = (this::<This>(vm, call)?, fields::to_time_zone(vm, vm.arg(call, 0))?);
        this.to_zoned_date_time_iso(zone).output(vm)
    }),
    method("toString", 0, to_string),
    reader!("toJSON", plain_text),
    method("toLocaleString", 0, |vm, call| to_locale_string(vm, call, plain_text)),
    VALUE_OF,
    tag(This::NAME),
]);

impl Class for Instant {
    const NAME: &'static str = "Temporal.Instant";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<This> {
        match slots(vm, item).or_else(|| Some(slots::<ZonedDateTime>(vm, item)?.to_instant())) {
            Some(known) => Ok(known),
            None => vm
                .to_primitive(item, Hint::String)
                .and_then(|text| This::from_text(vm, text, options)),
        }
    }

    fn from_text(vm: &mut Vm, text: Value, _: Value) -> JsResult<This> {
        parse(vm, text, This::NAME, str::parse)
    }
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    let instant = from_nanoseconds(vm, vm.arg(call, 0))?;
    create(vm, call, Ok(instant))
}

pub fn from_nanoseconds(vm: &mut Vm, value: Value) -> JsResult<Instant> {
    let nanoseconds =
        vm.to_bigint(value)?.to_integer().and_then(|it| it.try_into().ok()).unwrap_or(i128::MAX);
    Instant::try_new(nanoseconds).or_throw(vm)
}

fn from_milliseconds(vm: &mut Vm, time: f64) -> JsResult<Value> {
    if time.fract() != 0.0 {
        let time = vm.show(Value::number(time));
        return Err(vm.range_error(format_args!("{time} is not a whole number of milliseconds")));
    }
    Instant::from_epoch_milliseconds(time as i64).output(vm)
}

/// `Date.prototype.toTemporalInstant`.
pub fn from_date(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let time = vm.this_instance::<Date>(call)?.get(vm).0;
    from_milliseconds(vm, time)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, options) = (this::<This>(vm, call)?, Options::new(vm, vm.arg(call, 0))?);
    let (display, zone) = (options.digits_and_display(vm)?, options.get(vm, "timeZone")?);
    UnitGroup::Time.validate_unit(display.smallest_unit, None).or_throw(vm)?;
    let zone = zone.defined().map(|zone| fields::to_time_zone(vm, zone)).transpose()?;
    this.to_ixdtf_string(zone, display).output(vm)
}

fn plain_text(this: &This) -> TemporalResult<String> {
    this.to_ixdtf_string(None, ToStringRoundingOptions::default())
}
