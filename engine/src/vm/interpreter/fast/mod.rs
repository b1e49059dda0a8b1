//! Handlers: the common case of each hot instruction, and the dispatch between them.
//!
//! A handler either finishes its instruction and goes on to the next, or *declines*: it gives `None`, having changed
//! nothing that a script could see. Then the handler named after its `else` is tried, and last of all the complete
//! implementation in `execute`, which returns to the driver loop.
//!
//! A handler goes on by a *sibling call*: a call in tail position, which the optimiser turns into a jump. A handler
//! that calls nothing else needs no native frame and saves no machine registers. So a case that does need a call goes
//! in a separate fallback handler, which is marked [`guarded`].
#![allow(non_snake_case, reason = "a handler is named after its opcode")]

mod arithmetic;
mod branches;
mod calls;
mod coroutines;
#[cfg(test)]
pub(in crate::vm) mod coverage;
mod elements;
#[cfg(feature = "foreign")]
mod exotic;
mod frames;
mod literals;
mod natives;
mod properties;
mod sequences;
#[cfg(switched)]
mod switch;
mod table;
mod variables;

use super::execute::Execute;
use crate::bytecode::{Reg, for_each_instruction};
use crate::heap::CellPtr;
use crate::object::{Function, Object, copy_values};
use crate::value::{Record, Slot, Value, short_loop, stack_pointer};
use crate::vm::code::encoding::{Displacement, FORM_COUNT, Op, Pc, op};
use crate::vm::{Code, JsResult, Vm};
use sequences::Carried;
#[cfg(feature = "unstable")]
pub use sequences::RunStep;
use std::marker::PhantomData;
pub(in crate::vm) use table::Table;

/// # Safety
/// The `Pc` is at an instruction of the top frame with the handler's layout, and the `Base` is that frame's.
type Handler = unsafe fn(&mut Vm, Pc, Base) -> Next;
/// Like a [`Handler`], but always inlined.
type Then = unsafe fn(&mut Vm, Pc, Base, Carried) -> Next;

/// The address of a frame's first register. It must not be used after anything that may grow the value stack.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(in crate::vm) struct Base(*mut Value);

impl Base {
    #[inline(always)]
    fn at(self, register: Reg) -> Base {
        self.plus(register.0.into())
    }

    #[inline(always)]
    fn plus(self, count: usize) -> Base {
        Base(self.0.wrapping_add(count))
    }
}

/// Only the methods that pass control on make one of these, so a handler cannot succeed without doing so.
/// In the switch of `switch.rs` it says where to go on. Otherwise that has been done already, and it has no size.
pub(in crate::vm) struct Next(#[cfg(switched)] Pc, #[cfg(switched)] Base);

impl Next {
    /// The driver loop goes on, from `vm.pc`.
    #[cfg(not(switched))]
    const DRIVER: Next = Next();
    #[cfg(switched)]
    const DRIVER: Next = switch::LEAVE;
}

/// A pointer to the running instruction. Unlike a copy, it lets each operand be loaded only where it is used.
struct Operands<T>(*const T);

impl<T> std::ops::Deref for Operands<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: it is running, and instructions are aligned as their layouts ask.
        unsafe { &*self.0 }
    }
}

/// What a handler of the instruction `T` works with.
///
/// Its methods check nothing, and trust the compiler: that the instruction's registers lie in the frame, that its jumps
/// land on instructions, and that scopes and iterator records are where the operands say. In a debug build the verifier
/// checks the first two.
struct Machine<'a, T> {
    vm: &'a mut Vm,
    pc: Pc,
    base: Base,
    /// Runs the next instruction: by dispatch or, inside a sequence, directly. It is a constant, and so is inlined.
    then: Then,
    carried: Carried,
    layout: PhantomData<T>,
}

/// The opcode whose handler is about to run.
///
/// # Safety
/// An instruction starts at `pc`.
#[inline(always)]
unsafe fn opcode_at(pc: Pc) -> Op {
    // SAFETY: an instruction starts with its opcode.
    let opcode = unsafe { pc.read() };
    #[cfg(test)]
    coverage::note_dispatch(opcode);
    opcode
}

/// Runs the instruction at `pc`: by a sibling call, from the switch, or else from the driver loop.
///
/// # Safety
/// As for a [`Handler`].
#[inline(always)]
unsafe fn dispatch(vm: &mut Vm, pc: Pc, base: Base) -> Option<Next> {
    // SAFETY: the caller's promise.
    Some(unsafe { go_to(vm, pc, base) })
}

