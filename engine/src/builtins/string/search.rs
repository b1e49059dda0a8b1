//! Finding one string in another, in linear time.

use super::{CHUNK, position};
use crate::builtins::prelude::*;
use crate::builtins::regexp;
use crate::value::with_units;

trait Unit: Copy + Into<u16> {
    fn position(text: &[Self], unit: u16) -> Option<usize>;

    fn last_position(text: &[Self], unit: u16) -> Option<usize> {
        text.iter().rposition(|&other| other.into() == unit)
    }
}

impl Unit for u8 {
    #[inline(always)]
    fn position(text: &[u8], unit: u16) -> Option<usize> {
        /// Below this length, calling `memchr` costs more than it saves.
        const SHORT_TEXT: usize = 12;
        let byte = unit.try_into().ok()?;
        match text.len() {
            ..SHORT_TEXT => text.iter().position(|&other| other == byte),
            _ => memchr::memchr(byte, text),
        }
    }

    fn last_position(text: &[u8], unit: u16) -> Option<usize> {
        memchr::memrchr(unit.try_into().ok()?, text)
    }
}

impl Unit for u16 {
    #[inline(always)]
    fn position(text: &[u16], unit: u16) -> Option<usize> {
        // A whole block is tested without a branch, which lets the compiler use vector instructions.
        let lacks =
            |block: &&[u16; 16]| !block.iter().fold(false, |found, &other| found | (other == unit));
        let skipped = text.as_chunks().0.iter().take_while(lacks).count() * 16;
        text[skipped..].iter().position(|&other| other == unit).map(|index| skipped + index)
    }
}

#[inline(always)]
fn common_prefix(left: &[impl Unit], right: &[impl Unit]) -> usize {
    left.iter().zip(right).take_while(|&(&a, &b)| a.into() == b.into()).count()
}

/// <https://tc39.es/ecma262/#sec-stringindexof>
#[inline(always)]
pub fn find(vm: &mut Vm, text: Str, needle: Str, from: usize) -> JsResult<Option<usize>> {
    if let (Units::Latin1(text), Units::Latin1(&[byte])) = (text.units(), needle.units())
        && let Some(rest) = text.get(from..).filter(|rest| rest.len() <= CHUNK)
    {
        let found = u8::position(rest, byte.into());
        vm.work(found.unwrap_or(rest.len()) + 64)?;
        return Ok(found.map(|index| from + index));
    }
    find_any(vm, text, needle, from)
}

#[inline(never)]
fn find_any(vm: &mut Vm, text: Str, needle: Str, from: usize) -> JsResult<Option<usize>> {
    with_units!(text.units(), |text| with_units!(needle.units(), |needle| find_units(
        vm, text, needle, from
    )))
}

/// Tries each place where the first unit occurs, until that has cost more than the distance covered.
fn find_units<U: Unit>(
    vm: &mut Vm,
    text: &[U],
    needle: &[impl Unit],
    from: usize,
) -> JsResult<Option<usize>> {
    let Some(&first) = needle.first() else { return Ok((from <= text.len()).then_some(from)) };
    let (mut start, end, mut wasted) = (from, (text.len() + 1).saturating_sub(needle.len()), 0);
    while start < end {
        let window = &text[start..end.min(start + CHUNK)];
        let found = U::position(window, first.into());
        let skipped = found.unwrap_or(window.len());
        start += skipped;
        let matched = found.map_or(0, |_| common_prefix(&text[start..], needle));
        vm.work(skipped + matched + 64)?;
        if matched == needle.len() {
            return Ok(Some(start));
        } else if found.is_some() {
            (start, wasted) = (start + 1, wasted + matched);
        }
        if wasted > start - from + 256 {
            let rest = text[start..].iter().map(|&unit| unit.into());
            let found = find_without_retreat(vm, rest, needle.len(), |index| needle[index].into())?;
            return Ok(found.map(|index| start + index));
        }
    }
    Ok(None)
}

