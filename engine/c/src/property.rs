//! Reading, writing, defining and listing properties.

use crate::atom::{Atom, JS_FreeAtom, key_of};
use crate::context::Context;
use crate::malloc::js_free;
use crate::pointer::{CText, Out, array, store};
use crate::value::{JSValue, tag};
use cairn::foreign::{Descriptor, Key, Machine, Outcome, Ref};
use std::ffi::c_int;
use std::mem::MaybeUninit;

/// `JS_PROP_…`
pub mod flag {
    use std::ffi::c_int;

    pub const CONFIGURABLE: c_int = 1 << 0;
    pub const WRITABLE: c_int = 1 << 1;
    pub const ENUMERABLE: c_int = 1 << 2;
    pub const ALL: c_int = CONFIGURABLE | WRITABLE | ENUMERABLE;
    pub const ACCESSOR: c_int = 1 << 4;
    /// An attribute's bit, moved this far, says that the attribute is given.
    pub const HAS_SHIFT: c_int = 8;
    pub const HAS_GET: c_int = 1 << 11;
    pub const HAS_SET: c_int = 1 << 12;
    pub const HAS_VALUE: c_int = 1 << 13;
    pub const THROW: c_int = 1 << 14;
    pub const NO_EXOTIC: c_int = 1 << 17;
}

/// `JS_GPN_…`
mod listing {
    use std::ffi::c_int;

    pub const STRINGS: c_int = 1 << 0;
    pub const SYMBOLS: c_int = 1 << 1;
    pub const PRIVATE: c_int = 1 << 2;
    pub const ENUMERABLE_ONLY: c_int = 1 << 4;
    pub const TELL_ENUMERABLE: c_int = 1 << 5;
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct PropertyEnum {
    /// An exotic class need not set it.
    is_enumerable: MaybeUninit<bool>,
    pub atom: Atom,
}

/// Its values have counts.
#[repr(C)]
pub struct PropertyDescriptor {
    pub flags: c_int,
    pub value: JSValue,
    pub getter: JSValue,
    pub setter: JSValue,
}

pub fn data_property(value: Ref, flags: c_int) -> Descriptor {
    let flags = flags | flag::ALL << flag::HAS_SHIFT | flag::HAS_VALUE;
    descriptor_of([value, Ref::UNDEFINED, Ref::UNDEFINED], flags & !(flag::HAS_GET | flag::HAS_SET))
}

pub fn accessor_property(get: Ref, set: Ref, flags: c_int) -> Descriptor {
    let given = (flag::CONFIGURABLE | flag::ENUMERABLE) << flag::HAS_SHIFT;
    descriptor_of(
        [Ref::UNDEFINED, get, set],
        flags & flag::ALL | given | flag::HAS_GET | flag::HAS_SET,
    )
}

#[inline]
fn descriptor_of([value, get, set]: [Ref; 3], flags: c_int) -> Descriptor {
    let has = |bit: c_int| flags & bit != 0;
    let attribute = |bit| has(bit << flag::HAS_SHIFT).then(|| has(bit));
    let function = |value: Ref| if value.is_callable() { value } else { Ref::UNDEFINED };
    Descriptor {
        value: has(flag::HAS_VALUE).then_some(value),
        get: has(flag::HAS_GET).then(|| function(get)),
        set: has(flag::HAS_SET).then(|| function(set)),
        writable: attribute(flag::WRITABLE).filter(|_| !has(flag::HAS_GET | flag::HAS_SET)),
        enumerable: attribute(flag::ENUMERABLE),
        configurable: attribute(flag::CONFIGURABLE),
    }
}

/// The flags that `JS_DefineProperty` would take for it.
pub fn flags_of(descriptor: &Descriptor) -> c_int {
    let Descriptor { value, get, set, writable, enumerable, configurable } = *descriptor;
    let field = |field: Option<Ref>, bit| field.map_or(0, |_| bit);
    let attribute = |attribute: Option<bool>, bit| {
        attribute.map_or(0, |is_set| bit << flag::HAS_SHIFT | if is_set { bit } else { 0 })
    };
    field(value, flag::HAS_VALUE)
        | field(get, flag::HAS_GET)
        | field(set, flag::HAS_SET)
        | attribute(writable, flag::WRITABLE)
        | attribute(enumerable, flag::ENUMERABLE)
        | attribute(configurable, flag::CONFIGURABLE)
}

/// One of the ways in which C names a property.
trait Name {
    fn key(self, context: &Context, machine: &mut Machine) -> Outcome<Key>;
}

impl Name for Atom {
    #[inline(always)]
    fn key(self, context: &Context, machine: &mut Machine) -> Outcome<Key> {
        context.runtime.key(machine, self)
    }
}

impl Name for CText<'_> {
    #[inline(always)]
    fn key(self, context: &Context, machine: &mut Machine) -> Outcome<Key> {
        context.runtime.names.key(&context.ledger, machine, self.bytes())
    }
}

