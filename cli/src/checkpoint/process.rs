//! What a script has done to its process, which the process that resumes it must do again or cannot.

use crate::sys::{self, Descriptor};
use cairn::{Result, SnapshotError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The system gives out the lowest free descriptor, so a script that has any open is all but sure to have one below this.
const DESCRIPTORS_LOOKED_AT: Descriptor = 1024;

struct Surroundings {
    folder: Option<PathBuf>,
    variables: BTreeMap<OsString, OsString>,
    descriptors: Vec<Descriptor>,
}

impl Surroundings {
    fn now() -> Surroundings {
        let descriptors =
            (3..DESCRIPTORS_LOOKED_AT).filter(|&it| sys::is_inheritable(it)).collect();
        Surroundings {
            folder: env::current_dir().ok(),
            variables: env::vars_os().collect(),
            descriptors,
        }
    }
}

static AT_START: LazyLock<Surroundings> = LazyLock::new(Surroundings::now);

/// Comes before any script runs.
pub fn note_start() {
    LazyLock::force(&AT_START);
}

#[derive(Serialize, Deserialize)]
pub struct Changes {
    folder: Option<OsString>,
    /// `None` for one that has been unset.
    variables: BTreeMap<String, Option<String>>,
}

impl Changes {
    pub fn since_start() -> Result<Changes> {
        let (start, now) = (&*AT_START, Surroundings::now());
        if let Some(open) = now.descriptors.iter().find(|it| !start.descriptors.contains(it)) {
            let (what, path) = ("a file that is open".into(), format!("descriptor {open}"));
            return Err(SnapshotError::Unsaveable { what, path }.into());
        }
        let names = start.variables.keys().chain(now.variables.keys());
        let changed = names.filter(|&name| start.variables.get(name) != now.variables.get(name));
        let text = |text: &OsString| text.to_string_lossy().into_owned();
        let variables =
            changed.map(|name| (text(name), now.variables.get(name).map(text))).collect();
        let folder = now.folder.filter(|folder| start.folder.as_ref() != Some(folder));
        Ok(Changes { folder: folder.map(Into::into), variables })
    }

    pub fn apply(&self) -> Result<()> {
        if let Some(folder) = &self.folder {
            let lost = |error| format!("its current folder was {}: {error}", folder.display());
            env::set_current_dir(folder).map_err(|error| cairn::Error::host(lost(error)))?;
        }
        self.variables
            .iter()
            .for_each(|(name, value)| sys::set_environment(name, value.as_deref()));
        Ok(())
    }
}
