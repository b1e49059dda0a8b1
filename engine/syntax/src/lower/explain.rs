//! Words the error for a token that cannot stand where it does.
//!
//! `boa_parser` says only where it gave up. What went wrong is told from the tokens around that place, in V8's words.
//! Nothing here decides whether a source is valid.

use super::function::Head;
use super::pattern::TargetUse;
use super::{Context, Lowerer};
use crate::outline::Refusal;
use crate::outline::rules::shown_tokens;
use crate::outline::rules::wrappers::Wrapper;
use crate::token::Kind::{self, *};
use crate::token::Token;
use crate::{Error, ErrorKind, FunctionKind, ScopeKind};

pub(super) const MISPLACED_AWAIT: &str =
    "await is only valid in async functions and the top level bodies of modules";
pub(super) const SHORTHAND_INITIALIZER: &str = "Invalid shorthand property initializer";
pub(super) const STRICT_LOOSE_FUNCTION: &str =
    "In strict mode code, functions can only be declared at top level or inside a block";
const SLOPPY_LOOSE_FUNCTION: &str = "In non-strict mode code, functions can only be declared at top level, \
    inside a block, or as the body of an if statement";
const UNARY_BASE: &str = "Unary operator used immediately before exponentiation expression. \
    Parenthesis must be used to disambiguate operator precedence";
const MALFORMED_ARROW: &str = "Malformed arrow function parameter list";

/// A message, and the index of the token to show with it.
type Diagnosis = Option<(&'static str, usize)>;

/// The message for a declarator without a value. `keyword` begins its declaration.
pub(super) fn missing_initializer(keyword: Kind, is_pattern: bool) -> &'static str {
    match keyword {
        _ if is_pattern => "Missing initializer in destructuring declaration",
        Const => "Missing initializer in const declaration",
        _ => "Missing initializer in using declaration",
    }
}

