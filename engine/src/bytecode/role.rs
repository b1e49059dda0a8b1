//! The types that the instruction list gives to operands. Each says what an instruction does with the operand, which
//! is all that the verifier and the disassembler know of it.
//!
//! Several types are stored alike. In an [`Instr`], a `Reg`, an [`Out`] and a [`Window`] are all just a [`Reg`].

use super::*;

/// An operand, with its meaning.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// The first of some registers.
    Registers(Reg, Access),
    /// How many registers the instruction's [`Run`] has, or how many arguments its [`Window`] has.
    Count(u16),
    /// How many `Jump`s follow the instruction.
    JumpCount(u32),
    /// A jump, before which the instruction writes its results only if `writes`.
    Label {
        target: Label,
        writes: bool,
    },
    /// The answer on which a jump is taken.
    When(bool),
    /// Whether a call may replace its frame.
    Tail(bool),
    Flag(bool),
    Name(Name),
    Constant(Constant),
    KeyList(u32),
    ConstantList(u32),
    Function(FunctionId),
    Scope(ScopeId),
    Template(TemplateId),
    Comparison(BinaryOp),
    /// Any value of the operand's type is sound.
    Plain,
}

/// What an instruction does with the registers from an operand onward.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    Read(usize),
    Write(usize),
    /// It reads them, and may write them.
    Update(usize),
    /// It reads as many as its `Count` or `KeyList` says.
    Run,
    /// It makes a call, which may overwrite every register from here upward. Of the window, it fills the first
    /// `fills` registers itself, reads the next `reads` and then its `Count`, and needs `spare` more.
    Window {
        fills: usize,
        reads: usize,
        spare: usize,
    },
}

pub trait OperandType {
    type Stored: Copy;

    /// What is done with the registers that the operand names, if it names any.
    const ACCESS: Option<Access> = None;
    const IS_LABEL: bool = false;

    fn role(stored: Self::Stored) -> Role;

    /// The operand, if it is a label.
    fn label_mut(_: &mut Self::Stored) -> Option<&mut Label> {
        None
    }
}

/// What an [`Instr`] holds for an operand of this type.
pub type Stored<T> = <T as OperandType>::Stored;

/// `N` registers that are written. A plain [`Reg`] is one that is read.
pub struct Out<const N: usize = 1>;

/// `N` registers that are read, and may be written.
pub struct InOut<const N: usize = 1>;

/// The first of the registers that are read, as many as the instruction's [`Count`] or [`KeyList`] says.
pub struct Run;

/// See [`Access::Window`].
pub struct Window<const FILLS: usize, const READS: usize, const SPARE: usize = 0>;

/// The window of a call whose first two registers the instruction fills.
pub type ArgumentsWindow = Window<2, 0>;
/// A window that already has its callee and receiver.
pub type FullWindow = Window<0, 2>;
/// The callee, the receiver and one array.
pub type SpreadWindow = Window<0, 3>;
/// `f.apply`, `f`, the receiver for `f`, and a spare register.
pub type ApplyWindow = Window<0, 3, 1>;

/// A label that is jumped to with no result written.
pub struct Exit;

macro_rules! register_types {
    ($($type:ty $(where $(const $parameter:ident: usize),+)? => $access:expr;)*) => {$(
        impl$(<$(const $parameter: usize),+>)? OperandType for $type {
            type Stored = Reg;
            const ACCESS: Option<Access> = Some($access);

            fn role(first: Reg) -> Role {
                Role::Registers(first, $access)
            }
        }
    )*};
}
register_types! {
    Reg => Access::Read(1);
    Run => Access::Run;
    Out<N> where const N: usize => Access::Write(N);
    InOut<N> where const N: usize => Access::Update(N);
    Window<F, R, S> where const F: usize, const R: usize, const S: usize
        => Access::Window { fills: F, reads: R, spare: S };
}

macro_rules! label_types {
    ($($type:ty => $writes:literal,)*) => {$(
        impl OperandType for $type {
            type Stored = Label;
            const IS_LABEL: bool = true;

            fn role(target: Label) -> Role {
                Role::Label { target, writes: $writes }
            }

            fn label_mut(label: &mut Label) -> Option<&mut Label> {
                Some(label)
            }
        }
    )*};
}
label_types! {
    Label => true,
    Exit => false,
}

pub struct Count;
pub struct JumpCount;
pub struct When;
pub struct Tail;
/// An index into [`Unit::key_lists`].
pub struct KeyList;
/// An index into [`Unit::constant_lists`].
pub struct ConstantList;
/// `Eq`, `StrictEq`, `Lt`, `LtEq`, `Gt`, `GtEq`, `In` or `InstanceOf`.
pub struct Comparison;

macro_rules! operand_types {
    ($($type:ty: $stored:ty => $role:expr,)*) => {$(
        impl OperandType for $type {
            type Stored = $stored;

            fn role(stored: $stored) -> Role {
                let role: fn($stored) -> Role = $role;
                role(stored)
            }
        }
    )*};
    ($($plain:ty)*) => {
        operand_types! { $($plain: $plain => |_| Role::Plain,)* }
    };
}
operand_types! {
    Count: u16 => Role::Count,
    JumpCount: u32 => Role::JumpCount,
    When: bool => Role::When,
    Tail: bool => Role::Tail,
    bool: bool => Role::Flag,
    Name: Name => Role::Name,
    Constant: Constant => Role::Constant,
    KeyList: u32 => Role::KeyList,
    ConstantList: u32 => Role::ConstantList,
    FunctionId: FunctionId => Role::Function,
    ScopeId: ScopeId => Role::Scope,
    TemplateId: TemplateId => Role::Template,
    Comparison: BinaryOp => Role::Comparison,
}
operand_types!(u16 u32 i32 BinaryOp UnaryOp Test Store Requirement Fault);
