//! `boa_parser` recurses without a guard, so an outline's depth is measured before it is parsed.

use super::rules::shown_tokens;
use crate::token::Kind::*;
use crate::token::Token;
use crate::tokens::Tokens;
use crate::{
    Error, ErrorKind, Fallible, MAX_CHAIN, MAX_LINKS, MAX_PARAMETERS, MAX_PREFIXES,
    MAX_STATEMENT_NESTING,
};

// Native stack that `boa_parser` may use, with a margin over what an unoptimised build needs.
const STACK_BASE: usize = 256 << 10;
const STACK_PER_BRACKET: usize = 240 << 10;
const STACK_PER_PREFIX: usize = 48 << 10;
/// In WebAssembly it is more than is used, so that [`MAX_WASM_STACK`] bounds chains too.
const STACK_PER_OPERATOR: usize = if cfg!(target_family = "wasm") { 12 << 10 } else { 2 << 10 };
/// The most address space to ask the system for. Only parameter lists within parameter lists, or several kinds of
/// nesting together, come to more within the other limits.
const MAX_STACK: usize = 1 << 30;
/// WebAssembly keeps its calls on a second stack, which it cannot extend. This much of the first stands for about half of
/// what node gives of that one.
const MAX_WASM_STACK: usize = 32 * STACK_PER_BRACKET;

/// What has piled up within one bracket.
#[derive(Default)]
struct Level {
    /// Commas part its items, and build no chain.
    is_list: bool,
    /// How many have begun, if it may hold parameters. Any other long list is left out of the outline.
    parameters: Option<usize>,
    /// The prefixes outside the bracket, and the statements around this point.
    around: usize,
    /// Operators that nest to the right, up to the next comma.
    prefixes: usize,
    /// Those that end with the current operand.
    unary: usize,
    conditionals: usize,
    links: usize,
    operators: usize,
    /// The longest chain in a bracket within this one.
    inner_chain: usize,
    /// Chains lean left, so the whole of one can lie above any bracket in it.
    chain: usize,
}

/// Checks the limits, and bounds the stack that parsing, visiting or dropping the statement at `start` takes.
pub(super) fn stack_needed(tokens: &Tokens, start: usize) -> Fallible<usize> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut deepest, mut statements, mut follows_operand) = (0, 0, false);
    for index in shown_tokens(tokens, start) {
        let token @ Token { kind, start: offset, .. } = tokens[index];
        if matches!(kind, Comma | Semicolon | TemplateMiddle) {
            (level.prefixes, level.unary, level.links) = (0, 0, 0);
            level.operators = if level.is_list { 0 } else { level.operators + 1 };
        }
        if kind == Comma
            && tokens[index + 1].kind != CloseParen
            && let Some(count) = &mut level.parameters
        {
            *count += 1;
            if *count > MAX_PARAMETERS {
                let message = format!("A function has more than {MAX_PARAMETERS} parameters");
                return Err(Box::new(Error::new(ErrorKind::TooLarge, message, offset)));
            }
        }
        match kind {
            If | Else | For | While | With => {
                (statements, level.around) = (statements + 1, level.around + 1)
            }
            Colon if level.conditionals > 0 => {
                (level.conditionals, level.unary, level.links) = (level.conditionals - 1, 0, 0)
            }
            Colon if outer.is_empty() => {
                (statements, level.around) = (statements + 1, level.around + 1)
            }
            Not | Tilde | TypeOf | Void | Delete | Await | New | Increment | Decrement => {
                level.unary += 1
            }
            Plus | Minus if !follows_operand => level.unary += 1,
            Question | Assign | CompoundAssign | Arrow | Yield | StarStar => {
                level.conditionals += usize::from(kind == Question);
                (level.prefixes, level.unary, level.links) = (level.prefixes + 1, 0, 0);
            }
            // A heritage recurses as far as a bracket does.
            Extends => {
                level.prefixes +=
                    std::mem::take(&mut level.unary) + STACK_PER_BRACKET / STACK_PER_PREFIX;
            }
            _ if kind.is_binary_operator() => {
                (level.operators, level.unary, level.links) = (level.operators + 1, 0, 0)
            }
            _ if kind.is_link() && !token.has(Token::STARTS_OPERAND) => level.links += 1,
            _ => {}
        }
        follows_operand = kind.ends_operand(follows_operand);
        let prefixes = level.around + level.prefixes + level.unary;
        deepest = deepest.max(prefixes * STACK_PER_PREFIX + outer.len() * STACK_PER_BRACKET);
        level.chain = level.chain.max(level.operators + level.links);
        for (what, count, limit) in [
            ("Operators nest", prefixes, MAX_PREFIXES),
            ("Statements nest", statements, MAX_STATEMENT_NESTING),
            ("Calls and property accesses chain", level.links, MAX_LINKS),
            ("Operators chain", level.operators, MAX_CHAIN),
        ] {
            if count > limit {
                return Err(Error::too_deep(what, limit, offset));
            }
        }
        if deepest > MAX_STACK {
            let message = "The statement nests too deeply";
            return Err(Box::new(Error::new(ErrorKind::TooDeep, message, offset)));
        }
        match kind {
            OpenParen | OpenBracket | OpenBrace | OpenBlock | OpenGroup | TemplateHead => {
                let is_list = match kind {
                    OpenParen => !token.has(Token::STARTS_OPERAND),
                    OpenBracket => token.has(Token::STARTS_OPERAND),
                    _ => kind == OpenBrace || kind == TemplateHead,
                };
                let is_head = || {
                    index > 0 && matches!(tokens[index - 1].kind, If | For | While | With | Switch)
                };
                let parameters = (kind == OpenParen && !is_head()).then_some(1);
                outer.push(std::mem::replace(
                    &mut level,
                    Level { is_list, parameters, around: prefixes, ..Level::default() },
                ));
            }
            CloseParen | CloseBracket | CloseBrace | TemplateTail => {
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.inner_chain = level.inner_chain.max(inner.chain + inner.inner_chain);
            }
            _ => {}
        }
    }
    let chain = level.chain + level.inner_chain;
    if chain > 2 * MAX_CHAIN {
        return Err(Error::too_deep("Operators chain", MAX_CHAIN, tokens[start].start));
    }
    let needed = deepest + chain.saturating_mul(STACK_PER_OPERATOR).min(MAX_STACK);
    if cfg!(target_family = "wasm") && needed > MAX_WASM_STACK {
        let message = "The statement nests too deeply for WebAssembly";
        return Err(Box::new(Error::new(ErrorKind::TooDeep, message, tokens[start].start)));
    }
    Ok(STACK_BASE + needed)
}
