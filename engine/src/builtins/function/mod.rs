//! `Function`, its prototype, and the making of functions from text.

use super::object::finish_in;
use super::prelude::*;
use cairn_syntax::{FunctionId, Goal};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Function",
    1,
    |vm, call| create_dynamic(vm, call, "function", &PROTOTYPE),
    &PROTOTYPE,
    &[],
);

pub static PROTOTYPE: Intrinsic =
    Intrinsic::function(Native::new("", 0, |_, _| Ok(Value::UNDEFINED)))
        .in_place_of_object_prototype()
        .with_members(&[
            restricted("arguments"),
            restricted("caller"),
            alias("constructor", &CONSTRUCTOR),
            method("apply", 2, apply).inline(Inline::Apply),
            method("bind", 1, bind),
            method("call", 1, call).inline(Inline::Call),
            method("toString", 0, to_string),
            method("[Symbol.hasInstance]", 1, has_instance).with_attributes(Attributes::NONE),
        ]);

pub static THROW_TYPE_ERROR: Intrinsic =
    Intrinsic::function(Native::new("", 0, throw_type_error)).frozen();

/// <https://tc39.es/ecma262/#sec-addrestrictedfunctionproperties>
const fn restricted(key: &'static str) -> Member {
    let accessor = |vm: &mut Vm| {
        let thrower = vm.intrinsic(&THROW_TYPE_ERROR).into();
        Property::with_accessor(vm, thrower, thrower, Attributes::NONE).value
    };
    computed(key, accessor)
        .with_attributes(Attributes::CONFIGURABLE.with(Attributes::ACCESSOR, true))
}

/// <https://tc39.es/ecma262/#sec-%throwtypeerror%>
///
/// Old code reads the `caller` and `arguments` of a sloppy function, which browsers allow.
fn throw_type_error(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if let Some(code) = vm.this(call).as_function().map(Function::code)
        && code.is_constructor
        && !code.is_strict()
    {
        return Ok(Value::UNDEFINED);
    }
    Err(vm.type_error(
        "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode \
         functions or the arguments objects for calls to them",
    ))
}

/// <https://tc39.es/ecma262/#sec-createdynamicfunction>
pub fn create_dynamic(
    vm: &mut Vm,
    call: Call,
    keywords: &str,
    fallback: &'static Intrinsic,
) -> JsResult<Value> {
    let mut text = StringBuilder::default();
    let append = |vm: &mut Vm, text: &mut StringBuilder, before: &str, index| {
        text.push_str(before);
        let part = if index < call.argc() { vm.arg(call, index) } else { vm.empty_string().into() };
        let part = vm.to_string(part)?;
        vm.append(text, part.units())
    };
    // V8 has a parenthesis here, which the positions in its traces count.
    text.push_str(" ");
    text.push_str(keywords);
    text.push_str(" anonymous(");
    let (start, last) = (text.len() as u32, call.argc().saturating_sub(1));
    for index in 0..last {
        append(vm, &mut text, if index == 0 { "" } else { "," }, index)?;
    }
    let parameters = start..text.len() as u32;
    text.push_str("\n) {\n");
    let start = text.len() as u32;
    append(vm, &mut text, "", last)?;
    let body = start..text.len() as u32;
    text.push_str("\n}");

    let mut joined = None;
    let text = vm.built_units(&text, &mut joined)?;
    let script = vm.eval_script(text, Goal::DynamicFunction { parameters, body })?;
    let prototype = vm.prototype_for(vm.new_target(call), fallback)?;
    let function = vm.new_closure(script, FunctionId::DYNAMIC, None).object();
    vm.set_prototype_of(function, Some(prototype))?;
    Ok(function.into())
}

/// CreateListFromArrayLike, or `None` if that could run a script. It gives an object whose first dense elements, as many
/// as the count, are the list.
#[inline]
pub fn plain_list(vm: &mut Vm, list: Value) -> JsResult<Option<(Object, usize)>> {
    let Some(object) = list.as_object() else {
        return Err(vm.type_error("CreateListFromArrayLike called on non-object"));
    };
    let length = match object.kind() {
        Kind::Array => Some(object.dense_length()),
        _ => vm.peek(object, vm.names.length).and_then(|length| length.as_int()?.try_into().ok()),
    };
    let Some(length) = length.filter(|&length| length <= object.dense_length()) else {
        return Ok(None);
    };
    vm.work(length)?;
    if !object.dense(vm)[..length].contains(&Value::HOLE) {
        return Ok(Some((object, length)));
    }
    let copy = vm.new_array(&[]);
    for index in 0..length as u32 {
        let Some(value) = vm.peek(object, Key::index(index)) else { return Ok(None) };
        vm.push_new(copy, value)?;
    }
    Ok(Some((copy, length)))
}

