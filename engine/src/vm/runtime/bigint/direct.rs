//! BigInt operators that write straight into the result's cell. They neither poll nor fail: the caller has bounded
//! the work and reserved the memory.

use super::digits;
use crate::bytecode::BinaryOp;
use crate::heap::Heap;
use crate::value::{BigInt, Units};

/// An operator on two BigInts of at most one digit each. `None` for longer operands, and for cases that need more care.
#[inline(always)]
pub fn on_single_digits(
    heap: &mut Heap,
    op: BinaryOp,
    left: BigInt,
    right: BigInt,
) -> Option<BigInt> {
    let (a, b) = (left.as_digit()?, right.as_digit()?);
    let signs_differ = left.is_negative() != right.is_negative();
    let signed =
        |digit: u64, of: BigInt| if of.is_negative() { -i128::from(digit) } else { digit.into() };
    let with = |combine: fn(i128, i128) -> i128| {
        let result = combine(signed(a, left), signed(b, right));
        (result < 0, result.unsigned_abs())
    };
    let (negative, magnitude) = match op {
        BinaryOp::Add => with(|a, b| a + b),
        BinaryOp::Sub => with(|a, b| a - b),
        BinaryOp::Mul => (signs_differ, u128::from(a) * u128::from(b)),
        BinaryOp::Div => (signs_differ, a.checked_div(b)?.into()),
        BinaryOp::Rem => (left.is_negative(), a.checked_rem(b)?.into()),
        BinaryOp::BitAnd => with(|a, b| a & b),
        BinaryOp::BitOr => with(|a, b| a | b),
        BinaryOp::BitXor => with(|a, b| a ^ b),
        BinaryOp::Shl if b < 64 && !right.is_negative() => (left.is_negative(), u128::from(a) << b),
        BinaryOp::Shr if b < 64 && !right.is_negative() => with(|a, b| a >> b),
        _ => return None,
    };
    Some(BigInt::from_magnitude(heap, negative, magnitude))
}

/// An operator on BigInts of any length. `None` for `**`, and where the operator throws. The caller has checked that a
/// shift to the left is not too long.
#[inline(never)]
pub fn binary(heap: &mut Heap, op: BinaryOp, left: BigInt, right: BigInt) -> Option<BigInt> {
    Some(match op {
        BinaryOp::Add => sum(heap, left, right, right.is_negative()),
        BinaryOp::Sub => sum(heap, left, right, !right.is_negative()),
        BinaryOp::Mul => product(heap, left, right),
        BinaryOp::Div | BinaryOp::Rem if !right.is_zero() => division(heap, op, left, right),
        BinaryOp::BitAnd => {
            let limits = [left, right].into_iter().filter(|side| !side.is_negative());
            let length = limits.map(|side| side.digits().len()).min();
            bitwise(heap, left, right, length, |a, b| a & b)
        }
        BinaryOp::BitOr => bitwise(heap, left, right, None, |a, b| a | b),
        BinaryOp::BitXor => bitwise(heap, left, right, None, |a, b| a ^ b),
        BinaryOp::Shl | BinaryOp::Shr if left.is_zero() => left,
        BinaryOp::Shl | BinaryOp::Shr => match left_shift(op, right) {
            count @ 0.. => shifted_left(heap, left, count as u64),
            count => shifted_right(heap, left, count.unsigned_abs()),
        },
        _ => return None,
    })
}

/// How far a shift moves bits to the left. A count that is longer than any BigInt is clamped.
#[inline]
pub fn left_shift(op: BinaryOp, count: BigInt) -> i64 {
    let magnitude = count.as_digit().unwrap_or(u64::MAX).min(u32::MAX.into()) as i64;
    if (op == BinaryOp::Shl) == count.is_negative() { -magnitude } else { magnitude }
}

/// `left + right`, with the sign of `right` taken from `right_negative`, so that it subtracts too.
fn sum(heap: &mut Heap, left: BigInt, right: BigInt, right_negative: bool) -> BigInt {
    let (greater, lesser, negative) = if left.compare_magnitudes(right).is_ge() {
        (left.digits(), right.digits(), left.is_negative())
    } else {
        (right.digits(), left.digits(), right_negative)
    };
    BigInt::build(heap, negative, greater.len() + 1, |result| {
        result[..greater.len()].copy_from_slice(greater);
        if left.is_negative() == right_negative {
            digits::add(result, lesser);
        } else {
            digits::subtract(result, lesser);
        }
    })
}

fn product(heap: &mut Heap, left: BigInt, right: BigInt) -> BigInt {
    let negative = left.is_negative() != right.is_negative();
    let (left, right) = (left.digits(), right.digits());
    let (long, short) = if left.len() < right.len() { (right, left) } else { (left, right) };
    BigInt::build(heap, negative, long.len() + short.len(), |result| {
        digits::multiply(result, long, short)
    })
}

