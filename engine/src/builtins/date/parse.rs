//! Reading dates: the standard format, and failing that the looser spellings that browsers take.

use super::calendar::{MINUTE, MONTHS, clip, compose};
use super::zone;
use crate::builtins::prelude::*;
use crate::value::number::is_whitespace;

/// No date is nearly this long.
const MAX_LENGTH: usize = 4096;

/// With their hours ahead of UTC.
const ZONES: [(&str, i64); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

/// <https://tc39.es/ecma262/#sec-date.parse>
pub fn parse(vm: &mut Vm, text: Str) -> f64 {
    if text.len() > MAX_LENGTH {
        return f64::NAN;
    }
    let simplify = |unit: u16| {
        if is_whitespace(unit) { b' ' } else { (unit.min(0xFF) as u8).to_ascii_lowercase() }
    };
    let text: Vec<u8> = text.units().iter().map(simplify).collect();
    let Some(parsed) =
        standard(Reader(&text)).or_else(|| loose(Reader(&text))).filter(Parsed::is_valid)
    else {
        return f64::NAN;
    };
    let ([year, month, day], [hour, minute, second, millisecond]) = (parsed.date, parsed.clock);
    let time = compose(
        [year, month - 1, day, hour, minute, second, millisecond].map(|field| field as f64),
    );
    clip(
        parsed
            .offset
            .map_or_else(|| zone::to_utc(vm, time), |minutes| time - (minutes * MINUTE) as f64),
    )
}

struct Parsed {
    /// The year, the month from 1, and the day.
    date: [i64; 3],
    clock: [i64; 4],
    /// In minutes, or `None` for local time.
    offset: Option<i64>,
}

impl Parsed {
    /// As in browsers, 30 February is a day in March.
    fn is_valid(&self) -> bool {
        matches!(self.date, [_, 1..=12, 1..=31])
            && matches!(self.clock, [..24, ..60, ..60, _] | [24, 0, 0, 0])
    }
}

/// What is left of the text, in lower case.
#[derive(Clone, Copy)]
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn eat(&mut self, expected: u8) -> bool {
        self.0.strip_prefix(&[expected]).map(|rest| self.0 = rest).is_some()
    }

    fn sign(&mut self) -> Option<i64> {
        if self.eat(b'-') { Some(-1) } else { self.eat(b'+').then_some(1) }
    }

    fn take_while(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take_while(|unit| test(unit)).count());
        taken
    }

    /// With how many digits it has. A huge one saturates.
    fn number(&mut self) -> Option<(i64, usize)> {
        let digits = self.take_while(u8::is_ascii_digit);
        let value = digits
            .iter()
            .fold(0, |value, digit| (value * 10 + i64::from(digit - b'0')).min(i32::MAX.into()));
        (!digits.is_empty()).then_some((value, digits.len()))
    }

    fn digits(&mut self, count: usize) -> Option<i64> {
        self.number().filter(|number| number.1 == count).map(|number| number.0)
    }

    /// The digits after a decimal point.
    fn milliseconds(&mut self) -> Option<i64> {
        let digits = self.take_while(u8::is_ascii_digit);
        let (value, count) = Reader(&digits[..digits.len().min(3)]).number()?;
        Some(value * 10_i64.pow(3 - count as u32))
    }

    /// `hh`, `hhmm` or `hh:mm`, in minutes.
    fn offset(&mut self) -> Option<i64> {
        match self.number()? {
            (hours, _) if self.eat(b':') => {
                Some(hours * 60 + self.number().map_or(0, |minutes| minutes.0))
            }
            (hours, ..=2) => Some(hours * 60),
            (both, ..=4) => Some(both / 100 * 60 + both % 100),
            _ => None,
        }
    }
}

/// <https://tc39.es/ecma262/#sec-date-time-string-format>
fn standard(mut text: Reader<'_>) -> Option<Parsed> {
    let year = match text.sign() {
        Some(sign) => sign * text.digits(6).filter(|&year| (sign, year) != (-1, 0))?,
        None => text.digits(4)?,
    };
    let mut part =
        |separator, default| if text.eat(separator) { text.digits(2) } else { Some(default) };
    let date = [year, part(b'-', 1)?, part(b'-', 1)?];
    if text.0.is_empty() {
        return Some(Parsed { date, clock: [0; 4], offset: Some(0) });
    }
    let mut part = |separator| text.eat(separator).then(|| text.digits(2)).flatten();
    let mut clock = [part(b't')?, part(b':')?, 0, 0];
    if text.eat(b':') {
        clock[2] = text.digits(2)?;
        if text.eat(b'.') {
            clock[3] = text.milliseconds()?;
        }
    }
    let offset = match text.sign() {
        Some(sign) => match text.number()? {
            (both, 4) if both < 2400 && both % 100 < 60 => {
                Some(sign * (both / 100 * 60 + both % 100))
            }
            (hours @ ..24, 2) if text.eat(b':') => {
                Some(sign * (hours * 60 + text.digits(2).filter(|&m| m < 60)?))
            }
            _ => return None,
        },
        None => text.eat(b'z').then_some(0),
    };
    text.0.is_empty().then_some(Parsed { date, clock, offset })
}

