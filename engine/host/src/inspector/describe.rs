//! Values as `Runtime.RemoteObject`s. No getter or Proxy trap runs for any of this.

use super::client::Client;
use super::objects::Held;
use super::protocol::{Json, json, without_nulls};
use super::session::Session;
use crate::debugging::pristine;
use crate::inspect::names::{class_name, text_field};
use cairn::{Context, Error, Exception, Object, ObjectKind as Kind, Result, Value};

/// How much of an object is sent along with its id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Plain,
    Preview,
    /// Previews of its rows too, for `console.table`.
    Table,
    /// All of it as JSON, and no id.
    Json,
}

/// Describes values for one client, and keeps the objects in one of its groups.
pub struct Viewer<'a> {
    pub cx: &'a mut Context,
    pub session: &'a Session,
    pub client: &'a Client,
    pub group: &'a str,
}

/// What the protocol says of any value.
pub struct Summary {
    pub kind: &'static str,
    pub subtype: Option<&'static str>,
    pub class: Option<String>,
    pub description: String,
}

impl Viewer<'_> {
    pub fn remote(&mut self, value: &Value, detail: Detail) -> Result<Json> {
        let Summary { kind, subtype, class, description } = summarise(self.cx, value)?;
        let mut remote = without_nulls(json!({ "type": kind, "subtype": subtype }));
        match (kind, &*description) {
            ("undefined", _) => return Ok(remote),
            ("string", _) => return Ok(with(remote, "value", description)),
            ("boolean", _) => return Ok(with(remote, "value", value.as_bool())),
            ("object", _) if value.is_null() => return Ok(with(remote, "value", Json::Null)),
            ("bigint", _) | ("number", "NaN" | "Infinity" | "-Infinity" | "-0") => {
                remote["unserializableValue"] = description.clone().into();
            }
            ("number", digits) => {
                remote["value"] =
                    digits.parse::<i64>().map_or(value.as_number().into(), Json::from);
            }
            _ if detail == Detail::Json => {
                return Ok(with(remote, "value", as_json(self.cx, value)?));
            }
            _ => remote["objectId"] = self.keep(Held::Value(value.clone())).into(),
        }
        (remote["className"], remote["description"]) = (class.into(), description.into());
        if kind == "object" && detail != Detail::Plain {
            remote["preview"] = super::preview::preview(self.cx, value, detail == Detail::Table)?;
        }
        Ok(without_nulls(remote))
    }

    /// The object of a `Debugger.Scope`.
    pub fn scope(&mut self, held: Held) -> Result<Json> {
        if let Held::Value(object) = &held {
            return self.remote(object, Detail::Plain);
        }
        let id = self.keep(held);
        Ok(
            json!({ "type": "object", "className": "Object", "description": "Object", "objectId": id }),
        )
    }

    /// A `Runtime.ExceptionDetails`.
    pub fn exception(&mut self, exception: &Exception) -> Result<Json> {
        let thrown = match exception.value() {
            Some(value) => self.remote(value, Detail::Preview)?,
            None => json!({ "type": "string", "value": exception.to_string() }),
        };
        Ok(self.session.exception_details(exception, thrown))
    }

    fn keep(&self, held: Held) -> String {
        self.client.objects.lock().add(held, self.group)
    }
}

fn with(mut object: Json, key: &str, value: impl Into<Json>) -> Json {
    object[key] = value.into();
    object
}

/// A function or a symbol has no JSON, and is an empty object.
fn as_json(cx: &mut Context, value: &Value) -> Result<Json> {
    if value.type_of(cx)? != "object" {
        return Ok(json!({}));
    }
    serde_json::from_str(&value.to_json(cx)?).map_err(Error::host)
}

pub fn summarise(cx: &mut Context, value: &Value) -> Result<Summary> {
    let kind = value.type_of(cx)?;
    if let Some(object) = value.as_object() {
        return summarise_object(cx, &object, kind);
    }
    let is_minus_zero = value.as_number().is_some_and(|it| it == 0.0 && it.is_sign_negative());
    let text = if is_minus_zero { "-0".into() } else { value.to_text(cx)? };
    let description = if kind == "bigint" { text + "n" } else { text };
    Ok(Summary { kind, subtype: value.is_null().then_some("null"), class: None, description })
}

fn summarise_object(cx: &mut Context, object: &Object, kind: &'static str) -> Result<Summary> {
    let class = class_name(cx, object)?;
    let sized = |subtype, size: usize| (Some(subtype), format!("{class}({size})"));
    let named = |subtype| (Some(subtype), class.clone());
    let printed_as =
        |cx: &mut Context, class| pristine::method(cx, class, "toString")?.call_on(cx, object, ());
    let (subtype, description) = match object.kind(cx)? {
        Kind::Array(length) if class == "Object" => (Some("array"), format!("Array({length})")),
        Kind::Array(length) => sized("array", length),
        Kind::TypedArray(length) => sized("typedarray", length),
        Kind::Map(size) => sized("map", size),
        Kind::Set(size) => sized("set", size),
        Kind::Buffer(length) => sized("arraybuffer", length.unwrap_or(0)),
        Kind::Promise(_) => named("promise"),
        Kind::CollectionIterator { .. } => named("iterator"),
        Kind::Other("WeakMap") => named("weakmap"),
        Kind::Other("WeakSet") => named("weakset"),
        Kind::Other("DataView") => named("dataview"),
        Kind::Other("Generator") => named("generator"),
        Kind::Other("Error") => (Some("error"), describe_error(cx, object, &class)?),
        Kind::Function { .. } => (None, printed_as(cx, "Function")?),
        Kind::Date { .. } => (Some("date"), printed_as(cx, "Date")?),
        Kind::RegExp { source, flags, .. } => {
            (Some("regexp"), format!("/{}/{flags}", source.to_text(cx)?))
        }
        Kind::Proxy(target) => {
            let target = target.map(|target| class_name(cx, &target)).transpose()?;
            (Some("proxy"), target.map_or("Proxy".into(), |class| format!("Proxy({class})")))
        }
        _ => (None, class.clone()),
    };
    Ok(Summary { kind, subtype, class: Some(class), description })
}

/// Its stack, or else its class and its message.
fn describe_error(cx: &mut Context, error: &Object, class: &str) -> Result<String> {
    if let Some(stack) = text_field(cx, error, "stack")?.filter(|stack| !stack.is_empty()) {
        return Ok(stack);
    }
    let message = text_field(cx, error, "message")?.filter(|message| !message.is_empty());
    Ok(message.map_or_else(|| class.into(), |message| format!("{class}: {message}")))
}
