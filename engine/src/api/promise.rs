//! Promises, from both ends.

use super::raw::{self, Instance, PromiseState};
use super::value::handle;
use super::{Context, Error, FromJs, IntoJs, Object, Result, Value};

/// A JavaScript promise. Once the host has one, its rejection is the host's to handle.
///
/// ```
/// # use cairn::{Engine, Promise};
/// # let mut engine = Engine::new();
/// let (input, resolver) = Promise::new(&mut engine);
/// engine.set_global("input", input)?;
/// let doubled: Promise = engine.eval("input.then(n => n * 2)")?;
/// resolver.resolve(&mut engine, 21)?;
/// assert_eq!(doubled.result::<i32>(&mut engine)?, 42);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Promise(pub(super) Object);

handle!(Promise: Object, "a promise", Object, |vm, value| {
    value.downcast::<raw::Promise>().inspect(|promise| promise.get_mut(vm).is_handled = true).is_some()
});

impl Promise {
    /// A pending promise, and the means to settle it.
    pub fn new(cx: &mut Context) -> (Promise, Resolver) {
        let promise = Promise(Object(cx.create(|vm| vm.new_promise().into())));
        (promise.clone(), Resolver(promise))
    }

    /// What it was fulfilled with. A rejection is an [`Error::Exception`], and until it settles there is
    /// [`Error::Pending`].
    pub fn result<T: FromJs>(&self, cx: &mut Context) -> Result<T> {
        cx.operate(|cx| {
            let promise = self.instance(cx)?.get(cx.vm());
            let (state, result) = (promise.state, promise.result);
            let result = cx.root(result);
            match state {
                PromiseState::Pending => Err(Error::Pending),
                PromiseState::Fulfilled => Ok(result),
                PromiseState::Rejected => Err(Error::thrown(cx, result)),
            }
        })
    }

    pub(super) fn instance(&self, cx: &mut Context) -> Result<Instance<raw::Promise>> {
        Ok(cx.unroot(self)?.downcast().expect("the handle is a promise's"))
    }
}

/// Settles one [`Promise`]. Dropping it leaves the promise pending.
#[derive(Debug)]
pub struct Resolver(pub(super) Promise);

impl Resolver {
    /// Fulfils the promise, or has it follow `value` if that is a promise too.
    pub fn resolve(self, cx: &mut Context, value: impl IntoJs) -> Result<()> {
        cx.operate(|cx| {
            let value = value.into_js(cx)?;
            let (promise, raw) = (self.0.instance(cx)?, cx.unroot(&value)?);
            cx.attempt(|vm| vm.resolve_promise(promise, raw)).map(|()| Value::UNDEFINED)
        })
    }

    /// The promise's `resolve` function, for a script to call. A snapshot can hold that.
    pub fn into_function(self, cx: &mut Context) -> Result<super::Function> {
        let promise = self.0.instance(cx)?;
        Ok(super::Function(Object(cx.create(|vm| vm.resolving_functions(promise)[0]))))
    }

    /// Rejects the promise with what `error` would throw.
    pub fn reject(self, cx: &mut Context, error: Error) -> Result<()> {
        cx.operate(|cx| {
            let (promise, thrown) = (self.0.instance(cx)?, error.throw(cx));
            cx.attempt(|vm| vm.catch(thrown).map(|reason| vm.reject_promise(promise, reason)))
                .map(|()| Value::UNDEFINED)
        })
    }
}