/// The pieces of a loosely spelled date, which may come in nearly any order.
#[derive(Default)]
struct Pieces {
    /// Those that are not part of the clock or the offset.
    numbers: Vec<i64>,
    named_month: Option<i64>,
    clock: Option<[i64; 4]>,
    offset: Option<i64>,
}

fn loose(mut text: Reader<'_>) -> Option<Parsed> {
    let mut pieces = Pieces::default();
    // A year with a sign belongs to the standard format alone.
    if text.0.starts_with(b"-000000") {
        return None;
    }
    while let Some(&first) = text.0.first() {
        match first {
            b'0'..=b'9' => pieces.read_number(&mut text)?,
            b'a'..=b'z' | 0x80.. => pieces.read_word(&mut text)?,
            b'+' | b'-' if pieces.clock.is_some() || pieces.offset == Some(0) => {
                pieces.offset = Some(text.sign()? * text.offset()?);
            }
            // This is how `toString` writes a year before 1 BC.
            b'-' if pieces.named_month.is_some()
                && pieces.numbers.len() == 1
                && Reader(&text.0[1..]).number()?.1 >= 4 =>
            {
                pieces.numbers.push(text.sign()? * text.number()?.0);
            }
            b'(' => skip_comment(&mut text),
            b'+' | b'-' | b')' if !pieces.numbers.is_empty() => return None,
            _ => text.0 = &text.0[1..],
        }
    }
    pieces.assemble()
}

fn skip_comment(text: &mut Reader<'_>) {
    let mut depth = 0;
    while let Some(&unit) = text.0.split_off_first() {
        match unit {
            b'(' => depth += 1,
            b')' if depth == 1 => return,
            b')' => depth -= 1,
            _ => {}
        }
    }
}

impl Pieces {
    fn read_number(&mut self, text: &mut Reader<'_>) -> Option<()> {
        let (number, _) = text.number()?;
        if !text.eat(b':') {
            text.eat(b'-');
            self.numbers.push(number);
            return Some(());
        }
        let mut clock = [number, text.number().map_or(0, |minute| minute.0), 0, 0];
        if text.eat(b':') {
            clock[2] = text.number().map_or(0, |second| second.0);
            if text.eat(b'.') || text.eat(b':') {
                clock[3] = text.milliseconds()?;
            }
        }
        let ends_well = matches!(text.0, [] | [b' ' | b'+' | b'-' | b'z', ..]);
        (self.clock.replace(clock).is_none() && ends_well).then_some(())
    }

    /// Any word may come before the first number, which lets the weekday through.
    fn read_word(&mut self, text: &mut Reader<'_>) -> Option<()> {
        let word = text.take_while(|unit| unit.is_ascii_alphabetic() || !unit.is_ascii());
        let names = |month: &&str| {
            word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(month.as_bytes()))
        };
        let zone = ZONES.iter().find(|zone| zone.0.as_bytes() == word);
        let has_number = !self.numbers.is_empty() || self.clock.is_some();
        if let (b"am" | b"pm", Some([hour, ..])) = (word, &mut self.clock) {
            *hour = (*hour <= 12).then_some(*hour % 12 + if word == b"pm" { 12 } else { 0 })?;
        } else if let Some(month) = MONTHS.iter().position(names) {
            self.named_month = Some(month as i64 + 1);
            text.eat(b'-');
        } else if let Some(&(_, hours)) = zone.filter(|_| has_number) {
            self.offset = Some(hours * 60);
        } else if has_number || text.0.first().is_some_and(u8::is_ascii_digit) {
            return None;
        }
        Some(())
    }

    fn assemble(self) -> Option<Parsed> {
        /// What browsers take when no year is given.
        const DEFAULT_YEAR: i64 = 2001;
        let [year, month, day] = match (self.named_month, &self.numbers[..]) {
            (Some(month), &[day @ 1..=31]) | (None, &[month @ 1..=31, day]) => {
                [DEFAULT_YEAR, month, day]
            }
            (Some(month), &[year]) | (None, &[year, month]) => [year, month, 1],
            (Some(month), &[day @ 1..=31, year] | &[year, day] | &[day @ 1..=31, year, _]) => {
                [year, month, day]
            }
            (None, &[month @ 1..=31]) => [DEFAULT_YEAR, month, 1],
            (None, &[year]) => [year, 1, 1],
            (None, &[month @ 1..=31, day, year] | &[year, month, day]) => [year, month, day],
            _ => return None,
        };
        let year = match year {
            0..50 => year + 2000,
            50..100 => year + 1900,
            _ => year,
        };
        Some(Parsed {
            date: [year, month, day],
            clock: self.clock.unwrap_or_default(),
            offset: self.offset,
        })
    }
}
