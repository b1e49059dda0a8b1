//! Fuel, deadlines and cancelling.
//!
//! The *countdown* goes down by one at each function entry and backward jump, and by a like amount for a built-in's
//! work. When it runs out, the limits are checked and it starts again.
//!
//! Fuel is what the countdown has counted, so it is the same on every run. A *stop* (a deadline or a cancel) cannot
//! wait for the countdown, since one unit may be a slow host call or a walk along a million prototypes. So while a stop
//! is possible, the engine also looks for one wherever unbounded work can lie: before each native and each handler that
//! calls other functions, after each instruction that the handlers decline, and within the loops of built-ins.

use crate::heap::Stop;
use crate::object::Object;
use crate::system::Instant;
use crate::value::{MAX_STRING_LENGTH, StringBuilder, Units, Value};
use crate::vm::{DebugHooks, JsResult, Termination, Vm};
use std::sync::atomic::Ordering;

/// Safepoints between checks. Each check returns to the driver loop, so this also bounds the native stack that lost
/// sibling calls can take.
const PERIOD: i32 = if cfg!(feature = "gc-stress") { 1 } else { 1000 };

/// Whether a stop is possible, as a threshold for the countdown: 0 if not, and `i32::MAX` if so. The one test
/// `countdown < watch` is then true both when the countdown has run out and whenever a stop must be looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::vm) struct Watch(i32);

impl Watch {
    pub const OFF: Watch = Watch(0);
    const ON: Watch = Watch(i32::MAX);

    /// A word with only its top bit set if a stop is possible, and otherwise 0. See `fast::guarded`.
    #[inline(always)]
    pub fn top_bit(self) -> usize {
        (self.0 as usize) << (usize::BITS - 1)
    }
}

pub struct Limits {
    /// The budget for both stacks and for nested runs, in bytes.
    pub stack_size: usize,
    /// Runs at each check that the driver loop makes, where all state is in the stacks. It may collect, and inspect
    /// the frames.
    pub hook: Option<fn(&mut Vm) -> JsResult<()>>,
    /// Runs the hook before every instruction.
    pub single_step: bool,
    /// Whether sources are parsed for debugging, and whether their closures then keep the variables that they do not use.
    pub parses_for_debugger: bool,
    pub keeps_unused_variables: bool,
    pub debugger: Option<&'static DebugHooks>,
    /// Sees each exception before any frame is unwound. If it collects, it must keep the exception alive.
    pub on_throw: Option<fn(&mut Vm, Value)>,
    /// Runs at every check, a native's too. It may read the frames' callees, and must not collect.
    pub sampler: Option<fn(&mut Vm)>,
    pub overrides: Option<&'static crate::vm::Overrides>,
    /// The overrides are told of every promise, and not only of those that are rejected without a handler.
    pub watches_promises: bool,
    /// At most this many safepoints pass between checks.
    pub period: i32,
    /// All the fuel that has been put into the countdown so far, including what is still there.
    issued: u64,
    /// Using more fuel than this is a termination.
    fuel_end: Option<u64>,
    /// Using more fuel than this ends the current slice with a pause.
    slice_end: Option<u64>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            stack_size: super::recursion::DEFAULT_STACK_SIZE,
            hook: None,
            single_step: false,
            parses_for_debugger: false,
            keeps_unused_variables: false,
            debugger: None,
            on_throw: None,
            sampler: None,
            overrides: None,
            watches_promises: false,
            period: PERIOD,
            issued: 0,
            fuel_end: None,
            slice_end: None,
        }
    }
}

impl Limits {
    pub(in crate::vm) fn is_in_slice(&self) -> bool {
        self.slice_end.is_some()
    }
}

impl Vm {
    /// The fuel used since the engine was made. One unit is one safepoint, or a similar amount of a built-in's work.
    pub fn fuel_used(&self) -> u64 {
        self.limits.issued.wrapping_add_signed(-i64::from(self.countdown))
    }

