//! What stands on either side of a number: its sign, and a currency or a percent sign.

use super::symbols::{Symbols, currency_symbol};
use super::{CurrencyDisplay, CurrencySign, Style};
use crate::data::{Data, around, fields};
use crate::parts::is_blank;
use crate::{Kind, Parts};
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    None,
    Minus,
    Plus,
}

#[derive(Default, PartialEq, Eq)]
pub struct Affixes {
    pub before: Parts,
    pub after: Parts,
}

/// Stands for the sign in a pattern. `{0}` is the number, and `{1}` the currency.
const SIGN: &str = "{2}";

impl Affixes {
    /// With `is_approximate`, the sign for that goes before the number's own.
    pub fn new(
        data: &Data,
        symbols: &Symbols,
        style: &Style,
        sign: Sign,
        is_approximate: bool,
    ) -> Affixes {
        let [percent, signed_percent, approximately] = fields(symbols.pattern(data, "percent"));
        let is_signed = sign != Sign::None || is_approximate;
        let mut currency = "";
        let pattern = match style {
            Style::Percent if is_signed => signed_percent.replace("{1}", SIGN),
            Style::Percent => percent.into(),
            Style::Currency { code, display, sign: form } if *display != CurrencyDisplay::Name => {
                currency = match display {
                    CurrencyDisplay::Code => None,
                    _ => currency_symbol(data, code, *display == CurrencyDisplay::NarrowSymbol),
                }
                .unwrap_or(code);
                let patterns: [_; 8] = fields(symbols.pattern(data, "currency"));
                let first = if *form == CurrencySign::Accounting { 4 } else { 0 };
                let (positive, negative) = (patterns[first], patterns[first + 1]);
                // A pattern has the minus sign of its own numbering system, which may not be this one.
                let minus =
                    if negative.contains(symbols.minus[0]) { symbols.minus[0] } else { "-" };
                let negative = negative.replace(minus, SIGN);
                match is_signed {
                    false => positive.into(),
                    true if negative.contains(SIGN) => negative,
                    true if sign == Sign::Minus && !negative.is_empty() => negative,
                    true => format!("{SIGN}{positive}"),
                }
            }
            _ => format!("{SIGN}{{0}}"),
        };
        let (kind, [sign_before, sign_after]) = match sign {
            Sign::None => (Kind::Literal, [""; 2]),
            Sign::Minus => (Kind::MinusSign, symbols.minus),
            Sign::Plus => (Kind::PlusSign, symbols.plus),
        };
        let spell = |mut pattern: &str| {
            let mut out = Parts::default();
            while let Some(first) = pattern.chars().next() {
                let (item, rest) =
                    pattern.split_at(if first == '{' { 3 } else { first.len_utf8() });
                match item {
                    SIGN => {
                        if is_approximate {
                            out.push_trimmed(Kind::ApproximatelySign, approximately);
                        }
                        out.push_trimmed(kind, sign_before);
                    }
                    "{1}" => out.push_trimmed(Kind::Currency, currency),
                    _ if *style == Style::Percent && !is_blank(first) => {
                        out.push(Kind::PercentSign, item)
                    }
                    _ => out.push(Kind::Literal, item),
                }
                pattern = rest;
            }
            out
        };
        // A currency that is written in letters does not touch the digits.
        let mut pattern = pattern;
        if currency.chars().next_back().is_some_and(needs_space) {
            pattern = pattern.replace("{1}{0}", &["{1}", symbols.currency_space, "{0}"].concat());
        }
        if currency.chars().next().is_some_and(needs_space) {
            pattern = pattern.replace("{0}{1}", &["{0}", symbols.currency_space, "{1}"].concat());
        }
        let (before, after) = around(&pattern).unwrap_or_default();
        let mut affixes = Affixes { before: spell(before), after: spell(after) };
        affixes.after.push_trimmed(kind, sign_after);
        affixes
    }

    pub fn length(&self) -> usize {
        self.before.text().chars().count() + self.after.text().chars().count()
    }
}

fn needs_space(edge: char) -> bool {
    let category = CodePointMapData::<GeneralCategory>::new().get(edge);
    !GeneralCategoryGroup::Symbol.contains(category) && !is_blank(edge)
}
