//! `RegExp.$1` and its kin: <https://github.com/tc39/proposal-regexp-legacy-features>.
//!
//! A match only notes where it was. Reading one of these properties runs it again.

use super::pattern::{Pattern, Shared};
use super::searcher::{Request, run};
use super::{CONSTRUCTOR, group_range};
use crate::builtins::prelude::*;
use std::cell::{Cell, RefCell};
use std::ops::Range;

#[derive(Default, Trace, Saved)]
pub struct LastMatch {
    /// `None` before the first match.
    text: Field<Option<Str>>,
    /// `None` too if the match was by an instance of a subclass, which voids the properties.
    pattern: Field<Option<Record<Pattern>>>,
    start: Cell<usize>,
    /// What has been assigned to `RegExp.input` since.
    input: Field<Option<Str>>,
    /// Empty until it has been run again.
    #[trace(cache)]
    captures: RefCell<Vec<u32>>,
}

impl Record<Shared> {
    #[inline(always)]
    pub(super) fn note_match(
        self,
        vm: &mut Vm,
        pattern: Option<Record<Pattern>>,
        text: Str,
        start: usize,
    ) {
        let last = &self.last_match;
        self.set(vm, &last.text, Some(text));
        self.set(vm, &last.pattern, pattern);
        last.start.set(start);
        last.input.take();
        last.captures.borrow_mut().clear();
    }
}

fn this_realm(vm: &mut Vm, call: Call) -> JsResult<Record<Shared>> {
    if vm.this(call) != vm.intrinsic(&CONSTRUCTOR).into() {
        let name = vm.callee(call).native().name;
        return Err(
            vm.type_error(format_args!("RegExp.{name} can be used only on the RegExp constructor"))
        );
    }
    Ok(Shared::of(vm))
}

/// The part of the last text that `select` picks, given the captures and the text's length.
fn part(
    vm: &mut Vm,
    call: Call,
    select: impl FnOnce(&[u32], usize) -> Option<Range<usize>>,
) -> JsResult<Value> {
    let shared = this_realm(vm, call)?;
    let last = &shared.last_match;
    let Some(text) = last.text.get() else { return Ok(vm.empty_string().into()) };
    let Some(pattern) = last.pattern.get() else {
        return Err(vm.type_error("The last match was made by a subclass of RegExp"));
    };
    let mut captures = last.captures.borrow_mut();
    if captures.is_empty() {
        let (regex, mut matcher) = (Pattern::regex(vm, &pattern)?, shared.matcher.borrow_mut());
        let (start, patience) = (last.start.get(), &usize::MAX.into());
        run(vm, &mut matcher, Request { regex, text, start, sticky: true, patience })?;
        captures.extend(matcher.captures());
    }
    Ok(vm.substring(text, select(&captures, text.len()).unwrap_or(0..0)).into())
}

pub fn group<const GROUP: usize>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    any_group(vm, call, GROUP)
}

/// One copy serves all ten getters.
#[inline(never)]
fn any_group(vm: &mut Vm, call: Call, group: usize) -> JsResult<Value> {
    part(vm, call, |captures, _| group_range(captures, group))
}

pub fn last_paren(vm: &mut Vm, call: Call) -> JsResult<Value> {
    part(vm, call, |captures, _| group_range(captures, (captures.len() / 2 - 1).max(1)))
}

pub fn left_context(vm: &mut Vm, call: Call) -> JsResult<Value> {
    part(vm, call, |captures, _| Some(0..captures[0] as usize))
}

pub fn right_context(vm: &mut Vm, call: Call) -> JsResult<Value> {
    part(vm, call, |captures, length| Some(captures[1] as usize..length))
}

pub fn input(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match this_realm(vm, call)?.last_match.input.get() {
        Some(assigned) => Ok(assigned.into()),
        None => part(vm, call, |_, length| Some(0..length)),
    }
}

pub fn set_input(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (shared, input) = (this_realm(vm, call)?, vm.to_string(vm.arg(call, 0))?);
    shared.set(vm, &shared.last_match.input, Some(input));
    Ok(Value::UNDEFINED)
}
