//! The engines: where each comes from, and how it runs a global script.

use std::{
    ffi::OsString,
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::{Options, benches, cache::Cache, wasm};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    Cairn,
    Earlier,
    Node,
    NodeJit,
    Jsc,
    Qjs,
    QjsNg,
    CairnWasm,
    QjsWasm,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cairn => "cairn",
            Self::Earlier => "earlier",
            Self::Node => "node",
            Self::NodeJit => "node-jit",
            Self::Jsc => "jsc",
            Self::Qjs => "qjs",
            Self::QjsNg => "qjs-ng",
            Self::CairnWasm => "cairn-wasm",
            Self::QjsWasm => "qjs-wasm",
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
    pub fn find(kind: Kind, options: &Options, cache: &Cache) -> Result<Self> {
        let binary = match kind {
            Kind::Cairn => {
                options.cairn.as_ref().map_or_else(build_cairn, |path| Ok(path::absolute(path)?))?
            }
            Kind::Earlier => {
                path::absolute(options.earlier.as_ref().context("name it with --earlier")?)?
            }
            Kind::Node | Kind::NodeJit | Kind::CairnWasm | Kind::QjsWasm => cache.node()?,
            Kind::Jsc => "jsc".into(),
            Kind::Qjs => cache.quickjs()?,
            Kind::QjsNg => cache.quickjs_ng()?,
        };
        let script_arguments = match kind {
            Kind::Cairn | Kind::Earlier => Vec::new(),
            Kind::Node | Kind::NodeJit => vec![cache.node_loader()?.into()],
            Kind::Jsc => vec!["-e".into(), "var console = { log: print };".into()],
            // Their timers are in `os`, which `--std` makes global.
            Kind::Qjs | Kind::QjsNg => vec!["--std".into(), "--script".into()],
            Kind::CairnWasm => wasm::cairn_arguments()?,
            Kind::QjsWasm => wasm::quickjs_arguments(cache)?,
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
            Kind::Cairn | Kind::Earlier | Kind::NodeJit | Kind::Qjs | Kind::QjsNg => None,
            Kind::CairnWasm | Kind::QjsWasm => None,
        });
        match script {
            Some(script) => command.args(&self.script_arguments).arg(script),
            None if matches!(self.kind, Kind::CairnWasm | Kind::QjsWasm) => {
                command.args(&self.script_arguments).args(["-e", "1 + 1"])
            }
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
        Kind::CairnWasm => return env!("CARGO_PKG_VERSION").into(),
        Kind::QjsWasm => return wasm::QUICKJS_VERSION.into(),
        // Builds between two releases share a version number, so the file's name tells more.
        Kind::Earlier => return binary.file_name().unwrap_or_default().display().to_string(),
        Kind::Cairn | Kind::Node | Kind::NodeJit | Kind::QjsNg => (binary, &["--version"]),
    };
    let output = Command::new(program).args(arguments).output();
    let text = output.ok().and_then(|output| String::from_utf8(output.stdout).ok());
    let last_word = text.as_deref().and_then(|text| text.lines().next()?.rsplit(' ').next());
    last_word.map_or("(unknown version)", |word| word.trim_start_matches('v')).into()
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
