//! Splits a source into tokens, pairs its brackets and marks where statements start.
//!
//! What a `/`, a `{` or a contextual keyword means depends on where it stands, so the scanner tracks its [`Place`]
//! inside each open bracket. It judges no grammar: it need only be right about valid programs, since every token is
//! afterwards matched against `boa_parser`'s tree.

mod lexer;
mod words;

pub(crate) use lexer::invalid_token;

use crate::names::Names;
use crate::outline::rules::chains::{SHOWN_OPERATORS, split_chains};
use crate::outline::rules::omissions;
use crate::outline::rules::stand_ins::{self, Surroundings};
use crate::token::{Kind, Token};
use crate::{Error, Fallible, Interrupt, MAX_NESTING, Source};
use lexer::Lexer;
use smallvec::SmallVec;

/// What the previous token leaves room for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Statement,
    /// The body of an `if`, a loop or a label, where `let` declares nothing.
    SubStatement,
    /// After `do … while (…)`, whose `;` is optional.
    AfterDo,
    AfterExport,
    AfterExportDefault,
    ForHead,
    Operand,
    /// After `return`, `yield`, `break` or `continue`: an operand, unless the line ends.
    OperandOnLine,
    Operator,
    /// After something that no operator can extend, such as an arrow's `}`.
    Complete,
    Property,
    /// After a `.` that follows an operand.
    PlainProperty,
    Key,
    AfterKey,
    FunctionName,
    FunctionBody,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Statements,
    Object,
    Class,
    ForHead,
    Array,
    Template,
    Other,
    /// A concise arrow body or a field's value, which has no brackets but its own `yield` and `await`.
    Unbracketed,
}

/// Whether `await` and `yield` are operators.
#[derive(Clone, Copy, Default)]
struct Mode {
    is_async: bool,
    is_generator: bool,
}

/// An open bracket.
#[derive(Clone, Copy)]
struct Frame {
    content: Content,
    opener: usize,
    /// The place after the closer.
    after: Place,
    mode: Mode,
    /// Of the function whose head is being read: its mode, and the place after its body.
    function: (Mode, Place),
    /// Classes whose body is yet to open. All but the outermost are expressions.
    classes: u32,
    after_class: Place,
    /// `?`s that await their `:`.
    conditionals: u32,
    /// `do`s that await their `while`.
    dos: u32,
    /// Operators since the last `,` or the start of the statement.
    operators: u32,
    in_case: bool,
    in_variables: bool,
    in_static_member: bool,
    after_prefix_update: bool,
    /// The current operand has a `new`, so arguments may be those of no call.
    after_new: bool,
}

impl Frame {
    fn new(content: Content, opener: usize, after: Place, mode: Mode) -> Frame {
        Frame {
            content,
            opener,
            after,
            mode,
            function: (Mode::default(), Place::Operator),
            classes: 0,
            after_class: Place::Operator,
            conditionals: 0,
            dos: 0,
            operators: 0,
            in_case: false,
            in_variables: false,
            in_static_member: false,
            after_prefix_update: false,
            after_new: false,
        }
    }
}

struct Scanner<'a> {
    lexer: Lexer<'a>,
    names: &'a mut Names,
    tokens: Vec<Token>,
    place: Place,
    frame: Frame,
    outer: SmallVec<[Frame; 4]>,
    /// The last `while` belongs to a `do`.
    ends_do: bool,
    /// The indices of the tokens at which an expression has come to have many operators.
    long_chains: Vec<usize>,
}

