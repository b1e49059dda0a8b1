//! A lower level of the API, for binding the engine to a language that counts references, such as C.
//!
//! A Rust program should use [`Engine`](crate::Engine) instead. The differences are those that such a binding needs:
//!
//! - A value is a [`Ref`], a plain word that costs nothing to pass. The other language's references are counted in a
//!   [`Ledger`], and those that a [`Contents`] reports are edges, not roots.
//! - A failure is a [`Thrown`], and nothing reads the exception.
//! - Jobs run one at a time, and only when asked.
//! - The binding puts module graphs together itself.
//!
//! Making a [`Machine`] is `unsafe`, because no type keeps a `Ref` from outliving its value. [`Machine::new`] states the rule.

mod buffer;
mod code;
mod contents;
mod ledger;
mod memory;
mod object;
mod promise;
mod realm;
mod value;

pub use super::raw::{Call, PromiseEvent, Thrown};
pub use buffer::{Bytes, Loan, View};
pub use code::{Extension, Request};
pub use contents::{Callable, Contents};
pub use ledger::Ledger;
pub use memory::{Census, OutsideMemory, Tally};
pub use object::Descriptor;
pub use promise::{NextJob, PromiseNotice, Watched};
pub use realm::Visit;
pub use value::{Key, Ref, Sort, Text, Unpacked};

use super::raw::{self, Overrides, State, Termination, Trace, Vm};
use super::{CallSite, Context, Engine, Location};
use crate::module::Origin;
use std::collections::VecDeque;
use std::fmt;
use std::rc::Rc;
use std::sync::atomic::Ordering;

/// The result of an operation. After an `Err`, call [`Machine::take_failure`] or return it to the engine.
pub type Outcome<T> = Result<T, Thrown>;

/// What the binding decides for a [`Machine`].
pub trait Binding {
    /// Asked now and then while a script runs, after [`Machine::poll_binding`]. It must not use the machine.
    fn should_stop(&self) -> bool;

    /// The text of an error's `stack`. `origin` is the place of a syntax error or a failed import.
    fn format_stack(&self, origin: Option<&Location>, calls: &[CallSite]) -> String;

    /// Throws unless scripts of the current realm may use `eval` and `Function`.
    fn check_eval(&self, machine: &mut Machine) -> Outcome<()>;

    /// Does `import(specifier, options)` for the source named `referrer`, and gives the promise.
    fn import(
        &self,
        machine: &mut Machine,
        specifier: Ref,
        options: Ref,
        referrer: &str,
    ) -> Outcome<Ref>;

    /// Whether the memory of each `SharedArrayBuffer` is to come from [`shared_memory`](Self::shared_memory).
    fn lends_shared_memory(&self) -> bool;

    /// This many zeros, if they can be had. It must not use the machine.
    fn shared_memory(&self, bytes: usize) -> Option<Loan>;
}

/// Why an operation failed.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// This was thrown.
    Exception(Ref),
    /// [`Binding::should_stop`] said so.
    Stopped,
    /// The memory limit was passed.
    OutOfMemory,
}

/// A value of the binding's, which stays with its machine.
struct Local<T>(T);

// SAFETY: a `Machine` is not `Send`, and is the only way to reach this.
#[allow(unsafe_code)]
unsafe impl<T> Send for Local<T> {}

/// What an engine keeps for its binding.
#[derive(Default, Trace)]
#[trace(name = "Foreign")]
struct Foreign {
    ledger: ledger::Counted,
    #[trace(plain)]
    binding: Option<Local<Rc<dyn Binding>>>,
    /// The fuel at which the binding is next asked whether to stop.
    next_poll: u64,
    /// The fatal error that is on its way through the frames, as a termination.
    fatal: Option<raw::Value>,
    /// The private name that marks an error as fatal.
    fatal_key: Option<raw::Symbol>,
    #[trace(plain)]
    watched: Watched,
    notices: VecDeque<promise::Notice>,
}

impl State for Foreign {}

/// An engine, as a binding sees it.
#[repr(transparent)]
pub struct Machine(Vm);

