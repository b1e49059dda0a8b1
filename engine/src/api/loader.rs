//! Where modules come from.

use super::calls::{self, Request};
use super::future::spawn;
use super::raw::{JsResult, Vm};
use super::snapshot::origin::Maker;
use super::{Context, Error, Function, JsString, Object, Result, Script, Value};
use crate::module::{self, Contents, Format, Loaded, Module};
use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

/// Finds the modules that scripts import. See [`Builder::module_loader`](super::Builder::module_loader).
///
/// A module is known by its name, and is loaded once in each realm. An `Err` is thrown at the import.
pub trait ModuleLoader: Send + 'static {
    /// The name of the module that `specifier` means in the script or module named `referrer`. That is empty for
    /// [`Context::import`]. By default, the name is the specifier.
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        let _ = referrer;
        Ok(specifier.into())
    }

    /// The module of a name that [`resolve`](Self::resolve) gave. [`ModuleSource::later`] makes it asynchronous.
    fn load(&self, cx: &mut Context, name: &str) -> Result<ModuleSource>;

    /// The same, for an import `with { type }`. `kind` is `json`, `json5`, `text` or `bytes`. By default, JSON comes from
    /// [`load`](Self::load) and the others are refused.
    fn load_as(&self, cx: &mut Context, name: &str, kind: &str) -> Result<ModuleSource> {
        match kind {
            "json" => self.load(cx, name),
            _ => Err(Error::type_error(format!("Modules of type \"{kind}\" are not supported"))),
        }
    }

    /// Fills in a module's `import.meta`, when that is first used. By default, `url` is its name.
    fn describe(&self, cx: &mut Context, name: &str, meta: &Object) -> Result<()> {
        meta.set(cx, "url", name)
    }
}

/// What a module is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ModuleSource {
    /// JavaScript, or JSON if it is imported `with { type: "json" }`.
    Text(String),
    /// JSON, however it is imported. Its value is the default export.
    Json(String),
    /// What [`Context::compile_module`] gave.
    Compiled(Script),
    /// The exports are this object's own properties with string keys, as they are now.
    Exports(Object),
    /// Its default export is this value, however it is imported.
    Value(Value),
    /// A module that the host runs in its turn among the imports, such as a CommonJS file.
    Deferred {
        /// What its namespace has.
        names: Vec<String>,
        /// Takes an array of names, and returns an array of their values. It is called once more for each importer
        /// that asks for a name beyond `names`, and should throw if there is no such export.
        run: Function,
    },
    /// See [`ModuleSource::later`].
    #[doc(hidden)]
    Later(SourceFuture),
}

type BoxedSource = Pin<Box<dyn Future<Output = Result<ModuleSource>> + Send>>;

/// The first clone to be loaded takes the future.
#[derive(Clone)]
pub struct SourceFuture(Arc<Mutex<Option<BoxedSource>>>);

impl fmt::Debug for SourceFuture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("..")
    }
}

impl ModuleSource {
    /// What a [`ModuleLoader`] gives for a module that takes time to get. The engine polls `source` as it does the future
    /// of an [async function](Function::new_async), together with those of the other imports, while other jobs go on.
    ///
    /// ```
    /// # use cairn::{Context, Engine, ModuleLoader, ModuleSource, Result};
    /// struct Remote;
    ///
    /// impl ModuleLoader for Remote {
    ///     fn load(&self, _: &mut Context, _name: &str) -> Result<ModuleSource> {
    ///         Ok(ModuleSource::later(async { Ok(ModuleSource::Text("export default 42".into())) }))
    ///     }
    /// }
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> Result<()> {
    /// let mut engine = Engine::builder().module_loader(Remote).build();
    /// assert_eq!(engine.eval_async::<i32>("(await import('answer')).default").await?, 42);
    /// # Ok(())
    /// # }
    /// ```
    pub fn later(
        source: impl Future<Output = Result<ModuleSource>> + Send + 'static,
    ) -> ModuleSource {
        ModuleSource::Later(SourceFuture(Arc::new(Mutex::new(Some(Box::pin(source))))))
    }

    fn take_future(&self) -> Option<BoxedSource> {
        let ModuleSource::Later(future) = self else { return None };
        future.0.lock().ok()?.take()
    }

    fn contents(self, cx: &mut Context, name: &str, format: Format) -> Result<Contents> {
        let mut exports = Vec::new();
        match (self, format) {
            (ModuleSource::Text(text), Format::JavaScript) => {
                return Ok(Contents::Code(cx.compile_module(name, &text)?.0));
            }
            (ModuleSource::Compiled(script), Format::JavaScript) if script.is_module() => {
                return Ok(Contents::Code(script.0));
            }
            (ModuleSource::Deferred { mut names, run }, Format::JavaScript) => {
                names.sort_unstable();
                names.dedup();
                let run = cx.unroot(&run)?;
                let keys = names.iter().map(|name| cx.vm().key(name)).collect();
                return Ok(Contents::Deferred(keys, run));
            }
            (ModuleSource::Later(_), _) => {
                let rule = "only a loader can give a source for later, and only once";
                return Err(Error::type_error(format!("Cannot load '{name}': {rule}")));
            }
            (ModuleSource::Value(value), _) => {
                cx.unroot(&value)?;
                exports.push((JsString::new(cx, "default")?, value));
            }
            (ModuleSource::Text(text), Format::Json) | (ModuleSource::Json(text), _) => {
                exports.push((JsString::new(cx, "default")?, parse_json(cx, name, &text)?));
            }
            (ModuleSource::Exports(object), Format::JavaScript) => {
                for key in object.own_names(cx, |_| true)?.to::<Vec<JsString>>(cx)? {
                    exports.push((key.clone(), object.get(cx, key)?));
                }
            }
            (_, Format::JavaScript) => {
                return Err(Error::type_error(format!("'{name}' was not compiled as a module")));
            }
            (_, Format::Json) => {
                return Err(Error::type_error(format!("The module '{name}' is not JSON")));
            }
            (_, format) => {
                let kind = format.type_name().unwrap_or_default();
                return Err(Error::type_error(format!("The module '{name}' is not {kind}")));
            }
        }
        let export = |(key, value): &(JsString, Value)| {
            cx.attempt(|vm| Ok((vm.to_property_key(key.raw)?, value.raw)))
        };
        exports.iter().map(export).collect::<Result<_>>().map(Contents::Values)
    }
}

fn parse_json(cx: &mut Context, name: &str, text: &str) -> Result<Value> {
    let text = JsString::new(cx, text.strip_prefix('\u{FEFF}').unwrap_or(text))?;
    let parsed = cx.attempt(|vm| {
        let text = vm.to_string(text.raw)?;
        crate::builtins::json::parse::parse(vm, text)
    });
    parsed.map(|value| cx.root(value)).map_err(|error| match error.as_exception() {
        Some(fault) if fault.name() == "SyntaxError" => {
            let thrown = cx.vm().syntax_error(format_args!("{name}: {}", fault.message()));
            cx.failure(thrown)
        }
        _ => error,
    })
}

impl Context {
    /// Makes a module that scripts import by exactly this name. The loader is not asked for it.
    ///
    /// ```
    /// # use cairn::{Engine, ModuleSource, Object};
    /// # let mut engine = Engine::new();
    /// let exports = Object::new(&mut engine);
    /// exports.set(&mut engine, "answer", 42)?;
    /// engine.define_module("facts", ModuleSource::Exports(exports))?;
    /// let main = engine.eval_module("main", "import { answer } from 'facts'; export default answer / 2")?;
    /// assert_eq!(main.get::<i32>(&mut engine, "default")?, 21);
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn define_module(&mut self, name: &str, source: ModuleSource) -> Result<()> {
        self.enter(|cx, _| {
            let format = if matches!(source, ModuleSource::Json(_)) {
                Format::Json
            } else {
                Format::JavaScript
            };
            let contents = source.contents(cx, name, format)?;
            Module::define(cx.vm(), name, format, contents).reserve_name();
            Ok(())
        })
    }

