//! The grammar of patterns: <https://tc39.es/ecma262/#sec-regular-expressions-patterns>.
//!
//! Open groups are kept on an explicit stack. Validation runs the same code but builds no tree.

mod class;
mod escape;
mod group;

use std::{collections::BTreeMap, mem};

use self::{
    escape::Escape,
    group::{Group, GroupKind},
};
use crate::{
    Flags, GroupName, SyntaxError,
    case::Case,
    charset::{CharSet, LINE_TERMINATORS},
    limits::{Interrupt, MAX_TREE_BYTES},
    text::{self, is_surrogate},
    tree::{Assertion, Node, NodeId, Pattern, Reference, Repeat, Tree, UNBOUNDED},
};

type Result<T> = std::result::Result<T, SyntaxError>;

pub(crate) fn validate(source: &[u16], flags: Flags, interrupt: Interrupt<'_>) -> Result<()> {
    Parser::new(source, flags, false, interrupt).pattern().map(drop)
}

pub(crate) fn parse(source: &[u16], flags: Flags, interrupt: Interrupt<'_>) -> Result<Pattern> {
    Parser::new(source, flags, true, interrupt).pattern()
}

struct Parser<'a> {
    source: &'a [u16],
    position: usize,
    /// The flags in force here, after modifiers.
    flags: Flags,
    unicode: bool,
    builds_tree: bool,
    tree: Tree,
    bytes_left: usize,
    interrupt: Interrupt<'a>,
    group: Group,
    outer_groups: Vec<Group>,
    /// Characters read but not yet made into a term of `group`.
    literal: Vec<u16>,
    groups_seen: u32,
    /// The number of capturing groups in the whole pattern, and whether any is named, once needed.
    census: Option<(u32, bool)>,
    names: Vec<GroupName>,
    /// Each name's index in `names`, and where it was last declared.
    declarations: BTreeMap<String, (usize, usize)>,
    named_references: Vec<String>,
    has_back_references: bool,
}

impl<'a> Parser<'a> {
    fn new(source: &'a [u16], flags: Flags, builds_tree: bool, interrupt: Interrupt<'a>) -> Self {
        let unicode = flags.either_unicode();
        Self {
            source,
            position: 0,
            flags,
            unicode,
            builds_tree,
            tree: Tree::new(unicode, if builds_tree { source.len().min(256) / 2 + 1 } else { 0 }),
            bytes_left: MAX_TREE_BYTES,
            interrupt,
            group: Group::new(GroupKind::Plain, flags, 0),
            outer_groups: Vec::new(),
            literal: Vec::new(),
            groups_seen: 0,
            census: None,
            names: Vec::new(),
            declarations: BTreeMap::new(),
            named_references: Vec::new(),
            has_back_references: false,
        }
    }

    fn pattern(mut self) -> Result<Pattern> {
        self.charge(size_of_val(self.source).saturating_mul(4))?;
        while let Some(c) = self.next() {
            self.interrupt.step()?;
            self.term(c)?;
        }
        if !self.outer_groups.is_empty() {
            return Err(SyntaxError::UnterminatedGroup);
        }
        let root = self.end_disjunction()?;
        let mut named_references = Vec::new();
        for name in mem::take(&mut self.named_references) {
            let &(index, _) = self.declarations.get(&name).ok_or(SyntaxError::UnknownGroupName)?;
            self.charge(self.names[index].groups.len() * Tree::NODE_SIZE)?;
            named_references.push(index);
        }
        Ok(Pattern {
            tree: self.tree,
            root,
            group_count: self.groups_seen + 1,
            names: self.names,
            named_references,
            has_back_references: self.has_back_references,
            source_length: self.source.len(),
        })
    }

    fn term(&mut self, c: u32) -> Result<()> {
        let multiline = self.flags.contains(Flags::MULTILINE);
        match ascii(c) {
            b'|' => self.end_alternative(),
            b'(' => self.open_group(),
            b')' => self.close_group(),
            b'^' => {
                self.assertion(if multiline { Assertion::LineStart } else { Assertion::TextStart })
            }
            b'$' => self.assertion(if multiline { Assertion::LineEnd } else { Assertion::TextEnd }),
            b'.' => {
                let excluded =
                    if self.flags.contains(Flags::DOT_ALL) { &[] } else { LINE_TERMINATORS };
                self.atom(Node::Set(CharSet::new(excluded).complement()))
            }
            b'[' => {
                let class = self.class()?;
                self.class_atom(class)
            }
            b'\\' => self.atom_escape(),
            b'*' | b'+' | b'?' => Err(SyntaxError::NothingToRepeat),
            b'{' if self.unicode || self.braced_bounds().is_some() => {
                Err(SyntaxError::NothingToRepeat)
            }
            b'}' | b']' if self.unicode => Err(SyntaxError::LoneQuantifierBrackets),
            _ => self.character(c),
        }
    }

    fn atom_escape(&mut self) -> Result<()> {
        match self.peek() {
            Some(letter @ (b'b' | b'B')) => {
                self.position += 1;
                return self.assertion(Assertion::WordBoundary {
                    negated: letter == b'B',
                    case: self.case(),
                });
            }
            Some(b'1'..=b'9') => {
                let start = self.position;
                let number = self.decimal().unwrap_or_default();
                if number <= self.census().0.into() {
                    return self.back_reference(Reference::Group(number as u32));
                }
                self.position = start;
            }
            Some(b'k') if self.unicode || self.census().1 => {
                if !self.eat_all("k<") {
                    return Err(SyntaxError::InvalidNamedReference);
                }
                let name = self.group_name()?;
                self.named_references.push(name);
                return self.back_reference(Reference::Named(self.named_references.len() - 1));
            }
            _ => {}
        }
        match self.escape(false)? {
            Escape::Character(c) => self.character(c),
            Escape::Class(class) => self.class_atom(class),
        }
    }

