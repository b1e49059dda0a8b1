//! Register bytecode as the compiler emits it: immutable, and tied to no engine and no syntax tree.
#![forbid(unsafe_code)]

mod disassemble;
mod effects;
mod inspect;
mod instructions;
mod liveness;
mod operands;
pub mod role;
mod subjects;
mod unit;
mod verify;

pub use disassemble::disassemble;
pub(crate) use instructions::for_each_instruction;
pub use liveness::live_registers;
pub use operands::*;
pub use subjects::{Subject, Subjects};
pub use unit::*;
pub use verify::verify;

use role::*;

macro_rules! define_instr {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } $(+ $cache:ty)? $([$($form:ident)*])?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Instr {
            $($(#[$doc])* $name { $($field: Stored<$type>),* },)*
        }
    };
}
for_each_instruction!(define_instr);
