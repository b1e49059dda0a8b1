//! Splits the self-hosted JavaScript by function, lists those in the enum `Helper`, and chooses how handlers are dispatched.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    note_bare_wasm();
    choose_dispatch();
    let mut functions = BTreeMap::new();
    for folder in ["src/builtins", "src/module"] {
        println!("cargo::rerun-if-changed={folder}");
        collect(Path::new(folder), &mut functions)?;
    }
    let (mut variants, mut entries, mut text) = (String::new(), String::new(), String::new());
    for (name, source) in &functions {
        let (variant, start) = (name[..1].to_uppercase() + &name[1..], text.len());
        let at = start + source.find('(').expect("it has parameters") - name.len();
        text += source;
        let (name, source) = (at..at + name.len(), start..text.len());
        let _ = writeln!(variants, "{variant},");
        let _ = writeln!(
            entries,
            "Hosted {{ name: {name:?}, source: {source:?}, helper: Helper::{variant} }},"
        );
    }
    let (count, folder) =
        (functions.len(), PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")));
    let helper = format!(
        "/// A self-hosted function, by its name with a capital. Its number is its place in `Hosted::ALL`.
        #[derive(Clone, Copy)]
        #[allow(dead_code, reason = \"some are named only by other self-hosted code\")]
        #[allow(clippy::enum_variant_names, reason = \"the functions give the names\")]
        pub enum Helper {{ {variants} }}
        static HOSTED_TEXT: &str = {text:?};
        static HOSTED: [Hosted; {count}] = [{entries}];"
    );
    fs::write(folder.join("helper.rs"), helper)
}

/// `bare_wasm` is WebAssembly without an operating system.
fn note_bare_wasm() {
    println!("cargo::rustc-check-cfg=cfg(bare_wasm)");
    let is = |name, value| env::var(name).is_ok_and(|it| it == value);
    if is("CARGO_CFG_TARGET_FAMILY", "wasm") && is("CARGO_CFG_TARGET_OS", "unknown") {
        println!("cargo::rustc-cfg=bare_wasm");
    }
}

/// Sibling calls are to be expected only from an optimised build for a target that has been checked.
fn choose_dispatch() {
    let variable = |name| env::var(name).unwrap_or_default();
    println!("cargo::rustc-check-cfg=cfg(threaded, cairn_small)");
    if matches!(&*variable("OPT_LEVEL"), "2" | "3" | "s" | "z")
        && matches!(&*variable("CARGO_CFG_TARGET_ARCH"), "x86_64" | "aarch64")
        && env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none()
    {
        println!("cargo::rustc-cfg=threaded");
    }
    // Without optimisation, the one function with every handler in it would have too many locals.
    println!("cargo::rustc-check-cfg=cfg(switched)");
    if variable("CARGO_CFG_TARGET_FAMILY") == "wasm" && variable("OPT_LEVEL") != "0" {
        println!("cargo::rustc-cfg=switched");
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
