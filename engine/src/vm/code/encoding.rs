//! The bytes of linked code. Each instruction is a packed struct: its opcode, its operands, then its cache if it has
//! one.

use super::cache::{ClosureCache, EntryHint, GlobalCache, LiteralCache, PropertyCache};
use super::link::Linker;
use crate::bytecode::role::*;
use crate::bytecode::*;
use crate::value::Value;

/// An address in linked code, at the boundary between two instructions. It does not keep the code alive: the function
/// in the frame does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Pc(pub(in crate::vm) *mut u8);

// SAFETY: it points into code, not to a cell, and whatever holds one also holds a function of that code.
unsafe impl Send for Pc {}

impl Pc {
    pub const NONE: Pc = Pc(std::ptr::null_mut());

    /// The entry point of a function that has not been linked yet: a lone `Link` instruction.
    pub fn link_stub() -> Pc {
        static STUB: Op = Op::Link;
        Pc((&raw const STUB).cast_mut().cast())
    }

    #[inline(always)]
    pub fn plus(self, bytes: isize) -> Pc {
        Pc(self.0.wrapping_offset(bytes))
    }

    #[inline(always)]
    pub fn after<T>(self) -> Pc {
        self.plus(size_of::<T>() as isize)
    }

    #[inline(always)]
    pub fn before<T>(self) -> Pc {
        self.plus(-(size_of::<T>() as isize))
    }

    /// # Safety
    /// A `T` starts here.
    #[inline(always)]
    pub unsafe fn read<T: Copy>(self) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.cast::<T>().read_unaligned() }
    }

    /// # Safety
    /// A `T` starts here, in code that is linked or being linked.
    #[inline(always)]
    pub unsafe fn write<T>(self, value: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.cast::<T>().write_unaligned(value) }
    }
}

/// An opcode. Below [`FORM_COUNT`] it is one form of an instruction, and from there on it is a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Op(pub(in crate::vm) u16);

impl Op {
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The distance of a jump, in bytes from the end of the instruction.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Displacement(pub i32);

/// An operand of portable code, and what linking turns it into.
pub trait Operand {
    type Linked: Copy;

    fn link(self, linker: &mut Linker<'_>) -> Self::Linked;
}

impl Operand for Label {
    type Linked = Displacement;

    fn link(self, linker: &mut Linker<'_>) -> Displacement {
        linker.displacement(self)
    }
}

impl Operand for Constant {
    type Linked = Value;

    fn link(self, linker: &mut Linker<'_>) -> Value {
        linker.constant(self)
    }
}

macro_rules! unchanged_by_linking {
    ($($type:ty)*) => {$(
        impl Operand for $type {
            type Linked = $type;

            fn link(self, _: &mut Linker<'_>) -> $type {
                self
            }
        }
    )*};
}
unchanged_by_linking!(bool u16 u32 i32 Reg Name FunctionId ScopeId TemplateId);
unchanged_by_linking!(BinaryOp UnaryOp Test Store Requirement Fault);

macro_rules! define_encoding {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } $(+ $cache:ty)? $([$($form:ident)*])?;)*) => {
        enum Form {
            /// Compiles and links the running function, and starts it.
            Link,
            /// Stands in for any instruction's opcode, and calls the debugger: see `traps.rs`.
            Trap,
            $($name, $($($form,)*)?)*
        }

        #[allow(non_upper_case_globals, reason = "they are named after their instructions")]
        #[allow(dead_code, reason = "some instructions are only ever encoded")]
        impl Op {
            pub const Link: Op = Op(Form::Link as u16);
            pub const Trap: Op = Op(Form::Trap as u16);
            $(
                pub const $name: Op = Op(Form::$name as u16);
                $($(pub const $form: Op = Op(Form::$form as u16);)*)?
            )*
        }

        pub const FORM_COUNT: usize = [Op::Link, Op::Trap, $(Op::$name, $($(Op::$form,)*)?)*].len();

        impl Op {
            /// The first form of the instruction that this form belongs to.
            pub const fn instruction(self) -> Op {
                match self {
                    $($($(Op::$form => Op::$name,)*)?)*
                    _ => self,
                }
            }

            #[cfg(any(test, feature = "unstable"))]
            pub fn name(self) -> &'static str {
                ["Link", "Trap", $(stringify!($name), $($(stringify!($form),)*)?)*][self.index()]
            }

            /// The bytes that an instruction of this form takes.
            #[cfg(feature = "unstable")]
            pub fn size(self) -> usize {
                match self.instruction() {
                    $(Op::$name => size_of::<op::$name>(),)*
                    _ => size_of::<op::Link>(),
                }
            }
        }

        /// The layout of each instruction, which all its forms share.
        pub mod op {
            use super::*;

            #[derive(Clone, Copy)]
            #[repr(C)]
            pub struct Link {
                pub opcode: Op,
            }

            #[derive(Clone, Copy)]
            #[repr(C)]
            pub struct Trap {
                pub opcode: Op,
            }

            $(
                #[derive(Clone, Copy)]
                #[repr(C, packed(2))]
                pub struct $name {
                    pub opcode: Op,
                    $(pub $field: <Stored<$type> as Operand>::Linked,)*
                    $(pub cache: $cache,)?
                }
            )*
        }

        pub fn encoded_size(instr: &Instr) -> usize {
            match instr {
                $(Instr::$name { .. } => size_of::<op::$name>(),)*
            }
        }

        /// # Safety
        /// There is room for the instruction at `pc`, and `opcode` is `None` or one of its forms.
        pub unsafe fn encode(instr: Instr, opcode: Option<Op>, linker: &mut Linker<'_>, pc: Pc) {
            match instr {
                $(Instr::$name { $($field),* } => {
                    let opcode = opcode.unwrap_or(Op::$name);
                    let linked = op::$name { opcode, $($field: $field.link(linker),)* $(cache: <$cache>::EMPTY,)? };
                    // SAFETY: the caller's promise.
                    unsafe { pc.write(linked) }
                })*
            }
        }
    };
}
for_each_instruction!(define_encoding);
