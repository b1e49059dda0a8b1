//! Coroutines: generators and async functions. While one is suspended, its frame and registers are kept on the heap.

use super::frame::{Frame, Mode, Resume, flag};
use crate::bytecode::Reg;
use crate::heap::Trace;
use crate::object::{Family, Function, Instance, Payload, Scope, Shape};
use crate::snapshot::Saved;
use crate::value::Value;
use crate::vm::code::encoding::Pc;
use crate::vm::{Call, JsResult, Vm};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace, Saved)]
pub enum CoroutineKind {
    Generator,
    AsyncFunction,
    AsyncGenerator,
}

/// How a coroutine is resumed. The `Suspend` instruction gives scripts these as numbers, so the order matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace, Saved)]
pub enum Resumption {
    Next,
    Throw,
    Return,
}

/// Whether a coroutine is running, finished or suspended. A suspended phase is named after the instruction that
/// suspended it, and holds the registers that the resumption will write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::vm) enum Phase {
    Running,
    Finished,
    Start,
    Yield { dst: Reg },
    Suspend { dst: Reg, how: Reg },
    Await { dst: Reg },
}

/// The flags that a frame has again when it resumes.
pub(in crate::vm) const KEPT_FLAGS: u8 = flag::STRICT | flag::ALIASED_ARGV | flag::COROUTINE;

#[derive(Trace)]
#[trace(name = "Coroutine")]
pub struct Coroutine {
    pub kind: CoroutineKind,
    /// An async function's promise, or an async generator's queue.
    pub data: Value,
    #[trace(plain)]
    pub(in crate::vm) phase: Phase,
    /// How it was last resumed, for stack traces. This is valid only while `pc` is `NONE`: the fast handlers set
    /// neither field, and resume only by `next`.
    pub(super) resumption: Resumption,
    pub(in crate::vm) has_awaited: bool,
    /// A copy of the frame's registers as of the last suspension. `None` before the first, and once it has finished.
    pub(super) registers: Option<Scope>,
    #[trace(plain)]
    pub(super) pc: Pc,
    pub(super) handler_depth: u32,
    pub(super) flags: u8,
}

impl Payload for Coroutine {
    const CLASS: &'static str = "Generator";
}

impl Coroutine {
    pub(super) fn new(kind: CoroutineKind, data: Value) -> Coroutine {
        Coroutine {
            kind,
            data,
            phase: Phase::Running,
            resumption: Resumption::Next,
            has_awaited: false,
            registers: None,
            pc: Pc::NONE,
            handler_depth: 0,
            flags: 0,
        }
    }

    pub(super) fn finish(&mut self) {
        (self.phase, self.registers) = (Phase::Finished, None);
    }

    /// Which of `next`, `throw` and `return` resumed this running generator. That call has no frame, so a trace asks
    /// here.
    pub(in crate::vm) fn resumer(&self) -> Option<&'static str> {
        let name = match (self.resumption, self.pc) {
            (Resumption::Throw, Pc::NONE) => "throw",
            (Resumption::Return, Pc::NONE) => "return",
            _ => "next",
        };
        (self.kind == CoroutineKind::Generator && self.registers.is_some()).then_some(name)
    }

    /// The callee, the receiver and the pc of the suspended frame, for a trace to show.
    pub(in crate::vm) fn suspension(&self) -> Option<(Value, Value, Pc)> {
        self.registers.map(|registers| (registers.get(0), registers.get(1), self.pc))
    }
}

impl Vm {
    #[inline]
    pub(in crate::vm) fn coroutine_of(&self, frame: &Frame) -> Option<Instance<Coroutine>> {
        let registers = &self.stack.values()
            [frame.has(flag::COROUTINE).then_some(frame.sp_offset as usize)?..];
        registers[usize::from(registers[0].as_function()?.code().coroutine.get().0)].downcast()
    }

    #[inline(always)]
    pub(in crate::vm) fn running_coroutine(&self) -> Instance<Coroutine> {
        self.reg(self.code().coroutine.get()).downcast().expect("a coroutine is running")
    }

    /// Creates the coroutine for the top frame, and stores it in the register that the compiler set aside.
    #[inline]
    pub(super) fn start_coroutine(&mut self) {
        let function = self.function();
        let code = function.code();
        let kind = code.coroutine_kind.get();
        let (shape, data) = match kind {
            CoroutineKind::AsyncFunction => (code.realm.object_shape, self.new_promise().into()),
            _ => (
                function.instance_shape().unwrap_or_else(|| self.generator_shape(function, kind)),
                Value::UNDEFINED,
            ),
        };
        let coroutine = Instance::new(self, shape, Coroutine::new(kind, data));
        self.set_reg(code.coroutine.get(), coroutine);
        self.stack.frame_mut().resume.flags |= flag::COROUTINE;
    }

    #[cold]
    fn generator_shape(&mut self, function: Function, kind: CoroutineKind) -> Shape {
        let fallback = match kind {
            CoroutineKind::AsyncGenerator => self.library.async_generator_prototype,
            _ => self.library.generator_prototype,
        };
        let own = self
            .find_own(function.object(), self.names.prototype)
            .and_then(|own| own.value.as_object());
        let prototype = own.unwrap_or_else(|| self.intrinsic(fallback));
        let shape = Shape::root(self, Some(prototype), Family::Plain);
        function.set_instance_shape(self, own.map(|_| shape));
        shape
    }

