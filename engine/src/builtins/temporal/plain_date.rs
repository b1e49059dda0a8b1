//! `Temporal.PlainDate`.

use super::prelude::*;
use temporal_rs::parsed_intermediates::ParsedDate;

type This = PlainDate;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "PlainDate",
    3,
    construct,
    &PROTOTYPE,
    &[
        method("from", 1, from::<This>),
        method("compare", 2, |vm, call| compare(vm, call, This::compare_iso)),
    ],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(members![
    months days;
    method("add", 1, |vm, call| shift(vm, call, This::add)),
    method("subtract", 1, |vm, call| shift(vm, call, This::subtract)),
    method("since", 1, |vm, call| difference(vm, call, This::since)),
    method("until", 1, |vm, call| difference(vm, call, This::until)),
    method("equals", 1, |vm, call| combine::<This, This, _>(vm, call, This::eq)),
    method("with", 1, with),
    method("withCalendar", 1, |vm, call| {
        this::<This>(vm, call)?.with_calendar(fields::to_calendar(vm, vm.arg(call, 0))?).output(vm)
    }),
    method("toPlainDateTime", 0, |vm, call| {
        this::<This>(vm, call)?.to_plain_date_time(optional(vm, vm.arg(call, 0))?).output(vm)
    }),
    reader!("toPlainMonthDay", This::to_plain_month_day),
    reader!("toPlainYearMonth", This::to_plain_year_month),
    method("toZonedDateTime", 1, to_zoned_date_time),
    method("toString", 0, to_string),
    reader!("toJSON", plain_text),
    method("toLocaleString", 0, |vm, call| to_locale_string(vm, call, plain_text)),
    VALUE_OF,
    tag(This::NAME),
]);

impl Class for PlainDate {
    const NAME: &'static str = "Temporal.PlainDate";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn calendar_year(&self) -> Option<(&Calendar, i32)> {
        Some((self.calendar(), self.year()))
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<This> {
        let known = slots(vm, item)
            .or_else(|| Some(slots::<PlainDateTime>(vm, item)?.to_plain_date()))
            .or_else(|| Some(slots::<ZonedDateTime>(vm, item)?.to_plain_date()));
        if let Some(known) = known {
            return Options::new(vm, options)?.overflow(vm).map(|_| known);
        }
        let calendar = fields::calendar_of(vm, item)?;
        let fields = Fields::read(vm, item, calendar, Wanted::DATE)?;
        let overflow = Options::new(vm, options)?.overflow(vm)?;
        This::from_partial(fields.date(), overflow).or_throw(vm)
    }

    fn from_text(vm: &mut Vm, text: Value, options: Value) -> JsResult<This> {
        let parsed = parse(vm, text, This::NAME, |text| ParsedDate::from_utf8(text.as_bytes()))?;
        Options::new(vm, options)?.overflow(vm)?;
        This::from_parsed(parsed).or_throw(vm)
    }
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    let year = fields::integer_argument(vm, call, 0, "year")? as i32;
    let month = fields::integer_argument(vm, call, 1, "month")? as u8;
    let day = fields::integer_argument(vm, call, 2, "day")? as u8;
    let calendar = fields::calendar_argument(vm, call, 3)?;
    create(vm, call, This::try_new(year, month, day, calendar))
}

fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let changes = Fields::changes(vm, call, this.calendar(), Wanted::DATE)?;
    let overflow = Options::new(vm, vm.arg(call, 1))?.overflow(vm)?;
    this.with(changes.date, overflow).output(vm)
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.plaindate.prototype.tozoneddatetime>
fn to_zoned_date_time(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, item) = (this::<This>(vm, call)?, vm.arg(call, 0));
    let named =
        item.is_object().then(|| fields::property(vm, item, "timeZone", fields::to_time_zone));
    let (zone, time) = match named.transpose()?.flatten() {
        Some(zone) => (zone, fields::property(vm, item, "plainTime", optional)?.flatten()),
        None => (fields::to_time_zone(vm, item)?, None),
    };
    this.to_zoned_date_time(zone, time).output(vm)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, options) = (this::<This>(vm, call)?, Options::new(vm, vm.arg(call, 0))?);
    this.to_ixdtf_string(options.word_or_default(vm, "calendarName")?).output(vm)
}

fn plain_text(this: &This) -> String {
    this.to_ixdtf_string(DisplayCalendar::Auto)
}
