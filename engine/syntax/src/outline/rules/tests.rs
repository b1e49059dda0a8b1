//! Holds the code to the table of rules.

use crate::{Options, Source, Workspace, parse};
use std::collections::BTreeSet;

/// The contents of each code span in a cell.
fn code_spans(mut cell: &str) -> Vec<String> {
    let mut spans = Vec::new();
    while !cell.is_empty() {
        let fence = if cell.starts_with("``") { "``" } else { "`" };
        let (span, rest) = cell[fence.len()..].split_once(fence).unwrap();
        spans.push(span.trim().replace("\\|", "|").replace('↵', "\n"));
        cell = rest.trim_start();
    }
    spans
}

/// Writes out each `x×9`, where `x` reaches back to the last space or bracket.
fn expand(source: &str) -> String {
    let expand_word = |word: &str| {
        let Some((text, count)) = word.split_once('×') else { return word.to_owned() };
        let (before, unit) = text.split_at(text.rfind('[').map_or(0, |at| at + 1));
        before.to_owned() + &unit.repeat(count.parse().unwrap())
    };
    source.split(' ').map(expand_word).collect::<Vec<_>>().join(" ")
}

/// Every outline that parsing `source` has shown to `boa_parser`.
fn outlines_of(source: &str) -> BTreeSet<String> {
    let workspace = Workspace::default();
    let options = Options { workspace: Some(&workspace), ..Options::default() };
    parse(Source::new("", source), options).unwrap_or_else(|error| panic!("{source}: {error}"));
    let texts = workspace.outliner.take().unwrap().shown.into_iter();
    texts.map(|text| String::from_utf8(text).unwrap()).collect()
}

#[test]
fn each_source_in_the_table_has_the_outlines_beside_it() {
    let rows: Vec<_> =
        include_str!("mod.rs").lines().filter(|line| line.starts_with("//! | `")).collect();
    assert!(rows.len() > 20);
    let mismatch = |row: &&str| {
        let cells: Vec<_> = row.split(" | ").collect();
        let found = outlines_of(&expand(&code_spans(cells[1])[0]));
        let listed = BTreeSet::from_iter(code_spans(cells[2]));
        (found != listed).then(|| format!("{} has {found:?}", cells[1]))
    };
    let mismatches: Vec<_> = rows.iter().filter_map(mismatch).collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
