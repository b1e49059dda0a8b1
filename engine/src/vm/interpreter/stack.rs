//! The value stack and the frame stack.
//!
//! Every word of the value stack is a valid value, even if it is stale, and every frame's registers lie within the
//! stack.
//!
//! A frame starts at least two values above the one before. So a value stack of a given length can hold only so many
//! frames, and the frame stack is always kept that large: a call need check only the value stack for room.
//!
//! Frame 0 is a placeholder for the host, so there is always a top frame.

use super::frame::{Frame, Resume, flag};
use crate::bytecode::Reg;
use crate::heap::{Trace, Visitor};
use crate::object::{Function, Object};
use crate::value::{Record, Value};
use crate::vm::code::encoding::Pc;
use crate::vm::{Code, JsResult, Vm};
use std::ops::Range;

/// How many values the stack keeps above what it needs.
const SLACK: usize = 128;
/// The stack grows by at most this many values at a time, with a check for a deadline or a cancel in between.
const GROWTH_STEP: usize = 1 << 21;
/// Before an allocation of more bytes than this, the system is asked whether it has the memory. Failing would abort.
const LARGE_REQUEST: usize = 1 << 20;
/// The watermark is placed this many frames below the top, so that most returns do not have to move it.
const WATERMARK_DISTANCE: usize = 64;
/// An address that no native stack is near.
pub const UNKNOWN: usize = usize::MAX;

#[repr(C)]
pub(in crate::vm) struct Stack {
    /// These three point into the vectors below, for the handlers. They are recomputed whenever those may have moved.
    pub start: *mut Value,
    pub end: *mut Value,
    pub top_frame: *mut Frame,
    value_stack: Vec<Value>,
    /// The vector's own length is out of date: `top_frame` says how many frames there are.
    frame_stack: Vec<Frame>,
    /// The index of the lowest frame that may have run since the last collection. Only the top frame is ever written
    /// to, so the frames below this one refer to no young cell, and a minor collection skips them.
    watermark: usize,
    /// The size of the largest frame of any linked code. The stack never shrinks so far that such a frame could overrun
    /// it.
    pub largest_frame: usize,
    /// How many driver loops are on the native stack.
    pub runs: usize,
    pub nesting: Option<Nesting>,
    /// The highest address of the native stack's known stretch: see `shortcut.rs`.
    pub known_end: usize,
    /// The values that the collection under way has to visit.
    pub roots: Range<usize>,
    /// The major collection under way has visited the values below this offset.
    pub reached: usize,
}

// SAFETY: a collection sets `roots` to all the live values that could be unmarked. The pointers are into its vectors.
unsafe impl Trace for Stack {
    const HAS_CELLS: bool = true;

    fn trace(&self, visitor: &mut impl Visitor) {
        self.values()[self.roots.clone()].trace(visitor);
    }

    fn outside_bytes(&self) -> usize {
        self.bytes()
    }
}

/// How much native stack was in use at the innermost call of `Vm::nest` that has not returned.
#[derive(Clone, Copy)]
pub(in crate::vm) struct Nesting {
    /// The native stack used between the outermost call and this one.
    pub bytes: usize,
    /// What was left of the stack segment at this call.
    pub left: usize,
}

impl Stack {
    pub fn new() -> Stack {
        let resume = Resume::ENTRY.with(flag::NATIVE);
        let mut frame_stack =
            vec![Frame { caller_pc: Pc::NONE, sp_offset: 0, argc: 0, resume, handler_depth: 0 }];
        let mut stack = Stack {
            start: std::ptr::null_mut(),
            end: std::ptr::null_mut(),
            top_frame: frame_stack.as_mut_ptr(),
            value_stack: vec![Value::UNDEFINED; 2],
            frame_stack,
            watermark: 0,
            largest_frame: 0,
            runs: 0,
            nesting: None,
            known_end: UNKNOWN,
            roots: 0..0,
            reached: 0,
        };
        stack.resize(SLACK);
        stack
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        // SAFETY: both point into the frame stack.
        unsafe { self.top_frame.offset_from_unsigned(self.frame_stack.as_ptr()) }
    }

