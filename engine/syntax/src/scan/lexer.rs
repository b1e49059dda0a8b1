//! Finds where each token starts and ends. It knows nothing of context, and leaves literals undecoded.

use crate::names::Names;
use crate::token::{Kind, Token};
use crate::{Error, ErrorKind, Fallible, Interrupt, MAX_WORD_LENGTH, Text, literal};

/// The code units of one token, or of white space, between two polls.
const RUN: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    pub text: &'a Text,
    /// The text with each code unit clamped to a byte. Beyond ASCII, ask `text`.
    pub bytes: &'a [u8],
    pub at: usize,
    pub html_comments: bool,
    pub interrupt: Interrupt<'a>,
    /// Counts comments, escapes and the like, of which one token can have any number.
    pub details: usize,
    /// Where the rest of the latest `//# sourceURL=` comment starts and ends.
    pub url: (u32, u32),
}

const ASCII_WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

const MAY_START_TRIVIA: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, 0..=b' ' | b'/' | b'<' | b'-' | 0x80..);
        byte += 1;
    }
    table
};

/// What a token's first byte tells of it.
#[derive(Clone, Copy)]
enum Opening {
    /// It is the whole token.
    Alone(Kind),
    Letter,
    /// Any other punctuator, or a byte that starts nothing. A dot may also start a number.
    Operator,
    /// A literal, a private name, or a word with an escape or beyond ASCII.
    Other,
}

const OPENINGS: [Opening; 256] = {
    let (mut table, mut byte) = ([Opening::Other; 256], 0);
    while byte < 256 {
        table[byte] = match byte as u8 {
            b'(' => Opening::Alone(Kind::OpenParen),
            b')' => Opening::Alone(Kind::CloseParen),
            b'[' => Opening::Alone(Kind::OpenBracket),
            b']' => Opening::Alone(Kind::CloseBracket),
            b'{' => Opening::Alone(Kind::OpenBrace),
            b'}' => Opening::Alone(Kind::CloseBrace),
            b';' => Opening::Alone(Kind::Semicolon),
            b',' => Opening::Alone(Kind::Comma),
            b':' => Opening::Alone(Kind::Colon),
            b'~' => Opening::Alone(Kind::Tilde),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Opening::Letter,
            b'0'..=b'9' | b'"' | b'\'' | b'`' | b'#' | b'\\' | 0x80.. => Opening::Other,
            _ => Opening::Operator,
        };
        byte += 1;
    }
    table
};

pub(crate) fn invalid_token(start: usize) -> Box<Error> {
    Error::syntax("Invalid or unexpected token", start as u32)
}

fn unterminated(what: &str, start: usize) -> Box<Error> {
    let mut error = Error::syntax(format!("Unterminated {what}"), start as u32);
    error.incomplete = true;
    error
}

impl<'a> Lexer<'a> {
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    fn sees(&self, text: &[u8]) -> bool {
        self.bytes[self.at..].starts_with(text)
    }

    fn ends_line(&self, at: usize) -> bool {
        match self.byte(at) {
            b'\n' | b'\r' => true,
            0xFF => matches!(self.text.get(at), Some(0x2028 | 0x2029)),
            _ => false,
        }
    }

    fn is_wide_space(&self, at: usize) -> bool {
        matches!(
            self.text.get(at),
            Some(0xA0 | 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 | 0xFEFF)
        )
    }

    #[inline(always)]
    fn skip_while(&mut self, test: impl Fn(u8) -> bool) -> Fallible<()> {
        loop {
            let part = &self.bytes[self.at..self.bytes.len().min(self.at + RUN)];
            let run = part.iter().position(|&byte| !test(byte)).unwrap_or(part.len());
            self.at += run;
            if run < RUN {
                return Ok(());
            }
            self.interrupt.poll(self.at as u32)?;
        }
    }

    /// The first line terminator in `from..to`.
    fn line_end(&self, from: usize, to: usize) -> Fallible<Option<usize>> {
        let candidates = memchr::memchr3_iter(b'\n', b'\r', 0xFF, &self.bytes[from..to]);
        for (count, at) in candidates.map(|offset| from + offset).enumerate() {
            if self.ends_line(at) {
                return Ok(Some(at));
            }
            self.interrupt.poll_every_so_often(count, at as u32)?;
        }
        Ok(None)
    }

    /// Goes on after a comment, an escape or the like.
    fn resume_at(&mut self, at: usize) -> Fallible<()> {
        (self.at, self.details) = (at, self.details + 1);
        self.interrupt.poll_every_so_often(self.details, at as u32)
    }

