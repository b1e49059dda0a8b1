//! The suites, and finding their programs.

use std::{
    fmt, fs, mem,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::{Options, assemble, benches, cache::Cache};

const START_UP: &str = "one-plus-one";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Suite {
    Octane,
    Calls,
    Libraries,
    Bundles,
    HeldOut,
    Operations,
    Intl,
    StartUp,
    Loading,
    Minified,
    Pauses,
    Shrinking,
    Scale,
    Cliffs,
}

/// What a suite finds out about its programs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// The CPU time and peak memory of a fixed amount of work.
    Speed,
    /// The longest gap that the script saw in its own running, and peak memory.
    Pause,
    /// Resident memory a second after the script says that it has dropped its data.
    Shrinking,
    /// Whether it passes. The script may size its work by its own timings, so no ratio is taken.
    Passing,
}

impl Suite {
    pub fn measure(self) -> Measure {
        match self {
            Self::Pauses => Measure::Pause,
            Self::Shrinking => Measure::Shrinking,
            Self::Scale | Self::Cliffs => Measure::Passing,
            _ => Measure::Speed,
        }
    }

    /// In seconds of CPU time. An engine that has a cliff may never finish its script.
    pub fn default_limit(self) -> u64 {
        if self == Self::Cliffs { 3 } else { 60 }
    }

    /// Whether its scripts pass by printing `ok` last. Others must print their `.out` file.
    fn checks_itself(self) -> bool {
        matches!(self, Self::Pauses | Self::Shrinking | Self::Scale)
    }
}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

pub struct Program {
    pub suite: Suite,
    pub name: String,
    /// Start-up has none.
    pub script: Option<PathBuf>,
    /// Tells whether two runs measured the same script.
    pub checksum: u32,
    pub expected: Expected,
}

impl Program {
    fn start_up() -> Self {
        let expected = Expected::Output(String::new());
        Self { suite: Suite::StartUp, name: START_UP.into(), script: None, checksum: 0, expected }
    }

    fn from_script(suite: Suite, name: String, script: PathBuf) -> Result<Self> {
        let expected = if suite.checks_itself() {
            Expected::LastLine("ok")
        } else {
            let path = script.with_extension("out");
            let output = fs::read_to_string(&path);
            Expected::Output(output.with_context(|| format!("cannot read {}", path.display()))?)
        };
        let checksum = assemble::checksum(&script)?;
        Ok(Self { suite, name, script: Some(script), checksum, expected })
    }
}

pub enum Expected {
    Output(String),
    LastLine(&'static str),
}

impl Expected {
    pub fn admits(&self, output: &str) -> bool {
        match self {
            Self::Output(expected) => output == expected,
            Self::LastLine(expected) => output.lines().next_back() == Some(expected),
        }
    }
}

/// The programs that the options select, ready to run.
pub fn programs(options: &Options, cache: &Cache) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for &suite in Suite::value_variants().iter().filter(|&&suite| options.selects_suite(suite)) {
        let assembled = cache.root.join(format!("programs/{suite}"));
        let is_supplied = matches!(suite, Suite::Scale | Suite::Cliffs);
        let directory = match (suite, &options.scale, &options.cliffs) {
            (Suite::StartUp, ..) => {
                programs.extend(options.selects(suite, START_UP).then(Program::start_up));
                continue;
            }
            (Suite::Scale, Some(directory), _) | (Suite::Cliffs, _, Some(directory)) => {
                directory.clone()
            }
            _ if is_supplied => {
                if options.filters.is_empty() {
                    eprintln!("skipping {suite}: name its scripts with --{suite}");
                }
                continue;
            }
            _ if options.assembled => assembled.clone(),
            _ => benches().join(format!("programs/{suite}")),
        };
        for (name, mut script) in scripts_in(&directory)? {
            if !options.selects(suite, &name) {
                continue;
            }
            if !is_supplied && !options.assembled {
                let source = mem::replace(&mut script, assembled.join(format!("{name}.js")));
                let assemble = match suite {
                    Suite::Bundles => assemble::bundled,
                    _ if suite.checks_itself() => assemble::self_checking,
                    _ => assemble::with_output,
                };
                assemble(&source, &script, cache)
                    .with_context(|| format!("cannot assemble {suite}/{name}"))?;
            }
            programs.push(Program::from_script(suite, name, script)?);
        }
    }
    ensure!(!programs.is_empty(), "no program is selected");
    Ok(programs)
}

/// Names and paths, in order.
fn scripts_in(directory: &Path) -> Result<Vec<(String, PathBuf)>> {
    let entries =
        fs::read_dir(directory).with_context(|| format!("cannot read {}", directory.display()))?;
    let mut scripts = Vec::new();
    for entry in entries {
        let path = entry?.path();
        scripts.extend(script_name(&path).map(|name| (name, path)));
    }
    scripts.sort();
    Ok(scripts)
}

fn script_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_str()?.strip_suffix(".js")?.into())
}
