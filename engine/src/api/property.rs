//! An object's own properties and its prototype, as they are stored.

use super::arguments::{FromArgs, Window};
use super::function::{HostFunction, Sort, boxed};
use super::raw::{self, Attributes, Descriptor, Family, Integrity, Key, Lazy, Native, Record};
use super::snapshot::origin::Maker;
use super::{Context, Error, Function, IntoJs, JsString, Object, Result, Value};
use crate::builtins::object::integrity;

/// More than a handle takes, with its root and its place in a list.
const HANDLE_BYTES: usize = 128;

/// An own property, as `Object.getOwnPropertyDescriptor` describes it.
#[derive(Clone, Debug)]
pub struct Property {
    /// What it holds.
    pub holds: PropertyValue,
    /// Whether `Object.keys` and `for`-`in` list it.
    pub is_enumerable: bool,
    /// Whether it can be deleted or redefined.
    pub is_configurable: bool,
}

/// What a [`Property`] holds.
#[derive(Clone, Debug)]
pub enum PropertyValue {
    /// A value.
    Data {
        /// The value.
        value: Value,
        /// Whether it can be assigned.
        is_writable: bool,
    },
    /// A getter, a setter or both.
    Accessor {
        /// What reading it calls.
        getter: Option<Function>,
        /// What assigning it calls.
        setter: Option<Function>,
    },
}

static FREEZE: Native =
    Native::new("freeze", 1, |vm, call| integrity::restrict(vm, call, Integrity::Frozen));

pub static IS_FROZEN: Native =
    Native::new("isFrozen", 1, |vm, call| integrity::test(vm, call, Integrity::Frozen));

impl Object {
    /// `Object.getPrototypeOf(object)`. Only a Proxy runs a script for it.
    pub fn prototype(&self, cx: &mut Context) -> Result<Option<Object>> {
        let object = self.raw(cx)?;
        let prototype = cx.enter(|cx, _| cx.attempt(|vm| vm.get_prototype_of(object)))?;
        Ok(prototype.map(|prototype| Object(cx.root(prototype))))
    }

    /// `Object.setPrototypeOf(object, prototype)`.
    pub fn set_prototype(&self, cx: &mut Context, prototype: Option<&Object>) -> Result<()> {
        let (object, prototype) = (self.raw(cx)?, prototype.map(|it| it.raw(cx)).transpose()?);
        let is_set: bool = cx.operate(|cx| {
            cx.attempt(|vm| vm.set_prototype_of(object, prototype)).map(Value::from)
        })?;
        let refusal = "Cannot set the prototype: it is fixed, or would make a cycle";
        if is_set { Ok(()) } else { Err(Error::type_error(refusal)) }
    }

    /// `Object.freeze(object)`.
    pub fn freeze(&self, cx: &mut Context) -> Result<()> {
        Function::of_native(cx, &FREEZE).call(cx, self)
    }

    /// `Object.isFrozen(object)`.
    pub fn is_frozen(&self, cx: &mut Context) -> Result<bool> {
        Function::of_native(cx, &IS_FROZEN).call(cx, self)
    }

    /// `Object.defineProperty(object, key, property)`.
    pub fn define_property(
        &self,
        cx: &mut Context,
        key: impl IntoJs,
        property: Property,
    ) -> Result<()> {
        let key = key.into_js(cx)?;
        let descriptor = property.descriptor(cx)?;
        self.apply_descriptor(cx, &key, &descriptor)
    }

    /// `Object.getOwnPropertyDescriptor(object, key)`. No getter runs, though a Proxy's trap does.
    ///
    /// ```
    /// # use cairn::{PropertyValue, Engine, Object};
    /// # let mut engine = Engine::new();
    /// let object: Object = engine.eval("({ get trap() { throw 1 } })")?;
    /// let property = object.own_property(&mut engine, "trap")?.unwrap();
    /// assert!(matches!(property.holds, PropertyValue::Accessor { getter: Some(_), setter: None }));
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn own_property(&self, cx: &mut Context, key: impl IntoJs) -> Result<Option<Property>> {
        let key = key.into_js(cx)?;
        let (object, raw_key) = (self.raw(cx)?, cx.unroot(&key)?);
        cx.enter(|cx, _| {
            let found = cx.attempt(|vm| {
                vm.to_property_key(raw_key).and_then(|key| vm.get_own_property(object, key))
            })?;
            Ok(found.map(|property| Property::read(cx, property)))
        })
    }

    /// Like [`keys`](Self::keys), but the strings stay in the engine, with any lone surrogates.
    pub fn js_keys(&self, cx: &mut Context) -> Result<Vec<JsString>> {
        let object = self.raw(cx)?;
        let elements = element_count(cx, object);
        cx.make_room_for_handles(elements + object.shape().len())?;
        cx.operate(|cx| self.key_array(cx))
    }

    /// Its own keys that are not array indices, enumerable or not: the strings and then the symbols, each in the order
    /// in which they were added. No script runs, so a Proxy has none.
    pub fn named_keys(&self, cx: &mut Context) -> Result<Vec<Value>> {
        let object = self.raw(cx)?;
        cx.vm().materialize(object);
        cx.make_room_for_handles(object.shape().len())?;
        let length = object.is_array().then(|| cx.vm().names.length);
        let stored = object.shape().entries().map(|entry| entry.1);
        let stored =
            stored.filter(|&key| !key.is_index() && !key.is_private() && Some(key) != length);
        let mut keys: Vec<Key> = length.into_iter().chain(stored).collect();
        keys.sort_by_key(|key| key.is_symbol());
        Ok(keys.into_iter().map(|key| cx.root(key.value())).collect())
    }

