//! Repacks ICU4X's compiled locale data as deflated tables of text, which `src/data.rs` reads.
//!
//! Linked as it comes, that data is four times as large, and has some 20,000 pointers for the loader to
//! relocate whenever a program starts. The tables have none, and a locale's is inflated when it is first used.

mod casing;
mod dates;
mod extract;
mod lists;
mod names;
mod numbers;
mod rules;
mod source;
mod tables;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use tables::Tables;

/// Each fills the tables of one topic with what ICU4X has of it. The names are those of `data::Topic`.
type Fill = fn(&mut Tables);
const TOPICS: [(&str, Fill); 11] = [
    ("calendar", dates::other_calendars),
    ("currency", numbers::currency_names),
    ("date", dates::gregorian),
    ("keyword", |_| ()),
    ("list", lists::joints),
    ("name", names::display_names),
    ("number", numbers::symbols),
    ("numeral", |_| ()),
    ("relative", dates::relative_times),
    ("unit", numbers::units),
    ("zone", names::zones),
];

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=cldr/extract.deflate");
    let extract = &extract::inflate();
    let packed = std::thread::scope(|scope| {
        let workers = TOPICS.map(|(topic, fill)| {
            scope.spawn(move || {
                let mut tables = Tables::default();
                fill(&mut tables);
                extract::add(&mut tables, extract, topic);
                (topic, tables.deflate())
            })
        });
        workers.map(|worker| worker.join().expect("the data has the expected form"))
    });
    let tables = packed.into_iter().flat_map(|(topic, tables)| {
        tables.into_iter().map(move |(locale, table)| (topic, locale, table))
    });
    let named = |(topic, name, content)| (format!("{:24}", format!("{topic} {name}")), content);
    let all: BTreeMap<String, Vec<u8>> = tables.chain(rules::records()).map(named).collect();
    let (mut index, mut bytes, mut starts) =
        (String::from("[\n"), Vec::<u8>::new(), HashMap::new());
    for (name, content) in &all {
        let start = *starts.entry(content).or_insert_with(|| {
            bytes.extend(content);
            bytes.len() - content.len()
        });
        index += &format!("(*b\"{name}\", {start}, {}),\n", start + content.len());
    }
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets it");
    std::fs::write(Path::new(&folder).join("casing.rs"), casing::special_languages())?;
    std::fs::write(Path::new(&folder).join("index.rs"), index + "]")?;
    std::fs::write(Path::new(&folder).join("tables.bin"), bytes)
}
