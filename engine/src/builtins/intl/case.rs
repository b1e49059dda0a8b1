//! `toLocaleLowerCase` and `toLocaleUpperCase`.

use super::locales;
use crate::builtins::prelude::*;
use crate::builtins::string::case::{lower_case, upper_case};
use cairn_intl::case::Casing;
use std::fmt;

pub fn to_locale_lower_case(vm: &mut Vm, call: Call) -> JsResult<Value> {
    transform(vm, call, lower_case, Casing::write_lower)
}

pub fn to_locale_upper_case(vm: &mut Vm, call: Call) -> JsResult<Value> {
    transform(vm, call, upper_case, Casing::write_upper)
}

/// <https://tc39.es/ecma402/#sec-transform-case>
fn transform(
    vm: &mut Vm,
    call: Call,
    by_default: fn(&mut Vm, Str) -> JsResult<Value>,
    write: fn(&Casing, &str, &mut dyn fmt::Write) -> fmt::Result,
) -> JsResult<Value> {
    let text = vm.this_string(call)?;
    let casing = match locales::read(vm, vm.arg(call, 0))?.first() {
        Some(first) => Casing::new(&first.tag.base_name()),
        None => Casing::new(locales::default(vm).resolver.locale()),
    };
    let Some(casing) = casing else { return by_default(vm, text) };
    vm.reserve_string(text.len(), 6)?;
    let mut sink = Sink { vm, result: StringBuilder::default(), outcome: Ok(()) };
    let (mut chars, mut run) = (char::decode_utf16(text.units().iter()), String::new());
    loop {
        // ICU4X takes only well-formed text, so each lone surrogate ends a run.
        let next = chars.next();
        if let Some(Ok(c)) = next {
            run.push(c);
            sink.vm.poll()?;
            continue;
        }
        if write(&casing, &std::mem::take(&mut run), &mut sink).is_err() {
            std::mem::replace(&mut sink.outcome, Ok(()))?;
        }
        let Some(Err(lone)) = next else { return sink.vm.finish_string(&sink.result) };
        sink.result.push_unit(lone.unpaired_surrogate());
        sink.vm.check_growth(&sink.result)?;
    }
}

/// Keeps the engine's limits while the result grows.
struct Sink<'a> {
    vm: &'a mut Vm,
    result: StringBuilder,
    outcome: JsResult<()>,
}

impl fmt::Write for Sink<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().for_each(|c| self.result.push_code_point(c.into()));
        self.outcome = self.vm.check_growth(&self.result);
        if self.outcome.is_ok() { Ok(()) } else { Err(fmt::Error) }
    }
}
