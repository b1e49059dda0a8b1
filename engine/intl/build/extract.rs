//! The parts of CLDR that ICU4X lacks, which `cldr/extract.js` has taken from Unicode's own packages.

use crate::tables::{Entries, Tables};
use icu_locale_fallback::{LocaleFallbackConfig, LocaleFallbacker};
use icu_provider::DataLocale;
use std::collections::HashMap;

/// Adds the lines of one topic.
pub fn add(tables: &mut Tables, topic: &str) {
    let bytes = miniz_oxide::inflate::decompress_to_vec(include_bytes!("../cldr/extract.deflate"));
    let text = String::from_utf8(bytes.expect("it was deflated")).expect("it was text");
    let fallbacker = LocaleFallbacker::new().for_config(LocaleFallbackConfig::default());
    let mut maps = HashMap::<DataLocale, Entries>::new();
    for line in text.lines() {
        if let [own, locale, key, value] = line.split('\t').collect::<Vec<_>>()[..]
            && own == topic
        {
            // A lookup drops a script that is the language's usual one.
            let locale = *fallbacker.fallback_for(locale.parse().expect("it is a locale")).get();
            maps.entry(locale).or_default().insert(key.into(), value.into());
        }
    }
    tables.add_differences(&maps);
}
