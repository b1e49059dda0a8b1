//! Finding a graph's modules, with the host's help.

use super::{Module, ModuleMap, Origin, Registry, Status};
use crate::heap::Trace;
use crate::object::{Instance, Object};
use crate::snapshot::Saved;
use crate::value::{Key, Record, Value};
use crate::vm::{JsResult, Program, Promise, Script, Vm};
use cairn_syntax::{ImportName, ModuleRequest, Text};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// What an import's `type` attribute asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Trace, Saved)]
pub enum Format {
    JavaScript,
    Json,
    Json5,
    Text,
    Bytes,
}

impl Format {
    const TYPES: [(&str, Format); 4] = [
        ("json", Format::Json),
        ("json5", Format::Json5),
        ("text", Format::Text),
        ("bytes", Format::Bytes),
    ];

    pub(super) fn from_type(vm: &mut Vm, name: &Text) -> JsResult<Format> {
        match Format::TYPES.iter().find(|known| *name == *known.0) {
            Some(known) => Ok(known.1),
            None => {
                Err(vm.type_error(format_args!("Modules of type \"{name}\" are not supported")))
            }
        }
    }

    /// The value of the attribute. JavaScript is imported without one.
    pub fn type_name(self) -> Option<&'static str> {
        Format::TYPES.iter().find(|known| known.1 == self).map(|known| known.0)
    }
}

pub enum Contents {
    Code(Arc<Program>),
    /// Exports, with their names.
    Values(Vec<(Key, Value)>),
    /// The names of exports, no two alike, and a function that is called in the module's turn. It takes an array of
    /// the names, and returns an array of the values.
    Deferred(Vec<Key>, Value),
}

/// Something that the host may take time to load.
pub enum Loaded<T> {
    Now(T),
    /// Ask again when this has been fulfilled.
    Later(Instance<Promise>),
}

/// What the specification leaves to the host. Each of these may run scripts and collect.
pub struct Host {
    /// Gives the name of the module that a specifier means in the script or module of the second name.
    pub resolve: fn(&mut Vm, &str, &str) -> JsResult<String>,
    /// If that takes time, the host calls [`Module::end_loading`] and [`Module::define`] before it fulfils the promise.
    pub load: fn(&mut Vm, &str, Format) -> JsResult<Loaded<Contents>>,
    /// Fills in a module's `import.meta`.
    pub describe: fn(&mut Vm, &str, Object) -> JsResult<()>,
}

impl Host {
    pub fn install(&'static self, vm: &mut Vm) {
        vm.state::<Registry>().host = Some(self);
    }

    pub(super) fn of(vm: &mut Vm) -> &'static Host {
        vm.state::<Registry>().host.expect("every engine has a host")
    }
}

impl Module {
    /// Files a module in the running realm, in place of any other of its name. The same code gives the same module.
    pub fn define(vm: &mut Vm, name: &str, format: Format, contents: Contents) -> Record<Module> {
        let map = ModuleMap::of(vm);
        if let (Some(known), Contents::Code(program)) = (map.find(format, name), &contents)
            && known.script.is_some_and(|script| Arc::ptr_eq(&script.program, program))
        {
            return known;
        }
        let module = Module::new(vm, name, contents);
        map.loaded.insert(vm, (format, name.into()), module);
        module
    }

    /// Has the running realm load the modules of this name again. Returns whether it had any.
    pub fn forget(vm: &mut Vm, name: &str) -> bool {
        let (map, formats) = (ModuleMap::of(vm), Format::TYPES.map(|known| known.1));
        let formats = formats.into_iter().chain([Format::JavaScript]);
        formats.filter_map(|format| map.loaded.remove(&(format, name.into()))).count() > 0
    }

    /// The host has the module that the running realm has been waiting for, or has failed to get it.
    pub fn end_loading(vm: &mut Vm, name: &str, format: Format) {
        ModuleMap::of(vm).loading.remove(&(format, name.into()));
    }

    /// The host has dropped all the loads that the running realm is waiting for.
    pub fn abandon_loading(vm: &mut Vm) {
        ModuleMap::of(vm).loading.take();
    }

    /// <https://tc39.es/ecma262/#sec-HostLoadImportedModule>
    pub fn find(
        vm: &mut Vm,
        specifier: &str,
        referrer: &str,
        format: Format,
    ) -> JsResult<Loaded<Record<Module>>> {
        /// A specifier may be a whole `data:` URL. It is held as itself, as a name, and as the keys of lookups.
        const COPIES: usize = 4;
        vm.reserve(specifier.len().saturating_mul(COPIES))?;
        let (host, map) = (Host::of(vm), ModuleMap::of(vm));
        if let Some(module) = map.find(format, specifier).filter(|module| module.is_named.get()) {
            return Ok(Loaded::Now(module));
        }
        let key = (format, (host.resolve)(vm, specifier, referrer)?);
        if let Some(&module) = map.loaded.borrow().get(&key) {
            return Ok(Loaded::Now(module));
        } else if let Some(&promise) = map.loading.borrow().get(&key) {
            return Ok(Loaded::Later(promise));
        }
        Ok(match (host.load)(vm, &key.1, format)? {
            Loaded::Now(contents) => Loaded::Now(Module::define(vm, &key.1, format, contents)),
            Loaded::Later(promise) => {
                map.loading.insert(vm, key, promise);
                Loaded::Later(promise)
            }
        })
    }
}

