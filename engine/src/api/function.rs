//! Calls in both directions.

use super::arguments::{List, Window};
use super::error::Segment;
use super::raw::{self, Call, JsResult, Native, Record, Trace, Vm};
use super::snapshot::origin::Origin;
use super::value::handle;
use super::{Context, Error, FromArgs, FromJs, IntoArgs, IntoJs, Object, Result, Value};
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Anything that a script can call.
///
/// ```
/// # use cairn::{Engine, Function};
/// # let mut engine = Engine::new();
/// let twice = Function::new(&mut engine, "twice", |cx, (f, x): (Function, i32)| {
///     let once: i32 = f.call(cx, x)?;
///     f.call::<i32>(cx, once)
/// });
/// let increment: Function = engine.eval("x => x + 1")?;
/// assert_eq!(twice.call::<i32>(&mut engine, (increment, 40))?, 42);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Function(pub(super) Object);

handle!(Function: Object, "a function", Object, |_, value| value.is_callable());

impl Function {
    /// A function that runs `body`, which is dropped when the function is collected.
    ///
    /// An `Err` is thrown into the script, and so is an argument of the wrong type. A panic unwinds the script's frames
    /// and goes on from the operation that started them. The engine works afterwards.
    ///
    /// A handle that `body` captures is a root, so nothing that it reaches is collected before the engine is dropped if
    /// this function is among those things. A [`Class`](super::Class) can hold values without that.
    pub fn new<A: FromArgs, R: IntoJs>(
        cx: &mut Context,
        name: &str,
        body: impl Fn(&mut Context, A) -> Result<R> + Send + 'static,
    ) -> Function {
        Function::from_body(cx, name, A::COUNT, move |cx, call| {
            let arguments = A::read(cx, Window(call), 0)?;
            let result = body(cx, arguments)?.into_js(cx)?;
            cx.unroot(&result)
        })
    }

    /// Like [`new`](Self::new), for a closure that changes its state. Calling it while it is running throws a
    /// `TypeError`.
    pub fn new_mut<A: FromArgs, R: IntoJs>(
        cx: &mut Context,
        name: &str,
        body: impl FnMut(&mut Context, A) -> Result<R> + Send + 'static,
    ) -> Function {
        let (body, label) = (RefCell::new(body), name.to_owned());
        Function::new(cx, name, move |cx, arguments| {
            let mut body = body
                .try_borrow_mut()
                .map_err(|_| Error::type_error(format!("{label} is already running")))?;
            body(cx, arguments)
        })
    }

    /// `function(...arguments)`.
    #[inline]
    pub fn call<T: FromJs>(&self, cx: &mut Context, arguments: impl IntoArgs) -> Result<T> {
        self.call_on(cx, (), arguments)
    }

    /// `function.call(this, ...arguments)`.
    #[inline]
    pub fn call_on<T: FromJs>(
        &self,
        cx: &mut Context,
        this: impl IntoJs,
        arguments: impl IntoArgs,
    ) -> Result<T> {
        cx.operate(|cx| {
            let (this, arguments) = (this.into_js(cx)?, List::of(cx, arguments)?);
            let (callee, this) = (cx.unroot(self)?, cx.unroot(&this)?);
            let result = cx.attempt(|vm| vm.call_from_host(callee, this, arguments.values()))?;
            Ok(cx.root(result))
        })
    }

    /// `new function(...arguments)`.
    pub fn construct<T: FromJs>(&self, cx: &mut Context, arguments: impl IntoArgs) -> Result<T> {
        cx.operate(|cx| {
            let (arguments, callee) = (List::of(cx, arguments)?, cx.unroot(self)?);
            let result =
                cx.attempt(|vm| vm.construct_from_host(callee, callee, arguments.values()))?;
            Ok(cx.root(result))
        })
    }

    /// `function.bind(undefined, ...arguments)`, whatever scripts have done to `bind`. A snapshot can hold such arguments,
    /// where it cannot hold what a closure has captured.
    pub fn bind(&self, cx: &mut Context, arguments: Vec<Value>) -> Result<Function> {
        // Inside `enter`, the call is not the outermost operation, and so runs no jobs.
        cx.enter(|cx, _| {
            Function::of_native(cx, &BIND).call_on(cx, self, ((), super::Rest(arguments)))
        })
    }

    pub(super) fn from_body(
        cx: &mut Context,
        name: &str,
        length: u8,
        body: impl Fn(&mut Context, Call) -> Result<raw::Value> + Send + 'static,
    ) -> Function {
        Function::from_raw_body(cx, name, length, boxed(body))
    }

    pub(super) fn from_raw_body(cx: &mut Context, name: &str, length: u8, body: Body) -> Function {
        let body = HostFunction::new(cx, Sort::Function, name, body);
        Function::of_body(cx, body, length)
    }

    pub(super) fn of_body(cx: &mut Context, body: Record<HostFunction>, length: u8) -> Function {
        Function::with_data(cx, &HOST_FUNCTION, body.name, length, body.internal())
    }

    /// A built-in of the current realm that no script has had a chance to change.
    pub(super) fn of_native(cx: &mut Context, native: &'static Native) -> Function {
        Function(Object(cx.create(|vm| vm.new_native(native, raw::Value::UNDEFINED).into())))
    }

