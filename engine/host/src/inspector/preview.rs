//! The first few properties of an object, which a client shows before the object is opened.

use super::describe::{Summary, summarise};
use super::properties::internal_slots;
use super::protocol::{Json, json, without_nulls};
use crate::inspect::quiet::{self, Held};
use cairn::{Context, ObjectKind as Kind, Result, Value};

/// A text in a preview is cut at this many characters.
const MAX_TEXT: usize = 100;

/// How much of an object a preview has.
#[derive(Clone, Copy)]
struct Size {
    /// Also the number of a collection's entries.
    names: usize,
    elements: usize,
    /// The size of the previews of its values, if they have any.
    inner: Option<&'static Size>,
}

const USUAL: Size = Size { names: 5, elements: 100, inner: None };
const ROW: Size = Size { names: 100, elements: 100, inner: None };
const TABLE: Size = Size { names: 1000, elements: 1000, inner: Some(&ROW) };

/// A `Runtime.ObjectPreview`.
pub fn preview(cx: &mut Context, value: &Value, is_table: bool) -> Result<Json> {
    let size = if is_table { TABLE } else { USUAL };
    let mut preview = properties(cx, value, size)?;
    let Some(object) = value.as_object() else { return Ok(preview) };
    let entries = object.collection_entries(cx, size.names + 1)?;
    if entries.len() > size.names {
        preview["overflow"] = true.into();
    }
    let has_keys = has_keys(&object.kind(cx)?);
    let entries = entries.iter().take(size.names).map(|[key, value]| {
        let key = has_keys.then(|| properties(cx, key, USUAL)).transpose()?;
        Ok(without_nulls(json!({ "key": key, "value": properties(cx, value, USUAL)? })))
    });
    let entries = entries.collect::<Result<Vec<_>>>()?;
    if !entries.is_empty() {
        preview["entries"] = entries.into();
    }
    Ok(preview)
}

/// Whether a collection's entries are pairs.
pub fn has_keys(kind: &Kind) -> bool {
    matches!(kind, Kind::Map(_) | Kind::CollectionIterator { has_pairs: true, .. })
}

/// A preview without entries.
fn properties(cx: &mut Context, value: &Value, size: Size) -> Result<Json> {
    let Summary { kind, subtype, description, .. } = summarise(cx, value)?;
    let (mut listed, mut overflows) = (Vec::new(), false);
    if let Some(mut object) = value.as_object().filter(|_| kind == "object") {
        while let Kind::Proxy(Some(target)) = object.kind(cx)? {
            object = target;
        }
        let (indices, mut named) = (object.indices(cx, size.elements + 1)?, Vec::new());
        for &index in indices.iter().take(size.elements) {
            let found = quiet::own_property(cx, &object, index)?;
            listed.extend(found.map(|(held, _)| (index.to_string(), held)));
        }
        let is_error = subtype == Some("error");
        for key in object.named_keys(cx)? {
            if named.len() > size.names {
                break;
            }
            let found = quiet::own_property(cx, &object, &key)?;
            if let Some((held, _)) = found.filter(|&(_, is_enumerable)| is_enumerable || is_error) {
                named.push((key.to_text(cx)?, held));
            }
        }
        let slots = internal_slots(cx, &object)?.into_iter();
        named.splice(..0, slots.map(|(name, value)| (name, Held::Value(value))));
        overflows = indices.len() > size.elements || named.len() > size.names;
        listed.extend(named.into_iter().take(size.names));
    }
    let listed = listed.iter().map(|(name, held)| property(cx, name, held, size.inner));
    Ok(without_nulls(json!({
        "type": kind,
        "subtype": subtype,
        "description": if kind == "string" { shorten(description) } else { description },
        "overflow": overflows,
        "properties": listed.collect::<Result<Vec<_>>>()?,
    })))
}

/// A `Runtime.PropertyPreview`.
fn property(cx: &mut Context, name: &str, held: &Held, inner: Option<&Size>) -> Result<Json> {
    let value = match held {
        // A long string is not copied whole only to be cut.
        Held::Value(value) if let Some(text) = value.as_string() => {
            &text.slice(cx, 0..2 * MAX_TEXT + 1)?.into()
        }
        Held::Value(value) => value,
        Held::Accessor { .. } => return Ok(json!({ "name": name, "type": "accessor" })),
        Held::Uninitialized => &Value::UNDEFINED,
    };
    let Summary { kind, subtype, description, .. } = summarise(cx, value)?;
    let inner = inner.filter(|_| kind == "object" && !value.is_null());
    Ok(without_nulls(json!({
        "name": name,
        "type": kind,
        "subtype": subtype,
        "value": if kind == "function" { String::new() } else { shorten(description) },
        "valuePreview": inner.map(|&size| properties(cx, value, size)).transpose()?,
    })))
}

fn shorten(text: String) -> String {
    match text.char_indices().nth(MAX_TEXT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
