//! From a specifier to a module's name, by the rules of node and of bundlers, and then by QuickJS's.

use super::files::{Entry, Visible};
use super::format::{STRIP_TYPES, TYPESCRIPT};
use super::{Packages, name};
use cairn::{Error, Result};
use oxc_resolver::{ResolveError, ResolveOptions, ResolverGeneric};
use percent_encoding::percent_decode_str;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use url::Url;

/// No path is this long.
pub const MAX_SPECIFIER: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum By {
    Import,
    Require,
}

/// Which of a package's builds is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    /// By the `browser` field, and with the conditions `worker` and `browser`.
    ForBrowsers,
    Plain,
}

/// The name of the module without exports, which a `browser` field's `false` leads to.
pub const EMPTY: &str = "cairn:empty";
/// The most files that an error lists in a chain of imports.
const MAX_CHAIN: usize = 32;

/// For each [`Build`] and each of [`By`], one resolver that adds node's extensions, and one for when that finds nothing.
/// They share a cache. The `node` condition is left out: it leads to code that needs node's own modules.
pub type Resolvers = [[[ResolverGeneric<Visible>; 2]; 2]; 2];

fn new_resolvers(files: Visible, more_conditions: &[String]) -> Box<Resolvers> {
    let first = ResolverGeneric::new_with_file_system(files, ResolveOptions::default());
    let strings = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| name.to_owned()));
    let builds: [(&[&str], &[&str]); 2] = [(&["worker", "browser"], &["browser"]), (&[], &[])];
    Box::new(builds.map(|(conditions, fields)| {
        ["import", "require"].map(|by| {
            [[".js", ".json"], [".mjs", ".cjs"]].map(|extensions| {
                first.clone_with_options(ResolveOptions {
                    condition_names: [&strings(conditions), &strings(&[by]), more_conditions]
                        .concat(),
                    main_fields: [strings(fields), strings(&["main", "module"])].concat(),
                    alias_fields: fields.iter().map(|&field| strings(&[field])).collect(),
                    extensions: strings(&extensions),
                    // The `browser` field may replace one of node's modules.
                    builtin_modules: fields.is_empty(),
                    symlinks: false,
                    // Its default reads NODE_PATH from the environment.
                    node_path: false,
                    ..ResolveOptions::default()
                })
            })
        })
    }))
}

impl Packages {
    /// `referrer` is a module's name or a script's. It is empty for the current folder.
    pub(crate) fn resolve(&self, specifier: &str, referrer: &str, by: By) -> Result<String> {
        let hooks = self.host.hooks();
        let referrer =
            self.main_names().filter(|main| main.0 == referrer).map_or(referrer, |main| main.1);
        let request = Request { packages: self, specifier, referrer, by };
        if let Some(name) = hooks.find_module(specifier, by == By::Require)? {
            return Ok(name.into());
        } else if let Some(name) = self.bundle.get().and_then(|it| it.find(specifier, referrer, by))
        {
            return Ok(name);
        } else if let Some((scheme, rest)) = specifier.split_once(':')
            && scheme.eq_ignore_ascii_case("data")
            && by == By::Import
        {
            return Ok(format!("data:{rest}"));
        } else if specifier.len() > MAX_SPECIFIER {
            let start = &specifier[..specifier.floor_char_boundary(100)];
            return Err(Request { specifier: &format!("{start}..."), ..request }.missing());
        }
        let is_file = !referrer.is_empty() && !referrer.starts_with("data:");
        let importer = self.absolute(&name::path(if is_file { referrer } else { "-" }))?;
        let folder = importer.parent().unwrap_or(&importer);
        let (path, suffix) = match by {
            By::Import => request.import(folder)?,
            By::Require => (request.find(folder, specifier)?, ""),
        };
        let Some(path) = path else { return Ok(EMPTY.into()) };
        let name = name::of(&path, suffix);
        if is_file {
            self.importers.lock().entry(path).or_insert_with(|| name::path(referrer));
        }
        Ok(name)
    }

    pub(super) fn search_build(
        &self,
        folder: &Path,
        wanted: &str,
        by: By,
        build: Build,
    ) -> Result<PathBuf, ResolveError> {
        let new = || new_resolvers(self.files.clone(), &self.host.conditions);
        let resolvers = self.resolvers.get_or_init(new);
        let [usual, other] = &resolvers[build as usize][by as usize];
        let found = usual.resolve(folder, wanted).or_else(|error| {
            if error.is_ignore() {
                return Err(error);
            }
            let [plain, _] = &resolvers[Build::Plain as usize][by as usize];
            if let Err(builtin @ ResolveError::Builtin { .. }) = plain.resolve(folder, wanted) {
                return Err(builtin);
            }
            // The program may have made the file since the resolver last looked.
            usual.clear_cache();
            usual
                .resolve(folder, wanted)
                .or_else(|error| other.resolve(folder, wanted).or(Err(error)))
        })?;
        // The resolver takes part of a name for a query, which by now it is not.
        match found.query().or(found.fragment()) {
            Some(_) => Err(ResolveError::NotFound(wanted.into())),
            None => Ok(found.into_path_buf()),
        }
    }
}

