//! `Intl.DisplayNames`.

use super::options::{malformed, to_short_text};
use super::prelude::*;
use cairn_intl::display_names::{self, DisplayNames, Fallback, LanguageDisplay, Type};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "DisplayNames",
    2,
    class::construct::<DisplayNames>,
    &PROTOTYPE,
    &[SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, resolved_options),
    method("of", 1, of),
    tag(DisplayNames::NAME),
]);

impl Class for DisplayNames {
    const NAME: &'static str = "Intl.DisplayNames";
    const BYTES: usize = 256;

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.DisplayNames>
    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<display_names::Options> {
        let (matched, options) = locales::resolve(vm, locales, options, Options::new)?;
        let (style, kind) = (options.word_or(vm, "style", Width::Long)?, options.word(vm, "type")?);
        Ok(display_names::Options {
            locale: matched.locale(),
            style,
            kind: kind.ok_or_else(|| vm.type_error("Intl.DisplayNames needs the option type"))?,
            fallback: options.word_or(vm, "fallback", Fallback::Code)?,
            language_display: options.word_or(vm, "languageDisplay", LanguageDisplay::Dialect)?,
        })
    }
}

fn resolved_options(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let options = &class::this::<DisplayNames>(vm, call)?.options;
    let language_display = (options.kind == Type::Language).then_some(options.language_display);
    Properties::new(vm)
        .text("locale", &*options.locale)?
        .word("style", options.style)?
        .word("type", options.kind)?
        .word("fallback", options.fallback)?
        .maybe_word("languageDisplay", language_display)?
        .finish()
}

/// <https://tc39.es/ecma402/#sec-Intl.DisplayNames.prototype.of>
fn of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let names = class::this::<DisplayNames>(vm, call)?;
    let text = to_short_text(vm, vm.arg(call, 0))?;
    let code = names.canonical_code(&text);
    let code = code.ok_or_else(|| malformed(vm, names.options.kind.word(), &text))?;
    names.of(&code).map_or(Ok(Value::UNDEFINED), |name| output::string(vm, &name))
}
