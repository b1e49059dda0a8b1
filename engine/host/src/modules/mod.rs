//! What `import` finds: files, npm packages, `data:` URLs, and a shell's own modules.

mod builds;
pub mod bundle;
pub mod commonjs;
mod environment;
mod exports;
pub mod files;
pub mod format;
pub mod name;
pub mod resolve;

use crate::budget::{Bytes, Meter, Text};
use crate::shared::Shared;
use crate::{Host, Installed};
use cairn::{
    Buffer, Context, Error, Function, IntoJs, ModuleLoader, ModuleSource, Object, Result, Script,
    Value,
};
use data_url::DataUrl;
use files::{Entry, Files, Visible};
use format::{Format, Manifest, first_that_parses};
use resolve::{By, EMPTY, Resolvers};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use url::Url;

/// One engine's way to its modules, and what it has learnt of them.
pub struct Packages {
    host: Arc<Host>,
    files: Visible,
    resolvers: OnceLock<Box<Resolvers>>,
    /// Each `package.json` that has been read.
    manifests: Shared<BTreeMap<PathBuf, Manifest>>,
    /// For each file, the one that first imported it.
    importers: Shared<BTreeMap<PathBuf, PathBuf>>,
    /// Whether the plain build was taken, by the file for browsers and the plain one.
    choices: Shared<BTreeMap<[PathBuf; 2], bool>>,
    /// It is looked in before the files.
    bundle: OnceLock<bundle::Bundle>,
}

impl Packages {
    pub(crate) fn new(host: Arc<Host>, files: Arc<dyn Files>) -> Packages {
        Packages {
            host,
            files: Visible(files),
            resolvers: OnceLock::new(),
            manifests: Shared::default(),
            importers: Shared::default(),
            choices: Shared::default(),
            bundle: OnceLock::new(),
        }
    }

    /// It fails if the host has given the engine no files.
    pub fn of(cx: &mut Context) -> Result<Arc<Packages>> {
        let packages = cx.data::<Installed>().packages.clone();
        packages.ok_or_else(|| Error::type_error("The host provides no modules"))
    }

    /// The canonical path, if it is that of a file which may be read.
    pub fn readable(&self, path: &Path) -> Option<PathBuf> {
        let real = self.files.0.real_path(&self.absolute(path).ok()?).ok()?;
        (self.files.0.entry(&real).ok()? == Entry::File).then_some(real)
    }

    /// The contents of such a file.
    #[cfg(feature = "inspector")]
    pub(crate) fn read(&self, path: &Path) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.files.0.open(&self.readable(path)?).ok()?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// The program's name as a script, and its name as a module.
    fn main_names(&self) -> Option<(&str, &str)> {
        let bundled = self.bundle.get().map(|bundle| (&*bundle.main.0, &*bundle.main.1));
        bundled.or_else(|| self.host.hooks().main_names())
    }

    fn absolute(&self, path: &Path) -> std::io::Result<PathBuf> {
        Ok(if path.is_absolute() { path.into() } else { self.files.0.current_folder()?.join(path) })
    }
}

pub struct Loader(pub Arc<Packages>);

impl ModuleLoader for Loader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        self.0.resolve(specifier, referrer, By::Import)
    }

    fn load(&self, cx: &mut Context, name: &str) -> Result<ModuleSource> {
        if name.starts_with("qjs:") {
            return self.0.host.hooks().module_exports(cx, name).map(ModuleSource::Exports);
        } else if name == EMPTY {
            return Ok(empty_module(cx));
        }
        parsing(cx, name, |cx| compile(cx, name))
    }

    fn load_as(&self, cx: &mut Context, name: &str, kind: &str) -> Result<ModuleSource> {
        if name.starts_with("qjs:") || name == EMPTY {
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
        let value =
            if kind == "json5" { self.0.host.hooks().parse_json5(cx, &text)? } else { text };
        Ok(ModuleSource::Value(value))
    }

    fn describe(&self, cx: &mut Context, name: &str, meta: &Object) -> Result<()> {
        let path = name::path(name);
        if path.is_absolute() {
            meta.set(cx, "dirname", path.parent().map(Path::to_string_lossy))?;
            meta.set(cx, "filename", path.to_string_lossy())?;
        }
        meta.set(cx, "url", name::url(name))?;
        meta.set(cx, "main", self.0.main_names().is_some_and(|main| main.1 == name))?;
        let resolve: Function = commonjs::functions(cx)?.get(cx, "resolveUrl")?;
        let resolve = name.into_js(cx).and_then(|name| resolve.bind(cx, vec![name]))?;
        resolve.define_hidden(cx, "name", "resolve")?;
        meta.set(cx, "resolve", resolve)
    }
}

