//! The complete implementation of each instruction, in plain Rust. The handlers in `fast` fall back on it.
//!
//! When one of these runs, `vm.pc` is already past the instruction. It may push or pop frames and move `vm.pc`: the
//! driver loop goes on from whatever it leaves.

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

/// Implements [`Execute`] for each instruction listed. The body is given the VM, and the instruction with its operands.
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

/// Natives that finish an instruction. When an operand is an object, a self-hosted helper converts it to a primitive,
/// which may run a script, and then calls one of these.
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
    pub(super) fn name(&mut self, name: Name) -> Key {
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

    /// The place of the running instruction, which is a `T`, for the caches to note.
    fn site<T: Execute>(&self, empty: Op) -> Site {
        Site { start: self.pc.before::<T>(), end: self.pc, empty, code: self.code().cell() }
    }

    /// Replaces the running instruction by a copy with another form or cache.
    fn rewrite<T: Execute>(&mut self, instruction: T) {
        // SAFETY: an instruction calls this with its own layout, before it has moved `pc`.
        unsafe { self.pc.before::<T>().write(instruction) }
    }
}

/// How many free slots an object literal gets. An empty literal gets some, since it is probably about to be filled.
#[inline(always)]
pub(in crate::vm) fn literal_spare(count: usize, spare: u16) -> usize {
    if count == 0 { usize::from(spare).max(4) } else { spare.into() }
}
