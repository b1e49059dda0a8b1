//! Saving an engine to bytes and restoring it, and the same for a compiled script.
#![allow(unsafe_code, reason = "the bytes are trusted, as an executable is")]

mod binding;
mod error;
pub(super) mod origin;

pub use error::SnapshotError;

use super::calls::{self, HostCall};
use super::raw::{self, Program, Record, Trace};
use super::run::SavedRun;
use super::{Context, Engine, Error, FromJs, IntoJs, Result, Script, Value};
use crate::snapshot::{self, Catalogue, File, Loader, Obstacle, Purpose, Root, Saved, Saver};
use binding::Bindings;
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

/// How to [save](Engine::save_with) or [restore](Engine::restore_with). Give both the same.
#[derive(Clone, Default)]
#[must_use]
pub struct SnapshotOptions {
    key: Option<Vec<u8>>,
    scripts: Vec<Arc<Program>>,
}

impl SnapshotOptions {
    /// No key, and all scripts included.
    pub fn new() -> SnapshotOptions {
        SnapshotOptions::default()
    }

    /// Makes the checksum a MAC, so that only those who know `key` can make or alter a snapshot. It hides nothing.
    /// Use at least 32 random bytes.
    pub fn key(self, key: &[u8]) -> SnapshotOptions {
        SnapshotOptions { key: Some(key.into()), ..self }
    }

    /// Leaves the script's code out, and names it by its hash. A later release may compile the same source to other code,
    /// so keep what [`Script::to_bytes`] gives for as long as the snapshots.
    pub fn shared_script(mut self, script: &Script) -> SnapshotOptions {
        self.scripts.push(script.0.clone());
        self
    }
}

impl fmt::Debug for SnapshotOptions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("SnapshotOptions").finish_non_exhaustive()
    }
}

/// For a library that keeps state of its own beside the engine's. See [`Builder::snapshot_hooks`](super::Builder::snapshot_hooks).
pub trait SnapshotHooks: Send + Sync + 'static {
    /// Its state as a value for the snapshot to hold, or else [`SnapshotError::Unsaveable`].
    fn save(&self, cx: &mut Context) -> Result<Value>;

    /// Comes before restoring, for each [group](Context::in_group) that the snapshot has functions of. If the group is the
    /// library's, this is its chance to make them. It must keep them alive.
    fn provide(&self, cx: &mut Context, group: &str) -> Result<()> {
        let _ = (cx, group);
        Ok(())
    }

    /// Takes back what `save` gave, or `undefined` if the saved engine lacked the library. Any handle that it had before
    /// belongs to the world that has been replaced.
    fn restore(&self, cx: &mut Context, state: Value) -> Result<()>;
}

pub(super) type Libraries = Vec<(&'static str, Arc<dyn SnapshotHooks>)>;

/// What the API keeps for an engine, as far as a snapshot has it. The named roots come before it.
#[derive(Trace, Saved)]
struct HostState {
    run: Option<SavedRun>,
    calls: Vec<Record<HostCall>>,
    last_call: u64,
    /// In the order of the names in the [`Bindings`].
    libraries: Vec<raw::Value>,
}

pub(crate) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let mut list = Catalogue::new(&crate::builtins::LIBRARY);
    raw::list_saved(&mut list);
    crate::module::list_saved(&mut list);
    crate::builtins::list_saved(&mut list);
    binding::list_saved(&mut list);
    list.record::<HostCall>();
    list.state::<super::exception::HostErrorKey>();
    list.omitted::<super::function::Owned<super::exception::HostError>>();
    list.native("JSON parse", &super::json::PARSE);
    list.native("JSON stringify", &super::json::STRINGIFY);
    list.native("bind", &super::function::BIND);
    list.native("is frozen", &super::property::IS_FROZEN);
    #[cfg(feature = "unstable")]
    list.native("undetectable", &super::unstable::UNDETECTABLE);
    list
});

impl Engine {
    /// All its state as bytes, whether it is idle, [paused](Self::resume) or waiting for host functions. The engine goes on
    /// unharmed, even if this fails.
    ///
    /// ```
    /// # use cairn::Engine;
    /// let mut engine = Engine::new();
    /// engine.eval::<()>("const numbers = (function* () { yield 1; yield 2; })(); numbers.next()")?;
    /// let bytes = engine.save()?;
    ///
    /// let mut later = Engine::new();
    /// // SAFETY: the bytes are those that were just saved.
    /// unsafe { later.restore(&bytes)? };
    /// assert_eq!(later.eval::<i32>("numbers.next().value")?, 2);
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn save(&mut self) -> Result<Vec<u8>> {
        self.save_with(&SnapshotOptions::new())
    }

