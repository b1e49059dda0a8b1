//! `JSClassExoticMethods`, as the traps of a Proxy that neither scripts nor C can tell for one.
//!
//! Its target is the *ordinary part*, which holds the properties that are stored as usual. Those come before the class's.

use crate::atom::Atom;
use crate::class::Instance;
use crate::context::Context;
use crate::function::define_hidden;
use crate::pointer::array;
use crate::property::{
    JS_FreePropertyEnum, PropertyDescriptor, PropertyEnum, accessor_property, data_property, flag,
    flags_of,
};
use crate::value::JSValue;
use cairn::foreign::{Call, Callable, Contents, Descriptor, Key, Machine, Outcome, Ref};
use rustc_hash::FxHashSet;
use std::ffi::c_int;
use std::ptr::null_mut;
use std::rc::Rc;

type Define = extern "C" fn(&Context, JSValue, Atom, JSValue, JSValue, JSValue, c_int) -> c_int;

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

/// The contents of a trap's function. Each trap has a type of its own, so that the engine's call leads straight into `F`.
struct Trap<F>(Rc<Context>, F);

impl<F: 'static> Contents for Trap<F> {}

impl<F: Fn(&Context, &mut Machine, Call) -> Outcome<Ref> + 'static> Callable for Trap<F> {
    #[inline(always)]
    fn call(&self, machine: &mut Machine, call: Call) -> Outcome<Ref> {
        self.1(&self.0, machine, call)
    }
}

fn new_trap(
    context: &Context,
    machine: &mut Machine,
    body: impl Fn(&Context, &mut Machine, Call) -> Outcome<Ref> + 'static,
) -> Ref {
    machine.new_function(Ref::NULL, Trap(context.share(), body), None)
}

