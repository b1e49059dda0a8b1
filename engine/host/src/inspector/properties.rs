//! `Runtime.getProperties`, by which a client opens an object or a scope.

use super::describe::{Detail, Viewer};
use super::objects::{Held, Variables, new_record};
use super::preview::has_keys;
use super::protocol::{Call, Json, Reply, json, without_nulls};
use crate::inspect::quiet;
use cairn::{
    Array, Context, Error, Function, IntoJs, Object, ObjectKind as Kind, Property, PropertyValue,
    Result, Value, debug,
};
use std::collections::HashSet;

/// Which of an object's properties are wanted.
struct Filter {
    is_own_only: bool,
    is_accessors_only: bool,
    is_named_only: bool,
}

pub fn get_properties(call: &mut Call) -> Reply {
    let id: String = call.get("objectId")?;
    let (held, group) = call.client.objects.lock().get(&id)?;
    let detail = if call.flag("generatePreview")? { Detail::Preview } else { Detail::Plain };
    let filter = Filter {
        is_own_only: call.flag("ownProperties")?,
        is_accessors_only: call.flag("accessorPropertiesOnly")?,
        is_named_only: call.flag("nonIndexedPropertiesOnly")?,
    };
    let viewer =
        &mut Viewer { cx: call.cx, session: call.session, client: call.client, group: &group };
    let object = match held {
        Held::Value(value) => value.as_object().ok_or("Value with given id is not an object")?,
        Held::Variables(_) if filter.is_accessors_only => return Ok(json!({ "result": [] })),
        Held::Variables(scope) => {
            return Ok(json!({ "result": variables(viewer, &scope, detail)? }));
        }
    };
    let mut reply = json!({});
    reply["result"] = properties(viewer, &object, &filter, detail)?.into();
    if !filter.is_accessors_only {
        let all = hidden_properties(viewer, &object, detail)?.into_iter();
        let is_private = |it: &Json| it["name"].as_str().is_some_and(|name| name.starts_with('#'));
        let (private, internal): (Vec<_>, Vec<_>) = all.partition(is_private);
        for (key, list) in [("privateProperties", private), ("internalProperties", internal)] {
            reply[key] = Some(list).filter(|list| !list.is_empty()).into();
        }
    }
    Ok(reply)
}

/// One whose declaration has not run has no value.
fn variables(viewer: &mut Viewer, scope: &Variables, detail: Detail) -> Result<Vec<Json>> {
    let variables = scope.read(viewer.cx)?;
    let describe = |variable: &debug::Variable| {
        Ok(without_nulls(json!({
            "name": variable.name(),
            "value": variable.value().map(|value| viewer.remote(value, detail)).transpose()?,
            "writable": true,
            "configurable": true,
            "enumerable": true,
            "isOwn": true,
        })))
    };
    variables.iter().map(describe).collect()
}

fn properties(
    viewer: &mut Viewer,
    object: &Object,
    filter: &Filter,
    detail: Detail,
) -> Result<Vec<Json>> {
    let (mut listed, mut seen) = (Vec::new(), HashSet::new());
    let (mut holder, mut is_own) = (Some(object.clone()), true);
    while let Some(object) = holder {
        let skips_elements = filter.is_named_only
            || filter.is_accessors_only && matches!(object.kind(viewer.cx)?, Kind::TypedArray(_));
        let indices = object.indices(viewer.cx, if skips_elements { 0 } else { usize::MAX })?;
        for key in indices.into_iter().map(Value::from).chain(object.named_keys(viewer.cx)?) {
            let (name, is_symbol) = (key.to_text(viewer.cx)?, key.type_of(viewer.cx)? == "symbol");
            if !filter.is_own_only && !is_symbol && !seen.insert(name.clone()) {
                continue;
            }
            let property = match object.own_property(viewer.cx, &key) {
                // A module's export, before its declaration has run.
                Err(Error::Exception(_)) => Some(Property::new(Value::UNDEFINED)),
                property => property?,
            };
            let is_data = |it: &Property| matches!(it.holds, PropertyValue::Data { .. });
            if let Some(property) = property.filter(|it| !(filter.is_accessors_only && is_data(it)))
            {
                let mut entry = descriptor(viewer, property, detail)?;
                (entry["name"], entry["isOwn"]) = (name.into(), is_own.into());
                if is_symbol {
                    entry["symbol"] = viewer.remote(&key, Detail::Plain)?;
                }
                listed.push(entry);
            }
        }
        holder = quiet::prototype(viewer.cx, &object)?.filter(|_| !filter.is_own_only);
        is_own = false;
    }
    Ok(listed)
}

