//! Measures how much longer scripts take with a client of the inspector attached. docs/tools.md has the figures.
//!
//! `cargo run --release -p cairn-bench --features inspector --bin attached -- FILE…`

#![forbid(unsafe_code)]

use anyhow::{Result, ensure};
use cairn::Engine;
use cairn_host::Host;
use cairn_host::inspector::Inspector;
use clap::Parser;
use serde_json::json;
use std::sync::mpsc;
use std::time::Duration;

#[derive(Parser)]
struct Options {
    /// The fastest of this many runs counts
    #[arg(long, default_value_t = 3)]
    runs: u32,
    /// Scripts that need no global but `print`, `console` and timers. Their output is dropped
    files: Vec<String>,
}

/// How long this thread has run. Other programs disturb that less than they do the clock.
fn processor_time() -> Result<Duration> {
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat")?;
    Ok(Duration::from_nanos(statistics.split(' ').next().unwrap_or_default().parse()?))
}

fn time(source: &str, is_attached: bool) -> Result<Duration> {
    let mut engine = Host::new().console(|_, _: &str| {}).timers().build(Engine::builder())?;
    engine.eval::<()>("function print() {}")?;
    let (sender, failures) = mpsc::channel();
    let mut connection = None;
    if is_attached {
        let client = Inspector::attach(&mut engine)?.connect(move |message: &str| {
            if message.starts_with(r#"{"id":1,"error""#) {
                drop(sender.send(message.to_owned()));
            }
        });
        // As DevTools starts, and then with uncaught errors to stop at and a breakpoint that is never reached.
        for (method, params) in [
            ("Runtime.enable", json!({})),
            ("Debugger.enable", json!({})),
            ("Debugger.setAsyncCallStackDepth", json!({ "maxDepth": 32 })),
            ("Debugger.setPauseOnExceptions", json!({ "state": "uncaught" })),
            // Nothing would resume it, should a script reject a promise and handle that only later.
            ("Debugger.setSkipAllPauses", json!({ "skip": true })),
            ("Debugger.setBreakpointByUrl", json!({ "url": "main.js", "lineNumber": 1 })),
        ] {
            client.receive(&json!({ "id": 1, "method": method, "params": params }).to_string());
        }
        connection = Some(client);
    }
    let (source, start) = (format!("if (!globalThis)\nprint(); {source}"), processor_time()?);
    let script = engine.compile("main.js", &source)?;
    engine.run::<()>(&script)?;
    let elapsed = processor_time()? - start;
    drop(connection);
    let failures = Vec::from_iter(failures.try_iter());
    ensure!(failures.is_empty(), "the inspector has refused a request: {failures:?}");
    Ok(elapsed)
}

fn main() -> Result<()> {
    let options = Options::parse();
    for file in &options.files {
        let source = std::fs::read_to_string(file)?;
        let [mut alone, mut attached] = [Duration::MAX; 2];
        for _ in 0..options.runs {
            alone = alone.min(time(&source, false)?);
            attached = attached.min(time(&source, true)?);
        }
        let ratio = attached.div_duration_f64(alone);
        println!("{ratio:.2}  {alone:>8.0?} alone  {attached:>8.0?} attached  {file}");
    }
    Ok(())
}
