//! An engine's settings.

use super::context::{Host, RejectionHook, SharedLoader};
use super::raw::Vm;
use super::{Context, Engine, Exception, ModuleLoader, SnapshotHooks};
use crate::builtins::{date, math};
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// The settings of an [`Engine`] to come.
///
/// No script can catch a limit, or outlast one in a `finally` block or a promise job. The engine works afterwards.
///
/// ```
/// # use cairn::{Engine, Error};
/// let mut engine = Engine::builder().memory_limit(16 << 20).fuel(100_000).build();
/// assert!(matches!(engine.eval::<()>("for (;;);"), Err(Error::OutOfFuel)));
/// ```
#[derive(Default)]
#[must_use]
pub struct Builder {
    memory_limit: Option<usize>,
    stack_size: Option<usize>,
    time_limit: Option<Duration>,
    fuel: Option<u64>,
    loader: Option<Box<dyn ModuleLoader>>,
    on_unhandled_rejection: Option<RejectionHook>,
    clock: Option<Box<dyn Fn() -> SystemTime + Send>>,
    random_seed: Option<u64>,
    libraries: super::snapshot::Libraries,
    #[cfg(feature = "intl")]
    locale: Option<String>,
}

impl Builder {
    /// Bounds the heap, with its buffers, code and stacks. Passing it gives [`MemoryLimit`](super::Error::MemoryLimit).
    pub fn memory_limit(self, bytes: usize) -> Builder {
        Builder { memory_limit: Some(bytes), ..self }
    }

    /// Bounds recursion. The default is 256 MB, taken only as needed, and never from the thread's own stack. Passing it
    /// throws a `RangeError`, which a script may catch.
    pub fn stack_size(self, bytes: usize) -> Builder {
        Builder { stack_size: Some(bytes), ..self }
    }

    /// See [`Context::set_time_limit`].
    pub fn time_limit(self, limit: Duration) -> Builder {
        Builder { time_limit: Some(limit), ..self }
    }

    /// See [`Context::set_fuel`].
    pub fn fuel(self, fuel: u64) -> Builder {
        Builder { fuel: Some(fuel), ..self }
    }

    /// Lets scripts import what `loader` finds. Without one, they can import only what the host has defined.
    pub fn module_loader(self, loader: impl ModuleLoader) -> Builder {
        Builder { loader: Some(Box::new(loader)), ..self }
    }

    /// Calls `hook` with the reason of each promise that is rejected and still has no handler when the jobs have run.
    /// A promise that the host has taken as a [`Promise`](super::Promise) counts as handled.
    pub fn on_unhandled_rejection(
        self,
        hook: impl FnMut(&mut Context, Exception) + Send + 'static,
    ) -> Builder {
        Builder { on_unhandled_rejection: Some(Box::new(hook)), ..self }
    }

    /// Has `Date` and `Temporal.Now` read this clock in place of the system's. Time limits do not.
    pub fn clock(self, now: impl Fn() -> SystemTime + Send + 'static) -> Builder {
        Builder { clock: Some(Box::new(now)), ..self }
    }

    /// Makes `Math.random` repeatable: in one release, the same seed gives the same numbers.
    pub fn random_seed(self, seed: u64) -> Builder {
        Builder { random_seed: Some(seed), ..self }
    }

    /// The locale of `Intl` and the `toLocale…` methods when a script names none, as a language tag such as `de-CH`. It is
    /// `en-US` if this is not called, or if the tag is malformed or names a language that has no data.
    #[cfg(feature = "intl")]
    pub fn locale(self, tag: impl Into<String>) -> Builder {
        Builder { locale: Some(tag.into()), ..self }
    }

    /// Adds hooks that run whenever the engine is saved or restored, after those that have been added before. A
    /// snapshot has their state under the name `library`, and an engine without such hooks refuses it.
    pub fn snapshot_hooks(mut self, library: &'static str, hooks: impl SnapshotHooks) -> Builder {
        self.libraries.push((library, Arc::new(hooks)));
        self
    }

    /// Makes the engine.
    pub fn build(self) -> Engine {
        let mut engine = Engine(Vm::new(&crate::builtins::LIBRARY, Box::<Host>::default()));
        let vm = engine.vm();
        super::loader::HOST.install(vm);
        vm.limits.stack_size = self.stack_size.unwrap_or(vm.limits.stack_size);
        if let Some(bytes) = self.memory_limit {
            vm.set_limit(bytes);
        }
        vm.set_fuel(self.fuel);
        if let Some(now) = self.clock {
            date::clock::set_clock(vm, move |vm| Context::call_host(vm, |_| Ok(now())));
        }
        if let Some(seed) = self.random_seed {
            math::random::set_seed(vm, seed);
        }
        #[cfg(feature = "intl")]
        if let Some(tag) = self.locale {
            crate::builtins::intl::set_default_locale(vm, tag);
        }
        let host = engine.host();
        (host.time_limit, host.is_timed) = (self.time_limit, self.time_limit.is_some());
        host.loader = self.loader.map(|loader| SharedLoader(loader.into()));
        host.on_unhandled_rejection = self.on_unhandled_rejection;
        host.libraries = self.libraries;
        engine
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Builder").finish_non_exhaustive()
    }
}
