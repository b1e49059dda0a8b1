//! Reading an object of options.

use crate::builtins::prelude::*;
use cairn_intl::Word;
use cairn_intl::locale::is_keyword_value;
use std::fmt::Display;
use std::ops::RangeInclusive;

cairn_intl::words! {
    /// Either is served by the same algorithm.
    enum LocaleMatcher {
        Lookup = "lookup",
        BestFit = "best fit",
    }
}

#[derive(Clone, Copy)]
pub struct Options(Option<Object>);

impl Options {
    /// <https://tc39.es/ecma402/#sec-getoptionsobject>
    pub fn new(vm: &mut Vm, options: Value) -> JsResult<Options> {
        match options.as_object() {
            None if !options.is_undefined() => Err(vm.is_not(options, "an object of options")),
            object => Ok(Options(object)),
        }
    }

    /// <https://tc39.es/ecma402/#sec-coerceoptionstoobject>, which the older classes use.
    pub fn coerce(vm: &mut Vm, options: Value) -> JsResult<Options> {
        options.defined().map(|options| vm.to_object(options)).transpose().map(Options)
    }

    pub fn get(self, vm: &mut Vm, key: &str) -> JsResult<Option<Value>> {
        self.0.map_or(Ok(None), |object| vm.get_named(object, key).map(Value::defined))
    }

    pub fn boolean(self, vm: &mut Vm, key: &str) -> JsResult<Option<bool>> {
        Ok(self.get(vm, key)?.map(Value::is_truthy))
    }

    pub fn text(self, vm: &mut Vm, key: &str) -> JsResult<Option<String>> {
        self.get(vm, key)?.map(|value| to_short_text(vm, value)).transpose()
    }

    /// A string, which must be well formed.
    pub fn checked(
        self,
        vm: &mut Vm,
        key: &str,
        is_well_formed: fn(&str) -> bool,
    ) -> JsResult<Option<String>> {
        match self.text(vm, key)? {
            Some(text) if !is_well_formed(&text) => Err(malformed(vm, key, &text)),
            text => Ok(text),
        }
    }

    /// A string that could stand in a language tag's `-u-` extension.
    pub fn keyword(self, vm: &mut Vm, key: &str) -> JsResult<Option<String>> {
        self.checked(vm, key, is_keyword_value)
    }

    pub fn word<T: Word>(self, vm: &mut Vm, key: &str) -> JsResult<Option<T>> {
        self.get(vm, key)?.map(|value| to_word(vm, value, key)).transpose()
    }

    pub fn word_or<T: Word>(self, vm: &mut Vm, key: &str, default: T) -> JsResult<T> {
        Ok(self.word(vm, key)?.unwrap_or(default))
    }

    /// <https://tc39.es/ecma402/#sec-getnumberoption>
    pub fn number(self, vm: &mut Vm, key: &str, range: RangeInclusive<u8>) -> JsResult<Option<u8>> {
        self.get(vm, key)?.map(|value| to_bounded(vm, value, key, range)).transpose()
    }

    pub fn check_locale_matcher(self, vm: &mut Vm) -> JsResult<()> {
        self.word::<LocaleMatcher>(vm, "localeMatcher").map(drop)
    }
}

/// ToString, for an option, a code or a tag.
pub fn to_short_text(vm: &mut Vm, value: Value) -> JsResult<String> {
    vm.to_string(value).and_then(|text| vm.short_text(text))
}

pub fn to_word<T: Word>(vm: &mut Vm, value: Value, what: &str) -> JsResult<T> {
    let text = to_short_text(vm, value)?;
    T::from_word(&text).ok_or_else(|| invalid(vm, what, &text, format_args!("one of {}", T::WORDS)))
}

/// <https://tc39.es/ecma402/#sec-defaultnumberoption>
pub fn to_bounded<T: Into<f64> + TryFrom<u16> + Copy>(
    vm: &mut Vm,
    value: Value,
    key: &str,
    range: RangeInclusive<T>,
) -> JsResult<T> {
    let (number, least, most) =
        (vm.to_number(value)?, (*range.start()).into(), (*range.end()).into());
    let bounded = T::try_from(number as u16).ok().filter(|_| (least..=most).contains(&number));
    bounded.ok_or_else(|| {
        let number = vm.show(Value::number(number));
        vm.range_error(format_args!("Invalid {key} {number}: it must be from {least} to {most}"))
    })
}

fn quoted(vm: &mut Vm, text: &str) -> String {
    let text = vm.string(text);
    vm.show(text.into())
}

#[cold]
pub fn invalid(vm: &mut Vm, what: &str, text: &str, expected: impl Display) -> Thrown {
    let text = quoted(vm, text);
    vm.range_error(format_args!("Invalid {what} {text}: it must be {expected}"))
}

#[cold]
pub fn malformed(vm: &mut Vm, what: &str, text: &str) -> Thrown {
    let text = quoted(vm, text);
    vm.range_error(format_args!("Invalid {what} {text}"))
}
