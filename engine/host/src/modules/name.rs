//! The names by which the engine knows modules.
//!
//! A file's name is its canonical path. Where that cannot say everything, because the import has a query or a fragment
//! or the path is not UTF-8, the name is a `file:` URL. Other names are `data:` URLs, and those of a shell's own modules.

use std::path::{Path, PathBuf};
use url::Url;

/// `path` is canonical. `suffix` is a query, a fragment, both or nothing.
pub fn of(path: &Path, suffix: &str) -> String {
    match path.to_str() {
        Some(path) if suffix.is_empty() => path.into(),
        _ => Url::from_file_path(path).map(String::from).unwrap_or_default() + suffix,
    }
}

/// It also takes a script's name, which is a path as the user gave it.
pub fn path(name: &str) -> PathBuf {
    let url = name.starts_with("file:").then(|| Url::parse(name).ok()?.to_file_path().ok());
    url.flatten().unwrap_or_else(|| name.into())
}

pub fn url(name: &str) -> String {
    Url::from_file_path(name).map_or_else(|()| name.into(), String::from)
}
