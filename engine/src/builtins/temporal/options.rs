//! Options. A method reads all of its own, in alphabetical order, before it checks them against each other.

use super::class::{OrThrow, slots};
use super::fields::{self, Fields, Wanted};
use crate::builtins::prelude::*;
use std::str::FromStr;
use temporal_rs::options::*;
use temporal_rs::parsers::Precision;
use temporal_rs::{PlainDate, PlainDateTime, ZonedDateTime};

#[derive(Clone, Copy)]
pub enum Options {
    None,
    Object(Object),
    /// A string that stands for the one option that is required.
    Shorthand(&'static str, Value),
}

impl Options {
    /// <https://tc39.es/proposal-temporal/#sec-getoptionsobject>
    pub fn new(vm: &mut Vm, options: Value) -> JsResult<Options> {
        match options.as_object() {
            Some(object) => Ok(Options::Object(object)),
            None if options.is_undefined() => Ok(Options::None),
            None => Err(vm.is_not(options, "an object of options")),
        }
    }

    /// Options that may be given as the value of `key` alone.
    pub fn or_shorthand(vm: &mut Vm, options: Value, key: &'static str) -> JsResult<Options> {
        if options.is_undefined() {
            return Err(vm.type_error(format_args!("A {key} or an object of options is required")));
        }
        if options.is_string() {
            Ok(Options::Shorthand(key, options))
        } else {
            Options::new(vm, options)
        }
    }

    pub fn get(self, vm: &mut Vm, key: &str) -> JsResult<Value> {
        match self {
            Options::Object(object) => vm.get_named(object, key),
            Options::Shorthand(only, value) if only == key => Ok(value),
            _ => Ok(Value::UNDEFINED),
        }
    }

    /// An option whose value is one of some words.
    pub fn word<T: FromStr>(self, vm: &mut Vm, key: &str) -> JsResult<Option<T>> {
        let Some(value) = self.get(vm, key)?.defined() else { return Ok(None) };
        let word = vm.to_string(value)?;
        vm.short_text(word)?.parse().map(Some).map_err(|_| invalid(vm, key, word.into()))
    }

    pub fn word_or_default<T: FromStr + Default>(self, vm: &mut Vm, key: &str) -> JsResult<T> {
        self.word(vm, key).map(Option::unwrap_or_default)
    }

    pub fn required<T: FromStr>(self, vm: &mut Vm, key: &str) -> JsResult<T> {
        let word = self.word(vm, key)?;
        word.ok_or_else(|| vm.range_error(format_args!("The option {key} is required")))
    }

    pub fn overflow(self, vm: &mut Vm) -> JsResult<Option<Overflow>> {
        self.word(vm, "overflow")
    }

    fn increment(self, vm: &mut Vm) -> JsResult<Option<RoundingIncrement>> {
        const KEY: &str = "roundingIncrement";
        let Some(value) = self.get(vm, KEY)?.defined() else { return Ok(None) };
        let number = vm.to_number(value)?;
        number.try_into().map(Some).map_err(|_| invalid(vm, KEY, Value::number(number)))
    }

    /// <https://tc39.es/proposal-temporal/#sec-temporal-getdifferencesettings>
    pub fn difference(self, vm: &mut Vm) -> JsResult<DifferenceSettings> {
        let mut settings = DifferenceSettings::default();
        settings.largest_unit = self.word(vm, "largestUnit")?;
        settings.increment = self.increment(vm)?;
        settings.rounding_mode = self.word(vm, "roundingMode")?;
        settings.smallest_unit = self.word(vm, "smallestUnit")?;
        Ok(settings)
    }

    /// Those of `round`, but for `largestUnit`.
    pub fn rounding(self, vm: &mut Vm) -> JsResult<RoundingOptions> {
        let mut options = RoundingOptions::default();
        options.increment = self.increment(vm)?;
        options.rounding_mode = self.word(vm, "roundingMode")?;
        options.smallest_unit = self.word(vm, "smallestUnit")?;
        Ok(options)
    }

    /// The argument of `round`, for a point in time.
    pub fn round_to(vm: &mut Vm, call: Call) -> JsResult<RoundingOptions> {
        Options::or_shorthand(vm, vm.arg(call, 0), "smallestUnit")?.rounding(vm)
    }

    /// <https://tc39.es/proposal-temporal/#sec-temporal-gettemporalfractionalseconddigitsoption>
    pub fn digits(self, vm: &mut Vm) -> JsResult<Precision> {
        const KEY: &str = "fractionalSecondDigits";
        let value = self.get(vm, KEY)?;
        match value.as_number() {
            Some(digits) if (0.0..10.0).contains(&digits) => Ok(Precision::Digit(digits as u8)),
            None if value.is_undefined() || vm.to_string(value)?.units() == *"auto" => {
                Ok(Precision::Auto)
            }
            _ => Err(invalid(vm, KEY, value)),
        }
    }

    /// How `toString` rounds, once the digits have been read.
    pub fn display(self, vm: &mut Vm, precision: Precision) -> JsResult<ToStringRoundingOptions> {
        let rounding_mode = self.word(vm, "roundingMode")?;
        let smallest_unit = self.word(vm, "smallestUnit")?;
        Ok(ToStringRoundingOptions { precision, smallest_unit, rounding_mode })
    }

    pub fn digits_and_display(self, vm: &mut Vm) -> JsResult<ToStringRoundingOptions> {
        self.digits(vm).and_then(|digits| self.display(vm, digits))
    }

    /// <https://tc39.es/proposal-temporal/#sec-temporal-gettemporalrelativetooption>
    pub fn relative_to(self, vm: &mut Vm) -> JsResult<Option<RelativeTo>> {
        let Some(item) = self.get(vm, "relativeTo")?.defined() else { return Ok(None) };
        if !item.is_object() {
            return super::class::parse(vm, item, "relativeTo", RelativeTo::try_from_str).map(Some);
        } else if let Some(zoned) = slots::<ZonedDateTime>(vm, item) {
            return Ok(Some(zoned.into()));
        }
        let date =
            slots(vm, item).or_else(|| slots::<PlainDateTime>(vm, item).map(PlainDate::from));
        if let Some(date) = date {
            return Ok(Some(date.into()));
        }
        let calendar = fields::calendar_of(vm, item)?;
        let fields = Fields::read(vm, item, calendar, Wanted::RELATIVE_TO)?;
        let anchor = match fields.time_zone {
            Some(_) => {
                ZonedDateTime::from_partial(fields.zoned(None), None, None, None).map(Into::into)
            }
            None => PlainDate::from_partial(fields.date(), None).map(Into::into),
        };
        anchor.or_throw(vm).map(Some)
    }
}

#[cold]
fn invalid(vm: &mut Vm, key: &str, value: Value) -> Thrown {
    let value = vm.show(value);
    vm.range_error(format_args!("{value} is not a valid value for the option {key}"))
}
