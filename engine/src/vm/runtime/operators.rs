//! Operators and equality. Both operands of an operator are primitive here, so no script runs.
#![allow(clippy::wrong_self_convention, reason = "they have the specification's names")]

use crate::bytecode::{BinaryOp, UnaryOp};
use crate::value::{RawStr, Units, Value, number};
use crate::vm::{JsResult, Vm};
use std::cmp::Ordering;

/// How many code units are compared between two looks at the limits.
const PART: usize = 1 << 16;

/// An arithmetic or bitwise operator.
#[inline(always)]
pub(in crate::vm) fn on_numbers(op: BinaryOp, left: f64, right: f64) -> Value {
    let int = number::to_int32;
    match op {
        BinaryOp::Add => (left + right).into(),
        BinaryOp::Sub => (left - right).into(),
        BinaryOp::Mul => (left * right).into(),
        BinaryOp::Div => (left / right).into(),
        BinaryOp::Rem => number::remainder(left, right).into(),
        BinaryOp::Pow => number::power(left, right).into(),
        BinaryOp::BitAnd => (int(left) & int(right)).into(),
        BinaryOp::BitOr => (int(left) | int(right)).into(),
        BinaryOp::BitXor => (int(left) ^ int(right)).into(),
        BinaryOp::Shl => int(left).wrapping_shl(int(right) as u32).into(),
        BinaryOp::Shr => int(left).wrapping_shr(int(right) as u32).into(),
        _ => (int(left) as u32).wrapping_shr(int(right) as u32).into(),
    }
}

