//! `Intl.PluralRules`.

use super::number_format::{read_digits, to_exact, to_exact_range};
use super::prelude::*;
use cairn_intl::number::{CompactDisplay, Notation};
use cairn_intl::plural::{self, PluralRules, Type};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "PluralRules",
    0,
    class::construct::<PluralRules>,
    &PROTOTYPE,
    &[SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, resolved_options),
    method("select", 1, |vm, call| {
        let rules = class::this::<PluralRules>(vm, call)?;
        let category = rules.select(to_exact(vm, vm.arg(call, 0))?);
        output::string(vm, category.word())
    }),
    method("selectRange", 2, |vm, call| {
        let rules = class::this::<PluralRules>(vm, call)?;
        let (start, end) = to_exact_range(vm, call)?;
        output::string(vm, rules.select_range(start, end).word())
    }),
    tag(PluralRules::NAME),
]);

impl Class for PluralRules {
    const NAME: &'static str = "Intl.PluralRules";
    const BYTES: usize = 512;

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.pluralrules>
    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<plural::Options> {
        let (matched, options) = locales::resolve(vm, locales, options, Options::coerce)?;
        let kind = options.word_or(vm, "type", Type::Cardinal)?;
        let notation = options.word_or(vm, "notation", Notation::Standard)?;
        let compact_display = options.word_or(vm, "compactDisplay", CompactDisplay::Short)?;
        let digits = read_digits(vm, options, (0, 3), notation)?;
        Ok(plural::Options { locale: matched.locale(), kind, notation, compact_display, digits })
    }
}

fn resolved_options(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let rules = class::this::<PluralRules>(vm, call)?;
    let categories = output::strings(vm, rules.categories().into_iter().map(Word::word))?;
    let options = &rules.options;
    Properties::new(vm)
        .text("locale", &*options.locale)?
        .word("type", options.kind)?
        .notation(options.notation, options.compact_display)?
        .digit_counts(&options.digits)?
        .value("pluralCategories", categories)?
        .rounding(&options.digits)?
        .finish()
}
