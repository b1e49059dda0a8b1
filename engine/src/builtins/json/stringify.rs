//! `JSON.stringify`, as a step function: it runs until it needs a getter, `toJSON` or the replacer, and then leaves
//! the call to the interpreter.

use super::quote::quote;
use super::{RawJson, enumerable_keys};
use crate::builtins::prelude::*;
use crate::value::Tag;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow::{self, Break, Continue};

/// The longest indent.
const MAX_GAP: usize = 10;
/// A cycle through this many of the outermost objects is found by comparing, and through deeper ones by hashing.
const SCANNED_DEPTH: usize = 16;

/// An array or object that is being written.
#[derive(Clone, Copy, Trace, Saved)]
struct Open {
    holder: Object,
    /// `None` for an array.
    keys: Option<Object>,
    /// How many members have been started.
    started: usize,
    length: usize,
    has_written: bool,
}

impl Open {
    /// That of the member last started. An index is a number.
    #[inline(always)]
    fn key(&self) -> Value {
        self.keys.map_or((self.started - 1).into(), |keys| keys.dense_at(self.started - 1))
    }
}

/// What the last call was for.
#[derive(Clone, Copy, Default, Trace, Saved)]
enum Awaited {
    #[default]
    Member,
    ToJsonMethod,
    ToJsonResult,
    ReplacerResult,
}

#[derive(Default, Trace, Saved)]
#[trace(name = "JSONSerializer", outside_bytes = Serializer::size)]
pub struct Serializer {
    #[trace(plain)]
    out: StringBuilder,
    open: Vec<Open>,
    #[trace(cache)]
    deep_holders: FxHashSet<Object>,
    replacer: Option<Object>,
    allowed_keys: Option<Object>,
    gap: Option<Str>,
    /// The value to write, which no open object holds.
    root: Value,
    awaited: Awaited,
    /// The value whose `toJSON` is being looked up.
    subject: Value,
}

impl Serializer {
    pub fn restore_caches(vm: &mut Vm, serializer: Instance<Serializer>) -> JsResult<()> {
        let Serializer { open, deep_holders, .. } = serializer.get_mut(vm);
        deep_holders.extend(open.iter().skip(SCANNED_DEPTH).map(|open| open.holder));
        Ok(())
    }

    fn size(&self) -> usize {
        self.out.len() * 2 + self.open.len() * (size_of::<Open>() + 2 * size_of::<Object>())
    }
}

impl Payload for Serializer {
    const CLASS: &'static str = "JSON";
}

/// <https://tc39.es/ecma262/#sec-json.stringify>
pub fn stringify(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [root, replacer, space] = vm.arguments(call);
    let mut serializer = Serializer {
        allowed_keys: allowed_keys(vm, replacer)?,
        replacer: replacer.as_object().filter(|replacer| replacer.is_callable()),
        gap: gap(vm, space)?,
        out: StringBuilder::with_capacity(256),
        root,
        ..Serializer::default()
    };
    let Step::Call(pending) = serializer.run(vm, root)? else { return serializer.text(vm) };
    let (shape, list) = (Shape::root(vm, None, Family::Plain), vm.new_array(pending.arguments()));
    let serializer = Instance::new(vm, shape, serializer);
    vm.continue_with(
        call,
        Helper::JsonRunCalls,
        vm.this(call),
        &[serializer.into(), pending.callee, pending.this, list.into()],
    )
}

fn serializer_argument(vm: &Vm, call: Call) -> Instance<Serializer> {
    vm.arg(call, 0).downcast().expect("the caller passes its serializer")
}

/// `$jsonResume(serializer, result)` goes on to the next call and returns its result, or at the end the serializer.
pub fn resume(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let holder = serializer_argument(vm, call);
    let mut serializer = std::mem::take(holder.get_mut(vm));
    let before = serializer.outside_bytes();
    let step = serializer.run(vm, vm.arg(call, 1));
    vm.charge_to(holder.object().cell(), serializer.outside_bytes().saturating_sub(before));
    *holder.get_mut(vm) = serializer;
    match step? {
        Step::Done(_) => Ok(holder.into()),
        step => vm.finish_with(call, step),
    }
}

/// `$jsonText(serializer)`.
pub fn text(vm: &mut Vm, call: Call) -> JsResult<Value> {
    std::mem::take(serializer_argument(vm, call).get_mut(vm)).text(vm)
}

/// The primitive in a wrapper, or the value itself.
fn unwrapped(vm: &Vm, value: Value) -> Value {
    value.downcast::<Wrapper>().map_or(value, |wrapper| wrapper.get(vm).0)
}

