//! Reading numbers from text. However long the text is, a deadline or a cancel is noticed, and only the digits that can
//! affect the result are copied.

use super::Units;
use super::number::is_whitespace;
use crate::heap::{Refused, Stop};
use std::borrow::Cow;
use std::ops::Range;

/// More digits than any finite double has before its point in any radix, or needs to be rounded correctly.
const MAX_DIGITS: usize = 1100;

/// The number at the start of a text, and its length in code units. If there is none, NaN and 0.
pub type Prefix = (f64, usize);

const NO_NUMBER: Prefix = (f64::NAN, 0);

/// The index of the first unit from `start` on that fails `test`, or the text's length.
#[inline]
fn skip(
    text: Units<'_>,
    start: usize,
    stop: &Stop,
    test: impl Fn(u16) -> bool,
) -> Result<usize, Refused> {
    let rest = text.after(start);
    let end = stop.find(rest.len(), |part| {
        rest.slice(part.clone())
            .iter()
            .position(|unit| !test(unit))
            .map(|at| start + part.start + at)
    })?;
    Ok(end.unwrap_or(text.len()))
}

/// The unit at `index`, or 0 if it is past the end or beyond a byte.
#[inline]
fn byte(text: Units<'_>, index: usize) -> u8 {
    text.get(index).and_then(|unit| unit.try_into().ok()).unwrap_or(0)
}

fn is_zero(unit: u16) -> bool {
    unit == b'0'.into()
}

/// The start of the text as bytes: at most [`MAX_DIGITS`], and perhaps fewer if the rest cannot be part of a number.
#[inline]
fn head(text: Units<'_>) -> Cow<'_, [u8]> {
    match text.slice(0..text.len().min(MAX_DIGITS)) {
        Units::Latin1(bytes) => bytes.into(),
        Units::Utf16(units) => {
            let may_be_numeric = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
            units.iter().map_while(|&unit| u8::try_from(unit).ok().filter(may_be_numeric)).collect()
        }
    }
}

#[inline]
pub fn trim_start<'a>(text: Units<'a>, stop: &Stop) -> Result<Units<'a>, Refused> {
    Ok(text.after(skip(text, 0, stop, is_whitespace)?))
}

#[inline]
pub fn trim<'a>(text: Units<'a>, stop: &Stop) -> Result<Units<'a>, Refused> {
    let text = trim_start(text, stop)?;
    let is_kept =
        |&trailing: &usize| !text.get(text.len() - 1 - trailing).is_some_and(is_whitespace);
    let trailing = stop.find(text.len(), |mut part| part.find(is_kept))?;
    Ok(text.slice(0..text.len() - trailing.unwrap_or(0)))
}

/// 1 or -1, and the text after any sign.
#[inline]
pub fn split_sign(text: Units<'_>) -> (f64, Units<'_>) {
    match byte(text, 0) {
        b'-' => (-1.0, text.after(1)),
        b'+' => (1.0, text.after(1)),
        _ => (1.0, text),
    }
}

/// The radix that a `0x`, `0o` or `0b` prefix gives, with the digits after it.
#[inline]
pub fn split_radix(text: Units<'_>) -> Option<(u32, Units<'_>)> {
    match [byte(text, 0), byte(text, 1)] {
        [b'0', b'x' | b'X'] => Some((16, text.after(2))),
        [b'0', b'o' | b'O'] => Some((8, text.after(2))),
        [b'0', b'b' | b'B'] => Some((2, text.after(2))),
        _ => None,
    }
}

#[inline]
pub fn digit(unit: u16, radix: u32) -> Option<u32> {
    char::from(u8::try_from(unit).ok()?).to_digit(radix)
}

/// Where the digits from `start` on lie, without their leading zeros.
#[inline]
pub fn significant_digits(
    text: Units<'_>,
    start: usize,
    radix: u32,
    stop: &Stop,
) -> Result<Range<usize>, Refused> {
    let first = skip(text, start, stop, is_zero)?;
    Ok(first..skip(text, first, stop, |unit| digit(unit, radix).is_some())?)
}

