//! Turns emitted code into a unit's instructions and tables. On the way it threads jumps, drops dead code and adds
//! safepoints.

use super::emit::{Code, Item, Line};
use super::*;
use crate::bytecode::{Handler, Position, ScopeExtent};
use std::mem::{replace, take};

/// The most instructions that run between two safepoints, give or take a few.
const SAFEPOINT_INTERVAL: u32 = 250;
/// Longer chains of jumps are rare, and `for (;;);` makes an endless one.
const MAX_HOPS: usize = 8;

/// What laying out finds out about a line.
#[derive(Clone, Copy, Default)]
struct Facts {
    /// It is an entry of a `Switch`, and so must stay as it is.
    in_table: bool,
    is_kept: bool,
    /// Something jumps to it.
    is_target: bool,
    /// A safepoint goes before it.
    needs_safepoint: bool,
    /// The longest run of instructions without a safepoint that leads to it.
    run: u32,
    /// Where it starts in the unit.
    index: u32,
}

#[derive(Default)]
pub(super) struct Lists {
    /// By label: the index of its line.
    places: Vec<u32>,
    /// By line, and for the end.
    facts: Vec<Facts>,
    pending: Vec<usize>,
}

struct Layout<'a> {
    permit: Permit<'a>,
    lines: Vec<Line>,
    places: &'a [u32],
    facts: &'a mut [Facts],
}

/// The memory for this was asked for while emitting.
pub(super) fn lay_out(
    code: &mut Code,
    lists: &mut Lists,
    unit: &mut Unit,
    permit: Permit<'_>,
) -> Result<(), CompileError> {
    let lines = lists.take_lines(code, permit)?;
    let mut layout = Layout { permit, lines, places: &lists.places, facts: &mut lists.facts };
    layout.thread_jumps()?;
    layout.keep_reachable(code, &mut lists.pending)?;
    layout.drop_short_jumps()?;
    layout.number_lines(unit)?;
    layout.write(unit)?;
    let resolve = |label: Label| layout.resolve(label).0;
    for handler in &mut unit.handlers {
        let catch = code.catches[handler.target.0 as usize];
        handler.target = layout.resolve(catch.target);
        (handler.exception, handler.depth) = (catch.exception, catch.depth);
    }
    unit.scopes = Vec::from_iter(code.scopes.iter().map(|extent| ScopeExtent {
        scope: extent.scope,
        range: resolve(extent.start)..resolve(extent.end),
        register: extent.register,
    }));
    if let Some(debug) = &mut unit.debug {
        debug.caught =
            code.caught.iter().map(|&[start, end]| resolve(start)..resolve(end)).collect();
    }
    unit.subjects.trim();
    // This hands the list's memory back, as `take_lines` took it over.
    layout.lines.clear();
    code.items = layout.lines.into_iter().map(Item::Line).collect();
    Ok(())
}

/// The `when` of a jump that can be inverted.
fn condition(instr: &mut Instr) -> Option<&mut bool> {
    match instr {
        JumpIf { when, .. }
        | Compare { when, .. }
        | CompareInt { when, .. }
        | CompareConst { when, .. } => Some(when),
        _ => None,
    }
}

impl Line {
    /// Its label, if it is a plain jump.
    fn destination(&self) -> Option<Label> {
        self.label.filter(|_| matches!(self.instr, Jump { .. }))
    }

    /// Whether it needs an entry among the unit's positions, when that of `last` would otherwise apply.
    fn needs_position(&self, last: Option<(u32, Option<Subject>)>) -> bool {
        let is_seen = self.statement.is_some() || !matches!(self.instr, Move { .. } | Load { .. });
        last.is_none_or(|last| is_seen && last != (self.offset, self.subject))
    }

    fn safepoint_before(&self) -> Line {
        Line { instr: Safepoint {}, label: None, statement: None, ..*self }
    }
}

