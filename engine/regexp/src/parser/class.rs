//! Character classes, in the older syntax and in that of the `v` flag.
//!
//! Each operand is closed under case as it is read, so set operations and negation need not know of case.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{Parser, Result, ascii, escape::Escape};
use crate::{
    Flags, SyntaxError,
    case::Case,
    charset::{CharSet, Range},
    limits::{MAX_NESTING, descend},
    text,
    tree::{Node, NodeId},
};

#[derive(Default)]
pub(super) struct Class {
    pub chars: CharSet,
    /// Canonicalised members that are not one character long.
    pub strings: BTreeSet<Vec<u32>>,
    /// <https://tc39.es/ecma262/#sec-static-semantics-maycontainstrings>
    pub may_contain_strings: bool,
}

impl From<CharSet> for Class {
    fn from(chars: CharSet) -> Self {
        Self { chars, ..Self::default() }
    }
}

/// A union being read. Its ranges are sorted once, at the end.
#[derive(Default)]
struct Union {
    written: Vec<Range>,
    closed: Vec<Range>,
    strings: BTreeSet<Vec<u32>>,
    may_contain_strings: bool,
}

impl Union {
    fn add(&mut self, operand: Escape) {
        match operand {
            Escape::Character(c) => self.written.push((c, c)),
            Escape::Class(class) => {
                self.closed.extend(class.chars.ranges());
                self.strings.extend(class.strings);
                self.may_contain_strings |= class.may_contain_strings;
            }
        }
    }

    fn add_range(&mut self, first: u32, last: u32) -> Result<()> {
        if first > last {
            return Err(SyntaxError::ClassRangeOutOfOrder);
        }
        self.written.push((first, last));
        Ok(())
    }
}

