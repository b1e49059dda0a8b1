//! Running the code that a debugger's user has typed.

use crate::api::raw::{self, ErrorKind, JsResult, Record, Vm};
use crate::api::{Context, Function, Result, Script, Value};
use crate::bytecode::{Instr, Reg, Store};
use cairn_syntax::{Goal, Source};

/// What code without side effects may take. It goes one instruction at a time, so this is a fraction of a second.
const HARMLESS_FUEL: u64 = 100_000;

/// The natives that change nothing, and call no script but to convert a value, whatever has a method of that name.
#[rustfmt::skip]
const HARMLESS_NATIVES: &[&str] = &[
    "$binary", "$getKeyed", "$hasKeyed", "$unary", "Boolean", "Number", "String", "abs", "at", "ceil", "charAt",
    "charCodeAt", "codePointAt", "concat", "endsWith", "entries", "floor", "get", "getOwnPropertyNames", "getPrototypeOf",
    "getTime", "has", "hasOwn", "hasOwnProperty", "includes", "indexOf", "isArray", "isFinite", "isInteger", "isNaN", "join",
    "keys", "lastIndexOf", "max", "min", "padEnd", "padStart", "parseFloat", "parseInt", "pow", "repeat", "round", "slice",
    "sqrt", "startsWith", "stringify", "substring", "toFixed", "toISOString", "toLowerCase", "toString", "toUpperCase",
    "trim", "trunc", "valueOf", "values",
];

/// Runs a script, and no promise job. As for [`Frame::evaluate`](super::Frame::evaluate), a cancel ends this alone, with an
/// exception.
pub fn run(cx: &mut Context, script: &Script) -> Result<Value> {
    contain(cx, |vm| {
        let [callee, this, arguments @ ..] = script.entry(vm)?;
        vm.call_from_host(callee, this, &arguments)
    })
}

/// Calls a function in the same way.
pub fn call(
    cx: &mut Context,
    function: &Function,
    this: &Value,
    arguments: &[Value],
) -> Result<Value> {
    let (callee, this) = (cx.unroot(function)?, cx.unroot(this)?);
    let arguments = arguments.iter().map(|it| cx.unroot(it)).collect::<Result<Vec<_>>>()?;
    contain(cx, |vm| vm.call_from_host(callee, this, &arguments))
}

pub(super) fn contain(
    cx: &mut Context,
    work: impl FnOnce(&mut Vm) -> JsResult<raw::Value>,
) -> Result<Value> {
    cx.enter(|cx, _| {
        let result = cx.attempt(|vm| work(vm).map_err(|thrown| vm.soften_cancel(thrown)))?;
        Ok(cx.root(result))
    })
}

/// The code is not itself debuggable, so no step goes into it.
pub(super) fn compile(vm: &mut Vm, code: &str, goal: Goal) -> JsResult<Record<raw::Script>> {
    let was_on = std::mem::take(&mut vm.limits.parses_for_debugger);
    let program = vm.parse(Source::new("<debugger>", code), goal);
    vm.limits.parses_for_debugger = was_on;
    Ok(vm.new_script(program?))
}

pub(super) fn call_script(
    vm: &mut Vm,
    script: Record<raw::Script>,
    scope: Option<raw::Scope>,
) -> JsResult<raw::Value> {
    let function = vm.new_closure(script, script.tables().root(), scope);
    vm.call_from_host(function.into(), script.realm.global.into(), &[])
}

/// When the code under [`without_side_effects`] has had its share of fuel.
#[derive(Default)]
struct FuelEnd(u64);

/// Runs `work`, in which scripts get an `EvalError` in place of anything that might change what exists, and when they take
/// long. It errs on the side of refusing. It is for showing a value while the user is still typing its expression.
pub fn without_side_effects<T>(cx: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    cx.data::<FuelEnd>().0 = cx.vm().fuel_used() + HARMLESS_FUEL;
    super::session::without_stopping(cx, |cx| {
        let limits = &mut cx.vm().limits;
        let hook = limits.hook.replace(refuse_side_effect);
        limits.single_step = true;
        let result = work(cx);
        cx.vm().limits.hook = hook;
        result
    })
}

fn refuse_side_effect(vm: &mut Vm) -> JsResult<()> {
    let has_fuel = vm.fuel_used() < Context::of(vm).data::<FuelEnd>().0;
    if has_fuel && vm.instruction_ahead().is_none_or(|instr| is_harmless(vm, instr)) {
        return Ok(());
    }
    // A `catch` would run on without end if it got the error for want of fuel, so none gets this.
    vm.close_handlers();
    Err(vm.error(ErrorKind::Eval, &"Possible side-effect in debug-evaluate"))
}

fn is_harmless(vm: &Vm, instr: Instr) -> bool {
    use Instr::*;
    let may_call = |register: Reg| {
        let callee = vm.register_at(vm.depth(), register);
        let is_listed =
            callee.as_native().is_some_and(|it| HARMLESS_NATIVES.contains(&it.native().name));
        // A function's own instructions are judged in their turn.
        is_listed || callee.as_function().is_some() || !callee.is_callable()
    };
    match instr {
        Call { callee, .. } | Construct { callee, .. } => may_call(callee),
        CallMethod { window, .. } | CallSpread { window, .. } | ConstructSpread { window, .. } => {
            may_call(window)
        }
        SetProp { store, .. } | SetKeyed { store, .. } => store == Store::Define,
        SetOuter { .. }
        | SetGlobal { .. }
        | InitGlobal { .. }
        | DeleteGlobal { .. }
        | DeclareTopLevel { .. }
        | Delete { .. }
        | SetSuper { .. }
        | SetPrivate { .. }
        | Import { .. }
        | ApplyArguments { .. }
        | AppendSpread { .. }
        | GetIterator { .. }
        | NewCoroutine { .. } => false,
        _ => true,
    }
}
