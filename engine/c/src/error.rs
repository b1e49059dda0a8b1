//! The pending exception, how it passes between C and the engine, and errors.
//!
//! What the engine treats as a termination is, for C, an `InternalError` that no script can catch.

use crate::context::Context;
use crate::function::{Invocation, define_hidden};
use crate::pointer::CText;
use crate::string::new_string;
use crate::value::{JSValue, tag};
use cairn::foreign::{Failure, Machine, Outcome, Ref, Thrown};
use cairn::{CallSite, Location};
use std::ffi::c_int;
use std::fmt::{Display, Write};

/// The name of a function at which traces end.
pub const BARRIER: &str = "<backtrace barrier>";

/// In the order of the header's `CairnErrorKind`, which goes on with `InternalError`.
const PROTOTYPES: [&str; 5] = [
    "Error.prototype",
    "RangeError.prototype",
    "ReferenceError.prototype",
    "SyntaxError.prototype",
    "TypeError.prototype",
];

/// A `stack` as QuickJS lays it out: the calls alone, each on a line of its own.
pub fn format_stack(origin: Option<&Location>, calls: &[CallSite]) -> String {
    let mut text = origin.map(|origin| format!("    at {origin}\n")).unwrap_or_default();
    for call in calls.iter().take_while(|call| call.function_name() != BARRIER) {
        let is_top_level = call.function_location().is_some_and(|it| *it == it.script_start());
        let name = match call.function_name() {
            "" if is_top_level => "<eval>",
            "" => "<anonymous>",
            name => name,
        };
        let place: &dyn Display = call.location().map_or(&"native", |location| location);
        _ = writeln!(text, "    at {name} ({place})");
    }
    text
}

impl Context {
    /// Makes the engine's failure the pending exception.
    #[cold]
    #[inline(never)]
    pub fn fail(&self, machine: &mut Machine, thrown: Thrown) {
        let exception = match machine.take_failure(thrown) {
            Failure::Exception(exception) => Ok(exception),
            Failure::Stopped => self.internal_error(machine, b"interrupted"),
            Failure::OutOfMemory => {
                // A conversion keeps all that exists while it runs a script, and reading this error may be the next thing.
                self.runtime.collect(machine);
                self.internal_error(machine, b"out of memory")
            }
        };
        let exception = exception.unwrap_or_else(|thrown| {
            machine.take_failure(thrown);
            Ref::NULL
        });
        self.runtime.set_exception(self.give(exception));
    }

    /// Makes the pending exception the engine's failure.
    #[cold]
    #[inline(never)]
    pub fn rethrow(&self, machine: &mut Machine) -> Thrown {
        match self.runtime.exception.replace(JSValue::UNINITIALIZED) {
            JSValue { tag: tag::UNINITIALIZED, .. } => {
                machine.type_error("A C function has failed, but has thrown nothing")
            }
            exception => machine.throw(*self.consume(exception)),
        }
    }

    /// An argument that may be the result of an earlier call, whose failure is then passed on.
    #[inline(always)]
    pub fn operand(&self, machine: &mut Machine, value: JSValue) -> Outcome<Ref> {
        if value.is_exception() { Err(self.rethrow(machine)) } else { Ok(value.get()) }
    }

    /// What a function of C's has returned. Nothing keeps it alive any more.
    #[inline(always)]
    pub fn result(&self, machine: &mut Machine, value: JSValue) -> Outcome<Ref> {
        match value.tag {
            tag::INT => Ok(value.get()),
            tag::EXCEPTION => Err(self.rethrow(machine)),
            _ => Ok(*self.consume(value)),
        }
    }

    /// The same for one that returns true, false or -1.
    pub fn status(&self, machine: &mut Machine, status: c_int) -> Outcome<bool> {
        if status < 0 { Err(self.rethrow(machine)) } else { Ok(status > 0) }
    }

