//! CommonJS modules: <https://nodejs.org/api/modules.html>

use super::exports::{self, Exports};
use super::format::{self, Format, first_that_parses};
use super::resolve::{By, EMPTY};
use super::{Packages, bundle, name, parsing, read_source, read_text};
use crate::budget::Text;
use cairn::{
    Array, CompileOptions, Context, Error, Function, IntoJs, ModuleSource, Object, Result, Script,
    Value,
};
use std::collections::BTreeSet;
use std::path::Path;

/// The names under which an importer gets the whole of `module.exports`.
const WHOLE: [&str; 2] = ["default", "module.exports"];

/// That of the functions which `commonjs.js` calls, in a snapshot.
pub const GROUP: &str = "cairn:commonjs";

#[derive(Default)]
struct Made {
    functions: Option<Object>,
    /// What `commonjs.js` has returned.
    script: Option<Object>,
}

/// The script's `host`.
pub(crate) fn functions(cx: &mut Context) -> Result<Object> {
    if let Some(functions) = &cx.data::<Made>().functions {
        return Ok(functions.clone());
    }
    let host = Object::new(cx);
    cx.in_group(GROUP, |cx| {
        host.set_function(cx, "resolve", |cx, (referrer, specifier): (String, Text)| {
            Packages::of(cx)?.resolve(&specifier, &referrer, By::Require)
        })?;
        host.set_function(cx, "resolveUrl", |cx, (referrer, specifier): (String, Text)| {
            super::resolve_url(&*Packages::of(cx)?, &specifier, &referrer)
        })?;
        host.set_function(cx, "ownModule", |cx, name: String| match &*name {
            EMPTY => Ok(Some(Object::new(cx))),
            name => name.starts_with("qjs:").then(|| cx.import(name)).transpose(),
        })?;
        host.set_function(cx, "read", |cx, name: String| read(cx, &name))?;
        host.set_function(cx, "newModule", |cx, (name, parent): (String, Value)| {
            new_module(cx, &name, &parent)
        })?;
        host.set_function(cx, "requireModule", |cx, name: String| require_module(cx, &name))?;
        host.set_function(cx, "pick", pick)
    })?;
    Ok(cx.data::<Made>().functions.insert(host).clone())
}

/// One of the functions that `commonjs.js` returns.
fn script_function(cx: &mut Context, name: &str) -> Result<Function> {
    if let Some(script) = cx.data::<Made>().script.clone() {
        return script.get(cx, name);
    }
    let options = CompileOptions::function("host");
    let script = cx.compile_with(GROUP, include_str!("commonjs.js"), &options)?;
    let host = functions(cx)?;
    let script = cx.run::<Function>(&script)?.call(cx, host)?;
    cx.data::<Made>().script.insert(script).clone().get(cx, name)
}

pub(crate) fn save(cx: &mut Context) -> Option<Object> {
    cx.data::<Made>().script.clone()
}

pub(crate) fn restore(cx: &mut Context, script: Option<Object>) {
    *cx.data() = Made { functions: None, script };
}

pub fn compile(cx: &mut Context, name: &str, text: &str) -> Result<Script> {
    cx.compile_with(
        name,
        text,
        &CompileOptions::function("exports, require, module, __filename, __dirname"),
    )
}

/// A function that runs the program. `script` is what [`compile`] gave.
pub fn main(cx: &mut Context, script: &Script) -> Result<Function> {
    let arguments = vec![script.name().into_js(cx)?, Value::NULL, cx.run(script)?];
    script_function(cx, "load")?.bind(cx, arguments)
}

/// The `require` of a script that is in no file.
pub fn new_require(cx: &mut Context) -> Result<Function> {
    script_function(cx, "newRequire")?.call(cx, "")
}

/// What `import` sees: `module.exports` as the default, and its properties by name. It runs in its turn.
pub(super) fn import(
    cx: &mut Context,
    script: &Script,
    mut names: Vec<String>,
) -> Result<ModuleSource> {
    names.extend(WHOLE.map(String::from));
    let arguments = (script.name(), cx.run::<Value>(script)?, names.clone());
    Ok(ModuleSource::Deferred {
        names,
        run: script_function(cx, "newImport")?.call(cx, arguments)?,
    })
}

/// The values of the `wanted` exports of a file.
fn pick(
    cx: &mut Context,
    (exports, wanted, declared, file): (Value, Vec<String>, Vec<String>, String),
) -> Result<Vec<Value>> {
    let declared = BTreeSet::from_iter(declared);
    let value = |name: &String| match export(cx, &exports, name)? {
        None if !declared.contains(name) => Err(Error::syntax_error(format!(
            "The CommonJS module '{file}' does not provide an export named '{name}'"
        ))),
        value => Ok(value.unwrap_or_default()),
    };
    wanted.iter().map(value).collect()
}

/// A `.json` file has one value, whether it is imported or required.
pub(super) fn import_json(cx: &mut Context, name: &str) -> Result<ModuleSource> {
    script_function(cx, "load")?.call(cx, name).map(ModuleSource::Value)
}

/// With those of the files that it forwards. One that cannot be found or read is left for `require` to report.
pub(super) fn all_names(cx: &mut Context, file: &str, found: &Exports) -> Result<Vec<String>> {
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
    Ok(Vec::from_iter(names))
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

/// For CommonJS, the function whose body the file is. For JSON, an array with its value. For a module, `undefined`.
fn read(cx: &mut Context, name: &str) -> Result<Value> {
    let script = match bundle::script(cx, name)? {
        Some(script) => Some(script),
        None if format::of_extension(&name::path(name)) == Some(Format::Json) => {
            let value = read_text(cx, name).and_then(|text| parse_json(cx, name, &text))?;
            return [value].into_js(cx);
        }
        None => compile_required(cx, name)?,
    };
    script
        .filter(|script| !script.is_module())
        .map_or(Ok(Value::UNDEFINED), |script| cx.run(&script))
}

/// `None` if its name or its package says that it is a module.
fn compile_required(cx: &mut Context, name: &str) -> Result<Option<Script>> {
    let path = name::path(name);
    // A package's type is about its `.js` files. Any other file that is required is CommonJS.
    let is_js = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("js"));
    let format = if is_js {
        Packages::of(cx)?.format_of(&path)?
    } else {
        format::of_extension(&path).unwrap_or(Format::Open)
    };
    if format == Format::Module {
        return Ok(None);
    }
    let script = parsing(cx, name, |cx| {
        let text = read_source(cx, name)?;
        let as_commonjs = |cx: &mut Context| compile(cx, name, &text);
        match format {
            Format::CommonJs => as_commonjs(cx),
            _ => first_that_parses(cx, as_commonjs, |cx| cx.compile_module(name, &text)),
        }
    });
    script.map(Some)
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
