//! The domain `Runtime`. Its larger parts are in `console.rs`, `evaluation.rs` and `properties.rs`.

use super::client::Client;
use super::describe::Viewer;
use super::objects::{self, CONSOLE_GROUP};
use super::protocol::{CONTEXT_ID, Call, Domain, Reply, done, json};
use super::session::Session;
use super::{console, evaluation, properties};
use cairn::{Error, debug};

pub const DOMAIN: Domain = Domain {
    name: "Runtime",
    commands: &[
        ("awaitPromise", evaluation::await_promise),
        ("callFunctionOn", evaluation::call_function_on),
        ("compileScript", evaluation::compile_script),
        ("disable", disable),
        ("discardConsoleEntries", discard_console_entries),
        ("enable", enable),
        ("evaluate", evaluation::evaluate),
        ("getExceptionDetails", get_exception_details),
        ("getHeapUsage", get_heap_usage),
        ("getIsolateId", |_| Ok(json!({ "id": UNIQUE_ID }))),
        ("getProperties", properties::get_properties),
        ("globalLexicalScopeNames", global_lexical_scope_names),
        ("releaseObject", release_object),
        ("releaseObjectGroup", release_object_group),
        ("runIfWaitingForDebugger", run_if_waiting_for_debugger),
        ("runScript", evaluation::run_script),
        ("terminateExecution", evaluation::terminate_execution),
    ],
    events: &[
        "consoleAPICalled",
        "exceptionThrown",
        "executionContextCreated",
        "executionContextDestroyed",
    ],
};

/// A connection leads to one engine, so its context needs no id that others could not have.
const UNIQUE_ID: &str = "cairn";

fn enable(call: &mut Call) -> Reply {
    if std::mem::replace(&mut call.client.settings.lock().has_runtime, true) {
        return done();
    }
    let context = json!({
        "id": CONTEXT_ID,
        "origin": "",
        "name": call.session.title,
        "uniqueId": UNIQUE_ID,
        "auxData": { "isDefault": true },
    });
    call.client.notify("Runtime.executionContextCreated", json!({ "context": context }));
    console::replay(call.cx, call.session, call.client)?;
    if call.session.state.lock().has_ended {
        tell_of_end(call.client);
    }
    done()
}

fn disable(call: &mut Call) -> Reply {
    call.client.settings.lock().has_runtime = false;
    done()
}

/// At this, an editor ends its session.
pub fn announce_end(session: &Session) {
    session.state.lock().has_ended = true;
    let clients = session.clients();
    clients.iter().filter(|it| it.settings.lock().has_runtime).for_each(|it| tell_of_end(it));
}

fn tell_of_end(client: &Client) {
    let params = json!({ "executionContextId": CONTEXT_ID, "executionContextUniqueId": UNIQUE_ID });
    client.notify("Runtime.executionContextDestroyed", params);
}

fn run_if_waiting_for_debugger(call: &mut Call) -> Reply {
    call.session.state.lock().may_run = true;
    done()
}

fn discard_console_entries(call: &mut Call) -> Reply {
    call.session.state.lock().messages.clear();
    call.client.objects.lock().release_group(CONSOLE_GROUP);
    done()
}

fn release_object(call: &mut Call) -> Reply {
    call.client.objects.lock().release(&call.get::<String>("objectId")?);
    done()
}

fn release_object_group(call: &mut Call) -> Reply {
    call.client.objects.lock().release_group(&call.get::<String>("objectGroup")?);
    done()
}

fn global_lexical_scope_names(call: &mut Call) -> Reply {
    let variables = debug::global_variables(call.cx);
    Ok(json!({ "names": Vec::from_iter(variables.iter().map(debug::Variable::name)) }))
}

fn get_heap_usage(call: &mut Call) -> Reply {
    let used = call.cx.memory_used();
    Ok(json!({
        "usedSize": used, "totalSize": used, "embedderHeapUsedSize": 0, "backingStorageSize": 0,
    }))
}

fn get_exception_details(call: &mut Call) -> Reply {
    let error = objects::parameter(call, "errorObjectId")?;
    let Call { cx, session, client, .. } = call;
    match Error::thrown(cx, error) {
        Error::Exception(exception) if exception.stack().is_some() => {
            let mut viewer = Viewer { cx, session, client, group: CONSOLE_GROUP };
            Ok(json!({ "exceptionDetails": viewer.exception(&exception)? }))
        }
        _ => Err("errorObjectId is not a JS error object".into()),
    }
}
