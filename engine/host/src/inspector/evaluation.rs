//! Running a client's code, and sending back what comes of it.

use super::client::Client;
use super::describe::{Detail, Viewer};
use super::objects::{self, Argument};
use super::pause;
use super::protocol::{Call, Fault, LATER, Reply, done, json};
use super::session::Session;
use crate::debugging::{CONSOLE, pristine};
use cairn::{
    CompileOptions, Context, Error, FromJs, Function, ObjectKind, Promise, Result, Script, Value,
    debug,
};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

/// Whether breakpoints hold in what a request runs. They do in code that the user has typed, unless the program has stopped
/// or is in the middle of something.
pub fn may_stop(call: &Call) -> Result<bool, Fault> {
    let is_typed = matches!(&*call.request.method, "Runtime.evaluate" | "Runtime.runScript");
    Ok(is_typed && !call.flag("silent")? && !call.flag("disableBreaks")?)
}

/// Where the outcome of an evaluation goes, and in what form.
#[derive(Clone)]
struct Recipient {
    session: Arc<Session>,
    client: Arc<Client>,
    id: i64,
    group: String,
    detail: Detail,
    /// It wants what a promise settles to, and not the promise.
    awaits: bool,
}

impl Recipient {
    fn of(call: &Call) -> Result<Recipient, Fault> {
        let detail = match (call.flag("returnByValue")?, call.flag("generatePreview")?) {
            (true, _) => Detail::Json,
            (_, true) => Detail::Preview,
            _ => Detail::Plain,
        };
        Ok(Recipient {
            session: call.session.clone(),
            client: call.client.clone(),
            id: call.request.id,
            group: call.get::<Option<String>>("objectGroup")?.unwrap_or_default(),
            detail,
            awaits: call.flag("awaitPromise")?,
        })
    }

    fn reply(&self, cx: &mut Context, outcome: Result<Value>) -> Reply {
        debug::without_stopping(cx, |cx| {
            let Recipient { session, client, group, .. } = self;
            session.load_new_scripts(cx);
            let mut viewer = Viewer { cx, session, client, group };
            match outcome {
                Ok(value) => Ok(json!({ "result": viewer.remote(&value, self.detail)? })),
                Err(Error::Exception(exception)) => {
                    let details = viewer.exception(&exception)?;
                    Ok(json!({ "result": details["exception"], "exceptionDetails": details }))
                }
                Err(error) => Err(error.into()),
            }
        })
    }

    /// If the outcome is a promise, the reply is what that settles to.
    fn await_and_reply(self, cx: &mut Context, outcome: Result<Value>) -> Reply {
        let Some(promise) = outcome.as_ref().ok().and_then(|it| it.to::<Promise>(cx).ok()) else {
            return self.reply(cx, outcome);
        };
        if let ObjectKind::Promise(Some(settled)) = promise.kind(cx)? {
            let outcome = settled.map_err(|reason| Error::thrown(cx, reason));
            return self.reply(cx, outcome);
        }
        let [on_value, on_reason] = [true, false].map(|is_fulfilled| {
            let recipient = self.clone();
            Function::new(cx, "", move |cx, value: Value| {
                let outcome = if is_fulfilled { Ok(value) } else { Err(Error::thrown(cx, value)) };
                recipient.client.reply(Some(recipient.id), recipient.reply(cx, outcome));
                Ok(())
            })
        });
        pristine::method(cx, "Promise", "then")?.call_on::<()>(
            cx,
            promise,
            (on_value, on_reason),
        )?;
        Ok(LATER)
    }

    /// Runs `work`, and replies with its outcome.
    fn reply_after(
        self,
        call: &mut Call,
        work: impl FnOnce(&mut Context) -> Result<Value>,
    ) -> Reply {
        let outcome = run(call, work)?;
        if self.awaits {
            self.await_and_reply(call.cx, outcome)
        } else {
            self.reply(call.cx, outcome)
        }
    }
}

/// Runs a client's code within the bounds that its request sets. `work` may be cancelled, so it must run scripts only by the
/// `debug` module, and parse none itself: anywhere else a cancel would end the program too.
fn run(
    call: &mut Call,
    work: impl FnOnce(&mut Context) -> Result<Value>,
) -> Result<Result<Value>, Fault> {
    if call.flag("throwOnSideEffect")? {
        // This has a short limit of its own.
        return Ok(debug::without_side_effects(call.cx, work));
    }
    let milliseconds: Option<f64> = call.get("timeout")?;
    let timeout = milliseconds.and_then(|it| Duration::try_from_secs_f64(it / 1000.0).ok());
    let Call { cx, session, client, .. } = call;
    Ok(session.inbox.evaluate(client, cx.cancel_handle(), || match timeout {
        Some(timeout) => within(cx, timeout, work),
        None => work(cx),
    }))
}

