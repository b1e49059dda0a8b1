//! A borrowed run of code units, in either width.

use crate::heap::{Refused, Stop};
use cairn_syntax::Text;
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::ops::Range;

/// Hashing cannot be interrupted, so it reads no more units than this.
const MAX_HASHED: usize = 1 << 23;

/// Text that fits Latin-1 may still be held as `Utf16`; equality, order and the hash ignore the width.
#[derive(Clone, Copy, Debug)]
pub enum Units<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// Evaluates `$body` with `$slice` bound to the units, once for each width.
macro_rules! with_units {
    ($units:expr, |$slice:ident| $body:expr) => {
        match $units {
            $crate::value::Units::Latin1($slice) => $body,
            $crate::value::Units::Utf16($slice) => $body,
        }
    };
}
pub(crate) use with_units;

impl<'a> Units<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        with_units!(self, |units| units.len())
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Units::Latin1(units) => units.get(index).map(|&unit| unit.into()),
            Units::Utf16(units) => units.get(index).copied(),
        }
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Units<'a> {
        match self {
            Units::Latin1(units) => Units::Latin1(&units[range]),
            Units::Utf16(units) => Units::Utf16(&units[range]),
        }
    }

    /// All but the first `count`.
    #[inline]
    pub fn after(self, count: usize) -> Units<'a> {
        self.slice(count..self.len())
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + Clone + 'a {
        let (narrow, wide): (&[u8], &[u16]) = match self {
            Units::Latin1(units) => (units, &[]),
            Units::Utf16(units) => (&[], units),
        };
        narrow.iter().map(|&unit| unit.into()).chain(wide.iter().copied())
    }

    /// Like `==`, but a deadline or a cancel can interrupt it. Use it when a script chooses the length.
    #[inline]
    pub fn equals(self, other: Units<'_>, stop: &Stop) -> Result<bool, Refused> {
        if self.len() <= Stop::STRIDE || self.len() != other.len() {
            return Ok(self == other);
        }
        let differs =
            |part: Range<usize>| (self.slice(part.clone()) != other.slice(part)).then_some(());
        Ok(stop.find(self.len(), differs)?.is_none())
    }

    /// Whether some unit is beyond Latin-1.
    #[inline]
    pub fn needs_utf16(self) -> bool {
        matches!(self, Units::Utf16(units) if units.iter().fold(0, |all, unit| all | unit) > 0xFF)
    }

    /// The array index that it spells canonically, if any.
    #[inline]
    pub fn array_index(self) -> Option<u32> {
        let first = self.get(0)?.wrapping_sub(b'0'.into());
        if first > 9 || self.len() > 10 || (first == 0 && self.len() > 1) {
            return None;
        }
        let index = self.iter().try_fold(0u64, |index, unit| {
            let digit = unit.wrapping_sub(b'0'.into());
            (digit <= 9).then(|| index * 10 + u64::from(digit))
        })?;
        u32::try_from(index).ok().filter(|&index| index != u32::MAX)
    }

    /// The hash is never 0, which stands for "not yet hashed". Texts that differ only in a last digit get adjacent
    /// hashes, so that keys such as `item1` and `item2` share a cache line in the table of atoms.
    #[inline]
    pub fn hash(self, seed: u64) -> u32 {
        let mix = |state: u64, word: u64| {
            let product = super::hash_product(state ^ word);
            product as u64 ^ (product >> 64) as u64
        };
        let start = seed ^ (self.len() as u64).rotate_right(8);
        let stem = self.len().saturating_sub(1);
        let last = self.get(stem).unwrap_or(0);
        let state = match self.slice(0..stem.min(MAX_HASHED)) {
            Units::Latin1(units) => {
                let (words, rest) = units.as_chunks::<8>();
                let state =
                    words.iter().fold(start, |state, word| mix(state, u64::from_le_bytes(*word)));
                mix(state, pack_tail(units, rest.len()))
            }
            Units::Utf16(units) => {
                let step = |state: u64, chunk: &[u16]| {
                    let pack = |shift: u16| {
                        chunk
                            .iter()
                            .rev()
                            .fold(0, |word, unit| word << 8 | u64::from(unit >> shift & 0xFF))
                    };
                    let state = mix(state, pack(0));
                    if pack(8) == 0 { state } else { mix(state, pack(8)) }
                };
                let (words, rest) = units.as_chunks::<8>();
                step(words.iter().fold(start, |state, word| step(state, word)), rest)
            }
        };
        let state = mix(state, u64::from(last >> 4));
        ((state >> 32) as u32 ^ state as u32).wrapping_add(u32::from(last & 15)).max(1)
    }

    /// The text, cut short if it is too long for an error message or a trace.
    pub fn abridged(self) -> impl fmt::Display {
        const MAX_SHOWN: usize = 1024;
        let rest = if self.len() > MAX_SHOWN { "..." } else { "" };
        fmt::from_fn(move |out| write!(out, "{}{rest}", self.slice(0..self.len().min(MAX_SHOWN))))
    }

    pub fn to_text(self) -> Text {
        match self {
            Units::Latin1(units) => units.into(),
            Units::Utf16(units) => Text::from(units),
        }
    }
}

