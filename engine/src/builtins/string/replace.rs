//! Replacing matches by a template or by what a callback returns. All the matches are found first.

use crate::builtins::prelude::*;
use crate::builtins::regexp::{Pattern, group_range, group_value};
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Replacement {
    Template(Str),
    Callback(Value),
}

impl Replacement {
    #[inline]
    pub fn new(vm: &mut Vm, value: Value) -> JsResult<Replacement> {
        if value.is_callable() {
            Ok(Replacement::Callback(value))
        } else {
            vm.to_string(value).map(Replacement::Template)
        }
    }
}

#[derive(Trace, Saved)]
#[trace(name = "ReplacementMatches")]
pub struct Matches {
    text: Str,
    /// `None` for the matches of a string.
    pattern: Option<Record<Pattern>>,
    /// The start and end of each group of each match.
    offsets: Vec<u32>,
    /// How many offsets one match has.
    width: usize,
}

impl Matches {
    /// The names of the groups come from compiling the pattern.
    pub fn restore_caches(vm: &mut Vm, matches: Record<Matches>) -> JsResult<()> {
        matches.pattern.map_or(Ok(()), |pattern| Pattern::regex(vm, &pattern).map(drop))
    }

    pub fn new(text: Str, pattern: Option<Record<Pattern>>) -> Matches {
        Matches { text, pattern, offsets: Vec::new(), width: 2 }
    }

    #[inline]
    pub fn push(&mut self, vm: &mut Vm, captures: &[u32]) -> JsResult<()> {
        vm.reserve(self.outside_bytes() * 2)?;
        self.offsets.extend_from_slice(captures);
        self.width = captures.len();
        vm.poll()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.offsets.is_empty()
    }

    /// Ends the running native.
    pub fn replace(self, vm: &mut Vm, call: Call, replacement: Replacement) -> JsResult<Value> {
        match replacement {
            _ if self.is_empty() => Ok(self.text.into()),
            Replacement::Template(template)
                if !template.units().iter().any(|unit| unit == u16::from(b'$')) =>
            {
                self.join(vm, |_| template)
            }
            Replacement::Template(template) => self.expand(vm, template),
            Replacement::Callback(replacer) => {
                let count = (self.offsets.len() / self.width).into();
                let matches = Record::new(vm, self).internal();
                vm.continue_with(
                    call,
                    Helper::StringReplaceByCallback,
                    vm.this(call),
                    &[matches, count, replacer],
                )
            }
        }
    }

    /// The text, with each match replaced by the string for its number.
    #[inline]
    fn join(&self, vm: &mut Vm, replacement: impl Fn(usize) -> Str) -> JsResult<Value> {
        let text = self.text;
        if self.offsets.len() == self.width {
            // Slices and a rope copy nothing of a long text.
            let before = vm.substring(text, 0..self.offsets[0] as usize);
            let after = vm.substring(text, self.offsets[1] as usize..text.len());
            let start = vm.concat(before.raw(), replacement(0).raw())?;
            return vm.concat(start, after.raw()).map(Value::from);
        }
        self.build(vm, |vm, result, number, _| vm.append(result, replacement(number).units()))
    }

    #[inline]
    fn build(
        &self,
        vm: &mut Vm,
        mut write: impl FnMut(&mut Vm, &mut StringBuilder, usize, &[u32]) -> JsResult<()>,
    ) -> JsResult<Value> {
        let text = self.text.units();
        vm.check_string_length(text.len())?;
        let (mut result, mut copied) = (StringBuilder::with_capacity(text.len() + 32), 0);
        for (number, captures) in self.offsets.chunks_exact(self.width).enumerate() {
            vm.append(&mut result, text.slice(copied..captures[0] as usize))?;
            write(vm, &mut result, number, captures)?;
            copied = captures[1] as usize;
        }
        vm.append(&mut result, text.slice(copied..text.len()))?;
        vm.finish_string(&result)
    }

    fn expand(&self, vm: &mut Vm, template: Str) -> JsResult<Value> {
        let (text, names) = (
            self.text.units(),
            self.pattern.as_ref().map_or(&[][..], |pattern| pattern.group_names()),
        );
        let pieces = parse(vm, template.units(), self.width / 2, !names.is_empty())?;
        self.build(vm, |vm, result, _, captures| {
            pieces.iter().try_for_each(|piece| {
                let range = match *piece {
                    Piece::Literal(units) => return vm.append(result, units),
                    Piece::Before => Some(0..captures[0] as usize),
                    Piece::After => Some(captures[1] as usize..text.len()),
                    Piece::Group(group) => group_range(captures, group),
                    Piece::Named(wanted) => (names.iter().find(|name| wanted == *name.name))
                        .and_then(|name| {
                            name.groups
                                .iter()
                                .find_map(|&group| group_range(captures, group as usize))
                        }),
                };
                vm.append(result, text.slice(range.unwrap_or(0..0)))
            })
        })
    }
}

