//! Links the release binary for a quick start, as far as the linker and the C library allow.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native = setting("TARGET") == setting("HOST");
    if setting("PROFILE") != "release" || !is_native || !setting("TARGET").ends_with("-linux-gnu") {
        return;
    }
    // The loader reads a few kilobytes of relocations, and not half a megabyte.
    let packing = "-Wl,-z,pack-relative-relocs";
    if works(&format!("-Clink-args={packing} -Wl,--fatal-warnings")) {
        println!("cargo::rustc-link-arg-bins={packing}");
    }
    // The system maps code 64 KB at a time, so a run touches far less if the functions that it calls are together.
    println!("cargo::rerun-if-changed=order.ld");
    let order = format!("-T{}/order.ld", setting("CARGO_MANIFEST_DIR"));
    if works(&format!("-Clink-arg={order}")) {
        println!("cargo::rustc-link-arg-bins={order}");
    }
    // With the unwinder inside, there is one shared library fewer to load.
    let unwinder = "static:-bundle=gcc_eh";
    if works(&format!("-l{unwinder}")) {
        println!("cargo::rustc-link-lib={unwinder}");
    }
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Whether an empty program links and runs with this flag, beside those that the build was given.
fn works(flag: &str) -> bool {
    let program = Path::new(&setting("OUT_DIR")).join("probe");
    let source = program.with_extension("rs");
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.arg(flag).arg(&source).arg("-o").arg(&program);
    let succeeds = |command: &mut Command| command.output().is_ok_and(|it| it.status.success());
    fs::write(&source, "fn main() {}").is_ok()
        && succeeds(&mut rustc)
        && succeeds(&mut Command::new(&program))
}
