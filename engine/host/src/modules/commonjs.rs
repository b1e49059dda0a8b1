//! CommonJS modules: <https://nodejs.org/api/modules.html>

use super::exports::{self, Exports};
use super::format::{self, Format, first_that_parses};
use super::resolve::{By, EMPTY};
use super::{Packages, name, parsing, read_source, read_text};
use crate::budget::Text;
use cairn::{
    Array, CompileOptions, Context, Error, Function, ModuleSource, Object, Result, Script, Value,
};
use std::collections::BTreeSet;
use std::path::Path;

/// The names under which an importer gets the whole of `module.exports`.
const WHOLE: [&str; 2] = ["default", "module.exports"];

#[derive(Default)]
struct Loaded {
    /// The `module` of each file that has begun to run, by its name.
    cache: Option<Object>,
    /// The program's own `module`, if it is CommonJS.
    main: Value,
}

/// A file that is ready to be required.
enum File {
    Json(Text),
    Module,
    /// Its value is the function whose body the file is.
    CommonJs(Script),
}

fn cache(cx: &mut Context) -> Object {
    let cache = cx.data::<Loaded>().cache.take().unwrap_or_else(|| Object::new(cx));
    cx.data::<Loaded>().cache.insert(cache).clone()
}

pub fn compile(cx: &mut Context, name: &str, text: &str) -> Result<Script> {
    cx.compile_with(
        name,
        text,
        &CompileOptions::function("exports, require, module, __filename, __dirname"),
    )
}

/// `script` is what [`compile`] gave.
pub fn run_main(cx: &mut Context, script: Script) -> Result<()> {
    let module = new_module(cx, script.name(), &Value::NULL)?;
    module.set(cx, "id", ".")?;
    cx.data::<Loaded>().main = module.clone().into();
    // Promise jobs wait until it has run.
    let run = move |cx: &mut Context, ()| {
        evaluate(cx, &module, script.name(), File::CommonJs(script.clone()))
    };
    Function::new(cx, "", run).call(cx, ())
}

/// What `import` sees: `module.exports` as the default, and its properties by name. It runs in its turn.
pub(super) fn import(cx: &mut Context, script: Script, found: &Exports) -> Result<ModuleSource> {
    let mut declared = all_names(cx, script.name(), found)?;
    declared.extend(WHOLE.map(String::from));
    let names = declared.iter().cloned().collect();
    let run = Function::new(cx, "", move |cx, wanted: Vec<String>| {
        let file = File::CommonJs(script.clone());
        let exports = load(cx, script.name(), &Value::UNDEFINED, |_| Ok(file))?;
        let value = |name: &String| match export(cx, &exports, name)? {
            None if !declared.contains(name) => Err(Error::syntax_error(format!(
                "The CommonJS module '{}' does not provide an export named '{name}'",
                script.name()
            ))),
            value => Ok(value.unwrap_or_default()),
        };
        wanted.iter().map(value).collect::<Result<Vec<_>>>()
    });
    Ok(ModuleSource::Deferred { names, run })
}

/// A `.json` file has one value, whether it is imported or required.
pub(super) fn import_json(cx: &mut Context, name: &str) -> Result<ModuleSource> {
    load(cx, name, &Value::UNDEFINED, |cx| read_text(cx, name).map(File::Json))
        .map(ModuleSource::Value)
}

/// With those of the files that it forwards. One that cannot be found or read is left for `require` to report.
fn all_names(cx: &mut Context, file: &str, found: &Exports) -> Result<BTreeSet<String>> {
    let (mut names, mut pending, mut seen) = (BTreeSet::new(), Vec::new(), BTreeSet::new());
    let packages = Packages::of(cx)?;
    let mut add = |pending: &mut Vec<String>, file: &str, found: &Exports| {
        names.extend(found.names.iter().map(|&name| name.to_owned()));
        let files =
            found.forwarded.iter().filter_map(|it| packages.resolve(it, file, By::Require).ok());
        pending.extend(files.filter(|file| file.starts_with('/') && seen.insert(file.clone())));
    };
    add(&mut pending, file, found);
    while let Some(file) = pending.pop() {
        match read_text(cx, &file) {
            Ok(text) => add(&mut pending, &file, &exports::find(&text)),
            Err(Error::Exception(_)) => {}
            Err(limit) => return Err(limit),
        }
    }
    Ok(names)
}

fn export(cx: &mut Context, exports: &Value, name: &str) -> Result<Option<Value>> {
    if WHOLE.contains(&name) {
        return Ok(Some(exports.clone()));
    }
    let Some(exports) = exports.as_object() else { return Ok(None) };
    match exports.has(cx, name)?.then(|| exports.get(cx, name)) {
        // A getter that throws exports `undefined`.
        Some(Err(Error::Exception(_))) => Ok(Some(Value::UNDEFINED)),
        value => value.transpose(),
    }
}

/// The file's `module.exports`. It runs unless it is in the cache.
fn load(
    cx: &mut Context,
    name: &str,
    parent: &Value,
    read: impl FnOnce(&mut Context) -> Result<File>,
) -> Result<Value> {
    if let Some(module) = cache(cx).get::<Option<Object>>(cx, name)? {
        return module.get(cx, "exports");
    }
    let (file, module) = (read(cx)?, new_module(cx, name, parent)?);
    if let Err(error) = evaluate(cx, &module, name, file) {
        cache(cx).delete(cx, name)?;
        return Err(error);
    }
    if let Some(parent) = parent.as_object()
        && let Ok(children) = parent.get::<Value>(cx, "children")?.to::<Array>(cx)
    {
        children.push(cx, &module)?;
    }
    module.get(cx, "exports")
}

