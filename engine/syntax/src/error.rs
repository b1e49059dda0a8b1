//! Why a parse gave no tree.

use crate::Text;
use crate::token::{Kind, Token};
use std::fmt;

/// Boxed, so that success is cheap to return.
pub(crate) type Fallible<T> = Result<T, Box<Error>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The grammar or an early-error rule refuses the source.
    Syntax,
    /// The source, a number or a parameter list is longer than its stated limit.
    TooLarge,
    /// The source nests or chains past a stated limit.
    TooDeep,
    /// [`Options::interrupt`](crate::Options::interrupt) asked to stop.
    Stopped,
    /// A statement would take more than [`Options::memory`](crate::Options::memory).
    OutOfMemory,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    /// Without a position or an error name.
    pub message: String,
    /// Where in the source the fault is.
    pub offset: u32,
    /// The input only ended too early, so a REPL should read another line.
    pub incomplete: bool,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>, offset: u32) -> Error {
        Error { kind, message: message.into(), offset, incomplete: false }
    }

    #[cold]
    pub(crate) fn syntax(message: impl Into<String>, offset: u32) -> Box<Error> {
        Box::new(Error::new(ErrorKind::Syntax, message, offset))
    }

    #[cold]
    pub(crate) fn too_deep(what: &str, limit: usize, offset: u32) -> Box<Error> {
        Box::new(Error::new(ErrorKind::TooDeep, format!("{what} more than {limit} deep"), offset))
    }

    #[cold]
    pub(crate) fn stopped(offset: u32) -> Box<Error> {
        Box::new(Error::new(ErrorKind::Stopped, "Parsing was interrupted", offset))
    }

    #[cold]
    pub(crate) fn unexpected(token: Token, source: &Text) -> Box<Error> {
        let spelling = || source.slice(token.start..token.end);
        let message = match token.kind {
            Kind::End => "Unexpected end of input".into(),
            Kind::Number => "Unexpected number".into(),
            Kind::String => "Unexpected string".into(),
            Kind::RegExp => "Unexpected regular expression".into(),
            Kind::Template | Kind::TemplateHead => "Unexpected template string".into(),
            Kind::TemplateMiddle | Kind::TemplateTail => "Unexpected token '}'".into(),
            Kind::Name | Kind::PrivateName => format!("Unexpected identifier '{}'", spelling()),
            _ => format!("Unexpected token '{}'", spelling()),
        };
        let mut error = Error::syntax(message, token.start);
        error.incomplete = token.kind == Kind::End;
        error
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
