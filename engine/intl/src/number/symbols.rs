//! Numbering systems, and the signs and separators that a locale writes numbers with.

use super::decimal::Decimal;
use crate::data::{Data, Topic, fields};
use crate::{Kind, Parts};

/// Each system with the code point of its zero: <https://tc39.es/ecma402/#table-numbering-system-digits>.
const SYSTEMS: &str = "\
    adlm:1E950 ahom:11730 arab:660 arabext:6F0 bali:1B50 beng:9E6 bhks:11C50 brah:11066 \
    cakm:11136 cham:AA50 deva:966 diak:11950 fullwide:FF10 gara:10D40 gong:11DA0 gonm:11D50 \
    gujr:AE6 gukh:16130 guru:A66 hanidec:3007 hmng:16B50 hmnp:1E140 java:A9D0 kali:A900 \
    kawi:11F50 khmr:17E0 knda:CE6 krai:16D70 lana:1A80 lanatham:1A90 laoo:ED0 latn:30 lepc:1C40 \
    limb:1946 mathbold:1D7CE mathdbl:1D7D8 mathmono:1D7F6 mathsanb:1D7EC mathsans:1D7E2 mlym:D66 \
    modi:11650 mong:1810 mroo:16A60 mtei:ABF0 mymr:1040 mymrepka:116DA mymrpao:116D0 \
    mymrshan:1090 mymrtlng:A9F0 nagm:1E4F0 newa:11450 nkoo:7C0 olck:1C50 onao:1E5F1 orya:B66 \
    osma:104A0 outlined:1CCF0 rohg:10D30 saur:A8D0 segment:1FBF0 shrd:111D0 sind:112F0 sinh:DE6 \
    sora:110F0 sund:1BB0 sunu:11BF0 takr:116C0 talu:19D0 tamldec:BE6 telu:C66 thai:E50 tibt:F20 \
    tirh:114D0 tnsa:16AC0 tols:11DE0 vaii:A620 wara:118E0 wcho:1E2F0";

pub fn systems() -> impl Iterator<Item = &'static str> {
    SYSTEMS.split(' ').filter_map(|entry| Some(entry.split_once(':')?.0))
}

pub fn default_system(locale: &str) -> &'static str {
    Symbols::fields(&Data::new(Topic::Number, locale), "").map_or("latn", |it| it[0])
}

/// The digits of a numbering system.
#[derive(Clone, Copy)]
pub struct Numerals([char; 10]);

impl Numerals {
    pub fn new(system: &str) -> Numerals {
        // The one system whose digits are not consecutive.
        if system == "hanidec" {
            return Numerals(['〇', '一', '二', '三', '四', '五', '六', '七', '八', '九']);
        }
        let zero = SYSTEMS.split(' ').find_map(|it| it.strip_prefix(system)?.strip_prefix(':'));
        let zero = zero.and_then(|zero| u32::from_str_radix(zero, 16).ok()).unwrap_or('0'.into());
        Numerals(std::array::from_fn(|digit| char::from_u32(zero + digit as u32).unwrap_or('0')))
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
    /// The number of digits in the group before the point, and in each of the others.
    group_sizes: [i64; 2],
    /// How many digits the first of two groups must have.
    pub minimum_grouping: i64,
    /// The end of the keys that hold patterns for these symbols.
    variant: String,
}

impl Symbols {
    fn fields(data: &Data, variant: &str) -> Option<[&'static str; 10]> {
        data.get(&format!("symbols/{variant}")).map(fields)
    }

    pub fn new(data: &Data, system: &str) -> Symbols {
        let own = Symbols::fields(data, "").unwrap_or_default();
        // Arabic digits bring their own separators to a locale that does not use them.
        let borrowed = || {
            let lender = match system {
                "arab" => "ar-EG",
                "arabext" => "fa",
                _ => return None,
            };
            let mut fields = Symbols::fields(&Data::new(Topic::Number, lender), "")?;
            fields[7..].copy_from_slice(&own[7..]);
            Some(fields)
        };
        let other = || {
            Symbols::fields(data, system)
                .or_else(borrowed)
                .or_else(|| Symbols::fields(data, "latn"))
        };
        let chosen = (own[0] != system).then(other).flatten().unwrap_or(own);
        let number = |index: usize| chosen[index].parse().unwrap_or(0);
        Symbols {
            numerals: Numerals::new(system),
            decimal: chosen[1],
            group: chosen[2],
            minus: [chosen[3], chosen[4]],
            plus: [chosen[5], chosen[6]],
            group_sizes: [number(7), if number(8) == 0 { number(7) } else { number(8) }],
            minimum_grouping: number(9),
            variant: if chosen[0] == own[0] { String::new() } else { chosen[0].into() },
        }
    }

    /// The locale's pattern for these symbols, or else for its usual ones.
    pub fn pattern(&self, data: &Data, name: &str) -> &'static str {
        let get = |variant: &str| data.get(&format!("{name}/{variant}"));
        get(&self.variant).or_else(|| get("")).unwrap_or_default()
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
