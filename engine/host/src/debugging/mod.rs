//! What the inspector and a terminal's debugger share: the scripts that have been loaded, breakpoints that wait for their
//! scripts, the first stop, source maps and profiles. The engine's `debug` module does the stopping and the stepping.

mod breakpoints;
pub(crate) mod pristine;
pub mod profile;
mod scripts;
mod source_map;

pub use breakpoints::{Breakpoint, Choice, Target};
pub use scripts::{Loaded, Position, Scripts, position};
pub use source_map::{Place, SourceMaps};

pub(crate) use scripts::{CONSOLE, is_hidden};
pub(crate) use source_map::link_in;

use crate::web::SCHEME;
use cairn::{Context, Location, Script, debug};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A program that is being debugged. Its owner calls [`load_new_scripts`](Self::load_new_scripts) in each
/// [`poll`](debug::Debugger::poll).
pub struct Debuggee {
    pub scripts: Scripts,
    pub maps: SourceMaps,
    /// By number.
    breakpoints: BTreeMap<u32, Breakpoint>,
    last_number: u32,
    /// While the first stop is awaited, the engine's breakpoints at the starts of the scripts where it may come.
    starts: Option<Vec<debug::Breakpoint>>,
}

/// A script that has become known.
pub struct Arrival {
    pub script: Arc<Loaded>,
    /// The numbers of the breakpoints that have found a place in it, each with that place.
    pub resolved: Vec<(u32, Location)>,
}

impl Debuggee {
    pub fn new(cx: &mut Context) -> Debuggee {
        Debuggee {
            scripts: Scripts::default(),
            maps: SourceMaps::new(cx),
            breakpoints: BTreeMap::new(),
            last_number: 0,
            starts: None,
        }
    }

    /// Takes in the scripts that are about to run. The host's own are hidden, like built-ins. One without a name, such as an
    /// `eval`'s, is left until something stops in it, since a program may make them without end.
    pub fn load_new_scripts(&mut self, cx: &mut Context) -> Vec<Arrival> {
        let mut arrivals = Vec::new();
        for script in debug::new_scripts(cx) {
            if script.name().starts_with(SCHEME) {
                debug::skip(cx, &script, true);
            } else if !is_hidden(script.name()) || debug::source_url(&script).is_some() {
                arrivals.extend(self.load(cx, &script));
            }
        }
        arrivals
    }

    /// `None` if the script is known already.
    pub fn load(&mut self, cx: &mut Context, script: &Script) -> Option<Arrival> {
        let script = self.scripts.add(cx, script)?;
        if let Some(starts) = &mut self.starts
            && script.is_own
            && let Some(first) = debug::first_statement(&script.script)
        {
            starts.push(debug::set_breakpoint(cx, &first, None));
        }
        let mut resolved = Vec::new();
        for (&number, breakpoint) in &mut self.breakpoints {
            let found = breakpoint.resolve(cx, &mut self.maps, &script);
            resolved.extend(found.map(|location| (number, location)));
        }
        Some(Arrival { script, resolved })
    }

    /// Has it stop before the first statement of the program's own that runs from now on, which is none of a package's.
    pub fn stop_at_start(&mut self) {
        self.starts.get_or_insert_default();
    }

    /// Whether it has stopped for that.
    pub fn has_reached_start(&mut self, cx: &mut Context) -> bool {
        let reached = debug::reached_breakpoints(cx);
        let starts = self.starts.take_if(|starts| starts.iter().any(|it| reached.contains(it)));
        starts.iter().flatten().for_each(|&start| debug::remove_breakpoint(cx, start));
        starts.is_some()
    }

    /// Sets a breakpoint in the scripts that it fits, now and later. Gives its number.
    pub fn add_breakpoint(&mut self, cx: &mut Context, mut breakpoint: Breakpoint) -> u32 {
        for script in self.scripts.all() {
            breakpoint.resolve(cx, &mut self.maps, script);
        }
        self.last_number += 1;
        self.breakpoints.insert(self.last_number, breakpoint);
        self.last_number
    }

    /// Returns whether there was one.
    pub fn remove_breakpoint(&mut self, cx: &mut Context, number: u32) -> bool {
        self.set_active(cx, number, false);
        self.breakpoints.remove(&number).is_some()
    }

    /// An inactive breakpoint is kept, but stops nothing.
    pub fn set_active(&mut self, cx: &mut Context, number: u32, is_active: bool) {
        if let Some(breakpoint) = self.breakpoints.get_mut(&number) {
            breakpoint.set_active(cx, is_active);
        }
    }

    /// By number.
    pub fn breakpoints(&self) -> &BTreeMap<u32, Breakpoint> {
        &self.breakpoints
    }

    /// The numbers of the breakpoints that it has stopped at.
    pub fn reached_breakpoints(&self, cx: &mut Context) -> Vec<u32> {
        let reached = debug::reached_breakpoints(cx);
        let found = self.breakpoints.iter().filter(|(_, it)| it.is_among(&reached));
        found.map(|(&number, _)| number).collect()
    }

    /// The first line from `line` on that has a statement, by the scripts that hold `file`. The outer `None` means that no
    /// such script has been loaded.
    pub fn first_line(&mut self, file: &str, line: u32) -> Option<Option<u32>> {
        let scripts = self.scripts.all();
        let lines = scripts.filter_map(|it| breakpoints::by_line(&mut self.maps, it, file));
        let firsts = lines.map(|lines| lines.range(line..).next().map(|found| *found.0));
        firsts.reduce(|first, other| first.into_iter().chain(other).min())
    }
}
