//! Modules: loading, linking and evaluating their graphs.
//!
//! No walk here recurses, so a graph may be as deep as memory allows. The bodies of modules are called from
//! `module.js`, on managed frames.
#![forbid(unsafe_code)]

mod evaluate;
mod intrinsics;
mod link;
mod load;
mod manual;
mod namespace;
mod origin;
mod saved;

pub use intrinsics::{DYNAMIC_IMPORT, IMPORT_META, INTRINSICS};
pub use load::{Contents, Format, Host, Loaded};
pub use origin::Origin;
pub use saved::list_saved;

use crate::heap::{Field, Heap, ListField, MapField, OnceField, Trace};
use crate::object::{Instance, Object, Scope};
use crate::snapshot::Saved;
use crate::system::RandomState;
use crate::value::{Key, Record, Value};
use crate::vm::{ImportLink, Promise, Script, State, Vm};
use cairn_syntax::{ImportName, Storage};
use std::cell::Cell;
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Trace, Saved)]
enum Status {
    Unlinked,
    Linked,
    Evaluating,
    EvaluatingAsync,
    Evaluated,
}

#[derive(Clone, Copy, Trace, Saved)]
enum Export {
    /// A slot of the module's scope.
    Local(u32),
    /// An export of the module that a request names.
    Indirect(u32, Key),
    /// The namespace of the module that a request names.
    Namespace(u32),
}

/// <https://tc39.es/ecma262/#sec-cyclic-module-records>
#[derive(Trace, Saved)]
#[trace(name = "Module")]
pub struct Module {
    name: String,
    /// Its name is a specifier that needs no resolving.
    is_named: Cell<bool>,
    /// `None` for a module of values that the host has made.
    script: Option<Record<Script>>,
    /// The host's function that gives the exports their values, if it is [`Contents::Deferred`].
    deferred: Option<Value>,
    scope: Option<Scope>,
    exports: HashMap<Key, Export>,
    /// The module for each request, as far as they have been loaded.
    dependencies: ListField<Record<Module>>,
    /// What ResolveExport has found. Without it, a chain of re-exports would take quadratic time.
    #[trace(cache)]
    resolved: MapField<Key, link::Binding>,
    status: Cell<Status>,
    /// The last walk over the graph that came here.
    visit: Cell<u64>,
    namespace: OnceField<Record<ImportLink>>,
    meta: OnceField<Object>,
    /// What its evaluation threw.
    error: Field<Option<Value>>,
    /// `[[TopLevelCapability]]`.
    promise: OnceField<Instance<Promise>>,
    progress: evaluate::Progress,
}

impl Module {
    fn new(vm: &mut Vm, name: &str, contents: Contents) -> Record<Module> {
        let deferred = if let Contents::Deferred(_, run) = contents { Some(run) } else { None };
        let (script, scope, exports) = match contents {
            Contents::Code(program) => {
                let script = vm.new_script(program);
                let tables = script.tables();
                let slots = tables[tables[tables.root()].scope].slots;
                (
                    Some(script),
                    (slots > 0).then(|| Scope::new(vm, None, slots)),
                    declared_exports(vm, script),
                )
            }
            Contents::Values(values) => host_exports(vm, values),
            Contents::Deferred(names, _) => {
                host_exports(vm, names.into_iter().map(|name| (name, Value::UNDEFINED)).collect())
            }
        };
        let module = Module {
            name: name.into(),
            is_named: false.into(),
            script,
            deferred,
            scope,
            exports,
            dependencies: ListField::default(),
            resolved: MapField::default(),
            status: Status::Unlinked.into(),
            visit: 0.into(),
            namespace: OnceField::default(),
            meta: OnceField::default(),
            error: None.into(),
            promise: OnceField::default(),
            progress: evaluate::Progress::default(),
        };
        let module = Record::new(vm, module);
        if let Some(script) = script {
            script.module.set(vm, module.internal());
        }
        module
    }

    fn syntax(&self) -> Option<&cairn_syntax::Module> {
        self.script.as_ref()?.tables().module()
    }

    fn dependency(&self, request: u32) -> Option<Record<Module>> {
        self.dependencies.borrow().get(request as usize).copied()
    }

    /// The module for a request of a graph that has been loaded.
    fn requested(&self, request: u32) -> Record<Module> {
        self.dependencies.borrow()[request as usize]
    }

    fn star_exports(&self) -> impl Iterator<Item = Record<Module>> {
        self.syntax()
            .into_iter()
            .flat_map(|syntax| &syntax.star_exports)
            .map(|&request| self.requested(request))
    }
}

/// The script, scope and exports of a module that has no code.
fn host_exports(
    vm: &mut Vm,
    values: Vec<(Key, Value)>,
) -> (Option<Record<Script>>, Option<Scope>, HashMap<Key, Export>) {
    let scope = Scope::new(vm, None, values.len() as u32);
    (0..).zip(&values).for_each(|(slot, &(_, value))| scope.set(vm, slot, value));
    let exports = (0..).zip(values).map(|(slot, (key, _))| (key, Export::Local(slot)));
    (None, Some(scope), exports.collect())
}

fn slot_of(script: Record<Script>, binding: cairn_syntax::BindingId) -> u32 {
    match script.tables()[binding].storage {
        Storage::Slot(slot) => slot,
        Storage::Local => unreachable!("a module's bindings are all captured"),
    }
}

fn declared_exports(vm: &mut Vm, script: Record<Script>) -> HashMap<Key, Export> {
    let syntax = script.tables().module().expect("it was parsed as a module");
    let mut exports =
        HashMap::with_capacity(syntax.local_exports.len() + syntax.indirect_exports.len());
    for entry in &syntax.local_exports {
        exports.insert(script.key(vm, entry.export), Export::Local(slot_of(script, entry.binding)));
    }
    for entry in &syntax.indirect_exports {
        let export = match entry.import {
            ImportName::Named(name) => Export::Indirect(entry.request, script.key(vm, name)),
            ImportName::Namespace => Export::Namespace(entry.request),
        };
        exports.insert(script.key(vm, entry.export), export);
    }
    exports
}

/// What an engine's realms share.
#[derive(Default, Trace, Saved)]
#[trace(name = "ModuleRegistry")]
struct Registry {
    #[trace(cache)]
    host: Option<&'static Host>,
    /// The evaluations that are on the stack, each with the depth of its frame.
    tasks: Vec<(usize, evaluate::Task)>,
    /// Numbers walks, and the modules in them.
    clock: u64,
}

impl Registry {
    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }
}

/// A realm's modules, by their format and their name.
#[derive(Default, Trace, Saved)]
#[trace(name = "ModuleMap")]
struct ModuleMap {
    loaded: MapField<(Format, String), Record<Module>, RandomState>,
    /// Each promise settles when the host has defined the module, or has failed to.
    loading: MapField<(Format, String), Instance<Promise>, RandomState>,
}

pub static MAP_KEY: u8 = 0;

impl ModuleMap {
    /// That of the running realm.
    fn of(vm: &mut Vm) -> Record<ModuleMap> {
        vm.realm_state(&MAP_KEY)
    }

    fn find(&self, format: Format, name: &str) -> Option<Record<Module>> {
        self.loaded.borrow().get(&(format, name.into())).copied()
    }
}

impl State for Registry {
    fn terminated(&mut self, heap: &mut Heap, depth: usize) {
        while let Some((_, task)) = self.tasks.pop_if(|task| task.0 > depth) {
            task.abandon(heap);
        }
    }
}