/// `==` on bytes. Most texts are so short that calling `memcmp` would be the main cost, so those are compared inline.
#[inline(always)]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len()
        && match left.len() {
            0..8 => pack_tail(left, left.len()) == pack_tail(right, left.len()),
            8..=16 => {
                left.first_chunk::<8>() == right.first_chunk()
                    && left.last_chunk::<8>() == right.last_chunk()
            }
            _ => left == right,
        }
}

/// The last `count` units, fewer than 8, as a little-endian word.
#[inline(always)]
fn pack_tail(units: &[u8], count: usize) -> u64 {
    if count == 0 {
        0
    } else if let Some(last) = units.last_chunk::<8>() {
        u64::from_le_bytes(*last) >> (64 - 8 * count)
    } else if let (Some(low), Some(high)) = (units.first_chunk::<4>(), units.last_chunk::<4>()) {
        u64::from(u32::from_le_bytes(*low))
            | u64::from(u32::from_le_bytes(*high)) << (8 * (count - 4))
    } else {
        let at = |index: usize| u64::from(units[index]) << (8 * index);
        at(0) | at(count / 2) | at(count - 1)
    }
}

impl<'a> From<&'a Text> for Units<'a> {
    fn from(text: &'a Text) -> Units<'a> {
        match text {
            Text::Latin1(units) => Units::Latin1(units),
            Text::Utf16(units) => Units::Utf16(units),
        }
    }
}

impl<'a> From<&'a [u8]> for Units<'a> {
    fn from(units: &'a [u8]) -> Units<'a> {
        Units::Latin1(units)
    }
}

impl<'a> From<&'a [u16]> for Units<'a> {
    fn from(units: &'a [u16]) -> Units<'a> {
        Units::Utf16(units)
    }
}

impl PartialEq for Units<'_> {
    #[inline]
    fn eq(&self, other: &Units<'_>) -> bool {
        match (*self, *other) {
            (Units::Latin1(left), Units::Latin1(right)) => same_bytes(left, right),
            (Units::Utf16(left), Units::Utf16(right)) => left == right,
            (Units::Latin1(narrow), Units::Utf16(wide))
            | (Units::Utf16(wide), Units::Latin1(narrow)) => {
                narrow.len() == wide.len()
                    && narrow.iter().zip(wide).all(|(&a, &b)| u16::from(a) == b)
            }
        }
    }
}

impl Eq for Units<'_> {}

impl PartialEq<str> for Units<'_> {
    fn eq(&self, other: &str) -> bool {
        self.iter().eq(other.encode_utf16())
    }
}

impl PartialOrd for Units<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Units<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (Units::Latin1(left), Units::Latin1(right)) => left.cmp(right),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

/// Lone surrogates show as U+FFFD.
impl fmt::Display for Units<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Units::Latin1(units) = self
            && units.is_ascii()
            && let Ok(text) = str::from_utf8(units)
        {
            return out.write_str(text);
        }
        char::decode_utf16(self.iter())
            .try_for_each(|c| out.write_char(c.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}
