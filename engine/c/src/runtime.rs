//! `JSRuntime`: one engine, its settings, and its end.

use crate::atom::{Atoms, LentAtoms, Names};
use crate::class::Classes;
use crate::context::Context;
use crate::import::{self, Loaders};
use crate::malloc::{Allocator, MallocFunctions};
use crate::pointer::{CText, Opaque};
use crate::promise::Promises;
use crate::string::CStrings;
use crate::value::{JS_FreeValueRT, JSValue};
use crate::{buffer, error, usage};
use cairn::foreign::{Binding, Ledger, Loan, Machine, Outcome, Ref, Watched};
use cairn::{CallSite, Location};
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{c_char, c_int};
use std::ptr::{null, null_mut};
use std::rc::{Rc, Weak};

/// A function of C's, and the pointer that it is to be given.
pub type Callback<F> = Cell<(Option<F>, Opaque)>;

type InterruptHandler = extern "C" fn(Option<&Context>, Opaque) -> c_int;
type RandomBytes = extern "C" fn(Opaque, *mut u8, usize) -> c_int;
type RuntimeFinalizer = extern "C" fn(&Runtime, Opaque);

const OPTIONS_VERSION: c_int = 1;
/// A finaliser may give up the last reference to another object, which then takes another collection. This bounds how long
/// a chain of those is followed at once.
const MAX_COLLECTIONS: usize = 32;

mod dump {
    pub const LEAKS: u64 = 0x4000;
    pub const ATOM_LEAKS: u64 = 0x8000;
    pub const MEMORY: u64 = 0x1_0000;
    pub const ABORT: u64 = 0x10_0000;
}

#[repr(C)]
struct Options<'a> {
    version: c_int,
    malloc_functions: Option<&'a MallocFunctions>,
    malloc_opaque: Opaque,
    random_bytes: Option<RandomBytes>,
    random_opaque: Opaque,
}

pub struct Runtime {
    /// The innermost borrow of the machine. It is null while C must not use that, as in a finaliser.
    pub machine: Cell<*mut Machine>,
    /// The context whose realm is the machine's current one, or null. It is null whenever `machine` is.
    pub current: Cell<*const Context>,
    pub ledger: Rc<Ledger>,
    /// It has a count, or is `JS_UNINITIALIZED`.
    pub exception: Cell<JSValue>,
    pub atoms: RefCell<Atoms>,
    pub names: Names,
    pub lent_atoms: LentAtoms,
    pub classes: Classes,
    pub allocator: Allocator,
    pub strings: CStrings,
    pub loaders: Loaders,
    pub promises: Promises,
    pub shared_buffers: Cell<buffer::SharedFunctions>,
    /// `current` may be set back to it at any time, so its address must never be used again.
    pub first_context: OnceCell<Weak<Context>>,
    /// Some object has had a finaliser of C's.
    pub has_finalizers: Cell<bool>,
    pub is_ending: Cell<bool>,
    pub memory_limit: Cell<usize>,
    pub info: Cell<*const c_char>,
    this: Weak<Runtime>,
    interrupt: Callback<InterruptHandler>,
    random_bytes: (Option<RandomBytes>, Opaque),
    seed: Cell<u64>,
    finalizers: RefCell<Vec<(RuntimeFinalizer, Opaque)>>,
    dump_flags: Cell<u64>,
    opaque: Cell<Opaque>,
    libc_opaque: Cell<Opaque>,
}

impl Runtime {
    fn new(options: &Options<'_>) -> Option<Rc<Runtime>> {
        let runtime = Rc::new_cyclic(|this| Runtime {
            machine: Cell::new(null_mut()),
            current: Cell::new(null()),
            ledger: Rc::default(),
            exception: Cell::new(JSValue::UNINITIALIZED),
            atoms: RefCell::default(),
            names: Names::default(),
            lent_atoms: LentAtoms::default(),
            classes: Classes::default(),
            allocator: Allocator::new(options.malloc_functions, options.malloc_opaque),
            strings: CStrings::default(),
            loaders: Loaders::default(),
            promises: Promises::default(),
            shared_buffers: Cell::default(),
            first_context: OnceCell::new(),
            has_finalizers: false.into(),
            is_ending: false.into(),
            memory_limit: 0.into(),
            info: Cell::new(null()),
            this: this.clone(),
            interrupt: Cell::default(),
            random_bytes: (options.random_bytes, options.random_opaque),
            seed: 0.into(),
            finalizers: RefCell::default(),
            dump_flags: 0.into(),
            opaque: Cell::default(),
            libc_opaque: Cell::default(),
        });
        runtime.seed.set(runtime.next_seed()?.unwrap_or(0));
        // SAFETY: C counts the values that it keeps, and Rust holds those that it needs across a collection. The box is
        // opened only by `JS_FreeRuntime`. C does not unwind.
        let mut machine = unsafe { Machine::new(runtime.ledger.clone(), runtime.clone()) };
        machine.set_can_block(false);
        runtime.machine.set(Box::into_raw(machine));
        Some(runtime)
    }

