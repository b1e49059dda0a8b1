//! Places and stack traces, in the protocol's terms. It counts lines and columns from 0.

use super::protocol::{CONTEXT_ID, Fault, Json, json, without_nulls};
use super::session::Session;
use crate::debugging::{Loaded, Position, is_hidden};
use cairn::debug::{self, Origin};
use cairn::{CallSite, Context, Exception, Location};
use serde::Deserialize;
use std::sync::Arc;

/// A position that a client has sent.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Point {
    pub line_number: u32,
    #[serde(default)]
    pub column_number: u32,
}

impl Point {
    pub fn position(&self) -> Position {
        (self.line_number.saturating_add(1), self.column_number.saturating_add(1))
    }
}

/// A `Debugger.Location` that a client has sent.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScriptPoint {
    pub script_id: String,
    #[serde(flatten)]
    pub point: Point,
}

impl Session {
    pub fn script(&self, id: &str) -> Result<Arc<Loaded>, Fault> {
        let found =
            id.parse().ok().and_then(|id| self.state.lock().debuggee.scripts.get(id).cloned());
        found.ok_or_else(|| Fault::from(&*format!("No script for id: {id}")))
    }

    pub fn script_of(&self, location: &Location) -> Option<Arc<Loaded>> {
        self.state.lock().debuggee.scripts.of(location).cloned()
    }

    /// A `Debugger.Location`. `None` in a script that the clients have not been told of.
    pub fn location(&self, location: &Location) -> Option<Json> {
        Some(json!({
            "scriptId": self.script_of(location)?.id.to_string(),
            "lineNumber": location.line() - 1,
            "columnNumber": location.column() - 1,
        }))
    }

    /// The id and the URL of a place's script. The id is 0 if the clients have not been told of that.
    pub fn names_of(&self, location: &Location) -> (u32, String) {
        match self.script_of(location) {
            Some(script) => (script.id, script.url.clone()),
            None if is_hidden(location.file()) => (0, String::new()),
            None => (0, location.file().into()),
        }
    }

    /// A `Runtime.CallFrame`. `None` for a built-in, and for code that has no name to be known by.
    fn call_frame(&self, call: &CallSite) -> Option<Json> {
        let location = call.location()?;
        let (id, url) = self.names_of(location);
        (id > 0 || !url.is_empty()).then(|| {
            json!({
                "functionName": call.function_name(),
                "scriptId": id.to_string(),
                "url": url,
                "lineNumber": location.line() - 1,
                "columnNumber": location.column() - 1,
            })
        })
    }

    /// A `Runtime.StackTrace`. `None` if there is nothing to show.
    pub fn stack_trace(
        &self,
        description: Option<&str>,
        calls: &[CallSite],
        parent: Option<Json>,
    ) -> Option<Json> {
        let frames = Vec::from_iter(calls.iter().filter_map(|call| self.call_frame(call)));
        if frames.is_empty() {
            return parent;
        }
        let mut trace = without_nulls(json!({ "description": description }));
        trace["callFrames"] = frames.into();
        if let Some(parent) = parent {
            trace["parent"] = parent;
        }
        Some(trace)
    }

    /// What has scheduled the running code, what has scheduled that, and so on.
    pub fn async_trace(&self, cx: &mut Context, depth: usize) -> Option<Json> {
        let origins = debug::origins(cx, depth);
        if origins.is_empty() && depth > 0 {
            // It began before origins were recorded, but the functions that await it can still be found.
            let awaiting = debug::awaiting_frames(cx);
            let calls = Vec::from_iter(awaiting.iter().map(|frame| frame.call().clone()));
            return self.stack_trace(Some("await"), &calls, None);
        }
        let add = |parent, it: &Origin| self.stack_trace(Some(it.label), &it.calls, parent);
        origins.iter().rev().fold(None, add)
    }

    /// A `Runtime.ExceptionDetails`. `thrown` is the `RemoteObject` of the exception's value.
    pub fn exception_details(&self, exception: &Exception, thrown: Json) -> Json {
        let (location, id) = (exception.location(), self.state.lock().new_id());
        let script = location.and_then(|location| self.script_of(location));
        without_nulls(json!({
            "exceptionId": id,
            "text": "Uncaught",
            "lineNumber": location.map_or(0, |it| it.line() - 1),
            "columnNumber": location.map_or(0, |it| it.column() - 1),
            "scriptId": script.as_ref().map(|script| script.id.to_string()),
            "url": location.map(|it| self.names_of(it).1).filter(|url| !url.is_empty()),
            "stackTrace": self.stack_trace(None, exception.frames(), None),
            "exception": thrown,
            "executionContextId": CONTEXT_ID,
        }))
    }
}