impl Vm {
    /// IsStrictlyEqual. It fails only if a rope cannot be flattened.
    #[inline]
    pub fn strictly_equal(&mut self, left: Value, right: Value) -> JsResult<bool> {
        if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
            return Ok(left == right);
        }
        match (left.as_raw_string(), right.as_raw_string()) {
            _ if left == right => Ok(true),
            (Some(left), Some(right)) => self.strings_equal(left, right),
            _ => Ok(left.is_bigint() && left.as_bigint() == right.as_bigint()),
        }
    }

    #[inline]
    fn strings_equal(&mut self, left: RawStr, right: RawStr) -> JsResult<bool> {
        if left.len() != right.len() {
            return Ok(false);
        }
        let (left, right) = (left.flatten(self)?, right.flatten(self)?);
        if left.len() <= PART {
            return self.work(left.len()).map(|()| left.equals(right));
        }
        Ok(self.order_units(left.units(), right.units())?.is_eq())
    }

    pub fn same_value(&mut self, left: Value, right: Value) -> JsResult<bool> {
        match (left.as_number(), right.as_number()) {
            (Some(left), Some(right)) => {
                Ok(left.to_bits() == right.to_bits() || (left.is_nan() && right.is_nan()))
            }
            _ => self.strictly_equal(left, right),
        }
    }

    /// IsLooselyEqual, unless one operand is an object and the other a primitive that is not nullish.
    pub fn loosely_equal(&mut self, left: Value, right: Value) -> JsResult<bool> {
        if left.is_nullish() || right.is_nullish() {
            Ok(left.is_loosely_null() && right.is_loosely_null())
        } else if left.is_object()
            || left.is_symbol()
            || right.is_symbol()
            || (left.is_string() && right.is_string())
        {
            self.strictly_equal(left, right)
        } else {
            Ok(self.order(left, right)? == Some(Ordering::Equal))
        }
    }

    /// Compares long texts a part at a time.
    fn order_units(&mut self, mut left: Units<'_>, mut right: Units<'_>) -> JsResult<Ordering> {
        while left.len().min(right.len()) > PART && left.slice(0..PART) == right.slice(0..PART) {
            (left, right) = (left.slice(PART..left.len()), right.slice(PART..right.len()));
            self.work(PART)?;
        }
        self.work(left.len().min(right.len()).min(PART))?;
        Ok(left.cmp(&right))
    }

    fn order(&mut self, left: Value, right: Value) -> JsResult<Option<Ordering>> {
        if left.is_string() && right.is_string() {
            let (left, right) = (self.to_string(left)?, self.to_string(right)?);
            return self.order_units(left.units(), right.units()).map(Some);
        }
        match (left.as_bigint(), right.as_bigint()) {
            (Some(left), _) => self.order_bigint(left, right),
            (_, Some(right)) => Ok(self.order_bigint(right, left)?.map(Ordering::reverse)),
            _ => Ok(self.to_number(left)?.partial_cmp(&self.to_number(right)?)),
        }
    }

    fn to_raw_string(&mut self, value: Value) -> JsResult<RawStr> {
        value.as_raw_string().map_or_else(|| self.to_string(value).map(|string| string.raw()), Ok)
    }

    /// Any operator but `in` and `instanceof`.
    pub(in crate::vm) fn binary(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> JsResult<Value> {
        use Ordering::{Equal, Greater, Less};
        Ok(Value::boolean(match op {
            BinaryOp::StrictEq => self.strictly_equal(left, right)?,
            BinaryOp::StrictNotEq => !self.strictly_equal(left, right)?,
            BinaryOp::Eq => self.loosely_equal(left, right)?,
            BinaryOp::NotEq => !self.loosely_equal(left, right)?,
            BinaryOp::Lt => self.order(left, right)? == Some(Less),
            BinaryOp::Gt => self.order(left, right)? == Some(Greater),
            BinaryOp::LtEq => matches!(self.order(left, right)?, Some(Less | Equal)),
            BinaryOp::GtEq => matches!(self.order(left, right)?, Some(Greater | Equal)),
            BinaryOp::Add if left.is_string() || right.is_string() => {
                let (left, right) = (self.to_raw_string(left)?, self.to_raw_string(right)?);
                return self.concat(left, right).map(Value::from);
            }
            _ => return self.arithmetic(op, left, right),
        }))
    }

    fn arithmetic(&mut self, op: BinaryOp, left: Value, right: Value) -> JsResult<Value> {
        let (left, right) = (self.to_numeric(left)?, self.to_numeric(right)?);
        if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
            return Ok(on_numbers(op, left, right));
        }
        match (left.as_bigint(), right.as_bigint()) {
            (Some(left), Some(right)) => self.bigint_binary(op, left, right).map(Value::from),
            _ => {
                Err(self.type_error("Cannot mix BigInt and other types, use explicit conversions"))
            }
        }
    }

    pub(in crate::vm) fn unary(&mut self, op: UnaryOp, value: Value) -> JsResult<Value> {
        match op {
            UnaryOp::Not => return Ok((!value.is_truthy()).into()),
            UnaryOp::TypeOf => return Ok(self.type_of(value)),
            UnaryOp::ToNumber => return self.to_number(value).map(Value::number),
            UnaryOp::ToNumeric => return self.to_numeric(value),
            UnaryOp::ToPropertyKey if value.is_number() || value.is_symbol() => return Ok(value),
            UnaryOp::ToString | UnaryOp::ToPropertyKey => {
                return self.to_raw_string(value).map(Value::from);
            }
            UnaryOp::ToObject => return self.to_object(value).map(Value::from),
            UnaryOp::Negate | UnaryOp::BitNot | UnaryOp::Increment | UnaryOp::Decrement => {}
        }
        if let Some(bigint) = value.as_bigint() {
            let (op, left, right) = self.bigint_unary_as_binary(op, bigint);
            return self.bigint_binary(op, left, right).map(Value::from);
        }
        let number = self.to_number(value)?;
        Ok(match op {
            UnaryOp::Negate => (-number).into(),
            UnaryOp::BitNot => (!number::to_int32(number)).into(),
            UnaryOp::Increment => (number + 1.0).into(),
            _ => (number - 1.0).into(),
        })
    }
}
