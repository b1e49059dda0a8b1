//! Checks what the interpreter takes on trust: that operands are in bounds, that control stays inside the code, and
//! that no instruction reads a stale register.

use super::Instr::*;
use super::inspect::Operand;
use super::{BinaryOp, Constant, Handler, Instr, Position, Reg, Unit};
use std::ops::Range;

/// The flow check takes a flag for each register at each instruction, so larger units go without.
const MAX_FLOW_FLAGS: usize = 1 << 22;

/// Says what is wrong with `unit`, if anything is.
pub fn verify(unit: &Unit) -> Result<(), String> {
    check_tables(unit)?;
    let handlers = handlers_by_instruction(unit);
    for (index, &instr) in unit.instructions.iter().enumerate() {
        check_instruction(unit, index, instr, handlers[index])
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

fn check_tables(unit: &Unit) -> Result<(), &'static str> {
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
    require(unit.locals.iter().all(|local| in_frame(local.1)), "a variable is outside the frame")?;
    require(
        unit.scopes
            .iter()
            .all(|scope| in_code(&scope.range) && scope.register.is_none_or(in_frame)),
        "a scope is out of bounds",
    )
}

fn entry_registers(unit: &Unit) -> usize {
    usize::from(Reg::FIRST_PARAMETER.0) + usize::from(unit.parameter_count)
}

fn check_instruction(
    unit: &Unit,
    index: usize,
    instr: Instr,
    handler: Option<&Handler>,
) -> Result<(), &'static str> {
    use BinaryOp::*;
    let after = &unit.instructions[index + 1..];
    let is_sound = match instr {
        Switch { count, .. } => after
            .get(..count as usize)
            .is_some_and(|table| table.iter().all(|entry| matches!(entry, Jump { .. }))),
        Compare { op, .. } | CompareInt { op, .. } | CompareConst { op, .. } => {
            matches!(op, Eq | StrictEq | Lt | LtEq | Gt | GtEq | In | InstanceOf)
        }
        Call { dst, tail: true, .. }
        | CallMethod { dst, tail: true, .. }
        | CallSpread { dst, tail: true, .. } => after.first() == Some(&Return { value: dst }),
        NewObject { keys, .. } => (keys as usize) < unit.key_lists.len(),
        NewConstantArray { elements, .. } => (elements as usize) < unit.constant_lists.len(),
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
    require(is_sound, "the instruction breaks its contract")?;
    let length = unit.instructions.len();
    require(instr.successors(index).all(|next| next < length), "control leaves the code")?;
    for (_, operand) in instr.operands() {
        if let Operand::Constant(Constant::Builtin(builtin)) = operand {
            require((builtin as usize) < unit.builtins.len(), "there is no such built-in")?;
        }
    }
    let Effects { reads, writes, window } = Effects::of(unit, instr);
    let in_frame = |run: &Range<usize>| run.end <= unit.frame_size.into();
    require(
        reads.iter().chain(&writes).chain(&window).all(in_frame),
        "a register is outside the frame",
    )?;
    require(writes.iter().all(|run| run.start != Reg::CALLEE.0.into()), "the callee is overwritten")
}

fn handlers_by_instruction(unit: &Unit) -> Vec<Option<&Handler>> {
    let mut handlers = vec![None; unit.instructions.len()];
    for handler in unit.handlers.iter().rev() {
        handlers[handler.range.start as usize..handler.range.end as usize].fill(Some(handler));
    }
    handlers
}

/// The runs of registers that an instruction touches.
#[derive(Default)]
struct Effects {
    reads: Vec<Range<usize>>,
    writes: Vec<Range<usize>>,
    /// A call leaves every register from its start upward stale.
    window: Option<Range<usize>>,
}

impl Effects {
    fn of(unit: &Unit, instr: Instr) -> Effects {
        let mut effects = Effects::default();
        for (field, operand) in instr.operands() {
            let Operand::Reg(register) = operand else { continue };
            let start = usize::from(register.0);
            let run = |count: usize| start..start + count;
            let (reads, writes) = (&mut effects.reads, &mut effects.writes);
            match (field, instr) {
                ("dst", GetMethod { .. }) | ("record", GetIterator { .. }) => writes.push(run(2)),
                ("state", ForInStart { .. }) => writes.push(run(3)),
                ("dst" | "how", _) | (_, EnterConstructor { .. }) => writes.push(run(1)),
                ("first", Concat { count, .. } | NewArray { count, .. }) => {
                    reads.push(run(count.into()))
                }
                ("first", NewObject { keys, .. }) => {
                    reads.push(run(unit.key_lists[keys as usize].len()))
                }
                ("record", _) | ("window", PrepareEval { .. }) => reads.push(run(2)),
                ("state", _) => reads.push(run(3)),
                ("window", _) => {
                    let (filled, size) = match instr {
                        Call { argc, .. } | Construct { argc, .. } => (2..2 + usize::from(argc), 0),
                        CallMethod { argc, .. } => (0..2 + usize::from(argc), 0),
                        ApplyArguments { .. } => (0..3, 4),
                        _ => (0..3, 0),
                    };
                    reads.push(start + filled.start..start + filled.end);
                    effects.window = Some(run(filled.end.max(size)));
                }
                _ => reads.push(run(1)),
            }
        }
        if let (NewCoroutine {}, Some(Reg(register))) = (instr, unit.coroutine) {
            effects.writes.push(register.into()..usize::from(register) + 1);
        }
        effects
    }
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
        let Effects { reads, writes, window } = Effects::of(unit, instr);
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
        if let IteratorNext { done, .. } | ForInNext { done, .. } = instr {
            let done = done.0 as usize;
            pending.extend(merge(&mut known[done], &facts).then_some(done));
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
