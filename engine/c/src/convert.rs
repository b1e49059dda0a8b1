//! Numbers, BigInts and symbols, conversions to C's types, and equality.

use crate::context::Context;
use crate::pointer::{CText, Out, store};
use crate::string::new_string;
use crate::value::{JSValue, tag};
use cairn::foreign::{Machine, Outcome, Ref};
use std::ffi::c_int;

/// Stores what `convert` gives, or zero if it fails.
#[inline(never)]
fn convert_into<T: Default>(
    context: &Context,
    out: Out<'_, T>,
    value: JSValue,
    convert: impl FnOnce(&mut Machine, Ref) -> Outcome<T>,
) -> c_int {
    let converted = context.enter(|machine| {
        let value = context.operand(machine, value)?;
        convert(machine, value).map(Some)
    });
    let status = if converted.is_some() { 0 } else { -1 };
    store(out, converted.unwrap_or_default());
    status
}

/// The integer part, modulo 2<sup>64</sup>. What is not finite gives 0.
fn wrapped(number: f64) -> i64 {
    const LIMIT: f64 = (1u64 << 63) as f64;
    if number.abs() < LIMIT { number as i64 } else { (number % (2.0 * LIMIT)) as i128 as i64 }
}

/// Stores a number, as `narrow` turns it into one of C's.
#[inline(always)]
fn number_into<T: Default + From<i32>>(
    context: &Context,
    out: Out<'_, T>,
    value: JSValue,
    narrow: impl Fn(f64) -> T,
) -> c_int {
    match value.tag {
        tag::INT => store(out, (value.bits as i32).into()),
        tag::FLOAT64 => store(out, narrow(f64::from_bits(value.bits))),
        _ => return convert_into(context, out, value, |it, value| it.number(value).map(narrow)),
    }
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_ToFloat64(context: &Context, out: Out<'_, f64>, value: JSValue) -> c_int {
    number_into(context, out, value, |number| number)
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToInt32(context: &Context, out: Out<'_, i32>, value: JSValue) -> c_int {
    number_into(context, out, value, |number| wrapped(number) as i32)
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToInt64(context: &Context, out: Out<'_, i64>, value: JSValue) -> c_int {
    number_into(context, out, value, wrapped)
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToIndex(context: &Context, out: Out<'_, u64>, value: JSValue) -> c_int {
    convert_into(context, out, value, Machine::index)
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToBigUint64(context: &Context, out: Out<'_, u64>, value: JSValue) -> c_int {
    convert_into(context, out, value, Machine::wrapped_bigint)
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToBigInt64(context: &Context, out: Out<'_, i64>, value: JSValue) -> c_int {
    convert_into(context, out, value, |machine, value| Ok(machine.wrapped_bigint(value)? as i64))
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToInt64Ext(context: &Context, out: Out<'_, i64>, value: JSValue) -> c_int {
    let convert = if value.tag == tag::BIG_INT { JS_ToBigInt64 } else { JS_ToInt64 };
    convert(context, out, value)
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToBool(_: Option<&Context>, value: JSValue) -> c_int {
    if value.is_exception() { -1 } else { value.get().is_truthy().into() }
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToNumber(context: &Context, value: JSValue) -> JSValue {
    context.produce(|machine| {
        let value = context.operand(machine, value)?;
        machine.number(value).map(Ref::from)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToPropertyKey(context: &Context, value: JSValue) -> JSValue {
    context.produce(|machine| {
        let value = context.operand(machine, value)?;
        machine.key(value).map(|key| machine.key_name(key))
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewNumber(_: Option<&Context>, number: f64) -> JSValue {
    JSValue::of(number.into())
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewBigInt64(context: &Context, integer: i64) -> JSValue {
    context.produce(|machine| Ok(machine.new_bigint(integer.into())))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewBigUint64(context: &Context, integer: u64) -> JSValue {
    context.produce(|machine| Ok(machine.new_bigint(integer.into())))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewSymbol(context: &Context, description: CText<'_>, is_global: bool) -> JSValue {
    context.produce(|machine| {
        let text =
            description.get().map(|text| new_string(machine, text.to_bytes())).transpose()?;
        context.call_builtin(
            machine,
            if is_global { "Symbol.for" } else { "Symbol" },
            text.as_slice(),
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewPrivateSymbol(context: &Context, description: CText<'_>) -> JSValue {
    context.produce(|machine| Ok(machine.new_private_symbol(&description.lossy())))
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsEqual(context: &Context, left: JSValue, right: JSValue) -> c_int {
    context.enter(|machine| machine.loosely_equal(left.get(), right.get()).map(c_int::from))
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsStrictEqual(context: &Context, left: JSValue, right: JSValue) -> bool {
    context.enter_at_once(|machine| machine.strictly_equal(left.get(), right.get()))
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsSameValue(context: &Context, left: JSValue, right: JSValue) -> bool {
    context.enter_at_once(|machine| machine.same_value(left.get(), right.get()))
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsSameValueZero(context: &Context, left: JSValue, right: JSValue) -> bool {
    JS_IsStrictEqual(context, left, right) || JS_IsSameValue(context, left, right)
}
