//! Thrown values, read into plain data as they leave the engine.

use super::debug::throws::throw_location;
use super::function::Owned;
use super::preview::preview;
use super::raw::{self, Attributes, ErrorKind, Property, Record, State, Thrown, Vm};
use super::{CallSite, Context, Location, Result, Value};
use crate::heap::Trace;
use crate::module::Origin;
use crate::snapshot::Saved;
use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;

pub type HostError = Arc<dyn StdError + Send + Sync>;

/// A chain of causes may be a cycle.
const MAX_CAUSES: usize = 16;

/// Something that was thrown. It can be read without its engine.
///
/// It displays as `TypeError: the message`. The alternate form, `{:#}`, adds the frames.
///
/// Under a memory limit its texts are cut at a 256th of that. Its [`value`](Self::value) has them whole.
#[derive(Clone)]
pub struct Exception(Arc<Details>);

struct Details {
    /// What was thrown, or else the kind of error to make.
    value: Result<Value, ErrorKind>,
    name: String,
    message: String,
    stack: Option<String>,
    frames: Vec<CallSite>,
    location: Option<Location>,
    cause: Option<Exception>,
    host_error: Option<HostError>,
    /// The `code` of the error to make.
    code: Option<&'static str>,
}

impl Exception {
    /// The error's `name`, or its constructor's. It is empty if what was thrown has no `message`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The error's `message`. For anything else that was thrown, a short description such as `{ code: 5 }`.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The error's `stack`, if that is a string.
    pub fn stack(&self) -> Option<&str> {
        self.0.stack.as_deref()
    }

    /// The calls that were under way when the error was made, the innermost first.
    pub fn frames(&self) -> &[CallSite] {
        &self.0.frames
    }

    /// Where the fault is: a syntax error's or a failed import's place, or else that of the innermost frame in a script.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref().or_else(|| self.frames().iter().find_map(CallSite::location))
    }

    /// The error's `cause`.
    pub fn cause(&self) -> Option<&Exception> {
        self.0.cause.as_ref()
    }

    /// What was thrown. An error that the host has made has none until it has passed through a script.
    pub fn value(&self) -> Option<&Value> {
        self.0.value.as_ref().ok()
    }

    pub(super) fn host_error(&self) -> Option<&(dyn StdError + Send + Sync + 'static)> {
        self.0.host_error.as_deref()
    }

    pub(super) fn set_code(&mut self, code: &'static str) {
        if let Some(details) = Arc::get_mut(&mut self.0) {
            details.code = Some(code);
        }
    }

    pub(super) fn unthrown(
        kind: ErrorKind,
        message: String,
        host_error: Option<HostError>,
    ) -> Exception {
        let name = if kind == ErrorKind::Error { "Error".into() } else { format!("{kind:?}Error") };
        Exception(Arc::new(Details { host_error, ..Details::new(Err(kind), name, message) }))
    }

    /// It fails only by a limit, or for another engine's value.
    pub(super) fn read(cx: &mut Context, value: Value) -> Result<Exception> {
        Exception::read_chain(cx, value, &mut Vec::new())
    }

    fn read_chain(cx: &mut Context, value: Value, seen: &mut Vec<raw::Value>) -> Result<Exception> {
        let thrown = cx.unroot(&value)?;
        let Some(error) = thrown.as_object() else {
            let message = text(cx.vm(), thrown).unwrap_or_else(|| cx.vm().show(thrown));
            let location = throw_location(cx.vm(), thrown);
            let details = Details { location, ..Details::new(Ok(value), String::new(), message) };
            return Ok(Exception(Arc::new(details)));
        };
        let [name, message] = [cx.vm().names.name, cx.vm().names.message];
        let mut details = match read_text(cx, error, message)? {
            Some(message) => {
                let name = read_text(cx, error, name)?.or_else(|| cx.vm().constructor_name(error));
                Details::new(Ok(value), name.unwrap_or_default(), message)
            }
            None => Details::new(Ok(value), String::new(), preview(cx.vm(), thrown)),
        };
        let vm = cx.vm();
        let backtrace = vm.backtrace_of(error);
        let sites = backtrace.as_ref().map_or(&[][..], |backtrace| &backtrace.sites);
        details.frames = sites.iter().map(|site| CallSite::read(vm, site)).collect();
        details.location =
            Origin::of(vm, error).map(|origin| Location::new(origin.source, origin.offset));
        if details.frames.is_empty() && details.location.is_none() {
            details.location = throw_location(vm, thrown);
        }
        let host_error = error.stored_property(host_error_key(vm)).map(|property| property.value);
        details.host_error = host_error.and_then(|error| {
            Some(Record::<Owned<HostError>>::from_internal(error)?.get().clone())
        });
        let stack = vm.names.stack;
        details.stack = read_text(cx, error, stack)?;
        seen.push(thrown);
        let key = cx.vm().key("cause");
        if let Some(cause) = read_property(cx, error, key)?
            .filter(|cause| !cause.is_undefined() && !seen.contains(cause))
            && seen.len() < MAX_CAUSES
        {
            let cause = cx.root(cause);
            details.cause = Some(Exception::read_chain(cx, cause, seen)?);
        }
        Ok(Exception(Arc::new(details)))
    }

    pub(super) fn throw(&self, cx: &mut Context) -> Thrown {
        let kind = match self.0.value.as_ref().map(|value| cx.unroot(value)) {
            Ok(Ok(value)) => return cx.vm().throw(value),
            // Another engine's exception.
            Ok(Err(_)) => return super::Error::host(self.clone()).throw(cx),
            Err(&kind) => kind,
        };
        let vm = cx.vm();
        let error = vm.new_error(kind, self.message());
        if let Some(code) = self.0.code {
            let (key, code) = (vm.key("code"), vm.string(code));
            error.add_property(vm, key, Property::new(code.into(), Attributes::ALL));
        }
        if let Some(host_error) = self.0.host_error.clone() {
            let (key, record) = (host_error_key(vm), Record::new(vm, Owned::new(host_error)));
            error.add_property(vm, key, Property::new(record.internal(), Attributes::NONE));
        }
        vm.throw(error)
    }
}

