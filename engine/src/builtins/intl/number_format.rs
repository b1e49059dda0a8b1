//! `Intl.NumberFormat`, and the `toLocaleString` of numbers.

use super::options::{invalid, to_bounded, to_short_text};
use super::output::Form;
use super::prelude::*;
use crate::vm::Hint;
use cairn_intl::display_names::is_currency_code;
use cairn_intl::number::{
    self, Bounds, CompactDisplay, CurrencyDisplay, CurrencySign, Decimal, Digits, Grouping,
    Notation, Number, NumberFormat, RoundingMode, RoundingPriority, SignDisplay, Style,
    TrailingZeros, currency_digits, is_unit,
};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "NumberFormat",
    0,
    |vm, call| class::construct_or_chain::<NumberFormat>(vm, call, &CONSTRUCTOR),
    &PROTOTYPE,
    &[SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, resolved_options),
    getter("format", |vm, call| {
        let this = class::unwrap::<NumberFormat>(vm, call, &CONSTRUCTOR)?;
        Ok(class::bind(vm, this, &FORMAT))
    }),
    method("formatToParts", 1, |vm, call| {
        let formatter = class::this::<NumberFormat>(vm, call)?;
        format(vm, &formatter, vm.arg(call, 0), Form::Parts)
    }),
    method("formatRange", 2, |vm, call| format_range(vm, call, Form::Text)),
    method("formatRangeToParts", 2, |vm, call| format_range(vm, call, Form::RangeParts)),
    tag(NumberFormat::NAME),
]);

pub static FORMAT: Native = Native::new("", 1, |vm, call| {
    let formatter = class::bound::<NumberFormat>(vm, call);
    format(vm, &formatter, vm.arg(call, 0), Form::Text)
});

cairn_intl::words! {
    enum StyleName {
        Decimal = "decimal",
        Percent = "percent",
        Currency = "currency",
        Unit = "unit",
    }
}

impl Class for NumberFormat {
    const NAME: &'static str = "Intl.NumberFormat";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.numberformat>
    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<number::Options> {
        let (mut matched, options) = locales::resolve(vm, locales, options, Options::coerce)?;
        let numbering_system = matched.numbering_system(options.keyword(vm, "numberingSystem")?);
        let style = read_style(vm, options)?;
        let notation = options.word_or(vm, "notation", Notation::Standard)?;
        let fraction = match &style {
            Style::Currency { code, .. } if notation == Notation::Standard => {
                [currency_digits(code); 2].into()
            }
            Style::Percent => (0, 0),
            _ => (0, 3),
        };
        Ok(number::Options {
            locale: matched.locale(),
            numbering_system,
            style,
            notation,
            digits: read_digits(vm, options, fraction, notation)?,
            compact_display: options.word_or(vm, "compactDisplay", CompactDisplay::Short)?,
            grouping: read_grouping(vm, options, notation)?,
            sign_display: options.word_or(vm, "signDisplay", SignDisplay::Auto)?,
        })
    }
}

/// <https://tc39.es/ecma402/#sec-setnumberformatunitoptions>
fn read_style(vm: &mut Vm, options: Options) -> JsResult<Style> {
    let name = options.word_or(vm, "style", StyleName::Decimal)?;
    let required = |vm: &mut Vm, style: StyleName, is_well_formed| {
        let key = style.word();
        match options.checked(vm, key, is_well_formed)? {
            None if name == style => {
                Err(vm.type_error(format_args!("The style \"{key}\" needs the option {key}")))
            }
            text => Ok(text.unwrap_or_default()),
        }
    };
    let currency = Style::Currency {
        code: required(vm, StyleName::Currency, is_currency_code)?.to_ascii_uppercase(),
        display: options.word_or(vm, "currencyDisplay", CurrencyDisplay::Symbol)?,
        sign: options.word_or(vm, "currencySign", CurrencySign::Standard)?,
    };
    let unit = Style::Unit {
        unit: required(vm, StyleName::Unit, is_unit)?,
        display: options.word_or(vm, "unitDisplay", Width::Short)?,
    };
    Ok(match name {
        StyleName::Decimal => Style::Decimal,
        StyleName::Percent => Style::Percent,
        StyleName::Currency => currency,
        StyleName::Unit => unit,
    })
}

