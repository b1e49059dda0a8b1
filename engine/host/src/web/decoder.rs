//! A `TextDecoder`'s stream. `encoding_rs` does not show its state, so a snapshot has the last few bytes, and restoring
//! decodes them again.

use cairn::{Error, Result};
use encoding_rs::{CoderResult, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// An unfinished character of UTF-8 or UTF-16 has no more bytes than this, nor has an unfinished byte order mark.
const UNFINISHED: usize = 3;

pub struct Decoder {
    inner: encoding_rs::Decoder,
    keeps_mark: bool,
    /// How many bytes it has been given, and the last of them. `None` once the stream has ended.
    given: Option<(u64, Vec<u8>)>,
}

pub fn encoding_of(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

impl Decoder {
    pub fn new(name: &str, keeps_mark: bool) -> Decoder {
        let encoding = encoding_of(name).unwrap_or(UTF_8);
        let inner = match keeps_mark {
            true => encoding.new_decoder_without_bom_handling(),
            false => encoding.new_decoder_with_bom_removal(),
        };
        Decoder { inner, keeps_mark, given: Some((0, Vec::new())) }
    }

    /// The script hands over long input in parts, so this is not charged.
    pub fn decode(&mut self, bytes: &[u8], is_fatal: bool, is_last: bool) -> Result<Vec<u16>> {
        self.given.take_if(|_| is_last);
        if let Some((count, last)) = &mut self.given {
            *count += bytes.len() as u64;
            last.extend(&bytes[bytes.len().saturating_sub(UNFINISHED)..]);
            last.drain(..last.len().saturating_sub(UNFINISHED));
        }
        let decoder = &mut self.inner;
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

    /// The encoding's name, a NUL, whether it keeps a mark, and the bytes that bring a new decoder to its state.
    pub fn save(&self) -> Result<Vec<u8>> {
        let encoding = self.inner.encoding();
        let (count, last) = self.given.clone().unwrap_or_default();
        let is_whole = count <= UNFINISHED as u64;
        let replayed = if is_whole || encoding == UTF_8 {
            &last[..]
        } else if encoding == UTF_16BE || encoding == UTF_16LE {
            &last[usize::from(count.is_multiple_of(2))..]
        } else if self.inner.latin1_byte_compatible_up_to(&[]).is_some() {
            &[]
        } else {
            return Err(Error::host("it is in the middle of a character or an escape"));
        };
        Ok([encoding.name().as_bytes(), &[0, u8::from(self.keeps_mark || !is_whole)], replayed]
            .concat())
    }

    pub fn restore(bytes: &[u8]) -> Result<Decoder> {
        let (name, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == 0).unwrap_or(0));
        let [_, keeps_mark, replayed @ ..] = rest else {
            return Err(cairn::SnapshotError::Damaged.into());
        };
        let mut decoder = Decoder::new(&String::from_utf8_lossy(name), *keeps_mark != 0);
        decoder.decode(replayed, false, false).map(|_| decoder)
    }
}