impl Name for i64 {
    #[inline(always)]
    fn key(self, _: &Context, machine: &mut Machine) -> Outcome<Key> {
        let index = u32::try_from(self).ok().and_then(Key::from_index);
        index.map_or_else(|| machine.key((self as f64).into()), Ok)
    }
}

impl Name for JSValue {
    fn key(self, context: &Context, machine: &mut Machine) -> Outcome<Key> {
        context.operand(machine, self).and_then(|value| machine.key(value))
    }
}

#[inline(always)]
fn get(context: &Context, object: JSValue, name: impl Name) -> JSValue {
    context.produce(|machine| {
        let (object, key) = (context.operand(machine, object)?, name.key(context, machine)?);
        machine.get(object, key, object)
    })
}

#[inline(always)]
fn set(context: &Context, object: JSValue, name: impl Name, value: JSValue, flags: c_int) -> c_int {
    let held = context.consume(value);
    context.enter(|machine| {
        let (object, key) = (context.operand(machine, object)?, name.key(context, machine)?);
        context.operand(machine, value)?;
        machine.set(object, key, *held, object, flags & flag::THROW != 0).map(c_int::from)
    })
}

fn define(
    context: &Context,
    object: JSValue,
    name: impl Name,
    fields: Descriptor,
    flags: c_int,
) -> c_int {
    context.enter(|machine| {
        let (mut object, key) = (context.operand(machine, object)?, name.key(context, machine)?);
        if flags & flag::NO_EXOTIC != 0 {
            object = crate::exotic::ordinary_part(machine, object)?;
        }
        machine.define(object, key, fields, flags & flag::THROW != 0).map(c_int::from)
    })
}

