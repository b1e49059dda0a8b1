//! Dispatch for WebAssembly: one loop around a `match`, with the handlers inlined in its arms.
//!
//! There a call through a table checks a bound, a signature and the stack, and LLVM seldom makes it a sibling call. So a
//! handler returns where to go on instead. Once it is inlined, that is a jump to the top of the loop.

use super::table::HANDLERS;
use super::*;

#[inline(always)]
pub(super) unsafe fn go_to(_: &mut Vm, pc: Pc, base: Base) -> Next {
    Next(pc, base)
}

/// An opcode that no instruction has. A handler goes on to it to leave the loop, so no other arm needs a test for that.
const EXIT_OPCODE: usize = HANDLERS.len();
static EXIT: Op = Op(EXIT_OPCODE as u16);
pub(super) const LEAVE: Next =
    Next(Pc((&raw const EXIT).cast_mut().cast()), Base(std::ptr::null_mut()));

/// Runs a long or rare handler outside the loop, which the runtime has to compile as a whole.
///
/// A function returns only one value in a register, so the pc and the base come back in one word. If they came back through
/// memory, the optimiser would pass them through that memory in every other arm too.
#[inline(always)]
pub(super) fn out_of_line(
    vm: &mut Vm,
    pc: Pc,
    base: Base,
    handler: impl FnOnce(&mut Vm, Pc, Base) -> Next,
) -> Next {
    #[inline(never)]
    fn packed(
        vm: &mut Vm,
        pc: Pc,
        base: Base,
        handler: impl FnOnce(&mut Vm, Pc, Base) -> Next,
    ) -> u64 {
        let Next(pc, base) = handler(vm, pc, base);
        pc.0 as u64 | (base.0 as u64) << u32::BITS
    }
    let word = packed(vm, pc, base, handler);
    Next(Pc(word as u32 as *mut u8), Base((word >> u32::BITS) as *mut Value))
}

/// An opcode by its two digits in base 20, since a macro cannot count.
struct Arm<const HIGH: usize, const LOW: usize>;

impl<const HIGH: usize, const LOW: usize> Arm<HIGH, LOW> {
    const OPCODE: usize = 20 * HIGH + LOW;
    const HANDLER: Option<Handler> =
        if Self::OPCODE < HANDLERS.len() { Some(HANDLERS[Self::OPCODE]) } else { None };
}

const _: () = assert!(HANDLERS.len() < 20 * 20, "each opcode has an arm");

/// A `match` on `$opcode` that calls its handler directly, or returns if it is [`EXIT`].
///
/// The optimiser sees through `unwrap_unchecked` only after it has simplified each handler by itself. A handler that is
/// inlined before that has its locals carried round the loop, and at `opt-level = 1` the loop's frame then takes kilobytes.
macro_rules! call_handler {
    ($opcode:expr, $arguments:tt) => {
        call_handler!(@digits $opcode, $arguments, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19])
    };
    (@digits $opcode:expr, $arguments:tt, $digits:tt) => { call_handler!(@pairs $opcode, $arguments, $digits $digits) };
    (@pairs $opcode:expr, $arguments:tt, [$($high:literal)*] $lows:tt) => {
        call_handler!(@arms $opcode, $arguments, $($high $lows)*)
    };
    (@arms $opcode:expr, $arguments:tt, $($high:literal [$($low:literal)*])*) => {
        match $opcode {
            EXIT_OPCODE => return,
            $($(Arm::<$high, $low>::OPCODE => Arm::<$high, $low>::HANDLER.unwrap_unchecked() $arguments,)*)*
            _ => std::hint::unreachable_unchecked(),
        }
    };
}

/// Runs instructions until one needs the driver loop. The countdown sees to that soon enough, which also lets the runtime
/// put its optimised code in this function's place.
///
/// # Safety
/// As for a [`Handler`].
#[inline(never)]
#[allow(unreachable_patterns, reason = "the exit has two digits too")]
pub(super) unsafe fn run_from(vm: &mut Vm, mut pc: Pc, mut base: Base) {
    // SAFETY: each handler gives the place of an instruction in the top frame, and every opcode is in the table.
    unsafe {
        if vm.has_left_switch {
            let Next(next, _) = vm.handlers.get(opcode_at(pc))(vm, pc, base);
            if next != LEAVE.0 {
                vm.pc = next;
            }
            return;
        }
        loop {
            Next(pc, base) = call_handler!(opcode_at(pc).index(), (vm, pc, base));
        }
    }
}

impl Vm {
    /// Has every instruction from now on go through `self.handlers`, which no longer match those in the loop.
    pub(super) fn leave_switch(&mut self) {
        self.has_left_switch = true;
        // That ends the loop as soon as the running native returns.
        self.heap.wants_collection = true;
    }
}
