//! `String`: its tables, and the methods that read or cut a string by position.

pub(super) mod case;
mod html;
pub mod iterator;
mod pattern;
pub mod replace;
mod search;
pub mod unicode;

use super::prelude::*;
use crate::value::number::is_whitespace;
use crate::value::{RawStr, with_units};
use unicode::code_point_at;

pub static INTRINSICS: &[Member] = &[
    method("$advanceIndex", 3, unicode::advance_index),
    method("$callReplacer", 3, replace::call_replacer),
    method("$joinReplacements", 2, replace::join_replacements),
    method("$stringIncludes", 2, search::contains),
    method("$substitute", 5, replace::substitute),
    method("$substring", 3, |vm, call| {
        let [text, start, end] = vm.arguments(call);
        let text = vm.to_string(text)?;
        let end = position(vm, end, text.len(), text.len())?;
        let start = position(vm, start, 0, end)?;
        Ok(vm.substring(text, start..end).into())
    }),
];

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "String",
    1,
    construct,
    &PROTOTYPE,
    &[
        method("fromCharCode", 1, from_char_code),
        method("fromCodePoint", 1, from_code_point),
        hosted("raw", 1, Helper::StringRaw),
    ],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::custom(
    empty_wrapper,
    &[
        constant("length", 0.0),
        alias("constructor", &CONSTRUCTOR),
        method("at", 1, at),
        method("charAt", 1, char_at).inline(Inline::CharAt),
        method("charCodeAt", 1, char_code_at).inline(Inline::CharCodeAt),
        method("codePointAt", 1, code_point),
        method("concat", 1, concat),
        method("endsWith", 1, search::ends_with),
        method("includes", 1, search::includes),
        method("indexOf", 1, search::index_of),
        method("isWellFormed", 0, unicode::is_well_formed),
        method("lastIndexOf", 1, search::last_index_of),
        method("localeCompare", 1, super::intl::locale_compare),
        method("match", 1, pattern::match_),
        method("matchAll", 1, pattern::match_all),
        method("normalize", 0, unicode::normalize),
        method("padEnd", 1, |vm, call| pad(vm, call, Side::End)),
        method("padStart", 1, |vm, call| pad(vm, call, Side::Start)),
        method("repeat", 1, repeat),
        method("replace", 2, |vm, call| pattern::replace(vm, call, false)),
        method("replaceAll", 2, |vm, call| pattern::replace(vm, call, true)),
        method("search", 1, pattern::search),
        method("slice", 2, slice),
        method("split", 2, pattern::split),
        method("startsWith", 1, search::starts_with),
        method("substr", 2, substr),
        method("substring", 2, substring),
        method("toLocaleLowerCase", 0, super::intl::to_locale_lower_case),
        method("toLocaleUpperCase", 0, super::intl::to_locale_upper_case),
        method("toLowerCase", 0, case::to_lower_case),
        method("toString", 0, value_of),
        method("toUpperCase", 0, case::to_upper_case),
        method("toWellFormed", 0, unicode::to_well_formed),
        method("trim", 0, |vm, call| trim(vm, call, &[Side::Start, Side::End])),
        alias("trimEnd", &TRIM_END),
        alias("trimLeft", &TRIM_START),
        alias("trimRight", &TRIM_END),
        alias("trimStart", &TRIM_START),
        method("valueOf", 0, value_of),
        method("[Symbol.iterator]", 0, iterator::create),
        method("anchor", 1, |vm, call| html::wrap(vm, call, "a", Some("name"))),
        method("big", 0, |vm, call| html::wrap(vm, call, "big", None)),
        method("blink", 0, |vm, call| html::wrap(vm, call, "blink", None)),
        method("bold", 0, |vm, call| html::wrap(vm, call, "b", None)),
        method("fixed", 0, |vm, call| html::wrap(vm, call, "tt", None)),
        method("fontcolor", 1, |vm, call| html::wrap(vm, call, "font", Some("color"))),
        method("fontsize", 1, |vm, call| html::wrap(vm, call, "font", Some("size"))),
        method("italics", 0, |vm, call| html::wrap(vm, call, "i", None)),
        method("link", 1, |vm, call| html::wrap(vm, call, "a", Some("href"))),
        method("small", 0, |vm, call| html::wrap(vm, call, "small", None)),
        method("strike", 0, |vm, call| html::wrap(vm, call, "strike", None)),
        method("sub", 0, |vm, call| html::wrap(vm, call, "sub", None)),
        method("sup", 0, |vm, call| html::wrap(vm, call, "sup", None)),
    ],
);

