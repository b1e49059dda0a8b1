//! Times a script with some of the engine's caches turned off, to measure what they gain.
//!
//! `cargo run --release -p cairn-bench --features hooks --bin uncached -- --no-call-caches FILE`

#![forbid(unsafe_code)]

use anyhow::Result;
use clap::Parser;
use std::time::Instant;

#[derive(Parser)]
struct Options {
    #[arg(long)]
    no_property_caches: bool,
    #[arg(long)]
    no_call_caches: bool,
    /// A script that needs no global but `print` and `console.log`, whose output is dropped
    file: String,
}

fn main() -> Result<()> {
    let (options, mut engine) = (Options::parse(), cairn::Engine::new());
    cairn::unstable::set_caches(&mut engine, !options.no_property_caches, !options.no_call_caches);
    engine.eval::<()>("function print() {} var console = { log: print };")?;
    let (source, started) = (std::fs::read_to_string(&options.file)?, Instant::now());
    engine.eval::<()>(&source)?;
    println!("{:.3?}", started.elapsed());
    Ok(())
}