/// <https://tc39.es/ecma402/#sec-setnumberformatdigitoptions>
pub fn read_digits(
    vm: &mut Vm,
    options: Options,
    mut usual_fraction: Bounds,
    notation: Notation,
) -> JsResult<Digits> {
    let minimum_integer = options.number(vm, "minimumIntegerDigits", 1..=21)?.unwrap_or(1);
    let fraction = Limits::read(vm, options, ["minimumFractionDigits", "maximumFractionDigits"])?;
    let significant =
        Limits::read(vm, options, ["minimumSignificantDigits", "maximumSignificantDigits"])?;
    let increment = read_increment(vm, options)?;
    let mut digits = Digits {
        minimum_integer,
        increment,
        mode: options.word_or(vm, "roundingMode", RoundingMode::HalfExpand)?,
        priority: options.word_or(vm, "roundingPriority", RoundingPriority::Auto)?,
        trailing_zeros: options.word_or(vm, "trailingZeroDisplay", TrailingZeros::Auto)?,
        fraction: None,
        significant: None,
    };
    if increment != 1 {
        usual_fraction.1 = usual_fraction.0;
    }
    let has_priority = digits.priority != RoundingPriority::Auto;
    if has_priority || significant.is_given() {
        digits.significant = Some(significant.resolve(vm, 1..=21, (1, 21))?);
    }
    let is_compact = notation == Notation::Compact && !fraction.is_given();
    if has_priority || !(significant.is_given() || is_compact) {
        digits.fraction = Some(fraction.resolve(vm, 0..=100, usual_fraction)?);
    }
    if digits.significant.is_none() && digits.fraction.is_none() {
        (digits.fraction, digits.significant) = (Some((0, 0)), Some((1, 2)));
        digits.priority = RoundingPriority::MorePrecision;
    }
    match (increment, digits.significant, digits.fraction) {
        (1, ..) => Ok(digits),
        (_, None, Some((least, most))) if least == most => Ok(digits),
        (_, None, _) => {
            Err(vm.range_error("roundingIncrement needs a fixed number of fraction digits"))
        }
        _ => Err(vm.type_error("roundingIncrement cannot be used with significant digits")),
    }
}

/// The options for the least and the most digits. They are converted only if they turn out to matter.
struct Limits {
    keys: [&'static str; 2],
    values: [Option<Value>; 2],
}

impl Limits {
    fn read(vm: &mut Vm, options: Options, keys: [&'static str; 2]) -> JsResult<Limits> {
        Ok(Limits { keys, values: [options.get(vm, keys[0])?, options.get(vm, keys[1])?] })
    }

    fn is_given(&self) -> bool {
        self.values.iter().any(Option::is_some)
    }

    fn resolve(
        &self,
        vm: &mut Vm,
        range: std::ops::RangeInclusive<u8>,
        usual: Bounds,
    ) -> JsResult<Bounds> {
        let mut convert = |index: usize| {
            let value = self.values[index];
            value.map(|value| to_bounded(vm, value, self.keys[index], range.clone())).transpose()
        };
        match (convert(0)?, convert(1)?) {
            (None, None) => Ok(usual),
            (None, Some(most)) => Ok((usual.0.min(most), most)),
            (Some(least), None) => Ok((least, usual.1.max(least))),
            (Some(least), Some(most)) if least <= most => Ok((least, most)),
            _ => {
                Err(vm.range_error(format_args!("{} is more than {}", self.keys[0], self.keys[1])))
            }
        }
    }
}

fn read_increment(vm: &mut Vm, options: Options) -> JsResult<u16> {
    const KEY: &str = "roundingIncrement";
    const ALLOWED: [u16; 15] =
        [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];
    let Some(value) = options.get(vm, KEY)? else { return Ok(1) };
    match to_bounded(vm, value, KEY, 1..=5000)? {
        increment if ALLOWED.contains(&increment) => Ok(increment),
        other => {
            Err(vm.range_error(format_args!("Invalid {KEY} {other}: it must be in {ALLOWED:?}")))
        }
    }
}

fn read_grouping(vm: &mut Vm, options: Options, notation: Notation) -> JsResult<Option<Grouping>> {
    const KEY: &str = "useGrouping";
    let usual = if notation == Notation::Compact { Grouping::Min2 } else { Grouping::Auto };
    let text = match options.get(vm, KEY)? {
        None => return Ok(Some(usual)),
        Some(value) if !value.is_truthy() => return Ok(None),
        Some(value) if vm.same_value(value, true.into())? => return Ok(Some(Grouping::Always)),
        Some(value) => to_short_text(vm, value)?,
    };
    let grouping =
        Grouping::from_word(&text).or(matches!(&*text, "true" | "false").then_some(usual));
    let expected = format_args!("true, false or one of {}", Grouping::WORDS);
    grouping.map(Some).ok_or_else(|| invalid(vm, KEY, &text, expected))
}

fn resolved_options(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = class::unwrap::<NumberFormat>(vm, call, &CONSTRUCTOR)?;
    let options = &class::formatter_of(vm, this).options;
    let mut object = Properties::new(vm);
    object.text("locale", &*options.locale)?.text("numberingSystem", &*options.numbering_system)?;
    match &options.style {
        Style::Decimal => object.word("style", StyleName::Decimal)?,
        Style::Percent => object.word("style", StyleName::Percent)?,
        Style::Currency { code, display, sign } => (object.word("style", StyleName::Currency)?)
            .text("currency", &**code)?
            .word("currencyDisplay", *display)?
            .word("currencySign", *sign)?,
        Style::Unit { unit, display } => object
            .word("style", StyleName::Unit)?
            .text("unit", &**unit)?
            .word("unitDisplay", *display)?,
    };
    object.digit_counts(&options.digits)?;
    match options.grouping {
        Some(grouping) => object.word("useGrouping", grouping)?,
        None => object.boolean("useGrouping", false)?,
    };
    object.notation(options.notation, options.compact_display)?;
    object.word("signDisplay", options.sign_display)?.rounding(&options.digits)?.finish()
}

/// The resolved options that `PluralRules` has too.
impl Properties<'_> {
    pub fn notation(&mut self, notation: Notation, display: CompactDisplay) -> JsResult<&mut Self> {
        let display = Some(display).filter(|_| notation == Notation::Compact);
        self.word("notation", notation)?.maybe_word("compactDisplay", display)
    }

