//! Schoolbook arithmetic on magnitudes: slices of 64-bit digits, least significant first. A `result` starts as zeros.

#[inline(always)]
fn double(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// Adds `addend`, which is no longer than `sum`. A carry out of the top is lost.
#[inline]
pub fn add(sum: &mut [u64], addend: &[u64]) {
    ripple(sum, addend, u64::carrying_add);
}

/// Subtracts in place. `subtrahend` must not be greater than `difference`.
#[inline]
pub fn subtract(difference: &mut [u64], subtrahend: &[u64]) {
    ripple(difference, subtrahend, u64::borrowing_sub);
}

#[inline(always)]
fn ripple(long: &mut [u64], short: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) {
    let (low, high) = long.split_at_mut(short.len());
    let mut carry = false;
    for (place, &digit) in low.iter_mut().zip(short) {
        (*place, carry) = step(*place, digit, carry);
    }
    for place in high {
        if !carry {
            break;
        }
        (*place, carry) = step(*place, 0, true);
    }
}

/// `result` is as long as both factors together.
#[inline]
pub fn multiply(result: &mut [u64], long: &[u64], short: &[u64]) {
    for (start, &factor) in short.iter().enumerate() {
        let mut carry = 0;
        for (place, &digit) in result[start..].iter_mut().zip(long) {
            (*place, carry) = digit.carrying_mul_add(factor, *place, carry);
        }
        result[start + long.len()] = carry;
    }
}

/// `number = number * factor + addend`, which must fit.
pub fn scale(number: &mut [u64], factor: u64, addend: u64) {
    let mut carry = addend;
    for place in number {
        (*place, carry) = place.carrying_mul(factor, carry);
    }
}

/// `count` is under 64, and `result` has one digit more than `number`.
#[inline]
pub fn shift_left(result: &mut [u64], number: &[u64], count: u32) {
    let mut below = 0;
    for (place, &digit) in result.iter_mut().zip(number) {
        *place = (double(digit, below) << (count % 64) >> 64) as u64;
        below = digit;
    }
    result[number.len()] = below.unbounded_shr(64 - count);
}

/// `count` is under 64.
#[inline]
pub fn shift_right(number: &mut [u64], count: u32) {
    let mut above = 0;
    for place in number.iter_mut().rev() {
        (*place, above) = ((double(above, *place) >> (count % 64)) as u64, *place);
    }
}

/// Gives `quotient` each digit with its index, and returns the remainder.
#[inline(always)]
pub fn divide_by_digit(
    dividend: &[u64],
    divisor: u64,
    mut quotient: impl FnMut(usize, u64),
) -> u64 {
    dividend.iter().enumerate().rfold(0, |remainder, (index, &digit)| {
        let share = (double(remainder, digit) / u128::from(divisor)) as u64;
        quotient(index, share);
        digit.wrapping_sub(share.wrapping_mul(divisor))
    })
}

/// Long division, by Knuth's Algorithm D. It leaves the remainder in the first `divisor.len()` digits of `dividend`,
/// and the quotient in the rest. The divisor has two digits or more, and its top bit is set. Its top digit is greater
/// than the dividend's.
pub fn divide(dividend: &mut [u64], divisor: &[u64]) {
    let length = divisor.len();
    let (first, second) = (divisor[length - 1], divisor[length - 2]);
    for start in (0..dividend.len() - length).rev() {
        let (top, window) = dividend[start..=start + length].split_last_mut().expect("not empty");
        let leading = double(*top, window[length - 1]);
        let mut guess = if *top < first { (leading / u128::from(first)) as u64 } else { u64::MAX };
        // After this, the guess is right or, rarely, one too high.
        while let Ok(rest) = u64::try_from(leading - u128::from(guess) * u128::from(first))
            && u128::from(guess) * u128::from(second) > double(rest, window[length - 2])
        {
            guess -= 1;
        }
        let mut owed = 0;
        for (place, &digit) in window.iter_mut().zip(divisor) {
            let (low, high) = digit.carrying_mul(guess, owed);
            let (difference, borrowed) = place.overflowing_sub(low);
            (*place, owed) = (difference, high + u64::from(borrowed));
        }
        if owed > *top {
            add(window, divisor);
            guess -= 1;
        }
        *top = guess;
    }
}

/// A number's digits, continued without end. With `negate`, those of its two's complement.
#[inline(always)]
pub fn extended(number: &[u64], negate: bool) -> impl Iterator<Item = u64> {
    complement(number.iter().copied().chain(std::iter::repeat(0)), negate)
}

#[inline(always)]
pub fn complement(digits: impl Iterator<Item = u64>, negate: bool) -> impl Iterator<Item = u64> {
    let (flip, mut carry) = (u64::from(negate).wrapping_neg(), negate);
    digits.map(move |mut digit| {
        (digit, carry) = (digit ^ flip).overflowing_add(carry.into());
        digit
    })
}
