//! The specification's operations on plain doubles.

pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// Toward zero. Exact below 2^63 in magnitude; anything else gives `i64::MIN` or `i64::MAX`, or 0 for a NaN.
#[inline(always)]
pub fn truncate(value: f64) -> i64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2. Unlike `as`, this is one instruction.
    return unsafe { std::arch::x86_64::_mm_cvttsd_si64(std::arch::x86_64::_mm_set_sd(value)) };
    #[cfg(not(target_arch = "x86_64"))]
    return value as i64;
}

/// ToInt32, unless the value is huge.
#[inline(always)]
pub fn try_to_int32(value: f64) -> Option<i32> {
    let whole = truncate(value);
    (whole != i64::MIN && whole != i64::MAX).then_some(whole as i32)
}

#[inline]
pub fn is_integer(number: f64) -> bool {
    f64::from(number as i32) == number || number.fract() == 0.0
}

/// <https://tc39.es/ecma262/#sec-toint32>
#[inline]
pub fn to_int32(value: f64) -> i32 {
    try_to_int32(value).unwrap_or_else(|| (value % 4_294_967_296.0) as i64 as i32)
}

/// <https://tc39.es/ecma262/#sec-tointegerorinfinity>
#[inline]
pub fn to_integer(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.trunc() + 0.0 }
}

/// <https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate>
pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) {
        f64::NAN
    } else {
        base.powf(exponent)
    }
}

/// <https://tc39.es/ecma262/#sec-numeric-types-number-remainder>
#[inline]
pub fn remainder(left: f64, right: f64) -> f64 {
    whole_remainder(left, right).map_or_else(|| left % right, |rest| rest as f64)
}

/// The remainder, if both operands are whole, positive and below 2^63. For those `fmod` would take a step for each bit
/// of the quotient.
#[inline(always)]
pub fn whole_remainder(left: f64, right: f64) -> Option<i64> {
    let (a, b) = (truncate(left), truncate(right));
    if a <= 0 || b <= 0 || a == i64::MAX || b == i64::MAX || a as f64 != left || b as f64 != right {
        None
    } else if left <= MAX_SAFE_INTEGER {
        // Dividing doubles is several times as quick as dividing long integers. Rounding can only make the whole part of
        // the quotient one too large.
        let rest = a - truncate(left / right) * b;
        Some(if rest < 0 { rest + b } else { rest })
    } else {
        Some(a % b)
    }
}

/// WhiteSpace or LineTerminator.
pub fn is_whitespace(unit: u16) -> bool {
    matches!(unit, 0x09..=0x0D | 0x20 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

/// The bits of the nearest IEEE half-precision number, rounding once.
pub fn to_half(value: f64) -> u16 {
    let sign = if value.is_sign_negative() { 0x8000 } else { 0 };
    let magnitude = value.abs();
    if value.is_nan() {
        return 0x7E00;
    } else if magnitude >= 65_520.0 {
        return sign | 0x7C00;
    }
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(-14);
    let steps = libm::scalbn(magnitude, 10 - exponent).round_ties_even() as u16;
    // The leading one of a normal number, and any carry, land in the exponent field.
    sign | ((((exponent + 14) as u16) << 10) + steps)
}

pub fn from_half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1F), f64::from(bits & 0x3FF));
    let magnitude = match exponent {
        0 => libm::scalbn(fraction, -24),
        0x1F if fraction == 0.0 => f64::INFINITY,
        0x1F => f64::NAN,
        _ => libm::scalbn(fraction + 1024.0, exponent - 25),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}
