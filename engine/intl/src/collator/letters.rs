//! A shortcut for most comparisons in a sort: those that the first two different letters decide.
//!
//! It holds where each character has the same primary weight wherever it stands. In the root collation that is so of the
//! Latin, Greek and Cyrillic blocks, but for combining marks and the middle dot. It is not so in a tailoring that has
//! digraphs, such as Czech `ch`. The weights themselves come from ICU4X's sort keys.

use crate::provider::Provider;
use icu_collator::provider::CollationTailoringV1;
use icu_collator::{Collator, CollatorPreferences};
use icu_provider::marker::DataMarkerExt;
use icu_provider::prelude::*;
use std::cell::Cell;
use std::cmp::Ordering;

/// The end of the Cyrillic blocks.
const END: usize = 0x530;
/// No weight starts with a zero byte, so these are none.
const UNKNOWN: u32 = 0;
const UNUSABLE: u32 = 1;

/// The bytes of each character's primary weight, from the top of the word down.
pub struct Letters(Box<[Cell<u32>; END]>);

/// Whether the tailoring gives one of the characters a weight that depends on another beside it.
fn has_digraphs(preferences: &CollatorPreferences) -> bool {
    // An entry of ICU's format has a tag in its low byte, and a contraction has a flag if a letter can continue it.
    const PREFIX: u32 = 0xC8;
    const CONTRACTION: u32 = 0xC9;
    const WITH_STARTER: u32 = 0x800;
    let is_contextual = |entry: u32| {
        entry & 0xFF == PREFIX || entry & 0xFF == CONTRACTION && entry & WITH_STARTER != 0
    };
    let locale = CollationTailoringV1::make_locale(preferences.locale_preferences);
    [preferences.collation_type.map_or("", |it| it.as_str()), ""].into_iter().any(|collation| {
        let attributes = DataMarkerAttributes::from_str_or_panic(collation);
        let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
        let request = DataRequest { id, ..Default::default() };
        DataProvider::<CollationTailoringV1>::load(&Provider, request).is_ok_and(|tailoring| {
            let entries = &tailoring.payload.get().trie;
            (0..END as u32).any(|c| c != 0xB7 && is_contextual(entries.get32(c)))
        })
    })
}

impl Letters {
    /// `None` if the shortcut does not hold.
    pub fn new(preferences: &CollatorPreferences, is_numeric: bool) -> Option<Letters> {
        if has_digraphs(preferences) {
            return None;
        }
        Some(Letters(Box::new(std::array::from_fn(|unit| match unit {
            0xB7 | 0x300..=0x36F | 0x387 | 0x483..=0x489 => Cell::new(UNUSABLE),
            0x30..=0x39 if is_numeric => Cell::new(UNUSABLE),
            _ => Cell::new(UNKNOWN),
        }))))
    }

    #[inline]
    fn weight(&self, collator: &Collator, unit: u16) -> Option<u32> {
        let known = self.0.get(usize::from(unit))?;
        if known.get() == UNKNOWN {
            known.set(primary_weight(collator, unit));
        }
        Some(known.get()).filter(|&weight| weight != UNUSABLE)
    }

    /// `None` if the texts need a full comparison.
    #[inline]
    pub fn compare<L: Copy + Into<u16>, R: Copy + Into<u16>>(
        &self,
        collator: &Collator,
        left: &[L],
        right: &[R],
    ) -> Option<Ordering> {
        let weight = |unit| self.weight(collator, unit);
        let shared = left.iter().zip(right).take_while(|&(&l, &r)| l.into() == r.into()).count();
        for index in shared..left.len().min(right.len()) {
            let (l, r) = (weight(left[index].into())?, weight(right[index].into())?);
            if l != r {
                // One weight may be the start of the other, as that of `s` is of `ß`.
                let first_difference = 0xFF00_0000 >> ((l ^ r).leading_zeros() & !7);
                (l.min(r) & first_difference != 0).then_some(())?;
                // A mark after either could make it another letter.
                let following = [
                    left.get(index + 1).map(|&it| it.into()),
                    right.get(index + 1).map(|&it| it.into()),
                ];
                return following
                    .into_iter()
                    .flatten()
                    .all(|it| weight(it).is_some())
                    .then(|| l.cmp(&r));
            }
        }
        None
    }
}

#[cold]
fn primary_weight(collator: &Collator, unit: u16) -> u32 {
    const LEVEL_SEPARATOR: u8 = 1;
    let mut key = Vec::new();
    let Ok(()) = collator.as_borrowed().write_sort_key_utf16_to(&[unit], &mut key);
    let length = key.iter().take_while(|&&byte| byte != LEVEL_SEPARATOR).count();
    let mut bytes = [0; 4];
    match length {
        1..=4 => bytes[..length].copy_from_slice(&key[..length]),
        _ => return UNUSABLE,
    }
    u32::from_be_bytes(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::locale::parse_resolved;
    use icu_collator::options::{AlternateHandling, CollatorOptions};

    #[test]
    fn the_shortcut_agrees_with_the_full_comparison() {
        let alphabet: Vec<u16> = "aAåäæcChHdDzžlL·sßijnñ 1-9\u{AD}½\u{301}\u{306}\u{30A}иИйеёαάไ"
            .encode_utf16()
            .collect();
        let mut random = fastrand::Rng::with_seed(1);
        let locales = "en en-u-kn de-u-co-phonebk es es-u-co-trad sv da cs hr hu lt tr vi ru uk kk el ja zh th";
        for (locale, is_shifted) in locales.split(' ').flat_map(|it| [(it, false), (it, true)]) {
            let preferences = CollatorPreferences::from(&parse_resolved(locale));
            let mut options = CollatorOptions::default();
            options.alternate_handling = is_shifted.then_some(AlternateHandling::Shifted);
            let collator = Collator::try_new_unstable(&Provider, preferences, options).unwrap();
            let as_compiled = Collator::try_new(preferences, options).unwrap();
            let Some(letters) = Letters::new(&preferences, locale.ends_with("kn")) else {
                assert!(!["en", "es", "sv", "ru", "ja", "zh"].contains(&locale), "{locale}");
                continue;
            };
            let mut decided = 0;
            for _ in 0..4000 {
                let mut unit = || match random.u8(..8) {
                    0 => random.u16(..END as u16),
                    _ => alphabet[random.usize(..alphabet.len())],
                };
                let start = unit();
                let [left, right] = [(); 2].map(|()| [start, unit(), unit(), unit()]);
                if let Some(order) = letters.compare(&collator, &left, &right) {
                    assert_eq!(
                        order,
                        as_compiled.compare_utf16(&left, &right),
                        "{locale} {left:x?} {right:x?}"
                    );
                    decided += 1;
                }
            }
            assert!(decided > 500, "{locale}");
        }
    }
}
