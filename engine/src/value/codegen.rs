//! Ways to keep the optimiser from making a handler worse.

use std::ops::Range;

/// Gives `word` back, with all that was known about it forgotten. It costs no instruction.
#[inline(always)]
pub fn opaque(word: u64) -> u64 {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    let word = {
        let mut word = word;
        // SAFETY: it is empty.
        unsafe {
            std::arch::asm!("/* {0} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags))
        };
        word
    };
    word
}

/// A loop of a few rounds. Unrolled, or made a call of `memcpy`, it would be slower and take more registers.
#[inline(always)]
pub fn short_loop(range: Range<usize>, mut round: impl FnMut(usize)) {
    let mut index = range.start;
    while index < range.end {
        round(index);
        index = opaque(index as u64 + 1) as usize;
    }
}

/// Taking a local's address instead would cost a handler its sibling call. Where dispatch is never threaded, it is 0.
#[inline(always)]
pub fn stack_pointer() -> usize {
    #[allow(unused_mut, unused_assignments, reason = "it depends on the target")]
    let mut address = 0;
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: it only copies a register.
    unsafe {
        std::arch::asm!("mov {}, rsp", out(reg) address, options(nomem, preserves_flags))
    };
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    // SAFETY: it only copies a register.
    unsafe {
        std::arch::asm!("mov {}, sp", out(reg) address, options(nomem, preserves_flags))
    };
    address
}
