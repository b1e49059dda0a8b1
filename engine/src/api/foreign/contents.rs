//! Objects and functions that hold a value of the binding's.
//!
//! ```text
//! a plain object     holder
//! a function         native ─► holder
//! an exotic object   Proxy ─► either of those
//! ```
//!
//! The holder refers back to the leftmost, which is the one that scripts and the binding see.

use super::{Foreign, Ledger, Local, Machine, Outcome, Ref};
use crate::api::raw::{self, Call, Family, Instance, Native, Payload, Proxy, Role, Shape, Trace};
use crate::vm::TrustedHandler;
use std::marker::{PhantomData, PhantomPinned};
use std::rc::Rc;

/// A value of the binding's that an object holds. It is dropped with the object.
///
/// Both methods run inside a collection, so they must not use the machine. They can use the [`Ledger`], and what a [`Ref`]
/// tells by itself.
pub trait Contents: 'static {
    /// Called just before it is dropped. Other objects that die in the same collection can still be looked at.
    fn finalize(&self, _object: Ref) {}

    /// Whether [`report`](Self::report) is to be called. It is asked once.
    fn reports(&self) -> bool {
        false
    }

    /// Gives `held` each value that it has a count of, once for each count.
    fn report(&self, _object: Ref, _held: &mut dyn FnMut(Ref)) {}
}

/// The [`Contents`] of a function.
pub trait Callable: Contents {
    /// Runs it. The machine has the [callee](Machine::callee), [receiver](Machine::this) and [arguments](Machine::arguments).
    fn call(&self, machine: &mut Machine, call: Call) -> Outcome<Ref>;
}

#[derive(Trace)]
#[trace(name = "ForeignObject")]
struct Holder<T: Contents> {
    seen: raw::Value,
    #[trace(plain)]
    contents: Local<T>,
    /// The ledger that lists it as a reporter.
    #[trace(plain)]
    ledger: Local<Option<Rc<Ledger>>>,
    /// Its finaliser looks at it through its object, so `drop` must not be taken for its only user.
    #[trace(plain)]
    _aliased: PhantomPinned,
}

impl<T: Contents> Payload for Holder<T> {
    const CLASS: &'static str = "Object";
}

impl<T: Contents> Drop for Holder<T> {
    fn drop(&mut self) {
        if let Some(ledger) = &self.ledger.0 {
            ledger.reporters.borrow_mut().remove(&self.seen);
        }
        self.contents.0.finalize(Ref(self.seen));
        self.seen = raw::Value::UNDEFINED;
    }
}

#[inline(always)]
fn holder_of<T: Contents>(object: raw::Object) -> Option<Instance<Holder<T>>> {
    object.downcast().or_else(|| object.as_native()?.data.downcast())
}

struct Natives<T>(PhantomData<T>);

impl<T: Callable> Natives<T> {
    const METHOD: &'static Native = &Native::new("", 0, Natives::<T>::run);
    const CONSTRUCTOR: &'static Native = &Self::METHOD.with_role(Role::Constructor);

    #[allow(unsafe_code)]
    fn run(vm: &mut raw::Vm, call: Call) -> Outcome<raw::Value> {
        // SAFETY: `new_function` gives these natives a holder of `T`, which the frame keeps alive.
        let holder = unsafe { &*vm.native_data::<Holder<T>>(call) };
        holder.contents.0.call(Machine::of(vm), call).map(|result| result.0)
    }
}

impl Ref {
    /// What the object holds, if that is a `T` and has not been dropped. It is valid while the object is alive.
    #[inline]
    #[allow(unsafe_code)]
    pub fn contents<'a, T: Contents>(self) -> Option<&'a T> {
        let object = self.0.as_object()?;
        let holder =
            holder_of::<T>(object).or_else(|| holder_of(object.as_proxy()?.parts.get()?[0]))?;
        // SAFETY: the object is alive, or else is being freed and still has its memory.
        let holder = unsafe { &*holder.as_ptr() };
        (holder.seen == self.0).then_some(&holder.contents.0)
    }

    /// The same for an object that is neither a function nor exotic, and quicker to refuse any other.
    #[inline(always)]
    pub fn has_plain_contents<T: Contents>(self) -> bool {
        self.0.downcast::<Holder<T>>().is_some()
    }

