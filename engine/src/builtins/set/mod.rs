//! `Set`.

use super::array::{self, iterator::Part};
use super::collection::{self, Table, continue_checked};
use super::iterator;
use super::prelude::*;

/// An entry is only a key.
const WIDTH: usize = 1;
pub type Set = Table<WIDTH>;

pub static CONSTRUCTOR: Intrinsic =
    Intrinsic::constructor("Set", 0, construct, &PROTOTYPE, &[SPECIES]);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("has", 1, collection::has::<WIDTH>),
    method("add", 1, add),
    method("delete", 1, collection::delete::<WIDTH>),
    method("clear", 0, collection::clear::<WIDTH>),
    method("entries", 0, |vm, call| iterate(vm, call, Part::Entry)),
    method("forEach", 1, |vm, call| continue_checked::<Set>(vm, call, Helper::SetForEach)),
    getter("size", collection::size::<WIDTH>),
    alias("values", &VALUES),
    alias("keys", &VALUES),
    method("union", 1, |vm, call| continue_checked::<Set>(vm, call, Helper::SetUnion)),
    method("intersection", 1, |vm, call| {
        continue_checked::<Set>(vm, call, Helper::SetIntersection)
    }),
    method("difference", 1, |vm, call| continue_checked::<Set>(vm, call, Helper::SetDifference)),
    method("symmetricDifference", 1, |vm, call| {
        continue_checked::<Set>(vm, call, Helper::SetSymmetricDifference)
    }),
    method("isSubsetOf", 1, |vm, call| continue_checked::<Set>(vm, call, Helper::SetIsSubsetOf)),
    method("isSupersetOf", 1, |vm, call| {
        continue_checked::<Set>(vm, call, Helper::SetIsSupersetOf)
    }),
    method("isDisjointFrom", 1, |vm, call| {
        continue_checked::<Set>(vm, call, Helper::SetIsDisjointFrom)
    }),
    tag("Set"),
    alias("[Symbol.iterator]", &VALUES),
]);

static VALUES: Intrinsic =
    Intrinsic::function(Native::new("values", 0, |vm, call| iterate(vm, call, Part::Value)));

pub static ITERATOR_PROTOTYPE: Intrinsic =
    Intrinsic::object(&[NEXT, tag("Set Iterator")]).inheriting(&iterator::PROTOTYPE);

/// For the iterators of self-hosted code, which no script can reach.
pub static PRIVATE_ITERATOR_PROTOTYPE: Intrinsic =
    Intrinsic::object(&[NEXT, iterator::OWN_ITERATOR]).without_prototype();

const NEXT: Member =
    method("next", 0, collection::next::<WIDTH>).with_step(collection::step::<WIDTH>);

/// These take the set as their receiver.
pub const INTRINSICS: &[Member] = &[
    method("$setAdd", 1, add),
    method("$setHas", 1, collection::has::<WIDTH>),
    method("$setDelete", 1, collection::delete::<WIDTH>),
    method("$setSize", 0, collection::size::<WIDTH>),
    method("$setCopy", 0, |vm, call| vm.this_instance(call).and_then(|set| copy(vm, set))),
    method("$setValues", 0, |vm, call| {
        collection::iterate::<WIDTH>(vm, call, &PRIVATE_ITERATOR_PROTOTYPE, Part::Value)
    }),
];

static PLAIN_COPYING: Assumption = Assumption(&[
    Fact::Original(&PROTOTYPE, "add"),
    Fact::Original(&PROTOTYPE, "[Symbol.iterator]"),
    Fact::Original(&ITERATOR_PROTOTYPE, "next"),
]);

/// <https://tc39.es/ecma262/#sec-set-iterable>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let source = collection::direct_argument(vm, call);
    let source = source.filter(|source| source.is_object() && vm.holds(&PLAIN_COPYING));
    if let Some(source) = source.and_then(|source| collection::as_plain(vm, source, &PROTOTYPE)) {
        return copy(vm, source);
    }
    let set = Set::new(vm);
    let Some(array) = source.and_then(|source| array::plainly_iterable(vm, source)) else {
        return collection::construct(vm, call, &PROTOTYPE, set, Helper::SetFill);
    };
    let set = vm.instantiate(&PROTOTYPE, set);
    for element in array.dense_values() {
        set.insert(vm, [element.present().unwrap_or_default()])?;
        vm.poll()?;
    }
    Ok(set.into())
}

fn copy(vm: &mut Vm, set: Instance<Set>) -> JsResult<Value> {
    let copy = set.copy(vm)?;
    Ok(vm.instantiate(&PROTOTYPE, copy).into())
}

fn add(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let set = vm.this_instance::<Set>(call)?;
    set.insert(vm, vm.arguments(call))?;
    Ok(set.into())
}

fn iterate(vm: &mut Vm, call: Call, part: Part) -> JsResult<Value> {
    collection::iterate::<WIDTH>(vm, call, &ITERATOR_PROTOTYPE, part)
}
