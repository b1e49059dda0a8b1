//! Numbers as text: to a precision, in another radix, and for people.

use num_bigint::BigUint;
use num_traits::{FromPrimitive, float::FloatCore};
use std::f64::consts::LOG10_2;

/// No double has more significant digits.
const EXACT_DIGITS: usize = 767;

/// Holds any double's shortest digits with their sign, point and exponent, so that a usual text is allocated once.
const USUAL_LENGTH: usize = 32;

/// A magnitude as `d.ddd` times ten to the `exponent`.
struct Decimal {
    /// In ASCII.
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    /// From a magnitude in decimal notation, with or without an exponent. Zeros at its end are dropped.
    fn parse(text: &str) -> Decimal {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let mantissa = mantissa.as_bytes();
        let is_significant = |byte: &u8| matches!(byte, b'1'..=b'9');
        let mut digits = Vec::with_capacity(USUAL_LENGTH);
        let (Some(first), Some(last)) =
            (mantissa.iter().position(is_significant), mantissa.iter().rposition(is_significant))
        else {
            digits.push(b'0');
            return Decimal { digits, exponent: 0 };
        };
        let point = mantissa.iter().position(|&byte| byte == b'.').unwrap_or(mantissa.len());
        digits.extend_from_slice(&mantissa[first..=last]);
        if (first..last).contains(&point) {
            digits.remove(point - first);
        }
        let shift = point as i32 - first as i32 - i32::from(first < point);
        Decimal { digits, exponent: exponent.parse().unwrap_or(0) + shift }
    }

    /// The fewest digits that identify the number.
    fn shortest(number: f64) -> Decimal {
        Decimal::parse(ryu_js::Buffer::new().format_finite(number.abs()))
    }

    /// To `count` digits, of which there is at least one. A tie rounds away from zero.
    fn nearest(number: f64, count: usize) -> Decimal {
        Decimal::truncated(number, count + 1)
            .unwrap_or_else(|| Decimal::enough_to_round(number, count))
            .round(count)
    }

    /// The first `count` exact digits, or one more. `None` unless 128-bit integers can work them out, as they can for
    /// numbers of everyday sizes.
    fn truncated(number: f64, count: usize) -> Option<Decimal> {
        let (mantissa, twos, _) = number.is_normal().then(|| number.integer_decode())?;
        let leading_bit = f64::from(twos) + f64::from(f64::MANTISSA_DIGITS - 1);
        // The number's decimal exponent is this, or one more.
        let least_exponent = (leading_bit * LOG10_2).floor() as i32;
        let tens = count as i32 - 1 - least_exponent;
        // The digits are those of mantissa * 2^twos * 10^tens, and each ten is a two and a five.
        let (twos, fives) = (i32::from(twos) + tens, 5u64.checked_pow(tens.unsigned_abs())?);
        let scaled = u128::from(mantissa) * u128::from(if tens > 0 { fives } else { 1 });
        let scaled = match u32::try_from(twos) {
            Ok(twos) => scaled.checked_mul(1u128.checked_shl(twos)?)?,
            Err(_) => scaled.checked_shr(twos.unsigned_abs())?,
        };
        let whole = if tens < 0 { scaled / u128::from(fives) } else { scaled };
        let mut digits = Vec::with_capacity(USUAL_LENGTH);
        digits.extend_from_slice(itoa::Buffer::new().format(u64::try_from(whole).ok()?).as_bytes());
        Some(Decimal { exponent: digits.len() as i32 - 1 - tens, digits })
    }

    /// Digits that round to `count` as the exact ones do. The fewest will do, unless they look like a tie, or more are
    /// wanted than a double always has. Then one more digit shows whether there can be a tie, and all of them whether
    /// there is: the standard library would round it to even.
    fn enough_to_round(number: f64, count: usize) -> Decimal {
        let may_be_tie = |decimal: &Decimal| decimal.digits.get(count..) == Some(b"5");
        let shortest = Decimal::shortest(number);
        if count <= f64::DIGITS as usize && !number.is_subnormal() && !may_be_tie(&shortest) {
            return shortest;
        }
        let with_decimals = |decimals| Decimal::parse(&format!("{:.*e}", decimals, number.abs()));
        let decimal = with_decimals(count);
        if may_be_tie(&decimal) { with_decimals(EXACT_DIGITS) } else { decimal }
    }

    /// To `count` digits, with a half rounded up.
    fn round(mut self, count: usize) -> Decimal {
        if self.digits.get(count).is_some_and(|&digit| digit >= b'5') {
            let raised = self.digits[..count].iter().rposition(|&digit| digit != b'9');
            self.digits.truncate(raised.unwrap_or(0) + 1);
            match raised {
                Some(raised) => self.digits[raised] += 1,
                None => (self.digits[0], self.exponent) = (b'1', self.exponent + 1),
            }
        }
        self.digits.resize(count, b'0');
        self
    }

    fn exponential(self) -> Vec<u8> {
        let mut text = with_point(self.digits, 1);
        text.extend_from_slice(if self.exponent < 0 { b"e" } else { b"e+" });
        text.extend_from_slice(itoa::Buffer::new().format(self.exponent).as_bytes());
        text
    }

    /// For digits that reach at least to the units.
    fn positional(mut self) -> Vec<u8> {
        for _ in self.exponent..0 {
            self.digits.insert(0, b'0');
        }
        with_point(self.digits, self.exponent.max(0) as usize + 1)
    }
}

/// Puts a point after the first `whole` digits, if any follow.
fn with_point(mut digits: Vec<u8>, whole: usize) -> Vec<u8> {
    if digits.len() > whole {
        digits.insert(whole, b'.');
    }
    digits
}

fn with_sign_of(number: f64, mut text: Vec<u8>) -> Vec<u8> {
    if number < 0.0 {
        text.insert(0, b'-');
    }
    text
}

/// A finite number, with so many decimals or else as many as it takes.
pub fn exponential(number: f64, decimals: Option<usize>) -> Vec<u8> {
    let decimal = match decimals {
        Some(decimals) => Decimal::nearest(number, decimals + 1),
        None => Decimal::shortest(number),
    };
    with_sign_of(number, decimal.exponential())
}

/// A finite number, with so many significant digits.
pub fn with_precision(number: f64, precision: usize) -> Vec<u8> {
    let decimal = Decimal::nearest(number, precision);
    let is_positional = (-6..precision as i32).contains(&decimal.exponent);
    with_sign_of(number, if is_positional { decimal.positional() } else { decimal.exponential() })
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
    with_sign_of(number, with_point(digits, point))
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
