//! Runs a program against a text.
//!
//! Popping the backtrack stack down to a choice restores the registers to what they were when it was made.
//! Every loop, here or in a program, is charged for its work, which is what keeps polls frequent.
//!
//! A search can pause only where its whole state is in the stack and the registers: before an attempt, at a fork or a
//! counter, or while backtracking. Every loop of a program passes one of those.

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

/// What a poll asks of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Continue,
    /// End with [`MatchError::Paused`] at the next place that allows it. That may be in a later search.
    Pause,
    /// End with [`MatchError::Interrupted`] now.
    Stop,
}

/// Where a paused search goes on.
#[derive(Clone, Copy, Debug)]
struct Pause {
    start: usize,
    /// The attempt at `start` is under way, and goes on by backtracking.
    is_attempting: bool,
}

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
    /// While a pause is wanted the fuel is here instead, so that all spending takes the slow path, which looks for it.
    fuel_before_pause: Option<usize>,
    pause: Option<Pause>,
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
            fuel_before_pause: None,
            pause: None,
        }
    }

    /// Bounds the backtrack stack, in bytes.
    #[inline]
    pub fn set_stack_limit(&mut self, bytes: usize) {
        // A register must be able to hold the stack's height.
        self.max_entries = (bytes / size_of::<Entry>()).min(u32::MAX as usize);
        if self.stack.capacity() > self.max_entries && self.pause.is_none() {
            self.stack = Vec::new();
        }
    }

    /// The memory of the backtrack stack, which a paused search keeps.
    pub fn stack_bytes(&self) -> usize {
        self.stack.capacity() * size_of::<Entry>()
    }

    /// Has [`Self::captures`] give those of an earlier match.
    pub fn set_captures(&mut self, captures: &[u32]) {
        self.registers.clear();
        self.registers.extend(captures);
        self.capture_slots = captures.len();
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
    /// `poll` is called about once a millisecond of work or more often. After a pause, the next call must have the same
    /// arguments, and goes on with that search.
    /// Under `u` or `v`, a `start` inside a surrogate pair means the start of that pair.
    #[inline]
    pub fn exec(
        &mut self,
        regex: &Regex,
        input: Input<'_>,
        start: usize,
        sticky: bool,
        poll: &mut dyn FnMut() -> Verdict,
    ) -> Result<bool> {
        let result = match input {
            Input::Latin1(text) => self.search(regex, text, start, sticky, poll),
            Input::Utf16(text) => self.search(regex, text, start, sticky, poll),
        };
        if self.stack.capacity() > KEPT_ENTRIES && self.pause.is_none() {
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
        poll: &mut dyn FnMut() -> Verdict,
    ) -> Result<bool> {
        if !U::IS_UTF16 && search.needs_wide_text {
            return Ok(false);
        }
        let inside_pair = |position| U::IS_UTF16 && program.unicode && splits_pair(text, position);
        let (start, is_resuming) = match self.pause {
            Some(pause) => self.end_pause(program, pause),
            None => (start, false),
        };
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
                let is_pausing = self.spend(CHUNK.min(end - start), poll)?;
                start += CHUNK;
                if is_pausing && start < end {
                    return Err(self.pause_at(start + usize::from(inside_pair(start)), false));
                }
                continue;
            };
            if self.spend(candidate - start + program.step_cost, poll)? && !inside_pair(candidate) {
                return Err(self.pause_at(candidate, false));
            }
            start = candidate + 1;
            if inside_pair(candidate) {
                continue;
            }
            let mut entry = (0, candidate);
            if !prepared {
                prepared = true;
                if !is_resuming {
                    self.prepare(program);
                } else if let Some(choice) =
                    self.backtrack_after_pause(program, text, candidate, poll)?
                {
                    entry = choice;
                } else {
                    continue;
                }
            }
            let outcome = self.attempt(program, text, entry, poll);
            if let Some(match_end) = outcome.map_err(|error| self.end_attempt(candidate, error))? {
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

    #[cold]
    fn pause_at(&mut self, start: usize, is_attempting: bool) -> MatchError {
        (self.pause, self.fuel_before_pause) = (Some(Pause { start, is_attempting }), None);
        MatchError::Paused
    }

    #[cold]
    fn end_attempt(&mut self, start: usize, error: MatchError) -> MatchError {
        if error == MatchError::Paused { self.pause_at(start, true) } else { error }
    }

    #[cold]
    fn end_pause(&mut self, program: &Program, pause: Pause) -> (usize, bool) {
        /// Getting back to where it paused costs a step for the attempt, one for backtracking, and one for the instruction.
        const REPEATED_STEPS: usize = 3;
        (self.pause, self.fuel) = (None, POLL_INTERVAL + REPEATED_STEPS * program.step_cost);
        (pause.start, pause.is_attempting)
    }

    #[cold]
    #[inline(never)]
    fn backtrack_after_pause<U: Unit>(
        &mut self,
        program: &Program,
        text: &[U],
        start: usize,
        poll: &mut dyn FnMut() -> Verdict,
    ) -> Result<Option<(Pc, usize)>> {
        self.backtrack(program, text, poll).map_err(|error| self.end_attempt(start, error))
    }

    /// Pays for a step, or pauses with `retry` on the stack, so that backtracking comes back to this step.
    #[inline(always)]
    fn step(
        &mut self,
        program: &Program,
        retry: Entry,
        poll: &mut dyn FnMut() -> Verdict,
    ) -> Result<()> {
        if self.spend(program.step_cost, poll)? {
            self.push(retry).and(Err(MatchError::Paused))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn prepare(&mut self, program: &Program) {
        /// Clearing a fixed number of registers takes no call.
        const USUAL_REGISTERS: usize = 16;
        self.stack.clear();
        if self.registers.len() < program.register_count.max(USUAL_REGISTERS) {
            self.registers.resize(program.register_count.max(USUAL_REGISTERS), UNSET);
        }
        self.capture_slots = program.capture_slots;
        self.registers[..USUAL_REGISTERS].fill(UNSET);
        if program.capture_slots > USUAL_REGISTERS {
            self.registers[USUAL_REGISTERS..program.capture_slots].fill(UNSET);
        }
    }

    /// Runs the program from `pc` at `position`, and gives the end of the match.
    #[inline(always)]
    fn attempt<U: Unit>(
        &mut self,
        program: &Program,
        text: &[U],
        (mut pc, mut position): (Pc, usize),
        poll: &mut dyn FnMut() -> Verdict,
    ) -> Result<Option<usize>> {
        let code = &program.code[..];
        let class_at = |index: u32| &program.classes[index as usize];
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
                    self.step(
                        program,
                        Entry::Choice { pc: pc - 1, position: position as u32 },
                        poll,
                    )?;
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
                    self.step(
                        program,
                        Entry::Choice { pc: pc - 1, position: position as u32 },
                        poll,
                    )?;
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
        poll: &mut dyn FnMut() -> Verdict,
    ) -> Result<Option<(Pc, usize)>> {
        while let Some(entry) = self.stack.pop() {
            self.step(program, entry, poll)?;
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
        poll: &mut dyn FnMut() -> Verdict,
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
        poll: &mut dyn FnMut() -> Verdict,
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
        poll: &mut dyn FnMut() -> Verdict,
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

    /// Returns whether a pause is wanted. A caller that cannot pause leaves that to the next one that can.
    #[inline(always)]
    fn spend(&mut self, work: usize, poll: &mut dyn FnMut() -> Verdict) -> Result<bool> {
        let overdrawn;
        (self.fuel, overdrawn) = self.fuel.overflowing_sub(work);
        if overdrawn { self.refuel(work, poll) } else { Ok(false) }
    }

    /// Polls along a walk over text that was charged for when it was consumed.
    #[inline(always)]
    fn spend_per_chunk(
        &mut self,
        position: usize,
        poll: &mut dyn FnMut() -> Verdict,
    ) -> Result<()> {
        if position % CHUNK == CHUNK - 1 { self.spend(CHUNK, poll).map(drop) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn refuel(&mut self, work: usize, poll: &mut dyn FnMut() -> Verdict) -> Result<bool> {
        let left = self.fuel_before_pause.and_then(|fuel| fuel.checked_sub(work));
        let verdict = if left.is_some() { Verdict::Pause } else { poll() };
        (self.fuel, self.fuel_before_pause) = match verdict {
            Verdict::Pause => (0, left.or(Some(POLL_INTERVAL))),
            _ => (POLL_INTERVAL, None),
        };
        if verdict == Verdict::Stop {
            Err(MatchError::Interrupted)
        } else {
            Ok(verdict == Verdict::Pause)
        }
    }
}

/// The start of the character before `position`, if it is in `class`.
#[inline(always)]
fn step_back<U: Unit>(class: &Class, text: &[U], position: usize) -> Option<usize> {
    char_before(text, position, class.wide)
        .and_then(|(c, start)| class.contains(c).then_some(start))
}
