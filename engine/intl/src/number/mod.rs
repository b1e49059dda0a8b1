//! `Intl.NumberFormat`.
//!
//! A number is written in three layers. The outer one is a unit or a currency's name, and depends on the plural form.
//! Within it are the affixes, and within those the digits with their exponent or compact suffix.

mod affixes;
mod decimal;
mod notation;
mod symbols;
mod unit;

pub use decimal::{Bounds, Decimal, Digits, Number, RoundingMode, RoundingPriority, TrailingZeros};
pub(crate) use notation::Rounder;
pub use notation::{CompactDisplay, Notation};
pub(crate) use symbols::{Numerals, Symbols, currency_symbol};
pub use symbols::{default_system, systems};
pub use unit::{is_unit, units};

use crate::data::{Data, Topic, around, fields, items};
use crate::plural::{Category, Plurals};
use crate::{Kind, Parts, Service, Source, Width, Word};
use affixes::{Affixes, Sign};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

crate::words! {
    pub enum CurrencyDisplay {
        Code = "code",
        Symbol = "symbol",
        NarrowSymbol = "narrowSymbol",
        Name = "name",
    }

    pub enum CurrencySign {
        Standard = "standard",
        Accounting = "accounting",
    }

    pub enum Grouping {
        Min2 = "min2",
        Auto = "auto",
        Always = "always",
    }

    pub enum SignDisplay {
        Auto = "auto",
        Never = "never",
        Always = "always",
        ExceptZero = "exceptZero",
        Negative = "negative",
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    Decimal,
    Percent,
    Currency { code: String, display: CurrencyDisplay, sign: CurrencySign },
    Unit { unit: String, display: Width },
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub locale: String,
    pub numbering_system: String,
    pub style: Style,
    pub digits: Digits,
    pub notation: Notation,
    pub compact_display: CompactDisplay,
    pub grouping: Option<Grouping>,
    pub sign_display: SignDisplay,
}

impl Options {
    pub(crate) fn plain(locale: &str, numbering_system: &str) -> Options {
        Options {
            locale: locale.into(),
            numbering_system: numbering_system.into(),
            style: Style::Decimal,
            digits: Digits::DEFAULT,
            notation: Notation::Standard,
            compact_display: CompactDisplay::Short,
            grouping: Some(Grouping::Auto),
            sign_display: SignDisplay::Auto,
        }
    }
}

/// <https://tc39.es/ecma402/#sec-currencydigits>
pub fn currency_digits(code: &str) -> u8 {
    let digits = Data::new(Topic::Number, "und").get(&format!("digits/{code}"));
    digits.and_then(|digits| digits.parse().ok()).unwrap_or(2)
}

/// The codes of the currencies that have names.
pub fn currencies() -> Vec<&'static str> {
    let data = Data::new(Topic::Currency, "en");
    let mut codes: Vec<_> = data.keys().filter(|key| key.len() == 3).collect();
    codes.sort_unstable();
    codes.dedup();
    codes
}

pub struct NumberFormat {
    style: Style,
    sign_display: SignDisplay,
    data: Data,
    symbols: Symbols,
    minimum_grouping: Option<i64>,
    rounder: Rounder,
    /// For each [`Sign`].
    affixes: [OnceCell<Affixes>; 3],
    /// The plural forms of the outer layer, and what kind of part their words are.
    name: Option<(String, Kind)>,
    pub(crate) plurals: Plurals,
}

/// A number that is ready to be written.
pub(crate) struct Rounded {
    number: Number,
    exponent: i64,
    sign: Sign,
}

impl Service for NumberFormat {
    type Options = Options;

