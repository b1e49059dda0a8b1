//! Expressions, statements and patterns.
//!
//! Parentheses leave no node. Where they matter, the difference is already settled: in function names, and by where
//! an [`Expr::OptionalChain`] ends. A node with a scope enters it as [`Scope`](crate::Scope) describes.

use crate::arena::*;
use serde::{Deserialize, Serialize};

/// [`Tree::position`](crate::Tree::position) is an expression's start, unless its variant says otherwise.
#[derive(Clone, Copy, Debug)]
pub enum Expr {
    Null,
    Boolean(bool),
    Number(f64),
    String(Name),
    /// The value in hexadecimal digits, without sign or prefix.
    BigInt(Name),
    /// Already validated.
    RegExp {
        pattern: Name,
        flags: Name,
    },
    /// The concatenation of each part's ToString. The literal pieces are `String`s, and empty ones are left out.
    Template(List<ExprId>),
    /// Positioned at the template's backtick.
    TaggedTemplate {
        /// The tag, then each substitution.
        operands: List<ExprId>,
        template: TemplateId,
    },
    /// `undefined`, `NaN` and `Infinity` are identifiers too.
    Identifier(ReferenceId),
    /// Refers to a [`BindingKind::This`](crate::BindingKind::This).
    This(ReferenceId),
    NewTarget(ReferenceId),
    ImportMeta,
    /// Items may be `Hole` or `Spread`.
    Array(List<ExprId>),
    /// An elision in an array literal.
    Hole,
    /// Only in an array literal or among arguments.
    Spread(ExprId),
    /// The scope encloses the properties. If it has a binding, that is the
    /// [`HomeObject`](crate::BindingKind::HomeObject), to be set to the new object.
    Object {
        properties: List<Property>,
        scope: Option<ScopeId>,
    },
    /// A function expression or an arrow.
    Function(FunctionId),
    Class(ClassId),

    /// `object.name`, positioned at the name. `optional` marks `?.`: see `OptionalChain`.
    Member {
        object: ExprId,
        name: Name,
        optional: bool,
    },
    /// `object[key]`, positioned at the `[`.
    Index {
        object: ExprId,
        key: ExprId,
        optional: bool,
    },
    /// `object.#name`, positioned at the name.
    PrivateMember {
        object: ExprId,
        name: ReferenceId,
        optional: bool,
    },
    /// `super[key]`; for `super.name` the key is a `String`. Positioned like `Index` or `Member`.
    SuperMember {
        this: ReferenceId,
        home: ReferenceId,
        key: ExprId,
    },
    /// `#name in object`.
    PrivateIn {
        name: ReferenceId,
        object: ExprId,
    },
    /// The extent of a chain. When an `optional` link of its spine meets `null` or `undefined`, the whole chain is
    /// `undefined` (or `true`, under `delete`). As a callee, `(a?.b)()`, it still supplies the receiver.
    OptionalChain(ExprId),

