//! Rust values as JavaScript objects.

mod dynamic;
mod instance;
mod record;
mod saved;

pub use dynamic::{DynamicProperties, PropertyKey};
pub use instance::Instance;
pub(super) use record::{ClassType, HostObject};
pub(super) use saved::list_saved;

use self::record::{Ancestor, ClassRecord, Classes, Data, Saving};
use super::arguments::Window;
use super::function::{Body, HostFunction, Owned, Sort, boxed};
use super::raw::{self, Attributes, Call, Descriptor, Native, Record, Role};
use super::snapshot::origin::Maker;
use super::{
    Context, Error, FromArgs, FromJs, Function, IntoJs, Iter, Object, Result, Symbol, Value,
};
use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

/// The description of a class whose instances each hold a `T`. Scripts can extend it.
///
/// A `T` is borrowed while one of its methods runs, as from a `RefCell`. A call that would break the rules of
/// borrowing throws a `TypeError`. A member with a name like `"[Symbol.dispose]"` has that symbol as its key.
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
    members: Vec<Member>,
    parent: Option<Ancestor>,
    /// Makes the handler of the proxies that its instances are.
    handler: Option<fn(&mut Context) -> Result<Object>>,
    saving: Option<Saving>,
    data: PhantomData<fn(T) -> T>,
}

struct Member {
    name: String,
    /// Its key, if the name does not spell that.
    symbol: Option<Symbol>,
    is_static: bool,
    content: Content,
}

type MakeValue = Box<dyn FnOnce(&mut Context) -> Result<Value> + Send>;

enum Content {
    /// With its length.
    Function(Role, u8, Body),
    Constant(MakeValue),
}

