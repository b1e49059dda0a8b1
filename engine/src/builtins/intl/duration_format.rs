//! `Intl.DurationFormat`.

use super::options::invalid;
use super::output::Form;
use super::prelude::*;
use crate::builtins::temporal;
use cairn_intl::duration::{
    self, Display, DurationFormat, HOURS, MINUTES, SECONDS, Style, UNITS, UnitStyle,
};
use temporal_rs::Duration;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "DurationFormat",
    0,
    class::construct::<DurationFormat>,
    &PROTOTYPE,
    &[SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, resolved_options),
    method("format", 1, |vm, call| format_argument(vm, call, Form::Text)),
    method("formatToParts", 1, |vm, call| format_argument(vm, call, Form::Parts)),
    tag(DurationFormat::NAME),
]);

impl Class for DurationFormat {
    const NAME: &'static str = "Intl.DurationFormat";
    const BYTES: usize = 16 << 10;

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.DurationFormat>
    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<duration::Options> {
        let (mut matched, options) = locales::resolve(vm, locales, options, Options::new)?;
        let numbering_system = matched.numbering_system(options.keyword(vm, "numberingSystem")?);
        let (locale, style) = (matched.locale(), options.word_or(vm, "style", Style::Short)?);
        let (mut units, mut follows_numeric) = ([(UnitStyle::Short, Display::Auto); 10], false);
        for (index, unit) in units.iter_mut().enumerate() {
            *unit = read_unit(vm, options, index, style, follows_numeric)?;
            follows_numeric = unit.0.is_numeric();
        }
        if units[HOURS].0.is_numeric() && duration::pads_hours(&locale) {
            units[HOURS].0 = UnitStyle::TwoDigit;
        }
        let fractional_digits = options.number(vm, "fractionalDigits", 0..=9)?;
        Ok(duration::Options { locale, numbering_system, style, units, fractional_digits })
    }
}

/// <https://tc39.es/ecma402/#sec-getdurationunitoptions>
fn read_unit(
    vm: &mut Vm,
    options: Options,
    unit: usize,
    base: Style,
    follows_numeric: bool,
) -> JsResult<(UnitStyle, Display)> {
    let (key, is_on_clock) = (UNITS[unit], (HOURS..=SECONDS).contains(&unit));
    let given = options.word::<UnitStyle>(vm, key)?;
    let last_allowed = match unit {
        ..HOURS => UnitStyle::Narrow,
        HOURS..=SECONDS => UnitStyle::TwoDigit,
        _ => UnitStyle::Numeric,
    };
    if let Some(style) = given.filter(|&style| style > last_allowed) {
        return Err(invalid(vm, key, style.word(), "a style that this unit can have"));
    }
    let style = given.unwrap_or(match base {
        Style::Digital if unit >= HOURS => UnitStyle::Numeric,
        _ if follows_numeric => UnitStyle::Numeric,
        Style::Long => UnitStyle::Long,
        Style::Short | Style::Digital => UnitStyle::Short,
        Style::Narrow => UnitStyle::Narrow,
    });
    let is_fraction = unit > SECONDS && style.is_numeric();
    let is_usual = !is_fraction && (given.is_some() || is_on_clock && style.is_numeric());
    let usual = if is_usual { Display::Always } else { Display::Auto };
    let display = options.word_or(vm, &format!("{key}Display"), usual)?;
    if is_fraction && display == Display::Always {
        Err(vm
            .range_error(format_args!("Numeric {key} are a fraction, and cannot always be shown")))
    } else if follows_numeric && !style.is_numeric() {
        Err(invalid(vm, key, style.word(), "numeric, since a larger unit is"))
    } else if follows_numeric && matches!(unit, MINUTES | SECONDS) {
        Ok((UnitStyle::TwoDigit, display))
    } else {
        Ok((style, display))
    }
}

fn resolved_options(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let options = &class::this::<DurationFormat>(vm, call)?.options;
    let mut object = Properties::new(vm);
    object.text("locale", &*options.locale)?.text("numberingSystem", &*options.numbering_system)?;
    object.word("style", options.style)?;
    for (key, (style, display)) in UNITS.into_iter().zip(options.units) {
        object.word(key, style)?.word(&format!("{key}Display"), display)?;
    }
    object.number("fractionalDigits", options.fractional_digits)?.finish()
}

fn format(vm: &mut Vm, formatter: &DurationFormat, it: &Duration, form: Form) -> JsResult<Value> {
    let mut parts = Parts::new();
    formatter.format(temporal::amounts(it).map(|amount| amount as i128), &mut parts);
    form.make(vm, &parts)
}

fn format_argument(vm: &mut Vm, call: Call, form: Form) -> JsResult<Value> {
    let formatter = class::this::<DurationFormat>(vm, call)?;
    let duration = temporal::Class::convert(vm, vm.arg(call, 0), Value::UNDEFINED)?;
    format(vm, &formatter, &duration, form)
}

pub fn to_locale_string(vm: &mut Vm, call: Call, duration: &Duration) -> JsResult<Value> {
    let formatter =
        class::for_method::<DurationFormat>(vm, vm.arguments(call), 0, DurationFormat::resolve)?;
    format(vm, &formatter, duration, Form::Text)
}
