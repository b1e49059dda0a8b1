//! Checks what the interpreter takes on trust: that operands are in bounds, that control stays inside the code, and
//! that no instruction reads a stale register.

use super::Instr::*;
use super::effects::{Effects, handlers_by_instruction, roles};
use super::role::Role;
use super::{BinaryOp, Constant, Handler, Instr, Name, Position, Reg, Unit};
use cairn_syntax::Tables;
use std::ops::Range;

/// The flow check takes a flag for each register at each instruction, so larger units go without.
const MAX_FLOW_FLAGS: usize = 1 << 22;

/// Says what is wrong with `unit`, if anything is.
pub fn verify(tables: &Tables, unit: &Unit) -> Result<(), String> {
    check_tables(tables, unit)?;
    let handlers = handlers_by_instruction(unit);
    for (index, &instr) in unit.instructions.iter().enumerate() {
        check_instruction(tables, unit, index, instr, handlers[index])
            .map_err(|fault| blame(unit, index, fault))?;
    }
    if unit.instructions.len() * usize::from(unit.frame_size) <= MAX_FLOW_FLAGS {
        check_flow(unit, &handlers)?;
    }
    Ok(())
}

fn blame(unit: &Unit, index: usize, fault: &str) -> String {
    format!("{fault}, at {index}: {:?}", unit.instructions[index])
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

fn check_tables(tables: &Tables, unit: &Unit) -> Result<(), &'static str> {
    let length = unit.instructions.len() as u32;
    let in_frame = |register: Reg| register.0 < unit.frame_size;
    let in_code = |range: &Range<u32>| range.start <= range.end && range.end <= length;
    let in_order = |table: &[Position]| {
        table.is_sorted_by_key(|entry| entry.instruction)
            && table.last().is_none_or(|last| last.instruction < length)
    };
    let handles = |handler: &Handler| {
        in_code(&handler.range) && handler.target.0 < length && in_frame(handler.exception)
    };
    require(length > 0, "there is no code")?;
    require(entry_registers(unit) <= unit.frame_size.into(), "the parameters overflow the frame")?;
    require(unit.coroutine.is_none_or(in_frame), "the coroutine is outside the frame")?;
    require(unit.handlers.iter().all(handles), "a handler is out of bounds")?;
    require(in_order(&unit.positions) && in_order(&unit.statements), "positions are out of order")?;
    let (keys, constants) = (unit.key_lists.iter().flatten(), unit.constant_lists.iter().flatten());
    let mut listed = keys.map(|&key| Constant::String(key)).chain(constants.copied());
    require(listed.all(|it| has_constant(tables, unit, it)), "a list has an unknown constant")?;
    require(
        unit.scopes.iter().all(|scope| {
            scope.scope.index() < tables.scopes().len()
                && in_code(&scope.range)
                && scope.register.is_none_or(in_frame)
        }),
        "a scope is out of bounds",
    )
}

fn entry_registers(unit: &Unit) -> usize {
    usize::from(Reg::FIRST_PARAMETER.0) + usize::from(unit.parameter_count)
}

fn has_name(tables: &Tables, name: Name) -> bool {
    name.index() < tables.names().len()
}

fn has_constant(tables: &Tables, unit: &Unit, constant: Constant) -> bool {
    match constant {
        Constant::String(name) | Constant::BigInt(name) => has_name(tables, name),
        Constant::Builtin(index) => (index as usize) < unit.builtins.len(),
        _ => true,
    }
}

/// Checks what an operand's type says of it, apart from registers and labels.
fn is_sound(tables: &Tables, unit: &Unit, index: usize, role: Role) -> bool {
    use BinaryOp::*;
    let after = &unit.instructions[index + 1..];
    match role {
        Role::Name(name) => has_name(tables, name),
        Role::Constant(constant) => has_constant(tables, unit, constant),
        Role::KeyList(list) => (list as usize) < unit.key_lists.len(),
        Role::ConstantList(list) => (list as usize) < unit.constant_lists.len(),
        Role::Function(function) => function.index() < tables.functions().len(),
        Role::Scope(scope) => scope.index() < tables.scopes().len(),
        Role::Template(template) => template.index() < tables.templates().len(),
        Role::Comparison(op) => {
            matches!(op, Eq | StrictEq | Lt | LtEq | Gt | GtEq | In | InstanceOf)
        }
        Role::JumpCount(count) => after
            .get(..count as usize)
            .is_some_and(|table| table.iter().all(|entry| matches!(entry, Jump { .. }))),
        Role::Tail(true) => {
            let Some(&Return { value }) = after.first() else { return false };
            let results = Effects::of(unit, unit.instructions[index]).writes;
            results.iter().any(|run| run.start == value.0.into())
        }
        Role::Registers(..) | Role::Label { .. } | Role::Count(_) => true,
        Role::Tail(false) | Role::When(_) | Role::Flag(_) | Role::Plain => true,
    }
}

