//! The web's globals that quickjs-ng has: `DOMException`, `atob`, `btoa` and `performance`.

use crate::atom::key_of;
use crate::context::Context;
use crate::function::{Invocation, Native, define_hidden};
use crate::pointer::CText;
use crate::property::{accessor_property, data_property, flag};
use crate::string::{bytes_of, new_string};
use crate::value::JSValue;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use cairn::foreign::{Key, Machine, Outcome, Ref, Text, Thrown};
use std::ffi::c_int;
use std::sync::LazyLock;
use std::time::Instant;

/// The constant for each old code, from 1 on, and the name of the error that has it.
/// <https://webidl.spec.whatwg.org/#dfn-error-names-table>
const CODES: [(&str, Option<&str>); 25] = [
    ("INDEX_SIZE_ERR", Some("IndexSizeError")),
    ("DOMSTRING_SIZE_ERR", None),
    ("HIERARCHY_REQUEST_ERR", Some("HierarchyRequestError")),
    ("WRONG_DOCUMENT_ERR", Some("WrongDocumentError")),
    ("INVALID_CHARACTER_ERR", Some("InvalidCharacterError")),
    ("NO_DATA_ALLOWED_ERR", None),
    ("NO_MODIFICATION_ALLOWED_ERR", Some("NoModificationAllowedError")),
    ("NOT_FOUND_ERR", Some("NotFoundError")),
    ("NOT_SUPPORTED_ERR", Some("NotSupportedError")),
    ("INUSE_ATTRIBUTE_ERR", Some("InUseAttributeError")),
    ("INVALID_STATE_ERR", Some("InvalidStateError")),
    ("SYNTAX_ERR", Some("SyntaxError")),
    ("INVALID_MODIFICATION_ERR", Some("InvalidModificationError")),
    ("NAMESPACE_ERR", Some("NamespaceError")),
    ("INVALID_ACCESS_ERR", Some("InvalidAccessError")),
    ("VALIDATION_ERR", None),
    ("TYPE_MISMATCH_ERR", Some("TypeMismatchError")),
    ("SECURITY_ERR", Some("SecurityError")),
    ("NETWORK_ERR", Some("NetworkError")),
    ("ABORT_ERR", Some("AbortError")),
    ("URL_MISMATCH_ERR", Some("URLMismatchError")),
    ("QUOTA_EXCEEDED_ERR", Some("QuotaExceededError")),
    ("TIMEOUT_ERR", Some("TimeoutError")),
    ("INVALID_NODE_TYPE_ERR", Some("InvalidNodeTypeError")),
    ("DATA_CLONE_ERR", Some("DataCloneError")),
];

const NAME: &str = "the name of a DOMException";
const MESSAGE: &str = "the message of a DOMException";

const GETTERS: [(&str, Native); 3] = [
    ("name", |context, machine, call| context.field(machine, call.this, NAME)),
    ("message", |context, machine, call| context.field(machine, call.this, MESSAGE)),
    ("code", |context, machine, call| {
        let name =
            context.field(machine, call.this, NAME).and_then(|name| bytes_of(machine, name))?;
        let position = CODES.iter().position(|code| code.1.is_some_and(|it| it.as_bytes() == name));
        Ok(position.map_or(0, |position| position as i32 + 1).into())
    }),
];

/// It decodes text from which the padding has been taken off.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone),
);

impl Context {
    fn field_key(&self, machine: &mut Machine, field: &'static str) -> Outcome<Key> {
        self.memo(field, || Ok(machine.new_private_symbol(field)))
            .and_then(|symbol| machine.key(symbol))
    }

    fn field(&self, machine: &mut Machine, exception: Ref, field: &'static str) -> Outcome<Ref> {
        let key = self.field_key(machine, field)?;
        let value = if exception.is_object() {
            machine.get(exception, key, exception)?
        } else {
            Ref::UNDEFINED
        };
        if value == Ref::UNDEFINED {
            Err(machine.type_error("DOMException object expected"))
        } else {
            Ok(value)
        }
    }

    fn set_fields(
        &self,
        machine: &mut Machine,
        error: Ref,
        name: &[u8],
        message: &[u8],
    ) -> Outcome<Ref> {
        for (field, text) in [(NAME, name), (MESSAGE, message)] {
            let (key, text) = (self.field_key(machine, field)?, new_string(machine, text)?);
            machine.set(error, key, text, error, true)?;
        }
        Ok(error)
    }

    fn dom_exception_class(&self, machine: &mut Machine) -> Outcome<Ref> {
        self.memo("DOMException", || {
            let parent = self.builtin(machine, "Error.prototype");
            let prototype =
                self.memo("DOMException.prototype", || Ok(machine.new_object_from(parent)))?;
            let class =
                self.new_constructor(machine, None, ("DOMException", 0), construct, prototype)?;
            for (name, getter) in GETTERS {
                let getter = self.new_native(machine, (&format!("get {name}"), 0), getter, &[])?;
                let (key, flags) = (key_of(machine, name)?, flag::CONFIGURABLE | flag::ENUMERABLE);
                machine.define(
                    prototype,
                    key,
                    accessor_property(getter, Ref::UNDEFINED, flags),
                    true,
                )?;
            }
            let tag = self.builtin(machine, "Symbol.toStringTag");
            let (key, name) = (machine.key(tag)?, new_string(machine, "DOMException")?);
            machine.define(prototype, key, data_property(name, flag::CONFIGURABLE), true)?;
            for (code, (name, _)) in (1..).zip(CODES) {
                let (key, constant) =
                    (key_of(machine, name)?, data_property(Ref::from(code), flag::ENUMERABLE));
                machine.define(class, key, constant, true)?;
                machine.define(prototype, key, constant, true)?;
            }
            Ok(class)
        })
    }

