//! Hooks for the command line and the conformance runner. They may change in any release.

pub mod debug;
pub mod inspect;
pub mod profile;
pub mod shell;

use super::raw::{self, Native};
use super::{Context, Object, Result, Script, Value};
use crate::builtins::{array_buffer, atomics};
use crate::bytecode::{FunctionId, disassemble};
use std::sync::Arc;

/// The bytecode of each of a script's functions, as text.
pub fn bytecode(script: &Script) -> String {
    let tables = script.0.tables();
    let listing = |index| match script.0.unit(FunctionId::from_index(index)) {
        Ok(unit) => disassemble(tables, unit),
        Err(message) => format!("{message}\n"),
    };
    let functions = tables.functions().iter().enumerate().map(|(index, function)| {
        let name = if tables[function.name].is_empty() {
            &tables[function.inferred_name]
        } else {
            &tables[function.name]
        };
        let place = super::Location::new(tables.source().clone(), function.range.start);
        let name = if name.is_empty() { "<anonymous>".into() } else { name.to_string() };
        format!("function {name} ({place})\n{}", listing(index))
    });
    functions.collect::<Vec<_>>().join("\n")
}

/// Turns the property caches and the call caches on or off, to measure what they gain. Call it before any script runs.
pub fn set_caches(cx: &mut Context, properties: bool, calls: bool) {
    let caches = &mut cx.vm().caches;
    (caches.properties, caches.calls) = (properties, calls);
}

/// How often a built-in has called a script on the native stack.
pub fn reentries(cx: &mut Context) -> u64 {
    cx.vm().reentries
}

/// Loads and links a module without running it.
pub fn link(cx: &mut Context, module: &Script) -> Result<()> {
    cx.enter(|cx, _| cx.attempt(|vm| module.module(vm).link(vm)))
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
pub struct SharedMemory {
    memory: Arc<raw::Memory>,
    is_growable: bool,
}

impl super::FromJs for SharedMemory {
    fn from_js(value: Value, cx: &mut Context) -> Result<SharedMemory> {
        let buffer = cx.unroot(&value)?.downcast::<raw::Buffer>().map(|buffer| buffer.get(cx.vm()));
        let memory = buffer.filter(|buffer| buffer.is_shared()).and_then(|buffer| {
            Some(SharedMemory {
                memory: buffer.memory()?.clone(),
                is_growable: buffer.is_resizable(),
            })
        });
        memory.ok_or_else(|| cx.mismatch("a SharedArrayBuffer", &value))
    }
}

impl super::IntoJs for SharedMemory {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        Ok(cx
            .create(|vm| array_buffer::from_memory(vm, self.memory, self.is_growable, true).into()))
    }
}
