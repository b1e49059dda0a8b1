//! `Temporal.PlainDateTime`.

use super::prelude::*;
use fields::TimeFields;
use temporal_rs::parsed_intermediates::ParsedDateTime;
use temporal_rs::partial::PartialDateTime;

type This = PlainDateTime;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "PlainDateTime",
    3,
    construct,
    &PROTOTYPE,
    &[
        method("from", 1, from::<This>),
        method("compare", 2, |vm, call| compare(vm, call, This::compare_iso)),
    ],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(members![
    months days time;
    method("add", 1, |vm, call| shift(vm, call, This::add)),
    method("subtract", 1, |vm, call| shift(vm, call, This::subtract)),
    method("since", 1, |vm, call| difference(vm, call, This::since)),
    method("until", 1, |vm, call| difference(vm, call, This::until)),
    method("equals", 1, |vm, call| combine::<This, This, _>(vm, call, This::eq)),
    method("round", 1, |vm, call| {
        this::<This>(vm, call)?.round(Options::round_to(vm, call)?).output(vm)
    }),
    method("with", 1, with),
    method("withCalendar", 1, |vm, call| {
        this::<This>(vm, call)?.with_calendar(fields::to_calendar(vm, vm.arg(call, 0))?).output(vm)
    }),
    method("withPlainTime", 0, |vm, call| {
        this::<This>(vm, call)?.with_time(optional(vm, vm.arg(call, 0))?).output(vm)
    }),
    reader!("toPlainDate", This::to_plain_date),
    reader!("toPlainTime", This::to_plain_time),
    method("toZonedDateTime", 1, to_zoned_date_time),
    method("toString", 0, to_string),
    reader!("toJSON", plain_text),
    method("toLocaleString", 0, |vm, call| to_locale_string(vm, call, plain_text)),
    VALUE_OF,
    tag(This::NAME),
]);

impl Class for PlainDateTime {
    const NAME: &'static str = "Temporal.PlainDateTime";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn calendar_year(&self) -> Option<(&Calendar, i32)> {
        Some((self.calendar(), self.year()))
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<This> {
        let known = slots(vm, item)
            .or_else(|| Some(slots::<ZonedDateTime>(vm, item)?.to_plain_date_time()))
            .map(Ok)
            .or_else(|| Some(slots::<PlainDate>(vm, item)?.to_plain_date_time(None)));
        if let Some(known) = known {
            Options::new(vm, options)?.overflow(vm)?;
            return known.or_throw(vm);
        }
        let calendar = fields::calendar_of(vm, item)?;
        let fields = Fields::read(vm, item, calendar.clone(), Wanted::DATE_TIME)?;
        let overflow = Options::new(vm, options)?.overflow(vm)?;
        let partial = PartialDateTime { fields: fields.date_time(overflow), calendar };
        This::from_partial(partial, overflow).or_throw(vm)
    }

    fn from_text(vm: &mut Vm, text: Value, options: Value) -> JsResult<This> {
        let parsed =
            parse(vm, text, This::NAME, |text| ParsedDateTime::from_utf8(text.as_bytes()))?;
        Options::new(vm, options)?.overflow(vm)?;
        This::from_parsed(parsed).or_throw(vm)
    }
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    let year = fields::integer_argument(vm, call, 0, "year")? as i32;
    let month = fields::integer_argument(vm, call, 1, "month")? as u8;
    let day = fields::integer_argument(vm, call, 2, "day")? as u8;
    let time = TimeFields::from_arguments(vm, call, 3)?;
    let calendar = fields::calendar_argument(vm, call, 9)?;
    let date = PlainDate::try_new(year, month, day, calendar);
    create(vm, call, date.and_then(|date| date.to_plain_date_time(Some(time.exact()?))))
}

fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let changes = Fields::changes(vm, call, this.calendar(), Wanted::DATE_TIME)?;
    let overflow = Options::new(vm, vm.arg(call, 1))?.overflow(vm)?;
    this.with(changes.date_time(overflow), overflow).output(vm)
}

fn to_zoned_date_time(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, zone) = (this::<This>(vm, call)?, fields::to_time_zone(vm, vm.arg(call, 0))?);
    let options = Options::new(vm, vm.arg(call, 1))?;
    this.to_zoned_date_time(zone, options.word_or_default(vm, "disambiguation")?).output(vm)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, options) = (this::<This>(vm, call)?, Options::new(vm, vm.arg(call, 0))?);
    let calendar = options.word_or_default(vm, "calendarName")?;
    this.to_ixdtf_string(options.digits_and_display(vm)?, calendar).output(vm)
}

fn plain_text(this: &This) -> TemporalResult<String> {
    this.to_ixdtf_string(ToStringRoundingOptions::default(), DisplayCalendar::Auto)
}
