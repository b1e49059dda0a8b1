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
    HeldOut,
    Intl,
    Scale,
    StartUp,
    Loading,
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
        let expected = if suite == Suite::Scale {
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
        let directory = match (suite, &options.scale) {
            (Suite::StartUp, _) => {
                programs.extend(options.selects(suite, START_UP).then(Program::start_up));
                continue;
            }
            (Suite::Scale, Some(directory)) => directory.clone(),
            (Suite::Scale, None) if !assembled.exists() => {
                if options.filters.is_empty() {
                    eprintln!("skipping scale: name its scripts with --scale");
                }
                continue;
            }
            _ if suite == Suite::Scale || options.assembled => assembled.clone(),
            _ => benches().join(format!("programs/{suite}")),
        };
        for (name, mut script) in scripts_in(&directory)? {
            if !options.selects(suite, &name) {
                continue;
            }
            if suite != Suite::Scale && !options.assembled {
                let source = mem::replace(&mut script, assembled.join(format!("{name}.js")));
                assemble::program(&source, &script, cache)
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
