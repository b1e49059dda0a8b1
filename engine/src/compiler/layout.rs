//! Turns emitted code into a unit's instructions and tables. On the way it threads jumps, drops dead code and adds
//! safepoints.

use super::emit::{Code, Item, Line};
use super::*;
use crate::bytecode::{Handler, Position, ScopeExtent};

/// The most instructions that run between two safepoints, give or take a few.
const SAFEPOINT_INTERVAL: u32 = 250;
/// Longer chains of jumps are rare, and `for (;;);` makes an endless one.
const MAX_HOPS: usize = 8;

struct Layout<'a> {
    permit: Permit<'a>,
    lines: Vec<Line>,
    /// By label: the index of its line.
    places: Vec<usize>,
    /// The lines that are entries of a `Switch`, and so must stay as they are.
    in_table: Vec<bool>,
    kept: Vec<bool>,
    /// The lines that something jumps to.
    is_target: Vec<bool>,
}

/// The memory for this was asked for while emitting.
pub(super) fn lay_out(
    mut code: Code,
    unit: &mut Unit,
    permit: Permit<'_>,
) -> Result<(), CompileError> {
    let mut layout = Layout::new(&mut code, permit)?;
    layout.thread_jumps()?;
    layout.keep_reachable(&code)?;
    layout.drop_short_jumps()?;
    let indices = layout.write(unit)?;
    let resolve = |label: Label| indices[layout.places[label.0 as usize]];
    for (index, instr) in unit.instructions.iter_mut().enumerate() {
        poll(permit, index, 0)?;
        if let Some(label) = instr.label_mut() {
            *label = Label(resolve(*label));
        }
    }
    for handler in &mut unit.handlers {
        let catch = code.catches[handler.target.0 as usize];
        handler.target = Label(resolve(catch.target));
        (handler.exception, handler.depth) = (catch.exception, catch.depth);
    }
    unit.scopes.extend(code.scopes.iter().map(|extent| ScopeExtent {
        scope: extent.scope,
        range: resolve(extent.start)..resolve(extent.end),
        register: extent.register,
    }));
    if let Some(debug) = &mut unit.debug {
        debug.caught =
            code.caught.iter().map(|&[start, end]| resolve(start)..resolve(end)).collect();
    }
    Ok(())
}

/// The `when` and the target of a jump that can be inverted.
fn condition(instr: &mut Instr) -> Option<(&mut bool, &mut Label)> {
    match instr {
        JumpIf { when, target, .. }
        | Compare { when, target, .. }
        | CompareInt { when, target, .. }
        | CompareConst { when, target, .. } => Some((when, target)),
        _ => None,
    }
}

impl<'a> Layout<'a> {
    fn new(code: &mut Code, permit: Permit<'a>) -> Result<Layout<'a>, CompileError> {
        let mut places = vec![0; code.first_jumps.len()];
        let (mut items, mut count) = (std::mem::take(&mut code.items), 0);
        items.append(&mut code.cold);
        let mut in_table = vec![false; items.len()];
        let lines = items.into_iter().filter_map(|item| match item {
            Item::Label(label) => {
                places[label.0 as usize] = count;
                None
            }
            Item::Line(line) => {
                count += 1;
                if let Switch { count: entries, .. } = line.instr {
                    in_table[count..][..entries as usize].fill(true);
                }
                Some(poll(permit, count, 0).map(|()| line))
            }
            Item::Dropped => None,
        });
        let lines: Vec<Line> = lines.collect::<Result<_, _>>()?;
        let none = vec![false; lines.len()];
        Ok(Layout { permit, lines, places, in_table, kept: none.clone(), is_target: none })
    }

    fn place(&self, label: Label) -> usize {
        self.places[label.0 as usize]
    }

    /// The line's instruction, with its label as a line's index.
    fn placed(&self, index: usize) -> Instr {
        let mut instr = self.lines[index].instr;
        if let Some(label) = instr.label_mut() {
            *label = Label(self.place(*label) as u32);
        }
        instr
    }

    /// Only plain and conditional jumps are made to go backward, since that takes a safepoint.
    fn thread_jumps(&mut self) -> Result<(), CompileError> {
        for index in 0..self.lines.len() {
            poll(self.permit, index, 0)?;
            let mut instr = self.lines[index].instr;
            let is_plain = matches!(instr, Jump { .. }) && !self.in_table[index];
            let may_loop = is_plain || condition(&mut instr).is_some();
            let Some(label) = instr.label_mut() else { continue };
            for _ in 0..MAX_HOPS {
                match self.lines.get(self.place(*label)).map(|line| line.instr) {
                    Some(Jump { target }) if may_loop || self.place(target) > index => {
                        *label = target
                    }
                    _ => break,
                }
            }
            if is_plain
                && let Some(&Line { instr: exit, statement: None, .. }) =
                    self.lines.get(self.place(*label))
                && matches!(exit, Return { .. } | ReturnConst { .. })
            {
                instr = exit;
            }
            self.lines[index].instr = instr;
        }
        Ok(())
    }

    fn keep_reachable(&mut self, code: &Code) -> Result<(), CompileError> {
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            poll(self.permit, index, 0)?;
            if std::mem::replace(&mut self.kept[index], true) {
                continue;
            }
            let instr = self.placed(index);
            let catch = self.lines[index]
                .catch
                .map(|catch| self.place(code.catches[catch as usize].target));
            for target in instr.label().map(|label| label.0 as usize).into_iter().chain(catch) {
                self.is_target[target] = true;
            }
            pending.extend(instr.successors(index).chain(catch));
        }
        Ok(())
    }