impl Machine {
    /// An engine with one realm, which counts its binding's references in `ledger`.
    ///
    /// # Safety
    /// - A [`Ref`] or a [`Key`] is used only with the machine that it came from, and only while its value is alive. A
    ///   value is alive until the next operation that may collect, and beyond that for as long as it is counted, is an
    ///   argument of a call under way, or can be reached from a value that is. The operations that may collect are
    ///   [`safepoint`](Self::safepoint), [`collect`](Self::collect), [`retrying`](Self::retrying), and
    ///   those that may run a script.
    /// - The machine stays in its box, and no other has the same ledger.
    /// - The binding and the contents of objects do not unwind.
    #[allow(unsafe_code)]
    pub unsafe fn new(ledger: Rc<Ledger>, binding: Rc<dyn Binding>) -> Box<Machine> {
        let Engine(mut vm) = Engine::new();
        // The binding's objects change what they refer to without a write barrier.
        vm.stop_slicing();
        vm.limits.overrides = Some(&OVERRIDES);
        let (ledger, binding) = (ledger::Counted(ledger), Some(Local(binding)));
        *vm.state() = Foreign { ledger, binding, ..Foreign::default() };
        // SAFETY: it is a transparent wrapper.
        unsafe { Box::from_raw(Box::into_raw(vm).cast()) }
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn of(vm: &mut Vm) -> &mut Machine {
        // SAFETY: it is a transparent wrapper.
        unsafe { &mut *std::ptr::from_mut(vm).cast() }
    }

    fn binding(&mut self) -> Rc<dyn Binding> {
        self.0.state::<Foreign>().binding.as_ref().expect("a machine has a binding").0.clone()
    }

    /// Throws `exception`. No script can catch one that [is fatal](Ref::is_fatal).
    pub fn throw(&mut self, exception: Ref) -> Thrown {
        if !exception.is_fatal() {
            return self.0.throw(exception.0);
        }
        self.0.state::<Foreign>().fatal = Some(exception.0);
        self.0.terminate(Termination::Cancelled)
    }

    /// Throws a new `TypeError`.
    pub fn type_error(&mut self, message: impl fmt::Display) -> Thrown {
        self.0.type_error(message)
    }

    /// Throws a new `RangeError`.
    pub fn range_error(&mut self, message: impl fmt::Display) -> Thrown {
        self.0.range_error(message)
    }

    /// Throws a new `SyntaxError`.
    pub fn syntax_error(&mut self, message: impl fmt::Display) -> Thrown {
        self.0.syntax_error(message)
    }

    /// Takes the exception, as a script's `catch` does. A failure that no script can catch stays one.
    pub fn catch(&mut self, thrown: Thrown) -> Outcome<Ref> {
        self.0.catch(thrown).map(Ref)
    }

    /// Ends the failure, of whatever kind. The scripts that are waiting for the caller go on, unless it throws again.
    pub fn take_failure(&mut self, thrown: Thrown) -> Failure {
        let caught = self.0.catch(thrown).ok();
        let termination = self.0.absorb_termination();
        match caught.or(self.0.state::<Foreign>().fatal.take()) {
            Some(exception) => Failure::Exception(Ref(exception)),
            None if termination == Some(Termination::Memory) => Failure::OutOfMemory,
            None => Failure::Stopped,
        }
    }

    /// Sets whether [`Binding::should_stop`] is asked. It is then asked once in about 10,000 calls and rounds of loops.
    pub fn poll_binding(&mut self, is_on: bool) {
        self.0.limits.sampler = is_on.then_some(poll);
    }

    /// Runs `work` with native stack to spare. Code that may come back to itself with no script in between goes through
    /// here, so that endless recursion is a `RangeError`.
    pub fn nest<T>(&mut self, work: impl FnOnce(&mut Machine) -> Outcome<T>) -> Outcome<T> {
        self.0.nest(|vm| work(Machine::of(vm))).flatten()
    }

    /// Whether no script or function is running.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.0.depth() == 0
    }

    /// A `WeakRef` keeps its target until the script or job that has used it is over.
    #[inline]
    fn end_turn(&mut self) {
        if !self.0.kept_objects.is_empty() && self.is_idle() {
            self.0.kept_objects.clear();
        }
    }

    /// Bounds recursion, as [`Builder::stack_size`](crate::Builder::stack_size) does. `None` is the default.
    pub fn set_stack_size(&mut self, bytes: Option<usize>) {
        self.0.limits.stack_size = bytes.unwrap_or(raw::Limits::default().stack_size);
    }

    /// Sets whether `Atomics.wait` may block the thread.
    pub fn set_can_block(&mut self, can_block: bool) {
        Context::of(&mut self.0).set_can_block(can_block);
    }

    /// The calls that are under way, the innermost first.
    pub fn calls(&mut self, limit: usize) -> Vec<CallSite> {
        let sites: Vec<_> = self.0.call_sites().take(limit).collect();
        sites.iter().map(|site| CallSite::read(&mut self.0, site)).collect()
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Machine").finish_non_exhaustive()
    }
}

fn poll(vm: &mut Vm) {
    const PERIOD: u64 = 10_000;
    let fuel = vm.fuel_used();
    if vm.depth() > 0 && fuel >= vm.state::<Foreign>().next_poll {
        vm.state::<Foreign>().next_poll = fuel + PERIOD;
        if Machine::of(vm).binding().should_stop() {
            vm.stop.cancel.store(true, Ordering::Relaxed);
        }
    }
}

static OVERRIDES: Overrides = Overrides {
    format_stack: |vm, error, sites| {
        let calls: Vec<_> = sites.iter().map(|site| CallSite::read(vm, site)).collect();
        let origin =
            Origin::of(vm, error).map(|origin| Location::new(origin.source, origin.offset));
        let text = Machine::of(vm).binding().format_stack(origin.as_ref(), &calls);
        vm.check_string_length(text.len())?;
        Ok(vm.string(&text).into())
    },
    check_eval: |vm| Machine::of(vm).binding().check_eval(Machine::of(vm)),
    import: |vm, specifier, options, referrer| {
        let machine = Machine::of(vm);
        Ok(machine.binding().import(machine, Ref(specifier), Ref(options), referrer)?.0)
    },
    shared_memory: buffer::shared_memory,
    note_promise: promise::note,
};
