//! What the host can ask of the engine: the other end of each method in `index.js`.

use crate::copy::{self, Copied};
use crate::message::{Reader, Writer};
use crate::{SUCCESS, host};
use cairn::{
    Context, Engine, FromJs, Function, PendingCall, Progress, Promise, Rest, Result, Script, Value,
};
use std::collections::BTreeMap;
use std::time::Duration;

pub fn perform(engine: &mut Option<Engine>, request: &mut Reader<'_>) -> Result<Writer> {
    let (operation, mut reply) = (request.text(), Writer::default());
    reply.count(SUCCESS);
    match engine {
        Some(engine) => operate(engine, operation, request, &mut reply)?,
        None => *engine = Some(create(request)),
    }
    Ok(reply)
}

/// Infinity stands for none.
fn amount(request: &mut Reader<'_>) -> Option<f64> {
    Some(request.number()).filter(|amount| amount.is_finite())
}

fn create(request: &mut Reader<'_>) -> Engine {
    crate::report_panics();
    let [memory, stack, time, fuel, seed] = std::array::from_fn(|_| amount(request));
    let mut builder = Engine::builder().module_loader(host::Loader);
    if let Some(bytes) = memory {
        builder = builder.memory_limit(bytes as usize);
    }
    if let Some(bytes) = stack {
        builder = builder.stack_size(bytes as usize);
    }
    if let Some(seed) = seed {
        builder = builder.random_seed(seed as u64);
    }
    let mut engine = builder.build();
    engine.set_time_limit(time.and_then(|time| Duration::try_from_secs_f64(time / 1000.0).ok()));
    engine.set_fuel(fuel.map(|fuel| fuel as u64));
    // The host's thread may be a page's.
    engine.set_can_block(false);
    engine
}

fn operate(
    engine: &mut Engine,
    operation: &str,
    request: &mut Reader<'_>,
    reply: &mut Writer,
) -> Result<()> {
    match operation {
        "eval" => {
            let script = compile(engine, request)?;
            let Awaited(Copied(result)) = engine.run(&script)?;
            reply.0.extend(result);
        }
        "run" => {
            let script = compile(engine, request)?;
            match script.is_module() {
                true => engine.run::<Promise>(&script)?.result(engine)?,
                false => engine.run(&script)?,
            }
        }
        "call" => {
            let function: Function = engine.global(request.text())?;
            let arguments = Rest(copy::read(engine, request)?.to::<Vec<Value>>(engine)?);
            let Awaited(Copied(result)) = function.call(engine, arguments)?;
            reply.0.extend(result);
        }
        "setGlobal" => {
            let (name, value) = (request.text(), copy::read(engine, request)?);
            engine.set_global(name, value)?;
        }
        "setFunction" | "setAsyncFunction" => {
            let make =
                if operation == "setFunction" { host::function } else { host::async_function };
            let name = request.text();
            let function = make(engine, name);
            engine.globals().define_hidden(engine, name, function)?;
        }
        "fuel" => _ = reply.number(engine.fuel().map_or(f64::INFINITY, |fuel| fuel as f64)),
        "setFuel" => engine.set_fuel(amount(request).map(|fuel| fuel as u64)),
        "memoryUsed" => _ = reply.number(engine.memory_used() as f64),
        "start" => compile(engine, request).and_then(|script| engine.start(&script))?,
        "resume" => match engine.resume(request.number() as u64)? {
            Progress::Done(Copied(result)) => reply.text("done").0.extend(result),
            Progress::Paused => _ = reply.text("paused"),
            _ => _ = reply.text("waiting"),
        },
        "settle" => settle(engine, request)?,
        "abandon" => engine.abandon(),
        "save" => _ = reply.bytes(&engine.save()?),
        "restore" => {
            // SAFETY: `restore` in `index.js` asks for trusted bytes. Others could corrupt only this instance.
            #[allow(unsafe_code)]
            unsafe {
                engine.restore(request.bytes())?
            };
            engine.data::<KnownCalls>().0.clear();
        }
        "retryCalls" => engine.pending_calls().iter().try_for_each(|call| call.retry(engine))?,
        _ => unreachable!("the package has no operation {operation}"),
    }
    Ok(())
}

fn compile(cx: &mut Context, request: &mut Reader<'_>) -> Result<Script> {
    match (request.text(), request.count(), request.text()) {
        (name, 0, source) => cx.compile(name, source),
        (name, _, source) => cx.compile_module(name, source),
    }
}

/// A result, or what it has resolved to if it is a promise.
struct Awaited(Copied);

impl FromJs for Awaited {
    fn from_js(value: Value, cx: &mut Context) -> Result<Awaited> {
        match value.as_object().map(|object| object.kind(cx)).transpose()? {
            Some(cairn::ObjectKind::Promise(_)) => value.to::<Promise>(cx)?.result(cx),
            _ => Copied::from_js(value, cx),
        }
        .map(Awaited)
    }
}

/// The pending calls as they were last listed, so that settling each of many does not list them all again.
#[derive(Default)]
struct KnownCalls(BTreeMap<u64, PendingCall>);

fn settle(cx: &mut Context, request: &mut Reader<'_>) -> Result<()> {
    let id = request.number() as u64;
    if cx.data::<KnownCalls>().0.last_key_value().is_none_or(|(&last, _)| last < id) {
        let calls = cx.pending_calls().into_iter().map(|call| (call.id(), call)).collect();
        cx.data::<KnownCalls>().0 = calls;
    }
    // A limit drops the calls of the script that it stops.
    let Some(call) = cx.data::<KnownCalls>().0.remove(&id) else { return Ok(()) };
    match host::read_outcome(cx, request) {
        Ok(value) => call.resolve(cx, value),
        Err(error) => call.reject(cx, error),
    }
}
