//! The stream of bytes. Plain data in it is in postcard's encoding, whose integers are varints.

use super::{Fault, Loading};
use serde::{Deserialize, Serialize};

/// What a reference starts with, unless it is an int32 or the number of a cell. See [`Code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tag {
    Undefined,
    Null,
    True,
    False,
    Hole,
    Double,
    BigInt,
    Text,
    /// A string that starts with part of an earlier one.
    Overlap,
    Rope,
    Symbol,
    WellKnownSymbol,
    Accessor,
    Shape,
    Scope,
    Record,
    /// A Rust value of the host's.
    External,
    Realm,
    Script,
    Code,
    /// An extensible object with a shared shape and no elements.
    PlainObject,
    Object,
    Array,
    Payload,
    Buffer,
    TypedArray,
    Proxy,
    Bound,
    Closure,
    /// A function that is no member of a built-in object, such as a promise's `resolve`.
    Native,
    Builtin,
}

/// The start of a reference. Most take one or two bytes.
#[derive(Clone, Copy)]
pub(super) enum Code {
    Tag(Tag),
    Int(i32),
    /// Cells are numbered in the order in which their heads end.
    Known(u32),
}

/// A first byte below this is a tag.
const FIRST_NUMBER: u64 = 32;

#[derive(Default)]
pub(super) struct Output(pub Vec<u8>);

impl Output {
    #[inline]
    pub fn put<T: Serialize + ?Sized>(&mut self, value: &T) {
        postcard::to_io(value, &mut self.0).expect("a vector takes any bytes");
    }

    /// Like [`put`](Self::put), for the numbers that most of a graph is made of. It has no call of `memcpy`.
    #[inline(always)]
    pub fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    #[inline(always)]
    pub fn code(&mut self, code: Code) {
        match code {
            Code::Tag(tag) => self.0.push(tag as u8),
            // The sign goes to the lowest bit, so that a small negative number is short too.
            Code::Int(int) => {
                self.number(FIRST_NUMBER + 2 * u64::from((int << 1 ^ int >> 31) as u32))
            }
            Code::Known(number) => self.number(FIRST_NUMBER + 2 * u64::from(number) + 1),
        }
    }

    /// With their length.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.put(&bytes.len());
        self.0.extend_from_slice(bytes);
    }
}

pub(super) struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    #[inline]
    pub fn take<T: Deserialize<'a>>(&mut self) -> Loading<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|_| Fault::Damaged)?;
        self.0 = rest;
        Ok(value)
    }

    #[inline]
    pub fn code(&mut self) -> Loading<Code> {
        if self.0.first().is_some_and(|&byte| u64::from(byte) < FIRST_NUMBER) {
            let tag = self.take()?;
            #[cfg(test)]
            super::tests::note_tag(tag);
            return Ok(Code::Tag(tag));
        }
        let word = self.take::<u64>()?.wrapping_sub(FIRST_NUMBER);
        let number = (word >> 1) as u32;
        Ok(if word & 1 == 1 {
            Code::Known(number)
        } else {
            Code::Int((number >> 1) as i32 ^ -((number & 1) as i32))
        })
    }

    #[inline]
    pub fn raw(&mut self, length: usize) -> Loading<&'a [u8]> {
        self.0.split_off(..length).ok_or(Fault::Damaged)
    }
}

const _: () = assert!((Tag::Builtin as u64) < FIRST_NUMBER);
