//! `localeCompare`: the order of an English dictionary, whatever the locale.
//!
//! As in the Unicode Collation Algorithm, letters decide first, then accents, then case. Latin script, digits and ASCII
//! punctuation sort as in CLDR's root order; other scripts sort by code point.

use super::unicode::chars;
use crate::builtins::array::find_in_steps;
use crate::builtins::prelude::*;
use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::GeneralCategory;
use std::cmp::Ordering;

const PUNCTUATION: &[u8] = b"\t\n\x0B\x0C\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
/// The common accents, in their order.
const ACCENTS: &str = "\u{301}\u{300}\u{306}\u{302}\u{30C}\u{30A}\u{308}\u{30B}\u{303}\u{307}\u{338}\u{327}\u{328}\u{304}";
/// Where the primary weights of each class start. Punctuation comes first, and 0 is for what is ignored.
const SYMBOLS: u32 = 1 << 21;
const DIGITS: u32 = 2 << 21;
const LETTERS: u32 = 3 << 21;

const ASCII_WEIGHTS: [u32; 128] = {
    let (mut weights, mut unit) = ([0; 128], 0u8);
    while unit < 128 {
        if (unit as usize) < PUNCTUATION.len() {
            weights[PUNCTUATION[unit as usize] as usize] = unit as u32 + 1;
        }
        if unit.is_ascii_alphanumeric() {
            let class = if unit.is_ascii_digit() { DIGITS } else { LETTERS };
            weights[unit as usize] = class + unit.to_ascii_lowercase() as u32;
        }
        unit += 1;
    }
    weights
};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Options {
    numeric: bool,
    accents: bool,
    case: bool,
}

impl Options {
    const DEFAULT: Options = Options { numeric: false, accents: true, case: true };

    fn read(vm: &mut Vm, options: Value) -> JsResult<Options> {
        let Some(options) = options.as_object() else { return Ok(Options::DEFAULT) };
        let numeric = vm.get_named(options, "numeric")?.is_truthy();
        let Some(sensitivity) = vm.get_named(options, "sensitivity")?.defined() else {
            return Ok(Options { numeric, ..Options::DEFAULT });
        };
        let sensitivity = vm.to_string(sensitivity)?;
        match ["base", "accent", "case", "variant"]
            .iter()
            .position(|&name| sensitivity.units() == *name)
        {
            Some(bits) => Ok(Options { numeric, accents: bits & 1 != 0, case: bits & 2 != 0 }),
            None => {
                let shown = vm.show(sensitivity.into());
                Err(vm.range_error(format_args!(
                    "Value {shown} out of range for the option sensitivity"
                )))
            }
        }
    }
}

/// The weights of a text at each level.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    letters: Vec<u32>,
    accents: Vec<u32>,
    case: Vec<bool>,
}

impl SortKey {
    fn new(vm: &mut Vm, text: Str, options: Options) -> JsResult<SortKey> {
        vm.reserve(text.len() * 32)?;
        let (mut key, normalizer) = (SortKey::default(), DecomposingNormalizerBorrowed::new_nfd());
        let mut rest = normalizer.normalize_iter(chars(text.units())).peekable();
        while let Some(c) = rest.next() {
            if options.numeric && c.is_ascii_digit() {
                key.push_number(std::iter::successors(Some(c), |_| {
                    rest.next_if(char::is_ascii_digit)
                }));
            } else {
                let lower = c.to_lowercase().next().unwrap_or(c);
                match spelling(lower) {
                    Some(letters) => {
                        letters.chars().for_each(|letter| key.push(letter, lower != c))
                    }
                    None => key.push(lower, lower != c),
                }
            }
            vm.poll()?;
        }
        key.accents.retain(|_| options.accents);
        key.case.retain(|_| options.case);
        Ok(key)
    }

    fn push(&mut self, c: char, is_upper: bool) {
        let weight = match (
            ASCII_WEIGHTS.get(c as usize),
            CodePointMapData::<GeneralCategory>::new().get(c),
        ) {
            (Some(0), _) | (None, GeneralCategory::Control | GeneralCategory::Format) => return,
            (Some(&weight), _) => weight,
            (None, GeneralCategory::NonspacingMark) => {
                let rank = ACCENTS.chars().position(|accent| accent == c);
                return self.accents.push(rank.map_or(c.into(), |rank| rank as u32 + 1));
            }
            _ if c.is_alphabetic() => LETTERS + u32::from(c),
            _ if c.is_numeric() => DIGITS + u32::from(c),
            _ => SYMBOLS + u32::from(c),
        };
        self.letters.push(weight);
        self.accents.push(0);
        self.case.push(is_upper);
    }

    /// Of two numbers, the one with more digits is the greater.
    fn push_number(&mut self, digits: impl Iterator<Item = char>) {
        self.push('0', false);
        let start = self.letters.len();
        self.letters.extend(digits.skip_while(|&digit| digit == '0').map(u32::from));
        self.letters.insert(start, (self.letters.len() - start) as u32);
    }
}

/// How a letter sorts that Unicode does not decompose.
fn spelling(lower: char) -> Option<&'static str> {
    Some(match lower {
        'ß' => "s\u{36F}s",
        'æ' => "a\u{36F}e",
        'œ' => "o\u{36F}e",
        'ø' => "o\u{338}",
        'đ' => "d\u{335}",
        'ð' => "d\u{36F}",
        'ħ' => "h\u{335}",
        'ł' => "l\u{335}",
        'ς' => "σ",
        _ => return None,
    })
}

/// `None` if a unit that is ignored or is not ASCII comes before the answer.
fn compare_ascii(vm: &mut Vm, left: &[u8], right: &[u8]) -> JsResult<Option<Ordering>> {
    let weight =
        |unit: u8| ASCII_WEIGHTS.get(usize::from(unit)).copied().filter(|&weight| weight != 0);
    let mut case = Ordering::Equal;
    let answer = find_in_steps(vm, left.len().min(right.len()), |_, part| {
        for (&a, &b) in left[part.clone()].iter().zip(&right[part]).filter(|(a, b)| a != b) {
            match weight(a).zip(weight(b)).map(|(a, b)| a.cmp(&b)) {
                Some(Ordering::Equal) => case = case.then(b.cmp(&a)),
                answer => return Some(answer),
            }
        }
        None
    })?;
    Ok(answer.unwrap_or_else(|| match left.get(right.len()).or(right.get(left.len())) {
        Some(&next) => weight(next).map(|_| left.len().cmp(&right.len())),
        None => Some(case),
    }))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.localecompare>
pub fn locale_compare(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (left, right) = (vm.this_string(call)?, vm.to_string(vm.arg(call, 0))?);
    let options = Options::read(vm, vm.arg(call, 2))?;
    let quick = match (left.units(), right.units()) {
        (Units::Latin1(left), Units::Latin1(right)) if options == Options::DEFAULT => {
            compare_ascii(vm, left, right)?
        }
        _ => None,
    };
    let order = match quick {
        Some(order) => order,
        None => SortKey::new(vm, left, options)?.cmp(&SortKey::new(vm, right, options)?),
    };
    Ok(Value::int(order as i32))
}
