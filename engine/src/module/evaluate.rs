//! The order in which bodies run: <https://tc39.es/ecma262/#sec-moduleevaluation>.
//!
//! The specification's recursion is a `Task` here. It hands out one body at a time, and is told how that ended.

use super::{Export, Module, Registry, Status};
use crate::heap::{Field, Heap, ListField, Trace};
use crate::object::Instance;
use crate::snapshot::Saved;
use crate::value::{Record, Value};
use crate::vm::Helper;
use crate::vm::{Call, Derived, ErrorKind, JsResult, Native, Promise, Vm};
use std::cell::Cell;

type ModuleRef = Record<Module>;

/// A module's part in an evaluation.
#[derive(Default, Trace, Saved)]
pub(super) struct Progress {
    dfs_index: Cell<u64>,
    dfs_ancestor_index: Cell<u64>,
    cycle_root: Field<Option<ModuleRef>>,
    /// Set while it awaits, or waits for a dependency that does.
    async_order: Cell<Option<u64>>,
    pending_dependencies: Cell<u32>,
    async_parents: ListField<ModuleRef>,
}

#[derive(Trace, Saved)]
pub(super) enum Task {
    Walk(Walk),
    /// The modules that an asynchronous one has stopped holding up, the next last, and the one that is running.
    Release(Vec<ModuleRef>, Option<ModuleRef>),
}

/// InnerModuleEvaluation.
#[derive(Trace, Saved)]
pub(super) struct Walk {
    root: ModuleRef,
    /// The modules being evaluated, each with its next request.
    path: Vec<(ModuleRef, u32)>,
    /// The modules whose cycles are not complete.
    stack: Vec<ModuleRef>,
}

impl Task {
    /// Evaluate: its promise, and the work to do for it.
    pub fn evaluate(vm: &mut Vm, module: ModuleRef) -> JsResult<(Instance<Promise>, Option<Task>)> {
        if module.status.get() == Status::Evaluating {
            return Err(vm.type_error(format_args!(
                "The module '{}' is still being evaluated",
                module.name
            )));
        }
        let root = module.progress.cycle_root.get().unwrap_or(module);
        let promise = root.promise.get().copied().unwrap_or_else(|| vm.new_promise());
        root.promise.fill(vm, promise);
        let mut task = None;
        match root.status.get() {
            Status::Linked => {
                let mut walk = Walk { root, path: Vec::new(), stack: Vec::new() };
                walk.enter(vm, root);
                task = Some(Task::Walk(walk));
            }
            Status::Evaluated => root.settle(vm)?,
            _ => {}
        }
        Ok((promise, task))
    }

    /// <https://tc39.es/ecma262/#sec-async-module-execution-fulfilled>
    pub fn release(vm: &mut Vm, module: ModuleRef) -> JsResult<Task> {
        let mut ready = Vec::new();
        if module.status.get() != Status::Evaluated {
            module.finish(vm)?;
            ready = module.gather_available_ancestors();
        }
        Ok(Task::Release(ready, None))
    }

    /// The next body to call, if there is one.
    pub fn next_body(&mut self, vm: &mut Vm) -> JsResult<Option<Value>> {
        let module = match self {
            Task::Walk(walk) => walk.advance(vm)?,
            Task::Release(ready, running) => {
                *running = std::iter::from_fn(|| ready.pop())
                    .find(|module| module.status.get() != Status::Evaluated);
                *running
            }
        };
        if let Some(module) = module.filter(|module| module.deferred.is_some()) {
            return Ok(Some(vm.new_native(&RUN_DEFERRED, module.internal()).into()));
        }
        let script = module.and_then(|module| Some((module.script?, module.scope)));
        Ok(script
            .map(|(script, scope)| vm.new_closure(script, script.tables().root(), scope).into()))
    }

    /// The body has returned `result`, which is a promise if it has a top-level `await`.
    pub fn returned(&mut self, vm: &mut Vm, result: Value) -> JsResult<()> {
        let module = match self {
            Task::Walk(walk) => walk.leave(vm),
            Task::Release(_, running) => running.take().expect("a body has run"),
        };
        if let Some(promise) = result.downcast::<Promise>().filter(|_| module.has_await()) {
            let [fulfilled, rejected] =
                [&FULFILLED, &REJECTED].map(|native| vm.new_native(native, module.internal()));
            vm.perform_then(promise, fulfilled.into(), rejected.into(), Derived::Nothing);
        } else if matches!(self, Task::Release(..)) {
            module.finish(vm)?;
        }
        Ok(())
    }

