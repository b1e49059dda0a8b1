//! Groups: their kinds, names, modifiers and alternatives.

use std::mem;

use icu_properties::{
    CodePointSetData,
    props::{IdContinue, IdStart},
};

use super::{Parser, Result, ascii};
use crate::{
    Flags, GroupName, SyntaxError,
    limits::{MAX_GROUPS, MAX_NESTING},
    tree::{Node, NodeId},
};

#[derive(Clone, Copy)]
pub(super) enum GroupKind {
    Plain,
    Capture(u32),
    Look { behind: bool, negated: bool },
}

/// A group whose `)` has not been read, or the whole pattern.
pub(super) struct Group {
    kind: GroupKind,
    outer_flags: Flags,
    /// Where the group's contents begin, and where its current alternative does.
    start: usize,
    alternative_start: usize,
    alternatives: Vec<NodeId>,
    pub terms: Vec<NodeId>,
}

impl Group {
    pub fn new(kind: GroupKind, outer_flags: Flags, start: usize) -> Self {
        Self {
            kind,
            outer_flags,
            start,
            alternative_start: start,
            alternatives: Vec::new(),
            terms: Vec::new(),
        }
    }
}

impl Parser<'_> {
    pub(super) fn open_group(&mut self) -> Result<()> {
        if self.outer_groups.len() >= MAX_NESTING {
            return Err(SyntaxError::TooDeep);
        }
        self.end_literal()?;
        let outer_flags = self.flags;
        let kind = self.group_kind()?;
        let outer = mem::replace(&mut self.group, Group::new(kind, outer_flags, self.position));
        self.outer_groups.push(outer);
        Ok(())
    }

    pub(super) fn close_group(&mut self) -> Result<()> {
        let outer = self.outer_groups.pop().ok_or(SyntaxError::UnmatchedParenthesis)?;
        let body = self.end_disjunction()?;
        let group = mem::replace(&mut self.group, outer);
        self.flags = group.outer_flags;
        match group.kind {
            GroupKind::Plain => self.quantified(body),
            GroupKind::Capture(group) => self.atom(Node::Capture { group, body }),
            GroupKind::Look { behind, negated } => {
                let look = self.add(Node::Look { behind, negated, body })?;
                if behind || self.unicode { self.push_term(look) } else { self.quantified(look) }
            }
        }
    }

    pub(super) fn end_alternative(&mut self) -> Result<()> {
        self.group.alternative_start = self.position;
        if self.builds_tree {
            let sequence = self.end_sequence()?;
            self.group.alternatives.push(sequence);
        }
        Ok(())
    }

    pub(super) fn end_disjunction(&mut self) -> Result<NodeId> {
        if self.group.alternatives.is_empty() {
            return self.end_sequence();
        }
        self.end_alternative()?;
        let alternatives = mem::take(&mut self.group.alternatives);
        self.add(Node::Alternatives(alternatives))
    }

    fn end_sequence(&mut self) -> Result<NodeId> {
        self.end_literal()?;
        let terms = mem::take(&mut self.group.terms);
        self.add(Node::Sequence(terms))
    }

    fn group_kind(&mut self) -> Result<GroupKind> {
        if !self.eat(b'?') {
            return self.new_capture();
        }
        let behind = self.eat(b'<');
        let negated = self.eat(b'!');
        if negated || self.eat(b'=') {
            Ok(GroupKind::Look { behind, negated })
        } else if behind {
            self.declare_name()?;
            self.new_capture()
        } else {
            self.modifiers()?;
            Ok(GroupKind::Plain)
        }
    }

    fn new_capture(&mut self) -> Result<GroupKind> {
        if self.groups_seen == MAX_GROUPS {
            return Err(SyntaxError::TooManyGroups);
        }
        self.groups_seen += 1;
        Ok(GroupKind::Capture(self.groups_seen))
    }

    /// Reads and applies the `i-ms:` of `(?i-ms:…)`.
    fn modifiers(&mut self) -> Result<()> {
        let mut seen = Flags::default();
        let mut removing = false;
        loop {
            match self.next().map(ascii) {
                Some(b':') if removing && seen == Flags::default() => {
                    return Err(SyntaxError::InvalidFlagGroup);
                }
                Some(b':') => return Ok(()),
                Some(b'-') if !removing => removing = true,
                Some(letter @ (b'i' | b'm' | b's'))
                    if let Some(flag) = Flags::from_letter(letter.into()) =>
                {
                    if seen.contains(flag) {
                        return Err(SyntaxError::RepeatedFlag);
                    }
                    seen = seen | flag;
                    self.flags =
                        if removing { self.flags.without(flag) } else { self.flags | flag };
                }
                _ => return Err(SyntaxError::InvalidGroup),
            }
        }
    }

    fn declare_name(&mut self) -> Result<()> {
        let here = self.position;
        let name = self.group_name()?;
        let index = match self.declarations.get(&name) {
            // Earlier bearers already exclude the last one, so they exclude whatever it does.
            Some(&(_, last)) if self.might_both_participate(last) => {
                return Err(SyntaxError::DuplicateGroupName);
            }
            Some(&(index, _)) => index,
            None => {
                self.names.push(GroupName { name: name.clone(), groups: Vec::new() });
                self.names.len() - 1
            }
        };
        self.names[index].groups.push(self.groups_seen + 1);
        self.declarations.insert(name, (index, here));
        Ok(())
    }

    /// Whether one match can pass both an earlier position in the pattern and the current one.
    fn might_both_participate(&self, earlier: usize) -> bool {
        let mut open = self.outer_groups.iter().chain([&self.group]);
        open.rfind(|group| group.start <= earlier)
            .is_some_and(|shared| shared.alternative_start <= earlier)
    }

    /// Reads a name and its closing `>`.
    pub(super) fn group_name(&mut self) -> Result<String> {
        let mut name = String::new();
        while name.is_empty() || !self.eat(b'>') {
            let c = if self.eat_all("\\u") {
                Some(self.unicode_escape(true).ok_or(SyntaxError::InvalidUnicodeEscape)?)
            } else {
                self.next_in_mode(true)
            };
            let is_allowed = |&c: &char| match c {
                '$' | '_' => true,
                _ if name.is_empty() => CodePointSetData::new::<IdStart>().contains(c),
                _ => {
                    matches!(c, '\u{200C}' | '\u{200D}')
                        || CodePointSetData::new::<IdContinue>().contains(c)
                }
            };
            let c = c
                .and_then(char::from_u32)
                .filter(is_allowed)
                .ok_or(SyntaxError::InvalidGroupName)?;
            name.push(c);
        }
        Ok(name)
    }

    /// The number of capturing groups in the whole pattern, and whether any is named.
    /// They decide what `\1` and `\k` mean, even before the groups are read.
    pub(super) fn census(&mut self) -> (u32, bool) {
        *self.census.get_or_insert_with(|| {
            let at = |index: usize| self.source.get(index).map(|&unit| ascii(unit.into()));
            let (mut count, mut any_named) = (0, false);
            // A nested class ends this early, but under `v` a class cannot hold a bare `(`.
            let mut in_class = false;
            let mut index = 0;
            while let Some(c) = at(index) {
                index += 1;
                match c {
                    b'\\' => index += 1,
                    b'[' | b']' => in_class = c == b'[',
                    b'(' if !in_class => {
                        let plain = at(index) != Some(b'?');
                        let named = !plain
                            && at(index + 1) == Some(b'<')
                            && !matches!(at(index + 2), Some(b'=' | b'!'));
                        count += u32::from(plain || named);
                        any_named |= named;
                    }
                    _ => {}
                }
            }
            (count, any_named)
        })
    }
}