#[cfg(switched)]
use switch::{go_to, out_of_line};

/// Without the switch, its caller is out of line already.
#[cfg(not(switched))]
#[inline(always)]
fn out_of_line(
    vm: &mut Vm,
    pc: Pc,
    base: Base,
    handler: impl FnOnce(&mut Vm, Pc, Base) -> Next,
) -> Next {
    handler(vm, pc, base)
}

#[cfg(not(switched))]
#[inline(always)]
unsafe fn go_to(vm: &mut Vm, pc: Pc, base: Base) -> Next {
    if cfg!(threaded) {
        // SAFETY: as for a handler.
        return unsafe { vm.handlers.get(opcode_at(pc))(vm, pc, base) };
    }
    vm.pc = pc;
    Next::DRIVER
}

/// A sibling call that the optimiser leaves as a real call is *lost*, and leaves a frame on the native stack. Once such
/// frames take this many bytes, a guarded handler returns to the driver loop, which frees them all.
const MAX_PILE: usize = 8 << 10;

/// Comes first in a handler that calls other functions, and says whether it must return instead. The driver loop then
/// starts the instruction again. There are two reasons to:
///
/// - such a handler may have a native frame that its last call does not reuse, and those frames have piled up;
/// - it may take long, and a stop is due.
///
/// One comparison tests for both. While a stop is possible, `native_mark` has its top bit flipped, so the pile looks
/// huge and [`must_return`] is called, which flips the bit back and looks properly.
#[inline(always)]
fn guarded(vm: &mut Vm, pc: Pc) -> bool {
    let pile = vm.native_mark.wrapping_sub(stack_pointer());
    cfg!(any(threaded, switched)) && pile > MAX_PILE && must_return(vm, pc, pile)
}

/// Marks a handler that calls nothing, but is long or saves machine registers. Like a guarded one, it is not inlined in
/// sequences.
#[inline(always)]
fn bulky(_: &mut Vm, _: Pc) -> bool {
    false
}

#[cold]
#[inline(never)]
fn must_return(vm: &mut Vm, pc: Pc, pile: usize) -> bool {
    // After a nested run, `native_mark` is that run's. At worst this causes a needless return to the driver loop.
    let must = pile ^ vm.watch.top_bit() > MAX_PILE || vm.stop.is_due_roughly();
    if must {
        vm.pc = pc;
    }
    must
}

/// Dispatches on the next opcode. It is `Machine::then` for an instruction that is not inside a sequence.
#[inline(always)]
unsafe fn any_instruction(vm: &mut Vm, pc: Pc, base: Base, _: Carried) -> Next {
    // SAFETY: as for a handler.
    unsafe { go_to(vm, pc, base) }
}

#[cfg_attr(switched, inline(always))]
#[cfg_attr(not(switched), cold, inline(never))]
unsafe fn remember_and_dispatch(
    vm: &mut Vm,
    pc: Pc,
    base: Base,
    field: &Slot,
    owner: CellPtr,
) -> Next {
    // SAFETY: the field has been stored to, and the rest is as for a handler.
    out_of_line(
        vm,
        pc,
        base,
        #[inline(always)]
        move |vm, pc, base| unsafe {
            field.remember(vm, owner);
            go_to(vm, pc, base)
        },
    )
}

