//! BigInt arithmetic and conversions: the errors and limits, and the choice of method by the operands' size.
#![allow(clippy::wrong_self_convention, reason = "they have the specification's names")]

mod digits;
mod direct;
mod steps;

use crate::bytecode::{BinaryOp, UnaryOp};
use crate::value::{BigInt, Str, Units, Value, numeral};
use crate::vm::{Hint, JsResult, Vm};
use std::cmp::Ordering;

/// The largest BigInt. One pass over its digits cannot be interrupted, and at this size takes 10 to 30 ms.
pub const MAX_BITS: u64 = 1 << 27;
/// An operation in `steps` needs up to this many times the size of its operands, for copies and partial results.
const SCRATCH_FACTOR: u64 = 6;
/// An operator on BigInts of this many digits is too quick and too small to need a look at the limits.
const SHORT_DIGITS: usize = 16;
/// With both factors, or the divisor and the quotient, longer than this, `num_bigint` has quicker methods than ours.
const SCHOOLBOOK_DIGITS: usize = 64;
/// Text of this length is read without `num_bigint`.
const SHORT_TEXT: usize = 512;

/// Whether to multiply or divide numbers with these counts of digits by the schoolbook method. It must be the quickest,
/// and, since it cannot be interrupted, take no longer than one pass over the largest BigInt.
fn suits_schoolbook(one: usize, other: usize) -> bool {
    one.min(other) <= SCHOOLBOOK_DIGITS && (one * other) as u64 <= MAX_BITS / 64
}

impl Vm {
    /// Checks that a BigInt of this size may be made, with room for so many copies of it.
    pub fn reserve_bits(&mut self, bits: u64, copies: u64) -> JsResult<()> {
        if bits > MAX_BITS {
            return Err(self.range_error("Maximum BigInt size exceeded"));
        }
        self.work((bits / 8) as usize)?;
        Ok(self.heap.reserve((bits / 8 * copies) as usize)?)
    }

    /// An operator for a handler to use. `None` unless the work is short and cannot throw.
    #[inline(always)]
    pub(in crate::vm) fn short_bigint_binary(
        &mut self,
        op: BinaryOp,
        left: BigInt,
        right: BigInt,
    ) -> Option<BigInt> {
        if let Some(result) = direct::on_single_digits(self, op, left, right) {
            return Some(result);
        }
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        if left.digits().len().max(right.digits().len()) > SHORT_DIGITS
            || (is_shift && direct::left_shift(op, right) > SHORT_DIGITS as i64 * 64)
        {
            return None;
        }
        direct::binary(self, op, left, right)
    }

    pub(in crate::vm) fn bigint_binary(
        &mut self,
        op: BinaryOp,
        left: BigInt,
        right: BigInt,
    ) -> JsResult<BigInt> {
        let (left_length, right_length) = (left.digits().len(), right.digits().len());
        let negative = left.is_negative() != right.is_negative();
        match op {
            BinaryOp::Mul if !suits_schoolbook(left_length, right_length) => {
                self.reserve_bits(left.bits() + right.bits(), SCRATCH_FACTOR)?;
                let (left, right) = (steps::copy(self, left)?, steps::copy(self, right)?);
                let product = steps::multiply(self, &left, &right)?;
                return Ok(BigInt::from_biguint(self, negative, &product));
            }
            BinaryOp::Mul => self.reserve_bits(left.bits() + right.bits(), 1)?,
            BinaryOp::Div | BinaryOp::Rem if right.is_zero() => {
                return Err(self.range_error("Division by zero"));
            }
            BinaryOp::Div | BinaryOp::Rem
                if !suits_schoolbook(left_length.saturating_sub(right_length), right_length) =>
            {
                self.reserve_bits(left.bits(), SCRATCH_FACTOR)?;
                let (dividend, divisor) = (steps::copy(self, left)?, steps::copy(self, right)?);
                let (quotient, remainder) = steps::divide(self, &dividend, &divisor)?;
                return Ok(match op {
                    BinaryOp::Div => BigInt::from_biguint(self, negative, &quotient),
                    _ => BigInt::from_biguint(self, left.is_negative(), &remainder),
                });
            }
            BinaryOp::Div | BinaryOp::Rem => self.reserve_bits(left.bits(), 3)?,
            BinaryOp::Pow => return self.bigint_power(left, right),
            BinaryOp::Shl | BinaryOp::Shr if left.is_zero() => {}
            BinaryOp::Shl | BinaryOp::Shr => {
                let growth = direct::left_shift(op, right).max(0) as u64;
                self.reserve_bits(left.bits() + growth, 1)?;
            }
            _ => self.reserve_bits(left.bits().max(right.bits()), 2)?,
        }
        direct::binary(self, op, left, right)
            .ok_or_else(|| self.type_error("BigInts have no unsigned right shift, use >> instead"))
    }

    /// The subtraction or addition that `-`, `~`, `++` or `--` amounts to.
    #[inline]
    pub(in crate::vm) fn bigint_unary_as_binary(
        &mut self,
        op: UnaryOp,
        operand: BigInt,
    ) -> (BinaryOp, BigInt, BigInt) {
        match op {
            UnaryOp::Negate => (BinaryOp::Sub, BigInt::from_i128(self, 0), operand),
            UnaryOp::BitNot => (BinaryOp::Sub, BigInt::from_i128(self, -1), operand),
            UnaryOp::Increment => (BinaryOp::Add, operand, BigInt::from_i128(self, 1)),
            _ => (BinaryOp::Sub, operand, BigInt::from_i128(self, 1)),
        }
    }

