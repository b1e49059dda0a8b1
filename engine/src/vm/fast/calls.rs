//! Calls of script functions, and returns.

use super::*;
use crate::vm::Inline;
use crate::vm::call::SHALLOW_DEPTH;
use crate::vm::frame::{Frame, Mode, Resume, flag};

impl<T> Machine<'_, T> {
    #[inline(always)]
    pub(super) fn offset(&self, window: Base) -> u32 {
        // SAFETY: both point into the value stack.
        unsafe { window.0.offset_from_unsigned(self.vm.stack.start) as u32 }
    }

    #[inline(always)]
    pub(super) fn fits(&self, window: Base, size: usize) -> Option<()> {
        (window.0.wrapping_add(size) <= self.vm.stack.end).then_some(())
    }

    /// The window is in the value stack, above the top frame's first two registers.
    #[inline(always)]
    pub(super) fn push_frame(&mut self, window: Base, argc: u32, resume: Resume) {
        let frame = Frame {
            caller_pc: self.end(),
            sp_offset: self.offset(window),
            argc,
            resume,
            handler_depth: 0,
        };
        // SAFETY: the frame stack has room for every frame that fits in the value stack.
        unsafe {
            self.vm.stack.top_frame = self.vm.stack.top_frame.add(1);
            self.vm.stack.top_frame.write(frame);
        }
    }

    /// Pushes a frame of `code`, which fits, and runs it from `entry`.
    #[inline(always)]
    fn start(
        &mut self,
        code: Record<Code>,
        window: Base,
        argc: u32,
        resume: Resume,
        entry: impl FnOnce() -> Pc,
    ) -> Option<Next> {
        self.push_frame(window, argc, resume.with(code.frame_flags));
        for missing in argc..code.parameter_count.get() {
            // SAFETY: the parameters are in the frame. A volatile write keeps the loop small.
            unsafe { window.0.add(2 + missing as usize).write_volatile(Value::UNDEFINED) };
        }
        self.safepoint_at(entry(), window)
    }

    /// Calls a window whose callee is a script function.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        callee: Value,
        window: Base,
        argc: u32,
        resume: impl FnOnce() -> Resume,
    ) -> Option<Next> {
        let code = callee.as_function()?.code();
        self.fits(window, code.frame_size.get() as usize)?;
        self.start(code, window, argc, resume(), || code.entry.get())
    }

    /// An implicit call without arguments, above all the frame's registers.
    #[inline(always)]
    pub(super) fn call_above(
        &mut self,
        callee: Value,
        this: Value,
        resume: Resume,
    ) -> Option<Next> {
        let frame = self.vm.stack.frame();
        let size = self.code().frame_size.get().max(if frame.has(flag::VARIADIC) {
            0
        } else {
            frame.argc + 2
        });
        let window = Base(self.base.0.wrapping_add(size as usize));
        self.fits(window, 2)?;
        // SAFETY: just checked.
        unsafe { window.0.cast::<[Value; 2]>().write([callee, this]) };
        self.enter(callee, window, 0, || resume)
    }

    /// Whether a call may push a frame, rather than replace one.
    #[inline(always)]
    pub(super) fn may_push(&self, tail: bool) -> Option<()> {
        (!tail || self.vm.stack.depth() < SHALLOW_DEPTH).then_some(())
    }

    #[inline(always)]
    fn call_plainly(&mut self, op: &op::Call) -> Option<Next> {
        let (callee, window) = (self.get(op.callee), self.base.at(op.window));
        let code = callee.as_function()?.code();
        self.fits(window, code.frame_size.get() as usize)?;
        self.set(op.window, callee);
        self.set(op.window.plus(1), Value::UNDEFINED);
        self.start(code, window, op.argc.into(), Resume::to(op.dst), || code.entry.get())
    }

    /// Pops the top frame, which carries no watermark, and makes its caller the running one.
    #[inline(always)]
    pub(super) fn pop_frame(&mut self) -> Pc {
        let caller_pc = self.vm.stack.frame().caller_pc;
        self.vm.stack.top_frame = self.vm.stack.top_frame.wrapping_sub(1);
        self.base = self.vm.base();
        caller_pc
    }

    #[inline(always)]
    fn give(&mut self, target: Reg, value: Value) -> Option<Next> {
        let pc = self.pop_frame();
        self.set(target, value);
        // SAFETY: the caller is a script function, since the mode is not `Entry`.
        unsafe { dispatch(self.vm, pc, self.base) }
    }

    #[inline(always)]
    fn leave(&mut self, value: Value) -> Option<Next> {
        let resume = self.vm.stack.frame().resume;
        if !resume.is_unusual(0) {
            return self.give(resume.target, value);
        }
        std::hint::cold_path();
        if !resume.is_unusual(flag::CONSTRUCT) {
            self.give(resume.target, if value.is_object() { value } else { self.get(Reg::THIS) })
        } else if resume.mode == Mode::Discard && resume.flags & flag::CHECKPOINT == 0 {
            let pc = self.pop_frame();
            // SAFETY: as above.
            unsafe { dispatch(self.vm, pc, self.base) }
        } else {
            None
        }
    }
}

