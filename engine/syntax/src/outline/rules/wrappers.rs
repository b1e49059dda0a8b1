//! The text around an outline that is only part of a statement.

/// Text to put before and after an outline, to make a statement of it.
pub(crate) type Wrapper = (&'static str, &'static str);

pub(crate) const STATEMENT: Wrapper = ("", "");
/// An AssignmentExpression. Parentheses would do, but `boa_parser` copies what is in them.
pub(crate) const OPERAND: Wrapper = ("_=", "");
pub(crate) const DECLARATOR: Wrapper = ("var ", "");
pub(crate) const ARGUMENT: Wrapper = ("_(", ")");
pub(crate) const ARRAY_ITEM: Wrapper = ("[", "]");
pub(crate) const PROPERTY: Wrapper = ("_={", "}");
pub(crate) const CLASS_MEMBER: Wrapper = ("_=class{", "}");
pub(crate) const ASSIGNED_ITEM: Wrapper = ("[", "]=_");
pub(crate) const ASSIGNED_PROPERTY: Wrapper = ("_={", "}=_");
pub(crate) const DECLARED_ITEM: Wrapper = ("var[", "]=_");
pub(crate) const DECLARED_PROPERTY: Wrapper = ("var{", "}=_");
pub(crate) const CASE_LABEL: Wrapper = ("switch(_){", "}");
/// What follows an `else`. Unlike the body of a loop, it may be a function declaration.
pub(crate) const ELSE_BODY: Wrapper = ("if(_)", "");
pub(crate) const DO_BODY: Wrapper = ("while(_)", "");
/// The `while (…)` that ends a `do` loop.
pub(crate) const DO_TEST: Wrapper = ("do;", "");
