//! `parseInt` and `parseFloat`, which read a number from the start of a text.

use crate::builtins::prelude::*;
use crate::value::number::{is_whitespace, parse_binary_radix};
use std::borrow::Cow;

/// Bytes that start with whatever number follows the leading white space.
fn numeric_prefix<'a>(vm: &mut Vm, text: Str) -> JsResult<Cow<'a, [u8]>> {
    let spaces = text.units().iter().take_while(|&unit| is_whitespace(unit)).count();
    vm.work(spaces)?;
    Ok(match text.units().slice(spaces..text.len()) {
        Units::Latin1(bytes) => bytes.into(),
        Units::Utf16(units) => {
            let may_be_numeric = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
            let narrow = |&unit: &u16| u8::try_from(unit).ok().filter(may_be_numeric);
            units.iter().map_while(narrow).collect()
        }
    })
}

fn split_sign(text: &[u8]) -> (f64, &[u8]) {
    match text {
        [b'-', rest @ ..] => (-1.0, rest),
        [b'+', rest @ ..] | rest => (1.0, rest),
    }
}

/// <https://tc39.es/ecma262/#sec-parsefloat-string>
pub fn float(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = vm.arg(call, 0);
    if let Some(number) = value.as_number() {
        return Ok((number + 0.0).into());
    }
    let text = vm.to_string(value)?;
    let text = numeric_prefix(vm, text)?;
    let (sign, text) = split_sign(&text);
    let (magnitude, length) = match text {
        // This leaves out the parser's own `inf` and `nan`.
        [b'0'..=b'9' | b'.', ..] => fast_float2::parse_partial(text).unwrap_or((f64::NAN, 0)),
        _ if text.starts_with(b"Infinity") => (f64::INFINITY, 0),
        _ => (f64::NAN, 0),
    };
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
    let text = numeric_prefix(vm, text)?;
    let (sign, text) = split_sign(&text);
    let (radix, text) = match (radix, text) {
        (0 | 16, [b'0', b'x' | b'X', rest @ ..]) => (16, rest),
        (0, _) => (10, text),
        (2..=36, _) => (radix, text),
        _ => return Ok(Value::NAN),
    };
    let values = text.iter().map_while(|&digit| char::from(digit).to_digit(radix));
    let digits = &text[..values.clone().count()];
    vm.work(digits.len())?;
    let magnitude = match radix {
        10 => fast_float2::parse(digits).ok(),
        _ if radix.is_power_of_two() => parse_binary_radix(digits, radix),
        _ => values.map(f64::from).reduce(|high, digit| high * f64::from(radix) + digit),
    };
    Ok(magnitude.map_or(Value::NAN, |magnitude| (sign * magnitude).into()))
}
