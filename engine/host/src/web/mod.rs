//! The globals that browsers and servers share.
//!
//! Each script here is the body of a function, which is parsed and called when one of its globals is first used. It takes
//! `host`, which has the functions written in Rust; `load`, which gives what another script returns; and `idl`, which is
//! what `idl.js` returns.
//!
//! The engine's limits see all that the scripts do. So they hand long text to `host` in parts where they can, and a
//! function of `host` that needs the whole charges for it.

mod decoder;
mod encoding;
mod ports;
mod url;
mod workers;

use crate::saved::record;
use crate::tasks::{self, Timer};
use cairn::{
    Buffer, Class, CompileOptions, Context, Error, Function, Object, ObjectKind, Result, Value,
};
use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};

/// What the names of these scripts start with in a trace.
pub const SCHEME: &str = "cairn:";

/// That of the functions of `host`, in a snapshot.
pub const GROUP: &str = "cairn:web";

struct Part {
    name: &'static str,
    source: &'static str,
    globals: &'static [&'static str],
}

macro_rules! parts {
    ($($name:literal: $($global:ident)*;)*) => {
        const PARTS: &[Part] = &[$(Part {
            name: $name,
            source: include_str!(concat!($name, ".js")),
            globals: &[$(stringify!($global)),*],
        }),*];
        const GLOBALS: &[&str] = &[$($(stringify!($global),)*)*];
    };
}

parts! {
    "abort": AbortController AbortSignal;
    "base64": atob btoa;
    "blob": Blob File;
    "clone": structuredClone;
    "crypto": crypto;
    "encoding": TextDecoder TextEncoder;
    "events": CustomEvent Event EventTarget;
    "exception": DOMException;
    "idl": ;
    "messaging": MessageChannel MessageEvent MessagePort;
    "scope": navigator reportError;
    "streams/bytes": ReadableByteStreamController ReadableStreamBYOBRequest;
    "streams/common": ByteLengthQueuingStrategy CountQueuingStrategy;
    "streams/pipe": ;
    "streams/readable": ReadableStream ReadableStreamBYOBReader ReadableStreamDefaultController
        ReadableStreamDefaultReader;
    "streams/source": ;
    "streams/tee": ;
    "streams/transform": TextDecoderStream TextEncoderStream TransformStream TransformStreamDefaultController;
    "streams/writable": WritableStream WritableStreamDefaultController WritableStreamDefaultWriter;
    "url": URL URLSearchParams;
    "worker": ;
}

#[derive(Default)]
struct Loaded {
    /// The first two arguments of every script.
    arguments: Option<(Object, Function)>,
    /// What each script that has run has returned.
    exports: BTreeMap<String, Object>,
    classes: BTreeSet<TypeId>,
}

pub fn install(cx: &mut Context, global: &Object) -> Result<()> {
    global.define_hidden(cx, "self", global)?;
    global.define_lazy_all(cx, GLOBALS, |cx, name| {
        let part = PARTS.iter().find(|part| part.globals.contains(&name));
        load(cx, part.map_or(name, |part| part.name))?.get::<Value>(cx, name)
    })
}

pub fn install_workers(cx: &mut Context, global: &Object) -> Result<()> {
    let make = |cx: &mut Context, name: &str| load(cx, "worker")?.get::<Value>(cx, name);
    global.define_lazy_all(cx, &["ErrorEvent", "Worker"], make)
}

/// QuickJS's `os.Worker`.
pub fn os_worker(cx: &mut Context) -> Result<Value> {
    load(cx, "worker")?.get(cx, "OsWorker")
}

