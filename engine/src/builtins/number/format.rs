//! Numbers as text: to a precision, in another radix, and for people.

use num_bigint::BigUint;
use num_traits::FromPrimitive;

/// No double has more significant digits.
const EXACT_DIGITS: usize = 767;

/// A magnitude as `d.ddd` times ten to the `exponent`.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    /// From a magnitude in decimal notation, with or without an exponent. Zeros at its end are dropped.
    fn parse(text: &str) -> Decimal {
        let (mantissa, exponent) =
            text.split_at(text.bytes().position(|byte| byte == b'e').unwrap_or(text.len()));
        let exponent = exponent.get(1..).and_then(|exponent| exponent.parse().ok()).unwrap_or(0);
        let point = mantissa.bytes().position(|byte| byte == b'.').unwrap_or(mantissa.len());
        let all = mantissa.bytes().filter(u8::is_ascii_digit);
        let Some(zeros) = all.clone().position(|digit| digit != b'0') else {
            return Decimal { digits: "0".into(), exponent: 0 };
        };
        let mut digits = String::with_capacity(mantissa.len());
        digits.extend(all.skip(zeros).map(char::from));
        digits.truncate(digits.trim_end_matches('0').len());
        Decimal { digits, exponent: exponent + point as i32 - zeros as i32 - 1 }
    }

    /// The fewest digits that identify the number.
    fn shortest(number: f64) -> Decimal {
        Decimal::parse(ryu_js::Buffer::new().format_finite(number.abs()))
    }

    /// The fewest digits round as the exact ones do, unless they look like a tie, or more are wanted than a double
    /// always has. Then one more digit shows whether there can be a tie, and all of them whether there is: the standard
    /// library would round it to even, and JavaScript rounds it away from zero.
    fn nearest(number: f64, count: usize) -> Decimal {
        let shortest = Decimal::shortest(number);
        let is_sure = count <= f64::DIGITS as usize
            && !number.is_subnormal()
            && shortest.digits.get(count..) != Some("5");
        let with_decimals = |decimals| Decimal::parse(&format!("{:.*e}", decimals, number.abs()));
        let decimal = if is_sure { shortest } else { with_decimals(count) };
        let may_be_tie = decimal.digits.get(count..) == Some("5");
        if may_be_tie { with_decimals(EXACT_DIGITS) } else { decimal }.round(count)
    }

    /// To `count` digits, with a half rounded up. With none, it may round up to one.
    fn round(mut self, count: usize) -> Decimal {
        let rounds_up = self.digits.as_bytes().get(count).is_some_and(|&digit| digit >= b'5');
        self.digits.truncate(count);
        if rounds_up {
            self.digits.truncate(self.digits.trim_end_matches('9').len());
            let last = self.digits.pop().unwrap_or_else(|| {
                self.exponent += 1;
                '0'
            });
            self.digits.push(char::from(last as u8 + 1));
        }
        self.digits.extend(std::iter::repeat_n('0', count.saturating_sub(self.digits.len())));
        self
    }

    fn exponential(&self) -> String {
        let (first, rest) = self.digits.split_at(1);
        let (point, mark) =
            (if rest.is_empty() { "" } else { "." }, if self.exponent < 0 { "e" } else { "e+" });
        [first, point, rest, mark, itoa::Buffer::new().format(self.exponent)].concat()
    }

    /// The digits before and after the point.
    fn positional(&self) -> (String, String) {
        let Ok(whole) = usize::try_from(self.exponent).map(|exponent| exponent + 1) else {
            return ("0".into(), "0".repeat((-1 - self.exponent) as usize) + &self.digits);
        };
        let (before, after) = self.digits.split_at(whole.min(self.digits.len()));
        (format!("{before:0<whole$}"), after.into())
    }
}

fn join(negative: bool, whole: &str, fraction: &str) -> String {
    [if negative { "-" } else { "" }, whole, if fraction.is_empty() { "" } else { "." }, fraction]
        .concat()
}

/// A finite number, with so many decimals or else as many as it takes.
pub fn exponential(number: f64, decimals: Option<usize>) -> String {
    let decimal = match decimals {
        Some(decimals) => Decimal::nearest(number, decimals + 1),
        None => Decimal::shortest(number),
    };
    join(number < 0.0, &decimal.exponential(), "")
}

/// A finite number, with so many significant digits.
pub fn with_precision(number: f64, precision: usize) -> String {
    let decimal = Decimal::nearest(number, precision);
    if !(-6..precision as i32).contains(&decimal.exponent) {
        return join(number < 0.0, &decimal.exponential(), "");
    }
    let (whole, fraction) = decimal.positional();
    join(number < 0.0, &whole, &fraction)
}

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

pub fn whole_in_radix(mut rest: u32, radix: u32, buffer: &mut [u8; 32]) -> &[u8] {
    let mut start = buffer.len();
    loop {
        start -= 1;
        (buffer[start], rest) = (DIGITS[(rest % radix) as usize], rest / radix);
        if rest == 0 {
            return &buffer[start..];
        }
    }
}

/// A finite number, with as many fractional digits as tell it from its neighbours.
pub fn in_radix(number: f64, radix: u32) -> Vec<u8> {
    let (magnitude, mut digits) = (number.abs(), Vec::with_capacity(16));
    if magnitude < u64::MAX as f64 {
        let quotients = std::iter::successors(Some(magnitude as u64), |rest| {
            Some(rest / u64::from(radix)).filter(|&quotient| quotient > 0)
        });
        digits.extend(quotients.map(|rest| (rest % u64::from(radix)) as u8));
        digits.reverse();
    } else {
        digits = BigUint::from_f64(magnitude).unwrap_or_default().to_radix_be(radix);
    }
    let point = digits.len();
    push_fraction(&mut digits, magnitude, radix);
    for digit in &mut digits {
        *digit = DIGITS[usize::from(*digit)];
    }
    if digits.len() > point {
        digits.insert(point, b'.');
    }
    if number < 0.0 {
        digits.insert(0, b'-');
    }
    digits
}

/// Stops once the digits, or the digits with the last one raised, are nearer to `magnitude` than
/// to any other double.
fn push_fraction(digits: &mut Vec<u8>, magnitude: f64, radix: u32) {
    let (mut rest, point) = (magnitude.fract(), digits.len());
    let mut tolerance = ((magnitude.next_up() - magnitude) / 2.0).max(f64::from_bits(1));
    while rest >= tolerance {
        let scaled = rest * f64::from(radix);
        (rest, tolerance) = (scaled - f64::from(scaled as u8), tolerance * f64::from(radix));
        digits.push(scaled as u8);
        let is_nearer_above = rest > 0.5 || (rest == 0.5 && scaled as u8 % 2 == 1);
        if is_nearer_above && rest + tolerance > 1.0 {
            // The carry stays in the fraction: a whole number is a double of its own.
            while digits.len() > point + 1 && digits.last() == Some(&(radix as u8 - 1)) {
                digits.pop();
            }
            digits.last_mut().into_iter().for_each(|last| *last = (*last + 1).min(radix as u8 - 1));
            return;
        }
    }
}
