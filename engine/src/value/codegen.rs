//! Two ways to keep the optimiser from making a handler worse.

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
