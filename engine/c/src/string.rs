//! Strings, to and from C's.
//!
//! C's text is UTF-8 in which a lone surrogate is encoded as though it were a character, so any string survives the round trip.

use crate::context::Context;
use crate::pointer::{Out, array, store};
use crate::runtime::Runtime;
use crate::value::JSValue;
use cairn::foreign::{Machine, Outcome, Ref, Text};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ptr::null;

/// The engine's own bound is lower. This one is checked before the text is looked at.
const MAX_LENGTH: usize = i32::MAX as usize;
/// A copy for C has its capacity in front of it.
const HEADER: usize = size_of::<usize>();
/// A copy of at most this size is kept for the next to use.
const SMALL: usize = 128;

/// Calls `work` with the code units of `bytes`. What is not valid becomes U+FFFD.
#[inline]
pub fn decode<T>(bytes: &[u8], work: impl FnOnce(Text<'_>) -> T) -> T {
    let units;
    work(if bytes.is_ascii() {
        Text::Latin1(bytes)
    } else {
        units = utf16_of(bytes);
        Text::Utf16(&units)
    })
}

fn utf16_of(mut bytes: &[u8]) -> Vec<u16> {
    let mut units = Vec::with_capacity(bytes.len());
    while let Some(chunk) = bytes.utf8_chunks().next() {
        units.extend(chunk.valid().encode_utf16());
        bytes = &bytes[chunk.valid().len()..];
        if let [0xED, high @ 0xA0..=0xBF, low @ 0x80..=0xBF, rest @ ..] = bytes {
            units.push(0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F));
            bytes = rest;
        } else if !bytes.is_empty() {
            units.push(char::REPLACEMENT_CHARACTER as u16);
            bytes = &bytes[chunk.invalid().len()..];
        }
    }
    units
}

/// With `splits_pairs`, each half of a surrogate pair is encoded by itself, as in CESU-8.
#[inline]
pub fn encode(text: Text<'_>, splits_pairs: bool, out: &mut Vec<u8>) {
    match text {
        Text::Latin1(units) if units.is_ascii() => out.extend_from_slice(units),
        Text::Latin1(units) => units.iter().for_each(|&unit| push_point(out, unit.into())),
        Text::Utf16(units) if splits_pairs => {
            units.iter().for_each(|&unit| push_point(out, unit.into()))
        }
        Text::Utf16(units) => char::decode_utf16(units.iter().copied()).for_each(|point| {
            push_point(out, point.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
        }),
    }
}

fn push_point(out: &mut Vec<u8>, point: u32) {
    match char::from_u32(point) {
        Some(point) => out.extend_from_slice(point.encode_utf8(&mut [0; 4]).as_bytes()),
        None => out.extend([0xED, 0x80 | (point >> 6 & 0x3F) as u8, 0x80 | (point & 0x3F) as u8]),
    }
}

/// It never collects.
pub fn new_string(machine: &mut Machine, text: impl AsRef<[u8]>) -> Outcome<Ref> {
    decode(text.as_ref(), |text| machine.new_string(text))
}

/// ToString, as C's text.
pub fn bytes_of(machine: &mut Machine, value: Ref) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    encode(machine.text(value)?.1, false, &mut bytes);
    Ok(bytes)
}

/// The copies that C has been given. Each is the memory of a `Vec<u8>`.
#[derive(Default)]
pub struct CStrings {
    outstanding: Cell<usize>,
    spare: Cell<Vec<u8>>,
}

impl CStrings {
    pub fn outstanding(&self) -> usize {
        self.outstanding.get()
    }

    /// Gives the address and the length of what `write` appends, which is `least` bytes or more. A NUL follows that.
    #[inline]
    fn lend(&self, least: usize, write: impl FnOnce(&mut Vec<u8>)) -> (*const u8, usize) {
        let mut copy = ManuallyDrop::new(self.spare.take());
        copy.reserve((HEADER + least + 1).max(SMALL));
        copy.extend_from_slice(&[0; HEADER]);
        write(&mut copy);
        copy.push(0);
        let capacity = copy.capacity();
        copy[..HEADER].copy_from_slice(&capacity.to_ne_bytes());
        self.outstanding.update(|count| count + 1);
        (copy.as_mut_ptr().wrapping_add(HEADER), copy.len() - HEADER - 1)
    }

