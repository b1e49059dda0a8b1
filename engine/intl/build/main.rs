//! Repacks ICU4X's compiled locale data as deflated tables of text, which `src/data.rs` reads.
//!
//! Linked as it comes, that data is four times as large, and has some 20,000 pointers for the loader to
//! relocate whenever a program starts. The tables have none, and a locale's is inflated when it is first used.

mod dates;
mod extract;
mod lists;
mod names;
mod numbers;
mod source;
mod tables;

use std::path::Path;
use tables::Tables;

/// Each fills the tables of one topic. The names are those of `data::Topic`.
type Fill = fn(&mut Tables);
const TOPICS: [(&str, Fill); 11] = [
    ("calendar", dates::other_calendars),
    ("currency", numbers::currency_names),
    ("date", dates::gregorian),
    ("keyword", |tables| extract::add(tables, "keyword")),
    ("list", lists::joints),
    ("name", names::display_names),
    ("number", numbers::symbols),
    ("numeral", |tables| extract::add(tables, "numeral")),
    ("relative", dates::relative_times),
    ("unit", numbers::units),
    ("zone", names::zones),
];

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=cldr/extract.deflate");
    let packed = std::thread::scope(|scope| {
        let workers = TOPICS.map(|(topic, fill)| {
            scope.spawn(move || {
                let mut tables = Tables::default();
                fill(&mut tables);
                (topic, tables.deflate())
            })
        });
        workers.map(|worker| worker.join().expect("the data has the expected form"))
    });
    let (mut index, mut bytes) = (String::from("[\n"), Vec::new());
    for (topic, tables) in packed {
        for (locale, table) in tables {
            let (name, start) = (format!("{topic} {locale}"), bytes.len());
            bytes.extend(table);
            index += &format!("(*b\"{name:24}\", {start}, {}),\n", bytes.len());
        }
    }
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets it");
    std::fs::write(Path::new(&folder).join("index.rs"), index + "]")?;
    std::fs::write(Path::new(&folder).join("tables.bin"), bytes)
}
