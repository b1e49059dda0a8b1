//! The parsed pattern. Flags are already applied to its nodes.
//!
//! Nodes live in one vector, children first, so neither summarising nor dropping the tree recurses.

use std::ops::{Index, Range};

use crate::{
    GroupName,
    case::Case,
    charset::{CharSet, LINE_TERMINATORS},
    guard::{END, Guard, symbol},
};

/// The upper bound of `*`, and the length of what it can match. No text is this long.
pub(crate) const UNBOUNDED: u32 = u32::MAX;

#[derive(Debug)]
pub(crate) struct Pattern {
    pub tree: Tree,
    pub root: NodeId,
    /// Counts the whole match as a group.
    pub group_count: u32,
    pub names: Vec<GroupName>,
    /// For each `\k<name>`, its index in `names`.
    pub named_references: Vec<usize>,
    pub has_back_references: bool,
    pub source_length: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NodeId(u32);

#[derive(Debug)]
pub(crate) enum Node {
    /// At least one code unit. Under `u` or `v` it holds no lone surrogate.
    Literal(Vec<u16>),
    Set(CharSet),
    Sequence(Vec<NodeId>),
    Alternatives(Vec<NodeId>),
    Capture {
        group: u32,
        body: NodeId,
    },
    Repeat(Repeat),
    Look {
        behind: bool,
        negated: bool,
        body: NodeId,
    },
    Assert(Assertion),
    BackReference(Reference, Case),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Repeat {
    pub body: NodeId,
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assertion {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordBoundary { negated: bool, case: Case },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reference {
    Group(u32),
    /// An index into [`Pattern::named_references`].
    Named(usize),
}

/// What is known of every way in which a node matches forwards.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    /// What it may consume first.
    pub first: Guard,
    /// What may come next when it consumes nothing.
    pub passes: Guard,
    /// Lengths in code units.
    pub min_length: u32,
    pub max_length: u32,
    /// The groups inside it.
    pub groups: Range<u32>,
    /// Whether it can match and leave one of those groups alone.
    pub skips_groups: bool,
    pub starts_text: bool,
    pub ends_text: bool,
    /// Whether it matches only in a text that has a character past Latin-1.
    pub needs_wide_text: bool,
}

impl Summary {
    const EMPTY: Self = Self {
        first: Guard::NONE,
        passes: Guard::ALL,
        min_length: 0,
        max_length: 0,
        groups: 0..0,
        skips_groups: false,
        starts_text: false,
        ends_text: false,
        needs_wide_text: false,
    };

    fn consuming(first: Guard, min_length: u32, max_length: u32) -> Self {
        Self { first, passes: Guard::NONE, min_length, max_length, ..Self::EMPTY }
    }

    /// The guard for this node followed by something whose guard is `follow`.
    pub fn guard(&self, follow: Guard) -> Guard {
        self.first | (self.passes & follow)
    }

    fn then(self, next: &Self) -> Self {
        Self {
            first: self.guard(next.first),
            passes: self.passes & next.passes,
            min_length: self.min_length.saturating_add(next.min_length),
            max_length: self.max_length.saturating_add(next.max_length),
            groups: join(&self.groups, &next.groups),
            skips_groups: self.skips_groups || next.skips_groups,
            starts_text: self.starts_text || next.starts_text,
            ends_text: self.ends_text || next.ends_text,
            needs_wide_text: self.needs_wide_text || next.needs_wide_text,
        }
    }

    fn or(self, other: Self) -> Self {
        let groups = join(&self.groups, &other.groups);
        Self {
            first: self.first | other.first,
            passes: self.passes | other.passes,
            min_length: self.min_length.min(other.min_length),
            max_length: self.max_length.max(other.max_length),
            skips_groups: !groups.is_empty(),
            groups,
            starts_text: self.starts_text && other.starts_text,
            ends_text: self.ends_text && other.ends_text,
            needs_wide_text: self.needs_wide_text && other.needs_wide_text,
        }
    }
}

/// Joins the groups of two neighbouring parts of the pattern.
fn join(left: &Range<u32>, right: &Range<u32>) -> Range<u32> {
    if left.is_empty() { right.clone() } else { left.start..left.end.max(right.end) }
}

#[derive(Debug)]
pub(crate) struct Tree {
    nodes: Vec<(Node, Summary)>,
    /// Whether the pattern reads a surrogate pair as one character.
    pub unicode: bool,
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize].0
    }
}

impl Tree {
    pub const NODE_SIZE: usize = size_of::<(Node, Summary)>();

