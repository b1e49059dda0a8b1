//! Links the binary for a quick start.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=start-up.ld");
    println!("cargo::rustc-check-cfg=cfg(wraps_stack_query)");
    let setting = |name| env::var(name).unwrap_or_default();
    // Another linker, or a static build, may not take these options.
    let is_default = setting("RUSTC_LINKER").is_empty()
        && !["link", "crt-static"].iter().any(|it| setting("CARGO_ENCODED_RUSTFLAGS").contains(it));
    if !is_default || !setting("TARGET").ends_with("-linux-gnu") {
        return;
    }
    // See `sys/main_stack.rs`.
    println!("cargo::rustc-cfg=wraps_stack_query");
    println!("cargo::rustc-link-arg-bins=-Wl,--wrap=pthread_getattr_np");
    if setting("PROFILE") == "release" {
        // At a fixed address, the loader need not write to every page of the static tables.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder inside, there is one shared library fewer to load.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        println!("cargo::rustc-link-arg-bins=-T{}/start-up.ld", setting("CARGO_MANIFEST_DIR"));
    }
}
