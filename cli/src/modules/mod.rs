//! What `import` finds: files, npm packages, `data:` URLs, and QuickJS's two modules.

pub mod commonjs;
mod exports;
pub mod files;
pub mod format;
pub mod name;
mod resolve;

use crate::budget::{Bytes, Meter, Text};
use crate::{profiler, qjs, source};
use cairn::{Buffer, Context, Error, IntoJs, ModuleLoader, ModuleSource, Object, Result};
use data_url::DataUrl;
use format::{Format, first_that_parses};
use resolve::{By, resolve};
use std::path::Path;
use url::Url;

pub struct Loader {
    /// The program's path as the user gave it, which is its name if it is a script, and its name as a module.
    pub main: Option<(String, String)>,
}

impl ModuleLoader for Loader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        let main = self.main.as_ref().filter(|main| main.0 == referrer);
        resolve(specifier, main.map_or(referrer, |main| &main.1), By::Import)
    }

    fn load(&self, cx: &mut Context, name: &str) -> Result<ModuleSource> {
        if name.starts_with("qjs:") {
            return qjs::exports(cx, name).map(ModuleSource::Exports);
        }
        profiler::aside(cx, profiler::PARSING, |cx| compile(cx, name))
    }

    fn load_as(&self, cx: &mut Context, name: &str, kind: &str) -> Result<ModuleSource> {
        if name.starts_with("qjs:") {
            return Err(Error::type_error(format!("The module '{name}' is not {kind}")));
        } else if kind == "json" && is_json_file(name) {
            return commonjs::import_json(cx, name);
        }
        let bytes = read_bytes(cx, name)?;
        if kind == "bytes" {
            return Buffer::new(cx, bytes.into_vec())
                .map(|bytes| ModuleSource::Value(bytes.into()));
        }
        let text = bytes.decode(cx)?;
        if kind == "json" {
            return Ok(ModuleSource::Json(text.into_string()));
        }
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(&text).into_js(cx)?;
        let value = if kind == "json5" { qjs::parse_extended_json(cx, &text)? } else { text };
        Ok(ModuleSource::Value(value))
    }

    fn describe(&self, cx: &mut Context, name: &str, meta: &Object) -> Result<()> {
        let path = name::path(name);
        if path.is_absolute() {
            meta.set(cx, "dirname", path.parent().map(Path::to_string_lossy))?;
            meta.set(cx, "filename", path.to_string_lossy())?;
        }
        meta.set(cx, "url", name::url(name))?;
        meta.set(cx, "main", self.main.as_ref().is_some_and(|main| main.1 == name))?;
        let referrer = name.to_owned();
        meta.set_function(cx, "resolve", move |_, specifier: Text| {
            resolve_url(&specifier, &referrer)
        })
    }
}

/// `import.meta.resolve`. A path or a URL need not lead to a file.
fn resolve_url(specifier: &str, referrer: &str) -> Result<String> {
    resolve(specifier, referrer, By::Import).map(|name| name::url(&name)).or_else(|error| {
        let base = Url::parse(&name::url(referrer)).ok().filter(|_| resolve::is_path(specifier));
        let is_short = specifier.len() <= resolve::MAX_SPECIFIER;
        let url = is_short.then(|| Url::options().base_url(base.as_ref()).parse(specifier).ok());
        url.flatten().map(String::from).ok_or(error)
    })
}

fn compile(cx: &mut Context, name: &str) -> Result<ModuleSource> {
    if is_json_file(name) {
        return commonjs::import_json(cx, name);
    }
    let format = format_of(name)?;
    let text = read_text(cx, name)?;
    let as_module = |cx: &mut Context| cx.compile_module(name, &text).map(ModuleSource::Compiled);
    let found = match format {
        Format::Json => return Ok(ModuleSource::Json(text.into_string())),
        Format::Module => return as_module(cx),
        _ => exports::find(&text),
    };
    let as_commonjs = |cx: &mut Context| {
        // A query makes no second instance of a CommonJS file.
        let script = commonjs::compile(cx, &name::of(&name::path(name), ""), &text)?;
        commonjs::import(cx, script, &found)
    };
    match format {
        Format::CommonJs => as_commonjs(cx),
        _ if found.is_module => first_that_parses(cx, as_module, as_commonjs),
        _ => first_that_parses(cx, as_commonjs, as_module),
    }
}

fn is_json_file(name: &str) -> bool {
    name.starts_with('/') && format::of_extension(name.as_ref()) == Some(Format::Json)
}

fn format_of(name: &str) -> Result<Format> {
    if !name.starts_with("data:") {
        return format::of(&name::path(name));
    }
    let url = data_url(name)?;
    match (&*url.mime_type().type_, &*url.mime_type().subtype) {
        ("text" | "application", "javascript") => Ok(Format::Module),
        ("application", "json") => Ok(Format::Json),
        (kind, subtype) => {
            let message = format!("A data: URL of type {kind}/{subtype} is no module");
            Err(Error::range_error(message).with_code("ERR_UNKNOWN_MODULE_FORMAT"))
        }
    }
}

fn data_url(name: &str) -> Result<DataUrl<'_>> {
    DataUrl::process(name).map_err(invalid_data_url)
}

fn invalid_data_url(fault: impl std::fmt::Display) -> Error {
    Error::type_error(format!("Invalid data: URL: {fault}")).with_code("ERR_INVALID_URL")
}

fn read_bytes(cx: &mut Context, name: &str) -> Result<Bytes> {
    if !name.starts_with("data:") {
        let bytes = source::read_bytes(cx, &name::path(name))?;
        return bytes.map_err(|error| Error::host(format!("Cannot read {name}: {error}")));
    }
    /// The URL is held as a specifier, as a name, and decoded.
    const COPIES: usize = 3;
    let (mut bytes, _copies) = (Bytes::default(), Meter::of(cx, COPIES * name.len())?);
    bytes.push(cx, &data_url(name)?.decode_to_vec().map_err(invalid_data_url)?.0)?;
    Ok(bytes)
}

fn read_text(cx: &mut Context, name: &str) -> Result<Text> {
    read_bytes(cx, name)?.decode(cx)
}