    pub fn new(unicode: bool, capacity: usize) -> Self {
        Self { nodes: Vec::with_capacity(capacity), unicode }
    }

    pub fn summary(&self, id: NodeId) -> &Summary {
        &self.nodes[id.0 as usize].1
    }

    /// Whether matching `set` must decode surrogate pairs.
    pub fn is_wide(&self, set: &CharSet) -> bool {
        self.unicode && set.involves_surrogates()
    }

    /// The characters of a node that matches exactly one.
    pub fn as_set(&self, id: NodeId) -> Option<CharSet> {
        match &self[id] {
            Node::Set(set) => Some(set.clone()),
            Node::Literal(units) if units.len() == 1 => Some(CharSet::single(units[0].into())),
            _ => None,
        }
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        let node = match node {
            Node::Sequence(parts) | Node::Alternatives(parts) if parts.len() == 1 => {
                return parts[0];
            }
            Node::Alternatives(options) => {
                self.merge_characters(&options).unwrap_or(Node::Alternatives(options))
            }
            node => node,
        };
        let summary = self.summarize(&node);
        self.nodes.push((node, summary));
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Turns `a|[bc]` into `[abc]`.
    fn merge_characters(&self, options: &[NodeId]) -> Option<Node> {
        let mut ranges = Vec::new();
        for &option in options {
            ranges.extend(self.as_set(option)?.ranges());
        }
        Some(Node::Set(CharSet::new(ranges)))
    }

    fn summarize(&self, node: &Node) -> Summary {
        let summary = |id: &NodeId| self.summary(*id);
        match node {
            Node::Literal(units) => Summary {
                needs_wide_text: units.iter().any(|&unit| unit > 0xFF),
                ..Summary::consuming(
                    Guard::only(symbol(units[0].into())),
                    units.len() as u32,
                    units.len() as u32,
                )
            },
            Node::Set(set) => Summary {
                needs_wide_text: set.ranges().iter().all(|&(first, _)| first > 0xFF),
                ..Summary::consuming(Guard::of(set.ranges()), 1, 1 + u32::from(self.is_wide(set)))
            },
            Node::Sequence(parts) => parts.iter().map(summary).fold(Summary::EMPTY, Summary::then),
            Node::Alternatives(options) => {
                options.iter().map(summary).cloned().reduce(Summary::or).unwrap_or(Summary::EMPTY)
            }
            Node::Capture { group, body } => Summary {
                groups: join(&(*group..group + 1), &summary(body).groups),
                ..summary(body).clone()
            },
            Node::Repeat(Repeat { body, min, max, .. }) => {
                let body = summary(body);
                let repeated = Summary {
                    min_length: body.min_length.saturating_mul(*min),
                    max_length: body.max_length.saturating_mul(*max),
                    ..body.clone()
                };
                if *min == 0 { repeated.or(Summary::EMPTY) } else { repeated }
            }
            &Node::Look { behind, negated, body } => {
                let inner = summary(&body);
                let passes = match (behind, negated) {
                    (false, false) => inner.guard(Guard::ALL),
                    (false, true) if self.as_set(body).is_some() => inner.first.inverse(),
                    _ => Guard::ALL,
                };
                Summary {
                    passes,
                    groups: inner.groups.clone(),
                    skips_groups: inner.skips_groups,
                    starts_text: inner.starts_text && !behind && !negated,
                    needs_wide_text: inner.needs_wide_text && !negated,
                    ..Summary::EMPTY
                }
            }
            Node::Assert(Assertion::TextStart) => Summary { starts_text: true, ..Summary::EMPTY },
            Node::Assert(Assertion::TextEnd) => {
                Summary { passes: Guard::only(END), ends_text: true, ..Summary::EMPTY }
            }
            Node::Assert(Assertion::LineEnd) => {
                Summary { passes: Guard::only(END) | Guard::of(LINE_TERMINATORS), ..Summary::EMPTY }
            }
            Node::Assert(_) => Summary::EMPTY,
            Node::BackReference(..) => {
                Summary { first: Guard::ALL, max_length: UNBOUNDED, ..Summary::EMPTY }
            }
        }
    }
}
