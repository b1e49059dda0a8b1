//! The engines that are WebAssembly modules, which node runs with its compilers on.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};

use crate::{
    benches,
    cache::{Cache, output_of},
};

pub const QUICKJS_VERSION: &str = "0.32.0";

/// What node needs before a script's path, to run it on cairn's package.
pub fn cairn_arguments() -> Result<Vec<OsString>> {
    let package = benches().with_file_name("engine").join("wasm");
    let is_built = package.join("cairn.wasm").exists();
    ensure!(is_built, "build it first, with `npm run build` in {}", package.display());
    Ok(vec![runner("cairn.mjs").into()])
}

/// The same for quickjs-emscripten, which is installed unless it is there.
pub fn quickjs_arguments(cache: &Cache) -> Result<Vec<OsString>> {
    let prefix = cache.root.join(format!("quickjs-emscripten-{QUICKJS_VERSION}"));
    if !prefix.join("node_modules").exists() {
        eprintln!("installing quickjs-emscripten in {}", prefix.display());
        let node = cache.node()?;
        output_of(
            Command::new(&node)
                .arg(node.with_file_name("npm"))
                .args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"])
                .arg(&prefix)
                .arg(format!("quickjs-emscripten@{QUICKJS_VERSION}")),
        )?;
    }
    Ok(vec![runner("quickjs.mjs").into(), prefix.into()])
}

fn runner(name: impl AsRef<Path>) -> PathBuf {
    benches().join("support/wasm").join(name)
}