    /// For the target of an exotic object, that object. For any other that holds a `T`, itself. The contents are valid
    /// while it is alive.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn exotic_owner<'a, T: Contents>(self) -> Option<(Ref, &'a T)> {
        // SAFETY: the object is alive.
        let holder = unsafe { &*holder_of::<T>(self.0.as_object()?)?.as_ptr() };
        Some((Ref(holder.seen), &holder.contents.0))
    }

    /// Sets whether `new` takes it. Returns false unless it is a function that holds a `T`.
    #[allow(unsafe_code)]
    pub fn set_constructor<T: Callable>(self, is_constructor: bool) -> bool {
        let Some(native) = self.0.as_native().filter(|_| self.contents::<T>().is_some()) else {
            return false;
        };
        let description =
            if is_constructor { Natives::<T>::CONSTRUCTOR } else { Natives::<T>::METHOD };
        // SAFETY: it is a static `Native`, and nothing borrows a function's fields across a call.
        unsafe { native.set_description(std::ptr::from_ref(description) as usize) };
        true
    }
}

impl Machine {
    /// An object that holds `contents`. With a [`handler`](Self::new_handler), it is exotic.
    #[inline]
    pub fn new_instance<T: Contents>(
        &mut self,
        prototype: Ref,
        contents: T,
        handler: Option<Ref>,
    ) -> Ref {
        let holder = self.new_holder(prototype, contents);
        self.present(holder, holder.object(), handler)
    }

    /// The same for a function, which has no properties yet.
    pub fn new_function<T: Callable>(
        &mut self,
        prototype: Ref,
        contents: T,
        handler: Option<Ref>,
    ) -> Ref {
        let holder = self.new_holder(Ref::NULL, contents);
        let function = self.0.new_native(Natives::<T>::METHOD, holder.into()).object();
        function.set_family(&mut self.0, Family::Plain);
        if function.prototype() != prototype.0.as_object() {
            function.replace_prototype(&mut self.0, prototype.0.as_object());
        }
        self.present(holder, function, handler)
    }

    /// The handler of exotic objects, with its traps `get`, `set`, `has` and `deleteProperty`. Any others are to be defined
    /// on it. They are all a Proxy's, with these differences:
    ///
    /// - No invariant is checked for those four, and the others may report any attributes for a property.
    /// - A key may be an integer.
    /// - `set` and `deleteProperty` get one more argument. If that is true, they must throw rather than give false.
    pub fn new_handler(&mut self, traps: [Ref; 4]) -> Outcome<Ref> {
        let (shape, traps) =
            (Shape::root(&mut self.0, None, Family::Plain), traps.map(|trap| trap.0));
        let handler = Instance::new(&mut self.0, shape, TrustedHandler { traps }).object();
        for (name, trap) in ["get", "set", "has", "deleteProperty"].into_iter().zip(traps) {
            let key = self.0.key(name);
            self.0.create_data_property(handler, key, trap)?;
        }
        Ok(Ref(handler.into()))
    }

    #[inline]
    fn new_holder<T: Contents>(&mut self, prototype: Ref, contents: T) -> Instance<Holder<T>> {
        let ledger = contents.reports().then(|| self.0.state::<Foreign>().ledger.0.clone());
        let (seen, contents, ledger) = (raw::Value::UNDEFINED, Local(contents), Local(ledger));
        let shape = Shape::root(&mut self.0, prototype.0.as_object(), Family::Plain);
        Instance::new(
            &mut self.0,
            shape,
            Holder { seen, contents, ledger, _aliased: PhantomPinned },
        )
    }

    #[inline]
    fn present<T: Contents>(
        &mut self,
        holder: Instance<Holder<T>>,
        object: raw::Object,
        handler: Option<Ref>,
    ) -> Ref {
        let proxy = handler.and_then(|handler| handler.0.as_object()).map(|handler| {
            let shape = Shape::root(&mut self.0, None, Family::Proxy);
            Proxy::new(&mut self.0, shape, object, handler, false).object()
        });
        let holder = holder.get_mut(&mut self.0);
        holder.seen = proxy.unwrap_or(object).into();
        if let Some(ledger) = &holder.ledger.0 {
            ledger.reporters.borrow_mut().insert(holder.seen, |object, held| {
                Ref(object).contents::<T>().inspect(|contents| contents.report(Ref(object), held));
            });
        }
        Ref(holder.seen)
    }

    /// The function that is running.
    #[inline]
    pub fn callee(&self, call: Call) -> Ref {
        Ref(self.0.callee(call).into())
    }

    /// Its receiver, or under `new` the new target.
    #[inline]
    pub fn this(&self, call: Call) -> Ref {
        Ref(self.0.this(call))
    }

    /// Its arguments.
    #[inline]
    #[allow(unsafe_code)]
    pub fn arguments(&self, call: Call) -> &[Ref] {
        // SAFETY: a `Ref` is a transparent wrapper.
        unsafe { &*(std::ptr::from_ref(self.0.args(call)) as *const [Ref]) }
    }
}
