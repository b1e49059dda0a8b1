//! What surrounds a graph: a header that proves it whole, and a manifest of all that it names.
//!
//! ```text
//! │ magic │ version │ purpose │ key check │ length │ checksum │ length of the graph │ graph │ manifest │
//! 0       6         8         9           17       25         57                    65
//! ```
//!
//! Numbers in the header are little-endian. The checksum is BLAKE3 of all the other bytes, keyed if the host has a key.

use super::wire::{Input, Output};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// No source text starts with a NUL.
const MAGIC: &[u8] = b"\0cairn";
/// Raising it takes a migration from the one before: see `docs/snapshots.md`.
pub(super) const VERSION: u16 = 1;

const VERSION_AT: Range<usize> = 6..8;
const PURPOSE_AT: usize = 8;
/// It tells a wrong key from damage, and is zero without a key.
const KEY_CHECK_AT: Range<usize> = 9..17;
const LENGTH_AT: Range<usize> = 17..25;
const CHECKSUM_AT: Range<usize> = 25..57;
const GRAPH_LENGTH_AT: Range<usize> = 57..65;
const HEADER_LENGTH: usize = GRAPH_LENGTH_AT.end;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Snapshot,
    /// One program, and no graph.
    Compiled,
}

/// Why bytes were refused before any was decoded.
#[derive(Clone, Copy)]
pub enum Flaw {
    /// They are something else altogether, or have the other purpose.
    Foreign,
    TooNew(u16),
    CutOff,
    WrongKey,
    Damaged,
}

pub(super) type Hash = [u8; blake3::OUT_LEN];

#[derive(Serialize, Deserialize)]
pub(super) enum ProgramEntry<'a> {
    Included(#[serde(with = "serde_bytes")] &'a [u8]),
    LeftOut { name: &'a str, hash: Hash },
}

/// The graph refers to these by position.
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest<'a> {
    /// Kinds of cell, and built-ins.
    #[serde(borrow)]
    pub names: Vec<&'a str>,
    pub programs: Vec<ProgramEntry<'a>>,
    /// What the embedding API binds again.
    #[serde(with = "serde_bytes")]
    pub host: &'a [u8],
}

/// Bytes that have passed their checksum.
pub struct File<'a> {
    pub(super) graph: &'a [u8],
    pub(super) manifest: Manifest<'a>,
}

/// Whether the bytes start as a file of this purpose does.
pub fn is_file(bytes: &[u8], purpose: Purpose) -> bool {
    bytes.starts_with(MAGIC) && bytes.get(PURPOSE_AT) == Some(&(purpose as u8))
}

fn key_check(key: Option<&[u8]>) -> [u8; 8] {
    let check = key.map(|key| blake3::derive_key("cairn snapshot key check", key));
    check.map_or([0; 8], |check| std::array::from_fn(|index| check[index]))
}

fn checksum(bytes: &[u8], key: Option<&[u8]>) -> blake3::Hash {
    let mut hasher = match key {
        Some(key) => blake3::Hasher::new_keyed(&blake3::derive_key("cairn snapshot MAC", key)),
        None => blake3::Hasher::new(),
    };
    hasher.update(&bytes[..CHECKSUM_AT.start]).update(&bytes[CHECKSUM_AT.end..]).finalize()
}

impl Output {
    /// With room for the header. The graph comes next.
    pub(super) fn for_file() -> Output {
        const SMALL_SNAPSHOT: usize = 4 << 10;
        let mut bytes = Vec::with_capacity(SMALL_SNAPSHOT);
        bytes.resize(HEADER_LENGTH, 0);
        Output(bytes)
    }

    pub(super) fn into_file(
        mut self,
        purpose: Purpose,
        manifest: &Manifest<'_>,
        key: Option<&[u8]>,
    ) -> Vec<u8> {
        let graph_length = (self.0.len() - HEADER_LENGTH) as u64;
        self.put(manifest);
        let (length, mut bytes) = (self.0.len() as u64, self.0);
        bytes[..MAGIC.len()].copy_from_slice(MAGIC);
        bytes[VERSION_AT].copy_from_slice(&VERSION.to_le_bytes());
        bytes[PURPOSE_AT] = purpose as u8;
        bytes[KEY_CHECK_AT].copy_from_slice(&key_check(key));
        bytes[LENGTH_AT].copy_from_slice(&length.to_le_bytes());
        bytes[GRAPH_LENGTH_AT].copy_from_slice(&graph_length.to_le_bytes());
        let checksum = checksum(&bytes, key);
        bytes[CHECKSUM_AT].copy_from_slice(checksum.as_bytes());
        bytes
    }
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8], purpose: Purpose, key: Option<&[u8]>) -> Result<File<'a>, Flaw> {
        if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
            return Err(Flaw::Foreign);
        }
        let number = |at: Range<usize>| {
            let digits = bytes.get(at).ok_or(Flaw::CutOff)?.iter().rev();
            Ok(digits.fold(0, |number, &byte| number << 8 | u64::from(byte)))
        };
        let version = number(VERSION_AT)? as u16;
        if version > VERSION {
            return Err(Flaw::TooNew(version));
        }
        let graph_length = number(GRAPH_LENGTH_AT)? as usize;
        if (bytes.len() as u64) < number(LENGTH_AT)? {
            Err(Flaw::CutOff)
        } else if bytes[KEY_CHECK_AT] != key_check(key) {
            Err(Flaw::WrongKey)
        } else if checksum(bytes, key) != bytes[CHECKSUM_AT] {
            Err(Flaw::Damaged)
        } else if !is_file(bytes, purpose) {
            Err(Flaw::Foreign)
        } else {
            let mut input = Input(&bytes[HEADER_LENGTH..]);
            let parts = input.raw(graph_length).and_then(|graph| Ok((graph, input.take()?)));
            parts.map(|(graph, manifest)| File { graph, manifest }).map_err(|_| Flaw::Damaged)
        }
    }

    /// What was given to [`Saver::finish`](super::Saver::finish).
    pub fn host_part<T: Deserialize<'a>>(&self) -> super::Loading<T> {
        Input(self.manifest.host).take()
    }
}
