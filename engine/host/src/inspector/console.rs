//! What the clients' consoles show: calls of `console`, and uncaught errors.

use super::client::Client;
use super::describe::{Detail, Viewer};
use super::objects::CONSOLE_GROUP;
use super::protocol::{CONTEXT_ID, json};
use super::session::Session;
use crate::console::Observer;
use cairn::{CallSite, Context, Exception, Result, Value, debug};
use std::sync::Arc;
use std::time::SystemTime;

/// A client that comes late is shown this many of the latest messages.
const MAX_MESSAGES: usize = 1000;

pub struct Message {
    /// Milliseconds since 1970.
    time: f64,
    content: Content,
}

pub enum Content {
    /// `kind` is the `type` of `Runtime.consoleAPICalled`.
    Call {
        kind: &'static str,
        arguments: Vec<Value>,
        calls: Vec<CallSite>,
    },
    Exception(Exception),
}

pub fn observe(cx: &mut Context, session: Arc<Session>) {
    cx.data::<Observer>().0 = Some(Arc::new(move |cx, kind, arguments| {
        // A client shows the whole stack for these. For the others it shows only where the call is, which may be
        // below the method's own frame and a wrapper or two.
        let is_traced = matches!(kind, "trace" | "error" | "warning" | "assert");
        let calls = debug::calls(cx, if is_traced { debug::MAX_FRAMES } else { 4 });
        add(cx, &session, Content::Call { kind, arguments: arguments.to_vec(), calls });
    }));
}

pub fn add(cx: &mut Context, session: &Session, content: Content) {
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0;
    let message = Arc::new(Message { time, content });
    let mut state = session.state.lock();
    if state.messages.len() == MAX_MESSAGES {
        state.messages.pop_front();
    }
    state.messages.push_back(message.clone());
    drop(state);
    for client in session.clients().iter().filter(|client| client.settings.lock().has_runtime) {
        // Only a limit can fail it, and that goes on to end the script.
        drop(debug::without_stopping(cx, |cx| message.send(cx, session, client)));
    }
}

pub fn replay(cx: &mut Context, session: &Session, client: &Client) -> Result<()> {
    let messages = session.state.lock().messages.clone();
    messages.iter().try_for_each(|message| message.send(cx, session, client))
}

impl Message {
    fn send(&self, cx: &mut Context, session: &Session, client: &Client) -> Result<()> {
        let mut viewer = Viewer { cx, session, client, group: CONSOLE_GROUP };
        let mut params = json!({ "timestamp": self.time });
        match &self.content {
            Content::Call { kind, arguments, calls } => {
                let is_table = *kind == "table";
                let detail = if is_table { Detail::Table } else { Detail::Preview };
                let shown = arguments.iter().take(if is_table { 1 } else { usize::MAX });
                let shown = shown.map(|argument| viewer.remote(argument, detail));
                params["args"] = shown.collect::<Result<Vec<_>>>()?.into();
                params["stackTrace"] = session.stack_trace(None, calls, None).into();
                (params["type"], params["executionContextId"]) =
                    ((*kind).into(), CONTEXT_ID.into());
                client.notify("Runtime.consoleAPICalled", params);
            }
            Content::Exception(exception) => {
                params["exceptionDetails"] = viewer.exception(exception)?;
                client.notify("Runtime.exceptionThrown", params);
            }
        }
        Ok(())
    }
}