    /// The lowest `limit` of the array indices at which it has an element, in order. No script runs, so a Proxy has none.
    pub fn indices(&self, cx: &mut Context, limit: usize) -> Result<Vec<u32>> {
        let object = self.raw(cx)?;
        let length = element_count(cx, object);
        cx.allocate(|vm| {
            vm.reserve(
                (length.min(limit) + object.shape().len()).saturating_mul(size_of::<u32>()),
            )?;
            let mut indices = Vec::new();
            for index in 0..length.min(u32::MAX as usize) {
                vm.work_at(index)?;
                if indices.len() == limit {
                    break;
                } else if vm.find_own(object, Key::index(index as u32)).is_some() {
                    indices.push(index as u32);
                }
            }
            vm.work(object.shape().len())?;
            indices.extend(object.shape().entries().filter_map(|entry| entry.1.as_index()));
            indices.sort_unstable();
            indices.dedup();
            indices.truncate(limit);
            Ok(indices)
        })
    }

    /// Like [`define_hidden`](Self::define_hidden), but the value is made when something first looks at it. No script can
    /// tell, so a host can offer many globals and pay only for those that are used.
    ///
    /// It is made at once if the property exists already or is an element, or if the object is not an ordinary one that
    /// can be extended.
    pub fn define_lazy<R: IntoJs>(
        &self,
        cx: &mut Context,
        name: &str,
        make: impl Fn(&mut Context) -> Result<R> + Send + 'static,
    ) -> Result<()> {
        self.define_lazy_all(cx, &[name], move |cx, _| make(cx))
    }

    /// Like [`define_lazy`](Self::define_lazy) for each of `names`, and cheaper. `make` is given the name.
    pub fn define_lazy_all<R: IntoJs>(
        &self,
        cx: &mut Context,
        names: &[&str],
        make: impl Fn(&mut Context, &str) -> Result<R> + Send + 'static,
    ) -> Result<()> {
        let body = boxed(move |cx, call| {
            let (maker, name) =
                (HostFunction::of(cx.vm().callee(call)), String::read(cx, Window(call), 0)?);
            let made =
                cx.with_origin(Maker::Lazy(maker), &name, |cx| make(cx, &name)?.into_js(cx))?;
            cx.unroot(&made)
        });
        let body = HostFunction::new(cx, Sort::LazyMaker, names.first().unwrap_or(&""), body);
        let make = Function::of_body(cx, body, 1);
        let (object, function) = (self.raw(cx)?, cx.unroot(&make)?);
        let is_ordinary = !object.is_proxy()
            && object.as_typed_array().is_none()
            && object.shape().family() != Family::Namespace
            && object.is_extensible();
        let mut needed_now = Vec::new();
        cx.attempt(|vm| {
            let lazy = Record::new(vm, Lazy(function)).internal();
            let property = raw::Property::new(lazy, Attributes::HIDDEN | Attributes::DEFERRED);
            for &name in names {
                let key = vm.key(name);
                if !is_ordinary || key.is_index() || vm.find_own(object, key).is_some() {
                    needed_now.push(name);
                    continue;
                }
                vm.materialize(object);
                vm.store_own(object, key, property)?;
            }
            Ok(())
        })?;
        needed_now.into_iter().try_for_each(|name| {
            make.call::<Value>(cx, name).and_then(|value| self.define_hidden(cx, name, value))
        })
    }
}

/// The length of the run of elements that starts at 0, holes included.
fn element_count(cx: &mut Context, object: raw::Object) -> usize {
    let typed = object.as_typed_array().and_then(|array| array.length(cx.vm()));
    typed.unwrap_or(object.dense_length())
}

impl Property {
    /// One that is writable, enumerable and configurable, as an assignment makes.
    pub fn new(value: impl Into<Value>) -> Property {
        let holds = PropertyValue::Data { value: value.into(), is_writable: true };
        Property { holds, is_enumerable: true, is_configurable: true }
    }

    fn descriptor(&self, cx: &mut Context) -> Result<Descriptor> {
        let (enumerable, configurable) = (Some(self.is_enumerable), Some(self.is_configurable));
        let flags = Descriptor { enumerable, configurable, ..Descriptor::default() };
        Ok(match &self.holds {
            PropertyValue::Data { value, is_writable } => {
                Descriptor { value: Some(cx.unroot(value)?), writable: Some(*is_writable), ..flags }
            }
            PropertyValue::Accessor { getter, setter } => {
                let [get, set] = [getter, setter].map(|half| {
                    half.as_ref().map_or(Ok(raw::Value::UNDEFINED), |it| cx.unroot(it))
                });
                Descriptor { get: Some(get?), set: Some(set?), ..flags }
            }
        })
    }

    fn read(cx: &mut Context, property: raw::Property) -> Property {
        let mut function = |value: raw::Value| Some(Function(Object(cx.root(value.defined()?))));
        let holds = match property.accessor() {
            Some(pair) => PropertyValue::Accessor {
                getter: function(pair.getter),
                setter: function(pair.setter),
            },
            None => PropertyValue::Data {
                value: cx.root(property.value),
                is_writable: property.attributes.has(Attributes::WRITABLE),
            },
        };
        let is_configurable = property.attributes.has(Attributes::CONFIGURABLE);
        Property { holds, is_enumerable: property.is_enumerable(), is_configurable }
    }
}

impl Context {
    /// Fails unless this many handles fit within the memory limit. It may collect.
    #[inline]
    pub(super) fn make_room_for_handles(&mut self, count: usize) -> Result<()> {
        const FEW: usize = 64;
        if count <= FEW {
            return Ok(());
        }
        self.allocate(|vm| {
            vm.reserve(count.saturating_mul(HANDLE_BYTES))?;
            vm.work(count)
        })
    }
}