    fn new(options: &Options) -> NumberFormat {
        let Options { locale, style, .. } = options;
        let data = Data::new(Topic::Number, locale);
        let mut symbols = Symbols::new(&data, &options.numbering_system);
        match style {
            Style::Percent => symbols.group_as(&data, "percent"),
            Style::Currency { display, sign, .. } if *display != CurrencyDisplay::Name => {
                symbols.group_as(&data, sign.word())
            }
            _ => {}
        }
        let name = match style {
            Style::Unit { unit, display } => {
                Some((unit::forms(locale, unit, *display), Kind::Unit))
            }
            Style::Currency { code, display: CurrencyDisplay::Name, .. } => {
                Some((named_currency(locale, &data, code), Kind::Currency))
            }
            _ => None,
        };
        NumberFormat {
            style: style.clone(),
            sign_display: options.sign_display,
            minimum_grouping: options.grouping.map(|grouping| match grouping {
                Grouping::Min2 => 2,
                Grouping::Auto => symbols.minimum_grouping,
                Grouping::Always => 1,
            }),
            rounder: Rounder::new(
                locale,
                options.notation,
                options.compact_display,
                options.digits,
            ),
            affixes: Default::default(),
            plurals: Plurals::cardinal(locale),
            data,
            symbols,
            name,
        }
    }
}

/// The plural forms of a pattern such as `{0} euros`.
fn named_currency(locale: &str, numbers: &Data, code: &str) -> String {
    let names = Data::new(Topic::Currency, locale);
    let names = names.get(&format!("{code}/")).or_else(|| names.get(code)).unwrap_or(code);
    let patterns = numbers.get("named-currency").unwrap_or_default();
    let (names, patterns) = (fields::<6>(names), fields::<6>(patterns));
    let form = |forms: [&str; 6], index: usize| {
        String::from(if forms[index].is_empty() { forms[0] } else { forms[index] })
    };
    let forms = (0..6).map(|index| form(patterns, index).replace("{1}", &form(names, index)));
    forms.collect::<Vec<_>>().join("\x1F")
}

impl NumberFormat {
    /// <https://tc39.es/ecma402/#sec-partitionnumberpattern>
    pub fn format(&self, number: Number, out: &mut Parts) {
        self.write(&self.round(number), out);
    }

    pub(crate) fn round(&self, number: Number) -> Rounded {
        let (number, exponent) = match number {
            Number::Finite(mut decimal) => {
                decimal.shift(if self.style == Style::Percent { 2 } else { 0 });
                let (rounded, exponent) = self.rounder.round(decimal);
                (Number::Finite(rounded), exponent)
            }
            other => (other, 0),
        };
        let (is_negative, is_zero) = match &number {
            Number::Nan => (false, true),
            Number::Infinity { is_negative } => (*is_negative, false),
            Number::Finite(decimal) => (decimal.is_negative, decimal.is_zero()),
        };
        let sign = match self.sign_display {
            SignDisplay::Never => Sign::None,
            SignDisplay::ExceptZero | SignDisplay::Negative if is_zero => Sign::None,
            _ if is_negative => Sign::Minus,
            SignDisplay::Always | SignDisplay::ExceptZero => Sign::Plus,
            SignDisplay::Auto | SignDisplay::Negative => Sign::None,
        };
        Rounded { number, exponent, sign }
    }

    pub(crate) fn category(&self, rounded: &Rounded) -> Category {
        match &rounded.number {
            Number::Finite(decimal) => self.plurals.category(decimal.operands(rounded.exponent)),
            _ => Category::Other,
        }
    }

    fn affixes(&self, sign: Sign) -> &Affixes {
        let make = || Affixes::new(&self.data, &self.symbols, &self.style, sign, false);
        self.affixes[sign as usize].get_or_init(make)
    }

    pub(crate) fn write(&self, rounded: &Rounded, out: &mut Parts) {
        self.named(out, || self.category(rounded), |out| self.write_signed(rounded, out));
    }

    /// Writes the outer layer around `inner`.
    fn named(
        &self,
        out: &mut Parts,
        category: impl FnOnce() -> Category,
        inner: impl FnOnce(&mut Parts),
    ) {
        match &self.name {
            Some((forms, kind)) => enclose(out, category().form(forms), *kind, inner),
            None => inner(out),
        }
    }

    fn write_signed(&self, rounded: &Rounded, out: &mut Parts) {
        self.write_between(self.affixes(rounded.sign), rounded, out);
    }

