//! BigInt arithmetic and conversions.
#![forbid(unsafe_code)]
#![allow(clippy::wrong_self_convention, reason = "they have the specification's names")]

use super::{Hint, JsResult, Vm};
use crate::bytecode::BinaryOp;
use crate::value::{BigInt, Str, Units, Value, number};
use num_bigint::BigInt as Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use std::cmp::Ordering;

pub const MAX_BITS: u64 = 1 << 30;

impl Vm {
    /// Checks that a BigInt of this size may be made.
    pub fn reserve_bits(&mut self, bits: u64) -> JsResult<()> {
        if bits > MAX_BITS {
            return Err(self.range_error("Maximum BigInt size exceeded"));
        }
        self.work((bits / 8) as usize)?;
        Ok(self.heap.reserve((bits / 8) as usize)?)
    }

    pub(super) fn bigint_binary(
        &mut self,
        op: BinaryOp,
        left: &Integer,
        right: &Integer,
    ) -> JsResult<BigInt> {
        self.reserve_bits(if op == BinaryOp::Mul {
            left.bits() + right.bits()
        } else {
            left.bits().max(right.bits())
        })?;
        let result = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Sub => left - right,
            BinaryOp::Mul => left * right,
            BinaryOp::Div | BinaryOp::Rem if right.is_zero() => {
                return Err(self.range_error("Division by zero"));
            }
            BinaryOp::Div => left / right,
            BinaryOp::Rem => left % right,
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
        self.reserve_bits(base.bits().saturating_sub(1) * u64::from(exponent) + 1)?;
        Ok(base.pow(exponent))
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
        let text = number::trim(text).to_string().into_bytes();
        let (negative, (radix, digits)) = match &text[..] {
            [] => return Ok(Some(Integer::ZERO)),
            [sign @ (b'+' | b'-'), digits @ ..] => (*sign == b'-', (10, digits)),
            text => (false, number::split_radix(text).unwrap_or((10, text))),
        };
        if !digits.iter().all(|&digit| char::from(digit).is_digit(radix)) {
            return Ok(None);
        }
        self.reserve_bits(digits.len() as u64 * u64::from(radix.ilog2()))?;
        Ok(Integer::parse_bytes(digits, radix).map(|value| if negative { -value } else { value }))
    }

    pub fn bigint_to_string(&mut self, bigint: BigInt, radix: u32) -> JsResult<Str> {
        self.check_string_length((bigint.bits() / u64::from(radix.ilog2())) as usize)?;
        self.new_string(Units::Latin1(bigint.to_str_radix(radix).as_bytes()))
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
