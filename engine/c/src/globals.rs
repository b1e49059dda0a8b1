//! Which globals a context has.
//!
//! A realm starts with all the standard ones. A raw context has them taken away, and each `JS_AddIntrinsic…` puts some back.

use crate::atom::key_of;
use crate::context::Context;
use crate::function::{Invocation, define_hidden};
use crate::{promise, web};
use cairn::foreign::{Machine, Outcome, Ref};
use std::ffi::c_int;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Base,
    BigInt,
    Date,
    Json,
    MapSet,
    Promise,
    Proxy,
    RegExp,
    TypedArrays,
    WeakRef,
}

impl Group {
    fn of(name: &str) -> Group {
        match name {
            "Array" => Group::Base,
            "BigInt" => Group::BigInt,
            "Date" | "Temporal" => Group::Date,
            "JSON" => Group::Json,
            "Map" | "Set" | "WeakMap" | "WeakSet" => Group::MapSet,
            "Promise" | "AsyncDisposableStack" => Group::Promise,
            "Proxy" => Group::Proxy,
            "RegExp" => Group::RegExp,
            "ArrayBuffer" | "SharedArrayBuffer" | "DataView" | "Atomics" => Group::TypedArrays,
            _ if name.ends_with("Array") => Group::TypedArrays,
            "WeakRef" | "FinalizationRegistry" => Group::WeakRef,
            _ => Group::Base,
        }
    }
}

pub fn withhold_all(context: &Context, machine: &mut Machine) -> Outcome<()> {
    for key in machine.own_keys(context.global)? {
        let value = machine.get(context.global, key, context.global)?;
        if machine.delete(context.global, key, false)? {
            context.withheld.borrow_mut().push((key.to_string(), context.keep(value)));
        }
    }
    Ok(())
}

fn restore(context: &Context, machine: &mut Machine, group: Group) -> Outcome<()> {
    let is_due = |entry: &mut (String, Ref)| Group::of(&entry.0) == group;
    let due: Vec<_> = context.withheld.borrow_mut().extract_if(.., is_due).collect();
    due.into_iter()
        .try_for_each(|(name, value)| define_hidden(machine, context.global, &name, value))
}

/// The base objects that QuickJS has beyond the standard.
fn add_extensions(context: &Context, machine: &mut Machine) -> Outcome<()> {
    let (prototype, key) = (context.internal_prototype(machine)?, key_of(machine, "constructor")?);
    let class = machine.get(prototype, key, prototype)?;
    define_hidden(machine, context.global, "InternalError", class)?;
    let queue =
        context.new_native(machine, ("queueMicrotask", 1), promise::queue_microtask, &[])?;
    define_hidden(machine, context.global, "queueMicrotask", queue)
}

pub fn add_all(context: &Context, machine: &mut Machine) -> Outcome<()> {
    context.can_eval.set(true);
    add_extensions(context, machine)?;
    web::add_base64(context, machine)?;
    web::add_performance(context, machine)
}

/// If the embedder supplies random bytes, gives the context a `Math.random` that depends on those alone.
pub fn seed_random(context: &Context, machine: &mut Machine) -> Outcome<()> {
    fn random(context: &Context, _: &mut Machine, _: Invocation<'_>) -> Outcome<Ref> {
        Ok(context.random.borrow_mut().as_mut().expect("it has been seeded").f64().into())
    }
    if context.random.borrow().is_none() {
        return Ok(());
    }
    let (math, random) = (
        context.builtin(machine, "Math"),
        context.new_native(machine, ("random", 0), random, &[])?,
    );
    define_hidden(machine, math, "random", random)
}

macro_rules! groups {
    ($($function:ident $group:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $function(context: &Context) -> c_int {
            context.enter(|machine| restore(context, machine, Group::$group).map(|()| 0))
        }
    )*};
}

groups! {
    JS_AddIntrinsicBigInt BigInt
    JS_AddIntrinsicDate Date
    JS_AddIntrinsicJSON Json
    JS_AddIntrinsicMapSet MapSet
    JS_AddIntrinsicPromise Promise
    JS_AddIntrinsicProxy Proxy
    JS_AddIntrinsicRegExp RegExp
    JS_AddIntrinsicTypedArrays TypedArrays
    JS_AddIntrinsicWeakRef WeakRef
}

#[unsafe(no_mangle)]
extern "C" fn JS_AddIntrinsicBaseObjects(context: &Context) -> c_int {
    context.enter(|machine| {
        restore(context, machine, Group::Base)?;
        restore(context, machine, Group::BigInt)?;
        add_extensions(context, machine).map(|()| 0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_AddIntrinsicEval(context: &Context) -> c_int {
    context.can_eval.set(true);
    0
}
