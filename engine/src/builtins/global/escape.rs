//! Percent-encoding: the four URI functions, `escape` and `unescape`.

use crate::builtins::prelude::*;
use crate::builtins::string::CHUNK;
use crate::builtins::string::unicode::code_point_at;
use crate::value::with_units;

/// What no URI function escapes, besides letters and digits.
const UNRESERVED: &[u8] = b"-_.!~*'()";
/// What gives a whole URI its structure.
const RESERVED: &[u8] = b";/?:@&=+$,#";

const PERCENT: u16 = b'%' as u16;

/// Rewrites the first argument. Where a unit is not `kept`, `step` translates the start of what is left, and returns
/// how many units that took, or `None` if they are malformed.
#[inline(always)]
fn rewrite(
    vm: &mut Vm,
    call: Call,
    is_kept: impl Fn(u16) -> bool,
    step: impl Fn(Units<'_>, &mut StringBuilder) -> Option<usize>,
) -> JsResult<Value> {
    let text = vm.to_string(vm.arg(call, 0))?;
    let units = text.units();
    let mut index = with_units!(units, |units| count_leading(units, &is_kept));
    if index == units.len() {
        return vm.work(index).map(|()| text.into());
    }
    let mut result = StringBuilder::with_capacity(units.len().min(CHUNK) * 3 / 2);
    result.push(units.slice(0..index));
    while index < units.len() {
        let start = index;
        while let Some(unit) = units.get(index).filter(|_| index < start + CHUNK) {
            if is_kept(unit) {
                result.push_unit(unit);
                index += 1;
            } else {
                index += step(units.after(index), &mut result)
                    .ok_or_else(|| vm.error(ErrorKind::Uri, &"URI malformed"))?;
            }
        }
        vm.work((index - start) * 4)?;
        vm.check_growth(&result)?;
    }
    vm.finish_string(&result)
}

/// It counts no further than a stop may wait.
#[inline(always)]
fn count_leading(units: &[impl Copy + Into<u16>], test: impl Fn(u16) -> bool) -> usize {
    units.iter().take(CHUNK).take_while(|&&unit| test(unit.into())).count()
}

/// For each ASCII character, whether it is a letter, a digit or a mark in these lists.
const fn word_or(mut lists: &[&[u8]]) -> [bool; 128] {
    let (mut set, mut byte) = ([false; 128], 0u8);
    while byte < 128 {
        (set[byte as usize], byte) = (byte.is_ascii_alphanumeric(), byte + 1);
    }
    while let [list, others @ ..] = lists {
        let mut list = *list;
        while let [mark, rest @ ..] = list {
            (set[*mark as usize], list) = (true, rest);
        }
        lists = others;
    }
    set
}

fn is_in(set: &[bool; 128]) -> impl Fn(u16) -> bool {
    |unit| set.get(usize::from(unit)) == Some(&true)
}

fn is_not_percent(unit: u16) -> bool {
    unit != PERCENT
}

#[inline]
fn push_hex(result: &mut StringBuilder, prefix: &[u8], value: u16, digits: u32) {
    result.push(prefix.into());
    for place in (0..digits).rev() {
        result.push_unit(b"0123456789ABCDEF"[usize::from(value >> (4 * place) & 0xF)].into());
    }
}

fn read_hex(text: Units<'_>, start: usize, digits: usize) -> Option<u16> {
    (start..start + digits).try_fold(0, |high, index| {
        Some(high << 4 | char::from_u32(text.get(index)?.into())?.to_digit(16)? as u16)
    })
}

/// The byte that `%XX` at `start` stands for.
fn escaped_byte(text: Units<'_>, start: usize) -> Option<u8> {
    text.get(start).filter(|&unit| unit == PERCENT)?;
    read_hex(text, start + 1, 2).map(|byte| byte as u8)
}

/// <https://tc39.es/ecma262/#sec-encode>
fn encode(text: Units<'_>, result: &mut StringBuilder) -> Option<usize> {
    let character = char::from_u32(code_point_at(text, 0)?)?;
    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
        push_hex(result, b"%", byte.into(), 2);
    }
    Some(character.len_utf16())
}

/// <https://tc39.es/ecma262/#sec-decode>
fn decode(text: Units<'_>, result: &mut StringBuilder, kept: &[u8]) -> Option<usize> {
    let (first, mut buffer) = (escaped_byte(text, 0)?, [0; 4]);
    if kept.contains(&first) {
        result.push(text.slice(0..3));
        return Some(3);
    } else if first.is_ascii() {
        result.push_unit(first.into());
        return Some(3);
    }
    let bytes = buffer.get_mut(..first.leading_ones() as usize)?;
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = escaped_byte(text, 3 * index)?;
    }
    result.push_code_point(str::from_utf8(bytes).ok()?.chars().next()?.into());
    Some(3 * bytes.len())
}

pub fn encode_uri(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_in(&const { word_or(&[UNRESERVED, RESERVED]) }), encode)
}

pub fn encode_uri_component(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_in(&const { word_or(&[UNRESERVED]) }), encode)
}

pub fn decode_uri(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_not_percent, |text, result| decode(text, result, RESERVED))
}

pub fn decode_uri_component(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_not_percent, |text, result| decode(text, result, &[]))
}

/// <https://tc39.es/ecma262/#sec-escape-string>
pub fn escape(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_in(&const { word_or(&[b"@*_+-./"]) }), |text, result| {
        match text.get(0)? {
            unit @ ..=0xFF => push_hex(result, b"%", unit, 2),
            unit => push_hex(result, b"%u", unit, 4),
        }
        Some(1)
    })
}

/// <https://tc39.es/ecma262/#sec-unescape-string>
pub fn unescape(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_not_percent, |text, result| {
        let escaped = match text.get(1) == Some(b'u'.into()) {
            true => read_hex(text, 2, 4).zip(Some(6)),
            false => read_hex(text, 1, 2).zip(Some(3)),
        };
        let (unit, taken) = escaped.unwrap_or((PERCENT, 1));
        result.push_unit(unit);
        Some(taken)
    })
}
