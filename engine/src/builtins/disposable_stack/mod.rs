//! `DisposableStack` and `AsyncDisposableStack`. Each holds the same record as a scope with `using` declarations.

use super::branded;
use super::prelude::*;

const SYNC: &str = "DisposableStack";
const ASYNC: &str = "AsyncDisposableStack";

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    SYNC,
    0,
    |vm, call| construct(vm, call, SYNC, &PROTOTYPE),
    &PROTOTYPE,
    &[],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    hosted("adopt", 2, "disposableStackAdopt"),
    hosted("defer", 1, "disposableStackDefer"),
    alias("dispose", &DISPOSE),
    getter("disposed", |vm, call| disposed(vm, call, SYNC)),
    hosted("move", 0, "disposableStackMove"),
    hosted("use", 1, "disposableStackUse"),
    alias("[Symbol.dispose]", &DISPOSE),
    tag(SYNC),
]);

static DISPOSE: Intrinsic = Intrinsic::hosted("dispose", 0, "disposableStackDispose");

pub static ASYNC_CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    ASYNC,
    0,
    |vm, call| construct(vm, call, ASYNC, &ASYNC_PROTOTYPE),
    &ASYNC_PROTOTYPE,
    &[],
);

pub static ASYNC_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &ASYNC_CONSTRUCTOR),
    hosted("adopt", 2, "asyncDisposableStackAdopt"),
    hosted("defer", 1, "asyncDisposableStackDefer"),
    alias("disposeAsync", &DISPOSE_ASYNC),
    getter("disposed", |vm, call| disposed(vm, call, ASYNC)),
    hosted("move", 0, "asyncDisposableStackMove"),
    hosted("use", 1, "asyncDisposableStackUse"),
    alias("[Symbol.asyncDispose]", &DISPOSE_ASYNC),
    tag(ASYNC),
]);

static DISPOSE_ASYNC: Intrinsic =
    Intrinsic::hosted("disposeAsync", 0, "asyncDisposableStackDispose");

fn construct(
    vm: &mut Vm,
    call: Call,
    brand: &str,
    fallback: &'static Intrinsic,
) -> JsResult<Value> {
    let new_target = vm.require_new(call)?;
    let (prototype, brand) = (vm.prototype_for(Some(new_target), fallback)?, vm.key(brand));
    vm.continue_with(
        call,
        "disposableStackCreate",
        new_target.into(),
        &[prototype.into(), brand.value()],
    )
}

fn disposed(vm: &mut Vm, call: Call, brand: &str) -> JsResult<Value> {
    let (brand, key) = (vm.key(brand), vm.key("disposed"));
    let slots = branded::slots(vm, vm.this(call), brand)?;
    vm.get_value(slots, key)
}
