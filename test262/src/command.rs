//! The command line.

use crate::{case, pool, report};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use walkdir::WalkDir;

/// The revision of the suite that the list of expected failures is for.
const REVISION: &str = "be13516fb6441b950ba8a3df97eb34062c186972";

/// Runs test262 on cairn. It fails if a test does that is not listed as expected to, or if a listed one passes.
#[derive(Parser)]
struct Options {
    /// A checkout of test262. Without it, the command that fetches one is printed
    path: Option<PathBuf>,

    /// Run only the tests whose path contains one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,

    /// Leave out the tests whose path contains this
    #[arg(long, value_name = "TEXT")]
    exclude: Vec<String>,

    /// Print why each test fails, expected or not
    #[arg(short, long)]
    verbose: bool,

    /// Run only every Nth test
    #[arg(long, value_name = "N", default_value = "1")]
    sample: std::num::NonZeroUsize,

    /// How many tests run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,

    /// The time that one test may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u32,

    /// Move each test to a new engine through a snapshot after this much fuel, and again at growing intervals
    #[arg(long, value_name = "FUEL")]
    checkpoint: Option<std::num::NonZeroU64>,

    /// Run the tests under node, on this build of the runner for wasm32-unknown-unknown
    #[arg(long, value_name = "FILE")]
    wasm: Option<PathBuf>,

    /// Write each test's result to FILE
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,

    /// Use this list of expected failures instead of the project's
    #[arg(long, value_name = "FILE")]
    expected_failures: Option<PathBuf>,

    /// Run the tests that standard input names, for another process.
    #[arg(long, hide = true)]
    worker: bool,
}

pub fn run() -> Result<ExitCode> {
    let options = Options::parse();
    let Some(suite) = &options.path else {
        println!("Fetch the suite with this command, then give its folder as PATH:\n");
        println!("git init test262-suite && git -C test262-suite fetch --depth 1 \\");
        println!(
            "  https://github.com/tc39/test262 {REVISION} && git -C test262-suite checkout FETCH_HEAD"
        );
        return Ok(ExitCode::FAILURE);
    };
    let timeout = Duration::from_secs(options.timeout.into());
    let settings = case::Settings { timeout, checkpoint: options.checkpoint };
    if options.worker {
        return pool::serve(case::Suite::new(suite, settings)).map(|()| ExitCode::SUCCESS);
    }
    let expected = report::expected_failures(options.expected_failures.as_deref())?;
    let mut tests = find_tests(suite, &options.filters)?;
    tests.retain(|path| !options.exclude.iter().any(|text| path.contains(text)));
    let tests: Vec<_> = tests.into_iter().step_by(options.sample.get()).collect();
    ensure!(!tests.is_empty(), "no test matches");
    let jobs = options.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
    let results = pool::run(suite, &tests, jobs.get(), settings, options.wasm.as_deref())?;
    if let Some(path) = &options.json {
        let json = serde_json::to_string_pretty(&results)?;
        std::fs::write(path, json).with_context(|| format!("cannot write {}", path.display()))?;
    }
    let as_expected = report::print(&results, &expected, options.verbose);
    Ok(if as_expected { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Their paths under `test/`, in order. `staging` is not yet part of the standard.
fn find_tests(suite: &Path, filters: &[String]) -> Result<Vec<String>> {
    let root = suite.join("test");
    ensure!(root.is_dir(), "{} is no checkout of test262: it has no test folder", suite.display());
    let is_standard = |entry: &walkdir::DirEntry| entry.file_name() != "staging";
    let mut tests = Vec::new();
    for entry in WalkDir::new(&root).into_iter().filter_entry(is_standard) {
        let entry = entry?;
        let path = entry.path().strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
        let is_wanted = filters.is_empty() || filters.iter().any(|filter| path.contains(filter));
        if is_wanted && path.ends_with(".js") && !path.contains("_FIXTURE") {
            tests.push(path);
        }
    }
    tests.sort_unstable();
    Ok(tests)
}
