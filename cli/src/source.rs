//! Reading source text. It is UTF-8, and a byte that is not becomes U+FFFD, as in node and QuickJS.

use crate::qjs::streams;
use cairn::{Context, Result};
use cairn_host::shell::{self, Bytes, Text, name};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The outer error is a limit.
pub fn read(cx: &mut Context, path: &Path) -> Result<io::Result<Text>> {
    read_bytes(cx, path)?.map_or_else(|error| Ok(Err(error)), |bytes| bytes.decode(cx).map(Ok))
}

pub fn read_bytes(cx: &mut Context, path: &Path) -> Result<io::Result<Bytes>> {
    match streams::opening(cx, || File::open(path))? {
        Ok(file) => read_all(cx, &file, file.metadata().map_or(0, |file| file.len())),
        Err(error) => Ok(Err(error)),
    }
}

/// A read that the watchdog has interrupted is a timeout.
pub fn read_all(cx: &mut Context, file: impl Read, expected: u64) -> Result<io::Result<Bytes>> {
    let bytes = shell::read_all(cx, file, expected)?;
    if bytes.is_err() {
        crate::deadline::time_left()?;
    }
    Ok(bytes)
}

/// The name that a file has, should something import it.
pub fn module_name(path: &Path) -> String {
    path.canonicalize().map_or_else(|_| path.to_string_lossy().into(), |path| name::of(&path, ""))
}

/// The first bytes of a regular file that is not empty. They tell whether it may be overwritten.
pub fn file_start(path: &Path) -> Option<Vec<u8>> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() > 0)?;
    let mut start = Vec::new();
    // One that cannot be read starts like nothing that is known.
    drop(File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)));
    Some(start)
}
