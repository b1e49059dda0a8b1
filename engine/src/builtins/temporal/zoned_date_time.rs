//! `Temporal.ZonedDateTime`.

use super::prelude::*;
use temporal_rs::TimeZone;
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;

type This = ZonedDateTime;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "ZonedDateTime",
    2,
    construct,
    &PROTOTYPE,
    &[
        method("from", 1, from::<This>),
        method("compare", 2, |vm, call| compare(vm, call, This::compare_instant)),
    ],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(members![
    months days time;
    reader!(get "epochMilliseconds", This::epoch_milliseconds),
    reader!(get "epochNanoseconds", |it| *it.epoch_nanoseconds()),
    reader!(get "hoursInDay", This::hours_in_day),
    reader!(get "offset", This::offset),
    reader!(get "offsetNanoseconds", This::offset_nanoseconds),
    reader!(get "timeZoneId", |it| it.time_zone().identifier()),
    method("add", 1, |vm, call| shift(vm, call, This::add)),
    method("subtract", 1, |vm, call| shift(vm, call, This::subtract)),
    method("since", 1, |vm, call| difference(vm, call, This::since)),
    method("until", 1, |vm, call| difference(vm, call, This::until)),
    method("equals", 1, |vm, call| combine::<This, This, _>(vm, call, This::equals)),
    method("round", 1, |vm, call| {
        this::<This>(vm, call)?.round(Options::round_to(vm, call)?).output(vm)
    }),
    method("with", 1, with),
    method("withCalendar", 1, |vm, call| {
        this::<This>(vm, call)?.with_calendar(fields::to_calendar(vm, vm.arg(call, 0))?).output(vm)
    }),
    method("withPlainTime", 0, |vm, call| {
        this::<This>(vm, call)?.with_plain_time(optional(vm, vm.arg(call, 0))?).output(vm)
    }),
    method("withTimeZone", 1, |vm, call| {
        this::<This>(vm, call)?.with_timezone(fields::to_time_zone(vm, vm.arg(call, 0))?).output(vm)
    }),
    method("getTimeZoneTransition", 1, get_time_zone_transition),
    reader!("startOfDay", This::start_of_day),
    reader!("toInstant", This::to_instant),
    reader!("toPlainDate", This::to_plain_date),
    reader!("toPlainDateTime", This::to_plain_date_time),
    reader!("toPlainTime", This::to_plain_time),
    method("toString", 0, to_string),
    reader!("toJSON", plain_text),
    method("toLocaleString", 0, |vm, call| to_locale_string(vm, call, plain_text)),
    VALUE_OF,
    tag(This::NAME),
]);

impl Class for ZonedDateTime {
    const NAME: &'static str = "Temporal.ZonedDateTime";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn calendar_year(&self) -> Option<(&Calendar, i32)> {
        Some((self.calendar(), self.year()))
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<This> {
        if let Some(known) = slots(vm, item) {
            return resolution(vm, options).map(|_| known);
        }
        let calendar = fields::calendar_of(vm, item)?;
        let fields = Fields::read(vm, item, calendar, Wanted::ZONED)?;
        let (disambiguation, offset, overflow) = resolution(vm, options)?;
        This::from_partial(fields.zoned(overflow), overflow, disambiguation, offset).or_throw(vm)
    }

    fn from_text(vm: &mut Vm, text: Value, options: Value) -> JsResult<This> {
        let parsed =
            parse(vm, text, This::NAME, |text| ParsedZonedDateTime::from_utf8(text.as_bytes()))?;
        let (disambiguation, offset, _) = resolution(vm, options)?;
        let offset = offset.unwrap_or(OffsetDisambiguation::Reject);
        This::from_parsed(parsed, disambiguation.unwrap_or_default(), offset).or_throw(vm)
    }
}

/// The options that say how fields become an exact time.
fn resolution(
    vm: &mut Vm,
    options: Value,
) -> JsResult<(Option<Disambiguation>, Option<OffsetDisambiguation>, Option<Overflow>)> {
    let options = Options::new(vm, options)?;
    Ok((options.word(vm, "disambiguation")?, options.word(vm, "offset")?, options.overflow(vm)?))
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    let instant = super::instant::from_nanoseconds(vm, vm.arg(call, 0))?;
    let zone = parse(vm, vm.arg(call, 1), "time zone", TimeZone::try_from_identifier_str)?;
    let calendar = fields::calendar_argument(vm, call, 2)?;
    create(vm, call, This::try_new_from_instant(instant, zone, calendar))
}

fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let changes = Fields::changes(vm, call, this.calendar(), Wanted::WITH_OFFSET)?;
    let (disambiguation, offset, overflow) = resolution(vm, vm.arg(call, 1))?;
    let offset = offset.or(Some(OffsetDisambiguation::Prefer));
    this.with(changes.zoned(overflow).fields, disambiguation, offset, overflow).output(vm)
}

fn get_time_zone_transition(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let direction =
        Options::or_shorthand(vm, vm.arg(call, 0), "direction")?.required(vm, "direction")?;
    let transition = this.get_time_zone_transition(direction).or_throw(vm)?;
    transition.map_or(Ok(Value::NULL), |transition| transition.output(vm))
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, options) = (this::<This>(vm, call)?, Options::new(vm, vm.arg(call, 0))?);
    let calendar = options.word_or_default(vm, "calendarName")?;
    let digits = options.digits(vm)?;
    let offset = options.word_or_default(vm, "offset")?;
    let display = options.display(vm, digits)?;
    let zone = options.word_or_default(vm, "timeZoneName")?;
    this.to_ixdtf_string(offset, zone, calendar, display).output(vm)
}

fn plain_text(this: &This) -> TemporalResult<String> {
    let (offset, zone, calendar, display) = Default::default();
    this.to_ixdtf_string(offset, zone, calendar, display)
}