impl Record<Module> {
    /// From now on its name, as a specifier, means this module whatever the host would resolve it to.
    pub fn reserve_name(self) {
        self.is_named.set(true);
    }

    /// Loads all that it depends on. Returns the modules that are still to be linked, each after its dependencies.
    /// It goes on past those that the host takes time for, so that they load together, and adds their promises to `waits`.
    ///
    /// The caller keeps `self` and `waits` alive, and afterwards takes away what this adds to `Vm::held`.
    pub(super) fn load_graph(self, vm: &mut Vm, waits: Object) -> JsResult<Vec<Record<Module>>> {
        let walk = vm.state::<Registry>().tick();
        let (mut path, mut order) = (vec![(self, 0)], Vec::new());
        self.visit.set(walk);
        while let Some((module, request)) = path.pop() {
            vm.poll()?;
            let Some(dependency) = module.load_request(vm, request)? else {
                order.push(module);
                continue;
            };
            path.push((module, request + 1));
            let dependency = match dependency {
                Loaded::Now(dependency) => dependency,
                Loaded::Later(promise) => {
                    vm.push_new(waits, promise.into())?;
                    continue;
                }
            };
            if dependency.status.get() == Status::Unlinked && dependency.visit.replace(walk) != walk
            {
                path.push((dependency, 0));
            }
        }
        Ok(order)
    }

    /// `None` past its last request.
    fn load_request(self, vm: &mut Vm, index: u32) -> JsResult<Option<Loaded<Self>>> {
        let request = self.syntax().and_then(|syntax| syntax.requests.get(index as usize));
        let (Some(script), Some(request), None) = (self.script, request, self.dependency(index))
        else {
            return Ok(self.dependency(index).map(Loaded::Now));
        };
        let specifier = script.tables()[request.specifier].to_string();
        match format_of(vm, script, request)
            .and_then(|format| Module::find(vm, &specifier, &self.name, format))
        {
            // A loader may have loaded this very request meanwhile.
            Ok(_) if self.dependency(index).is_some() => {}
            Ok(Loaded::Later(promise)) => return Ok(Some(Loaded::Later(promise))),
            // Dependencies are recorded in order, and an earlier one is still loading.
            Ok(Loaded::Now(module)) if self.dependencies.borrow().len() < index as usize => {
                vm.held.push(module.internal());
                return Ok(Some(Loaded::Now(module)));
            }
            Ok(Loaded::Now(module)) => {
                let module = self.widen(vm, script, index, module);
                self.dependencies.push(vm, module);
            }
            Err(thrown) => {
                let error = vm.catch(thrown)?;
                let origin =
                    Origin { source: script.tables().source().clone(), offset: request.position };
                return Err(origin.throw(vm, error));
            }
        }
        Ok(self.dependency(index).map(Loaded::Now))
    }

    /// A deferred module may turn out to have more exports than it has declared. If this request names such a one, it
    /// gets a module of its own, with the same function and all the names.
    fn widen(self, vm: &mut Vm, script: Record<Script>, request: u32, dependency: Self) -> Self {
        let (Some(run), Some(syntax)) = (dependency.deferred, self.syntax()) else {
            return dependency;
        };
        let imported = syntax.imports.iter().map(|entry| (entry.request, entry.import));
        let forwarded = syntax.indirect_exports.iter().map(|entry| (entry.request, entry.import));
        let mut names: FxHashSet<Key> = dependency.exports.keys().copied().collect();
        for (from, import) in imported.chain(forwarded) {
            if let (true, ImportName::Named(name)) = (from == request, import) {
                names.insert(script.key(vm, name));
            }
        }
        if names.len() == dependency.exports.len() {
            return dependency;
        }
        Module::new(vm, &dependency.name, Contents::Deferred(Vec::from_iter(names), run))
    }
}

fn format_of(vm: &mut Vm, script: Record<Script>, request: &ModuleRequest) -> JsResult<Format> {
    let tables = script.tables();
    if let Some(&(key, _)) = request.attributes.iter().find(|&&(key, _)| tables[key] != *"type") {
        return Err(vm.syntax_error(format_args!(
            "The import attribute \"{}\" is not supported",
            tables[key]
        )));
    }
    request
        .attributes
        .first()
        .map_or(Ok(Format::JavaScript), |&(_, name)| Format::from_type(vm, &tables[name]))
}
