//! Has `boa_parser` parse one statement or list item at a time, in outline.
//!
//! An outline is a statement's tokens with stand-ins for names and literals, and with its blocks and long lists left
//! empty: `if (user.age >= 18) { … }` is `if(A<B){}`. It ends early at a comma outside brackets. So `boa_parser` holds
//! only small trees, meets none of the words that it mistakes for keywords, and seldom parses the same outline twice.
//! No two names in an outline are alike, which leaves the early errors about names to the lowering, where their
//! positions are known.

mod chains;
mod depth;

pub(crate) use chains::{SHOWN_OPERATORS, split_chains};

use crate::token::{Kind, Token};
use crate::*;
use boa_ast::function::FunctionBody;
use boa_ast::{Position, StatementListItem};
use boa_interner::Interner;
use boa_parser::error::Error as BoaError;
use boa_parser::lexer::Error as LexError;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::io;
use std::rc::Rc;

/// Longer outlines seldom recur.
const MAX_SHARED_LENGTH: usize = 256;
/// Bounds the memory that shared trees hold, at some 60 bytes for each of these.
const MAX_SHARED_TEXT: usize = 96 << 10;
/// What `boa_parser` takes for a long outline, its stack included.
const BYTES_PER_TOKEN: usize = 500;

/// The trees of recent outlines, which one parse may leave to the next. They hold no names, values or positions.
#[derive(Default)]
pub struct Outlines(pub(crate) Cell<Option<Box<Outliner>>>);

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

/// Text to put before and after an outline, to make a statement of it.
pub(crate) type Wrapper = (&'static str, &'static str);
pub(crate) const BARE: Wrapper = ("", "");

/// Why an outline was refused.
pub(crate) enum Refusal {
    /// The index of the token that cannot stand where it does, and the reason if there is more to say.
    At(usize, Option<String>),
    Other(Box<Error>),
}

#[derive(Default)]
pub(crate) struct Outliner {
    pub interner: Interner,
    text: Vec<u8>,
    shared: FxHashMap<Box<[u8]>, Rc<Parsed>>,
    /// The length of all the keys.
    shared_text: usize,
}

/// The indices of the tokens in the outline that begins at `start`.
fn indices(tokens: &[Token], start: usize) -> impl Iterator<Item = usize> {
    use Kind::*;
    let mut index = start;
    // Commas up to this index are in brackets, or in a `case` label, and do not end the outline.
    let mut enclosed = if tokens[start].kind == Case { usize::MAX } else { start };
    std::iter::from_fn(move || {
        while tokens[index].has(Token::OMITTED) {
            index += 2;
        }
        let token = tokens[index];
        let mut next = index + 1;
        match token.kind {
            End => return None,
            CloseBrace | CloseParen | CloseBracket | TemplateTail if token.partner() < start => {
                return None;
            }
            CloseBrace | CloseParen | CloseBracket | TemplateTail => {}
            _ if token.has(Token::BOUNDARY) && index > start => return None,
            Comma | TemplateMiddle if index > enclosed => return None,
            OpenBlock | OpenGroup => next = token.partner(),
            OpenKey => next = token.partner() + 1,
            _ if token.has(Token::SPLIT) => next = token.partner(),
            OpenParen | OpenBracket | OpenBrace | TemplateHead => {
                enclosed = enclosed.max(token.partner());
            }
            _ => {}
        }
        Some(std::mem::replace(&mut index, next))
    })
}

impl Outliner {
    /// Whether a huge outline has left it with a huge buffer, and as many names.
    pub fn is_bloated(&self) -> bool {
        self.text.capacity() > MAX_SHARED_TEXT
    }

    pub fn parse(
        &mut self,
        tokens: &[Token],
        start: usize,
        wrapper: Wrapper,
        interrupt: Interrupt<'_>,
    ) -> Result<Rc<Parsed>, Refusal> {
        self.write(tokens, start, wrapper, |_, _| {});
        let is_shared = self.text.len() <= MAX_SHARED_LENGTH;
        if is_shared && let Some(parsed) = self.shared.get(&self.text[..]) {
            return Ok(parsed.clone());
        }
        let stack = depth::stack_needed(tokens, start).map_err(Refusal::Other)?;
        let needed = || indices(tokens, start).count() * BYTES_PER_TOKEN;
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
        let parsed = parsed.map_err(|error| self.locate(error, tokens, start, wrapper))?;
        if is_shared {
            if self.shared_text > MAX_SHARED_TEXT {
                self.shared.clear();
                self.shared_text = 0;
            }
            self.shared_text += self.text.len();
            self.shared.insert(self.text[..].into(), parsed.clone());
        }
        Ok(parsed)
    }

