//! Hooks for the conformance runner and the benchmark. They may change in any release.

use super::raw::{self, Native};
use super::{Context, Object, Result, Value};
use crate::builtins::{array_buffer, atomics};
use std::sync::Arc;

/// Turns the property caches and the call caches on or off, to measure what they gain. Call it before any script runs.
pub fn set_caches(cx: &mut Context, properties: bool, calls: bool) {
    let caches = &mut cx.vm().caches;
    (caches.properties, caches.calls) = (properties, calls);
}

/// A function with the `[[IsHTMLDDA]]` slot, which returns `null`.
pub fn new_undetectable(cx: &mut Context) -> Object {
    static NATIVE: Native = Native::new("IsHTMLDDA", 0, |_, _| Ok(raw::Value::NULL));
    Object(cx.create(|vm| vm.new_undetectable(&NATIVE).into()))
}

/// Sets whether `Atomics.wait` may block the thread.
pub fn set_can_block(cx: &mut Context, can_block: bool) {
    atomics::set_can_block(cx.vm(), can_block);
}

/// Blocks until an `Atomics.waitAsync` is over, and runs the jobs. Returns false if none was under way.
pub fn wait_for_async_waiter(cx: &mut Context) -> Result<bool> {
    cx.operate(|cx| cx.attempt(atomics::wait_for_async_waiter).map(Value::from))
}

/// The memory of a `SharedArrayBuffer`, on its way to another engine.
#[derive(Clone)]
pub struct SharedMemory(Arc<raw::Memory>);

impl super::FromJs for SharedMemory {
    fn from_js(value: Value, cx: &mut Context) -> Result<SharedMemory> {
        let buffer = cx.unroot(&value)?.downcast::<raw::Buffer>().map(|buffer| buffer.get(cx.vm()));
        let memory = buffer.and_then(raw::Buffer::shared_memory).cloned().map(SharedMemory);
        memory.ok_or_else(|| cx.mismatch("a SharedArrayBuffer", &value))
    }
}

impl super::IntoJs for SharedMemory {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        Ok(cx.create(|vm| array_buffer::from_memory(vm, self.0).into()))
    }
}
