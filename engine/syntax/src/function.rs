//! Functions and classes.

use crate::arena::*;
use crate::{Element, PropertyKey};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FunctionKind {
    /// This and the next two are the kinds of a tree's root.
    Script,
    Module,
    /// Direct or indirect.
    Eval,
    Normal,
    Arrow,
    Method,
    Getter,
    Setter,
    BaseConstructor,
    DerivedConstructor,
    /// Defines a class's private methods and fields on `this`; the static one also runs the static blocks.
    Initializer,
}

/// What running a function needs to know of it, whether or not it has been compiled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionInfo {
    pub kind: FunctionKind,
    /// True too for a module with top-level `await`.
    pub is_async: bool,
    pub is_generator: bool,
    pub strict: bool,
    /// The `name` property, be it the function's own name or the one its place gives it, with any `get ` or `set `.
    pub name: Name,
    /// The name comes from a computed key instead, so whoever defines the property or field must set it.
    pub named_by_key: bool,
    /// `Function` or one of its kin made it, so its name, `anonymous`, tells a trace nothing.
    pub is_dynamic: bool,
    /// For traces, when `name` is empty: `a.b.c` for `a.b.c = function () {}`.
    pub inferred_name: Name,
    /// The `length` property.
    pub length: u32,
    /// The text for `toString`. For a constructor, that is the whole class.
    pub range: Range<u32>,
    /// Where it is defined: the start of `range`, except for a constructor that the class spells out.
    pub position: u32,
    /// Its outermost scope.
    pub scope: ScopeId,
}

impl FunctionInfo {
    pub(crate) fn new(kind: FunctionKind, scope: ScopeId, strict: bool, range: Range<u32>) -> Self {
        FunctionInfo {
            kind,
            is_async: false,
            is_generator: false,
            strict,
            name: Name::EMPTY,
            named_by_key: false,
            is_dynamic: false,
            inferred_name: Name::EMPTY,
            length: 0,
            position: range.start,
            range,
            scope,
        }
    }
}

/// A function's parameters and body: a unit of compilation.
///
/// A call enters [`FunctionInfo::scope`], sets those of its bindings that the call supplies (`this`, `new.target`,
/// `arguments`, the function itself), binds the parameters in order, enters `body_scope` if that is another scope, and
/// runs the body. The hoisted functions are always those of `body_scope`, and are made after the parameters are bound.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// Sloppy duplicates share one binding, and the last wins.
    pub parameters: List<Element>,
    pub rest: Option<PatternId>,
    /// No defaults, patterns or rest.
    pub simple_parameters: bool,
    pub body: List<StmtId>,
    /// Differs from the outermost scope only when the parameters contain expressions.
    pub body_scope: ScopeId,
    /// The variables of a separate `body_scope` that start with the value of a parameter.
    pub copied_parameters: List<CopiedParameter>,
    /// Present if this function, or an arrow or `eval` in it, uses `this`; always, in a constructor or initialiser.
    /// An arrow or direct eval never has its own. A script's is the global `this`, a module's is `undefined`.
    pub this: Option<BindingId>,
    /// Present if used.
    pub new_target: Option<BindingId>,
    /// Present if used.
    pub arguments: Option<Arguments>,
    /// In a base constructor: the class's instance initialiser, to call on `this` before binding the parameters.
    pub initializer: Option<ReferenceId>,
}

impl Definition {
    pub(crate) fn empty(scope: ScopeId) -> Definition {
        Definition {
            parameters: List::EMPTY,
            rest: None,
            simple_parameters: true,
            body: List::EMPTY,
            body_scope: scope,
            copied_parameters: List::EMPTY,
            this: None,
            new_target: None,
            arguments: None,
            initializer: None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CopiedParameter {
    pub parameter: BindingId,
    pub var: BindingId,
}

#[derive(Clone, Copy, Debug)]
pub struct Arguments {
    pub binding: BindingId,
    pub kind: ArgumentsKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentsKind {
    /// The object aliases the parameters, which are therefore all captured.
    Mapped,
    /// The function is strict, or its parameters are not simple.
    Unmapped,
    /// The only uses are reading `arguments.length` or `arguments[i]`, and `f.apply(x, arguments)`, all in the
    /// function's own code. No parameter is reassigned and there is no `eval` or `with`. So nothing needs mapping, and
    /// the parameters are not captured on its account. An object is still needed for an odd key or a foreign `apply`.
    ReadOnly,
}

/// Evaluation enters `scope`, makes a new private name for each private-name binding in it, evaluates `heritage`,
/// makes the constructor and prototype, sets the home objects, defines `members` in order, stores the instance
/// initialiser's closure, initialises `binding`, and calls the static initialiser on the constructor.
#[derive(Clone, Copy, Debug)]
pub struct Class {
    /// Everything in it is strict, even within a sloppy function.
    pub scope: ScopeId,
    /// The class's own name, as seen from inside.
    pub binding: Option<BindingId>,
    pub heritage: Option<ExprId>,
    /// Carries the class's name and source range.
    pub constructor: FunctionId,
    /// The source has no constructor. The one given is empty or, if derived, a lone `super` call.
    pub default_constructor: bool,
    pub members: List<ClassMember>,
    /// Takes the prototype. Present if used.
    pub home_object: Option<BindingId>,
    /// Takes the constructor. Present if used.
    pub static_home_object: Option<BindingId>,
    /// The function, and the binding that takes its closure.
    pub instance_initializer: Option<(FunctionId, BindingId)>,
    pub static_initializer: Option<FunctionId>,
}

/// A step of a class definition. Fields and static blocks are statements of the initialisers.
#[derive(Clone, Copy, Debug)]
pub enum ClassMember {
    /// A method, getter or setter, as the function's kind says.
    Method { key: PropertyKey, function: FunctionId, is_static: bool },
    /// Stores the closure of a private method, getter or setter in `binding`.
    PrivateMethod { function: FunctionId, binding: BindingId },
    /// Stores ToPropertyKey of a field's computed key in `binding`.
    FieldKey { key: ExprId, binding: BindingId },
}

/// What a private name was declared as.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Private {
    pub kind: PrivateKind,
    pub is_static: bool,
}

/// The bindings hold the functions. They are captured, in the same scope as the name.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum PrivateKind {
    Field,
    Method(BindingId),
    Accessor { getter: Option<BindingId>, setter: Option<BindingId> },
}
