//! Objects and arrays.

use super::error::Segment;
use super::raw::{self, JsResult, OnFailure, Step, Vm};
use super::value::handle;
use super::{Context, FromJs, IntoJs, Result, Value};

/// A JavaScript object.
///
/// A key is anything that converts to a value: a string, an index, or a handle to a symbol. Getters, setters and
/// proxies run as they would in strict code.
///
/// ```
/// # let mut engine = cairn::Engine::new();
/// let point: cairn::Object = engine.eval("({ x: 3 })")?;
/// point.set(&mut engine, "y", 4)?;
/// assert_eq!(point.get::<f64>(&mut engine, "x")?, 3.0);
/// assert_eq!(point.keys(&mut engine)?, ["x", "y"]);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Object(pub(super) Value);

handle!(Object: Value, "an object", std::convert::identity, |_, value| value.is_object());

impl Object {
    /// `{}`.
    pub fn new(cx: &mut Context) -> Object {
        Object(cx.create(|vm| vm.new_object().into()))
    }

    /// `object[key]`.
    pub fn get<T: FromJs>(&self, cx: &mut Context, key: impl IntoJs) -> Result<T> {
        let key = key.into_js(cx)?;
        let value = self.step(cx, &key, |vm, object, key| vm.get_step(object, key, object.into()));
        value.map_err(|error| error.within(|| Segment::of(cx, &key)))
    }

    /// `object[key] = value`.
    pub fn set(&self, cx: &mut Context, key: impl IntoJs, value: impl IntoJs) -> Result<()> {
        let (key, value) = (key.into_js(cx)?, value.into_js(cx)?);
        let raw = cx.unroot(&value)?;
        self.step(cx, &key, |vm, object, key| {
            vm.set_step(object, key, raw, object.into(), OnFailure::throw_if(true))
        })
    }

    /// Gives it an own property that is not enumerable, as the built-in globals and methods are. No setter runs.
    pub fn define_hidden(
        &self,
        cx: &mut Context,
        key: impl IntoJs,
        value: impl IntoJs,
    ) -> Result<()> {
        let (key, value) = (key.into_js(cx)?, value.into_js(cx)?);
        self.define(cx, &key, &value, raw::Attributes::HIDDEN)
    }

    /// `key in object`.
    pub fn has(&self, cx: &mut Context, key: impl IntoJs) -> Result<bool> {
        let key = key.into_js(cx)?;
        self.step(cx, &key, |vm, object, key| Ok(vm.has_step(object, key)))
    }

    /// `delete object[key]`.
    pub fn delete(&self, cx: &mut Context, key: impl IntoJs) -> Result<()> {
        let key = key.into_js(cx)?;
        self.step(cx, &key, |vm, object, key| {
            vm.delete_step(object, key, OnFailure::throw_if(true))
        })
    }

    /// `Object.keys(object)`.
    pub fn keys(&self, cx: &mut Context) -> Result<Vec<String>> {
        cx.operate(|cx| self.key_array(cx))
    }

    pub(super) fn key_array(&self, cx: &mut Context) -> Result<Value> {
        self.own_names(cx, raw::Property::is_enumerable)
    }

    /// An array of the string keys of those own properties that are `wanted`.
    pub(super) fn own_names(
        &self,
        cx: &mut Context,
        wanted: fn(raw::Property) -> bool,
    ) -> Result<Value> {
        let object = self.raw(cx)?;
        let keys = cx.attempt(|vm| {
            let mut keys = Vec::new();
            for key in vm.own_keys(object)?.into_iter().filter(|key| !key.is_symbol()) {
                if vm.get_own_property(object, key)?.is_some_and(wanted) {
                    keys.push(vm.key_to_value(key));
                }
            }
            Ok(vm.new_array(&keys))
        })?;
        Ok(cx.root(keys))
    }

    /// Gives it an own data property, whatever it inherits.
    pub(super) fn define(
        &self,
        cx: &mut Context,
        key: &Value,
        value: &Value,
        attributes: raw::Attributes,
    ) -> Result<()> {
        let descriptor = raw::Descriptor::data(cx.unroot(value)?, attributes);
        self.apply_descriptor(cx, key, &descriptor)
    }

    /// The caller has handles to the values in `descriptor`.
    pub(super) fn apply_descriptor(
        &self,
        cx: &mut Context,
        key: &Value,
        descriptor: &raw::Descriptor,
    ) -> Result<()> {
        self.step(cx, key, |vm, object, key| {
            vm.define(object, key, descriptor).map(|()| Step::Done(raw::Value::TRUE))
        })
    }

    pub(super) fn raw(&self, cx: &mut Context) -> Result<raw::Object> {
        Ok(cx.unroot(self)?.as_object().expect("the handle is an object's"))
    }

    /// Runs an internal method, with any call that it asks for.
    fn step<T: FromJs>(
        &self,
        cx: &mut Context,
        key: &Value,
        method: impl FnOnce(&mut Vm, raw::Object, raw::Key) -> JsResult<Step>,
    ) -> Result<T> {
        cx.operate(|cx| {
            let (object, key) = (self.raw(cx)?, cx.unroot(key)?);
            let value = cx.attempt(|vm| {
                let key = vm.to_property_key(key)?;
                match method(vm, object, key)? {
                    Step::Done(value) => Ok(value),
                    Step::Call(pending) => {
                        vm.call_from_host(pending.callee, pending.this, pending.arguments())
                    }
                }
            })?;
            Ok(cx.root(value))
        })
    }
}

/// A JavaScript array. [`Object::get`] and [`Object::set`] reach its elements.
#[derive(Clone, Debug)]
pub struct Array(pub(super) Object);

handle!(Array: Object, "an array", Object, |_, value| {
    let target = |object: &raw::Object| Some(object.as_proxy()?.parts.get()?[0]);
    std::iter::successors(value.as_object(), target).any(raw::Object::is_array)
});

impl Array {
    /// `[]`.
    pub fn new(cx: &mut Context) -> Array {
        Array(Object(cx.create(|vm| vm.new_array(&[]).into())))
    }

    /// Its `length`.
    pub fn len(&self, cx: &mut Context) -> Result<usize> {
        let array = self.raw(cx)?;
        if array.is_array() {
            Ok(cx.vm().array_length(array) as usize)
        } else {
            self.get(cx, "length")
        }
    }

    /// Adds an element at the end.
    pub fn push(&self, cx: &mut Context, value: impl IntoJs) -> Result<()> {
        let value = value.into_js(cx)?;
        let index = self.len(cx)?.into_js(cx)?;
        self.define(cx, &index, &value, raw::Attributes::ALL)
    }
}
