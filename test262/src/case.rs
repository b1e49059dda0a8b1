//! Running one test, as the suite's INTERPRETING.md says.

use crate::agents::Agents;
use crate::host;
use crate::system::{self, FileLoader, Instant};
use anyhow::{Context as _, Result, anyhow, bail, ensure};
use cairn::{Context, Engine, Error, Object, Progress, Promise, Script, unstable};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use test262_harness::{Description, Flag, Phase};

/// The proposals that cairn leaves out.
const SKIPPED_FEATURES: &[&str] = &[
    "await-dictionary",
    "decorators",
    "error-stack-accessor",
    "export-defer",
    "immutable-arraybuffer",
    "import-bytes",
    "import-defer",
    "import-text",
    "Iterator.prototype.join",
    "nonextensible-applies-to-private",
    "ShadowRealm",
    "source-phase-imports",
    "source-phase-imports-module-source",
];

#[derive(Serialize, Deserialize)]
#[serde(tag = "result", content = "reason", rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed(String),
    /// For the feature named.
    Skipped(String),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Settings {
    pub timeout: Duration,
    /// The fuel after which a test first moves to a new engine.
    pub checkpoint: Option<NonZeroU64>,
}

pub struct Suite {
    folder: PathBuf,
    settings: Settings,
    /// The harness files that have been compiled.
    includes: HashMap<String, Script>,
}

struct Test {
    path: String,
    source: String,
    description: Description,
    deadline: Instant,
}

impl Test {
    fn has(&self, flag: Flag) -> bool {
        self.description.flags.contains(&flag)
    }

    /// What goes before its source in each run.
    fn prologues(&self) -> &'static [&'static str] {
        const STRICT: &str = "\"use strict\";\n";
        if self.has(Flag::OnlyStrict) {
            &[STRICT]
        } else if self.has(Flag::NoStrict) || self.has(Flag::Module) || self.has(Flag::Raw) {
            &[""]
        } else {
            &["", STRICT]
        }
    }

    fn includes(&self) -> impl Iterator<Item = &str> {
        let standard = ["assert.js", "sta.js"]
            .into_iter()
            .chain(self.has(Flag::Async).then_some("doneprintHandle.js"));
        standard
            .chain(self.description.includes.iter().map(String::as_str))
            .filter(|_| !self.has(Flag::Raw))
    }

    fn evaluate(&self, cx: &mut Context, prologue: &str) -> Result<(), (Phase, Error)> {
        let source = format!("{prologue}{}", self.source);
        let during = |phase| move |error| (phase, error);
        let mut evaluation = None;
        if self.has(Flag::Module) {
            let module = cx.compile_module(&self.path, &source).map_err(during(Phase::Parse))?;
            cx.namespace(&module).map_err(during(Phase::Resolution))?;
            evaluation = Some(cx.run::<Promise>(&module).map_err(during(Phase::Runtime))?);
        } else {
            let script = cx.compile(&self.path, &source).map_err(during(Phase::Parse))?;
            cx.run::<()>(&script).map_err(during(Phase::Runtime))?;
        }
        evaluation.map_or(Ok(()), |promise| promise.result(cx)).map_err(during(Phase::Runtime))
    }

    /// Like `evaluate`, but it moves the test through a snapshot to a `new_engine`, each time after half as much fuel again.
    fn evaluate_with_checkpoints(
        &self,
        engine: &mut Engine,
        prologue: &str,
        mut interval: u64,
        new_engine: impl Fn() -> Result<Engine, Error>,
    ) -> Result<(), (Phase, Error)> {
        let source = format!("{prologue}{}", self.source);
        let during = |phase| move |error| (phase, error);
        let script = if self.has(Flag::Module) {
            let module =
                engine.compile_module(&self.path, &source).map_err(during(Phase::Parse))?;
            engine.namespace(&module).map(|_| module).map_err(during(Phase::Resolution))?
        } else {
            engine.compile(&self.path, &source).map_err(during(Phase::Parse))?
        };
        let mut run = || {
            engine.start(&script)?;
            loop {
                let progress = match script.is_module() {
                    true => engine.resume::<()>(interval)?,
                    false => engine.resume_without_awaiting(interval)?,
                };
                let bytes = engine.save()?;
                *engine = new_engine()?;
                // SAFETY: they have just been saved.
                #[allow(unsafe_code)]
                unsafe {
                    engine.restore(&bytes)?
                };
                match progress {
                    Progress::Done(()) => return Ok(()),
                    Progress::Paused => interval += interval.div_ceil(2),
                    _ => return Err(Error::Pending),
                }
            }
        };
        run().map_err(during(Phase::Runtime))
    }

    fn await_completion(&self, cx: &mut Context, printed: &Receiver<String>) -> Result<()> {
        loop {
            let lines: Vec<_> = printed.try_iter().collect();
            if let Some(reason) =
                lines.iter().find_map(|line| line.strip_prefix("Test262:AsyncTestFailure:"))
            {
                bail!("{reason}");
            } else if lines.iter().any(|line| line == "Test262:AsyncTestComplete") {
                return Ok(());
            }
            cx.set_time_limit(Some(self.deadline.saturating_duration_since(Instant::now())));
            ensure!(unstable::wait_for_async_waiter(cx)?, "it never called $DONE");
        }
    }
}

