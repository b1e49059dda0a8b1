//! Measures snapshots beside quickjs-wasi's, and compiled scripts. docs/snapshots.md gives the method.
//!
//! Its argument is the benchmark's cache, in which `--prepare` has assembled the programs.

#[path = "../cache.rs"]
#[allow(dead_code, reason = "it needs only node and the packages")]
mod cache;

use std::{env, fs, future::pending, path::Path, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use cairn::{Engine, Function, Progress, Script, SnapshotOptions, Value};

use cache::Cache;

const PRICE: &str = include_str!("../../programs/short/price.js");

fn benches() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The least seconds that `work` takes, and its last result. Dropping the results is not timed.
fn fastest<T>(rounds: u32, mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let (mut best, mut last) = (f64::INFINITY, None);
    for _ in 0..rounds {
        drop(last);
        let start = Instant::now();
        last = Some(work()?);
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok((best, last.context("there were no rounds")?))
}

fn new_engine() -> Result<Engine> {
    let mut engine = Engine::new();
    let ask = Function::new_async(&mut engine, "ask", |_, _: Value| pending::<cairn::Result<()>>());
    engine.set_global("ask", ask)?;
    Ok(engine)
}

fn restored(bytes: &[u8], options: &SnapshotOptions) -> Result<Engine> {
    let mut engine = new_engine()?;
    // SAFETY: this program has saved them.
    unsafe { engine.restore_with(bytes, options)? };
    Ok(engine)
}

fn decoded(bytes: &[u8]) -> Result<Script> {
    // SAFETY: this program has written them.
    Ok(unsafe { Script::from_bytes(bytes)? })
}

/// `source` ends up waiting for `ask`.
fn beside_peer(cache: &Cache, name: &str, rounds: u32, source: &str) -> Result<()> {
    let mut engine = new_engine()?;
    let script = engine.compile("main.js", source)?;
    engine.start(&script)?;
    ensure!(engine.resume::<()>(u64::MAX)? == Progress::Waiting);
    let (saving, bytes) = fastest(rounds, || Ok(engine.save()?))?;
    let (restoring, mut engine) = fastest(rounds, || restored(&bytes, &SnapshotOptions::new()))?;
    ensure!(engine.pending_calls().len() == 1);

    let mut node = Command::new(cache.node()?);
    node.arg(benches().join("support/quickjs-wasi.mjs")).arg(cache.packages()?);
    let theirs = cache::output_of(node.args([&rounds.to_string(), source]))?;
    let (size, their_saving, their_restoring): (usize, f64, f64) = serde_json::from_str(&theirs)?;
    let times = [saving, their_saving, restoring, their_restoring];
    let times = times.map(|seconds| format!("{:.3} ms", seconds * 1e3)).join(" | ");
    println!("| {name} | {} | {size} | {times} |", bytes.len());
    Ok(())
}

/// Prints the time of each, and how many times as fast the second is.
fn row(name: &str, before: (f64, Engine), after: (f64, Engine)) {
    let (before, after) = (before.0 * 1e3, after.0 * 1e3);
    println!("| {name} | {before:.2} ms | {after:.2} ms | {:.1} |", before / after);
}

fn run_all(scripts: impl IntoIterator<Item = Result<Script>>) -> Result<Engine> {
    let mut engine = new_engine()?;
    engine.set_function("print", |_, ()| Ok(()))?;
    for script in scripts {
        engine.run::<()>(&script?)?;
    }
    engine.globals().delete(&mut engine, "print")?;
    Ok(engine)
}

fn loading(cache: &Cache) -> Result<()> {
    let read = |name: &str| {
        let path = cache.root.join("programs").join(name);
        fs::read_to_string(&path)
            .with_context(|| format!("--prepare has not made {}", path.display()))
    };
    let compile = |name: &str, source: &str| anyhow::Ok(Engine::new().compile(name, source)?);
    let source = read("loading/typescript.js")?;
    let bytes = compile("typescript.js", &source)?.to_bytes();
    let from_source = fastest(5, || run_all([compile("typescript.js", &source)]))?;
    row(
        "TypeScript: from source, and compiled",
        from_source,
        fastest(5, || run_all([decoded(&bytes)]))?,
    );

    let mut scripts = Vec::new();
    for (name, path) in [("zod", "zod/v3/index.cjs"), ("lodash", "lodash/lodash.js")] {
        let program = read(&format!("libraries/{name}.js"))?;
        let (library, _) = program.rsplit_once("const ROUNDS").context("it has no rounds")?;
        scripts.push(compile(name, &format!("{library}; globalThis.{name} = load('{path}')"))?);
    }
    let files = Vec::from_iter(scripts.iter().map(Script::to_bytes));
    let running = fastest(50, || run_all(files.iter().map(|bytes| decoded(bytes))))?;
    let mut engine = run_all(scripts.iter().cloned().map(Ok))?;
    let (plain, bytes) = (SnapshotOptions::new(), engine.save()?);
    row(
        "Zod and Lodash: their compiled files, and a snapshot",
        running,
        fastest(50, || restored(&bytes, &plain))?,
    );

    let shared = scripts.iter().fold(plain, SnapshotOptions::shared_script);
    let bytes = engine.save_with(&shared)?;
    let running = fastest(50, || run_all(scripts.iter().cloned().map(Ok)))?;
    row(
        "The same, with their scripts in memory",
        running,
        fastest(50, || restored(&bytes, &shared))?,
    );
    Ok(())
}

fn main() -> Result<()> {
    let default = || benches().with_file_name("target").join("bench");
    let cache = Cache::open(&env::args_os().nth(1).map_or_else(default, Into::into))?;
    println!(
        "| Engine | Bytes | quickjs-wasi | Saving | quickjs-wasi | Restoring | quickjs-wasi |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    let short = format!("const price =\n{PRICE}\nask('order').then(price)");
    beside_peer(&cache, "A short script, waiting for the host", 300, &short)?;
    for (name, count) in [("100,000 small objects", 100_000), ("1,000,000", 1_000_000)] {
        let make = "(_, id) => ({ id, name: `item ${id}`, isEven: id % 2 === 0 })";
        beside_peer(
            &cache,
            name,
            10,
            &format!("var all = Array.from({{ length: {count} }}, {make}); ask(0)"),
        )?;
    }
    println!(
        "\n| Loading | First way | Second way | Times as fast |\n| --- | ---: | ---: | ---: |"
    );
    loading(&cache)
}
