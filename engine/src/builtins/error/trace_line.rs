//! What a trace says of one call site. No script runs.

use crate::builtins::prelude::*;
use cairn_syntax::{FunctionKind, Location, Source};
use std::fmt::Write;

/// How many prototypes, and how many properties of each, are searched for a name.
const SEARCH_LIMIT: usize = 256;

/// Appends the line's text after `at `.
pub fn describe(vm: &mut Vm, site: &CallSite, line: &mut String) {
    if let Some((method, index)) = site.method.zip(site.promise_index) {
        return line.push_str(&format!("async Promise.{method} (index {index})"));
    }
    if site.is_async {
        line.push_str("async ");
    }
    let name = match function_name(vm, site) {
        name if site.is_constructor => format!("new {}", name.as_deref().unwrap_or("<anonymous>")),
        name if !is_top_level(vm, site) => qualified_name(vm, site, name),
        Some(name) => name,
        None => return push_place(line, site),
    };
    line.extend([&name, " ("]);
    push_place(line, site);
    line.push(')');
}

/// As in `Account.deposit` and `Object.original [as alias]`.
fn qualified_name(vm: &mut Vm, site: &CallSite, name: Option<String>) -> String {
    let (class, method) = (type_name(vm, site).unwrap_or_default(), method_name(vm, site));
    let Some(name) = name else {
        return format!("{class}.{}", method.as_deref().unwrap_or("<anonymous>"));
    };
    let is_identifier = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$');
    let ends_with = |method: &str| {
        name.strip_suffix(method).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', ' ']))
    };
    let alias = method.filter(|method| !ends_with(method)).map(|method| format!(" [as {method}]"));
    let class = if is_identifier && name != class { class + "." } else { String::new() };
    class + &name + &alias.unwrap_or_default()
}

/// Whether it was called without a receiver.
pub fn is_top_level(vm: &Vm, site: &CallSite) -> bool {
    let global = vm.own_realm(site.callee).map(|realm| realm.global);
    let is_new_builtin = site.is_constructor && site.code().is_none();
    site.this.is_nullish() || site.this.as_object() == global || is_new_builtin
}

fn text_of(vm: &mut Vm, value: Value) -> Option<String> {
    let text = value.as_raw_string()?.flatten(vm).ok()?;
    (!text.is_empty()).then(|| text.units().abridged().to_string())
}

/// The name that the source gives a function.
fn declared_name(code: Record<Code>) -> Option<String> {
    let (script, info) = (code.script()?, code.info()?);
    let names = [info.name, info.inferred_name].map(|name| &script.tables()[name]);
    let name = names
        .into_iter()
        .find(|name| !name.is_empty() && !info.is_dynamic)
        .map(|name| Units::from(name).abridged().to_string());
    name.or_else(|| script.eval_origin.get().map(|_| "eval".into()))
}

pub fn function_name(vm: &mut Vm, site: &CallSite) -> Option<String> {
    let Some(code) = site.code() else {
        return site.builtin().filter(|(name, _)| !name.is_empty()).map(
            |(name, role)| match role {
                Role::Getter => format!("get {name}"),
                Role::Setter => format!("set {name}"),
                _ => name.into(),
            },
        );
    };
    if code.info()?.kind == FunctionKind::Initializer {
        let is_static = site.this.is_callable();
        return Some(
            if is_static { "<static_initializer>" } else { "<instance_members_initializer>" }
                .into(),
        );
    }
    let property = site.callee.as_object()?.stored_property(vm.names.name);
    let is_dynamic = code.info()?.is_dynamic;
    let name = property.and_then(|name| text_of(vm, name.value));
    name.filter(|name| !is_dynamic || name != "anonymous").or_else(|| declared_name(code))
}

/// The receiver or its prototype, and the prototypes after that.
fn holders(vm: &mut Vm, site: &CallSite) -> impl Iterator<Item = Object> + use<> {
    let first = site.this.as_object().or_else(|| vm.primitive_prototype(site.this));
    std::iter::successors(first, |object| object.prototype()).take(SEARCH_LIMIT)
}

