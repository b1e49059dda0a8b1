//! One engine's whole state. Each field that refers to cells is a root, by being listed here.

use super::{fast, stack};
use crate::heap::Trace;
use crate::object::{Object, Space};
use crate::value::{Record, Value};
use crate::vm::code::{cache, encoding, evals};
use crate::vm::control::{limits, recursion};
use crate::vm::runtime::{create, promise};
use crate::vm::{
    AnyState, Intrinsic, Job, JsResult, Library, Limits, Names, Realm, Symbols, Termination,
    Thrown, code, state,
};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::ops::{Deref, DerefMut};

/// The fields that handlers touch come first, within reach of a short displacement.
#[derive(Trace)]
#[repr(C)]
pub struct Vm {
    pub(super) stack: stack::Stack,
    /// The end of the top frame's current instruction. Handlers write it back only on their slow paths.
    #[trace(plain)]
    pub(super) pc: encoding::Pc,
    /// Safepoints left until the limits are next checked.
    pub(in crate::vm) countdown: i32,
    /// Whether a stop could come, and so is looked for between checks.
    #[trace(plain)]
    pub(in crate::vm) watch: limits::Watch,
    /// The native stack pointer when the driver loop last ran a handler. See `fast::guarded`.
    pub(super) native_mark: usize,
    pub space: Space,
    #[trace(plain)]
    pub(super) handlers: fast::Table,
    #[trace(cache)]
    pub caches: cache::Caches,
    pub names: Names,
    pub symbols: Symbols,
    pub(in crate::vm) strings: create::StringCache,
    #[trace(plain, cache)]
    pub(in crate::vm) outlines: code::script::OutlineCache,
    #[trace(plain, cache)]
    pub(in crate::vm) recent_programs: evals::RecentPrograms,
    pub library: &'static Library,
    pub(in crate::vm) realms: Vec<Record<Realm>>,
    /// The realm of code that the host starts.
    pub host_realm: usize,
    /// Built-ins whose members have not been made yet.
    pub(in crate::vm) shells: FxHashMap<Object, (Record<Realm>, &'static Intrinsic)>,
    /// What is being thrown, or a hole.
    pub(in crate::vm) exception: Value,
    pub(in crate::vm) termination: Option<Termination>,
    /// The handler that has just returned to the driver loop failed.
    pub(super) failure: Option<Thrown>,
    /// The failure at hand is a pause.
    pub(in crate::vm) is_pausing: bool,
    /// What is left to do for the job whose frames are on the stack.
    pub(in crate::vm) job_sequel: Option<promise::Sequel>,
    /// What the last entry frame returned.
    pub(super) result: Value,
    #[trace(plain)]
    pub limits: Limits,
    #[trace(plain)]
    pub(in crate::vm) descent: recursion::Descent,
    pub(in crate::vm) jobs: VecDeque<Job>,
    /// Runs before each job, to queue those that other threads and the clock have made due.
    #[trace(plain)]
    pub before_job: Option<fn(&mut Vm) -> JsResult<()>>,
    /// Roots for Rust code that starts a script without waiting as a native does.
    pub held: Vec<Value>,
    /// The targets of `WeakRef`s, until the job queue next runs dry.
    pub kept_objects: Vec<Value>,
    /// Promises that were rejected without a handler, in order. One may have got a handler since.
    pub rejections: Vec<Value>,
    /// What the embedding API keeps. It is at hand without a search, since each call by the host needs it.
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
        let mut space = Space::new(RandomState::new().hash_one(0));
        let mut vm = Box::new(Vm {
            stack: stack::Stack::new(),
            pc: encoding::Pc::NONE,
            countdown: 0,
            watch: limits::Watch::OFF,
            native_mark: 0,
            handlers: fast::HANDLERS,
            caches: cache::Caches::new(&mut space),
            names: Names::new(&mut space),
            symbols: Symbols::new(&mut space),
            strings: create::StringCache::new(&mut space),
            space,
            outlines: Default::default(),
            recent_programs: Default::default(),
            library,
            realms: Vec::new(),
            host_realm: 0,
            shells: FxHashMap::default(),
            exception: Value::HOLE,
            termination: None,
            failure: None,
            is_pausing: false,
            job_sequel: None,
            result: Value::UNDEFINED,
            limits: Limits::default(),
            descent: Default::default(),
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

    /// The other rooms may read the stacks and the pc. Only the interpreter writes them.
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
