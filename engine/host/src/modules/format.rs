//! What a file is, by its name and its package: <https://nodejs.org/api/packages.html#determining-module-system>

use super::Packages;
use cairn::{Context, Error, Result};
use oxc_resolver::FileSystem;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Module,
    CommonJs,
    /// In a package of `"type": "commonjs"`. Where node would refuse one that parses only as a module, it is a module,
    /// since `npm init` writes that type above programs for QuickJS too.
    UsuallyCommonJs,
    /// Nothing but its syntax tells.
    Open,
}

/// What a `package.json` says of the files below it.
#[derive(Clone, Copy)]
pub(super) struct Manifest {
    format: Format,
    /// Its `browser` field replaces some of them.
    pub replaces_files: bool,
}

pub fn of_extension(path: &Path) -> Option<Format> {
    let known = [("json", Format::Json), ("mjs", Format::Module), ("cjs", Format::CommonJs)];
    let extension = path.extension()?;
    known.into_iter().find(|known| extension.eq_ignore_ascii_case(known.0)).map(|known| known.1)
}

impl Packages {
    /// `path` is canonical.
    pub fn format_of(&self, path: &Path) -> Result<Format> {
        of_extension(path).map_or_else(|| Ok(self.manifest_above(path)?.format), Ok)
    }

    pub(super) fn manifest_above(&self, path: &Path) -> Result<Manifest> {
        let folders =
            path.ancestors().skip(1).take_while(|folder| !folder.ends_with("node_modules"));
        for file in folders.map(|folder| folder.join("package.json")) {
            if let Some(&manifest) = self.manifests.lock().get(&file) {
                return Ok(manifest);
            } else if let Ok(text) = self.files.read_to_string(&file) {
                let manifest = parse_manifest(&file, &text)?;
                self.manifests.lock().insert(file, manifest);
                return Ok(manifest);
            }
        }
        Ok(Manifest { format: Format::Open, replaces_files: false })
    }
}

#[inline(never)]
fn parse_manifest(path: &Path, text: &str) -> Result<Manifest> {
    let manifest = serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{FEFF}'));
    let manifest = manifest.map_err(|error| {
        let message = format!("Invalid package config {}: {error}", path.display());
        Error::host(message).with_code("ERR_INVALID_PACKAGE_CONFIG")
    })?;
    let format = match manifest["type"].as_str() {
        Some("module") => Format::Module,
        Some("commonjs") => Format::UsuallyCommonJs,
        _ => Format::Open,
    };
    Ok(Manifest { format, replaces_files: manifest["browser"].is_object() })
}

pub(super) const TYPESCRIPT: [&str; 4] = ["ts", "mts", "cts", "tsx"];
pub(super) const STRIP_TYPES: &str =
    "is TypeScript, which cairn does not run. Strip its types first, as tsc and esbuild do";

/// Adds the likely cause to a syntax error, if the file that it is about has TypeScript's extension.
pub fn explain(name: &str, error: Error) -> Error {
    let path = super::name::path(name);
    let extension = path.extension().unwrap_or_default();
    let is_typescript = TYPESCRIPT.iter().any(|known| extension.eq_ignore_ascii_case(known));
    match error.as_exception().filter(|fault| is_typescript && fault.name() == "SyntaxError") {
        Some(fault) => {
            let place = fault.location().map(|place| format!(" on line {}", place.line()));
            let (fault, place) = (fault.message(), place.unwrap_or_default());
            Error::syntax_error(format!("{name} {STRIP_TYPES} ({fault}{place})"))
        }
        None => error,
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
