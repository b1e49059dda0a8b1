//! What `encoding.js` and `base64.js` need of the host.

use super::decoder::{Decoder, encoding_of};
use crate::budget::Text;
use base64::Engine;
use base64::engine::GeneralPurpose;
use cairn::{Buffer, Class, Context, Instance, JsString, Object, Result};

pub fn add(cx: &mut Context, host: &Object) -> Result<()> {
    super::declare(
        cx,
        Class::new("Decoder").saved_as(Decoder::save, |_, bytes| Decoder::restore(bytes)),
    )?;
    host.set_function(cx, "encodingOf", |_, label: Text| {
        Ok(encoding_of(&label).map(|encoding| encoding.name().to_ascii_lowercase()))
    })?;
    host.set_function(cx, "newDecoder", |cx, (name, keeps_mark): (String, bool)| {
        Instance::new(cx, Decoder::new(&name, keeps_mark))
    })?;
    host.set_function(
        cx,
        "decode",
        |cx, (decoder, bytes, is_fatal, is_last): (Instance<Decoder>, Buffer, bool, bool)| {
            let bytes = bytes.bytes(cx)?.to_vec();
            let units = decoder.borrow_mut(cx)?.decode(&bytes, is_fatal, is_last)?;
            JsString::from_utf16(cx, &units)
        },
    )?;
    host.set_function(
        cx,
        "decodeWhole",
        |cx, (name, keeps_mark, bytes, is_fatal): (String, bool, Buffer, bool)| {
            let units = Decoder::new(&name, keeps_mark).decode(bytes.bytes(cx)?, is_fatal, true)?;
            JsString::from_utf16(cx, &units)
        },
    )?;
    host.set_function(cx, "encodeUtf8", |cx, text: Text| {
        Buffer::new(cx, text.into_string().into_bytes())
    })?;
    host.set_function(cx, "countUnits", |cx, utf8: Buffer| {
        Ok(String::from_utf8_lossy(utf8.bytes(cx)?).encode_utf16().count())
    })?;
    host.set_function(cx, "decodeBase64", decode_base64)?;
    host.set_function(cx, "encodeBase64", encode_base64)
}

/// `None` if it is not base64. It has no spaces and no padding.
fn decode_base64(cx: &mut Context, text: String) -> Result<Option<JsString>> {
    let config = base64::engine::general_purpose::NO_PAD.with_decode_allow_trailing_bits(true);
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(text).ok();
    let units = bytes.map(|bytes| bytes.into_iter().map(u16::from).collect::<Vec<_>>());
    units.map(|units| JsString::from_utf16(cx, &units)).transpose()
}

/// `None` if it is not Latin-1.
fn encode_base64(_: &mut Context, text: String) -> Result<Option<String>> {
    let bytes: Option<Vec<u8>> = text.chars().map(|letter| u8::try_from(letter).ok()).collect();
    Ok(bytes.map(|bytes| base64::engine::general_purpose::STANDARD.encode(bytes)))
}
