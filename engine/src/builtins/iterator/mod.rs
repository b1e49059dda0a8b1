//! `Iterator`, and the prototypes that all built-in iterators inherit from. The methods are self-hosted.

use super::prelude::*;

pub static INTRINSICS: &[Member] = &[
    alias("$iteratorHelperNext", &HELPER_NEXT),
    alias("$iteratorHelperPrototype", &HELPER_PROTOTYPE),
    alias("$iteratorWrapperPrototype", &WRAPPER_PROTOTYPE),
];

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Iterator",
    0,
    construct,
    &PROTOTYPE,
    &[
        hosted("concat", 0, Helper::IteratorConcat),
        hosted("from", 1, Helper::IteratorFrom),
        hosted("zip", 1, Helper::IteratorZip),
        hosted("zipKeyed", 1, Helper::IteratorZipKeyed),
    ],
);

/// Makes an iterator iterable.
pub const OWN_ITERATOR: Member =
    method("[Symbol.iterator]", 0, |vm, call| Ok(vm.this(call))).inline(Inline::OwnIterator);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    accessor(
        |vm, _| Ok(vm.intrinsic(&CONSTRUCTOR).into()),
        &setter("constructor", |vm, call| set_on_receiver(vm, call, vm.names.constructor)),
    ),
    hosted("chunks", 1, Helper::IteratorChunks),
    hosted("drop", 1, Helper::IteratorDrop),
    hosted("every", 1, Helper::IteratorEvery),
    hosted("filter", 1, Helper::IteratorFilter),
    hosted("find", 1, Helper::IteratorFind),
    hosted("flatMap", 1, Helper::IteratorFlatMap),
    hosted("forEach", 1, Helper::IteratorForEach),
    hosted("includes", 1, Helper::IteratorIncludes),
    hosted("map", 1, Helper::IteratorMap),
    hosted("reduce", 1, Helper::IteratorReduce),
    hosted("some", 1, Helper::IteratorSome),
    hosted("take", 1, Helper::IteratorTake),
    hosted("toArray", 0, Helper::IteratorToArray),
    hosted("windows", 1, Helper::IteratorWindows),
    hosted("[Symbol.dispose]", 0, Helper::IteratorDispose),
    OWN_ITERATOR,
    accessor(
        |vm, _| Ok(vm.string("Iterator").into()),
        &setter("[Symbol.toStringTag]", |vm, call| {
            set_on_receiver(vm, call, vm.symbols.to_string_tag)
        }),
    ),
]);

pub static ASYNC_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    hosted("[Symbol.asyncDispose]", 0, Helper::IteratorDisposeAsync),
    method("[Symbol.asyncIterator]", 0, |vm, call| Ok(vm.this(call))),
]);

static HELPER_NEXT: Intrinsic = Intrinsic::hosted("next", 0, Helper::IteratorHelperNext);

pub static HELPER_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("next", &HELPER_NEXT),
    hosted("return", 0, Helper::IteratorHelperReturn),
    tag("Iterator Helper"),
])
.inheriting(&PROTOTYPE);

pub static WRAPPER_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    hosted("next", 0, Helper::IteratorWrapperNext),
    hosted("return", 0, Helper::IteratorWrapperReturn),
])
.inheriting(&PROTOTYPE);

/// <https://tc39.es/ecma262/#sec-iterator>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = vm.require_new(call)?;
    if new_target == vm.callee(call).object() {
        return Err(vm.type_error("Abstract class Iterator not directly constructable"));
    }
    let prototype = vm.prototype_for(Some(new_target), &PROTOTYPE)?;
    Ok(vm.new_object_from(Some(prototype)).into())
}

/// <https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties>
fn set_on_receiver(vm: &mut Vm, call: Call, key: Key) -> JsResult<Value> {
    let (this, value) = (vm.require_object(vm.this(call))?, vm.arg(call, 0));
    if this == vm.intrinsic(&PROTOTYPE) {
        return Err(vm.type_error(format_args!(
            "Cannot assign to read only property '{key}' of Iterator.prototype"
        )));
    } else if vm.has_own_property(this, key)? {
        vm.set(this, key, value)?;
    } else {
        vm.create_data_property(this, key, value)?;
    }
    Ok(Value::UNDEFINED)
}