fn division(heap: &mut Heap, op: BinaryOp, left: BigInt, right: BigInt) -> BigInt {
    let wants_quotient = op == BinaryOp::Div;
    if left.compare_magnitudes(right).is_lt() {
        return if wants_quotient { BigInt::from_i128(heap, 0) } else { left };
    }
    let negative = left.is_negative() != (wants_quotient && right.is_negative());
    let (left, right) = (left.digits(), right.digits());
    if let [divisor] = *right {
        return if wants_quotient {
            BigInt::build(heap, negative, left.len(), |result| {
                digits::divide_by_digit(left, divisor, |index, digit| result[index] = digit);
            })
        } else {
            BigInt::new(heap, negative, &[digits::divide_by_digit(left, divisor, |_, _| {})])
        };
    }
    let count = right[right.len() - 1].leading_zeros();
    // The cell serves as scratch space for both operands, scaled until the divisor's top bit is set.
    BigInt::build(heap, negative, left.len() + right.len() + 2, |all| {
        let (dividend, divisor) = all.split_at_mut(left.len() + 1);
        digits::shift_left(dividend, left, count);
        digits::shift_left(divisor, right, count);
        digits::divide(dividend, &divisor[..right.len()]);
        let length = if wants_quotient {
            dividend.copy_within(right.len().., 0);
            dividend.len() - right.len()
        } else {
            digits::shift_right(&mut dividend[..right.len()], count);
            right.len()
        };
        all[length..].fill(0);
    })
}

/// `&`, `|` or `^`, as on two's complement. `length` is the result's number of digits, if the caller knows a bound on
/// it.
#[inline(always)]
fn bitwise(
    heap: &mut Heap,
    left: BigInt,
    right: BigInt,
    length: Option<usize>,
    combine: impl Fn(u64, u64) -> u64,
) -> BigInt {
    let negative = combine(left.is_negative().into(), right.is_negative().into()) != 0;
    let length = length.unwrap_or(left.digits().len().max(right.digits().len()) + 1);
    let [left, right] = [&left, &right].map(|it| digits::extended(it.digits(), it.is_negative()));
    let combined = digits::complement(left.zip(right).map(|(a, b)| combine(a, b)), negative);
    BigInt::build(heap, negative, length, |result| fill(result, combined))
}

#[inline(always)]
fn fill(result: &mut [u64], digits: impl Iterator<Item = u64>) {
    result.iter_mut().zip(digits).for_each(|(place, digit)| *place = digit);
}

fn shifted_left(heap: &mut Heap, number: BigInt, count: u64) -> BigInt {
    let (zeros, count) = ((count / 64) as usize, (count % 64) as u32);
    BigInt::build(heap, number.is_negative(), zeros + number.digits().len() + 1, |result| {
        digits::shift_left(&mut result[zeros..], number.digits(), count)
    })
}

/// Rounds down, so a negative number that loses a bit grows in magnitude.
fn shifted_right(heap: &mut Heap, number: BigInt, count: u64) -> BigInt {
    let negative = number.is_negative();
    let Some((lost, kept @ [lowest, ..])) = number.digits().split_at_checked((count / 64) as usize)
    else {
        return BigInt::from_i128(heap, -i128::from(negative));
    };
    let count = (count % 64) as u32;
    BigInt::build(heap, negative, kept.len() + 1, |result| {
        result[..kept.len()].copy_from_slice(kept);
        digits::shift_right(result, count);
        if negative && (lowest.trailing_zeros() < count || lost.iter().any(|&digit| digit != 0)) {
            digits::add(result, &[1]);
        }
    })
}

/// The number that is congruent to `number` modulo 2^`bits`, and fits in that many.
pub fn wrap(heap: &mut Heap, number: BigInt, bits: u64, signed: bool) -> BigInt {
    let (length, spare) = (bits.div_ceil(64) as usize, bits.wrapping_neg() % 64);
    let mut with_sign = |negative: bool| {
        BigInt::build(heap, negative, length, |result| {
            fill(result, digits::extended(number.digits(), number.is_negative() != negative));
            if let Some(top) = result.last_mut() {
                *top &= u64::MAX >> spare;
            }
        })
    };
    let unsigned = with_sign(false);
    if signed && unsigned.bits() == bits { with_sign(true) } else { unsigned }
}

/// `text` is all digits of `radix`. This takes quadratic time.
pub fn parse(heap: &mut Heap, negative: bool, text: Units<'_>, radix: u32) -> BigInt {
    /// This many digits of any radix up to 16 fit in one of ours.
    const RUN: usize = 15;
    BigInt::build(heap, negative, text.len().div_ceil(RUN), |result| {
        for (index, start) in (0..text.len()).step_by(RUN).enumerate() {
            let run = text.slice(start..text.len().min(start + RUN));
            let value = run.iter().fold(0, |value, unit| {
                let digit = char::from(unit as u8).to_digit(radix).expect("it is a digit");
                value * u64::from(radix) + u64::from(digit)
            });
            digits::scale(&mut result[..=index], u64::from(radix).pow(run.len() as u32), value);
        }
    })
}
