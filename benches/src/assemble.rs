//! Makes one plain script of a program and the inputs that its directives name:
//!
//! - `// script: PATH` includes a global script.
//! - `// module: PATH` makes a CommonJS file, or all those in a directory, available to `load`.
//! - `// text: PATH` makes a file, or all those in a directory joined, available in `texts`.
//! - `// support: FILE` includes a script from `benches/support`.
//!
//! The other paths start from the installed npm packages. Scripts are streamed to keep this process small,
//! since its size is a floor under the peak memory that it measures.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use walkdir::WalkDir;

use crate::{
    benches,
    cache::{Cache, output_of},
};

const PRELUDE: &str = include_str!("../support/prelude.js");

/// Assembles a program that checks its own results.
pub fn self_checking(source: &Path, script: &Path, cache: &Cache) -> Result<()> {
    fs::create_dir_all(script.with_file_name(""))?;
    Ok(fs::rename(draft(&fs::read_to_string(source)?, cache)?, script)?)
}

/// Brings `script` and the `.out` file beside it up to date. That file holds what node prints.
pub fn with_output(source: &Path, script: &Path, cache: &Cache) -> Result<()> {
    update(&draft(&fs::read_to_string(source)?, cache)?, script, cache)
}

/// Like [`with_output`], for a program that has no directives but `require`s its packages, as applications do.
pub fn bundled(source: &Path, script: &Path, cache: &Cache) -> Result<()> {
    let packages = cache.packages()?;
    let mut esbuild = Command::new(cache.node()?);
    esbuild.arg(packages.join("esbuild/bin/esbuild")).args(["--bundle", "--target=es2022"]);
    esbuild.arg("--define:process.env.NODE_ENV='production'");
    let bundle = output_of(esbuild.current_dir(packages).stdin(open(source)?))?;
    update(&draft(&format!("// support: samples.js\n{bundle}"), cache)?, script, cache)
}

fn update(draft: &Path, script: &Path, cache: &Cache) -> Result<()> {
    let expected = script.with_extension("out");
    if expected.exists() && checksum(script).ok() == Some(checksum(draft)?) {
        fs::remove_file(draft)?;
    } else {
        let output = output_of(
            Command::new(cache.node()?).arg(cache.node_loader()?).arg(draft).env("TZ", "UTC"),
        )?;
        ensure!(!output.is_empty(), "it prints nothing to check");
        fs::create_dir_all(script.with_file_name(""))?;
        fs::write(&expected, output)?;
        fs::rename(draft, script)?;
    }
    Ok(())
}

fn draft(source: &str, cache: &Cache) -> Result<PathBuf> {
    let draft = cache.scratch("js");
    let mut out = BufWriter::new(File::create(&draft)?);
    expand(source, &mut out, || cache.packages())?;
    out.flush()?;
    Ok(draft)
}

pub fn checksum(path: &Path) -> Result<u32> {
    let mut reader = BufReader::new(open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    while let block @ [_, ..] = reader.fill_buf()? {
        hasher.update(block);
        let length = block.len();
        reader.consume(length);
    }
    Ok(hasher.finalize())
}

fn expand(
    source: &str,
    out: &mut impl Write,
    packages: impl Fn() -> Result<PathBuf>,
) -> Result<()> {
    out.write_all(PRELUDE.as_bytes())?;
    for line in source.lines() {
        match line.strip_prefix("// ").and_then(|comment| comment.split_once(": ")) {
            Some(("script", path)) => {
                io::copy(&mut open(&packages()?.join(path))?, out)?;
                writeln!(out, "\n;")?;
            }
            Some(("support", file)) => {
                io::copy(&mut open(&benches().join("support").join(file))?, out)?;
            }
            Some(("module", path)) => write_modules(&packages()?, path, out)?,
            Some(("text", path)) => {
                write!(out, "texts[{}] = [", json!(path))?;
                for file in files(&packages()?.join(path))? {
                    serde_json::to_writer(&mut *out, &fs::read_to_string(file)?)?;
                    writeln!(out, ",")?;
                }
                writeln!(out, "].join('');")?;
            }
            _ => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}

fn write_modules(packages: &Path, path: &str, out: &mut impl Write) -> Result<()> {
    for file in files(&packages.join(path))? {
        if is_common_js(&file) {
            let name = json!(file.strip_prefix(packages)?);
            writeln!(out, "modules[{name}] = function (module, exports, require) {{")?;
            io::copy(&mut open(&file)?, out)?;
            writeln!(out, "\n}};")?;
        }
    }
    Ok(())
}

/// A `.js` file with a `.cjs` twin is the package's ES module build.
fn is_common_js(file: &Path) -> bool {
    file.extension().is_some_and(|extension| {
        extension == "cjs" || (extension == "js" && !file.with_extension("cjs").exists())
    })
}

/// A file itself, or the files below a directory, in a fixed order.
fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let mut paths = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.is_file());
    Ok(paths)
}

fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}
