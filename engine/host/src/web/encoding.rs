//! What `encoding.js` and `base64.js` need of the host.

use crate::budget::Text;
use base64::Engine;
use base64::engine::GeneralPurpose;
use cairn::{Buffer, Context, Error, Instance, JsString, Object, Result};
use encoding_rs::{CoderResult, Decoder, DecoderResult, Encoding};

pub fn add(cx: &mut Context, host: &Object) -> Result<()> {
    super::declare::<Decoder>(cx)?;
    host.set_function(cx, "encodingOf", |_, label: Text| {
        Ok(encoding_of(&label).map(|encoding| encoding.name().to_ascii_lowercase()))
    })?;
    host.set_function(cx, "newDecoder", |cx, (name, keeps_mark): (String, bool)| {
        Instance::new(cx, new_decoder(&name, keeps_mark))
    })?;
    host.set_function(
        cx,
        "decode",
        |cx, (decoder, bytes, is_fatal, is_last): (Instance<Decoder>, Buffer, bool, bool)| {
            let bytes = bytes.bytes(cx)?.to_vec();
            let units = decode(&mut *decoder.borrow_mut(cx)?, &bytes, is_fatal, is_last)?;
            JsString::from_utf16(cx, &units)
        },
    )?;
    host.set_function(
        cx,
        "decodeWhole",
        |cx, (name, keeps_mark, bytes, is_fatal): (String, bool, Buffer, bool)| {
            let units =
                decode(&mut new_decoder(&name, keeps_mark), bytes.bytes(cx)?, is_fatal, true)?;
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

fn encoding_of(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

fn new_decoder(name: &str, keeps_mark: bool) -> Decoder {
    let encoding = encoding_of(name).unwrap_or(encoding_rs::UTF_8);
    match keeps_mark {
        true => encoding.new_decoder_without_bom_handling(),
        false => encoding.new_decoder_with_bom_removal(),
    }
}

/// The script hands over long input in parts, so this is not charged.
fn decode(decoder: &mut Decoder, bytes: &[u8], is_fatal: bool, is_last: bool) -> Result<Vec<u16>> {
    let mut units = vec![0; decoder.max_utf16_buffer_length(bytes.len()).unwrap_or_default()];
    let (is_done, written) = if is_fatal {
        let (result, _, written) =
            decoder.decode_to_utf16_without_replacement(bytes, &mut units, is_last);
        (result == DecoderResult::InputEmpty, written)
    } else {
        let (result, _, written, _) = decoder.decode_to_utf16(bytes, &mut units, is_last);
        (result == CoderResult::InputEmpty, written)
    };
    if !is_done {
        let name = decoder.encoding().name().to_ascii_lowercase();
        return Err(Error::type_error(format!(
            "The encoded data was not valid for encoding {name}"
        )));
    }
    units.truncate(written);
    Ok(units)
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
