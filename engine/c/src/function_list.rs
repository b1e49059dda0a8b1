//! `JSCFunctionListEntry`: tables of properties, or of a module's exports.

use crate::atom::{Atom, key_of};
use crate::context::Context;
use crate::function::{CFunction, signature};
use crate::pointer::{CText, array};
use crate::property::{accessor_property, data_property, flag};
use crate::string::new_string;
use crate::value::JSValue;
use cairn::foreign::{Descriptor, Key, Machine, Outcome, Ref};
use std::ffi::c_int;

mod kind {
    pub const FUNCTION: u8 = 0;
    pub const ACCESSOR: u8 = 1;
    pub const ACCESSOR_WITH_MAGIC: u8 = 2;
    pub const STRING: u8 = 3;
    pub const INT32: u8 = 4;
    pub const INT64: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const UNDEFINED: u8 = 7;
    pub const OBJECT: u8 = 8;
    pub const ALIAS: u8 = 9;
    pub const SYMBOL: u8 = 10;
    pub const BOOL: u8 = 11;
}

#[repr(C)]
pub struct Entry<'a> {
    pub name: CText<'a>,
    flags: u8,
    kind: u8,
    magic: i16,
    /// `kind` says which it is.
    content: Content<'a>,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Pair<A, B>(A, B);

#[derive(Clone, Copy)]
#[repr(C)]
struct Method {
    length: u8,
    signature: u8,
    function: CFunction,
}

#[repr(C)]
union Content<'a> {
    method: Method,
    accessor: Pair<CFunction, CFunction>,
    /// A name, and where it is looked up.
    alias: Pair<CText<'a>, c_int>,
    table: Pair<*const Entry<'a>, c_int>,
    text: CText<'a>,
    int32: i32,
    int64: i64,
    double: f64,
}

/// A name such as `[Symbol.iterator]` stands for that symbol.
fn key_named(machine: &mut Machine, name: CText<'_>) -> Outcome<Key> {
    let name_text = name.lossy();
    let path = name_text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    match path.filter(|path| path.starts_with("Symbol.")).and_then(|path| machine.builtin(path)) {
        Some(symbol) => machine.key(symbol),
        None => key_of(machine, name.bytes()),
    }
}

impl Entry<'_> {
    /// The value of an entry that is no accessor. An alias may be of a property of `owner`.
    pub fn value(&self, context: &Context, machine: &mut Machine, owner: Ref) -> Outcome<Ref> {
        // SAFETY: each arm reads the field that its kind has. C promises that a table has its length.
        unsafe {
            match self.kind {
                kind::FUNCTION => {
                    let Method { length, signature, function } = self.content.method;
                    let body = (function, signature.into(), self.magic.into());
                    context.new_c_function(machine, None, (self.name.bytes(), length.into()), body)
                }
                kind::STRING => new_string(machine, self.content.text.bytes()),
                kind::INT32 => Ok(self.content.int32.into()),
                kind::INT64 => Ok((self.content.int64 as f64).into()),
                kind::DOUBLE => Ok(self.content.double.into()),
                kind::BOOL => Ok((self.content.int32 != 0).into()),
                kind::UNDEFINED => Ok(Ref::UNDEFINED),
                kind::SYMBOL => {
                    let key = context.runtime.key(machine, Atom(self.content.int32 as u32))?;
                    Ok(machine.key_name(key))
                }
                kind::OBJECT => {
                    let Pair(entries, count) = self.content.table;
                    let object = context.hold(match self.name.bytes() {
                        b"[Symbol.unscopables]" => machine.new_object_from(Ref::NULL),
                        _ => machine.new_object(),
                    });
                    machine.nest(|machine| {
                        define_all(context, machine, *object, array(entries, count))
                    })?;
                    Ok(*object)
                }
                kind::ALIAS => {
                    let Pair(name, base) = self.content.alias;
                    let base = match base {
                        0 => context.global,
                        1 => context.builtin(machine, "Array.prototype"),
                        _ => owner,
                    };
                    key_named(machine, name).and_then(|key| machine.get(base, key, base))
                }
                _ => Err(machine
                    .type_error(format_args!("The entry '{}' has no value", self.name.lossy()))),
            }
        }
    }

    fn descriptor(
        &self,
        context: &Context,
        machine: &mut Machine,
        owner: Ref,
    ) -> Outcome<Descriptor> {
        let signatures = match self.kind {
            kind::ACCESSOR => [signature::GETTER, signature::SETTER],
            kind::ACCESSOR_WITH_MAGIC => [signature::GETTER_MAGIC, signature::SETTER_MAGIC],
            _ => {
                let flags = match (self.kind, self.name.bytes()) {
                    (kind::FUNCTION | kind::ALIAS, b"[Symbol.toPrimitive]") => flag::CONFIGURABLE,
                    (kind::FUNCTION | kind::ALIAS, b"[Symbol.hasInstance]") => 0,
                    _ => self.flags.into(),
                };
                return Ok(data_property(self.value(context, machine, owner)?, flags));
            }
        };
        let mut half = |function: CFunction, prefix: &[u8], length: c_int| {
            // SAFETY: every field is a pointer to a function.
            if unsafe { function.any }.is_none() {
                return Ok(Ref::UNDEFINED);
            }
            let body = (function, signatures[length as usize], self.magic.into());
            context.new_c_function(
                machine,
                None,
                (&[prefix, self.name.bytes()].concat(), length),
                body,
            )
        };
        // SAFETY: both kinds have this field.
        let Pair(get, set) = unsafe { self.content.accessor };
        Ok(accessor_property(half(get, b"get ", 0)?, half(set, b"set ", 1)?, self.flags.into()))
    }
}

fn define_all(
    context: &Context,
    machine: &mut Machine,
    object: Ref,
    entries: &[Entry<'_>],
) -> Outcome<()> {
    for entry in entries {
        let descriptor = entry.descriptor(context, machine, object)?;
        let key = key_named(machine, entry.name)?;
        machine.define(object, key, descriptor, true)?;
    }
    Ok(())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_SetPropertyFunctionList(
    context: &Context,
    object: JSValue,
    entries: *const Entry<'_>,
    count: c_int,
) -> c_int {
    context.enter(|machine| {
        let object = context.operand(machine, object)?;
        // SAFETY: C's promise.
        define_all(context, machine, object, unsafe { array(entries, count) }).map(|()| 0)
    })
}