    /// Suspends the top frame: saves it and its registers in the coroutine, and pops it. Returns where the frame's
    /// caller wants a result.
    #[inline]
    pub(super) fn park(&mut self, coroutine: Instance<Coroutine>, phase: Phase) -> Resume {
        let (pc, size) = (self.pc, self.code().frame_size.get());
        let frame = self.pop_frame();
        let (heap, values) = (
            &mut self.space.heap,
            &self.stack.values()[frame.sp_offset as usize..][..size as usize],
        );
        match coroutine.get(heap).registers {
            Some(registers) => registers.store(heap, values),
            None => {
                let registers = Scope::from_values(heap, values);
                coroutine.get_mut(heap).registers = Some(registers);
            }
        }
        let saved = coroutine.get_mut(self);
        (saved.phase, saved.pc, saved.handler_depth) = (phase, pc, frame.handler_depth);
        saved.flags = frame.resume.flags & KEPT_FLAGS;
        frame.resume
    }

    /// Puts a suspended coroutine's frame back on the stack at `sp`, and completes the instruction that suspended it by
    /// giving it `value`, or throwing that.
    #[inline]
    pub(super) fn resume(
        &mut self,
        coroutine: Instance<Coroutine>,
        how: Resumption,
        value: Value,
        sp: usize,
        resume: Resume,
    ) -> JsResult<()> {
        let Coroutine { phase, registers, pc, handler_depth, flags, .. } = *coroutine.get(self);
        let Some(registers) = registers.filter(|_| phase != Phase::Running) else {
            return Err(self.type_error("Generator is already running"));
        };
        let registers = registers.slots();
        self.ensure_stack(sp + registers.len())?;
        for (register, saved) in self.stack.values_mut()[sp..].iter_mut().zip(registers) {
            *register = saved.get();
        }
        let resume = resume.only(0).with(flags);
        self.stack.push(Frame {
            caller_pc: self.pc,
            sp_offset: sp as u32,
            argc: 0,
            resume,
            handler_depth,
        });
        let state = coroutine.get_mut(self);
        (state.phase, state.resumption, state.pc) = (Phase::Running, how, Pc::NONE);
        self.pc = pc;
        self.countdown -= 1;
        match (phase, how) {
            (Phase::Suspend { dst, how: register }, _) => {
                self.set_reg(dst, value);
                self.set_reg(register, how as u8);
            }
            (_, Resumption::Throw) => return Err(self.throw(value)),
            (Phase::Yield { dst } | Phase::Await { dst }, _) => {
                self.set_reg(dst, value);
                if how == Resumption::Return {
                    self.take_jump();
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends the running native by resuming the coroutine in place of the native's own frame. The native must return the
    /// result at once.
    pub fn switch_to(
        &mut self,
        call: Call,
        coroutine: Instance<Coroutine>,
        how: Resumption,
        value: Value,
    ) -> JsResult<Value> {
        let frame = self.pop_frame();
        self.resume(coroutine, how, value, call.sp(), frame.resume).map(|()| Value::SWITCHED)
    }

    /// A generator's `next`, `throw` or `return`.
    #[inline]
    pub fn resume_generator(&mut self, call: Call, how: Resumption) -> JsResult<Value> {
        let generator = self
            .this(call)
            .downcast::<Coroutine>()
            .filter(|it| it.get(self).kind == CoroutineKind::Generator);
        let generator =
            generator.ok_or_else(|| self.incompatible_receiver(call, Coroutine::CLASS))?;
        let value = self.arg(call, 0);
        if generator.get(self).phase == Phase::Start && how != Resumption::Next {
            generator.get_mut(self).finish();
        }
        match (generator.get(self).phase, how) {
            (Phase::Finished, Resumption::Next) => Ok(self.iterator_result(Value::UNDEFINED, true)),
            (Phase::Finished, Resumption::Return) => Ok(self.iterator_result(value, true)),
            (Phase::Finished, Resumption::Throw) => Err(self.throw(value)),
            _ => self.switch_to(call, generator, how, value),
        }
    }

    pub(in crate::vm) fn resume_from_host(
        &mut self,
        coroutine: Instance<Coroutine>,
        how: Resumption,
        value: Value,
    ) -> JsResult<()> {
        self.run(|vm| vm.resume(coroutine, how, value, vm.top(), Resume::ENTRY)).map(drop)
    }

    /// Hands a generator's value to whatever resumed it, as `{ value, done }`. A `for-of` loop takes the bare value
    /// instead, which saves the allocation.
    #[inline]
    pub(super) fn deliver_yielded(
        &mut self,
        resume: Resume,
        value: Value,
        done: bool,
    ) -> JsResult<()> {
        let result = match resume.mode {
            Mode::IteratorValue if done => Value::HOLE,
            Mode::IteratorValue => value,
            _ => self.iterator_result(value, done),
        };
        self.deliver(resume, result)
    }
}
