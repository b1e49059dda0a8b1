//! `--compile`: a program with all that it imports, as a file of bytecode or at the end of an executable.

use crate::options::Options;
use crate::output::Channel;
use crate::program::{Goal, Program, Source};
use crate::report::Failure;
use crate::stored::{self, Destination, Kind, MAGIC};
use crate::{setup, sys};
use cairn::{Context, Error, Script, SnapshotError};
use cairn_host::shell::Bundle;
use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;

/// The parts are the program's own script, and then those of `exports` in order. The other fields are a [`Bundle`]'s.
#[derive(Serialize, Deserialize)]
struct Head {
    goal: Goal,
    has_std: bool,
    main: (String, String),
    names: BTreeMap<(String, String, bool), String>,
    exports: BTreeMap<String, Vec<String>>,
    files: BTreeMap<String, Vec<u8>>,
    reads_environment: bool,
}

/// An executable ends with the length of its program, and [`MAGIC`].
const TRAILER_LENGTH: usize = 16;

/// In a copy of `cairn` that has a program at its end, the last byte is 1. No other copy has to open its own file to learn
/// that it has none.
static SIGN: [u8; 24] = *b"cairn carries a program\0";

/// The optimiser must neither assume the bytes, nor leave a second copy of them in the executable.
fn sign() -> (&'static [u8], bool) {
    let [text @ .., last] = std::hint::black_box(&SIGN);
    (text, *last == 1)
}

/// The bytes of the compiled program that is running, if a checkpoint may need them.
#[derive(Default)]
pub struct Running(pub Vec<u8>);

pub fn is_compiled(bytes: &[u8]) -> bool {
    Kind::Program.is_of(bytes) || Script::is_compiled(bytes)
}

#[inline(never)]
pub fn write(cx: &mut Context, options: &Options, out: &Path) -> Result<(), Failure> {
    let mode = if options.bytecode { 0o666 } else { 0o777 };
    let destination = Destination::new(out, mode, |start| start.contains(&0), "a text file")?;
    let source = Source::read(cx, options.arguments[0].as_ref())?;
    let Program { script, goal } = source.compile_main(cx, options)?;
    let warn =
        |error: &Error| Channel::Error.write(format!("cairn: left out of the program: {error}\n"));
    let bundle =
        Bundle::gather(cx, (source.name, source.module_name), (&script, &source.text), warn)?;
    let Bundle { main, names, mut scripts, files, reads_environment } = bundle;
    if script.is_module() {
        scripts.remove(&main.1);
    }
    let encode =
        if options.strip_source { Script::to_bytes_without_source } else { Script::to_bytes };
    let parts =
        Vec::from_iter([&script].into_iter().chain(scripts.values().map(|it| &it.0)).map(encode));
    let exports = scripts.into_iter().map(|(name, (_, exports))| (name, exports)).collect();
    let head = Head { goal, has_std: options.std, main, names, exports, files, reads_environment };
    let mut pieces = Vec::from_iter(parts.iter().map(Vec::as_slice));
    let front = stored::front(Kind::Program, &head, &pieces);
    pieces.insert(0, &front);
    if options.bytecode {
        return destination.write(pieces);
    }
    let base = options.exe.clone().map_or_else(std::env::current_exe, Ok).map_err(Error::from)?;
    let base = signed_copy(&base)?;
    let length = pieces.iter().map(|piece| piece.len() as u64).sum::<u64>().to_le_bytes();
    destination.write([&base[..]].into_iter().chain(pieces).chain([&length[..], MAGIC]))
}

/// The bytes of a `cairn` executable, changed to say that a program follows.
fn signed_copy(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = fs::read(path).map_err(|error| Failure::unreadable(path, error))?;
    // An executable for several processors has one sign for each.
    let ends = Vec::from_iter(memmem::find_iter(&bytes, sign().0).map(|at| at + sign().0.len()));
    if ends.last().is_none_or(|&end| end == bytes.len()) {
        let error = io::Error::other("it is no copy of cairn");
        return Err(Failure::File { action: "build on", path: path.into(), error });
    }
    ends.into_iter().for_each(|end| bytes[end] = 1);
    Ok(bytes)
}

/// The program at the end of this executable.
pub fn embedded() -> Option<io::Result<Vec<u8>>> {
    let is_lost = || Err(io::Error::other("the program at the end of this executable is missing"));
    sign().1.then(|| read_embedded().unwrap_or_else(is_lost))
}

#[inline(never)]
fn read_embedded() -> Option<io::Result<Vec<u8>>> {
    let path = if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe().ok()?
    };
    let (mut file, mut trailer) = (File::open(path).ok()?, [0; TRAILER_LENGTH]);
    let end = file.seek(SeekFrom::End(-(TRAILER_LENGTH as i64))).ok()?;
    file.read_exact_at(&mut trailer, end).ok()?;
    let length = u64::from_le_bytes(trailer.strip_suffix(MAGIC)?.try_into().ok()?).min(end);
    let mut bytes = vec![0; length as usize];
    Some(file.read_exact_at(&mut bytes, end - length).map(|()| bytes))
}

/// Gives the engine the program's imports. The bytes may also be one script, as the library writes it.
#[inline(never)]
pub fn load(cx: &mut Context, bytes: &[u8]) -> Result<Program, Error> {
    if Script::is_compiled(bytes) {
        let script = sys::trusted::script(bytes)?;
        return Ok(Program {
            goal: if script.is_module() { Goal::Module } else { Goal::Script },
            script,
        });
    }
    let (head, parts) = stored::open::<Head>(Kind::Program, bytes)?;
    let Head { goal, has_std, main, names, exports, files, reads_environment } = head;
    let mut parts = parts.into_iter().map(sys::trusted::script);
    let script = parts.next().ok_or(SnapshotError::Damaged)??;
    let entry =
        |((name, exports), script): (_, Result<Script, Error>)| Ok((name, (script?, exports)));
    let mut scripts =
        exports.into_iter().zip(parts).map(entry).collect::<Result<BTreeMap<_, _>, Error>>()?;
    scripts.extend(script.is_module().then(|| (main.1.clone(), (script.clone(), Vec::new()))));
    Bundle { main, names, scripts, files, reads_environment }.install(cx)?;
    if has_std {
        setup::install_std(cx)?;
    }
    Ok(Program { script, goal })
}
