//! `WeakMap`. An entry keeps its value alive only while something else keeps its key.

use super::collection::{self, keep_until_major, require_weak, survives};
use super::prelude::*;
use rustc_hash::FxHashMap;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "WeakMap",
    0,
    |vm, call| collection::construct(vm, call, &PROTOTYPE, WeakMap::default(), "weakMapFill"),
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

/// Keyed by address, which no script chooses. In a `WeakSet`, each value is `undefined`.
#[derive(Default)]
pub struct WeakTable<const IS_MAP: bool>(FxHashMap<Value, Value>);

pub type WeakMap = WeakTable<true>;

impl<const IS_MAP: bool> Trace for WeakTable<IS_MAP> {
    fn trace(&self, tracer: &mut Tracer) {
        if !tracer.is_major() {
            self.0.iter().for_each(|(&key, &value)| [key, value].trace(tracer));
        }
    }

    fn outside_bytes(&self) -> usize {
        self.0.capacity() * size_of::<[Value; 2]>() * 5 / 4
    }
}

impl<const IS_MAP: bool> Payload for WeakTable<IS_MAP> {
    const CLASS: &'static str = if IS_MAP { "WeakMap" } else { "WeakSet" };
    const WEAK: bool = true;

    fn ephemerons(&self, visit: &mut dyn FnMut(Value, Value)) {
        if IS_MAP {
            self.0.iter().for_each(|(&key, &value)| visit(key, value));
        }
    }

    fn prune(&mut self, tracer: &Tracer) -> bool {
        self.0.retain(|&key, _| survives(key, tracer));
        self.0.shrink_to(self.0.len() * 2);
        false
    }
}

impl<const IS_MAP: bool> Instance<WeakTable<IS_MAP>> {
    /// `key` can be held weakly.
    pub fn insert(self, vm: &mut Vm, key: Value, value: Value) -> JsResult<()> {
        let (table, bytes) = (&self.get(vm).0, self.get(vm).outside_bytes());
        if table.len() == table.capacity() {
            vm.reserve(bytes * 2)?;
        }
        keep_until_major(vm, self.object(), &[key, value]);
        self.get_mut_untraced(vm).0.insert(key, value);
        let grown = self.get(vm).outside_bytes().saturating_sub(bytes);
        vm.charge_to(self.object().cell(), grown);
        Ok(())
    }

    fn lookup(self, vm: &Vm, key: Value) -> Option<Value> {
        self.get(vm).0.get(&key).copied()
    }
}

pub fn has<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(vm.this_instance::<WeakTable<IS_MAP>>(call)?.lookup(vm, vm.arg(call, 0)).is_some().into())
}

pub fn delete<const IS_MAP: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (table, key) = (vm.this_instance::<WeakTable<IS_MAP>>(call)?, vm.arg(call, 0));
    Ok(table.get_mut_untraced(vm).0.remove(&key).is_some().into())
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
    map.lookup(vm, key).map_or_else(|| vm.continue_in(call, "weakMapInsertComputed"), Ok)
}
