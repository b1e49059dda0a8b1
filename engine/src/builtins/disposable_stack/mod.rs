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
    hosted("adopt", 2, Helper::DisposableStackAdopt),
    hosted("defer", 1, Helper::DisposableStackDefer),
    alias("dispose", &DISPOSE),
    getter("disposed", |vm, call| disposed(vm, call, SYNC)),
    hosted("move", 0, Helper::DisposableStackMove),
    hosted("use", 1, Helper::DisposableStackUse),
    alias("[Symbol.dispose]", &DISPOSE),
    tag(SYNC),
]);

static DISPOSE: Intrinsic = Intrinsic::hosted("dispose", 0, Helper::DisposableStackDispose);

pub static ASYNC_CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    ASYNC,
    0,
    |vm, call| construct(vm, call, ASYNC, &ASYNC_PROTOTYPE),
    &ASYNC_PROTOTYPE,
    &[],
);

pub static ASYNC_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &ASYNC_CONSTRUCTOR),
    hosted("adopt", 2, Helper::AsyncDisposableStackAdopt),
    hosted("defer", 1, Helper::AsyncDisposableStackDefer),
    alias("disposeAsync", &DISPOSE_ASYNC),
    getter("disposed", |vm, call| disposed(vm, call, ASYNC)),
    hosted("move", 0, Helper::AsyncDisposableStackMove),
    hosted("use", 1, Helper::AsyncDisposableStackUse),
    alias("[Symbol.asyncDispose]", &DISPOSE_ASYNC),
    tag(ASYNC),
]);

static DISPOSE_ASYNC: Intrinsic =
    Intrinsic::hosted("disposeAsync", 0, Helper::AsyncDisposableStackDispose);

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
        Helper::DisposableStackCreate,
        new_target.into(),
        &[prototype.into(), brand.value()],
    )
}

fn disposed(vm: &mut Vm, call: Call, brand: &str) -> JsResult<Value> {
    let (brand, key) = (vm.key(brand), vm.key("disposed"));
    let slots = branded::slots(vm, vm.this(call), brand)?;
    vm.get_value(slots, key)
}
