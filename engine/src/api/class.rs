//! Rust values as JavaScript objects.

use super::arguments::Window;
use super::function::{HOST_FUNCTION, Owned, run_body};
use super::raw::{self, Attributes, Call, Descriptor, Native, Payload, Record, Role, Trace};
use super::{Context, Error, FromArgs, FromJs, Function, IntoJs, Object, Result, Value};
use crate::heap::MapField;
use std::any::{TypeId, type_name};
use std::cell::{Ref, RefCell, RefMut};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

type Body = Box<dyn Fn(&mut Context, Call) -> Result<raw::Value> + Send>;

/// The description of a class whose instances each hold a `T`. Scripts can extend it.
///
/// A `T` is borrowed while one of its methods runs, as from a `RefCell`. A call that would break the rules of
/// borrowing throws a `TypeError`.
///
/// ```
/// # use cairn::{Class, Engine};
/// struct Counter(i32);
///
/// let mut engine = Engine::new();
/// let class = Class::new("Counter")
///     .constructor(|_, start: i32| Ok(Counter(start)))
///     .method_mut("add", |_, counter, amount: i32| Ok(counter.0 += amount))
///     .getter("total", |_, counter| Ok(counter.0))
///     .build(&mut engine)?;
/// engine.set_global("Counter", class)?;
/// assert_eq!(engine.eval::<i32>("const c = new Counter(40); c.add(2); c.total")?, 42);
/// # Ok::<(), cairn::Error>(())
/// ```
#[must_use]
pub struct Class<T> {
    name: String,
    constructor: Option<(u8, Body)>,
    /// Each with its role, key and length.
    members: Vec<(Role, String, u8, Body)>,
    data: PhantomData<fn(T) -> T>,
}