fn read(cx: &mut Context, name: &str) -> Result<File> {
    let path = name::path(name);
    // A package's type is about its `.js` files. Any other file that is required is CommonJS.
    let is_js = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("js"));
    let format = if is_js {
        Packages::of(cx)?.format_of(&path)?
    } else {
        format::of_extension(&path).unwrap_or(Format::Open)
    };
    if format == Format::Module {
        return Ok(File::Module);
    }
    parsing(cx, name, |cx| {
        let text = read_source(cx, name)?;
        let as_commonjs = |cx: &mut Context| compile(cx, name, &text).map(File::CommonJs);
        match format {
            Format::Json => Ok(File::Json(text)),
            Format::CommonJs => as_commonjs(cx),
            _ => first_that_parses(cx, as_commonjs, |cx| {
                cx.compile_module(name, &text).map(|_| File::Module)
            }),
        }
    })
}

/// `parent` is the `module` that has required it, `null` for the program itself, or `undefined`.
fn new_module(cx: &mut Context, name: &str, parent: &Value) -> Result<Object> {
    let (module, exports, children) = (Object::new(cx), Object::new(cx), Array::new(cx));
    let path = name::path(name);
    module.set(cx, "id", path.to_string_lossy())?;
    module.set(cx, "path", path.parent().map(Path::to_string_lossy))?;
    module.set(cx, "exports", exports)?;
    module.set(cx, "filename", path.to_string_lossy())?;
    module.set(cx, "loaded", false)?;
    module.set(cx, "children", children)?;
    let folders = path.ancestors().skip(1).filter(|folder| !folder.ends_with("node_modules"));
    let searched = folders.map(|folder| folder.join("node_modules").display().to_string());
    module.set(cx, "paths", Vec::from_iter(searched))?;
    module.define_hidden(cx, "parent", parent)?;
    Ok(module)
}

fn evaluate(cx: &mut Context, module: &Object, name: &str, file: File) -> Result<()> {
    cache(cx).set(cx, name, module)?;
    match file {
        File::CommonJs(script) => {
            let require = new_require(cx, name, module.clone().into())?;
            module.define_hidden(cx, "require", &require)?;
            let [exports, path, folder] =
                ["exports", "filename", "path"].map(|key| module.get::<Value>(cx, key));
            let (exports, body) = (exports?, cx.run::<Function>(&script)?);
            body.call_on::<()>(cx, &exports, (&exports, require, module, path?, folder?))?;
        }
        File::Json(text) => {
            parse_json(cx, name, &text).and_then(|value| module.set(cx, "exports", value))?
        }
        File::Module => {
            require_module(cx, name).and_then(|value| module.set(cx, "exports", value))?
        }
    }
    module.set(cx, "loaded", true)
}

fn parse_json(cx: &mut Context, name: &str, text: &str) -> Result<Value> {
    let parsed =
        cx.global::<Object>("JSON")?.call_method(cx, "parse", text.trim_start_matches('\u{FEFF}'));
    if let Err(Error::Exception(fault)) = &parsed
        && let Some(error) = fault.value().and_then(Value::as_object)
    {
        error.set(cx, "message", format!("{name}: {}", fault.message()))?;
    }
    parsed
}

/// <https://nodejs.org/api/modules.html#loading-ecmascript-modules-using-require>
fn require_module(cx: &mut Context, name: &str) -> Result<Value> {
    let url = name::url(name);
    let namespace = cx.import(&url).map_err(|error| match error {
        Error::Pending => {
            Error::host(format!("Cannot require {name}, which awaits at its top level"))
                .with_code("ERR_REQUIRE_ASYNC_MODULE")
        }
        Error::Exception(fault) if fault.message().ends_with("' is still being evaluated") => {
            Error::host(format!("Cannot require {name} in a cycle of imports: {}", fault.message()))
                .with_code("ERR_REQUIRE_CYCLE_MODULE")
        }
        error => error,
    })?;
    if namespace.has(cx, "module.exports")? {
        return namespace.get(cx, "module.exports");
    } else if !namespace.has(cx, "default")? || namespace.has(cx, "__esModule")? {
        return Ok(namespace.into());
    }
    // Imports that were compiled to `require` look for this mark before they take the default export.
    let url = serde_json::Value::from(url);
    let marked = format!(
        "export * from {url}; export {{ default }} from {url}; export const __esModule = true;"
    );
    cx.eval_module(&format!("{name} (required)"), &marked).map(Value::from)
}

/// The `require` of the file called `referrer`, whose `module` is `parent`.
pub fn new_require(cx: &mut Context, referrer: &str, parent: Value) -> Result<Function> {
    let from = referrer.to_owned();
    let require = Function::new(cx, "require", move |cx, specifier: Text| {
        match &*Packages::of(cx)?.resolve(&specifier, &from, By::Require)? {
            EMPTY => Ok(Object::new(cx).into()),
            name if name.starts_with("qjs:") => cx.import(name).map(Value::from),
            name => load(cx, name, &parent, |cx| read(cx, name)),
        }
    });
    let (from, cache) = (referrer.to_owned(), cache(cx));
    require.set_function(cx, "resolve", move |cx, specifier: Text| {
        Packages::of(cx)?.resolve(&specifier, &from, By::Require)
    })?;
    require.define_hidden(cx, "cache", cache)?;
    let main = cx.data::<Loaded>().main.clone();
    require.define_hidden(cx, "main", main)?;
    Ok(require)
}