impl Details {
    fn new(value: Result<Value, ErrorKind>, name: String, message: String) -> Details {
        Details {
            value,
            name,
            message,
            stack: None,
            frames: Vec::new(),
            location: None,
            cause: None,
            host_error: None,
            code: None,
        }
    }
}

/// `None` if a getter, a trap or `Error.prepareStackTrace` throws. That must not replace the exception being read.
fn read_property(
    cx: &mut Context,
    error: raw::Object,
    key: raw::Key,
) -> Result<Option<raw::Value>> {
    let vm = cx.vm();
    match vm.get(error, key).map_err(|thrown| vm.take_failure(thrown)) {
        Ok(value) => Ok(Some(value)),
        Err(Ok(_)) => Ok(None),
        Err(Err(limit)) => Err(cx.stopped(limit)),
    }
}

fn read_text(cx: &mut Context, error: raw::Object, key: raw::Key) -> Result<Option<String>> {
    Ok(read_property(cx, error, key)?.and_then(|value| text(cx.vm(), value)))
}

/// The copies are outside the heap, and a chain of causes has dozens. So each may take only a small part of the limit.
fn text(vm: &mut Vm, value: raw::Value) -> Option<String> {
    let (string, most) = (value.as_raw_string()?.flatten(vm).ok()?, vm.heap.limit() / 256);
    Some(string.slice(vm, 0..string.len().min(most)).to_string())
}

/// The private name under which an error keeps the host's.
#[derive(Default, Trace, Saved)]
#[trace(name = "HostErrorKey")]
pub struct HostErrorKey(Option<raw::Symbol>);

impl State for HostErrorKey {}

fn host_error_key(vm: &mut Vm) -> raw::Key {
    let key = vm
        .state::<HostErrorKey>()
        .0
        .unwrap_or_else(|| raw::Symbol::unique(vm, None, raw::SymbolKind::Private));
    vm.state::<HostErrorKey>().0 = Some(key);
    key.into()
}

impl fmt::Display for Exception {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.name().is_empty() || self.message().is_empty() { "" } else { ": " };
        write!(out, "{}{separator}{}", self.name(), self.message())?;
        if out.alternate() {
            self.0.location.iter().try_for_each(|location| write!(out, "\n    at {location}"))?;
            self.frames().iter().try_for_each(|frame| write!(out, "\n    at {frame}"))?;
        }
        Ok(())
    }
}

/// This is what `unwrap` and a failed `main` show.
impl fmt::Debug for Exception {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self:#}")
    }
}

impl StdError for Exception {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.cause().map(|cause| cause as &dyn StdError).or_else(|| self.host_error()?.source())
    }
}
