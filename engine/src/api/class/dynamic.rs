//! Properties that a Rust value supplies as scripts ask for them, through the traps of a Proxy.

use super::record::Data;
use crate::api::raw::{self, Attributes, Descriptor, JsResult, Key, OnFailure, Step, Vm};
use crate::api::{Array, Context, FromJs, Function, IntoJs, Object, Result, Value};
use std::collections::HashSet;

/// The key of a [dynamic property](DynamicProperties).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PropertyKey {
    /// An array index, as in `list[3]` or `list["3"]`.
    Index(u32),
    /// Any other string.
    Name(String),
}

/// Properties that are not known when a class is built, as in a list or a dictionary. See
/// [`Class::dynamic_properties`](super::Class::dynamic_properties).
///
/// They are enumerable own properties to a script. A key that the instance has or inherits in the ordinary way, such as
/// that of a method, never comes here, and nor does a symbol.
///
/// ```
/// # use cairn::{Class, Context, DynamicProperties, Engine, Instance, PropertyKey, Result, Value};
/// struct Squares;
///
/// impl DynamicProperties for Squares {
///     fn get(&self, _: &mut Context, key: &PropertyKey) -> Result<Option<Value>> {
///         let &PropertyKey::Index(index) = key else { return Ok(None) };
///         Ok(Some(f64::from(index).powi(2).into()))
///     }
/// }
///
/// let mut engine = Engine::new();
/// Class::<Squares>::new("Squares").dynamic_properties().build(&mut engine)?;
/// assert_eq!(Instance::new(&mut engine, Squares)?.get::<i32>(&mut engine, 12)?, 144);
/// # Ok::<(), cairn::Error>(())
/// ```
pub trait DynamicProperties {
    /// Its value, or `None` if there is no such property.
    fn get(&self, cx: &mut Context, key: &PropertyKey) -> Result<Option<Value>>;

    /// Returns whether it has taken the value. If not, as by default, a property that [`get`](Self::get) knows is
    /// read-only, and any other key becomes an ordinary property.
    fn set(&mut self, cx: &mut Context, key: &PropertyKey, value: Value) -> Result<bool> {
        let _ = (cx, key, value);
        Ok(false)
    }

    /// Returns whether it has removed a property that [`get`](Self::get) knows. By default it refuses.
    fn delete(&mut self, cx: &mut Context, key: &PropertyKey) -> Result<bool> {
        let _ = (cx, key);
        Ok(false)
    }

    /// What `Object.keys` and `for`-`in` list. By default, none.
    fn keys(&self, cx: &mut Context) -> Result<Vec<PropertyKey>> {
        let _ = cx;
        Ok(Vec::new())
    }
}

/// The call of a trap. Its frame keeps the target and the other arguments alive.
struct Request<T> {
    target: raw::Object,
    /// The arguments after the target.
    rest: [raw::Value; 3],
    /// `None` while the constructor is running.
    data: Option<Data<T>>,
}

type Trap<T> = fn(&Request<T>, &mut Context) -> Result<Value>;

pub(super) fn handler<T: DynamicProperties + 'static>(cx: &mut Context) -> Result<Object> {
    let traps: [(&str, Trap<T>); 7] = [
        ("get", Request::get),
        ("set", Request::set),
        ("has", Request::has),
        ("deleteProperty", Request::delete),
        ("getOwnPropertyDescriptor", Request::describe),
        ("ownKeys", Request::keys),
        // The Proxy of an object that cannot be extended may show only that object's own properties.
        ("preventExtensions", |_, _| Ok(false.into())),
    ];
    let handler = Object(cx.create(|vm| vm.new_object_from(None).into()));
    for (name, trap) in traps {
        let function = Function::from_body(cx, name, 0, move |cx, call| {
            let [target, rest @ ..] = cx.vm().arguments::<4>(call);
            let target = cx.attempt(|vm| vm.require_object(target))?;
            let result =
                trap(&Request { target, rest, data: Data::of(cx.vm(), target.into()) }, cx)?;
            cx.unroot(&result)
        });
        handler.define_hidden(cx, name, function)?;
    }
    Ok(handler)
}