    fn skip_line(&mut self) -> Fallible<()> {
        self.resume_at(self.line_end(self.at, self.bytes.len())?.unwrap_or(self.bytes.len()))
    }

    fn skip_line_comment(&mut self) -> Fallible<()> {
        const KEY: &[u8] = b"sourceURL=";
        let start = self.at;
        self.skip_line()?;
        if let [_, _, b'#' | b'@', space, rest @ ..] = &self.bytes[start..self.at]
            && rest.starts_with(KEY)
            && (matches!(space, b' ' | b'\t') || self.is_wide_space(start + 3))
        {
            self.url = ((self.at - rest.len() + KEY.len()) as u32, self.at as u32);
        }
        Ok(())
    }

    /// The one word after the last `//# sourceURL=`. As in V8, a comment with none or several undoes earlier ones.
    pub fn source_url(&self) -> Option<Box<str>> {
        let (start, end) = Some(self.url).filter(|(start, end)| start < end)?;
        let rest = self.text.slice(start..end).to_string();
        let mut words = rest.split_whitespace();
        words.next().filter(|_| words.next().is_none()).map(Box::from)
    }

    pub fn skip_hashbang(&mut self) -> Fallible<()> {
        if self.sees(b"#!") { self.skip_line() } else { Ok(()) }
    }

    /// Skips white space and comments, and tells whether a line ended.
    #[inline(always)]
    fn skip_trivia(&mut self) -> Fallible<bool> {
        let past_space = self.at + usize::from(self.byte(self.at) == b' ');
        if MAY_START_TRIVIA[usize::from(self.byte(past_space))] {
            return self.skip_any_trivia();
        }
        self.at = past_space;
        Ok(false)
    }

    #[inline(never)]
    fn skip_any_trivia(&mut self) -> Fallible<bool> {
        let (first, mut newline) = (self.at == 0, false);
        let mut next_poll = self.at + RUN;
        loop {
            if self.at >= next_poll {
                next_poll = self.at + RUN;
                self.interrupt.poll(self.at as u32)?;
            }
            match self.byte(self.at) {
                b' ' | b'\t' | 0x0B | 0x0C => self.at += 1,
                b'\n' | b'\r' => {
                    newline = true;
                    self.at += 1;
                    self.skip_while(|byte| byte == b' ')?;
                }
                b'/' if self.sees(b"//") => self.skip_line_comment()?,
                b'/' if self.sees(b"/*") => {
                    let inside = self.at + 2;
                    let length = memchr::memmem::find(&self.bytes[inside..], b"*/");
                    let end = inside + length.ok_or_else(|| unterminated("comment", self.at))?;
                    newline = newline || self.line_end(inside, end)?.is_some();
                    self.resume_at(end + 2)?;
                }
                b'<' if self.html_comments && self.sees(b"<!--") => self.skip_line()?,
                b'-' if (newline || first) && self.html_comments && self.sees(b"-->") => {
                    self.skip_line()?;
                }
                0x80.. if self.is_wide_space(self.at) => self.at += 1,
                0xFF if self.ends_line(self.at) => {
                    newline = true;
                    self.at += 1;
                }
                _ => return Ok(newline),
            }
        }
    }

    /// The next token. A word has the kind of the keyword it spells, and a `/` is an operator.
    #[inline(always)]
    pub fn next(&mut self, names: &mut Names) -> Fallible<Token> {
        let flags = if self.skip_trivia()? { Token::NEWLINE } else { 0 };
        let start = self.at as u32;
        let mut token =
            Token { kind: Kind::End, operator: Kind::End, flags, start, end: start, data: 0 };
        let Some(&byte) = self.bytes.get(self.at) else { return Ok(token) };
        token.kind = match OPENINGS[usize::from(byte)] {
            Opening::Alone(kind) => {
                (self.at, token.operator) = (self.at + 1, kind);
                kind
            }
            Opening::Letter if let Some(word) = self.short_word() => {
                let name = names.latin1(word);
                token.data = name.index() as u32;
                names.word(name)
            }
            Opening::Operator if byte != b'.' || !self.byte(self.at + 1).is_ascii_digit() => {
                self.punctuator(&mut token)?
            }
            _ => token.by_copy(|token| self.literal_or_word(byte, token, names))?,
        };
        token.end = self.at as u32;
        Ok(token)
    }

