//! What `import` finds: files, npm packages, and QuickJS's two modules.

pub mod commonjs;
mod resolve;

pub use resolve::{SANDBOX, readable};

use crate::{profiler, qjs};
use cairn::unstable::profile;
use cairn::{Context, Error, FileLoader, ModuleLoader, ModuleSource, Object, Result, Script};
use resolve::{By, resolve};
use std::fs;

pub struct Loader {
    /// The name of the program's own module.
    pub main: Option<String>,
}

impl ModuleLoader for Loader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        resolve(specifier, referrer, By::Import)
    }

    fn load(&self, cx: &mut Context, name: &str) -> Result<ModuleSource> {
        if name.starts_with("qjs:") {
            return qjs::exports(cx, name).map(ModuleSource::Exports);
        }
        Ok(match read(cx, name)? {
            File::Json(text) => ModuleSource::Json(text),
            File::Module(script) => ModuleSource::Compiled(script),
            file @ File::CommonJs(_) => ModuleSource::Exports(commonjs::import(cx, name, file)?),
        })
    }

    fn describe(&self, cx: &mut Context, name: &str, meta: &Object) -> Result<()> {
        match name.starts_with('/') {
            true => FileLoader::new().describe(cx, name, meta)?,
            false => meta.set(cx, "url", name)?,
        }
        meta.set(cx, "main", self.main.as_deref() == Some(name))?;
        let referrer = name.to_owned();
        meta.set_function(cx, "resolve", move |_, specifier: String| {
            let name = resolve(&specifier, &referrer, By::Import)?;
            Ok(url::Url::from_file_path(&name).map_or(name, String::from))
        })
    }
}

enum File {
    Json(String),
    Module(Script),
    /// Its value is the function whose body the file is.
    CommonJs(Script),
}

fn read(cx: &mut Context, path: &str) -> Result<File> {
    profile::aside(cx, profiler::PARSING, |cx| compile(cx, path))
}

/// A file whose name and package leave its format open is CommonJS if it could be, and has a sign of being so.
fn compile(cx: &mut Context, path: &str) -> Result<File> {
    let text = fs::read_to_string(path);
    let text = text.map_err(|error| Error::host(format!("Cannot read {path}: {error}")))?;
    let as_module = |cx: &mut Context| cx.compile_module(path, &text).map(File::Module);
    let as_commonjs = |cx: &mut Context| commonjs::compile(cx, path, &text).map(File::CommonJs);
    let has_sign =
        || path.contains("/node_modules/") || text.contains("exports") || text.contains("require(");
    match path.rsplit_once('.').map(|parts| parts.1) {
        Some("json") => Ok(File::Json(text)),
        Some("mjs") => as_module(cx),
        Some("cjs") => as_commonjs(cx),
        _ if !has_sign() || resolve::is_in_module_package(path) => as_module(cx),
        _ => first_that_parses(cx, as_commonjs, as_module),
    }
}

/// If neither does, the error is that of the one which got further.
pub fn first_that_parses<T>(
    cx: &mut Context,
    first: impl FnOnce(&mut Context) -> Result<T>,
    second: impl FnOnce(&mut Context) -> Result<T>,
) -> Result<T> {
    let earlier = match first(cx) {
        Err(error @ Error::Exception(_)) => error,
        outcome => return outcome,
    };
    let place = |error: &Error| match error.as_exception() {
        Some(fault) => fault.location().map(|place| (place.line(), place.column())),
        None => Some((u32::MAX, 0)),
    };
    second(cx).map_err(|later| if place(&later) > place(&earlier) { later } else { earlier })
}
