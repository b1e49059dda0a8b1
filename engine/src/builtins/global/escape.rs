//! Percent-encoding: the four URI functions, `escape` and `unescape`.

use crate::builtins::prelude::*;

/// What no URI function escapes, besides letters and digits.
const UNRESERVED: &[u8] = b"-_.!~*'()";
/// What gives a whole URI its structure.
const RESERVED: &[u8] = b";/?:@&=+$,#";

const PERCENT: u16 = b'%' as u16;

/// Rewrites the first argument. `step` translates the start of what is left, and returns how many
/// units that took, or `None` if they are malformed.
fn rewrite(
    vm: &mut Vm,
    call: Call,
    step: impl Fn(Units<'_>, &mut StringBuilder) -> Option<usize>,
) -> JsResult<Value> {
    let text = vm.to_string(vm.arg(call, 0))?;
    let (mut rest, mut result) = (text.units(), StringBuilder::default());
    while !rest.is_empty() {
        let taken =
            step(rest, &mut result).ok_or_else(|| vm.error(ErrorKind::Uri, &"URI malformed"))?;
        rest = rest.slice(taken..rest.len());
        vm.check_growth(&result)?;
    }
    vm.finish_string(&result)
}

fn is_word_or(unit: u16, marks: &[u8]) -> bool {
    u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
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
fn encode(text: Units<'_>, result: &mut StringBuilder, kept: &[u8]) -> Option<usize> {
    let unit = text.get(0)?;
    if is_word_or(unit, UNRESERVED) || is_word_or(unit, kept) {
        result.push_unit(unit);
        return Some(1);
    }
    let character = char::decode_utf16(text.iter()).next()?.ok()?;
    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
        push_hex(result, "%", byte.into(), 2);
    }
    Some(character.len_utf16())
}

/// <https://tc39.es/ecma262/#sec-decode>
fn decode(text: Units<'_>, result: &mut StringBuilder, kept: &[u8]) -> Option<usize> {
    let unit = text.get(0)?;
    if unit != PERCENT {
        result.push_unit(unit);
        return Some(1);
    }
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
    rewrite(vm, call, |text, result| encode(text, result, RESERVED))
}

pub fn encode_uri_component(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, |text, result| encode(text, result, &[]))
}

pub fn decode_uri(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, |text, result| decode(text, result, RESERVED))
}

pub fn decode_uri_component(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, |text, result| decode(text, result, &[]))
}

/// <https://tc39.es/ecma262/#sec-escape-string>
pub fn escape(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, |text, result| {
        match text.get(0)? {
            unit if is_word_or(unit, b"@*_+-./") => result.push_unit(unit),
            unit @ ..=0xFF => push_hex(result, "%", unit, 2),
            unit => push_hex(result, "%u", unit, 4),
        }
        Some(1)
    })
}

/// <https://tc39.es/ecma262/#sec-unescape-string>
pub fn unescape(vm: &mut Vm, call: Call) -> JsResult<Value> {
    rewrite(vm, call, |text, result| {
        let first = text.get(0)?;
        let escaped = match first {
            PERCENT if text.get(1) == Some(b'u'.into()) => read_hex(text, 2, 4).zip(Some(6)),
            PERCENT => read_hex(text, 1, 2).zip(Some(3)),
            _ => None,
        };
        let (unit, taken) = escaped.unwrap_or((first, 1));
        result.push_unit(unit);
        Some(taken)
    })
}
