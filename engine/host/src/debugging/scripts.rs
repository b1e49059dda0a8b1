//! The scripts that a debugger knows, with their numbers and addresses.

use crate::Host;
use crate::modules::{Packages, name};
use crate::web::SCHEME;
use cairn::{Context, Location, Script, debug};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// The name of the scripts that a client of the inspector evaluates.
pub const CONSOLE: &str = "<console>";

/// A file is remembered for good. A program can make any number of other scripts, so only this many of those are.
const MAX_TRANSIENT: usize = 10_000;

/// A line and a column, both counted from 1.
pub type Position = (u32, u32);

pub fn position(location: &Location) -> Position {
    (location.line(), location.column())
}

/// Whether a script of this name is the host's, or has been given no name by its maker.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with(SCHEME) || matches!(name, "<anonymous>" | "<debugger>" | CONSOLE)
}

pub struct Loaded {
    pub id: u32,
    pub script: Script,
    /// Its canonical path, or else its name.
    pub file: String,
    /// What the inspector calls it. It is empty if the script has no name.
    pub url: String,
    /// It is the program, or else a file that is in no package.
    pub(super) is_own: bool,
    statements: OnceLock<Vec<Location>>,
    hash: OnceLock<String>,
}

impl Loaded {
    /// In the order of the source. Finding them compiles every function.
    pub fn statements(&self) -> &[Location] {
        self.statements.get_or_init(|| debug::statements(&self.script))
    }

    pub fn statements_from(&self, start: Position) -> &[Location] {
        let all = self.statements();
        &all[all.partition_point(|statement| position(statement) < start)..]
    }

    /// The SHA-256 of its text, by which an editor tells whether that is still what the file holds.
    pub fn hash(&self) -> &str {
        self.hash.get_or_init(|| {
            let digest = Sha256::digest(debug::source(&self.script));
            digest.iter().map(|byte| format!("{byte:02x}")).collect()
        })
    }
}

#[derive(Default)]
pub struct Scripts {
    by_id: BTreeMap<u32, Arc<Loaded>>,
    /// By the start of each script.
    ids: HashMap<Location, u32>,
    files: HashSet<String>,
    /// All but the first script of each file, the oldest first.
    transient: VecDeque<u32>,
    last_id: u32,
}

impl Scripts {
    pub fn all(&self) -> impl Iterator<Item = &Arc<Loaded>> {
        self.by_id.values()
    }

    pub fn get(&self, id: u32) -> Option<&Arc<Loaded>> {
        self.by_id.get(&id)
    }

    /// The one that a place is in.
    pub fn of(&self, location: &Location) -> Option<&Arc<Loaded>> {
        self.get(*self.ids.get(&location.script_start())?)
    }

    /// `None` if it is there already.
    pub(super) fn add(&mut self, cx: &mut Context, script: &Script) -> Option<Arc<Loaded>> {
        let (start, name) = (debug::start(script), script.name());
        if self.ids.contains_key(&start) {
            return None;
        }
        let path = Packages::of(cx).ok().and_then(|it| it.readable(&name::path(name)));
        let file = path.as_ref().map_or_else(|| name.into(), |path| name::of(path, ""));
        let url = match debug::source_url(script) {
            Some(url) => url.into(),
            None if is_hidden(name) => String::new(),
            // It may have a query.
            None if name.starts_with("file:") => name.into(),
            None => name::url(&file),
        };
        let is_main = Host::of(cx).hooks().main_names().is_some_and(|main| main.1 == file);
        let is_packaged = Path::new(&file).iter().any(|part| part == "node_modules");
        self.last_id += 1;
        let loaded = Arc::new(Loaded {
            id: self.last_id,
            script: script.clone(),
            file,
            url,
            is_own: is_main || !is_packaged && !is_hidden(name),
            statements: OnceLock::new(),
            hash: OnceLock::new(),
        });
        self.by_id.insert(loaded.id, loaded.clone());
        self.ids.insert(start, loaded.id);
        if path.is_none() || !self.files.insert(loaded.file.clone()) {
            self.transient.push_back(loaded.id);
        }
        if self.transient.len() > MAX_TRANSIENT {
            let oldest = self.transient.pop_front().and_then(|id| self.by_id.remove(&id));
            oldest.and_then(|oldest| self.ids.remove(&debug::start(&oldest.script)));
        }
        Some(loaded)
    }
}