fn define_value(
    context: &Context,
    object: JSValue,
    name: impl Name,
    value: JSValue,
    flags: c_int,
) -> c_int {
    if value.is_exception() {
        return -1;
    }
    let value = context.consume(value);
    define(context, object, name, data_property(*value, flags), flags)
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_GetProperty(context: &Context, object: JSValue, name: Atom) -> JSValue {
    get(context, object, name)
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetPropertyStr(context: &Context, object: JSValue, name: CText<'_>) -> JSValue {
    get(context, object, name)
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetPropertyUint32(context: &Context, object: JSValue, index: u32) -> JSValue {
    JS_GetPropertyInt64(context, object, index.into())
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetPropertyInt64(context: &Context, object: JSValue, index: i64) -> JSValue {
    get(context, object, index)
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetPropertyValue(context: &Context, object: JSValue, name: JSValue) -> JSValue {
    let _name = context.consume(name);
    get(context, object, name)
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_SetProperty(
    context: &Context,
    object: JSValue,
    name: Atom,
    value: JSValue,
) -> c_int {
    set(context, object, name, value, flag::THROW)
}

#[unsafe(no_mangle)]
pub extern "C" fn JS_SetPropertyStr(
    context: &Context,
    object: JSValue,
    name: CText<'_>,
    value: JSValue,
) -> c_int {
    set(context, object, name, value, flag::THROW)
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetPropertyUint32(
    context: &Context,
    object: JSValue,
    index: u32,
    value: JSValue,
) -> c_int {
    JS_SetPropertyInt64(context, object, index.into(), value)
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetPropertyInt64(
    context: &Context,
    object: JSValue,
    index: i64,
    value: JSValue,
) -> c_int {
    set(context, object, index, value, flag::THROW)
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetPropertyValue(
    context: &Context,
    object: JSValue,
    name: JSValue,
    value: JSValue,
    flags: c_int,
) -> c_int {
    let _name = context.consume(name);
    set(context, object, name, value, flags)
}

#[unsafe(no_mangle)]
extern "C" fn JS_DefineProperty(
    context: &Context,
    object: JSValue,
    name: Atom,
    value: JSValue,
    getter: JSValue,
    setter: JSValue,
    flags: c_int,
) -> c_int {
    // A field that the flags do not give may hold anything.
    let given = |field: JSValue, bit| if flags & bit != 0 { field.get() } else { Ref::UNDEFINED };
    let fields =
        [given(value, flag::HAS_VALUE), given(getter, flag::HAS_GET), given(setter, flag::HAS_SET)];
    define(context, object, name, descriptor_of(fields, flags), flags)
}

#[unsafe(no_mangle)]
extern "C" fn JS_DefinePropertyValue(
    context: &Context,
    object: JSValue,
    name: Atom,
    value: JSValue,
    flags: c_int,
) -> c_int {
    define_value(context, object, name, value, flags)
}

#[unsafe(no_mangle)]
extern "C" fn JS_DefinePropertyValueStr(
    context: &Context,
    object: JSValue,
    name: CText<'_>,
    value: JSValue,
    flags: c_int,
) -> c_int {
    define_value(context, object, name, value, flags)
}

#[unsafe(no_mangle)]
extern "C" fn JS_DefinePropertyValueUint32(
    context: &Context,
    object: JSValue,
    index: u32,
    value: JSValue,
    flags: c_int,
) -> c_int {
    define_value(context, object, i64::from(index), value, flags)
}

#[unsafe(no_mangle)]
extern "C" fn JS_DefinePropertyGetSet(
    context: &Context,
    object: JSValue,
    name: Atom,
    getter: JSValue,
    setter: JSValue,
    flags: c_int,
) -> c_int {
    let (getter, setter) = (context.consume(getter), context.consume(setter));
    define(context, object, name, accessor_property(*getter, *setter, flags), flags)
}

#[unsafe(no_mangle)]
extern "C" fn JS_HasProperty(context: &Context, object: JSValue, name: Atom) -> c_int {
    let Some(object) = object.object() else { return 0 };
    context.enter(|machine| {
        let key = name.key(context, machine)?;
        machine.has(object, key).map(c_int::from)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_DeleteProperty(
    context: &Context,
    object: JSValue,
    name: Atom,
    flags: c_int,
) -> c_int {
    context.enter(|machine| {
        let (object, key) = (context.operand(machine, object)?, name.key(context, machine)?);
        machine.delete(object, key, flags & flag::THROW != 0).map(c_int::from)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetOwnProperty(
    context: &Context,
    out: Out<'_, PropertyDescriptor>,
    object: JSValue,
    name: Atom,
) -> c_int {
    context.enter(|machine| {
        let (object, key) = (context.operand(machine, object)?, name.key(context, machine)?);
        let Some(found) = machine.own_property(object, key)? else { return Ok(0) };
        if let Some(out) = out {
            let fields = [found.value, found.get, found.set];
            let [value, getter, setter] =
                fields.map(|it| context.give(it.unwrap_or(Ref::UNDEFINED)));
            let kind = if found.value.is_some() { 0 } else { flag::ACCESSOR };
            out.write(PropertyDescriptor {
                flags: flags_of(&found) & flag::ALL | kind,
                value,
                getter,
                setter,
            });
        }
        Ok(1)
    })
}

/// Adds those of the object's own keys that `flags` ask for.
fn list_keys(
    context: &Context,
    machine: &mut Machine,
    (object, flags): (Ref, c_int),
    listed: &mut Vec<PropertyEnum>,
) -> Outcome<()> {
    let has = |bit: c_int| flags & bit != 0;
    let is_wanted = |key: &Key| match JSValue::of(key.value()).tag {
        tag::SYMBOL if key.is_private() => has(listing::PRIVATE),
        tag::SYMBOL => has(listing::SYMBOLS),
        _ => has(listing::STRINGS),
    };
    let keys = machine.own_keys(object)?.into_iter().filter(is_wanted);
    // A Proxy's trap may collect.
    let keys: Vec<_> = keys.map(|key| (key, context.hold(key.value()))).collect();
    for &(key, _) in &keys {
        let is_enumerable = has(listing::ENUMERABLE_ONLY | listing::TELL_ENUMERABLE)
            && machine.own_property(object, key)?.is_some_and(|it| it.enumerable == Some(true));
        if is_enumerable || !has(listing::ENUMERABLE_ONLY) {
            listed.push(PropertyEnum {
                is_enumerable: MaybeUninit::new(is_enumerable),
                atom: context.runtime.atom(key),
            });
        }
    }
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetOwnPropertyNames(
    context: &Context,
    out: Out<'_, *mut PropertyEnum>,
    count: Out<'_, u32>,
    object: JSValue,
    flags: c_int,
) -> c_int {
    let mut listed = Vec::new();
    let is_listed = context.enter(|machine| {
        let object = context.operand(machine, object)?;
        list_keys(context, machine, (object, flags), &mut listed).map(|()| true)
    });
    let table = if is_listed { context.copy_for_c(&listed) } else { std::ptr::null_mut() };
    if table.is_null() {
        listed.drain(..).for_each(|entry| JS_FreeAtom(context, entry.atom));
    }
    store(out, table);
    store(count, listed.len() as u32);
    if table.is_null() { -1 } else { 0 }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn JS_FreePropertyEnum(
    context: &Context,
    table: *mut PropertyEnum,
    count: u32,
) {
    // SAFETY: C promises that the table has this length, and came from `js_malloc`.
    unsafe {
        array(table, count).iter().for_each(|entry| JS_FreeAtom(context, entry.atom));
        js_free(context, table.cast());
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetLength(context: &Context, object: JSValue, out: Out<'_, i64>) -> c_int {
    const MAX_LENGTH: f64 = ((1u64 << 53) - 1) as f64;
    let length = context.enter(|machine| {
        let (object, key) = (context.operand(machine, object)?, key_of(machine, "length")?);
        let length = machine.get(object, key, object)?;
        Ok(Some(machine.number(length)?.clamp(0.0, MAX_LENGTH) as i64))
    });
    store(out, length.unwrap_or(0));
    length.map_or(-1, |_| 0)
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetLength(context: &Context, object: JSValue, length: i64) -> c_int {
    JS_SetPropertyStr(context, object, c"length".into(), JSValue::of((length as f64).into()))
}