    fn write_between(&self, affixes: &Affixes, rounded: &Rounded, out: &mut Parts) {
        out.append(&affixes.before);
        self.write_unsigned(rounded, out);
        out.append(&affixes.after);
    }

    fn write_unsigned(&self, Rounded { number, exponent, .. }: &Rounded, out: &mut Parts) {
        let decimal = match number {
            Number::Nan => return out.push(Kind::Nan, self.symbols.nan),
            Number::Infinity { .. } => return out.push(Kind::Infinity, self.symbols.infinity),
            Number::Finite(decimal) => decimal,
        };
        let minimum_integer = self.rounder.digits.minimum_integer;
        let digits = |out: &mut Parts| {
            self.symbols.write(out, decimal, minimum_integer, self.minimum_grouping);
        };
        match self.rounder.notation {
            Notation::Standard => digits(out),
            Notation::Compact => {
                let Some(step) = self.rounder.step(decimal.magnitude() + exponent) else {
                    return digits(out);
                };
                let operands = decimal.operands(0);
                let for_one = items(step.forms).nth(6).filter(|_| operands == 1u8.into());
                let form =
                    for_one.unwrap_or_else(|| self.plurals.category(operands).form(step.forms));
                enclose(out, form, Kind::Compact, digits);
            }
            Notation::Scientific | Notation::Engineering => {
                digits(out);
                out.push(Kind::ExponentSeparator, self.symbols.exponent);
                if *exponent < 0 {
                    out.push_trimmed(Kind::ExponentMinusSign, self.symbols.minus[0]);
                }
                let size = exponent.unsigned_abs() as u32;
                out.write(Kind::ExponentInteger, |text| self.symbols.numerals.write(text, size, 1));
            }
        }
    }

    /// <https://tc39.es/ecma402/#sec-partitionnumberrangepattern>
    pub fn format_range(&self, start: Number, end: Number, out: &mut Parts) {
        let ends = [self.round(start), self.round(end)];
        let [first, second] = ends.each_ref().map(|end| {
            let mut alone = Parts::new();
            self.write(end, &mut alone);
            alone
        });
        let [start, end] = &ends;
        if first == second {
            let affixes = Affixes::new(&self.data, &self.symbols, &self.style, start.sign, true);
            let inner = |out: &mut Parts| self.write_between(&affixes, start, out);
            return self.named(out, || self.category(start), inner);
        }
        // Affixes are written once if the ends have the same, unless that is one character, which is easily missed.
        let (affixes, none) = (self.affixes(start.sign), &Affixes::default());
        let is_shared = start.sign == end.sign && affixes.length() > 1;
        let shared = if is_shared { affixes } else { none };
        let own = |end: &Rounded| if is_shared { none } else { self.affixes(end.sign) };
        let has_suffix = match self.rounder.notation {
            Notation::Standard | Notation::Compact => start.exponent != 0,
            Notation::Scientific | Notation::Engineering => true,
        };
        let category = || self.plurals.range(self.category(start), self.category(end));
        self.named(out, category, |out| {
            out.append(&shared.before);
            out.source = Some(Source::Start);
            self.write_between(own(start), start, out);
            out.source = None;
            let dash = self.symbols.range;
            let is_spaced = (has_suffix || own(start).length() > 0) && dash.trim() == dash;
            let space = if is_spaced { " " } else { "" };
            out.push(Kind::Literal, &[space, dash, space].concat());
            out.source = Some(Source::End);
            self.write_between(own(end), end, out);
            out.source = None;
            out.append(&shared.after);
        });
    }
}

/// Writes a pattern whose words are of one kind. Some have no place for the number, such as Arabic's "two days".
fn enclose(out: &mut Parts, pattern: &str, kind: Kind, inner: impl FnOnce(&mut Parts)) {
    let Some((before, after)) = around(pattern) else { return out.push_trimmed(kind, pattern) };
    out.push_trimmed(kind, before);
    inner(out);
    out.push_trimmed(kind, after);
}