    pub fn threw(&mut self, vm: &mut Vm, error: Value) -> JsResult<()> {
        match self {
            Task::Walk(walk) => {
                walk.fail(vm, error);
                Ok(())
            }
            Task::Release(_, running) => {
                running.take().map_or(Ok(()), |module| module.reject(vm, error))
            }
        }
    }

    /// A termination has ended it. Its modules fail with a hole, which becomes an error when it is next asked for.
    pub fn abandon(self, heap: &mut Heap) {
        let modules = match self {
            Task::Walk(walk) => walk.stack,
            Task::Release(ready, running) => ready.into_iter().chain(running).collect(),
        };
        for module in modules {
            module.status.set(Status::Evaluated);
            module.error.set(heap, Some(Value::HOLE));
        }
    }
}

impl Walk {
    fn enter(&mut self, vm: &mut Vm, module: ModuleRef) {
        let index = vm.state::<Registry>().tick();
        module.status.set(Status::Evaluating);
        module.progress.dfs_index.set(index);
        module.progress.dfs_ancestor_index.set(index);
        self.stack.push(module);
        self.path.push((module, 0));
    }

    /// Goes on to the next module whose body can run.
    fn advance(&mut self, vm: &mut Vm) -> JsResult<Option<ModuleRef>> {
        while let Some((module, request)) = self.path.last_mut() {
            vm.poll()?;
            let module = *module;
            let progress = &module.progress;
            match module.dependency(*request) {
                Some(dependency) if dependency.status.get() == Status::Linked => {
                    self.enter(vm, dependency)
                }
                Some(dependency) => {
                    *request += 1;
                    if let Err(error) = self.depend(vm, module, dependency) {
                        self.fail(vm, error);
                    }
                }
                None => {
                    let must_wait = progress.pending_dependencies.get() > 0;
                    if must_wait || module.has_await() {
                        progress.async_order.set(Some(vm.state::<Registry>().tick()));
                    }
                    if !must_wait && (module.script.is_some() || module.deferred.is_some()) {
                        return Ok(Some(module));
                    }
                    self.leave(vm);
                }
            }
        }
        if self.root.status.get() == Status::Evaluated {
            self.root.settle(vm)?;
        }
        Ok(None)
    }

    /// Takes account of a dependency that has been visited, or gives the error that it failed with.
    fn depend(
        &self,
        vm: &mut Vm,
        module: ModuleRef,
        mut dependency: ModuleRef,
    ) -> Result<(), Value> {
        let progress = &module.progress;
        if dependency.status.get() != Status::Evaluating {
            dependency.error(vm).map_or(Ok(()), Err)?;
            dependency = dependency.progress.cycle_root.get().unwrap_or(dependency);
            dependency.error(vm).map_or(Ok(()), Err)?;
        } else if dependency.progress.dfs_index.get() < self.root.progress.dfs_index.get() {
            // It belongs to an outer walk, one of whose bodies has had the host start this one.
            let message = format_args!("The module '{}' is still being evaluated", dependency.name);
            return Err(vm.new_error(ErrorKind::Type, message).into());
        } else {
            progress
                .dfs_ancestor_index
                .update(|index| index.min(dependency.progress.dfs_ancestor_index.get()));
        }
        if dependency.progress.async_order.get().is_some() {
            progress.pending_dependencies.update(|count| count + 1);
            dependency.progress.async_parents.push(vm, module);
        }
        Ok(())
    }

    /// Ends the visit of the innermost module, and completes its cycle if it is the root of one.
    fn leave(&mut self, vm: &mut Vm) -> ModuleRef {
        let (module, _) = self.path.pop().expect("a module is being visited");
        let index = module.progress.dfs_index.get();
        if module.progress.dfs_ancestor_index.get() == index {
            while let Some(member) =
                self.stack.pop_if(|member| member.progress.dfs_index.get() >= index)
            {
                let is_async = member.progress.async_order.get().is_some();
                member.status.set(if is_async {
                    Status::EvaluatingAsync
                } else {
                    Status::Evaluated
                });
                member.progress.cycle_root.set(vm, Some(module));
            }
        }
        module
    }

