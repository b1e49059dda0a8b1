//! The types of an instruction's operands.

use serde::{Deserialize, Serialize};

pub use cairn_syntax::{BinaryOp, FunctionId, Name, ScopeId, TemplateId};

/// A register: a constant offset from the frame's `sp_offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reg(pub u16);

impl Reg {
    /// Holds the running function for as long as its frame lives.
    pub const CALLEE: Reg = Reg(0);
    /// Holds the receiver. Only the entry instructions and a derived constructor's `super()` may write it.
    pub const THIS: Reg = Reg(1);
    pub const FIRST_PARAMETER: Reg = Reg(2);

    #[inline(always)]
    pub const fn plus(self, count: u16) -> Reg {
        Reg(self.0 + count)
    }
}

/// The index of an instruction. It is always an instruction's last operand, where a return mode can find it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    Undefined,
    Null,
    Boolean(bool),
    /// Marks an uninitialised binding, or an elision in an array literal.
    Hole,
    Number(f64),
    String(Name),
    /// In hexadecimal digits.
    BigInt(Name),
    /// The realm's self-hosted function, Rust intrinsic or original built-in that [`Unit::builtins`](super::Unit)
    /// names at this index.
    Builtin(u32),
}

/// What a store does when it cannot, or should not, assign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Store {
    Sloppy,
    Strict,
    /// CreateDataPropertyOrThrow.
    Define,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnaryOp {
    Negate,
    BitNot,
    Not,
    /// ToNumeric, then add one.
    Increment,
    Decrement,
    TypeOf,
    ToNumber,
    ToNumeric,
    ToString,
    /// Gives a string, a symbol, or a number left as it is.
    ToPropertyKey,
    ToObject,
}

/// A question about one value, which never runs user code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Test {
    Truthy,
    /// `=== undefined || === null`.
    Nullish,
    /// `== null`, which an `IsHTMLDDA` object passes too.
    LooselyNull,
    /// The specification's "is an Object".
    Object,
    /// The specification's IsCallable.
    Callable,
    TypeOfUndefined,
    TypeOfObject,
    TypeOfFunction,
    TypeOfString,
    TypeOfNumber,
    TypeOfBoolean,
    TypeOfSymbol,
    TypeOfBigInt,
}

/// What [`Instr::Require`](super::Instr::Require) demands of a value, on pain of a TypeError.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Requirement {
    /// Neither `undefined` nor `null`, to be destructured.
    Destructurable,
    /// An object, as the result of an iterator's method.
    IteratorResult,
    /// A constructor or `null`, after `extends`.
    Heritage,
}

/// An error that the compiler knows will be thrown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    AssignToConstant,
    AssignToCall,
    DeleteSuper,
    /// A strict assignment whose name did not resolve before its value was evaluated.
    NotDefined,
    WritePrivateMethod,
    NoPrivateGetter,
    NoPrivateSetter,
    /// `super()` returned when `this` was already bound.
    SuperCalledTwice,
    /// `yield*` was thrown into, and its iterator has no `throw` method.
    NoThrowMethod,
}