    #[inline]
    pub fn utf8(&self, text: Text<'_>, splits_pairs: bool) -> (*const u8, usize) {
        self.lend(length_of(text), |out| encode(text, splits_pairs, out))
    }

    /// # Safety
    /// It is null, or came from [`Self::lend`] and has not been given back.
    #[inline]
    unsafe fn take_back(&self, text: *const u8) {
        if text.is_null() {
            return;
        }
        // SAFETY: the caller's promise.
        let copy = unsafe {
            let start = text.sub(HEADER).cast_mut();
            Vec::from_raw_parts(start, 0, start.cast::<usize>().read_unaligned())
        };
        self.outstanding.update(|count| count.saturating_sub(1));
        if copy.capacity() <= SMALL {
            self.spare.set(copy);
        }
    }
}

#[inline]
fn length_of(text: Text<'_>) -> usize {
    match text {
        Text::Latin1(units) => units.len(),
        Text::Utf16(units) => units.len(),
    }
}

#[inline]
fn check_length(machine: &mut Machine, length: usize) -> Outcome<()> {
    if length > MAX_LENGTH { Err(machine.range_error("invalid string length")) } else { Ok(()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewStringLen(
    context: &Context,
    bytes: *const u8,
    length: usize,
) -> JSValue {
    context.produce(|machine| {
        check_length(machine, length)?;
        // SAFETY: C's promise.
        decode(unsafe { array(bytes, length) }, |text| machine.retrying(|it| it.new_string(text)))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_NewStringUTF16(
    context: &Context,
    units: *const u16,
    length: usize,
) -> JSValue {
    context.produce(|machine| {
        check_length(machine, length)?;
        // SAFETY: C's promise.
        let text = Text::Utf16(unsafe { array(units, length) });
        machine.retrying(|machine| machine.new_string(text))
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToString(context: &Context, value: JSValue) -> JSValue {
    context.produce(|machine| {
        let value = context.operand(machine, value)?;
        Ok(machine.text(value)?.0)
    })
}

/// A passed memory limit does not make it fail, so that the error which tells of that can be read.
#[inline(always)]
fn copy_text(
    context: &Context,
    value: JSValue,
    length: Out<'_, usize>,
    copy: impl FnOnce(&CStrings, Text<'_>) -> (*const u8, usize),
) -> *const u8 {
    let copied = context.enter_at_once(|machine| {
        let value = context.operand(machine, value)?;
        if let Err(thrown) = machine.safepoint() {
            machine.take_failure(thrown);
        }
        Ok(Some(copy(&context.runtime.strings, machine.text(value)?.1)))
    });
    store(length, copied.map_or(0, |copy| copy.1));
    copied.map_or(null(), |copy| copy.0)
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToCStringLen2(
    context: &Context,
    length: Out<'_, usize>,
    value: JSValue,
    is_cesu8: bool,
) -> *const u8 {
    copy_text(context, value, length, |strings, text| strings.utf8(text, is_cesu8))
}

#[unsafe(no_mangle)]
extern "C" fn JS_ToCStringLenUTF16(
    context: &Context,
    length: Out<'_, usize>,
    value: JSValue,
) -> *const u8 {
    copy_text(context, value, length, |strings, text| {
        // The system's allocator aligns so large a block well enough for code units.
        let (start, _) = strings.lend(2 * length_of(text), |out| match text {
            Text::Latin1(units) => {
                out.extend(units.iter().flat_map(|&it| u16::from(it).to_ne_bytes()))
            }
            Text::Utf16(units) => out.extend(units.iter().flat_map(|unit| unit.to_ne_bytes())),
        });
        (start, length_of(text))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_FreeCString(context: &Context, text: *const u8) {
    // SAFETY: C's promise.
    unsafe { context.runtime.strings.take_back(text) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_FreeCStringRT(runtime: &Runtime, text: *const u8) {
    // SAFETY: C's promise.
    unsafe { runtime.strings.take_back(text) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_FreeCStringUTF16(context: &Context, text: *const u8) {
    // SAFETY: C's promise.
    unsafe { context.runtime.strings.take_back(text) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_FreeCStringRT_UTF16(runtime: &Runtime, text: *const u8) {
    // SAFETY: C's promise.
    unsafe { runtime.strings.take_back(text) }
}
