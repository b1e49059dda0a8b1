//! `FinalizationRegistry`. A major collection finds the targets that have died, and asks for a clean-up job.

use super::collection::{keep_until_major, require_weak, survives};
use super::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub static CONSTRUCTOR: Intrinsic =
    Intrinsic::constructor("FinalizationRegistry", 1, construct, &PROTOTYPE, &[]);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("register", 2, register),
    method("unregister", 1, unregister),
    tag("FinalizationRegistry"),
]);

/// These take the registry as their receiver.
pub const INTRINSICS: &[Member] = &[
    method("$registryCallback", 0, |vm, call| {
        Ok(vm.this_instance::<Registry>(call)?.get(vm).callback)
    }),
    method("$takeHeldValue", 0, take_held_value),
];

const AS_TOKEN: &str = "as an unregister token";

struct Registration {
    target: Value,
    held: Value,
}

struct Registry {
    callback: Value,
    /// By token, which is weak. Those without a live one are under `undefined`.
    waiting: FxHashMap<Value, Vec<Registration>>,
    /// How many are waiting.
    count: usize,
    /// The token and the held value of each whose target has died.
    due: VecDeque<(Value, Value)>,
}

impl Registry {
    /// About what one registration occupies, at worst.
    const ENTRY_BYTES: usize = 128;
}

impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        self.callback.trace(tracer);
        self.due.iter().for_each(|(_, held)| held.trace(tracer));
        for (&token, registrations) in &self.waiting {
            for registration in registrations {
                registration.held.trace(tracer);
                if !tracer.is_major() {
                    [token, registration.target].trace(tracer);
                }
            }
        }
    }

    fn outside_bytes(&self) -> usize {
        (self.count + self.due.len()) * Registry::ENTRY_BYTES
    }
}

impl Payload for Registry {
    const CLASS: &'static str = "FinalizationRegistry";
    const WEAK: bool = true;

    fn prune(&mut self, tracer: &Tracer) -> bool {
        let live = |token| if survives(token, tracer) { token } else { Value::UNDEFINED };
        self.due.iter_mut().for_each(|(token, _)| *token = live(*token));
        for (token, registrations) in std::mem::take(&mut self.waiting) {
            for registration in registrations {
                if survives(registration.target, tracer) {
                    self.waiting.entry(live(token)).or_default().push(registration);
                } else {
                    self.due.push_back((live(token), registration.held));
                    self.count -= 1;
                }
            }
        }
        !self.due.is_empty()
    }
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = vm.require_new(call)?;
    let callback = vm.require_callable(vm.arg(call, 0))?.into();
    let prototype = vm.prototype_for(Some(new_target), &PROTOTYPE)?;
    let registry =
        Registry { callback, waiting: FxHashMap::default(), count: 0, due: VecDeque::new() };
    Ok(vm.new_instance(prototype, registry).into())
}

fn register(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (registry, [target, held, token]) =
        (vm.this_instance::<Registry>(call)?, vm.arguments(call));
    require_weak(vm, target, "as the target of a FinalizationRegistry")?;
    if target == held {
        return Err(vm.type_error("The target and the held value must not be the same"));
    } else if !token.is_undefined() {
        require_weak(vm, token, AS_TOKEN)?;
    }
    keep_until_major(vm, registry.object(), &[target, held, token]);
    vm.charge_to(registry.object().cell(), Registry::ENTRY_BYTES);
    let registry = registry.get_mut_untraced(vm);
    registry.waiting.entry(token).or_default().push(Registration { target, held });
    registry.count += 1;
    Ok(Value::UNDEFINED)
}

fn unregister(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let registry = vm.this_instance::<Registry>(call)?;
    let token = require_weak(vm, vm.arg(call, 0), AS_TOKEN)?;
    vm.work(registry.get(vm).due.len())?;
    let registry = registry.get_mut_untraced(vm);
    let before = registry.count + registry.due.len();
    registry.count -= registry.waiting.remove(&token).map_or(0, |removed| removed.len());
    registry.due.retain(|&(other, _)| other != token);
    Ok((registry.count + registry.due.len() < before).into())
}

/// A hole if none is due.
fn take_held_value(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let due = vm.this_instance::<Registry>(call)?.get_mut_untraced(vm).due.pop_front();
    Ok(due.map_or(Value::HOLE, |(_, held)| held))
}
