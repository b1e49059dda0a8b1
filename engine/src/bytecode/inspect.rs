//! A uniform view of any instruction's operands, generated from the instruction list.

use super::role::*;
use super::*;
use std::fmt::Debug;
use std::ops::Range;

pub(super) struct Operand<'a> {
    pub name: &'static str,
    pub role: Role,
    pub stored: &'a dyn Debug,
}

macro_rules! define_inspection {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } $(+ $cache:ty)? $([$($form:ident)*])?;)*) => {
        impl Instr {
            pub(super) fn mnemonic(&self) -> &'static str {
                match self {
                    $(Instr::$name { .. } => stringify!($name),)*
                }
            }

            pub(super) fn operands(&self) -> Vec<Operand<'_>> {
                match self {
                    $(Instr::$name { $($field),* } => vec![$(Operand {
                        name: stringify!($field),
                        role: <$type>::role(*$field),
                        stored: $field,
                    }),*],)*
                }
            }

            /// Where it may jump to.
            pub fn label_mut(&mut self) -> Option<&mut Label> {
                match self {
                    $(Instr::$name { $($field),* } => None$(.or(<$type>::label_mut($field)))*,)*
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

    /// The instructions that this one at `index` may go on to without a jump.
    #[inline]
    pub fn following(&self, index: usize) -> Range<usize> {
        use Instr::*;
        let count = match *self {
            Switch { count, .. } => count as usize,
            Jump { .. } | Return { .. } | ReturnConst { .. } | Finish { .. } => 0,
            Throw { .. } | ThrowFault { .. } => 0,
            _ => 1,
        };
        index + 1..index + 1 + count
    }

    /// The instructions that may run after this one at `index`, handlers apart.
    pub fn successors(self, index: usize) -> impl Iterator<Item = usize> {
        self.following(index).chain(self.label().map(|label| label.0 as usize))
    }
}