/// Knuth, Morris and Pratt's search, for a needle that is not empty.
#[cold]
fn find_without_retreat(
    vm: &mut Vm,
    text: impl Iterator<Item = u16>,
    length: usize,
    needle: impl Fn(usize) -> u16,
) -> JsResult<Option<usize>> {
    vm.reserve(length * size_of::<u32>())?;
    // For each prefix of the needle, the longest shorter one that also ends it.
    let mut borders = vec![0u32; length];
    let extend = |borders: &[u32], mut matched: usize, unit: u16| {
        while matched > 0 && needle(matched) != unit {
            matched = borders[matched - 1] as usize;
        }
        if needle(matched) == unit { matched + 1 } else { 0 }
    };
    for index in 1..length {
        borders[index] = extend(&borders, borders[index - 1] as usize, needle(index)) as u32;
        vm.work_at(index)?;
    }
    let mut matched = 0;
    for (end, unit) in (1..).zip(text) {
        matched = extend(&borders, matched, unit);
        if matched == length {
            return Ok(Some(end - length));
        }
        vm.work_at(end)?;
    }
    Ok(None)
}

/// The last occurrence of `needle` that lies wholly in `text`.
fn find_last_units<U: Unit>(
    vm: &mut Vm,
    text: &[U],
    needle: &[impl Unit],
) -> JsResult<Option<usize>> {
    let Some(&first) = needle.first() else { return Ok(Some(text.len())) };
    let (mut end, mut wasted) = ((text.len() + 1).saturating_sub(needle.len()), 0);
    while end > 0 {
        let from = end.saturating_sub(CHUNK);
        let found = U::last_position(&text[from..end], first.into());
        let start = from + found.unwrap_or(0);
        let matched = found.map_or(0, |_| common_prefix(&text[start..], needle));
        vm.work(end - start + matched + 64)?;
        (end, wasted) = (start, wasted + matched);
        if matched == needle.len() {
            return Ok(Some(start));
        } else if wasted > text.len() - start + 256 {
            let (length, backwards) = (needle.len(), text.iter().rev().map(|&unit| unit.into()));
            let found = find_without_retreat(vm, backwards, length, |index| {
                needle[length - 1 - index].into()
            })?;
            return Ok(found.map(|index| text.len() - index - length));
        }
    }
    Ok(None)
}

fn index_or_minus_one(index: Option<usize>) -> Value {
    index.map_or(Value::int(-1), Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.indexof>
pub fn index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, needle) = (vm.this_string(call)?, vm.to_string(vm.arg(call, 0))?);
    let from = position(vm, vm.arg(call, 1), 0, text.len())?;
    find(vm, text, needle, from).map(index_or_minus_one)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.lastindexof>
pub fn last_index_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, needle) = (vm.this_string(call)?, vm.to_string(vm.arg(call, 0))?);
    let last = vm.to_number(vm.arg(call, 1))?;
    let last = if last.is_nan() { usize::MAX } else { last as usize };
    let text = text.units().slice(0..last.saturating_add(needle.len()).min(text.len()));
    with_units!(text, |text| with_units!(needle.units(), |needle| find_last_units(
        vm, text, needle
    )))
    .map(index_or_minus_one)
}

/// The receiver, and a first argument that must not be a regular expression.
#[inline(always)]
fn text_and_needle(vm: &mut Vm, call: Call) -> JsResult<(Str, Str)> {
    let (text, needle) = (vm.this_string(call)?, vm.arg(call, 0));
    if needle.is_object() && regexp::is_regexp(vm, needle)? {
        let name = vm.callee(call).native().name;
        return Err(vm.type_error(format_args!(
            "First argument to String.prototype.{name} must not be a regular expression"
        )));
    }
    Ok((text, vm.to_string(needle)?))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.includes>
pub fn includes(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, needle) = text_and_needle(vm, call)?;
    let from = position(vm, vm.arg(call, 1), 0, text.len())?;
    Ok(find(vm, text, needle, from)?.is_some().into())
}

/// `$stringIncludes(text, needle)`.
pub fn contains(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, needle) = (vm.to_string(vm.arg(call, 0))?, vm.to_string(vm.arg(call, 1))?);
    Ok(find(vm, text, needle, 0)?.is_some().into())
}

#[inline]
fn occurs_at(vm: &mut Vm, text: Str, needle: Str, start: usize) -> JsResult<bool> {
    let end = start + needle.len();
    vm.work(needle.len())?;
    Ok(end <= text.len() && text.units().slice(start..end) == needle.units())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.startswith>
pub fn starts_with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, needle) = text_and_needle(vm, call)?;
    let start = position(vm, vm.arg(call, 1), 0, text.len())?;
    occurs_at(vm, text, needle, start).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.endswith>
pub fn ends_with(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, needle) = text_and_needle(vm, call)?;
    let end = position(vm, vm.arg(call, 1), text.len(), text.len())?;
    Ok((end >= needle.len() && occurs_at(vm, text, needle, end - needle.len())?).into())
}
