//! What can go wrong, and how it is thrown into a script.

use super::raw::{ErrorKind, Termination, Thrown};
use super::{Context, Exception, Value};
use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;

/// The result of an operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed.
///
/// A host function's `Err` goes into the script. One of the four limits ends the script, uncaught. Anything else is
/// thrown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// A script threw, or has a syntax error, or the host has made this to be thrown.
    Exception(Exception),
    /// A value is not of the type that was asked for.
    Conversion(ConversionError),
    /// The engine passed its [memory limit](super::Builder::memory_limit).
    MemoryLimit,
    /// The operation passed its [time limit](Context::set_time_limit).
    Timeout,
    /// The [fuel](Context::set_fuel) ran out.
    OutOfFuel,
    /// The script was [cancelled](super::CancelHandle).
    Cancelled,
    /// A handle was used with an engine other than its own.
    WrongEngine,
    /// A promise has not settled, and no job is left that could settle it.
    Pending,
    /// A run was [started](Context::start) before the last one was over.
    Busy,
    /// No run has been [started](Context::start), so none can go on.
    NotStarted,
    /// An engine could not be [saved](super::Engine::save), or stored bytes were refused.
    Snapshot(Box<super::SnapshotError>),
}

impl Error {
    /// Wraps an error of the host's own, or a message. A script sees an `Error` with its text.
    /// [`downcast_ref`](Self::downcast_ref) gives it back, even after a script has caught it and thrown it again.
    pub fn host(error: impl Into<Box<dyn StdError + Send + Sync>>) -> Error {
        let error: Arc<dyn StdError + Send + Sync> = error.into().into();
        Error::Exception(Exception::unthrown(ErrorKind::Error, error.to_string(), Some(error)))
    }

    /// A `TypeError` to throw.
    pub fn type_error(message: impl Into<String>) -> Error {
        Error::Exception(Exception::unthrown(ErrorKind::Type, message.into(), None))
    }

    /// A `RangeError` to throw.
    pub fn range_error(message: impl Into<String>) -> Error {
        Error::Exception(Exception::unthrown(ErrorKind::Range, message.into(), None))
    }

    /// A `ReferenceError` to throw.
    pub fn reference_error(message: impl Into<String>) -> Error {
        Error::Exception(Exception::unthrown(ErrorKind::Reference, message.into(), None))
    }

    /// A `SyntaxError` to throw.
    pub fn syntax_error(message: impl Into<String>) -> Error {
        Error::Exception(Exception::unthrown(ErrorKind::Syntax, message.into(), None))
    }

    /// Gives an error that the host has just made the property `code`, by which scripts tell failures apart.
    #[must_use]
    pub fn with_code(mut self, code: &'static str) -> Error {
        if let Error::Exception(exception) = &mut self {
            exception.set_code(code);
        }
        self
    }

    /// Any value, to throw as it is.
    pub fn thrown(cx: &mut Context, value: Value) -> Error {
        cx.enter(|cx, _| Exception::read(cx, value)).map_or_else(|error| error, Error::Exception)
    }

    /// The exception, if it is one.
    pub fn as_exception(&self) -> Option<&Exception> {
        if let Error::Exception(exception) = self { Some(exception) } else { None }
    }

    /// The error that [`host`](Self::host) was given, if it is an `E`. It may also be the `cause` of this one.
    pub fn downcast_ref<E: StdError + 'static>(&self) -> Option<&E> {
        let mut causes = std::iter::successors(self.as_exception(), |&exception| exception.cause());
        causes.find_map(|exception| exception.host_error()?.downcast_ref())
    }

    /// Notes where a value that did not convert was found.
    #[cold]
    pub(super) fn within(mut self, segment: impl FnOnce() -> Segment) -> Error {
        if let Error::Conversion(error) = &mut self {
            error.0.path.push(segment());
        }
        self
    }

    #[cold]
    pub(super) fn throw(self, cx: &mut Context) -> Thrown {
        let termination = match self {
            Error::Exception(exception) => return exception.throw(cx),
            Error::Conversion(_)
            | Error::WrongEngine
            | Error::Pending
            | Error::Busy
            | Error::Snapshot(_)
            | Error::NotStarted => {
                return cx.vm().type_error(self);
            }
            Error::MemoryLimit => Termination::Memory,
            Error::Timeout => Termination::Timeout,
            Error::OutOfFuel => Termination::Fuel,
            Error::Cancelled => Termination::Cancelled,
        };
        cx.vm().terminate(termination)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Error::Exception(exception) => return exception.fmt(out),
            Error::Conversion(error) => return error.fmt(out),
            Error::Snapshot(error) => return error.fmt(out),
            Error::MemoryLimit => "the memory limit was exceeded",
            Error::Timeout => "the time limit was exceeded",
            Error::OutOfFuel => "the fuel ran out",
            Error::Cancelled => "the script was cancelled",
            Error::WrongEngine => "the handle belongs to another engine",
            Error::Pending => "the promise is still pending, and no job is left to settle it",
            Error::Busy => "the engine has a run that is not over",
            Error::NotStarted => "no run has been started",
        })
    }
}

impl StdError for Error {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.as_exception()?.source()
    }
}

impl From<Exception> for Error {
    fn from(exception: Exception) -> Error {
        Error::Exception(exception)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::host(error)
    }
}

/// A value was not of the type that was asked for. It reads like `items[2].price: expected a number, found "free"`.
#[derive(Clone, Debug)]
pub struct ConversionError(Box<Mismatch>);

#[derive(Clone, Debug)]
struct Mismatch {
    /// The innermost first.
    path: Vec<Segment>,
    message: String,
}

#[derive(Clone, Debug)]
pub(super) enum Segment {
    Property(String),
    Element(String),
    Argument(usize),
}

impl ConversionError {
    pub(super) fn new(message: String) -> ConversionError {
        ConversionError(Box::new(Mismatch { path: Vec::new(), message }))
    }

    /// The way to the value, such as `items[2].price` or `arguments[0]`. It is empty for the outermost one.
    pub fn path(&self) -> String {
        self.0.path.iter().rev().fold(String::new(), |path, segment| match segment {
            Segment::Property(name) if path.is_empty() => name.clone(),
            Segment::Property(name) => format!("{path}.{name}"),
            Segment::Element(key) => format!("{path}[{key}]"),
            Segment::Argument(index) => format!("arguments[{index}]"),
        })
    }

    /// What was expected, and what was found.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for ConversionError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.path.is_empty() {
            write!(out, "{}: ", self.path())?;
        }
        out.write_str(self.message())
    }
}

impl StdError for ConversionError {}

impl Context {
    /// The error for a [`FromJs`](super::FromJs) that wanted `expected`, such as "a colour", and was given `found`.
    #[cold]
    pub fn mismatch(&mut self, expected: impl fmt::Display, found: &Value) -> Error {
        let found = match self.unroot(found) {
            Ok(value) if value.is_callable() => "a function".into(),
            Ok(value) if value.as_object().is_some_and(|object| object.is_array()) => {
                "an array".into()
            }
            Ok(value) if let Some(object) = value.as_object() => match object.class_name() {
                // Several kinds of object share that class, and so does every class of the host's.
                Some("Object") => self.vm().show(value),
                Some(class) if class.starts_with(['A', 'E', 'I', 'O']) => format!("an {class}"),
                Some(class) => format!("a {class}"),
                None => "an object".into(),
            },
            Ok(value) if value.is_bigint() => self.vm().show(value) + "n",
            Ok(value) => self.vm().show(value),
            Err(error) => return error,
        };
        Error::Conversion(ConversionError::new(format!("expected {expected}, found {found}")))
    }
}
