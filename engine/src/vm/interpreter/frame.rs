//! A frame: all that a call keeps besides its registers.

use crate::bytecode::Reg;
use crate::vm::code::encoding::Pc;

/// Bits of [`Resume::flags`].
pub mod flag {
    pub const STRICT: u8 = 1;
    pub const NATIVE: u8 = 1 << 1;
    /// The parameters live in the heap scope that a mapped `arguments` object shares.
    pub const ALIASED_ARGV: u8 = 1 << 2;
    /// The frame has moved up, and the whole window that its caller built lies just below it.
    pub const VARIADIC: u8 = 1 << 3;
    /// Tail calls have replaced frames here.
    pub const TAIL_CALLED: u8 = 1 << 4;
    pub const CONSTRUCT: u8 = 1 << 5;
    /// Its return goes through the driver loop, to lower the collector's watermark and empty the native stack.
    pub const CHECKPOINT: u8 = 1 << 6;
    /// Its unit's `coroutine` register has been set.
    pub const COROUTINE: u8 = 1 << 7;
}

/// What becomes of a frame's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Mode {
    /// It goes to the target register.
    Value,
    Discard,
    /// It goes to the host, or to the native that re-entered.
    Entry,
    /// The caller takes the jump that ends its instruction, if the result is truthy.
    JumpIfTruthy,
    JumpIfFalsy,
    /// It is the `Symbol.iterator` method for the record at the target, which has the iterable so far.
    IteratorMethod,
    /// It is the record's iterator.
    Iterator,
    /// It is the record's `next`.
    NextMethod,
    /// It is what `next` gave the caller's `IteratorNext`.
    IteratorResult,
    /// It is the value for the caller's `IteratorNext`, or a hole if there are no more.
    IteratorValue,
    /// It is the key for the caller's `ForInNext`, or a hole if there are no more.
    ForInKey,
}

/// One word, so that a call writes it at once and a return tests it at once.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
pub struct Resume {
    /// A register of the caller.
    pub target: Reg,
    pub flags: u8,
    pub mode: Mode,
}

impl Resume {
    pub const DISCARD: Resume = Resume::by(Mode::Discard, Reg::CALLEE);
    pub const ENTRY: Resume = Resume::by(Mode::Entry, Reg::CALLEE);

    #[inline(always)]
    pub const fn by(mode: Mode, target: Reg) -> Resume {
        Resume { target, flags: 0, mode }
    }

    #[inline(always)]
    pub const fn to(target: Reg) -> Resume {
        Resume::by(Mode::Value, target)
    }

    #[inline(always)]
    pub const fn jump(when: bool) -> Resume {
        Resume::by(if when { Mode::JumpIfTruthy } else { Mode::JumpIfFalsy }, Reg::CALLEE)
    }

    #[inline(always)]
    pub const fn with(self, flags: u8) -> Resume {
        Resume { flags: self.flags | flags, ..self }
    }

    #[inline(always)]
    pub const fn only(self, flags: u8) -> Resume {
        Resume { flags: self.flags & flags, ..self }
    }

    /// Whether a return has more to do than store its value, the flags in `handled` aside.
    #[inline(always)]
    pub const fn is_unusual(self, handled: u8) -> bool {
        let unusual = 0xFF00 | ((flag::CONSTRUCT | flag::CHECKPOINT) & !handled) as u16;
        u16::from_le_bytes([self.flags, self.mode as u8]) & unusual != 0
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Frame {
    pub caller_pc: Pc,
    /// Offsets, not pointers: the value stack moves when it grows.
    pub sp_offset: u32,
    pub argc: u32,
    pub resume: Resume,
    /// How many `try` regions are open. The unwinder looks for no handler at zero.
    pub handler_depth: u32,
}

const _: () = assert!(size_of::<Frame>() <= 24);

impl Frame {
    #[inline(always)]
    pub fn has(&self, flags: u8) -> bool {
        self.resume.flags & flags != 0
    }

    /// Where its caller put the callee, the receiver and all the arguments.
    #[inline(always)]
    pub fn window(&self) -> usize {
        (if self.has(flag::VARIADIC) { self.sp_offset - 2 - self.argc } else { self.sp_offset })
            as usize
    }
}
