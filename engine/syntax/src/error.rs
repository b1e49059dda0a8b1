//! Why a parse gave no tree.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The grammar or an early-error rule refuses the source.
    Syntax,
    /// The source is longer than [`MAX_SOURCE_LENGTH`](crate::MAX_SOURCE_LENGTH).
    TooLarge,
    /// The source nests or chains past a stated limit.
    TooDeep,
    /// [`Options::interrupt`](crate::Options::interrupt) asked to stop.
    Stopped,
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
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
