//! `FinalizationRegistry`. A major collection finds the targets that have died, and asks for a clean-up job.

use super::collection::require_weak;
use super::prelude::*;
use crate::heap::ListField;
use crate::value::{Ephemerons, Weak};
use std::cell::Cell;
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

#[derive(Trace, Saved)]
struct Registration {
    target: Weak,
    held: Value,
    group: Option<Record<Group>>,
}

/// What the registrations that were made with one token share.
#[derive(Trace, Saved)]
#[trace(name = "FinalizationGroup")]
pub struct Group {
    /// How many have yet to be cleaned up. Unregistering makes it 0, and the token then gets a new group.
    pending: Cell<usize>,
}

impl Registration {
    fn is_cancelled(&self) -> bool {
        self.group.is_some_and(|group| group.pending.get() == 0)
    }
}

#[derive(Trace, Saved)]
#[trace(name = "FinalizationRegistry")]
pub struct Registry {
    callback: Value,
    waiting: ListField<Registration>,
    /// The group of each token.
    groups: Ephemerons,
    /// Those whose targets have died.
    due: VecDeque<Registration>,
}

impl Payload for Registry {
    const CLASS: &'static str = "FinalizationRegistry";

    fn after_pruning(&mut self) -> bool {
        let over = self.waiting.extract(|it| it.is_cancelled() || it.target.get().is_undefined());
        self.due.extend(over.into_iter().filter(|it| !it.is_cancelled()));
        !self.due.is_empty()
    }
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = vm.require_new(call)?;
    let callback = vm.require_callable(vm.arg(call, 0))?.into();
    let prototype = vm.prototype_for(Some(new_target), &PROTOTYPE)?;
    let registry = Registry {
        callback,
        waiting: ListField::default(),
        groups: Ephemerons::default(),
        due: VecDeque::new(),
    };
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
    let bytes = registry.get(vm).outside_bytes();
    let group = token.defined().map(|token| {
        let known = registry.get(vm).groups.get(token).and_then(Record::<Group>::from_internal);
        known.unwrap_or_else(|| Record::new(vm, Group { pending: Cell::new(0) }))
    });
    registry.with_promoter(vm, |registry, promoter| {
        if let Some(group) = group {
            group.pending.update(|pending| pending + 1);
            registry.groups.insert(promoter, token, group.internal());
        }
        registry
            .waiting
            .push_with(promoter, Registration { target: Weak::new(target), held, group });
    });
    let grown = registry.get(vm).outside_bytes().saturating_sub(bytes);
    vm.charge_to(registry.object().cell(), grown);
    Ok(Value::UNDEFINED)
}

fn unregister(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let registry = vm.this_instance::<Registry>(call)?;
    let token = require_weak(vm, vm.arg(call, 0), AS_TOKEN)?;
    let group = registry.get(vm).groups.remove(token).and_then(Record::<Group>::from_internal);
    Ok(group.is_some_and(|group| group.pending.replace(0) > 0).into())
}

/// A hole if none is due.
fn take_held_value(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let due = &mut vm.this_instance::<Registry>(call)?.get_mut(vm).due;
    let Some(next) = std::iter::from_fn(|| due.pop_front()).find(|it| !it.is_cancelled()) else {
        return Ok(Value::HOLE);
    };
    next.group.inspect(|group| group.pending.update(|pending| pending - 1));
    Ok(next.held)
}