static TRIM_START: Intrinsic =
    Intrinsic::function(Native::new("trimStart", 0, |vm, call| trim(vm, call, &[Side::Start])));
static TRIM_END: Intrinsic =
    Intrinsic::function(Native::new("trimEnd", 0, |vm, call| trim(vm, call, &[Side::End])));

/// How many code units a scan covers between two looks at the limits.
pub const CHUNK: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Start,
    End,
}

fn empty_wrapper(vm: &mut Vm, shape: Shape) -> Object {
    let empty = vm.empty_string();
    Instance::new(vm, shape, Wrapper(empty.into())).object()
}

/// <https://tc39.es/ecma262/#sec-string-constructor-string-value>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = match *vm.args(call) {
        [] => vm.empty_string().into(),
        [value, ..] if value.is_string() => value,
        [value, ..] => match value.as_symbol().filter(|_| !call.is_construct()) {
            Some(symbol) => {
                let description = symbol.description.unwrap_or(vm.empty_string());
                let (open, close) = (vm.string("Symbol("), vm.string(")"));
                let opened = vm.concat(open.raw(), description.raw())?;
                vm.concat(opened, close.raw())?.into()
            }
            None if value.is_object() && !call.is_construct() => {
                return vm.continue_in(call, Helper::StringFromObject);
            }
            None => vm.to_string(value)?.into(),
        },
    };
    let Some(new_target) = vm.new_target(call) else { return Ok(text) };
    let prototype = vm.prototype_for(Some(new_target), &PROTOTYPE)?;
    vm.new_wrapper(prototype, text).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.fromcharcode>
fn from_char_code(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if let [code] = *vm.args(call) {
        let unit = vm.to_int32(code)? as u16;
        return Ok(vm.unit_string(unit).into());
    }
    let mut text = StringBuilder::with_capacity(call.argc());
    for index in 0..call.argc() {
        let code = vm.counted_arg(call, index)?;
        text.push_unit(vm.to_int32(code)? as u16);
    }
    vm.finish_string(&text)
}

/// <https://tc39.es/ecma262/#sec-string.fromcodepoint>
fn from_code_point(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let mut text = StringBuilder::default();
    for index in 0..call.argc() {
        let number = vm.counted_arg(call, index).and_then(|code| vm.to_number(code))?;
        let point = number as u32;
        if f64::from(point) != number || point > char::MAX.into() {
            let shown = vm.show(number.into());
            return Err(vm.range_error(format_args!("Invalid code point {shown}")));
        } else if let (1, Ok(unit)) = (call.argc(), u16::try_from(point)) {
            return Ok(vm.unit_string(unit).into());
        }
        text.push_code_point(point);
    }
    vm.finish_string(&text)
}

/// <https://tc39.es/ecma262/#sec-thisstringvalue>
fn value_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = vm.this(call);
    let primitive = this.downcast::<Wrapper>().map_or(this, |wrapper| wrapper.get(vm).0);
    if primitive.is_string() {
        Ok(primitive)
    } else {
        Err(vm.incompatible_receiver(call, "String"))
    }
}

/// An integer argument, saturated.
#[inline(always)]
fn integer(vm: &mut Vm, value: Value, default: usize) -> JsResult<isize> {
    match value.as_int() {
        Some(int) => Ok(int as isize),
        None if value.is_undefined() => Ok(default as isize),
        None => Ok(vm.to_integer_or_infinity(value)? as isize),
    }
}

/// An argument clamped to `0..=length`.
#[inline(always)]
fn position(vm: &mut Vm, value: Value, default: usize, length: usize) -> JsResult<usize> {
    Ok((integer(vm, value, default)?.max(0) as usize).min(length))
}

/// The same, but a negative one counts from the end.
#[inline(always)]
fn relative_position(vm: &mut Vm, value: Value, default: usize, length: usize) -> JsResult<usize> {
    let index = integer(vm, value, default)?;
    Ok(if index < 0 { length.saturating_add_signed(index) } else { (index as usize).min(length) })
}

