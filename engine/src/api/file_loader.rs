//! Modules from the file system, and keeping to one folder of it.

use super::{Context, Error, ModuleLoader, ModuleSource, Object, Result};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// A path that needs more links than this is taken to loop, as Linux takes it.
const MAX_LINKS: usize = 40;

/// Loads modules from files. They are UTF-8, and a byte that is not becomes U+FFFD.
///
/// A specifier is a path, relative to the importing file, or to the current directory for [`Context::import`]. A module's
/// name is its file's canonical path. A file whose name ends in `.json`, in any letter case, is JSON.
/// `import.meta` has `url`, `filename` and `dirname`.
#[derive(Clone, Debug, Default)]
pub struct FileLoader {
    folder: Option<PathBuf>,
}

impl FileLoader {
    /// A loader that reads any file that the process can.
    pub fn new() -> FileLoader {
        FileLoader::default()
    }

    /// A loader that reads only inside `folder`, whatever links lead out of it. [`Context::import`] starts there.
    pub fn within(folder: impl AsRef<Path>) -> io::Result<FileLoader> {
        Ok(FileLoader { folder: Some(fs::canonicalize(folder)?) })
    }

    /// The canonical form of a path that this loader may read. If it is [confined](Self::within), a relative path starts
    /// in its folder, and nothing outside that is looked at: a path that passes through another folder is not found.
    pub fn real_path(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let Some(folder) = &self.folder else { return fs::canonicalize(path) };
        let (mut real, mut links_left) = (folder.clone(), MAX_LINKS);
        follow(folder, &mut real, path.as_ref(), &mut links_left)?;
        if real.starts_with(folder) { Ok(real) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

/// Moves `real` along `path`. It stays canonical, and is always inside `folder` or one of the folders above that.
fn follow(
    folder: &Path,
    real: &mut PathBuf,
    path: &Path,
    links_left: &mut usize,
) -> io::Result<()> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            _ => real.push(component),
        }
        if folder.starts_with(&real) {
            continue;
        } else if !real.starts_with(folder) {
            return Err(io::ErrorKind::NotFound.into());
        }
        if fs::symlink_metadata(&real)?.is_symlink() {
            *links_left = links_left.checked_sub(1).ok_or(io::ErrorKind::NotFound)?;
            let target = fs::read_link(&real)?;
            real.pop();
            follow(folder, real, &target, links_left)?;
        }
    }
    Ok(())
}

impl ModuleLoader for FileLoader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        let base = Path::new(referrer).parent().unwrap_or(Path::new(""));
        let path = self.real_path(base.join(specifier)).ok();
        let name = path.and_then(|path| path.into_os_string().into_string().ok());
        name.ok_or_else(|| {
            let importer = if referrer.is_empty() {
                String::new()
            } else {
                format!(" imported from {referrer}")
            };
            Error::host(io::Error::new(
                io::ErrorKind::NotFound,
                format!("Cannot find module '{specifier}'{importer}"),
            ))
        })
    }

    fn load(&self, _: &mut Context, name: &str) -> Result<ModuleSource> {
        let bytes = fs::read(name).map_err(|error| {
            io::Error::new(error.kind(), format!("Cannot read {name}: {error}"))
        })?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let extension = Path::new(name).extension().unwrap_or_default();
        Ok(if extension.eq_ignore_ascii_case("json") {
            ModuleSource::Json(text)
        } else {
            ModuleSource::Text(text)
        })
    }

    fn describe(&self, cx: &mut Context, name: &str, meta: &Object) -> Result<()> {
        meta.set(cx, "dirname", Path::new(name).parent().and_then(Path::to_str))?;
        meta.set(cx, "filename", name)?;
        const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'?');
        meta.set(cx, "url", format!("file://{}", utf8_percent_encode(name, ESCAPED)))
    }
}
