//! Measures the resident memory that an idle engine adds to a process. docs/performance.md gives the method.

#![forbid(unsafe_code)]

use anyhow::{Context, Result};

const ENGINES: usize = 2_000;

fn resident_kilobytes() -> Result<usize> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    Ok(line.context("the kernel reports no VmRSS")?.trim_end_matches("kB").trim().parse()?)
}

fn idle_engine() -> Result<cairn::Engine> {
    let mut engine = cairn::Engine::new();
    engine.eval::<()>("Math.max(1, 2)")?;
    Ok(engine)
}

fn main() -> Result<()> {
    // The first one pays for what all engines share.
    let mut engines = vec![idle_engine()?];
    let before = resident_kilobytes()?;
    for _ in 0..ENGINES {
        engines.push(idle_engine()?);
    }
    println!("{} KB for each idle engine", (resident_kilobytes()? - before) / ENGINES);
    Ok(())
}
