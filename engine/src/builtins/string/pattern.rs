//! The methods that take a string or hand the work to a regular expression.

use super::replace::{Matches, Replacement};
use super::search::find;
use crate::builtins::prelude::*;
use crate::builtins::regexp::{self, Operation, Searcher};

/// A search of the receiver for the first argument, if one is a string and the other an unmodified regular expression.
#[inline(always)]
fn plain_searcher(vm: &mut Vm, call: Call) -> JsResult<Option<Searcher>> {
    let (this, pattern) = (vm.this(call), vm.arg(call, 0));
    if !this.is_string() || !pattern.is_object() {
        return Ok(None);
    }
    let text = vm.to_string(this)?;
    Searcher::if_plain(vm, pattern, text)
}

/// Calls the first argument's method for `symbol`, if it has one, with the receiver and `count - 1` more arguments.
#[inline]
fn delegate(vm: &mut Vm, call: Call, symbol: Key, count: usize) -> JsResult<Option<Value>> {
    let (this, [pattern, second]) = (vm.this(call), vm.arguments(call));
    if this.is_nullish() {
        return Err(vm.incompatible_receiver(call, "String"));
    } else if !pattern.is_object() {
        return Ok(None);
    }
    let method = vm.get_method(pattern, symbol)?;
    method.map(|method| vm.redirect(call, method, pattern, &[this, second][..count])).transpose()
}

/// Like `delegate`, but falls back on a new regular expression with `flags`.
fn delegate_or_compile(vm: &mut Vm, call: Call, symbol: Key, flags: &str) -> JsResult<Value> {
    if let Some(redirected) = delegate(vm, call, symbol, 1)? {
        return Ok(redirected);
    }
    let (text, flags) = (vm.this_string(call)?, vm.string(flags));
    let regexp = regexp::create(vm, vm.arg(call, 0), flags.into())?;
    let method = vm.get(regexp, symbol)?;
    vm.require_callable(method)?;
    vm.redirect(call, method, regexp.into(), &[text.into()])
}

/// Refuses a first argument that is a regular expression without the `g` flag.
fn require_global(vm: &mut Vm, call: Call) -> JsResult<()> {
    let pattern = vm.arg(call, 0);
    if vm.this(call).is_nullish() || !regexp::is_regexp(vm, pattern)? {
        return Ok(());
    }
    let key = vm.key("flags");
    let flags = vm.get_value(pattern, key)?;
    if !flags.is_nullish()
        && vm.to_string(flags)?.units().iter().any(|unit| unit == u16::from(b'g'))
    {
        return Ok(());
    }
    let name = vm.callee(call).native().name;
    Err(vm.type_error(format_args!(
        "String.prototype.{name} called with a non-global RegExp argument"
    )))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.match>
pub fn match_(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match plain_searcher(vm, call)? {
        Some(searcher) => searcher.perform(vm, call, Operation::Match),
        None => delegate_or_compile(vm, call, vm.symbols.match_, ""),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.matchall>
pub fn match_all(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if let Some(searcher) = plain_searcher(vm, call)?.filter(Searcher::is_global) {
        return Ok(searcher.match_all(vm));
    }
    require_global(vm, call)?;
    delegate_or_compile(vm, call, vm.symbols.match_all, "g")
}

/// <https://tc39.es/ecma262/#sec-string.prototype.search>
pub fn search(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match plain_searcher(vm, call)? {
        Some(searcher) => searcher.perform(vm, call, Operation::Search),
        None => delegate_or_compile(vm, call, vm.symbols.search, ""),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replace>, and `replaceAll`.
pub fn replace(vm: &mut Vm, call: Call, all: bool) -> JsResult<Value> {
    let [pattern, with] = vm.arguments(call);
    if (!with.is_object() || with.is_callable())
        && let Some(searcher) =
            plain_searcher(vm, call)?.filter(|searcher| !all || searcher.is_global())
    {
        return searcher.perform(vm, call, Operation::Replace(with));
    } else if all {
        require_global(vm, call)?;
    }
    if let Some(redirected) = delegate(vm, call, vm.symbols.replace, 2)? {
        return Ok(redirected);
    }
    let (text, needle) = (vm.this_string(call)?, vm.to_string(pattern)?);
    let replacement = Replacement::new(vm, with)?;
    let (mut matches, mut from) = (Matches::new(text, None), 0);
    while let Some(start) = find(vm, text, needle, from)? {
        matches.push(vm, &[start as u32, (start + needle.len()) as u32])?;
        from = start + needle.len().max(1);
        if !all {
            break;
        }
    }
    matches.replace(vm, call, replacement)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.split>
pub fn split(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [separator, limit] = vm.arguments(call);
    if !limit.is_object()
        && let Some(searcher) = plain_searcher(vm, call)?
    {
        return searcher.perform(vm, call, Operation::Split(limit));
    } else if let Some(redirected) = delegate(vm, call, vm.symbols.split, 2)? {
        return Ok(redirected);
    }
    let text = vm.this_string(call)?;
    let limit = limit.defined().map_or(Ok(u32::MAX), |limit| vm.to_uint32(limit))? as usize;
    let (needle, parts) = (vm.to_string(separator)?, vm.new_array(&[]));
    if separator.is_undefined() {
        parts.extend_elements(vm, &[text.into()][..limit.min(1)])?;
    } else if needle.is_empty() {
        parts.reserve_elements(vm, text.len().min(limit))?;
        for unit in text.units().iter().take(limit) {
            let part = vm.unit_string(unit);
            vm.push_new(parts, part.into())?;
        }
    } else {
        let mut start = 0;
        while start <= text.len() && parts.dense_length() < limit {
            let end = find(vm, text, needle, start)?.unwrap_or(text.len());
            let part = vm.substring(text, start..end);
            vm.push_new(parts, part.into())?;
            start = end + needle.len();
        }
    }
    Ok(parts.into())
}
