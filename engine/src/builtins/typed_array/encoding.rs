//! Between a `Uint8Array` and text in base64 or hexadecimal.

use super::checked_length;
use crate::builtins::array::in_steps;
use crate::builtins::prelude::*;

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BASE64_URL: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const HEX: &[u8; 16] = b"0123456789abcdef";

/// What becomes of a last chunk of fewer than four digits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

/// The bytes before the end, the limit or the first error.
#[derive(Default)]
struct Decoded {
    bytes: Vec<u8>,
    /// How many code units they came from.
    read: usize,
    error: Option<&'static str>,
}

fn this_bytes(vm: &mut Vm, call: Call) -> JsResult<TypedArray> {
    let array = vm.this(call).as_object().and_then(Object::as_typed_array);
    array
        .filter(|array| array.kind() == Kind::Uint8Array)
        .ok_or_else(|| vm.incompatible_receiver(call, "Uint8Array"))
}

fn text_argument(vm: &mut Vm, call: Call) -> JsResult<Str> {
    let text = vm.arg(call, 0);
    if text.is_string() { vm.to_string(text) } else { Err(vm.is_not(text, "a string")) }
}

fn option(vm: &mut Vm, options: Value, name: &str) -> JsResult<Value> {
    let Some(options) = options.defined() else { return Ok(Value::UNDEFINED) };
    let options = vm.require_object(options)?;
    vm.get_named(options, name)
}

/// An option that is one of these strings. The first is the default.
fn choice<T: Copy>(vm: &mut Vm, options: Value, name: &str, choices: &[(&str, T)]) -> JsResult<T> {
    let Some(value) = option(vm, options, name)?.defined() else { return Ok(choices[0].1) };
    let text = value.is_string().then(|| vm.to_string(value)).transpose()?;
    let chosen =
        choices.iter().find(|(spelling, _)| text.is_some_and(|text| text.units() == **spelling));
    chosen.map(|&(_, choice)| choice).ok_or_else(|| vm.is_not(value, &format!("a valid {name}")))
}

fn alphabet(vm: &mut Vm, options: Value) -> JsResult<&'static [u8; 64]> {
    choice(vm, options, "alphabet", &[("base64", BASE64), ("base64url", BASE64_URL)])
}

fn decoding_options(vm: &mut Vm, options: Value) -> JsResult<(&'static [u8; 64], LastChunk)> {
    let handlings = [
        ("loose", LastChunk::Loose),
        ("strict", LastChunk::Strict),
        ("stop-before-partial", LastChunk::StopBeforePartial),
    ];
    Ok((alphabet(vm, options)?, choice(vm, options, "lastChunkHandling", &handlings)?))
}

/// The text that `encode` gives for each group of `GROUP` bytes, the last of which may be shorter.
fn encode<const GROUP: usize>(
    vm: &mut Vm,
    array: TypedArray,
    digits_per_group: usize,
    encode: impl Fn(&[u8], &mut Vec<u8>),
) -> JsResult<Value> {
    let length = checked_length(vm, array)?;
    let groups = length.div_ceil(GROUP);
    vm.check_string_length(groups * digits_per_group)?;
    let mut text = Vec::with_capacity(groups * digits_per_group);
    in_steps(vm, groups, |vm, part| {
        array.read(vm, part.start * GROUP..length.min(part.end * GROUP), |bytes| {
            bytes.chunks(GROUP).for_each(|group| encode(group, &mut text))
        });
    })?;
    vm.new_string(Units::Latin1(&text)).map(Value::from)
}

pub fn to_base64(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, options) = (this_bytes(vm, call)?, vm.arg(call, 0));
    let alphabet = alphabet(vm, options)?;
    let pads = !option(vm, options, "omitPadding")?.is_truthy();
    encode::<3>(vm, array, 4, |group, text| {
        let bits = group.iter().fold(0, |bits, &byte| bits << 8 | usize::from(byte))
            << (8 * (3 - group.len()));
        text.extend((0..=group.len()).map(|digit| alphabet[bits >> (18 - 6 * digit) & 63]));
        text.extend(std::iter::repeat_n(b'=', if pads { 3 - group.len() } else { 0 }));
    })
}

pub fn to_hex(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = this_bytes(vm, call)?;
    encode::<1>(vm, array, 2, |group, text| {
        text.extend([group[0] >> 4, group[0] & 15].map(|digit| HEX[usize::from(digit)]))
    })
}

/// Up to four digits of base64.
#[derive(Clone, Copy, Default)]
struct Chunk {
    bits: u32,
    digits: usize,
}

impl Chunk {
    /// The bytes that it spells, and after them any bits that are left over.
    fn bytes(self) -> [u8; 3] {
        let [_, bytes @ ..] = (self.bits << (6 * (4 - self.digits))).to_be_bytes();
        bytes
    }
}

