//! Calls of script functions, and returns.

use super::*;
use crate::heap::Kind;
use crate::value::opaque;
use crate::vm::Inline;
use crate::vm::code::cache::EntryHint;
use crate::vm::interpreter::call::SHALLOW_DEPTH;
use crate::vm::interpreter::frame::{Frame, Mode, Resume, flag};
use std::mem::offset_of;

/// Gives `entry`, but takes it from the hint of the call that ends at `end` if that is right. The processor predicts
/// that it is, and so starts on the callee without waiting for the chain of loads that leads to `entry`.
#[inline(always)]
fn foresee(end: Pc, entry: Pc) -> Pc {
    let place = end.before::<EntryHint>();
    // SAFETY: only instructions with a hint use this.
    let guess =
        (end.0 as usize).wrapping_add_signed(unsafe { place.read::<EntryHint>() }.0 as isize);
    if opaque(guess as u64) == entry.0 as u64 {
        return Pc(guess as *mut u8);
    }
    std::hint::cold_path();
    // SAFETY: as above.
    unsafe { place.write(EntryHint((entry.0 as usize).wrapping_sub(end.0 as usize) as i32)) };
    entry
}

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

    /// Pushes a frame at `window`, which must be in the value stack and above the top frame's first two registers.
    /// Gives the window's offset.
    ///
    /// Each field is computed just before it is stored, so that a call needs no more machine registers than are free.
    #[inline(always)]
    pub(super) fn push_frame(
        &mut self,
        window: Base,
        argc: u32,
        resume: impl FnOnce() -> Resume,
    ) -> u32 {
        // SAFETY: the frame stack has room for every frame that fits in the value stack. A frame ends with its `resume` and
        // its `handler_depth`, which are written as one word.
        unsafe {
            let frame = self.vm.stack.top_frame.add(1);
            self.vm.stack.top_frame = frame;
            (*frame).argc = argc;
            (*frame).caller_pc = self.end();
            let offset = self.offset(window);
            (*frame).sp_offset = offset;
            let last_word = std::mem::transmute::<[u32; 2], u64>([resume().bits(), 0]);
            frame.byte_add(offset_of!(Frame, resume)).cast::<u64>().write_unaligned(last_word);
            offset
        }
    }

    /// Pushes a frame of `code` and runs it from `entry`. The caller has checked that the frame fits.
    #[inline(always)]
    fn start(
        &mut self,
        code: Record<Code>,
        window: Base,
        argc: u32,
        resume: impl FnOnce() -> Resume,
        entry: impl FnOnce() -> Pc,
    ) -> Option<Next> {
        if argc < code.parameter_count.get() {
            std::hint::cold_path();
            // SAFETY: the parameters are in the frame.
            short_loop(
                opaque(argc.into()) as usize..code.parameter_count.get() as usize,
                |missing| unsafe { window.0.add(2 + missing).write(Value::UNDEFINED) },
            );
        }
        self.push_frame(window, argc, || resume().with(code.frame_flags));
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
        self.start(code, window, argc, resume, || code.entry.get())
    }

    /// The common case of `CallMethod`.
    #[inline(always)]
    fn enter_method(&mut self, op: &op::CallMethod) -> Option<Next> {
        let (code, window, end) =
            (self.input(&op.window).as_function()?.code(), self.base.at(op.window), self.end());
        self.fits(window, code.frame_size.get() as usize)?;
        self.start(
            code,
            window,
            op.argc.into(),
            || Resume::to(op.dst),
            || foresee(end, code.entry.get()),
        )
    }

    /// The address just past the running frame's registers and arguments.
    #[inline(always)]
    pub(super) fn above(&self) -> Base {
        let frame = self.vm.stack.frame();
        let window_size = if frame.has(flag::VARIADIC) { 0 } else { frame.argc + 2 };
        Base(self.base.0.wrapping_add(self.code().frame_size.get().max(window_size) as usize))
    }

    /// Calls a script function, such as a getter, for which the compiler reserved no window. `values` are the callee,
    /// the receiver and the arguments, and are written above all the frame's registers.
    #[inline(always)]
    pub(super) fn call_above<const N: usize>(
        &mut self,
        values: [Value; N],
        resume: Resume,
    ) -> Option<Next> {
        let window = self.above();
        self.fits(window, N)?;
        // SAFETY: just checked.
        unsafe { window.0.cast::<[Value; N]>().write(values) };
        self.enter(values[0], window, N as u32 - 2, || resume)
    }

    /// Calls a script function with `arguments`, which lie outside the window.
    #[inline(always)]
    fn call_with(
        &mut self,
        callee: Value,
        window: Base,
        arguments: &[Value],
        dst: Reg,
    ) -> Option<Next> {
        let (code, argc) = (callee.as_function()?.code(), arguments.len() as u32);
        self.fits(window, code.frame_size.get().max(2 + argc) as usize)?;
        // SAFETY: just checked.
        unsafe { copy_values(arguments, window.0.add(2)) };
        self.start(code, window, argc, || Resume::to(dst), || code.entry.get())
    }

    /// `None` for a tail call so deep that it must replace its frame, which no handler does.
    #[inline(always)]
    pub(super) fn may_push(&self, tail: bool) -> Option<()> {
        (self.vm.stack.depth() < SHALLOW_DEPTH || !tail).then_some(())
    }

    #[inline(always)]
    fn call_plainly(&mut self, op: &op::Call) -> Option<Next> {
        let (callee, window) = (self.input(&op.callee), self.base.at(op.window));
        let code = callee.as_function()?.code();
        self.fits(window, code.frame_size.get() as usize)?;
        // SAFETY: the window is in the frame.
        unsafe { window.0.cast::<[Value; 2]>().write([callee, Value::UNDEFINED]) };
        let end = self.end();
        self.start(
            code,
            window,
            op.argc.into(),
            || Resume::to(op.dst),
            || foresee(end, code.entry.get()),
        )
    }

    /// Calls a script function that has been bound to a receiver alone.
    #[inline(always)]
    fn call_bound(&mut self, callee: Value, window: Reg, argc: u16, dst: Reg) -> Option<Next> {
        let bound = callee.as_bound().filter(|bound| bound.arguments.is_none())?;
        let code = bound.target.as_function()?.code();
        self.fits(self.base.at(window), code.frame_size.get() as usize)?;
        self.set(window, bound.target);
        self.set(window.plus(1), bound.this);
        self.start(code, self.base.at(window), argc.into(), || Resume::to(dst), || code.entry.get())
    }

    /// Pops the top frame, and gives the pc of its caller. The frame must not have the `CHECKPOINT` flag.
    #[inline(always)]
    pub(super) fn pop_frame(&mut self) -> Pc {
        let caller_pc = self.vm.stack.frame().caller_pc;
        self.vm.stack.top_frame = self.vm.stack.top_frame.wrapping_sub(1);
        self.base = self.vm.base();
        caller_pc
    }

    #[inline(always)]
    pub(super) fn give(&mut self, target: Reg, value: Value) -> Option<Next> {
        let pc = self.pop_frame();
        self.set(target, value);
        // SAFETY: the caller is a script function, since the mode is not `Entry`.
        unsafe { dispatch(self.vm, pc, self.base) }
    }

    #[inline(always)]
    fn leave(&mut self, value: Value) -> Option<Next> {
        let resume = self.vm.stack.frame().resume;
        if resume.is_unusual(0) { None } else { self.give(resume.target, value) }
    }

    #[inline(always)]
    fn leave_unusually(&mut self, value: Value) -> Option<Next> {
        let resume = self.vm.stack.frame().resume;
        if !resume.is_unusual(flag::CONSTRUCT) {
            self.give(resume.target, if value.is_object() { value } else { self.get(Reg::THIS) })
        } else if resume.mode == Mode::Discard && resume.flags & flag::CHECKPOINT == 0 {
            let pc = self.pop_frame();
            // SAFETY: as above.
            unsafe { dispatch(self.vm, pc, self.base) }
        } else if resume.mode == Mode::Entry
            && resume.flags & (flag::CHECKPOINT | flag::CONSTRUCT) == 0
        {
            (self.vm.pc, self.vm.result) = (self.pop_frame(), value);
            Some(Next::DRIVER)
        } else {
            None
        }
    }
}

