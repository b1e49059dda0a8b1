//! Exceptions and terminations. An `Err` carries no data: what went wrong is stored in the `Vm`.

use crate::heap::{Refused, Trace};
use crate::object::{Attributes, Family, Instance, Object, Payload, Property, Shape};
use crate::snapshot::Saved;
use crate::value::{Record, Str, Value};
use crate::vm::{Backtrace, Vm};
use std::fmt::Display;

/// Says that something failed. The `Vm` holds the exception or the termination, or knows that it is a pause. If it has
/// none of those, an allocation was refused.
#[derive(Clone, Copy, Debug, Trace)]
pub struct Thrown(());

pub type JsResult<T> = Result<T, Thrown>;

impl From<Refused> for Thrown {
    #[inline(always)]
    fn from(_: Refused) -> Thrown {
        Thrown(())
    }
}

/// Why a run was ended from outside. No script can catch one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace)]
pub enum Termination {
    Memory,
    Timeout,
    Fuel,
    Cancelled,
}

/// In the order of `Library::error_prototypes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Error,
    Eval,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

/// The `[[ErrorData]]` slot.
#[derive(Trace, Saved)]
#[trace(name = "Error")]
pub struct ErrorData {
    /// The captured calls, kept for the host to read even after a script has replaced `stack`.
    pub backtrace: Option<Record<Backtrace>>,
}

impl Payload for ErrorData {
    const CLASS: &'static str = "Error";
}

impl Vm {
    pub fn throw(&mut self, exception: impl Into<Value>) -> Thrown {
        self.exception = exception.into();
        Thrown(())
    }

    pub fn terminate(&mut self, termination: Termination) -> Thrown {
        self.termination = Some(termination);
        Thrown(())
    }

    /// Takes the pending exception, as a `catch` does. A termination or a pause stays an `Err`. A refused allocation
    /// becomes a termination under a memory limit, and otherwise a `RangeError`.
    pub fn catch(&mut self, thrown: Thrown) -> JsResult<Value> {
        let exception = std::mem::replace(&mut self.exception, Value::HOLE).present();
        match exception {
            _ if self.termination.is_some() => Err(thrown),
            None if self.is_pausing => Err(thrown),
            Some(exception) => Ok(exception),
            None if let Err(stopped) = self.check_stop() => Err(stopped),
            None if self.heap.has_limit() => Err(self.terminate(Termination::Memory)),
            None => Ok(self.new_error(ErrorKind::Range, "Out of memory").into()),
        }
    }

    /// Takes the pending exception or termination, for the host. A termination stays pending while outer runs remain,
    /// so that it ends them too.
    pub fn take_failure(&mut self, thrown: Thrown) -> Result<Value, Termination> {
        self.catch(thrown).map_err(|_| {
            let termination = self.termination.expect("it could not be caught");
            if self.runs() == 0 {
                self.termination = None;
            }
            termination
        })
    }

    /// An error with a `message` but no `stack` yet: see [`Self::capture_stack`].
    pub fn new_error_object(&mut self, prototype: Object, message: Option<Str>) -> Object {
        let shape = Shape::root(self, Some(prototype), Family::Plain);
        let error = Instance::new(self, shape, ErrorData { backtrace: None }).object();
        let (stack, key) = (self.names.stack, self.names.message);
        error.add_property(
            self,
            stack,
            Property::new(Value::UNDEFINED, Attributes::HIDDEN | Attributes::DEFERRED),
        );
        if let Some(message) = message {
            error.add_property(self, key, Property::new(message.into(), Attributes::HIDDEN));
        }
        error
    }

    pub fn new_error(&mut self, kind: ErrorKind, message: impl Display) -> Object {
        let prototype = self.intrinsic(self.library.error_prototypes[kind as usize]);
        let message = self.string(&message.to_string());
        let error = self.new_error_object(prototype, Some(message));
        self.capture_stack(error, None);
        error
    }

    #[cold]
    pub fn error(&mut self, kind: ErrorKind, message: &dyn Display) -> Thrown {
        let error = self.new_error(kind, message);
        self.throw(error)
    }

    pub fn type_error(&mut self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Type, &message)
    }

    pub fn range_error(&mut self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Range, &message)
    }

    pub fn reference_error(&mut self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Reference, &message)
    }

    pub fn syntax_error(&mut self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Syntax, &message)
    }

    /// A TypeError that reads "`value` is not `what`".
    #[cold]
    pub fn is_not(&mut self, value: Value, what: &str) -> Thrown {
        let value = self.show(value);
        self.type_error(format_args!("{value} is not {what}"))
    }

    /// Describes a value for an error message, without running any script.
    pub fn show(&mut self, value: Value) -> String {
        /// Enough to recognise a string by.
        const MAX_UNITS: usize = 100;
        if let Some(object) = value.as_object() {
            return format!("#<{}>", self.constructor_name(object).as_deref().unwrap_or("Object"));
        } else if let Some(symbol) = value.as_symbol() {
            return symbol.to_string();
        } else if value.as_bigint().is_some_and(|bigint| bigint.bits() > 4 * MAX_UNITS as u64) {
            return "a BigInt".into();
        }
        let Ok(text) = self.to_string(value) else { return "a string".into() };
        let shown = text.units().slice(0..text.len().min(MAX_UNITS));
        let rest = if shown.len() < text.len() { "..." } else { "" };
        if value.is_string() { format!("\"{shown}{rest}\"") } else { shown.to_string() }
    }

    /// The `name` of its `constructor`, if both are data properties and the name is not empty.
    pub fn constructor_name(&mut self, object: Object) -> Option<String> {
        let constructor = self.peek(object, self.names.constructor)?.as_object()?;
        let name = self.peek(constructor, self.names.name)?.as_raw_string()?.flatten(self).ok()?;
        (!name.is_empty()).then(|| name.units().abridged().to_string())
    }
}