/// The keys that a replacer lists, if it is an array.
fn allowed_keys(vm: &mut Vm, replacer: Value) -> JsResult<Option<Object>> {
    if !vm.is_array(replacer)? {
        return Ok(None);
    }
    let (list, keys, mut seen) =
        (vm.require_object(replacer)?, vm.new_array(&[]), FxHashSet::default());
    for index in 0..vm.length_of(list)? {
        let item = vm.get_index(list, index)?;
        if unwrapped(vm, item).is_string() || unwrapped(vm, item).is_number() {
            let name = vm.to_string(item)?;
            let key = vm.key_from_string(name)?;
            if seen.insert(key) {
                vm.push_new(keys, key.value())?;
            }
        }
        vm.poll()?;
    }
    Ok(Some(keys))
}

fn gap(vm: &mut Vm, space: Value) -> JsResult<Option<Str>> {
    let gap = match unwrapped(vm, space) {
        primitive if primitive.is_string() => vm.to_string(space)?,
        primitive if primitive.is_number() => {
            let width = (vm.to_number(space)? as usize).min(MAX_GAP);
            vm.new_string(Units::Latin1(&[b' '; MAX_GAP][..width]))?
        }
        _ => return Ok(None),
    };
    Ok((!gap.is_empty()).then(|| vm.substring(gap, 0..gap.len().min(MAX_GAP))))
}

impl Serializer {
    fn text(&self, vm: &mut Vm) -> JsResult<Value> {
        if self.out.is_empty() { Ok(Value::UNDEFINED) } else { vm.finish_string(&self.out) }
    }

    /// Goes on with the result of the last call.
    fn run(&mut self, vm: &mut Vm, mut value: Value) -> JsResult<Step> {
        loop {
            match self.transform(vm, value)? {
                Continue(value) => self.write(vm, value)?,
                Break(call) => return Ok(call),
            }
            self.awaited = Awaited::Member;
            let Some(open) = self.start_member(vm)? else {
                return Ok(Step::Done(Value::UNDEFINED));
            };
            value = match stored_member(open) {
                Some(value) => value,
                None => {
                    let key = vm.to_property_key(open.key())?;
                    match vm.get_step(open.holder, key, open.holder.into())? {
                        Step::Done(value) => value,
                        call => return Ok(call),
                    }
                }
            };
        }
    }

    /// Applies `toJSON` and the replacer, as <https://tc39.es/ecma262/#sec-serializejsonproperty> does.
    #[inline(always)]
    fn transform(&mut self, vm: &mut Vm, mut value: Value) -> JsResult<ControlFlow<Step, Value>> {
        if let Awaited::Member = self.awaited
            && (value.is_object() || value.is_bigint())
        {
            (self.awaited, self.subject) = (Awaited::ToJsonMethod, value);
            match vm.get_value_step(value, vm.names.to_json)? {
                Step::Done(method) => value = method,
                call => return Ok(Break(call)),
            }
        }
        if let Awaited::ToJsonMethod = self.awaited {
            self.awaited = Awaited::ToJsonResult;
            if value.is_callable() {
                return Ok(Break(Step::call(value, self.subject, &[self.name(vm)?])));
            }
            value = self.subject;
        }
        let Some(replacer) =
            self.replacer.filter(|_| !matches!(self.awaited, Awaited::ReplacerResult))
        else {
            return Ok(Continue(value));
        };
        self.awaited = Awaited::ReplacerResult;
        let holder = self.open.last().map(|open| open.holder).unwrap_or_else(|| {
            let key = vm.key("");
            vm.new_record([key], [self.root])
        });
        Ok(Break(Step::call(replacer.into(), holder.into(), &[self.name(vm)?, value])))
    }

    /// The current member's key, as a string.
    fn name(&self, vm: &mut Vm) -> JsResult<Value> {
        self.open
            .last()
            .map_or(Ok(vm.empty_string()), |open| vm.to_string(open.key()))
            .map(Value::from)
    }

    /// Closes what has ended, and gives what holds the next member.
    #[inline(always)]
    fn start_member(&mut self, vm: &mut Vm) -> JsResult<Option<Open>> {
        loop {
            vm.check_growth(&self.out)?;
            let Some(open) = self.open.last_mut() else { return Ok(None) };
            if open.started < open.length {
                open.started += 1;
                return Ok(Some(*open));
            }
            let Open { holder, keys, has_written, .. } = *open;
            self.open.pop();
            if self.open.len() >= SCANNED_DEPTH {
                self.deep_holders.remove(&holder);
            }
            if has_written {
                self.break_line(vm)?;
            }
            self.put(if keys.is_some() { b'}' } else { b']' });
        }
    }

    #[inline(always)]
    fn put(&mut self, byte: u8) {
        self.out.push_unit(byte.into());
    }

    #[inline(always)]
    fn break_line(&mut self, vm: &mut Vm) -> JsResult<()> {
        let Some(gap) = self.gap else { return Ok(()) };
        self.put(b'\n');
        (0..self.open.len()).try_for_each(|_| vm.append(&mut self.out, gap.units()))
    }

