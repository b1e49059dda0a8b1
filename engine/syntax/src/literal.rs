//! The values of literals and of unusual identifiers.
//!
//! `boa_parser` can decode these too, but only with a second copy of its lexer, which would add 50 KB to a program.

use crate::source::is_line_terminator;
use crate::{Fallible, Interrupt, Text};
use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::ops::Range;

/// An IdentifierName with escapes or letters beyond ASCII. `None` if `spelling` is not one.
pub(crate) fn identifier(spelling: &Text) -> Option<Text> {
    let mut units = Units { source: spelling, rest: 0..spelling.len() as u32 };
    let mut name = String::new();
    while let Some(unit) = units.next() {
        let letter = if unit == u16::from(b'\\') {
            units.eat('u').then_some(())?;
            char::from_u32(if units.eat('{') {
                units.braced_code_point()
            } else {
                units.hexadecimal(4)
            }?)?
        } else {
            char::from_u32(unit.into())
                .or_else(|| char::decode_utf16([unit, units.next()?]).next()?.ok())?
        };
        let fits = match letter {
            '$' | '_' => true,
            _ if name.is_empty() => CodePointSetData::new::<IdStart>().contains(letter),
            '\u{200C}' | '\u{200D}' => true,
            _ => CodePointSetData::new::<IdContinue>().contains(letter),
        };
        name.push(Some(letter).filter(|_| fits)?);
    }
    (!name.is_empty()).then(|| Text::from(&*name))
}

/// The code units of a literal's text, with each CR or CRLF read as a line feed.
struct Units<'a> {
    source: &'a Text,
    rest: Range<u32>,
}

impl Iterator for Units<'_> {
    type Item = u16;

    #[inline]
    fn next(&mut self) -> Option<u16> {
        let unit = self.source.get(self.rest.next()? as usize)?;
        if unit != u16::from(b'\r') {
            return Some(unit);
        }
        self.eat('\n');
        Some(b'\n'.into())
    }
}