impl Parser<'_> {
    /// Reads what follows a `[`.
    pub(super) fn class(&mut self) -> Result<Class> {
        self.nested_class(0)
    }

    /// Adds a class as a term. Its strings become alternatives, longest first.
    pub(super) fn class_atom(&mut self, class: Class) -> Result<()> {
        if class.strings.is_empty() {
            return self.atom(Node::Set(class.chars));
        }
        let mut strings = Vec::from_iter(class.strings);
        strings.sort_by_key(|string| Reverse(string.len()));
        let mut options =
            strings.iter().map(|string| self.string_node(string)).collect::<Result<Vec<_>>>()?;
        options.insert(
            strings.partition_point(|string| !string.is_empty()),
            self.add(Node::Set(class.chars))?,
        );
        self.atom(Node::Alternatives(options))
    }

    fn string_node(&mut self, string: &[u32]) -> Result<NodeId> {
        if !string.is_empty() && string.iter().all(|&c| self.is_literal(c)) {
            let mut units = Vec::new();
            string.iter().for_each(|&c| text::push_code_point(&mut units, c));
            return self.add(Node::Literal(units));
        }
        let parts = string
            .iter()
            .map(|&c| self.add(Node::Set(self.case().close(&[(c, c)]))))
            .collect::<Result<_>>()?;
        self.add(Node::Sequence(parts))
    }

    pub(super) fn close(&mut self, ranges: &[Range]) -> Result<CharSet> {
        // Closing a wide range visits every cased character.
        const CLOSURE_COST: usize = 4096;
        let is_wide = |&(first, last): &Range| last - first > 0xFF;
        let visits_table = self.case() != Case::Sensitive && ranges.iter().any(is_wide);
        let closed = self.case().close(ranges);
        self.charge(size_of_val(closed.ranges()) + usize::from(visits_table) * CLOSURE_COST)?;
        Ok(closed)
    }

    pub(super) fn class_string(&mut self, string: &[u32]) -> Result<Vec<u32>> {
        self.charge(size_of::<Vec<u32>>() + size_of_val(string))?;
        Ok(string.iter().map(|&c| self.case().canonicalize(c)).collect())
    }

    fn nested_class(&mut self, depth: usize) -> Result<Class> {
        if depth >= MAX_NESTING {
            return Err(SyntaxError::TooDeep);
        }
        let negated = self.eat(b'^');
        let class = if self.flags.contains(Flags::UNICODE_SETS) {
            descend(depth, || self.set_expression(depth))?
        } else {
            self.class_ranges()?
        };
        match (negated, class.may_contain_strings) {
            (false, _) => Ok(class),
            (true, false) => Ok(class.chars.complement().into()),
            (true, true) => Err(SyntaxError::NegatedClassWithStrings),
        }
    }

    fn finish(&mut self, mut union: Union) -> Result<Class> {
        let Union { strings, may_contain_strings, .. } = union;
        if !self.builds_tree {
            return Ok(Class { may_contain_strings, ..Class::default() });
        }
        self.charge(size_of_val(&union.closed[..]) + strings.len() * size_of::<Vec<u32>>())?;
        let mut chars = self.close(CharSet::new(union.written).ranges())?;
        if !union.closed.is_empty() {
            union.closed.extend(chars.ranges());
            chars = CharSet::new(union.closed);
        }
        Ok(Class { chars, strings, may_contain_strings })
    }

    fn class_ranges(&mut self) -> Result<Class> {
        let mut union = Union::default();
        while !self.eat(b']') {
            let first = self.range_end()?;
            if self.peek_at(1) == Some(b']') || !self.eat(b'-') {
                union.add(first);
                continue;
            }
            match (first, self.range_end()?) {
                (Escape::Character(first), Escape::Character(last)) => {
                    union.add_range(first, last)?
                }
                _ if self.unicode => return Err(SyntaxError::InvalidClass),
                (first, last) => [first, Escape::Character(b'-'.into()), last]
                    .into_iter()
                    .for_each(|part| union.add(part)),
            }
        }
        self.finish(union)
    }

    fn range_end(&mut self) -> Result<Escape> {
        if self.eat(b'\\') {
            return self.escape(true);
        }
        self.next().map(Escape::Character).ok_or(SyntaxError::UnterminatedClass)
    }

    fn set_expression(&mut self, depth: usize) -> Result<Class> {
        if self.eat(b']') {
            return Ok(Class::default());
        }
        let mut operand = self.set_operand(depth)?;
        if let Some(operator) = self.set_operator() {
            return self.set_operation(operand, operator, depth);
        }
        let mut union = Union::default();
        loop {
            if self.set_operator().is_none() && self.eat(b'-') {
                match (operand, self.set_operand(depth)?) {
                    (Escape::Character(first), Escape::Character(last)) => {
                        union.add_range(first, last)?
                    }
                    _ => return Err(SyntaxError::InvalidClass),
                }
            } else {
                union.add(operand);
            }
            if self.eat(b']') {
                return self.finish(union);
            }
            if self.set_operator().is_some() {
                return Err(SyntaxError::InvalidSetOperation);
            }
            operand = self.set_operand(depth)?;
        }
    }

    /// The character of the `&&` or `--` that comes next.
    fn set_operator(&self) -> Option<u8> {
        self.peek().filter(|&c| matches!(c, b'&' | b'-') && self.peek_at(1) == Some(c))
    }

    fn set_operation(&mut self, first: Escape, operator: u8, depth: usize) -> Result<Class> {
        let intersects = operator == b'&';
        let mut left = self.operand_class(first)?;
        while !self.eat(b']') {
            if self.set_operator() != Some(operator) {
                return Err(self
                    .peek()
                    .map_or(SyntaxError::UnterminatedClass, |_| SyntaxError::InvalidSetOperation));
            }
            self.position += 2;
            if intersects && self.peek() == Some(b'&') {
                return Err(SyntaxError::InvalidCharacterInClass);
            }
            let right = self.set_operand(depth)?;
            let right = self.operand_class(right)?;
            self.charge(
                size_of_val(left.chars.ranges()) + left.strings.len() * size_of::<Vec<u32>>(),
            )?;
            left.strings.retain(|string| right.strings.contains(string) == intersects);
            if intersects {
                left.chars = left.chars.intersection(&right.chars);
                left.may_contain_strings &= right.may_contain_strings;
            } else {
                left.chars = left.chars.difference(&right.chars);
            }
        }
        Ok(left)
    }

    fn operand_class(&mut self, operand: Escape) -> Result<Class> {
        match operand {
            Escape::Character(c) => Ok(self.close(&[(c, c)])?.into()),
            Escape::Class(class) => Ok(class),
        }
    }

    fn set_operand(&mut self, depth: usize) -> Result<Escape> {
        if self.eat(b'[') {
            self.nested_class(depth + 1).map(Escape::Class)
        } else if self.eat_all("\\q{") {
            self.string_disjunction().map(Escape::Class)
        } else if self.peek_at(1).is_some_and(|letter| b"dDsSwWpP".contains(&letter))
            && self.eat(b'\\')
        {
            self.escape(true)
        } else {
            self.set_character().map(Escape::Character)
        }
    }

    /// Reads what follows `\q{`.
    fn string_disjunction(&mut self) -> Result<Class> {
        let mut union = Union::default();
        loop {
            let mut string = Vec::new();
            while !matches!(self.peek(), Some(b'|' | b'}')) {
                string.push(self.set_character()?);
            }
            if let [c] = string[..] {
                union.add(Escape::Character(c));
            } else {
                union.strings.insert(self.class_string(&string)?);
                union.may_contain_strings = true;
            }
            if self.next().map(ascii) == Some(b'}') {
                return self.finish(union);
            }
        }
    }

    fn set_character(&mut self) -> Result<u32> {
        let c = self.next().ok_or(SyntaxError::UnterminatedClass)?;
        match ascii(c) {
            b'\\' => {
                let c = self.next().ok_or(SyntaxError::EscapeAtEnd)?;
                if b"&-!#%,:;<=>@`~".contains(&ascii(c)) {
                    Ok(c)
                } else {
                    self.character_escape(c, true)
                }
            }
            syntax if b"()[]{}/-|".contains(&syntax) => Err(SyntaxError::InvalidCharacterInClass),
            doubled
                if self.peek() == Some(doubled) && b"&!#$%*+,.:;<=>?@^`~".contains(&doubled) =>
            {
                Err(SyntaxError::InvalidSetOperation)
            }
            _ => Ok(c),
        }
    }
}