handlers! {
    Call(m, op: Call) { m.call_plainly(&op) }
    TailCall(m, op: Call) { m.may_push(op.tail).and_then(|()| m.call_plainly(&op)) }
    CallMethod(m, op: CallMethod) { m.enter(m.get(op.window), m.base.at(op.window), op.argc.into(), || Resume::to(op.dst)) }
    TailCallMethod(m, op: CallMethod) {
        m.may_push(op.tail)?;
        m.enter(m.get(op.window), m.base.at(op.window), op.argc.into(), || Resume::to(op.dst))
    }
    /// Without `call` itself, the window is the one to make.
    CallCall(m, op: CallMethod) else super::natives::CallNativeMethod {
        super::natives::is_inline(m.get(op.window), Inline::Call)?;
        m.may_push(op.tail)?;
        let window = op.window.plus(1);
        m.enter(m.get(window), m.base.at(window), u32::from(op.argc) - 1, || Resume::to(op.dst))
    }
    ApplyArguments(m, op: ApplyArguments) {
        super::natives::is_inline(m.get(op.window), Inline::Apply).filter(|()| m.get(op.object).is_hole())?;
        let (callee, argc, window) = (m.get(op.window.plus(1)), m.vm.stack.frame().argc, m.base.at(op.window.plus(1)));
        let code = callee.as_function()?.code();
        m.fits(window, code.frame_size.get().max(2 + argc) as usize)?;
        for (index, &argument) in m.all_arguments().iter().enumerate() {
            // SAFETY: just checked.
            unsafe { window.0.add(2 + index).write_volatile(argument) };
        }
        m.start(code, window, argc, Resume::to(op.dst), || code.entry.get())
    }
    Construct(m, op: Construct) else super::natives::construct_native {
        let (callee, new_target, window) = (m.get(op.callee), m.get(op.new_target), m.base.at(op.window));
        let code = Some(callee.as_function()?.code()).filter(|code| code.is_constructor)?;
        m.fits(window, code.frame_size.get() as usize)?;
        let (this, entry) = match code.has_simple_entry.get().then(|| super::frames::new_this(m.vm, new_target)).flatten() {
            Some(this) => (this.into(), code.construct_entry.get().after::<op::EnterConstructor>()),
            None => (new_target, code.construct_entry.get()),
        };
        // SAFETY: the window is in the frame.
        unsafe { window.0.cast::<[Value; 2]>().write([callee, this]) };
        m.start(code, window, op.argc.into(), Resume::to(op.dst).with(flag::CONSTRUCT), || entry)
    }
    Return(m, op: Return) { m.leave(m.get(op.value)) }
    ReturnConst(m, op: ReturnConst) { m.leave(op.value) }
}