impl<T> Machine<'_, T> {
    #[inline(always)]
    fn get(&self, register: Reg) -> Value {
        debug_assert!(
            u32::from(register.0) < self.vm.code().frame_size.get()
                && self.base.0 == self.vm.base().0
        );
        // SAFETY: see the type's invariant.
        unsafe { self.base.at(register).0.read() }
    }

    /// The value `count` registers after `first`. Unlike [`Reg::plus`], the sum costs no machine instruction.
    #[inline(always)]
    fn get_after(&self, first: Reg, count: usize) -> Value {
        self.values(first, count + 1)[count]
    }

    /// Like [`Self::get`], for one of the instruction's own operands. A sequence may have its value at hand.
    #[inline(always)]
    fn input(&self, operand: &Reg) -> Value {
        match self.carried.operand(std::ptr::from_ref(operand).addr() - self.pc.0.addr()) {
            Some(value) => {
                assert!(!cfg!(any(test, debug_assertions)) || value == self.get(*operand));
                value
            }
            None => self.get(*operand),
        }
    }

    #[inline(always)]
    fn set(&mut self, register: Reg, value: impl Into<Value>) {
        let value = value.into();
        self.carried.note_result(value);
        debug_assert!(
            u32::from(register.0) < self.vm.code().frame_size.get()
                && self.base.0 == self.vm.base().0
        );
        // SAFETY: see the type's invariant.
        unsafe { self.base.at(register).0.write(value) }
    }

    #[inline(always)]
    fn values<'a>(&self, first: Reg, count: usize) -> &'a [Value] {
        // SAFETY: see the type's invariant.
        unsafe { std::slice::from_raw_parts(self.base.at(first).0, count) }
    }

    /// The object in a register, where the compiler guarantees one.
    #[inline(always)]
    fn object(&self, register: Reg) -> Object {
        debug_assert!(self.get(register).is_object());
        // SAFETY: see the type's invariant.
        unsafe { Object::from_cell(self.get(register).cell_unchecked()) }
    }

    #[inline(always)]
    fn function(&self) -> Function {
        // SAFETY: a frame keeps its callee.
        unsafe { Function::from_cell(self.get(Reg::CALLEE).cell_unchecked()) }
    }

    #[inline(always)]
    fn code(&self) -> Record<Code> {
        self.function().code()
    }

    #[inline(always)]
    fn end(&self) -> Pc {
        self.pc.after::<T>()
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Next> {
        // SAFETY: an instruction that can go on has another after it.
        Some(unsafe { (self.then)(self.vm, self.pc.after::<T>(), self.base, self.carried) })
    }

    #[inline(always)]
    fn put(&mut self, dst: Reg, value: impl Into<Value>) -> Option<Next> {
        self.set(dst, value);
        self.next()
    }

    /// Like [`Self::put`], for a handler's rarer way out. It leaves any sequence, whose other steps would otherwise be
    /// inlined twice.
    #[inline(always)]
    fn put_seldom(&mut self, dst: Reg, value: impl Into<Value>) -> Option<Next> {
        self.set(dst, value);
        // SAFETY: as in `next`.
        unsafe { dispatch(self.vm, self.end(), self.base) }
    }

    /// Like [`Self::put`], after an allocation that may have made a collection due.
    #[inline(always)]
    fn put_new(&mut self, dst: Reg, value: impl Into<Value>) -> Option<Next> {
        self.set(dst, value);
        self.next_or_collect()
    }

    #[inline(always)]
    fn next_or_collect(&mut self) -> Option<Next> {
        if self.vm.heap.wants_collection {
            std::hint::cold_path();
            return self.yield_at(self.end());
        }
        self.next()
    }

    /// Stores through the write barrier, and goes on.
    #[inline(always)]
    fn store(&mut self, field: &Slot, owner: CellPtr, value: Value) -> Option<Next> {
        // SAFETY: the rest of the barrier follows.
        if unsafe { field.store_and_test(self.vm, owner, value) } {
            // SAFETY: as in `next`.
            return Some(unsafe {
                remember_and_dispatch(self.vm, self.pc.after::<T>(), self.base, field, owner)
            });
        }
        self.next()
    }

    /// Adds an element at the end, if there is room for it, and goes on.
    #[inline(always)]
    fn append(&mut self, array: Object, value: impl FnOnce(&mut Self) -> Value) -> Option<Next> {
        // SAFETY: no handler keeps a borrow of elements while it adds one.
        let slot = unsafe { array.claim_element() }?;
        let value = value(self);
        self.store(slot, array.cell(), value)
    }

    /// Returns to the driver loop.
    #[inline(always)]
    fn yield_at(&mut self, pc: Pc) -> Option<Next> {
        self.vm.pc = pc;
        Some(Next::DRIVER)
    }

    /// Counts one safepoint, and goes on at `pc` in the top frame, whose registers are at `base`.
    #[inline(always)]
    fn safepoint_at(&mut self, pc: Pc, base: Base) -> Option<Next> {
        self.vm.countdown = self.vm.countdown.wrapping_sub(1);
        if self.vm.countdown < 0 {
            std::hint::cold_path();
            return self.yield_at(pc);
        }
        // SAFETY: it is a label, or a function's entry.
        unsafe { dispatch(self.vm, pc, base) }
    }

    #[inline(always)]
    fn jump(&mut self, by: Displacement) -> Option<Next> {
        self.jump_from(self.end(), by)
    }

    /// Only a backward jump is a safepoint.
    #[inline(always)]
    fn jump_from(&mut self, end: Pc, by: Displacement) -> Option<Next> {
        let target = end.plus(by.0 as isize);
        if by.0 < 0 {
            return self.safepoint_at(target, self.base);
        }
        // SAFETY: it is a label.
        unsafe { dispatch(self.vm, target, self.base) }
    }

    /// Jumps or goes on. The instruction's last operand must be its label.
    #[inline(always)]
    fn jump_if(&mut self, taken: bool) -> Option<Next> {
        // SAFETY: only such instructions use this.
        if taken {
            self.jump(unsafe { self.end().before::<Displacement>().read() })
        } else {
            self.next()
        }
    }

    /// Has `work` finish the instruction, with `vm.pc` past it as in `execute`, and returns to the driver loop.
    #[inline(always)]
    fn finish_slowly(&mut self, work: impl FnOnce(&mut Vm) -> JsResult<()>) -> Option<Next> {
        self.vm.pc = self.end();
        self.vm.failure = work(self.vm).err();
        Some(Next::DRIVER)
    }

    /// Changes the instruction's opcode to another of its forms, whose handler runs from the next time on.
    #[inline(always)]
    fn become_form(&mut self, form: Op) {
        // SAFETY: an instruction starts with its opcode.
        unsafe {
            if self.pc.read::<Op>().form() != form {
                self.pc.write(form);
            }
        }
    }
}