    /// Writes the current member, or as much as opens it.
    #[inline(always)]
    fn write(&mut self, vm: &mut Vm, mut value: Value) -> JsResult<()> {
        if let Some(wrapper) = value.downcast::<Wrapper>() {
            value = match wrapper.get(vm).0 {
                primitive if primitive.is_number() => vm.to_number(value)?.into(),
                primitive if primitive.is_string() => vm.to_string(value)?.into(),
                primitive if primitive.is_symbol() => value,
                primitive => primitive,
            };
        }
        if value.is_undefined() || value.is_symbol() || value.is_callable() {
            if self.open.last().is_none_or(|open| open.keys.is_some()) {
                return Ok(());
            }
            value = Value::NULL;
        }
        self.introduce(vm)?;
        let ascii = |out: &mut StringBuilder, text: &str| out.push(Units::Latin1(text.as_bytes()));
        if let Some(string) = value.as_raw_string() {
            let string = string.flatten(vm)?;
            quote(vm, &mut self.out, string)?;
        } else if let Some(int) = value.as_int() {
            ascii(&mut self.out, itoa::Buffer::new().format(int));
        } else if let Some(raw) = value.downcast::<RawJson>() {
            let text = raw.get(vm).0;
            vm.append(&mut self.out, text.units())?;
        } else if let Some(object) = value.as_object() {
            self.enter(vm, object)?;
        } else if let Some(double) = value.as_double().filter(|double| double.is_finite()) {
            ascii(&mut self.out, ryu_js::Buffer::new().format(double));
        } else if let Some(boolean) = value.as_boolean() {
            ascii(&mut self.out, if boolean { "true" } else { "false" });
        } else if value.is_bigint() {
            return Err(vm.type_error("Do not know how to serialize a BigInt"));
        } else {
            ascii(&mut self.out, "null");
        }
        Ok(())
    }

    /// Writes what comes before a member's value.
    #[inline(always)]
    fn introduce(&mut self, vm: &mut Vm) -> JsResult<()> {
        let Some(open) = self.open.last_mut() else { return Ok(()) };
        let key = open.keys.map(|_| open.key());
        if std::mem::replace(&mut open.has_written, true) {
            self.put(b',');
        }
        self.break_line(vm)?;
        if let Some(key) = key {
            let name = vm.to_string(key)?;
            quote(vm, &mut self.out, name)?;
            self.put(b':');
            if self.gap.is_some() {
                self.put(b' ');
            }
        }
        Ok(())
    }

    fn enter(&mut self, vm: &mut Vm, holder: Object) -> JsResult<()> {
        let is_deep = self.open.len() >= SCANNED_DEPTH;
        if self.open.iter().take(SCANNED_DEPTH).any(|open| open.holder == holder)
            || (is_deep && !self.deep_holders.insert(holder))
        {
            return Err(self.circular(vm, holder));
        } else if is_deep {
            // A replacer can make up nested objects without end.
            if size_of_val(&self.open[..]) * 4 > vm.limits.stack_size {
                return Err(vm.range_error("Maximum call stack size exceeded"));
            }
            vm.reserve(size_of_val(&self.open[..]))?;
        }
        let (keys, length) = if vm.is_array(holder.into())? {
            (None, vm.length_of(holder)?.try_into().unwrap_or(usize::MAX))
        } else {
            let keys = self.allowed_keys.map_or_else(|| enumerable_keys(vm, holder), Ok)?;
            (Some(keys), keys.dense_length())
        };
        if keys.is_none() && !holder.is_proxy() && self.replacer.is_none() {
            vm.check_string_length(length.saturating_mul(2))?;
        }
        self.put(if keys.is_some() { b'{' } else { b'[' });
        self.open.push(Open { holder, keys, started: 0, length, has_written: false });
        Ok(())
    }

    #[cold]
    fn circular(&self, vm: &mut Vm, start: Object) -> Thrown {
        let class = vm.constructor_name(start).unwrap_or_else(|| "Object".into());
        let last = self.open.last().map(Open::key).unwrap_or_default();
        let link = match last.as_flat_string() {
            Some(name) => format!("property '{}'", name.units().slice(0..name.len().min(100))),
            None => format!("index {}", vm.show(last)),
        };
        vm.type_error(format_args!(
            "Converting circular structure to JSON\n    --> starting at object with constructor '{class}'\n    \
             --- {link} closes the circle"
        ))
    }
}

/// The current member, if it is an own data property that takes no search to find.
#[inline(always)]
fn stored_member(open: Open) -> Option<Value> {
    let (shape, index) = (open.holder.shape(), open.started - 1);
    if open.keys.is_none() {
        return open.holder.element(index);
    }
    // Any change to an object's keys drops this cache. With as many keys as slots, the two are in step.
    let is_in_step = shape.key_cache() == open.keys && shape.len() == open.length;
    is_in_step.then(|| open.holder.slot(index)).filter(|value| !value.has_tag(Tag::Internal))
}