    /// Drops each jump to the next instruction, and inverts each conditional jump over a jump.
    fn drop_short_jumps(&mut self) -> Result<(), CompileError> {
        // The next two lines that are kept. Going backward, a label between `index` and `next` means `next`.
        let (mut next, mut after_next) = (self.lines.len(), self.lines.len());
        for index in (0..self.lines.len()).rev() {
            poll(self.permit, index, 0)?;
            if !self.kept[index] {
                continue;
            }
            let mut instr = self.lines[index].instr;
            let place = instr.label().map_or(0, |label| self.place(label));
            if matches!(instr, Jump { .. })
                && !self.in_table[index]
                && (index + 1..=next).contains(&place)
            {
                self.kept[index] = false;
                self.is_target[next] |= self.is_target[index];
                continue;
            }
            if let Some((when, label)) = condition(&mut instr)
                && let Jump { target } = self.lines[next].instr
                && !self.is_target[next]
                && (next + 1..=after_next).contains(&place)
            {
                (*when, *label) = (!*when, target);
                self.lines[index].instr = instr;
                self.kept[next] = false;
                next = after_next;
            }
            (next, after_next) = (index, next);
        }
        Ok(())
    }

    /// Whether a safepoint before this line would part two instructions that belong together.
    fn follows_closely(&self, index: usize) -> bool {
        self.in_table[index]
            || matches!(self.lines[index].instr, Return { .. } | Await { .. })
            || matches!(self.lines[index - 1].instr, PrepareEval { .. })
    }

    /// Fills the unit, but for labels and catches. Gives the index that each line, and the end, has there.
    fn write(&self, unit: &mut Unit) -> Result<Vec<u32>, CompileError> {
        unit.instructions
            .reserve_exact(self.lines.len() + self.lines.len() / SAFEPOINT_INTERVAL as usize);
        let mut indices = Vec::with_capacity(self.lines.len() + 1);
        // By line: the longest run of instructions without a safepoint that leads to it.
        let mut runs = vec![0; self.lines.len() + 1];
        for (index, &line) in self.lines.iter().enumerate() {
            poll(self.permit, index, 0)?;
            indices.push(unit.instructions.len() as u32);
            if !self.kept[index] {
                runs[index + 1] = runs[index + 1].max(runs[index]);
                continue;
            }
            if runs[index] >= SAFEPOINT_INTERVAL && !self.follows_closely(index) {
                append(unit, Line { instr: Safepoint {}, statement: None, ..line });
                runs[index] = 0;
            }
            append(unit, line);
            for next in self.placed(index).successors(index).filter(|&next| next > index) {
                runs[next] = runs[next].max(runs[index] + 1);
            }
        }
        indices.push(unit.instructions.len() as u32);
        Ok(indices)
    }
}

/// A handler's `target` is left holding the index of its catch.
fn append(unit: &mut Unit, Line { instr, offset, subject, statement, catch }: Line) {
    let instruction = unit.instructions.len() as u32;
    unit.instructions.push(instr);
    if let Some(offset) = statement {
        unit.statements.push(Position { instruction, offset, subject: None });
    }
    let is_seen = statement.is_some() || !matches!(instr, Move { .. } | Load { .. });
    if unit
        .positions
        .last()
        .is_none_or(|last| is_seen && (last.offset, last.subject) != (offset, subject))
    {
        unit.positions.push(Position { instruction, offset, subject });
    }
    let Some(target) = catch.map(Label) else { return };
    match unit.handlers.last_mut() {
        Some(last) if last.target == target && last.range.end == instruction => last.range.end += 1,
        _ => {
            let range = instruction..instruction + 1;
            unit.handlers.push(Handler { range, target, exception: Reg::CALLEE, depth: 0 });
        }
    }
}
