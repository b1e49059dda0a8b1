//! `WeakSet`.

use super::collection::{self, require_weak};
use super::prelude::*;
use super::weak_map::{self, WeakTable};

pub type WeakSet = WeakTable<false>;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "WeakSet",
    0,
    |vm, call| collection::construct(vm, call, &PROTOTYPE, WeakSet::default(), Helper::WeakSetFill),
    &PROTOTYPE,
    &[],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("delete", 1, weak_map::delete::<false>),
    method("has", 1, weak_map::has::<false>),
    method("add", 1, add),
    tag("WeakSet"),
]);

fn add(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let set = vm.this_instance::<WeakSet>(call)?;
    let value = require_weak(vm, vm.arg(call, 0), "in weak set")?;
    set.insert(vm, value, Value::UNDEFINED)?;
    Ok(set.into())
}
