//! Numbering systems, and the signs and separators that a locale writes numbers with.

use super::decimal::Decimal;
use crate::data::{Data, Topic, fields};
use crate::{Kind, Parts};

/// Those that have ten digits: <https://tc39.es/ecma402/#table-numbering-system-digits>.
pub fn systems() -> impl Iterator<Item = &'static str> {
    Data::of_root(Topic::Numeral)
        .keys()
        .filter_map(|key| key.strip_prefix("digits/"))
        .collect::<Vec<_>>()
        .into_iter()
}

pub fn default_system(locale: &str) -> &'static str {
    Symbols::fields(&Data::new(Topic::Number, locale), "").unwrap_or_default()[0]
}

/// The digits of a numbering system.
#[derive(Clone, Copy)]
pub struct Numerals([char; 10]);

impl Numerals {
    pub fn new(system: &str) -> Numerals {
        // Most programs need no others, and so do not inflate that table.
        let own = (system != "latn")
            .then(|| Data::of_root(Topic::Numeral).get(&format!("digits/{system}")));
        let mut digits = own.flatten().unwrap_or_default().chars().chain('0'..);
        Numerals(std::array::from_fn(|_| digits.next().unwrap_or_default()))
    }

    pub fn digit(&self, digit: u8) -> char {
        self.0[usize::from(digit)]
    }

    /// Appends a number, with zeros before it up to `width` digits.
    pub fn write(&self, text: &mut String, number: u32, width: u32) {
        for position in (0..width.max(number.checked_ilog10().unwrap_or(0) + 1)).rev() {
            text.push(self.digit((number / 10u32.pow(position) % 10) as u8));
        }
    }
}

pub struct Symbols {
    pub numerals: Numerals,
    pub decimal: &'static str,
    group: &'static str,
    /// What goes before and after a number with this sign.
    pub minus: [&'static str; 2],
    pub plus: [&'static str; 2],
    pub nan: &'static str,
    pub infinity: &'static str,
    /// What goes before an exponent.
    pub exponent: &'static str,
    /// What goes between the ends of a range.
    pub range: &'static str,
    /// What sets a currency's letters off from the digits.
    pub currency_space: &'static str,
    /// The number of digits in the group before the point, and in each of the others.
    group_sizes: [i64; 2],
    /// How many digits the first of two groups must have.
    pub minimum_grouping: i64,
    /// The end of the keys that hold patterns for these symbols.
    variant: &'static str,
}

fn of_variant(data: &Data, name: &str, variant: &str) -> &'static str {
    let get = |variant: &str| data.get(&format!("{name}/{variant}"));
    get(variant).or_else(|| get("")).unwrap_or_default()
}

/// `None` if the locale writes the currency as its code.
pub fn currency_symbol(data: &Data, code: &str, is_narrow: bool) -> Option<&'static str> {
    let narrow = is_narrow.then(|| data.get(&format!("symbol/n/{code}"))).flatten();
    let has_usual = |_: &&str| !data.list("without-symbol").contains(&code);
    narrow.or_else(|| data.get(&format!("symbol/s/{code}")).filter(has_usual))
}

impl Symbols {
    fn fields(data: &Data, variant: &str) -> Option<[&'static str; 10]> {
        data.get(&format!("symbols/{variant}")).map(fields)
    }

    pub fn new(data: &Data, system: &str) -> Symbols {
        let own = Symbols::fields(data, "").unwrap_or_default();
        // Arabic digits bring their own separators to a locale that does not use them.
        let borrowed = || {
            let [decimal, group, minus, plus] =
                fields(Data::of_root(Topic::Numeral).get(&format!("separators/{system}"))?);
            let [.., primary, secondary, minimum] = own;
            Some(["", decimal, group, minus, "", plus, "", primary, secondary, minimum])
        };
        let other = || {
            Symbols::fields(data, system)
                .or_else(borrowed)
                .or_else(|| Symbols::fields(data, "latn"))
        };
        let chosen = (own[0] != system).then(other).flatten().unwrap_or(own);
        let number = |index: usize| chosen[index].parse().unwrap_or(0);
        let variant = if chosen[0] == own[0] { "" } else { chosen[0] };
        let [nan, infinity, exponent, range, currency_space] =
            fields(of_variant(data, "marks", variant));
        Symbols {
            nan,
            infinity,
            exponent,
            range,
            currency_space,
            numerals: Numerals::new(system),
            decimal: chosen[1],
            group: chosen[2],
            minus: [chosen[3], chosen[4]],
            plus: [chosen[5], chosen[6]],
            group_sizes: [number(7), if number(8) == 0 { number(7) } else { number(8) }],
            minimum_grouping: number(9),
            variant,
        }
    }

    /// Takes the separators and the size of groups that the locale has for a style: `percent`, or a currency's sign.
    pub fn group_as(&mut self, data: &Data, style: &str) {
        let [size, decimal, group] = fields(self.pattern(data, &format!("{style}-groups")));
        self.group_sizes[1] = size.parse().unwrap_or(self.group_sizes[1]);
        for (own, separator) in [(decimal, &mut self.decimal), (group, &mut self.group)] {
            *separator = if own.is_empty() { separator } else { own };
        }
    }

    /// The locale's pattern for these symbols, or else for its usual ones.
    pub fn pattern(&self, data: &Data, name: &str) -> &'static str {
        of_variant(data, name, self.variant)
    }

    /// Writes a rounded number without its sign. It has groups if the first would have `minimum_grouping` digits.
    pub fn write(
        &self,
        out: &mut Parts,
        number: &Decimal,
        minimum_integer: u8,
        minimum_grouping: Option<i64>,
    ) {
        let digits = |out: &mut Parts, kind, positions: std::ops::Range<i64>| {
            let digits =
                positions.rev().map(|position| self.numerals.digit(number.digit(position)));
            out.write(kind, |text| digits.for_each(|digit| text.push(digit)));
        };
        let mut length = (number.magnitude() + 1).max(minimum_integer.into());
        let [last, others] = self.group_sizes;
        if last > 0 && minimum_grouping.is_some_and(|minimum| length >= last + minimum) {
            while length > last {
                let rest = length - 1 - (length - 1 - last) % others;
                digits(out, Kind::Integer, rest..length);
                out.push(Kind::Group, self.group);
                length = rest;
            }
        }
        digits(out, Kind::Integer, 0..length);
        if number.fraction_length > 0 {
            out.push(Kind::Decimal, self.decimal);
            digits(out, Kind::Fraction, -number.fraction_length..0);
        }
    }
}
