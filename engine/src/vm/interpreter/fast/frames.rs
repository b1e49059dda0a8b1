//! A function's first instructions, its extra arguments, and the steps of built-in iterators.

use super::*;
use crate::vm::interpreter::frame::flag;

/// The object that `new` makes. `None` if its shape is not known yet, or allocating it would take the slow path.
#[inline(always)]
pub(super) fn new_this(vm: &mut Vm, new_target: Value) -> Option<Object> {
    let shape = new_target.as_function()?.instance_shape()?;
    // SAFETY: the shape is a root.
    unsafe { Object::try_new(vm, shape, &[], shape.expected_slots.get()) }
}

impl<T> Machine<'_, T> {
    /// Every argument of the running function, which must have begun with `EnterVariadic`.
    #[inline(always)]
    pub(super) fn all_arguments<'a>(&self) -> &'a [Value] {
        let frame = self.vm.stack.frame();
        debug_assert!(frame.has(flag::VARIADIC));
        // SAFETY: they lie just below the frame.
        unsafe {
            std::slice::from_raw_parts(self.base.0.sub(frame.argc as usize), frame.argc as usize)
        }
    }
}

impl Machine<'_, op::IteratorNext> {
    #[inline(always)]
    fn step_native(&mut self, op: &op::IteratorNext) -> Option<Next> {
        let (iterator, step) =
            (self.get(op.record), self.get(op.record.plus(1)).as_native()?.native().step?);
        self.vm.pc = self.end();
        let stepped = step(self.vm, iterator);
        self.base = self.vm.base();
        match stepped {
            Ok(value) if value?.is_hole() => {
                self.set(op.record.plus(1), Value::HOLE);
                self.jump(op.done)
            }
            Ok(value) => self.put_new(op.dst, value?),
            Err(thrown) => {
                self.vm.failure = Some(thrown);
                Some(Next::DRIVER)
            }
        }
    }
}

handlers! {
    EnterVariadic(m, _: EnterVariadic) {
        let (code, argc) = (m.code(), m.vm.stack.frame().argc);
        let (from, to) = (m.base, Base(m.base.0.wrapping_add(2 + argc as usize)));
        m.fits(to, code.frame_size.get() as usize)?;
        // SAFETY: both frames are in the stack.
        unsafe {
            to.0.cast::<[Value; 2]>().write(from.0.cast::<[Value; 2]>().read());
            short_loop(0..code.parameter_count.get() as usize, |index| {
                to.0.add(2 + index).write(if index < argc as usize { from.0.add(2 + index).read() } else { Value::UNDEFINED })
            });
        }
        let frame = m.vm.stack.frame_mut();
        frame.sp_offset += 2 + argc;
        frame.resume.flags |= flag::VARIADIC;
        m.base = to;
        m.next()
    }
    EnterConstructor(m, op: EnterConstructor) {
        if !m.vm.stack.frame().has(flag::CONSTRUCT) {
            let this = (!m.code().is_class).then(|| m.get(Reg::THIS))?;
            m.set(op.new_target, Value::UNDEFINED);
            return m.put_seldom(Reg::THIS, this);
        }
        let new_target = m.get(Reg::THIS);
        let this = if m.code().is_derived { Value::HOLE } else { new_this(m.vm, new_target)?.into() };
        m.set(op.new_target, new_target);
        m.put(Reg::THIS, this)
    }
    CoerceThis(m, _: CoerceThis) {
        let this = m.get(Reg::THIS);
        if this.is_object() { m.next() } else { this.is_nullish().then(|| m.put_seldom(Reg::THIS, m.code().realm.global))? }
    }
    DerivedResult(m, op: DerivedResult) { m.put(op.dst, m.input(&op.value).defined().unwrap_or(m.get(op.this)).as_object()?) }
    NewRest(m, op: NewRest) {
        let (shape, rest) = (m.code().realm.array_shape, m.all_arguments().get(op.skip.into()..).unwrap_or_default());
        // SAFETY: the shape is a root.
        let array = unsafe { Object::try_new_array(m.vm, shape, rest) }?;
        m.put(op.dst, array)
    }
    ArgumentCount(m, op: ArgumentCount) { m.input(&op.object).is_hole().then(|| m.put(op.dst, m.vm.stack.frame().argc))? }
    GetArgument(m, op: GetArgument) {
        let argument = m.all_arguments().get(m.input(&op.key).index_or_huge()).filter(|_| m.input(&op.object).is_hole())?;
        m.put(op.dst, *argument)
    }
    NextOfNative(m, op: IteratorNext, guarded) else super::elements::IteratorNext { m.step_native(&op) }
}

fallbacks! {
    step_native_iterator(m, op: IteratorNext, guarded) { m.step_native(&op) }
}
