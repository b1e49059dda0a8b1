//! Takes the middle out of long operator chains, which `boa_parser` would build, check and drop without a pause.
//!
//! `a + b + c + … + z` is shown as `A+B+C`: the second operator is marked [`Token::SPLIT`], with the last as its
//! partner. The operators after it are boundaries, so each operand between them gets an outline of its own.

use crate::token::{Kind, Token};
use crate::{Error, Fallible, Interrupt, MAX_CHAIN};

/// A chain with fewer operators stays whole.
pub(crate) const LONG_CHAIN: usize = 64;

/// Operators of one precedence, with nothing but tighter expressions between them.
struct Chain {
    /// 0 stands for an open bracket.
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

#[cold]
pub(crate) fn split_chains(tokens: &mut [Token], interrupt: Interrupt<'_>) -> Fallible<()> {
    use Kind::*;
    let mut open: Vec<Chain> = Vec::new();
    let mut follows_operand = false;
    for index in 0..tokens.len() {
        let token @ Token { kind, .. } = tokens[index];
        interrupt.poll_every_so_often(index, token.start)?;
        let goes_on = !token.has(Token::BOUNDARY);
        let operator = precedence(kind).filter(|_| follows_operand && goes_on);
        let closes = matches!(kind, CloseParen | CloseBracket | CloseBrace | TemplateTail);
        let ends = |chain: &mut Chain| match operator {
            Some(own) if own == chain.precedence => {
                (tokens[chain.operators[0]].kind == Coalesce) != (kind == Coalesce)
            }
            Some(own) => own < chain.precedence,
            None => chain.precedence > 0 && (closes || !goes_on || !is_within_operand(kind)),
        };
        let ended: Vec<Chain> = std::iter::from_fn(|| open.pop_if(ends)).collect();
        ended.iter().try_for_each(|chain| split(tokens, &chain.operators))?;
        match (operator, open.last_mut()) {
            (Some(own), Some(chain)) if own == chain.precedence => chain.operators.push(index),
            (Some(precedence), _) => open.push(Chain { precedence, operators: vec![index] }),
            _ if closes => drop(open.pop()),
            _ if matches!(
                kind,
                OpenParen
                    | OpenBracket
                    | OpenBrace
                    | OpenBlock
                    | OpenGroup
                    | OpenKey
                    | TemplateHead
            ) =>
            {
                open.push(Chain { precedence: 0, operators: Vec::new() })
            }
            _ => {}
        }
        follows_operand = kind.ends_operand(follows_operand);
    }
    Ok(())
}

/// The first operator stays, since after `if (a)` it may be a prefix.
fn split(tokens: &mut [Token], operators: &[usize]) -> Fallible<()> {
    if let Some(&excess) = operators.get(MAX_CHAIN) {
        return Err(Error::too_deep("Operators chain", MAX_CHAIN, tokens[excess].start));
    }
    if let [_, second, rest @ ..] = operators
        && let Some(&last) = rest.last().filter(|_| operators.len() >= LONG_CHAIN)
    {
        tokens[*second].flags |= Token::SPLIT;
        tokens[*second].data = last as u32;
        rest.iter().for_each(|&index| tokens[index].flags |= Token::BOUNDARY);
    }
    Ok(())
}
