//! The iterator that `matchAll` returns.

use super::Searcher;
use crate::builtins::iterator;
use crate::builtins::prelude::*;

pub static PROTOTYPE: Intrinsic =
    Intrinsic::object(&[method("next", 0, next).with_step(step), tag("RegExp String Iterator")])
        .inheriting(&iterator::PROTOTYPE);

#[derive(Clone, Copy, Trace, Saved)]
#[trace(name = "RegExpStringIterator")]
pub struct MatchIterator {
    /// `None` once it is done.
    regexp: Option<Object>,
    text: Str,
    global: bool,
    unicode: bool,
}

impl Payload for MatchIterator {
    const CLASS: &'static str = "RegExp String Iterator";
}

pub fn new(vm: &mut Vm, regexp: Object, text: Str, global: bool, unicode: bool) -> Value {
    vm.instantiate(&PROTOTYPE, MatchIterator { regexp: Some(regexp), text, global, unicode }).into()
}

/// `$newRegExpIterator(regexp, text, global, unicode)`.
pub fn create(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [regexp, text, global, unicode] = vm.arguments(call);
    let (regexp, text) = (vm.require_object(regexp)?, vm.to_string(text)?);
    Ok(new(vm, regexp, text, global.is_truthy(), unicode.is_truthy()))
}

/// `$finishRegExpIterator(iterator)`.
pub fn finish(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if let Some(iterator) = vm.arg(call, 0).downcast::<MatchIterator>() {
        iterator.get_mut(vm).regexp = None;
    }
    Ok(Value::UNDEFINED)
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let Some(iterator) = this.downcast::<MatchIterator>() else { return Ok(None) };
    let MatchIterator { regexp, text, global, unicode } = *iterator.get(vm);
    let Some(regexp) = regexp else { return Ok(Some(Value::HOLE)) };
    // A species constructor need not have kept the flags that it was given.
    let searcher = Searcher::if_plain(vm, regexp.into(), text)?;
    let Some(searcher) = searcher
        .filter(|searcher| (searcher.is_global(), searcher.is_unicode()) == (global, unicode))
    else {
        return Ok(None);
    };
    let result = match searcher.next_of_all(vm) {
        // The self-hosted `next` calls `exec`, which can pause.
        Err(_) if searcher.has_paused() => return Ok(None),
        result => result?,
    };
    if result.is_null() || !global {
        iterator.get_mut(vm).regexp = None;
    }
    Ok(Some(if result.is_null() { Value::HOLE } else { result }))
}

/// <https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next>
fn next(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let iterator = vm.this_instance::<MatchIterator>(call)?;
    if let Some(value) = step(vm, iterator.into())? {
        return Ok(vm.iterator_result(value.present().unwrap_or_default(), value.is_hole()));
    }
    let MatchIterator { regexp, text, global, unicode } = *iterator.get(vm);
    let arguments = [regexp.into(), text.into(), global.into(), unicode.into()];
    vm.continue_with(call, Helper::RegExpIteratorNext, iterator.into(), &arguments)
}