/// A `Runtime.PropertyDescriptor`, but for its name.
fn descriptor(viewer: &mut Viewer, property: Property, detail: Detail) -> Result<Json> {
    let mut entry =
        json!({ "configurable": property.is_configurable, "enumerable": property.is_enumerable });
    match property.holds {
        PropertyValue::Data { value, is_writable } => {
            (entry["value"], entry["writable"]) =
                (viewer.remote(&value, detail)?, is_writable.into());
        }
        PropertyValue::Accessor { getter, setter } => {
            let mut remote = |function: Option<Function>| {
                viewer.remote(&function.map(Value::from).unwrap_or_default(), Detail::Plain)
            };
            (entry["get"], entry["set"]) = (remote(getter)?, remote(setter)?);
        }
    }
    Ok(entry)
}

/// Private fields such as `#size`, and internal slots such as `[[PromiseState]]`.
pub fn internal_slots(cx: &mut Context, object: &Object) -> Result<Vec<(String, Value)>> {
    let mut slots = debug::internal_slots(cx, object)?;
    match object.kind(cx)? {
        Kind::Boxed(value) => slots.push(("[[PrimitiveValue]]".into(), value)),
        Kind::WeakRef(target) => slots.push(("[[WeakRefTarget]]".into(), target)),
        Kind::Promise(outcome) => {
            let (state, result) = match outcome {
                None => ("pending", Value::UNDEFINED),
                Some(Ok(value)) => ("fulfilled", value),
                Some(Err(reason)) => ("rejected", reason),
            };
            slots.push(("[[PromiseState]]".into(), state.into_js(cx)?));
            slots.push(("[[PromiseResult]]".into(), result));
        }
        _ => {}
    }
    Ok(slots)
}

/// The [`internal_slots`], a collection's entries, the prototype, and where a function is.
fn hidden_properties(viewer: &mut Viewer, object: &Object, detail: Detail) -> Result<Vec<Json>> {
    let (mut slots, kind) = (internal_slots(viewer.cx, object)?, object.kind(viewer.cx)?);
    if matches!(kind, Kind::Map(_) | Kind::Set(_) | Kind::CollectionIterator { .. }) {
        slots.push(("[[Entries]]".into(), entries(viewer.cx, object, has_keys(&kind))?.into()));
    }
    slots
        .extend(quiet::prototype(viewer.cx, object)?.map(|it| ("[[Prototype]]".into(), it.into())));
    let mut listed = Vec::new();
    for (name, value) in slots {
        let detail = if name == "[[Prototype]]" { Detail::Plain } else { detail };
        listed.push(json!({ "name": name, "value": viewer.remote(&value, detail)? }));
    }
    if let Some(start) = debug::function_location(viewer.cx, object)?
        && let Some(location) = viewer.session.location(&start)
    {
        let value =
            json!({ "type": "object", "value": location, "description": start.to_string() });
        listed.push(json!({ "name": "[[FunctionLocation]]", "value": value }));
    }
    Ok(listed)
}

/// A list of objects, each with a `value` and perhaps a `key`.
fn entries(cx: &mut Context, collection: &Object, has_keys: bool) -> Result<Array> {
    let list = Array::new(cx);
    list.set_prototype(cx, None)?;
    for [key, value] in collection.collection_entries(cx, usize::MAX)? {
        let entry = new_record(cx)?;
        if has_keys {
            entry.set(cx, "key", key)?;
        }
        entry.set(cx, "value", value)?;
        list.push(cx, entry)?;
    }
    Ok(list)
}
