//! The worker in WebAssembly, which has no files, no input and no output but through `wasm.mjs`.
#![allow(unsafe_code, reason = "the imports take addresses")]

use crate::case::{Outcome, Suite};
use anyhow::{Context as _, Result};
pub use cairn::Instant;
use cairn::{Context, Error, ModuleLoader, ModuleSource};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

#[link(wasm_import_module = "test262")]
unsafe extern "C" {
    // Each of these three fetches a text for `take_text`, and returns its length, or -1 if there is none.
    safe fn fetch_settings() -> isize;
    safe fn fetch_test_name() -> isize;
    fn fetch_file(path: *const u8, length: usize) -> isize;

    fn take_text(to: *mut u8);
    fn write_line(text: *const u8, length: usize);
}

fn fetched(length: isize) -> Option<String> {
    let mut bytes = vec![0; length.try_into().ok()?];
    // SAFETY: it writes as many bytes as it has announced.
    unsafe { take_text(bytes.as_mut_ptr()) };
    Some(String::from_utf8_lossy(&bytes).into())
}

fn answer(outcome: &Outcome) {
    let line = serde_json::to_string(outcome).expect("it is plain data");
    // SAFETY: it only reads them.
    unsafe { write_line(line.as_ptr(), line.len()) }
}

pub fn run() -> Result<ExitCode> {
    // A panic cannot be caught here. `wasm.mjs` then goes on with a new instance.
    std::panic::set_hook(Box::new(|panic| answer(&Outcome::Failed(panic.to_string()))));
    let settings = fetched(fetch_settings()).context("there are no settings")?;
    let (folder, settings): (PathBuf, _) = serde_json::from_str(&settings)?;
    let mut suite = Suite::new(&folder, settings);
    while let Some(test) = fetched(fetch_test_name()) {
        answer(&suite.run(&test));
    }
    Ok(ExitCode::SUCCESS)
}

pub fn read_to_string(path: impl AsRef<Path>) -> io::Result<String> {
    let path = path.as_ref().to_string_lossy();
    // SAFETY: it only reads them.
    let text = fetched(unsafe { fetch_file(path.as_ptr(), path.len()) });
    text.ok_or_else(|| io::Error::other(format!("Cannot read {path}")))
}

/// The suite has no links, so the path alone tells.
pub fn canonicalize(path: PathBuf) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(component),
        }
    }
    Ok(real)
}

pub struct FileLoader;

impl FileLoader {
    pub fn new() -> FileLoader {
        FileLoader
    }
}

impl ModuleLoader for FileLoader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String, Error> {
        Ok(canonicalize(Path::new(referrer).with_file_name(specifier))?.display().to_string())
    }

    fn load(&self, _: &mut Context, name: &str) -> Result<ModuleSource, Error> {
        let text = read_to_string(name)?;
        Ok(if name.ends_with(".json") {
            ModuleSource::Json(text)
        } else {
            ModuleSource::Text(text)
        })
    }
}