/// The tokens, whose brackets always pair up, and the error that their [`Kind::Invalid`] stands for. That error waits
/// its turn, because there may be an earlier one. `tokens` is an empty list for them.
pub(crate) fn scan(
    source: &Source,
    bytes: &[u8],
    is_module: bool,
    is_async: bool,
    (names, mut tokens): (&mut Names, Vec<Token>),
    interrupt: Interrupt<'_>,
) -> Fallible<(Vec<Token>, Option<Box<Error>>)> {
    tokens.reserve(bytes.len().min(1 << 16) / 3 + 2);
    let (text, mode) = (&source.text, Mode { is_async, is_generator: false });
    let mut scanner = Scanner {
        lexer: Lexer {
            text,
            bytes,
            at: 0,
            html_comments: !is_module,
            interrupt,
            details: 0,
            url: (0, 0),
        },
        names,
        tokens,
        place: Place::Statement,
        frame: Frame::new(Content::Statements, 0, Place::Statement, mode),
        outer: SmallVec::new(),
        ends_do: false,
        long_chains: Vec::new(),
    };
    scanner.lexer.skip_hashbang()?;
    match scanner.run(interrupt) {
        Ok(()) => {
            if let Some(url) = scanner.lexer.source_url() {
                source.url.get_or_init(|| url);
            }
            for start in scanner.long_chains {
                split_chains(&mut scanner.tokens, start, interrupt)?;
            }
            Ok((scanner.tokens, None))
        }
        Err(error) if error.kind == crate::ErrorKind::Syntax => {
            scanner.abandon(error.offset);
            Ok((scanner.tokens, Some(error)))
        }
        Err(error) => Err(error),
    }
}

