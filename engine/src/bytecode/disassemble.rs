//! A unit as text, for tests and for people.

use super::inspect::Operand;
use super::role::Role;
use super::{Constant, Handler, Instr, Unit};
use cairn_syntax::Tables;

/// One line for the frame, then one for each instruction and handler.
pub fn disassemble(tables: &Tables, unit: &Unit) -> String {
    let header = format!("{} parameters, {} registers\n", unit.parameter_count, unit.frame_size);
    let instructions = unit.instructions.iter().enumerate();
    let instructions =
        instructions.map(|(index, instr)| format!("{index:4}  {}\n", line(tables, unit, instr)));
    let handlers = unit.handlers.iter().map(|Handler { range, target, exception, depth }| {
        format!("catch {range:?} -> {}, r{}, depth {depth}\n", target.0, exception.0)
    });
    std::iter::once(header).chain(instructions).chain(handlers).collect()
}

fn line(tables: &Tables, unit: &Unit, instr: &Instr) -> String {
    let show = |Operand { name, role, stored }| match role {
        Role::Registers(first, _) => Some(format!("r{}", first.0)),
        Role::Label { target, .. } => Some(format!("-> {}", target.0)),
        Role::Name(name) => (!tables[name].is_empty()).then(|| tables[name].to_string()),
        Role::Constant(value) => Some(constant(tables, unit, value)),
        Role::When(answer) => Some(format!("is {answer}")),
        Role::Flag(flag) | Role::Tail(flag) => flag.then(|| String::from(name)),
        _ => Some(format!("{stored:?}")),
    };
    let operands: Vec<_> = instr.operands().into_iter().filter_map(show).collect();
    format!("{} {}", instr.mnemonic(), operands.join(", ")).trim_end().into()
}

fn constant(tables: &Tables, unit: &Unit, value: Constant) -> String {
    match value {
        Constant::Undefined => "undefined".into(),
        Constant::Null => "null".into(),
        Constant::Hole => "<hole>".into(),
        Constant::Boolean(value) => value.to_string(),
        Constant::Number(value) => value.to_string(),
        Constant::String(name) => format!("{:?}", tables[name]),
        Constant::BigInt(digits) => format!("0x{}n", tables[digits]),
        Constant::Builtin(index) => format!("<{}>", unit.builtins[index as usize]),
    }
}
