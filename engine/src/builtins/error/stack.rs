//! An error's `stack`, as V8 has it: <https://v8.dev/docs/stack-trace-api>

use super::{ERROR, call_site, trace_line};
use crate::builtins::prelude::*;

/// Room for most traces, so that their text seldom has to grow: the bytes of a line, and the lines.
const USUAL_LINE: usize = 80;
const USUAL_LINES: usize = 12;

/// Set while `Error.prepareStackTrace` runs, so that the stacks which it reads are plain.
#[derive(Default, Trace)]
#[trace(name = "IsPreparingStackTrace")]
struct IsPreparing(bool);

impl State for IsPreparing {}

/// `Error.prepareStackTrace`, if it is to be called.
fn preparer(vm: &mut Vm) -> JsResult<Option<Value>> {
    let error = vm.intrinsic(&ERROR);
    if error.shape().family() == Family::LazyIntrinsic || vm.state::<IsPreparing>().0 {
        return Ok(None);
    }
    Ok(Some(vm.get_named(error, "prepareStackTrace")?).filter(|value| value.is_callable()))
}

pub fn format_stack(vm: &mut Vm, object: Object, trace: Record<Backtrace>) -> JsResult<Value> {
    if let Some(prepare) = preparer(vm)? {
        let (sites, error) = (call_site::array(vm, &trace.sites)?, vm.intrinsic(&ERROR));
        vm.state::<IsPreparing>().0 = true;
        let stack = vm.call(prepare, error.into(), &[object.into(), sites.into()]);
        vm.state::<IsPreparing>().0 = false;
        return stack;
    } else if let Some(overrides) = vm.overrides() {
        return (overrides.format_stack)(vm, object, &trace.sites);
    }
    let name = header_part(vm, object, vm.names.name)?;
    let name = name.unwrap_or_else(|| vm.string("Error"));
    let message = header_part(vm, object, vm.names.message)?;
    let message = message.unwrap_or(vm.empty_string());
    let mut text = StringBuilder::with_capacity(USUAL_LINE * USUAL_LINES);
    let mut line = String::with_capacity(USUAL_LINE);
    vm.append(&mut text, name.units())?;
    text.push_str(if name.is_empty() || message.is_empty() { "" } else { ": " });
    vm.append(&mut text, message.units())?;
    for site in &trace.sites {
        text.push_str("\n    at ");
        line.clear();
        trace_line::describe(vm, site, &mut line);
        text.push_str(&line);
        if site.follows_tail_calls {
            text.push_str("\n    at <tail calls>");
        }
        vm.check_growth(&text)?;
    }
    vm.finish_string(&text)
}

/// The `name` or `message`. An error must be reportable whatever its properties do.
fn header_part(vm: &mut Vm, object: Object, key: Key) -> JsResult<Option<Str>> {
    let value = vm.get(object, key);
    match value.and_then(|value| value.defined().map(|value| vm.to_string(value)).transpose()) {
        Err(thrown) => vm.catch(thrown).map(|_| Some(vm.string("<error>"))),
        text => text,
    }
}

pub fn capture_stack_trace(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let ([target, until], key) = (vm.arguments(call), vm.names.stack);
    let object = target.as_object().filter(|object| !object.is_proxy());
    let object = object.ok_or_else(|| vm.is_not(target, "an object that can have a stack"))?;
    if !vm.find_own(object, key).map_or(object.is_extensible(), Property::is_configurable) {
        return Err(vm.type_error("Cannot define property stack, object is not extensible"));
    }
    let has_frames = until.as_function().is_some() || until.as_native().is_some();
    vm.capture_stack(object, Some(if has_frames { until } else { vm.callee(call).into() }));
    Ok(Value::UNDEFINED)
}
