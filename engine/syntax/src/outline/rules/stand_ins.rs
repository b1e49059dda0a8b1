//! The text that an outline has for each token.

use super::shown_tokens;
use super::wrappers::Wrapper;
use crate::token::{Kind, Token};
use crate::tokens::Tokens;

/// Text that plays the same part in the grammar. `_` becomes a name that the outline has not had yet.
const fn stand_in(kind: Kind) -> &'static [u8] {
    use Kind::*;
    match kind {
        Break | Continue | Debugger | Do => b"debugger",
        Case => b"case",
        Catch => b"catch",
        Class => b"class",
        Const | Using => b"const",
        Default => b"default",
        Delete | TypeOf | Void | Await | Not | Tilde => b"!",
        Else => b"else",
        Enum => b"enum",
        Export | Import => b"export",
        Extends => b"extends",
        False | Null | Super | This | True | NewMeta | ImportMeta | Property | Name
        | PrivateName | Number | String | RegExp | OpenKey => b"_",
        Finally => b"finally",
        For => b"for",
        Function => b"function",
        If => b"if",
        In => b"in",
        InstanceOf | Lt | LtEq | Gt | GtEq => b"<",
        New => b"new",
        Return => b"return",
        Switch => b"switch",
        Throw => b"throw",
        Try => b"try",
        Var => b"var",
        While => b"while",
        With => b"with",
        Arguments | Eval | StrictReserved | AwaitModifier | Label | End => b"",
        Async => b"async",
        Get => b"get",
        Let => b"let",
        Of => b"of",
        Set => b"set",
        Static => b"static",
        Yield => b"yield",
        Template => b"``",
        TemplateHead => b"`${",
        TemplateMiddle => b"}${",
        TemplateTail => b"}`",
        OpenParen => b"(",
        CloseParen => b")",
        OpenBracket => b"[",
        CloseBracket => b"]",
        OpenBrace | OpenBlock => b"{",
        CloseBrace => b"}",
        OpenGroup => b"(_",
        Semicolon => b";",
        Comma => b",",
        Colon => b":",
        Question => b"?",
        Dot => b".",
        OptionalDot => b"?.",
        Ellipsis => b"...",
        Arrow => b"=>",
        Increment | Decrement => b"++",
        Assign => b"=",
        CompoundAssign => b"+=",
        Plus | Minus => b"+",
        Star => b"*",
        Slash | Percent => b"%",
        StarStar => b"**",
        Ampersand => b"&",
        Bar => b"|",
        Caret => b"^",
        Shl | Shr | UShr => b"<<",
        Eq | NotEq | StrictEq | StrictNotEq => b"==",
        And | Or => b"&&",
        Coalesce => b"??",
        Invalid => b"@",
    }
}

/// Where a `)` that is about to be followed by `next` stands.
pub(crate) struct Surroundings {
    /// The kind of the token before its `(`.
    pub before: Kind,
    pub next: Kind,
    pub in_for_head: bool,
    /// It is directly inside an array or object, which may turn out to be a pattern.
    pub in_literal: bool,
    pub after_prefix_update: bool,
}

/// Sets [`Token::ENDS_TARGET`] on a `)`, if it may end an assignment target.
#[inline]
pub(crate) fn mark_target(closer: &mut Token, around: Surroundings) {
    use Kind::*;
    let may_be_target = match around.next {
        Assign | CompoundAssign | Increment | Decrement => true,
        In | Of if around.in_for_head => true,
        Arrow => false,
        next if around.after_prefix_update => !next.is_link(),
        Comma | CloseBracket | CloseBrace => {
            around.in_literal && matches!(around.before, OpenBracket | Comma | Colon | Ellipsis)
        }
        _ => false,
    };
    if may_be_target {
        closer.flags |= Token::ENDS_TARGET;
    }
}

/// Replaces `text` by the outline that begins at `start`, and tells `wrote` each token's index and where its stand-in
/// ends.
pub(in crate::outline) fn write(
    text: &mut Vec<u8>,
    tokens: &Tokens,
    start: usize,
    wrapper: Wrapper,
    wrote: &mut dyn FnMut(usize, usize),
) {
    text.clear();
    text.extend_from_slice(wrapper.text().0.as_bytes());
    let (mut names, mut previous) = (0, Kind::Semicolon);
    for index in shown_tokens(tokens, start) {
        let token = tokens[index];
        let stand_in = stand_in(token.kind);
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
        } else if token.has(Token::SPLIT) && cannot_be_empty(token) {
            text.push(b'0');
        }
        previous = token.kind;
        wrote(index, text.len());
    }
    text.extend_from_slice(wrapper.text().1.as_bytes());
}

/// By kind: a number from 1 on, which is the same for two kinds only if their text is.
static CLASSES: [u8; Kind::ALL.len()] = {
    const fn is_same(a: &[u8], b: &[u8]) -> bool {
        match (a, b) {
            ([a, more_a @ ..], [b, more_b @ ..]) => *a == *b && is_same(more_a, more_b),
            _ => a.is_empty() && b.is_empty(),
        }
    }
    let (mut classes, mut kind) = ([0; _], 0);
    while kind < classes.len() {
        let mut first = if kind == Kind::Property as usize { kind } else { 0 };
        while !is_same(stand_in(Kind::ALL[first]), stand_in(Kind::ALL[kind])) {
            first += 1;
        }
        (classes[kind], kind) = (first as u8 + 1, kind + 1);
    }
    classes
};
const LINE_BREAK: u8 = Kind::ALL.len() as u8 + 1;
/// Added to the class of a token whose stand-in has more text after it.
const EXTENDED: u8 = LINE_BREAK.next_power_of_two();

/// Gives `push` a short key for the text that [`write`] would make, as bytes that are not 0.
#[inline(always)]
pub(in crate::outline) fn key(
    tokens: &Tokens,
    start: usize,
    wrapper: Wrapper,
    mut push: impl FnMut(u8),
) {
    push(wrapper as u8 + 1);
    let mut previous = Kind::Semicolon;
    for token in shown_tokens(tokens, start).map(|index| &tokens[index]) {
        let mut class = CLASSES[token.kind as usize];
        if token.has(Token::NEWLINE | Token::ENDS_TARGET | Token::SPLIT) {
            if token.has(Token::NEWLINE) && line_break_matters(previous, token.kind) {
                push(LINE_BREAK);
            }
            if token.has(Token::ENDS_TARGET) || (token.has(Token::SPLIT) && cannot_be_empty(*token))
            {
                class += EXTENDED;
            }
        }
        push(class);
        previous = token.kind;
    }
}

/// Whether the token opens a substitution, an index or a statement's head.
fn cannot_be_empty(token: Token) -> bool {
    match token.kind {
        Kind::OpenBracket => !token.has(Token::STARTS_OPERAND),
        Kind::OpenParen => token.has(Token::STARTS_OPERAND),
        kind => kind == Kind::TemplateHead,
    }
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
