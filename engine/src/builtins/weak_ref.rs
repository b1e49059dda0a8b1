//! `WeakRef`.

use super::collection::require_weak;
use super::prelude::*;
use crate::value::Weak;

pub static CONSTRUCTOR: Intrinsic =
    Intrinsic::constructor("WeakRef", 1, construct, &PROTOTYPE, &[]);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("deref", 0, |vm, call| {
        vm.this_instance(call).map(|reference| keep_target(vm, reference))
    }),
    tag("WeakRef"),
]);

#[derive(Trace, Saved)]
#[trace(name = "WeakRef")]
pub struct WeakRef {
    /// `undefined` once it has been collected.
    pub target: Weak,
    /// Where the target was last put among the kept objects, so that a loop over `deref` adds it once.
    #[trace(cache)]
    kept_at: usize,
}

impl Payload for WeakRef {
    const CLASS: &'static str = "WeakRef";
}

fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = vm.require_new(call)?;
    let target = require_weak(vm, vm.arg(call, 0), "as the target of a WeakRef")?;
    let prototype = vm.prototype_for(Some(new_target), &PROTOTYPE)?;
    let reference = vm.new_instance(prototype, WeakRef { target: Weak::new(target), kept_at: 0 });
    keep_target(vm, reference);
    Ok(reference.into())
}

/// <https://tc39.es/ecma262/#sec-weakrefderef>
fn keep_target(vm: &mut Vm, reference: Instance<WeakRef>) -> Value {
    let (target, kept_at) = (reference.get(vm).target.get(), reference.get(vm).kept_at);
    if !target.is_undefined() && vm.kept_objects.get(kept_at) != Some(&target) {
        reference.get_mut(vm).kept_at = vm.kept_objects.len();
        vm.kept_objects.push(target);
    }
    target
}
