//! Measures cairn against other JavaScript interpreters. docs/performance.md gives the method.

#![forbid(unsafe_code)]

mod assemble;
mod cache;
mod chart;
mod engine;
mod measure;
mod results;
mod suite;
mod table;
mod wasm;

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};

use crate::{
    cache::Cache,
    engine::{Engine, Kind},
    results::{Column, Outcome, Row, Run},
    suite::{Program, Suite},
};

/// Measures cairn against other JavaScript interpreters, by whole-process CPU time and peak memory.
#[derive(Parser)]
struct Options {
    /// Run only the programs whose SUITE/NAME contains one of these
    #[arg(value_name = "PROGRAM")]
    filters: Vec<String>,
    /// Run only these suites
    #[arg(short, long, value_delimiter = ',')]
    suite: Vec<Suite>,
    /// Run only these engines
    #[arg(short, long, value_delimiter = ',')]
    engine: Vec<Kind>,
    /// Measure this binary instead of building one
    #[arg(long, value_name = "PATH")]
    cairn: Option<PathBuf>,
    /// Measure this earlier build of cairn too, as a peer
    #[arg(long, value_name = "PATH")]
    earlier: Option<PathBuf>,
    /// Where peers, inputs and assembled programs are kept [default: target/bench]
    #[arg(long, value_name = "DIR", env = "CAIRN_BENCH_CACHE")]
    cache: Option<PathBuf>,
    /// Run the programs already assembled in the cache, as they are
    #[arg(long)]
    assembled: bool,
    /// The scripts of the scale suite
    #[arg(long, value_name = "DIR")]
    scale: Option<PathBuf>,
    /// The scripts of the cliffs suite, each with a .out file of what it should print
    #[arg(long, value_name = "DIR")]
    cliffs: Option<PathBuf>,
    /// Run each program this many times, and keep the fastest
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Stop a program after this much CPU time [default: 60, and 3 for cliffs]
    #[arg(long, value_name = "SECONDS")]
    limit: Option<u64>,
    /// Run cairn alone, and take the peers' figures from a saved run
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Save the run as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Draw the run's geometric means as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Print a saved run instead of measuring
    #[arg(long, value_name = "FILE", group = "instead")]
    show: Option<PathBuf>,
    /// Compare cairn in two saved runs instead of measuring
    #[arg(long, num_args = 2, value_names = ["BEFORE", "AFTER"], group = "instead")]
    compare: Option<Vec<PathBuf>>,
    /// Assemble the programs and print their paths instead of measuring
    #[arg(long, group = "instead")]
    prepare: bool,
}

impl Options {
    fn selects_suite(&self, suite: Suite) -> bool {
        self.suite.is_empty() || self.suite.contains(&suite)
    }

    fn selects(&self, suite: Suite, name: &str) -> bool {
        let id = format!("{suite}/{name}");
        self.selects_suite(suite)
            && (self.filters.is_empty() || self.filters.iter().any(|filter| id.contains(filter)))
    }

    fn engines(&self) -> impl Iterator<Item = Kind> {
        Kind::value_variants().iter().copied().filter(|kind| match self.engine[..] {
            [] if *kind == Kind::Earlier => self.earlier.is_some(),
            [] if matches!(kind, Kind::CairnWasm | Kind::QjsWasm) => false,
            [] => self.against.is_none() || *kind == Kind::Cairn,
            _ => self.engine.contains(kind),
        })
    }
}

/// The directory of this package.
fn benches() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let mut run = if let Some(path) = &options.show {
        Run::load(path)?
    } else if let Some([before, after]) = options.compare.as_deref() {
        Run::comparison(Run::load(before)?, Run::load(after)?)?
    } else {
        let default_cache = || benches().with_file_name("target").join("bench");
        let cache = Cache::open(&options.cache.clone().unwrap_or_else(default_cache))?;
        let programs = suite::programs(&options, &cache)?;
        if options.prepare {
            let scripts = programs.iter().filter_map(|program| program.script.as_ref());
            scripts.for_each(|script| println!("{}", script.display()));
            return Ok(ExitCode::SUCCESS);
        }
        let saved = options.against.as_deref().map(Run::load).transpose()?;
        let mut run = measure_all(&options, &cache, &programs)?;
        saved.into_iter().for_each(|saved| run.adopt_peers(&saved));
        run
    };
    run.rows.retain(|row| options.selects(row.suite, &row.name));

    print!("{}", table::markdown(&run));
    if let Some(path) = &options.save {
        write(path, serde_json::to_string_pretty(&run)?)?;
    }
    if let Some(path) = &options.chart {
        write(path, chart::svg(&run))?;
    }
    let cairn_failed =
        |row: &Row| matches!(row.outcomes.get(Kind::Cairn.name()), Some(Outcome::Failed(_)));
    Ok(ExitCode::from(u8::from(run.rows.iter().any(cairn_failed))))
}

fn write(path: &Path, text: String) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

fn measure_all(options: &Options, cache: &Cache, programs: &[Program]) -> Result<Run> {
    let mut engines = Vec::new();
    for kind in options.engines() {
        match Engine::find(kind, options, cache) {
            Ok(engine) => engines.push(engine),
            Err(error) if kind == Kind::Cairn => return Err(error),
            Err(error) => eprintln!("skipping {}: {error:#}", kind.name()),
        }
    }
    ensure!(!engines.is_empty(), "no engine is available");

    let column = |engine: &Engine| Column {
        name: engine.kind.name().into(),
        version: engine.version.clone(),
    };
    let mut run = Run { engines: engines.iter().map(column).collect(), rows: Vec::new() };
    for program in programs {
        let mut row = Row::new(program.suite, &program.name, program.checksum);
        eprint!("{:28}", format!("{}/{}", program.suite, program.name));
        let limit = options.limit.unwrap_or(program.suite.default_limit());
        let outcomes = measure::in_turns(&engines, program, options.runs, limit, cache)?;
        for (engine, outcome) in engines.iter().zip(outcomes) {
            eprint!("  {} {:>8}", engine.kind.name(), table::time_cell(&outcome));
            row.outcomes.insert(engine.kind.name().into(), outcome);
        }
        eprintln!();
        run.rows.push(row);
    }
    Ok(run)
}