    fn throw_dom_exception(&self, machine: &mut Machine, name: &[u8], message: &[u8]) -> Thrown {
        let mut make = || {
            self.dom_exception_class(machine)?;
            let prototype =
                self.memo("DOMException.prototype", || unreachable!("the class has made it"))?;
            machine
                .new_error(prototype, None)
                .and_then(|error| self.set_fields(machine, error, name, message))
        };
        make().map_or_else(|thrown| thrown, |error| machine.throw(error))
    }
}

/// <https://webidl.spec.whatwg.org/#dom-domexception-domexception>
fn construct(context: &Context, machine: &mut Machine, call: Invocation<'_>) -> Outcome<Ref> {
    if !call.is_construct {
        return Err(machine.type_error("Constructor DOMException requires 'new'"));
    }
    let mut text_or = |value, default: &str| match value {
        Ref::UNDEFINED => Ok(default.into()),
        _ => bytes_of(machine, value),
    };
    let [message, name] = call.first();
    let (message, name) = (text_or(message, "")?, text_or(name, "Error")?);
    let base = context.builtin(machine, "Error");
    let error = machine.construct(base, call.this, &[])?;
    context.set_fields(machine, error, &name, &message)
}

/// The argument's code units, or `None` if one is above 255.
fn latin1_argument(machine: &mut Machine, call: Invocation<'_>) -> Outcome<Option<Vec<u8>>> {
    Ok(match machine.text(call.first::<1>()[0])?.1 {
        Text::Latin1(units) => Some(units.into()),
        Text::Utf16(units) => units.iter().map(|&unit| u8::try_from(unit).ok()).collect(),
    })
}

fn latin1_result(context: &Context, machine: &mut Machine, units: Option<Vec<u8>>) -> Outcome<Ref> {
    let message = b"The string has a character that is not allowed there";
    let units = units
        .ok_or_else(|| context.throw_dom_exception(machine, b"InvalidCharacterError", message))?;
    machine.new_string(Text::Latin1(&units))
}

/// <https://infra.spec.whatwg.org/#forgiving-base64-decode>
fn atob(context: &Context, machine: &mut Machine, call: Invocation<'_>) -> Outcome<Ref> {
    let decoded = latin1_argument(machine, call)?.and_then(|mut text| {
        text.retain(|unit| !unit.is_ascii_whitespace());
        let unpadded = text.strip_suffix(b"==").or(text.strip_suffix(b"="));
        BASE64.decode(unpadded.filter(|_| text.len().is_multiple_of(4)).unwrap_or(&text)).ok()
    });
    latin1_result(context, machine, decoded)
}

fn btoa(context: &Context, machine: &mut Machine, call: Invocation<'_>) -> Outcome<Ref> {
    let encoded = latin1_argument(machine, call)?.map(|bytes| BASE64.encode(bytes).into());
    latin1_result(context, machine, encoded)
}

fn add_dom_exception(context: &Context, machine: &mut Machine) -> Outcome<()> {
    let class = context.dom_exception_class(machine)?;
    define_hidden(machine, context.global, "DOMException", class)
}

pub fn add_base64(context: &Context, machine: &mut Machine) -> Outcome<()> {
    for (name, native) in [("atob", atob as Native), ("btoa", btoa)] {
        let function = context.new_native(machine, (name, 1), native, &[])?;
        define_hidden(machine, context.global, name, function)?;
    }
    add_dom_exception(context, machine)
}

/// The time since the process first asked.
fn milliseconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64() * 1e3
}

pub fn add_performance(context: &Context, machine: &mut Machine) -> Outcome<()> {
    fn now(_: &Context, machine: &mut Machine, call: Invocation<'_>) -> Outcome<Ref> {
        Ok((milliseconds() - machine.number(call.data::<1>()[0])?).into())
    }
    let (performance, origin) = (machine.new_object(), milliseconds().into());
    let now = context.new_native(machine, ("now", 0), now, &[origin])?;
    let properties = [
        (performance, "now", data_property(now, flag::ENUMERABLE)),
        (performance, "timeOrigin", data_property(origin, flag::ENUMERABLE)),
        (context.global, "performance", data_property(performance, flag::ALL)),
    ];
    for (object, name, property) in properties {
        key_of(machine, name).and_then(|key| machine.define(object, key, property, true))?;
    }
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn JS_AddIntrinsicDOMException(context: &Context) -> c_int {
    context.enter(|machine| add_dom_exception(context, machine).map(|()| 0))
}

#[unsafe(no_mangle)]
extern "C" fn JS_AddIntrinsicAToB(context: &Context) -> c_int {
    context.enter(|machine| add_base64(context, machine).map(|()| 0))
}

#[unsafe(no_mangle)]
extern "C" fn JS_AddPerformance(context: &Context) -> c_int {
    context.enter(|machine| add_performance(context, machine).map(|()| 0))
}

/// For `JS_ThrowDOMException`, which the header defines because it takes a format.
#[unsafe(no_mangle)]
extern "C" fn cairn_throw_dom_exception(
    context: &Context,
    name: CText<'_>,
    message: CText<'_>,
) -> JSValue {
    context
        .enter(|machine| Err(context.throw_dom_exception(machine, name.bytes(), message.bytes())))
}
