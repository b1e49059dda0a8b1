//! A frame: everything about a call in progress except its registers, which are in the value stack.

use crate::bytecode::Reg;
use crate::vm::code::encoding::Pc;
use serde::{Deserialize, Serialize};

/// Bits of [`Resume::flags`].
pub mod flag {
    pub const STRICT: u8 = 1;
    pub const NATIVE: u8 = 1 << 1;
    /// The parameters live in the heap scope that a mapped `arguments` object shares.
    pub const ALIASED_ARGV: u8 = 1 << 2;
    /// The function reads extra arguments, so its registers have been moved up to make way for its locals. The window
    /// that the caller built, with all the arguments, lies just below them.
    pub const VARIADIC: u8 = 1 << 3;
    /// A tail call has replaced an earlier frame with this one, which a trace mentions.
    pub const TAIL_CALLED: u8 = 1 << 4;
    pub const CONSTRUCT: u8 = 1 << 5;
    /// The frame must return through the driver loop, not straight to its caller's next handler. That is where the
    /// collector's watermark is lowered, and where the native stack is emptied of any lost sibling calls.
    pub const CHECKPOINT: u8 = 1 << 6;
    /// The frame belongs to a generator or an async function, and the register for its `Coroutine` has been filled.
    pub const COROUTINE: u8 = 1 << 7;
}

/// The *return mode*: what becomes of a frame's result when it returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum Mode {
    /// It goes to the target register.
    Value,
    Discard,
    /// It goes to the Rust code that started the run: the host, or a native in `Vm::call`.
    Entry,
    /// The caller takes the jump that ends its instruction, if the result is truthy.
    JumpIfTruthy,
    JumpIfFalsy,
    /// It is the iterable's `Symbol.iterator` method, to be called next. In this mode and the next four, the target is
    /// the first register of an iterator record (see `execute/iteration.rs`), which here still holds the iterable.
    IteratorMethod,
    /// It is the iterator, to be stored in the record.
    Iterator,
    /// It is the iterator's `next` method, to be stored in the record.
    NextMethod,
    /// It is the `{ value, done }` that `next` returned, for the caller's `IteratorNext` to unpack.
    IteratorResult,
    /// It is the value for the caller's `IteratorNext`, or a hole if there are no more.
    IteratorValue,
    /// It is the key for the caller's `ForInNext`, or a hole if there are no more.
    ForInKey,
}

/// How a caller resumes when a frame returns, together with the frame's flags. It fits in four bytes, so that a call
/// writes it with one store and a return tests it with one comparison.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C, align(4))]
pub struct Resume {
    /// The caller's register that takes the result.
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

    /// Keeps only these of its flags.
    #[inline(always)]
    pub const fn only(self, flags: u8) -> Resume {
        Resume { flags: self.flags & flags, ..self }
    }

    /// Whether a return has more to do than store its value in the target. The flags in `handled` are ignored, since
    /// the code that asks deals with them itself.
    #[inline(always)]
    pub const fn is_unusual(self, handled: u8) -> bool {
        let flags = (flag::CONSTRUCT | flag::CHECKPOINT) & !handled;
        self.bits() & u32::from_ne_bytes([0, 0, flags, u8::MAX]) != 0
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        // SAFETY: its fields fill four bytes with no padding.
        unsafe { std::mem::transmute::<Resume, u32>(self) }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Frame {
    /// Where the caller goes on: the end of its call instruction.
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

    /// The offset of the frame's *window*: where its caller put the callee, the receiver and all the arguments.
    #[inline(always)]
    pub fn window(&self) -> usize {
        (if self.has(flag::VARIADIC) { self.sp_offset - 2 - self.argc } else { self.sp_offset })
            as usize
    }
}