    pub fn fuel(&self) -> Option<u64> {
        self.limits.fuel_end.map(|end| end.saturating_sub(self.fuel_used()))
    }

    pub fn set_fuel(&mut self, fuel: Option<u64>) {
        self.expire_countdown();
        self.limits.fuel_end = fuel.map(|fuel| self.limits.issued.saturating_add(fuel));
    }

    pub(in crate::vm) fn set_slice(&mut self, fuel: Option<u64>) {
        self.expire_countdown();
        self.limits.slice_end = fuel.map(|fuel| self.limits.issued.saturating_add(fuel));
    }

    /// Makes a pause due, if a slice is running.
    pub fn end_slice(&mut self) {
        if self.limits.is_in_slice() {
            self.limits.slice_end = Some(0);
            self.demand_attention();
        }
    }

    #[inline]
    pub fn is_pause_due(&self) -> bool {
        self.limits.slice_end.is_some_and(|end| self.fuel_used() > end)
    }

    /// Makes the next safepoint check the limits.
    pub fn expire_countdown(&mut self) {
        (self.limits.issued, self.countdown) = (self.fuel_used(), 0);
    }

    /// Makes the driver loop check the limits before its next instruction, without changing the fuel used.
    pub(in crate::vm) fn demand_attention(&mut self) {
        (self.limits.issued, self.countdown) = (self.fuel_used().wrapping_sub(1), -1);
    }

    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.heap.stop.deadline = deadline;
        self.update_watch();
    }

    #[inline]
    fn update_watch(&mut self) {
        self.watch = if self.heap.stop.is_possible() { Watch::ON } else { Watch::OFF };
    }

    /// The countdown has expired, or a stop has to be looked for.
    #[inline(always)]
    pub(in crate::vm) fn needs_check(&self) -> bool {
        self.countdown < self.watch.0
    }

    #[cold]
    fn check_in_round(&mut self) -> JsResult<()> {
        /// The clock is read once in this many rounds, since a round may take less time than reading it.
        const ROUNDS: i32 = 4;
        if self.countdown < 0 || self.countdown % ROUNDS == 0 {
            self.check_after_work()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn check_after_work(&mut self) -> JsResult<()> {
        if self.countdown < 0 { self.check_limits() } else { self.check_stop_roughly() }
    }

    /// Charges for one round of a native's loop, and checks the limits when that is due. Call it in any loop whose
    /// length a script chooses. It never collects.
    #[inline(always)]
    pub fn poll(&mut self) -> JsResult<()> {
        self.countdown -= 1;
        if self.needs_check() { self.check_in_round() } else { Ok(()) }
    }

    /// Accounts for a bulk operation on this many elements or code units. It never collects.
    #[inline(always)]
    pub fn work(&mut self, elements: usize) -> JsResult<()> {
        self.note_work(elements);
        if self.needs_check() { self.check_after_work() } else { Ok(()) }
    }

    /// Like [`Self::work`], for code that cannot fail. The next safepoint checks the limits.
    #[inline(always)]
    pub fn note_work(&mut self, elements: usize) {
        const FLOOR: i32 = i32::MIN / 2;
        self.countdown = (self.countdown - (elements / 64).min(1 << 29) as i32).max(FLOOR);
    }

    /// Like [`Self::poll`] but cheaper, for a loop whose index goes up or down by one: it charges for many rounds at
    /// once.
    #[inline(always)]
    pub fn work_at(&mut self, index: usize) -> JsResult<()> {
        const STRIDE: usize = 1 << 12;
        if index.is_multiple_of(STRIDE) { self.work(STRIDE) } else { Ok(()) }
    }

    /// Like [`Self::poll`], and also checks the memory limit, which small allocations do not. Use it in a loop that
    /// keeps the cells it makes. `scratch` is the bytes that the loop holds outside the heap.
    #[inline(always)]
    pub fn poll_allocating(&mut self, scratch: usize) -> JsResult<()> {
        /// `reserve` grants small requests without looking at the limit, so this much is added to make it look.
        const ROOM: usize = 64 << 10;
        self.heap.reserve(scratch.saturating_add(ROOM))?;
        self.poll()
    }

    /// Appends a newly made value to a new array, as one round of a loop: see [`Self::poll_allocating`].
    #[inline(always)]
    pub fn push_new(&mut self, array: Object, value: Value) -> JsResult<()> {
        array.push_element(self, value)?;
        self.poll_allocating(0)
    }

    /// Checks the fuel, the deadline and the cancel flag, and starts the countdown again unless the fuel has run out.
    #[cold]
    pub fn check_limits(&mut self) -> JsResult<()> {
        self.expire_countdown();
        self.update_watch();
        if let Some(sample) = self.limits.sampler {
            sample(self);
        }
        if self.limits.fuel_end.is_some_and(|end| self.limits.issued > end) {
            return Err(self.terminate(Termination::Fuel));
        }
        // The countdown ends where the slice does. Once a pause is due it stays at zero, so that the driver loop still
        // finds it expired after a native has polled. A nested run cannot pause, so it ignores the slice, and expires
        // the countdown when it ends.
        let slice_end = self.limits.slice_end.filter(|_| self.runs() <= 1);
        let ends = [self.limits.fuel_end, slice_end].into_iter().flatten();
        let left = ends.map(|end| end.saturating_sub(self.limits.issued));
        let period = left.fold(self.limits.period as u64 - 1, u64::min);
        (self.limits.issued, self.countdown) = (self.limits.issued + period, period as i32);
        self.check_stop()
    }

    #[inline]
    pub fn check_stop_roughly(&mut self) -> JsResult<()> {
        if self.termination.is_some() || self.heap.stop.is_due_roughly() {
            self.check_stop()
        } else {
            Ok(())
        }
    }

    pub fn check_stop(&mut self) -> JsResult<()> {
        match self.termination {
            Some(termination) => Err(self.terminate(termination)),
            None if !self.heap.stop.is_due() => Ok(()),
            None if self.heap.stop.cancel.swap(false, Ordering::Relaxed) => {
                Err(self.terminate(Termination::Cancelled))
            }
            None => Err(self.terminate(Termination::Timeout)),
        }
    }

    /// Checks that a string of this length is allowed, and that there is memory for two Latin-1 copies of it: one in a
    /// builder, and one in the heap.
    #[inline]
    pub fn check_string_length(&mut self, length: usize) -> JsResult<()> {
        self.reserve_string(length, 2)
    }

    #[inline]
    pub fn reserve_string(&mut self, length: usize, bytes_per_unit: usize) -> JsResult<()> {
        if length > MAX_STRING_LENGTH {
            return Err(self.range_error("Invalid string length"));
        }
        Ok(self.heap.reserve(length * bytes_per_unit)?)
    }

    /// Like [`Self::check_string_length`], for text whose width is known.
    #[inline(always)]
    pub(in crate::vm) fn check_text(&mut self, length: usize, is_wide: bool) -> JsResult<()> {
        self.reserve_string(length, if is_wide { 4 } else { 2 })
    }

    /// Appends to `text` within the limits. Use it when a script chooses the length.
    #[inline(always)]
    pub fn append(&mut self, text: &mut StringBuilder, units: Units<'_>) -> JsResult<()> {
        self.check_text(text.len() + units.len(), text.is_wide())?;
        if units.len() <= Stop::STRIDE {
            text.push(units);
        } else {
            self.heap.stop.pace(units.len(), |part| text.push(units.slice(part)))?;
        }
        self.work(units.len() + 64)
    }

    /// Like [`Self::poll`], for a loop that appends to `text`: it also checks that the text has not grown too long.
    #[inline]
    pub fn check_growth(&mut self, text: &StringBuilder) -> JsResult<()> {
        self.check_text(text.len(), text.is_wide())?;
        self.poll()
    }
}
