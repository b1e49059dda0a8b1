//! ECMAScript regular expressions, with the syntax of Annex B.
//!
//! A pattern is parsed to a tree, compiled to a small program, and run by a backtracking matcher
//! whose stack is explicit and bounded. Offsets count UTF-16 code units.
//!
//! ```
//! use cairn_regexp::{Flags, Input, Matcher, Regex, Verdict};
//!
//! let pattern: Vec<u16> = r"(\d+)px".encode_utf16().collect();
//! let regex = Regex::new(&pattern, Flags::default()).unwrap();
//! let mut matcher = Matcher::new();
//! let found = matcher.exec(&regex, Input::Latin1(b"top: 12px"), 0, false, &mut || Verdict::Continue);
//! assert_eq!(found, Ok(true));
//! assert_eq!(matcher.captures(), [5, 9, 5, 7]);
//! ```

#![forbid(unsafe_code)]

mod case;
mod charset;
mod compiler;
mod error;
mod flags;
mod guard;
mod limits;
mod matcher;
mod parser;
mod program;
mod properties;
mod search;
mod text;
mod tree;

pub use error::{MatchError, SyntaxError};
pub use flags::Flags;
pub use limits::{DEFAULT_STACK_LIMIT, MAX_GROUPS, MAX_NESTING};
pub use matcher::{Matcher, UNSET, Verdict};
pub use text::Input;

use limits::Interrupt;

/// Checks a pattern's syntax without compiling it.
///
/// [`Regex::new`] may still refuse a valid pattern, as [`SyntaxError::TooLarge`].
pub fn validate(pattern: &[u16], flags: Flags) -> Result<(), SyntaxError> {
    validate_until(pattern, flags, &|| false)
}

/// Like [`validate`], but fails with [`SyntaxError::Stopped`] soon after `interrupt` returns true.
pub fn validate_until(
    pattern: &[u16],
    flags: Flags,
    interrupt: &dyn Fn() -> bool,
) -> Result<(), SyntaxError> {
    parser::validate(pattern, flags, Interrupt::new(interrupt))
}

/// A compiled pattern. It is immutable: a match keeps all its state in a [`Matcher`].
#[derive(Debug)]
pub struct Regex {
    program: program::Program,
    search: search::Search,
    names: Vec<GroupName>,
    flags: Flags,
}

/// A name given by `(?<name>…)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GroupName {
    /// The name, with its escapes decoded.
    pub name: String,
    /// The groups that bear it. At most one takes part in a match.
    pub groups: Vec<u32>,
}

impl Regex {
    /// Compiles a pattern. The flags `d`, `g` and `y` are only stored: acting on them is the caller's job.
    pub fn new(pattern: &[u16], flags: Flags) -> Result<Self, SyntaxError> {
        Self::new_until(pattern, flags, &|| false)
    }

    /// Like [`Self::new`], but fails with [`SyntaxError::Stopped`] soon after `interrupt` returns true.
    pub fn new_until(
        pattern: &[u16],
        flags: Flags,
        interrupt: &dyn Fn() -> bool,
    ) -> Result<Self, SyntaxError> {
        let pattern = parser::parse(pattern, flags, Interrupt::new(interrupt))?;
        let program = compiler::compile(&pattern, Interrupt::new(interrupt))?;
        let search = search::Search::new(&pattern, &program);
        Ok(Self { program, search, names: pattern.names, flags })
    }

    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// A quick look at Latin-1 text, which spares most failing searches of a short one the cost of a [`Matcher`]. Gives a
    /// start from which a search finds the same as from `start`, or `None` if it would find nothing.
    #[inline]
    pub fn skip_ahead(&self, text: &[u8], start: usize, sticky: bool) -> Option<usize> {
        self.search.skip_ahead(text, start, sticky)
    }

    /// The number of groups, counting the whole match as group 0.
    pub fn group_count(&self) -> usize {
        self.program.capture_slots / 2
    }

    /// The distinct group names, in order of first appearance.
    pub fn group_names(&self) -> &[GroupName] {
        &self.names
    }

    /// The bytes that this value owns outside itself.
    pub fn heap_size(&self) -> usize {
        let name_size = |name: &GroupName| {
            size_of::<GroupName>() + name.name.len() + size_of_val(&name.groups[..])
        };
        self.program.heap_size()
            + self.search.heap_size()
            + self.names.iter().map(name_size).sum::<usize>()
    }
}