    pub fn share(&self) -> Rc<Runtime> {
        self.this.upgrade().expect("it is alive")
    }

    /// A seed for `Math.random` if the embedder supplies those, or `None` if its function has failed.
    pub fn next_seed(&self) -> Option<Option<u64>> {
        let ((Some(fill), opaque), mut bytes) = (self.random_bytes, [0; 8]) else {
            return Some(None);
        };
        let status = self.without_machine(|| fill(opaque, bytes.as_mut_ptr(), bytes.len()));
        (status == 0).then_some(Some(u64::from_le_bytes(bytes).wrapping_add(self.seed.get())))
    }

    /// Runs `work`, for a function of the interface that has no context. `None` if C must not use the machine now.
    pub fn with_machine<T>(&self, work: impl FnOnce(&mut Machine) -> T) -> Option<T> {
        // SAFETY: C is running, so whoever has borrowed the machine has lent it to this pointer.
        unsafe { self.machine.get().as_mut() }.map(work)
    }

    /// Calls C where the engine is in the middle of something. Whatever it asks that needs the engine then fails.
    #[inline]
    pub fn without_machine<T>(&self, call: impl FnOnce() -> T) -> T {
        let (machine, current) = (self.machine.replace(null_mut()), self.current.replace(null()));
        let result = call();
        self.machine.set(machine);
        self.current.set(current);
        result
    }

    /// Frees all that is unreachable, even if more than the limit is left.
    pub fn collect(&self, machine: &mut Machine) {
        self.lent_atoms.clear(self);
        self.atoms.borrow_mut().drop_idle(&self.ledger);
        for _ in 0..MAX_COLLECTIONS {
            if let Err(thrown) = machine.collect() {
                machine.take_failure(thrown);
            }
            if !self.ledger.has_let_go() {
                return;
            }
        }
    }

    /// Takes over the count of `exception`.
    pub fn set_exception(&self, exception: JSValue) {
        JS_FreeValueRT(self, self.exception.replace(exception));
    }

    /// Has every finaliser run. One whose object another holds without `gc_mark` runs after that one's, as in QuickJS.
    fn free_objects(&self, mut machine: Box<Machine>) {
        self.set_exception(JSValue::UNINITIALIZED);
        self.promises.forget_job(&self.ledger);
        machine.watch_promises(Watched::Nothing);
        while machine.next_notice().is_some() {}
        machine.discard_jobs();
        if self.has_finalizers.get() {
            machine.release_first_realm();
            self.collect(&mut machine);
        }
        self.is_ending.set(true);
    }

    fn report_leaks(&self) {
        self.lent_atoms.clear(self);
        let atoms = self.atoms.borrow().held();
        self.atoms.borrow_mut().release_all(&self.ledger);
        self.names.clear(&self.ledger);
        let leaks = [
            (dump::LEAKS, self.ledger.held(), "values or contexts"),
            (dump::LEAKS, self.strings.outstanding(), "C strings"),
            (dump::ATOM_LEAKS, atoms, "atoms"),
        ];
        let flags = self.dump_flags.get();
        let leaks: Vec<_> = leaks.iter().filter(|leak| flags & leak.0 != 0 && leak.1 > 0).collect();
        for (_, count, what) in &leaks {
            eprintln!("JS_FreeRuntime: {what} that were never freed: {count}");
        }
        if flags & dump::ABORT != 0 && !leaks.is_empty() {
            std::process::abort();
        }
    }
}

impl Binding for Runtime {
    fn should_stop(&self) -> bool {
        let (handler, opaque) = self.interrupt.get();
        // SAFETY: a context that is running is alive.
        let context = unsafe { self.current.get().as_ref() };
        handler.is_some_and(|handler| self.without_machine(|| handler(context, opaque)) != 0)
    }

    fn format_stack(&self, origin: Option<&Location>, calls: &[CallSite]) -> String {
        error::format_stack(origin, calls)
    }

    fn check_eval(&self, machine: &mut Machine) -> Outcome<()> {
        Context::of_realm(self, machine, machine.realm()).check_eval(machine)
    }

    fn import(
        &self,
        machine: &mut Machine,
        specifier: Ref,
        options: Ref,
        referrer: &str,
    ) -> Outcome<Ref> {
        let context = Context::of_realm(self, machine, machine.realm());
        import::start(&context, machine, specifier, options, referrer)
    }

    fn lends_shared_memory(&self) -> bool {
        self.shared_buffers.get().can_allocate()
    }

