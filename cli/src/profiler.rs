//! `--cpu-prof`: <https://chromedevtools.github.io/devtools-protocol/tot/Profiler/#type-Profile>

use crate::inspect::count;
use crate::output::Channel;
use crate::report::Failure;
use crate::shared::Shared;
use cairn::Context;
use cairn::unstable::profile::{self, Node, Profile, Recording};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(1);
/// How many functions the summary lists.
const HOTTEST: usize = 15;
/// What time spent waiting is called.
pub const IDLE: &str = "(idle)";
pub const PARSING: &str = "(parsing)";

static SESSION: Shared<Option<(Recording, File, String)>> = Shared::new(None);

/// The file is made now, so that a bad path is known before the program runs.
pub fn start(cx: &mut Context, path: &str) -> Result<(), Failure> {
    let file = File::create(path).map_err(|error| Failure::File {
        action: "write",
        path: path.into(),
        error,
    })?;
    *SESSION.lock() = Some((profile::start(cx, INTERVAL), file, path.into()));
    Ok(())
}

/// Writes the profile, if one is being recorded. Returns false if that fails.
pub fn finish() -> bool {
    let Some((recording, mut file, path)) = SESSION.lock().take() else { return true };
    let profile = recording.profile();
    let written: io::Result<()> = file.write_all(to_json(&profile).to_string().as_bytes());
    Channel::Error.write(match &written {
        Ok(()) => summary(&profile, &path),
        Err(error) => format!("cairn: cannot write {path}: {error}\n"),
    });
    written.is_ok()
}

fn to_json(profile: &Profile) -> Value {
    let id = |index: usize| index + 1;
    let (mut children, mut hits) =
        (vec![Vec::new(); profile.nodes.len()], vec![0; profile.nodes.len()]);
    profile
        .nodes
        .iter()
        .enumerate()
        .skip(1)
        .for_each(|(index, node)| children[node.parent].push(id(index)));
    profile.samples.iter().for_each(|sample| hits[sample.0] += 1);
    let mut scripts = HashMap::new();
    let nodes = profile.nodes.iter().enumerate().map(|(index, node)| {
        let (script, url, line, column) = node.location.as_ref().map_or((0, String::new(), 0, 0), |place| {
            let number = scripts.len() + 1;
            let (number, url) = scripts.entry(place.file()).or_insert_with(|| (number, url_of(place.file())));
            (*number, url.clone(), i64::from(place.line()), i64::from(place.column()))
        });
        let frame = json!({
            "functionName": node.name, "scriptId": script.to_string(), "url": url,
            "lineNumber": line - 1, "columnNumber": column - 1,
        });
        json!({ "id": id(index), "callFrame": frame, "hitCount": hits[index], "children": children[index] })
    });
    // A viewer gives each sample the time up to the next one.
    let lengths: Vec<u64> =
        profile.samples.iter().map(|sample| sample.1.as_micros() as u64).collect();
    let deltas: Vec<u64> = [0].iter().chain(&lengths).take(lengths.len()).copied().collect();
    json!({
        "nodes": nodes.collect::<Vec<_>>(),
        "startTime": 0,
        "endTime": lengths.iter().sum::<u64>(),
        "samples": profile.samples.iter().map(|sample| id(sample.0)).collect::<Vec<_>>(),
        "timeDeltas": deltas,
    })
}

fn url_of(file: &str) -> String {
    let url = std::fs::canonicalize(file).ok().and_then(|path| url::Url::from_file_path(path).ok());
    url.map_or(file.into(), String::from)
}

fn title(node: &Node) -> String {
    let name = if node.name.is_empty() { "(anonymous)" } else { &node.name };
    node.location.as_ref().map_or(name.into(), |place| format!("{name} ({place})"))
}

/// The functions with the most time of their own. Time spent waiting is left out.
fn summary(profile: &Profile, path: &str) -> String {
    let titles: Vec<String> = profile.nodes.iter().map(title).collect();
    let samples: Vec<_> =
        profile.samples.iter().filter(|sample| titles[sample.0] != IDLE).collect();
    let mut own_times = vec![Duration::ZERO; titles.len()];
    samples.iter().for_each(|&&(node, time)| own_times[node] += time);

    let mut functions = HashMap::<&str, Duration>::new();
    titles
        .iter()
        .zip(&own_times)
        .for_each(|(title, &time)| *functions.entry(title).or_default() += time);
    let mut functions: Vec<_> =
        functions.into_iter().filter(|function| !function.1.is_zero()).collect();
    functions.sort_by_key(|&(title, time)| (std::cmp::Reverse(time), title));

    let whole: Duration = own_times.iter().sum();
    let percent = |time: Duration| 100.0 * time.div_duration_f64(whole);
    let mut text =
        format!("cairn: {} over {whole:.1?}, written to {path}\n", count(samples.len(), "sample"));
    text += "   self   total  function\n";
    for (title, own) in functions.into_iter().take(HOTTEST) {
        // A recursive function's time counts once.
        let (mut is_within, mut total) = (vec![false; titles.len()], Duration::ZERO);
        for (index, node) in profile.nodes.iter().enumerate() {
            is_within[index] = is_within[node.parent] || titles[index] == title;
            total += if is_within[index] { own_times[index] } else { Duration::ZERO };
        }
        text += &format!("{:6.1}% {:6.1}%  {title}\n", percent(own), percent(total));
    }
    text
}
