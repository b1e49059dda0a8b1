//! Which tokens an outline leaves out. The scanner calls the `mark_` functions as it goes.

use crate::token::{Kind, Token};

/// Lists and groups with this many tokens or more are left out of the outline around them: short outlines recur.
const LONG: usize = 4;
/// An index is left out only to keep the outline shallow.
const LONG_INDEX: usize = 64;

/// Comes at a `.name` whose `.` follows a token of the kind `object`.
#[inline]
pub(crate) fn mark_member(dot: &mut Token, object: Kind) {
    if matches!(object, Kind::Name | Kind::This | Kind::Property) {
        dot.flags |= Token::OMITTED;
    }
}

/// Comes after the `)` of arguments or of an operand, which has `length` tokens inside it and `next` after it.
#[inline]
pub(crate) fn mark_parentheses(opener: &mut Token, length: usize, next: Kind) {
    if length < LONG || next == Kind::Arrow {
        return;
    }
    if opener.has(Token::STARTS_OPERAND) {
        opener.kind = Kind::OpenGroup;
    } else {
        opener.flags |= Token::SPLIT;
    }
}

/// Comes at the closer of any bracket, which has `length` tokens inside it.
#[inline]
pub(crate) fn mark_list(opener: &mut Token, length: usize, is_class_body: bool) {
    let is_left_out = match opener.kind {
        Kind::OpenBracket if !opener.has(Token::STARTS_OPERAND) => length >= LONG_INDEX,
        Kind::OpenBracket | Kind::OpenBrace | Kind::TemplateHead => is_class_body || length >= LONG,
        _ => false,
    };
    if is_left_out {
        opener.flags |= Token::SPLIT;
    }
}

/// The indices of the tokens in the outline that begins at `start`.
#[inline]
pub(crate) fn shown_tokens(tokens: &[Token], start: usize) -> impl Iterator<Item = usize> {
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