/// The engine's own time limit would end the program too, so a thread cancels `work` instead.
fn within(
    cx: &mut Context,
    timeout: Duration,
    work: impl FnOnce(&mut Context) -> Result<Value>,
) -> Result<Value> {
    let ((running, end), cancel) = (mpsc::channel::<()>(), cx.cancel_handle());
    let watchdog = thread::Builder::new().spawn(move || {
        let is_late = end.recv_timeout(timeout) == Err(mpsc::RecvTimeoutError::Timeout);
        is_late.then(|| cancel.cancel()).is_some()
    })?;
    let outcome = work(cx);
    drop(running);
    if watchdog.join().is_ok_and(|was_late| was_late) {
        cx.cancel_handle().withdraw();
    }
    outcome
}

fn run_global(call: &mut Call, script: Result<Script>) -> Reply {
    let mut recipient = Recipient::of(call)?;
    recipient.awaits |= script.as_ref().is_ok_and(Script::awaits);
    recipient.reply_after(call, |cx| {
        let script = script?;
        debug::run(cx, &script).inspect_err(|_| cx.forget_uninitialized(&script))
    })
}

pub fn evaluate(call: &mut Call) -> Reply {
    let code: String = call.get("expression")?;
    let options = CompileOptions::script().top_level_await(call.flag("replMode")?);
    let script = call.cx.compile_with(CONSOLE, &code, &options);
    run_global(call, script)
}

pub fn evaluate_on_call_frame(call: &mut Call) -> Reply {
    let (frame, code) = (pause::frame(call)?, call.get::<String>("expression")?);
    Recipient::of(call)?.reply_after(call, |cx| frame.evaluate(cx, &code))
}

pub fn call_function_on(call: &mut Call) -> Reply {
    let (mut recipient, code) = (Recipient::of(call)?, call.get::<String>("functionDeclaration")?);
    let mut this = call.cx.globals().into();
    if let Some(id) = call.get::<Option<String>>("objectId")? {
        this = objects::value_of(call, &id)?;
        if recipient.group.is_empty() {
            recipient.group = call.client.objects.lock().get(&id)?.1.to_string();
        }
    }
    let arguments = call.get::<Option<Vec<Argument>>>("arguments")?.unwrap_or_default();
    let arguments = arguments.iter().map(|it| it.value(call)).collect::<Result<Vec<_>, _>>()?;
    let script = call.cx.compile(CONSOLE, &format!("({code}\n)"));
    recipient.reply_after(call, |cx| {
        let function = Function::from_js(debug::run(cx, &script?)?, cx)?;
        debug::call(cx, &function, &this, &arguments)
    })
}

pub fn await_promise(call: &mut Call) -> Reply {
    let promise = objects::parameter(call, "promiseObjectId")?;
    promise.to::<Promise>(call.cx).or(Err("Could not find promise with given id"))?;
    Recipient::of(call)?.await_and_reply(call.cx, Ok(promise))
}

pub fn compile_script(call: &mut Call) -> Reply {
    let (code, url): (String, String) = (call.get("expression")?, call.get("sourceURL")?);
    let script = match call.cx.compile(if url.is_empty() { CONSOLE } else { &url }, &code) {
        Ok(script) => script,
        Err(error) => {
            let reply = Recipient::of(call)?.reply(call.cx, Err(error))?;
            return Ok(json!({ "exceptionDetails": reply["exceptionDetails"] }));
        }
    };
    if !call.get::<bool>("persistScript")? {
        return done();
    }
    let arrival = call.session.state.lock().debuggee.load(call.cx, &script);
    let arrival = arrival.expect("it has just been compiled");
    super::debugger::announce(call.cx, call.session, &arrival);
    Ok(json!({ "scriptId": arrival.script.id.to_string() }))
}

pub fn run_script(call: &mut Call) -> Reply {
    let loaded = call.session.script(&call.get::<String>("scriptId")?)?;
    run_global(call, Ok(loaded.script.clone()))
}

/// No evaluation is under way, or the inbox would have ended that. So this ends the program's own script, if one is running.
pub fn terminate_execution(call: &mut Call) -> Reply {
    if debug::calls(call.cx, debug::MAX_FRAMES).iter().any(|call| call.location().is_some()) {
        call.cx.cancel_handle().cancel();
    }
    done()
}