enum Piece<'a> {
    Literal(Units<'a>),
    Before,
    After,
    Group(usize),
    Named(Units<'a>),
}

/// The syntax of <https://tc39.es/ecma262/#sec-getsubstitution>. `groups` counts the whole match.
fn parse<'a>(
    vm: &mut Vm,
    template: Units<'a>,
    groups: usize,
    mut has_names: bool,
) -> JsResult<Vec<Piece<'a>>> {
    let byte = |index: usize| template.get(index).and_then(|unit| u8::try_from(unit).ok());
    let digit = |index: usize| {
        byte(index).filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'))
    };
    let literal =
        |range: Range<usize>| (!range.is_empty()).then(|| Piece::Literal(template.slice(range)));
    let (mut pieces, mut start, mut index) = (Vec::new(), 0, 0);
    while index < template.len() {
        let found = match byte(index + 1).filter(|_| byte(index) == Some(b'$')) {
            Some(b'$') => literal(index..index + 1).map(|dollar| (dollar, 2)),
            Some(b'&') => Some((Piece::Group(0), 2)),
            Some(b'`') => Some((Piece::Before, 2)),
            Some(b'\'') => Some((Piece::After, 2)),
            Some(b'<') if has_names => {
                let close = (index + 2..template.len()).find(|&index| byte(index) == Some(b'>'));
                has_names = close.is_some();
                close.map(|close| {
                    (Piece::Named(template.slice(index + 2..close)), close + 1 - index)
                })
            }
            Some(_) => digit(index + 1).and_then(|first| {
                let both = digit(index + 2)
                    .map(|second| first * 10 + second)
                    .filter(|&group| group < groups);
                let (group, length) = both.map_or((first, 2), |group| (group, 3));
                (1..groups).contains(&group).then_some((Piece::Group(group), length))
            }),
            None => None,
        };
        if let Some((piece, length)) = found {
            vm.reserve(size_of_val(&pieces[..]) * 2)?;
            pieces.extend(literal(start..index).into_iter().chain([piece]));
            start = index + length;
        }
        index = start.max(index + 1);
        vm.poll()?;
    }
    pieces.extend(literal(start..index));
    Ok(pieces)
}

fn matches_argument(vm: &Vm, call: Call) -> Record<Matches> {
    Record::from_internal(vm.arg(call, 0)).expect("the caller passes its matches")
}

/// `$callReplacer(matches, number, replacer)`.
pub(super) fn call_replacer(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (matches, [_, number, replacer]) = (matches_argument(vm, call), vm.arguments(call));
    let (text, groups) = (matches.text, matches.width / 2);
    let captures =
        &matches.offsets[vm.to_int32(number)? as usize * matches.width..][..matches.width];
    let (mut few, mut many) = ([Value::UNDEFINED; 12], Vec::new());
    let arguments = few.get_mut(..groups + 3).unwrap_or_else(|| {
        many.resize(groups + 3, Value::UNDEFINED);
        &mut many
    });
    for (group, argument) in arguments[..groups].iter_mut().enumerate() {
        *argument = group_value(vm, text, captures, group);
    }
    let named =
        matches.pattern.map_or(Value::UNDEFINED, |pattern| pattern.name_groups(vm, arguments));
    arguments[groups..].copy_from_slice(&[captures[0].into(), text.into(), named]);
    let count = groups + if named.is_undefined() { 2 } else { 3 };
    vm.redirect(call, replacer, Value::UNDEFINED, &arguments[..count])
}

/// `$joinReplacements(matches, list)`, where the list has a string for each match.
pub(super) fn join_replacements(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (matches, list) = (matches_argument(vm, call), vm.require_object(vm.arg(call, 1))?);
    for replacement in list.dense_values() {
        vm.to_string(replacement)?;
    }
    matches
        .join(vm, |number| list.dense_at(number).as_flat_string().expect("it has been flattened"))
}

/// `$substitute(template, text, position, captures, groups)` is GetSubstitution. The list of captures starts with
/// the whole match.
pub(super) fn substitute(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [template, text, position, captures, groups] = vm.arguments(call);
    let (template, text) = (vm.to_string(template)?, vm.to_string(text)?);
    let (template, text) = (template.units(), text.units());
    let (position, captures) = (vm.to_int32(position)? as usize, vm.require_object(captures)?);
    let end = (position + vm.to_string(captures.dense_at(0))?.len()).min(text.len());
    let mut result = StringBuilder::default();
    for piece in parse(vm, template, captures.dense_length(), !groups.is_undefined())? {
        let shown = |vm: &mut Vm, capture: Value| match capture.defined() {
            Some(capture) => vm.to_string(capture),
            None => Ok(vm.empty_string()),
        };
        let captured;
        let units = match piece {
            Piece::Literal(units) => units,
            Piece::Before => text.slice(0..position),
            Piece::After => text.slice(end..text.len()),
            Piece::Group(group) => {
                captured = shown(vm, captures.dense_at(group))?;
                captured.units()
            }
            Piece::Named(name) => {
                let key = vm.new_key(name)?;
                let capture = vm.get_value(groups, key)?;
                captured = shown(vm, capture)?;
                captured.units()
            }
        };
        vm.append(&mut result, units)?;
    }
    vm.finish_string(&result)
}