    /// Like [`save`](Self::save), with a key or with scripts left out.
    pub fn save_with(&mut self, options: &SnapshotOptions) -> Result<Vec<u8>> {
        let libraries = self.host().libraries.clone();
        let states = self.enter(|cx, _| {
            let state = |(_, hooks): &(_, Arc<dyn SnapshotHooks>)| {
                hooks.save(cx).and_then(|state| cx.unroot(&state).map(|_| state))
            };
            libraries.iter().map(state).collect::<Result<Vec<_>>>()
        })?;
        if let Some(bytes) = self.write(options, &states, false)? {
            return Ok(bytes);
        }
        self.collect_garbage()?;
        self.write(options, &states, true).map(|bytes| bytes.expect("the dead have been collected"))
    }

    /// `None` if garbage has to be collected first.
    fn write(
        &mut self,
        options: &SnapshotOptions,
        states: &[Value],
        has_collected: bool,
    ) -> Result<Option<Vec<u8>>> {
        let host = self.shared_host();
        let state = HostState {
            run: host.run.as_deref().map(SavedRun::of).transpose()?,
            calls: host.calls.records(),
            libraries: states.iter().map(|state| state.raw).collect(),
            last_call: host.calls.last_id,
        };
        let mut saver = Saver::new(&self.0, &CATALOGUE, has_collected);
        let outcome = saver.graph(|saver| {
            saver.list(host.named_roots.iter(), |saver, (name, value)| {
                saver.root(Root::Named(name.clone()));
                saver.put(name);
                saver.value(value.raw);
            });
            saver.root(Root::Part("the run, a pending call or a timer"));
            state.save(saver);
        });
        match outcome {
            Err(Obstacle::WeakReferences) => return Ok(None),
            Err(Obstacle::Unsaveable { what, path }) => {
                return Err(SnapshotError::Unsaveable { what, path }.into());
            }
            Ok(()) => {}
        }
        let bindings = Bindings::of(&saver, &host.libraries)?;
        let is_shared = |program: &_| options.scripts.iter().any(|it| Arc::ptr_eq(it, program));
        Ok(Some(saver.finish(&bindings, is_shared, options.key.as_deref())))
    }

    /// Replaces its globals, modules, jobs and named roots by those of a snapshot. A run that had been started can then be
    /// [resumed](Self::resume), and [`pending_calls`](Context::pending_calls) lists what it was waiting for.
    ///
    /// Set the engine up first, as the saved one was. Each host function and class in the snapshot is bound to the one of
    /// the same name that this engine has. Its limits, loader and other settings stay. Handles from before still refer to
    /// what has been replaced: reach the restored values through the globals or [named roots](Context::set_root).
    ///
    /// It fails before any of the snapshot's code has run, and then the engine is as it was. Only an error from
    /// [`SnapshotHooks::restore`] comes later.
    ///
    /// # Safety
    /// The bytes are trusted, as an executable is. Damage is detected, but bytes that were made up to pass the checksum can
    /// corrupt the process. Where others could write to the storage, use a [key](SnapshotOptions::key).
    pub unsafe fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.restore_with(bytes, &SnapshotOptions::new()) }
    }

    /// Like [`restore`](Self::restore), with a key or with the scripts that were left out.
    ///
    /// # Safety
    /// As for [`restore`](Self::restore). With a key, only those who know it need be trusted.
    pub unsafe fn restore_with(&mut self, bytes: &[u8], options: &SnapshotOptions) -> Result<()> {
        if self.host().run.is_some() {
            return Err(Error::Busy);
        }
        let file = File::open(bytes, Purpose::Snapshot, options.key.as_deref());
        let file = file.map_err(SnapshotError::from)?;
        let fuel = self.fuel();
        self.set_fuel(None);
        // SAFETY: the caller's promise.
        let outcome = self.enter(|cx, _| unsafe { cx.read(&file, options) });
        self.set_fuel(fuel);
        outcome
    }

    /// Whether the bytes start as a snapshot does.
    pub fn is_snapshot(bytes: &[u8]) -> bool {
        snapshot::is_file(bytes, Purpose::Snapshot)
    }
}

