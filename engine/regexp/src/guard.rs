//! Guards: what may come next in the text for a piece of a pattern to match.
//!
//! A guard may admit too much, never too little. So a path that it refuses need not be tried or remembered.

use std::ops::{BitAnd, BitOr};

use crate::charset::Range;

/// Code units past Latin-1 share this many symbols.
const BUCKETS: u32 = 32;

/// The symbol for the end of the text. Those below it stand for code units.
pub(crate) const END: usize = 256 + BUCKETS as usize;

/// The symbol of a code unit. It is exact for Latin-1.
#[inline(always)]
pub(crate) fn symbol(unit: u32) -> usize {
    (if unit < 256 { unit } else { 256 + unit % BUCKETS }) as usize
}

/// A set of symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Guard([u64; 5]);

impl Guard {
    pub const NONE: Self = Self([0; 5]);
    pub const ALL: Self = Self([!0, !0, !0, !0, (2 << BUCKETS) - 1]);
    const PAST_LATIN1: Self = Self([0, 0, 0, 0, (1 << BUCKETS) - 1]);

    pub fn only(symbol: usize) -> Self {
        let mut guard = Self::NONE;
        guard.0[symbol / 64] = 1 << (symbol % 64);
        guard
    }

    /// Admits the first code unit of each character in `ranges`.
    pub fn of(ranges: &[Range]) -> Self {
        let mut guard = Self::NONE;
        for &(first, last) in ranges {
            for word in first / 64..=last.min(255) / 64 {
                let (low, high) = (first.saturating_sub(word * 64), (last - word * 64).min(63));
                guard.0[word as usize] |= (!0 << low) & (!0 >> (63 - high));
            }
            let past_latin1 = first.max(256)..=last;
            if last > 0xFFFF || past_latin1.end().saturating_sub(*past_latin1.start()) >= BUCKETS {
                return guard | Self::PAST_LATIN1;
            }
            past_latin1.for_each(|unit| guard.0[4] |= 1 << (unit % BUCKETS));
        }
        guard
    }

    /// Admits whatever is not certainly one of the characters that this guard was made of.
    pub fn inverse(self) -> Self {
        let [a, b, c, d, _] = self.0;
        Self([!a, !b, !c, !d, Self::ALL.0[4]])
    }

    #[inline(always)]
    pub fn admits(&self, symbol: usize) -> bool {
        self.0[symbol / 64] >> (symbol % 64) & 1 != 0
    }

    pub fn is_disjoint(self, other: Self) -> bool {
        self & other == Self::NONE
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn latin1(mut self) -> Self {
        self.0[4] = 0;
        self
    }

    pub fn symbols(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, mut word)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
                word &= word - 1;
                Some(index * 64 + bit)
            })
        })
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl BitOr for Guard {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Guard {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}
