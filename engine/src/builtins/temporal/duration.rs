//! `Temporal.Duration`.

use super::cost::charge_duration;
use super::prelude::*;

type This = Duration;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Duration",
    0,
    construct,
    &PROTOTYPE,
    &[method("from", 1, from::<This>), method("compare", 2, compare)],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    reader!(get "years", This::years),
    reader!(get "months", This::months),
    reader!(get "weeks", This::weeks),
    reader!(get "days", This::days),
    reader!(get "hours", This::hours),
    reader!(get "minutes", This::minutes),
    reader!(get "seconds", This::seconds),
    reader!(get "milliseconds", This::milliseconds),
    reader!(get "microseconds", This::microseconds),
    reader!(get "nanoseconds", This::nanoseconds),
    reader!(get "sign", |it| it.sign() as i32),
    reader!(get "blank", This::is_zero),
    method("add", 1, |vm, call| combine(vm, call, This::add)),
    method("subtract", 1, |vm, call| combine(vm, call, This::subtract)),
    reader!("abs", This::abs),
    reader!("negated", This::negated),
    method("round", 1, round),
    method("total", 1, total),
    method("with", 1, with),
    method("toString", 0, to_string),
    reader!("toJSON", plain_text),
    method("toLocaleString", 0, |vm, call| to_locale_string(vm, call, plain_text)),
    VALUE_OF,
    tag(This::NAME),
]);

impl Class for Duration {
    const NAME: &'static str = "Temporal.Duration";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn from_object(vm: &mut Vm, item: Value, _: Value) -> JsResult<This> {
        slots(vm, item).map_or_else(|| overlay(vm, item, [0.0; 10]), Ok)
    }

    fn from_text(vm: &mut Vm, text: Value, _: Value) -> JsResult<This> {
        parse(vm, text, This::NAME, str::parse)
    }
}

const UNITS: [&str; 10] = [
    "years",
    "months",
    "weeks",
    "days",
    "hours",
    "minutes",
    "seconds",
    "milliseconds",
    "microseconds",
    "nanoseconds",
];

/// In the order of [`UNITS`].
type Amounts = [f64; 10];

pub fn amounts(it: &Duration) -> Amounts {
    let large = [
        it.years(),
        it.months(),
        it.weeks(),
        it.days(),
        it.hours(),
        it.minutes(),
        it.seconds(),
        it.milliseconds(),
    ];
    let small = [it.microseconds(), it.nanoseconds()];
    std::array::from_fn(|unit| {
        large.get(unit).map_or_else(|| small[unit - 8] as f64, |&it| it as f64)
    })
}

fn from_amounts(amounts: Amounts) -> TemporalResult<Duration> {
    // These bounds are past any valid amount, and keep the library's sums from overflowing.
    let large = |unit: usize| amounts[unit].clamp(-9.2e18, 9.2e18) as i64;
    let small = |unit: usize| amounts[unit].clamp(-1e27, 1e27) as i128;
    let [years, months, weeks, days, hours, minutes, seconds, milliseconds] =
        std::array::from_fn(large);
    Duration::new(
        years,
        months,
        weeks,
        days,
        hours,
        minutes,
        seconds,
        milliseconds,
        small(8),
        small(9),
    )
}

/// <https://tc39.es/proposal-temporal/#sec-tointegerifintegral>
fn amount(vm: &mut Vm, value: Value, unit: &str) -> JsResult<f64> {
    match vm.to_number(value)? {
        number if number.fract() == 0.0 => Ok(number),
        _ => Err(vm.range_error(format_args!("A duration's {unit} must be a whole number"))),
    }
}

/// `amounts`, with those that `item` has in their place.
fn overlay(vm: &mut Vm, item: Value, mut amounts: Amounts) -> JsResult<Duration> {
    const ALPHABETICAL: [usize; 10] = [3, 4, 8, 7, 5, 1, 9, 6, 2, 0];
    let mut is_empty = true;
    for index in ALPHABETICAL {
        let unit = UNITS[index];
        if let Some(amount) = fields::property(vm, item, unit, |vm, value| amount(vm, value, unit))?
        {
            (amounts[index], is_empty) = (amount, false);
        }
    }
    if is_empty {
        let units = UNITS.join(", ");
        return Err(vm.type_error(format_args!("One of these properties is required: {units}")));
    }
    from_amounts(amounts).or_throw(vm)
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    let mut amounts = [0.0; 10];
    for (index, unit) in UNITS.into_iter().enumerate() {
        if let Some(value) = vm.arg(call, index).defined() {
            amounts[index] = amount(vm, value, unit)?;
        }
    }
    create(vm, call, from_amounts(amounts))
}

fn compare(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (one, two) = (argument::<This>(vm, call, 0)?, argument(vm, call, 1)?);
    let anchor = Options::new(vm, vm.arg(call, 2))?.relative_to(vm)?;
    charge_duration(vm, &one, anchor.as_ref(), None)?;
    one.compare(&two, anchor).output(vm)
}

fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let amounts = amounts(&this(vm, call)?);
    overlay(vm, vm.arg(call, 0), amounts)?.output(vm)
}

fn round(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let options = Options::or_shorthand(vm, vm.arg(call, 0), "smallestUnit")?;
    let (largest_unit, anchor) = (options.word(vm, "largestUnit")?, options.relative_to(vm)?);
    let mut rounding = options.rounding(vm)?;
    rounding.largest_unit = largest_unit;
    let own = [(this.years(), Unit::Year), (this.months(), Unit::Month)].into_iter();
    let own = own.filter(|part| part.0 != 0).map(|part| part.1).max();
    let largest =
        largest_unit.filter(|&unit| unit != Unit::Auto).or(own.max(rounding.smallest_unit));
    charge_duration(vm, &this, anchor.as_ref(), largest)?;
    this.round(rounding, anchor).output(vm)
}

fn total(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let options = Options::or_shorthand(vm, vm.arg(call, 0), "unit")?;
    let (anchor, unit) = (options.relative_to(vm)?, options.required(vm, "unit")?);
    UnitGroup::DateTime.validate_unit(Some(unit), None).or_throw(vm)?;
    charge_duration(vm, &this, anchor.as_ref(), Some(unit))?;
    this.total(unit, anchor).map(|total| total.as_inner()).output(vm)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, options) = (this::<This>(vm, call)?, Options::new(vm, vm.arg(call, 0))?);
    this.as_temporal_string(options.digits_and_display(vm)?).output(vm)
}

fn plain_text(this: &This) -> TemporalResult<String> {
    this.as_temporal_string(ToStringRoundingOptions::default())
}
