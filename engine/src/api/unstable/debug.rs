//! What a terminal debugger needs besides [`crate::debug`].

pub use crate::api::debug::frame::MAX_FRAMES;

use crate::api::debug::Frame;
use crate::api::debug::frame::Scopes;
use crate::api::debug::session::{Session, note_throw};
use crate::api::{Context, Location, Script, Value};

/// Has [`throw_location`] work.
pub fn track_throws(cx: &mut Context) {
    cx.vm().limits.on_throw = Some(note_throw);
}

/// Where a value that is no error, and so has no stack, was thrown, if it was the last such value.
pub fn throw_location(cx: &mut Context, value: &Value) -> Option<Location> {
    let value = cx.unroot(value).ok()?;
    let (_, site) = cx.vm().state::<Session>().last_throw.filter(|throw| throw.0 == value)?;
    Some(Location::new(site.code()?.script()?.tables().source().clone(), site.source_offset()?))
}

/// The lines on which a script has statements to stop at, in no order.
pub fn statement_lines(script: &Script) -> impl Iterator<Item = u32> {
    let functions = script.0.tables().function_ids();
    let statements =
        functions.filter_map(|id| script.0.unit(id).ok()).flat_map(|unit| &unit.statements);
    statements.map(|statement| script.0.tables().source().location(statement.offset).line)
}

/// Another line of the source that `location` is in.
pub fn source_line(location: &Location, line: u32) -> Option<String> {
    location.source().line_text(line).map(|text| text.to_string())
}

/// A script's top-level code has the variables that it declares as globals. These are their names.
pub fn global_names(frame: &Frame) -> Vec<String> {
    let Some(Scopes { tables, id, .. }) = &frame.scopes else { return Vec::new() };
    let top = tables.top_level();
    let names = top.lexicals.iter().map(|lexical| lexical.name).chain(top.vars.iter().copied());
    names
        .filter(|_| tables[*id].function == Some(tables.root()))
        .map(|name| tables[name].to_string())
        .collect()
}
