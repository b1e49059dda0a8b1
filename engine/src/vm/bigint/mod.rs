//! BigInt arithmetic and conversions.
#![forbid(unsafe_code)]
#![allow(clippy::wrong_self_convention, reason = "they have the specification's names")]

mod steps;

use super::{Hint, JsResult, Vm};
use crate::bytecode::BinaryOp;
use crate::value::{BigInt, Record, Str, Units, Value, numeral};
use num_bigint::{BigInt as Integer, Sign};
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use std::cmp::Ordering;

/// One pass over a BigInt cannot be interrupted, and at this size takes some 10 ms.
pub const MAX_BITS: u64 = 1 << 27;
/// An operation that goes by steps holds up to this many times its operands in partial results.
const SCRATCH_FACTOR: u64 = 5;

/// `None` if the result might not fit, or would be an error.
fn on_small(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    let count = || u32::try_from(right).ok().filter(|&count| count < i128::BITS);
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::Div => left.checked_div(right),
        BinaryOp::Rem => left.checked_rem(right),
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::Shl => {
            count().map(|count| left << count).filter(|shifted| shifted >> right == left)
        }
        BinaryOp::Shr => count().map(|count| left >> count),
        _ => None,
    }
}

impl Vm {
    /// Checks that a BigInt of this size may be made.
    pub fn reserve_bits(&mut self, bits: u64) -> JsResult<()> {
        if bits > MAX_BITS {
            return Err(self.range_error("Maximum BigInt size exceeded"));
        }
        self.work((bits / 8) as usize)?;
        Ok(self.heap.reserve((bits / 8) as usize)?)
    }

    /// The same for an operation that may go by steps.
    fn reserve_steps(&mut self, bits: u64) -> JsResult<()> {
        self.reserve_bits(bits)?;
        Ok(self.heap.reserve((bits / 8 * SCRATCH_FACTOR) as usize)?)
    }

    /// `None` unless it can be done in 128 bits.
    #[inline]
    pub(super) fn small_bigint_binary(
        &mut self,
        op: BinaryOp,
        left: &Integer,
        right: &Integer,
    ) -> Option<BigInt> {
        let result = on_small(op, left.to_i128()?, right.to_i128()?)?;
        Some(self.small_bigint(result))
    }

    /// `num_bigint` keeps one digit inline, so such a cell needs no finalising.
    #[inline]
    pub fn small_bigint(&mut self, value: i128) -> BigInt {
        let Ok(magnitude) = usize::try_from(value.unsigned_abs()) else {
            return self.bigint(value);
        };
        let sign = if value < 0 { Sign::Minus } else { Sign::Plus };
        Record::without_drop(self, Integer::from_biguint(sign, (magnitude as u64).into()))
    }

