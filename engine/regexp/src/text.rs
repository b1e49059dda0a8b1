//! Reading the text being matched, in either width.

use crate::{
    case::{Case, KELVIN_SIGN, LONG_S},
    guard::{END, symbol},
    tree::Assertion,
};

/// The text to match. It must be shorter than `u32::MAX` code units.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// A code unit. The matcher is built once for each width, and the Latin-1 one has no surrogate logic.
pub(crate) trait Unit: Copy + Eq + Into<u32> {
    const IS_UTF16: bool;

    /// The offset of the first of `needles` in `text`.
    fn find(text: &[Self], needles: Needles) -> Option<usize>;

    #[inline(always)]
    fn value(self) -> u32 {
        self.into()
    }
}

impl Unit for u8 {
    const IS_UTF16: bool = false;

    #[inline]
    fn find(text: &[u8], needles: Needles) -> Option<usize> {
        match needles {
            Needles::Zero => None,
            Needles::One(a) => memchr::memchr(a, text),
            Needles::Two(a, b) => memchr::memchr2(a, b, text),
            Needles::Three(a, b, c) => memchr::memchr3(a, b, c, text),
        }
    }
}

impl Unit for u16 {
    const IS_UTF16: bool = true;

    fn find(text: &[u16], needles: Needles) -> Option<usize> {
        match needles {
            Needles::Zero => None,
            Needles::One(a) => find_wide(text, [a]),
            Needles::Two(a, b) => find_wide(text, [a, b]),
            Needles::Three(a, b, c) => find_wide(text, [a, b, c]),
        }
    }
}

/// `memchr` for UTF-16. Testing a block without an early exit lets the compiler vectorise it.
fn find_wide<const N: usize>(text: &[u16], needles: [u8; N]) -> Option<usize> {
    const BLOCK: usize = 16;
    let is_needle = |&unit: &u16| needles.iter().fold(false, |any, &n| any | (unit == n.into()));
    let lacks_needle =
        |block: &&[u16; BLOCK]| !block.iter().fold(false, |any, u| any | is_needle(u));
    let skipped = text.as_chunks().0.iter().take_while(lacks_needle).count() * BLOCK;
    Some(skipped + text[skipped..].iter().position(is_needle)?)
}

/// Up to three Latin-1 characters to search for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Needles {
    Zero,
    One(u8),
    Two(u8, u8),
    Three(u8, u8, u8),
}

impl Needles {
    pub fn new(bytes: impl Iterator<Item = usize>) -> Option<Self> {
        let mut bytes = bytes.map(|byte| byte as u8).fuse();
        match [bytes.next(), bytes.next(), bytes.next(), bytes.next()] {
            [None, ..] => Some(Self::Zero),
            [Some(a), None, ..] => Some(Self::One(a)),
            [Some(a), Some(b), None, _] => Some(Self::Two(a, b)),
            [Some(a), Some(b), Some(c), None] => Some(Self::Three(a, b, c)),
            _ => None,
        }
    }
}

pub(crate) fn is_lead(unit: u32) -> bool {
    (0xD800..0xDC00).contains(&unit)
}

pub(crate) fn is_trail(unit: u32) -> bool {
    (0xDC00..0xE000).contains(&unit)
}

pub(crate) fn is_surrogate(unit: u32) -> bool {
    is_lead(unit) || is_trail(unit)
}

pub(crate) fn combine_surrogates(lead: u32, trail: u32) -> u32 {
    0x1_0000 + ((lead - 0xD800) << 10) + (trail - 0xDC00)
}

pub(crate) fn push_code_point(units: &mut Vec<u16>, c: u32) {
    match char::from_u32(c) {
        Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
        None => units.push(c as u16),
    }
}

/// Whether `position` lies between the halves of a surrogate pair.
#[inline(always)]
pub(crate) fn splits_pair<U: Unit>(text: &[U], position: usize) -> bool {
    U::IS_UTF16
        && unit_at(text, position).is_some_and(is_trail)
        && unit_before(text, position).is_some_and(is_lead)
}

#[inline(always)]
pub(crate) fn unit_at<U: Unit>(text: &[U], position: usize) -> Option<u32> {
    text.get(position).map(|unit| unit.value())
}

#[inline(always)]
fn unit_before<U: Unit>(text: &[U], position: usize) -> Option<u32> {
    unit_at(text, position.wrapping_sub(1))
}

#[inline(always)]
pub(crate) fn symbol_at<U: Unit>(text: &[U], position: usize) -> usize {
    unit_at(text, position).map_or(END, symbol)
}

/// The character that starts at `position`, and its end.
#[inline(always)]
pub(crate) fn char_after<U: Unit>(
    text: &[U],
    position: usize,
    unicode: bool,
) -> Option<(u32, usize)> {
    let unit = unit_at(text, position)?;
    if U::IS_UTF16 && is_lead(unit) && unicode && splits_pair(text, position + 1) {
        return Some((combine_surrogates(unit, text[position + 1].value()), position + 2));
    }
    Some((unit, position + 1))
}

/// The character that ends at `position`, and its start.
#[inline(always)]
pub(crate) fn char_before<U: Unit>(
    text: &[U],
    position: usize,
    unicode: bool,
) -> Option<(u32, usize)> {
    let unit = unit_before(text, position)?;
    if unicode && splits_pair(text, position - 1) {
        return Some((combine_surrogates(text[position - 2].value(), unit), position - 2));
    }
    Some((unit, position - 1))
}

#[inline(always)]
pub(crate) fn holds<U: Unit>(assertion: Assertion, text: &[U], position: usize) -> bool {
    let is_line_terminator = |unit| matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029);
    match assertion {
        Assertion::TextStart => position == 0,
        Assertion::TextEnd => position == text.len(),
        Assertion::LineStart => unit_before(text, position).is_none_or(is_line_terminator),
        Assertion::LineEnd => unit_at(text, position).is_none_or(is_line_terminator),
        Assertion::WordBoundary { negated, case } => {
            let is_word = |unit| match u8::try_from(unit) {
                Ok(byte) => byte.is_ascii_alphanumeric() || byte == b'_',
                Err(_) => case == Case::SimpleFold && matches!(unit, LONG_S | KELVIN_SIGN),
            };
            (unit_before(text, position).is_some_and(is_word)
                != unit_at(text, position).is_some_and(is_word))
                != negated
        }
    }
}

/// Whether two texts of one length are the same under `case`.
pub(crate) fn same_text<U: Unit>(left: &[U], right: &[U], case: Case) -> bool {
    if case == Case::Sensitive {
        return left == right;
    }
    let unicode = case == Case::SimpleFold;
    let mut position = 0;
    while let Some(((a, end), (b, _))) =
        char_after(left, position, unicode).zip(char_after(right, position, unicode))
    {
        if a != b && case.canonicalize(a) != case.canonicalize(b) {
            return false;
        }
        position = end;
    }
    true
}
