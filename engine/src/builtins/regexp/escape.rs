//! Escaping text for use in a pattern, and a pattern for use between slashes.

use crate::builtins::prelude::*;
use crate::value::number::is_whitespace;

/// <https://tc39.es/ecma262/#sec-regexp.escape>
pub fn escape(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.arg(call, 0);
    if !text.is_string() {
        return Err(vm.is_not(text, "a string"));
    }
    let mut escaped = StringBuilder::default();
    for point in char::decode_utf16(vm.to_string(text)?.units().iter()) {
        let needs_number = |c: char| {
            (escaped.is_empty() && c.is_ascii_alphanumeric())
                || ",-=<>#&!%:;@~'`\"".contains(c)
                || u16::try_from(c).is_ok_and(is_whitespace)
        };
        match point {
            Ok(c) if "^$\\.*+?()[]{}|/".contains(c) => {
                escaped.push(Units::Latin1(&[b'\\', c as u8]))
            }
            Ok(c @ '\t'..='\r') => escaped.push(Units::Latin1(&[b'\\', b"tnvfr"[c as usize - 9]])),
            Ok(c @ ..='\u{FF}') if needs_number(c) => {
                escaped.push_str(&format!("\\x{:02x}", c as u32))
            }
            Ok(c) if needs_number(c) => escaped.push_str(&format!("\\u{:04x}", c as u32)),
            Ok(c) => escaped.push_code_point(c.into()),
            Err(lone) => escaped.push_str(&format!("\\u{:04x}", lone.unpaired_surrogate())),
        }
        vm.check_growth(&escaped)?;
    }
    vm.finish_string(&escaped)
}

/// <https://tc39.es/ecma262/#sec-escaperegexppattern>
pub fn as_literal(vm: &mut Vm, source: Str) -> JsResult<Value> {
    vm.work(source.len())?;
    if !source.units().iter().any(|unit| matches!(unit, 0x2F | 0x0A | 0x0D | 0x2028 | 0x2029)) {
        return Ok(source.into());
    }
    let (mut literal, mut in_class, mut is_escaped) = (StringBuilder::default(), false, false);
    for unit in source.units().iter() {
        let c = char::from_u32(unit.into()).unwrap_or_default();
        let spelling = match c {
            '/' if !in_class => Some("\\/"),
            '\n' => Some("\\n"),
            '\r' => Some("\\r"),
            '\u{2028}' => Some("\\u2028"),
            '\u{2029}' => Some("\\u2029"),
            _ => None,
        };
        match spelling {
            Some(spelling) => literal.push_str(if is_escaped { &spelling[1..] } else { spelling }),
            None => literal.push_unit(unit),
        }
        if !is_escaped && matches!(c, '[' | ']') {
            in_class = c == '[';
        }
        is_escaped = !is_escaped && c == '\\';
        vm.check_growth(&literal)?;
    }
    vm.finish_string(&literal)
}
