//! From a specifier to a module's name, by node's rules and then by QuickJS's.

use super::files::{self, Visible};
use super::name;
use crate::qjs::{self, streams};
use cairn::{Error, Result};
use oxc_resolver::{ResolveError, ResolveOptions, ResolverGeneric};
use percent_encoding::percent_decode_str;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use url::Url;

/// No path is this long.
pub const MAX_SPECIFIER: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum By {
    Import,
    Require,
}

/// For each of [`By`], one resolver that adds node's extensions, and one for when that finds nothing. They share a cache.
/// The `node` condition is left out: it leads to code that needs node's own modules.
static RESOLVERS: LazyLock<[[ResolverGeneric<Visible>; 2]; 2]> = LazyLock::new(|| {
    let first = ResolverGeneric::<Visible>::default();
    ["import", "require"].map(|condition| {
        [[".js", ".json"], [".mjs", ".cjs"]].map(|extensions| {
            first.clone_with_options(ResolveOptions {
                condition_names: vec![condition.into()],
                extensions: extensions.map(String::from).into(),
                builtin_modules: true,
                symlinks: false,
                ..ResolveOptions::default()
            })
        })
    })
});

/// `referrer` is a module's name or a script's. It is empty for the current folder.
pub fn resolve(specifier: &str, referrer: &str, by: By) -> Result<String> {
    let request = Request { specifier, referrer, by };
    if let Some(name) = qjs::resolve(specifier).filter(|_| by == By::Import || specifier != "os") {
        return match files::is_confined() {
            true => Err(Error::host(format!("The module '{specifier}' is withheld by --sandbox"))),
            false => Ok(name.into()),
        };
    } else if let Some((scheme, rest)) = specifier.split_once(':')
        && scheme.eq_ignore_ascii_case("data")
        && by == By::Import
    {
        return Ok(format!("data:{rest}"));
    } else if specifier.len() > MAX_SPECIFIER {
        let start = &specifier[..specifier.floor_char_boundary(100)];
        return Err(Request { specifier: &format!("{start}..."), ..request }.missing());
    }
    // The program may have just written the file.
    streams::flush_all();
    let referrer =
        if referrer.is_empty() || referrer.starts_with("data:") { "-" } else { referrer };
    let referrer = std::path::absolute(name::path(referrer))?;
    let folder = referrer.parent().unwrap_or(&referrer);
    match by {
        By::Import => request.import(folder),
        By::Require => request.find(folder, specifier).map(|path| name::of(&path, "")),
    }
}

pub fn is_path(specifier: &str) -> bool {
    let starts_so = |start| {
        specifier.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    specifier.starts_with('/') || starts_so(".") || starts_so("..")
}

struct Request<'a> {
    specifier: &'a str,
    referrer: &'a str,
    by: By,
}

impl Request<'_> {
    /// For node an import's specifier is a URL, with escapes and perhaps a query. For QuickJS it is a plain path.
    fn import(&self, folder: &Path) -> Result<String> {
        let specifier = self.specifier;
        // One that starts with `#` is among a package's `imports`.
        let end = specifier.match_indices(['?', '#']).find(|found| found.0 > 0);
        let (address, suffix) = specifier.split_at(end.map_or(specifier.len(), |found| found.0));
        let as_url = match Url::parse(address) {
            Ok(url) if url.scheme() == "file" => {
                let path = url.to_file_path().map_err(|()| self.missing())?;
                let found = files::readable(&path);
                found.map_or_else(|| self.find(folder, &path.to_string_lossy()), Ok)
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
        as_url.map(|path| name::of(&path, suffix)).or_else(|error| {
            let from_importer = specifier.starts_with('.').then(|| folder.join(specifier));
            let path = files::readable(from_importer.as_deref().unwrap_or(specifier.as_ref()));
            path.map(|path| name::of(&path, "")).ok_or(error)
        })
    }

    /// `wanted` is a path, or starts with a package's name.
    fn find(&self, folder: &Path, wanted: &str) -> Result<PathBuf> {
        let exact = is_path(wanted).then(|| folder.join(wanted));
        if let Some(path) = exact.as_deref().and_then(files::readable) {
            return Ok(path);
        }
        let error = match self.search(folder, wanted) {
            Ok(path) => return files::readable(&path).ok_or_else(|| self.missing()),
            Err(error) => error,
        };
        let code = match &error {
            ResolveError::Builtin { resolved, is_runtime_module } => {
                // Packages such as `events` and `buffer` stand in for node's.
                let package =
                    (!is_runtime_module).then(|| self.search(folder, &format!("{wanted}/")));
                let package = package.and_then(|found| files::readable(&found.ok()?));
                return package.ok_or_else(|| self.not_provided(resolved));
            }
            ResolveError::NotFound(_) if wanted.starts_with("node:") => {
                return Err(self.not_provided(wanted));
            }
            ResolveError::NotFound(_)
                if self.by == By::Import && exact.is_some_and(|path| files::is_folder(&path)) =>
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

    fn search(&self, folder: &Path, wanted: &str) -> Result<PathBuf, ResolveError> {
        let [usual, other] = &RESOLVERS[self.by as usize];
        let found = usual.resolve(folder, wanted).or_else(|_| {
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
        let note = if files::is_confined() { " inside the sandbox" } else { "" };
        let message = format!("Cannot find module '{}'{}{note}", self.specifier, self.importer());
        Error::host(message).with_code(self.code_for_missing())
    }

    fn not_provided(&self, name: &str) -> Error {
        let message = format!(
            "The module '{name}'{} is not provided: cairn has none of node's built-in modules",
            self.importer()
        );
        let is_explicit = self.specifier.starts_with("node:");
        let code = if is_explicit { "ERR_UNKNOWN_BUILTIN_MODULE" } else { self.code_for_missing() };
        Error::host(message).with_code(code)
    }

    fn code_for_missing(&self) -> &'static str {
        if self.by == By::Import { "ERR_MODULE_NOT_FOUND" } else { "MODULE_NOT_FOUND" }
    }
}