impl Units<'_> {
    fn peek(&self) -> Option<char> {
        char::from_u32(self.source.get(self.rest.clone().next()? as usize)?.into())
    }

    fn eat(&mut self, expected: char) -> bool {
        self.peek() == Some(expected) && self.rest.next().is_some()
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        self.peek()?.to_digit(radix).inspect(|_| self.rest.start += 1)
    }

    fn hexadecimal(&mut self, digits: usize) -> Option<u32> {
        (0..digits).try_fold(0, |value, _| Some(value * 16 + self.digit(16)?))
    }

    /// What follows `\u{`.
    fn braced_code_point(&mut self) -> Option<u32> {
        let mut value = self.digit(16)?;
        while !self.eat('}') {
            value =
                Some(value * 16 + self.digit(16)?).filter(|&value| value <= char::MAX.into())?;
        }
        Some(value)
    }

    /// Up to three digits, while the value fits in a byte.
    fn octal(&mut self, first: u32) -> u32 {
        let more = if first < 4 { 2 } else { 1 };
        (0..more).map_while(|_| self.digit(8)).fold(first, |value, digit| value * 8 + digit)
    }

    /// Reads what follows a backslash, and adds what it stands for to `value`.
    fn escape(&mut self, value: &mut Vec<u16>, is_legacy: &mut bool) -> Option<()> {
        let escaped = self.next()?;
        let code = match u8::try_from(escaped) {
            _ if is_line_terminator(escaped) => return Some(()),
            Ok(b'b') => 0x08,
            Ok(b't') => 0x09,
            Ok(b'n') => 0x0A,
            Ok(b'v') => 0x0B,
            Ok(b'f') => 0x0C,
            Ok(b'r') => 0x0D,
            Ok(b'x') => self.hexadecimal(2)?,
            Ok(b'u') if self.eat('{') => self.braced_code_point()?,
            Ok(b'u') => self.hexadecimal(4)?,
            Ok(b'0') if !self.peek().is_some_and(|next| next.is_ascii_digit()) => 0,
            Ok(digit @ b'0'..=b'9') => {
                *is_legacy = true;
                if digit < b'8' { self.octal((digit - b'0').into()) } else { digit.into() }
            }
            _ => escaped.into(),
        };
        match u16::try_from(code) {
            Ok(unit) => value.push(unit),
            Err(_) => value.extend_from_slice(char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
        Some(())
    }
}

/// A template's raw value.
pub(crate) fn raw(source: &Text, range: Range<u32>, interrupt: Interrupt<'_>) -> Fallible<Text> {
    let (start, mut value) = (range.start, Vec::with_capacity(range.len()));
    for unit in (Units { source, rest: range }) {
        interrupt.poll_every_so_often(value.len(), start)?;
        value.push(unit);
    }
    Ok(Text::from(&value[..]))
}

/// The value of a string or template's text, and whether it has an escape that only sloppy strings allow. `None` if an
/// escape is invalid.
pub(crate) fn cook(
    source: &Text,
    range: Range<u32>,
    interrupt: Interrupt<'_>,
) -> Fallible<Option<(Text, bool)>> {
    let (mut value, mut is_legacy) = (Vec::with_capacity(range.len()), false);
    let (mut units, mut count) = (Units { source, rest: range }, 0);
    while let Some(unit) = units.next() {
        count += 1;
        interrupt.poll_every_so_often(count, units.rest.start)?;
        if unit != u16::from(b'\\') {
            value.push(unit);
        } else if units.escape(&mut value, &mut is_legacy).is_none() {
            return Ok(None);
        }
    }
    Ok(Some((Text::from(&value[..]), is_legacy)))
}

pub(crate) enum Number {
    Double(f64),
    /// In hexadecimal.
    BigInt(String),
}

/// Whether a number starts like `010` or `09`, which strict code forbids.
pub(crate) fn has_leading_zero(spelling: &[u8]) -> bool {
    matches!(spelling, [b'0', b'0'..=b'9', ..])
}

/// `spelling` starts with a digit or a dot. `None` if it is no numeric literal.
pub(crate) fn number(spelling: &[u8]) -> Option<Number> {
    let text = str::from_utf8(spelling).ok()?;
    if !has_leading_zero(spelling) {
        let hexadecimal = || u32::from_str_radix(text.strip_prefix("0x")?, 16).ok().map(f64::from);
        if let Some(value) = text.parse().ok().or_else(hexadecimal) {
            return Some(Number::Double(value));
        }
    }
    unusual_number(spelling)
}

fn unusual_number(spelling: &[u8]) -> Option<Number> {
    let (unsuffixed, is_bigint) =
        spelling.strip_suffix(b"n").map_or((spelling, false), |it| (it, true));
    let (radix, digits) = match unsuffixed {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'o' | b'O', digits @ ..] => (8, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        [b'0', b'0'..=b'9' | b'_', ..] => {
            // The legacy forms, `010` and `09.5`, take no suffix, and no separator before any dot or exponent.
            let whole = unsuffixed.iter().take_while(|byte| byte.is_ascii_digit()).count();
            if is_bigint || unsuffixed.get(whole) == Some(&b'_') {
                return None;
            }
            (if unsuffixed[..whole].iter().all(|&digit| digit < b'8') { 8 } else { 10 }, unsuffixed)
        }
        _ => (10, unsuffixed),
    };
    let is_digit = |at: usize| digits.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    let mut plain = String::with_capacity(digits.len());
    for (at, &byte) in digits.iter().enumerate() {
        if byte != b'_' || !(is_digit(at.wrapping_sub(1)) && is_digit(at + 1)) {
            plain.push(byte.into());
        }
    }
    if radix == 10 && !is_bigint {
        return plain.parse().ok().map(Number::Double);
    }
    let values = plain.chars().map(|digit| digit.to_digit(radix).map(|value| value as u8));
    let values = values.collect::<Option<Vec<_>>>().filter(|values| !values.is_empty())?;
    let integer = BigUint::from_radix_be(&values, radix)?;
    Some(if is_bigint {
        Number::BigInt(integer.to_str_radix(16))
    } else {
        Number::Double(integer.to_f64()?)
    })
}
