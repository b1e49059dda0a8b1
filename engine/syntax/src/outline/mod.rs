//! Has `boa_parser` parse one statement or list item at a time, in outline.
//!
//! An outline is a statement's tokens with stand-ins for names and literals, and with its blocks and lists left
//! empty: `x = user.age >= limit(y)` is `A=B<C()`. It ends early at a comma outside brackets. So `boa_parser` holds
//! only small trees, meets none of the words that it mistakes for keywords, and seldom parses the same outline twice.
//! No two names in an outline are alike, which leaves the early errors about names to the lowering, where their
//! positions are known. [`rules`] lists every difference between a source and its outlines.

mod depth;
pub(crate) mod rules;

use crate::tokens::Tokens;
use crate::*;
use boa_ast::function::FunctionBody;
use boa_ast::{Position, StatementListItem};
use boa_interner::Interner;
use boa_parser::error::Error as BoaError;
use boa_parser::lexer::Error as LexError;
use rules::wrappers::Wrapper;
use rules::{shown_tokens, stand_ins};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;
use std::io;
use std::mem::take;
use std::rc::Rc;

/// Longer outlines seldom recur. A word of a key stands for eight tokens.
const MAX_SHARED_WORDS: usize = 16;
/// Bounds the memory that shared trees hold, at some 60 bytes for each byte of their outlines.
const MAX_SHARED_TEXT: usize = 64 << 10;
const MAX_SEEN: usize = 14_000;
/// What `boa_parser` takes for a long outline, its stack included.
const BYTES_PER_TOKEN: usize = 500;

/// `boa_parser`'s tree for an outline.
pub(crate) struct Parsed {
    body: Option<FunctionBody>,
    /// Enough to drop the tree, which recurses.
    stack: usize,
}

impl Parsed {
    pub fn statements(&self) -> &[StatementListItem] {
        self.body.as_ref().map_or(&[], FunctionBody::statements)
    }
}

impl Drop for Parsed {
    fn drop(&mut self) {
        stacker::maybe_grow(self.stack, self.stack, || self.body = None);
    }
}

/// Why an outline gave no tree.
pub(crate) enum Refusal {
    /// The index of a token that cannot stand where it does.
    Unexpected(usize),
    /// The tokens fit the grammar as far as this one, but break another rule. The outline's first token is also
    /// blamed for a rule that is checked on its whole tree.
    BreaksRule(usize),
    /// What was wrapped as part of a pattern is valid only as an expression.
    NoPattern,
    Other(Box<Error>),
}

#[derive(Default)]
pub(crate) struct Outliner {
    interner: Interner,
    text: Vec<u8>,
    /// The key of the outline that was last asked for, unless that is one word.
    key: Vec<u64>,
    /// Most keys are one word.
    short: FxHashMap<u64, Rc<Parsed>>,
    long: FxHashMap<Box<[u64]>, Rc<Parsed>>,
    /// The length of all their outlines.
    shared_text: usize,
    /// The hashes of the long keys that have been asked for.
    seen: FxHashSet<u64>,
    /// Each text that `boa_parser` has been shown.
    #[cfg(test)]
    shown: Vec<Vec<u8>>,
}

impl Outliner {
    /// Whether a huge outline has left it with a huge buffer, and as many names.
    pub fn is_bloated(&self) -> bool {
        self.text.capacity() > MAX_SHARED_TEXT
    }

    #[inline]
    pub fn parse(
        &mut self,
        tokens: &Tokens,
        start: usize,
        wrapper: Wrapper,
        interrupt: Interrupt<'_>,
    ) -> Result<Rc<Parsed>, Refusal> {
        let mut word = 0;
        self.key.clear();
        stand_ins::key(tokens, start, wrapper, |byte| {
            if word >> 56 != 0 {
                self.key.push(take(&mut word));
            }
            word = word << 8 | u64::from(byte);
        });
        let known = if self.key.is_empty() {
            self.short.get(&word)
        } else {
            self.key.push(word);
            self.long.get(&self.key[..])
        };
        if let Some(parsed) = known {
            return Ok(parsed.clone());
        }
        let parsed = self.parse_afresh(tokens, start, wrapper, interrupt)?;
        self.share(word, &parsed);
        Ok(parsed)
    }

