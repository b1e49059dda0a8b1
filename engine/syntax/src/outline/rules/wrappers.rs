//! The text around an outline that is only part of a statement.

/// What an outline is, which decides the text that makes a statement of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wrapper {
    Statement,
    /// An AssignmentExpression.
    Operand,
    Declarator,
    Argument,
    ArrayItem,
    Property,
    ClassMember,
    AssignedItem,
    AssignedProperty,
    DeclaredItem,
    DeclaredProperty,
    CaseLabel,
    /// What follows an `else`. Unlike the body of a loop, it may be a function declaration.
    ElseBody,
    DoBody,
    /// The `while (…)` that ends a `do` loop.
    DoTest,
}

impl Wrapper {
    /// What goes before the outline, and what after.
    pub fn text(self) -> (&'static str, &'static str) {
        match self {
            Wrapper::Statement => ("", ""),
            // Parentheses would do, but `boa_parser` copies what is in them.
            Wrapper::Operand => ("_=", ""),
            Wrapper::Declarator => ("var ", ""),
            Wrapper::Argument => ("_(", ")"),
            Wrapper::ArrayItem => ("[", "]"),
            Wrapper::Property => ("_={", "}"),
            Wrapper::ClassMember => ("_=class{", "}"),
            Wrapper::AssignedItem => ("[", "]=_"),
            Wrapper::AssignedProperty => ("_={", "}=_"),
            Wrapper::DeclaredItem => ("var[", "]=_"),
            Wrapper::DeclaredProperty => ("var{", "}=_"),
            Wrapper::CaseLabel => ("switch(_){", "}"),
            Wrapper::ElseBody => ("if(_)", ""),
            Wrapper::DoBody => ("while(_)", ""),
            Wrapper::DoTest => ("do;", ""),
        }
    }
}
