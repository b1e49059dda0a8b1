//! `JSClassExoticMethods`, as the traps of a Proxy that neither scripts nor C can tell for one.
//!
//! Its target is the *ordinary part*, which holds the properties that are stored as usual. Those come before the class's.

use crate::atom::{Atom, JS_FreeAtom};
use crate::class::Instance;
use crate::context::Context;
use crate::function::{Invocation, Native, define_hidden};
use crate::pointer::array;
use crate::property::{
    JS_FreePropertyEnum, PropertyDescriptor, PropertyEnum, accessor_property, data_property, flag,
    flags_of,
};
use crate::value::JSValue;
use cairn::foreign::{Descriptor, Key, Machine, Outcome, Ref};
use rustc_hash::FxHashSet;
use std::ffi::c_int;
use std::ptr::null_mut;

type Define = extern "C" fn(&Context, JSValue, Atom, JSValue, JSValue, JSValue, c_int) -> c_int;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct ExoticMethods {
    get_own: Option<extern "C" fn(&Context, &mut PropertyDescriptor, JSValue, Atom) -> c_int>,
    list: Option<extern "C" fn(&Context, &mut *mut PropertyEnum, &mut u32, JSValue) -> c_int>,
    delete: Option<extern "C" fn(&Context, JSValue, Atom) -> c_int>,
    define: Option<Define>,
    has: Option<extern "C" fn(&Context, JSValue, Atom) -> c_int>,
    get: Option<extern "C" fn(&Context, JSValue, Atom, JSValue) -> JSValue>,
    set: Option<extern "C" fn(&Context, JSValue, Atom, JSValue, JSValue, c_int) -> c_int>,
}

const TRAPS: [(&str, Native); 7] = [
    ("get", |context, machine, call| Access::run(context, machine, call, Access::get)),
    ("set", |context, machine, call| Access::run(context, machine, call, Access::set)),
    ("has", |context, machine, call| Access::run(context, machine, call, Access::has)),
    ("deleteProperty", |context, machine, call| {
        Access::run(context, machine, call, Access::delete)
    }),
    ("defineProperty", |context, machine, call| {
        Access::run(context, machine, call, Access::define)
    }),
    ("getOwnPropertyDescriptor", |context, machine, call| {
        Access::run(context, machine, call, Access::describe)
    }),
    ("ownKeys", own_keys),
];

/// The one for all of a context's exotic objects.
pub fn handler(context: &Context, machine: &mut Machine) -> Outcome<Ref> {
    context.memo("the handler of exotic objects", || {
        let handler = machine.new_handler();
        for (name, trap) in TRAPS {
            let trap = context.new_native(machine, (name, 0), trap, &[])?;
            define_hidden(machine, handler, name, trap)?;
        }
        Ok(handler)
    })
}

/// Any object that is not exotic is its own.
pub fn ordinary_part(machine: &mut Machine, object: Ref) -> Outcome<Ref> {
    match object.contents::<Instance>().and_then(Instance::exotic_methods) {
        Some(_) => Ok(machine.proxy_parts(object)?[0]),
        None => Ok(object),
    }
}

/// The exotic object that a trap's target belongs to, and its methods.
fn owner_of(target: Ref) -> (Ref, ExoticMethods) {
    let object = target.exotic_owner::<Instance>().expect("only such a target has this handler");
    (object, object.contents().and_then(Instance::exotic_methods).expect("its class is exotic"))
}

/// One call of a trap that is about one property.
struct Access<'a> {
    context: &'a Context,
    methods: ExoticMethods,
    object: JSValue,
    target: Ref,
    key: Key,
    atom: Atom,
    /// What the ordinary part has for the key.
    stored: Option<Descriptor>,
    /// The trap's arguments after the key.
    rest: [Ref; 2],
}

