//! `JSON.parse` in parts. When a pause is due, the parser puts its stacks in a cell and is called again from a loop in
//! `json.js`, where the interpreter can pause.

use super::parse::{self, Outcome, Progress};
use crate::builtins::prelude::*;

#[derive(Trace, Saved)]
#[trace(name = "JSONParser", outside_bytes = |it: &Paused| it.0.outside_bytes())]
pub struct Paused(Option<Progress>);

impl Payload for Paused {
    const CLASS: &'static str = "Object";
}

/// Ends the running `JSON.parse`.
#[cold]
pub fn begin(vm: &mut Vm, call: Call, progress: Progress, reviver: Value) -> JsResult<Value> {
    let shape = Shape::root(vm, None, Family::Plain);
    let parser = Instance::new(vm, shape, Paused(Some(progress)));
    vm.continue_with(call, Helper::JsonParseInParts, vm.this(call), &[parser.into(), reviver])
}

/// `$jsonParseMore(parser)` gives what has been parsed, or the parser itself if a pause is due.
pub fn resume(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let parser = vm.arg(call, 0).downcast::<Paused>().expect("the caller passes its parser");
    let progress = parser.get_mut(vm).0.take().expect("it has not finished");
    let before = progress.outside_bytes();
    Ok(match parse::proceed(vm, progress, true)? {
        Outcome::Parsed(value) => value,
        Outcome::Paused(progress) => {
            vm.charge_to(parser.object().cell(), progress.outside_bytes().saturating_sub(before));
            parser.get_mut(vm).0 = Some(progress);
            parser.into()
        }
    })
}
