//! A forgiving split of JavaScript into tokens, for input that is still being typed.

use crate::style::{Palette, Style};

const KEYWORDS: &str = "async await break case catch class const continue debugger default delete do else export \
    extends finally for function if import in instanceof let new of return static super switch this throw try typeof \
    using var void while with yield";
const CONSTANTS: &str = "false Infinity NaN null true undefined";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Space,
    Comment,
    Name,
    Keyword,
    /// A number, or a word such as `true`.
    Constant,
    /// A string or a whole template.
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

    /// Whether a `/` after it divides.
    fn ends_operand(&self) -> bool {
        !matches!(self.kind, Kind::Keyword | Kind::Mark) || matches!(self.text, ")" | "]" | "this")
    }
}

pub fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.split(' ').chain(CONSTANTS.split(' '))
}

pub fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

/// Together they make up all of `source`.
pub fn split(source: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut start, mut previous) = (0, None::<Token>);
    std::iter::from_fn(move || {
        let rest = &source[start..];
        let (kind, length) = measure(rest, rest.chars().next()?, previous);
        let token = Token { kind, start, text: &rest[..length] };
        start += length;
        previous = if token.is_blank() { previous } else { Some(token) };
        Some(token)
    })
}

/// All but spaces and comments.
pub fn significant(source: &str) -> Vec<Token<'_>> {
    split(source).filter(|token| !token.is_blank()).collect()
}

fn measure(rest: &str, first: char, previous: Option<Token>) -> (Kind, usize) {
    let run =
        |belongs: fn(char) -> bool| rest.find(|letter| !belongs(letter)).unwrap_or(rest.len());
    match first {
        '/' if rest.starts_with("//") => (Kind::Comment, run(|letter| letter != '\n')),
        '/' if rest.starts_with("/*") => {
            (Kind::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
        }
        '/' if !previous.is_some_and(|token| token.ends_operand()) => {
            (Kind::RegExp, delimited(rest, first))
        }
        '"' | '\'' | '`' => (Kind::String, delimited(rest, first)),
        '0'..='9' => (Kind::Constant, run(|letter| is_name_part(letter) || letter == '.')),
        _ if first.is_whitespace() => (Kind::Space, run(char::is_whitespace)),
        _ if is_name_part(first) => {
            let word = &rest[..run(is_name_part)];
            let kind = match () {
                () if previous.is_some_and(|token| token.text == ".") => Kind::Name,
                () if KEYWORDS.split(' ').any(|keyword| keyword == word) => Kind::Keyword,
                () if CONSTANTS.split(' ').any(|constant| constant == word) => Kind::Constant,
                () => Kind::Name,
            };
            (kind, word.len())
        }
        _ => (Kind::Mark, first.len_utf8()),
    }
}

/// The length of a literal that `mark` opens and closes.
fn delimited(text: &str, mark: char) -> usize {
    let (mut letters, mut in_class) = (text.char_indices().skip(1), false);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '\n' if mark != '`' => return at,
            '[' | ']' if mark == '/' => in_class = letter == '[',
            _ if letter == mark && !in_class => return at + 1,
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
    split(source).map(paint).collect()
}
