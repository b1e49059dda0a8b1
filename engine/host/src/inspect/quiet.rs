//! Looking at properties without running a getter or a Proxy's trap.

use cairn::{Context, Error, IntoJs, Object, ObjectKind, PropertyValue, Result, Value};

/// What a property or a variable holds.
#[derive(Clone)]
pub enum Held {
    Value(Value),
    Accessor {
        has_getter: bool,
        has_setter: bool,
    },
    /// Its declaration has not run yet.
    Uninitialized,
}

fn is_proxy(cx: &mut Context, object: &Object) -> Result<bool> {
    Ok(matches!(object.kind(cx)?, ObjectKind::Proxy(_)))
}

/// A Proxy has none.
pub fn prototype(cx: &mut Context, object: &Object) -> Result<Option<Object>> {
    if is_proxy(cx, object)? { Ok(None) } else { object.prototype(cx) }
}

/// With whether it is enumerable. A Proxy has none.
pub fn own_property(
    cx: &mut Context,
    object: &Object,
    key: impl IntoJs,
) -> Result<Option<(Held, bool)>> {
    if is_proxy(cx, object)? {
        return Ok(None);
    }
    let property = match object.own_property(cx, key) {
        // A module's export, before its declaration. Or an error's `stack`, if `Error.prepareStackTrace` throws.
        Err(Error::Exception(_)) => {
            let is_export = matches!(object.kind(cx)?, ObjectKind::Namespace);
            return Ok(Some((Held::Uninitialized, is_export)));
        }
        property => property?,
    };
    Ok(property.map(|property| match property.holds {
        PropertyValue::Data { value, .. } => (Held::Value(value), property.is_enumerable),
        PropertyValue::Accessor { getter, setter } => {
            let held =
                Held::Accessor { has_getter: getter.is_some(), has_setter: setter.is_some() };
            (held, property.is_enumerable)
        }
    }))
}

/// The own keys that are not indices, each with whether it is enumerable.
pub fn named_keys(cx: &mut Context, object: &Object) -> Result<Vec<(Value, bool)>> {
    let keys = object.named_keys(cx)?;
    let mut listed = Vec::with_capacity(keys.len());
    for key in keys {
        cx.check_limits()?;
        listed.extend(own_property(cx, object, &key)?.map(|property| (key, property.1)));
    }
    Ok(listed)
}

/// The value of an own or inherited data property.
pub fn peek(cx: &mut Context, object: &Object, key: impl IntoJs) -> Result<Option<Value>> {
    let (key, mut holder) = (key.into_js(cx)?, Some(object.clone()));
    while let Some(object) = holder {
        cx.check_limits()?;
        match own_property(cx, &object, &key)? {
            Some((Held::Value(value), _)) => return Ok(Some(value)),
            Some(_) => break,
            None => holder = prototype(cx, &object)?,
        }
    }
    Ok(None)
}
