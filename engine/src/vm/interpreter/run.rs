//! The driver loop, the functions that start one, and the unwinding of exceptions.
//!
//! A *run* is one activation of the driver loop. It ends when the stack is back at its *floor*, the depth at which it
//! began. A native that calls a script starts a nested run, which is called *re-entering*.

use super::frame::{Resume, flag};
use super::stack::Nesting;
use crate::value::Value;
use crate::vm::{JsResult, Thrown, Vm};

/// The native stack charged for a level of nesting that cannot be measured, because it is the first on a new segment.
const USUAL_NESTING_BYTES: usize = 4 << 10;
/// Each run starts with at least this much native stack: enough for any built-in, plus what lost sibling calls pile up.
pub(super) const RED_ZONE: usize = 160 << 10;
const NEW_SEGMENT: usize = 4 << 20;
/// WebAssembly keeps its calls on a stack of the runtime's, which it can neither measure nor extend, and whose overflow
/// would leave the engine half way through a change. So there every level is charged the usual, and only so many are allowed.
const MAX_WASM_NESTING: usize = 100;

impl Vm {
    /// The specification's Call, for use in a native. No cell that exists now is freed before it returns, so the
    /// native's Rust locals stay valid.
    pub fn call(&mut self, callee: Value, this: Value, arguments: &[Value]) -> JsResult<Value> {
        self.reenter(callee, this, arguments, Resume::ENTRY)
    }

    /// The specification's Construct, with the same promise as [`Self::call`].
    pub fn construct(
        &mut self,
        callee: Value,
        new_target: Value,
        arguments: &[Value],
    ) -> JsResult<Value> {
        self.reenter(callee, new_target, arguments, Resume::ENTRY.with(flag::CONSTRUCT))
    }

    fn reenter(
        &mut self,
        callee: Value,
        this: Value,
        arguments: &[Value],
        resume: Resume,
    ) -> JsResult<Value> {
        self.reentries += 1;
        self.heap.begin_wait();
        let result = self.run(|vm| vm.push_call(callee, this, arguments, resume));
        // SAFETY: the run is over, and so are the waits that began within it.
        unsafe { self.heap.end_wait() };
        result
    }

    /// Like [`Self::call`], but collections meanwhile may free any cell that is not rooted. So the caller must hold no
    /// bare values across it.
    pub fn call_from_host(
        &mut self,
        callee: Value,
        this: Value,
        arguments: &[Value],
    ) -> JsResult<Value> {
        self.run(|vm| vm.push_call(callee, this, arguments, Resume::ENTRY))
    }

    pub fn construct_from_host(
        &mut self,
        callee: Value,
        new_target: Value,
        arguments: &[Value],
    ) -> JsResult<Value> {
        self.run(|vm| {
            vm.push_call(callee, new_target, arguments, Resume::ENTRY.with(flag::CONSTRUCT))
        })
    }

    /// Runs the frame that `start` pushes, until that frame returns.
    #[inline]
    pub(super) fn run(&mut self, start: impl FnOnce(&mut Vm) -> JsResult<()>) -> JsResult<Value> {
        self.run_above(self.depth(), start)
    }

    #[inline]
    pub(super) fn run_above(
        &mut self,
        floor: usize,
        start: impl FnOnce(&mut Vm) -> JsResult<()>,
    ) -> JsResult<Value> {
        self.stack.runs += 1;
        let result = self.nest(|vm| {
            let started = start(vm);
            vm.drive(floor, started)
        });
        self.stack.runs -= 1;
        let result = result.flatten();
        if floor > 0 && self.limits.is_in_slice() {
            self.expire_countdown();
        }
        result
    }

    /// Runs `work` with enough native stack, on a new segment if need be. Any Rust code that a script can make recurse
    /// goes through here, so that too much recursion is a `RangeError` and not a crash. If `work` panics, whoever
    /// catches the panic must call [`Self::forget_nesting`].
    #[inline]
    pub fn nest<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> JsResult<T> {
        let (left, outer) = (stacker::remaining_stack().unwrap_or(0), self.stack.nesting);
        let used = match outer {
            Some(outer) if cfg!(target_family = "wasm") => outer.bytes + USUAL_NESTING_BYTES,
            Some(outer) => {
                outer.bytes + outer.left.checked_sub(left).unwrap_or(USUAL_NESTING_BYTES)
            }
            None => 0,
        };
        self.stack.nesting = Some(Nesting { bytes: used, left });
        let result = if used <= RED_ZONE && left >= RED_ZONE {
            Ok(work(self))
        } else {
            // Behind `dyn`, the rare path is compiled once and not for each caller.
            let (mut work, mut result) = (Some(work), None);
            self.nest_deeply(used, left, &mut |vm| result = work.take().map(|work| work(vm)))
                .map(|()| result.expect("the work has run"))
        };
        self.stack.nesting = outer;
        result
    }

