//! From a specifier to a file, by node's rules and then by QuickJS's.

use crate::qjs;
use cairn::{Error, Result};
use oxc_resolver::{PackageType, ResolveError, ResolveOptions, Resolver};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use url::Url;

/// With `--sandbox`, the canonical path of the only folder that files are read from.
pub static SANDBOX: OnceLock<PathBuf> = OnceLock::new();

static IMPORT: LazyLock<Resolver> = LazyLock::new(|| Resolver::new(options("import")));
static REQUIRE: LazyLock<Resolver> =
    LazyLock::new(|| IMPORT.clone_with_options(options("require")));

/// The `node` condition is left out: it leads to code that needs node's own modules.
fn options(condition: &str) -> ResolveOptions {
    ResolveOptions {
        condition_names: vec![condition.into()],
        extensions: [".js", ".mjs", ".cjs", ".json"].map(String::from).into(),
        builtin_modules: true,
        ..ResolveOptions::default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum By {
    Import,
    Require,
}

/// The canonical path, if it is that of a file which may be read.
pub fn readable(path: &Path) -> Option<PathBuf> {
    let is_allowed = |path: &PathBuf| SANDBOX.get().is_none_or(|folder| path.starts_with(folder));
    fs::canonicalize(path).ok().filter(is_allowed).filter(|path| path.is_file())
}

/// A file's canonical path, or the name of a built-in module.
pub fn resolve(specifier: &str, referrer: &str, by: By) -> Result<String> {
    if let Some(name) = qjs::resolve(specifier).filter(|_| by == By::Import || specifier != "os") {
        return match SANDBOX.get() {
            Some(_) => {
                Err(Error::host(format!("The module '{specifier}' is withheld by --sandbox")))
            }
            None => Ok(name.into()),
        };
    }
    let referrer_path = std::path::absolute(if referrer.is_empty() { "-" } else { referrer })?;
    let folder = referrer_path.parent().unwrap_or(&referrer_path);
    let is_path = specifier.starts_with(['.', '/']);
    let exact = match specifier.starts_with("file:") {
        true => Url::parse(specifier).ok().and_then(|url| url.to_file_path().ok()),
        false => is_path.then(|| folder.join(specifier)),
    };
    if let Some(path) = exact.as_deref().and_then(readable) {
        return Ok(path.display().to_string());
    }
    let resolver = if by == By::Import { &IMPORT } else { &REQUIRE };
    let found = resolver.resolve(folder, specifier).or_else(|_| {
        // The program may have made the file since the resolver last looked.
        resolver.clear_cache();
        resolver.resolve(folder, specifier)
    });
    let importer = match referrer {
        "" => String::new(),
        _ => format!(" {} from {referrer}", if by == By::Import { "imported" } else { "required" }),
    };
    let path = match found {
        Ok(found) => readable(found.path()),
        Err(ResolveError::Builtin { resolved, is_runtime_module }) => {
            // Packages such as `events` and `buffer` stand in for node's.
            let package =
                (!is_runtime_module).then(|| resolver.resolve(folder, &format!("{specifier}/")));
            let package = package.and_then(|found| readable(found.ok()?.path()));
            let message = format!(
                "The module '{resolved}'{importer} is not provided: cairn has none of node's built-in modules"
            );
            Some(package.ok_or_else(|| Error::host(message))?)
        }
        Err(ResolveError::NotFound(_)) => {
            readable(specifier.as_ref()).filter(|_| !is_path && by == By::Import)
        }
        // What lies outside a sandbox is not told apart from what does not exist.
        Err(_) if SANDBOX.get().is_some() => None,
        Err(error) => {
            return Err(Error::host(format!("Cannot resolve '{specifier}'{importer}: {error}")));
        }
    };
    let note = if SANDBOX.get().is_some() { " inside the sandbox" } else { "" };
    let missing = || Error::host(format!("Cannot find module '{specifier}'{importer}{note}"));
    path.map(|path| path.display().to_string()).ok_or_else(missing)
}

/// Whether the file's package says that its `.js` files are ES modules.
pub fn is_in_module_package(path: &str) -> bool {
    let found = IMPORT.resolve("/", path);
    found.is_ok_and(|file| {
        file.package_json().and_then(|it| it.r#type()) == Some(PackageType::Module)
    })
}