/// An array's dense elements, for a handler that does not change them.
#[inline(always)]
fn elements_of<'a>(array: Object) -> &'a [Value] {
    // SAFETY: a handler ends its borrows before it goes on, and so before any safepoint.
    unsafe { array.dense_unchecked() }
}

/// The same, for a handler that changes one of them but not their number.
#[inline(always)]
fn slots_of<'a>(array: Object) -> &'a [Slot] {
    // SAFETY: as above.
    unsafe { array.dense_slots() }
}

/// Runs the instruction's complete implementation in `execute`. It is the last resort of every handler.
#[cfg_attr(switched, inline(always))]
#[cfg_attr(not(switched), cold, inline(never))]
unsafe fn defer<T: Execute>(vm: &mut Vm, pc: Pc, _: Base) -> Next {
    // SAFETY: as for a handler.
    unsafe { execute::<T>(vm, pc) };
    Next::DRIVER
}

#[cfg_attr(switched, cold, inline(never))]
#[cfg_attr(not(switched), inline(always))]
unsafe fn execute<T: Execute>(vm: &mut Vm, pc: Pc) {
    vm.pc = pc.after::<T>();
    // SAFETY: as for a handler. Every layout starts with the opcode.
    let instruction = unsafe {
        let mut instruction = pc.read::<T>();
        Pc((&raw mut instruction).cast()).write(pc.read::<Op>().form());
        instruction
    };
    vm.failure = instruction.execute(vm).err();
}

