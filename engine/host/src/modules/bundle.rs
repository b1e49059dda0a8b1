//! A program with all that it imports, compiled, so that it runs without its files.
//!
//! Its modules keep the names that they had, and each specifier leads where it led when the bundle was gathered. Only
//! what is not in the bundle is looked for among the files.

use super::format::Format;
use super::resolve::{By, EMPTY};
use super::{Packages, compile_code, environment, exports, format_of, is_json_file, name};
use super::{parsing, read_bytes, read_source, source_of};
use cairn::{Context, Error, ModuleSource, Result, Script};
use std::collections::{BTreeMap, VecDeque};

#[derive(Default)]
pub struct Bundle {
    /// The program's name as a script, and its name as a module.
    pub main: (String, String),
    /// Each module's name, by the referrer, the specifier, and whether it is required.
    pub names: BTreeMap<(String, String, bool), String>,
    /// The modules, and the CommonJS files with the names of their exports.
    pub scripts: BTreeMap<String, (Script, Vec<String>)>,
    /// JSON, text and bytes.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Some script has had `process.env` rewritten.
    pub reads_environment: bool,
}

struct Request {
    referrer: String,
    specifier: String,
    by: By,
    kind: Option<String>,
    /// The program cannot start without it. Other requests may never be made, or be made in a `try`.
    is_needed: bool,
}

fn requests(referrer: &str, script: &Script, text: &str, is_needed: bool) -> Vec<Request> {
    let request = |specifier, by, kind, is_needed| Request {
        referrer: referrer.into(),
        specifier,
        by,
        kind,
        is_needed,
    };
    let imports =
        script.imports().map(|(specifier, kind)| request(specifier, By::Import, kind, is_needed));
    let calls =
        exports::calls(text).into_iter().filter(|call| !(call.is_require && script.is_module()));
    let calls = calls.map(|call| {
        let by = if call.is_require { By::Require } else { By::Import };
        request(call.specifier.into(), by, call.kind.map(String::from), false)
    });
    imports.chain(calls).collect()
}

impl Bundle {
    /// Gathers what the program imports. `script` was compiled from `text`. `warn` is told of each `require` and `import()`
    /// outside packages that leads nowhere.
    pub fn gather(
        cx: &mut Context,
        main: (String, String),
        (script, text): (&Script, &str),
        mut warn: impl FnMut(&Error),
    ) -> Result<Bundle> {
        let mut pending = VecDeque::from(requests(&main.1, script, text, true));
        pending.make_contiguous().sort_by_key(|request| !request.is_needed);
        let (mut bundle, packages) = (Bundle { main, ..Bundle::default() }, Packages::of(cx)?);
        if script.is_module() {
            bundle.scripts.insert(bundle.main.1.clone(), (script.clone(), Vec::new()));
        }
        let is_own = |name: &str| !name.contains("/node_modules/");
        while let Some(Request { referrer, specifier, by, kind, is_needed }) = pending.pop_front() {
            let name = match packages.resolve(&specifier, &referrer, by) {
                Err(error @ Error::Exception(_)) if !is_needed => {
                    is_own(&referrer).then(|| warn(&error));
                    continue;
                }
                name => name?,
            };
            match bundle.add(cx, &name, kind.is_some(), is_needed) {
                Err(Error::Exception(_)) if !is_needed && !is_own(&name) => continue,
                // What is needed goes first, or it might be met as optional and its faults passed over.
                added => added?.into_iter().for_each(|request| match request.is_needed {
                    true => pending.push_front(request),
                    false => pending.push_back(request),
                }),
            }
            bundle.names.insert((referrer, specifier, by == By::Require), name);
        }
        Ok(bundle)
    }

    /// Gives the requests of a script that is new.
    fn add(
        &mut self,
        cx: &mut Context,
        name: &str,
        is_data: bool,
        is_needed: bool,
    ) -> Result<Vec<Request>> {
        if name == EMPTY || name.starts_with("qjs:") || !is_data && self.scripts.contains_key(name)
        {
            return Ok(Vec::new());
        }
        let format =
            if is_data || is_json_file(name) { Format::Json } else { format_of(cx, name)? };
        if format == Format::Json {
            self.files.insert(name.into(), read_bytes(cx, name)?.into_vec());
            return Ok(Vec::new());
        }
        let text = read_source(cx, name)?;
        let compiled = parsing(cx, name, |cx| compile_code(cx, name, format, &text))?;
        let requests = requests(compiled.0.name(), &compiled.0, &text, is_needed);
        self.reads_environment |= environment::is_used_by(&text);
        self.scripts.insert(name.into(), compiled);
        Ok(requests)
    }

    /// Has the engine's imports look here first. An engine takes one bundle.
    pub fn install(self, cx: &mut Context) -> Result<()> {
        let taken = Packages::of(cx)?.bundle.set(self);
        taken.map_err(|_| Error::host("The engine has a compiled program already"))
    }

    pub(super) fn find(&self, specifier: &str, referrer: &str, by: By) -> Option<String> {
        let key = (referrer.into(), specifier.into(), by == By::Require);
        // A module that is required is imported by its URL.
        let by_url = || {
            let path = specifier.starts_with("file:").then(|| name::path(specifier))?;
            let name = name::of(&path, "");
            (name::url(&name) == specifier && self.scripts.contains_key(&name)).then_some(name)
        };
        self.names.get(&key).cloned().or_else(by_url)
    }
}

fn compiled(cx: &mut Context, name: &str) -> Result<Option<(Script, Vec<String>)>> {
    let packages = Packages::of(cx)?;
    let Some(bundle) = packages.bundle.get() else { return Ok(None) };
    if bundle.reads_environment {
        environment::define(cx)?;
    }
    Ok(bundle.scripts.get(name).cloned())
}

pub(super) fn script(cx: &mut Context, name: &str) -> Result<Option<Script>> {
    Ok(compiled(cx, name)?.map(|(script, _)| script))
}

pub(super) fn module(cx: &mut Context, name: &str) -> Result<Option<ModuleSource>> {
    compiled(cx, name)?.map(|(script, names)| source_of(cx, script, names)).transpose()
}
