//! Async generators and promises, for self-hosted code.

use crate::builtins::prelude::*;

fn async_generator(vm: &Vm, call: Call) -> Option<Instance<Coroutine>> {
    vm.arg(call, 0)
        .downcast::<Coroutine>()
        .filter(|it| it.get(vm).kind == CoroutineKind::AsyncGenerator)
}

fn promise(vm: &Vm, call: Call) -> Instance<Promise> {
    vm.arg(call, 0).downcast().expect("the caller has a promise")
}

pub fn data(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(async_generator(vm, call).map_or(Value::HOLE, |generator| generator.get(vm).data))
}

pub fn set_data(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let data = vm.arg(call, 1);
    async_generator(vm, call).expect("the caller has checked").get_mut(vm).data = data;
    Ok(Value::UNDEFINED)
}

pub fn resume(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let how = [Resumption::Next, Resumption::Throw, Resumption::Return]
        [vm.arg(call, 1).as_int().unwrap_or(0) as usize];
    vm.switch_to(
        call,
        async_generator(vm, call).expect("the caller has checked"),
        how,
        vm.arg(call, 2),
    )
}

pub fn resolve(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (promise, value) = (promise(vm, call), vm.arg(call, 1));
    if vm.then_runs_script(promise, value) {
        return vm.continue_in(call, Helper::ResolveWithObject);
    }
    vm.resolve_promise(promise, value).map(|()| Value::UNDEFINED)
}

pub fn resolve_with_then(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.resolve_with_then(promise(vm, call), vm.arg(call, 1), Ok(vm.arg(call, 2)))
        .map(|()| Value::UNDEFINED)
}

pub fn reject(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.reject_promise(promise(vm, call), vm.arg(call, 1));
    Ok(Value::UNDEFINED)
}

pub fn promise_resolve(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = vm.arg(call, 0);
    if value.is_object() {
        return vm
            .as_plain_promise(value)
            .map_or_else(|| vm.continue_in(call, Helper::ToAwaitable), |_| Ok(value));
    }
    let promise = vm.new_promise();
    vm.resolve_promise(promise, value).map(|()| promise.into())
}

pub fn perform_then(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [_, on_fulfilled, on_rejected, derived] = vm.arguments(call);
    vm.perform_then(
        promise(vm, call),
        on_fulfilled,
        on_rejected,
        derived.downcast().map_or(Derived::Nothing, Derived::Promise),
    );
    Ok(derived)
}
