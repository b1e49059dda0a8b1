//! What an object holds that no script can list.

use crate::api::{Context, Location, Object, Result, Value};

/// Where a function starts. `None` for a built-in, a host function and any other object.
pub fn function_location(cx: &mut Context, function: &Object) -> Result<Option<Location>> {
    let code = function.raw(cx)?.as_function().map(|function| function.code());
    let code = code.as_ref().filter(|code| !code.is_hosted());
    let place = code.and_then(|code| code.tables().zip(code.info()));
    Ok(place.map(|(tables, info)| Location::new(tables.source().clone(), info.range.start)))
}

/// An object's private fields, named like `#size`, and what a Proxy or a bound function is made of, named like
/// `[[Handler]]`. [`Object::kind`] gives the contents of other kinds of object.
pub fn internal_slots(cx: &mut Context, object: &Object) -> Result<Vec<(String, Value)>> {
    let (object, mut slots) = (object.raw(cx)?, Vec::new());
    if let Some([target, handler]) = object.as_proxy().and_then(|proxy| proxy.parts.get()) {
        slots
            .extend([("[[Handler]]".into(), handler.into()), ("[[Target]]".into(), target.into())]);
    } else if let Some(bound) = object.as_bound() {
        let arguments = Vec::from_iter(bound.arguments.iter().flat_map(|list| list.dense_values()));
        slots.extend([
            ("[[TargetFunction]]".into(), bound.target.into()),
            ("[[BoundThis]]".into(), bound.this),
            ("[[BoundArgs]]".into(), cx.vm().new_array(&arguments).into()),
        ]);
    }
    for (slot, key, _) in object.shape().entries().filter(|entry| entry.1.is_private()) {
        let name =
            key.as_symbol().and_then(|symbol| symbol.description).map(|name| name.to_string());
        let value = object.slot(slot).present().filter(|value| !value.is_internal());
        slots.extend(name.filter(|name| name.starts_with('#')).zip(value));
    }
    Ok(slots.into_iter().map(|(name, value)| (name, cx.root(value))).collect())
}