    /// Has the next import of `name` in the current realm load and run it again. Returns whether there was such a module.
    /// Those that have imported it keep the old one, until they are forgotten and imported again too.
    pub fn forget_module(&mut self, name: &str) -> bool {
        Module::forget(self.vm(), name)
    }
}

/// Stands in where the host has set no loader.
struct NoLoader;

impl ModuleLoader for NoLoader {
    fn load(&self, _: &mut Context, name: &str) -> Result<ModuleSource> {
        Err(Error::type_error(format!(
            "Cannot find module '{name}': the engine has no module loader"
        )))
    }
}

fn with_loader<T>(
    vm: &mut Vm,
    work: impl FnOnce(&mut Context, &dyn ModuleLoader) -> Result<T>,
) -> JsResult<T> {
    Context::call_host(vm, |cx| {
        let loader = loader_of(cx);
        work(cx, &*loader)
    })
}

fn loader_of(cx: &mut Context) -> Rc<dyn ModuleLoader> {
    cx.host().loader.clone().map_or_else(|| Rc::new(NoLoader) as _, |loader| loader.0)
}

/// `kind` is the `type` that it is imported with.
pub(super) fn load_source(
    cx: &mut Context,
    name: &str,
    kind: Option<&str>,
) -> Result<ModuleSource> {
    let loader = loader_of(cx);
    cx.with_origin(Maker::Module, name, |cx| match kind {
        Some(kind) => loader.load_as(cx, name, kind),
        None => loader.load(cx, name),
    })
}

fn load(cx: &mut Context, name: &str, format: Format) -> Result<Loaded<Contents>> {
    let source = load_source(cx, name, format.type_name())?;
    let Some(future) = source.take_future() else {
        return source.contents(cx, name, format).map(Loaded::Now);
    };
    // An import fails with the first of its loads that fails, and looks at no other.
    let promise = cx.vm().new_promise();
    promise.get_mut(cx.vm()).is_handled = true;
    let (request, realm) = (Request::Module(cx.vm().string(name), format), cx.vm().realm());
    let id = calls::begin(cx, request, Some(promise), realm);
    define_later(cx, id, name, format, future);
    Ok(Loaded::Later(promise))
}

/// Asks the loader again for a module that a restored engine is waiting for, as the call `id`.
pub(super) fn load_again(cx: &mut Context, id: u64, name: &str, format: Format) {
    let source = load_source(cx, name, format.type_name());
    let later = source.as_ref().ok().and_then(ModuleSource::take_future);
    define_later(cx, id, name, format, later.unwrap_or_else(|| Box::pin(async { source })));
}

fn define_later(cx: &mut Context, id: u64, name: &str, format: Format, source: BoxedSource) {
    let name = name.to_owned();
    spawn(cx, id, source, move |source, cx| {
        Module::end_loading(cx.vm(), &name, format);
        let contents = source?.contents(cx, &name, format)?;
        Module::define(cx.vm(), &name, format, contents);
        Ok(Value::UNDEFINED)
    });
}

pub(super) static HOST: module::Host = module::Host {
    resolve: |vm, specifier, referrer| {
        with_loader(vm, |_, loader| loader.resolve(specifier, referrer))
    },
    load: |vm, name, format| Context::call_host(vm, |cx| load(cx, name, format)),
    describe: |vm, name, meta| {
        with_loader(vm, |cx, loader| {
            let meta = Object(cx.root(meta));
            loader.describe(cx, name, &meta)
        })
    },
};
