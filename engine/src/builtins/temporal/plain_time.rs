//! `Temporal.PlainTime`.

use super::prelude::*;
use fields::TimeFields;

type This = PlainTime;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "PlainTime",
    0,
    construct,
    &PROTOTYPE,
    &[
        method("from", 1, from::<This>),
        method("compare", 2, |vm, call| compare(vm, call, This::cmp)),
    ],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(members![
    time;
    method("add", 1, |vm, call| combine(vm, call, This::add)),
    method("subtract", 1, |vm, call| combine(vm, call, This::subtract)),
    method("since", 1, |vm, call| difference(vm, call, This::since)),
    method("until", 1, |vm, call| difference(vm, call, This::until)),
    method("equals", 1, |vm, call| combine::<This, This, _>(vm, call, This::eq)),
    method("round", 1, |vm, call| {
        this::<This>(vm, call)?.round(Options::round_to(vm, call)?).output(vm)
    }),
    method("with", 1, with),
    method("toString", 0, to_string),
    reader!("toJSON", plain_text),
    method("toLocaleString", 0, |vm, call| to_locale_string(vm, call, plain_text)),
    VALUE_OF,
    tag(This::NAME),
]);

impl Class for PlainTime {
    const NAME: &'static str = "Temporal.PlainTime";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn from_object(vm: &mut Vm, item: Value, options: Value) -> JsResult<This> {
        let known = slots(vm, item)
            .or_else(|| Some(slots::<PlainDateTime>(vm, item)?.to_plain_time()))
            .or_else(|| Some(slots::<ZonedDateTime>(vm, item)?.to_plain_time()));
        if let Some(known) = known {
            return Options::new(vm, options)?.overflow(vm).map(|_| known);
        }
        let fields = Fields::read_some(vm, item, Calendar::ISO, Wanted::TIME)?;
        let overflow = Options::new(vm, options)?.overflow(vm)?;
        This::from_partial(fields.time.partial(overflow), overflow).or_throw(vm)
    }

    fn from_text(vm: &mut Vm, text: Value, options: Value) -> JsResult<This> {
        let parsed = parse(vm, text, This::NAME, |text| This::from_utf8(text.as_bytes()))?;
        Options::new(vm, options)?.overflow(vm)?;
        Ok(parsed)
    }
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_new(call)?;
    let time = TimeFields::from_arguments(vm, call, 0)?;
    create(vm, call, time.exact())
}

fn with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = this::<This>(vm, call)?;
    let changes = Fields::changes(vm, call, &Calendar::ISO, Wanted::TIME)?;
    let overflow = Options::new(vm, vm.arg(call, 1))?.overflow(vm)?;
    this.with(changes.time.partial(overflow), overflow).output(vm)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, options) = (this::<This>(vm, call)?, Options::new(vm, vm.arg(call, 0))?);
    this.to_ixdtf_string(options.digits_and_display(vm)?).output(vm)
}

fn plain_text(this: &This) -> TemporalResult<String> {
    this.to_ixdtf_string(ToStringRoundingOptions::default())
}
