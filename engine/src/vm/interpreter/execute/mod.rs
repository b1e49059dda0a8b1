//! The whole meaning of each instruction. When one of these runs, `vm.pc` is already past it; whatever it leaves in the
//! stacks and in `vm.pc`, the driver loop goes on from.

mod calls;
mod control;
mod coroutines;
mod globals;
mod iteration;
mod literals;
mod operators;
mod properties;
mod variables;

use super::frame::{Mode, Resume, flag};
use crate::bytecode::{Name, Reg};
use crate::object::{Attributes, Object, Property};
use crate::value::{Key, Value};
use crate::vm::Helper;
use crate::vm::code::cache::Site;
use crate::vm::code::encoding::{Displacement, Op, op};
use crate::vm::{JsResult, Member, OnFailure, Step, Vm, method};

pub(in crate::vm::interpreter) trait Execute: Copy {
    fn execute(self, vm: &mut Vm) -> JsResult<()>;
}

/// Each entry is a function from the instruction, in its linked layout, to its effect.
macro_rules! instructions {
    ($($name:ident($vm:ident, $op:pat) $body:block)*) => {$(
        impl Execute for op::$name {
            #[inline]
            fn execute(self, $vm: &mut Vm) -> JsResult<()> {
                let $op = self;
                let () = $body;
                Ok(())
            }
        }
    )*};
}
use instructions;

/// The second halves of instructions, for the self-hosted helpers that have made an operand primitive.
pub static INSTRUCTION_INTRINSICS: &[Member] = &[
    method("$binary", 3, operators::binary),
    method("$unary", 2, operators::unary),
    method("$getKeyed", 3, properties::get_keyed),
    method("$setKeyed", 5, properties::set_keyed),
    method("$deleteKeyed", 3, properties::delete_keyed),
    method("$hasKeyed", 2, properties::has_keyed),
    method("$prototypeOr", 2, calls::prototype_or),
];

impl Vm {
    #[inline]
    fn name(&mut self, name: Name) -> Key {
        self.code().script().expect("it is linked").key(self, name)
    }

    fn object_in(&self, register: Reg) -> Object {
        self.reg(register).as_object().expect("the compiler put an object there")
    }

    /// Takes the jump that is the last operand of the instruction that has just run.
    #[inline]
    pub(in crate::vm::interpreter) fn take_jump(&mut self) {
        // SAFETY: only an instruction that ends with a label asks for this, itself or by its return mode.
        let displacement = unsafe { self.pc.before::<Displacement>().read::<Displacement>() };
        self.jump(displacement);
    }

    #[inline]
    fn jump(&mut self, by: Displacement) {
        self.pc = self.pc.plus(by.0 as isize);
        if by.0 < 0 {
            self.countdown -= 1;
        }
    }

    /// The running instruction, which is a `T`.
    fn site<T: Execute>(&self, empty: Op) -> Site {
        Site { start: self.pc.before::<T>(), end: self.pc, empty }
    }

    /// Replaces the running instruction by a copy with another form or cache.
    fn rewrite<T: Execute>(&mut self, instruction: T) {
        // SAFETY: an instruction calls this with its own layout, before it has moved `pc`.
        unsafe { self.pc.before::<T>().write(instruction) }
    }
}

/// The free slots of an object literal. One that starts empty is about to be filled.
#[inline(always)]
pub(in crate::vm) fn literal_spare(count: usize, spare: u16) -> usize {
    if count == 0 { usize::from(spare).max(4) } else { spare.into() }
}
