//! The values of literals and of unusual identifiers. Unusual numbers and identifiers go to `boa_parser`'s lexer.

use crate::source::is_line_terminator;
use crate::{Fallible, Interrupt, Text};
use boa_interner::Interner;
use boa_parser::Lexer;
use boa_parser::lexer::TokenKind;
use boa_parser::lexer::token::Numeric;
use boa_parser::source::UTF16Input;
use std::ops::Range;

/// The one token that `units` spell.
fn lex(units: impl Iterator<Item = u16>, interner: &mut Interner) -> Option<TokenKind> {
    let units: Vec<u16> = units.collect();
    let token = Lexer::new(UTF16Input::new(&units)).next(interner).ok()??;
    (token.linear_span().end().pos() == units.len()).then(|| token.kind().clone())
}

/// An IdentifierName with escapes or letters beyond ASCII.
pub(crate) fn identifier(spelling: &Text) -> Option<Text> {
    let interner = &mut Interner::new();
    Some(match lex(spelling.units(), interner)? {
        TokenKind::IdentifierName((name, _)) => interner.resolve_expect(name).utf16().into(),
        TokenKind::Keyword((keyword, _)) => keyword.as_str().0.into(),
        TokenKind::BooleanLiteral((value, _)) => value.to_string().as_str().into(),
        TokenKind::NullLiteral(_) => "null".into(),
        _ => return None,
    })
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

pub(crate) fn number(spelling: &[u8], interner: &mut Interner) -> Option<Number> {
    let text = str::from_utf8(spelling).ok()?;
    if !has_leading_zero(spelling) {
        let hexadecimal = || u32::from_str_radix(text.strip_prefix("0x")?, 16).ok().map(f64::from);
        if let Some(value) = text.parse().ok().or_else(hexadecimal) {
            return Some(Number::Double(value));
        }
    }
    let TokenKind::NumericLiteral(value) = lex(text.encode_utf16(), interner)? else { return None };
    Some(match value {
        Numeric::Rational(value) => Number::Double(value),
        Numeric::Integer(value) => Number::Double(value.into()),
        Numeric::BigInt(value) => Number::BigInt(value.to_str_radix(16)),
    })
}
