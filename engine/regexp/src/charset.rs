//! Sets of code points, as sorted ranges that neither overlap nor touch.

pub(crate) const MAX_CODE_POINT: u32 = 0x10_FFFF;

/// The first and last code point of a range.
pub(crate) type Range = (u32, u32);

pub(crate) const DIGITS: &[Range] = &[(0x30, 0x39)];
pub(crate) const WORD: &[Range] = &[(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];
pub(crate) const LINE_TERMINATORS: &[Range] = &[(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];
pub(crate) const SPACES: &[Range] = &[
    (0x09, 0x0D),
    (0x20, 0x20),
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CharSet(Vec<Range>);

impl CharSet {
    /// Takes ranges in any order.
    pub fn new(ranges: impl Into<Vec<Range>>) -> Self {
        let mut ranges = ranges.into();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn single(c: u32) -> Self {
        Self(vec![(c, c)])
    }

    pub fn ranges(&self) -> &[Range] {
        &self.0
    }

    pub fn members(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn contains(&self, c: u32) -> bool {
        let index = self.0.partition_point(|&(_, last)| last < c);
        self.0.get(index).is_some_and(|&(first, _)| first <= c)
    }

    /// Whether a member is, or is written with, a surrogate.
    pub fn involves_surrogates(&self) -> bool {
        self.0
            .iter()
            .rev()
            .any(|&(first, last)| last > 0xFFFF || (first <= 0xDFFF && last >= 0xD800))
    }

    pub fn complement(&self) -> Self {
        let mut gaps = Vec::with_capacity(self.0.len() + 1);
        let mut next = 0;
        for &(first, last) in &self.0 {
            if first > next {
                gaps.push((next, first - 1));
            }
            next = last + 1;
        }
        if next <= MAX_CODE_POINT {
            gaps.push((next, MAX_CODE_POINT));
        }
        Self(gaps)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new([self.ranges(), other.ranges()].concat())
    }

    pub fn difference(&self, other: &Self) -> Self {
        self.complement().union(other).complement()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.difference(&other.complement())
    }
}