    /// Writes the outline, and tells `wrote` each token's index and where its stand-in ends.
    fn write(
        &mut self,
        tokens: &[Token],
        start: usize,
        wrapper: Wrapper,
        mut wrote: impl FnMut(usize, usize),
    ) {
        let text = &mut self.text;
        text.clear();
        text.extend_from_slice(wrapper.0.as_bytes());
        let (mut names, mut previous) = (0, Kind::Semicolon);
        for index in indices(tokens, start) {
            let token = tokens[index];
            let stand_in = token.kind.stand_in();
            if token.has(Token::NEWLINE) && line_break_matters(previous, token.kind) {
                text.push(b'\n');
            } else if let (Some(&last), Some(&first)) = (text.last(), stand_in.first())
                && would_merge(last, first)
            {
                text.push(b' ');
            }
            if stand_in == b"_" && token.kind != Kind::Property {
                write_name(text, names);
                names += 1;
            } else {
                stand_in.iter().for_each(|&byte| text.push(byte));
            }
            if token.has(Token::ENDS_TARGET) {
                text.extend_from_slice(b"._");
            } else if token.has(Token::SPLIT) && token.kind == Kind::TemplateHead {
                text.push(b'0');
            }
            previous = token.kind;
            wrote(index, text.len());
        }
        text.extend_from_slice(wrapper.1.as_bytes());
    }

    #[cold]
    fn locate(
        &mut self,
        error: BoaError,
        tokens: &[Token],
        start: usize,
        wrapper: Wrapper,
    ) -> Refusal {
        let (position, reason) = match error {
            BoaError::Expected { span, .. } | BoaError::Unexpected { span, .. } => {
                (Some(span.start()), None)
            }
            BoaError::General { message, position }
            | BoaError::Lex { err: LexError::Syntax(message, position) } => {
                (Some(position), Some(message))
            }
            _ => (None, None),
        };
        if reason.as_ref().is_some_and(|reason| reason.starts_with("invalid object literal")) {
            let index = shorthand_initializer(tokens, start).unwrap_or(start);
            return Refusal::At(index, Some("Invalid shorthand property initializer".into()));
        }
        let offset = position.map_or(usize::MAX, |position| self.offset(position));
        let (mut found, mut after) = (None, start);
        self.write(tokens, start, wrapper, |index, end| {
            after = index + 1;
            found = found.or((offset < end).then_some(index));
        });
        let reason = reason.filter(|reason| !reason.starts_with("unexpected")).map(|reason| {
            let (first, rest) = reason.split_at(1);
            first.to_uppercase() + rest.trim_end_matches('.')
        });
        Refusal::At(found.unwrap_or(after), reason)
    }

    fn offset(&self, position: Position) -> usize {
        let lines = self.text.split_inclusive(|&byte| byte == b'\n');
        let before: usize = lines.take(position.line_number() as usize - 1).map(<[u8]>::len).sum();
        before + position.column_number() as usize - 1
    }
}

/// The `=` of the first `{ a = … }` whose braces are not plainly a pattern.
fn shorthand_initializer(tokens: &[Token], start: usize) -> Option<usize> {
    use Kind::*;
    let mut open = Vec::new();
    indices(tokens, start).find(|&index| {
        match tokens[index].kind {
            OpenBrace | OpenBracket | OpenParen | OpenBlock | OpenGroup => open.push(index),
            CloseBrace | CloseBracket | CloseParen => drop(open.pop()),
            Assign if index > 1 && matches!(tokens[index - 2].kind, OpenBrace | Comma) => {
                let is_pattern = |&opener: &usize| {
                    matches!(
                        tokens[tokens[opener].partner() + 1].kind,
                        Assign | Arrow | OpenBlock | Of
                    )
                };
                return open.last().is_some_and(|&opener| tokens[opener].kind == OpenBrace)
                    && !open.iter().any(is_pattern);
            }
            _ => {}
        }
        false
    })
}

/// Capitals spell no keyword.
fn write_name(text: &mut Vec<u8>, mut number: usize) {
    loop {
        text.push(b'A' + (number % 26) as u8);
        number /= 26;
        if number == 0 {
            return;
        }
    }
}

fn would_merge(last: u8, first: u8) -> bool {
    const WORD: u8 = 1;
    const OPERATOR: u8 = 2;
    const CLASSES: [u8; 256] = {
        let mut classes = [0; 256];
        let mut byte = 0;
        while byte < 256 {
            classes[byte] = match byte as u8 {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => WORD,
                b'!' | b'%' | b'&' | b'*' | b'+' | b'.' | b'<'..=b'?' | b'^' | b'|' => OPERATOR,
                _ => 0,
            };
            byte += 1;
        }
        classes
    };
    CLASSES[last as usize] & CLASSES[first as usize] != 0
}

/// Whether a line break between two tokens can end a statement or break a `[no LineTerminator here]` rule.
fn line_break_matters(previous: Kind, next: Kind) -> bool {
    use Kind::*;
    let goes_on = previous.is_binary_operator()
        || matches!(previous, OpenParen | OpenBracket | OpenBrace | OpenBlock | Semicolon | Comma)
        || matches!(previous, Colon | Question | Assign | CompoundAssign | Arrow | Dot);
    let joins =
        matches!(next, CloseParen | CloseBracket | CloseBrace | Comma | Colon | Question | Dot)
            || matches!(next, And | Or | Semicolon);
    !goes_on && !joins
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