pub fn is_path(specifier: &str) -> bool {
    let starts_so = |start| {
        specifier.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    specifier.starts_with('/') || starts_so(".") || starts_so("..")
}

/// The name of the installed package that a file belongs to.
pub fn package_of(file: &Path) -> Option<&str> {
    let inside = file.to_str()?.rsplit_once("/node_modules/")?.1;
    let (end, _) = inside.match_indices('/').nth(usize::from(inside.starts_with('@')))?;
    Some(&inside[..end])
}

struct Request<'a> {
    packages: &'a Packages,
    specifier: &'a str,
    referrer: &'a str,
    by: By,
}

impl<'a> Request<'a> {
    /// For node an import's specifier is a URL, with escapes and perhaps a query. For QuickJS it is a plain path.
    /// Gives what [`find`](Self::find) gives, and the query.
    fn import(&self, folder: &Path) -> Result<(Option<PathBuf>, &'a str)> {
        let specifier = self.specifier;
        // One that starts with `#` is among a package's `imports`.
        let end = specifier.match_indices(['?', '#']).find(|found| found.0 > 0);
        let (address, suffix) = specifier.split_at(end.map_or(specifier.len(), |found| found.0));
        let as_url = match Url::parse(address) {
            Ok(url) if url.scheme() == "file" => {
                let path = url.to_file_path().map_err(|()| self.missing())?;
                let found = self.packages.readable(&path);
                found.map_or_else(
                    || self.find(folder, &path.to_string_lossy()),
                    |path| Ok(Some(path)),
                )
            }
            Ok(url) if url.scheme() != "node" => {
                let fault = "only file: and data: URLs can be imported";
                Err(self.fault(fault, "ERR_UNSUPPORTED_ESM_URL_SCHEME"))
            }
            _ if address.to_ascii_lowercase().contains("%2f") => {
                Err(self.type_fault("a slash cannot be escaped", "ERR_INVALID_MODULE_SPECIFIER"))
            }
            _ => self.find(folder, &percent_decode_str(address).decode_utf8_lossy()),
        };
        as_url.map(|path| (path, suffix)).or_else(|error| {
            let from_importer = specifier.starts_with('.').then(|| folder.join(specifier));
            let path =
                self.packages.readable(from_importer.as_deref().unwrap_or(specifier.as_ref()));
            path.map(|path| (Some(path), "")).ok_or(error)
        })
    }

    /// `wanted` is a path, or starts with a package's name. `None` is the empty module.
    fn find(&self, folder: &Path, wanted: &str) -> Result<Option<PathBuf>> {
        let exact = is_path(wanted).then(|| folder.join(wanted));
        let may_be_replaced = |path: &PathBuf| {
            self.packages.manifest_above(path).is_ok_and(|manifest| manifest.replaces_files)
        };
        let file = exact.as_deref().and_then(|path| self.packages.readable(path));
        if file.as_ref().is_some_and(|path| !may_be_replaced(path)) {
            return Ok(file);
        }
        let error = match self.search(folder, wanted) {
            Ok(path) => {
                return self.packages.readable(&path).map(Some).ok_or_else(|| self.missing());
            }
            Err(ResolveError::Ignored(_)) => return Ok(None),
            Err(_) if file.is_some() => return Ok(file),
            Err(error) => error,
        };
        if let Some(source) = exact.as_deref().and_then(|path| self.typescript_for(path)) {
            let reason = format!("{} {STRIP_TYPES}", source.display());
            return Err(self.fault(reason, self.code_for_missing()));
        }
        let code = match &error {
            ResolveError::Builtin { resolved, .. } => return Err(self.not_provided(resolved)),
            ResolveError::NotFound(_)
                if self.by == By::Import && exact.is_some_and(|path| self.is_folder(&path)) =>
            {
                return Err(
                    self.fault("it is a folder without an index", "ERR_UNSUPPORTED_DIR_IMPORT")
                );
            }
            ResolveError::PackagePathNotExported { .. } => "ERR_PACKAGE_PATH_NOT_EXPORTED",
            ResolveError::PackageImportNotDefined(..) => {
                return Err(self.type_fault(error, "ERR_PACKAGE_IMPORT_NOT_DEFINED"));
            }
            ResolveError::NotFound(_) if self.by == By::Import && wanted.starts_with('#') => {
                let fault = "no package.json defines it";
                return Err(self.type_fault(fault, "ERR_PACKAGE_IMPORT_NOT_DEFINED"));
            }
            ResolveError::InvalidPackageTarget(..) => "ERR_INVALID_PACKAGE_TARGET",
            ResolveError::InvalidModuleSpecifier(..) => {
                return Err(self.type_fault(error, "ERR_INVALID_MODULE_SPECIFIER"));
            }
            ResolveError::Json(_)
            | ResolveError::InvalidPackageConfig(_)
            | ResolveError::InvalidPackageConfigDefault(_)
            | ResolveError::InvalidPackageConfigDirectory(_) => "ERR_INVALID_PACKAGE_CONFIG",
            _ => return Err(self.missing()),
        };
        Err(self.fault(error, code))
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.packages.files.0.entry(path).is_ok_and(|entry| entry == Entry::Folder)
    }

