//! `Temporal.PlainMonthDay`.

use super::prelude::*;
use temporal_rs::parsed_intermediates::ParsedDate;

type This = PlainMonthDay;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "PlainMonthDay",
    2,
    construct,
    &PROTOTYPE,
    &[method("from", 1, from::<This>)],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    reader!(get "calendarId", |it| it.calendar().identifier()),
    reader!(get "monthCode", This::month_code),
    reader!(get "day", This::day),
    method("equals", 1, |vm, call| combine::<This, This, _>(vm, call, This::eq)),
    method("with", 1, with),
    method("toPlainDate", 1, to_plain_date),
    method("toString", 0, to_string),
    reader!("toJSON", plain_text),
    method("toLocaleString", 0, |vm, call| to_locale_string(vm, call, plain_text)),
    VALUE_OF,
    tag(This::NAME),
]);

impl Class for PlainMonthDay {
    const NAME: &'static str = "Temporal.PlainMonthDay";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<This> {
        if let Some(known) = slots(vm, item) {
            return Options::new(vm, options)?.overflow(vm).map(|_| known);
        }
        let calendar = fields::calendar_of(vm, item)?;
        let fields = Fields::read(vm, item, calendar, Wanted::DATE)?;
        let overflow = Options::new(vm, options)?.overflow(vm)?;
        This::from_partial(fields.date(), overflow).or_throw(vm)
    }

    fn from_text(vm: &mut Vm, text: Value, options: Value) -> JsResult<This> {
        let parsed =
            parse(vm, text, This::NAME, |text| ParsedDate::month_day_from_utf8(text.as_bytes()))?;
        Options::new(vm, options)?.overflow(vm)?;
        This::from_parsed(parsed).or_throw(vm)
    }
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    let month = fields::integer_argument(vm, call, 0, "month")? as u8;
    let day = fields::integer_argument(vm, call, 1, "day")? as u8;
    let calendar = fields::calendar_argument(vm, call, 2)?;
    let year = fields::optional_argument(vm, call, 3, "reference year")?.map(|year| year as i32);
    create(vm, call, This::new_with_overflow(month, day, calendar, Overflow::Reject, year))
}

fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let changes = Fields::changes(vm, call, this.calendar(), Wanted::DATE)?;
    let overflow = Options::new(vm, vm.arg(call, 1))?.overflow(vm)?;
    this.with(changes.date, overflow).output(vm)
}

fn to_plain_date(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let rest = Fields::read(vm, vm.arg(call, 0), this.calendar().clone(), Wanted::YEAR)?;
    this.to_plain_date(Some(rest.date)).output(vm)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, options) = (this::<This>(vm, call)?, Options::new(vm, vm.arg(call, 0))?);
    this.to_ixdtf_string(options.word_or_default(vm, "calendarName")?).output(vm)
}

fn plain_text(this: &This) -> String {
    this.to_ixdtf_string(DisplayCalendar::Auto)
}
