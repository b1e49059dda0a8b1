//! The sum of any number of doubles, rounded once.

use crate::builtins::prelude::*;
use num_bigint::BigInt;
use num_traits::float::FloatCore;
use num_traits::{Signed, ToPrimitive};
use rustc_hash::FxHashMap;

/// The least exponent that `integer_decode` gives.
const UNIT: i32 = -1075;

/// Its argument is a list of numbers.
pub fn exact_sum(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let list = vm.require_object(vm.arg(call, 0))?;
    // Plain addition is right for zeros, infinities and NaN. The rest add up by their exponents.
    let (mut special, mut sums) = (-0.0, FxHashMap::<i16, i128>::default());
    for number in list.dense_values().filter_map(|value| value.as_number()) {
        if number == 0.0 || !number.is_finite() {
            special += number;
        } else {
            let (mantissa, exponent, sign) = number.integer_decode();
            *sums.entry(exponent).or_default() += i128::from(mantissa) * i128::from(sign);
        }
        vm.poll()?;
    }
    if sums.is_empty() || !special.is_finite() {
        return Ok(special.into());
    }
    let in_units = |(exponent, sum): (i16, i128)| BigInt::from(sum) << (i32::from(exponent) - UNIT);
    Ok(to_double(&sums.into_iter().map(in_units).sum()).into())
}

fn to_double(units: &BigInt) -> f64 {
    // The lowest bit that is kept is far below the rounding point, and stands for all the rest.
    let dropped = units.bits().saturating_sub(64);
    let is_inexact = units.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let kept = (units.magnitude() >> dropped).to_u64().unwrap_or(0) | u64::from(is_inexact);
    let magnitude = libm::scalbn(kept as f64, dropped as i32 + UNIT);
    if units.is_negative() { -magnitude } else { magnitude }
}
