//! A checkpoint's file: the engine's snapshot, the compiled program if there is one, and the flags that shaped the engine.

use super::Stage;
use super::process::Changes;
use crate::options::Options;
use crate::report::Failure;
use crate::stored::{self, Destination, Kind};
use crate::{compiled, output, setup, sys};
use cairn::{Engine, Error, Object, SnapshotError};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
struct Head {
    stage: Stage,
    changes: Changes,
    arguments: Vec<OsString>,
    main: Option<(String, String)>,
    sandbox: Option<OsString>,
    conditions: Vec<String>,
    memory_limit: Option<usize>,
    stack_size: Option<usize>,
    interactive: bool,
    no_unhandled_rejection: bool,
    prints: bool,
    std: bool,
    strict: bool,
}

pub struct Checkpoint {
    path: PathBuf,
    head: Head,
    snapshot: Vec<u8>,
    /// Empty for a program that was run from its source.
    program: Vec<u8>,
}

/// Only its owner may read it: it has all that the script has seen.
pub fn destination(path: &Path) -> Result<Destination, Failure> {
    Destination::new(
        path,
        0o600,
        |start| Kind::Checkpoint.is_of(start),
        "a file that is no checkpoint",
    )
}

pub fn save(
    engine: &mut Engine,
    options: &Options,
    stage: Stage,
    to: &Destination,
) -> Result<(), Failure> {
    let snapshot = engine.save()?;
    // The files that the script has dropped are closed only by a collection.
    let changes = Changes::since_start()
        .or_else(|_| engine.collect_garbage().and_then(|()| Changes::since_start()))?;
    let head = Head {
        stage,
        changes,
        arguments: options.arguments.clone(),
        main: options.main.clone(),
        sandbox: options.sandbox_folder.clone().map(Into::into),
        conditions: options.conditions.clone(),
        memory_limit: options.memory_limit,
        stack_size: options.stack_size,
        interactive: options.interactive || stage == Stage::Repl,
        no_unhandled_rejection: options.no_unhandled_rejection,
        prints: options.prints,
        std: options.std,
        strict: options.strict,
    };
    // If that fails the process ends, and no checkpoint takes the output for written.
    output::flush();
    let parts = [&snapshot[..], &engine.data::<compiled::Running>().0];
    to.write([&stored::front(Kind::Checkpoint, &head, &parts)[..]].into_iter().chain(parts))
}

impl Checkpoint {
    pub fn read(path: &Path) -> Result<Checkpoint, Failure> {
        let bytes = fs::read(path).map_err(|error| Failure::unreadable(path, error))?;
        let refusal = |error| Failure::unusable("resume", path, error);
        let (head, parts) = match stored::open(Kind::Checkpoint, &bytes) {
            Err(SnapshotError::Foreign) => {
                return Err(refusal(Error::host("it is not a checkpoint")));
            }
            opened => opened.map_err(|error| refusal(error.into()))?,
        };
        let [snapshot, program] = parts[..] else {
            return Err(refusal(SnapshotError::Damaged.into()));
        };
        Ok(Checkpoint {
            path: path.into(),
            head,
            snapshot: snapshot.into(),
            program: program.into(),
        })
    }

    /// Whether a REPL that is running, and is no sandbox, can take it over.
    pub fn suits_a_repl(&self) -> bool {
        self.head.stage == Stage::Repl && self.head.sandbox.is_none()
    }

    /// The limits among `options` take the place of the saved ones.
    pub fn add_flags_to(&self, options: &mut Options) {
        let head = &self.head;
        (options.arguments, options.main) = (head.arguments.clone(), head.main.clone());
        (options.sandbox, options.sandbox_folder) =
            (head.sandbox.is_some(), head.sandbox.clone().map(Into::into));
        options.conditions.extend_from_slice(&head.conditions);
        options.memory_limit = options.memory_limit.or(head.memory_limit);
        options.stack_size = options.stack_size.or(head.stack_size);
        options.interactive |= head.interactive;
        options.no_unhandled_rejection |= head.no_unhandled_rejection;
        (options.prints, options.std, options.strict) = (head.prints, head.std, head.strict);
    }

    pub fn restore(self, engine: &mut Engine) -> Result<Stage, Failure> {
        let Checkpoint { path, head, snapshot, program } = self;
        let mut restore = || {
            if !program.is_empty() {
                compiled::load(engine, &program)?;
            }
            let offered = Object::new(engine);
            setup::define_std(engine, &offered)?;
            sys::trusted::restore(engine, &snapshot)?;
            head.changes.apply()
        };
        restore().map_err(|error| Failure::unusable("resume", &path, error))?;
        *engine.data() = compiled::Running(program);
        Ok(head.stage)
    }
}
