//! Case-insensitivity. Sets are closed under it while parsing, so only a back-reference folds at match time.

use std::sync::OnceLock;

use icu_casemap::CaseMapper;
use icu_properties::{CodePointSetData, props::ChangesWhenCasemapped};

use crate::charset::{CharSet, Range};

/// The two characters outside ASCII that fold into it under `u` or `v`.
pub(crate) const LONG_S: u32 = 0x17F;
pub(crate) const KELVIN_SIGN: u32 = 0x212A;

/// Which characters count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Sensitive,
    /// The flag `i` alone.
    Uppercase,
    /// The flag `i` with `u` or `v`.
    SimpleFold,
}

impl Case {
    /// <https://tc39.es/ecma262/#sec-runtime-semantics-canonicalize-ch>
    pub fn canonicalize(self, c: u32) -> u32 {
        let Some(character) = char::from_u32(c) else { return c };
        match self {
            Self::Sensitive => c,
            Self::SimpleFold => CaseMapper::new().simple_fold(character).into(),
            Self::Uppercase => {
                let mut upper = character.to_uppercase();
                match (upper.next(), upper.next()) {
                    (Some(upper), None)
                        if c <= 0xFFFF && upper.is_ascii() == character.is_ascii() =>
                    {
                        upper.into()
                    }
                    _ => c,
                }
            }
        }
    }

    /// Appends every character that is the same as one in `range`.
    pub fn add_variants(self, (first, last): Range, out: &mut Vec<Range>) {
        if self == Self::Sensitive {
            return;
        }
        if last < 0x80 {
            return self.add_ascii_variants((first, last), out);
        }
        let pairs = self.pairs();
        let from = pairs.partition_point(|&(c, _)| c < first);
        let variants =
            pairs[from..].iter().take_while(|&&(c, _)| c <= last).map(|&(_, variant)| variant);
        out.extend(
            variants
                .filter(|variant| !(first..=last).contains(variant))
                .map(|variant| (variant, variant)),
        );
    }

    /// Spares most programs the table of pairs.
    fn add_ascii_variants(self, (first, last): Range, out: &mut Vec<Range>) {
        const CASE_BIT: u32 = 0x20;
        for (a, z) in [(0x41, 0x5A), (0x61, 0x7A)] {
            let (from, to) = (first.max(a), last.min(z));
            if from > to {
                continue;
            }
            out.push((from ^ CASE_BIT, to ^ CASE_BIT));
            for (letter, variant) in [(b'k', KELVIN_SIGN), (b's', LONG_S)] {
                if self == Self::SimpleFold
                    && (from | CASE_BIT..=to | CASE_BIT).contains(&letter.into())
                {
                    out.push((variant, variant));
                }
            }
        }
    }

    pub fn close(self, ranges: &[Range]) -> CharSet {
        let mut closed = ranges.to_vec();
        for &range in ranges {
            self.add_variants(range, &mut closed);
        }
        CharSet::new(closed)
    }

    /// Every ordered pair of distinct characters that are the same, sorted.
    fn pairs(self) -> &'static [(u32, u32)] {
        static TABLES: [OnceLock<Vec<(u32, u32)>>; 3] = [const { OnceLock::new() }; 3];
        TABLES[self as usize].get_or_init(|| {
            let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
            let mut by_form: Vec<_> = cased.map(|c| (self.canonicalize(c), c)).collect();
            by_form.sort_unstable();
            let mut pairs = Vec::new();
            for class in by_form.chunk_by(|a, b| a.0 == b.0) {
                for &(_, c) in class {
                    pairs.extend(
                        class
                            .iter()
                            .map(|&(_, variant)| (c, variant))
                            .filter(|&(_, variant)| variant != c),
                    );
                }
            }
            pairs.sort_unstable();
            pairs
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::charset::MAX_CODE_POINT;

    #[test]
    fn closure_agrees_with_canonicalize() {
        for case in [Case::Uppercase, Case::SimpleFold] {
            for c in (0..=MAX_CODE_POINT).filter(|&c| case.canonicalize(c) != c) {
                let form = case.canonicalize(c);
                let class = case.close(&[(c, c)]);
                assert!(class.contains(form), "{case:?} {c:x}");
                assert_eq!(class, case.close(&[(form, form)]));
                assert!(class.members().all(|member| case.canonicalize(member) == form));
            }
        }
    }
}
