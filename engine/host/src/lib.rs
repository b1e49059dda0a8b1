//! What scripts expect around the language, for the [`cairn`] engine: a console, timers, the web's globals, npm
//! packages and workers.
//!
//! ```
//! use cairn::Engine;
//! use cairn_host::Host;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> cairn::Result<()> {
//! let host = Host::new().console(|_, text: &str| print!("{text}")).timers().web();
//! let mut engine = host.build(Engine::builder().memory_limit(64 << 20))?;
//! let script = "new Promise((done) => setTimeout(done, 1, new URL('/b', 'https://a.test').href))";
//! assert_eq!(engine.eval_async::<String>(script).await?, "https://a.test/b");
//! # Ok(())
//! # }
//! ```
//!
//! Each global is made when a script first looks at it. All state is kept in the engine, and counts toward its limits.
#![forbid(unsafe_code)]

mod budget;
mod console;
#[cfg(feature = "inspector")]
mod debugging;
mod globals;
mod inspect;
#[cfg(feature = "inspector")]
pub mod inspector;
mod modules;
mod saved;
mod shared;
pub mod shell;
mod style;
mod tasks;
mod tokens;
mod web;

pub use console::{Console, Level};
pub use modules::files::{Disk, Entry, Files, MemoryFiles};

use cairn::{Builder, Context, Engine, Result};
use modules::{Loader, Packages};
use shell::Hooks;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

/// The parts that engines are to have. It starts with none, and can [build](Self::build) any number of engines.
#[derive(Clone, Default)]
#[must_use]
pub struct Host {
    console: Option<Arc<dyn Console>>,
    has_timers: bool,
    has_web: bool,
    has_workers: bool,
    files: Option<Arc<dyn Files>>,
    conditions: Vec<String>,
    node_env: Option<String>,
    hooks: Option<Arc<dyn Hooks>>,
}

impl Host {
    /// One that adds nothing.
    pub fn new() -> Host {
        Host::default()
    }

    /// Adds `console`, which writes to `sink`.
    pub fn console(self, sink: impl Console) -> Host {
        Host { console: Some(Arc::new(sink)), ..self }
    }

    /// Adds `setTimeout` and its kin, `queueMicrotask` and `performance`.
    ///
    /// Timers fire where async host functions go on: in [`Engine::eval_async`], [`Engine::run_until_idle`] and their
    /// like, on any executor. What a callback throws fails that operation.
    pub fn timers(self) -> Host {
        Host { has_timers: true, ..self }
    }

    /// Adds the globals that browsers and servers share, such as `URL`, `TextDecoder` and `structuredClone`. None of
    /// them reaches a file or the network.
    pub fn web(self) -> Host {
        Host { has_web: true, ..self }
    }

    /// Adds `Worker`, with which scripts start threads. Each has an engine with these same parts.
    ///
    /// A worker takes a third of the memory and the fuel that its parent has left, and has its parent's time limit for all
    /// that it runs. It is stopped when its parent is dropped, or passes a limit. Its messages arrive where timers fire.
    pub fn workers(self) -> Host {
        Host { has_workers: true, ..self }
    }

    /// Lets scripts import modules, CommonJS files, JSON and npm packages from `files`. It takes the place of the
    /// builder's own module loader.
    pub fn modules(self, files: impl Files) -> Host {
        Host { files: Some(Arc::new(files)), ..self }
    }

    /// Adds a condition to those by which a package's `exports` and `imports` are read.
    pub fn condition(mut self, name: impl Into<String>) -> Host {
        self.conditions.push(name.into());
        self
    }

    /// What packages read as `process.env.NODE_ENV`, in place of `production`.
    pub fn node_env(self, value: impl Into<String>) -> Host {
        Host { node_env: Some(value.into()), ..self }
    }

    /// Makes an engine with the settings of `builder`, and these parts.
    pub fn build(&self, mut builder: Builder) -> Result<Engine> {
        let host = Arc::new(self.clone());
        let packages = self.files.clone().map(|files| Arc::new(Packages::new(host.clone(), files)));
        if let Some(packages) = &packages {
            builder = builder.module_loader(Loader(packages.clone()));
        }
        let mut engine = builder.snapshot_hooks(saved::LIBRARY, saved::Hooks).build();
        *engine.data() = Installed { host, packages, origin: Some(Instant::now()), earlier: 0.0 };
        globals::install(&mut engine, self)?;
        Ok(engine)
    }

    fn of(cx: &mut Context) -> Arc<Host> {
        cx.data::<Installed>().host.clone()
    }

    fn hooks(&self) -> &dyn Hooks {
        self.hooks.as_deref().unwrap_or(&shell::NoHooks)
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Host").finish_non_exhaustive()
    }
}

/// What an engine was built with.
#[derive(Default)]
struct Installed {
    host: Arc<Host>,
    packages: Option<Arc<Packages>>,
    /// When that was, or when it was last restored.
    origin: Option<Instant>,
    /// The milliseconds that had passed for its scripts by then.
    earlier: f64,
}