impl<T: Send + 'static> Class<T> {
    /// A class without members. Until it has a constructor, only the host can make its instances.
    pub fn new(name: &str) -> Class<T> {
        Class { name: name.into(), constructor: None, members: Vec::new(), data: PhantomData }
    }

    /// Lets scripts make instances. In `make`, [`Context::this`] is the new [`Instance`], whose slots can be set.
    pub fn constructor<A: FromArgs>(
        self,
        make: impl Fn(&mut Context, A) -> Result<T> + Send + 'static,
    ) -> Class<T> {
        let body = move |cx: &mut Context, call| {
            let object = allocate_for_new::<T>(cx, call)?;
            let data = A::read(cx, Window(call), 0).and_then(|arguments| make(cx, arguments))?;
            fill(cx, object, data);
            Ok(object.into())
        };
        Class { constructor: Some((A::COUNT, Box::new(body))), ..self }
    }

    /// Adds a method.
    pub fn method<A: FromArgs, R: IntoJs>(
        self,
        name: &str,
        body: impl Fn(&mut Context, &T, A) -> Result<R> + Send + 'static,
    ) -> Class<T> {
        self.member(Role::Method, name, move |cx, data, arguments| {
            body(cx, &*borrow(data)?, arguments)
        })
    }

    /// Adds a method that changes the `T`.
    pub fn method_mut<A: FromArgs, R: IntoJs>(
        self,
        name: &str,
        body: impl Fn(&mut Context, &mut T, A) -> Result<R> + Send + 'static,
    ) -> Class<T> {
        self.member(Role::Method, name, move |cx, data, arguments| {
            body(cx, &mut *borrow_mut(data)?, arguments)
        })
    }

    /// Adds a property that can be read.
    pub fn getter<R: IntoJs>(
        self,
        name: &str,
        get: impl Fn(&mut Context, &T) -> Result<R> + Send + 'static,
    ) -> Class<T> {
        self.member(Role::Getter, name, move |cx, data, ()| get(cx, &*borrow(data)?))
    }

    /// Adds a property that can be set.
    pub fn setter<V: FromJs>(
        self,
        name: &str,
        set: impl Fn(&mut Context, &mut T, V) -> Result<()> + Send + 'static,
    ) -> Class<T> {
        self.member(Role::Setter, name, move |cx, data, value: V| {
            set(cx, &mut *borrow_mut(data)?, value)
        })
    }

    /// Makes the class in the current realm, and gives its constructor. Static members are properties of that.
    pub fn build(self, cx: &mut Context) -> Result<Function> {
        static CONSTRUCTOR: Native = Native::new("", 0, run_body).with_role(Role::Constructor);
        let refusal = format!("{} cannot be constructed by a script", self.name);
        let (length, body) =
            self.constructor.unwrap_or((0, Box::new(move |_, _| Err(Error::type_error(&refusal)))));
        let (constructor, prototype) =
            (Function::from_body(cx, &CONSTRUCTOR, &self.name, length, body), Object::new(cx));
        let (key, tag) = (
            cx.create(|vm| vm.names.prototype.value()),
            cx.create(|vm| vm.symbols.to_string_tag.value()),
        );
        constructor.define(cx, &key, &prototype, Attributes::NONE)?;
        prototype.define_hidden(cx, "constructor", &constructor)?;
        self.name
            .into_js(cx)
            .and_then(|name| prototype.define(cx, &tag, &name, Attributes::CONFIGURABLE))?;
        for (role, key, length, body) in self.members {
            let prefix = if role == Role::Getter {
                "get "
            } else if role == Role::Setter {
                "set "
            } else {
                ""
            };
            let function =
                Function::from_body(cx, &HOST_FUNCTION, &format!("{prefix}{key}"), length, body);
            let (function, prototype) = (cx.unroot(&function)?, prototype.raw(cx)?);
            let accessor = Descriptor { configurable: Some(true), ..Descriptor::default() };
            let descriptor = match role {
                Role::Getter => Descriptor { get: Some(function), ..accessor },
                Role::Setter => Descriptor { set: Some(function), ..accessor },
                _ => Descriptor::data(function, Attributes::HIDDEN),
            };
            let key = cx.vm().key(&key);
            cx.attempt(|vm| vm.define(prototype, key, &descriptor))?;
        }
        let prototype = prototype.raw(cx)?;
        Prototypes::of(cx).0.insert(cx.vm(), TypeId::of::<T>(), prototype);
        Ok(constructor)
    }

    fn member<A: FromArgs, R: IntoJs>(
        mut self,
        role: Role,
        name: &str,
        body: impl Fn(&mut Context, &RefCell<T>, A) -> Result<R> + Send + 'static,
    ) -> Class<T> {
        let label = format!("{}.prototype.{name}", self.name);
        let body = move |cx: &mut Context, call| {
            // The frame keeps the receiver alive.
            let this = cx.vm().this(call);
            let Some(data) = data_of::<T>(cx, this) else {
                return Err(Error::type_error(format!(
                    "{label} called on incompatible receiver {}",
                    cx.vm().show(this)
                )));
            };
            let arguments = A::read(cx, Window(call), 0)?;
            let result = body(cx, data.get(), arguments)?.into_js(cx)?;
            cx.unroot(&result)
        };
        self.members.push((role, name.into(), A::COUNT, Box::new(body)));
        self
    }
}

impl<T> fmt::Debug for Class<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Class").field(&self.name).finish()
    }
}

/// The prototype of each of a realm's classes.
#[derive(Default, Trace)]
#[trace(name = "HostPrototypes")]
struct Prototypes(MapField<TypeId, raw::Object>);

impl Prototypes {
    fn of(cx: &mut Context) -> Record<Prototypes> {
        static KEY: u8 = 0;
        cx.vm().realm_state(&KEY)
    }
}

fn prototype_of<T: 'static>(cx: &mut Context) -> Result<raw::Object> {
    let prototype = Prototypes::of(cx).0.borrow().get(&TypeId::of::<T>()).copied();
    prototype.ok_or_else(|| {
        Error::type_error(format!("No class has been built for {} in this realm", type_name::<T>()))
    })
}

#[derive(Trace)]
#[trace(name = "HostObject")]
struct HostObject {
    class: TypeId,
    /// A `Record<Data<T>>`, once the constructor has returned.
    data: raw::Value,
    slots: Option<raw::Object>,
}

impl Payload for HostObject {
    const CLASS: &'static str = "Object";
}

type Data<T> = Owned<RefCell<T>>;

