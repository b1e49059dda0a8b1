//! Strings as JavaScript sees them: sequences of UTF-16 code units.

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;
use smallvec::SmallVec;
use std::fmt::{self, Write};
use std::ops::Range;

/// A JavaScript string. Lone surrogates are allowed.
///
/// Equality and hashing rely on text being `Latin1` whenever it fits, which the constructors ensure.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Text {
    /// Most names are short, and so need no allocation.
    Latin1(SmallVec<[u8; 16]>),
    Utf16(Box<[u16]>),
}

impl Text {
    /// The length in code units.
    pub fn len(&self) -> usize {
        match self {
            Text::Latin1(bytes) => bytes.len(),
            Text::Utf16(units) => units.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The code unit at `index`, or `None` past the end.
    #[inline]
    pub fn get(&self, index: usize) -> Option<u16> {
        match self {
            Text::Latin1(bytes) => bytes.get(index).map(|&byte| byte.into()),
            Text::Utf16(units) => units.get(index).copied(),
        }
    }

    pub fn units(&self) -> impl Iterator<Item = u16> + Clone + '_ {
        let (bytes, units): (&[u8], &[u16]) = match self {
            Text::Latin1(bytes) => (bytes, &[]),
            Text::Utf16(units) => (&[], units),
        };
        bytes.iter().map(|&byte| byte.into()).chain(units.iter().copied())
    }

    /// A copy of the code units in `range`, which must be in bounds.
    pub fn slice(&self, range: Range<u32>) -> Text {
        let range = range.start as usize..range.end as usize;
        match self {
            Text::Latin1(bytes) => Text::from(&bytes[range]),
            Text::Utf16(units) => Text::from(&units[range]),
        }
    }
}

impl Default for Text {
    fn default() -> Text {
        Text::Latin1(SmallVec::new())
    }
}

impl From<&[u8]> for Text {
    fn from(latin1: &[u8]) -> Text {
        Text::Latin1(SmallVec::from_slice(latin1))
    }
}

impl From<&[u16]> for Text {
    fn from(units: &[u16]) -> Text {
        if units.iter().all(|&unit| unit <= 0xFF) {
            Text::Latin1(units.iter().map(|&unit| unit as u8).collect())
        } else {
            Text::Utf16(units.into())
        }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        if text.is_ascii() {
            Text::from(text.as_bytes())
        } else if text.chars().all(|character| character <= '\u{FF}') {
            Text::Latin1(text.chars().map(|character| character as u8).collect())
        } else {
            let mut units = Vec::with_capacity(text.len());
            // Even such a text is mostly ASCII, which widens many bytes at a time.
            let mut rest = text;
            while !rest.is_empty() {
                let part;
                (part, rest) = rest.split_at(rest.floor_char_boundary(256));
                match part.is_ascii() {
                    true => units.extend(part.bytes().map(u16::from)),
                    false => units.extend(part.encode_utf16()),
                }
            }
            Text::Utf16(units.into())
        }
    }
}

impl FromIterator<u16> for Text {
    fn from_iter<I: IntoIterator<Item = u16>>(units: I) -> Text {
        Text::from(&Vec::from_iter(units)[..])
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.units().eq(other.encode_utf16())
    }
}

/// Lone surrogates show as U+FFFD.
impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::decode_utf16(self.units())
            .try_for_each(|c| out.write_char(c.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), out)
    }
}

/// It is stored as whether it is UTF-16, and its bytes in one piece, the low one of each unit first.
impl Serialize for Text {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Text::Latin1(bytes) => (false, Bytes::new(bytes)).serialize(serializer),
            Text::Utf16(units) => {
                let bytes = Vec::from_iter(units.iter().flat_map(|unit| unit.to_le_bytes()));
                (true, Bytes::new(&bytes)).serialize(serializer)
            }
        }
    }
}

impl<'a> Deserialize<'a> for Text {
    fn deserialize<D: serde::Deserializer<'a>>(deserializer: D) -> Result<Text, D::Error> {
        Ok(match <(bool, &[u8])>::deserialize(deserializer)? {
            (false, bytes) => Text::Latin1(bytes.into()),
            (true, bytes) => {
                Text::Utf16(bytes.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)).collect())
            }
        })
    }
}
