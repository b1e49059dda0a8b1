//! Which tokens an outline leaves out. The scanner calls the `mark_` functions as it goes.
//!
//! Nearly everything in brackets is left out, since short outlines recur.

use crate::token::{Kind, Token};
use crate::tokens::Tokens;

/// Comes after a `.name`, an index or the arguments of a call, which start at `link`. Leaves it out if it follows a name
/// or another link that is left out, and tells whether it does.
#[inline(always)]
pub(crate) fn mark_link(tokens: &mut [Token], link: usize) -> bool {
    let is_left_out = tokens[..link].last().is_some_and(|before| match before.kind {
        Kind::Name | Kind::This | Kind::Property => true,
        Kind::CloseParen | Kind::CloseBracket => tokens[before.partner()].has(Token::OMITTED),
        _ => false,
    });
    if is_left_out {
        tokens[link].flags |= Token::OMITTED;
    }
    is_left_out
}

/// Comes after the `)` of arguments or of an operand, which has `length` tokens inside it and `next` after it.
#[inline]
pub(crate) fn mark_parentheses(opener: &mut Token, length: usize, next: Kind) {
    if length == 0 || next == Kind::Arrow {
        return;
    }
    if opener.has(Token::STARTS_OPERAND) {
        opener.kind = Kind::OpenGroup;
    } else {
        opener.flags |= Token::SPLIT;
    }
}

/// Comes after the `)` that ends the head of an `if`, a `while`, a `switch` or a `with`.
#[inline]
pub(crate) fn mark_head(opener: &mut Token, length: usize) {
    if length > 0 {
        opener.flags |= Token::SPLIT;
    }
}

/// Comes at the closer of any bracket, which has `length` tokens inside it.
#[inline]
pub(crate) fn mark_list(opener: &mut Token, length: usize, is_class_body: bool) {
    let is_left_out = match opener.kind {
        Kind::OpenBracket | Kind::OpenBrace | Kind::TemplateHead => is_class_body || length > 0,
        _ => false,
    };
    if is_left_out {
        opener.flags |= Token::SPLIT;
    }
}

/// The indices of the tokens in the outline that begins at `start`.
#[inline]
pub(crate) fn shown_tokens(tokens: &Tokens, start: usize) -> ShownTokens<'_> {
    let enclosed = if tokens[start].kind == Kind::Case { usize::MAX } else { start };
    ShownTokens { tokens, start, index: start, enclosed }
}

pub(crate) struct ShownTokens<'a> {
    tokens: &'a Tokens,
    start: usize,
    index: usize,
    /// Commas up to this index are in brackets, or in a `case` label, and do not end the outline.
    enclosed: usize,
}

impl Iterator for ShownTokens<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        use Kind::*;
        let (mut index, mut token) = (self.index, &self.tokens[self.index]);
        while token.has(Token::OMITTED) {
            index = if token.kind == Dot { index + 2 } else { token.partner() + 1 };
            token = &self.tokens[index];
        }
        self.index = match token.kind {
            kind if kind.is_closer() => (token.partner() >= self.start).then_some(index + 1)?,
            End => return None,
            _ if token.has(Token::BOUNDARY) && index > self.start => return None,
            _ if token.has(Token::SPLIT) => token.partner(),
            Comma | TemplateMiddle if index > self.enclosed => return None,
            kind if !kind.is_opener() => index + 1,
            OpenBlock | OpenGroup => token.partner(),
            OpenKey => token.partner() + 1,
            _ => {
                self.enclosed = self.enclosed.max(token.partner());
                index + 1
            }
        };
        Some(index)
    }
}
