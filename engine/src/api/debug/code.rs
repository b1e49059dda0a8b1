//! What compiled code is made of.

use crate::api::{Location, Script};
use crate::bytecode::disassemble;

/// The starts of a script's statements, where a [`Debugger`](super::Debugger) can stop, in the order of the source. It
/// has none unless it was compiled after [`keep_variables`](super::keep_variables) or [`attach`](super::attach).
pub fn statements(script: &Script) -> Vec<Location> {
    let tables = script.0.tables();
    let units = tables.function_ids().filter_map(|id| script.0.unit(id).ok());
    let mut offsets: Vec<u32> =
        units.flat_map(|unit| &unit.statements).map(|it| it.offset).collect();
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