/// <https://tc39.es/ecma262/#sec-function.prototype.apply>
fn apply(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (function, [this, list]) = (vm.require_callable(vm.this(call))?.into(), vm.arguments(call));
    if list.is_nullish() {
        return vm.redirect(call, function, this, &[]);
    }
    match plain_list(vm, list)? {
        Some(arguments) => vm.redirect_with_list(call, function, this, arguments, false),
        None => finish_in(vm, call, Helper::FunctionApply, &[function, this, list]),
    }
}

/// <https://tc39.es/ecma262/#sec-function.prototype.call>
fn call(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let function = vm.require_callable(vm.this(call))?;
    vm.forward(call, function.into(), vm.arg(call, 0), 1)
}

/// <https://tc39.es/ecma262/#sec-function.prototype.bind>
pub fn bind(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = vm.this(call);
    let target = this.as_object().filter(|target| target.is_callable());
    let target = target.ok_or_else(|| vm.type_error("Bind must be called on a function"))?;
    let (prototype, count) = (vm.get_prototype_of(target)?, call.argc().saturating_sub(1));

    let has_length = vm.has_own_property(target, vm.names.length)?;
    let length = if has_length { vm.get(target, vm.names.length)?.as_number() } else { None };
    let length = length.map_or(0.0, crate::value::number::to_integer);
    let (prefix, name) =
        (vm.intern(Units::Latin1(b"bound ")).raw(), vm.get(target, vm.names.name)?);
    let name = name.as_raw_string().map_or(Ok(prefix), |name| vm.concat(prefix, name))?;

    vm.reserve(count * size_of::<Value>())?;
    let (receiver, arguments) =
        (vm.arg(call, 0), (count > 0).then(|| vm.rest_array(call, 1)).transpose()?);
    let shape = Shape::root(vm, prototype, Family::Plain);
    let fields =
        BoundFields { target, this: receiver, arguments, is_constructor: this.is_constructor() };
    let bound = Bound::new(vm, shape, fields);
    vm.name_function(bound.object(), (length - count as f64).max(0.0).into(), name.into());
    Ok(bound.into())
}

/// <https://tc39.es/ecma262/#sec-function.prototype.tostring>
fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let this = vm.this(call);
    if !this.is_callable() {
        return Err(vm.type_error("Function.prototype.toString requires that 'this' be a Function"));
    }
    let code = this.as_function().map(Function::code);
    if let Some(code) = code.filter(|code| !code.is_hosted())
        && let (Some(script), Some(info)) = (code.script(), code.info())
        && script.tables().source().has_text()
    {
        let source = Units::from(&script.tables().source().text);
        let range = info.range.start as usize..info.range.end as usize;
        return vm.new_string(source.slice(range)).map(Value::from);
    }
    let native = this.as_native().map(|cell| (cell.native().name, cell.native().role));
    let hosted = || code?.public.get().map(|(name, _, role)| (name, role));
    // The text must parse, which it would not with a name such as `$&`.
    let is_valid =
        |name: &str| name.bytes().all(|c| c.is_ascii_alphanumeric() || b"_[.]".contains(&c));
    let (prefix, name) = match native.or_else(hosted).filter(|(name, _)| is_valid(name)) {
        Some((name, Role::Getter)) => ("get ", name),
        Some((name, Role::Setter)) => ("set ", name),
        known => ("", known.map_or("", |(name, _)| name)),
    };
    Ok(vm.string(&format!("function {prefix}{name}() {{ [native code] }}")).into())
}

/// <https://tc39.es/ecma262/#sec-function.prototype-%symbol.hasinstance%>
fn has_instance(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let step = vm.has_instance_step(vm.this(call), vm.arg(call, 0))?;
    vm.finish_with(call, step)
}
