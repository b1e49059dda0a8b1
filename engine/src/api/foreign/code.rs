//! Scripts, and modules whose graph the binding puts together. A module is a [`Ref`] that no script may be given.

use super::{Key, Machine, Outcome, Ref};
use crate::api::raw::{self, Record, Vm};
use crate::api::{Bjson, CompileOptions, Script, bjson, script};
use crate::module::{Contents, Module, Origin};

/// A module that another imports from.
#[derive(Clone, Debug)]
pub struct Request {
    /// The string after `from`.
    pub specifier: String,
    /// The keys and values after `with`.
    pub attributes: Vec<(String, String)>,
}

impl Request {
    /// Those of a compiled module, in order.
    pub fn all(module: &Script) -> Vec<Request> {
        let tables = module.0.tables();
        let text = |name: cairn_syntax::Name| tables[name].to_string();
        let requests = tables.module().into_iter().flat_map(|module| &module.requests);
        requests
            .map(|request| Request {
                specifier: text(request.specifier),
                attributes: request.attributes.iter().map(|it| (text(it.0), text(it.1))).collect(),
            })
            .collect()
    }
}

/// Writes and reads the objects that [`Bjson`] has no tag for. Neither method may collect.
pub trait Extension {
    /// The bytes for `object`, or `None` if it cannot be written.
    fn write(&mut self, machine: &mut Machine, object: Ref) -> Outcome<Option<Vec<u8>>>;

    /// The object that `bytes` were written for.
    fn read(&mut self, machine: &mut Machine, bytes: &[u8]) -> Outcome<Ref>;
}

struct Extended<'a>(&'a mut dyn Extension);

impl bjson::Extension for Extended<'_> {
    fn write(&mut self, vm: &mut Vm, object: raw::Value) -> Outcome<Option<Vec<u8>>> {
        self.0.write(Machine::of(vm), Ref(object))
    }

    fn read(&mut self, vm: &mut Vm, bytes: &[u8]) -> Outcome<raw::Value> {
        self.0.read(Machine::of(vm), bytes).map(|object| object.0)
    }
}

fn record(module: Ref) -> Record<Module> {
    Record::from_internal(module.0).expect("it is a module")
}

impl Machine {
    /// Parses `source`, within the limits.
    pub fn compile(
        &mut self,
        name: &str,
        source: &str,
        options: &CompileOptions,
    ) -> Outcome<Script> {
        self.0.reserve(2 * source.len())?;
        let source = options.source(name, source);
        let parsed = self.0.try_parse(source.clone(), options.goal(), options.is_strict)?;
        parsed.map(Script).map_err(|error| {
            Origin { source, offset: error.offset }.syntax_error(&mut self.0, error.message)
        })
    }

    /// Runs a global script in the current realm, and gives the value of its last statement.
    pub fn run_script(&mut self, script: &Script, this: Ref) -> Outcome<Ref> {
        assert!(!script.is_module());
        let [callee, ..] = script.entry(&mut self.0)?;
        self.call(Ref(callee), this, &[])
    }

    /// A module of the current realm, with `meta` as its `import.meta`. Give it [a dependency](Self::add_dependency) for each
    /// of [its requests](Request::all) before it is evaluated.
    pub fn new_module(&mut self, script: &Script, meta: Ref) -> Outcome<Ref> {
        assert!(script.is_module());
        let (meta, code) = (self.0.require_object(meta.0)?, Contents::Code(script.0.clone()));
        Ok(Ref(Module::unfiled(&mut self.0, script.name(), code, meta).internal()))
    }

    /// A module whose exports [the binding sets](Self::set_export). No two are alike. In its turn `run` is called, and
    /// returns an empty array.
    pub fn new_host_module(&mut self, name: &str, exports: &[Key], run: Ref) -> Ref {
        let contents = Contents::Deferred(exports.iter().map(|key| key.0).collect(), run.0);
        let meta = self.0.new_object_from(None);
        Ref(Module::unfiled(&mut self.0, name, contents, meta).internal())
    }

    /// Answers the next request of `module`.
    pub fn add_dependency(&mut self, module: Ref, dependency: Ref) {
        record(module).add_dependency(&mut self.0, record(dependency));
    }

    /// Returns false if `module` has no such export.
    pub fn set_export(&mut self, module: Ref, name: Key, value: Ref) -> bool {
        record(module).set_export(&mut self.0, name.0, value.0)
    }

    /// Links `module`, and runs what has not run yet of its graph. Gives the promise of that.
    pub fn evaluate_module(&mut self, module: Ref) -> Outcome<Ref> {
        let [callee, this, arguments @ ..] = script::evaluation(&mut self.0, record(module))?;
        self.call(Ref(callee), Ref(this), &arguments.map(Ref))
    }

    /// Links `module`, and gives its namespace.
    pub fn namespace(&mut self, module: Ref) -> Outcome<Ref> {
        record(module).link(&mut self.0)?;
        record(module).namespace(&mut self.0).map(Ref)
    }

    /// Like [`Bjson::write`], with objects of the binding's own.
    pub fn write_bjson(
        &mut self,
        value: Ref,
        format: Bjson,
        more: &mut dyn Extension,
    ) -> Outcome<Vec<u8>> {
        format.write_raw(&mut self.0, value.0, Some(&mut Extended(more)))
    }

    /// Like [`Bjson::read`], with objects of the binding's own.
    pub fn read_bjson(
        &mut self,
        bytes: &[u8],
        format: Bjson,
        more: &mut dyn Extension,
    ) -> Outcome<Ref> {
        format.read_raw(&mut self.0, bytes, Some(&mut Extended(more))).map(Ref)
    }
}
