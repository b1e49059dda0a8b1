//! Exact decimal numbers, and ECMA-402's ways of rounding them. Unlike ICU4X's, they can be as long as any BigInt.

use icu_plurals::{PluralOperands, RawPluralOperands};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

crate::words! {
    pub enum RoundingMode {
        Ceil = "ceil",
        Floor = "floor",
        Expand = "expand",
        Trunc = "trunc",
        HalfCeil = "halfCeil",
        HalfFloor = "halfFloor",
        HalfExpand = "halfExpand",
        HalfTrunc = "halfTrunc",
        HalfEven = "halfEven",
    }

    pub enum RoundingPriority {
        Auto = "auto",
        MorePrecision = "morePrecision",
        LessPrecision = "lessPrecision",
    }

    pub enum TrailingZeros {
        Auto = "auto",
        StripIfInteger = "stripIfInteger",
    }
}

/// <https://tc39.es/ecma402/#intl-mathematical-value>
#[derive(Clone)]
pub enum Number {
    Nan,
    Infinity { is_negative: bool },
    Finite(Decimal),
}

impl From<f64> for Number {
    fn from(number: f64) -> Number {
        let is_negative = number.is_sign_negative();
        if number.is_nan() {
            Number::Nan
        } else if number.is_infinite() {
            Number::Infinity { is_negative }
        } else {
            let decimal = Decimal::parse(ryu_js::Buffer::new().format_finite(number.abs()));
            Number::Finite(Decimal { is_negative, ..decimal })
        }
    }
}

#[derive(Clone, Default)]
pub struct Decimal {
    pub(crate) is_negative: bool,
    /// From 0 to 9, with no zero at either end.
    digits: Vec<u8>,
    /// The power of ten of the first digit.
    magnitude: i64,
    /// How many digits to show after the point, once it has been rounded.
    pub(super) fraction_length: i64,
}

impl Decimal {
    /// Takes a well-formed numeral such as `-12.5e3`.
    pub fn parse(numeral: &str) -> Decimal {
        let (mut digits, mut whole, mut is_fraction, mut exponent) = (Vec::new(), 0, false, 0);
        digits.reserve(numeral.len());
        for (index, byte) in numeral.bytes().enumerate() {
            match byte {
                b'0' if digits.is_empty() => whole -= i64::from(is_fraction),
                b'0'..=b'9' => {
                    digits.push(byte - b'0');
                    whole += i64::from(!is_fraction);
                }
                b'.' => is_fraction = true,
                b'e' | b'E' => {
                    exponent = numeral[index + 1..].parse::<i32>().unwrap_or(0).into();
                    break;
                }
                _ => {}
            }
        }
        let (is_negative, magnitude) = (numeral.starts_with('-'), whole - 1 + exponent);
        let mut decimal = Decimal { is_negative, digits, magnitude, fraction_length: 0 };
        decimal.trim();
        decimal
    }

    fn trim(&mut self) {
        let leading = self.digits.iter().take_while(|&&digit| digit == 0).count();
        self.digits.drain(..leading);
        while self.digits.pop_if(|digit| *digit == 0).is_some() {}
        self.magnitude = if self.is_zero() { 0 } else { self.magnitude - leading as i64 };
    }

    pub(super) fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    pub(super) fn magnitude(&self) -> i64 {
        self.magnitude
    }

    /// The power of ten of the last digit that is not zero.
    fn last_position(&self) -> i64 {
        self.magnitude + 1 - self.digits.len().max(1) as i64
    }

    pub(super) fn digit(&self, position: i64) -> u8 {
        let index = usize::try_from(self.magnitude - position).ok();
        index.and_then(|index| self.digits.get(index).copied()).unwrap_or(0)
    }

    /// The number that the digits from `high` down to `low` spell.
    fn slice(&self, high: i64, low: i64) -> u64 {
        (low..=high).rev().fold(0, |sum, position| sum * 10 + u64::from(self.digit(position)))
    }

    /// Multiplies by a power of ten.
    pub(super) fn shift(&mut self, power: i64) {
        if !self.is_zero() {
            self.magnitude += power;
        }
    }

