//! Compiling and running scripts and modules.

use super::raw::{self, Helper, JsResult, Program, Record, Vm};
use super::{CompileOptions, Context, Error, FromJs, Object, Promise, Result, Value};
use crate::module::{Contents, Format, Loaded, Module};
use std::fmt;
use std::sync::Arc;

/// A compiled script or module. It belongs to no engine: any number can run it, on any threads, and share its code.
///
/// ```
/// # use cairn::Engine;
/// let script = Engine::new().compile("count.js", "globalThis.count = (globalThis.count ?? 0) + 1")?;
/// let mut engine = Engine::new();
/// engine.run::<()>(&script)?;
/// assert_eq!(engine.run::<i32>(&script)?, 2);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone)]
pub struct Script(pub(super) Arc<Program>);

impl Script {
    /// The name that it was compiled under.
    pub fn name(&self) -> &str {
        &self.0.tables().source().name
    }

    /// Whether it was compiled as a module.
    pub fn is_module(&self) -> bool {
        self.0.tables().module().is_some()
    }

    /// The specifier of each of a module's static imports, with the `type` among its attributes.
    pub fn imports(&self) -> impl Iterator<Item = (String, Option<String>)> {
        let tables = self.0.tables();
        tables.module().into_iter().flat_map(|module| &module.requests).map(|request| {
            let text = |name: cairn_syntax::Name| tables[name].to_string();
            let kind = request.attributes.iter().find(|&&(key, _)| text(key) == "type");
            (text(request.specifier), kind.map(|&(_, kind)| text(kind)))
        })
    }

    pub(super) fn module(&self, vm: &mut Vm) -> Record<Module> {
        Module::define(vm, self.name(), Format::JavaScript, Contents::Code(self.0.clone()))
    }

    /// The call that runs it: a callee, a receiver and two arguments.
    pub(super) fn entry(&self, vm: &mut Vm) -> JsResult<[raw::Value; 4]> {
        if self.is_module() {
            let module = self.module(vm);
            return evaluation(vm, module);
        }
        let script = vm.new_script(self.0.clone());
        Ok([
            vm.top_level_function(script).into(),
            script.realm.global.into(),
            raw::Value::UNDEFINED,
            raw::Value::UNDEFINED,
        ])
    }
}

pub(super) fn evaluation(vm: &mut Vm, module: Record<Module>) -> JsResult<[raw::Value; 4]> {
    let waits = module.link(vm)?;
    let helper = if waits.is_some() { Helper::ModuleEvaluateLater } else { Helper::ModuleEvaluate };
    Ok([vm.hosted(helper).into(), raw::Value::UNDEFINED, module.internal(), waits.into()])
}

impl fmt::Debug for Script {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Script").field(&self.name()).finish()
    }
}

impl Context {
    /// Runs `source` as a global script, and converts the value of its last statement.
    pub fn eval<T: FromJs>(&mut self, source: &str) -> Result<T> {
        self.operate(|cx| cx.compile("<eval>", source).and_then(|script| cx.start_script(&script)))
    }

    /// Runs `source` as the module `name`, and gives its namespace. Later imports of that name get the same module.
    pub fn eval_module(&mut self, name: &str, source: &str) -> Result<Object> {
        self.enter(|cx, is_outermost| {
            let module = cx.compile_module(name, source)?.module(cx.vm());
            cx.evaluate(module, is_outermost)
        })
    }

    /// Imports a module through the [loader](super::ModuleLoader), and gives its namespace. It fails with
    /// [`Error::Pending`] if the module is still loading, or awaits something that the host has yet to provide:
    /// [`Engine::import_async`](super::Engine::import_async) waits.
    pub fn import(&mut self, specifier: &str) -> Result<Object> {
        self.enter(|cx, is_outermost| {
            match cx.attempt(|vm| Module::find(vm, specifier, "", Format::JavaScript))? {
                Loaded::Now(module) => cx.evaluate(module, is_outermost),
                Loaded::Later(_) => Err(Error::Pending),
            }
        })
    }

    /// Parses a global script, within this engine's limits. Traces show `name`, and imports are relative to it.
    pub fn compile(&mut self, name: &str, source: &str) -> Result<Script> {
        self.compile_with(name, source, &CompileOptions::script())
    }

    /// Like [`compile`](Self::compile), for a module.
    pub fn compile_module(&mut self, name: &str, source: &str) -> Result<Script> {
        self.compile_with(name, source, &CompileOptions::module())
    }

    /// Runs a script, and converts the value of its last statement. A module runs once in a realm, and its value is a
    /// [`Promise`] that settles when it has finished.
    pub fn run<T: FromJs>(&mut self, script: &Script) -> Result<T> {
        self.operate(|cx| cx.start_script(script))
    }

    fn start_script(&mut self, script: &Script) -> Result<Value> {
        let result = self.attempt(|vm| {
            let [callee, this, arguments @ ..] = script.entry(vm)?;
            vm.call_from_host(callee, this, &arguments)
        })?;
        Ok(self.root(result))
    }

    fn evaluate(&mut self, module: Record<Module>, may_run_jobs: bool) -> Result<Object> {
        let _alive = self.root(module.internal());
        let promise = self.attempt(|vm| {
            let [callee, this, arguments @ ..] = evaluation(vm, module)?;
            vm.call_from_host(callee, this, &arguments)
        })?;
        let promise = Promise::from_js(self.root(promise), self)?;
        if may_run_jobs {
            self.run_own_jobs()?;
        }
        promise.result::<()>(self)?;
        let namespace = self.attempt(|vm| module.namespace(vm))?;
        Ok(Object(self.root(namespace)))
    }
}
