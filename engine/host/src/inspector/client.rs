//! One client, and what it has asked for.

use super::Transport;
use super::objects::Objects;
use super::protocol::{Json, Reply, json, without_nulls};
use crate::debugging::Position;
use crate::debugging::pristine::Pattern;
use crate::shared::Shared;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub struct Client {
    transport: Box<dyn Transport>,
    is_closed: AtomicBool,
    pub objects: Shared<Objects>,
    pub settings: Shared<Settings>,
}

#[derive(Default)]
pub struct Settings {
    /// It has enabled the domain `Runtime`, and so hears of the console.
    pub has_runtime: bool,
    /// `None` until it enables the domain `Debugger`.
    pub debugger: Option<DebuggerSettings>,
    pub sampling_interval: Option<Duration>,
}

#[derive(Default)]
pub struct DebuggerSettings {
    /// The numbers of its breakpoints.
    pub breakpoints: BTreeSet<u32>,
    /// The names of its instrumentation breakpoints, which are also their ids.
    pub instrumentation: BTreeSet<String>,
    pub ignores_breakpoints: bool,
    pub skips_pauses: bool,
    pub stops_at_caught: bool,
    pub stops_at_uncaught: bool,
    pub async_depth: usize,
    /// The URLs of the scripts that steps pass over.
    pub ignored_urls: Vec<Pattern>,
    /// By script, the positions at which code starts and stops being passed over, in turn.
    pub ignored_ranges: BTreeMap<u32, Vec<Position>>,
}

impl Client {
    pub fn new(transport: impl Transport) -> Client {
        Client {
            transport: Box::new(transport),
            is_closed: AtomicBool::new(false),
            objects: Shared::default(),
            settings: Shared::default(),
        }
    }

    /// Reads or changes its debugger's settings, if it has enabled that.
    pub fn debugger<T>(&self, work: impl FnOnce(&mut DebuggerSettings) -> T) -> Option<T> {
        self.settings.lock().debugger.as_mut().map(work)
    }

    pub fn is_debugging(&self) -> bool {
        self.settings.lock().debugger.is_some()
    }

    /// `id` is `None` for a message that had none.
    pub fn reply(&self, id: Option<i64>, reply: Reply) {
        let (key, content) = match reply {
            Ok(result) => ("result", without_nulls(result)),
            Err(fault) => ("error", json!({ "code": fault.code, "message": fault.message })),
        };
        let id = id.map(|id| format!(r#""id":{id},"#)).unwrap_or_default();
        self.send(&format!(r#"{{{id}"{key}":{content}}}"#));
    }

    pub fn notify(&self, method: &'static str, params: Json) {
        self.send(&format!(r#"{{"method":"{method}","params":{}}}"#, without_nulls(params)));
    }

    fn send(&self, message: &str) {
        if !self.is_closed.load(Ordering::Relaxed) {
            self.transport.send(message);
        }
    }

    pub fn close(&self) {
        if !self.is_closed.swap(true, Ordering::Relaxed) {
            self.transport.close();
        }
    }
}