    #[cold]
    #[inline(never)]
    fn nest_deeply(
        &mut self,
        used: usize,
        left: usize,
        work: &mut dyn FnMut(&mut Vm),
    ) -> JsResult<()> {
        if cfg!(target_family = "wasm") && used > MAX_WASM_NESTING * USUAL_NESTING_BYTES {
            return Err(self.stack_overflow());
        }
        self.check_stack_budget(0)?;
        self.heap.stack_bytes = self.stack.bytes();
        if left >= RED_ZONE {
            work(self);
        } else if self.stack.bytes() <= NEW_SEGMENT || self.system_allows_stack(NEW_SEGMENT) {
            stacker::grow(NEW_SEGMENT, || work(self));
        } else {
            return Err(self.stack_overflow());
        }
        Ok(())
    }

    /// Resets the count of native stack in use, once none of this engine's Rust code is on that stack any more.
    #[inline]
    pub fn forget_nesting(&mut self) {
        self.stack.nesting = None;
    }

    pub(super) fn drive(&mut self, floor: usize, mut outcome: JsResult<()>) -> JsResult<Value> {
        loop {
            if let Err(thrown) = outcome {
                self.unwind(thrown, floor)?;
            }
            if self.depth() == floor {
                return Ok(std::mem::take(&mut self.result));
            }
            outcome = if self.needs_check() || self.heap.wants_collection || self.limits.single_step
            {
                self.attend()
            } else {
                self.run_handlers()
            };
        }
    }

    /// The slow path of a safepoint: checks the limits, pauses or collects if that is due, and then goes on running.
    #[cold]
    fn attend(&mut self) -> JsResult<()> {
        if self.countdown < 0 || self.limits.single_step {
            self.stack.frame_mut().resume.flags |= flag::CHECKPOINT;
            self.heap.wants_collection |= cfg!(feature = "gc-stress");
            self.check_limits().inspect_err(|_| self.note_stop_at_safepoint())?;
            if self.is_pause_due() && self.can_pause() {
                return self.pause_here();
            }
            self.note_hot_function();
            self.count_tables_under_limit();
            self.tidy_by_the_clock();
            self.limits.hook.map_or(Ok(()), |hook| hook(self))?;
        } else {
            self.check_stop_roughly().inspect_err(|_| self.note_stop_at_safepoint())?;
        }
        self.safepoint(&[]).inspect_err(|_| self.note_stop_at_safepoint())?;
        if self.limits.single_step { self.run_one_instruction() } else { self.run_handlers() }
    }

    /// How many runs are on the native stack.
    pub(in crate::vm) fn runs(&self) -> usize {
        self.stack.runs
    }

    /// Pops frames until one has a `catch` or `finally` for the exception, and moves the pc there. If none above
    /// `floor` has, passes the error on.
    pub(super) fn unwind(&mut self, thrown: Thrown, floor: usize) -> JsResult<()> {
        if self.is_pausing {
            return Err(thrown);
        }
        let exception = self.catch(thrown).ok();
        if let Some((hook, exception)) = self.limits.on_throw.zip(exception) {
            hook(self, exception);
        } else if exception.is_none() {
            self.note_interruption(floor);
        }
        while self.depth() > floor {
            let frame = *self.stack.frame();
            if frame.handler_depth > 0
                && exception.is_some_and(|exception| self.enter_handler(exception))
            {
                return Ok(());
            }
            self.coroutine_of(&frame).inspect(|coroutine| coroutine.get_mut(self).finish());
            self.pop_frame();
        }
        if let Some(exception) = exception {
            return Err(self.throw(exception));
        }
        self.states.values_mut().for_each(|state| state.terminated(&mut self.space, floor));
        Err(thrown)
    }

    fn enter_handler(&mut self, exception: Value) -> bool {
        let code = self.code();
        let (Some(linked), unit) = (code.linked.get(), code.lean_unit()) else { return false };
        let Some(index) = linked.instruction_before(self.pc) else { return false };
        let Some(handler) = unit.handlers.iter().find(|handler| handler.range.contains(&index))
        else {
            return false;
        };
        self.set_reg(handler.exception, exception);
        self.stack.frame_mut().handler_depth = handler.depth.into();
        self.pc = linked.pc(handler.target.0);
        true
    }
}
