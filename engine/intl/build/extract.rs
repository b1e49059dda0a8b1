//! The parts of CLDR that ICU4X lacks, which `cldr/extract.js` has taken from Unicode's own packages.

use crate::tables::{Entries, Tables};
use icu_locale_fallback::{LocaleFallbackConfig, LocaleFallbacker};
use icu_provider::DataLocale;
use std::collections::HashMap;

pub fn inflate() -> String {
    let bytes = miniz_oxide::inflate::decompress_to_vec(include_bytes!("../cldr/extract.deflate"));
    String::from_utf8(bytes.expect("it was deflated")).expect("it was text")
}

/// Adds the tables of one topic.
pub fn add(tables: &mut Tables, extract: &str, topic: &str) {
    let fallbacker = LocaleFallbacker::new().for_config(LocaleFallbackConfig::default());
    let mut maps = HashMap::<DataLocale, Entries>::new();
    for table in extract.split('\x0C') {
        let mut lines = table.lines().filter_map(|line| line.split_once('\t'));
        if let Some((_, locale)) = lines.next().filter(|&(own, _)| own == topic) {
            // A lookup drops a script that is the language's usual one.
            let locale = *fallbacker.fallback_for(locale.parse().expect("it is a locale")).get();
            maps.insert(locale, lines.map(|(key, value)| (key.into(), value.into())).collect());
        }
    }
    tables.add_differences(&maps);
}