/// What the script of this name returns.
fn load(cx: &mut Context, name: &str) -> Result<Object> {
    if let Some(exports) = cx.data::<Loaded>().exports.get(name) {
        return Ok(exports.clone());
    }
    let part = PARTS.iter().find(|part| part.name == name);
    let part =
        part.ok_or_else(|| Error::type_error(format!("There is no script {SCHEME}{name}")))?;
    let options = CompileOptions::function("host, load, idl");
    let script = cx.compile_with(&format!("{SCHEME}{name}"), part.source, &options)?;
    let idl = (name != "idl").then(|| load(cx, "idl")).transpose()?;
    let (host, loader) = arguments(cx)?;
    let exports: Object = cx.run::<Function>(&script)?.call(cx, (host, loader, idl))?;
    Ok(cx.data::<Loaded>().exports.entry(name.into()).or_insert(exports).clone())
}

fn arguments(cx: &mut Context) -> Result<(Object, Function)> {
    if let Some(arguments) = &cx.data::<Loaded>().arguments {
        return Ok(arguments.clone());
    }
    let loader = |cx: &mut Context, name: String| load(cx, &name);
    let arguments = cx.in_group(GROUP, |cx| Ok((host(cx)?, Function::new(cx, "load", loader))))?;
    Ok(cx.data::<Loaded>().arguments.insert(arguments).clone())
}

/// Lets the scripts hold values of the type `T`. A type has only one class, even if a limit has `host` made twice.
fn declare<T: Send + 'static>(cx: &mut Context, class: Class<T>) -> Result<()> {
    if !cx.data::<Loaded>().classes.contains(&TypeId::of::<T>()) {
        class.build(cx)?;
        cx.data::<Loaded>().classes.insert(TypeId::of::<T>());
    }
    Ok(())
}

fn host(cx: &mut Context) -> Result<Object> {
    let host = Object::new(cx);
    host.define_hidden(cx, "userAgent", concat!("cairn/", env!("CARGO_PKG_VERSION")))?;
    host.set_function(cx, "countCores", |_, ()| {
        Ok(std::thread::available_parallelism().map_or(1, usize::from))
    })?;
    host.set_function(cx, "isBuffer", |cx, object: Object| {
        Ok(matches!(object.kind(cx)?, ObjectKind::Buffer(_)))
    })?;
    host.set_function(cx, "fillRandomly", |cx, buffer: Buffer| {
        getrandom::fill(buffer.bytes_mut(cx)?).map_err(|error| Error::host(error.to_string()))
    })?;
    host.set_function(cx, "now", |cx, ()| Ok(tasks::now(cx)))?;
    host.set_function(cx, "queueJob", |cx, job| cx.queue_job(&job))?;
    host.set_function(cx, "startTimer", |cx, (callback, milliseconds)| {
        let delay = tasks::delay(milliseconds);
        tasks::start_timer(cx, Timer { callback, arguments: Vec::new(), delay, repeats: false })
    })?;
    host.set_function(cx, "setAwaited", |cx, (id, is_awaited)| {
        tasks::set_awaited(cx, id, is_awaited)
    })?;
    encoding::add(cx, &host)?;
    ports::add(cx, &host)?;
    url::add(cx, &host)?;
    workers::add(cx, &host)?;
    Ok(host)
}

pub fn save(cx: &mut Context) -> Result<Option<Object>> {
    let Some((host, loader)) = cx.data::<Loaded>().arguments.clone() else { return Ok(None) };
    workers::check_that_none_runs(cx)?;
    let (exports, channels) = (cx.data::<Loaded>().exports.clone(), ports::saved::save(cx)?);
    Ok(Some(record!(cx, host: host, load: loader, exports: exports, channels: channels)))
}

/// Comes before restoring a snapshot that has any of this.
pub fn provide(cx: &mut Context) -> Result<()> {
    ports::saved::prepare(cx);
    arguments(cx).map(drop)
}

pub fn restore(cx: &mut Context, saved: Option<Object>) -> Result<()> {
    *cx.data() = Loaded::default();
    let Some(saved) = saved else { return Ok(()) };
    let arguments = Some((saved.get(cx, "host")?, saved.get(cx, "load")?));
    *cx.data() = Loaded { arguments, exports: saved.get(cx, "exports")?, ..Loaded::default() };
    saved.get(cx, "channels").and_then(|channels| ports::saved::restore(cx, channels))
}
