//! What a file is, by its name and its package: <https://nodejs.org/api/packages.html#determining-module-system>

use super::files::Visible;
use crate::shared::Shared;
use cairn::{Context, Error, Result};
use oxc_resolver::FileSystem;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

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

/// The format that each `package.json` which has been read gives its files.
static PACKAGES: Shared<BTreeMap<PathBuf, Format>> = Shared::new(BTreeMap::new());

pub fn of_extension(path: &Path) -> Option<Format> {
    let known = [("json", Format::Json), ("mjs", Format::Module), ("cjs", Format::CommonJs)];
    let extension = path.extension()?;
    known.into_iter().find(|known| extension.eq_ignore_ascii_case(known.0)).map(|known| known.1)
}

/// `path` is canonical.
pub fn of(path: &Path) -> Result<Format> {
    of_extension(path).map_or_else(|| of_package(path), Ok)
}

pub fn of_package(path: &Path) -> Result<Format> {
    let mut packages = PACKAGES.lock();
    for folder in path.ancestors().skip(1).take_while(|folder| !folder.ends_with("node_modules")) {
        let manifest = folder.join("package.json");
        if let Some(&format) = packages.get(&manifest) {
            return Ok(format);
        } else if let Ok(text) = Visible.read_to_string(&manifest) {
            let format = of_manifest(&manifest, &text)?;
            packages.insert(manifest, format);
            return Ok(format);
        }
    }
    Ok(Format::Open)
}

#[inline(never)]
fn of_manifest(path: &Path, text: &str) -> Result<Format> {
    let manifest = serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{FEFF}'));
    let manifest = manifest.map_err(|error| {
        let message = format!("Invalid package config {}: {error}", path.display());
        Error::host(message).with_code("ERR_INVALID_PACKAGE_CONFIG")
    })?;
    Ok(match manifest["type"].as_str() {
        Some("module") => Format::Module,
        Some("commonjs") => Format::UsuallyCommonJs,
        _ => Format::Open,
    })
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
