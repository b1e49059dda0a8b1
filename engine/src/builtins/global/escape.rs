//! Percent-encoding: the four URI functions, `escape` and `unescape`.

use crate::builtins::prelude::*;
use crate::builtins::string::CHUNK;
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
    let (mut rest, mut result) = (text.units(), StringBuilder::default());
    while !rest.is_empty() {
        let mut taken = with_units!(rest, |units| count_leading(units, &is_kept));
        if taken == text.len() {
            return vm.work(taken).map(|()| text.into());
        } else if result.is_empty() {
            result = StringBuilder::with_capacity(text.len().min(CHUNK) * 3 / 2);
        }
        vm.append(&mut result, rest.slice(0..taken))?;
        if rest.get(taken).is_some_and(|unit| !is_kept(unit)) {
            taken += step(rest.slice(taken..rest.len()), &mut result)
                .ok_or_else(|| vm.error(ErrorKind::Uri, &"URI malformed"))?;
        }
        rest = rest.slice(taken..rest.len());
    }
    vm.finish_string(&result)
}

/// It counts no further than a stop may wait.
#[inline(always)]
fn count_leading(units: &[impl Copy + Into<u16>], test: impl Fn(u16) -> bool) -> usize {
    units.iter().take(CHUNK).take_while(|&&unit| test(unit.into())).count()
}

/// Letters, digits and the marks in these lists, as one bit for each ASCII character.
const fn word_or(mut lists: &[&[u8]]) -> u128 {
    let mut set = 0x3FF << b'0' | 0x3FF_FFFF << b'A' | 0x3FF_FFFF << b'a';
    while let [list, others @ ..] = lists {
        let mut list = *list;
        while let [mark, rest @ ..] = list {
            (set, list) = (set | 1 << *mark, rest);
        }
        lists = others;
    }
    set
}

fn is_in(set: u128) -> impl Fn(u16) -> bool {
    move |unit| unit < 128 && set >> unit & 1 != 0
}

fn is_not_percent(unit: u16) -> bool {
    unit != PERCENT
}

fn push_hex(result: &mut StringBuilder, prefix: &str, value: u16, digits: u32) {
    result.push_str(prefix);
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
    let character = char::decode_utf16(text.iter()).next()?.ok()?;
    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
        push_hex(result, "%", byte.into(), 2);
    }
    Some(character.len_utf16())
}

/// <https://tc39.es/ecma262/#sec-decode>
fn decode(text: Units<'_>, result: &mut StringBuilder, kept: &[u8]) -> Option<usize> {
    let (first, mut buffer) = (escaped_byte(text, 0)?, [0; 4]);
    let bytes = buffer.get_mut(..first.leading_ones().max(1) as usize)?;
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = escaped_byte(text, 3 * index)?;
    }
    if kept.contains(&first) {
        result.push(text.slice(0..3));
    } else {
        result.push_str(str::from_utf8(bytes).ok()?);
    }
    Some(3 * bytes.len())
}

pub fn encode_uri(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_in(const { word_or(&[UNRESERVED, RESERVED]) }), encode)
}

pub fn encode_uri_component(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_in(const { word_or(&[UNRESERVED]) }), encode)
}

pub fn decode_uri(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_not_percent, |text, result| decode(text, result, RESERVED))
}

pub fn decode_uri_component(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_not_percent, |text, result| decode(text, result, &[]))
}

/// <https://tc39.es/ecma262/#sec-escape-string>
pub fn escape(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, is_in(const { word_or(&[b"@*_+-./"]) }), |text, result| {
        match text.get(0)? {
            unit @ ..=0xFF => push_hex(result, "%", unit, 2),
            unit => push_hex(result, "%u", unit, 4),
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
