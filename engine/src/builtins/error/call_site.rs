//! The objects that `Error.prepareStackTrace` is given.

use super::trace_line::{self, location, script};
use crate::builtins::prelude::*;
use cairn_syntax::{FunctionKind, Location};

#[derive(Trace, Saved)]
#[trace(name = "CallSite")]
pub struct Site {
    call: CallSite,
    /// Neither it nor any call above it is strict, so it may show its function and receiver.
    is_open: bool,
}

impl Payload for Site {
    const CLASS: &'static str = "CallSite";
}

/// A method that answers from the receiver's `CallSite` alone.
macro_rules! query {
    ($key:literal, |$vm:pat_param, $site:pat_param| $answer:expr) => {
        method($key, 0, |vm, call| {
            let $site = &{ vm.this_instance::<Site>(call)?.get(vm).call };
            let $vm = vm;
            Ok($answer.into())
        })
        .with_attributes(Attributes::NONE)
    };
}

static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "CallSite",
    0,
    |vm, _| Err(vm.type_error("Constructor CallSite cannot be called")),
    &PROTOTYPE,
    &[],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    query!("getColumnNumber", |_, site| or_null(location(site).map(|at| at.column))),
    query!("getEnclosingColumnNumber", |_, site| or_null(start(site).map(|at| at.column))),
    query!("getEnclosingLineNumber", |_, site| or_null(start(site).map(|at| at.line))),
    query!("getEvalOrigin", |vm, site| eval_origin(vm, site)),
    query!("getFileName", |vm, site| file_name(vm, site)),
    method("getFunction", 0, get_function).with_attributes(Attributes::NONE),
    query!("getFunctionName", |vm, site| name(vm, site, trace_line::function_name)),
    query!("getLineNumber", |_, site| or_null(location(site).map(|at| at.line))),
    query!("getMethodName", |vm, site| name(vm, site, trace_line::method_name)),
    query!("getPosition", |_, site| site.source_offset().unwrap_or(0)),
    query!("getPromiseIndex", |_, site| or_null(site.promise_index)),
    query!("getScriptNameOrSourceURL", |vm, site| url_or_file_name(vm, site)),
    query!("getScriptHash", |vm, site| script_hash(vm, site)?),
    method("getThis", 0, get_this).with_attributes(Attributes::NONE),
    query!("getTypeName", |vm, site| name(vm, site, trace_line::type_name)),
    query!("isAsync", |_, site| site.is_async),
    query!("isConstructor", |_, site| site.is_constructor),
    query!("isEval", |_, site| script(site)
        .is_some_and(|script| script.eval_origin.get().is_some())),
    // V8 no longer calls any frame native, and tools tell a built-in by its lack of a file.
    query!("isNative", |_, _| false),
    query!("isPromiseAll", |_, site| site.method == Some("all")),
    query!("isToplevel", |vm, site| trace_line::is_top_level(vm, site)),
    query!("toString", |vm, site| {
        let mut line = String::new();
        trace_line::describe(vm, site, &mut line);
        vm.string(&line)
    }),
]);

pub fn array(vm: &mut Vm, sites: &[CallSite]) -> JsResult<Object> {
    vm.reserve(sites.len() * 2 * size_of::<Site>())?;
    let (array, mut is_open) = (vm.new_array(&[]), true);
    for &call in sites {
        is_open &= call.code().is_some_and(|code| !code.is_strict());
        let site = vm.instantiate(&PROTOTYPE, Site { call, is_open });
        array.push_element(vm, site.into())?;
        vm.poll()?;
    }
    Ok(array)
}

fn or_null(value: Option<impl Into<Value>>) -> Value {
    value.map_or(Value::NULL, Into::into)
}

fn name(vm: &mut Vm, site: &CallSite, find: fn(&mut Vm, &CallSite) -> Option<String>) -> Value {
    or_null(find(vm, site).map(|name| vm.string(&name)))
}

/// Where the function begins.
fn start(site: &CallSite) -> Option<Location> {
    Some(script(site)?.tables().source().location(site.code()?.info()?.position))
}

fn eval_origin(vm: &mut Vm, site: &CallSite) -> Value {
    let origin = script(site).and_then(trace_line::eval_origin);
    origin.map_or(Value::UNDEFINED, |origin| vm.string(&origin).into())
}

fn file_name(vm: &mut Vm, site: &CallSite) -> Value {
    match script(site) {
        Some(script) if script.eval_origin.get().is_some() => Value::UNDEFINED,
        script => or_null(script.map(|script| vm.string(&script.tables().source().name))),
    }
}

fn url_or_file_name(vm: &mut Vm, site: &CallSite) -> Value {
    let url = script(site).and_then(|script| Some(vm.string(script.tables().source().url()?)));
    url.map_or_else(|| file_name(vm, site), Value::from)
}

/// The SHA-256 of the source's UTF-8, in hexadecimal.
fn script_hash(vm: &mut Vm, site: &CallSite) -> JsResult<Value> {
    /// Characters between two looks at the limits.
    const STRIDE: usize = 4096;
    let Some(script) = script(site) else { return Ok(vm.empty_string().into()) };
    let mut hash = hmac_sha256::Hash::new();
    for (index, char) in char::decode_utf16(script.tables().source().text.units()).enumerate() {
        if index % STRIDE == 0 {
            vm.work(STRIDE)?;
        }
        hash.update(char.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]));
    }
    Ok(vm.string(&hash.finalize().map(|byte| format!("{byte:02x}")).concat()).into())
}

fn open_site(vm: &mut Vm, call: Call) -> JsResult<Option<CallSite>> {
    let site = vm.this_instance::<Site>(call)?.get(vm);
    Ok(site.is_open.then_some(site.call))
}

/// Top-level code is not a function that a script may call.
fn get_function(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let function = open_site(vm, call)?.and_then(|site| match site.code()?.info()?.kind {
        FunctionKind::Script | FunctionKind::Eval => None,
        _ => Some(site.callee),
    });
    Ok(function.unwrap_or_default())
}

fn get_this(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(site) = open_site(vm, call)? else { return Ok(Value::UNDEFINED) };
    match site.code() {
        Some(code) if site.this.is_nullish() => Ok(code.realm.global.into()),
        // A function that never mentions `this` has not made it an object.
        _ => vm.to_object(site.this).map(Value::from),
    }
}
