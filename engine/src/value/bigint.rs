//! A BigInt's cell: a sign, and the magnitude's 64-bit digits, least significant first.
//!
//! Each number has one representation: the last digit is never zero, and zero has no digits and is not negative.

use super::number::is_integer;
use super::{Tag, Value};
use crate::heap::{CellPtr, Header, Heap, Kind};
use num_bigint::{BigUint, Sign};
use std::cmp::Ordering;

/// A result that leaves more than half of its cell unused, and this many digits besides, is copied to a smaller cell.
const SPARE_DIGITS: usize = 4;

#[derive(Clone, Copy)]
pub struct BigInt(CellPtr);

impl BigInt {
    /// Makes a BigInt from the digits that `fill` writes into `capacity` zeros. If a script chose the capacity, call
    /// `Heap::reserve` first.
    #[inline(always)]
    pub fn build(
        heap: &mut Heap,
        negative: bool,
        capacity: usize,
        fill: impl FnOnce(&mut [u64]),
    ) -> BigInt {
        let cell = heap.allocate(size_of::<Header>() + capacity.max(1) * 8, Kind::BigInt, 0, 0);
        let start = cell.field::<u64>(size_of::<Header>());
        // SAFETY: the cell has room for these, and nothing else refers to it yet.
        let digits = unsafe {
            start.write_bytes(0, capacity);
            std::slice::from_raw_parts_mut(start, capacity)
        };
        fill(digits);
        let length = digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1);
        if capacity > 2 * length + SPARE_DIGITS {
            return BigInt::new(heap, negative, &digits[..length]);
        }
        cell.header().length.set(length as u32);
        cell.header().extra.set((negative && length > 0).into());
        BigInt(cell)
    }

    #[inline(never)]
    pub fn new(heap: &mut Heap, negative: bool, digits: &[u64]) -> BigInt {
        BigInt::build(heap, negative, digits.len(), |all| all.copy_from_slice(digits))
    }

    #[inline]
    pub fn from_magnitude(heap: &mut Heap, negative: bool, magnitude: u128) -> BigInt {
        match [magnitude as u64, (magnitude >> 64) as u64] {
            // This takes a cell of the size that `try_from_u64` wants, and so refills that size's run for it.
            [digit, 0] => BigInt::build(heap, negative, 1, |all| all[0] = digit),
            digits => BigInt::build(heap, negative, 2, |all| all.copy_from_slice(&digits)),
        }
    }

    #[inline]
    pub fn from_i128(heap: &mut Heap, value: i128) -> BigInt {
        BigInt::from_magnitude(heap, value < 0, value.unsigned_abs())
    }

    /// It calls nothing. `None` if allocating would take the slow path.
    #[inline(always)]
    pub fn try_from_u64(heap: &mut Heap, value: u64) -> Option<BigInt> {
        let header = Header::new(Kind::BigInt, 0, (value != 0).into());
        let cell = heap.try_allocate(size_of::<Header>() + 8, header)?;
        // SAFETY: the new cell has room for one digit.
        unsafe { cell.field::<u64>(size_of::<Header>()).write(value) };
        Some(BigInt(cell))
    }

    pub fn from_biguint(heap: &mut Heap, negative: bool, magnitude: &BigUint) -> BigInt {
        let digits = magnitude.iter_u64_digits();
        BigInt::build(heap, negative, digits.len(), |all| {
            all.iter_mut().zip(digits).for_each(|(place, digit)| *place = digit)
        })
    }

    /// `None` unless the number is an integer.
    pub fn from_f64(heap: &mut Heap, number: f64) -> Option<BigInt> {
        if !is_integer(number) {
            None
        } else if number.abs() < i64::MAX as f64 {
            Some(BigInt::from_i128(heap, (number as i64).into()))
        } else {
            let magnitude = num_traits::FromPrimitive::from_f64(number.abs())?;
            Some(BigInt::from_biguint(heap, number < 0.0, &magnitude))
        }
    }

    #[inline(always)]
    pub fn digits(&self) -> &[u64] {
        let length = self.0.header().length.get() as usize;
        // SAFETY: `build` wrote at least these, and nothing changes them.
        unsafe { std::slice::from_raw_parts(self.0.field(size_of::<Header>()), length) }
    }

    #[inline(always)]
    pub fn is_negative(self) -> bool {
        self.0.header().extra.get() != 0
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.digits().is_empty()
    }

    /// The length of the magnitude, in bits.
    #[inline]
    pub fn bits(self) -> u64 {
        let spare = self.digits().last().map_or(0, |digit| digit.leading_zeros());
        self.digits().len() as u64 * 64 - u64::from(spare)
    }

    /// The value modulo 2^64.
    #[inline(always)]
    pub fn wrapped(self) -> u64 {
        let low = self.digits().first().copied().unwrap_or(0);
        if self.is_negative() { low.wrapping_neg() } else { low }
    }

    /// The magnitude, unless it has several digits.
    #[inline(always)]
    pub fn as_digit(self) -> Option<u64> {
        let digits = self.digits();
        (digits.len() <= 1).then(|| digits.first().copied().unwrap_or(0))
    }

    #[inline(always)]
    pub fn as_u64(self) -> Option<u64> {
        self.as_digit().filter(|_| !self.is_negative())
    }

    pub fn magnitude(self) -> BigUint {
        BigUint::new(self.digits().iter().flat_map(|&it| [it as u32, (it >> 32) as u32]).collect())
    }

    /// `None` if it has more than 128 bits, which no integer type of Rust's could hold.
    pub fn to_integer(self) -> Option<num_bigint::BigInt> {
        let sign = if self.is_negative() { Sign::Minus } else { Sign::Plus };
        (self.bits() <= 128).then(|| num_bigint::BigInt::from_biguint(sign, self.magnitude()))
    }

    /// The nearest number.
    pub fn to_f64(self) -> f64 {
        let magnitude = match *self.digits() {
            [] => 0.0,
            [digit] => digit as f64,
            _ if self.bits() > f64::MAX_EXP as u64 => f64::INFINITY,
            [ref rest @ .., low, high] => {
                // The lower digits can only break a tie in rounding, so it is enough to set the lowest bit if any is
                // not 0.
                let inexact = rest.iter().any(|&digit| digit != 0);
                let top = u128::from(high) << 64 | u128::from(low | u64::from(inexact));
                libm::scalbn(top as f64, 64 * rest.len() as i32)
            }
        };
        if self.is_negative() { -magnitude } else { magnitude }
    }

    #[inline]
    pub fn compare_magnitudes(self, other: BigInt) -> Ordering {
        let (left, right) = (self.digits(), other.digits());
        left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()))
    }

    #[inline]
    pub fn compare(self, other: BigInt) -> Ordering {
        match (self.is_negative(), other.is_negative()) {
            (false, false) => self.compare_magnitudes(other),
            (true, true) => other.compare_magnitudes(self),
            (left, right) => right.cmp(&left),
        }
    }
}

impl PartialEq for BigInt {
    fn eq(&self, other: &BigInt) -> bool {
        self.is_negative() == other.is_negative() && self.digits() == other.digits()
    }
}

impl Value {
    #[inline(always)]
    pub fn as_bigint(self) -> Option<BigInt> {
        self.cell_tagged(Tag::BigInt).map(BigInt)
    }
}

impl From<BigInt> for Value {
    #[inline(always)]
    fn from(bigint: BigInt) -> Value {
        Value::from_cell(Tag::BigInt, bigint.0)
    }
}
