//! `import()`, `import.meta`, and the steps that `module.js` takes.

use super::evaluate::Task;
use super::{Format, Host, Loaded, Module, Registry};
use crate::value::{Record, Value};
use crate::vm::Helper;
use crate::vm::{Call, Intrinsic, JsResult, Member, Native, Script, Vm, method};

pub static DYNAMIC_IMPORT: Intrinsic =
    Intrinsic::function(Native::new("$import", 3, |vm, call| {
        let Some(overrides) = vm.overrides() else {
            return vm.continue_in(call, Helper::ModuleImport);
        };
        let [specifier, options, script] = vm.arguments(call);
        (overrides.import)(vm, specifier, options, &importer(script).tables().source().name)
    }));

pub static IMPORT_META: Intrinsic = Intrinsic::function(Native::new("$importMeta", 1, import_meta));

pub static INTRINSICS: &[Member] = &[
    method("$beginModuleEvaluation", 1, begin_evaluation),
    method("$beginModuleRelease", 1, begin_release),
    method("$linkModule", 1, |vm, call| Ok(argument::<Module>(vm, call).link(vm)?.into())),
    method("$loadModule", 3, load),
    method("$moduleBodyReturned", 1, |vm, call| {
        step(vm, |vm, task| task.returned(vm, vm.arg(call, 0)))
    }),
    method("$moduleBodyThrew", 1, |vm, call| step(vm, |vm, task| task.threw(vm, vm.arg(call, 0)))),
    method("$moduleNamespace", 1, |vm, call| argument::<Module>(vm, call).namespace(vm)),
    method("$nextModuleBody", 0, next_body),
];

fn argument<T: crate::heap::Named + 'static>(vm: &Vm, call: Call) -> Record<T> {
    Record::from_internal(vm.arg(call, 0)).expect("the engine passes its own record")
}

/// <https://tc39.es/ecma262/#sec-meta-properties-runtime-semantics-evaluation>
fn import_meta(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let module = Record::<Module>::from_internal(argument::<Script>(vm, call).module.get())
        .expect("it is a module's");
    if let Some(&meta) = module.meta.get() {
        return Ok(meta.into());
    }
    let meta = vm.new_object_from(None);
    module.meta.fill(vm, meta);
    (Host::of(vm).describe)(vm, &module.name, meta)?;
    Ok(meta.into())
}

/// Code made from a string imports as the code that made it does.
fn importer(script: Value) -> Record<Script> {
    let outer = |script: &Record<Script>| script.eval_origin.get()?.0.script();
    std::iter::successors(Record::from_internal(script), outer).last().expect("it is a script")
}

/// `(script, specifier, type)` gives the module, or the promise that it is waiting for.
fn load(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let script = importer(vm.arg(call, 0));
    let specifier = vm.to_string(vm.arg(call, 1))?.to_string();
    let format = match vm.arg(call, 2).defined() {
        Some(name) => {
            vm.to_string(name).and_then(|name| Format::from_type(vm, &name.units().to_text()))?
        }
        None => Format::JavaScript,
    };
    Ok(match Module::find(vm, &specifier, &script.tables().source().name, format)? {
        Loaded::Now(module) => module.internal(),
        Loaded::Later(promise) => promise.into(),
    })
}

/// Starts a task for the calling frame. `None` stands for one with nothing to do.
fn begin(vm: &mut Vm, task: Option<Task>) {
    let depth = vm.depth() - 1;
    vm.state::<Registry>().tasks.push((depth, task.unwrap_or(Task::Release(Vec::new(), None))));
}

/// `(module)` gives the promise of its evaluation.
fn begin_evaluation(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (promise, task) = Task::evaluate(vm, argument(vm, call))?;
    begin(vm, task);
    Ok(promise.into())
}

fn begin_release(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let task = Task::release(vm, argument(vm, call))?;
    begin(vm, Some(task));
    Ok(Value::UNDEFINED)
}

/// Applies `action`, which runs no script, to the innermost task.
fn step(vm: &mut Vm, action: impl FnOnce(&mut Vm, &mut Task) -> JsResult<()>) -> JsResult<Value> {
    let (depth, mut task) = vm.state::<Registry>().tasks.pop().expect("a task has begun");
    let outcome = action(vm, &mut task);
    vm.state::<Registry>().tasks.push((depth, task));
    outcome.map(|()| Value::UNDEFINED)
}

/// Gives `undefined`, and ends the task, when no body is left.
fn next_body(vm: &mut Vm, _: Call) -> JsResult<Value> {
    let mut body = None;
    step(vm, |vm, task| task.next_body(vm).map(|next| body = next))?;
    vm.state::<Registry>().tasks.pop_if(|_| body.is_none());
    Ok(body.unwrap_or_default())
}
