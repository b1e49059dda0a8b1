//! `Temporal.PlainYearMonth`.

use super::prelude::*;
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::partial::PartialYearMonth;

type This = PlainYearMonth;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "PlainYearMonth",
    2,
    construct,
    &PROTOTYPE,
    &[
        method("from", 1, from::<This>),
        method("compare", 2, |vm, call| compare(vm, call, This::compare_iso)),
    ],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(members![
    months;
    method("add", 1, |vm, call| {
        shift(vm, call, |it: &This, by, overflow| it.add(by, overflow.unwrap_or_default()))
    }),
    method("subtract", 1, |vm, call| {
        shift(vm, call, |it: &This, by, overflow| it.subtract(by, overflow.unwrap_or_default()))
    }),
    method("since", 1, |vm, call| difference(vm, call, This::since)),
    method("until", 1, |vm, call| difference(vm, call, This::until)),
    method("equals", 1, |vm, call| combine::<This, This, _>(vm, call, This::eq)),
    method("with", 1, with),
    method("toPlainDate", 1, to_plain_date),
    method("toString", 0, to_string),
    reader!("toJSON", plain_text),
    method("toLocaleString", 0, |vm, call| to_locale_string(vm, call, plain_text)),
    VALUE_OF,
    tag(This::NAME),
]);

impl Class for PlainYearMonth {
    const NAME: &'static str = "Temporal.PlainYearMonth";
    const LARGEST_UNIT: Unit = Unit::Year;

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn calendar_year(&self) -> Option<(&Calendar, i32)> {
        Some((self.calendar(), self.year()))
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<This> {
        if let Some(known) = slots(vm, item) {
            return Options::new(vm, options)?.overflow(vm).map(|_| known);
        }
        let calendar = fields::calendar_of(vm, item)?;
        let fields = Fields::read(vm, item, calendar, Wanted::YEAR_MONTH)?;
        let overflow = Options::new(vm, options)?.overflow(vm)?;
        let partial =
            PartialYearMonth { calendar_fields: fields.date.into(), calendar: fields.calendar };
        This::from_partial(partial, overflow).or_throw(vm)
    }

    fn from_text(vm: &mut Vm, text: Value, options: Value) -> JsResult<This> {
        let parsed =
            parse(vm, text, This::NAME, |text| ParsedDate::year_month_from_utf8(text.as_bytes()))?;
        Options::new(vm, options)?.overflow(vm)?;
        This::from_parsed(parsed).or_throw(vm)
    }
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    let year = fields::integer_argument(vm, call, 0, "year")? as i32;
    let month = fields::integer_argument(vm, call, 1, "month")? as u8;
    let calendar = fields::calendar_argument(vm, call, 2)?;
    let day = fields::optional_argument(vm, call, 3, "reference day")?.map(|day| day as u8);
    create(vm, call, This::try_new(year, month, day, calendar))
}

fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let changes = Fields::changes(vm, call, this.calendar(), Wanted::YEAR_MONTH)?;
    let overflow = Options::new(vm, vm.arg(call, 1))?.overflow(vm)?;
    this.with(changes.date.into(), overflow).output(vm)
}

fn to_plain_date(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let rest = Fields::read(vm, vm.arg(call, 0), this.calendar().clone(), Wanted::DAY)?;
    this.to_plain_date(Some(rest.date)).output(vm)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, options) = (this::<This>(vm, call)?, Options::new(vm, vm.arg(call, 0))?);
    this.to_ixdtf_string(options.word_or_default(vm, "calendarName")?).output(vm)
}

fn plain_text(this: &This) -> String {
    this.to_ixdtf_string(DisplayCalendar::Auto)
}
