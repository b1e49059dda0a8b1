//! From the resolved syntax tree to register bytecode, one function at a time and in one pass.
//!
//! Variables and temporaries take registers in stack order, so a call's window is always the topmost. An expression
//! compiled into a variable's register writes it only as its last step; a temporary may be written at any time.
//!
//! # Self-hosted code
//!
//! Every free name but `undefined`, `NaN`, `Infinity` and `$hole` is a [`Constant::Builtin`]. A function takes `new`
//! only if it mentions `new.target`, and makes no tail calls. A sole spread argument must be a *list*: a dense array
//! that no script has seen. These forms compile to instructions:
//!
//! - `$call(f, receiver, …)`, `$apply(f, receiver, list)` and `$construct(f, newTarget, list)`;
//! - `$isObject(v)`, `$isCallable(v)`, `$toString(v)`, `$toNumeric(v)`, `$toPropertyKey(v)` and `$toObject(v)`;
//! - `$define(object, key, value)`, which is CreateDataPropertyOrThrow, and `$append(list, value)`;
//! - `$step(iterator, next)`, which is IteratorStepValue and gives `$hole` at the end. `next` must be callable;
//! - `$argumentCount()`, in a function that is neither a generator nor async.
//!
//! # Intrinsics
//!
//! Rare operations are calls to the self-hosted helpers in `builtins/language`, or to these Rust intrinsics. A `key`
//! is a string, a symbol or any number. A `kind` is 0 for a method, 1 for a getter and 2 for a setter.
//!
//! - `$makeClass(constructor)` or `$makeClass(constructor, parent, parentPrototype)` returns a new prototype object,
//!   which inherits from `parentPrototype`, or from `Object.prototype` in the short form. It throws a TypeError unless
//!   `parentPrototype` is an object or `null`. It gives `constructor` a read-only, permanent, hidden `prototype`, and
//!   the prototype a writable, configurable, hidden `constructor`. Unless `parent` is `null`, `constructor` inherits
//!   from it.
//! - `$defineMethod(object, key, function, kind, enumerable)` is DefinePropertyOrThrow of a configurable property: a
//!   writable one, or one half of an accessor. It names nothing.
//! - `$setFunctionName(function, key, kind)` is SetFunctionName on a new closure.
//! - `$setLiteralPrototype(object, value)` sets a new object's prototype, if `value` is an object or `null`.
//! - `$newBareObject()` returns an ordinary object without a prototype.
//! - `$copyDataProperties(target, source, excluded)` is CopyDataProperties. `excluded` is absent, or a list of keys.
//! - `$symbolAsyncIterator`, `$symbolUnscopables`, `$symbolDispose` and `$symbolAsyncDispose` are the symbols.
//!
//! The helpers also use `TypeError`, `SuppressedError` and these:
//!
//! - `$coroutineData(value)` reads an async generator's one spare slot, which starts as `undefined`. For any other
//!   value it returns `$hole`. `$setCoroutineData(generator, data)` writes the slot.
//! - `$resume(generator, how, value)` runs an async generator from its `Start` or `Suspend` until it next suspends,
//!   awaits or returns. The result is ignored. The body catches all that it throws, and settles its own requests.
//! - `$newPromise()` returns a pending promise. `$resolvePromise(promise, value)` does what its resolve function
//!   would, and `$rejectPromise(promise, reason)` what its reject function would; each promise gets one such call.
//! - `$promiseResolve(value)` is PromiseResolve with the realm's `Promise`. It always gives a promise, or throws.
//! - `$performThen(promise, onFulfilled, onRejected, derived)` is PerformPromiseThen. `onRejected` may be `undefined`.
//!   `derived` is absent, or a promise from `$newPromise` to settle with the handler's outcome.
//! - `$iteratorResult(value, done)` is CreateIteratorResultObject.
//!
//! `asyncGeneratorNext`, `asyncGeneratorThrow` and `asyncGeneratorReturn` are the methods of %AsyncGeneratorPrototype%.
#![forbid(unsafe_code)]

mod assignment;
mod call;
mod class;
mod condition;
mod constant;
mod control;
mod coroutine;
mod emit;
mod expression;
mod function;
mod layout;
mod literal;
mod loops;
mod operator;
mod pattern;
mod program;
mod reference;
mod registers;
mod scope;
mod scratch;
mod special_form;
mod statement;
mod subject;
#[cfg(test)]
mod tests;
mod unset;

pub use program::{Linkable, Program, StoredUnits};