impl Context {
    /// Keeps a value under a name that no script can see. A snapshot has it, unlike a handle, so this is how the host finds
    /// its values again. `undefined` removes the name.
    pub fn set_root(&mut self, name: &str, value: impl IntoJs) -> Result<()> {
        let value = value.into_js(self)?;
        if self.unroot(&value)?.is_undefined() {
            self.host().named_roots.remove(name);
        } else {
            self.host().named_roots.insert(name.into(), value);
        }
        Ok(())
    }

    /// What [`set_root`](Self::set_root) has kept, or `undefined`.
    pub fn get_root<T: FromJs>(&mut self, name: &str) -> Result<T> {
        let value = self.host().named_roots.get(name).cloned();
        self.enter(|cx, _| T::from_js(value.unwrap_or(Value::UNDEFINED), cx))
    }

    /// # Safety
    /// An engine wrote the file.
    unsafe fn read(&mut self, file: &File<'_>, options: &SnapshotOptions) -> Result<()> {
        let mut bindings: Bindings = file.host_part().map_err(|fault| self.fault(fault))?;
        // SAFETY: the caller's promise.
        let resolved = unsafe { file.resolve(self.vm(), &CATALOGUE, &options.scripts) };
        let mut resolved = resolved.map_err(|fault| self.fault(fault))?;
        let handles = bindings.bind(self, std::mem::take(&mut resolved.missing))?;
        let externals = Vec::from_iter(handles.iter().map(|handle| handle.raw));
        // SAFETY: the caller's promise, and each external has been bound to one of its own sort.
        let restored =
            unsafe { Loader::restore(self.vm(), &CATALOGUE, (file, resolved), &externals) };
        let (roots, state): (Vec<(String, raw::Value)>, HostState) =
            restored.map_err(|fault| self.fault(fault))?;
        self.host().named_roots =
            roots.into_iter().map(|(name, value)| (name, self.root(value))).collect();
        let _alive = Vec::from_iter(state.calls.iter().map(|call| self.root(call.internal())));
        let states = state.libraries.into_iter().map(|state| self.root(state));
        let mut states = FxHashMap::from_iter(bindings.libraries.drain(..).zip(states));
        self.host().run = state.run.map(|run| run.restore(self)).transpose()?;
        calls::replace(self, &state.calls, state.last_call)?;
        (self.host().libraries.clone().into_iter()).try_for_each(|(name, hooks)| {
            hooks.restore(self, states.remove(name).unwrap_or_default())
        })
    }
}

impl Script {
    /// Its compiled code with its source, for [`from_bytes`](Self::from_bytes) in this or any later release.
    pub fn to_bytes(&self) -> Vec<u8> {
        snapshot::compiled_file(&self.0, true)
    }

    /// Like [`to_bytes`](Self::to_bytes), without the source. Traces still have names, lines and columns, but a
    /// function's `toString` is that of a built-in.
    pub fn to_bytes_without_source(&self) -> Vec<u8> {
        snapshot::compiled_file(&self.0, false)
    }

    /// Reads a compiled script or module. Each function is decoded on its first call.
    ///
    /// ```
    /// # use cairn::{Engine, Script};
    /// let bytes = Engine::new().compile("answer.js", "6 * 7")?.to_bytes();
    /// // SAFETY: the bytes are those that were just written.
    /// let script = unsafe { Script::from_bytes(&bytes)? };
    /// assert_eq!(Engine::new().run::<i32>(&script)?, 42);
    /// # Ok::<(), cairn::Error>(())
    /// ```
    ///
    /// # Safety
    /// The bytes are trusted, as an executable is. Damage is detected, but bytes that were made up to pass the checksum can
    /// corrupt the process.
    pub unsafe fn from_bytes(bytes: &[u8]) -> Result<Script> {
        let file = File::open(bytes, Purpose::Compiled, None).map_err(SnapshotError::from)?;
        // SAFETY: the caller's promise.
        let program = unsafe { snapshot::program_of_file(&file) };
        program.map(Script).map_err(|_| SnapshotError::Damaged.into())
    }

    /// Whether the bytes start as those of [`to_bytes`](Self::to_bytes) do.
    pub fn is_compiled(bytes: &[u8]) -> bool {
        snapshot::is_file(bytes, Purpose::Compiled)
    }
}
