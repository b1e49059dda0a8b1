//! Finds the positions at which a match could start, so that the matcher tries no others.

use std::ops::Range;

use crate::{
    guard::{END, Guard, symbol},
    limits::descend,
    program::{Inst, Program},
    text::{Needles, Unit, symbol_at},
    tree::{Node, NodeId, Pattern, Repeat, Tree, UNBOUNDED},
};

/// A set of offsets from the start of a match, one bit each.
type Offsets = u8;

#[derive(Debug)]
pub(crate) struct Search {
    pub guard: Guard,
    min_length: usize,
    /// How far from the text's end a match can start.
    max_from_end: usize,
    starts_text: bool,
    pub needs_wide_text: bool,
    window: Option<Box<Window>>,
    /// The class of the unbounded run that the pattern opens with. When an attempt fails, it has
    /// already tried all that an attempt from later in the same run would.
    pub leading_run: Option<u32>,
}

impl Search {
    pub fn new(pattern: &Pattern, program: &Program) -> Self {
        let summary = pattern.tree.summary(pattern.root);
        let leading_run = match program.code.iter().find(|inst| !matches!(inst, Inst::Overwrite(_)))
        {
            Some(
                &(Inst::Run { class, max: UNBOUNDED, .. }
                | Inst::GreedyRun { class, max: UNBOUNDED, .. }),
            ) => Some(class),
            _ => None,
        };
        Self {
            guard: summary.guard(Guard::ALL),
            min_length: summary.min_length as usize,
            max_from_end: if summary.ends_text { summary.max_length as usize } else { usize::MAX },
            starts_text: summary.starts_text,
            needs_wide_text: summary.needs_wide_text,
            window: (summary.min_length > 0 && !summary.starts_text)
                .then(|| Box::new(Window::new(pattern))),
            leading_run,
        }
    }

    pub fn heap_size(&self) -> usize {
        self.window.as_deref().map_or(0, size_of_val)
    }

    /// The starts that lengths and anchors allow.
    #[inline(always)]
    pub fn starts(&self, text_length: usize, start: usize, sticky: bool) -> Range<usize> {
        let end = (text_length + 1).saturating_sub(self.min_length);
        let end = if sticky { end.min(start.saturating_add(1)) } else { end };
        let end = if self.starts_text { end.min(1) } else { end };
        start.max(text_length.saturating_sub(self.max_from_end))..end
    }

    #[inline]
    pub fn skip_ahead(&self, text: &[u8], start: usize, sticky: bool) -> Option<usize> {
        /// A longer text is left to the matcher, which has quicker ways to scan it, and polls.
        const MAX_STARTS: usize = 24;
        let Range { start: first, end } = self.starts(text.len(), start, sticky);
        match (end.checked_sub(first)?, &self.window) {
            (0, _) => None,
            (1, _) => self.guard.admits(symbol_at(text, first)).then_some(first),
            (2..=MAX_STARTS, Some(window)) => {
                Some(first + window.scan(&text[first..end + window.length - 1])?)
            }
            _ => Some(start),
        }
    }

    /// The first likely start in a non-empty part of [`Self::starts`].
    #[inline(always)]
    pub fn find<U: Unit>(&self, text: &[U], mut starts: Range<usize>) -> Option<usize> {
        match &self.window {
            Some(window) => Some(
                starts.start + window.find(&text[starts.start..starts.end + window.length - 1])?,
            ),
            None => starts.find(|&start| self.guard.admits(symbol_at(text, start))),
        }
    }
}

/// What each of the first few code units of a match can be.
#[derive(Debug)]
struct Window {
    /// For each symbol, the offsets at which it cannot stand.
    excluded: [Offsets; END + 1],
    length: usize,
    /// An offset that allows few, rare bytes.
    pivot: Option<(usize, Needles)>,
    /// Whether that offset allows nothing past Latin-1, so that it serves for UTF-16 too.
    pivot_is_exact: bool,
}

impl Window {
    fn new(pattern: &Pattern) -> Self {
        let summary = pattern.tree.summary(pattern.root);
        let length = summary.min_length.min(Offsets::BITS) as usize;
        let mut guards = [Guard::NONE; Offsets::BITS as usize];
        let guards = &mut guards[..length];
        spread(&pattern.tree, pattern.root, 1, guards, 0);
        guards[0] = guards[0] & summary.first;

        let mut excluded = [Offsets::MAX >> (Offsets::BITS as usize - length); END + 1];
        for (offset, guard) in guards.iter().enumerate() {
            guard.symbols().for_each(|symbol| excluded[symbol] &= !(1 << offset));
        }
        let pivots = guards.iter().enumerate().filter_map(|(offset, guard)| {
            let needles = Needles::new(guard.latin1().symbols())?;
            Some((guard.latin1().symbols().map(frequency).sum::<u32>(), (offset, needles)))
        });
        let pivot = pivots.min_by_key(|&(frequency, _)| frequency).map(|(_, pivot)| pivot);
        let pivot_is_exact =
            pivot.is_some_and(|(offset, _)| guards[offset] == guards[offset].latin1());
        Self { excluded, length, pivot, pivot_is_exact }
    }