impl<T: Send + 'static> Class<T> {
    /// A class without members. Until it has a constructor, only the host can make its instances.
    pub fn new(name: &str) -> Class<T> {
        let (name, members) = (name.into(), Vec::new());
        Class {
            name,
            constructor: None,
            members,
            parent: None,
            handler: None,
            saving: None,
            data: PhantomData,
        }
    }

    /// Has it inherit from the class of `P`, which must be built first. A `T` holds its `P`, and the members of that class
    /// work on that part. Its instances also convert to `Instance<P>`.
    pub fn extends<P: 'static>(self) -> Class<T>
    where
        T: AsRef<P> + AsMut<P>,
    {
        Class { parent: Some(Ancestor::of::<T, P>()), ..self }
    }

    /// Lets scripts make instances. In `make`, [`Context::this`] is the new [`Instance`], whose slots can be set.
    pub fn constructor<A: FromArgs>(
        self,
        make: impl Fn(&mut Context, A) -> Result<T> + Send + 'static,
    ) -> Class<T> {
        let body = move |cx: &mut Context, call| {
            let (object, receiver) = allocate_for_new(cx, call)?;
            let data = A::read(cx, Window(call), 0).and_then(|arguments| make(cx, arguments))?;
            HostObject::fill(cx.vm(), object, data);
            Ok(receiver.into())
        };
        Class { constructor: Some((A::COUNT, boxed(body))), ..self }
    }

    /// Adds a method.
    pub fn method<A: FromArgs, R: IntoJs>(
        self,
        name: &str,
        body: impl Fn(&mut Context, &T, A) -> Result<R> + Send + 'static,
    ) -> Class<T> {
        self.member(Role::Method, name, move |cx, data, arguments| {
            body(cx, &*data.view().borrow()?, arguments)
        })
    }

    /// Adds a method that changes the `T`.
    pub fn method_mut<A: FromArgs, R: IntoJs>(
        self,
        name: &str,
        body: impl Fn(&mut Context, &mut T, A) -> Result<R> + Send + 'static,
    ) -> Class<T> {
        self.member(Role::Method, name, move |cx, data, arguments| {
            body(cx, &mut *data.view().borrow_mut()?, arguments)
        })
    }

    /// Adds a property that can be read.
    pub fn getter<R: IntoJs>(
        self,
        name: &str,
        get: impl Fn(&mut Context, &T) -> Result<R> + Send + 'static,
    ) -> Class<T> {
        self.member(Role::Getter, name, move |cx, data, ()| get(cx, &*data.view().borrow()?))
    }

    /// Adds a property that can be set.
    pub fn setter<V: FromJs>(
        self,
        name: &str,
        set: impl Fn(&mut Context, &mut T, V) -> Result<()> + Send + 'static,
    ) -> Class<T> {
        self.member(Role::Setter, name, move |cx, data, value: V| {
            set(cx, &mut *data.view().borrow_mut()?, value)
        })
    }

    /// Makes its instances iterable. A script may change the `T` during a loop, so what `items` gives cannot borrow it.
    pub fn iterator<I>(
        self,
        items: impl Fn(&mut Context, &T) -> Result<I> + Send + 'static,
    ) -> Class<T>
    where
        I: IntoIterator<IntoIter: Send + 'static, Item: IntoJs>,
    {
        self.method("[Symbol.iterator]", move |cx, data, ()| {
            items(cx, data).and_then(|items| Iter::new(cx, items))
        })
    }

    /// Has the `T` supply more properties, by index or by name. Each instance is then a Proxy, and so slower to use.
    pub fn dynamic_properties(self) -> Class<T>
    where
        T: DynamicProperties,
    {
        Class { handler: Some(dynamic::handler::<T>), ..self }
    }

    /// Lets a [snapshot](super::Engine::save) hold its instances, as the bytes that `save` gives. An error from that says
    /// why this instance cannot be saved. Its slots and properties are saved besides.
    pub fn saved_as(
        self,
        save: impl Fn(&T) -> Result<Vec<u8>> + Send + 'static,
        restore: impl Fn(&mut Context, &[u8]) -> Result<T> + Send + 'static,
    ) -> Class<T> {
        let saving = Saving {
            save: Box::new(move |data| save(data.downcast_ref().expect("it is of this class"))),
            restore: Box::new(move |cx, bytes| {
                let data = restore(cx, bytes)?;
                Ok(cx.create(|vm| HostObject::new_contents(vm, data).internal()))
            }),
        };
        Class { saving: Some(saving), ..self }
    }

    /// Adds a method to the constructor.
    pub fn static_method<A: FromArgs, R: IntoJs>(
        self,
        name: &str,
        body: impl Fn(&mut Context, A) -> Result<R> + Send + 'static,
    ) -> Class<T> {
        let body = move |cx: &mut Context, call| {
            let arguments = A::read(cx, Window(call), 0)?;
            let result = body(cx, arguments)?.into_js(cx)?;
            cx.unroot(&result)
        };
        self.with(name, true, Content::Function(Role::Method, A::COUNT, boxed(body)))
    }

    /// Adds a read-only property to the constructor. The value may be an instance of this class.
    pub fn constant(self, name: &str, value: impl IntoJs + Send + 'static) -> Class<T> {
        self.with(name, true, Content::Constant(Box::new(|cx| value.into_js(cx))))
    }

    /// Gives the members that have been added under `name` this symbol as their key instead.
    pub fn symbol_key(mut self, name: &str, symbol: &Symbol) -> Class<T> {
        let named = self.members.iter_mut().filter(|member| member.name == name);
        named.for_each(|member| member.symbol = Some(symbol.clone()));
        self
    }

    /// Makes the class in the current realm, and gives its constructor.
    pub fn build(self, cx: &mut Context) -> Result<Function> {
        let refusal = format!("{} cannot be constructed by a script", self.name);
        let (length, construct) =
            self.constructor.unwrap_or((0, boxed(move |_, _| Err(Error::type_error(&refusal)))));
        let handler =
            self.handler.map(|make| cx.with_origin(Maker::Class, &self.name, make)).transpose()?;
        let handler = handler.as_ref().map(|handler| handler.raw(cx)).transpose()?;
        let parent = self.parent.map(|link| Classes::find(cx, link.id, link.name)).transpose()?;
        let construct = HostFunction::new(cx, Sort::Constructor, &self.name, construct);
        let vm = cx.vm();
        let inherited = parent.map(|parent| parent.prototype);
        let prototype = vm.new_object_from(inherited.or(vm.realm().object_shape.prototype()));
        let further = parent.iter().flat_map(|parent| parent.rust.ancestors.iter().copied());
        let (id, ancestors) = (TypeId::of::<T>(), self.parent.into_iter().chain(further).collect());
        let rust = ClassType { id, ancestors, construct, saving: self.saving.map(Owned::new) };
        let class = ClassRecord {
            id,
            rust: Record::new(vm, rust),
            prototype,
            constructor: Default::default(),
            handler: handler.or_else(|| parent?.handler),
        };
        let class = Record::new(vm, class);
        let constructor =
            Function::with_data(cx, &CONSTRUCTOR, construct.name, length, class.internal());
        class.constructor.set(cx.vm(), constructor.raw);
        let (prototype, parent) = (
            Object(cx.root(prototype)),
            parent.map(|parent| Object(cx.root(parent.constructor.get()))),
        );
        parent.map_or(Ok(()), |parent| constructor.set_prototype(cx, Some(&parent)))?;
        let key = cx.create(|vm| vm.names.prototype.value());
        constructor.define(cx, &key, &prototype, Attributes::NONE)?;
        prototype.define_hidden(cx, "constructor", &constructor)?;
        let (tag, name) =
            (cx.create(|vm| vm.symbols.to_string_tag.value()), (&self.name).into_js(cx)?);
        prototype.define(cx, &tag, &name, Attributes::CONFIGURABLE)?;
        Classes::add(cx, class);
        let prototype_name = format!("{}.prototype", self.name);
        for member in self.members {
            let (holder, name) = match member.is_static {
                true => (&constructor.0, &self.name),
                false => (&prototype, &prototype_name),
            };
            cx.with_origin(Maker::Class, name, |cx| member.define(cx, holder))?;
        }
        Ok(constructor)
    }

    fn with(mut self, name: &str, is_static: bool, content: Content) -> Class<T> {
        self.members.push(Member { name: name.into(), symbol: None, is_static, content });
        self
    }

    fn member<A: FromArgs, R: IntoJs>(
        self,
        role: Role,
        name: &str,
        body: impl Fn(&mut Context, &Data<T>, A) -> Result<R> + Send + 'static,
    ) -> Class<T> {
        let label = format!("{}.prototype.{name}", self.name);
        let body = move |cx: &mut Context, call| {
            // The frame keeps the receiver alive.
            let this = cx.vm().this(call);
            let Some(data) = Data::of(cx.vm(), this) else {
                let this = cx.vm().show(this);
                return Err(Error::type_error(format!(
                    "{label} called on incompatible receiver {this}"
                )));
            };
            let arguments = A::read(cx, Window(call), 0)?;
            let result = body(cx, &data, arguments)?.into_js(cx)?;
            cx.unroot(&result)
        };
        self.with(name, false, Content::Function(role, A::COUNT, boxed(body)))
    }
}

