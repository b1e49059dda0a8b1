//! `Map`.

use super::array::iterator::Part;
use super::collection::{self, Table, continue_checked};
use super::iterator;
use super::prelude::*;

/// An entry is a key and a value.
const WIDTH: usize = 2;
pub type Map = Table<WIDTH>;

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Map",
    0,
    construct,
    &PROTOTYPE,
    &[hosted("groupBy", 2, Helper::MapGroupBy), SPECIES],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("get", 1, get),
    method("set", 2, set),
    method("has", 1, collection::has::<WIDTH>),
    method("delete", 1, collection::delete::<WIDTH>),
    method("clear", 0, collection::clear::<WIDTH>),
    alias("entries", &ENTRIES),
    method("forEach", 1, |vm, call| continue_checked::<Map>(vm, call, Helper::MapForEach)),
    method("keys", 0, |vm, call| iterate(vm, call, Part::Key)),
    getter("size", collection::size::<WIDTH>),
    method("values", 0, |vm, call| iterate(vm, call, Part::Value)),
    method("getOrInsert", 2, get_or_insert),
    method("getOrInsertComputed", 2, get_or_insert_computed),
    tag("Map"),
    alias("[Symbol.iterator]", &ENTRIES),
]);

static ENTRIES: Intrinsic =
    Intrinsic::function(Native::new("entries", 0, |vm, call| iterate(vm, call, Part::Entry)));

pub static ITERATOR_PROTOTYPE: Intrinsic =
    Intrinsic::object(&[NEXT, tag("Map Iterator")]).inheriting(&iterator::PROTOTYPE);

/// For the iterators of self-hosted code, which no script can reach. An entry lasts only until the next.
pub static PRIVATE_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    NEXT.with_step(collection::step_in_place::<WIDTH>),
    iterator::OWN_ITERATOR,
])
.without_prototype();

const NEXT: Member =
    method("next", 0, collection::next::<WIDTH>).with_step(collection::step::<WIDTH>);

/// These take the map as their receiver.
pub const INTRINSICS: &[Member] = &[
    method("$mapGet", 1, get),
    method("$mapSet", 2, set),
    method("$mapEntries", 0, |vm, call| {
        collection::iterate::<WIDTH>(vm, call, &PRIVATE_ITERATOR_PROTOTYPE, Part::Entry)
    }),
];

static PLAIN_COPYING: Assumption = Assumption(&[
    Fact::Original(&PROTOTYPE, "set"),
    Fact::Original(&PROTOTYPE, "[Symbol.iterator]"),
    Fact::Original(&ITERATOR_PROTOTYPE, "next"),
]);

/// <https://tc39.es/ecma262/#sec-map-iterable>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if let Some(source) = collection::direct_argument(vm, call)
        && let Some(source) = collection::as_plain::<WIDTH>(vm, source, &PROTOTYPE)
        && vm.holds(&PLAIN_COPYING)
    {
        let copy = source.copy(vm)?;
        return Ok(vm.instantiate(&PROTOTYPE, copy).into());
    }
    let map = Map::new(vm);
    collection::construct(vm, call, &PROTOTYPE, map, Helper::MapFill)
}

fn get(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(vm.this_instance::<Map>(call)?.lookup(vm, vm.arg(call, 0))?.unwrap_or_default())
}

fn set(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let map = vm.this_instance::<Map>(call)?;
    map.insert(vm, vm.arguments(call))?;
    Ok(map.into())
}

fn get_or_insert(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (map, [key, value]) = (vm.this_instance::<Map>(call)?, vm.arguments(call));
    map.lookup(vm, key)?.map_or_else(|| map.insert(vm, [key, value]).map(|()| value), Ok)
}

fn get_or_insert_computed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (map, [key, callback]) = (vm.this_instance::<Map>(call)?, vm.arguments(call));
    vm.require_callable(callback)?;
    let key = collection::canonical(vm, key)?;
    match map.lookup(vm, key)? {
        Some(value) => Ok(value),
        None => vm.continue_with(call, Helper::MapInsertComputed, map.into(), &[key, callback]),
    }
}

fn iterate(vm: &mut Vm, call: Call, part: Part) -> JsResult<Value> {
    collection::iterate::<WIDTH>(vm, call, &ITERATOR_PROTOTYPE, part)
}
