//! Breakpoints as a user asks for them. Each stands for one of the engine's at every statement that it has been found to fit.

use super::pristine::Pattern;
use super::{Loaded, Position, SourceMaps};
use crate::modules::name;
use cairn::{Context, Location, debug};
use std::collections::BTreeMap;
use std::path::Path;

/// Where a breakpoint is wanted.
pub enum Target {
    /// At the first statement from this position on, in each script that is chosen.
    Statement(Choice, Position),
    /// At all the statements of the first line from `line` on that has any. `file` is a path or the end of one. It may be
    /// that of a script, or of a source in a script's map.
    Line { file: String, line: u32 },
}

/// A choice among scripts.
pub enum Choice {
    Id(u32),
    Url(String),
    Pattern(Pattern),
    Hash(String),
}

impl Choice {
    /// A path does as well as its URL.
    fn includes(&self, cx: &mut Context, script: &Loaded) -> bool {
        match self {
            Choice::Id(id) => *id == script.id,
            Choice::Url(url) => *url == script.url || name::path(url) == Path::new(&script.file),
            Choice::Pattern(pattern) => pattern.matches(cx, &script.url),
            Choice::Hash(hash) => hash == script.hash(),
        }
    }
}

pub struct Breakpoint {
    pub target: Target,
    pub condition: Option<String>,
    is_active: bool,
    /// The statements that it is at.
    locations: Vec<Location>,
    /// The engine's breakpoints there, while it is active.
    traps: Vec<debug::Breakpoint>,
}

impl Breakpoint {
    pub fn new(target: Target, condition: Option<String>) -> Breakpoint {
        let condition = condition.filter(|condition| !condition.trim().is_empty());
        Breakpoint { target, condition, is_active: true, locations: Vec::new(), traps: Vec::new() }
    }

    pub fn locations(&self) -> &[Location] {
        &self.locations
    }

    /// Sets it in one more script, if it fits that. Gives the first place there.
    pub(super) fn resolve(
        &mut self,
        cx: &mut Context,
        maps: &mut SourceMaps,
        script: &Loaded,
    ) -> Option<Location> {
        let found = match &self.target {
            Target::Statement(choice, start) if choice.includes(cx, script) => {
                vec![script.statements_from(*start).first()?.clone()]
            }
            Target::Statement(..) => return None,
            Target::Line { file, line } => {
                by_line(maps, script, file)?.split_off(line).pop_first()?.1
            }
        };
        self.locations.extend_from_slice(&found);
        self.set_active(cx, self.is_active);
        found.into_iter().next()
    }

    pub(super) fn set_active(&mut self, cx: &mut Context, is_active: bool) {
        self.is_active = is_active;
        if is_active {
            let (new, condition) = (&self.locations[self.traps.len()..], self.condition.as_deref());
            self.traps.extend(new.iter().map(|at| debug::set_breakpoint(cx, at, condition)));
        } else {
            self.traps.drain(..).for_each(|trap| debug::remove_breakpoint(cx, trap));
        }
    }

    pub(super) fn is_among(&self, reached: &[debug::Breakpoint]) -> bool {
        self.traps.iter().any(|trap| reached.contains(trap))
    }
}

/// A script's statements, by their lines in `file`. `None` if the script is not that file, and was not made from it.
pub(super) fn by_line(
    maps: &mut SourceMaps,
    script: &Loaded,
    file: &str,
) -> Option<BTreeMap<u32, Vec<Location>>> {
    let is_it = |path: &str| Path::new(path).ends_with(file);
    let map = maps.of(&script.file).filter(|map| map.files().any(is_it));
    if map.is_none() && !is_it(&script.file) {
        return None;
    }
    let mut lines = BTreeMap::<u32, Vec<Location>>::new();
    for statement in script.statements() {
        let line = map.map_or(Some(statement.line()), |map| {
            map.line_of(statement).filter(|found| is_it(found.0)).map(|found| found.1)
        });
        if let Some(line) = line {
            lines.entry(line).or_default().push(statement.clone());
        }
    }
    Some(lines)
}