/// The receiver and the first argument. A negative index becomes one that is past any end.
#[inline(always)]
fn text_and_index(vm: &mut Vm, call: Call) -> JsResult<(Str, usize)> {
    Ok((vm.this_string(call)?, integer(vm, vm.arg(call, 0), 0)? as usize))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.at>
fn at(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, index) = text_and_index(vm, call)?;
    let index = if (index as isize) < 0 { text.len().wrapping_add(index) } else { index };
    Ok(text.unit(index).map_or(Value::UNDEFINED, |unit| vm.unit_string(unit).into()))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charat>
fn char_at(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, index) = text_and_index(vm, call)?;
    Ok(text.unit(index).map_or(vm.empty_string(), |unit| vm.unit_string(unit)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charcodeat>
fn char_code_at(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, index) = text_and_index(vm, call)?;
    Ok(text.unit(index).map_or(Value::NAN, Value::from))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.codepointat>
fn code_point(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, index) = text_and_index(vm, call)?;
    Ok(code_point_at(text.units(), index).map_or(Value::UNDEFINED, Value::from))
}

/// ToString, which leaves a rope as it is.
#[inline]
fn to_raw_string(vm: &mut Vm, value: Value) -> JsResult<RawStr> {
    value.as_raw_string().map_or_else(|| vm.to_string(value).map(Str::raw), Ok)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.concat>
fn concat(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = vm.this(call).as_raw_string();
    let mut text = this.map_or_else(|| vm.this_string(call).map(Str::raw), Ok)?;
    for index in 0..call.argc() {
        let next = vm.counted_arg(call, index).and_then(|next| to_raw_string(vm, next))?;
        text = vm.concat(text, next)?;
    }
    Ok(text.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.slice>
fn slice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    let start = relative_position(vm, vm.arg(call, 0), 0, text.len())?;
    let end = relative_position(vm, vm.arg(call, 1), text.len(), text.len())?;
    Ok(vm.substring(text, start..end.max(start)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substring>
fn substring(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    let start = position(vm, vm.arg(call, 0), 0, text.len())?;
    let end = position(vm, vm.arg(call, 1), text.len(), text.len())?;
    Ok(vm.substring(text, start.min(end)..start.max(end)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substr>
fn substr(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    let start = relative_position(vm, vm.arg(call, 0), 0, text.len())?;
    let length = position(vm, vm.arg(call, 1), text.len(), text.len() - start)?;
    Ok(vm.substring(text, start..start + length).into())
}

/// <https://tc39.es/ecma262/#sec-trimstring>
#[inline(always)]
fn trim(vm: &mut Vm, call: Call, sides: &[Side]) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    let is_blank = |index| text.unit(index).is_some_and(is_whitespace);
    let mut kept = 0..text.len();
    while sides.contains(&Side::Start) && is_blank(kept.start) {
        kept.start += 1;
        vm.work_at(kept.start)?;
    }
    while sides.contains(&Side::End) && !kept.is_empty() && is_blank(kept.end - 1) {
        kept.end -= 1;
        vm.work_at(kept.end + 1)?;
    }
    Ok(vm.substring(text, kept).into())
}

/// The first `length` units of `text` said over and over. A long result is a rope over one block.
fn cycle(vm: &mut Vm, text: Str, length: usize) -> JsResult<RawStr> {
    const BLOCK: usize = 4096;
    vm.reserve_string(length, 1)?;
    vm.work(length)?;
    if length <= text.len() {
        return Ok(vm.substring(text, 0..length).raw());
    }
    let copies = length.min(BLOCK).div_ceil(text.len());
    let block = with_units!(text.units(), |units| match copies {
        1 => text,
        _ => Str::new(vm, units.repeat(copies)[..].into()),
    });
    let mut result = vm.substring(block, 0..length % block.len()).raw();
    let (mut power, mut count) = (block.raw(), length / block.len());
    while count > 0 {
        if count % 2 == 1 {
            result = vm.concat(power, result)?;
        }
        count /= 2;
        if count > 0 {
            power = vm.concat(power, power)?;
        }
    }
    Ok(result)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.repeat>
fn repeat(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    let count = vm.to_integer_or_infinity(vm.arg(call, 0))?;
    if count < 0.0 || count.is_infinite() {
        let shown = vm.show(count.into());
        return Err(vm.range_error(format_args!("Invalid count value: {shown}")));
    }
    cycle(vm, text, text.len().saturating_mul(count as usize)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-stringpaddingbuiltinsimpl>
fn pad(vm: &mut Vm, call: Call, side: Side) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    let length = vm.to_length(vm.arg(call, 0))?;
    let missing = usize::try_from(length).unwrap_or(usize::MAX).saturating_sub(text.len());
    if missing == 0 {
        return Ok(text.into());
    }
    let filler = match vm.arg(call, 1).defined() {
        Some(filler) => vm.to_string(filler)?,
        None => vm.unit_string(b' '.into()),
    };
    if filler.is_empty() {
        return Ok(text.into());
    }
    let padding = cycle(vm, filler, missing)?;
    let (left, right) =
        if side == Side::Start { (padding, text.raw()) } else { (text.raw(), padding) };
    vm.concat(left, right).map(Value::from)
}