/// An array's elements, if it has no holes and is so short that copying them need not be charged as fuel.
#[inline(always)]
pub(super) fn short_list<'a>(array: Object) -> Option<&'a [Value]> {
    Some(elements_of(array))
        .filter(|list| list.len() <= 64 && list.iter().all(|value| !value.is_hole()))
}

handlers! {
    Call(m, op: Call) else call_bound { m.call_plainly(&op) }
    TailCall(m, op: Call) else call_bound {
        m.may_push(op.tail)?;
        m.call_plainly(&op)
    }
    CallMethod(m, op: CallMethod) else call_bound_method { m.enter_method(&op) }
    TailCallMethod(m, op: CallMethod) else call_bound_method {
        m.may_push(op.tail)?;
        m.enter_method(&op)
    }
    /// `f.call(receiver, …)`. Skipping the first value of its window leaves exactly the window for calling `f`.
    CallCall(m, op: CallMethod, bulky) else super::natives::call_native_by_call {
        super::natives::is_inline(m.input(&op.window), Inline::Call)?;
        m.may_push(op.tail)?;
        let window = m.base.at(op.window).plus(1);
        m.enter(m.get_after(op.window, 1), window, u32::from(op.argc) - 1, || Resume::to(op.dst))
    }
    ApplyArguments(m, op: ApplyArguments) {
        super::natives::is_inline(m.input(&op.window), Inline::Apply).filter(|()| m.input(&op.object).is_hole())?;
        m.call_with(m.get(op.window.plus(1)), m.base.at(op.window.plus(1)), m.all_arguments(), op.dst)
    }
    CallApply(m, op: CallMethod, guarded) else super::natives::CallNativeMethod {
        super::natives::is_inline(m.input(&op.window), Inline::Apply)?;
        m.may_push(op.tail)?;
        let arguments = short_list(m.get(op.window.plus(3)).as_object().filter(|list| list.kind() == Kind::Array)?)?;
        m.call_with(m.get(op.window.plus(1)), m.base.at(op.window.plus(1)), arguments, op.dst)
    }
    CallSpread(m, op: CallSpread, guarded) {
        m.may_push(op.tail)?;
        m.call_with(m.input(&op.window), m.base.at(op.window), short_list(m.object(op.window.plus(2)))?, op.dst)
    }
    Construct(m, op: Construct) else construct_otherwise {
        let callee = m.input(&op.callee);
        let code = Some(callee.as_function()?.code()).filter(|code| code.entry_with_this.get() != Pc::NONE)?;
        m.fits(m.base.at(op.window), code.frame_size.get() as usize)?;
        let this = super::frames::new_this(m.vm, m.get(op.new_target))?;
        let window = m.base.at(op.window);
        // SAFETY: the window is in the frame.
        unsafe { window.0.cast::<[Value; 2]>().write([callee, this.into()]) };
        let end = m.end();
        m.start(code, window, op.argc.into(), || Resume::to(op.dst).with(flag::CONSTRUCT), || foresee(end, code.entry_with_this.get()))
    }
    Return(m, op: Return) else return_unusually { m.leave(m.input(&op.value)) }
    ReturnConst(m, op: ReturnConst) else return_constant_unusually { m.leave(op.value) }
}

fallbacks! {
    return_unusually(m, op: Return) { m.leave_unusually(m.input(&op.value)) }
    return_constant_unusually(m, op: ReturnConst) { m.leave_unusually(op.value) }
    /// A derived constructor, or one that reads its new target, makes the object itself.
    construct_otherwise(m, op: Construct) else super::natives::construct_native {
        let (callee, new_target, window) = (m.input(&op.callee), m.get(op.new_target), m.base.at(op.window));
        let code = Some(callee.as_function()?.code()).filter(|code| code.is_constructor)?;
        m.fits(window, code.frame_size.get() as usize)?;
        // SAFETY: the window is in the frame.
        unsafe { window.0.cast::<[Value; 2]>().write([callee, new_target]) };
        m.start(code, window, op.argc.into(), || Resume::to(op.dst).with(flag::CONSTRUCT), || code.construct_entry.get())
    }
    call_bound(m, op: Call) {
        m.may_push(op.tail)?;
        m.call_bound(m.input(&op.callee), op.window, op.argc, op.dst)
    }
    call_bound_method(m, op: CallMethod) {
        m.may_push(op.tail)?;
        m.call_bound(m.input(&op.window), op.window, op.argc, op.dst)
    }
}