    pub(super) fn bigint_binary(
        &mut self,
        op: BinaryOp,
        left: &Integer,
        right: &Integer,
    ) -> JsResult<BigInt> {
        if let Some(result) = self.small_bigint_binary(op, left, right) {
            return Ok(result);
        }
        let bits = match op {
            BinaryOp::Mul => left.bits() + right.bits(),
            _ => left.bits().max(right.bits()),
        };
        self.reserve_bits(bits)?;
        let (is_short, sign) = (bits <= steps::STEP_BITS, left.sign() * right.sign());
        let result = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Sub => left - right,
            BinaryOp::Mul if is_short => left * right,
            BinaryOp::Mul => {
                self.reserve_steps(bits)?;
                Integer::from_biguint(
                    sign,
                    steps::multiply(self, left.magnitude(), right.magnitude())?,
                )
            }
            BinaryOp::Div | BinaryOp::Rem if right.is_zero() => {
                return Err(self.range_error("Division by zero"));
            }
            BinaryOp::Div if is_short => left / right,
            BinaryOp::Rem if is_short => left % right,
            BinaryOp::Div | BinaryOp::Rem => {
                self.reserve_steps(bits)?;
                match steps::divide(self, left.magnitude(), right.magnitude())? {
                    (quotient, _) if op == BinaryOp::Div => Integer::from_biguint(sign, quotient),
                    (_, remainder) => Integer::from_biguint(left.sign(), remainder),
                }
            }
            BinaryOp::Pow => self.bigint_power(left, right)?,
            BinaryOp::BitAnd => left & right,
            BinaryOp::BitOr => left | right,
            BinaryOp::BitXor => left ^ right,
            BinaryOp::Shl | BinaryOp::Shr => {
                let count = right
                    .magnitude()
                    .to_u64()
                    .map_or(MAX_BITS + 1, |count| count.min(MAX_BITS + 1));
                if (op == BinaryOp::Shl) == right.is_negative() || left.is_zero() {
                    left >> count
                } else {
                    self.reserve_bits(left.bits() + count)?;
                    left << count
                }
            }
            _ => {
                return Err(self.type_error("BigInts have no unsigned right shift, use >> instead"));
            }
        };
        Ok(self.bigint(result))
    }

    fn bigint_power(&mut self, base: &Integer, exponent: &Integer) -> JsResult<Integer> {
        if exponent.is_negative() {
            return Err(self.range_error("Exponent must be non-negative"));
        } else if base.bits() <= 1 && !exponent.is_zero() {
            return Ok(if exponent.bit(0) { base.clone() } else { base.abs() });
        }
        let exponent = exponent.to_u32().unwrap_or(u32::MAX);
        let base_bits =
            base.magnitude().to_u64().map_or(base.bits() as f64, |base| (base as f64).log2());
        self.reserve_steps((base_bits * f64::from(exponent)) as u64)?;
        let sign = if exponent % 2 == 1 { base.sign() } else { Sign::Plus };
        Ok(Integer::from_biguint(sign, steps::power(self, base.magnitude(), exponent)?))
    }

    /// Compares with any primitive.
    pub(super) fn order_bigint(
        &mut self,
        left: BigInt,
        right: Value,
    ) -> JsResult<Option<Ordering>> {
        if let Some(right) = right.as_bigint() {
            return Ok(Some((*left).cmp(&right)));
        } else if right.is_string() {
            let text = self.to_string(right)?;
            return Ok(self.parse_bigint(text.units())?.map(|right| (*left).cmp(&right)));
        }
        let right = self.to_number(right)?;
        Ok(match Integer::from_f64(right.trunc()) {
            Some(whole) => {
                0.0.partial_cmp(&right.fract()).map(|fraction| (*left).cmp(&whole).then(fraction))
            }
            None => 0.0.partial_cmp(&right),
        })
    }

    /// StringToBigInt.
    pub fn parse_bigint(&mut self, text: Units<'_>) -> JsResult<Option<Integer>> {
        self.work(text.len())?;
        let text = numeral::trim(text, &self.stop)?;
        let (sign, (radix, digits)) = match numeral::split_sign(text) {
            _ if text.is_empty() => return Ok(Some(Integer::ZERO)),
            (-1.0, digits) => (Sign::Minus, (10, digits)),
            (_, digits) => (Sign::Plus, numeral::split_radix(text).unwrap_or((10, digits))),
        };
        let significant = numeral::significant_digits(digits, 0, radix, &self.stop)?;
        if digits.is_empty() || significant.end < digits.len() {
            return Ok(None);
        }
        self.reserve_steps((significant.len() as f64 * f64::from(radix).log2()) as u64)?;
        let digits = digits.slice(significant);
        self.heap.reserve(digits.len())?;
        let mut bytes = Vec::with_capacity(digits.len());
        self.stop.pace(digits.len(), |part| {
            bytes.extend(digits.slice(part).iter().map(|unit| unit as u8))
        })?;
        Ok(Some(Integer::from_biguint(sign, steps::parse(self, &bytes, radix)?)))
    }

    pub fn bigint_to_string(&mut self, bigint: BigInt, radix: u32) -> JsResult<Str> {
        let length = (bigint.bits() as f64 / f64::from(radix).log2()) as usize + 2;
        self.check_string_length(length + (bigint.bits() / 8 * SCRATCH_FACTOR / 2) as usize)?;
        let mut text = Vec::with_capacity(length);
        text.extend(bigint.is_negative().then_some(b'-'));
        steps::print(self, bigint.magnitude(), radix, length, &mut text)?;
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
            None => value.as_boolean().map(Integer::from),
        };
        parsed.map(|integer| self.bigint(integer)).ok_or_else(|| {
            let message = format!("Cannot convert {} to a BigInt", self.show(value));
            if value.is_string() { self.syntax_error(message) } else { self.type_error(message) }
        })
    }
}
