//! What compiled code is made of.

use crate::api::compile::BODY_ENDING;
use crate::api::{Location, Script};
use crate::bytecode::disassemble;

/// Where a script starts: the [`script_start`](Location::script_start) of every place in it.
pub fn start(script: &Script) -> Location {
    Location::new(script.0.tables().source().clone(), 0)
}

/// A script's text. That of a [function body](crate::CompileOptions::function) is the body alone.
pub fn source(script: &Script) -> String {
    let source = script.0.tables().source();
    let start = source.line_start(1).unwrap_or(0);
    let ending = if start > 0 { BODY_ENDING.len() } else { 0 };
    source.text.slice(start..(source.text.len() - ending) as u32).to_string()
}

/// The name that a script gives itself in a `//# sourceURL=` comment.
pub fn source_url(script: &Script) -> Option<&str> {
    script.0.tables().source().url()
}

/// The statement of its top level that a script starts with, unless there is none.
pub fn first_statement(script: &Script) -> Option<Location> {
    let tables = script.0.tables();
    let is_function_body = tables.source().line_start(1) > Some(0);
    let top = tables.function_ids().nth(is_function_body.into())?;
    let offset = script.0.unit(top).ok()?.statements.first()?.offset;
    Some(Location::new(tables.source().clone(), offset))
}

/// The places where a breakpoint can go, in the order of the source: the starts of a script's statements, and each closing
/// brace that a function can reach. It must have been compiled after [`keep_variables`](super::keep_variables) or
/// [`attach`](super::attach).
pub fn statements(script: &Script) -> Vec<Location> {
    let tables = script.0.tables();
    let units = tables.function_ids().filter_map(|id| script.0.unit(id).ok());
    let mut offsets: Vec<u32> =
        units.flat_map(|unit| &unit.statements).map(|it| it.offset).collect();
    offsets.retain(|&offset| Some(offset) >= tables.source().line_start(1));
    offsets.sort_unstable();
    offsets.dedup();
    offsets.into_iter().map(|offset| Location::new(tables.source().clone(), offset)).collect()
}

/// The bytecode of each of a script's functions, for people to read. Its form may change in any release.
pub fn bytecode(script: &Script) -> String {
    let tables = script.0.tables();
    let functions = tables.function_ids().map(|id| {
        let function = &tables[id];
        let names = [function.name, function.inferred_name].map(|name| tables[name].to_string());
        let name = names.iter().find(|name| !name.is_empty()).map_or("<anonymous>", |name| name);
        let place = Location::new(tables.source().clone(), function.range.start);
        let listing = match script.0.unit(id) {
            Ok(unit) => disassemble(tables, unit),
            Err(message) => format!("{message}\n"),
        };
        format!("function {name} ({place})\n{listing}")
    });
    functions.collect::<Vec<_>>().join("\n")
}