impl<'a> Access<'a> {
    fn run(
        context: &'a Context,
        machine: &mut Machine,
        call: Invocation<'_>,
        trap: fn(&Access<'a>, &mut Machine) -> Outcome<Ref>,
    ) -> Outcome<Ref> {
        let [target, key, rest @ ..] = call.first::<4>();
        let ((object, methods), key) = (owner_of(target), machine.key(key)?);
        let (object, stored) = (JSValue::of(object), machine.own_property(target, key)?);
        let atom = context.runtime.atom(key);
        let result =
            trap(&Access { context, methods, object, target, key, atom, stored, rest }, machine);
        JS_FreeAtom(context, atom);
        result
    }

    /// A method of the class, unless the ordinary part has the property.
    fn method<F>(&self, method: Option<F>) -> Option<F> {
        method.filter(|_| self.stored.is_none())
    }

    fn ask(&self, machine: &mut Machine, method: impl FnOnce() -> c_int) -> Outcome<Ref> {
        let status = self.context.call_c(machine, method);
        self.context.status(machine, status).map(Ref::from)
    }

    /// The property that the class claims. Nothing keeps its values alive.
    fn claimed(&self, machine: &mut Machine) -> Outcome<Option<Descriptor>> {
        let Some(get_own) = self.method(self.methods.get_own) else { return Ok(None) };
        let [value, getter, setter] = [JSValue::UNDEFINED; 3];
        let mut found = PropertyDescriptor { flags: 0, value, getter, setter };
        if !self
            .ask(machine, || get_own(self.context, &mut found, self.object, self.atom))?
            .is_truthy()
        {
            return Ok(None);
        }
        let [value, get, set] =
            [found.value, found.getter, found.setter].map(|it| *self.context.consume(it));
        Ok(Some(match found.flags & flag::ACCESSOR {
            0 => data_property(value, found.flags),
            _ => accessor_property(get, set, found.flags),
        }))
    }

    fn describe(&self, machine: &mut Machine) -> Outcome<Ref> {
        let found = self.claimed(machine)?.or(self.stored);
        Ok(found.map_or(Ref::UNDEFINED, |found| machine.new_descriptor(found)))
    }

    fn get(&self, machine: &mut Machine) -> Outcome<Ref> {
        let (context, [receiver, _]) = (self.context, self.rest);
        if let Some(get) = self.method(self.methods.get) {
            let value = context
                .call_c(machine, || get(context, self.object, self.atom, JSValue::of(receiver)));
            return context.result(machine, value);
        }
        match self.claimed(machine)? {
            None => machine.get(self.target, self.key, receiver),
            Some(Descriptor { get: Some(get), .. }) if get.is_callable() => {
                machine.call(get, receiver, &[])
            }
            Some(found) => Ok(found.value.unwrap_or(Ref::UNDEFINED)),
        }
    }

    fn set(&self, machine: &mut Machine) -> Outcome<Ref> {
        let [value, receiver] = self.rest;
        if let Some(set) = self.method(self.methods.set) {
            let [value, receiver] = self.rest.map(JSValue::of);
            return self
                .ask(machine, || set(self.context, self.object, self.atom, value, receiver, 0));
        }
        match self.claimed(machine)? {
            Some(Descriptor { set: Some(set), .. }) if set.is_callable() => {
                machine.call(set, receiver, &[value]).map(|_| true.into())
            }
            Some(found) if found.writable != Some(true) => Ok(false.into()),
            Some(_) if receiver == self.object.get() => {
                let fields = Descriptor { value: Some(value), ..Descriptor::default() };
                machine.define(receiver, self.key, fields, false).map(Ref::from)
            }
            _ => machine.set(self.target, self.key, value, receiver, false).map(Ref::from),
        }
    }

    fn has(&self, machine: &mut Machine) -> Outcome<Ref> {
        match self.method(self.methods.has) {
            Some(has) => self.ask(machine, || has(self.context, self.object, self.atom)),
            None => {
                Ok((self.claimed(machine)?.is_some() || machine.has(self.target, self.key)?).into())
            }
        }
    }

    fn delete(&self, machine: &mut Machine) -> Outcome<Ref> {
        match self.method(self.methods.delete) {
            Some(delete) => self.ask(machine, || delete(self.context, self.object, self.atom)),
            None => machine.delete(self.target, self.key, false).map(Ref::from),
        }
    }

    fn define(&self, machine: &mut Machine) -> Outcome<Ref> {
        let fields = machine.read_descriptor(self.rest[0])?;
        let Some(define) = self.method(self.methods.define) else {
            return machine.define(self.target, self.key, fields, false).map(Ref::from);
        };
        let [value, get, set] = [fields.value, fields.get, fields.set]
            .map(|it| JSValue::of(it.unwrap_or(Ref::UNDEFINED)));
        self.ask(machine, || {
            define(self.context, self.object, self.atom, value, get, set, flags_of(&fields))
        })
    }
}

fn own_keys(context: &Context, machine: &mut Machine, call: Invocation<'_>) -> Outcome<Ref> {
    let [target] = call.first();
    let ((object, methods), mut table, mut count) = (owner_of(target), null_mut(), 0);
    if let Some(list) = methods.list {
        let status =
            context.call_c(machine, || list(context, &mut table, &mut count, JSValue::of(object)));
        context.status(machine, status)?;
    }
    // SAFETY: the method has given a table of this length.
    let entries = unsafe { array(table, count) }.iter();
    let claimed: Outcome<Vec<_>> =
        entries.map(|entry| context.runtime.key(machine, entry.atom)).collect();
    // SAFETY: and it is ours to free. Nothing collects from here on, so the keys stay alive.
    unsafe { JS_FreePropertyEnum(context, table, count) };
    let (mut keys, mut seen) = (machine.own_keys(target)?, FxHashSet::default());
    keys.extend(claimed?);
    keys.retain(|&key| !key.is_private() && seen.insert(key));
    let names: Vec<_> = keys.into_iter().map(|key| machine.key_name(key)).collect();
    machine.new_array(&names)
}
