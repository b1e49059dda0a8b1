//! A source's tokens, as the lowering sees them.
//!
//! They take about as much memory as the tree that is built from them. So those that the lowering has left far behind
//! are discarded, and the two are never whole at once.

use crate::token::{Kind, Token};
use std::cell::Cell;
use std::ops::Index;

/// Fewer tokens than this are not worth discarding.
const MIN_DISCARDED: usize = 1 << 15;
/// How many tokens behind the lowering are kept, which is enough to explain nearly any error.
const MARGIN: usize = 1 << 10;

pub(crate) struct Tokens {
    kept: Vec<Token>,
    /// The index of the first that is kept.
    first: usize,
    may_discard: bool,
    has_missed: Cell<bool>,
}

impl Tokens {
    pub fn new(all: Vec<Token>, may_discard: bool) -> Tokens {
        Tokens { kept: all, first: 0, may_discard, has_missed: Cell::new(false) }
    }

    /// The list that held them.
    pub fn into_list(self) -> Vec<Token> {
        self.kept
    }

    /// Called now and then, with the index of the lowering's next token.
    pub fn note_progress(&mut self, at: usize) {
        let behind = (at - self.first).saturating_sub(MARGIN);
        if self.may_discard && behind >= MIN_DISCARDED.max(self.kept.len() / 2) {
            self.kept.drain(..behind);
            self.kept.shrink_to_fit();
            self.first += behind;
        }
    }

    /// Whether a discarded token has been asked for. The parse is then void, and must be done again with them all.
    pub fn has_missed(&self) -> bool {
        self.has_missed.get()
    }

    /// Those from `index` on, which is not behind the lowering.
    pub fn starting_at(&self, index: usize) -> &[Token] {
        &self.kept[index - self.first..]
    }

    #[cold]
    fn missing(&self, index: usize) -> &Token {
        use Kind::End;
        self.has_missed.update(|has_missed| has_missed || index < self.first);
        &Token { kind: End, operator: End, flags: 0, start: 0, end: 0, data: 0 }
    }
}

/// Gives an `End` outside the source, and in place of a discarded token.
impl Index<usize> for Tokens {
    type Output = Token;

    #[inline(always)]
    fn index(&self, index: usize) -> &Token {
        self.kept.get(index.wrapping_sub(self.first)).unwrap_or_else(|| self.missing(index))
    }
}
