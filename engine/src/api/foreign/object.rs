//! The internal methods of objects. Each may run a script, and so may collect.

use super::{Key, Machine, Outcome, Ref};
use crate::api::raw::{self, Attributes, Family, OnFailure, Property, Step};

/// A property, or some of its fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Descriptor {
    /// Its value.
    pub value: Option<Ref>,
    /// Its getter, or `undefined`.
    pub get: Option<Ref>,
    /// Its setter, or `undefined`.
    pub set: Option<Ref>,
    /// Whether it can be assigned.
    pub writable: Option<bool>,
    /// Whether `for`-`in` lists it.
    pub enumerable: Option<bool>,
    /// Whether it can be deleted or redefined.
    pub configurable: Option<bool>,
}

impl Descriptor {
    fn of(from: raw::Descriptor) -> Descriptor {
        let raw::Descriptor { writable, enumerable, configurable, .. } = from;
        let [value, get, set] = [from.value, from.get, from.set].map(|field| field.map(Ref));
        Descriptor { value, get, set, writable, enumerable, configurable }
    }

    fn raw(self) -> raw::Descriptor {
        let Descriptor { writable, enumerable, configurable, .. } = self;
        let [value, get, set] = [self.value, self.get, self.set].map(|field| Some(field?.0));
        raw::Descriptor { value, get, set, writable, enumerable, configurable }
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn raw_values(values: &[Ref]) -> &[raw::Value] {
    // SAFETY: a `Ref` is a transparent wrapper.
    unsafe { &*(std::ptr::from_ref(values) as *const [raw::Value]) }
}

/// The value of a named data property of an ordinary object, or of its ordinary prototype.
#[inline(always)]
fn plain_value(object: raw::Object, key: raw::Key) -> Option<raw::Value> {
    let ordinary =
        |object: raw::Object| (object.shape().family() == Family::Plain).then_some(object);
    key.as_atom()?;
    let property = match ordinary(object)?.stored_property(key) {
        Some(own) => own,
        None => ordinary(object.prototype()?)?.stored_property(key)?,
    };
    property.attributes.is_plainly_readable().then_some(property.value)
}

impl Machine {
    /// `{}`.
    #[inline]
    pub fn new_object(&mut self) -> Ref {
        Ref(self.0.new_object().into())
    }

    /// `Object.create(prototype)`.
    pub fn new_object_from(&mut self, prototype: Ref) -> Ref {
        Ref(self.0.new_object_from(prototype.0.as_object()).into())
    }

    /// An array of these values.
    pub fn new_array(&mut self, values: &[Ref]) -> Outcome<Ref> {
        self.0.reserve(size_of_val(values))?;
        Ok(Ref(self.0.new_array(raw_values(values)).into()))
    }

    /// ToObject.
    pub fn object(&mut self, value: Ref) -> Outcome<Ref> {
        Ok(Ref(self.0.to_object(value.0)?.into()))
    }

    /// `callee.call(this, ...arguments)`.
    #[inline]
    pub fn call(&mut self, callee: Ref, this: Ref, arguments: &[Ref]) -> Outcome<Ref> {
        let result = self.0.call_from_host(callee.0, this.0, raw_values(arguments));
        self.end_turn();
        result.map(Ref)
    }

    /// The same but quicker, for arguments that are converted as they are passed. Most results go to `done`, and all other
    /// outcomes to `done_unusually`. It may decline with `None`. Then use [`call`](Self::call), after
    /// [`measure_native_stack`](Self::measure_native_stack).
    #[inline(always)]
    pub fn try_call<T>(
        &mut self,
        callee: Ref,
        this: Ref,
        arguments: impl ExactSizeIterator<Item = Ref>,
        done: impl FnOnce(Ref) -> T,
        done_unusually: impl FnOnce(Outcome<Ref>) -> T,
    ) -> Option<T> {
        let done_unusually = |vm: &mut raw::Vm, result: Outcome<raw::Value>| {
            Machine::of(vm).end_turn();
            done_unusually(result.map(Ref))
        };
        let arguments = arguments.map(|argument| argument.0);
        self.0.try_call(
            callee.0,
            this.0,
            arguments,
            #[inline(always)]
            |result| done(Ref(result)),
            done_unusually,
        )
    }

    /// Lets later calls from about this depth of the native stack take [the quick way](Self::try_call).
    pub fn measure_native_stack(&mut self) {
        self.0.measure_native_stack();
    }

    /// Undoes that. Call it when the machine has moved to another thread.
    pub fn forget_native_stack(&mut self) {
        self.0.forget_native_stack();
    }

    /// `Reflect.construct(callee, arguments, new_target)`.
    pub fn construct(&mut self, callee: Ref, new_target: Ref, arguments: &[Ref]) -> Outcome<Ref> {
        if !new_target.is_constructor() {
            return Err(self.0.is_not(new_target.0, "a constructor"));
        }
        self.0.construct_from_host(callee.0, new_target.0, raw_values(arguments)).map(Ref)
    }

    #[inline]
    fn finish(&mut self, step: Step) -> Outcome<Ref> {
        match step {
            Step::Done(value) => Ok(Ref(value)),
            Step::Call(call) => {
                let result = self.0.call_from_host(call.callee, call.this, call.arguments())?;
                Ok(Ref(if call.is_setter { raw::Value::TRUE } else { result }))
            }
        }
    }

    /// `base[key]`, where a getter of an object gets `receiver` as its `this`.
    #[inline(always)]
    pub fn get(&mut self, base: Ref, key: Key, receiver: Ref) -> Outcome<Ref> {
        self.peek(base, key).map_or_else(|| self.get_otherwise(base, key, receiver), Ok)
    }

    /// The same in the commonest case alone, in which no script runs.
    #[inline(always)]
    pub fn peek(&self, base: Ref, Key(key): Key) -> Option<Ref> {
        plain_value(base.0.as_object()?, key).map(Ref)
    }

    fn get_otherwise(&mut self, base: Ref, Key(key): Key, receiver: Ref) -> Outcome<Ref> {
        let step = match base.0.as_object() {
            Some(object) if key.is_private() => {
                Step::Done(object.stored_property(key).map(|it| it.value).unwrap_or_default())
            }
            Some(object) => self.0.get_step(object, key, receiver.0)?,
            None => self.0.get_value_step(base.0, key)?,
        };
        self.finish(step)
    }

    /// `base[key] = value`, likewise. If that is refused, it either `throws` or gives false.
    #[inline]
    pub fn set(
        &mut self,
        base: Ref,
        Key(key): Key,
        value: Ref,
        receiver: Ref,
        throws: bool,
    ) -> Outcome<bool> {
        let on_failure = OnFailure::throw_if(throws);
        let step = match base.0.as_object() {
            Some(object) if key.is_private() => return self.set_private(object, key, value),
            Some(object) => self.0.set_step(object, key, value.0, receiver.0, on_failure)?,
            None => self.0.put_value_step(base.0, key, value.0, on_failure)?,
        };
        self.finish(step).map(Ref::is_truthy)
    }

    fn set_private(&mut self, object: raw::Object, key: raw::Key, value: Ref) -> Outcome<bool> {
        self.0.store_own(object, key, Property::new(value.0, Attributes::HIDDEN)).map(|()| true)
    }

    /// `key in object`.
    pub fn has(&mut self, object: Ref, Key(key): Key) -> Outcome<bool> {
        let object = self.0.require_object(object.0)?;
        if key.is_private() {
            return Ok(object.stored_property(key).is_some());
        }
        let step = self.0.has_step(object, key);
        self.finish(step).map(Ref::is_truthy)
    }

    /// `delete object[key]`. If that is refused, it either `throws` or gives false.
    pub fn delete(&mut self, object: Ref, Key(key): Key, throws: bool) -> Outcome<bool> {
        let object = self.0.to_object(object.0)?;
        if key.is_private() {
            let found = object.shape().find(key);
            found.inspect(|&(slot, _)| object.remove_property(&mut self.0, key, slot));
            return Ok(true);
        }
        let step = self.0.delete_step(object, key, OnFailure::throw_if(throws))?;
        self.finish(step).map(Ref::is_truthy)
    }

    /// `Reflect.defineProperty(object, key, descriptor)`, or if it `throws` the same of `Object`.
    pub fn define(
        &mut self,
        object: Ref,
        Key(key): Key,
        descriptor: Descriptor,
        throws: bool,
    ) -> Outcome<bool> {
        let (object, fields) = (self.0.require_object(object.0)?, descriptor.raw());
        if fields.is_accessor() && fields.is_data() {
            Err(self.type_error("A property cannot have both accessors and a value"))
        } else if key.is_private() {
            self.set_private(object, key, descriptor.value.unwrap_or_default())
        } else if throws {
            self.0.define(object, key, &fields).map(|()| true)
        } else {
            self.0.define_own_property(object, key, &fields)
        }
    }

    /// `Reflect.getOwnPropertyDescriptor(object, key)`.
    pub fn own_property(&mut self, object: Ref, Key(key): Key) -> Outcome<Option<Descriptor>> {
        let object = self.0.require_object(object.0)?;
        let found = match key.is_private() {
            true => object.stored_property(key).filter(|it| !it.value.is_internal()),
            false => self.0.get_own_property(object, key)?,
        };
        Ok(found.map(|property| Descriptor::of(property.into())))
    }

    /// Whether an object that is no Proxy has this property itself. No script runs.
    #[inline(always)]
    pub fn stores(&mut self, object: Ref, Key(key): Key) -> bool {
        let Some(object) = object.0.as_object() else { return false };
        if key.as_index().is_some() || object.shape().family() != Family::Plain {
            return self.0.find_own(object, key).is_some();
        }
        object.shape().find(key).is_some()
    }

    /// `Reflect.ownKeys(object)`, and then its private symbols that can be deleted, which are the binding's.
    pub fn own_keys(&mut self, object: Ref) -> Outcome<Vec<Key>> {
        let object = self.0.require_object(object.0)?;
        let keys = self.0.own_keys(object)?.into_iter();
        let private = object.shape().entries().filter_map(|(_, key, attributes)| {
            (key.is_private() && attributes == Attributes::HIDDEN).then_some(key)
        });
        Ok(keys.chain(private).map(Key).collect())
    }

    /// Reads the object that a `defineProperty` trap is given.
    pub fn read_descriptor(&mut self, object: Ref) -> Outcome<Descriptor> {
        self.0.to_descriptor(object.0).map(Descriptor::of)
    }

    /// The object that a `getOwnPropertyDescriptor` trap returns.
    pub fn new_descriptor(&mut self, descriptor: Descriptor) -> Ref {
        Ref(self.0.descriptor_record(&descriptor.raw()).into())
    }

    /// `Object.getPrototypeOf(value)`.
    pub fn prototype(&mut self, value: Ref) -> Outcome<Ref> {
        let object = self.0.to_object(value.0)?;
        Ok(Ref(self.0.get_prototype_of(object)?.into()))
    }

    /// `value instanceof class`.
    pub fn instance_of(&mut self, value: Ref, class: Ref) -> Outcome<bool> {
        let step = self.0.instance_of_step(value.0, class.0)?;
        self.finish(step).map(Ref::is_truthy)
    }

    /// The target and the handler of a Proxy that has not been revoked.
    pub fn proxy_parts(&mut self, proxy: Ref) -> Outcome<[Ref; 2]> {
        let proxy = proxy.0.as_proxy().ok_or_else(|| self.0.is_not(proxy.0, "a Proxy"))?;
        Ok(self.0.proxy_parts(proxy)?.map(|part| Ref(part.into())))
    }

    /// `{ value, done }`.
    pub fn new_iterator_result(&mut self, value: Ref, is_done: bool) -> Ref {
        Ref(self.0.iterator_result(value.0, is_done))
    }
}
