//! `Intl.Collator`.

mod letters;

use crate::data::{self, Topic};
use crate::locale::{Tag, parse_resolved};
use crate::provider::Provider;
use crate::{Service, Text};
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::provider::{Baked, CollationMetadataV1};
use icu_collator::{CollationKeySink, CollatorPreferences};
use icu_provider::prelude::*;
use letters::Letters;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::collections::BTreeSet;

crate::words! {
    pub enum Usage {
        Sort = "sort",
        Search = "search",
    }

    pub enum Sensitivity {
        Base = "base",
        Accent = "accent",
        Case = "case",
        Variant = "variant",
    }

    pub enum CaseFirst {
        Upper = "upper",
        Lower = "lower",
        False = "false",
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub locale: String,
    pub usage: Usage,
    pub sensitivity: Sensitivity,
    pub collation: Option<String>,
    pub numeric: bool,
    /// These two are the locale's own unless they are given.
    pub case_first: Option<CaseFirst>,
    pub ignore_punctuation: Option<bool>,
}

/// The collations that some locale has.
pub fn collations() -> impl Iterator<Item = &'static str> {
    data::attributes(Topic::Letters)
        .filter(|name| !name.is_empty())
        .collect::<BTreeSet<_>>()
        .into_iter()
}

pub fn collations_of(locale: &str) -> impl Iterator<Item = &'static str> {
    let locale = DataLocale::from(&parse_resolved(locale).id);
    collations().filter(move |name| {
        let attributes = DataMarkerAttributes::from_str_or_panic(name);
        let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
        let request = DataRequest { id, ..Default::default() };
        DataProvider::<CollationMetadataV1>::load(&Baked, request).is_ok()
    })
}

pub struct Collator {
    full: icu_collator::Collator,
    letters: Option<Letters>,
}

impl Service for Collator {
    type Options = Options;

    fn new(options: &Options) -> Collator {
        let mut locale = Tag::parse(&options.locale).map_or(String::new(), |tag| tag.base_name());
        // ICU4X leaves out the collations for searching. Where a locale has a phone book's, they are made from that.
        match (&options.collation, options.usage) {
            (_, Usage::Search) => locale += "-u-co-phonebk",
            (Some(collation), Usage::Sort) => locale += &format!("-u-co-{collation}"),
            (None, Usage::Sort) => {}
        }
        let mut preferences = CollatorPreferences::from(&parse_resolved(&locale));
        preferences.numeric_ordering = options.numeric.then_some(CollationNumericOrdering::True);
        preferences.case_first = options.case_first.map(|first| match first {
            CaseFirst::Upper => CollationCaseFirst::Upper,
            CaseFirst::Lower => CollationCaseFirst::Lower,
            CaseFirst::False => CollationCaseFirst::False,
        });
        let mut settings = CollatorOptions::default();
        settings.strength = Some(match options.sensitivity {
            Sensitivity::Base | Sensitivity::Case => Strength::Primary,
            Sensitivity::Accent => Strength::Secondary,
            Sensitivity::Variant => Strength::Tertiary,
        });
        settings.case_level = (options.sensitivity == Sensitivity::Case).then_some(CaseLevel::On);
        settings.alternate_handling = options.ignore_punctuation.map(|ignores| match ignores {
            true => AlternateHandling::Shifted,
            false => AlternateHandling::NonIgnorable,
        });
        Collator {
            full: icu_collator::Collator::try_new_unstable(&Provider, preferences, settings)
                .expect("the root has an order"),
            letters: Letters::new(&preferences, options.numeric),
        }
    }
}

impl Collator {
    pub fn case_first(&self) -> CaseFirst {
        match self.full.as_borrowed().resolved_options().case_first {
            CollationCaseFirst::Upper => CaseFirst::Upper,
            CollationCaseFirst::Lower => CaseFirst::Lower,
            _ => CaseFirst::False,
        }
    }

    pub fn ignores_punctuation(&self) -> bool {
        self.full.as_borrowed().resolved_options().alternate_handling == AlternateHandling::Shifted
    }

    pub fn compare(&self, left: Text<'_>, right: Text<'_>) -> Ordering {
        let by_letters = self.letters.as_ref().and_then(|letters| match (left, right) {
            (Text::Latin1(left), Text::Latin1(right)) => letters.compare(&self.full, left, right),
            (Text::Latin1(left), Text::Utf16(right)) => letters.compare(&self.full, left, right),
            (Text::Utf16(left), Text::Latin1(right)) => letters.compare(&self.full, left, right),
            (Text::Utf16(left), Text::Utf16(right)) => letters.compare(&self.full, left, right),
        });
        by_letters.unwrap_or_else(|| self.compare_fully(left, right))
    }

    #[inline(never)]
    fn compare_fully(&self, left: Text<'_>, right: Text<'_>) -> Ordering {
        let full = self.full.as_borrowed();
        match (left, right) {
            (Text::Latin1(left), Text::Latin1(right)) => full.compare_latin1(left, right),
            (Text::Latin1(left), Text::Utf16(right)) => full.compare_latin1_utf16(left, right),
            (Text::Utf16(left), Text::Latin1(right)) => {
                full.compare_latin1_utf16(right, left).reverse()
            }
            (Text::Utf16(left), Text::Utf16(right)) => full.compare_utf16(left, right),
        }
    }

    /// Bytes that sort as the text does. Unlike a comparison, making them can be stopped: `go_on` is told how many have
    /// been added since it was last asked.
    pub fn sort_key<E>(
        &self,
        text: Text<'_>,
        go_on: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Vec<u8>, E> {
        let (full, mut sink) = (self.full.as_borrowed(), KeySink(go_on));
        match text {
            Text::Utf16(units) => full.write_sort_key_utf16_to(units, &mut sink),
            Text::Latin1(units) => {
                let units: Vec<u16> = units.iter().map(|&unit| unit.into()).collect();
                full.write_sort_key_utf16_to(&units, &mut sink)
            }
        }
    }
}

struct KeySink<F>(F);

impl<E, F: FnMut(usize) -> Result<(), E>> CollationKeySink for KeySink<F> {
    type Error = E;
    type State = Vec<u8>;
    type Output = Vec<u8>;

    fn write(&mut self, key: &mut Vec<u8>, bytes: &[u8]) -> Result<(), E> {
        key.extend_from_slice(bytes);
        self.0(bytes.len())
    }

    fn finish(&mut self, key: Vec<u8>) -> Result<Vec<u8>, E> {
        Ok(key)
    }
}
