//! The lines to stop at.

use crate::source;
use cairn::{Context, Location, debug};
use cairn_host::shell::format::first_that_parses;
use cairn_host::shell::{commonjs, name};
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::Path;

pub struct Breakpoint {
    /// A canonical path, or else the end of the name of whatever script comes to have it.
    file: String,
    line: u32,
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", super::view::short_name(&self.file), self.line)
    }
}

#[derive(Default)]
pub struct Breakpoints {
    /// By number.
    pub all: BTreeMap<u32, Breakpoint>,
    last_number: u32,
    /// The canonical path for each script's name.
    paths: HashMap<String, String>,
    /// The depth, line and column of the last statement.
    previous: (usize, u32, u32),
}

impl Breakpoints {
    /// `place` is `FILE:LINE`, or a line of the file `current`. Gives what to tell the user.
    pub fn add(&mut self, cx: &mut Context, place: &str, current: &str) -> Result<String, String> {
        let (file, line) = place.rsplit_once(':').unwrap_or((current, place));
        let line =
            line.parse().ok().filter(|&line| line > 0).ok_or("Expected FILE:LINE or LINE")?;
        let beside = Path::new(current).with_file_name(file);
        let path = [Path::new(file), &beside].into_iter().find(|path| path.is_file());
        let (breakpoint, note) = match path.map(source::module_name) {
            Some(file) => (Breakpoint { line: first_statement(cx, &file, line)?, file }, ""),
            None if file == current => (Breakpoint { file: file.into(), line }, ""),
            None => {
                (Breakpoint { file: file.into(), line }, ", should a file of that name be loaded")
            }
        };
        self.last_number += 1;
        let message = format!("Breakpoint {} at {breakpoint}{note}", self.last_number);
        self.all.insert(self.last_number, breakpoint);
        Ok(message)
    }

    /// The number of the one that a statement reaches. Going on along a line does not reach it again.
    pub fn reached(&mut self, location: &Location, depth: usize) -> Option<u32> {
        let (line, column) = (location.line(), location.column());
        let previous = std::mem::replace(&mut self.previous, (depth, line, column));
        if (previous.0, previous.1) == (depth, line) && previous.2 < column {
            return None;
        }
        let mut on_line =
            self.all.iter().filter(|(_, breakpoint)| breakpoint.line == line).peekable();
        on_line.peek()?;
        let path = self
            .paths
            .entry(location.file().into())
            .or_insert_with_key(|file| source::module_name(&name::path(file)));
        on_line
            .find(|(_, breakpoint)| Path::new(path).ends_with(&breakpoint.file))
            .map(|found| *found.0)
    }
}

/// The first line from `line` on that has a statement.
fn first_statement(cx: &mut Context, path: &str, line: u32) -> Result<u32, String> {
    let text = source::read(cx, &name::path(path)).map_err(|limit| limit.to_string())?;
    let text = text.map_err(|error| format!("Cannot read {path}: {error}"))?;
    let script = first_that_parses(
        cx,
        |cx| commonjs::compile(cx, path, &text),
        |cx| cx.compile_module(path, &text),
    );
    let statements = debug::statements(&script.map_err(|error| error.to_string())?);
    let found = statements.iter().map(Location::line).find(|&found| found >= line);
    found.ok_or_else(|| format!("There is no statement from line {line} on"))
}
