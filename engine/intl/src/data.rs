//! The tables of locale data that the build script packs. It and the scripts in `cldr` say what each key holds.
//!
//! A table is inflated when it is first asked for, and stays for the life of the process.

use icu_locale::fallback::{LocaleFallbackConfig, LocaleFallbackerWithConfig};
use icu_locale::{DataLocale, LocaleFallbacker};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

/// Each table's topic and locale, padded with spaces and sorted, and where it lies in [`PACKED`].
static INDEX: &[([u8; 24], u32, u32)] = &include!(concat!(env!("OUT_DIR"), "/index.rs"));
static PACKED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tables.bin"));

crate::words! {
    pub enum Topic {
        Calendar = "calendar",
        Currency = "currency",
        Date = "date",
        Keyword = "keyword",
        List = "list",
        Name = "name",
        Number = "number",
        Numeral = "numeral",
        Relative = "relative",
        Unit = "unit",
        Zone = "zone",
        // These four have records for `provider.rs` in place of tables.
        Cardinal = "cardinal",
        Letters = "letters",
        Ordinal = "ordinal",
        Scripts = "scripts",
    }
}

/// Lines of a key, a tab and a value, sorted by key.
#[derive(Clone, Copy)]
struct Table {
    text: &'static str,
    line_starts: &'static [u32],
}

impl Table {
    /// The line's key, and the text from its value on.
    fn line(self, start: u32) -> (&'static str, &'static str) {
        self.text[start as usize..].split_once('\t').unwrap_or_default()
    }

    fn get(self, key: &str) -> Option<&'static str> {
        let index =
            self.line_starts.binary_search_by_key(&key, |&start| self.line(start).0).ok()?;
        Some(self.line(self.line_starts[index]).1.split_once('\n')?.0)
    }
}

fn position(topic: Topic, locale: impl Display) -> Option<usize> {
    let name = format!("{:24}", format!("{} {locale}", crate::Word::word(topic)));
    INDEX.binary_search_by(|(other, ..)| other[..].cmp(name.as_bytes())).ok()
}

fn packed(position: usize) -> &'static [u8] {
    let (_, start, end) = INDEX[position];
    &PACKED[start as usize..end as usize]
}

/// Its name is a locale and the data's attributes, with a slash between them.
pub fn record(topic: Topic, name: impl Display) -> Option<&'static [u8]> {
    position(topic, name).map(packed)
}

/// The attributes of each of a topic's records.
pub fn attributes(topic: Topic) -> impl Iterator<Item = &'static str> {
    INDEX.iter().filter_map(move |(name, ..)| {
        let name = str::from_utf8(name).ok()?.strip_prefix(crate::Word::word(topic))?;
        Some(name.split_once('/')?.1.trim_end())
    })
}

fn table(position: usize) -> Table {
    static INFLATED: Mutex<BTreeMap<usize, Table>> = Mutex::new(BTreeMap::new());
    let mut inflated = INFLATED.lock().unwrap_or_else(PoisonError::into_inner);
    *inflated.entry(position).or_insert_with(|| {
        let bytes = miniz_oxide::inflate::decompress_to_vec(packed(position));
        let text = String::from_utf8(bytes.expect("it was deflated")).expect("it was text");
        let lines = text.split_inclusive('\n');
        let starts =
            lines.scan(0, |end, line| Some(std::mem::replace(end, *end + line.len() as u32)));
        Table { line_starts: Box::leak(starts.collect()), text: Box::leak(text.into_boxed_str()) }
    })
}

/// The locale, then each that it inherits from. The root is last.
fn lineage(locale: DataLocale) -> impl Iterator<Item = DataLocale> {
    ancestry(LocaleFallbacker::new().for_config(LocaleFallbackConfig::default()), locale)
}

/// The same, for data that is inherited in another order.
pub fn ancestry(
    fallbacker: LocaleFallbackerWithConfig<'static>,
    locale: DataLocale,
) -> impl Iterator<Item = DataLocale> {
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
        Data(lineage.filter_map(|locale| position(topic, locale)).map(table).collect())
    }

    /// For a topic that is the same in every locale.
    pub fn of_root(topic: Topic) -> Data {
        Data(position(topic, DataLocale::default()).map(table).into_iter().collect())
    }

    pub fn get(&self, key: &str) -> Option<&'static str> {
        self.0.iter().find_map(|table| table.get(key)).filter(|value| !value.is_empty())
    }

    /// The items of a value, or none.
    pub fn list(&self, key: &str) -> Vec<&'static str> {
        self.get(key).map_or(Vec::new(), |value| items(value).collect())
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().flat_map(|table| table.line_starts.iter().map(|&start| table.line(start).0))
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