    fn fail(&mut self, vm: &mut Vm, error: Value) {
        self.path.clear();
        self.stack.drain(..).for_each(|module| module.set_error(vm, error));
    }
}

impl Record<Module> {
    fn has_await(self) -> bool {
        self.syntax().is_some_and(|syntax| syntax.has_top_level_await)
    }

    fn error(self, vm: &mut Vm) -> Option<Value> {
        if self.error.get()?.is_hole() {
            let message = format_args!("The evaluation of the module '{}' was stopped", self.name);
            let error = vm.new_error(ErrorKind::Error, message);
            self.set_error(vm, error.into());
        }
        self.error.get()
    }

    fn set_error(self, vm: &mut Vm, error: Value) {
        self.status.set(Status::Evaluated);
        self.progress.async_order.set(None);
        self.error.set(vm, Some(error));
    }

    /// Settles its promise, if it has one that is pending.
    fn settle(self, vm: &mut Vm) -> JsResult<()> {
        let is_pending = |promise: &&Instance<Promise>| {
            promise.get(vm).state == crate::vm::PromiseState::Pending
        };
        match (self.promise.get().filter(is_pending), self.error(vm)) {
            (Some(&promise), Some(error)) => vm.reject_promise(promise, error),
            (Some(&promise), None) => vm.resolve_promise(promise, Value::UNDEFINED)?,
            (None, _) => {}
        }
        Ok(())
    }

    fn finish(self, vm: &mut Vm) -> JsResult<()> {
        self.status.set(Status::Evaluated);
        self.progress.async_order.set(None);
        self.settle(vm)
    }

    /// <https://tc39.es/ecma262/#sec-gather-available-ancestors>, the first to run last.
    fn gather_available_ancestors(self) -> Vec<ModuleRef> {
        let (mut pending, mut ready) = (vec![self], Vec::new());
        while let Some(module) = pending.pop() {
            for &parent in module.progress.async_parents.borrow().iter() {
                let progress = &parent.progress;
                if parent.error.get().is_some()
                    || progress.cycle_root.get().is_some_and(|root| root.error.get().is_some())
                {
                    continue;
                }
                progress.pending_dependencies.update(|count| count - 1);
                if progress.pending_dependencies.get() == 0 {
                    ready.push(parent);
                    pending.extend((!parent.has_await()).then_some(parent));
                }
            }
        }
        ready.sort_unstable_by_key(|module| std::cmp::Reverse(module.progress.async_order.get()));
        ready
    }

    /// <https://tc39.es/ecma262/#sec-async-module-execution-rejected>
    fn reject(self, vm: &mut Vm, error: Value) -> JsResult<()> {
        let mut pending = vec![self];
        while let Some(module) = pending.pop() {
            if module.status.get() != Status::Evaluated {
                module.set_error(vm, error);
                module.settle(vm)?;
                pending.extend(module.progress.async_parents.borrow().iter().rev());
            }
        }
        Ok(())
    }
}

fn module_of_callee(vm: &Vm, call: Call) -> ModuleRef {
    Record::from_internal(vm.callee(call).data).expect("it was made for a module")
}

/// The body of a module whose exports the host computes.
pub static RUN_DEFERRED: Native = Native::new("$moduleRunDeferred", 0, |vm, call| {
    let module = module_of_callee(vm, call);
    let (run, scope) = module.deferred.zip(module.scope).expect("the module is deferred");
    let mut names = vec![Value::UNDEFINED; module.exports.len()];
    for (&name, &export) in &module.exports {
        if let Export::Local(slot) = export {
            names[slot as usize] = vm.key_to_value(name);
        }
    }
    let array = vm.new_array(&names);
    let values = vm.call(run, Value::UNDEFINED, &[array.into()])?;
    for (slot, value) in (0..names.len() as u32).zip(vm.list_from(values)?) {
        scope.set(vm, slot, value);
    }
    Ok(Value::UNDEFINED)
});

pub static FULFILLED: Native = Native::new("$moduleFulfilled", 0, |vm, call| {
    let module = module_of_callee(vm, call).internal();
    vm.continue_with(call, Helper::ModuleRelease, Value::UNDEFINED, &[module])
});

pub static REJECTED: Native = Native::new("$moduleRejected", 1, |vm, call| {
    module_of_callee(vm, call).reject(vm, vm.arg(call, 0)).map(|()| Value::UNDEFINED)
});
