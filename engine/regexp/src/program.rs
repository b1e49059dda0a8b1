//! The compiled form of a pattern.

use crate::{
    case::Case,
    charset::CharSet,
    guard::{END, Guard},
    text::{Needles, Unit, char_after},
    tree::Assertion,
};

/// An index into [`Program::code`].
pub(crate) type Pc = u32;

/// An index into the matcher's registers. Group `n` starts in register `2n` and ends in `2n + 1`.
pub(crate) type Register = u32;

/// The most code units that one instruction holds.
pub(crate) const LITERAL_UNITS: usize = 8;

/// An instruction succeeds and goes on to the next, or fails and backtracks.
/// The fields `class`, `guard`, `follow` and `table` index the program's tables.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Inst {
    /// Consumes either code unit.
    Unit(u16, u16),
    Literal {
        length: u8,
        units: [u16; LITERAL_UNITS],
    },
    Class {
        class: u32,
    },
    /// These two consume backwards, inside a lookbehind.
    UnitBefore(u16),
    ClassBefore {
        class: u32,
    },
    /// Looks at one character without consuming it.
    Peek {
        class: u32,
        behind: bool,
        negated: bool,
    },
    /// Consumes as many characters as it can, and never gives one back.
    Run {
        class: u32,
        min: u32,
        max: u32,
    },
    /// Like `Run`, but backtracks to each earlier position that `follow` admits.
    GreedyRun {
        class: u32,
        min: u32,
        max: u32,
        follow: u32,
    },
    /// Consumes characters until `follow` admits the next, then skips two instructions.
    /// It backtracks into those two, which consume one more and jump back.
    LazyRun {
        class: u32,
        follow: u32,
    },
    Assert(Assertion),
    BackReference {
        group: u32,
        case: Case,
        backward: bool,
    },
    Jump(Pc),
    /// Goes to `first`, and backtracks to `second`; but to neither where its guard refuses.
    Fork {
        guards: u32,
        first: Pc,
        second: Pc,
    },
    /// Jumps by the next symbol.
    Switch {
        table: u32,
    },
    /// Stores the position. Backtracking undoes it.
    Save(Register),
    /// Stores the position where no path could see a stale value.
    Overwrite(Register),
    /// Unsets the registers `from..to`.
    Clear {
        from: Register,
        to: Register,
    },
    ResetCounter(Register),
    Increment(Register),
    JumpIfBelow {
        counter: Register,
        count: u32,
        target: Pc,
    },
    JumpIfReached {
        counter: Register,
        count: u32,
        target: Pc,
    },
    /// Fails if the position is still the one saved.
    RequireProgress(Register),
    /// Starts a lookaround: stores the stack's height in `mark`, and the position in the next register.
    EnterLook {
        mark: Register,
    },
    /// Returns to the stored position and forgets the choices made since.
    LeaveLook {
        mark: Register,
        keeps_captures: bool,
    },
    /// Ends a negative lookaround whose body matched: undoes all that it did, and fails.
    RejectLook {
        mark: Register,
    },
    Fail,
    Match,
}

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub code: Vec<Inst>,
    pub classes: Vec<Class>,
    pub follows: Vec<Guard>,
    pub forks: Vec<[Guard; 2]>,
    pub switches: Vec<[Pc; END + 1]>,
    pub capture_slots: usize,
    pub register_count: usize,
    pub unicode: bool,
    /// The work charged for each fork or backtrack. It stands for the straight-line code between two.
    pub step_cost: usize,
}

impl Program {
    pub fn shrink_to_fit(&mut self) {
        self.code.shrink_to_fit();
        self.classes.shrink_to_fit();
        self.follows.shrink_to_fit();
        self.forks.shrink_to_fit();
        self.switches.shrink_to_fit();
    }

    pub fn heap_size(&self) -> usize {
        size_of_val(&self.code[..])
            + size_of_val(&self.classes[..])
            + size_of_val(&self.follows[..])
            + size_of_val(&self.forks[..])
            + size_of_val(&self.switches[..])
            + self.classes.iter().map(|class| size_of_val(class.set.ranges())).sum::<usize>()
    }
}

/// A set of characters, laid out for matching.
#[derive(Debug)]
pub(crate) struct Class {
    latin1: [bool; 256],
    /// The Latin-1 characters outside the set, if they are few.
    stops: Option<Needles>,
    pub set: CharSet,
    /// Whether matching it must decode surrogate pairs.
    pub wide: bool,
}

impl Class {
    pub fn new(set: CharSet, wide: bool) -> Self {
        let mut latin1 = [false; 256];
        for &(first, last) in set.ranges().iter().take_while(|&&(first, _)| first < 256) {
            latin1[first as usize..=last.min(255) as usize].fill(true);
        }
        let stops = Needles::new(Guard::of(set.ranges()).inverse().latin1().symbols());
        Self { latin1, stops, set, wide }
    }

    #[inline(always)]
    pub fn contains(&self, c: u32) -> bool {
        self.latin1.get(c as usize).copied().unwrap_or_else(|| self.set.contains(c))
    }

    /// The end of the character at `position`, if it is a member.
    #[inline(always)]
    pub fn step<U: Unit>(&self, text: &[U], position: usize) -> Option<usize> {
        char_after(text, position, self.wide).and_then(|(c, end)| self.contains(c).then_some(end))
    }

    /// How many code units at the start of `text` are members.
    #[inline(always)]
    pub fn count_leading<U: Unit>(&self, text: &[U]) -> usize {
        let stop = match self.stops {
            Some(stops) if !U::IS_UTF16 => U::find(text, stops),
            _ => text.iter().position(|unit| !self.contains(unit.value())),
        };
        stop.unwrap_or(text.len())
    }
}
