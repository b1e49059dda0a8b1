//! `Script` and `Code`: a program and each of its functions, as one realm sees them.

use super::encoding::Pc;
use super::link::Linked;
use crate::bytecode::{FunctionId, Name, Position, Unit};
use crate::compiler::{Linkable, Program};
use crate::heap::{Field, Heap, OnceField, Refused, Trace};
use crate::object::{Family, Function, Object, Scope, Shape};
use crate::snapshot::Saved;
use crate::value::{Key, Record, Str, Units, Value};
use crate::vm::interpreter::frame::flag;
use crate::vm::{CoroutineKind, Hosted, JsResult, Realm, Role, Vm};
use cairn_syntax::{FunctionInfo, FunctionKind, Goal, Options, Source, Tables, Workspace};
use std::cell::Cell;
use std::sync::Arc;

/// The bytes that parsing takes at its peak, for each code unit of source.
const PARSE_BYTES_PER_UNIT: usize = 40;

/// What the parser reuses from one source to the next: see `docs/syntax.md`.
#[derive(Default)]
pub(in crate::vm) struct ParserWorkspace(Workspace);

// SAFETY: between two parses it is the only owner of all that it points to.
unsafe impl Send for ParserWorkspace {}

impl Hosted {
    /// Its program, which is parsed on first use in the process, and its function in that program.
    pub fn parse(&self, workspace: &Workspace) -> (&'static Arc<Program>, FunctionId) {
        let program = self
            .program()
            .get_or_init(|| Program::self_hosted(self.name(), self.source(), workspace));
        (program, program.tables().top_level().functions[0])
    }
}

/// A program in one realm.
#[derive(Trace)]
#[trace(name = "Script", outside_bytes = Script::size)]
pub struct Script {
    #[trace(plain)]
    pub program: Arc<Program>,
    pub realm: Record<Realm>,
    /// Its module record, or whatever else the module system keeps with it.
    pub module: Field<Value>,
    /// For eval code and dynamic functions: the code that made it, and the source offset there.
    pub eval_origin: Field<Option<(Record<Code>, u32)>>,
    /// The object of each tagged template that has been evaluated.
    pub(in crate::vm) templates: Box<[Field<Option<Object>>]>,
    #[trace(cache)]
    atoms: Box<[Field<Option<Str>>]>,
    #[trace(cache)]
    codes: Box<[Field<Option<Record<Code>>>]>,
}

impl Script {
    fn size(&self) -> usize {
        self.program.heap_size() + size_of_val(&*self.atoms) * 6 + size_of_val(&*self.codes) * 4
    }

    #[inline]
    pub fn tables(&self) -> &Tables {
        self.program.tables()
    }
}

impl Record<Script> {
    #[inline]
    pub fn atom(self, vm: &mut Vm, name: Name) -> Str {
        let slot = &self.atoms[name.index()];
        slot.get().unwrap_or_else(|| {
            let atom = vm.intern(Units::from(&self.tables()[name]));
            slot.set(vm, Some(atom));
            atom
        })
    }

    #[inline]
    pub fn key(self, vm: &mut Vm, name: Name) -> Key {
        Key::from_atom(self.atom(vm, name))
    }

    pub fn code(self, heap: &mut Heap, function: FunctionId) -> Record<Code> {
        let slot = &self.codes[function.index()];
        slot.get().unwrap_or_else(|| {
            let code = Code::new(heap, self.realm, Some(&self.tables()[function]), None);
            code.origin.fill(heap, Origin { script: self, function });
            slot.set(heap, Some(code));
            code
        })
    }
}

/// The exported variable that an import, or a property of a module namespace, stands for.
#[derive(Trace, Saved)]
#[trace(name = "ImportLink")]
pub struct ImportLink {
    pub scope: Scope,
    pub slot: u32,
}

#[derive(Clone, Copy, Trace)]
struct Origin {
    script: Record<Script>,
    #[trace(plain)]
    function: FunctionId,
}

/// A field that handlers trust without checking. Any room may read it, but only this one may set it.
#[derive(Trace)]
pub(in crate::vm) struct SetByLinker<T: Send>(Cell<T>);

