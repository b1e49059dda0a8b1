//! Code points, lone surrogates and normalization.

use crate::builtins::array::find_in_steps;
use crate::builtins::prelude::*;
use icu_normalizer::properties::CanonicalCombiningClassMapBorrowed;
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

/// <https://tc39.es/ecma262/#sec-codepointat>
#[inline]
pub fn code_point_at(text: Units<'_>, index: usize) -> Option<u32> {
    let first = u32::from(text.get(index)?);
    if let 0xD800..0xDC00 = first
        && let Some(second @ 0xDC00..0xE000) = text.get(index + 1)
    {
        return Some(0x1_0000 + ((first & 0x3FF) << 10 | u32::from(second & 0x3FF)));
    }
    Some(first)
}

/// <https://tc39.es/ecma262/#sec-advancestringindex>
#[inline]
pub fn next_boundary(text: Units<'_>, index: usize, unicode: bool) -> usize {
    let is_pair = unicode && code_point_at(text, index).is_some_and(|point| point > 0xFFFF);
    index + if is_pair { 2 } else { 1 }
}

/// `$advanceIndex(text, index, unicode)`.
pub(super) fn advance_index(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [text, index, unicode] = vm.arguments(call);
    let (text, index) = (vm.to_string(text)?, vm.to_length(index)?);
    let within = index.min(text.len() as u64) as usize;
    Ok((index + (next_boundary(text.units(), within, unicode.is_truthy()) - within) as u64).into())
}

/// Lone surrogates become U+FFFD.
pub(super) fn chars(text: Units<'_>) -> impl Iterator<Item = char> + Clone {
    char::decode_utf16(text.iter()).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
}

/// The index of the first lone surrogate, or the length.
fn well_formed_length(vm: &mut Vm, text: Units<'_>) -> JsResult<usize> {
    let Units::Utf16(units) = text else { return Ok(text.len()) };
    let is_lone = |&index: &usize| match units[index] {
        0xD800..0xDC00 => !matches!(units.get(index + 1), Some(0xDC00..0xE000)),
        0xDC00..0xE000 => !matches!(units[..index].last(), Some(0xD800..0xDC00)),
        _ => false,
    };
    let found = find_in_steps(vm, units.len(), |_, part| {
        // A block is tested without a branch, which lets the compiler use vector instructions.
        let is_plain = |block: &&[u16; 16]| {
            !block.iter().fold(false, |found, unit| found | (unit >> 11 == 0x1B))
        };
        let skipped = units[part.clone()].as_chunks().0.iter().take_while(is_plain).count() * 16;
        part.skip(skipped).find(is_lone)
    })?;
    Ok(found.unwrap_or(units.len()))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.iswellformed>
pub(super) fn is_well_formed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    Ok((well_formed_length(vm, text.units())? == text.len()).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.towellformed>
pub(super) fn to_well_formed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    if well_formed_length(vm, text.units())? == text.len() {
        return Ok(text.into());
    }
    let mut result = StringBuilder::default();
    push_chars(vm, &mut result, chars(text.units()))?;
    vm.finish_string(&result)
}

fn push_chars(
    vm: &mut Vm,
    to: &mut StringBuilder,
    mut chars: impl Iterator<Item = char>,
) -> JsResult<()> {
    chars.try_for_each(|c| {
        to.push_code_point(c.into());
        vm.check_growth(to)
    })
}

/// Converts each well-formed run of `text`, and keeps the lone surrogates between them.
pub(super) fn convert<'a, Chars: Iterator<Item = char>>(
    vm: &mut Vm,
    mut text: Units<'a>,
    conversion: impl Fn(Units<'a>) -> Chars,
) -> JsResult<Value> {
    let mut result = StringBuilder::default();
    loop {
        let end = well_formed_length(vm, text)?;
        push_chars(vm, &mut result, conversion(text.slice(0..end)))?;
        let Some(surrogate) = text.get(end) else { return vm.finish_string(&result) };
        result.push_unit(surrogate);
        vm.check_growth(&result)?;
        text = text.slice(end + 1..text.len());
    }
}

/// Refuses a text with so many combining marks in a row that no limit could stop their sorting, which is one step
/// inside the normalizer. Unicode's stream-safe text has at most 30.
pub fn check_combining_runs(vm: &mut Vm, text: Units<'_>) -> JsResult<()> {
    const MAX_MARKS: usize = 1 << 17;
    if text.len() <= MAX_MARKS || matches!(text, Units::Latin1(_)) {
        return Ok(());
    }
    let (classes, normalizer) =
        (CanonicalCombiningClassMapBorrowed::new(), DecomposingNormalizerBorrowed::new_nfkd());
    // A few characters are no marks themselves, but decompose to marks.
    let is_mark = |c: char| {
        normalizer.normalize_iter(std::iter::once(c)).all(|part| classes.get_u8(part) != 0)
    };
    let char_at = |index: usize| {
        let is_trail = matches!(text.get(index), Some(0xDC00..0xE000)) && index > 0;
        code_point_at(text, index - usize::from(is_trail)).and_then(char::from_u32)
    };
    // Each search goes backward from a point that lies a whole limit ahead, so ordinary text is hardly read at all.
    let mut start = 0;
    while start + MAX_MARKS < text.len() {
        let other =
            (start..=start + MAX_MARKS).rfind(|&index| !char_at(index).is_some_and(is_mark));
        let Some(other) = other else {
            return Err(vm.range_error(format_args!(
                "The text has more than {MAX_MARKS} combining marks in a row"
            )));
        };
        vm.work((start + MAX_MARKS - other) * 16)?;
        start = other + 1;
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.normalize>
pub(super) fn normalize(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    let form = vm.arg(call, 0).defined().map(|form| vm.to_string(form)).transpose()?;
    let form = form.as_ref().map_or(Units::Latin1(b"NFC"), Str::units);
    let Some(form) = ["NFC", "NFD", "NFKC", "NFKD"].into_iter().find(|&name| form == *name) else {
        return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD."));
    };
    vm.work(text.len())?;
    if matches!(text.units(), Units::Latin1(units) if form == "NFC" || units.is_ascii()) {
        return Ok(text.into());
    }
    check_combining_runs(vm, text.units())?;
    let compose = |vm: &mut Vm, normalizer: ComposingNormalizerBorrowed<'static>| {
        convert(vm, text.units(), |run| normalizer.normalize_iter(chars(run)))
    };
    let decompose = |vm: &mut Vm, normalizer: DecomposingNormalizerBorrowed<'static>| {
        convert(vm, text.units(), |run| normalizer.normalize_iter(chars(run)))
    };
    match form {
        "NFC" => compose(vm, ComposingNormalizerBorrowed::new_nfc()),
        "NFKC" => compose(vm, ComposingNormalizerBorrowed::new_nfkc()),
        "NFD" => decompose(vm, DecomposingNormalizerBorrowed::new_nfd()),
        _ => decompose(vm, DecomposingNormalizerBorrowed::new_nfkd()),
    }
}
