//! Takes the middle out of long operator chains, which `boa_parser` would build, check and drop without a pause.
//!
//! `… + b + c + … + z` is shown as `…+B+C`: the second operator is marked [`Token::SPLIT`], with the start of the
//! last operand as its partner. The operators after it are boundaries, so each operand between them gets an outline of
//! its own. In `… ? a : b ? c : … : z`, the first `:` is marked so, and the later `?`s and `:`s are boundaries.

use crate::token::{Kind, Token};
use crate::{Error, Fallible, Interrupt, MAX_CHAIN};

/// An expression's first operators stay as they are. Nearly all have fewer.
pub(crate) const SHOWN_OPERATORS: u32 = 32;
/// A chain with fewer operators stays whole.
const LONG_CHAIN: usize = 8;

/// Operators of one precedence, with nothing but tighter expressions between them.
struct Chain {
    precedence: u8,
    operators: Vec<usize>,
}

/// `&&` and `||` are one to `boa_parser`. `??` mixes with neither.
fn precedence(kind: Kind) -> Option<u8> {
    use Kind::*;
    Some(match kind {
        And | Or | Coalesce => 1,
        Bar => 2,
        Caret => 3,
        Ampersand => 4,
        Eq | NotEq | StrictEq | StrictNotEq => 5,
        Lt | LtEq | Gt | GtEq | InstanceOf => 6,
        Shl | Shr | UShr => 7,
        Plus | Minus => 8,
        Star | Slash | Percent => 9,
        _ => return None,
    })
}

/// Whether a token that is no binary operator can only be part of an operand.
fn is_within_operand(kind: Kind) -> bool {
    use Kind::*;
    kind.ends_operand(true)
        || kind.is_link()
        || matches!(
            kind,
            OpenGroup | OpenBrace | Plus | Minus | Not | Tilde | TypeOf | Void | Await | New
        )
}

/// The chains of conditionals around a token, each as the indices of its `?`s and `:`s.
#[derive(Default)]
struct Conditionals {
    /// Those that await a `:`, outermost first.
    open: Vec<Vec<usize>>,
    /// The one whose last `:` has been followed only by what could be the test of a further `?`.
    extensible: Vec<usize>,
}

impl Conditionals {
    fn advance(&mut self, tokens: &mut [Token], index: usize, is_end: bool) -> Fallible<()> {
        let kind = tokens[index].kind;
        if !is_end && (precedence(kind).is_some() || is_within_operand(kind)) {
            return Ok(());
        }
        let mut chain = std::mem::take(&mut self.extensible);
        if !is_end && kind == Kind::Question {
            chain.push(index);
            self.open.push(chain);
            return Ok(());
        }
        if let Some(outer) = self.open.pop_if(|_| kind == Kind::Colon) {
            self.extensible = outer;
            self.extensible.push(index);
        }
        if let Some(&excess) = chain.get(2 * (MAX_CHAIN - SHOWN_OPERATORS as usize)) {
            return Err(Error::too_deep("Conditionals chain", MAX_CHAIN, tokens[excess].start));
        }
        hide_middle(tokens, &chain);
        Ok(())
    }
}

/// Splits those from `start` to the end of its statement or list item, but none in brackets.
#[cold]
pub(crate) fn split_chains(
    tokens: &mut [Token],
    start: usize,
    interrupt: Interrupt<'_>,
) -> Fallible<()> {
    use Kind::*;
    let mut open: Vec<Chain> = Vec::new();
    let mut conditionals = Conditionals::default();
    let (mut index, mut follows_operand) = (start + 1, false);
    for count in 0.. {
        let token @ Token { kind, .. } = tokens[index];
        interrupt.poll_every_so_often(count, token.start)?;
        let is_end = token.has(Token::BOUNDARY)
            || matches!(kind, Comma | CloseParen | CloseBracket | CloseBrace | TemplateTail | End);
        let operator = precedence(kind).filter(|_| follows_operand);
        while let Some(chain) = open.pop_if(|chain| match operator {
            _ if is_end => true,
            Some(own) if own == chain.precedence => {
                (tokens[chain.operators[0]].kind == Coalesce) != (kind == Coalesce)
            }
            Some(own) => own < chain.precedence,
            None => !is_within_operand(kind),
        }) {
            split(tokens, &chain.operators)?;
        }
        conditionals.advance(tokens, index, is_end)?;
        match (operator, open.last_mut()) {
            _ if is_end => break,
            (Some(own), Some(chain)) if own == chain.precedence => chain.operators.push(index),
            (Some(precedence), _) => open.push(Chain { precedence, operators: vec![index] }),
            _ if kind.is_opener() => index = token.partner(),
            _ => {}
        }
        follows_operand = tokens[index].kind.ends_operand(follows_operand);
        index += 1;
    }
    Ok(())
}

/// The first operator stays, since after `if (a)` it may be a prefix.
fn split(tokens: &mut [Token], operators: &[usize]) -> Fallible<()> {
    if let Some(&excess) = operators.get(MAX_CHAIN - SHOWN_OPERATORS as usize) {
        return Err(Error::too_deep("Operators chain", MAX_CHAIN, tokens[excess].start));
    }
    hide_middle(tokens, operators);
    Ok(())
}

fn hide_middle(tokens: &mut [Token], operators: &[usize]) {
    if let [_, second, rest @ ..] = operators
        && let Some(&last) = rest.last().filter(|_| operators.len() >= LONG_CHAIN)
    {
        tokens[*second].flags |= Token::SPLIT;
        tokens[*second].data = last as u32 + 1;
        rest.iter().for_each(|&index| tokens[index].flags |= Token::BOUNDARY);
    }
}
