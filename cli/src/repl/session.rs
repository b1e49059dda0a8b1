//! `.checkpoint` and `.resume`. What the REPL itself remembers goes into the snapshot as a named root.

use super::Repl;
use crate::checkpoint::{self, Checkpoint, Stage};
use crate::output::Channel;
use crate::report::Failure;
use cairn::{Error, IntoJs, Result, Value};
use std::path::Path;

const ROOT: &str = "cairn:repl";

impl Repl<'_> {
    pub(super) fn store_session(&mut self) -> Result<()> {
        let transcript = self.transcript.text.as_str().into_js(self.cx)?;
        let (result, error) = (self.last_result.value.clone(), self.last_error.value.clone());
        self.cx.set_root(ROOT, [self.entries.into(), transcript, result, error])
    }

    /// Comes at the start, and after restoring.
    pub(super) fn take_up_session(&mut self) -> Result<()> {
        let Some([entries, transcript, result, error]) =
            self.cx.get_root::<Option<[Value; 4]>>(ROOT)?
        else {
            self.last_result.set(self.cx, &Value::UNDEFINED)?;
            return self.last_error.set(self.cx, &Value::UNDEFINED);
        };
        (self.entries, self.transcript.text) = (entries.to(self.cx)?, transcript.to(self.cx)?);
        (self.last_result.value, self.last_error.value) = (result, error);
        self.cx.set_root(ROOT, ())
    }

    pub(super) fn save_as_flagged(&mut self) -> Result<(), Failure> {
        if self.options.checkpoint.is_some() {
            self.store_session()?;
        }
        checkpoint::save_as_flagged(self.cx, self.options, Stage::Repl)
    }

    pub(super) fn checkpoint(&mut self, path: &Path) -> Result<(), Failure> {
        let destination = checkpoint::destination(path)?;
        self.store_session()?;
        let saved = checkpoint::save(self.cx, self.options, Stage::Repl, &destination);
        self.cx.set_root(ROOT, ())?;
        saved.map(|()| Channel::Output.write(format!("Session saved to: {}\n", path.display())))
    }

    pub(super) fn resume(&mut self, path: &Path) -> Result<(), Failure> {
        let refusal = |reason| Err(Failure::unusable("resume", path, Error::host(reason)));
        if self.options.sandbox {
            return refusal("--sandbox refuses bytecode, which a checkpoint is");
        }
        let checkpoint = Checkpoint::read(path)?;
        if !checkpoint.suits_a_repl() {
            return refusal("it is of a program or a sandbox, so use cairn --resume");
        }
        checkpoint.restore(self.cx)?;
        Ok(self.take_up_session()?)
    }
}