/// <https://tc39.es/ecma262/#sec-frombase64>
fn decode_base64(
    vm: &mut Vm,
    text: Str,
    (alphabet, last): (&[u8; 64], LastChunk),
    limit: usize,
) -> JsResult<Decoded> {
    const INVALID: &str = "Found a character that cannot be part of a valid base64 string";
    const UNFINISHED: &str = "The base64 string ends in an unfinished chunk";
    let (mut decoded, mut chunk, mut values) = (Decoded::default(), Chunk::default(), [None; 128]);
    if limit == 0 {
        return Ok(decoded);
    }
    vm.reserve(limit.min(text.len()))?;
    (0u8..).zip(alphabet).for_each(|(value, &digit)| values[usize::from(digit)] = Some(value));
    let mut padding = 0;
    for (index, unit) in text.units().iter().enumerate() {
        vm.poll()?;
        match (values.get(usize::from(unit)).copied().flatten(), u8::try_from(unit)) {
            (Some(value), _) if padding == 0 => {
                if chunk.digits > limit - decoded.bytes.len() {
                    return Ok(decoded);
                }
                chunk =
                    Chunk { bits: chunk.bits << 6 | u32::from(value), digits: chunk.digits + 1 };
            }
            (_, Ok(b'=')) if chunk.digits >= 2 && chunk.digits + padding < 4 => padding += 1,
            (_, Ok(byte)) if byte.is_ascii_whitespace() => {}
            _ => return Ok(Decoded { error: Some(INVALID), ..decoded }),
        }
        if chunk.digits == 4 {
            decoded.bytes.extend(std::mem::take(&mut chunk).bytes());
            decoded.read = index + 1;
            if decoded.bytes.len() == limit {
                return Ok(decoded);
            }
        }
    }
    if chunk.digits > 0 {
        let (is_whole, bytes) = (chunk.digits + padding == 4, chunk.bytes());
        if !is_whole && last == LastChunk::StopBeforePartial {
            return Ok(decoded);
        } else if !is_whole && (padding > 0 || chunk.digits == 1 || last == LastChunk::Strict) {
            return Ok(Decoded { error: Some(UNFINISHED), ..decoded });
        } else if last == LastChunk::Strict && bytes[chunk.digits - 1] != 0 {
            return Ok(Decoded {
                error: Some("The base64 string has bits set in its padding"),
                ..decoded
            });
        }
        decoded.bytes.extend(&bytes[..chunk.digits - 1]);
    }
    Ok(Decoded { read: text.len(), ..decoded })
}

/// <https://tc39.es/ecma262/#sec-fromhex>
fn decode_hex(vm: &mut Vm, text: Str, limit: usize) -> JsResult<Decoded> {
    let mut decoded = Decoded::default();
    if !text.len().is_multiple_of(2) {
        return Ok(Decoded {
            error: Some("A hexadecimal string must have an even length"),
            ..decoded
        });
    }
    vm.reserve(limit.min(text.len() / 2))?;
    let digit = |index| char::from_u32(text.unit(index)?.into())?.to_digit(16);
    while decoded.read < text.len() && decoded.bytes.len() < limit {
        let Some((high, low)) = digit(decoded.read).zip(digit(decoded.read + 1)) else {
            return Ok(Decoded {
                error: Some("Found a character that is no hexadecimal digit"),
                ..decoded
            });
        };
        decoded.bytes.push((high << 4 | low) as u8);
        decoded.read += 2;
        vm.poll()?;
    }
    Ok(decoded)
}

impl Decoded {
    fn copy_to(&self, vm: &mut Vm, array: TypedArray) -> JsResult<()> {
        in_steps(vm, self.bytes.len(), |vm, part| {
            array.write(vm, part.clone(), |bytes| bytes.copy_from_slice(&self.bytes[part]))
        })
    }

    fn into_new_array(self, vm: &mut Vm) -> JsResult<Value> {
        if let Some(error) = self.error {
            return Err(vm.syntax_error(error));
        }
        let array = super::new(vm, Kind::Uint8Array, self.bytes.len())?;
        self.copy_to(vm, array)?;
        Ok(array.into())
    }

    /// The bytes before an error are written too.
    fn write_into(self, vm: &mut Vm, array: TypedArray) -> JsResult<Value> {
        self.copy_to(vm, array)?;
        if let Some(error) = self.error {
            return Err(vm.syntax_error(error));
        }
        let keys = [vm.key("read"), vm.key("written")];
        Ok(vm.new_record(keys, [self.read.into(), self.bytes.len().into()]).into())
    }
}

pub fn from_base64(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = text_argument(vm, call)?;
    let options = decoding_options(vm, vm.arg(call, 1))?;
    decode_base64(vm, text, options, usize::MAX)?.into_new_array(vm)
}

pub fn set_from_base64(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, text) = (this_bytes(vm, call)?, text_argument(vm, call)?);
    let options = decoding_options(vm, vm.arg(call, 1))?;
    let limit = checked_length(vm, array)?;
    decode_base64(vm, text, options, limit)?.write_into(vm, array)
}

pub fn from_hex(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = text_argument(vm, call)?;
    decode_hex(vm, text, usize::MAX)?.into_new_array(vm)
}

pub fn set_from_hex(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, text) = (this_bytes(vm, call)?, text_argument(vm, call)?);
    let limit = checked_length(vm, array)?;
    decode_hex(vm, text, limit)?.write_into(vm, array)
}