    fn bigint_power(&mut self, base: BigInt, exponent: BigInt) -> JsResult<BigInt> {
        if exponent.is_negative() {
            return Err(self.range_error("Exponent must be non-negative"));
        }
        let negative = base.is_negative() && exponent.wrapped() % 2 == 1;
        if base.bits() <= 1 && !exponent.is_zero() {
            return Ok(BigInt::new(self, negative, base.digits()));
        }
        let exponent = exponent.as_digit().and_then(|it| it.try_into().ok()).unwrap_or(u32::MAX);
        let base_bits = match *base.digits() {
            [digit] => match u128::from(digit).checked_pow(exponent) {
                Some(power) => return Ok(BigInt::from_magnitude(self, negative, power)),
                None => (digit as f64).log2(),
            },
            _ => base.bits() as f64,
        };
        self.reserve_bits((base_bits * f64::from(exponent.max(1))) as u64, SCRATCH_FACTOR)?;
        let base = steps::copy(self, base)?;
        let power = steps::power(self, &base, exponent)?;
        Ok(BigInt::from_biguint(self, negative, &power))
    }

    /// <https://tc39.es/ecma262/#sec-bigint.asintn> and <https://tc39.es/ecma262/#sec-bigint.asuintn>
    pub fn wrap_bigint(&mut self, bigint: BigInt, bits: u64, signed: bool) -> JsResult<BigInt> {
        if (1..=64).contains(&bits) {
            let (high, spare) = (bigint.wrapped() << (64 - bits), 64 - bits);
            let low = if signed { (high as i64 >> spare).into() } else { (high >> spare).into() };
            return Ok(BigInt::from_i128(self, low));
        } else if bigint.bits() < bits && (signed || !bigint.is_negative()) {
            return Ok(bigint);
        }
        self.reserve_bits(bits, 2)?;
        Ok(direct::wrap(self, bigint, bits, signed))
    }

    /// Compares with any primitive.
    pub(in crate::vm) fn order_bigint(
        &mut self,
        left: BigInt,
        right: Value,
    ) -> JsResult<Option<Ordering>> {
        if let Some(right) = right.as_bigint() {
            return Ok(Some(left.compare(right)));
        } else if right.is_string() {
            let text = self.to_string(right)?;
            return Ok(self.parse_bigint(text.units())?.map(|right| left.compare(right)));
        }
        let right = self.to_number(right)?;
        // Rounding keeps order, so only a tie needs more. Then the number is an integer or infinite.
        Ok(match left.to_f64().partial_cmp(&right) {
            Some(Ordering::Equal) => match BigInt::from_f64(self, right) {
                Some(right) => Some(left.compare(right)),
                None => 0.0.partial_cmp(&right),
            },
            order => order,
        })
    }

    /// StringToBigInt.
    fn parse_bigint(&mut self, text: Units<'_>) -> JsResult<Option<BigInt>> {
        self.work(text.len())?;
        let text = numeral::trim(text, &self.stop)?;
        let (negative, (radix, digits)) = match numeral::split_sign(text) {
            _ if text.is_empty() => return Ok(Some(BigInt::from_i128(self, 0))),
            (-1.0, digits) => (true, (10, digits)),
            (_, digits) => (false, numeral::split_radix(text).unwrap_or((10, digits))),
        };
        let significant = numeral::significant_digits(digits, 0, radix, &self.stop)?;
        if digits.is_empty() || significant.end < digits.len() {
            return Ok(None);
        }
        let digits = digits.slice(significant);
        if digits.len() <= SHORT_TEXT {
            return Ok(Some(direct::parse(self, negative, digits, radix)));
        }
        self.reserve_bits((digits.len() as f64 * f64::from(radix).log2()) as u64, SCRATCH_FACTOR)?;
        self.heap.reserve(digits.len())?;
        let mut bytes = Vec::with_capacity(digits.len());
        self.stop.pace(digits.len(), |part| {
            bytes.extend(digits.slice(part).iter().map(|unit| unit as u8))
        })?;
        let magnitude = steps::parse(self, &bytes, radix)?;
        Ok(Some(BigInt::from_biguint(self, negative, &magnitude)))
    }

    pub fn bigint_to_string(&mut self, bigint: BigInt, radix: u32) -> JsResult<Str> {
        if let Some(digit) = bigint.as_digit().filter(|_| radix == 10 && !bigint.is_negative()) {
            return self.new_string(Units::Latin1(itoa::Buffer::new().format(digit).as_bytes()));
        }
        let length = (bigint.bits() as f64 / f64::from(radix).log2()) as usize + 2;
        self.check_string_length(length + (bigint.bits() / 8 * (SCRATCH_FACTOR / 2 + 1)) as usize)?;
        let mut text = Vec::with_capacity(length);
        text.extend(bigint.is_negative().then_some(b'-'));
        let magnitude = steps::copy(self, bigint)?;
        steps::print(self, &magnitude, radix, length, &mut text)?;
        self.new_string(Units::Latin1(&text))
    }

    /// <https://tc39.es/ecma262/#sec-tobigint>
    pub fn to_bigint(&mut self, value: Value) -> JsResult<BigInt> {
        let value = self.to_primitive(value, Hint::Number)?;
        if let Some(bigint) = value.as_bigint() {
            return Ok(bigint);
        }
        let parsed = match value.as_raw_string() {
            Some(text) => {
                let text = text.flatten(self)?;
                self.parse_bigint(text.units())?
            }
            None => value.as_boolean().map(|boolean| BigInt::from_i128(self, boolean.into())),
        };
        parsed.ok_or_else(|| {
            let message = format!("Cannot convert {} to a BigInt", self.show(value));
            if value.is_string() { self.syntax_error(message) } else { self.type_error(message) }
        })
    }
}