impl<T: DynamicProperties + 'static> Request<T> {
    /// The Rust value and the key, unless the key is not for that value to answer.
    fn dynamic(&self, cx: &mut Context) -> Result<Option<(&Data<T>, PropertyKey)>> {
        let Some(data) = self.data.as_ref().filter(|_| !self.rest[0].is_symbol()) else {
            return Ok(None);
        };
        let key = cx.attempt(|vm| vm.to_property_key(self.rest[0]))?;
        if cx.attempt(|vm| vm.has_property(self.target, key))? {
            return Ok(None);
        }
        Ok(Some(match key.as_index() {
            Some(index) => (data, PropertyKey::Index(index)),
            None => (data, PropertyKey::Name(String::from_js(cx.root(key.value()), cx)?)),
        }))
    }

    fn find(&self, cx: &mut Context) -> Result<Option<Value>> {
        let Some((data, key)) = self.dynamic(cx)? else { return Ok(None) };
        data.view().borrow()?.get(cx, &key)
    }

    /// What the target itself makes of the key.
    fn ordinary(
        &self,
        cx: &mut Context,
        method: impl FnOnce(&mut Vm, Key) -> JsResult<Step>,
    ) -> Result<Value> {
        let result = cx.attempt(|vm| {
            let step = vm.to_property_key(self.rest[0]).and_then(|key| method(vm, key))?;
            let is_setter = matches!(&step, Step::Call(pending) if pending.is_setter);
            vm.complete(step).map(|result| if is_setter { raw::Value::TRUE } else { result })
        })?;
        Ok(cx.root(result))
    }

    fn get(&self, cx: &mut Context) -> Result<Value> {
        let [_, receiver, _] = self.rest;
        self.find(cx)?.map_or_else(
            || self.ordinary(cx, |vm, key| vm.get_step(self.target, key, receiver)),
            Ok,
        )
    }

    fn set(&self, cx: &mut Context) -> Result<Value> {
        let [_, value, receiver] = self.rest;
        if let Some((data, key)) = self.dynamic(cx)? {
            let (mut data, value) = (data.view().borrow_mut()?, cx.root(value));
            let is_taken = data.set(cx, &key, value)?;
            if is_taken || data.get(cx, &key)?.is_some() {
                return Ok(is_taken.into());
            }
        }
        self.ordinary(cx, |vm, key| {
            vm.set_step(self.target, key, value, receiver, OnFailure::ReturnFalse)
        })
    }

    fn has(&self, cx: &mut Context) -> Result<Value> {
        match self.find(cx)? {
            Some(_) => Ok(true.into()),
            None => self.ordinary(cx, |vm, key| Ok(vm.has_step(self.target, key))),
        }
    }

    fn delete(&self, cx: &mut Context) -> Result<Value> {
        if let Some((data, key)) = self.dynamic(cx)? {
            let mut data = data.view().borrow_mut()?;
            return Ok((data.get(cx, &key)?.is_none() || data.delete(cx, &key)?).into());
        }
        self.ordinary(cx, |vm, key| vm.delete_step(self.target, key, OnFailure::ReturnFalse))
    }

    fn describe(&self, cx: &mut Context) -> Result<Value> {
        let found = self.find(cx)?;
        let dynamic = found.as_ref().map(|value| cx.unroot(value)).transpose()?;
        self.ordinary(cx, |vm, key| {
            let descriptor = match dynamic {
                Some(value) => Some(Descriptor::data(value, Attributes::ALL)),
                None => vm.get_own_property(self.target, key)?.map(Descriptor::from),
            };
            let object = descriptor.map(|descriptor| vm.descriptor_record(&descriptor).into());
            Ok(Step::Done(object.unwrap_or_default()))
        })
    }

    fn keys(&self, cx: &mut Context) -> Result<Value> {
        let dynamic = match &self.data {
            Some(data) => data.view().borrow()?.keys(cx)?,
            None => Vec::new(),
        };
        let (list, target, mut seen) =
            (Array::new(cx), Object(cx.root(self.target)), HashSet::new());
        for key in dynamic.iter().filter(|&key| seen.insert(key)) {
            let key = match key {
                PropertyKey::Index(index) => index.to_string().into_js(cx)?,
                PropertyKey::Name(name) => name.into_js(cx)?,
            };
            if !target.has(cx, &key)? {
                list.push(cx, key)?;
            }
        }
        let raw = list.raw(cx)?;
        cx.attempt(|vm| {
            vm.own_keys(self.target)?.into_iter().try_for_each(|key| {
                let key = vm.key_to_value(key);
                vm.push_new(raw, key)
            })
        })?;
        Ok(list.into())
    }
}