    fn back_reference(&mut self, reference: Reference) -> Result<()> {
        self.has_back_references = true;
        self.atom(Node::BackReference(reference, self.case()))
    }

    fn assertion(&mut self, assertion: Assertion) -> Result<()> {
        let node = self.add(Node::Assert(assertion))?;
        self.push_term(node)
    }

    fn character(&mut self, c: u32) -> Result<()> {
        let may_repeat = matches!(self.peek(), Some(b'*' | b'+' | b'?' | b'{'));
        if !self.builds_tree {
            return self.quantified(NodeId::default());
        }
        if may_repeat || !self.is_literal(c) {
            return self.atom(Node::Set(self.case().close(&[(c, c)])));
        }
        text::push_code_point(&mut self.literal, c);
        Ok(())
    }

    /// Whether comparing code units is enough to match `c`.
    fn is_literal(&self, c: u32) -> bool {
        let mut variants = Vec::new();
        self.case().add_variants((c, c), &mut variants);
        variants.is_empty() && !(self.unicode && is_surrogate(c))
    }

    fn atom(&mut self, node: Node) -> Result<()> {
        let node = self.add(node)?;
        self.quantified(node)
    }

    /// Adds a term: `body` with the quantifier that follows it, if any.
    fn quantified(&mut self, body: NodeId) -> Result<()> {
        let Some((min, max)) = self.quantifier()? else { return self.push_term(body) };
        let greedy = !self.eat(b'?');
        let repeat = self.add(Node::Repeat(Repeat { body, min, max, greedy }))?;
        self.push_term(repeat)
    }

    fn quantifier(&mut self) -> Result<Option<(u32, u32)>> {
        let start = self.position;
        let clamp = |count| u32::try_from(count).unwrap_or(UNBOUNDED);
        Ok(Some(match self.next().map(ascii) {
            Some(b'*') => (0, UNBOUNDED),
            Some(b'+') => (1, UNBOUNDED),
            Some(b'?') => (0, 1),
            Some(b'{') if let Some((min, max)) = self.braced_bounds() => {
                if min > max {
                    return Err(SyntaxError::QuantifierOutOfOrder);
                }
                (clamp(min), clamp(max))
            }
            Some(b'{') if self.unicode => return Err(SyntaxError::IncompleteQuantifier),
            _ => {
                self.position = start;
                return Ok(None);
            }
        }))
    }

    /// Reads what follows the `{` of a quantifier, or nothing.
    fn braced_bounds(&mut self) -> Option<(u64, u64)> {
        self.attempt(|parser| {
            let min = parser.decimal()?;
            let max = if parser.eat(b',') { parser.decimal().unwrap_or(u64::MAX) } else { min };
            parser.eat(b'}').then_some((min, max))
        })
    }

    fn decimal(&mut self) -> Option<u64> {
        let mut value = u64::from(self.digit(10)?);
        while let Some(digit) = self.digit(10) {
            value = value.saturating_mul(10).saturating_add(digit.into());
        }
        Some(value)
    }

    fn push_term(&mut self, term: NodeId) -> Result<()> {
        if self.builds_tree {
            self.end_literal()?;
            self.group.terms.push(term);
        }
        Ok(())
    }

    fn end_literal(&mut self) -> Result<()> {
        if !self.literal.is_empty() {
            let units = mem::take(&mut self.literal);
            let literal = self.add(Node::Literal(units))?;
            self.group.terms.push(literal);
        }
        Ok(())
    }

    fn add(&mut self, node: Node) -> Result<NodeId> {
        if !self.builds_tree {
            return Ok(NodeId::default());
        }
        let id = self.tree.add(node);
        let ranges =
            if let Node::Set(set) = &self.tree[id] { size_of_val(set.ranges()) } else { 0 };
        self.charge(Tree::NODE_SIZE + ranges)?;
        Ok(id)
    }

    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(SyntaxError::TooLarge)?;
        self.interrupt.step()
    }

    fn case(&self) -> Case {
        match (self.builds_tree && self.flags.contains(Flags::IGNORE_CASE), self.unicode) {
            (false, _) => Case::Sensitive,
            (true, false) => Case::Uppercase,
            (true, true) => Case::SimpleFold,
        }
    }

    /// The next character as far as syntax cares: see [`ascii`].
    fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    fn peek_at(&self, offset: usize) -> Option<u8> {
        self.source.get(self.position + offset).map(|&unit| ascii(unit.into()))
    }

    fn next(&mut self) -> Option<u32> {
        self.next_in_mode(self.unicode)
    }

    fn next_in_mode(&mut self, unicode: bool) -> Option<u32> {
        let (c, end) = text::char_after(self.source, self.position, unicode)?;
        self.position = end;
        Some(c)
    }

    fn eat(&mut self, expected: u8) -> bool {
        let found = self.peek() == Some(expected);
        if found {
            self.position += 1;
        }
        found
    }

    fn eat_all(&mut self, expected: &str) -> bool {
        self.attempt(|parser| expected.bytes().all(|c| parser.eat(c)).then_some(())).is_some()
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = char::from(self.peek()?).to_digit(radix)?;
        self.position += 1;
        Some(digit)
    }

    /// Consumes nothing if `read` fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.position;
        let result = read(self);
        if result.is_none() {
            self.position = start;
        }
        result
    }
}

/// Narrows a character to a byte. Everything past ASCII becomes 0x80, which no syntax uses.
fn ascii(c: u32) -> u8 {
    c.min(0x80) as u8
}
