//! The BigInt operations that take more than linear time, split into steps between which a run can
//! be stopped. `num_bigint` cannot poll, so it gets only operands that it finishes in milliseconds.

use crate::value::BigInt;
use crate::vm::{JsResult, Vm};
use num_bigint::BigUint;
use num_traits::{Euclid, One};

/// The longest factor or dividend, in bits, that takes one step.
const STEP_BITS: u64 = 1 << 18;
/// Multiplying or dividing by this many bits takes linear time.
const WORD_BITS: u64 = 64;
/// The most digits that one step converts.
const STEP_DIGITS: usize = 1 << 13;

/// Charges fuel for the pass that produced `number`, checks the limits, and gives the number back.
fn pass(vm: &mut Vm, number: BigUint) -> JsResult<BigUint> {
    vm.work((number.bits() / 8) as usize).map(|()| number)
}

/// The magnitude, as `num_bigint` has it.
pub fn copy(vm: &mut Vm, bigint: BigInt) -> JsResult<BigUint> {
    pass(vm, bigint.magnitude())
}

/// The bits from `at` up, and those below.
fn split(vm: &mut Vm, number: &BigUint, at: u64) -> JsResult<(BigUint, BigUint)> {
    let high = pass(vm, number >> at)?;
    Ok((high, pass(vm, ((BigUint::one() << at) - 1u8) & number)?))
}

fn join(vm: &mut Vm, high: BigUint, low: BigUint, at: u64) -> JsResult<BigUint> {
    let high = pass(vm, high << at)?;
    pass(vm, high + low)
}

/// Karatsuba's method.
pub fn multiply(vm: &mut Vm, left: &BigUint, right: &BigUint) -> JsResult<BigUint> {
    let (long, short) = if left.bits() < right.bits() { (right, left) } else { (left, right) };
    if long.bits() <= STEP_BITS || short.bits() <= WORD_BITS {
        return pass(vm, long * short);
    }
    let half = long.bits().next_multiple_of(2 * WORD_BITS) / 2;
    let ((a, b), (c, d)) = (split(vm, long, half)?, split(vm, short, half)?);
    let (high, low) = (multiply(vm, &a, &c)?, multiply(vm, &b, &d)?);
    // With a zero among the parts, at most one of these two products is any work. That keeps powers of two quick.
    let middle = if [&b, &c, &d].contains(&&BigUint::ZERO) {
        multiply(vm, &a, &d)? + multiply(vm, &b, &c)?
    } else {
        multiply(vm, &(a + b), &(c + d))? - &high - &low
    };
    let high = join(vm, high, middle, half)?;
    join(vm, high, low, half)
}

/// The quotient and the remainder. `divisor` is not zero.
pub fn divide(vm: &mut Vm, dividend: &BigUint, divisor: &BigUint) -> JsResult<(BigUint, BigUint)> {
    if dividend.bits() <= STEP_BITS || divisor.bits() <= WORD_BITS || dividend < divisor {
        let (quotient, remainder) = dividend.div_rem_euclid(divisor);
        return Ok((pass(vm, quotient)?, pass(vm, remainder)?));
    }
    // The divisor's low bits hardly affect the quotient. So where there are many, it is estimated without them.
    let length = dividend.bits() - divisor.bits();
    let spare = divisor.bits().saturating_sub(length + WORD_BITS);
    let spare = spare.max(divisor.trailing_zeros().unwrap_or(0));
    if spare < WORD_BITS {
        let (high, low) = split(vm, dividend, length / 2)?;
        let (upper, carried) = divide(vm, &high, divisor)?;
        let rest = join(vm, carried, low, length / 2)?;
        let (lower, remainder) = divide(vm, &rest, divisor)?;
        return Ok((join(vm, upper, lower, length / 2)?, remainder));
    }
    let ((a, b), (c, d)) = (split(vm, dividend, spare)?, split(vm, divisor, spare)?);
    let (quotient, carried) = divide(vm, &a, &c)?;
    let (rest, owed) = (join(vm, carried, b, spare)?, multiply(vm, &quotient, &d)?);
    // The estimate is right, or one too high.
    Ok(if owed <= rest { (quotient, rest - owed) } else { (quotient - 1u8, rest + divisor - owed) })
}

pub fn power(vm: &mut Vm, base: &BigUint, exponent: u32) -> JsResult<BigUint> {
    if base.bits() * u64::from(exponent) <= STEP_BITS || exponent == 1 {
        return pass(vm, base.pow(exponent));
    }
    let root = power(vm, base, exponent / 2)?;
    let square = multiply(vm, &root, &root)?;
    if exponent % 2 == 1 { multiply(vm, &square, base) } else { Ok(square) }
}

/// The powers of `radix` at which a number of so many digits is split in two, recursively. Entry `n` is `radix` to the
/// power of `STEP_DIGITS << n`.
fn cuts(vm: &mut Vm, radix: u32, digits: usize) -> JsResult<Vec<BigUint>> {
    let mut cuts: Vec<BigUint> = Vec::new();
    while STEP_DIGITS << cuts.len() < digits {
        cuts.push(match cuts.last() {
            Some(last) => multiply(vm, last, last)?,
            None => BigUint::from(radix).pow(STEP_DIGITS as u32),
        });
    }
    Ok(cuts)
}

/// The number that `digits` spell. They must all be valid in `radix`.
pub fn parse(vm: &mut Vm, digits: &[u8], radix: u32) -> JsResult<BigUint> {
    let cuts = cuts(vm, radix, digits.len())?;
    read(vm, digits, radix, &cuts)
}

fn read(vm: &mut Vm, digits: &[u8], radix: u32, cuts: &[BigUint]) -> JsResult<BigUint> {
    let Some((cut, cuts)) = cuts.split_last().filter(|_| !digits.is_empty()) else {
        return pass(vm, BigUint::parse_bytes(digits, radix).unwrap_or_default());
    };
    let (high, low) = digits.split_at(digits.len().saturating_sub(STEP_DIGITS << cuts.len()));
    let high = read(vm, high, radix, cuts)?;
    Ok(multiply(vm, &high, cut)? + read(vm, low, radix, cuts)?)
}

/// Appends the digits of `number`, which has at most `length`.
pub fn print(
    vm: &mut Vm,
    number: &BigUint,
    radix: u32,
    length: usize,
    text: &mut Vec<u8>,
) -> JsResult<()> {
    let cuts = cuts(vm, radix, length)?;
    write(vm, number, radix, &cuts, false, text)
}

fn write(
    vm: &mut Vm,
    number: &BigUint,
    radix: u32,
    cuts: &[BigUint],
    padded: bool,
    text: &mut Vec<u8>,
) -> JsResult<()> {
    let Some((cut, cuts)) = cuts.split_last() else {
        let digits = number.to_str_radix(radix);
        text.resize(text.len() + if padded { STEP_DIGITS - digits.len() } else { 0 }, b'0');
        text.extend_from_slice(digits.as_bytes());
        return vm.work(digits.len().max(if padded { STEP_DIGITS } else { 0 }));
    };
    let (high, low) = divide(vm, number, cut)?;
    let has_high = padded || high != BigUint::ZERO;
    if has_high {
        write(vm, &high, radix, cuts, padded, text)?;
    }
    write(vm, &low, radix, cuts, has_high, text)
}
