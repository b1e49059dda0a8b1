//! What the engine asks of the host: to call its functions, and to find modules.

use crate::copy::{self, Copied};
use crate::message::{Reader, Writer};
use crate::{SUCCESS, ask};
use cairn::{Context, Error, Function, IntoJs, ModuleLoader, ModuleSource, Rest, Result, Value};

/// What the host's code returned, or else what it threw.
pub fn read_outcome(cx: &mut Context, message: &mut Reader<'_>) -> Result<Value> {
    let (status, value) = (message.count(), copy::read(cx, message)?);
    if status == SUCCESS { Ok(value) } else { Err(Error::thrown(cx, value)) }
}

fn request(operation: &str, name: &str) -> Writer {
    let mut request = Writer::default();
    request.text(operation).text(name);
    request
}

fn call(cx: &mut Context, mut request: Writer, Rest(arguments): Rest<Value>) -> Result<Value> {
    let Copied(arguments) = arguments.into_js(cx)?.to(cx)?;
    request.0.extend(arguments);
    read_outcome(cx, &mut Reader(&ask(&request)?))
}

pub fn function(cx: &mut Context, name: &str) -> Function {
    let own_name = name.to_owned();
    Function::new(cx, name, move |cx, arguments| call(cx, request("call", &own_name), arguments))
}

/// Its future is never ready, since the host settles the call by its identifier.
pub fn async_function(cx: &mut Context, name: &str) -> Function {
    let own_name = name.to_owned();
    Function::new_async(cx, name, move |cx, arguments| {
        let mut request = request("callAsync", &own_name);
        request.number(cx.call_id().expect("this is an async function") as f64);
        let started = call(cx, request, arguments);
        async move {
            started?;
            std::future::pending::<Result<()>>().await
        }
    })
}

pub struct Loader;

impl ModuleLoader for Loader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        let reply = ask(request("resolve", specifier).text(referrer))?;
        let reply = &mut Reader(&reply);
        let (status, text) = (reply.count(), reply.text().into());
        if status == SUCCESS { Ok(text) } else { Err(Error::type_error(text)) }
    }

    fn load(&self, cx: &mut Context, name: &str) -> Result<ModuleSource> {
        let source: Option<String> =
            read_outcome(cx, &mut Reader(&ask(&request("load", name))?))?.to(cx)?;
        source
            .map(ModuleSource::Text)
            .ok_or_else(|| Error::host(format!("Cannot find module '{name}'")))
    }
}
