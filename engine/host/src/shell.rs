//! The parts from which a command line is built: its own event loop, REPL and error reports.
//!
//! The `cairn` command is their user. They are outside the compatibility promise.

use crate::Host;
use cairn::{Builder, Context, Error, Object, Result, Value};
use std::io;
use std::path::Path;
use std::sync::Arc;

pub use crate::budget::{Bytes, HANDLE_BYTES, Meter, Text, read_all};
pub use crate::console::{join, tell_inspector};
pub use crate::inspect::{Settings, copy_text, count, quiet};
pub use crate::modules::{Packages, bundle::Bundle, commonjs, format, name};
pub use crate::shared::Shared;
pub use crate::style::{Palette, Style};
pub use crate::web::{SCHEME, os_worker};

/// Timers and messages, for a host that runs its own event loop.
pub mod tasks {
    pub use crate::tasks::{
        Outlook, Timer, clear_timer, delay, is_worker, now, outlook, rest, run_next, start_timer,
        take_next, wake_with,
    };
}

/// What a terminal's debugger and profiler share with the inspector.
#[cfg(feature = "inspector")]
pub mod debugging {
    pub use crate::debugging::{
        Breakpoint, Choice, Debuggee, Place, Position, SourceMaps, Target, position, profile,
    };
}

/// A forgiving split of JavaScript into tokens.
pub mod tokens {
    pub use crate::tokens::{Kind, Token, highlight, is_name_part, keywords, significant, split};
}

/// Where a shell takes part in what the library does.
pub trait Hooks: Send + Sync + 'static {
    /// The program's name as a script, and its name as a module.
    fn main_names(&self) -> Option<(&str, &str)> {
        None
    }

    /// The name of a module of the shell's own, if `specifier` means one. It must start with `qjs:`.
    fn find_module(&self, _specifier: &str, _is_required: bool) -> Result<Option<&'static str>> {
        Ok(None)
    }

    /// The exports of a module that [`find_module`](Self::find_module) has named.
    fn module_exports(&self, cx: &mut Context, _name: &str) -> Result<Object> {
        Ok(Object::new(cx))
    }

    /// For an import `with { type: "json5" }`.
    fn parse_json5(&self, _: &mut Context, _text: &Value) -> Result<Value> {
        Err(Error::type_error("Modules of type \"json5\" are not supported"))
    }

    /// Reads a module's file. The outer error is a limit.
    fn read(
        &self,
        cx: &mut Context,
        files: &dyn crate::Files,
        path: &Path,
    ) -> Result<io::Result<Bytes>> {
        files.open(path).map_or_else(|error| Ok(Err(error)), |file| read_all(cx, file, 0))
    }

    /// Calls `work`, which reads and parses a module, once.
    fn parsing(&self, cx: &mut Context, work: &mut dyn FnMut(&mut Context)) {
        work(cx);
    }

    /// The inspector is about to wait for a client, whose user should see all that has been printed.
    fn flush_output(&self) {}

    /// Changes the settings of a worker's engine.
    fn worker_builder(&self, builder: Builder) -> Builder {
        builder
    }

    /// Runs on a worker's thread, before its script.
    fn prepare_worker(&self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    /// Runs a worker's next callback, waiting for it if need be. Gives false if nothing is left to wait for.
    fn worker_turn(&self, cx: &mut Context) -> Result<bool> {
        crate::tasks::turn(cx)
    }
}

pub(crate) struct NoHooks;

impl Hooks for NoHooks {}

/// Gives `host` its hooks. Timers and messages then wait for [`tasks::run_next`], and not for the engine's futures.
pub fn with_hooks(host: Host, hooks: impl Hooks) -> Host {
    Host { hooks: Some(Arc::new(hooks)), ..host }
}
