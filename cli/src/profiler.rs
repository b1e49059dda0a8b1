//! `--cpu-prof`.

use crate::output::Channel;
use crate::report::Failure;
use crate::source;
use cairn::{Context, Location, debug};
use cairn_host::shell::Shared;
use cairn_host::shell::count;
use cairn_host::shell::debugging::profile::{Function, Profile};
use cairn_host::shell::name;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

pub use cairn_host::shell::debugging::profile::IDLE;

const INTERVAL: Duration = Duration::from_millis(1);
/// How many functions the summary lists.
const HOTTEST: usize = 15;
pub const PARSING: &str = "(parsing)";

/// How a profile starts, whichever program wrote it, once its spaces are taken out.
const START: &[u8] = br#"{"nodes":[{"id":1,"callFrame":"#;

static SESSION: Shared<Option<(Profile, File, String)>> = Shared::new(None);

pub fn default_path() -> PathBuf {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    format!("CPU.{seconds}.{}.cpuprofile", std::process::id()).into()
}

/// Whether writing a profile there would lose nothing but an older profile.
pub fn may_replace(path: &Path) -> bool {
    source::file_start(path).is_none_or(|mut start| {
        start.retain(|byte| !byte.is_ascii_whitespace());
        start.starts_with(START)
    })
}

/// The file is opened now, so that a bad path is known before the program runs.
#[inline(never)]
pub fn start(cx: &mut Context, path: &Path) -> Result<(), Failure> {
    let file = match may_replace(path) {
        true => File::options().write(true).create(true).truncate(false).open(path),
        false => Err(io::Error::other("it exists, and is not a profile")),
    };
    let file = file.map_err(|error| Failure::File { action: "write", path: path.into(), error })?;
    *SESSION.lock() = Some((Profile::start(), file, path.display().to_string()));
    debug::start_sampling(cx, INTERVAL, |calls| record(|profile| profile.add_sample(&calls)));
    Ok(())
}

fn record(change: impl FnOnce(&mut Profile)) {
    if let Some((profile, ..)) = &mut *SESSION.lock() {
        change(profile);
    }
}

/// Runs `work`, which runs no script, and books its time under `label`.
pub fn aside<T>(cx: &mut Context, label: &str, work: impl FnOnce(&mut Context) -> T) -> T {
    // Only the main thread is profiled.
    if cairn_host::shell::tasks::is_worker(cx) {
        return work(cx);
    }
    let started = Instant::now();
    let result = debug::without_sampling(cx, work);
    record(|profile| profile.add_aside(label, started.elapsed()));
    result
}

/// Writes the profile, if one is being recorded. Returns false if that fails.
pub fn finish() -> bool {
    SESSION.lock().take().is_none_or(write)
}

#[inline(never)]
fn write((profile, file, path): (Profile, File, String)) -> bool {
    // A pipe or a terminal has no length to set.
    drop(file.set_len(0));
    let mut scripts = HashMap::new();
    let name_script = |place: &Location| {
        let number = scripts.len() as u32 + 1;
        let known = scripts.entry(place.file().to_owned());
        known.or_insert_with_key(|file| (number, url_of(file))).clone()
    };
    let written = profile.write_json(BufWriter::with_capacity(1 << 16, file), name_script);
    Channel::Error.write(match &written {
        Ok(()) => summary(&profile, &path),
        Err(error) => format!("cairn: cannot write {path}: {error}\n"),
    });
    written.is_ok()
}

fn url_of(file: &str) -> String {
    name::url(&source::module_name(file.as_ref()))
}

fn title(function: &Function) -> String {
    let name = if function.name.is_empty() { "(anonymous)" } else { &function.name };
    function.location.as_ref().map_or(name.into(), |place| format!("{name} ({place})"))
}

/// The functions with the most time of their own. Time spent waiting is left out.
fn summary(Profile { functions, nodes, samples, .. }: &Profile, path: &str) -> String {
    let is_busy = |sample: &&(usize, Duration)| functions[nodes[sample.0].function].name != IDLE;
    let samples: Vec<_> = samples.iter().filter(is_busy).collect();
    let mut own_times = vec![Duration::ZERO; functions.len()];
    samples.iter().for_each(|&&(node, time)| own_times[nodes[node].function] += time);
    let mut hottest: Vec<usize> =
        (0..functions.len()).filter(|&it| !own_times[it].is_zero()).collect();
    hottest.sort_by_key(|&function| std::cmp::Reverse(own_times[function]));

    let whole: Duration = own_times.iter().sum();
    let percent = |time: Duration| 100.0 * time.div_duration_f64(whole);
    let mut text =
        format!("cairn: {} over {whole:.1?}, written to {path}\n", count(samples.len(), "sample"));
    text += "   self   total  function\n";
    for function in hottest.into_iter().take(HOTTEST) {
        let mut is_within = vec![false; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            is_within[index] = is_within[node.parent] || node.function == function;
        }
        let total =
            samples.iter().filter(|sample| is_within[sample.0]).map(|sample| sample.1).sum();
        let (own, total) = (percent(own_times[function]), percent(total));
        text += &format!("{own:6.1}% {total:6.1}%  {}\n", title(&functions[function]));
    }
    text
}
