//! The tables of one topic: for each locale, lines of a key, a tab and a value, sorted by key.
//!
//! A key that a locale lacks is looked up in its parents. An empty value hides a parent's.

use crate::source::{Data, Source, each};
use icu_locale_fallback::{LocaleFallbackConfig, LocaleFallbacker};
use icu_provider::prelude::*;
use std::collections::{BTreeMap, HashMap};

pub type Entries = BTreeMap<String, String>;

#[derive(Default)]
pub struct Tables(HashMap<DataLocale, Entries>);

impl Tables {
    pub fn insert(&mut self, locale: DataLocale, key: String, value: String) {
        self.0.entry(locale).or_default().insert(key, value);
    }

    /// Adds one value for each struct of `M`. Its key is `prefix`, then the struct's attributes.
    pub fn add<M: DataMarker>(&mut self, prefix: &str, value: impl Fn(Data<M>) -> String)
    where
        Source: IterableDataProvider<M>,
    {
        each::<M>(|locale, attributes, data| {
            self.insert(locale, format!("{prefix}{attributes}"), value(data));
        });
    }

    /// Adds data that ICU4X keeps as one whole map for each locale.
    pub fn add_maps<M: DataMarker>(&mut self, fill: impl Fn(Data<M>, &mut Entries))
    where
        Source: IterableDataProvider<M>,
    {
        let mut maps = HashMap::<DataLocale, Entries>::new();
        each::<M>(|locale, _, data| fill(data, maps.entry(locale).or_default()));
        self.add_differences(&maps);
    }

    /// Adds what each locale's whole map has that its parent's has not.
    pub fn add_differences(&mut self, maps: &HashMap<DataLocale, Entries>) {
        let none = Entries::new();
        for (&locale, map) in maps {
            let inherited = parents(locale).find_map(|parent| maps.get(&parent)).unwrap_or(&none);
            for (key, value) in map.iter().filter(|&(key, value)| inherited.get(key) != Some(value))
            {
                self.insert(locale, key.clone(), value.clone());
            }
            for key in inherited.keys().filter(|&key| !map.contains_key(key)) {
                self.insert(locale, key.clone(), String::new());
            }
        }
    }

    pub fn deflate(self) -> BTreeMap<String, Vec<u8>> {
        let deflate = |(locale, entries): (DataLocale, Entries)| {
            let mut text = String::new();
            entries.iter().for_each(|(key, value)| text.extend([key, "\t", value, "\n"]));
            (locale.to_string(), miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 6))
        };
        self.0.into_iter().map(deflate).collect()
    }
}

fn parents(locale: DataLocale) -> impl Iterator<Item = DataLocale> {
    let fallbacker = LocaleFallbacker::new().for_config(LocaleFallbackConfig::default());
    let mut chain = fallbacker.fallback_for(locale);
    std::iter::from_fn(move || (!chain.get().is_unknown()).then(|| *chain.step().get()))
}

/// A value that has several items.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join("\x1F")
}
