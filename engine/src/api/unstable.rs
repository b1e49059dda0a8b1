//! Hooks for the conformance runner and the benchmark. They may change in any release.

use super::raw::{self, Native};
use super::{Context, Object, Result, Value};
use crate::builtins::atomics;

/// Turns the property caches and the call caches on or off, to measure what they gain. Call it before any script runs.
pub fn set_caches(cx: &mut Context, properties: bool, calls: bool) {
    let caches = &mut cx.vm().caches;
    (caches.properties, caches.calls) = (properties, calls);
}

pub(super) static UNDETECTABLE: Native = Native::new("IsHTMLDDA", 0, |_, _| Ok(raw::Value::NULL));

pub use crate::vm::RunStep;

/// Runs a script, and counts a sample of the runs of instructions in it that could be sequences.
pub fn count_runs(
    cx: &mut Context,
    source: &str,
) -> Result<std::collections::BTreeMap<Vec<RunStep>, u64>> {
    cx.vm().count_runs();
    cx.eval::<()>(source).map(|()| crate::vm::Vm::take_runs())
}

/// A function with the `[[IsHTMLDDA]]` slot, which returns `null`.
pub fn new_undetectable(cx: &mut Context) -> Object {
    Object(cx.create(|vm| vm.new_undetectable(&UNDETECTABLE).into()))
}

/// Blocks until an `Atomics.waitAsync` is over, and runs the jobs. Returns false if none was under way.
pub fn wait_for_async_waiter(cx: &mut Context) -> Result<bool> {
    cx.operate(|cx| cx.attempt(atomics::wait_for_async_waiter).map(Value::from))
}
