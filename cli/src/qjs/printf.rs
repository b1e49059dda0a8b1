//! C's format strings.

use super::{Int, Long, Text};
use crate::sys::{self, Number};
use cairn::unstable::shell;
use cairn::{Context, Error, Result, Value};
use std::iter::Peekable;
use std::str::Chars;

/// The most that a width or a precision may be.
const MAX_WIDTH: i64 = 1 << 20;

struct Formatter<'a> {
    letters: Peekable<Chars<'a>>,
    arguments: std::slice::Iter<'a, Value>,
}

pub fn format(cx: &mut Context, arguments: &[Value]) -> Result<String> {
    let Some((template, arguments)) = arguments.split_first() else { return Ok(String::new()) };
    let (template, mut text) = (template.to_text(cx)?, String::new());
    let mut formatter =
        Formatter { letters: template.chars().peekable(), arguments: arguments.iter() };
    while let Some(letter) = formatter.letters.next() {
        match letter {
            '%' => text += &formatter.conversion(cx)?,
            _ => text.push(letter),
        }
        crate::check_room(text.len())?;
    }
    Ok(text)
}

fn invalid() -> Error {
    Error::type_error("invalid conversion specifier in format string")
}

impl Formatter<'_> {
    fn take(&mut self, is_wanted: impl Fn(&char) -> bool) -> String {
        std::iter::from_fn(|| self.letters.next_if(&is_wanted)).collect()
    }

    fn argument(&mut self) -> Result<&Value> {
        self.arguments
            .next()
            .ok_or_else(|| Error::type_error("missing argument for conversion specifier"))
    }

    /// A width or a precision.
    fn size(&mut self, cx: &mut Context) -> Result<i64> {
        let size = match self.letters.next_if_eq(&'*') {
            Some(_) => self.argument()?.to::<Int>(cx)?.0.into(),
            None => format!("0{}", self.take(char::is_ascii_digit)).parse().unwrap_or(i64::MAX),
        };
        if size.abs() > MAX_WIDTH {
            return Err(Error::range_error(format!("a width or precision is over {MAX_WIDTH}")));
        }
        Ok(size)
    }

    /// What follows a `%`.
    fn conversion(&mut self, cx: &mut Context) -> Result<String> {
        let mut flags = self.take(|letter| "#0-+ '".contains(*letter));
        let width = self.size(cx)?;
        flags.extend((width < 0).then_some('-'));
        let precision = self.letters.next_if_eq(&'.').map(|_| self.size(cx)).transpose()?;
        let (width, precision) = (width.unsigned_abs() as usize, precision.filter(|&it| it >= 0));
        let is_long = !self.take(|&letter| letter == 'l').is_empty();
        let conversion = self.letters.next().ok_or_else(invalid)?;
        let number = match conversion {
            '%' => return Ok("%".into()),
            'c' => return character(cx, self.argument()?).map(String::from),
            's' => {
                // C counts bytes.
                let Text(mut text) = self.argument()?.to(cx)?;
                text.truncate(
                    text.floor_char_boundary(precision.map_or(usize::MAX, |it| it as usize)),
                );
                let padding = " ".repeat(width.saturating_sub(text.len()));
                return Ok(if flags.contains('-') { text + &padding } else { padding + &text });
            }
            'd' | 'i' | 'o' | 'u' | 'x' | 'X' => {
                let Long(integer) = self.argument()?.to(cx)?;
                Number::Integer(match conversion {
                    _ if is_long => integer,
                    'd' | 'i' => (integer as i32).into(),
                    _ => (integer as u32).into(),
                })
            }
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'a' | 'A' => {
                Number::Float(shell::to_number(cx, self.argument()?)?)
            }
            _ => return Err(invalid()),
        };
        flags.extend((width > 0).then(|| width.to_string()));
        flags.extend(precision.map(|precision| format!(".{precision}")));
        sys::format_number(&flags, conversion, number).ok_or_else(invalid)
    }
}

/// A string's first character, or that of a code point.
fn character(cx: &mut Context, value: &Value) -> Result<char> {
    Ok(match value.as_string() {
        Some(text) => text.to_text(cx)?.chars().next().unwrap_or_default(),
        None => {
            char::from_u32(value.to::<Int>(cx)?.0 as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
    })
}
