//! C's format strings.

use super::{Int, Long};
use crate::sys::{self, Number};
use cairn::{Context, Error, Result, Value};
use cairn_host::shell::Text;

/// The most that a width or a precision may be.
const MAX_WIDTH: i64 = 1 << 20;
const FLAGS: &str = "#0-+ '";

struct Formatter<'a> {
    /// What is left of the template.
    rest: &'a str,
    arguments: std::slice::Iter<'a, Value>,
}

pub fn format(cx: &mut Context, arguments: &[Value]) -> Result<Text> {
    let mut text = Text::default();
    let Some((template, arguments)) = arguments.split_first() else { return Ok(text) };
    let template = Text::of(cx, template)?;
    let mut formatter = Formatter { rest: &template, arguments: arguments.iter() };
    loop {
        text.push(cx, formatter.take(|letter| letter != '%'))?;
        if !formatter.skip('%') {
            return Ok(text);
        }
        formatter.conversion(cx, &mut text)?;
        cx.check_limits()?;
    }
}

fn invalid() -> Error {
    Error::type_error("invalid conversion specifier in format string")
}

impl<'a> Formatter<'a> {
    fn take(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start_matches(is_wanted);
        let taken = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        taken
    }

    /// Returns whether it was next.
    fn skip(&mut self, letter: char) -> bool {
        self.rest.strip_prefix(letter).map(|rest| self.rest = rest).is_some()
    }

    fn argument(&mut self) -> Result<&Value> {
        self.arguments
            .next()
            .ok_or_else(|| Error::reference_error("missing argument for conversion specifier"))
    }

    /// A width or a precision.
    fn size(&mut self, cx: &mut Context) -> Result<i64> {
        let size = match self.take(|letter| letter.is_ascii_digit()) {
            "" if self.skip('*') => self.argument()?.to::<Int>(cx)?.0.into(),
            "" => 0,
            digits => digits.parse().unwrap_or(i64::MAX),
        };
        if size.abs() > MAX_WIDTH {
            return Err(Error::range_error(format!("a width or precision is over {MAX_WIDTH}")));
        }
        Ok(size)
    }

    /// What follows a `%`.
    fn conversion(&mut self, cx: &mut Context, text: &mut Text) -> Result<()> {
        let given = self.take(|letter| FLAGS.contains(letter));
        let mut flags: String = FLAGS.chars().filter(|&flag| given.contains(flag)).collect();
        let width = self.size(cx)?;
        flags.extend((width < 0).then_some('-'));
        let precision = self.skip('.').then(|| self.size(cx)).transpose()?;
        let (width, precision) = (width.unsigned_abs() as usize, precision.filter(|&it| it >= 0));
        let is_long = !self.take(|letter| letter == 'l').is_empty();
        let conversion = self.rest.chars().next().ok_or_else(invalid)?;
        self.skip(conversion);
        let number = match conversion {
            '%' => return text.push(cx, "%"),
            'c' => {
                let letter = character(cx, self.argument()?)?;
                return text.push(cx, letter.encode_utf8(&mut [0; 4]));
            }
            's' => {
                // C counts bytes.
                let whole = Text::of(cx, self.argument()?)?;
                let end = whole.floor_char_boundary(precision.map_or(usize::MAX, |it| it as usize));
                let (word, padding) = (&whole[..end], &*" ".repeat(width.saturating_sub(end)));
                let parts = if flags.contains('-') { [word, padding] } else { [padding, word] };
                return parts.into_iter().try_for_each(|part| text.push(cx, part));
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
                Number::Float(self.argument()?.to_number(cx)?)
            }
            _ => return Err(invalid()),
        };
        flags.extend((width > 0).then(|| width.to_string()));
        flags.extend(precision.map(|precision| format!(".{precision}")));
        text.push(cx, &sys::format_number(&flags, conversion, number).ok_or_else(invalid)?)
    }
}

/// A string's first character, or that of a code point.
fn character(cx: &mut Context, value: &Value) -> Result<char> {
    Ok(match value.as_string() {
        Some(text) => text.slice(cx, 0..2)?.to_text(cx)?.chars().next().unwrap_or_default(),
        None => {
            char::from_u32(value.to::<Int>(cx)?.0 as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
    })
}
