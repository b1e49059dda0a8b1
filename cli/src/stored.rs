//! The files that the command stores: compiled programs and checkpoints. Each wraps some of the library's own files.
//!
//! ```text
//! │ magic │ kind │ version │ checksum of the head │ length of the head │ head │ parts …
//! 0       8      9         11                     43                   51
//! ```
//!
//! The head is in postcard's encoding, and starts with the parts' lengths. Each part has a checksum of its own.

use crate::report::Failure;
use crate::sys::signal::{self, Action};
use cairn::SnapshotError;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// No source text starts with a NUL.
pub const MAGIC: &[u8; 8] = b"\0command";
/// Raising it takes a migration from the one before: see `docs/snapshots.md`.
const VERSION: u16 = 1;

#[derive(Clone, Copy)]
pub enum Kind {
    Program,
    Checkpoint,
}

impl Kind {
    pub fn is_of(self, bytes: &[u8]) -> bool {
        bytes.strip_prefix(MAGIC).and_then(<[u8]>::first) == Some(&(self as u8))
    }
}

/// All that comes before the parts.
pub fn front(kind: Kind, head: &impl Serialize, parts: &[&[u8]]) -> Vec<u8> {
    let lengths = Vec::from_iter(parts.iter().map(|part| part.len()));
    let head = postcard::to_stdvec(&(lengths, head)).expect("it is plain data");
    let (checksum, length) = (blake3::hash(&head), (head.len() as u64).to_le_bytes());
    [&MAGIC[..], &[kind as u8], &VERSION.to_le_bytes(), checksum.as_bytes(), &length, &head]
        .concat()
}

/// The head and the parts.
pub fn open<T: DeserializeOwned>(
    kind: Kind,
    mut bytes: &[u8],
) -> Result<(T, Vec<&[u8]>), SnapshotError> {
    let is_foreign = !kind.is_of(bytes) && !MAGIC.starts_with(bytes);
    let mut take = |length: usize| bytes.split_off(..length).ok_or(SnapshotError::CutOff);
    let number =
        |digits: &[u8]| digits.iter().rfold(0, |number, &it| number << 8 | usize::from(it));
    if is_foreign {
        return Err(SnapshotError::Foreign);
    }
    take(MAGIC.len() + 1)?;
    match number(take(2)?) as u16 {
        VERSION => {}
        0 => return Err(SnapshotError::Damaged),
        version => return Err(SnapshotError::TooNew { version }),
    }
    let (checksum, length) = (take(blake3::OUT_LEN)?, number(take(8)?));
    let head = Some(take(length)?).filter(|head| blake3::hash(head) == *checksum);
    let head = head.and_then(|head| postcard::from_bytes::<(Vec<usize>, T)>(head).ok());
    let (lengths, head) = head.ok_or(SnapshotError::Damaged)?;
    let parts = lengths.into_iter().map(take).collect::<Result<_, _>>()?;
    if bytes.is_empty() { Ok((head, parts)) } else { Err(SnapshotError::Damaged) }
}

/// A place where a file is to be replaced whole, or not at all.
pub struct Destination {
    /// As the user gave it.
    given: PathBuf,
    /// Absolute, and past any link.
    path: PathBuf,
    mode: u32,
}

impl Destination {
    /// It fails at once if the folder cannot be written to, or if there is a file whose start is not `is_replaceable`.
    /// `other` says what such a file is.
    pub fn new(
        given: &Path,
        mode: u32,
        is_replaceable: fn(&[u8]) -> bool,
        other: &str,
    ) -> Result<Destination, Failure> {
        let check = || {
            let path = given.canonicalize().or_else(|_| std::path::absolute(given))?;
            if path.metadata().is_ok_and(|file| !file.is_file()) {
                return Err(io::Error::other("it is not a regular file"));
            } else if crate::source::file_start(&path).is_some_and(|start| !is_replaceable(&start))
            {
                return Err(io::Error::other(format!("it would replace {other}")));
            }
            let destination = Destination { given: given.into(), path, mode };
            destination.temporary().map(|_| destination)
        };
        check().map_err(|error| Failure::File { action: "write", path: given.into(), error })
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        builder
            .prefix(".cairn-")
            .permissions(Permissions::from_mode(self.mode))
            .tempfile_in(self.folder())
    }

    pub fn write<'a>(&self, pieces: impl IntoIterator<Item = &'a [u8]>) -> Result<(), Failure> {
        let write = || {
            // Passing a limit on the size of files is then an error, and not the end of the process.
            signal::set_action(libc::SIGXFSZ, Action::Ignore)?;
            let mut file = self.temporary()?;
            pieces.into_iter().try_for_each(|piece| file.as_file_mut().write_all(piece))?;
            file.as_file().sync_all()?;
            file.persist(&self.path)?;
            File::open(self.folder())?.sync_all()
        };
        write().map_err(|error| Failure::File { action: "write", path: self.given.clone(), error })
    }
}
