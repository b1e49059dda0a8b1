//! A uniform view of any instruction's operands, generated from the instruction list.

use super::*;
use std::fmt::Debug;

pub(super) enum Operand<'a> {
    Reg(Reg),
    Label(Label),
    Name(Name),
    Constant(Constant),
    Flag(bool),
    Other(&'a dyn Debug),
}

trait Field: Debug + Sized {
    fn operand(&self) -> Operand<'_> {
        Operand::Other(self)
    }

    fn label_mut(&mut self) -> Option<&mut Label> {
        None
    }
}

impl Field for Label {
    fn operand(&self) -> Operand<'_> {
        Operand::Label(*self)
    }

    fn label_mut(&mut self) -> Option<&mut Label> {
        Some(self)
    }
}

macro_rules! fields {
    ($($type:ty $(=> $variant:ident)?),*) => {$(
        impl Field for $type {
            $(fn operand(&self) -> Operand<'_> {
                Operand::$variant(*self)
            })?
        }
    )*};
}
fields!(Reg => Reg, Name => Name, Constant => Constant, bool => Flag, u16, u32, i32);
fields!(BinaryOp, UnaryOp, Test, Store, Requirement, Fault, FunctionId, ScopeId, TemplateId);

macro_rules! define_inspection {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } $(+ $cache:ty)? $([$($form:ident)*])?;)*) => {
        impl Instr {
            pub(super) fn mnemonic(&self) -> &'static str {
                match self {
                    $(Instr::$name { .. } => stringify!($name),)*
                }
            }

            /// Each operand with its name.
            pub(super) fn operands(&self) -> Vec<(&'static str, Operand<'_>)> {
                match self {
                    $(Instr::$name { $($field),* } => vec![$((stringify!($field), Field::operand($field))),*],)*
                }
            }

            /// Where it may jump to.
            pub fn label_mut(&mut self) -> Option<&mut Label> {
                match self {
                    $(Instr::$name { $($field),* } => None$(.or(Field::label_mut($field)))*,)*
                }
            }
        }
    };
}
for_each_instruction!(define_inspection);

impl Instr {
    /// Where it may jump to.
    pub fn label(mut self) -> Option<Label> {
        self.label_mut().copied()
    }

    /// The instructions that may run after this one at `index`, handlers apart.
    pub fn successors(self, index: usize) -> impl Iterator<Item = usize> {
        use Instr::*;
        let following = match self {
            Switch { count, .. } => count as usize,
            Jump { .. } | Return { .. } | ReturnConst { .. } | Finish { .. } => 0,
            Throw { .. } | ThrowFault { .. } => 0,
            _ => 1,
        };
        (index + 1..index + 1 + following).chain(self.label().map(|label| label.0 as usize))
    }
}
