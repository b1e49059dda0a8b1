//! The interpreter, and the operations of the language that built-ins are written in.
//!
//! Between any two instructions, all live state is in `value_stack[..top]` and `frame_stack`.
//!
//! [`Vm`] is one engine's state. Its methods are divided among five rooms, each of which opens with its job and what it
//! may touch. Start with `interpreter`.

mod code;
mod control;
mod interpreter;
mod realm;
mod runtime;
#[cfg(test)]
mod tests;

pub use crate::compiler::Program;
pub use code::script::{Code, ImportLink, Script};
pub use control::backtrace::{Backtrace, CallSite, DEFAULT_TRACE_LIMIT};
pub use control::limits::Limits;
pub use interpreter::coroutine::{Coroutine, CoroutineKind, Resumption};
pub use interpreter::execute::INSTRUCTION_INTRINSICS;
pub use interpreter::native::{Call, Inline, Native, NativeFn, Role};
pub use realm::Realm;
pub use realm::library::*;
pub use runtime::combinator::{Group, Place};
pub use runtime::convert::Hint;
pub use runtime::create::Wrapper;
pub use runtime::error::{ErrorData, ErrorKind, JsResult, Termination, Thrown};
pub use runtime::internal::{Lazy, OnFailure, Step};
pub use runtime::names::{Names, Symbols};
pub use runtime::promise::{Derived, Job, Promise, PromiseState};

use crate::heap::{Trace, Tracer};
use crate::object::{Object, Space};
use crate::value::{Record, Value};
use code::{cache, encoding, evals};
use control::{limits, recursion};
use interpreter::{fast, stack};
use runtime::{create, promise};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::ops::{Deref, DerefMut};

/// The fields that handlers touch come first, within reach of a short displacement.
#[repr(C)]
pub struct Vm {
    stack: stack::Stack,
    /// The end of the top frame's current instruction. Handlers write it back only on their slow paths.
    pc: encoding::Pc,
    /// Safepoints left until the limits are next checked.
    countdown: i32,
    /// Whether a stop could come, and so is looked for between checks.
    watch: limits::Watch,
    /// The native stack pointer when the driver loop last ran a handler. See `fast::guarded`.
    native_mark: usize,
    pub space: Space,
    handlers: fast::Table,
    pub caches: cache::Caches,
    pub names: Names,
    pub symbols: Symbols,
    strings: create::StringCache,
    outlines: cairn_syntax::Outlines,
    recent_programs: evals::RecentPrograms,
    pub library: &'static Library,
    realms: Vec<Record<Realm>>,
    /// The realm of code that the host starts.
    pub host_realm: usize,
    /// Built-ins whose members have not been made yet.
    shells: FxHashMap<Object, (Record<Realm>, &'static Intrinsic)>,
    /// What is being thrown, or a hole.
    exception: Value,
    termination: Option<Termination>,
    /// The handler that has just returned to the driver loop failed.
    failure: Option<Thrown>,
    /// The failure at hand is a pause.
    is_pausing: bool,
    /// What is left to do for the job whose frames are on the stack.
    job_sequel: Option<promise::Sequel>,
    /// What the last entry frame returned.
    result: Value,
    pub limits: Limits,
    descent: recursion::Descent,
    jobs: VecDeque<Job>,
    /// Runs before each job, to queue those that other threads and the clock have made due.
    pub before_job: Option<fn(&mut Vm) -> JsResult<()>>,
    /// Roots for Rust code that starts a script without waiting as a native does.
    pub held: Vec<Value>,
    /// The targets of `WeakRef`s, until the job queue next runs dry.
    pub kept_objects: Vec<Value>,
    /// Promises that were rejected without a handler, in order. One may have got a handler since.
    pub rejections: Vec<Value>,
    /// What the embedding API keeps. It is at hand without a search, since each call by the host needs it.
    pub host: Box<dyn Trace>,
    states: FxHashMap<TypeId, Box<dyn State>>,
    /// How often a native has called a script on the native stack.
    pub reentries: u64,
    /// Some object other than `Function.prototype` may have a `Symbol.hasInstance`.
    custom_has_instance: bool,
    pub collections: u64,
}

/// What a built-in or the host keeps for a whole engine. It is a root, traced by every collection.
pub trait State: Trace + Any {
    /// Forgets the cells that a major collection has not reached.
    fn prune(&mut self, _tracer: &Tracer) {}

    /// A termination has unwound the stack to `depth` frames, and run no `finally` on the way.
    fn terminated(&mut self, _depth: usize) {}
}

impl Vm {
    pub fn new(library: &'static Library, host: Box<dyn Trace>) -> Box<Vm> {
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
            states: FxHashMap::default(),
            reentries: 0,
            custom_has_instance: false,
            collections: 0,
        });
        vm.new_realm();
        vm
    }

    /// The engine's one `T`, made on first use.
    #[inline]
    pub fn state<T: State + Default>(&mut self) -> &mut T {
        let state = self.states.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        (&mut **state as &mut dyn Any).downcast_mut().expect("it is filed under its type")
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