impl Suite {
    pub fn new(folder: &Path, settings: Settings) -> Suite {
        Suite { folder: folder.into(), settings, includes: HashMap::new() }
    }

    /// `name` is a path under `test/`.
    pub fn run(&mut self, name: &str) -> Outcome {
        self.try_run(name).unwrap_or_else(|error| Outcome::Failed(format!("{error:#}")))
    }

    fn try_run(&mut self, name: &str) -> Result<Outcome> {
        let path = system::canonicalize(self.folder.join("test").join(name))?;
        let source = system::read_to_string(&path)?;
        let front_matter =
            source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/"));
        let description: Description =
            serde_yaml::from_str(front_matter.context("it has no front matter")?.0)?;
        if let Some(feature) =
            description.features.iter().find(|feature| SKIPPED_FEATURES.contains(&feature.as_str()))
        {
            return Ok(Outcome::Skipped(feature.clone()));
        }
        if cfg!(target_family = "wasm") && source.contains("$262.agent.start") {
            return Ok(Outcome::Skipped("threads".into()));
        }
        let test = Test {
            path: path.display().to_string(),
            source,
            description,
            deadline: Instant::now() + self.settings.timeout,
        };
        for prologue in test.prologues() {
            let outcome = self.run_once(&test, prologue);
            if prologue.is_empty() { outcome? } else { outcome.context("in strict mode")? }
        }
        Ok(Outcome::Passed)
    }

    fn run_once(&mut self, test: &Test, prologue: &str) -> Result<()> {
        let (agents, (print, printed)) = (Agents::default(), mpsc::channel());
        let new_engine = || {
            let time_left = test.deadline.saturating_duration_since(Instant::now());
            let mut engine =
                Engine::builder().module_loader(FileLoader::new()).time_limit(time_left).build();
            engine.set_can_block(!test.has(Flag::CanBlockIsFalse));
            let agent = agents.controller(&mut engine)?;
            let host = host::install(&mut engine, print.clone())?;
            host.set(&mut engine, "agent", agent)?;
            // Such an object turns off some fast paths, which the other tests should take.
            if test.description.features.iter().any(|feature| feature == "IsHTMLDDA") {
                let undetectable = unstable::new_undetectable(&mut engine);
                host.set(&mut engine, "IsHTMLDDA", undetectable)?;
            }
            Ok(engine)
        };
        let mut engine = new_engine()?;
        for name in test.includes() {
            self.include(&mut engine, name).with_context(|| format!("in {name}"))?;
        }
        // A snapshot has a copy of shared memory, which other threads would no longer see.
        let outcome = match self.settings.checkpoint.filter(|_| !test.source.contains("$262.agent"))
        {
            Some(fuel) => {
                test.evaluate_with_checkpoints(&mut engine, prologue, fuel.get(), new_engine)
            }
            None => test.evaluate(&mut engine, prologue),
        };
        match (outcome, &test.description.negative) {
            (Ok(()), None) if test.has(Flag::Async) => test.await_completion(&mut engine, &printed),
            (Ok(()), None) => Ok(()),
            (Err((_, error)), None) => Err(explain(&error, &test.path)),
            (outcome, Some(negative)) => {
                let wanted = format!(
                    "expected a {} in the {:?} phase",
                    negative.kind.as_deref().unwrap_or("throw"),
                    negative.phase
                );
                let Err((phase, error)) = outcome else {
                    bail!("{wanted}, but nothing was thrown")
                };
                let is_right = phase == negative.phase
                    && constructor_name(&mut engine, &error) == negative.kind;
                ensure!(is_right, "{wanted}, but the {phase:?} phase gave {error}");
                Ok(())
            }
        }
    }

    fn include(&mut self, cx: &mut Context, name: &str) -> Result<()> {
        if !self.includes.contains_key(name) {
            let source = system::read_to_string(self.folder.join("harness").join(name))?;
            self.includes.insert(name.into(), cx.compile(name, &source)?);
        }
        Ok(cx.run(&self.includes[name])?)
    }
}

fn constructor_name(cx: &mut Context, error: &Error) -> Option<String> {
    let thrown = error.as_exception()?.value()?.as_object()?;
    thrown.get::<Object>(cx, "constructor").and_then(|constructor| constructor.get(cx, "name")).ok()
}

/// The error, with the line of the test that it came from.
fn explain(error: &Error, path: &str) -> anyhow::Error {
    let exception = error.as_exception();
    let frames = exception
        .into_iter()
        .flat_map(|exception| exception.frames())
        .filter_map(|frame| frame.location());
    match exception
        .and_then(|exception| exception.location())
        .into_iter()
        .chain(frames)
        .find(|place| place.file() == path)
    {
        Some(place) => anyhow!("{error} (line {})", place.line()),
        None => anyhow!("{error}"),
    }
}