fn allocate<T: 'static>(cx: &mut Context, prototype: raw::Object) -> raw::Instance<HostObject> {
    cx.vm().new_instance(
        prototype,
        HostObject { class: TypeId::of::<T>(), data: raw::Value::UNDEFINED, slots: None },
    )
}

/// Makes the instance for the running constructor, and makes it the receiver.
fn allocate_for_new<T: 'static>(cx: &mut Context, call: Call) -> Result<raw::Instance<HostObject>> {
    let new_target = cx.vm().new_target(call);
    let new_target = new_target
        .ok_or_else(|| Error::type_error("A class constructor cannot be invoked without 'new'"))?;
    let prototype = cx.attempt(|vm| vm.get(new_target, vm.names.prototype))?;
    let prototype = prototype.as_object().map_or_else(|| prototype_of::<T>(cx), Ok)?;
    let object = allocate::<T>(cx, prototype);
    cx.vm().set_this(call, object.into());
    Ok(object)
}

fn fill<T: Send + 'static>(cx: &mut Context, object: raw::Instance<HostObject>, data: T) {
    let data: Record<Data<T>> = Record::new(cx.vm(), Owned::new(RefCell::new(data)));
    object.get_mut(cx.vm()).data = data.internal();
}

fn data_of<T: Send + 'static>(cx: &mut Context, object: raw::Value) -> Option<Record<Data<T>>> {
    Record::from_internal(object.downcast::<HostObject>()?.get(cx.vm()).data)
}

fn in_use<T>() -> Error {
    Error::type_error(format!(
        "The {} is in use by a call that has not returned",
        short_name::<T>()
    ))
}

fn borrow<T>(data: &RefCell<T>) -> Result<Ref<'_, T>> {
    data.try_borrow().map_err(|_| in_use::<T>())
}

fn borrow_mut<T>(data: &RefCell<T>) -> Result<RefMut<'_, T>> {
    data.try_borrow_mut().map_err(|_| in_use::<T>())
}

/// Without its module and its parameters.
fn short_name<T>() -> &'static str {
    type_name::<T>().split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default()
}

/// An object of a [`Class`]. Its `T` is dropped when it is collected, or with its engine.
///
/// A handle inside the `T` would be a root, and would keep a cycle through this object alive. So the object has
/// *slots* for script values. No script can see them, and they are collected with it.
pub struct Instance<T>(Object, PhantomData<fn(T) -> T>);

impl<T: Send + 'static> Instance<T> {
    /// An instance of the class that has been built for `T`.
    pub fn new(cx: &mut Context, data: T) -> Result<Instance<T>> {
        cx.allocate(|vm| Ok(vm.reserve(size_of::<T>())?))?;
        let prototype = prototype_of::<T>(cx)?;
        let object = allocate::<T>(cx, prototype);
        fill(cx, object, data);
        Ok(Instance(Object(cx.root(object)), PhantomData))
    }

    /// Its `T`. It fails while a method is changing that.
    pub fn borrow<'a>(&self, cx: &'a mut Context) -> Result<Ref<'a, T>> {
        borrow(self.data(cx)?)
    }

    /// Its `T`, to change. It fails while a method is using that.
    pub fn borrow_mut<'a>(&self, cx: &'a mut Context) -> Result<RefMut<'a, T>> {
        borrow_mut(self.data(cx)?)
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
    fn data<'a>(&self, cx: &'a mut Context) -> Result<&'a RefCell<T>> {
        let object = cx.unroot(self)?;
        let data = data_of::<T>(cx, object).ok_or_else(|| {
            Error::type_error(format!("The {} has not been constructed", short_name::<T>()))
        })?;
        Ok(data.borrow_with(cx.vm()).get())
    }

    fn slots(&self, cx: &mut Context) -> Result<Object> {
        let object =
            cx.unroot(self)?.downcast::<HostObject>().expect("the handle is an instance's");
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
        match cx.unroot(&value)?.downcast::<HostObject>() {
            Some(object) if object.get(cx.vm()).class == TypeId::of::<T>() => {
                Ok(Instance(Object(value), PhantomData))
            }
            _ => Err(cx.mismatch(format_args!("an instance of {}", short_name::<T>()), &value)),
        }
    }
}
