//! Suspending and resuming generators.

use super::natives::{CallNativeMethod, is_inline};
use super::*;
use crate::object::{Instance, Scope};
use crate::vm::interpreter::coroutine::{KEPT_FLAGS, Phase};
use crate::vm::interpreter::frame::{Mode, Resume, flag};
use crate::vm::{Coroutine, CoroutineKind, Inline};

impl<T> Machine<'_, T> {
    /// Saves the top frame in its coroutine, pops it, and gives `result` to its caller.
    #[inline(always)]
    fn park(&mut self, phase: Phase, result: Value) -> Option<Next> {
        let coroutine = self.get(self.code().coroutine.get()).downcast::<Coroutine>()?;
        let registers = coroutine.get(self.vm).registers?;
        if self.vm.stack.frame().has(flag::CHECKPOINT) || registers.cell().needs_barrier() {
            return None;
        }
        // SAFETY: it needs no barrier, and is as large as the frame.
        unsafe { registers.store_unchecked(self.values(Reg::CALLEE, registers.slots().len())) };
        self.finish_parking(coroutine, phase, result)
    }

    /// The rest of [`Self::park`], once the registers are saved. The frame must not have the `CHECKPOINT` flag.
    #[inline(always)]
    fn finish_parking(
        &mut self,
        coroutine: Instance<Coroutine>,
        phase: Phase,
        result: Value,
    ) -> Option<Next> {
        let (frame, pc) = (*self.vm.stack.frame(), self.end());
        let saved = coroutine.get_mut(self.vm);
        (saved.phase, saved.pc, saved.handler_depth) = (phase, pc, frame.handler_depth);
        saved.flags = frame.resume.flags & KEPT_FLAGS;
        let target = match frame.resume.mode {
            // SAFETY: only that instruction uses this mode.
            Mode::IteratorValue => unsafe {
                frame.caller_pc.before::<op::IteratorNext>().read::<op::IteratorNext>().dst
            },
            _ => frame.resume.target,
        };
        self.give(target, result)
    }

    /// `generator.next(sent)`, with its frame at `window`.
    #[inline(always)]
    fn resume(
        &mut self,
        generator: Value,
        sent: Value,
        window: Base,
        resume: Resume,
    ) -> Option<Next> {
        let generator = generator.downcast::<Coroutine>()?;
        let Coroutine { kind, phase, registers, pc, handler_depth, flags, .. } =
            *generator.get(self.vm);
        let registers =
            registers.filter(|_| kind == CoroutineKind::Generator && phase != Phase::Running)?;
        let registers = registers.slots();
        self.fits(window, registers.len())?;
        // SAFETY: the frame fits, and the registers in the phase are its own.
        unsafe {
            short_loop(0..registers.len(), |index| {
                window.0.add(index).write(registers[index].get())
            });
            if let Phase::Yield { dst } | Phase::Suspend { dst, .. } = phase {
                window.at(dst).0.write(sent);
            }
            if let Phase::Suspend { how, .. } = phase {
                window.at(how).0.write(Value::ZERO);
            }
        }
        generator.get_mut(self.vm).phase = Phase::Running;
        self.push_frame(window, 0, || resume.with(flags));
        self.vm.stack.frame_mut().handler_depth = handler_depth;
        self.safepoint_at(pc, window)
    }
}

impl Machine<'_, op::IteratorNext> {
    #[inline(always)]
    fn step_generator(&mut self, op: &op::IteratorNext) -> Option<Next> {
        let resume = Resume::by(Mode::IteratorValue, op.record);
        self.resume(self.get(op.record), Value::UNDEFINED, self.above(), resume)
    }
}

handlers! {
    NewCoroutine(m, _: NewCoroutine, guarded) {
        m.vm.start_coroutine();
        m.next_or_collect()
    }
    Start(m, _: Start, guarded) {
        let (code, resume) = (m.code(), m.vm.stack.frame().resume);
        let generator = m.get(code.coroutine.get()).downcast::<Coroutine>().filter(|_| !resume.is_unusual(0))?;
        let values = m.values(Reg::CALLEE, code.frame_size.get() as usize);
        let registers = Scope::try_from_values(m.vm, values)?;
        generator.get_mut(m.vm).registers = Some(registers);
        m.finish_parking(generator, Phase::Start, generator.into())
    }
    Finish(m, op: Finish, guarded) {
        let (frame, shape) = (*m.vm.stack.frame(), m.code().realm.result_shape);
        let generator = m.get(m.code().coroutine.get()).downcast::<Coroutine>().filter(|_| !frame.has(flag::CHECKPOINT))?;
        if frame.resume.mode == Mode::Value {
            let value = m.input(&op.value);
            // SAFETY: the shape has those two keys.
            let result = unsafe { Object::try_new(m.vm, shape, &[value, Value::TRUE], 2) }?;
            generator.get_mut(m.vm).finish();
            return m.give(frame.resume.target, result.into());
        }
        (frame.resume.mode == Mode::IteratorValue).then(|| generator.get_mut(m.vm).finish())?;
        let pc = m.pop_frame();
        m.set(frame.resume.target.plus(1), Value::HOLE);
        // SAFETY: only `IteratorNext` uses this mode, and it ends with its label.
        let done = unsafe { pc.before::<Displacement>().read::<Displacement>() };
        m.jump_from(pc, done)
    }
    Yield(m, op: Yield, guarded) {
        let (value, shape) = (m.input(&op.value), m.code().realm.result_shape);
        let result = match m.vm.stack.frame().resume.mode {
            Mode::IteratorValue => value,
            // SAFETY: the shape has those two keys.
            Mode::Value => unsafe { Object::try_new(m.vm, shape, &[value, Value::FALSE], 2) }?.into(),
            _ => return None,
        };
        m.park(Phase::Yield { dst: op.dst }, result)
    }
    Suspend(m, op: Suspend, guarded) {
        (m.vm.stack.frame().resume.mode == Mode::Value).then(|| m.park(Phase::Suspend { dst: op.dst, how: op.how }, m.input(&op.value)))?
    }
    CallNext(m, op: CallMethod, guarded) else CallNativeMethod {
        is_inline(m.input(&op.window), Inline::GeneratorNext)?;
        m.may_push(op.tail)?;
        let sent = if op.argc == 0 { Value::UNDEFINED } else { m.get(op.window.plus(2)) };
        m.resume(m.get(op.window.plus(1)), sent, m.base.at(op.window), Resume::to(op.dst))
    }
    ToAwaitable(m, op: ToAwaitable) else await_promise { m.put(op.dst, Some(m.input(&op.value)).filter(|value| !value.is_object())?) }
    NextOfGenerator(m, op: IteratorNext, guarded) else super::elements::IteratorNext {
        is_inline(m.get(op.record.plus(1)), Inline::GeneratorNext)?;
        m.step_generator(&op)
    }
}

fallbacks! {
    await_promise(m, op: ToAwaitable, guarded) {
        let value = m.input(&op.value);
        m.vm.as_plain_promise(value)?;
        m.put(op.dst, value)
    }
    next_otherwise(m, op: IteratorNext, guarded) else super::frames::step_native_iterator {
        let is_generator = m.get(op.record.plus(1)).as_native()?.native().inline == Inline::GeneratorNext;
        m.become_form(if is_generator { Op::NextOfGenerator } else { Op::NextOfNative });
        is_generator.then(|| m.step_generator(&op))?
    }
}
