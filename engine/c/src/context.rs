//! `JSContext`: a realm, and the way from C into the engine and back.
//!
//! ```text
//! realm ◄──► anchor ──► Context ◄── its functions and instances
//! ```
//!
//! The *anchor* is an object that no script sees. C's references to a context are counts of it, and it keeps all the values
//! that the context holds. The struct outlives it for as long as a finaliser may still be given its address.

use crate::globals;
use crate::module::Modules;
use crate::pointer::Opaque;
use crate::runtime::Runtime;
use crate::value::JSValue;
use cairn::foreign::{Contents, Ledger, Machine, Outcome, Ref, Visit};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr::{self, null, null_mut};
use std::rc::{Rc, Weak};

pub struct Context {
    pub runtime: Rc<Runtime>,
    pub ledger: Rc<Ledger>,
    pub global: Ref,
    /// By class. Each has a count.
    pub prototypes: RefCell<Vec<Ref>>,
    pub modules: Modules,
    /// The globals that a raw context has yet to be given.
    pub withheld: RefCell<Vec<(String, Ref)>>,
    pub can_eval: Cell<bool>,
    /// The state of `Math.random`, if the embedder has seeded it.
    pub random: RefCell<Option<fastrand::Rng>>,
    pub anchor: Cell<Ref>,
    realm: Ref,
    /// What stays alive for as long as the context does. Each has a count.
    kept: RefCell<Vec<Ref>>,
    memos: RefCell<FxHashMap<&'static str, Ref>>,
    /// How many references C has.
    references: Cell<usize>,
    has_finalizers: Cell<bool>,
    opaque: Cell<Opaque>,
    this: Weak<Context>,
}

struct Anchor(Rc<Context>);

impl Contents for Anchor {
    fn finalize(&self, anchor: Ref) {
        self.report(anchor, &mut |value| self.0.ledger.release(value));
    }

    fn reports(&self) -> bool {
        true
    }

    fn report(&self, _: Ref, held: &mut dyn FnMut(Ref)) {
        self.0.kept.borrow().iter().chain(&*self.0.prototypes.borrow()).copied().for_each(held);
    }
}

/// What a function of the interface returns.
pub trait Answer {
    const FAILURE: Self;
}

impl Answer for JSValue {
    const FAILURE: JSValue = JSValue::EXCEPTION;
}

impl Answer for c_int {
    const FAILURE: c_int = -1;
}

impl Answer for bool {
    const FAILURE: bool = false;
}

impl Answer for () {
    const FAILURE: () = ();
}

impl<T> Answer for Option<T> {
    const FAILURE: Option<T> = None;
}

impl<T> Answer for *const T {
    const FAILURE: *const T = null();
}

impl Context {
    /// It is made if the realm has none yet.
    pub fn of_realm(runtime: &Runtime, machine: &mut Machine, realm: Ref) -> Rc<Context> {
        if let Some(anchor) = machine.realm_data(realm).and_then(Ref::contents::<Anchor>) {
            return anchor.0.clone();
        }
        let context = Rc::new_cyclic(|this| Context {
            runtime: runtime.share(),
            ledger: runtime.ledger.clone(),
            global: machine.global(realm),
            prototypes: RefCell::default(),
            modules: Modules::default(),
            withheld: RefCell::default(),
            can_eval: false.into(),
            random: None.into(),
            anchor: Cell::default(),
            realm,
            kept: RefCell::default(),
            memos: RefCell::default(),
            references: 0.into(),
            has_finalizers: false.into(),
            opaque: Cell::new(null_mut()),
            this: this.clone(),
        });
        context.keep(realm);
        context.anchor.set(machine.new_instance(Ref::NULL, Anchor(context.clone()), None));
        machine.set_realm_data(realm, context.anchor.get());
        context
    }

    /// It has one reference, and every standard global.
    fn new(runtime: &Runtime) -> Option<Rc<Context>> {
        let seed = runtime.next_seed()?;
        let context = runtime.with_machine(|machine| {
            let is_first = runtime.first_context.get().is_none();
            let realm = if is_first { machine.first_realm() } else { machine.new_realm() };
            Context::of_realm(runtime, machine, realm)
        })?;
        if runtime.first_context.set(context.this.clone()).is_ok() {
            runtime.current.set(&*context);
        }
        *context.random.borrow_mut() = seed.map(fastrand::Rng::with_seed);
        JS_DupContext(&context);
        Some(context)
    }

    pub fn share(&self) -> Rc<Context> {
        self.this.upgrade().expect("it is alive")
    }

    pub fn keep(&self, value: Ref) -> Ref {
        self.ledger.retain(value);
        self.kept.borrow_mut().push(value);
        value
    }

    /// This context's one value of that name, made on first use.
    pub fn memo(&self, name: &'static str, make: impl FnOnce() -> Outcome<Ref>) -> Outcome<Ref> {
        if let Some(&known) = self.memos.borrow().get(name) {
            return Ok(known);
        }
        let value = self.keep(make()?);
        self.memos.borrow_mut().insert(name, value);
        Ok(value)
    }

    /// The built-in at a path such as `JSON.parse`, whatever scripts have done to it.
    pub fn builtin(&self, machine: &mut Machine, path: &'static str) -> Ref {
        let builtin = self.memo(path, || Ok(machine.builtin(path).expect("it is a built-in")));
        builtin.expect("looking it up cannot fail")
    }