/// The one for all of a context's exotic objects.
pub fn handler(context: &Context, machine: &mut Machine) -> Outcome<Ref> {
    context.memo("the handler of exotic objects", || {
        macro_rules! trap {
            ($method:ident) => {
                new_trap(
                    context,
                    machine,
                    #[inline(always)]
                    |context, machine, call| Access::run(context, machine, call, Access::$method),
                )
            };
        }
        let direct = [trap!(get), trap!(set), trap!(has), trap!(delete)];
        let handler = machine.new_handler(direct)?;
        for (name, trap) in [
            ("defineProperty", trap!(define)),
            ("getOwnPropertyDescriptor", trap!(describe)),
            ("ownKeys", new_trap(context, machine, own_keys)),
        ] {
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
#[inline(always)]
fn owner_of<'a>(target: Ref) -> (JSValue, &'a ExoticMethods) {
    let (object, instance) =
        target.exotic_owner::<Instance>().expect("only such a target has this handler");
    (JSValue::of_object(object), instance.exotic_methods().expect("its class is exotic"))
}

/// One call of a trap that is about one property.
#[derive(Clone, Copy)]
struct Access<'a> {
    context: &'a Context,
    methods: &'a ExoticMethods,
    object: JSValue,
    target: Ref,
    key: Key,
    atom: Atom,
    /// Whether the ordinary part has the property.
    is_stored: bool,
    /// The trap's arguments after the key.
    rest: [Ref; 3],
}

impl<'a> Access<'a> {
    #[inline(always)]
    fn run(
        context: &'a Context,
        machine: &mut Machine,
        call: Call,
        trap: impl FnOnce(Access<'a>, &mut Machine) -> Outcome<Ref>,
    ) -> Outcome<Ref> {
        let [target, key, ref rest @ ..] = *machine.arguments(call) else {
            unreachable!("the engine passes both")
        };
        let rest = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(Ref::UNDEFINED));
        let (key, (object, methods)) = (machine.key(key)?, owner_of(target));
        let (is_stored, runtime) = (machine.stores(target, key), &*context.runtime);
        runtime.lent_atoms.with(
            runtime,
            key,
            #[inline(always)]
            |atom| {
                trap(
                    Access { context, methods, object, target, key, atom, is_stored, rest },
                    machine,
                )
            },
        )
    }

    /// A method of the class, unless the ordinary part has the property.
    #[inline(always)]
    fn method<F>(&self, method: Option<F>) -> Option<F> {
        method.filter(|_| !self.is_stored)
    }

    /// Passes on whether a store or a deletion has been done, or throws if it has not and the caller `throws`.
    fn verdict(
        &self,
        machine: &mut Machine,
        is_done: Ref,
        throws: Ref,
        action: &str,
    ) -> Outcome<Ref> {
        if throws.is_truthy() && !is_done.is_truthy() {
            return Err(machine.type_error(format_args!("Cannot {action} property '{}'", self.key)));
        }
        Ok(is_done)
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

    fn describe(self, machine: &mut Machine) -> Outcome<Ref> {
        let found = match self.is_stored {
            true => machine.own_property(self.target, self.key)?,
            false => self.claimed(machine)?,
        };
        Ok(found.map_or(Ref::UNDEFINED, |found| machine.new_descriptor(found)))
    }

    #[inline(always)]
    fn get(self, machine: &mut Machine) -> Outcome<Ref> {
        let ([receiver, ..], context) = (self.rest, self.context);
        let Some(get) = self.method(self.methods.get) else {
            std::hint::cold_path();
            return self.get_by_property(machine, receiver);
        };
        let receiver =
            if receiver == self.object.get() { self.object } else { JSValue::of(receiver) };
        let value = context.call_c(machine, || get(context, self.object, self.atom, receiver));
        context.result(machine, value)
    }

    #[inline(never)]
    fn get_by_property(self, machine: &mut Machine, receiver: Ref) -> Outcome<Ref> {
        match self.claimed(machine)? {
            None => machine.get(self.target, self.key, receiver),
            Some(Descriptor { get: Some(get), .. }) if get.is_callable() => {
                machine.call(get, receiver, &[])
            }
            Some(found) => Ok(found.value.unwrap_or(Ref::UNDEFINED)),
        }
    }

    fn set(self, machine: &mut Machine) -> Outcome<Ref> {
        let [value, receiver, throws] = self.rest;
        let is_done = self.try_set(machine, value, receiver)?;
        self.verdict(machine, is_done, throws, "assign to")
    }

    fn try_set(&self, machine: &mut Machine, value: Ref, receiver: Ref) -> Outcome<Ref> {
        if let Some(set) = self.method(self.methods.set) {
            let [value, receiver] = [value, receiver].map(JSValue::of);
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

    fn has(self, machine: &mut Machine) -> Outcome<Ref> {
        match self.method(self.methods.has) {
            Some(has) => self.ask(machine, || has(self.context, self.object, self.atom)),
            None => {
                Ok((self.claimed(machine)?.is_some() || machine.has(self.target, self.key)?).into())
            }
        }
    }

    fn delete(self, machine: &mut Machine) -> Outcome<Ref> {
        let [throws, ..] = self.rest;
        let is_done = match self.method(self.methods.delete) {
            Some(delete) => self.ask(machine, || delete(self.context, self.object, self.atom)),
            None => machine.delete(self.target, self.key, false).map(Ref::from),
        }?;
        self.verdict(machine, is_done, throws, "delete")
    }

    fn define(self, machine: &mut Machine) -> Outcome<Ref> {
        let [descriptor, ..] = self.rest;
        let fields = machine.read_descriptor(descriptor)?;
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

fn own_keys(context: &Context, machine: &mut Machine, call: Call) -> Outcome<Ref> {
    let target = machine.arguments(call)[0];
    let ((object, methods), mut table, mut count) = (owner_of(target), null_mut(), 0);
    if let Some(list) = methods.list {
        let status = context.call_c(machine, || list(context, &mut table, &mut count, object));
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