use crate::bytecode::Instr::{self, *};
use crate::bytecode::{
    Constant, Fault, Label, Reg, Requirement, Store, Subject, Test, UnaryOp, Unit,
};
use cairn_syntax::{UnaryOp as Prefix, *};
use rustc_hash::FxHashMap;
use scratch::Scratch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum CompileError {
    /// The function is past a limit of the bytecode.
    Limit(&'static str),
    Refused,
}

/// Is asked every so often whether compiling may go on, and take this many bytes at its peak.
pub type Permit<'a> = &'a dyn Fn(usize) -> bool;

/// Compiles `function` without the functions inside it. In `self_hosted` code, free names are built-ins.
fn compile(
    tree: &Tree,
    function: FunctionId,
    self_hosted: bool,
    permit: Permit<'_>,
) -> Result<Unit, CompileError> {
    let (mut scratch, mut unit) = (Scratch::take(), Unit::default());
    let mut compiler = Compiler::new(tree, function, self_hosted, permit, &mut scratch, &mut unit);
    compiler.function();
    if let Some(error) = compiler.error {
        return Err(error);
    }
    drop(compiler);
    layout::lay_out(&mut scratch.code, &mut scratch.layout, &mut unit, permit)?;
    scratch.put_back();
    Ok(unit)
}

/// Instructions or nodes between two questions to the permit.
const POLL_PERIOD: usize = 4096;
const BYTES_PER_INSTRUCTION: usize = 144;
/// The native stack that one level of the tree takes.
const BYTES_PER_LEVEL: usize = 512;

/// Comes before step `index` of a pass, by when compiling needs `bytes`.
#[inline]
fn poll(permit: Permit<'_>, index: usize, bytes: usize) -> Result<(), CompileError> {
    let may_go_on = index % POLL_PERIOD != POLL_PERIOD - 1 || permit(bytes);
    if may_go_on { Ok(()) } else { Err(CompileError::Refused) }
}

struct Compiler<'t> {
    tree: &'t Tree,
    function: &'t FunctionInfo,
    definition: &'t Definition,
    self_hosted: bool,
    permit: Permit<'t>,
    unit: &'t mut Unit,
    code: &'t mut emit::Code,
    /// The first limit passed. No further node is compiled, and the result is dropped.
    error: Option<CompileError>,
    /// How many have been entered. A long chain enters all of its own before it emits anything.
    nodes: usize,
    depth: usize,

    /// The registers in use, each with the variable that it holds, if it is no temporary.
    owners: &'t mut Vec<Option<BindingId>>,
    /// Where the uncaptured variables are, and the copies of captured ones that never change.
    homes: &'t mut FxHashMap<BindingId, scope::Place>,
    /// The registers of the heap scopes that this function makes.
    heap_scopes: &'t mut FxHashMap<ScopeId, Reg>,
    scope: ScopeId,
    /// The innermost heap scope.
    heap: Reg,
    unset: &'t mut unset::UnsetVariables,

    controls: Vec<control::Control>,
    /// Takes the completion value of a script or of eval code.
    completion: Option<Reg>,
    /// The resources of the innermost scope with `using` declarations.
    disposal: Option<Reg>,
    /// Where the innermost optional chain goes when it is cut short.
    chain_exit: Option<Label>,
    /// The call whose value the function returns.
    tail_call: Option<ExprId>,
    /// An `arguments` that gets no object unless some odd use needs one.
    lazy_arguments: Option<(BindingId, Reg)>,
    reads_extra_arguments: bool,
    /// `super()` has returned on every path to here.
    this_is_bound: bool,
}

impl<'t> Compiler<'t> {
    fn new(
        tree: &'t Tree,
        id: FunctionId,
        self_hosted: bool,
        permit: Permit<'t>,
        Scratch { code, owners, homes, heap_scopes, unset, .. }: &'t mut Scratch,
        unit: &'t mut Unit,
    ) -> Compiler<'t> {
        let function = &tree[id];
        Compiler {
            tree,
            function,
            definition: &tree[id.definition()],
            self_hosted,
            permit,
            unit,
            code,
            error: None,
            nodes: 0,
            depth: 0,
            owners,
            homes,
            heap_scopes,
            scope: function.scope,
            heap: Reg::CALLEE,
            unset,
            controls: Vec::new(),
            completion: None,
            disposal: None,
            chain_exit: None,
            tail_call: None,
            lazy_arguments: None,
            reads_extra_arguments: false,
            this_is_bound: false,
        }
    }

    #[inline]
    fn poll(&mut self, index: usize) {
        let bytes = self.code.clock as usize * BYTES_PER_INSTRUCTION
            + self.depth * BYTES_PER_LEVEL
            + 2 * self.unit.subjects.bytes();
        if let Err(refusal) = poll(self.permit, index, bytes) {
            self.error.get_or_insert(refusal);
        }
    }

    fn pass_limit(&mut self, message: &'static str) {
        self.error.get_or_insert(CompileError::Limit(message));
    }

    /// A class is strict even inside a sloppy function.
    fn is_strict(&self) -> bool {
        self.function.strict || self.tree[self.scope].strict
    }

    /// Compiles a child node: makes sure of the native stack, and frees the temporaries that it takes.
    #[inline(always)]
    fn nested(&mut self, compile: impl FnOnce(&mut Self)) {
        let mut compile = Some(compile);
        self.descend(&mut |this| compile.take().expect("it is called once")(this));
    }

    /// Is not generic, so that there is one copy of it and of each closure, rather than several for every use.
    #[inline(never)]
    fn descend(&mut self, compile: &mut dyn FnMut(&mut Self)) {
        self.nodes += 1;
        self.poll(self.nodes);
        if cfg!(target_family = "wasm") && self.depth == MAX_WASM_DEPTH {
            self.pass_limit(
                "The function nests too deeply, or has too long a chain, for WebAssembly",
            );
        }
        if self.error.is_some() {
            return;
        }
        let mark = self.mark();
        self.depth += 1;
        with_stack(|| compile(self));
        self.depth -= 1;
        self.release(mark);
    }
}

/// WebAssembly cannot extend the stack that its calls are on.
const MAX_WASM_DEPTH: usize = 1000;

fn with_stack<T>(recurse: impl FnOnce() -> T) -> T {
    const RED_ZONE: usize = 64 << 10;
    const SEGMENT: usize = 1 << 20;
    stacker::maybe_grow(RED_ZONE, SEGMENT, recurse)
}