/// `import.meta.resolve`. A path or a URL need not lead to a file.
fn resolve_url(packages: &Packages, specifier: &str, referrer: &str) -> Result<String> {
    packages.resolve(specifier, referrer, By::Import).map(|name| name::url(&name)).or_else(
        |error| {
            let base =
                Url::parse(&name::url(referrer)).ok().filter(|_| resolve::is_path(specifier));
            let is_short = specifier.len() <= resolve::MAX_SPECIFIER;
            let url =
                is_short.then(|| Url::options().base_url(base.as_ref()).parse(specifier).ok());
            url.flatten().map(String::from).ok_or(error)
        },
    )
}

/// What stands in for a file that a package's `browser` field maps to `false`. Any name can be imported from it.
fn empty_module(cx: &mut Context) -> ModuleSource {
    let run = Function::new(cx, "", |cx, names: Vec<String>| {
        let value =
            |name| if name == "default" { Object::new(cx).into() } else { Value::UNDEFINED };
        Ok(Vec::from_iter(names.into_iter().map(value)))
    });
    ModuleSource::Deferred { names: vec!["default".into()], run }
}

/// Runs `work`, which reads and parses the module called `name`.
fn parsing<T>(cx: &mut Context, name: &str, work: impl Fn(&mut Context) -> Result<T>) -> Result<T> {
    let mut outcome = Err(Error::NotStarted);
    Host::of(cx).hooks().parsing(cx, &mut |cx| outcome = work(cx));
    outcome.map_err(|error| format::explain(name, error))
}

fn compile(cx: &mut Context, name: &str) -> Result<ModuleSource> {
    if is_json_file(name) {
        return commonjs::import_json(cx, name);
    }
    if let Some(source) = bundle::module(cx, name)? {
        return Ok(source);
    }
    let (format, text) = (format_of(cx, name)?, read_source(cx, name)?);
    if format == Format::Json {
        return Ok(ModuleSource::Json(text.into_string()));
    }
    let (script, names) = compile_code(cx, name, format, &text)?;
    source_of(cx, script, names)
}

/// `names` are the exports of a CommonJS file.
fn source_of(cx: &mut Context, script: Script, names: Vec<String>) -> Result<ModuleSource> {
    if script.is_module() {
        Ok(ModuleSource::Compiled(script))
    } else {
        commonjs::import(cx, &script, names)
    }
}

/// A module, or a CommonJS file with the names of its exports.
fn compile_code(
    cx: &mut Context,
    name: &str,
    format: Format,
    text: &str,
) -> Result<(Script, Vec<String>)> {
    let as_module = |cx: &mut Context| Ok((cx.compile_module(name, text)?, Vec::new()));
    if format == Format::Module {
        return as_module(cx);
    }
    let found = exports::find(text);
    let as_commonjs = |cx: &mut Context| {
        // A query makes no second instance of a CommonJS file.
        let script = commonjs::compile(cx, &name::of(&name::path(name), ""), text)?;
        commonjs::all_names(cx, script.name(), &found).map(|names| (script, names))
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

fn format_of(cx: &mut Context, name: &str) -> Result<Format> {
    if !name.starts_with("data:") {
        return Packages::of(cx)?.format_of(&name::path(name));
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
        let packages = Packages::of(cx)?;
        if let Some(file) = packages.bundle.get().and_then(|bundle| bundle.files.get(name)) {
            let mut bytes = Bytes::default();
            return bytes.push(cx, file).map(|()| bytes);
        }
        let bytes = packages.host.hooks().read(cx, &*packages.files.0, &name::path(name))?;
        return bytes.map_err(|error| Error::host(format!("Cannot read {name}: {error}")));
    }
    /// The URL is held as a specifier, as a name, and decoded.
    const COPIES: usize = 3;
    let (mut bytes, _copies) = (Bytes::default(), Meter::of(cx, COPIES * name.len())?);
    bytes.push(cx, &data_url(name)?.decode_to_vec().map_err(invalid_data_url)?.0)?;
    Ok(bytes)
}

fn read_source(cx: &mut Context, name: &str) -> Result<Text> {
    read_text(cx, name).and_then(|text| environment::rewrite(cx, text))
}

pub fn read_text(cx: &mut Context, name: &str) -> Result<Text> {
    read_bytes(cx, name)?.decode(cx)
}