impl Lowerer<'_> {
    #[cold]
    pub(super) fn unexpected(&self) -> Box<Error> {
        self.refuse(self.at)
    }

    /// The error for a token that does not fit the grammar.
    #[cold]
    pub(super) fn refuse(&self, index: usize) -> Box<Error> {
        self.error_at(index, self.diagnose_token(index))
    }

    /// The error for the outline that begins at the next token.
    #[cold]
    pub(super) fn explain(&mut self, refusal: Refusal, wrapper: Wrapper) -> Box<Error> {
        let error = match refusal {
            Refusal::Unexpected(index) => self.refuse(index),
            Refusal::BreaksRule(index) => {
                let diagnosis = self.diagnose_rule(index, wrapper);
                self.error_at(index, diagnosis.or_else(|| self.diagnose_token(index)))
            }
            Refusal::NoPattern => {
                let colon = self.key_end(self.at);
                let has_key = wrapper == Wrapper::AssignedProperty && self.kind(colon) == Colon;
                let target = if has_key { colon + 1 } else { self.at };
                self.error_at(self.at, Some((TargetUse::Pattern.message(), target)))
            }
            Refusal::Other(error) => return error,
        };
        self.error_in_blocks_before(error.offset).unwrap_or(error)
    }

    /// An outline's blocks are empty, so its fault may only follow from one inside them, such as a missing brace.
    /// With no tree for the code around them, only faults of grammar can be trusted.
    fn error_in_blocks_before(&mut self, offset: u32) -> Option<Box<Error>> {
        let tokens = &self.tokens;
        let before = shown_tokens(tokens, self.at).take_while(|&at| tokens[at].start < offset);
        let blocks = before.filter(|&at| tokens[at].kind == OpenBlock);
        let blocks: Vec<_> =
            blocks.filter(|&at| !matches!(tokens[at + 1].kind, Case | Default)).collect();
        for block in blocks {
            self.at = block;
            self.begin_function(
                Head::new(FunctionKind::Method, offset),
                ScopeKind::Function,
                false,
            );
            self.context =
                Context { is_async: true, can_break: true, can_continue: true, ..self.context };
            self.grammar_fault.set(None);
            let Err(error) = self.nested(|this| this.braced_statements()) else { continue };
            if error.kind != ErrorKind::Syntax || self.grammar_fault.get() == Some(error.offset) {
                return Some(error);
            }
        }
        self.grammar_fault.set(Some(offset));
        None
    }

    fn error_at(&self, index: usize, diagnosis: Diagnosis) -> Box<Error> {
        let error = self.word_error(index, diagnosis);
        self.grammar_fault.set(Some(error.offset));
        error
    }

    fn word_error(&self, index: usize, diagnosis: Diagnosis) -> Box<Error> {
        let token = self.tokens[index];
        let plain = match &self.scan_error {
            Some(error) if token.start >= error.offset => {
                // Any other token is itself at fault, whatever was expected of it.
                let byte = self.bytes.get(error.offset as usize);
                if !matches!(byte, None | Some(b')' | b']' | b'}')) {
                    return error.clone();
                }
                error.clone()
            }
            _ => Error::unexpected(token, self.text),
        };
        let Some((message, shown)) = diagnosis else { return plain };
        let error = Error::new(ErrorKind::Syntax, message, self.tokens[shown].start);
        Box::new(Error { incomplete: plain.incomplete, ..error })
    }

    /// For a token that the grammar has no place for.
    fn diagnose_token(&self, index: usize) -> Diagnosis {
        let last = index.checked_sub(1);
        self.misplaced_word(index)
            .or_else(|| self.unfinished_statement(index, last?))
            .or_else(|| self.misplaced_operator(index))
            .or_else(|| self.unclosed_bracket(index))
    }

    fn misplaced_word(&self, index: usize) -> Diagnosis {
        let (kind, last) = (self.kind(index), index.wrapping_sub(1));
        let is_operand = kind.is_word() || matches!(kind, Number | String);
        if is_operand && self.kind(last) == Name && self.spells(self.tokens[last], "await") {
            return Some((MISPLACED_AWAIT, last));
        }
        match kind {
            Enum => Some(("Unexpected reserved word", index)),
            Of if self.kind(last) == Name && self.spells(self.tokens[last], "async") => {
                Some(("The left-hand side of a for-of loop may not be 'async'", last))
            }
            _ => None,
        }
    }

    /// For a token that comes before the statement around it is whole. `last` is the token before it.
    fn unfinished_statement(&self, index: usize, last: usize) -> Diagnosis {
        let first = self.other_end(last);
        let before = first.wrapping_sub(1);
        Some(match (self.kind(before), self.kind(first), self.kind(index)) {
            (Try, OpenBlock, _) => ("Missing catch or finally after try", last),
            (_, Function, OpenParen) | (Function, Star, OpenParen) => {
                ("Function statements require a function name", last)
            }
            (_, Function, Star) => {
                ("Generators can only be declared at the top level or inside a block", index)
            }
            (_, Async, Function) => {
                ("Async functions can only be declared at the top level or inside a block", last)
            }
            (_, Let, _) if self.starts_body(last) => {
                ("Lexical declaration cannot appear in a single-statement context", last)
            }
            (_, Throw, _) if self.tokens[index].has(Token::NEWLINE) => {
                ("Illegal newline after throw", last)
            }
            (keyword @ (Const | Using), Name | OpenBracket | OpenBrace, next) if next != Assign => {
                (missing_initializer(keyword, first != last), first)
            }
            _ => return None,
        })
    }

    fn misplaced_operator(&self, index: usize) -> Diagnosis {
        let (token, last) = (self.tokens[index], index.wrapping_sub(1));
        match token.kind {
            Arrow if !token.has(Token::NEWLINE) && self.ends_expression(last) => {
                Some((MALFORMED_ARROW, self.expression_start(index)))
            }
            OpenParen if self.kind(token.partner() + 1) == Arrow && !self.ends_expression(last) => {
                Some((MALFORMED_ARROW, index))
            }
            StarStar if self.ends_expression(last) => {
                let is_operator = |&at: &usize| {
                    self.kind(at).is_binary_operator()
                        || matches!(self.kind(at), Not | Tilde | TypeOf | Void | Delete | Await)
                };
                self.walk_back(index).find(is_operator).map(|operator| (UNARY_BASE, operator))
            }
            _ => None,
        }
    }

    /// For a token where a comma or the closer of the innermost bracket should be.
    fn unclosed_bracket(&self, index: usize) -> Diagnosis {
        let (opener, kind) = (self.enclosing(index)?, self.kind(index));
        let (bracket, is_first) = (self.tokens[opener], index == opener + 1);
        let key = self.other_end(opener.saturating_sub(1));
        let follows_item = self.ends_expression(index - 1);
        let count = |kind| self.walk_back(index).filter(|&at| self.kind(at) == kind).count();
        let is_whole = follows_item
            && !(kind.is_binary_operator() || kind.is_link() || kind == Comma)
            && count(Question) == count(Colon);
        Some(match (bracket.kind, self.kind(key.wrapping_sub(1))) {
            (TemplateHead, _) if is_whole => ("Missing } in template expression", index - 1),
            (OpenParen, _) if is_whole && !bracket.has(Token::STARTS_OPERAND) => {
                ("missing ) after argument list", index - 1)
            }
            (OpenParen, Get) if is_first && kind != Invalid => {
                ("Getter must not have any formal parameters", opener)
            }
            (OpenParen, Set) if matches!(kind, CloseParen | Ellipsis | Comma) => {
                ("Setter must have exactly one formal parameter", opener)
            }
            (OpenParen, _) if kind == Comma && follows_item && count(Ellipsis) > 0 => {
                ("Rest parameter must be last formal parameter", index - 1)
            }
            _ => return None,
        })
    }

    /// For a token that fits the grammar, at which `boa_parser` has found another rule broken.
    fn diagnose_rule(&self, index: usize, wrapper: Wrapper) -> Diagnosis {
        if index == self.at
            && let Some(assign) = self.shorthand_initializer(wrapper)
        {
            return Some((SHORTHAND_INITIALIZER, assign));
        }
        let (token, last) = (self.tokens[index], index.wrapping_sub(1));
        let start = self.expression_start(index);
        let is_literal = matches!(self.kind(start), OpenBracket | OpenBrace)
            && self.tokens[start].partner() == last;
        Some(match token.kind {
            Assign if is_literal => (TargetUse::Pattern.message(), start + 1),
            Assign | CompoundAssign => (TargetUse::Assignment.message(), start),
            Increment | Decrement if self.ends_expression(last) && !token.has(Token::NEWLINE) => {
                (TargetUse::Postfix.message(), start)
            }
            Increment | Decrement => (TargetUse::Prefix.message(), index + 1),
            In | Of => return self.loop_head(index),
            Ellipsis => ("Rest parameter may not have a default initializer", index),
            Template | TemplateHead | OptionalDot => {
                ("Invalid tagged template on optional chain", index)
            }
            Function | Name if self.starts_body(index) => {
                let function = (index..).find(|&at| !matches!(self.kind(at), Name | Colon))?;
                let message =
                    if self.context.strict { STRICT_LOOSE_FUNCTION } else { SLOPPY_LOOSE_FUNCTION };
                return Some((message, function)).filter(|_| self.kind(function) == Function);
            }
            CloseParen if self.kind(index + 1) == Arrow => (MALFORMED_ARROW, token.partner()),
            _ => {
                let opener =
                    (index.saturating_sub(1)..=index + 1).find(|&at| self.kind(at) == OpenParen)?;
                let list = self.tokens[opener];
                let operator = (opener..list.partner()).find(|&at| self.kind(at) == Yield)?;
                ("Yield expression not allowed in formal parameter", operator)
            }
        })
    }

    /// For the `in` or `of` after something that cannot take a loop's values.
    fn loop_head(&self, index: usize) -> Diagnosis {
        let first = self.enclosing(index)? + 1;
        let keyword = if self.kind(first) == AwaitModifier { first + 1 } else { first };
        if !matches!(self.kind(keyword), Var | Let | Const | Using) {
            return Some((TargetUse::Loop.message(), first));
        }
        let has_several = self.walk_back(index).any(|at| self.kind(at) == Comma);
        let message = match (self.kind(index), has_several) {
            (In, true) => "Invalid left-hand side in for-in loop: Must have a single binding",
            (_, true) => "Invalid left-hand side in for-of loop: Must have a single binding",
            (In, false) => "for-in loop variable declaration may not have an initializer",
            (_, false) => "for-of loop variable declaration may not have an initializer",
        };
        Some((message, keyword + 1))
    }

    /// In the next outline, the `=` of the first `{ a = … }` whose braces are not plainly a pattern.
    fn shorthand_initializer(&self, wrapper: Wrapper) -> Option<usize> {
        if wrapper == Wrapper::Property && self.ahead(1) == Assign {
            return Some(self.at + 1);
        }
        // For each open bracket: its kind, and whether it or one around it is a pattern or a parameter list.
        let mut open: Vec<(Kind, bool)> = Vec::new();
        shown_tokens(&self.tokens, self.at).find(|&index| {
            let token = self.tokens[index];
            match token.kind {
                kind if kind.is_opener() && kind != OpenKey => {
                    let binds =
                        matches!(self.kind(token.partner() + 1), Assign | Arrow | OpenBlock | Of)
                            || matches!(
                                self.kind(index.wrapping_sub(1)),
                                Var | Let | Const | Catch
                            );
                    let is_head = matches!(
                        self.kind(index.wrapping_sub(1)),
                        If | While | For | With | Switch
                    );
                    open.push((
                        kind,
                        (binds && !is_head) || open.last().is_some_and(|outer| outer.1),
                    ));
                }
                kind if kind.is_closer() => drop(open.pop()),
                Assign => {
                    return matches!(self.kind(index.wrapping_sub(2)), OpenBrace | Comma)
                        && open.last() == Some(&(OpenBrace, false));
                }
                _ => {}
            }
            false
        })
    }

    /// `End` on either side of the source.
    fn kind(&self, index: usize) -> Kind {
        self.tokens[index].kind
    }

    /// The opener of a closer. Any other token is its own other end.
    fn other_end(&self, index: usize) -> usize {
        if self.kind(index).is_closer() { self.tokens[index].partner() } else { index }
    }

    /// The token after the property key that starts at `index`.
    fn key_end(&self, index: usize) -> usize {
        1 + if self.kind(index) == OpenKey { self.tokens[index].partner() } else { index }
    }

    /// The tokens before `index` in the same bracket, nearest first. A nested bracket is given by its opener alone.
    fn walk_back(&self, index: usize) -> impl Iterator<Item = usize> {
        let step = |&at: &usize| {
            let last = at.checked_sub(1).filter(|&last| !self.kind(last).is_opener())?;
            Some(self.other_end(last))
        };
        std::iter::successors(Some(index), step).skip(1)
    }

    /// The opener of the innermost bracket around a token. A closer is inside its own.
    fn enclosing(&self, index: usize) -> Option<usize> {
        self.walk_back(index).last().unwrap_or(index).checked_sub(1)
    }

    /// Whether it is the `(` after `if`, `while`, `for` or `with`.
    fn opens_head(&self, index: usize) -> bool {
        self.kind(index) == OpenParen
            && matches!(self.kind(index.wrapping_sub(1)), If | While | For | AwaitModifier | With)
    }

    /// Whether the token starts the body of an `if`, a loop or a label.
    fn starts_body(&self, index: usize) -> bool {
        let before = self.other_end(index.wrapping_sub(1));
        matches!(self.kind(before), Else | Do | Colon) && !self.is_case_body(index)
            || (before != index.wrapping_sub(1) && self.opens_head(before))
    }

    fn is_case_body(&self, index: usize) -> bool {
        self.kind(index - 1) == Colon && self.tokens[index].has(Token::BOUNDARY)
    }

    /// Whether the token can be the last of an expression where it stands.
    fn ends_expression(&self, index: usize) -> bool {
        let first = self.other_end(index);
        let [third, second, before] = [3, 2, 1].map(|back| self.kind(first.wrapping_sub(back)));
        let in_function_head = matches!(
            (third, second, before),
            (_, _, Function) | (_, Function, Star | Name) | (Function, Star, Name)
        );
        let follows_operand = before.ends_operand(false);
        let ends_class = self.kind(first) == OpenBrace;
        self.kind(index).ends_operand(follows_operand)
            && (before != Class || ends_class)
            && !in_function_head
            && !self.opens_head(first)
    }

    /// The first token of the operands and operators that end just before `index`.
    fn expression_start(&self, index: usize) -> usize {
        let mut start = index;
        for before in self.walk_back(index) {
            let is_outside = matches!(
                self.kind(before),
                Comma | Semicolon | Question | Colon | Assign | CompoundAssign | Arrow | Ellipsis
            ) || matches!(
                self.kind(before),
                Return | Throw | Case | Default | Yield | TemplateMiddle | Of
            );
            if is_outside || self.opens_head(before) || start <= self.at {
                break;
            }
            start = before;
        }
        start
    }
}
