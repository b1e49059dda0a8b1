//! Runs a program on an engine, checks its output, and reads what the kernel accounted to it.

use std::{
    fs::{self, File},
    io::Read,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::Stdio,
};

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, Signal, getgid, getrlimit, setrlimit};
use wait4::Wait4;

use crate::{
    cache::Cache,
    engine::Engine,
    results::{Cost, Outcome},
    suite::{Program, Suite},
};

/// One start-up is too short to time, so a run of it is the median of this many.
const START_UPS: usize = 101;

/// Sets the limit that each process started from now on inherits.
pub fn limit_cpu_time(seconds: u64) -> Result<()> {
    let limit = Rlimit { current: Some(seconds), ..getrlimit(Resource::Cpu) };
    setrlimit(Resource::Cpu, limit).context("cannot limit CPU time")
}

pub fn best_of(runs: u32, engine: &Engine, program: &Program, cache: &Cache) -> Result<Outcome> {
    let samples = if program.suite == Suite::StartUp { START_UPS } else { 1 };
    let by_time = |a: &Cost, b: &Cost| a.seconds.total_cmp(&b.seconds);
    let mut medians = Vec::new();
    for _ in 0..runs {
        let mut costs = Vec::new();
        for _ in 0..samples {
            match once(engine, program, cache)? {
                Outcome::Passed(cost) => costs.push(cost),
                failure => return Ok(failure),
            }
        }
        costs.sort_by(by_time);
        medians.push(costs[samples / 2]);
    }
    medians.into_iter().min_by(by_time).map(Outcome::Passed).context("nothing was run")
}

fn once(engine: &Engine, program: &Program, cache: &Cache) -> Result<Outcome> {
    let errors_path = cache.scratch("err");
    let (mut reader, writer) = std::io::pipe()?;
    // Naming a group makes `spawn` fork. Otherwise the child would start in this process's address
    // space, and Linux would count this process's peak memory as the child's.
    let mut child = engine
        .command(program.script.as_deref())
        .gid(getgid().as_raw())
        .stdin(Stdio::null())
        .stdout(writer)
        .stderr(File::create(&errors_path)?)
        .spawn()?;
    let mut output = Vec::new();
    reader.read_to_end(&mut output)?;
    let wait4::ResUse { status, rusage } = child.wait4()?;
    let errors = fs::read(&errors_path)?;
    fs::remove_file(errors_path)?;

    let (output, errors) = (String::from_utf8_lossy(&output), String::from_utf8_lossy(&errors));
    Ok(if status.signal() == Some(Signal::XCPU.as_raw()) {
        Outcome::Failed("over the time limit".into())
    } else if !status.success() {
        let lines = || errors.lines().chain(output.lines());
        let cause = lines().find(|line| line.contains("Error:")).or_else(|| lines().next());
        Outcome::Failed(format!("{status}: {:.160}", cause.unwrap_or("no message")))
    } else if !program.expected.admits(&output) {
        Outcome::Failed(format!("wrong output: {:.160}", output.escape_debug().to_string()))
    } else {
        let seconds = (rusage.utime + rusage.stime).as_secs_f64();
        Outcome::Passed(Cost { seconds, peak_bytes: rusage.maxrss })
    })
}