fn check_instruction(
    tables: &Tables,
    unit: &Unit,
    index: usize,
    instr: Instr,
    handler: Option<&Handler>,
) -> Result<(), &'static str> {
    let mut roles = roles(instr).into_iter();
    require(roles.all(|role| is_sound(tables, unit, index, role)), "an operand is unsound")?;
    let is_in_place = match instr {
        NewRest { .. } | NewArguments { .. } | GetArgument { .. } | ApplyArguments { .. } => {
            unit.instructions[0] == EnterVariadic {}
        }
        NewCoroutine {} | Start {} | Yield { .. } | Suspend { .. } | Finish { .. } => {
            unit.coroutine.is_some()
        }
        Await { .. } | Settle { .. } => unit.coroutine.is_some(),
        DerivedResult { .. } => handler.is_none(),
        _ => true,
    };
    require(is_in_place, "the instruction is out of place")?;
    let length = unit.instructions.len();
    require(instr.successors(index).all(|next| next < length), "control leaves the code")?;
    let Effects { reads, writes, window, .. } = Effects::of(unit, instr);
    let in_frame = |run: &Range<usize>| run.end <= unit.frame_size.into();
    require(
        reads.iter().chain(&writes).chain(&window).all(in_frame),
        "a register is outside the frame",
    )?;
    require(writes.iter().all(|run| run.start != Reg::CALLEE.0.into()), "the callee is overwritten")
}

/// What holds on every path to an instruction.
#[derive(Clone)]
struct Facts {
    written: Vec<bool>,
    has_handler_depth: bool,
}

/// Keeps in `known` only what `arriving` has too, and tells whether that changed it.
fn merge(known: &mut Option<Facts>, arriving: &Facts) -> bool {
    let Some(known) = known else {
        *known = Some(arriving.clone());
        return true;
    };
    let depth = (&mut known.has_handler_depth, &arriving.has_handler_depth);
    let mut changed = false;
    for (fact, &still) in known.written.iter_mut().zip(&arriving.written).chain([depth]) {
        changed |= *fact && !still;
        *fact &= still;
    }
    changed
}

fn check_flow(unit: &Unit, handlers: &[Option<&Handler>]) -> Result<(), String> {
    let written = (0..unit.frame_size.into()).map(|register| register < entry_registers(unit));
    let mut known = vec![None; unit.instructions.len()];
    known[0] = Some(Facts { written: written.collect(), has_handler_depth: false });
    let mut pending = std::collections::BTreeSet::from([0]);
    while let Some(index) = pending.pop_first() {
        let Some(mut facts) = known[index].clone() else { continue };
        let instr = unit.instructions[index];
        let Effects { reads, writes, window, exit } = Effects::of(unit, instr);
        if reads.into_iter().any(|run| facts.written[run].contains(&false)) {
            return Err(blame(unit, index, "a stale register is read"));
        }
        if let Some(window) = window {
            facts.written[window.start..].fill(false);
        }
        if let Some(handler) = handlers[index] {
            if !facts.has_handler_depth {
                return Err(blame(unit, index, "a handler applies at depth 0"));
            }
            let mut caught = Facts { has_handler_depth: handler.depth > 0, ..facts.clone() };
            let (exception, target) = (usize::from(handler.exception.0), handler.target.0 as usize);
            caught.written[exception..].fill(false);
            caught.written[exception] = true;
            pending.extend(merge(&mut known[target], &caught).then_some(target));
        }
        if let Some(exit) = exit {
            pending.extend(merge(&mut known[exit], &facts).then_some(exit));
        }
        for run in writes {
            facts.written[run].fill(true);
        }
        if let SetHandlerDepth { depth } = instr {
            facts.has_handler_depth = depth > 0;
        }
        pending.extend(instr.successors(index).filter(|&next| merge(&mut known[next], &facts)));
    }
    Ok(())
}
