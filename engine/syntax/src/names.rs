//! Interning: one [`Name`] for each distinct text.

use crate::token::Kind;
use crate::{Name, Text};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

pub(crate) struct Names {
    pub texts: Vec<Text>,
    /// Which keyword each name spells, or `Kind::Name`.
    words: Vec<Kind>,
    table: HashTable<Name>,
}

fn hash(text: &Text) -> u64 {
    match text {
        Text::Latin1(bytes) => FxBuildHasher.hash_one(&bytes[..]),
        Text::Utf16(units) => FxBuildHasher.hash_one(units),
    }
}

impl Names {
    pub fn new() -> Names {
        const TYPICAL: usize = 56;
        let mut names = Names {
            texts: Vec::with_capacity(TYPICAL),
            words: Vec::with_capacity(TYPICAL),
            table: HashTable::with_capacity(TYPICAL),
        };
        for text in Name::FIXED {
            names.latin1(text.as_bytes());
        }
        names
    }

    #[inline]
    pub fn latin1(&mut self, bytes: &[u8]) -> Name {
        let same = |name: &Name| matches!(self.text(*name), Text::Latin1(own) if **own == *bytes);
        match self.table.find(FxBuildHasher.hash_one(bytes), same) {
            Some(&name) => name,
            None => self.add(Text::Latin1(bytes.into())),
        }
    }

    pub fn intern(&mut self, text: Text) -> Name {
        self.find(&text).unwrap_or_else(|| self.add(text))
    }

    /// The name that `source[start..end]` spells.
    pub fn slice(&mut self, source: &Text, start: u32, end: u32) -> Name {
        match source {
            Text::Latin1(bytes) => self.latin1(&bytes[start as usize..end as usize]),
            Text::Utf16(_) => self.intern(source.slice(start..end)),
        }
    }

    pub fn find(&self, text: &Text) -> Option<Name> {
        self.table.find(hash(text), |&name| self.text(name) == text).copied()
    }

    fn add(&mut self, text: Text) -> Name {
        let name = Name::from_index(self.texts.len());
        self.table.insert_unique(hash(&text), name, |name| hash(&self.texts[name.index()]));
        self.words.push(match &text {
            Text::Latin1(bytes) => Kind::of_word(bytes),
            Text::Utf16(_) => Kind::Name,
        });
        self.texts.push(text);
        name
    }

    pub fn text(&self, name: Name) -> &Text {
        &self.texts[name.index()]
    }

    pub fn word(&self, name: Name) -> Kind {
        self.words[name.index()]
    }

    pub fn is(&self, name: Name, ascii: &str) -> bool {
        matches!(self.text(name), Text::Latin1(bytes) if **bytes == *ascii.as_bytes())
    }
}
