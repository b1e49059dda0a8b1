//! Escapes that stand for a character or a class, inside brackets or out.

use super::{Parser, Result, ascii, class::Class};
use crate::{
    Flags, SyntaxError,
    charset::{CharSet, DIGITS, MAX_CODE_POINT, SPACES, WORD},
    properties,
    text::{combine_surrogates, is_lead, is_trail},
};

pub(super) enum Escape {
    Character(u32),
    /// Already closed under case.
    Class(Class),
}

impl Parser<'_> {
    /// Reads what follows a backslash.
    pub(super) fn escape(&mut self, in_class: bool) -> Result<Escape> {
        let c = self.next().ok_or(SyntaxError::EscapeAtEnd)?;
        let letter = ascii(c);
        let set = match letter.to_ascii_lowercase() {
            b'd' => CharSet::new(DIGITS),
            b's' => CharSet::new(SPACES),
            b'w' => self.case().close(WORD),
            b'p' if self.unicode => {
                return self.property(letter == b'P', in_class).map(Escape::Class);
            }
            _ => return self.character_escape(c, in_class).map(Escape::Character),
        };
        Ok(Escape::Class(if letter.is_ascii_uppercase() { set.complement() } else { set }.into()))
    }

    pub(super) fn character_escape(&mut self, c: u32, in_class: bool) -> Result<u32> {
        match ascii(c) {
            b'b' => Ok(0x08),
            b't' => Ok(0x09),
            b'n' => Ok(0x0A),
            b'v' => Ok(0x0B),
            b'f' => Ok(0x0C),
            b'r' => Ok(0x0D),
            b'c' => self.control_escape(in_class),
            b'0' if !matches!(self.peek(), Some(b'0'..=b'9')) => Ok(0),
            b'0'..=b'9' if self.unicode && in_class => Err(SyntaxError::InvalidClassEscape),
            b'0' if self.unicode => Err(SyntaxError::InvalidDecimalEscape),
            digit @ b'0'..=b'7' if !self.unicode => Ok(self.octal_escape((digit - b'0').into())),
            b'x' if let Some(value) = self.hex_digits(2) => Ok(value),
            b'u' if let Some(value) = self.unicode_escape(self.unicode) => Ok(value),
            b'u' if self.unicode => Err(SyntaxError::InvalidUnicodeEscape),
            b'k' if self.census().1 => Err(SyntaxError::InvalidEscape),
            b'-' if in_class => Ok(c),
            other if !self.unicode || br"^$\.*+?()[]{}|/".contains(&other) => Ok(c),
            _ => Err(SyntaxError::InvalidEscape),
        }
    }

    fn control_escape(&mut self, in_class: bool) -> Result<u32> {
        let lenient = in_class && !self.unicode;
        match self.peek() {
            Some(c)
                if c.is_ascii_alphabetic() || (lenient && (c.is_ascii_digit() || c == b'_')) =>
            {
                self.position += 1;
                Ok(u32::from(c) % 32)
            }
            _ if self.unicode => Err(SyntaxError::InvalidUnicodeEscape),
            _ => {
                // The backslash stands for itself, and the `c` is read again.
                self.position -= 1;
                Ok(b'\\'.into())
            }
        }
    }

    fn octal_escape(&mut self, first: u32) -> u32 {
        let more_digits = if first < 4 { 2 } else { 1 };
        (0..more_digits).map_while(|_| self.digit(8)).fold(first, |value, digit| value * 8 + digit)
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        self.attempt(|parser| {
            (0..count).try_fold(0, |value, _| Some(value * 16 + parser.digit(16)?))
        })
    }

    /// Reads what follows `\u`.
    pub(super) fn unicode_escape(&mut self, unicode: bool) -> Option<u32> {
        if unicode && self.eat(b'{') {
            let mut value = self.digit(16)?;
            while let Some(digit) = self.digit(16) {
                value = Some(value * 16 + digit).filter(|&value| value <= MAX_CODE_POINT)?;
            }
            return self.eat(b'}').then_some(value);
        }
        let unit = self.hex_digits(4)?;
        let trail = self.attempt(|parser| {
            let may_pair = unicode && is_lead(unit) && parser.eat_all("\\u");
            may_pair.then(|| parser.hex_digits(4))?.filter(|&trail| is_trail(trail))
        });
        Some(trail.map_or(unit, |trail| combine_surrogates(unit, trail)))
    }

    /// Reads what follows `\p` or `\P`.
    fn property(&mut self, negated: bool, in_class: bool) -> Result<Class> {
        let invalid = if in_class {
            SyntaxError::InvalidClassPropertyName
        } else {
            SyntaxError::InvalidPropertyName
        };
        if !self.eat(b'{') {
            return Err(invalid);
        }
        let mut expression = String::new();
        while !self.eat(b'}') {
            expression.push(ascii(self.next().ok_or(invalid)?).into());
        }
        let property = properties::lookup(&expression).ok_or(invalid)?;
        let unicode_sets = self.flags.contains(Flags::UNICODE_SETS);
        let may_contain_strings = !property.strings.is_empty();
        if may_contain_strings && (negated || !unicode_sets) {
            return Err(invalid);
        }
        if !self.builds_tree {
            return Ok(Class { may_contain_strings, ..Class::default() });
        }
        let chars = match (negated, unicode_sets) {
            (false, _) => self.close(property.chars.ranges())?,
            // `v` negates after closing under case, and `u` before.
            (true, true) => self.close(property.chars.ranges())?.complement(),
            (true, false) => self.close(property.chars.complement().ranges())?,
        };
        let strings = property
            .strings
            .iter()
            .map(|string| self.class_string(string))
            .collect::<Result<_>>()?;
        Ok(Class { chars, strings, may_contain_strings })
    }
}