/// Reads an unsigned integer. The result is correctly rounded if the radix is 10 or a power of two.
#[inline]
pub fn integer(text: Units<'_>, radix: u32, stop: &Stop) -> Result<Prefix, Refused> {
    let range = significant_digits(text, 0, radix, stop)?;
    if range.end == 0 {
        return Ok(NO_NUMBER);
    }
    let digits = head(text.slice(range.clone()));
    let values = digits.iter().filter_map(|&unit| digit(unit.into(), radix));
    let magnitude = match radix {
        10 => fast_float2::parse(&digits).unwrap_or(0.0),
        _ if radix.is_power_of_two() => join_bits(values, radix.trailing_zeros()),
        _ => values.fold(0.0, |high, value| high * f64::from(radix) + f64::from(value)),
    };
    Ok((magnitude, range.end))
}

/// The number whose digits are `values`, each of `width` bits.
fn join_bits(values: impl Iterator<Item = u32>, width: u32) -> f64 {
    let (mut mantissa, mut dropped) = (0u128, 0);
    for value in values {
        if mantissa >> 120 == 0 {
            mantissa = mantissa << width | u128::from(value);
        } else {
            // The dropped digits can only break a tie in rounding, so it is enough to set the lowest bit if any is not
            // 0.
            mantissa |= u128::from(value != 0);
            dropped += width as i32;
        }
    }
    libm::scalbn(mantissa as f64, dropped)
}

/// <https://tc39.es/ecma262/#prod-StrUnsignedDecimalLiteral>
#[inline]
pub fn decimal(text: Units<'_>, stop: &Stop) -> Result<Prefix, Refused> {
    let head = head(text);
    let prefix = match head[..] {
        // The library would also accept a sign, `inf` and `nan`, which JavaScript does not here.
        [b'0'..=b'9' | b'.', ..] => fast_float2::parse_partial(&head).unwrap_or(NO_NUMBER),
        _ if head.starts_with(b"Infinity") => (f64::INFINITY, "Infinity".len()),
        _ => NO_NUMBER,
    };
    let may_go_on = prefix.1 + "e+".len() >= MAX_DIGITS;
    if may_go_on { long_decimal(text, stop) } else { Ok(prefix) }
}

/// Reads a decimal of any length, by rewriting it as a short `0.DIGITSeSCALE` that rounds the same way. A final 1
/// stands for the dropped digits, if any is not 0.
#[cold]
fn long_decimal(text: Units<'_>, stop: &Stop) -> Result<Prefix, Refused> {
    let whole = significant_digits(text, 0, 10, stop)?;
    let point = whole.end + usize::from(byte(text, whole.end) == b'.');
    let fraction = significant_digits(text, point, 10, stop)?;
    let (scale, runs) = match whole.len() {
        0 => (-((fraction.start - point) as f64), [whole, fraction.clone()]),
        length => (length as f64, [whole, point..fraction.end]),
    };
    let (mut digits, mut is_inexact) = (String::new(), false);
    for run in runs {
        let kept = run.start..run.end.min(run.start + MAX_DIGITS - digits.len());
        is_inexact |= skip(text, kept.end, stop, is_zero)? < run.end;
        digits += &text.slice(kept).to_string();
    }
    let (mut exponent, mut end) = (0.0, fraction.end);
    if matches!(byte(text, end), b'e' | b'E') {
        let (sign, rest) = split_sign(text.after(end + 1));
        if let (magnitude, length @ 1..) = integer(rest, 10, stop)? {
            (exponent, end) = (sign * magnitude, text.len() - rest.len() + length);
        }
    }
    let short = format!("0.{digits}{}e{}", u8::from(is_inexact), (scale + exponent) as i32);
    Ok((fast_float2::parse(short).expect("it is well formed"), end))
}

/// <https://tc39.es/ecma262/#sec-stringtonumber>
pub fn parse(text: Units<'_>, stop: &Stop) -> Result<f64, Refused> {
    let text = trim(text, stop)?;
    let (sign, rest, (magnitude, length)) = match (split_radix(text), split_sign(text)) {
        _ if text.is_empty() => return Ok(0.0),
        (Some((radix, digits)), _) => (1.0, digits, integer(digits, radix, stop)?),
        (None, (sign, rest)) => (sign, rest, decimal(rest, stop)?),
    };
    Ok(if length == rest.len() { sign * magnitude } else { f64::NAN })
}