    #[inline(always)]
    pub fn frames(&self) -> &[Frame] {
        // SAFETY: the frames up to the top one are initialised.
        unsafe { std::slice::from_raw_parts(self.frame_stack.as_ptr(), self.depth() + 1) }
    }

    #[inline(always)]
    pub fn frame(&self) -> &Frame {
        // SAFETY: there is always a top frame.
        unsafe { &*self.top_frame }
    }

    #[inline(always)]
    pub fn frame_mut(&mut self) -> &mut Frame {
        // SAFETY: there is always a top frame.
        unsafe { &mut *self.top_frame }
    }

    #[inline(always)]
    pub fn values(&self) -> &[Value] {
        // SAFETY: these are the vector's own, reached as the handlers reach them.
        unsafe { std::slice::from_raw_parts(self.start, self.value_stack.len()) }
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [Value] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.value_stack.len()) }
    }

    #[inline(always)]
    pub fn push(&mut self, frame: Frame) {
        let sp = frame.sp_offset as usize;
        assert!(sp >= self.frame().sp_offset as usize + 2 && sp < self.value_stack.len());
        // SAFETY: see the module's invariant.
        unsafe {
            self.top_frame = self.top_frame.add(1);
            self.top_frame.write(frame);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Frame {
        let (frame, depth) = (*self.frame(), self.depth());
        assert!(depth > 0);
        if depth <= self.watermark {
            self.place_watermark();
        }
        // SAFETY: just checked.
        self.top_frame = unsafe { self.top_frame.sub(1) };
        frame
    }

    /// The registers below this offset are unchanged since the last collection.
    pub fn unchanged(&self) -> usize {
        self.frames()[self.watermark].window()
    }

    /// Moves the watermark to some way below the top, and flags that frame so that its return moves it again. It skips
    /// natives' frames, which are popped without a look at their flags.
    #[inline(never)]
    pub fn place_watermark(&mut self) {
        let below = &self.frames()[..self.depth().saturating_sub(WATERMARK_DISTANCE)];
        self.watermark = below.iter().rposition(|frame| !frame.has(flag::NATIVE)).unwrap_or(0);
        // SAFETY: it is one of the frames.
        unsafe {
            (*self.frame_stack.as_mut_ptr().add(self.watermark)).resume.flags |= flag::CHECKPOINT
        };
    }

    /// Makes the next collection visit every frame.
    pub fn drop_watermark(&mut self) {
        self.watermark = 0;
    }

    fn rearrange(&mut self, change: impl FnOnce(&mut Vec<Value>, &mut Vec<Frame>)) {
        let depth = self.depth();
        // SAFETY: the frames up to the top one are initialised.
        unsafe { self.frame_stack.set_len(depth + 1) };
        change(&mut self.value_stack, &mut self.frame_stack);
        self.frame_stack.reserve((self.value_stack.len() / 2 + 1).saturating_sub(depth));
        self.top_frame = self.frame_stack.as_mut_ptr().wrapping_add(depth);
        self.start = self.value_stack.as_mut_ptr();
        self.end = self.start.wrapping_add(self.value_stack.len());
    }

    fn resize(&mut self, length: usize) {
        self.rearrange(|values, frames| {
            values.resize(length, Value::ZERO);
            if values.capacity() > 4 * length.max(1 << 12) {
                values.shrink_to_fit();
                frames.shrink_to(length / 2 + 2);
            }
        });
    }

    /// Zeroes the stale values above `top`, whose cells a collection may free, and gives back the memory of a stack
    /// that is no longer deep.
    pub fn clear_above(&mut self, top: usize) {
        self.resize(self.value_stack.len().min(top + self.largest_frame + SLACK));
        self.values_mut()[top..].fill(Value::ZERO);
    }

    /// Moves both stacks to new addresses.
    #[cfg(test)]
    pub fn relocate(&mut self) {
        self.rearrange(|values, frames| (*values, *frames) = (values.clone(), frames.clone()));
    }

    pub fn bytes(&self) -> usize {
        let native = self.nesting.map_or(0, |nesting| nesting.bytes);
        size_of_val(self.values()) + size_of_val(self.frames()) + native
    }

    /// What the system would be asked for, if the value stack grew to `length`.
    fn bytes_to_allocate(&self, length: usize) -> usize {
        let doubled = |needed: usize, capacity: usize| {
            if needed > capacity { needed.max(2 * capacity) } else { 0 }
        };
        doubled(length, self.value_stack.capacity()) * size_of::<Value>()
            + doubled(length / 2 + 2, self.frame_stack.capacity()) * size_of::<Frame>()
    }

    /// The stack has been at least this deep ever since the last collection.
    pub fn lowest_depth(&self) -> usize {
        self.watermark
    }
}

impl Vm {
    /// How many frames there are.
    #[inline]
    pub fn depth(&self) -> usize {
        self.stack.depth()
    }

    /// Records that code with a frame of this size has been linked.
    pub(in crate::vm) fn note_frame_size(&mut self, size: usize) {
        self.stack.largest_frame = self.stack.largest_frame.max(size);
    }

    /// Makes the value stack at least `length` long.
    #[inline(always)]
    pub(super) fn ensure_stack(&mut self, length: usize) -> JsResult<()> {
        if length <= self.stack.values().len() { Ok(()) } else { self.grow_stack(length) }
    }

    #[cold]
    fn grow_stack(&mut self, length: usize) -> JsResult<()> {
        let length = length + (length / 16).max(SLACK);
        self.check_stack_budget((length - self.stack.values().len()) * size_of::<Value>())?;
        let wanted = self.stack.bytes_to_allocate(length);
        if wanted > LARGE_REQUEST && !self.system_allows_stack(wanted) {
            return Err(self.stack_overflow());
        }
        // Only a call with very many arguments takes more than one step.
        for step in (self.stack.values().len()..length).step_by(GROWTH_STEP).skip(1) {
            self.stack.resize(step);
            self.heap.stack_bytes = self.stack.bytes();
            self.heap.stop.check()?;
        }
        self.stack.resize(length);
        self.heap.stack_bytes = self.stack.bytes();
        if self.heap.is_over_limit() {
            self.heap.request_major();
        }
        Ok(())
    }

    /// The offset of the first value that no frame uses.
    #[inline]
    pub(in crate::vm) fn top(&self) -> usize {
        let frame = self.stack.frame();
        let window_end = frame.window() + 2 + frame.argc as usize;
        match frame.has(flag::NATIVE) {
            true => window_end,
            false => {
                window_end.max(frame.sp_offset as usize + self.code().frame_size.get() as usize)
            }
        }
    }

    #[inline(always)]
    pub(in crate::vm) fn offset_of(&self, register: Reg) -> usize {
        self.stack.frame().sp_offset as usize + usize::from(register.0)
    }

    #[inline(always)]
    pub(in crate::vm) fn reg(&self, register: Reg) -> Value {
        self.stack.values()[self.offset_of(register)]
    }

    #[inline(always)]
    pub(super) fn set_reg(&mut self, register: Reg, value: impl Into<Value>) {
        let offset = self.offset_of(register);
        self.stack.values_mut()[offset] = value.into();
    }

    /// The function of the top frame, which must not be a native's.
    #[inline(always)]
    pub(in crate::vm) fn function(&self) -> Function {
        self.reg(Reg::CALLEE).as_function().expect("a function is running")
    }

    #[inline(always)]
    pub(in crate::vm) fn code(&self) -> Record<Code> {
        self.function().code()
    }

    /// Writes a call's window at `sp`: the callee, the receiver, then the arguments.
    #[inline]
    pub(super) fn write_window(
        &mut self,
        sp: usize,
        callee: Value,
        this: Value,
        arguments: &[Value],
    ) -> JsResult<()> {
        self.ensure_stack(sp + 2 + arguments.len())?;
        let window = &mut self.stack.values_mut()[sp..sp + 2 + arguments.len()];
        (window[0], window[1]) = (callee, this);
        let copy = |part: Range<usize>| window[2..][part.clone()].copy_from_slice(&arguments[part]);
        Ok(self.space.stop.pace(arguments.len(), copy)?)
    }

    pub(super) fn array_from_stack(&mut self, start: usize, count: usize) -> JsResult<Object> {
        let (shape, values) = (self.realm().array_shape, &self.stack.values()[start..][..count]);
        Ok(Object::new_long_array(&mut self.space, shape, values)?)
    }
}
