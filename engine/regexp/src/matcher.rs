//! Runs a program against a text.
//!
//! Popping the backtrack stack down to a choice restores the registers to what they were when it was made.
//! Every loop, here or in a program, is charged for its work, which is what keeps polls frequent.

use std::ops::Range;

use crate::{
    Input, MatchError, Regex,
    guard::Guard,
    limits::DEFAULT_STACK_LIMIT,
    program::{Class, Inst, Pc, Program, Register},
    text::{Unit, char_before, holds, same_text, splits_pair, symbol_at, unit_at},
    tree::UNBOUNDED,
};

/// Both offsets of a group that took no part in the match.
pub const UNSET: u32 = u32::MAX;

/// The work between two polls, in about nanoseconds: scanning a code unit costs one.
const POLL_INTERVAL: usize = 1 << 18;

/// The most code units scanned at one go.
const CHUNK: usize = 1 << 16;

/// A stack that grew past this many entries is freed after the match.
const KEPT_ENTRIES: usize = 1 << 12;

type Result<T> = std::result::Result<T, MatchError>;

#[derive(Clone, Copy, Debug)]
enum Entry {
    Choice {
        pc: Pc,
        position: u32,
    },
    /// The `GreedyRun` at `pc` may still end anywhere in `floor..=position`.
    Retreat {
        pc: Pc,
        position: u32,
        floor: u32,
    },
    Restore {
        register: Register,
        value: u32,
    },
}

/// The working memory of a match. Reusing one makes matching free of allocation.
#[derive(Debug)]
pub struct Matcher {
    stack: Vec<Entry>,
    max_entries: usize,
    registers: Vec<u32>,
    capture_slots: usize,
    /// The work left before the next poll. It carries over, so many short matches poll too.
    fuel: usize,
}

impl Default for Matcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Matcher {
    pub const fn new() -> Self {
        let max_entries = DEFAULT_STACK_LIMIT / size_of::<Entry>();
        Self {
            stack: Vec::new(),
            max_entries,
            registers: Vec::new(),
            capture_slots: 0,
            fuel: POLL_INTERVAL,
        }
    }

    /// Bounds the backtrack stack, in bytes.
    pub fn set_stack_limit(&mut self, bytes: usize) {
        // A register must be able to hold the stack's height.
        self.max_entries = (bytes / size_of::<Entry>()).min(u32::MAX as usize);
        if self.stack.capacity() > self.max_entries {
            self.stack = Vec::new();
        }
    }

    /// The start and end of each group in turn, or [`UNSET`]. Valid if the last [`Self::exec`] matched.
    #[inline]
    pub fn captures(&self) -> &[u32] {
        &self.registers[..self.capture_slots]
    }

