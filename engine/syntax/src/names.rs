//! Interning: one [`Name`] for each distinct text.

use crate::token::Kind;
use crate::{Name, Text, workspace};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// A Latin-1 text of up to 7 bytes, packed with its length, or else a hash of the text with the top bit set. So finding
/// a short name, or growing the table, looks at no text.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Digest(u64);

impl Digest {
    const HASHED: u64 = 1 << 63;

    #[inline(always)]
    fn of_latin1(bytes: &[u8]) -> Digest {
        let (length, byte) = (bytes.len(), |at: usize| u64::from(bytes[at]) << (at * 8));
        let packed = match bytes.first_chunk().zip(bytes.last_chunk()) {
            _ if length > 7 => return Digest(FxBuildHasher.hash_one(bytes) | Digest::HASHED),
            Some((&head, &tail)) => {
                u64::from(u32::from_le_bytes(head))
                    | u64::from(u32::from_le_bytes(tail)) << ((length - 4) * 8)
            }
            None if length > 0 => byte(0) | byte(length / 2) | byte(length - 1),
            None => 0,
        };
        Digest(packed | (length as u64) << 56)
    }

    fn of(text: &Text) -> Digest {
        match text {
            Text::Latin1(bytes) => Digest::of_latin1(bytes),
            Text::Utf16(units) => Digest(FxBuildHasher.hash_one(units) | Digest::HASHED),
        }
    }

    fn is_exact(self) -> bool {
        self.0 & Digest::HASHED == 0
    }

    fn hash(self) -> u64 {
        let product = u128::from(self.0) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    }
}

#[derive(Default)]
pub(crate) struct Names {
    pub texts: Vec<Text>,
    /// Which keyword each name spells, or `Kind::Name`.
    words: Vec<Kind>,
    table: HashTable<(Digest, Name)>,
}

impl Names {
    /// Comes before each source, and adds the names that every tree has.
    pub fn start(&mut self) {
        const TYPICAL: usize = 28;
        if !self.table.is_empty() {
            return self.texts.extend(Name::FIXED.map(|text| Text::from(text.as_bytes())));
        }
        self.texts.reserve(TYPICAL);
        self.words.reserve(TYPICAL);
        self.table = HashTable::with_capacity(TYPICAL);
        for text in Name::FIXED {
            self.latin1(text.as_bytes());
        }
    }

    /// Ends a source. A short table keeps its entries for the names that every tree has.
    pub fn take_texts(&mut self) -> Box<[Text]> {
        if workspace::is_short::<(Digest, Name)>(self.table.capacity()) {
            self.table.retain(|entry| entry.1.index() < Name::FIXED.len());
            self.words.truncate(Name::FIXED.len());
        } else {
            (self.table, self.words) = Default::default();
        }
        workspace::take_items(&mut self.texts)
    }

    #[inline(always)]
    pub fn find_latin1(&self, bytes: &[u8]) -> Option<Name> {
        self.look_up(Digest::of_latin1(bytes), |text| is_latin1(text, bytes))
    }

    pub fn latin1(&mut self, bytes: &[u8]) -> Name {
        let digest = Digest::of_latin1(bytes);
        match self.look_up(digest, |text| is_latin1(text, bytes)) {
            Some(name) => name,
            None => self.add_latin1(digest, bytes),
        }
    }

    #[cold]
    fn add_latin1(&mut self, digest: Digest, bytes: &[u8]) -> Name {
        self.add(digest, bytes.into())
    }

    pub fn intern(&mut self, text: Text) -> Name {
        let digest = Digest::of(&text);
        self.look_up(digest, |own| *own == text).unwrap_or_else(|| self.add(digest, text))
    }

    pub fn copy(&mut self, text: &Text) -> Name {
        match text {
            Text::Latin1(bytes) => self.latin1(bytes),
            Text::Utf16(_) => self.intern(text.clone()),
        }
    }

    /// The name that `source[start..end]` spells.
    pub fn slice(&mut self, source: &Text, start: u32, end: u32) -> Name {
        match source {
            Text::Latin1(bytes) => self.latin1(&bytes[start as usize..end as usize]),
            Text::Utf16(_) => self.intern(source.slice(start..end)),
        }
    }

    pub fn find(&self, text: &Text) -> Option<Name> {
        self.look_up(Digest::of(text), |own| own == text)
    }

    #[inline(always)]
    fn look_up(&self, digest: Digest, is_same: impl Fn(&Text) -> bool) -> Option<Name> {
        let matches = |&(own, name): &(Digest, Name)| {
            own == digest && (digest.is_exact() || is_same(self.text(name)))
        };
        self.table.find(digest.hash(), matches).map(|entry| entry.1)
    }

    #[inline(never)]
    fn add(&mut self, digest: Digest, text: Text) -> Name {
        let name = Name::from_index(self.texts.len());
        self.table.insert_unique(digest.hash(), (digest, name), |entry| entry.0.hash());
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

    #[inline]
    pub fn is(&self, name: Name, ascii: &str) -> bool {
        is_latin1(self.text(name), ascii.as_bytes())
    }
}

#[inline(always)]
fn is_latin1(text: &Text, bytes: &[u8]) -> bool {
    matches!(text, Text::Latin1(own) if **own == *bytes)
}
