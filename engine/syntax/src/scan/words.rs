//! Decides whether a word is a keyword or a name where it stands.

use super::{Content, Mode, Place, Scanner};
use crate::outline::rules::omissions;
use crate::token::Kind::{self, *};
use crate::token::Token;

fn is_identifier(kind: Kind) -> bool {
    kind.is_word() && !kind.is_reserved()
}

impl Scanner<'_> {
    /// The kind of the token `distance` ahead, and whether the line goes on as far as that.
    #[inline(never)]
    fn peek(&mut self, distance: usize) -> (Kind, bool) {
        let (mut lexer, mut found) = (self.lexer, (Invalid, true));
        for _ in 0..distance {
            let Ok(token) = lexer.next(self.names) else { return (Invalid, false) };
            found = (token.kind, found.1 && !token.has(Token::NEWLINE));
        }
        found
    }

    /// Settles the word's kind, and gives the place after it.
    #[inline(always)]
    pub(super) fn word(&mut self, token: &mut Token) -> Place {
        let (kind, place) = match self.place {
            Place::Property => (Property, Place::Operator),
            Place::PlainProperty => {
                let dot = self.tokens.len() - 1;
                omissions::mark_link(&mut self.tokens, dot);
                (Property, Place::Operator)
            }
            Place::Key => self.key(token.kind),
            Place::FunctionName => (Name, Place::FunctionName),
            Place::OperandOnLine if matches!(self.previous(1), Break | Continue) => {
                (Label, Place::Complete)
            }
            _ if token.kind == Name => (Name, Place::Operator),
            // `export * as class`
            _ if self.previous(3) == Export && self.previous(2) == Star => (Name, Place::Operator),
            _ if token.kind.is_reserved() => self.reserved(token.kind),
            _ => self.contextual(token.kind).unwrap_or((Name, Place::Operator)),
        };
        token.kind = kind;
        place
    }

    /// A word at the start of an object's or class's member: a modifier, or else the key.
    fn key(&mut self, word: Kind) -> (Kind, Place) {
        let may_modify = match word {
            Static => self.frame.content == Content::Class && !self.follows_modifier(),
            Async | Get | Set => !self.follows_modifier() || self.previous(1) == Static,
            _ => false,
        };
        let modifies = may_modify && {
            let (next, on_line) = self.peek(1);
            let is_key =
                next.is_word() || matches!(next, PrivateName | Number | String | OpenBracket);
            match word {
                Static => is_key || matches!(next, Star | OpenBrace),
                Async => on_line && (is_key || next == Star),
                _ => is_key,
            }
        };
        if !modifies {
            return (Name, Place::AfterKey);
        }
        self.frame.function.0.is_async |= word == Async;
        self.frame.in_static_member |= word == Static;
        (word, Place::Key)
    }

    /// The place after the body of a function or class that starts here.
    fn after_definition(&mut self) -> Place {
        use Place::*;
        if matches!(self.place, Statement | SubStatement | AfterExport | AfterExportDefault) {
            self.mark_declares();
            Statement
        } else {
            Operator
        }
    }

    fn reserved(&mut self, word: Kind) -> (Kind, Place) {
        let place = match word {
            This | Super | Null | True | False => Place::Operator,
            Return | Break | Continue => Place::OperandOnLine,
            Debugger => Place::Complete,
            Else | Try | Catch | Finally => Place::SubStatement,
            Export => Place::AfterExport,
            Default if self.place == Place::AfterExport => Place::AfterExportDefault,
            Case | Default => {
                self.frame.in_case = true;
                Place::Operand
            }
            Do => {
                self.frame.dos += 1;
                Place::SubStatement
            }
            While => {
                self.ends_do = self.place == Place::Statement && self.frame.dos > 0;
                self.frame.dos -= u32::from(self.ends_do);
                Place::Operand
            }
            Var => {
                self.frame.in_variables = true;
                Place::Operand
            }
            Const => return self.declaration(Const),
            Function => {
                let mode = Mode { is_async: self.previous(1) == Async, is_generator: false };
                self.frame.function = (mode, self.after_definition());
                Place::FunctionName
            }
            Class => {
                if self.frame.classes == 0 {
                    self.frame.after_class = self.after_definition();
                }
                self.frame.classes += 1;
                Place::Operand
            }
            New if self.peek(1).0 == Dot => return (NewMeta, Place::Operator),
            New => {
                self.frame.after_new = true;
                Place::Operand
            }
            Import if matches!(self.peek(1).0, Dot | OpenParen) => {
                return (ImportMeta, Place::Operator);
            }
            _ => Place::Operand,
        };
        (word, place)
    }

    fn declaration(&mut self, word: Kind) -> (Kind, Place) {
        self.mark_declares();
        self.frame.in_variables = true;
        (word, Place::Operand)
    }

    /// `None` where the word is only a name.
    fn contextual(&mut self, word: Kind) -> Option<(Kind, Place)> {
        let Mode { is_async, is_generator } = self.frame.mode;
        let may_declare =
            matches!(self.place, Place::Statement | Place::ForHead | Place::AfterExport);
        // What follows `class` is its name.
        if self.previous(1) == Class {
            return None;
        }
        match word {
            Yield if is_generator => Some((Yield, Place::OperandOnLine)),
            Await if self.previous(1) == For => Some((AwaitModifier, Place::Operand)),
            Await if is_async => {
                let declares =
                    may_declare && self.peek(1) == (Using, true) && self.names_binding(2);
                Some(if declares { (AwaitModifier, self.place) } else { (Await, Place::Operand) })
            }
            Async if self.peek(1) == (Function, true) => Some((Async, self.place)),
            Let => {
                let (next, on_line) = self.peek(1);
                let binds = next == OpenBrace || is_identifier(next);
                let declares = match self.place {
                    Place::SubStatement => next == OpenBracket || (binds && on_line),
                    _ => may_declare && (next == OpenBracket || binds),
                };
                declares.then(|| self.declaration(Let))
            }
            Using if may_declare && self.names_binding(1) => {
                let iterates = self.place == Place::ForHead
                    && self.previous(1) != AwaitModifier
                    && self.peek(1).0 == Of
                    && self.peek(2).0 != Assign;
                (!iterates).then(|| self.declaration(Using))
            }
            Of if self.frame.content == Content::ForHead && self.place == Place::Operator => {
                (self.peek(1).0 != Arrow).then_some((Of, Place::Operand))
            }
            _ => None,
        }
    }

    fn names_binding(&mut self, distance: usize) -> bool {
        let (kind, on_line) = self.peek(distance);
        on_line && is_identifier(kind)
    }
}