    /// Positioned at the callee's property name or identifier, or else at the `(`.
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
        optional: bool,
    },
    /// `eval(…)`, which is a direct eval if the callee, an `Identifier`, turns out to be the realm's `eval`.
    Eval {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    New {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    SuperCall(SuperCallId),
    /// `import(specifier, options)`.
    Import {
        specifier: ExprId,
        options: Option<ExprId>,
    },

    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// Positioned at the operator.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// Positioned at the operator.
    Logical {
        op: LogicalOp,
        left: ExprId,
        right: ExprId,
    },
    Conditional {
        test: ExprId,
        consequent: ExprId,
        alternate: ExprId,
    },
    /// The comma operator, with two or more operands.
    Sequence(List<ExprId>),

    /// `target = value`. All assignments are positioned at the operator.
    Assign {
        target: PatternId,
        value: ExprId,
    },
    /// `target += value`. Here and in the next two, the target is an `Identifier`, `Member`, `Index`,
    /// `PrivateMember` or `SuperMember`.
    CompoundAssign {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    },
    /// `target ??= value`.
    LogicalAssign {
        op: LogicalOp,
        target: ExprId,
        value: ExprId,
    },
    /// `++` or `--`.
    Update {
        increment: bool,
        prefix: bool,
        target: ExprId,
    },
    /// What sloppy `f() = x`, `f() += x` and `f()++` become: evaluate the call, then throw a ReferenceError.
    AssignToCall(ExprId),

    Await(ExprId),
    Yield(Option<ExprId>),
    YieldStar(ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Minus,
    Plus,
    Not,
    BitNot,
    TypeOf,
    Void,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    UShr,
    Eq,
    NotEq,
    StrictEq,
    StrictNotEq,
    Lt,
    LtEq,
    Gt,
    GtEq,
    In,
    InstanceOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    And,
    Or,
    Coalesce,
}

#[derive(Clone, Copy, Debug)]
pub enum PropertyKey {
    /// An identifier or a string, which may spell an array index.
    Named(Name),
    /// `[key]`, or a number or BigInt literal.
    Computed(ExprId),
}

/// A member of an object literal.
#[derive(Clone, Copy, Debug)]
pub enum Property {
    /// `key: value`, or a shorthand.
    Value {
        key: PropertyKey,
        value: ExprId,
    },
    /// A method, getter or setter, as the function's kind says.
    Method {
        key: PropertyKey,
        function: FunctionId,
    },
    Spread(ExprId),
    /// `__proto__: value`.
    Prototype(ExprId),
}

/// The template of a tagged template. Its id identifies the site within the program.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Template {
    /// One more than there are substitutions.
    pub strings: List<TemplateString>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TemplateString {
    /// `None` after an invalid escape.
    pub cooked: Option<Name>,
    pub raw: Name,
}

/// `super(…)`: construct the prototype of `constructor`, bind `this`, then call the initialiser on it.
#[derive(Clone, Copy, Debug)]
pub struct SuperCall {
    /// `None` in a default constructor, which passes on its own arguments without iterating them.
    pub arguments: Option<List<ExprId>>,
    /// Binding it when it is no longer uninitialised is a ReferenceError.
    pub this: ReferenceId,
    pub new_target: ReferenceId,
    /// Refers to the [`ActiveFunction`](crate::BindingKind::ActiveFunction).
    pub constructor: ReferenceId,
    /// Refers to the class's [`InstanceInitializer`](crate::BindingKind::InstanceInitializer), if it has one.
    pub initializer: Option<ReferenceId>,
}

/// What is assigned to, or what a declaration or parameter binds.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// In a lexical declaration, parameter or `catch`, this initialises the binding. In a `var` it is an assignment.
    Identifier(ReferenceId),
    /// A `Member`, `Index`, `PrivateMember` or `SuperMember`.
    Member(ExprId),
    /// Only as the target of `for (f() in …)` or `for (f() of …)`: evaluate the call, then throw a ReferenceError.
    Call(ExprId),
    /// `None` is an elision.
    Array {
        elements: List<Option<Element>>,
        rest: Option<PatternId>,
    },
    Object {
        properties: List<PatternProperty>,
        rest: Option<PatternId>,
    },
}

/// A parameter, or an item of a pattern, with the value it takes in place of `undefined`.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub target: PatternId,
    pub default: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct PatternProperty {
    pub key: PropertyKey,
    pub element: Element,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub target: PatternId,
    /// Without one, a `let` is initialised to `undefined` and a `var` does nothing.
    pub value: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Stmt {
    /// Also what remains of a function declaration, an import or a plain export.
    Empty,
    Debugger,
    Expression(ExprId),
    /// A class declaration is a `Let` of a class expression, and `export default value` a `Const`.
    Declaration {
        kind: DeclarationKind,
        declarators: List<Declarator>,
    },
    /// Where a sloppy function declaration stood in a block (Annex B.3.3): copy the block's binding to the variable
    /// of the same name. A `var` of `None` is one of [`TopLevel::block_functions`](crate::TopLevel::block_functions).
    CopyBlockFunction {
        binding: BindingId,
        var: Option<BindingId>,
    },
    /// Also a class's static block.
    Block {
        scope: Option<ScopeId>,
        body: List<StmtId>,
    },
    If {
        test: ExprId,
        consequent: StmtId,
        alternate: Option<StmtId>,
    },
    While {
        test: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        test: ExprId,
    },
    /// The scope encloses the whole loop; see [`ScopeKind::PerIteration`](crate::ScopeKind::PerIteration). `init` is a
    /// `Declaration` or an `Expression` (whose value is no completion value).
    For {
        scope: Option<ScopeId>,
        init: Option<StmtId>,
        test: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
    },
    /// `for (target in value)`, `for (target of value)` or `for await (target of value)`.
    ForEach {
        kind: ForEachKind,
        /// `None` when the target is only assigned to.
        declaration: Option<DeclarationKind>,
        /// Encloses `value` alone. Its bindings are never initialised.
        value_scope: Option<ScopeId>,
        value: ExprId,
        /// Encloses the target and the body, and is entered afresh for each iteration.
        scope: Option<ScopeId>,
        target: PatternId,
        body: StmtId,
    },
    /// The scope encloses the cases, but not the discriminant.
    Switch {
        discriminant: ExprId,
        scope: Option<ScopeId>,
        cases: List<Case>,
    },
    Labelled {
        label: Name,
        body: StmtId,
    },
    Break(Option<Name>),
    Continue(Option<Name>),
    /// Also the body of a concise arrow.
    Return(Option<ExprId>),
    Throw(ExprId),
    /// There is a `handler`, a `finalizer` or both. `catch_scope` comes with `parameter`, and encloses it and the
    /// handler.
    Try {
        block: StmtId,
        catch_scope: Option<ScopeId>,
        parameter: Option<PatternId>,
        handler: Option<StmtId>,
        finalizer: Option<StmtId>,
    },
    /// The scope encloses the body. Its [`object`](crate::Scope::object) binding takes ToObject of `object`.
    With {
        object: ExprId,
        scope: ScopeId,
        body: StmtId,
    },

    /// Only in an initialiser: defines a field on `this`.
    DefineField {
        key: FieldKey,
        value: Option<ExprId>,
    },
    /// Only in an initialiser, before any field: marks `this` as having this private method or accessor.
    AddPrivateMethod(ReferenceId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForEachKind {
    In,
    Of,
    AwaitOf,
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// `None` for `default`.
    pub test: Option<ExprId>,
    pub body: List<StmtId>,
}

#[derive(Clone, Copy, Debug)]
pub enum FieldKey {
    Named(Name),
    /// Refers to the [`FieldKey`](crate::BindingKind::FieldKey) binding that the class definition filled.
    Computed(ReferenceId),
    Private(ReferenceId),
}
