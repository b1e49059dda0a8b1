//! The `Vm` struct: one engine's whole state. Its `Trace` is derived, so every field that refers to cells is a root.

use super::{fast, stack};
use crate::heap::Trace;
use crate::object::Space;
use crate::system::random_seed;
use crate::value::Value;
use crate::vm::code::{cache, encoding, evals};
use crate::vm::control::{limits, recursion, tidy};
use crate::vm::runtime::{create, promise};
use crate::vm::{
    AnyState, Interruption, Job, JsResult, Library, Limits, Names, Symbols, Termination, Thrown,
    code, realm, state,
};
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

/// One engine. The fields that handlers use come first, where the shortest machine instructions can address them.
#[derive(Trace)]
#[repr(C)]
pub struct Vm {
    pub(super) stack: stack::Stack,
    /// The end of the top frame's current instruction. Handlers keep it in a machine register, and store it here only
    /// when they return to the driver loop or call slower code.
    #[trace(plain)]
    pub(super) pc: encoding::Pc,
    /// Safepoints left until the limits are next checked.
    pub(in crate::vm) countdown: i32,
    /// Whether a deadline or a cancel is possible, so that the engine must look for one between checks too.
    #[trace(plain)]
    pub(in crate::vm) watch: limits::Watch,
    /// The native stack pointer when the driver loop last called a handler, to measure how far the native stack has
    /// grown since. See `fast::guarded`.
    pub(super) native_mark: usize,
    pub space: Space,
    #[trace(plain)]
    pub(super) handlers: fast::Table,
    #[cfg(switched)]
    pub(super) has_left_switch: bool,
    #[trace(cache)]
    pub caches: cache::Caches,
    pub names: Names,
    pub symbols: Symbols,
    pub(in crate::vm) strings: create::StringCache,
    #[trace(plain, cache)]
    pub(in crate::vm) workspace: code::script::ParserWorkspace,
    #[trace(plain, cache)]
    pub(in crate::vm) recent_programs: evals::RecentPrograms,
    #[trace(plain, cache)]
    pub(in crate::vm) recent_trees: evals::RecentTrees,
    pub library: &'static Library,
    pub(in crate::vm) realms: realm::Realms,
    /// The exception being thrown, or a hole if there is none.
    pub(in crate::vm) exception: Value,
    pub(in crate::vm) termination: Option<Termination>,
    pub(in crate::vm) interruption: Interruption,
    /// Set by a handler that returns to the driver loop with an error. Handlers have no return value of their own.
    pub(super) failure: Option<Thrown>,
    /// The `Err` being propagated is no error but a pause, which leaves the frames in place.
    pub(in crate::vm) is_pausing: bool,
    /// The *sequel* of the running job: what to do with the outcome of its call. It is kept here, not on the native
    /// stack, so that the job can be paused.
    pub(in crate::vm) job_sequel: Option<promise::Sequel>,
    /// The result of the last frame that returned in `Mode::Entry`, until the driver loop takes it.
    pub(super) result: Value,
    #[trace(plain)]
    pub limits: Limits,
    #[trace(plain)]
    pub(in crate::vm) descent: recursion::Descent,
    #[trace(plain)]
    pub(in crate::vm) tidying: tidy::Tidying,
    pub(in crate::vm) jobs: VecDeque<Job>,
    /// Runs before each job, to queue those that other threads and the clock have made due.
    #[trace(plain)]
    pub before_job: Option<fn(&mut Vm) -> JsResult<()>>,
    /// Extra roots, for Rust code that holds values while it runs a script by `call_from_host`. Unlike `call`, that
    /// does not keep existing cells alive.
    pub held: Vec<Value>,
    /// The targets of `WeakRef`s that have been made or read. They are kept alive until the job queue is next empty.
    pub kept_objects: Vec<Value>,
    /// Promises that were rejected without a handler, in order. One may have got a handler since.
    pub rejections: Vec<Value>,
    /// The embedding API's own state. It is not among the `states`, since every call by the host would have to look it
    /// up.
    pub(crate) host: Box<dyn AnyState>,
    pub(in crate::vm) states: state::States,
    /// How often a native has called a script on the native stack.
    pub reentries: u64,
    /// Some object other than `Function.prototype` may have a `Symbol.hasInstance`.
    pub(in crate::vm) custom_has_instance: bool,
    pub collections: u64,
}

impl Vm {
    pub fn new(library: &'static Library, host: Box<dyn AnyState>) -> Box<Vm> {
        let mut space = Space::new(random_seed());
        let mut vm = Vm::into_box(Vm {
            stack: stack::Stack::new(),
            pc: encoding::Pc::NONE,
            countdown: 0,
            watch: limits::Watch::OFF,
            native_mark: 0,
            handlers: fast::Table::new(),
            #[cfg(switched)]
            has_left_switch: false,
            caches: cache::Caches::new(&mut space),
            names: Names::new(&mut space),
            symbols: Symbols::new(&mut space),
            strings: create::StringCache::new(&mut space),
            space,
            workspace: Default::default(),
            recent_programs: Default::default(),
            recent_trees: Default::default(),
            library,
            realms: Default::default(),
            exception: Value::HOLE,
            termination: None,
            interruption: Interruption::default(),
            failure: None,
            is_pausing: false,
            job_sequel: None,
            result: Value::UNDEFINED,
            limits: Limits::default(),
            descent: Default::default(),
            tidying: Default::default(),
            jobs: VecDeque::new(),
            before_job: None,
            held: Vec::new(),
            kept_objects: Vec::new(),
            rejections: Vec::new(),
            host,
            states: Default::default(),
            reentries: 0,
            custom_has_instance: false,
            collections: 0,
        });
        vm.new_realm();
        vm
    }

    /// Read access to the stacks for the other rooms, as [`Self::pc`] is for the pc. Only the interpreter writes them.
    #[inline(always)]
    pub(in crate::vm) fn stack(&self) -> &stack::Stack {
        &self.stack
    }

    #[inline(always)]
    pub(in crate::vm) fn pc(&self) -> encoding::Pc {
        self.pc
    }
}

impl Deref for Vm {
    type Target = Space;

    #[inline(always)]
    fn deref(&self) -> &Space {
        &self.space
    }
}

impl DerefMut for Vm {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Space {
        &mut self.space
    }
}
