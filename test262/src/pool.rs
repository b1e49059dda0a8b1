//! Tests run in worker processes, so that a crash or a hang costs one test. A worker reads a path from each line of
//! its input, and answers with a line of JSON.

use crate::case::{Outcome, Settings, Suite};
use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, panic, thread};

/// The engine stops a slow test by itself. A worker that is silent for this much longer is killed.
const GRACE: Duration = Duration::from_secs(10);

pub fn run(
    suite: &Path,
    tests: &[String],
    jobs: usize,
    settings: Settings,
    wasm: Option<&Path>,
) -> Result<BTreeMap<String, Outcome>> {
    let (next, progress) = (AtomicUsize::new(0), ProgressBar::new(tests.len() as u64));
    let share = || {
        let (mut results, mut worker) = (Vec::new(), Worker::start(suite, settings, wasm)?);
        while let Some(test) = tests.get(next.fetch_add(1, Ordering::Relaxed)) {
            let outcome = worker.ask(test, settings.timeout + GRACE).or_else(|reason| {
                worker = Worker::start(suite, settings, wasm)?;
                anyhow::Ok(Outcome::Failed(reason))
            });
            results.push((test.clone(), outcome?));
            progress.inc(1);
        }
        anyhow::Ok(results)
    };
    let shares = thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.min(tests.len())).map(|_| scope.spawn(share)).collect();
        let join = |thread: thread::ScopedJoinHandle<_>| {
            thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        };
        threads.into_iter().map(join).collect::<Result<Vec<_>>>()
    });
    progress.finish_and_clear();
    Ok(shares?.into_iter().flatten().collect())
}

struct Worker {
    process: Child,
    answers: Receiver<String>,
}

impl Worker {
    fn native_command(suite: &Path, settings: Settings) -> Result<Command> {
        // This names the running program even after a rebuild has replaced its file.
        let program =
            if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
        let mut command = Command::new(program);
        command.args(["--worker", "--timeout", &settings.timeout.as_secs().to_string()]);
        command.args(settings.checkpoint.map(|fuel| format!("--checkpoint={fuel}")));
        command.arg("--").arg(suite);
        Ok(command)
    }

    fn wasm_command(suite: &Path, settings: Settings, wasm: &Path) -> Result<Command> {
        ensure!(wasm.is_file(), "{} is no file", wasm.display());
        let mut command = Command::new("node");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/src/wasm.mjs")).arg(wasm);
        command.arg(serde_json::to_string(&(suite.canonicalize()?, settings))?);
        Ok(command)
    }

    fn start(suite: &Path, settings: Settings, wasm: Option<&Path>) -> Result<Worker> {
        let mut command = match wasm {
            Some(wasm) => Worker::wasm_command(suite, settings, wasm)?,
            None => Worker::native_command(suite, settings)?,
        };
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().with_context(|| {
                format!("cannot start {} as a worker", command.get_program().display())
            })?;
        let output = BufReader::new(process.stdout.take().expect("it is piped"));
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Worker { process, answers })
    }

    /// After an error, the worker is of no more use.
    fn ask(&mut self, test: &str, patience: Duration) -> Result<Outcome, String> {
        let input = self.process.stdin.as_mut().expect("it is piped");
        input
            .write_all(format!("{test}\n").as_bytes())
            .map_err(|error| format!("the worker is gone: {error}"))?;
        match self.answers.recv_timeout(patience) {
            Ok(answer) => serde_json::from_str(&answer)
                .map_err(|error| format!("the worker is garbled: {error}")),
            Err(RecvTimeoutError::Timeout) => Err("it hung".into()),
            Err(RecvTimeoutError::Disconnected) => Err(format!(
                "it crashed: {}",
                self.process.wait().map_err(|error| error.to_string())?
            )),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// The worker's side.
pub fn serve(mut suite: Suite) -> Result<()> {
    let (sender, panics) = mpsc::channel();
    panic::set_hook(Box::new(move |panic| drop(sender.send(panic.to_string()))));
    for test in io::stdin().lines() {
        let outcome =
            panic::catch_unwind(panic::AssertUnwindSafe(|| test.map(|test| suite.run(&test))));
        // An agent's panic counts too.
        let outcome = match (panics.try_iter().reduce(|first, _| first), outcome) {
            (None, Ok(outcome)) => outcome?,
            (message, _) => Outcome::Failed(message.unwrap_or_default()),
        };
        println!("{}", serde_json::to_string(&outcome)?);
    }
    Ok(())
}
