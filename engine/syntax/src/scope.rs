//! Scopes, bindings and references, as the resolver leaves them.
//!
//! At run time there is one heap scope for each entered scope whose `slots` is not 0, linked to the next such scope
//! outward. A closure keeps the heap scope that was current when it was made.

use crate::arena::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// To enter a scope: make its heap scope if it has slots, start each binding as [`BindingKind`] says, and make the
/// hoisted functions.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    /// `None` when only the global scope is further out.
    pub parent: Option<ScopeId>,
    /// `None` for the scopes around a direct eval, which belong to another program's code.
    pub function: Option<FunctionId>,
    pub strict: bool,
    pub bindings: List<BindingId>,
    /// The size of its heap scope. With 0, none is made.
    pub slots: u32,
    /// How many heap scopes the chain has here, this one's included. A binding is as many links outward as the
    /// difference between the current scope's `heap_depth` and its own scope's.
    pub heap_depth: u32,
    /// In source order. Of several for one binding, the last wins.
    pub functions: List<HoistedFunction>,
    /// Its [`WithObject`](BindingKind::WithObject) or [`EvalVars`](BindingKind::EvalVars) binding.
    pub object: Option<BindingId>,
    /// Set if the scope directly has `using` declarations, whose values are disposed of on leaving it.
    pub disposal: Option<Disposal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    /// Holds at most `this`: a script's declarations are global.
    Script,
    /// All its bindings are captured.
    Module,
    /// Holds the eval code's lexical declarations and, if strict, its variables.
    Eval,
    /// The parameters and the top level of the body together.
    Function,
    /// Parameters that contain expressions.
    Parameters,
    /// The top level of the body, inside `Parameters`.
    Body,
    StaticBlock,
    /// A block, or the head of a loop other than `for (let …;;)`.
    Block,
    /// The head of `for (let …;;)`. Its heap scope is replaced by a copy after `init` and before each `update`.
    PerIteration,
    Switch,
    Catch,
    With,
    Class,
    ObjectLiteral,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Disposal {
    Sync,
    /// At least one declaration is an `await using`.
    Async,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HoistedFunction {
    pub function: FunctionId,
    /// In the same scope, except that sloppy eval code may redeclare an outer variable.
    pub binding: BindingId,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Binding {
    /// A synthetic binding's name is no identifier: `this`, `new.target`, `#x`, `<home>`.
    pub name: Name,
    pub kind: BindingKind,
    pub scope: ScopeId,
    pub storage: Storage,
    /// Something may store to it besides its initialisation. A `var` with an initialiser counts.
    pub reassigned: bool,
    /// Something may test it for being uninitialised, so it must be marked so each time its scope is entered.
    pub checked: bool,
}

impl Binding {
    /// Whether a lookup searches the object of `scope`, on the same chain, before it finds this binding.
    pub(crate) fn is_behind(self, scope: ScopeId) -> bool {
        // Along a chain, ids fall outward. Variables from an eval shadow a function expression's own name.
        self.kind.is_variable()
            && (scope > self.scope
                || (scope == self.scope && self.kind == BindingKind::FunctionName))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    /// Only its own function uses it, so it can live in a register.
    Local,
    /// Captured: it lives in this slot of its scope's heap scope.
    Slot(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BindingKind {
    /// Starts as `undefined`.
    Var,
    /// Set by a [`HoistedFunction`].
    Function,
    Let,
    Const,
    /// A class declaration's outer, mutable binding.
    Class,
    /// Immutable. Also `await using`.
    Using,
    Parameter,
    /// `simple` unless the parameter is a pattern.
    Catch {
        simple: bool,
    },
    /// Immutable, and always checked. What its slot holds is up to the module linker.
    Import,
    /// A function expression's own name, present if used; starts as the callee. Assigning to it throws in strict code
    /// and does nothing in sloppy code.
    FunctionName,
    /// A class's inner, immutable binding.
    ClassName,
    /// Starts as the `arguments` object. Mutable.
    Arguments,

    /// Starts as the receiver, or uninitialised in a derived constructor (where it is always `checked`).
    This,
    NewTarget,
    /// Starts as the callee, in a derived constructor.
    ActiveFunction,
    HomeObject,
    InstanceInitializer,
    /// Holds the private name itself. Always captured.
    PrivateName(PrivateId),
    /// Holds a private method, getter or setter.
    PrivateMethod,
    FieldKey,
    WithObject,
    /// Starts as a new object without a prototype, which takes the variables that sloppy direct evals declare. Unlike a
    /// `with` object it has no unscopables, and never becomes a call's receiver.
    EvalVars,
}

impl BindingKind {
    /// Whether assigning to it throws a TypeError even in sloppy code.
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Const | Self::Using | Self::Import | Self::ClassName)
    }

    /// Whether a debugger can do with a register for it. It needs the other kinds captured.
    pub(crate) fn is_local_to_debugger(self) -> bool {
        self.is_variable() || matches!(self, Self::This | Self::NewTarget | Self::ActiveFunction)
    }

    /// Whether an identifier names it.
    pub fn is_variable(self) -> bool {
        use BindingKind::*;
        self.is_constant()
            || matches!(self, Var | Function | Let | Class | Parameter | Catch { .. })
            || matches!(self, FunctionName | Arguments)
    }
}

/// One use of a name.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub name: Name,
    /// `None` for a global. Synthetic names always have a binding.
    pub binding: Option<BindingId>,
    /// The binding may be uninitialised here. Never set for a global, nor where a declaration initialises.
    pub needs_check: bool,
    /// The innermost scope whose object may have the name, if the lookup passes any.
    /// [`Tree::objects_before`](crate::Tree::objects_before) lists them all.
    pub through: Option<ScopeId>,
}

/// The declarations of a script or of sloppy eval code that get no binding in the tree, for
/// GlobalDeclarationInstantiation and EvalDeclarationInstantiation. References to them are global, or pass through
/// `var_object`. The lists are in source order, and no name appears twice in or among them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TopLevel {
    /// The outer [`EvalVars`](BindingKind::EvalVars) binding whose object takes the variables and functions. With
    /// `None`, the global object takes them.
    pub var_object: Option<BindingId>,
    pub vars: Vec<Name>,
    /// To be made inside the root scope, under their `name`s.
    pub functions: Vec<FunctionId>,
    /// Variables that exist only for functions in blocks (Annex B.3.3). One that clashes with a global lexical name or
    /// cannot be declared is no error: it is skipped, and so is its copy.
    pub block_functions: Vec<Name>,
    /// A script's `let`, `const` and `class` names.
    pub lexicals: Vec<GlobalLexical>,
    /// All the names in those lists. Only parsing and compiling ask for them.
    #[serde(skip)]
    pub(crate) names: FxHashSet<Name>,
}

impl TopLevel {
    /// Whether any of the lists has the name.
    pub fn declares(&self, name: Name) -> bool {
        self.names.contains(&name)
    }

    pub fn is_empty(&self) -> bool {
        self.vars.is_empty()
            && self.functions.is_empty()
            && self.block_functions.is_empty()
            && self.lexicals.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GlobalLexical {
    pub name: Name,
    pub constant: bool,
}