    /// What one group captured. Valid if the last [`Self::exec`] matched.
    #[inline]
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        let &[start, end] = self.captures().as_chunks().0.get(index)?;
        (start != UNSET).then_some(start as usize..end as usize)
    }

    /// Looks for the first match that starts at `start` or, unless `sticky`, after it.
    ///
    /// `poll` is called about once a millisecond of work or more often, and returns `true` to stop.
    /// Under `u` or `v`, a `start` inside a surrogate pair means the start of that pair.
    #[inline]
    pub fn exec(
        &mut self,
        regex: &Regex,
        input: Input<'_>,
        start: usize,
        sticky: bool,
        poll: &mut dyn FnMut() -> bool,
    ) -> Result<bool> {
        let result = match input {
            Input::Latin1(text) => self.search(regex, text, start, sticky, poll),
            Input::Utf16(text) => self.search(regex, text, start, sticky, poll),
        };
        if self.stack.capacity() > KEPT_ENTRIES {
            self.stack = Vec::new();
        }
        result
    }

    fn search<U: Unit>(
        &mut self,
        Regex { program, search, .. }: &Regex,
        text: &[U],
        start: usize,
        sticky: bool,
        poll: &mut dyn FnMut() -> bool,
    ) -> Result<bool> {
        if !U::IS_UTF16 && search.needs_wide_text {
            return Ok(false);
        }
        let inside_pair = |position| U::IS_UTF16 && program.unicode && splits_pair(text, position);
        let Range { mut start, end } =
            search.starts(text.len(), start - usize::from(inside_pair(start)), sticky);
        let mut prepared = false;
        while start < end {
            let candidate = if start + 1 == end {
                search.guard.admits(symbol_at(text, start)).then_some(start)
            } else {
                search.find(text, start..end.min(start + CHUNK))
            };
            let Some(candidate) = candidate else {
                self.spend(CHUNK.min(end - start), poll)?;
                start += CHUNK;
                continue;
            };
            self.spend(candidate - start + program.step_cost, poll)?;
            start = candidate + 1;
            if inside_pair(candidate) {
                continue;
            }
            if !prepared {
                self.prepare(program);
                prepared = true;
            }
            if let Some(match_end) = self.attempt(program, text, candidate, poll)? {
                self.registers[..2].copy_from_slice(&[candidate as u32, match_end as u32]);
                return Ok(true);
            }
            if let Some(class) = search.leading_run.filter(|_| start < end) {
                start =
                    self.run(&program.classes[class as usize], text, candidate, UNBOUNDED, poll)?.0
                        + 1;
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn prepare(&mut self, program: &Program) {
        self.stack.clear();
        if self.registers.len() < program.register_count {
            self.registers.resize(program.register_count, UNSET);
        }
        self.capture_slots = program.capture_slots;
        if program.capture_slots > 2 {
            self.registers[2..program.capture_slots].fill(UNSET);
        }
    }

    /// Gives the end of the match that starts at `position`.
    #[inline(always)]
    fn attempt<U: Unit>(
        &mut self,
        program: &Program,
        text: &[U],
        mut position: usize,
        poll: &mut dyn FnMut() -> bool,
    ) -> Result<Option<usize>> {
        let code = &program.code[..];
        let class_at = |index: u32| &program.classes[index as usize];
        let mut pc: Pc = 0;
        loop {
            let inst = &code[pc as usize];
            pc += 1;
            // An instruction that succeeds continues the loop. One that fails leaves the `match`.
            match *inst {
                Inst::Unit(a, b) => {
                    if unit_at(text, position)
                        .is_some_and(|unit| unit == a.into() || unit == b.into())
                    {
                        position += 1;
                        continue;
                    }
                }
                Inst::Literal { length, ref units } => {
                    let end = position + usize::from(length);
                    let same = |(found, &unit): (&U, &u16)| found.value() == unit.into();
                    if text
                        .get(position..end)
                        .is_some_and(|found| found.iter().zip(units).all(same))
                    {
                        position = end;
                        continue;
                    }
                }
                Inst::Class { class } => {
                    if let Some(end) = class_at(class).step(text, position) {
                        position = end;
                        continue;
                    }
                }
                Inst::UnitBefore(unit) => {
                    if unit_at(text, position.wrapping_sub(1)) == Some(unit.into()) {
                        position -= 1;
                        continue;
                    }
                }
                Inst::ClassBefore { class } => {
                    if let Some(start) = step_back(class_at(class), text, position) {
                        position = start;
                        continue;
                    }
                }
                Inst::Peek { class, behind, negated } => {
                    let class = class_at(class);
                    let step = if behind {
                        step_back(class, text, position)
                    } else {
                        class.step(text, position)
                    };
                    if step.is_some() != negated {
                        continue;
                    }
                }
                Inst::Run { class, min, max } => {
                    let (end, count) = self.run(class_at(class), text, position, max, poll)?;
                    if count >= min as usize {
                        position = end;
                        continue;
                    }
                }
                Inst::GreedyRun { class, min, max, follow } => {
                    let class = class_at(class);
                    let (end, count) = self.run(class, text, position, max, poll)?;
                    if count >= min as usize {
                        let has_pairs = U::IS_UTF16 && count != end - position;
                        let floor = if has_pairs {
                            self.run(class, text, position, min, poll)?.0
                        } else {
                            position + min as usize
                        };
                        if let Some(end) =
                            self.retreat(program, follow, text, pc - 1, floor, end, poll)?
                        {
                            position = end;
                            continue;
                        }
                    }
                }
                Inst::LazyRun { class, follow } => {
                    let follow = &program.follows[follow as usize];
                    if let Some(end) =
                        self.advance(class_at(class), follow, text, position, poll)?
                    {
                        position = end;
                        self.push(Entry::Choice { pc, position: position as u32 })?;
                        pc += 2;
                        continue;
                    }
                }
                Inst::Assert(assertion) => {
                    if holds(assertion, text, position) {
                        continue;
                    }
                }
                Inst::BackReference { group, case, backward } => {
                    let [from, to] = [0, 1].map(|side| self.registers[group as usize * 2 + side]);
                    if from == UNSET || to == UNSET {
                        continue;
                    }
                    let captured = &text[from as usize..to as usize];
                    let next = if backward {
                        position.wrapping_sub(captured.len())
                    } else {
                        position + captured.len()
                    };
                    if next <= text.len() && !(program.unicode && splits_pair(text, next)) {
                        self.spend(captured.len(), poll)?;
                        if same_text(captured, &text[position.min(next)..position.max(next)], case)
                        {
                            position = next;
                            continue;
                        }
                    }
                }
                Inst::Jump(target) => {
                    pc = target;
                    continue;
                }
                Inst::Fork { guards, first, second } => {
                    self.spend(program.step_cost, poll)?;
                    let symbol = symbol_at(text, position);
                    let [first_guard, second_guard] = &program.forks[guards as usize];
                    if first_guard.admits(symbol) {
                        if second_guard.admits(symbol) {
                            self.push(Entry::Choice { pc: second, position: position as u32 })?;
                        }
                        pc = first;
                        continue;
                    } else if second_guard.admits(symbol) {
                        pc = second;
                        continue;
                    }
                }
                Inst::Switch { table } => {
                    pc = program.switches[table as usize][symbol_at(text, position)];
                    continue;
                }
                Inst::Save(register) => {
                    self.assign(register, position as u32)?;
                    continue;
                }
                Inst::Overwrite(register) => {
                    self.registers[register as usize] = position as u32;
                    continue;
                }
                Inst::Clear { from, to } => {
                    for register in from..to {
                        if self.registers[register as usize] != UNSET {
                            self.assign(register, UNSET)?;
                        }
                    }
                    continue;
                }
                Inst::ResetCounter(counter) => {
                    self.assign(counter, 0)?;
                    continue;
                }
                Inst::Increment(counter) => {
                    self.spend(program.step_cost, poll)?;
                    self.assign(counter, self.registers[counter as usize].saturating_add(1))?;
                    continue;
                }
                Inst::JumpIfBelow { counter, count, target } => {
                    if self.registers[counter as usize] < count {
                        pc = target;
                    }
                    continue;
                }
                Inst::JumpIfReached { counter, count, target } => {
                    if self.registers[counter as usize] >= count {
                        pc = target;
                    }
                    continue;
                }
                Inst::RequireProgress(register) => {
                    if self.registers[register as usize] != position as u32 {
                        continue;
                    }
                }
                Inst::EnterLook { mark } => {
                    // Nothing backtracks into a lookaround, so these need no undoing.
                    self.registers[mark as usize] = self.stack.len() as u32;
                    self.registers[mark as usize + 1] = position as u32;
                    continue;
                }
                Inst::LeaveLook { mark, keeps_captures } => {
                    self.commit(self.registers[mark as usize] as usize, keeps_captures);
                    position = self.registers[mark as usize + 1] as usize;
                    continue;
                }
                Inst::RejectLook { mark } => {
                    self.commit(self.registers[mark as usize] as usize, true)
                }
                Inst::Fail => {}
                Inst::Match => return Ok(Some(position)),
            }
            match self.backtrack(program, text, poll)? {
                Some(choice) => (pc, position) = choice,
                None => return Ok(None),
            }
        }
    }

    /// Returns to the latest choice.
    #[inline(always)]
    fn backtrack<U: Unit>(
        &mut self,
        program: &Program,
        text: &[U],
        poll: &mut dyn FnMut() -> bool,
    ) -> Result<Option<(Pc, usize)>> {
        while let Some(entry) = self.stack.pop() {
            self.spend(program.step_cost, poll)?;
            match entry {
                Entry::Choice { pc, position } => return Ok(Some((pc, position as usize))),
                Entry::Restore { register, value } => self.registers[register as usize] = value,
                Entry::Retreat { pc, position, floor } => {
                    let Inst::GreedyRun { follow, .. } = program.code[pc as usize] else {
                        unreachable!("only a greedy run retreats")
                    };
                    if let Some(end) = self.retreat(
                        program,
                        follow,
                        text,
                        pc,
                        floor as usize,
                        position as usize,
                        poll,
                    )? {
                        return Ok(Some((pc + 1, end)));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Consumes up to `max` members of `class`. Gives where they end, and how many they are.
    #[inline(always)]
    fn run<U: Unit>(
        &mut self,
        class: &Class,
        text: &[U],
        start: usize,
        max: u32,
        poll: &mut dyn FnMut() -> bool,
    ) -> Result<(usize, usize)> {
        let mut end = start;
        if U::IS_UTF16 && class.wide {
            let mut count = 0;
            while count < max as usize
                && let Some(next) = class.step(text, end)
            {
                self.spend(2, poll)?;
                (end, count) = (next, count + 1);
            }
            return Ok((end, count));
        }
        let limit = text.len().min(start.saturating_add(max as usize));
        while end < limit && class.contains(text[end].value()) {
            let count = 1 + class.count_leading(&text[end + 1..limit.min(end + CHUNK)]);
            end += count;
            self.spend(count, poll)?;
            if count < CHUNK {
                break;
            }
        }
        Ok((end, end - start))
    }

    /// Ends the greedy run at `pc` as late in `floor..=end` as what follows allows, and remembers the rest.
    #[inline(always)]
    #[expect(
        clippy::too_many_arguments,
        reason = "it is inlined into the loop whose state they are"
    )]
    fn retreat<U: Unit>(
        &mut self,
        program: &Program,
        follow: u32,
        text: &[U],
        pc: Pc,
        floor: usize,
        mut end: usize,
        poll: &mut dyn FnMut() -> bool,
    ) -> Result<Option<usize>> {
        let follow = &program.follows[follow as usize];
        while !follow.admits(symbol_at(text, end))
            || (U::IS_UTF16 && program.unicode && splits_pair(text, end))
        {
            if end == floor {
                return Ok(None);
            }
            end -= 1;
            self.spend_per_chunk(end, poll)?;
        }
        if end > floor {
            self.push(Entry::Retreat { pc, position: end as u32 - 1, floor: floor as u32 })?;
        }
        Ok(Some(end))
    }

    /// Consumes members of `class` until `follow` admits what is next.
    #[inline(always)]
    fn advance<U: Unit>(
        &mut self,
        class: &Class,
        follow: &Guard,
        text: &[U],
        mut position: usize,
        poll: &mut dyn FnMut() -> bool,
    ) -> Result<Option<usize>> {
        while !follow.admits(symbol_at(text, position)) {
            let Some(next) = class.step(text, position) else { return Ok(None) };
            // Latin-1 members need no decoding, and are charged for together.
            let chunk = &text[next..text.len().min(next + CHUNK)];
            let passes = |&c: &u32| c < 256 && class.contains(c) && !follow.admits(c as usize);
            let count = chunk.iter().map(|unit| unit.value()).take_while(passes).count();
            position = next + count;
            self.spend(2 + count, poll)?;
        }
        Ok(Some(position))
    }

    /// Drops the choices above `height`, and the undo entries too unless they are to be kept.
    #[inline]
    fn commit(&mut self, height: usize, keep_undo: bool) {
        let mut kept = height;
        if keep_undo {
            for index in height..self.stack.len() {
                if let entry @ Entry::Restore { .. } = self.stack[index] {
                    self.stack[kept] = entry;
                    kept += 1;
                }
            }
        }
        self.stack.truncate(kept);
    }

    #[inline(always)]
    fn assign(&mut self, register: Register, value: u32) -> Result<()> {
        let value = std::mem::replace(&mut self.registers[register as usize], value);
        self.push(Entry::Restore { register, value })
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) -> Result<()> {
        if self.stack.len() == self.stack.capacity() {
            self.grow()?;
        }
        self.stack.push(entry);
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        const FIRST_ENTRIES: usize = 64;
        let length = self.stack.len();
        let extra = length.max(FIRST_ENTRIES).min(self.max_entries.saturating_sub(length));
        if extra > 0 && self.stack.try_reserve_exact(extra).is_ok() {
            Ok(())
        } else {
            Err(MatchError::StackFull)
        }
    }

    #[inline(always)]
    fn spend(&mut self, work: usize, poll: &mut dyn FnMut() -> bool) -> Result<()> {
        let overdrawn;
        (self.fuel, overdrawn) = self.fuel.overflowing_sub(work);
        if overdrawn { self.refuel(poll) } else { Ok(()) }
    }

    /// Polls along a walk over text that was charged for when it was consumed.
    #[inline(always)]
    fn spend_per_chunk(&mut self, position: usize, poll: &mut dyn FnMut() -> bool) -> Result<()> {
        if position % CHUNK == CHUNK - 1 { self.spend(CHUNK, poll) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn refuel(&mut self, poll: &mut dyn FnMut() -> bool) -> Result<()> {
        self.fuel = POLL_INTERVAL;
        if poll() { Err(MatchError::Interrupted) } else { Ok(()) }
    }
}

/// The start of the character before `position`, if it is in `class`.
#[inline(always)]
fn step_back<U: Unit>(class: &Class, text: &[U], position: usize) -> Option<usize> {
    char_before(text, position, class.wide)
        .and_then(|(c, start)| class.contains(c).then_some(start))
}
