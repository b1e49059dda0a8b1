//! A forgiving split of JavaScript into tokens, for input that is still being typed and for finding a file's exports.
//! It has no grammar, so the token before a `/` decides whether that starts a regular expression.

use crate::style::{Palette, Style};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "async", "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do",
    "else", "export", "extends", "finally", "for", "function", "if", "import", "in", "instanceof", "let", "new", "of",
    "return", "static", "super", "switch", "this", "throw", "try", "typeof", "using", "var", "void", "while", "with",
    "yield",
];
const CONSTANTS: &[&str] = &["false", "Infinity", "NaN", "null", "true", "undefined"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Space,
    Comment,
    Name,
    Keyword,
    /// A number, or a word such as `true`.
    Constant,
    /// A string, or the text of a template between its substitutions.
    String,
    RegExp,
    /// Any other single character.
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Space | Kind::Comment)
    }
}

pub fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().chain(CONSTANTS).copied()
}

pub fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

/// Together they make up all of `source`.
pub fn split(source: &str) -> Tokens<'_> {
    Tokens { source, start: 0, previous: "", follows_operand: false, depth: 0, special_brackets: 0 }
}

/// All but spaces and comments.
pub fn significant(source: &str) -> Vec<Token<'_>> {
    split(source).all().filter(|token| !token.is_blank()).collect()
}

/// A place in a source. A copy can look ahead.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    source: &'a str,
    start: usize,
    /// The last token that is not blank.
    previous: &'a str,
    /// A `/` here divides.
    follows_operand: bool,
    depth: usize,
    /// A bit for each open bracket, the innermost lowest. It is set for a template's `${`, and for the `(` of a
    /// statement's head, after whose `)` a statement starts.
    special_brackets: u128,
}

impl<'a> Tokens<'a> {
    /// How many brackets are open.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn all(mut self) -> impl Iterator<Item = Token<'a>> {
        std::iter::from_fn(move || self.next_token())
    }

    pub fn next_token(&mut self) -> Option<Token<'a>> {
        let rest = &self.source[self.start..];
        let (kind, length) = self.measure(rest, rest.chars().next()?);
        let token = Token { kind, start: self.start, text: &rest[..length] };
        self.start += length;
        if !token.is_blank() {
            self.pass(token);
        }
        Some(token)
    }

    fn pass(&mut self, Token { kind, text, .. }: Token<'a>) {
        self.follows_operand = match (kind, text) {
            (Kind::Mark, "(" | "[" | "{") => {
                self.open(text == "(" && matches!(self.previous, "if" | "for" | "while" | "with"));
                false
            }
            (Kind::Mark, ")" | "]" | "}") => !self.close() && text != "}",
            // `++` and `--` are seldom before a regular expression.
            (Kind::Mark, "+" | "-") => self.previous == text,
            (Kind::Mark | Kind::Keyword, _) => text == "this",
            (Kind::String, _) if text.starts_with(['`', '}']) => {
                if text.starts_with('}') {
                    self.close();
                }
                let goes_on = text.ends_with("${");
                if goes_on {
                    self.open(true);
                }
                !goes_on
            }
            _ => true,
        };
        self.previous = text;
    }

    fn open(&mut self, is_special: bool) {
        self.special_brackets = self.special_brackets << 1 | u128::from(is_special);
        self.depth += 1;
    }

    /// Returns whether it was special.
    fn close(&mut self) -> bool {
        let was_special = self.special_brackets & 1 != 0;
        (self.special_brackets, self.depth) =
            (self.special_brackets >> 1, self.depth.saturating_sub(1));
        was_special
    }

    fn measure(&self, rest: &str, first: char) -> (Kind, usize) {
        match first {
            '/' if rest.starts_with("//") => (Kind::Comment, run(rest, |letter| letter != '\n')),
            '#' if self.start == 0 && rest.starts_with("#!") => {
                (Kind::Comment, run(rest, |letter| letter != '\n'))
            }
            '/' if rest.starts_with("/*") => {
                (Kind::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
            }
            '/' if !self.follows_operand => (Kind::RegExp, delimited(rest, b'/')),
            '"' | '\'' | '`' => (Kind::String, delimited(rest, first as u8)),
            '}' if self.special_brackets & 1 != 0 => (Kind::String, delimited(rest, b'`')),
            '0'..='9' => {
                (Kind::Constant, run(rest, |letter| is_name_part(letter) || letter == '.'))
            }
            _ if first.is_whitespace() => (Kind::Space, run(rest, char::is_whitespace)),
            _ if is_name_part(first) => {
                let word = &rest[..run(rest, is_name_part)];
                let kind = match () {
                    () if self.previous == "." => Kind::Name,
                    () if KEYWORDS.contains(&word) => Kind::Keyword,
                    () if CONSTANTS.contains(&word) => Kind::Constant,
                    () => Kind::Name,
                };
                (kind, word.len())
            }
            _ => (Kind::Mark, first.len_utf8()),
        }
    }
}

/// The length of the letters at the start that belong.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !belongs(letter)).unwrap_or(text.len())
}

/// The length of a literal that `mark` closes, or of a template's text up to a substitution.
fn delimited(text: &str, mark: u8) -> usize {
    let (mut bytes, mut in_class) = (text.bytes().enumerate().skip(1).peekable(), false);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => {
                bytes.next_if(|next| next.1 == b'\r');
                bytes.next();
            }
            b'\n' if mark != b'`' => return at,
            b'$' if mark == b'`' && bytes.peek().is_some_and(|next| next.1 == b'{') => {
                return at + 2;
            }
            b'[' | b']' if mark == b'/' => in_class = byte == b'[',
            _ if byte == mark && !in_class => return at + 1,
            _ => {}
        }
    }
    text.len()
}

pub fn highlight(source: &str, palette: Palette) -> String {
    let paint = |token: Token| {
        let style = match token.kind {
            Kind::Comment => Style::Faint,
            Kind::Keyword => Style::Keyword,
            Kind::Constant => Style::Number,
            Kind::String => Style::String,
            Kind::RegExp => Style::RegExp,
            Kind::Space | Kind::Name | Kind::Mark => return token.text.into(),
        };
        palette.paint(style, token.text)
    };
    split(source).all().map(paint).collect()
}