    /// The TypeScript file from which the missing file would be compiled.
    fn typescript_for(&self, path: &Path) -> Option<PathBuf> {
        TYPESCRIPT.iter().find_map(|it| self.packages.readable(&path.with_extension(it)))
    }

    fn search(&self, folder: &Path, wanted: &str) -> Result<PathBuf, ResolveError> {
        let search = |build| self.packages.search_build(folder, wanted, self.by, build);
        match (search(Build::ForBrowsers), search(Build::Plain)) {
            (found, Ok(plain))
                if (is_path(wanted) || found.is_err())
                    && self.packages.is_in_plain_build(folder) =>
            {
                Ok(plain)
            }
            (Ok(for_browsers), Ok(plain)) if for_browsers != plain => {
                let files = [for_browsers, plain];
                let known = self.packages.choices.lock().get(&files).copied();
                let is_plain =
                    known.unwrap_or_else(|| self.packages.prefers_plain(&files[0], &files[1]));
                let chosen = files[usize::from(is_plain)].clone();
                self.packages.choices.lock().insert(files, is_plain);
                Ok(chosen)
            }
            (Err(error), Ok(plain)) if !error.is_ignore() => Ok(plain),
            (found, _) => found,
        }
    }

    /// The files that have led to this request, the nearest first.
    fn chain(&self) -> Vec<PathBuf> {
        let (importers, mut chain) =
            (self.packages.importers.lock(), vec![name::path(self.referrer)]);
        while let Some(next) = chain.last().and_then(|file| importers.get(file))
            && chain.len() < MAX_CHAIN
            && !chain.contains(next)
        {
            chain.push(next.clone());
        }
        chain
    }

    fn importer(&self) -> String {
        match (self.referrer, self.by) {
            ("", _) => String::new(),
            (referrer, _) if referrer.starts_with("data:") => " imported from a data: URL".into(),
            (referrer, By::Import) => format!(" imported from {referrer}"),
            (referrer, By::Require) => format!(" required from {referrer}"),
        }
    }

    fn message(&self, reason: impl Display) -> String {
        format!("Cannot resolve '{}'{}: {reason}", self.specifier, self.importer())
    }

    fn fault(&self, reason: impl Display, code: &'static str) -> Error {
        Error::host(self.message(reason)).with_code(code)
    }

    fn type_fault(&self, reason: impl Display, code: &'static str) -> Error {
        Error::type_error(self.message(reason)).with_code(code)
    }

    /// Packages know by its code that an optional dependency is missing.
    fn missing(&self) -> Error {
        let note = if self.packages.files.0.is_confined() { " inside the sandbox" } else { "" };
        let message = format!("Cannot find module '{}'{}{note}", self.specifier, self.importer());
        Error::host(message).with_code(self.code_for_missing())
    }

    fn not_provided(&self, name: &str) -> Error {
        let mut message = format!(
            "The module '{name}'{} is not provided: cairn has none of node's built-in modules",
            self.importer()
        );
        let chain = self.chain();
        if let Some(package) = package_of(&chain[0]) {
            message += &format!(", so the package '{package}' cannot run here");
        }
        for file in &chain[1..] {
            message += &format!("\n  by way of {}", file.display());
        }
        let is_explicit = self.specifier.starts_with("node:");
        let code = if is_explicit { "ERR_UNKNOWN_BUILTIN_MODULE" } else { self.code_for_missing() };
        Error::host(message).with_code(code)
    }

    fn code_for_missing(&self) -> &'static str {
        if self.by == By::Import { "ERR_MODULE_NOT_FOUND" } else { "MODULE_NOT_FOUND" }
    }
}
