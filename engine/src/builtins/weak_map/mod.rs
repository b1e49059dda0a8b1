//! `WeakMap`. An entry keeps its value alive only while something else keeps its key.

use super::collection::{self, require_weak};
use super::prelude::*;
use crate::value::Ephemerons;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "WeakMap",
    0,
    |vm, call| collection::construct(vm, call, &PROTOTYPE, WeakMap::default(), Helper::WeakMapFill),
    &PROTOTYPE,
    &[],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("delete", 1, delete::<true>),
    method("get", 1, get),
    method("set", 2, set),
    method("has", 1, has::<true>),
    method("getOrInsert", 2, get_or_insert),
    method("getOrInsertComputed", 2, get_or_insert_computed),
    tag("WeakMap"),
]);

/// It takes the map as its receiver.
pub const INTRINSICS: &[Member] = &[method("$weakMapSet", 2, set)];

const AS_KEY: &str = "as weak map key";

/// In a `WeakSet`, each value is `undefined`.
#[derive(Default, Trace, Saved)]
#[trace(name = if IS_MAP { "WeakMap" } else { "WeakSet" })]
pub struct WeakTable<const IS_MAP: bool>(Ephemerons);

pub type WeakMap = WeakTable<true>;

impl<const IS_MAP: bool> Payload for WeakTable<IS_MAP> {
    const CLASS: &'static str = if IS_MAP { "WeakMap" } else { "WeakSet" };
}

impl<const IS_MAP: bool> Instance<WeakTable<IS_MAP>> {
    /// `key` can be held weakly.
    pub fn insert(self, vm: &mut Vm, key: Value, value: Value) -> JsResult<()> {
        let bytes = self.get(vm).outside_bytes();
        if self.get(vm).0.is_full() {
            vm.reserve(bytes * 2)?;
        }
        self.with_promoter(vm, |table, promoter| table.0.insert(promoter, key, value));
        let grown = self.get(vm).outside_bytes().saturating_sub(bytes);
        vm.charge_to(self.object().cell(), grown);
        Ok(())
    }

    fn lookup(self, vm: &Vm, key: Value) -> Option<Value> {
        self.get(vm).0.get(key)
    }
}

pub fn has<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(vm.this_instance::<WeakTable<IS_MAP>>(call)?.lookup(vm, vm.arg(call, 0)).is_some().into())
}

pub fn delete<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (table, key) = (vm.this_instance::<WeakTable<IS_MAP>>(call)?, vm.arg(call, 0));
    Ok(table.get(vm).0.remove(key).is_some().into())
}

fn get(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(vm.this_instance::<WeakMap>(call)?.lookup(vm, vm.arg(call, 0)).unwrap_or_default())
}

fn set(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (map, [key, value]) = (vm.this_instance::<WeakMap>(call)?, vm.arguments(call));
    require_weak(vm, key, AS_KEY)?;
    map.insert(vm, key, value)?;
    Ok(map.into())
}

fn get_or_insert(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (map, [key, value]) = (vm.this_instance::<WeakMap>(call)?, vm.arguments(call));
    require_weak(vm, key, AS_KEY)?;
    map.lookup(vm, key).map_or_else(|| map.insert(vm, key, value).map(|()| value), Ok)
}

fn get_or_insert_computed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (map, [key, callback]) = (vm.this_instance::<WeakMap>(call)?, vm.arguments(call));
    require_weak(vm, key, AS_KEY)?;
    vm.require_callable(callback)?;
    map.lookup(vm, key).map_or_else(|| vm.continue_in(call, Helper::WeakMapInsertComputed), Ok)
}
