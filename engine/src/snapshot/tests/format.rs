//! `format.txt` lists all that stored bytes depend on. A line may be added to it, but none may stop being true.

use super::{INSTRUCTIONS, VERSION, folder, is_recording};
use crate::api::snapshot::CATALOGUE;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Types whose `Saved` is written by hand, or that such code writes.
const SAVED_BY_HAND: &[&str] = &["CallSite", "Coroutine", "Frame"];

/// The definition of each type that derives `Saved` or `Serialize`, on one line and without its caches. rustfmt has laid the source out.
fn stored_types(path: &Path, types: &mut BTreeSet<String>) {
    if path.is_dir() && !path.ends_with("tests") {
        return fs::read_dir(path).unwrap().for_each(|it| stored_types(&it.unwrap().path(), types));
    } else if path.extension().is_none_or(|extension| extension != "rs") {
        return;
    }
    let source = fs::read_to_string(path).unwrap();
    let mut lines = source.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    while let Some(derives) = lines.find(|line| line.starts_with("#[derive(")) {
        let (mut text, mut is_cache) = (String::new(), false);
        for line in lines.by_ref() {
            let is_attribute = line.starts_with("#[");
            if !is_cache {
                is_cache = line.starts_with("#[trace(") && line.contains("cache");
                text += &words_of(if is_cache { "" } else { line });
            } else if !is_attribute {
                is_cache = false;
            }
            let is_closed = text.matches('{').count() == text.matches('}').count();
            if is_closed && line.ends_with(['}', ';']) {
                break;
            }
        }
        let is_by_hand =
            |name| path.iter().any(|it| it == "vm") && text.contains(&format!("struct {name} "));
        if ["Saved", "Serialize"].iter().any(|it| derives.contains(it))
            || SAVED_BY_HAND.iter().any(is_by_hand)
        {
            types.insert(format!("type {}", without_noise(&text)));
        }
    }
}

/// Without any visibility, and each with a space after it.
fn words_of(line: &str) -> String {
    let is_visibility = |word: &str| {
        word == "pub"
            || word.starts_with("pub(")
            || word.starts_with("crate::") && word.ends_with(')')
    };
    line.split_whitespace()
        .filter(|word| !is_visibility(word))
        .map(|word| format!("{word} "))
        .collect()
}

/// Leaves out the attributes that say nothing of what is stored.
fn without_noise(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = text.split_once("#[") {
        let (attribute, rest) = rest.split_once("] ").unwrap_or((rest, ""));
        kept += before;
        if ["trace(with", "serde("].iter().any(|it| attribute.starts_with(it)) {
            kept += &format!("#[{attribute}] ");
        }
        text = rest;
    }
    (kept + text).replace(", }", " }").trim().into()
}

fn format() -> BTreeSet<String> {
    let (mut lines, builtins) = (BTreeSet::new(), &CATALOGUE.builtins);
    for (opcode, (name, operands)) in INSTRUCTIONS.iter().enumerate() {
        lines.insert(format!("instruction {opcode:03} {name}({})", operands.join(", ")));
    }
    lines.extend(CATALOGUE.items().map(|item| format!("kind {}", item.0)));
    lines.extend(builtins.helpers().map(|name| format!("built-in %helper:{name}")));
    lines.extend(builtins.all().map(|builtin| format!("built-in {}", builtins.name(builtin))));
    for sources in ["src", "syntax/src", "regexp/src", "intl/src", "../cli/src"] {
        stored_types(sources.as_ref(), &mut lines);
    }
    lines
}

#[test]
#[cfg_attr(not(feature = "intl"), ignore = "the list is that of a build with every feature")]
fn nothing_that_is_stored_has_changed() {
    let (path, now) = (folder(VERSION).join("format.txt"), format());
    let text = if is_recording() {
        fs::read_to_string(&path).unwrap_or_default()
    } else {
        fs::read_to_string(&path).unwrap()
    };
    let mut listed = BTreeSet::from_iter(text.lines().map(String::from));
    if is_recording() {
        listed.extend(now.iter().cloned());
        fs::write(&path, String::from_iter(listed.iter().map(|line| format!("{line}\n")))).unwrap();
    }
    let is_found =
        |line: &str| line.strip_prefix("built-in ").is_some_and(|it| CATALOGUE.find(it).is_some());
    let gone = Vec::from_iter(listed.difference(&now).filter(|line| !is_found(line)));
    assert!(gone.is_empty(), "These have changed, which takes a migration: {gone:#?}");
    let new = Vec::from_iter(now.difference(&listed));
    assert!(new.is_empty(), "These are new. Add them with CAIRN_RECORD=1: {new:#?}");
}

#[test]
fn every_built_in_is_found_by_its_name() {
    let builtins = &CATALOGUE.builtins;
    for name in builtins.all().map(|builtin| builtins.name(builtin)) {
        assert_eq!(builtins.find(&name).map(|found| builtins.name(found)), Some(name));
    }
}
