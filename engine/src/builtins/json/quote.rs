//! JSON's string literals.

use crate::builtins::prelude::*;
use crate::builtins::string::CHUNK;
use crate::builtins::string::unicode::code_point_at;

/// The letter of each short escape, and the unit that it stands for.
pub const ESCAPES: [(u8, u8); 7] = [
    (b'"', b'"'),
    (b'\\', b'\\'),
    (b'n', b'\n'),
    (b't', b'\t'),
    (b'r', b'\r'),
    (b'b', 0x08),
    (b'f', 0x0C),
];

pub trait Unit: Copy + Into<u16> {
    fn units(slice: &[Self]) -> Units<'_>;

    /// How many units come before the first quote, backslash, control character or surrogate.
    fn plain_length(slice: &[Self]) -> usize;
}

#[inline(always)]
fn is_plain(unit: u16) -> bool {
    !matches!(unit, ..0x20 | 0x22 | 0x5C | 0xD800..0xE000)
}

impl Unit for u8 {
    #[inline(always)]
    fn units(slice: &[u8]) -> Units<'_> {
        Units::Latin1(slice)
    }

    #[inline(always)]
    fn plain_length(slice: &[u8]) -> usize {
        let each = |byte: u8| u64::from_le_bytes([byte; 8]);
        // Sets the top bit of the first byte below `limit`, and perhaps of later ones.
        let below = |word: u64, limit: u8| word.wrapping_sub(each(limit)) & !word & each(0x80);
        let (words, rest) = slice.as_chunks();
        for (index, word) in words.iter().enumerate() {
            let word = u64::from_le_bytes(*word);
            let found =
                below(word, 0x20) | below(word ^ each(b'"'), 1) | below(word ^ each(b'\\'), 1);
            if found != 0 {
                return index * 8 + found.trailing_zeros() as usize / 8;
            }
        }
        words.len() * 8 + rest.iter().take_while(|&&unit| is_plain(unit.into())).count()
    }
}

impl Unit for u16 {
    #[inline(always)]
    fn units(slice: &[u16]) -> Units<'_> {
        Units::Utf16(slice)
    }

    #[inline(always)]
    fn plain_length(slice: &[u16]) -> usize {
        slice.iter().take_while(|&&unit| is_plain(unit)).count()
    }
}

/// <https://tc39.es/ecma262/#sec-quotejsonstring>
#[inline]
pub fn quote(vm: &mut Vm, out: &mut StringBuilder, text: Str) -> JsResult<()> {
    out.push_unit(b'"'.into());
    match text.units() {
        Units::Latin1(units) => escape(vm, out, units)?,
        Units::Utf16(units) => escape(vm, out, units)?,
    }
    out.push_unit(b'"'.into());
    Ok(())
}

#[inline]
fn escape<U: Unit>(vm: &mut Vm, out: &mut StringBuilder, mut rest: &[U]) -> JsResult<()> {
    loop {
        let plain = U::plain_length(&rest[..rest.len().min(CHUNK)]);
        vm.append(out, U::units(&rest[..plain]))?;
        let Some(point) = code_point_at(U::units(rest), plain) else { return Ok(()) };
        match ESCAPES.iter().find(|escape| u32::from(escape.1) == point) {
            Some(&(letter, _)) => out.push(Units::Latin1(&[b'\\', letter])),
            None if matches!(point, ..0x20 | 0xD800..0xE000) => {
                out.push_str(&format!("\\u{point:04x}"))
            }
            None => out.push_code_point(point),
        }
        rest = &rest[plain + if point > 0xFFFF { 2 } else { 1 }..];
    }
}