    #[cold]
    fn share(&mut self, last_word: u64, parsed: &Rc<Parsed>) {
        if self.seen.len() == MAX_SEEN {
            self.seen.clear();
        }
        // Most long outlines come only once, so one is kept only when it comes again.
        let is_new = !self.key.is_empty() && self.seen.insert(FxBuildHasher.hash_one(&self.key));
        if is_new || self.key.len() > MAX_SHARED_WORDS {
            return;
        } else if self.shared_text > MAX_SHARED_TEXT {
            self.short.clear();
            self.long.clear();
            self.shared_text = 0;
        }
        self.shared_text += self.text.len();
        match self.key[..] {
            [] => self.short.insert(last_word, parsed.clone()),
            _ => self.long.insert(self.key[..].into(), parsed.clone()),
        };
    }

    #[cold]
    fn parse_afresh(
        &mut self,
        tokens: &Tokens,
        start: usize,
        wrapper: Wrapper,
        interrupt: Interrupt<'_>,
    ) -> Result<Rc<Parsed>, Refusal> {
        stand_ins::write(&mut self.text, tokens, start, wrapper, &mut |_, _| {});
        #[cfg(test)]
        self.shown.push(self.text.clone());
        let is_shared = self.key.len() <= MAX_SHARED_WORDS;
        let stack = depth::stack_needed(tokens, start).map_err(Refusal::Other)?;
        let needed = || shown_tokens(tokens, start).count() * BYTES_PER_TOKEN;
        if !is_shared && interrupt.memory.is_some_and(|memory| needed() > memory) {
            let error = Error::new(ErrorKind::OutOfMemory, "Out of memory", tokens[start].start);
            return Err(Refusal::Other(Box::new(error)));
        }
        let mut reader = Reader { rest: &self.text, interrupt, stopped: false };
        let body = stacker::maybe_grow(stack, stack, || {
            let source = boa_parser::Source::from_reader(&mut reader, None);
            boa_parser::Parser::new(source).parse_function_body(&mut self.interner, true, false)
        });
        let parsed = body.map(|body| Rc::new(Parsed { body: Some(body), stack }));
        if reader.stopped {
            return Err(Refusal::Other(Error::stopped(tokens[start].start)));
        }
        parsed.map_err(|error| self.locate(error, tokens, start, wrapper))
    }

    /// Finds the token that an error is about. The text of the error is of no use: it speaks of stand-ins.
    #[cold]
    fn locate(
        &mut self,
        error: BoaError,
        tokens: &Tokens,
        start: usize,
        wrapper: Wrapper,
    ) -> Refusal {
        let (position, breaks_rule) = match error {
            BoaError::Expected { span, .. } | BoaError::Unexpected { span, .. } => {
                (Some(span.start()), false)
            }
            BoaError::General { position, .. }
            | BoaError::Lex { err: LexError::Syntax(_, position) } => (Some(position), true),
            _ => (None, false),
        };
        let offset = position.map_or(usize::MAX, |position| self.offset(position));
        let (mut found, mut after) = (None, start);
        stand_ins::write(&mut self.text, tokens, start, wrapper, &mut |index, end| {
            after = index + 1;
            found = found.or((offset < end).then_some(index));
        });
        match found {
            _ if !breaks_rule => Refusal::Unexpected(found.unwrap_or(after)),
            None if matches!(wrapper, Wrapper::AssignedItem | Wrapper::AssignedProperty) => {
                Refusal::NoPattern
            }
            _ => Refusal::BreaksRule(found.unwrap_or(after)),
        }
    }

    fn offset(&self, position: Position) -> usize {
        let lines = self.text.split_inclusive(|&byte| byte == b'\n');
        let before: usize = lines.take(position.line_number() as usize - 1).map(<[u8]>::len).sum();
        before + position.column_number() as usize - 1
    }
}

/// Feeds `boa_parser`, and fails when a stop is due.
struct Reader<'a> {
    rest: &'a [u8],
    interrupt: Interrupt<'a>,
    stopped: bool,
}

impl io::Read for Reader<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.stopped || self.interrupt.poll_every_so_often(self.rest.len(), 0).is_err() {
            self.stopped = true;
            return Err(io::ErrorKind::Other.into());
        }
        self.rest.read(buffer)
    }
}
