//! Starting, suspending and finishing generators and async functions.

use super::*;
use crate::object::{Family, Instance, Shape};
use crate::vm::coroutine::Phase;
use crate::vm::promise::Reaction;
use crate::vm::{Coroutine, CoroutineKind, Job, Promise};

instructions! {
    NewCoroutine(vm, _) {
        let (code, library) = (vm.code(), vm.library);
        let syntax = code.syntax().expect("it is linked");
        let coroutine = if syntax.is_generator {
            let (kind, fallback) = match syntax.is_async {
                true => (CoroutineKind::AsyncGenerator, library.async_generator_prototype),
                false => (CoroutineKind::Generator, library.generator_prototype),
            };
            let shape = vm.function().instance_shape.get().unwrap_or_else(|| {
                let function = vm.function();
                let own = vm.find_own(function.object(), vm.names.prototype).and_then(|own| own.value.as_object());
                let prototype = own.unwrap_or_else(|| vm.intrinsic(fallback));
                let shape = Shape::root(vm, Some(prototype), Family::Plain);
                function.instance_shape.set(own.map(|_| shape));
                vm.barrier(function.cell());
                shape
            });
            Instance::new(vm, shape, Coroutine::new(kind, Value::UNDEFINED))
        } else {
            let promise = vm.new_promise().into();
            Instance::new(vm, code.realm.object_shape, Coroutine::new(CoroutineKind::AsyncFunction, promise))
        };
        vm.set_reg(code.coroutine.get(), coroutine);
        vm.stack.frame_mut().resume.flags |= flag::COROUTINE;
    }
    Start(vm, _) {
        let generator = vm.running_coroutine();
        let resume = vm.park(generator, Phase::Start);
        vm.deliver(resume, generator.into())?
    }
    Yield(vm, op) {
        let value = vm.reg(op.value);
        let resume = vm.park(vm.running_coroutine(), Phase::Yield { dst: op.dst });
        vm.deliver_yielded(resume, value, false)?
    }
    Suspend(vm, op) {
        let result = vm.reg(op.value);
        let resume = vm.park(vm.running_coroutine(), Phase::Suspend { dst: op.dst, how: op.how });
        let mode = if resume.mode == Mode::IteratorValue { Mode::IteratorResult } else { resume.mode };
        vm.deliver(Resume { mode, ..resume }, result)?
    }
    Finish(vm, op) {
        let value = vm.reg(op.value);
        vm.running_coroutine().get_mut_untraced(vm).finish();
        let resume = vm.pop_frame().resume;
        vm.deliver_yielded(resume, value, true)?
    }
    ToAwaitable(vm, op) {
        let value = vm.reg(op.value);
        if !value.is_object() || vm.as_plain_promise(value).is_some() {
            vm.set_reg(op.dst, value);
        } else {
            vm.push_hosted("toAwaitable", &[value], Resume::to(op.dst))?
        }
    }
    Await(vm, op) {
        let (coroutine, value) = (vm.running_coroutine(), vm.reg(op.value));
        let reaction = Reaction::Await(coroutine);
        match value.downcast::<Promise>() {
            Some(promise) => vm.subscribe(promise, reaction),
            None => vm.enqueue(Job::React { reaction, value, rejected: false }),
        }
        coroutine.get_mut_untraced(vm).has_awaited = true;
        let resume = vm.park(coroutine, Phase::Await { dst: op.dst });
        vm.deliver(resume, coroutine.get(vm).data)?
    }
    Settle(vm, op) {
        let value = vm.reg(op.value);
        let promise = vm.running_coroutine().get(vm).data.downcast::<Promise>().expect("an async function has one");
        vm.set_reg(op.dst, promise);
        if op.reject {
            vm.reject_promise(promise, value)
        } else if vm.then_runs_script(promise, value) {
            vm.push_hosted("resolveWithObject", &[promise.into(), value], Resume::DISCARD)?
        } else {
            vm.resolve_promise(promise, value)?
        }
    }
}
