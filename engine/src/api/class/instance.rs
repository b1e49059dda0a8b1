//! The host's handle to an object of one of its classes.

use super::record::{ClassRecord, Classes, Data, HostObject, View, short_name};
use crate::api::raw::Record;
use crate::api::{Context, Error, FromJs, Function, IntoJs, Object, Result, Value};
use std::any::{TypeId, type_name};
use std::cell::{Ref, RefMut};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

/// An object of a [`Class`](super::Class). Its `T` is dropped when it is collected, or with its engine.
///
/// A handle inside the `T` would be a root, and would keep a cycle through this object alive. So the object has
/// *slots* for script values. No script can see them, and they are collected with it.
pub struct Instance<T>(Object, PhantomData<fn(T) -> T>);

impl<T: Send + 'static> Instance<T> {
    /// An instance of the class that has been built for `T` in the current realm. It fails if several have been:
    /// [`of`](Self::of) says which.
    pub fn new(cx: &mut Context, data: T) -> Result<Instance<T>> {
        let class = Classes::find(cx, TypeId::of::<T>(), type_name::<T>())?;
        Instance::create(cx, class, data)
    }

    /// An instance of `class`, which is what [`Class::build`](super::Class::build) gave for a `Class<T>`.
    pub fn of(cx: &mut Context, class: &Function, data: T) -> Result<Instance<T>> {
        let native = cx.unroot(class)?.as_native();
        let record = native.and_then(|native| Record::<ClassRecord>::from_internal(native.data));
        match record.filter(|record| record.id == TypeId::of::<T>()) {
            Some(record) => Instance::create(cx, record, data),
            None => Err(cx.mismatch(format_args!("a class of {}", short_name::<T>()), class)),
        }
    }

    /// The caller keeps `class` alive.
    fn create(cx: &mut Context, class: Record<ClassRecord>, data: T) -> Result<Instance<T>> {
        cx.allocate(|vm| Ok(vm.reserve(size_of::<T>())?))?;
        let (object, seen) = HostObject::allocate(cx.vm(), class, class.prototype);
        HostObject::fill(cx.vm(), object, data);
        Ok(Instance(Object(cx.root(seen)), PhantomData))
    }

    /// Its `T`. It fails while a method is changing that.
    pub fn borrow<'a>(&self, cx: &'a mut Context) -> Result<Ref<'a, T>> {
        self.data(cx)?.borrow()
    }

    /// Its `T`, to change. It fails while a method is using that.
    pub fn borrow_mut<'a>(&self, cx: &'a mut Context) -> Result<RefMut<'a, T>> {
        self.data(cx)?.borrow_mut()
    }

    /// What a slot holds, which is `undefined` at first.
    pub fn slot<V: FromJs>(&self, cx: &mut Context, key: impl IntoJs) -> Result<V> {
        self.slots(cx)?.get(cx, key)
    }

    /// Stores a value in a slot.
    pub fn set_slot(&self, cx: &mut Context, key: impl IntoJs, value: impl IntoJs) -> Result<()> {
        self.slots(cx)?.set(cx, key, value)
    }

    /// Nothing is collected while the context is borrowed.
    fn data<'a>(&self, cx: &'a mut Context) -> Result<View<'a, T>> {
        let object = cx.unroot(self)?;
        let data = Data::of(cx.vm(), object).ok_or_else(|| {
            Error::type_error(format!("The {} has not been constructed", short_name::<T>()))
        })?;
        Ok(data.view_with(cx.vm()))
    }

    fn slots(&self, cx: &mut Context) -> Result<Object> {
        let value = cx.unroot(self)?;
        let object = HostObject::behind(cx.vm(), value).expect("the handle is an instance's");
        Ok(Object(cx.create(|vm| {
            let slots = object.get(vm).slots.unwrap_or_else(|| vm.new_object_from(None));
            (*object.get_mut(vm).slots.insert(slots)).into()
        })))
    }
}

impl<T> Clone for Instance<T> {
    fn clone(&self) -> Instance<T> {
        Instance(self.0.clone(), PhantomData)
    }
}

impl<T> fmt::Debug for Instance<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Instance<{}>", short_name::<T>())
    }
}

impl<T> Deref for Instance<T> {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

impl<T> From<Instance<T>> for Value {
    fn from(instance: Instance<T>) -> Value {
        instance.0.into()
    }
}

impl<T> IntoJs for Instance<T> {
    fn into_js(self, _: &mut Context) -> Result<Value> {
        Ok(self.into())
    }
}

impl<T> IntoJs for &Instance<T> {
    fn into_js(self, _: &mut Context) -> Result<Value> {
        Ok(self.clone().into())
    }
}

impl<T: 'static> FromJs for Instance<T> {
    fn from_js(value: Value, cx: &mut Context) -> Result<Instance<T>> {
        let raw = cx.unroot(&value)?;
        match HostObject::behind(cx.vm(), raw) {
            Some(object) if object.get(cx.vm()).class().includes::<T>() => {
                Ok(Instance(Object(value), PhantomData))
            }
            _ => Err(cx.mismatch(format_args!("an instance of {}", short_name::<T>()), &value)),
        }
    }
}
