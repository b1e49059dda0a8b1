//! Why saving or restoring has failed.

use crate::api::raw::Termination;
use crate::api::{Context, Error};
use crate::snapshot::{Fault, Flaw};
use std::fmt;

/// Why an engine could not be saved, or why bytes were refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The engine holds something that only this process can use.
    Unsaveable {
        /// Such as `an instance of FILE`.
        what: String,
        /// The way to it, such as `globalThis.logs[2]`.
        path: String,
    },
    /// All that the snapshot names and the engine lacks, such as `function fetch` or `class Point`.
    Missing(Vec<String>),
    /// The bytes are not a snapshot, or not a compiled script, whichever was wanted.
    Foreign,
    /// A later release wrote the bytes.
    TooNew {
        /// That of their format.
        version: u16,
    },
    /// The bytes end early.
    CutOff,
    /// The bytes have been changed.
    Damaged,
    /// They were saved with another key, or with none, or need one.
    WrongKey,
    /// A 64-bit engine saved a buffer or a view that is too large for this one, which has 32 bits.
    TooLarge,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SnapshotError::Unsaveable { what, path } => write!(out, "cannot save {what}, at {path}"),
            SnapshotError::Missing(names) => {
                write!(out, "the snapshot needs what this engine lacks: {}", names.join(", "))
            }
            SnapshotError::Foreign => out.write_str("the bytes are not of the expected kind: a snapshot to restore, or a compiled script to load"),
            SnapshotError::TooNew { version } => {
                write!(out, "the bytes are in format {version}, which needs a later release of cairn")
            }
            SnapshotError::CutOff => out.write_str("the bytes are cut off"),
            SnapshotError::Damaged => out.write_str("the bytes are damaged: their checksum does not match"),
            SnapshotError::WrongKey => out.write_str("the key is not the one that the snapshot was saved with"),
            SnapshotError::TooLarge => out.write_str("the snapshot has a buffer that is too large for a 32-bit engine"),
        }
    }
}

impl std::error::Error for SnapshotError {}

impl From<SnapshotError> for Error {
    fn from(error: SnapshotError) -> Error {
        Error::Snapshot(Box::new(error))
    }
}

#[doc(hidden)]
impl From<Flaw> for SnapshotError {
    fn from(flaw: Flaw) -> SnapshotError {
        match flaw {
            Flaw::Foreign => SnapshotError::Foreign,
            Flaw::TooNew(version) => SnapshotError::TooNew { version },
            Flaw::CutOff => SnapshotError::CutOff,
            Flaw::WrongKey => SnapshotError::WrongKey,
            Flaw::Damaged => SnapshotError::Damaged,
        }
    }
}

impl Context {
    pub(super) fn fault(&mut self, fault: Fault) -> Error {
        match fault {
            Fault::Damaged => SnapshotError::Damaged.into(),
            Fault::TooLarge => SnapshotError::TooLarge.into(),
            // A script would get a `RangeError`, which it could catch.
            Fault::Thrown(_) if self.vm().was_refused() && !self.vm().stop.is_due() => {
                let thrown = self.vm().terminate(Termination::Memory);
                self.failure(thrown)
            }
            Fault::Thrown(thrown) => self.failure(thrown),
        }
    }
}
