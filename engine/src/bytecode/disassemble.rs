//! A unit as text, for tests and for people.

use super::inspect::Operand;
use super::{Constant, Handler, Instr, Unit};
use cairn_syntax::Tree;

/// One line for the frame, then one for each instruction and handler.
pub fn disassemble(tree: &Tree, unit: &Unit) -> String {
    let header = format!("{} parameters, {} registers\n", unit.parameter_count, unit.frame_size);
    let instructions = unit.instructions.iter().enumerate();
    let instructions =
        instructions.map(|(index, instr)| format!("{index:4}  {}\n", line(tree, unit, instr)));
    let handlers = unit.handlers.iter().map(|Handler { range, target, exception, depth }| {
        format!("catch {range:?} -> {}, r{}, depth {depth}\n", target.0, exception.0)
    });
    std::iter::once(header).chain(instructions).chain(handlers).collect()
}

fn line(tree: &Tree, unit: &Unit, instr: &Instr) -> String {
    let show = |(field, operand)| match operand {
        Operand::Reg(register) => Some(format!("r{}", register.0)),
        Operand::Label(label) => Some(format!("-> {}", label.0)),
        Operand::Name(name) => (!tree[name].is_empty()).then(|| tree[name].to_string()),
        Operand::Constant(value) => Some(constant(tree, unit, value)),
        Operand::Flag(flag) if field == "when" => Some(format!("is {flag}")),
        Operand::Flag(flag) => flag.then(|| String::from(field)),
        Operand::Other(other) => Some(format!("{other:?}")),
    };
    let operands: Vec<_> = instr.operands().into_iter().filter_map(show).collect();
    format!("{} {}", instr.mnemonic(), operands.join(", ")).trim_end().into()
}

fn constant(tree: &Tree, unit: &Unit, value: Constant) -> String {
    match value {
        Constant::Undefined => "undefined".into(),
        Constant::Null => "null".into(),
        Constant::Hole => "<hole>".into(),
        Constant::Boolean(value) => value.to_string(),
        Constant::Number(value) => value.to_string(),
        Constant::String(name) => format!("{:?}", tree[name]),
        Constant::BigInt(digits) => format!("0x{}n", tree[digits]),
        Constant::Builtin(index) => format!("<{}>", unit.builtins[index as usize]),
    }
}