/// What kind of thing the receiver is.
pub fn type_name(vm: &mut Vm, site: &CallSite) -> Option<String> {
    if site.is_constructor || is_top_level(vm, site) {
        return None;
    } else if site.this.as_proxy().is_some() {
        return Some("Proxy".into());
    }
    let name_of = |vm: &mut Vm, function: Value| {
        vm.peek(function.as_object()?, vm.names.name).and_then(|name| text_of(vm, name))
    };
    let class = match site.method {
        Some(_) => name_of(vm, site.callee),
        None if site.this.is_constructor() => name_of(vm, site.this),
        None => None,
    };
    let name = class.or_else(|| {
        holders(vm, site).find_map(|holder| {
            let [tag, constructor] = [vm.symbols.to_string_tag, vm.names.constructor]
                .map(|key| vm.find_own(holder, key).map_or(Value::UNDEFINED, |found| found.value));
            text_of(vm, tag).or_else(|| name_of(vm, constructor))
        })
    });
    Some(name.unwrap_or_else(|| "Object".into()))
}

/// The key under which the receiver has the function: its own name, or else the only enumerable one.
pub fn method_name(vm: &mut Vm, site: &CallSite) -> Option<String> {
    if let Some(name) = site.method {
        return Some(name.into());
    }
    let is_callee = |value: Value| match Accessor::from_slot(value) {
        Some(accessor) => accessor.getter == site.callee || accessor.setter == site.callee,
        None => value == site.callee,
    };
    let name = function_name(vm, site).unwrap_or_default();
    let name = name.strip_prefix("get ").or(name.strip_prefix("set ")).unwrap_or(&name);
    let (own_key, mut keys) = (vm.key(name), Vec::new());
    for holder in holders(vm, site) {
        if holder.stored_property(own_key).is_some_and(|found| is_callee(found.value)) {
            return Some(name.into());
        }
        let entries = holder.shape().entries().take(SEARCH_LIMIT);
        let found = entries.filter(|&(slot, key, attributes)| {
            attributes.has(Attributes::ENUMERABLE)
                && !key.is_symbol()
                && is_callee(holder.slot(slot))
        });
        keys.extend(found.map(|(_, key, _)| key));
    }
    keys.dedup();
    (keys.len() == 1).then(|| keys[0].to_string())
}

pub fn script(site: &CallSite) -> Option<Record<Script>> {
    site.code()?.script()
}

pub fn location(site: &CallSite) -> Option<Location> {
    Some(script(site)?.tables().source().location(site.source_offset()?))
}

/// `name` may be empty.
fn push_position(line: &mut String, name: &str, source: &Source, offset: u32) {
    line.push_str(if name.is_empty() { "<anonymous>" } else { name });
    let location = source.location(offset);
    for number in [location.line, location.column] {
        line.push(':');
        line.push_str(itoa::Buffer::new().format(number));
    }
}

fn push_place(line: &mut String, site: &CallSite) {
    let Some((script, offset)) = script(site).zip(site.source_offset()) else {
        return line.push_str("<anonymous>");
    };
    let source = script.tables().source();
    let name = match eval_origin(script).filter(|_| source.url().is_none()) {
        Some(origin) => {
            line.extend([&origin, ", "]);
            ""
        }
        None => source.url_or_name(),
    };
    push_position(line, name, source, offset);
}

/// As in `eval at inner (eval at outer (main.js:1:1))`. Evaluated code that has a `sourceURL` is known by that alone.
pub fn eval_origin(mut script: Record<Script>) -> Option<String> {
    let (mut text, mut depth, mut offset) = (String::new(), 0, None);
    loop {
        let source = script.tables().source();
        match (script.eval_origin.get(), source.url()) {
            (None, _) => break push_position(&mut text, &source.name, source, offset?),
            (_, Some(url)) => break text.push_str(url),
            (Some((code, at)), None) => {
                if depth < SEARCH_LIMIT {
                    let name = declared_name(code).filter(|name| name != "eval");
                    let _ = write!(text, "eval at {} (", name.as_deref().unwrap_or("<anonymous>"));
                    depth += 1;
                }
                (script, offset) = (code.script()?, Some(at));
            }
        }
    }
    Some(text + &")".repeat(depth))
}