    pub fn call_builtin(
        &self,
        machine: &mut Machine,
        path: &'static str,
        arguments: &[Ref],
    ) -> Outcome<Ref> {
        let function = self.builtin(machine, path);
        machine.call(function, Ref::UNDEFINED, arguments)
    }

    pub fn construct_builtin(
        &self,
        machine: &mut Machine,
        name: &'static str,
        arguments: &[Ref],
    ) -> Outcome<Ref> {
        let class = self.builtin(machine, name);
        machine.construct(class, class, arguments)
    }

    /// An object is being made that will call C when it is freed.
    pub fn note_finalizer(&self) {
        self.has_finalizers.set(true);
        self.runtime.has_finalizers.set(true);
    }

    /// Runs `work` in this context's realm, after a collection if one is due. A failure becomes the pending exception.
    #[inline(always)]
    pub fn enter<T: Answer>(&self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> T {
        self.enter_at_once(|machine| machine.safepoint().and_then(|()| work(machine)))
    }

    /// The same for an operation whose result is a value for C to free.
    #[inline(always)]
    pub fn produce(&self, work: impl FnOnce(&mut Machine) -> Outcome<Ref>) -> JSValue {
        self.enter(|machine| work(machine).map(|value| self.give(value)))
    }

    /// Like [`Self::enter`] without the collection, for an operation that cannot report that the memory limit is passed.
    #[inline(always)]
    pub fn enter_at_once<T: Answer>(&self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> T {
        let runtime = &*self.runtime;
        let mut way_back = None;
        if !ptr::eq(runtime.current.get(), self) {
            way_back = self.make_current();
            if way_back.is_none() {
                return T::FAILURE;
            }
        }
        // SAFETY: it is not null, since `current` is not. C is running, so whoever has borrowed it has lent it to this pointer.
        let machine = unsafe { &mut *runtime.machine.get() };
        let answer = work(machine).unwrap_or_else(|thrown| {
            self.fail(machine, thrown);
            T::FAILURE
        });
        if let Some((visit, outer)) = way_back {
            machine.leave_realm(visit);
            runtime.current.set(outer);
        }
        if self.ledger.has_notices() {
            runtime.deliver_notices();
        }
        answer
    }

    /// Runs `work` if this context's realm is the current one already. Nothing else is done for it.
    #[inline(always)]
    pub fn if_current<T>(&self, work: impl FnOnce(&mut Machine) -> Option<T>) -> Option<T> {
        let runtime = &*self.runtime;
        // SAFETY: as above.
        ptr::eq(runtime.current.get(), self)
            .then(|| work(unsafe { &mut *runtime.machine.get() }))?
    }

    #[inline(never)]
    fn make_current(&self) -> Option<(Visit, *const Context)> {
        let visit = self.runtime.with_machine(|machine| {
            machine.enter_realm(self.realm).map_err(|thrown| self.fail(machine, thrown)).ok()
        })??;
        Some((visit, self.runtime.current.replace(self)))
    }

    /// Calls C, which may use the engine and so collect. This context's realm is the current one.
    #[inline(always)]
    pub fn call_c<T>(&self, machine: &mut Machine, call: impl FnOnce() -> T) -> T {
        let runtime = &*self.runtime;
        let outer = (runtime.machine.replace(machine), runtime.current.replace(self));
        let result = call();
        runtime.machine.set(outer.0);
        runtime.current.set(outer.1);
        result
    }
}

/// `None` if `prepare` fails, or the memory limit has no room for the context.
fn new_context(
    runtime: &Runtime,
    prepare: fn(&Context, &mut Machine) -> Outcome<()>,
) -> Option<*const Context> {
    let context = Context::new(runtime)?;
    let is_ready = context.enter(|machine| {
        globals::seed_random(&context, machine)?;
        prepare(&context, machine)?;
        if (1..machine.memory_used()).contains(&runtime.memory_limit.get()) {
            machine.collect()?;
        }
        Ok(true)
    });
    if !is_ready {
        runtime.set_exception(JSValue::UNINITIALIZED);
        context.release();
    }
    is_ready.then_some(Rc::as_ptr(&context))
}

impl Context {
    fn release(&self) {
        let runtime = &*self.runtime;
        self.references.update(|count| count.saturating_sub(1));
        if self.references.get() == 0 {
            runtime.with_machine(|machine| {
                // In QuickJS what C has let go of is finalised by now, so it may go on to free what those finalisers use.
                if self.has_finalizers.get() {
                    runtime.collect(machine);
                }
                if machine.is_idle() && ptr::eq(runtime.current.get(), self) {
                    runtime.current.set(null());
                    machine.release_first_realm();
                }
            });
        }
        self.ledger.release(self.anchor.get());
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewContext(runtime: &Runtime) -> *const Context {
    new_context(runtime, globals::add_all).unwrap_or(null())
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewContextRaw(runtime: &Runtime) -> *const Context {
    new_context(runtime, globals::withhold_all).unwrap_or(null())
}

#[unsafe(no_mangle)]
extern "C" fn JS_DupContext(context: &Context) -> &Context {
    context.references.update(|count| count + 1);
    context.ledger.retain(context.anchor.get());
    context
}

#[unsafe(no_mangle)]
extern "C" fn JS_FreeContext(context: &Context) {
    context.release();
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetRuntime(context: &Context) -> &Runtime {
    &context.runtime
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetContextOpaque(context: &Context) -> Opaque {
    context.opaque.get()
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetContextOpaque(context: &Context, opaque: Opaque) {
    context.opaque.set(opaque);
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetGlobalObject(context: &Context) -> JSValue {
    context.give(context.global)
}