impl Lists {
    /// Takes the instructions out of `code`, and notes where its labels are.
    fn take_lines(
        &mut self,
        code: &mut Code,
        permit: Permit<'_>,
    ) -> Result<Vec<Line>, CompileError> {
        let (mut items, mut count) = (take(&mut code.items), 0);
        items.append(&mut code.cold);
        self.places.clear();
        self.places.resize(code.first_jumps.len(), 0);
        self.facts.clear();
        self.facts.resize(code.clock as usize + 1, Facts::default());
        let lines = items.into_iter().filter_map(|item| match item {
            Item::Label(label) => {
                self.places[label.0 as usize] = count as u32;
                None
            }
            Item::Line(line) => {
                count += 1;
                if let Switch { count: entries, .. } = line.instr {
                    let table = &mut self.facts[count..][..entries as usize];
                    table.iter_mut().for_each(|entry| entry.in_table = true);
                }
                Some(poll(permit, count, 0).map(|()| line))
            }
            Item::Dropped => None,
        });
        lines.collect()
    }
}

impl Layout<'_> {
    fn place(&self, label: Label) -> usize {
        self.places[label.0 as usize] as usize
    }

    /// The label as the unit has it, once the lines are numbered.
    fn resolve(&self, label: Label) -> Label {
        Label(self.facts[self.place(label)].index)
    }

    /// Only plain and conditional jumps are made to go backward, since that takes a safepoint.
    fn thread_jumps(&mut self) -> Result<(), CompileError> {
        for index in 0..self.lines.len() {
            poll(self.permit, index, 0)?;
            let line = &mut self.lines[index];
            let Some(mut label) = line.label else { continue };
            let is_plain = line.destination().is_some() && !self.facts[index].in_table;
            let may_loop = is_plain || condition(&mut line.instr).is_some();
            for _ in 0..MAX_HOPS {
                match self.lines.get(self.place(label)).and_then(Line::destination) {
                    Some(target) if may_loop || self.place(target) > index => label = target,
                    _ => break,
                }
            }
            self.lines[index].label = Some(label);
            if is_plain
                && let Some(&Line { instr: exit, statement: None, .. }) =
                    self.lines.get(self.place(label))
                && matches!(exit, Return { .. } | ReturnConst { .. })
            {
                (self.lines[index].instr, self.lines[index].label) = (exit, None);
            }
        }
        Ok(())
    }

    fn keep_reachable(
        &mut self,
        code: &Code,
        pending: &mut Vec<usize>,
    ) -> Result<(), CompileError> {
        pending.push(0);
        while let Some(mut index) = pending.pop() {
            while !replace(&mut self.facts[index].is_kept, true) {
                poll(self.permit, index, 0)?;
                let line = &self.lines[index];
                let catch = line.catch.map(|catch| code.catches[catch as usize].target);
                for label in [line.label, catch].into_iter().flatten() {
                    let target = self.place(label);
                    if !replace(&mut self.facts[target].is_target, true) {
                        pending.push(target);
                    }
                }
                let mut following = line.instr.following(index);
                index = following.next().unwrap_or(index);
                following.for_each(|entry| pending.push(entry));
            }
        }
        Ok(())
    }

    /// Drops each jump to the next instruction, and inverts each conditional jump over a jump.
    fn drop_short_jumps(&mut self) -> Result<(), CompileError> {
        // The next two lines that are kept. Going backward, a label between `index` and `next` means `next`.
        let (mut next, mut after_next) = (self.lines.len(), self.lines.len());
        for index in (0..self.lines.len()).rev() {
            poll(self.permit, index, 0)?;
            if !self.facts[index].is_kept {
                continue;
            }
            if let Some(place) = self.lines[index].label.map(|label| self.place(label)) {
                if self.lines[index].destination().is_some()
                    && !self.facts[index].in_table
                    && (index + 1..=next).contains(&place)
                {
                    self.facts[index].is_kept = false;
                    self.facts[next].is_target |= self.facts[index].is_target;
                    continue;
                }
                if let Some(target) = self.lines.get(next).and_then(Line::destination)
                    && !self.facts[next].is_target
                    && (next + 1..=after_next).contains(&place)
                    && let Some(when) = condition(&mut self.lines[index].instr)
                {
                    *when = !*when;
                    self.lines[index].label = Some(target);
                    self.facts[next].is_kept = false;
                    next = after_next;
                }
            }
            (next, after_next) = (index, next);
        }
        Ok(())
    }

    /// Whether a safepoint before this line would part two instructions that belong together.
    fn follows_closely(&self, index: usize) -> bool {
        self.facts[index].in_table
            || matches!(self.lines[index].instr, Return { .. } | Await { .. })
            || matches!(self.lines[index - 1].instr, PrepareEval { .. })
    }

    /// Places the safepoints, and gives each line its index. A unit lives long, so its lists get just the room they need.
    fn number_lines(&mut self, unit: &mut Unit) -> Result<(), CompileError> {
        let (mut count, mut statements, mut positions, mut last) = (0, 0, 0, None);
        for index in 0..self.lines.len() {
            poll(self.permit, index, 0)?;
            self.facts[index].index = count;
            let (line, Facts { is_kept, mut run, .. }) = (&self.lines[index], self.facts[index]);
            if !is_kept {
                self.facts[index + 1].run = self.facts[index + 1].run.max(run);
                continue;
            }
            let needs_safepoint = run >= SAFEPOINT_INTERVAL && !self.follows_closely(index);
            if needs_safepoint {
                (self.facts[index].needs_safepoint, run, count) = (true, 0, count + 1);
            }
            if line.needs_position(last) || needs_safepoint {
                (positions, last) = (positions + 1, Some((line.offset, line.subject)));
            }
            (count, statements) = (count + 1, statements + usize::from(line.statement.is_some()));
            let forward = line.label.map(|label| self.place(label)).filter(|&place| place > index);
            let lengthen = |next: usize| self.facts[next].run = self.facts[next].run.max(run + 1);
            line.instr.following(index).chain(forward).for_each(lengthen);
        }
        self.facts[self.lines.len()].index = count;
        unit.instructions = Vec::with_capacity(count as usize);
        unit.statements = Vec::with_capacity(statements);
        unit.positions = Vec::with_capacity(positions);
        Ok(())
    }

    /// Fills the unit, but for its catches.
    fn write(&self, unit: &mut Unit) -> Result<(), CompileError> {
        for (index, (line, facts)) in self.lines.iter().zip(&*self.facts).enumerate() {
            poll(self.permit, index, 0)?;
            if facts.needs_safepoint {
                append(unit, &line.safepoint_before());
            }
            if facts.is_kept {
                let instr = append(unit, line);
                if let Some(label) = line.label {
                    *instr.label_mut().expect("the line's label is its") = self.resolve(label);
                }
            }
        }
        Ok(())
    }
}

/// A handler's `target` is left holding the index of its catch.
#[inline(always)]
fn append<'a>(unit: &'a mut Unit, line: &Line) -> &'a mut Instr {
    let (instruction, Line { offset, subject, .. }) = (unit.instructions.len() as u32, *line);
    if let Some(offset) = line.statement {
        unit.statements.push(Position { instruction, offset, subject: None });
    }
    if line.needs_position(unit.positions.last().map(|last| (last.offset, last.subject))) {
        unit.positions.push(Position { instruction, offset, subject });
    }
    match (line.catch.map(Label), unit.handlers.last_mut()) {
        (None, _) => {}
        (Some(target), Some(last)) if last.target == target && last.range.end == instruction => {
            last.range.end += 1
        }
        (Some(target), _) => {
            let range = instruction..instruction + 1;
            unit.handlers.push(Handler { range, target, exception: Reg::CALLEE, depth: 0 });
        }
    }
    unit.instructions.push_mut(line.instr)
}
