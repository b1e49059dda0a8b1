//! CommonJS modules: <https://nodejs.org/api/modules.html>

use super::resolve::{By, resolve};
use super::{File, read};
use cairn::unstable::shell;
use cairn::{Context, Error, Function, Object, Result, Script, Value};
use std::path::Path;
use std::sync::OnceLock;

/// The `module` of each file that has begun to run, by its path.
static CACHE: OnceLock<Object> = OnceLock::new();
/// The program's own `module`, if it is CommonJS.
static MAIN: OnceLock<Object> = OnceLock::new();

fn cache(cx: &mut Context) -> &'static Object {
    CACHE.get_or_init(|| Object::new(cx))
}

pub fn compile(cx: &mut Context, path: &str, text: &str) -> Result<Script> {
    shell::compile_function(cx, path, "exports, require, module, __filename, __dirname", text)
}

/// `script` is what [`compile`] gave.
pub fn run_main(cx: &mut Context, script: Script) -> Result<()> {
    let (module, path) = (MAIN.get_or_init(|| Object::new(cx)), script.name().to_owned());
    // Promise jobs wait until it has run.
    let run =
        move |cx: &mut Context, ()| evaluate(cx, module, &path, File::CommonJs(script.clone()));
    Function::new(cx, "", run).call(cx, ())
}

/// What `import` sees: `module.exports` as the default, and its properties by name.
pub(super) fn import(cx: &mut Context, path: &str, file: File) -> Result<Object> {
    let (exports, names) = (load(cx, path, |_| Ok(file))?, Object::new(cx));
    if let Some(exports) = exports.as_object() {
        for name in exports.keys(cx)?.into_iter().filter(|name| name != "__proto__") {
            match exports.get::<Value>(cx, &name) {
                // A getter that throws exports nothing.
                Err(Error::Exception(_)) => {}
                value => names.set(cx, name, value?)?,
            }
        }
    }
    names.set(cx, "default", exports)?;
    Ok(names)
}

/// The file's `module.exports`. It runs unless it is in the cache.
fn load(
    cx: &mut Context,
    path: &str,
    read: impl FnOnce(&mut Context) -> Result<File>,
) -> Result<Value> {
    if let Some(module) = cache(cx).get::<Option<Object>>(cx, path)? {
        return module.get(cx, "exports");
    }
    let (file, module) = (read(cx)?, Object::new(cx));
    if let Err(error) = evaluate(cx, &module, path, file) {
        cache(cx).delete(cx, path)?;
        return Err(error);
    }
    module.get(cx, "exports")
}

fn evaluate(cx: &mut Context, module: &Object, path: &str, file: File) -> Result<()> {
    let (exports, folder) = (Object::new(cx), Path::new(path).parent().and_then(Path::to_str));
    module.set(cx, "id", path)?;
    module.set(cx, "filename", path)?;
    module.set(cx, "exports", &exports)?;
    module.set(cx, "loaded", false)?;
    cache(cx).set(cx, path, module)?;
    match file {
        File::CommonJs(script) => {
            let require = new_require(cx, path)?;
            module.define_hidden(cx, "require", &require)?;
            let arguments = (&exports, require, module, path, folder);
            cx.run::<Function>(&script)?.call_on::<()>(cx, &exports, arguments)?;
        }
        File::Json(text) => {
            parse_json(cx, path, &text).and_then(|value| module.set(cx, "exports", value))?
        }
        File::Module(_) => {
            namespace(cx, path).and_then(|value| module.set(cx, "exports", value))?
        }
    }
    module.set(cx, "loaded", true)
}

fn parse_json(cx: &mut Context, path: &str, text: &str) -> Result<Value> {
    let parsed =
        cx.global::<Object>("JSON")?.call_method(cx, "parse", text.trim_start_matches('\u{FEFF}'));
    if let Err(Error::Exception(fault)) = &parsed
        && let Some(error) = fault.value().and_then(Value::as_object)
    {
        error.set(cx, "message", format!("{path}: {}", fault.message()))?;
    }
    parsed
}

fn namespace(cx: &mut Context, name: &str) -> Result<Object> {
    cx.import(name).map_err(|error| match error {
        Error::Pending => {
            Error::host(format!("Cannot require {name}, which awaits at its top level"))
        }
        error => error,
    })
}

/// The `require` of the file at `referrer`.
pub fn new_require(cx: &mut Context, referrer: &str) -> Result<Function> {
    let from = referrer.to_owned();
    let require = Function::new(cx, "require", move |cx, specifier: String| {
        let name = find(cx, &specifier, &from)?;
        match name.starts_with("qjs:") {
            true => namespace(cx, &name).map(Value::from),
            false => load(cx, &name, |cx| read(cx, &name)),
        }
    });
    let (from, cache) = (referrer.to_owned(), cache(cx));
    require
        .set_function(cx, "resolve", move |cx, specifier: String| find(cx, &specifier, &from))?;
    require.define_hidden(cx, "cache", cache)?;
    require.define_hidden(
        cx,
        "main",
        MAIN.get().map_or(Value::UNDEFINED, |main| main.clone().into()),
    )?;
    Ok(require)
}

/// Its error has the `code` by which packages know that an optional dependency is missing.
fn find(cx: &mut Context, specifier: &str, referrer: &str) -> Result<String> {
    resolve(specifier, referrer, By::Require).or_else(|error| {
        let message = error.as_exception().map_or("", |fault| fault.message());
        let error: Object = cx.global::<Function>("Error")?.construct(cx, message)?;
        error.set(cx, "code", "MODULE_NOT_FOUND")?;
        Err(Error::thrown(cx, error.into()))
    })
}
