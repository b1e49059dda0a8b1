//! `Intl.Collator` and `localeCompare`.

use super::prelude::*;
use crate::builtins::string::unicode::check_combining_runs;
use crate::value::Str;
use cairn_intl::collator::{self, CaseFirst, Collator, Sensitivity, Usage};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Collator",
    0,
    class::construct_or_call::<Collator>,
    &PROTOTYPE,
    &[SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, resolved_options),
    getter("compare", |vm, call| {
        vm.this_instance(call).map(|this| class::bind::<Collator>(vm, this, &COMPARE))
    }),
    tag(Collator::NAME),
]);

pub static COMPARE: Native = Native::new("", 2, |vm, call| {
    let (left, right) = (vm.to_string(vm.arg(call, 0))?, vm.to_string(vm.arg(call, 1))?);
    let collator = class::bound::<Collator>(vm, call);
    compare(vm, &collator, left, right)
});

impl Class for Collator {
    const NAME: &'static str = "Intl.Collator";
    const BYTES: usize = 6 << 10;

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.collator>
    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<collator::Options> {
        let (requested, options) = (locales::read(vm, locales)?, Options::coerce(vm, options)?);
        let usage = options.word_or(vm, "usage", Usage::Sort)?;
        options.check_locale_matcher(vm)?;
        let collation = options.keyword(vm, "collation")?;
        let numeric = options.boolean(vm, "numeric")?.map(|it| if it { "true" } else { "false" });
        let case_first = options.word(vm, "caseFirst")?.map(CaseFirst::word);
        let mut resolver = locales::choose(vm, &requested)?.resolver;
        let locale = resolver.locale().to_owned();
        let has_collation = |name: &str| {
            usage == Usage::Sort && collator::collations_of(&locale).any(|it| it == name)
        };
        let collation = resolver.choose("co", collation.as_deref(), has_collation);
        let case_first = resolver.choose("kf", case_first, |it| CaseFirst::from_word(it).is_some());
        let numeric = resolver.choose("kn", numeric, |it| matches!(it, "" | "false"));
        Ok(collator::Options {
            locale: resolver.locale().into(),
            usage,
            collation,
            numeric: numeric.is_some_and(|it| it.is_empty()),
            case_first: case_first.as_deref().and_then(CaseFirst::from_word),
            sensitivity: options.word_or(vm, "sensitivity", Sensitivity::Variant)?,
            ignore_punctuation: options.boolean(vm, "ignorePunctuation")?,
        })
    }
}

fn resolved_options(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let collator = class::this::<Collator>(vm, call)?;
    let options = &collator.options;
    Properties::new(vm)
        .text("locale", &*options.locale)?
        .word("usage", options.usage)?
        .word("sensitivity", options.sensitivity)?
        .boolean("ignorePunctuation", collator.ignores_punctuation())?
        .text("collation", options.collation.as_deref().unwrap_or("default"))?
        .boolean("numeric", options.numeric)?
        .word("caseFirst", collator.case_first())?
        .finish()
}

/// <https://tc39.es/ecma402/#sup-String.prototype.localeCompare>
pub fn locale_compare(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (left, right) = (vm.this_string(call)?, vm.to_string(vm.arg(call, 0))?);
    let arguments = [vm.arg(call, 1), vm.arg(call, 2)];
    let collator = class::for_method::<Collator>(vm, arguments, 0, Collator::resolve)?;
    compare(vm, &collator, left, right)
}

fn compare(vm: &mut Vm, collator: &Collator, left: Str, right: Str) -> JsResult<Value> {
    /// Collating a code unit takes about as long as copying this many.
    const WORK: usize = 16;
    /// A comparison cannot be stopped. Up to this many code units, it takes a few milliseconds at most.
    const LONG: usize = 1 << 16;
    let length = left.len() + right.len();
    if length < LONG {
        vm.work(length * WORK)?;
        return Ok(Value::int(
            collator.compare(class::text_of(&left), class::text_of(&right)) as i32
        ));
    }
    if vm.strictly_equal(left.into(), right.into())? {
        return Ok(Value::ZERO);
    }
    let (mut bytes, mut keys) = (0, Vec::new());
    for text in [left, right] {
        vm.poll_allocating(length.saturating_add(bytes).saturating_mul(4))?;
        check_combining_runs(vm, text.units())?;
        keys.push(collator.sort_key(class::text_of(&text), |added| {
            bytes += added;
            // ICU4X also holds the key's later levels, and a copy of the text.
            vm.poll_allocating(length.saturating_add(bytes).saturating_mul(4))
        })?);
    }
    Ok(Value::int(keys[0].cmp(&keys[1]) as i32))
}
