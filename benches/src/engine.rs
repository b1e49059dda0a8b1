//! The engines: where each comes from, and how it runs a global script without a JIT.

use std::{
    ffi::OsString,
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::{benches, cache::Cache};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    Cairn,
    Node,
    Jsc,
    Qjs,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cairn => "cairn",
            Self::Node => "node",
            Self::Jsc => "jsc",
            Self::Qjs => "qjs",
        }
    }
}

pub struct Engine {
    pub kind: Kind,
    pub version: String,
    binary: PathBuf,
    /// What goes before a script's path.
    script_arguments: Vec<OsString>,
}

impl Engine {
    pub fn find(kind: Kind, cairn: Option<&Path>, cache: &Cache) -> Result<Self> {
        let binary = match kind {
            Kind::Cairn => cairn.map_or_else(build_cairn, |path| Ok(path::absolute(path)?))?,
            Kind::Qjs => cache.quickjs()?,
            Kind::Node | Kind::Jsc => kind.name().into(),
        };
        let script_arguments = match kind {
            Kind::Cairn => Vec::new(),
            Kind::Node => vec![cache.node_loader()?.into()],
            Kind::Jsc => vec!["-e".into(), "var console = { log: print };".into()],
            Kind::Qjs => vec!["--script".into()],
        };
        let engine = Self { kind, version: version(kind, &binary), binary, script_arguments };
        // Only a failure to start counts here: any other is a result, and shows in the table.
        let started = engine.command(None).output();
        started.with_context(|| format!("cannot run {}", engine.binary.display()))?;
        Ok(engine)
    }

    /// The command that runs a script or, without one, evaluates `1 + 1`.
    pub fn command(&self, script: Option<&Path>) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("TZ", "UTC").args(match self.kind {
            Kind::Node => Some("--jitless"),
            Kind::Jsc => Some("--useJIT=false"),
            Kind::Cairn | Kind::Qjs => None,
        });
        match script {
            Some(script) => command.args(&self.script_arguments).arg(script),
            None => command.args(["-e", "1 + 1"]),
        };
        command
    }
}

fn version(kind: Kind, binary: &Path) -> String {
    // `jsc` cannot tell its own version, and `qjs` tells it only in its help, which exits with 1.
    let (program, arguments): (&Path, &[&str]) = match kind {
        Kind::Jsc => (
            Path::new("dpkg-query"),
            &["--show", "--showformat=${Version}", "libjavascriptcoregtk-4.0-bin"],
        ),
        Kind::Qjs => (binary, &["--help"]),
        Kind::Cairn | Kind::Node => (binary, &["--version"]),
    };
    let output = Command::new(program).args(arguments).output();
    let text = output.ok().and_then(|output| String::from_utf8(output.stdout).ok());
    let last_word = text.as_deref().and_then(|text| text.lines().next()?.rsplit(' ').next());
    last_word.unwrap_or("(unknown version)").into()
}

fn build_cairn() -> Result<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "cairn-js-cli"])
        .arg("--message-format=json-render-diagnostics")
        .current_dir(benches())
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "cannot build cairn");
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<serde_json::Value>()
        .map_while(Result::ok)
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("the build made no binary")
}