    #[inline(never)]
    fn literal_or_word(
        &mut self,
        byte: u8,
        token: &mut Token,
        names: &mut Names,
    ) -> Fallible<Kind> {
        match byte {
            b'0'..=b'9' | b'.' => self.number(token),
            b'"' | b'\'' => self.string(byte, token),
            b'`' => {
                self.at += 1;
                Ok(if self.template(token)? { Kind::Template } else { Kind::TemplateHead })
            }
            b'#' => {
                self.at += 1;
                self.word(token, names).map(|_| Kind::PrivateName)
            }
            _ => self.word(token, names),
        }
    }

    /// Takes a word if it is short and plain ASCII, as nearly all are.
    #[inline(always)]
    fn short_word(&mut self) -> Option<&'a [u8]> {
        let ahead: &[u8; 32] = self.bytes[self.at..].first_chunk()?;
        let length = ahead.iter().position(|&byte| !ASCII_WORD_BYTES[usize::from(byte)])?;
        if matches!(ahead[length], b'\\' | 0x80..) {
            return None;
        }
        self.at += length;
        Some(&ahead[..length])
    }

    #[inline(never)]
    fn word(&mut self, token: &mut Token, names: &mut Names) -> Fallible<Kind> {
        let (start, letters) = (token.start as usize, self.at);
        self.skip_while(|byte| ASCII_WORD_BYTES[byte as usize])?;
        self.check_word_length(token)?;
        let plain = self.at > letters
            && !self.byte(letters).is_ascii_digit()
            && !matches!(self.byte(self.at), b'\\' | 0x80..);
        let name = if plain {
            names.latin1(&self.bytes[start..self.at])
        } else {
            let word = self.unusual_word(letters, token)?;
            names.intern(
                self.text.slice(token.start..letters as u32).units().chain(word.units()).collect(),
            )
        };
        token.data = name.index() as u32;
        Ok(if token.has(Token::ESCAPED) { Kind::Name } else { names.word(name) })
    }

    #[inline]
    fn check_word_length(&self, token: &Token) -> Fallible<()> {
        if self.at - token.start as usize <= MAX_WORD_LENGTH {
            return Ok(());
        }
        let message = format!("A name or number is longer than {MAX_WORD_LENGTH} code units");
        Err(Box::new(Error::new(ErrorKind::TooLarge, message, token.start)))
    }

    #[cold]
    fn unusual_word(&mut self, start: usize, token: &mut Token) -> Fallible<Text> {
        loop {
            self.check_word_length(token)?;
            match self.byte(self.at) {
                b'\\' => {
                    token.flags |= Token::ESCAPED;
                    if self.sees(b"\\u{") {
                        self.at += 3;
                        self.skip_while(|byte| byte.is_ascii_hexdigit())?;
                        if !self.sees(b"}") {
                            return Err(invalid_token(token.start as usize));
                        }
                    }
                }
                0x80.. if !self.is_wide_space(self.at) && !self.ends_line(self.at) => {}
                byte if ASCII_WORD_BYTES[byte as usize] => {}
                _ => break,
            }
            self.at += 1;
        }
        literal::identifier(&self.text.slice(start as u32..self.at as u32))
            .ok_or_else(|| invalid_token(token.start as usize))
    }

    /// Takes any letters that follow too, so that `3in` is one invalid number.
    fn number(&mut self, token: &Token) -> Fallible<Kind> {
        let start = self.at;
        let digit = |byte: u8| byte.is_ascii_digit() || byte == b'_';
        self.skip_while(digit)?;
        let whole = &self.bytes[start..self.at];
        if !(literal::has_leading_zero(whole) && whole.iter().all(|&byte| byte < b'8')) {
            if self.sees(b".") {
                self.at += 1;
                self.skip_while(digit)?;
            }
            if let [b'e' | b'E', b'+' | b'-', ..] = self.bytes[self.at..] {
                self.at += 2;
            }
        }
        self.skip_while(|byte| ASCII_WORD_BYTES[byte as usize])?;
        self.check_word_length(token).map(|()| Kind::Number)
    }

    fn skip_escape(&mut self, token: &mut Token) -> Fallible<()> {
        token.flags |= Token::ESCAPED;
        self.resume_at(self.bytes.len().min(self.at + if self.sees(b"\\\r\n") { 3 } else { 2 }))
    }

    /// Skips a string's plain text sixteen bytes at a time, and stops short of anything else.
    #[inline(always)]
    fn skip_long_text(&mut self, quote: u8) -> Fallible<()> {
        let is_special = |byte: u8| (byte == quote) | (byte == b'\\') | (byte <= b'\r');
        let mut count = 0;
        while let Some(block) = self.bytes[self.at..].first_chunk::<16>()
            && !block.iter().fold(false, |any, &byte| any | is_special(byte))
        {
            (self.at, count) = (self.at + block.len(), count + 1);
            self.interrupt.poll_every_so_often(count, self.at as u32)?;
        }
        Ok(())
    }

    fn string(&mut self, quote: u8, token: &mut Token) -> Fallible<Kind> {
        self.at += 1;
        loop {
            self.skip_long_text(quote)?;
            self.skip_while(|byte| byte != quote && !matches!(byte, b'\\' | b'\n' | b'\r'))?;
            match self.byte(self.at) {
                b'\\' => self.skip_escape(token)?,
                byte if byte == quote => {
                    self.at += 1;
                    return Ok(Kind::String);
                }
                _ => return Err(invalid_token(token.start as usize)),
            }
        }
    }

    /// Takes a template's text and the delimiter after it, and tells whether that was the closing backtick.
    pub fn template(&mut self, token: &mut Token) -> Fallible<bool> {
        loop {
            self.skip_while(|byte| !matches!(byte, b'`' | b'$' | b'\\' | b'\r'))?;
            match self.bytes[self.at..] {
                [] => return Err(unterminated("template literal", token.start as usize)),
                [b'\\', ..] => self.skip_escape(token)?,
                [b'`', ..] => {
                    self.at += 1;
                    return Ok(true);
                }
                [b'$', b'{', ..] => {
                    self.at += 2;
                    return Ok(false);
                }
                [byte, ..] => {
                    token.flags |= if byte == b'\r' { Token::ESCAPED } else { 0 };
                    self.resume_at(self.at + 1)?;
                }
            }
        }
    }

    /// Reads `token`, a `/` or `/=`, again as a regular expression.
    pub fn regexp(&mut self, token: &mut Token) -> Fallible<()> {
        self.at = token.start as usize;
        let (mut in_class, mut escaped) = (false, false);
        loop {
            self.resume_at(self.at + 1)?;
            if self.at == self.bytes.len() || self.ends_line(self.at) {
                return Err(Error::syntax("Invalid regular expression: missing /", token.start));
            }
            match self.byte(self.at) {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
        }
        self.at += 1;
        token.data = self.at as u32;
        self.skip_while(|byte| ASCII_WORD_BYTES[byte as usize])?;
        (token.kind, token.end) = (Kind::RegExp, self.at as u32);
        Ok(())
    }

    #[inline(always)]
    fn punctuator(&mut self, token: &mut Token) -> Fallible<Kind> {
        use Kind::*;
        let (kind, length) = match self.bytes[self.at..] {
            [b'.', b'.', b'.', ..] => (Ellipsis, 3),
            [b'.', ..] => (Dot, 1),
            [b'?', b'?', ..] => (Coalesce, 2),
            [b'?', b'.', ..] if !self.byte(self.at + 2).is_ascii_digit() => (OptionalDot, 2),
            [b'?', ..] => (Question, 1),
            [b'=', b'=', b'=', ..] => (StrictEq, 3),
            [b'=', b'=', ..] => (Eq, 2),
            [b'=', b'>', ..] => (Arrow, 2),
            [b'=', ..] => (Assign, 1),
            [b'!', b'=', b'=', ..] => (StrictNotEq, 3),
            [b'!', b'=', ..] => (NotEq, 2),
            [b'!', ..] => (Not, 1),
            [b'<', b'<', ..] => (Shl, 2),
            [b'<', b'=', ..] => (LtEq, 2),
            [b'<', ..] => (Lt, 1),
            [b'>', b'>', b'>', ..] => (UShr, 3),
            [b'>', b'>', ..] => (Shr, 2),
            [b'>', b'=', ..] => (GtEq, 2),
            [b'>', ..] => (Gt, 1),
            [b'+', b'+', ..] => (Increment, 2),
            [b'+', ..] => (Plus, 1),
            [b'-', b'-', ..] => (Decrement, 2),
            [b'-', ..] => (Minus, 1),
            [b'*', b'*', ..] => (StarStar, 2),
            [b'*', ..] => (Star, 1),
            [b'&', b'&', ..] => (And, 2),
            [b'&', ..] => (Ampersand, 1),
            [b'|', b'|', ..] => (Or, 2),
            [b'|', ..] => (Bar, 1),
            [b'/', ..] => (Slash, 1),
            [b'%', ..] => (Percent, 1),
            [b'^', ..] => (Caret, 1),
            _ => return Err(invalid_token(self.at)),
        };
        self.at += length;
        token.operator = kind;
        if kind.is_binary_operator() && !(Eq..=GtEq).contains(&kind) && self.sees(b"=") {
            self.at += 1;
            return Ok(CompoundAssign);
        }
        Ok(kind)
    }
}
