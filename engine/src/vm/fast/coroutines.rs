//! Suspending and resuming generators.

use super::natives::{CallNativeMethod, is_inline};
use super::*;
use crate::heap::flag::BARRIER;
use crate::vm::coroutine::{KEPT_FLAGS, Phase};
use crate::vm::frame::{Mode, Resume, flag};
use crate::vm::{Coroutine, CoroutineKind, Inline};

impl<T> Machine<'_, T> {
    /// Moves the top frame to its coroutine, and gives `result` to its caller.
    #[inline(always)]
    fn park(&mut self, phase: Phase, result: Value) -> Option<Next> {
        let frame = *self.vm.stack.frame();
        let coroutine = self.get(self.code().coroutine.get()).downcast::<Coroutine>()?;
        let registers = coroutine.get(self.vm).registers?;
        if frame.has(flag::CHECKPOINT) || registers.cell().header().has(BARRIER) {
            return None;
        }
        // SAFETY: it needs no barrier, and is as large as the frame.
        unsafe { registers.store_unchecked(self.values(Reg::CALLEE, registers.slots().len())) };
        let pc = self.end();
        let saved = coroutine.get_mut_untraced(self.vm);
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
        let registers = registers
            .filter(|_| kind == CoroutineKind::Generator && phase != Phase::Running)?
            .slots();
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
        generator.get_mut_untraced(self.vm).phase = Phase::Running;
        self.push_frame(window, 0, resume.with(flags));
        self.vm.stack.frame_mut().handler_depth = handler_depth;
        self.safepoint_at(pc, window)
    }
}

handlers! {
    Yield(m, op: Yield, guarded) {
        let (value, shape) = (m.get(op.value), m.code().realm.result_shape);
        let result = match m.vm.stack.frame().resume.mode {
            Mode::IteratorValue => value,
            // SAFETY: the shape has those two keys.
            Mode::Value => unsafe { Object::try_new(m.vm, shape, &[value, Value::FALSE], 2) }?.into(),
            _ => return None,
        };
        m.park(Phase::Yield { dst: op.dst }, result)
    }
    Suspend(m, op: Suspend, guarded) {
        (m.vm.stack.frame().resume.mode == Mode::Value).then(|| m.park(Phase::Suspend { dst: op.dst, how: op.how }, m.get(op.value)))?
    }
    CallNext(m, op: CallMethod, guarded) else CallNativeMethod {
        is_inline(m.get(op.window), Inline::GeneratorNext)?;
        m.may_push(op.tail)?;
        let sent = if op.argc == 0 { Value::UNDEFINED } else { m.get(op.window.plus(2)) };
        m.resume(m.get(op.window.plus(1)), sent, m.base.at(op.window), Resume::to(op.dst))
    }
    ToAwaitable(m, op: ToAwaitable) { m.put(op.dst, Some(m.get(op.value)).filter(|value| !value.is_object())?) }
}

fallbacks! {
    step_generator(m, op: IteratorNext, guarded) else super::frames::step_native_iterator {
        is_inline(m.get(op.record.plus(1)), Inline::GeneratorNext)?;
        m.resume(m.get(op.record), Value::UNDEFINED, m.above(), Resume::by(Mode::IteratorValue, op.record))
    }
}
