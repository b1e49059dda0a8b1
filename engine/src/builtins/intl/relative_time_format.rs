//! `Intl.RelativeTimeFormat`.

use super::options::{invalid, to_short_text};
use super::output::Form;
use super::prelude::*;
use cairn_intl::relative_time::{self, Numeric, RelativeTimeFormat, Unit};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "RelativeTimeFormat",
    0,
    class::construct::<RelativeTimeFormat>,
    &PROTOTYPE,
    &[SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, resolved_options),
    method("format", 2, |vm, call| format(vm, call, Form::Text)),
    method("formatToParts", 2, |vm, call| format(vm, call, Form::Parts)),
    tag(RelativeTimeFormat::NAME),
]);

impl Class for RelativeTimeFormat {
    const NAME: &'static str = "Intl.RelativeTimeFormat";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.RelativeTimeFormat>
    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<relative_time::Options> {
        let (mut matched, options) = locales::resolve(vm, locales, options, Options::coerce)?;
        Ok(relative_time::Options {
            numbering_system: matched.numbering_system(options.keyword(vm, "numberingSystem")?),
            locale: matched.locale(),
            style: options.word_or(vm, "style", Width::Long)?,
            numeric: options.word_or(vm, "numeric", Numeric::Always)?,
        })
    }
}

fn resolved_options(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let options = &class::this::<RelativeTimeFormat>(vm, call)?.options;
    Properties::new(vm)
        .text("locale", &*options.locale)?
        .word("style", options.style)?
        .word("numeric", options.numeric)?
        .text("numberingSystem", &*options.numbering_system)?
        .finish()
}

fn format(vm: &mut Vm, call: Call, form: Form) -> JsResult<Value> {
    let formatter = class::this::<RelativeTimeFormat>(vm, call)?;
    let (value, name) = (vm.to_number(vm.arg(call, 0))?, to_short_text(vm, vm.arg(call, 1))?);
    if !value.is_finite() {
        return Err(vm.range_error("A relative time must be finite"));
    }
    let unit = Unit::from_word(name.strip_suffix('s').unwrap_or(&name));
    let unit =
        unit.ok_or_else(|| invalid(vm, "unit", &name, format_args!("one of {}", Unit::WORDS)))?;
    let mut parts = Parts::new();
    formatter.format(value, unit, &mut parts);
    form.make(vm, &parts)
}
