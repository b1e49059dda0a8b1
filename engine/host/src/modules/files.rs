//! The files that modules may come from. Finding and reading a module goes through [`Files`], and through nothing else.

use cairn::FileLoader;
use oxc_resolver::{FileMetadata, FileSystem, ResolveError};
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// A file system that scripts can import from. Every path that it is given is absolute, and is a script's choice.
pub trait Files: Send + Sync + 'static {
    /// The one name of what `path` leads to, without links and dots. It fails if there is nothing.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// What `path` leads to.
    fn entry(&self, path: &Path) -> io::Result<Entry>;

    /// The contents of a file.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// Where an import starts if it is made by the host, or by a script whose name is no absolute path.
    fn current_folder(&self) -> io::Result<PathBuf> {
        Ok("/".into())
    }

    /// Whether an error should say that a file was only looked for inside a sandbox.
    fn is_confined(&self) -> bool {
        false
    }
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A regular file.
    File,
    /// A folder.
    Folder,
}

/// The real file system, or one folder of it.
#[derive(Clone, Debug)]
pub struct Disk(Option<FileLoader>);

impl Disk {
    /// Any file that the process can read. A script can import any of them as text.
    pub fn everything() -> Disk {
        Disk(None)
    }

    /// Only the files inside `folder`, whatever links lead out of it. Nothing outside is looked at, and the host's imports
    /// start there.
    pub fn within(folder: impl AsRef<Path>) -> io::Result<Disk> {
        FileLoader::within(folder).map(|loader| Disk(Some(loader)))
    }
}

impl Files for Disk {
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.as_ref().map_or_else(|| fs::canonicalize(path), |folder| folder.real_path(path))
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let file =
            if self.is_confined() { self.real_path(path)?.metadata() } else { path.metadata() };
        match file? {
            file if file.is_file() => Ok(Entry::File),
            file if file.is_dir() => Ok(Entry::Folder),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let path = if self.is_confined() { &self.real_path(path)? } else { path };
        Ok(Box::new(fs::File::open(path)?))
    }

    fn current_folder(&self) -> io::Result<PathBuf> {
        self.0.as_ref().map_or_else(std::env::current_dir, |folder| folder.real_path("."))
    }

    fn is_confined(&self) -> bool {
        self.0.is_some()
    }
}

/// Files that the host holds in memory. A path that is not absolute starts at `/`.
///
/// ```
/// use cairn_host::{Host, MemoryFiles};
///
/// let files = MemoryFiles::from_iter([("node_modules/six/index.js", "module.exports = 6")]);
/// let mut engine = Host::new().modules(files).build(cairn::Engine::builder())?;
/// assert_eq!(engine.import("six")?.get::<i32>(&mut engine, "default")?, 6);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl<P: AsRef<Path>, B: Into<Vec<u8>>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> MemoryFiles {
        let entry = |(path, bytes): (P, B)| (without_dots(path.as_ref()), bytes.into());
        MemoryFiles(files.into_iter().map(entry).collect())
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::from("/");
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}

impl Files for MemoryFiles {
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.entry(path).map(|_| without_dots(path))
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let path = without_dots(path);
        match self.0.range::<Path, _>((Bound::Included(&*path), Bound::Unbounded)).next() {
            Some((found, _)) if *found == path => Ok(Entry::File),
            Some((found, _)) if found.starts_with(&path) => Ok(Entry::Folder),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&**self.0.get(&without_dots(path)).ok_or(ErrorKind::NotFound)?))
    }
}

/// The resolver's view. It sees through links, and so does not make paths canonical.
#[derive(Clone)]
pub struct Visible(pub Arc<dyn Files>);

/// A file that is read only to resolve an import is not charged to the engine, so it may be no longer than this.
const MAX_UNCHARGED: u64 = 16 << 20;

impl FileSystem for Visible {
    fn new() -> Visible {
        Visible(Arc::new(MemoryFiles::default()))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        if self.0.entry(path)? != Entry::File {
            return Err(ErrorKind::NotFound.into());
        }
        let mut bytes = Vec::new();
        self.0.open(path)?.take(MAX_UNCHARGED).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.0
            .entry(path)
            .map(|it| FileMetadata::new(it == Entry::File, it == Entry::Folder, false))
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.real_path(path)
    }
}