impl Member {
    fn define(self, cx: &mut Context, holder: &Object) -> Result<()> {
        let well_known = self.name.strip_prefix("[Symbol.").and_then(|rest| rest.strip_suffix(']'));
        let key = match (self.symbol, well_known) {
            (Some(symbol), _) => symbol.into(),
            (None, Some(name)) => Symbol::well_known(cx, name)?.into(),
            (None, None) => (&self.name).into_js(cx)?,
        };
        let (role, length, body) = match self.content {
            Content::Function(role, length, body) => (role, length, body),
            Content::Constant(make) => {
                return make(cx)
                    .and_then(|value| holder.define(cx, &key, &value, Attributes::ENUMERABLE));
            }
        };
        let name = match role {
            Role::Getter => format!("get {}", self.name),
            Role::Setter => format!("set {}", self.name),
            _ => self.name,
        };
        let function = Function::from_raw_body(cx, &name, length, body);
        let accessor = Descriptor { configurable: Some(true), ..Descriptor::default() };
        let descriptor = match role {
            Role::Getter => Descriptor { get: Some(function.raw), ..accessor },
            Role::Setter => Descriptor { set: Some(function.raw), ..accessor },
            _ => Descriptor::data(function.raw, Attributes::HIDDEN),
        };
        holder.apply_descriptor(cx, &key, &descriptor)
    }
}

impl<T> fmt::Debug for Class<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Class").field(&self.name).finish()
    }
}

static CONSTRUCTOR: Native =
    Native::new("", 0, |vm, call| class_of_callee(vm, call).rust.construct.call(vm, call))
        .with_role(Role::Constructor);

fn class_of_callee(vm: &raw::Vm, call: Call) -> Record<ClassRecord> {
    Record::from_internal(vm.callee(call).data).expect("a constructor has its class")
}

/// Makes the instance for the running constructor, as [`HostObject::allocate`] does, and makes it the receiver.
fn allocate_for_new(
    cx: &mut Context,
    call: Call,
) -> Result<(raw::Instance<HostObject>, raw::Object)> {
    let (class, new_target) = (class_of_callee(cx.vm(), call), cx.vm().new_target(call));
    let new_target = new_target
        .ok_or_else(|| Error::type_error("A class constructor cannot be invoked without 'new'"))?;
    let prototype = cx.attempt(|vm| vm.get(new_target, vm.names.prototype))?;
    let made =
        HostObject::allocate(cx.vm(), class, prototype.as_object().unwrap_or(class.prototype));
    cx.vm().set_this(call, made.1.into());
    Ok(made)
}
