//! `print` and `$262`.

use cairn::{Buffer, Context, Object, Realm, Result, Value};
use std::sync::mpsc::Sender;

/// Defines both in the current realm, and returns `$262`.
pub fn install(cx: &mut Context, printed: Sender<String>) -> Result<Object> {
    // In a group, a new realm's functions can be bound to those of a restoring engine's first.
    cx.in_group("$262", |cx| define(cx, printed))
}

fn define(cx: &mut Context, printed: Sender<String>) -> Result<Object> {
    let sender = printed.clone();
    cx.set_function("print", move |cx, value: Value| {
        value.to_text(cx).map(|text| drop(sender.send(text)))
    })?;

    let (host, global) = (Object::new(cx), cx.globals());
    host.set(cx, "global", &global)?;
    host.set_function(cx, "createRealm", move |cx, ()| {
        Realm::new(cx).enter(cx, |cx| install(cx, printed.clone()))
    })?;
    host.set_function(cx, "detachArrayBuffer", |cx, buffer: Buffer| buffer.detach(cx))?;
    host.set_function(cx, "evalScript", |cx, source: String| cx.eval::<Value>(&source))?;
    host.set_function(cx, "gc", |cx, ()| cx.collect_garbage())?;
    global.define_hidden(cx, "$262", &host)?;
    Ok(host)
}
