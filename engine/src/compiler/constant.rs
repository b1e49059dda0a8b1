//! What is known of an expression without running it.

use super::*;

/// How deep folding looks, which keeps a long chain of operators linear.
const FOLD_DEPTH: u32 = 8;

impl Compiler<'_> {
    /// The value of an expression that has no effects and always gives the same.
    pub(super) fn constant(&self, expr: ExprId) -> Option<Constant> {
        self.fold(expr, FOLD_DEPTH)
    }

    fn fold(&self, expr: ExprId, depth: u32) -> Option<Constant> {
        let operand = |expr| self.fold(expr, depth.checked_sub(1)?);
        let number = |expr| match operand(expr)? {
            Constant::Number(number) => Some(number),
            _ => None,
        };
        Some(match self.tree[expr] {
            Expr::Null => Constant::Null,
            Expr::Boolean(value) => Constant::Boolean(value),
            Expr::Number(value) => Constant::Number(value),
            Expr::String(text) => Constant::String(text),
            Expr::BigInt(digits) => Constant::BigInt(digits),
            Expr::Identifier(reference) => self.global_constant(reference)?,
            Expr::Unary { op, operand: inner } => match op {
                Prefix::Minus => Constant::Number(-number(inner)?),
                Prefix::Plus => Constant::Number(number(inner)?),
                Prefix::BitNot => Constant::Number((!to_int32(number(inner)?)).into()),
                Prefix::Not => Constant::Boolean(!truthiness(operand(inner)?)?),
                Prefix::Void => operand(inner).and(Some(Constant::Undefined))?,
                Prefix::TypeOf | Prefix::Delete => return None,
            },
            Expr::Binary { op, left, right } => {
                let right = number(right)?;
                Constant::Number(arithmetic(op, number(left)?, right)?)
            }
            _ => return None,
        })
    }

    /// The global object's read-only properties, which no script can shadow.
    fn global_constant(&self, reference: ReferenceId) -> Option<Constant> {
        match self.global_name(reference)? {
            b"undefined" => Some(Constant::Undefined),
            b"NaN" => Some(Constant::Number(f64::NAN)),
            b"Infinity" => Some(Constant::Number(f64::INFINITY)),
            b"$hole" if self.self_hosted => Some(Constant::Hole),
            _ => None,
        }
    }

    /// The spelling of a name that can only be global.
    pub(super) fn global_name(&self, reference: ReferenceId) -> Option<&[u8]> {
        match self.tree[reference] {
            Reference { name, binding: None, through: None, .. } => self.latin1(name),
            _ => None,
        }
    }

    pub(super) fn latin1(&self, name: Name) -> Option<&[u8]> {
        match &self.tree[name] {
            Text::Latin1(bytes) => Some(bytes),
            Text::Utf16(_) => None,
        }
    }

    pub(super) fn is_primitive(&self, expr: ExprId) -> bool {
        use Expr::*;
        matches!(self.tree[expr], Binary { .. } | Unary { .. } | Update { .. } | Template(_))
            || self.constant(expr).is_some()
    }
}

pub(super) fn truthiness(value: Constant) -> Option<bool> {
    match value {
        Constant::Undefined | Constant::Null => Some(false),
        Constant::Boolean(value) => Some(value),
        Constant::Number(value) => Some(value != 0.0 && !value.is_nan()),
        Constant::String(text) => Some(text != Name::EMPTY),
        Constant::BigInt(_) | Constant::Hole | Constant::Builtin(_) => None,
    }
}

pub(super) fn as_int(value: Constant) -> Option<i32> {
    let Constant::Number(number) = value else { return None };
    (f64::from(number as i32).to_bits() == number.to_bits()).then_some(number as i32)
}

pub(super) fn to_int32(number: f64) -> i32 {
    const MODULUS: f64 = (1u64 << 32) as f64;
    (number % MODULUS) as i64 as i32
}

fn arithmetic(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    let (left_bits, right_bits) = (to_int32(left), to_int32(right));
    Some(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        BinaryOp::Rem => left % right,
        // Only where the power is exact, so that it cannot differ from the one at run time.
        BinaryOp::Pow
            if left == 2.0 && f64::from(right_bits) == right && (0..64).contains(&right_bits) =>
        {
            (1u64 << right_bits) as f64
        }
        BinaryOp::BitAnd => (left_bits & right_bits).into(),
        BinaryOp::BitOr => (left_bits | right_bits).into(),
        BinaryOp::BitXor => (left_bits ^ right_bits).into(),
        BinaryOp::Shl => left_bits.wrapping_shl(right_bits as u32).into(),
        BinaryOp::Shr => left_bits.wrapping_shr(right_bits as u32).into(),
        BinaryOp::UShr => (left_bits as u32).wrapping_shr(right_bits as u32).into(),
        _ => return None,
    })
}

/// The array index that `text` is the canonical spelling of.
pub(super) fn array_index(text: &Text) -> Option<u32> {
    let Text::Latin1(bytes) = text else { return None };
    let ([b'0'] | [b'1'..=b'9', ..]) = **bytes else { return None };
    str::from_utf8(bytes).ok()?.parse().ok().filter(|&index| index != u32::MAX)
}