    pub fn digit_counts(&mut self, digits: &Digits) -> JsResult<&mut Self> {
        self.number("minimumIntegerDigits", digits.minimum_integer)?
            .number("minimumFractionDigits", digits.fraction.map(|it| it.0))?
            .number("maximumFractionDigits", digits.fraction.map(|it| it.1))?
            .number("minimumSignificantDigits", digits.significant.map(|it| it.0))?
            .number("maximumSignificantDigits", digits.significant.map(|it| it.1))
    }

    pub fn rounding(&mut self, digits: &Digits) -> JsResult<&mut Self> {
        self.value("roundingIncrement", Value::int(digits.increment.into()))?
            .word("roundingMode", digits.mode)?
            .word("roundingPriority", digits.priority)?
            .word("trailingZeroDisplay", digits.trailing_zeros)
    }
}

/// <https://tc39.es/ecma402/#sec-tointlmathematicalvalue>
pub fn to_exact(vm: &mut Vm, value: Value) -> JsResult<Number> {
    /// What a digit can come to in formatted text and its parts.
    const BYTES_PER_DIGIT: usize = 64;
    if let Some(number) = value.as_number() {
        return Ok(number.into());
    }
    let mut value = vm.to_primitive(value, Hint::Number)?;
    if value.as_bigint().is_none() {
        let number = vm.to_number(value)?;
        if !value.is_string() || !number.is_finite() || number == 0.0 {
            return Ok(number.into());
        }
        let text = vm.to_string(value)?;
        vm.reserve_string(text.len(), 4)?;
        let text = text.to_string();
        let text = text.trim_matches(|c: char| !c.is_ascii_graphic());
        if !text.contains(['x', 'X', 'o', 'O', 'b', 'B']) {
            return Ok(Number::Finite(Decimal::parse(text)));
        }
        value = vm.to_bigint(value)?.into();
    }
    let digits = vm.to_string(value)?;
    vm.reserve_string(digits.len(), BYTES_PER_DIGIT)?;
    vm.work(digits.len().saturating_mul(BYTES_PER_DIGIT))?;
    Ok(Number::Finite(Decimal::parse(&digits.to_string())))
}

/// The two ends of a range.
pub fn to_exact_range(vm: &mut Vm, call: Call) -> JsResult<(Number, Number)> {
    let [start, end] = class::range_arguments(vm, call)?;
    match (to_exact(vm, start)?, to_exact(vm, end)?) {
        (Number::Nan, _) | (_, Number::Nan) => Err(vm.range_error("A range cannot end in NaN")),
        ends => Ok(ends),
    }
}

fn format(vm: &mut Vm, formatter: &NumberFormat, value: Value, form: Form) -> JsResult<Value> {
    let mut parts = Parts::new();
    formatter.format(to_exact(vm, value)?, &mut parts);
    form.make(vm, &parts)
}

fn format_range(vm: &mut Vm, call: Call, form: Form) -> JsResult<Value> {
    let formatter = class::this::<NumberFormat>(vm, call)?;
    let ((start, end), mut parts) = (to_exact_range(vm, call)?, Parts::new());
    formatter.format_range(start, end, &mut parts);
    form.make(vm, &parts)
}

/// Takes a number or a BigInt.
pub fn number_to_locale_string(vm: &mut Vm, call: Call, number: Value) -> JsResult<Value> {
    let formatter =
        class::for_method::<NumberFormat>(vm, vm.arguments(call), 0, NumberFormat::resolve)?;
    format(vm, &formatter, number, Form::Text)
}
