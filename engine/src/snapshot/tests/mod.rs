//! The promise that what one release has stored opens in every later one. `docs/snapshots.md` says what to do when one of
//! these tests fails.

mod format;
mod stored;

use super::file::VERSION;
use super::wire::Tag;
use crate::bytecode::for_each_instruction;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

thread_local! {
    /// What the files that this thread has read have had in them.
    static SEEN: RefCell<BTreeSet<String>> = RefCell::default();
}

pub(super) fn note_tag(tag: Tag) {
    SEEN.with_borrow_mut(|seen| seen.insert(format!("tag {tag:?}")));
}

macro_rules! list_instructions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } $(+ $cache:ty)? $([$($form:ident)*])?;)*) => {
        /// Each one's name, and its operands.
        const INSTRUCTIONS: &[(&str, &[&str])] =
            &[$((stringify!($name), &[$(concat!(stringify!($field), ": ", stringify!($type))),*])),*];
    };
}
for_each_instruction!(list_instructions);

/// Where the files of a version of the format are.
fn folder(version: u16) -> PathBuf {
    format!("tests/stored/{version}").into()
}

/// With `CAIRN_RECORD=1`, the tests add what the current version's files lack. They never change or remove anything.
fn is_recording() -> bool {
    let is_recording = std::env::var_os("CAIRN_RECORD").is_some();
    assert!(!is_recording || std::fs::create_dir_all(folder(VERSION)).is_ok());
    is_recording
}