/// Defines handlers that have no opcode, and are reached only as the `else` of another. An entry reads `name(machine,
/// operands: Layout[, guarded | bulky]) [else fallback] { body }`.
macro_rules! fallbacks {
    (@else $layout:ident) => { defer::<op::$layout> };
    (@else $layout:ident $fallback:path) => {{
        /// Calling the fallback through a cold function tells the optimiser that the handler's tests mostly pass.
        #[cfg_attr(switched, inline(always))]
        #[cfg_attr(not(switched), cold, inline(never))]
        unsafe fn seldom(vm: &mut Vm, pc: Pc, base: Base) -> Next {
            // SAFETY: as for a handler.
            out_of_line(vm, pc, base, #[inline(always)] |vm, pc, base| unsafe { $fallback(vm, pc, base) })
        }
        seldom
    }};
    ($($(#[$doc:meta])* $name:ident($m:ident, $op:tt: $layout:ident $(, $guard:ident)?) $(else $fallback:path)? $body:block)*) => {$(
        $(#[$doc])*
        #[cfg_attr(switched, inline(always))]
        #[cfg_attr(not(switched), inline(never))]
        pub(in crate::vm) unsafe fn $name(vm: &mut Vm, pc: Pc, base: Base) -> Next {
            #[cfg(test)]
            coverage::note_handler(stringify!($name));
            #[cfg(switched)]
            if $name::STANDS_APART {
                // SAFETY: as for a handler.
                return out_of_line(vm, pc, base, #[inline(always)] |vm, pc, base| unsafe {
                    $name::run(vm, pc, base, Carried::NOTHING, any_instruction)
                });
            }
            // SAFETY: as for a handler.
            unsafe { $name::run(vm, pc, base, Carried::NOTHING, any_instruction) }
        }

        #[allow(non_camel_case_types, reason = "it is named after its handler")]
        pub(in crate::vm) enum $name {}

        impl $name {
            /// It is guarded or bulky.
            #[allow(dead_code, reason = "a fallback is in no sequence")]
            pub(in crate::vm) const STANDS_APART: bool = !stringify!($($guard)?).is_empty();

            /// The handler's body, for a sequence to inline.
            #[inline(always)]
            pub(in crate::vm) unsafe fn run(vm: &mut Vm, pc: Pc, base: Base, carried: Carried, then: Then) -> Next {
                #[inline(always)]
                fn attempt($m: &mut Machine<'_, op::$layout>, $op: Operands<op::$layout>) -> Option<Next> $body

                $(if $guard(vm, pc) {
                    return Next::DRIVER;
                })?
                let mut machine = Machine { vm: &mut *vm, pc, base, then, carried, layout: PhantomData };
                match attempt(&mut machine, Operands(pc.0.cast())) {
                    Some(next) => next,
                    // SAFETY: it takes the same layout.
                    None => unsafe { fallbacks!(@else $layout $($fallback)?)(vm, pc, base) },
                }
            }
        }
    )*};
}
use fallbacks;

/// Some forms, each with its handler and whether that stands apart from sequences.
type List = &'static [(Op, Handler, bool)];

/// Defines the handlers of opcodes, and lists them in `HANDLERS`.
macro_rules! handlers {
    ($($(#[$doc:meta])* $name:ident($m:ident, $op:tt: $layout:ident $(, $guard:ident)?) $(else $fallback:path)? $body:block)*) => {
        fallbacks! { $($(#[$doc])* $name($m, $op: $layout $(, $guard)?) $(else $fallback)? $body)* }
        pub(in crate::vm) const HANDLERS: List = &[$((Op::$name, $name, $name::STANDS_APART)),*];
    };
}
use handlers;

#[cfg(switched)]
use switch::run_from;

#[cfg(not(switched))]
#[inline(always)]
unsafe fn run_from(vm: &mut Vm, pc: Pc, base: Base) {
    // SAFETY: as for a handler.
    unsafe { vm.handlers.get(opcode_at(pc))(vm, pc, base) };
}

impl Vm {
    #[inline(always)]
    fn base(&self) -> Base {
        Base(self.stack.start.wrapping_add(self.stack.frame().sp_offset as usize))
    }

    /// Runs the top frame from `pc`, until a handler returns to the driver loop.
    #[inline(always)]
    pub(in crate::vm::interpreter) fn run_handlers(&mut self) -> JsResult<()> {
        // SAFETY: the top frame is a script function's, and `pc` is in its code.
        unsafe { self.run_handlers_at(self.pc, self.base().0) };
        self.failure.take().map_or(Ok(()), Err)
    }

    /// The same for a caller that has the pc and the frame's address at hand. It leaves any error in `self.failure`.
    ///
    /// # Safety
    /// As for a [`Handler`].
    #[inline(always)]
    pub(in crate::vm::interpreter) unsafe fn run_handlers_at(&mut self, pc: Pc, base: *mut Value) {
        self.native_mark = stack_pointer() ^ self.watch.top_bit();
        // SAFETY: the caller's promise.
        unsafe { run_from(self, pc, Base(base)) };
    }

    pub(in crate::vm) fn run_one_instruction(&mut self) -> JsResult<()> {
        let (pc, base) = (self.pc, self.base());
        // SAFETY: as above.
        unsafe { table::DEFERRED[pc.read::<Op>().form().index()](self, pc, base) };
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Replaces the handlers which assume that every object is truthy and not loosely equal to `null`. Called when the
    /// first object with `[[IsHTMLDDA]]` is made.
    pub(in crate::vm) fn expect_undetectables(&mut self) {
        for form in
            [Op::JumpIfTruthy, Op::JumpIfFalsy, Op::JumpIfLooselyNull, Op::JumpIfNotLooselyNull]
        {
            self.handlers.forms[form.index()] = branches::JumpIf;
        }
        self.break_up_sequences();
        #[cfg(switched)]
        self.leave_switch();
    }
}