impl<T: Copy + Send> SetByLinker<T> {
    #[inline(always)]
    pub fn get(&self) -> T {
        self.0.get()
    }

    pub(super) fn set(&self, value: T) {
        self.0.set(value);
    }
}

impl<T: Send> From<T> for SetByLinker<T> {
    fn from(value: T) -> SetByLinker<T> {
        SetByLinker(Cell::new(value))
    }
}

/// One function of a script, shared by all its closures. It is made old at once, so that no minor collection frees its
/// instructions while the caches list them.
#[derive(Trace)]
#[repr(C)]
#[trace(name = "Code")]
pub struct Code {
    /// Where a call starts. Until the function is linked, this and the two sizes describe a stub that links it.
    pub(in crate::vm) entry: SetByLinker<Pc>,
    pub(in crate::vm) frame_size: SetByLinker<u32>,
    pub(in crate::vm) parameter_count: SetByLinker<u32>,
    pub(in crate::vm) frame_flags: u8,
    pub is_constructor: bool,
    pub(in crate::vm) is_class: bool,
    pub(in crate::vm) is_derived: bool,
    /// The register that holds its `Coroutine`. This and the next field mean nothing unless it is a generator or async.
    pub(in crate::vm) coroutine: SetByLinker<crate::bytecode::Reg>,
    pub(in crate::vm) coroutine_kind: Cell<CoroutineKind>,
    pub(in crate::vm) construct_entry: SetByLinker<Pc>,
    /// Where a `new` starts if its handler has already made `this`. `NONE` if the function has to do that itself.
    pub(in crate::vm) entry_with_this: SetByLinker<Pc>,
    pub realm: Record<Realm>,
    /// Its script and function. Empty for a self-hosted function until its first call, when it is parsed.
    origin: OnceField<Origin>,
    hosted: Option<&'static Hosted>,
    /// The name, length and role of a self-hosted function that scripts see as a built-in. One without is a helper, and
    /// traces hide it.
    pub public: Cell<Option<(&'static str, u8, Role)>>,
    #[trace(cache)]
    pub(in crate::vm) linked: OnceField<Box<Linked>>,
}

impl Code {
    fn new(
        heap: &mut Heap,
        realm: Record<Realm>,
        info: Option<&FunctionInfo>,
        hosted: Option<&'static Hosted>,
    ) -> Record<Code> {
        // The handlers make objects with these shapes, and check nothing.
        assert!([realm.array_shape, realm.function_shape].into_iter().all(Shape::is_root));
        assert!(realm.result_shape.len() == 2 && !realm.result_shape.is_dictionary());
        let kind = info.filter(|info| !info.is_async && !info.is_generator).map(|info| info.kind);
        let is_derived = kind == Some(FunctionKind::DerivedConstructor);
        let is_class = is_derived || kind == Some(FunctionKind::BaseConstructor);
        let code = Code {
            entry: Pc::link_stub().into(),
            frame_size: 2.into(),
            parameter_count: 0.into(),
            frame_flags: if info.is_none_or(|info| info.strict) { flag::STRICT } else { 0 },
            is_constructor: is_class || kind == Some(FunctionKind::Normal),
            is_class,
            is_derived,
            entry_with_this: Pc::NONE.into(),
            coroutine: crate::bytecode::Reg::CALLEE.into(),
            coroutine_kind: CoroutineKind::AsyncFunction.into(),
            construct_entry: Pc::link_stub().into(),
            realm,
            origin: OnceField::default(),
            hosted,
            public: None.into(),
            linked: OnceField::default(),
        };
        let code = Record::new(heap, code);
        heap.promote(code.cell());
        code
    }

    pub(in crate::vm) fn hosted_name(&self) -> Option<&'static str> {
        self.hosted.map(|hosted| hosted.name())
    }

    /// Self-hosted, or inside a self-hosted function.
    pub fn is_hosted(&self) -> bool {
        self.script().is_none_or(|script| script.program.is_self_hosted())
    }

