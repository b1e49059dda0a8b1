//! Unicode's default case conversion.

use super::CHUNK;
use super::unicode::{chars, code_point_at, convert};
use crate::builtins::prelude::*;
use icu_properties::CodePointSetData;
use icu_properties::props::{CaseIgnorable, Cased};

/// `None` unless the text is ASCII, and short enough to convert at one go.
#[inline(always)]
fn convert_ascii(vm: &mut Vm, text: Str, change: impl Fn(&u8) -> u8) -> Option<JsResult<Value>> {
    let Units::Latin1(units) = text.units() else { return None };
    if units.len() > CHUNK * 256 || !units.is_ascii() {
        return None;
    } else if units.iter().fold(true, |same, unit| same & (change(unit) == *unit)) {
        return Some(vm.work(units.len()).map(|()| text.into()));
    }
    let (mut short, mut long) = ([0; 64], Vec::new());
    let changed = short.get_mut(..units.len()).unwrap_or_else(|| {
        long.resize(units.len(), 0);
        &mut long
    });
    changed.iter_mut().zip(units).for_each(|(to, from)| *to = change(from));
    Some(vm.new_string(Units::Latin1(changed)).map(Value::from))
}

/// For a conversion that looks at one code point at a time.
#[inline(always)]
fn convert_each<Chars: Iterator<Item = char>>(
    vm: &mut Vm,
    text: Units<'_>,
    change_ascii: impl Fn(&u8) -> u8,
    change: impl Fn(char) -> Chars,
) -> JsResult<Value> {
    let (mut result, mut index) = (StringBuilder::with_capacity(text.len().min(CHUNK)), 0);
    while index < text.len() {
        let start = index;
        while let Some(point) = code_point_at(text, index).filter(|_| index < start + CHUNK) {
            match char::from_u32(point) {
                Some(c) if c.is_ascii() => result.push_unit(change_ascii(&(c as u8)).into()),
                Some(c) => change(c).for_each(|c| result.push_code_point(c.into())),
                None => result.push_code_point(point),
            }
            index += if point > 0xFFFF { 2 } else { 1 };
        }
        vm.work((index - start) * 4)?;
        vm.check_growth(&result)?;
    }
    vm.finish_string(&result)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.touppercase>
pub fn to_upper_case(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.this_string(call).and_then(|text| upper_case(vm, text))
}

#[inline]
pub fn upper_case(vm: &mut Vm, text: Str) -> JsResult<Value> {
    convert_ascii(vm, text, u8::to_ascii_uppercase).unwrap_or_else(|| {
        convert_each(vm, text.units(), u8::to_ascii_uppercase, char::to_uppercase)
    })
}

/// <https://tc39.es/ecma262/#sec-string.prototype.tolowercase>
pub fn to_lower_case(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.this_string(call).and_then(|text| lower_case(vm, text))
}

#[inline]
pub fn lower_case(vm: &mut Vm, text: Str) -> JsResult<Value> {
    convert_ascii(vm, text, u8::to_ascii_lowercase).unwrap_or_else(|| {
        let has_sigma =
            matches!(text.units(), Units::Utf16(units) if units.contains(&('Σ' as u16)));
        match has_sigma {
            true => {
                convert(vm, text.units(), |run| mark_final_sigmas(run).flat_map(char::to_lowercase))
            }
            false => convert_each(vm, text.units(), u8::to_ascii_lowercase, char::to_lowercase),
        }
    })
}

/// Turns each capital sigma that ends a word into a final sigma.
fn mark_final_sigmas(text: Units<'_>) -> impl Iterator<Item = char> {
    let (cased, ignorable) =
        (CodePointSetData::new::<Cased>(), CodePointSetData::new::<CaseIgnorable>());
    let (mut rest, mut follows_letter) = (chars(text), false);
    std::iter::from_fn(move || {
        let c = rest.next()?;
        let precedes_letter =
            || rest.clone().find(|&c| !ignorable.contains(c)).is_some_and(|c| cased.contains(c));
        let is_final = c == 'Σ' && follows_letter && !precedes_letter();
        if !ignorable.contains(c) {
            follows_letter = cased.contains(c);
        }
        Some(if is_final { 'ς' } else { c })
    })
}