    pub fn new_error(
        &self,
        machine: &mut Machine,
        prototype: &'static str,
        message: impl AsRef<[u8]>,
    ) -> Outcome<Ref> {
        let (prototype, message) =
            (self.builtin(machine, prototype), new_string(machine, message)?);
        machine.new_error(prototype, Some(message))
    }

    fn internal_error(&self, machine: &mut Machine, message: &[u8]) -> Outcome<Ref> {
        let (prototype, message) =
            (self.internal_prototype(machine)?, new_string(machine, message)?);
        let error = machine.new_error(prototype, Some(message))?;
        machine.set_fatal(error, true);
        Ok(error)
    }

    /// `InternalError.prototype`, which has its `constructor`.
    pub fn internal_prototype(&self, machine: &mut Machine) -> Outcome<Ref> {
        self.memo("InternalError.prototype", || {
            let [base, parent] =
                ["Error", "Error.prototype"].map(|path| self.builtin(machine, path));
            let prototype = machine.new_object_from(parent);
            self.new_constructor(
                machine,
                Some(base),
                ("InternalError", 1),
                construct_internal,
                prototype,
            )?;
            let (name, message) = (new_string(machine, "InternalError")?, new_string(machine, "")?);
            define_hidden(machine, prototype, "name", name)?;
            define_hidden(machine, prototype, "message", message)?;
            Ok(prototype)
        })
    }
}

/// One that a script makes can be caught like any other.
fn construct_internal(
    context: &Context,
    machine: &mut Machine,
    call: Invocation<'_>,
) -> Outcome<Ref> {
    let error = context.builtin(machine, "Error");
    let new_target = if call.is_construct { call.this } else { call.callee };
    machine.construct(error, new_target, call.arguments)
}

#[unsafe(no_mangle)]
extern "C" fn JS_Throw(context: &Context, exception: JSValue) -> JSValue {
    if !exception.is_exception() {
        context.runtime.set_exception(exception);
    }
    JSValue::EXCEPTION
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetException(context: &Context) -> JSValue {
    context.runtime.exception.replace(JSValue::UNINITIALIZED)
}

#[unsafe(no_mangle)]
extern "C" fn JS_HasException(context: &Context) -> bool {
    context.runtime.exception.get().tag != tag::UNINITIALIZED
}

#[unsafe(no_mangle)]
extern "C" fn JS_IsUncatchableError(value: JSValue) -> bool {
    value.object().is_some_and(Ref::is_fatal)
}

fn set_fatal(context: &Context, error: JSValue, is_fatal: bool) {
    context.runtime.with_machine(|machine| machine.set_fatal(error.get(), is_fatal));
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetUncatchableError(context: &Context, error: JSValue) {
    set_fatal(context, error, true);
}

#[unsafe(no_mangle)]
extern "C" fn JS_ClearUncatchableError(context: &Context, error: JSValue) {
    set_fatal(context, error, false);
}

#[unsafe(no_mangle)]
extern "C" fn JS_ResetUncatchableError(context: &Context) {
    set_fatal(context, context.runtime.exception.get(), false);
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewError(context: &Context) -> JSValue {
    context.produce(|machine| {
        let prototype = context.builtin(machine, "Error.prototype");
        machine.new_error(prototype, None)
    })
}

/// For `JS_NewTypeError` and its kin, which the header defines because they take a format.
#[unsafe(no_mangle)]
extern "C" fn cairn_new_error(context: &Context, kind: c_int, message: CText<'_>) -> JSValue {
    context.produce(|machine| match PROTOTYPES.get(kind as usize) {
        Some(prototype) => context.new_error(machine, prototype, message.bytes()),
        None => context.internal_error(machine, message.bytes()),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_ThrowOutOfMemory(context: &Context) -> JSValue {
    context.enter_at_once(|machine| {
        let error = context.internal_error(machine, b"out of memory")?;
        Err(machine.throw(error))
    })
}