    pub fn is_strict(&self) -> bool {
        self.frame_flags & flag::STRICT != 0
    }

    /// Its script and function, unless it is self-hosted and has yet to be parsed.
    pub(super) fn known_origin(&self) -> Option<(Record<Script>, FunctionId)> {
        self.origin.get().map(|origin| (origin.script, origin.function))
    }

    #[inline]
    pub fn script(&self) -> Option<Record<Script>> {
        self.origin.get().map(|origin| origin.script)
    }

    #[inline]
    pub fn tables(&self) -> Option<&Tables> {
        self.origin.get().map(|origin| origin.script.tables())
    }

    #[inline]
    pub fn info(&self) -> Option<&FunctionInfo> {
        self.origin.get().map(|origin| &origin.script.tables()[origin.function])
    }

    /// The initial value of its `name` property.
    pub fn name(&self, vm: &mut Vm) -> Str {
        match (self.public.get(), self.origin.get()) {
            (Some((name, ..)), _) => vm.string(name),
            (_, Some(&Origin { script, function })) => {
                script.atom(vm, script.tables()[function].name)
            }
            _ => vm.empty_string(),
        }
    }

    pub(in crate::vm) fn length(&self) -> u32 {
        self.public
            .get()
            .map_or_else(|| self.info().map_or(0, |info| info.length), |public| public.1.into())
    }

    /// Its portable code, which may have to be compiled again. It must have been linked.
    pub fn unit(&self) -> &Unit {
        let Origin { script, function } = self.origin.get().expect("it is linked");
        script.program.unit(*function).expect("it is linked")
    }

    /// Like [`Self::unit`], but always at hand, and so perhaps [lean](Unit::make_lean).
    pub fn lean_unit(&self) -> &Unit {
        let Origin { script, function } = self.origin.get().expect("it is linked");
        script.program.lean_unit(*function).expect("it is linked")
    }

    /// The position of the instruction that ends at `pc`.
    pub(in crate::vm) fn position(&self, pc: Pc) -> Option<Position> {
        let (index, positions) =
            (self.linked.get()?.instruction_before(pc)?, &self.lean_unit().positions);
        positions[..positions.partition_point(|position| position.instruction <= index)]
            .last()
            .copied()
    }

    /// The source offset of the instruction that ends at `pc`, or else of the function.
    pub(in crate::vm) fn source_offset(&self, pc: Pc) -> u32 {
        self.position(pc).map_or_else(
            || self.info().map_or(0, |info| info.range.start),
            |position| position.offset,
        )
    }
}

impl Record<Code> {
    /// Its script and function. The first time, this parses a self-hosted function.
    pub(in crate::vm) fn origin(self, vm: &mut Vm) -> (Record<Script>, FunctionId) {
        if let (None, Some(hosted)) = (self.origin.get(), self.hosted) {
            let (program, function) = hosted.parse(&vm.workspace.0);
            let script = vm.new_script_in(self.realm, program.clone(), None);
            self.origin.fill(vm, Origin { script, function });
        }
        self.known_origin().expect("code has a source")
    }
}

impl Function {
    /// A new closure of a self-hosted function.
    pub(in crate::vm) fn hosted(
        heap: &mut Heap,
        realm: Record<Realm>,
        hosted: &'static Hosted,
    ) -> Function {
        let code = Code::new(heap, realm, None, Some(hosted));
        // SAFETY: it is the record of a top-level function, which needs no scope.
        unsafe { Function::new(heap, realm.function_shape, code.cell(), None) }
    }

    #[inline(always)]
    pub fn code(self) -> Record<Code> {
        // SAFETY: every function is made with a record of code.
        unsafe { Record::from_cell(self.code_cell) }
    }
}

impl Vm {
    pub(in crate::vm) fn charge_parsing(&mut self, length: usize) -> JsResult<()> {
        self.heap.reserve(length.saturating_mul(PARSE_BYTES_PER_UNIT))?;
        self.work(length * 16)
    }