    fn shared_memory(&self, bytes: usize) -> Option<Loan> {
        buffer::allocate_shared(self, bytes)
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewRuntime() -> *const Runtime {
    JS_NewRuntime2(None, null_mut())
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewRuntime2(
    functions: Option<&MallocFunctions>,
    opaque: Opaque,
) -> *const Runtime {
    JS_NewRuntime3(Some(&Options {
        version: OPTIONS_VERSION,
        malloc_functions: functions,
        malloc_opaque: opaque,
        random_bytes: None,
        random_opaque: null_mut(),
    }))
}

#[unsafe(no_mangle)]
extern "C" fn JS_NewRuntime3(options: Option<&Options<'_>>) -> *const Runtime {
    match options {
        None => JS_NewRuntime(),
        Some(options) if options.version != OPTIONS_VERSION => null(),
        Some(options) => Runtime::new(options).map_or(null(), Rc::into_raw),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JS_FreeRuntime(runtime: *const Runtime) {
    // SAFETY: it came from `JS_NewRuntime3`, and C gives it up.
    let runtime = unsafe { Rc::from_raw(runtime) };
    if runtime.dump_flags.get() & dump::MEMORY != 0 {
        usage::print(&runtime);
    }
    runtime.current.set(null());
    // SAFETY: nothing is running, so this is the pointer that `Runtime::new` has stored.
    runtime.free_objects(unsafe { Box::from_raw(runtime.machine.replace(null_mut())) });
    runtime.classes.free_names(&runtime);
    runtime.report_leaks();
    for (finalizer, opaque) in runtime.finalizers.take().into_iter().rev() {
        finalizer(&runtime, opaque);
    }
}

#[unsafe(no_mangle)]
extern "C" fn JS_AddRuntimeFinalizer(
    runtime: &Runtime,
    finalizer: RuntimeFinalizer,
    opaque: Opaque,
) -> c_int {
    runtime.finalizers.borrow_mut().push((finalizer, opaque));
    0
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetRuntimeInfo(runtime: &Runtime, info: CText<'_>) {
    runtime.info.set(info.as_ptr());
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetRuntimeOpaque(runtime: &Runtime) -> Opaque {
    runtime.opaque.get()
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetRuntimeOpaque(runtime: &Runtime, opaque: Opaque) {
    runtime.opaque.set(opaque);
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetDumpFlags(runtime: &Runtime) -> u64 {
    runtime.dump_flags.get()
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetDumpFlags(runtime: &Runtime, flags: u64) {
    runtime.dump_flags.set(flags);
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetMemoryLimit(runtime: &Runtime, bytes: usize) {
    runtime.with_machine(|machine| {
        runtime.memory_limit.set(bytes);
        machine.set_memory_limit(if bytes == 0 { usize::MAX } else { bytes });
    });
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetMaxStackSize(runtime: &Runtime, bytes: usize) {
    runtime.with_machine(|machine| machine.set_stack_size((bytes > 0).then_some(bytes)));
}

#[unsafe(no_mangle)]
extern "C" fn JS_UpdateStackTop(runtime: &Runtime) {
    runtime.with_machine(Machine::forget_native_stack);
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetCanBlock(runtime: &Runtime, can_block: bool) {
    runtime.with_machine(|machine| machine.set_can_block(can_block));
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetInterruptHandler(
    runtime: &Runtime,
    handler: Option<InterruptHandler>,
    opaque: Opaque,
) {
    runtime.interrupt.set((handler, opaque));
    runtime.with_machine(|machine| machine.poll_binding(handler.is_some()));
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetGCThreshold(runtime: &Runtime) -> usize {
    runtime.with_machine(Machine::collection_threshold).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn JS_SetGCThreshold(runtime: &Runtime, bytes: usize) {
    runtime.with_machine(|machine| machine.set_collection_threshold(bytes));
}

#[unsafe(no_mangle)]
extern "C" fn JS_RunGC(runtime: &Runtime) {
    runtime.with_machine(|machine| runtime.collect(machine));
}

#[unsafe(no_mangle)]
extern "C" fn JS_GetVersion() -> CText<'static> {
    c"0.18.0".into()
}

/// For `js_std_cmd`: where quickjs-libc keeps its state.
#[unsafe(no_mangle)]
extern "C" fn cairn_libc_opaque(runtime: &Runtime) -> *mut Opaque {
    runtime.libc_opaque.as_ptr()
}

/// For `js_std_cmd`: the interrupt handler, or its pointer.
#[unsafe(no_mangle)]
extern "C" fn cairn_interrupt_handler(runtime: &Runtime, wants_opaque: bool) -> usize {
    let (handler, opaque) = runtime.interrupt.get();
    if wants_opaque { opaque as usize } else { handler.map_or(0, |handler| handler as usize) }
}