    #[inline(always)]
    fn find<U: Unit>(&self, text: &[U]) -> Option<usize> {
        // Below this length, calling `memchr` costs more than it saves.
        const SHORT_TEXT: usize = 16;
        match self.pivot {
            Some((offset, needles))
                if text.len() > SHORT_TEXT && (!U::IS_UTF16 || self.pivot_is_exact) =>
            {
                self.find_by_pivot(text, offset, needles)
            }
            _ => self.scan(text),
        }
    }

    #[inline]
    fn find_by_pivot<U: Unit>(&self, text: &[U], offset: usize, needles: Needles) -> Option<usize> {
        let pivots = &text[offset..=text.len() - self.length + offset];
        let mut start = 0;
        loop {
            start += U::find(&pivots[start..], needles)?;
            let mut window = text[start..start + self.length].iter().enumerate();
            if window.all(|(offset, unit)| self.excluded[symbol(unit.value())] >> offset & 1 == 0) {
                return Some(start);
            }
            start += 1;
        }
    }

    /// Shift-or: bit `n` of the state is clear when the last `n + 1` units fit the window's start.
    #[inline(always)]
    fn scan<U: Unit>(&self, text: &[U]) -> Option<usize> {
        let complete = 1 << (self.length - 1);
        let mut state = Offsets::MAX;
        let last = text.iter().position(|unit| {
            state = state << 1 | self.excluded[symbol(unit.value())];
            state & complete == 0
        })?;
        Some(last + 1 - self.length)
    }
}

/// A rough weight for how often a byte occurs in prose and code.
fn frequency(byte: usize) -> u32 {
    match byte as u8 {
        b' ' => 12,
        b'e' | b't' | b'a' | b'o' | b'i' | b'n' | b's' | b'r' => 6,
        b'a'..=b'z' | b'0'..=b'9' | b'\n' | b'.' | b',' => 3,
        _ => 1,
    }
}

/// Adds to `guards` what a node may consume when it starts at one of `starts`. Gives where it may end.
fn spread(tree: &Tree, id: NodeId, starts: Offsets, guards: &mut [Guard], depth: usize) -> Offsets {
    if starts.trailing_zeros() as usize >= guards.len() {
        return 0;
    }
    let shift = |offsets: Offsets, by: u32| offsets.unbounded_shl(by);
    let onwards = |offsets: Offsets| offsets | offsets.wrapping_neg();
    let mut admit = |offsets: Offsets, guard: Guard| {
        for (_, slot) in
            guards.iter_mut().enumerate().filter(|(offset, _)| offsets >> offset & 1 != 0)
        {
            *slot = *slot | guard;
        }
        offsets << 1
    };
    let summary = tree.summary(id);
    match &tree[id] {
        Node::Literal(units) => {
            let units = units.iter().take(Offsets::BITS as usize);
            return units
                .fold(starts, |offsets, &unit| admit(offsets, Guard::only(symbol(unit.into()))));
        }
        Node::Set(set) if tree.is_wide(set) => {
            let after_one = admit(starts, summary.first);
            return after_one | admit(after_one, Guard::of(&[(0xDC00, 0xDFFF)]));
        }
        Node::Set(_) => return admit(starts, summary.first),
        Node::BackReference(..) => return starts | admit(onwards(starts), Guard::ALL),
        _ => {}
    }
    let mut inner = |id, starts| descend(depth, || spread(tree, id, starts, guards, depth + 1));
    match tree[id] {
        Node::Sequence(ref parts) => {
            parts.iter().fold(starts, |offsets, &part| inner(part, offsets))
        }
        Node::Alternatives(ref options) => {
            options.iter().fold(0, |ends, &option| ends | inner(option, starts))
        }
        Node::Capture { body, .. } => inner(body, starts),
        Node::Repeat(Repeat { body, min, max: 1, .. }) => {
            inner(body, starts) | if min == 0 { starts } else { 0 }
        }
        Node::Repeat(Repeat { body, .. }) => {
            // The offsets that lie `from..=to` units past a start.
            let past = |from: u32, to: u32| {
                (from..=to.min(Offsets::BITS)).fold(0, |all, by| all | shift(starts, by))
            };
            inner(body, past(0, summary.max_length.saturating_sub(1)));
            past(summary.min_length, summary.max_length)
        }
        _ => starts,
    }
}