impl Scanner<'_> {
    fn run(&mut self, interrupt: Interrupt<'_>) -> Fallible<()> {
        let mut previous = Kind::End;
        loop {
            let mut token = self.lexer.next(self.names)?;
            interrupt.poll_every_so_often(self.tokens.len(), token.start)?;
            if previous == Kind::CloseParen {
                self.mark_parentheses(token.kind);
            } else if self.place == Place::AfterKey {
                self.mark_member(token.kind);
            }
            if token.has(Token::NEWLINE) && self.inserts_semicolon(token.kind) {
                self.end_at_line_break();
            }
            self.mark_boundary(&mut token);
            self.place =
                if token.kind.is_word() { self.word(&mut token) } else { self.symbol(&mut token)? };
            self.tokens.push(token);
            previous = token.kind;
            if token.kind == Kind::End {
                return Ok(());
            }
        }
    }

    /// Ends the tokens with an `Invalid`, and closes every bracket.
    fn abandon(&mut self, offset: u32) {
        let (kind, start, end) = (Kind::Invalid, offset, offset);
        let invalid = Token { kind, operator: kind, flags: 0, start, end, data: 0 };
        self.tokens.push(invalid);
        loop {
            self.leave_unbracketed();
            if self.outer.is_empty() {
                return self.tokens.push(Token { kind: Kind::End, ..invalid });
            }
            let mut closer = Token { kind: self.closer(), ..invalid };
            closer.data = self.close().0;
            self.tokens.push(closer);
        }
    }

    /// The kind of the token `distance` back.
    fn previous(&self, distance: usize) -> Kind {
        self.tokens.len().checked_sub(distance).map_or(Kind::End, |index| self.tokens[index].kind)
    }

    /// Whether a token, first on its line, cannot continue what precedes it.
    fn inserts_semicolon(&self, kind: Kind) -> bool {
        use Kind::*;
        match (self.place, kind) {
            (_, Semicolon | Comma | Colon | CloseParen | CloseBracket | CloseBrace) => false,
            (Place::OperandOnLine | Place::Complete, _) => true,
            (Place::AfterKey, kind) => !matches!(kind, OpenParen | Assign),
            (Place::Operator, Assign | In | InstanceOf | Extends) => false,
            (Place::Operator, OpenBrace) => self.frame.classes == 0,
            (Place::Operator, PrivateName | Number | String | Not | Tilde) => true,
            (Place::Operator, Increment | Decrement) => true,
            (Place::Operator, kind) => kind.is_word() || self.ends_operand_for_good(kind),
            _ => false,
        }
    }

    /// After `a++` no link can follow, and after `var a` no operator.
    fn ends_operand_for_good(&self, next: Kind) -> bool {
        match (self.previous(2), self.previous(1)) {
            (_, Kind::Increment | Kind::Decrement) => next.is_link(),
            (Kind::Var | Kind::Let, Kind::Name) | (Kind::Import, Kind::String) => true,
            (Kind::Comma, Kind::Name) => self.frame.in_variables,
            (Kind::Name, Kind::String) => {
                self.names.is(self.tokens[self.tokens.len() - 2].name(), "from")
                    && !self.tokens[self.tokens.len() - 1].has(Token::BOUNDARY)
            }
            _ => false,
        }
    }

    fn end_at_line_break(&mut self) {
        let mut frames = std::iter::once(&self.frame).chain(self.outer.iter().rev());
        let bracket = frames.find(|frame| frame.content != Content::Unbracketed);
        if bracket
            .is_some_and(|frame| matches!(frame.content, Content::Statements | Content::Class))
        {
            self.place = self.end_item();
        }
    }

    /// Ends a statement or class member.
    fn end_item(&mut self) -> Place {
        self.leave_unbracketed();
        self.frame.after_prefix_update = false;
        match self.frame.content {
            Content::Statements => Place::Statement,
            Content::Class => Place::Key,
            _ => Place::Operand,
        }
    }

    #[inline(always)]
    fn mark_boundary(&mut self, token: &mut Token) {
        if self.place == Place::AfterDo && token.kind != Kind::Semicolon {
            self.place = Place::Statement;
        }
        if self.place == Place::Statement {
            (self.frame.in_variables, self.frame.operators) = (false, 0);
            self.frame.after_new = false;
            let goes_on = matches!(token.kind, Kind::Catch | Kind::Finally)
                || matches!(self.previous(1), Kind::Async | Kind::AwaitModifier);
            if !goes_on {
                token.flags |= Token::BOUNDARY;
            }
        } else if self.place == Place::SubStatement && self.previous(1) == Kind::Do {
            token.flags |= Token::BOUNDARY;
        } else if self.place == Place::Key && !self.follows_modifier() {
            let mut after = Place::Complete;
            if self.frame.content == Content::Class {
                after = Place::Key;
                token.flags |= Token::BOUNDARY;
            }
            self.frame.function = (Mode::default(), after);
            self.frame.in_static_member = false;
        }
    }

    fn follows_modifier(&self) -> bool {
        use Kind::*;
        matches!(self.previous(1), Static | Async | Get | Set | Star)
    }

    /// Applies the outline's rules to the parentheses that the last token closed, now that `next` is known.
    fn mark_parentheses(&mut self, next: Kind) {
        let last = self.tokens.len() - 1;
        let opener = self.tokens[last].partner();
        let before = opener.checked_sub(1).map_or(Kind::End, |index| self.tokens[index].kind);
        if matches!(before, Kind::If | Kind::While | Kind::Switch | Kind::With) {
            return omissions::mark_head(&mut self.tokens[opener], last - opener - 1);
        } else if self.place != Place::Operator {
            return;
        }
        omissions::mark_parentheses(&mut self.tokens[opener], last - opener - 1, next);
        let is_call = !self.tokens[opener].has(Token::STARTS_OPERAND)
            && !self.frame.after_new
            && next != Kind::Arrow;
        if is_call && omissions::mark_link(&mut self.tokens, opener) {
            return;
        }
        let around = Surroundings {
            before,
            next,
            in_for_head: self.frame.content == Content::ForHead,
            in_literal: matches!(self.frame.content, Content::Array | Content::Object),
            after_prefix_update: self.frame.after_prefix_update,
        };
        stand_ins::mark_target(&mut self.tokens[last], around);
    }

    fn count_operator(&mut self) {
        self.frame.after_new = false;
        self.frame.operators += 1;
        if self.frame.operators == SHOWN_OPERATORS {
            self.long_chains.push(self.tokens.len());
        }
    }

    /// Sets [`Token::DECLARES`] on a class or object, if the token after a key calls for it.
    fn mark_member(&mut self, next: Kind) {
        let declares = match self.frame.content {
            Content::Class => next != Kind::OpenParen && !self.frame.in_static_member,
            _ => next == Kind::OpenParen,
        };
        if declares {
            self.mark_declares();
        }
    }

    fn open(&mut self, content: Content, after: Place, mode: Mode) -> Fallible<()> {
        if self.outer.len() == MAX_NESTING {
            return Err(Error::too_deep("Brackets nest", MAX_NESTING, self.lexer.at as u32 - 1));
        }
        let frame = Frame::new(content, self.tokens.len(), after, mode);
        self.outer.push(std::mem::replace(&mut self.frame, frame));
        Ok(())
    }

    fn leave(&mut self) {
        self.frame = self.outer.pop().unwrap_or(self.frame);
    }

    fn leave_unbracketed(&mut self) {
        while self.frame.content == Content::Unbracketed {
            self.leave();
        }
    }

    /// What closes the current frame.
    fn closer(&self) -> Kind {
        match self.frame.content {
            _ if self.outer.is_empty() => Kind::End,
            Content::ForHead | Content::Other => Kind::CloseParen,
            Content::Array => Kind::CloseBracket,
            Content::Template => Kind::TemplateTail,
            _ => Kind::CloseBrace,
        }
    }

    /// Leaves a bracket. Gives the index of its opener, and the place after it.
    fn close(&mut self) -> (u32, Place) {
        let Frame { content, opener, after, .. } = self.frame;
        let length = self.tokens.len() - opener - 1;
        omissions::mark_list(&mut self.tokens[opener], length, content == Content::Class);
        let Token { kind, flags, .. } = self.tokens[opener];
        if kind == Kind::OpenBracket && flags & Token::STARTS_OPERAND == 0 && length > 0 {
            omissions::mark_link(&mut self.tokens, opener);
        }
        self.tokens[opener].data = self.tokens.len() as u32;
        self.leave();
        (opener as u32, after)
    }

    /// Handles any token but a word, and gives the place after it.
    #[inline(always)]
    fn symbol(&mut self, token: &mut Token) -> Fallible<Place> {
        use Kind::*;
        let Scanner { place, frame: Frame { content, mode, .. }, .. } = *self;
        let after_operand = if place == Place::Key { Place::AfterKey } else { Place::Operator };
        if matches!(token.kind, OpenParen | OpenBracket)
            && !matches!(place, Place::Operator | Place::Property | Place::Key)
        {
            token.flags |= Token::STARTS_OPERAND;
        }
        Ok(match token.kind {
            Slash | CompoundAssign if token.operator == Slash && place != Place::Operator => {
                token.by_copy(|token| self.lexer.regexp(token))?;
                Place::Operator
            }
            PrivateName if place == Place::Key && !self.frame.in_static_member => {
                self.mark_declares();
                Place::AfterKey
            }
            PrivateName | Number | String | Template => after_operand,
            TemplateHead => {
                self.open(Content::Template, Place::Operator, mode)?;
                Place::Operand
            }
            OpenBracket => {
                if place == Place::Key {
                    token.kind = OpenKey;
                }
                self.open(Content::Array, after_operand, mode)?;
                Place::Operand
            }
            OpenParen => self.open_paren()?,
            OpenBrace => {
                let inside = self.open_brace()?;
                if inside == Place::Statement {
                    token.kind = OpenBlock;
                }
                inside
            }
            CloseParen | CloseBracket | CloseBrace | End => self.close_bracket(token)?,
            Semicolon => self.end_item(),
            Comma => {
                self.leave_unbracketed();
                (self.frame.after_prefix_update, self.frame.operators) = (false, 0);
                self.frame.after_new = false;
                if self.frame.content == Content::Object { Place::Key } else { Place::Operand }
            }
            Question => {
                self.frame.conditionals += 1;
                self.count_operator();
                Place::Operand
            }
            Colon => self.colon(),
            Dot if place == Place::Operator => Place::PlainProperty,
            Dot | OptionalDot => Place::Property,
            Arrow => self.arrow()?,
            Star if matches!(place, Place::Key | Place::FunctionName) => {
                self.frame.function.0.is_generator = true;
                place
            }
            Assign if content == Content::Class => {
                self.open(Content::Unbracketed, Place::Key, Mode::default())?;
                Place::Operand
            }
            Increment | Decrement if place == Place::Operator => Place::Operator,
            Increment | Decrement => {
                self.frame.after_prefix_update = true;
                Place::Operand
            }
            _ => {
                self.count_operator();
                Place::Operand
            }
        })
    }

    fn mark_declares(&mut self) {
        if !self.outer.is_empty() {
            self.tokens[self.frame.opener].flags |= Token::DECLARES;
        }
    }

    fn open_paren(&mut self) -> Fallible<Place> {
        use Kind::*;
        let (content, after, mode) = match self.previous(1) {
            _ if matches!(self.place, Place::FunctionName | Place::AfterKey) => {
                (Content::Other, Place::FunctionBody, self.frame.function.0)
            }
            For | AwaitModifier => (Content::ForHead, Place::SubStatement, self.frame.mode),
            While if self.ends_do => (Content::Other, Place::AfterDo, self.frame.mode),
            If | While | With | Switch | Catch => {
                (Content::Other, Place::SubStatement, self.frame.mode)
            }
            _ => (Content::Other, Place::Operator, self.frame.mode),
        };
        self.open(content, after, mode)?;
        Ok(if content == Content::ForHead { Place::ForHead } else { Place::Operand })
    }

    fn open_brace(&mut self) -> Fallible<Place> {
        let Frame { mode, function, classes, .. } = self.frame;
        let (content, after, mode) = match self.place {
            Place::FunctionBody => (Content::Statements, function.1, function.0),
            Place::Key => (Content::Statements, Place::Key, Mode::default()),
            _ if self.previous(1) == Kind::Arrow => (Content::Statements, Place::Complete, mode),
            place
                if classes > 0 && (place == Place::Operator || self.previous(1) == Kind::Class) =>
            {
                self.frame.classes -= 1;
                let after = if classes == 1 { self.frame.after_class } else { Place::Operator };
                (Content::Class, after, mode)
            }
            Place::Statement | Place::SubStatement => (Content::Statements, Place::Statement, mode),
            Place::AfterExport => (Content::Object, Place::Complete, mode),
            _ if self.previous(1) == Kind::With => (Content::Object, Place::Complete, mode),
            _ => (Content::Object, Place::Operator, mode),
        };
        if self.previous(1) == Kind::Arrow {
            self.leave();
        }
        self.open(content, after, mode)?;
        Ok(if content == Content::Statements { Place::Statement } else { Place::Key })
    }

    #[inline(always)]
    fn close_bracket(&mut self, token: &mut Token) -> Fallible<Place> {
        self.leave_unbracketed();
        if token.kind == Kind::CloseBrace && self.frame.content == Content::Template {
            let is_last = token.by_copy(|token| self.lexer.template(token))?;
            token.end = self.lexer.at as u32;
            if !is_last {
                token.kind = Kind::TemplateMiddle;
                return Ok(Place::Operand);
            }
            token.kind = Kind::TemplateTail;
        }
        if token.kind != self.closer() {
            return Err(token.by_copy(|token| Error::unexpected(*token, self.lexer.text)));
        } else if token.kind == Kind::End {
            return Ok(Place::Complete);
        }
        let (opener, after) = self.close();
        token.data = opener;
        Ok(after)
    }

    fn colon(&mut self) -> Place {
        while self.frame.content == Content::Unbracketed && self.frame.conditionals == 0 {
            self.leave();
        }
        if self.frame.conditionals > 0 {
            self.frame.conditionals -= 1;
            Place::Operand
        } else if self.frame.content != Content::Statements {
            Place::Operand
        } else if std::mem::take(&mut self.frame.in_case) {
            Place::Statement
        } else {
            Place::SubStatement
        }
    }

    /// Only now is it known whether an `async` before the parameters was a keyword.
    fn arrow(&mut self) -> Fallible<Place> {
        let parameters = match self.tokens.last() {
            Some(last) if last.kind == Kind::CloseParen => last.partner(),
            _ => self.tokens.len().saturating_sub(1),
        };
        let is_async = parameters > 0 && !self.tokens[parameters].has(Token::NEWLINE) && {
            let before = self.tokens[parameters - 1];
            before.kind == Kind::Name
                && !before.has(Token::ESCAPED)
                && self.names.word(before.name()) == Kind::Async
        };
        if is_async {
            self.tokens[parameters - 1].kind = Kind::Async;
        }
        self.open(Content::Unbracketed, Place::Complete, Mode { is_async, is_generator: false })?;
        Ok(Place::Operand)
    }
}
