//! Runs a program on an engine, checks its output, and reads what the kernel accounted to it.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    os::unix::process::{CommandExt, ExitStatusExt},
    process::Stdio,
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use rustix::process::{Pid, Resource, Rlimit, Signal, getgid, getrlimit, prlimit};
use wait4::Wait4;

use crate::{
    cache::Cache,
    engine::Engine,
    results::{Cost, Outcome},
    suite::{Measure, Program, Suite},
};

/// One start-up is too short to time, so a run of it is the median of this many.
const START_UPS: usize = 101;

/// The line that a script of the shrinking suite prints once it has dropped its data.
const DROPPED: &[u8] = b"dropped\n";
const TIME_TO_SHRINK: Duration = Duration::from_secs(1);

/// Each engine's best outcome. The engines take turns at every process, so that a noisy moment
/// touches them all alike. One that fails takes no more turns.
pub fn in_turns(
    engines: &[Engine],
    program: &Program,
    runs: u32,
    limit: u64,
    cache: &Cache,
) -> Result<Vec<Outcome>> {
    let samples = if program.suite == Suite::StartUp { START_UPS } else { 1 };
    let mut records: Vec<Result<Vec<Cost>, String>> = vec![Ok(Vec::new()); engines.len()];
    for _ in 0..runs as usize * samples {
        for (engine, record) in engines.iter().zip(&mut records) {
            let Ok(costs) = record else { continue };
            match once(engine, program, limit, cache)? {
                Outcome::Passed(cost) => costs.push(cost),
                Outcome::Failed(reason) => *record = Err(reason),
            }
        }
    }
    let by_time = |a: &Cost, b: &Cost| a.seconds.total_cmp(&b.seconds);
    let median = |run: &mut [Cost]| *run.select_nth_unstable_by(samples / 2, by_time).1;
    let outcome = |record: Result<Vec<Cost>, String>| match record {
        Ok(mut costs) => costs.chunks_mut(samples).map(median).min_by(by_time).map(Outcome::Passed),
        Err(reason) => Some(Outcome::Failed(reason)),
    };
    records.into_iter().map(outcome).collect::<Option<_>>().context("nothing was run")
}

fn once(engine: &Engine, program: &Program, limit: u64, cache: &Cache) -> Result<Outcome> {
    let measure = program.suite.measure();
    let errors_path = cache.scratch("err");
    let (reader, writer) = std::io::pipe()?;
    // Naming a group makes `spawn` fork. Otherwise the child would start in this process's address
    // space, and Linux would count this process's peak memory as the child's.
    let mut child = engine
        .command(program.script.as_deref())
        .gid(getgid().as_raw())
        .stdin(Stdio::null())
        .stdout(writer)
        .stderr(File::create(&errors_path)?)
        .spawn()?;
    let limit = Rlimit { current: Some(limit), ..getrlimit(Resource::Cpu) };
    prlimit(Some(Pid::from_child(&child)), Resource::Cpu, limit)
        .context("cannot limit CPU time")?;
    let (mut reader, mut output, mut shrunk) = (BufReader::new(reader), Vec::new(), None);
    while reader.read_until(b'\n', &mut output)? > 0 {
        if measure == Measure::Shrinking && output == DROPPED {
            thread::sleep(TIME_TO_SHRINK);
            shrunk = resident_bytes(child.id());
        }
    }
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
        let cost = Cost { seconds, bytes: rusage.maxrss };
        let cost = match measure {
            Measure::Speed | Measure::Passing => Ok(cost),
            Measure::Pause => (longest_gap(&output).map(|seconds| Cost { seconds, ..cost }))
                .ok_or("it printed no longest gap"),
            Measure::Shrinking => (shrunk.map(|bytes| Cost { bytes, ..cost }))
                .ok_or("it was not running a second after printing `dropped`"),
        };
        cost.map_or_else(|reason| Outcome::Failed(reason.into()), Outcome::Passed)
    })
}

/// In seconds, from a line such as `longest gap: 4.2 ms`.
fn longest_gap(output: &str) -> Option<f64> {
    let gap = output.lines().find_map(|line| line.strip_prefix("longest gap: "))?;
    Some(gap.strip_suffix(" ms")?.parse::<f64>().ok()? / 1000.0)
}

/// A process that has ended has none.
fn resident_bytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(kilobytes.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
}