    /// `native` finds `data` in its callee.
    pub(super) fn with_data(
        cx: &mut Context,
        native: &'static Native,
        name: raw::Str,
        length: u8,
        data: raw::Value,
    ) -> Function {
        Function(Object(cx.create(|vm| {
            let function = vm.new_native(native, data).object();
            function.set_family(vm, raw::Family::Plain);
            vm.name_function(function, length.into(), name.into());
            function.into()
        })))
    }
}

impl Object {
    /// Makes a [`Function`] and stores it under its name, as a method: it is not enumerable.
    pub fn set_function<A: FromArgs, R: IntoJs>(
        &self,
        cx: &mut Context,
        name: &str,
        body: impl Fn(&mut Context, A) -> Result<R> + Send + 'static,
    ) -> Result<()> {
        let function = Function::new(cx, name, body);
        self.define_hidden(cx, name, function)
    }

    /// `object[key](...arguments)`.
    pub fn call_method<T: FromJs>(
        &self,
        cx: &mut Context,
        key: impl IntoJs,
        arguments: impl IntoArgs,
    ) -> Result<T> {
        cx.operate(|cx| self.get::<Function>(cx, key)?.call_on::<Value>(cx, self, arguments))
    }
}

impl Context {
    /// The receiver of the running host function. Outside one it is `undefined`.
    pub fn this<T: FromJs>(&mut self) -> Result<T> {
        let this = self
            .create(|vm| vm.running_native().map_or(raw::Value::UNDEFINED, |call| vm.this(call)));
        T::from_js(this, self).map_err(|error| error.within(|| Segment::Property("this".into())))
    }

    /// Makes a global [`Function`].
    ///
    /// ```
    /// # let mut engine = cairn::Engine::new();
    /// engine.set_function("add", |_, (a, b): (i32, i32)| Ok(a + b))?;
    /// assert_eq!(engine.eval::<i32>("add(40, 2)")?, 42);
    /// # Ok::<(), cairn::Error>(())
    /// ```
    pub fn set_function<A: FromArgs, R: IntoJs>(
        &mut self,
        name: &str,
        body: impl Fn(&mut Context, A) -> Result<R> + Send + 'static,
    ) -> Result<()> {
        self.globals().set_function(self, name, body)
    }
}

pub(super) fn boxed(
    body: impl Fn(&mut Context, Call) -> Result<raw::Value> + Send + 'static,
) -> Body {
    Box::new(move |vm, call| Context::call_host(vm, |cx| body(cx, call)))
}

pub(super) type Body = Box<dyn Fn(&mut Vm, Call) -> JsResult<raw::Value> + Send>;

/// The host's data, in a cell. The collector drops it, and must not be unwound.
#[derive(Trace)]
#[trace(name = "HostData", outside_bytes = |it: &Owned<T>| size_of_val(it.get()))]
pub(super) struct Owned<T: ?Sized>(#[trace(plain)] Option<Box<T>>);

impl<T> Owned<T> {
    pub fn new(data: T) -> Owned<T> {
        Owned::from_box(Box::new(data))
    }
}

impl<T: ?Sized> Owned<T> {
    pub fn from_box(data: Box<T>) -> Owned<T> {
        Owned(Some(data))
    }

    #[inline]
    pub fn get(&self) -> &T {
        self.0.as_ref().expect("it has not been dropped")
    }
}

impl<T: ?Sized> Drop for Owned<T> {
    fn drop(&mut self) {
        // The panic hook has reported it.
        drop(catch_unwind(AssertUnwindSafe(|| self.0 = None)));
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
pub enum Sort {
    Function,
    Constructor,
    /// It makes lazy properties, and has the name of the first.
    LazyMaker,
}

/// A closure of the host's, with what names it in a snapshot.
#[derive(Trace)]
#[trace(name = "HostFunction")]
pub struct HostFunction {
    body: Owned<Body>,
    pub sort: Sort,
    pub name: raw::Str,
    pub origin: Option<Record<Origin>>,
    /// No other engine can have the same, so it cannot be saved.
    pub is_late: Cell<bool>,
}

impl HostFunction {
    pub(super) fn new(
        cx: &mut Context,
        sort: Sort,
        name: &str,
        body: Body,
    ) -> Record<HostFunction> {
        let (origin, name) = (cx.origin(), cx.vm().string(name));
        let is_late = Cell::new(cx.host().is_entered && Origin::occasion(origin).is_none());
        Record::new(cx.vm(), HostFunction { body: Owned::new(body), sort, name, origin, is_late })
    }

    #[inline]
    pub(super) fn of(function: raw::NativeCell) -> Record<HostFunction> {
        Record::from_internal(function.data).expect("a host function has a body")
    }

    #[inline]
    pub(super) fn call(&self, vm: &mut Vm, call: Call) -> JsResult<raw::Value> {
        self.body.get()(vm, call)
    }
}

pub(super) static HOST_FUNCTION: Native =
    Native::new("", 0, |vm, call| HostFunction::of(vm.callee(call)).call(vm, call));

pub(super) static BIND: Native = Native::new("bind", 1, crate::builtins::function::bind);