    /// Parses within the limits. The inner error is the source's fault.
    pub fn try_parse(
        &mut self,
        source: Arc<Source>,
        goal: Goal,
        strict: bool,
    ) -> JsResult<Result<Arc<Program>, cairn_syntax::Error>> {
        self.charge_parsing(source.text.len())?;
        let interrupt = || self.heap.stop.is_due();
        // The workspace is not counted toward a memory limit, so an engine with one does without.
        let workspace = (self.heap.limit() == usize::MAX).then_some(&self.workspace.0);
        let (debuggable, keeps_unused) =
            (self.limits.parses_for_debugger, self.limits.keeps_unused_variables);
        let memory = Some(self.heap.limit().saturating_sub(self.heap.used_bytes()));
        let options = Options {
            goal,
            strict,
            debuggable,
            keeps_unused,
            interrupt: Some(&interrupt),
            memory,
            workspace,
        };
        let parsed = Program::parse(source, options);
        self.check_stop()?;
        match parsed {
            Err(error) if error.kind == cairn_syntax::ErrorKind::OutOfMemory => Err(Refused.into()),
            parsed => Ok(parsed),
        }
    }

    /// Parses, or throws a SyntaxError.
    pub fn parse(&mut self, source: Arc<Source>, goal: Goal) -> JsResult<Arc<Program>> {
        self.try_parse(source, goal, false)?.map_err(|error| self.syntax_error(error.message))
    }

    /// Compiles a function within the limits. This may collect, so `script` must be reachable from a frame.
    pub(in crate::vm) fn compile<'a>(
        &mut self,
        script: &'a Script,
        function: FunctionId,
    ) -> JsResult<Linkable<'a>> {
        let attempt = |heap: &Heap| {
            let permit = |bytes| heap.used_bytes() + bytes <= heap.limit() && !heap.stop.is_due();
            script.program.linkable(function, &permit)
        };
        let mut outcome = attempt(self);
        if outcome.is_err() {
            self.check_stop()?;
            self.collect_garbage(&[])?;
            outcome = attempt(self);
        }
        outcome?.map_err(|message| self.range_error(message))
    }

    pub fn new_script(&mut self, program: Arc<Program>) -> Record<Script> {
        self.new_script_in(self.realm(), program, None)
    }

    pub fn new_script_in(
        &mut self,
        realm: Record<Realm>,
        program: Arc<Program>,
        eval_origin: Option<(Record<Code>, u32)>,
    ) -> Record<Script> {
        let atoms = (0..program.tables().names().len()).map(|_| None.into()).collect();
        let codes = (0..program.tables().functions().len()).map(|_| None.into()).collect();
        let templates = program.tables().templates().iter().map(|_| None.into()).collect();
        let (module, eval_origin) = (Value::UNDEFINED.into(), eval_origin.into());
        Record::new(self, Script { program, realm, module, eval_origin, templates, atoms, codes })
    }

    pub(in crate::vm) fn closure_shape(&mut self, code: Record<Code>) -> Shape {
        let library = self.library;
        let prototype = match code.info().map(|info| (info.is_async, info.is_generator)) {
            Some((true, true)) => library.async_generator_function_prototype,
            Some((true, false)) => library.async_function_prototype,
            Some((false, true)) => library.generator_function_prototype,
            _ => return code.realm.function_shape,
        };
        let prototype = self.intrinsic_in(code.realm, prototype);
        Shape::root(self, Some(prototype), Family::LazyFunction)
    }

    pub fn new_closure(
        &mut self,
        script: Record<Script>,
        function: FunctionId,
        scope: Option<Scope>,
    ) -> Function {
        let code = script.code(self, function);
        let shape = self.closure_shape(code);
        // SAFETY: it is a record of code. That `scope` has the slots which the code expects is the one thing that is
        // taken on trust from the compiler's records, as the bytecode itself is.
        unsafe { Function::new(self, shape, code.cell(), scope) }
    }

    /// A function for the top-level code of a script or an indirect eval. Call it with the global object as its
    /// receiver.
    pub fn top_level_function(&mut self, script: Record<Script>) -> Function {
        self.new_closure(script, script.tables().root(), None)
    }
}
