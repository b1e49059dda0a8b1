//! The files that modules may come from: all of them, or with `--sandbox` those inside one folder. Finding and reading
//! a module goes through here, so nothing outside a sandbox is ever looked at.

use cairn::FileLoader;
use oxc_resolver::{FileMetadata, FileSystem, ResolveError};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

static SANDBOX: OnceLock<FileLoader> = OnceLock::new();

pub fn confine(folder: &Path) -> io::Result<()> {
    FileLoader::within(folder).map(|loader| _ = SANDBOX.set(loader))
}

pub fn is_confined() -> bool {
    SANDBOX.get().is_some()
}

fn real_path(path: &Path) -> io::Result<PathBuf> {
    match SANDBOX.get() {
        Some(sandbox) => sandbox.real_path(std::path::absolute(path)?),
        None => fs::canonicalize(path),
    }
}

/// The canonical path, if it is that of a file which may be read.
pub fn readable(path: &Path) -> Option<PathBuf> {
    real_path(path).ok().filter(|path| path.is_file())
}

pub fn is_folder(path: &Path) -> bool {
    real_path(path).is_ok_and(|path| path.is_dir())
}

/// The resolver's view. It sees through links, and so does not make paths canonical.
pub struct Visible;

impl FileSystem for Visible {
    fn new() -> Visible {
        Visible
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        if !self.metadata(path)?.is_file() {
            return Err(ErrorKind::NotFound.into());
        }
        Ok(String::from_utf8_lossy(&fs::read(path)?).into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let file = if is_confined() { fs::metadata(real_path(path)?) } else { fs::metadata(path) };
        file.map(FileMetadata::from)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        real_path(path)
    }
}
