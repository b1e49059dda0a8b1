//! The tables of locale data that the build script packs. It documents what each key holds.
//!
//! A table is inflated when it is first asked for, and stays for the life of the process.

use icu_locale::fallback::LocaleFallbackConfig;
use icu_locale::{DataLocale, LocaleFallbacker};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// Each table's topic and locale, padded with spaces and sorted, and where it lies in [`DEFLATED`].
static INDEX: &[([u8; 24], u32, u32)] = &include!(concat!(env!("OUT_DIR"), "/index.rs"));
static DEFLATED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tables.bin"));

crate::words! {
    pub enum Topic {
        Calendar = "calendar",
        Currency = "currency",
        Date = "date",
        List = "list",
        Name = "name",
        Number = "number",
        Relative = "relative",
        Unit = "unit",
        Zone = "zone",
    }
}

/// Keys and their values, sorted by key.
type Table = &'static [(&'static str, &'static str)];

fn position(topic: Topic, locale: &DataLocale) -> Option<usize> {
    let name = format!("{:24}", format!("{} {locale}", crate::Word::word(topic)));
    INDEX.binary_search_by(|(other, ..)| other[..].cmp(name.as_bytes())).ok()
}

fn table(position: usize) -> Table {
    static INFLATED: Mutex<BTreeMap<usize, Table>> = Mutex::new(BTreeMap::new());
    let mut inflated = INFLATED.lock().unwrap_or_else(PoisonError::into_inner);
    inflated.entry(position).or_insert_with(|| {
        let (_, start, end) = INDEX[position];
        let bytes =
            miniz_oxide::inflate::decompress_to_vec(&DEFLATED[start as usize..end as usize]);
        let text = String::from_utf8(bytes.expect("it was deflated")).expect("it was text");
        let lines = Box::leak(text.into_boxed_str()).lines();
        Box::leak(lines.filter_map(|line| line.split_once('\t')).collect())
    })
}

/// The locale, then each that it inherits from. The root is last.
fn lineage(locale: DataLocale) -> impl Iterator<Item = DataLocale> {
    let fallbacker = LocaleFallbacker::new().for_config(LocaleFallbackConfig::default());
    let mut chain = fallbacker.fallback_for(locale);
    let first = *chain.get();
    std::iter::successors(Some(first), move |last| {
        (!last.is_unknown()).then(|| *chain.step().get())
    })
}

/// Whether the locale has anything of its own to say about dates or numbers.
pub fn has_tables(locale: &DataLocale) -> bool {
    [Topic::Date, Topic::Number].into_iter().any(|topic| position(topic, locale).is_some())
}

/// Whether the locale has more than the root's data.
pub fn is_covered(locale: DataLocale) -> bool {
    lineage(locale).any(|locale| !locale.language.is_unknown() && has_tables(&locale))
}

/// What one locale knows of one topic.
#[derive(Clone)]
pub struct Data(Vec<Table>);

impl Data {
    pub fn new(topic: Topic, locale: &str) -> Data {
        let lineage = lineage((&crate::locale::parse_resolved(locale).id).into());
        Data(lineage.filter_map(|locale| position(topic, &locale)).map(table).collect())
    }

    pub fn get(&self, key: &str) -> Option<&'static str> {
        let find = |table: &Table| Some(table[table.binary_search_by_key(&key, |it| it.0).ok()?].1);
        self.0.iter().find_map(find).filter(|value| !value.is_empty())
    }

    /// The items of a value, or none.
    pub fn list(&self, key: &str) -> Vec<&'static str> {
        self.get(key).map_or(Vec::new(), |value| items(value).collect())
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().flat_map(|table| table.iter().map(|&(key, _)| key))
    }
}

pub fn items(value: &str) -> impl Iterator<Item = &str> {
    value.split('\x1F')
}

/// The first items of a value. Any that it lacks are empty.
pub fn fields<const N: usize>(value: &str) -> [&str; N] {
    let mut items = items(value);
    std::array::from_fn(|_| items.next().unwrap_or_default())
}

/// The lists in a value that has several.
pub fn groups(value: &str) -> impl Iterator<Item = &str> {
    value.split('\x1E')
}

/// The text before and after a pattern's `{0}`.
pub fn around(pattern: &str) -> Option<(&str, &str)> {
    let at = pattern.as_bytes().windows(3).position(|window| window == b"{0}")?;
    Some((&pattern[..at], &pattern[at + 3..]))
}
