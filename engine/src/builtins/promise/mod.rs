//! `Promise`. The states and the job queue are in `vm::promise`; subclasses and the combinators are in `promise.js`.

pub mod group;

use super::prelude::*;

pub static INTRINSICS: &[Member] = &[
    method("$closeGroup", 1, group::close),
    method("$newAggregateError", 2, new_aggregate_error),
    method("$newCapability", 0, new_capability),
    method("$newGroup", 4, group::new),
    method("$openPlace", 1, group::open),
    method("$openSettledPlace", 1, group::open_settled),
    method("$thenSettling", 5, then_settling),
];

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Promise",
    1,
    construct,
    &PROTOTYPE,
    &[
        hosted("all", 1, Helper::PromiseAll),
        hosted("allSettled", 1, Helper::PromiseAllSettled),
        hosted("any", 1, Helper::PromiseAny),
        hosted("race", 1, Helper::PromiseRace),
        method("reject", 1, reject),
        method("resolve", 1, resolve),
        hosted("try", 1, Helper::PromiseTry),
        method("withResolvers", 0, with_resolvers),
        SPECIES,
    ],
);

pub static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    hosted("catch", 1, Helper::PromiseCatch),
    hosted("finally", 1, Helper::PromiseFinally),
    method("then", 2, then),
    tag("Promise"),
]);

pub static PLAIN: Assumption = Assumption(&[
    Fact::Original(&PROTOTYPE, "constructor"),
    Fact::Original(&PROTOTYPE, "then"),
    Fact::Original(&CONSTRUCTOR, "[Symbol.species]"),
]);

/// <https://tc39.es/ecma262/#sec-promise-executor>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (new_target, executor) = (vm.require_new(call)?, vm.arg(call, 0));
    if !executor.is_callable() {
        let shown = vm.show(executor);
        return Err(vm.type_error(format_args!("Promise resolver {shown} is not a function")));
    }
    let subclass = Some(new_target).filter(|&target| target != vm.callee(call).object());
    let prototype = vm.prototype_for(subclass, &PROTOTYPE)?;
    let promise = vm.new_instance(prototype, Promise::PENDING);
    vm.note_promise(PromiseEvent::Created, promise, Value::UNDEFINED);
    let [resolve, reject] = vm.resolving_functions(promise);
    vm.continue_with(
        call,
        Helper::PromiseExecute,
        new_target.into(),
        &[promise.into(), executor, resolve, reject],
    )
}

/// Whether the receiver is this realm's `Promise`.
#[inline]
fn is_on_promise(vm: &mut Vm, call: Call) -> bool {
    vm.this(call) == vm.intrinsic(&CONSTRUCTOR).into()
}

/// <https://tc39.es/ecma262/#sec-promise.resolve>
fn resolve(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = vm.arg(call, 0);
    if is_on_promise(vm, call) {
        if value.downcast::<Promise>().is_none() {
            let promise = vm.new_promise();
            vm.resolve_promise(promise, value)?;
            return Ok(promise.into());
        } else if vm.as_plain_promise(value).is_some() {
            return Ok(value);
        }
    }
    vm.continue_in(call, Helper::PromiseResolveOnReceiver)
}

/// <https://tc39.es/ecma262/#sec-promise.reject>
fn reject(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if !is_on_promise(vm, call) {
        return vm.continue_in(call, Helper::PromiseRejectOnReceiver);
    }
    let promise = vm.new_promise();
    vm.reject_on_request(promise, vm.arg(call, 0))?;
    Ok(promise.into())
}

/// <https://tc39.es/ecma262/#sec-promise.withResolvers>
fn with_resolvers(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if !is_on_promise(vm, call) {
        return vm.continue_in(call, Helper::PromiseWithResolvers);
    }
    new_capability(vm, call)
}

/// `$newCapability()` is NewPromiseCapability with the realm's `Promise`.
fn new_capability(vm: &mut Vm, _: Call) -> JsResult<Value> {
    let (keys, promise) =
        (["promise", "resolve", "reject"].map(|name| vm.key(name)), vm.new_promise());
    let [resolve, reject] = vm.resolving_functions(promise);
    Ok(vm.new_record(keys, [promise.into(), resolve, reject]).into())
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.then>
fn then(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(promise) = vm.as_plain_promise(vm.this(call)) else {
        vm.this_instance::<Promise>(call)?;
        return vm.continue_in(call, Helper::PromiseThen);
    };
    let [on_fulfilled, on_rejected] = vm.arguments(call);
    let derived = vm.new_derived_promise(promise.into());
    vm.perform_then(promise, on_fulfilled, on_rejected, Derived::Promise(derived));
    Ok(derived.into())
}

/// `$thenSettling(promise, onFulfilled, onRejected, resolve, reject)` is PerformPromiseThen with a capability.
fn then_settling(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [promise, on_fulfilled, on_rejected, resolve, reject] = vm.arguments(call);
    let promise = promise.downcast().expect("`then` has checked its receiver");
    vm.perform_then(promise, on_fulfilled, on_rejected, Derived::Capability { resolve, reject });
    Ok(Value::UNDEFINED)
}

/// `$newAggregateError(prototype, errors)`. Unlike the constructor, it does not iterate.
fn new_aggregate_error(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (prototype, message) =
        (vm.require_object(vm.arg(call, 0))?, vm.string("All promises were rejected"));
    let (error, key) = (vm.new_error_object(prototype, Some(message)), vm.key("errors"));
    vm.define(error, key, &Descriptor::data(vm.arg(call, 1), Attributes::HIDDEN))?;
    vm.capture_stack(error, None);
    Ok(error.into())
}