    /// Rounds to a multiple of `increment` times ten to the power `position`.
    fn round_at(&mut self, position: i64, increment: u16, mode: RoundingMode) {
        // Twice any increment divides 100,000, so this many digits decide both the remainder and its parity.
        const DECIDING: i64 = 5;
        let (increment, last) = (u64::from(increment), self.last_position());
        let low = self.slice(position + DECIDING - 1, position);
        let remainder = low % increment;
        if self.is_zero() || remainder == 0 && last >= position {
            return;
        }
        let tenths = remainder * 10 + u64::from(self.digit(position - 1));
        let half =
            tenths.cmp(&(increment * 5)).then((position - 1).cmp(&last).max(Ordering::Equal));
        let expands = match mode {
            RoundingMode::Ceil => !self.is_negative,
            RoundingMode::Floor => self.is_negative,
            RoundingMode::Expand => true,
            RoundingMode::Trunc => false,
            _ if half.is_ne() => half.is_gt(),
            RoundingMode::HalfCeil => !self.is_negative,
            RoundingMode::HalfFloor => self.is_negative,
            RoundingMode::HalfExpand => true,
            RoundingMode::HalfTrunc => false,
            RoundingMode::HalfEven => low / increment % 2 == 1,
        };
        // The digits above those that decide are kept, and the rest are added back.
        let kept = (self.magnitude + 1 - position - DECIDING).max(0) as usize;
        self.digits.resize(kept, 0);
        self.digits.resize(kept + DECIDING as usize, 0);
        let mut carry = low - remainder + if expands { increment } else { 0 };
        for digit in self.digits.iter_mut().rev() {
            carry += u64::from(*digit);
            (*digit, carry) = ((carry % 10) as u8, carry / 10);
        }
        if carry > 0 {
            self.digits.insert(0, carry as u8);
        }
        self.magnitude = position + self.digits.len() as i64 - 1;
        self.trim();
    }

    /// What plural rules see of it, if it is shown with `exponent` in compact notation.
    pub(crate) fn operands(&self, exponent: i64) -> PluralOperands {
        // No rule looks at more digits than this, and they fit in 64 bits.
        const MOST: i64 = 17;
        let shown = (self.fraction_length - exponent).clamp(0, MOST);
        let needed = (-self.last_position() - exponent).clamp(0, shown);
        let overflow =
            if self.magnitude + exponent > MOST { 10u64.pow(MOST as u32 + 1) } else { 0 };
        PluralOperands::from(RawPluralOperands {
            i: overflow + self.slice(self.magnitude.min(MOST - exponent), -exponent),
            v: shown as usize,
            w: needed as usize,
            f: self.slice(-1 - exponent, -shown - exponent),
            t: self.slice(-1 - exponent, -needed - exponent),
            c: exponent.max(0) as usize,
        })
    }
}

/// The least and the most.
pub type Bounds = (u8, u8);

/// What <https://tc39.es/ecma402/#sec-setnumberformatdigitoptions> resolves.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digits {
    pub minimum_integer: u8,
    /// At least one of these two is there. If both are, the priority chooses.
    pub fraction: Option<Bounds>,
    pub significant: Option<Bounds>,
    pub priority: RoundingPriority,
    pub increment: u16,
    pub mode: RoundingMode,
    pub trailing_zeros: TrailingZeros,
}

impl Digits {
    pub const DEFAULT: Digits = Digits {
        minimum_integer: 1,
        fraction: Some((0, 3)),
        significant: None,
        priority: RoundingPriority::Auto,
        increment: 1,
        mode: RoundingMode::HalfExpand,
        trailing_zeros: TrailingZeros::Auto,
    };

    /// <https://tc39.es/ecma402/#sec-formatnumberstring>
    pub(crate) fn round(&self, mut number: Decimal) -> Decimal {
        let by_significance = |mut number: Decimal, (least, most): Bounds| {
            number.round_at(number.magnitude + 1 - i64::from(most), 1, self.mode);
            number.fraction_length = i64::from(least) - 1 - number.magnitude;
            number
        };
        let by_fraction = |mut number: Decimal, (least, most): Bounds| {
            number.round_at(-i64::from(most), self.increment, self.mode);
            number.fraction_length = least.into();
            number
        };
        number = match (self.significant, self.fraction) {
            (Some(significant), Some(fraction)) => {
                let rounded = by_significance(number.clone(), significant);
                let position = rounded.magnitude + 1 - i64::from(significant.1);
                let is_more_precise = position <= -i64::from(fraction.1);
                match is_more_precise == (self.priority == RoundingPriority::MorePrecision) {
                    true => rounded,
                    false => by_fraction(number, fraction),
                }
            }
            (Some(significant), None) => by_significance(number, significant),
            (None, fraction) => by_fraction(number, fraction.unwrap_or_default()),
        };
        let needed = (-number.last_position()).max(0);
        let is_stripped = needed == 0 && self.trailing_zeros == TrailingZeros::StripIfInteger;
        number.fraction_length = if is_stripped { 0 } else { number.fraction_length.max(needed) };
        number
    }
}
