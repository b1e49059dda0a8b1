//! `parseInt` and `parseFloat`, which read a number from the start of a text.

use crate::builtins::prelude::*;
use crate::value::numeral;

/// The sign that follows any white space, and the text after it.
#[inline]
fn signed<'a>(vm: &mut Vm, text: &'a Str) -> JsResult<(f64, Units<'a>)> {
    let trimmed = numeral::trim_start(text.units(), &vm.stop)?;
    vm.work(text.len() - trimmed.len())?;
    Ok(numeral::split_sign(trimmed))
}

/// <https://tc39.es/ecma262/#sec-parsefloat-string>
pub fn float(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = vm.arg(call, 0);
    if let Some(number) = value.as_number() {
        return Ok((number + 0.0).into());
    }
    let text = vm.to_string(value)?;
    let (sign, text) = signed(vm, &text)?;
    let (magnitude, length) = numeral::decimal(text, &vm.stop)?;
    vm.work(length)?;
    Ok((sign * magnitude).into())
}

/// <https://tc39.es/ecma262/#sec-parseint-string-radix>
pub fn int(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [value, radix] = vm.arguments(call);
    if let Some(number) = value.as_number()
        && (radix.is_undefined() || radix == Value::int(10))
        && (1.0..1e21).contains(&number.abs())
    {
        // In this range a number is written without an exponent.
        return Ok(number.trunc().into());
    }
    let (text, radix) = (vm.to_string(value)?, vm.to_uint32(radix)?);
    let (sign, text) = signed(vm, &text)?;
    let (radix, text) = match (radix, numeral::split_radix(text)) {
        (0 | 16, Some(hexadecimal @ (16, _))) => hexadecimal,
        (0, _) => (10, text),
        (2..=36, _) => (radix, text),
        _ => return Ok(Value::NAN),
    };
    let (magnitude, length) = numeral::integer(text, radix, &vm.stop)?;
    vm.work(length)?;
    Ok((sign * magnitude).into())
}
