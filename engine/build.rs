//! Splits the self-hosted JavaScript by function, and chooses how handlers are dispatched.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    choose_dispatch();
    let mut functions = BTreeMap::new();
    for folder in ["src/builtins", "src/module"] {
        println!("cargo::rerun-if-changed={folder}");
        collect(Path::new(folder), &mut functions)?;
    }
    let count = functions.len();
    let mut table = format!(
        "static PROGRAMS: [OnceLock<Arc<Program>>; {count}] = [const {{ OnceLock::new() }}; {count}];\n"
    );
    table += "static HOSTED: &[Hosted] = &[\n";
    for (index, (name, source)) in functions.iter().enumerate() {
        let _ = writeln!(
            table,
            "Hosted {{ name: {name:?}, source: {source:?}, program: &PROGRAMS[{index}] }},"
        );
    }
    table += "];\n";
    fs::write(
        PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("hosted.rs"),
        table,
    )
}

/// Sibling calls are to be expected only from an optimised build for a target that has been checked.
fn choose_dispatch() {
    let variable = |name| env::var(name).unwrap_or_default();
    println!("cargo::rustc-check-cfg=cfg(threaded)");
    if matches!(&*variable("OPT_LEVEL"), "2" | "3" | "s" | "z")
        && matches!(&*variable("CARGO_CFG_TARGET_ARCH"), "x86_64" | "aarch64")
        && env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none()
    {
        println!("cargo::rustc-cfg=threaded");
    }
}

/// A function runs from `function` in the first column to `}` in the first column.
fn collect(path: &Path, functions: &mut BTreeMap<String, String>) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| collect(&entry?.path(), functions));
    } else if path.extension().is_none_or(|extension| extension != "js") {
        return Ok(());
    }
    let text = fs::read_to_string(path)?;
    let mut lines = text.lines();
    while let Some(first) = lines.next() {
        let Some(rest) = first.trim_start_matches("async ").strip_prefix("function") else {
            assert!(
                first.is_empty() || first.starts_with("//"),
                "{}: stray line: {first}",
                path.display()
            );
            continue;
        };
        let name = rest.split('(').next().unwrap_or(rest).trim_matches(['*', ' ']);
        let body = lines.by_ref().take_while(|&line| line != "}").map(str::trim_start);
        let source = body
            .filter(|line| !line.starts_with("//"))
            .fold(first.to_owned(), |source, line| source + "\n" + line);
        assert!(
            functions.insert(name.to_owned(), source + "\n}").is_none(),
            "{name} is defined twice"
        );
    }
    Ok(())
}
