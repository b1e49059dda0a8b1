//! Hints that keep the optimiser from making the interpreter's handlers slower.

use std::ops::Range;

/// Returns `word`, hiding from the optimiser all that it knew about it. It compiles to no instruction.
#[inline(always)]
pub fn opaque(word: u64) -> u64 {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    let word = {
        let mut word = word;
        // SAFETY: the assembly is only a comment.
        unsafe {
            std::arch::asm!("/* {0} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags))
        };
        word
    };
    word
}

/// A loop that the optimiser will neither unroll nor turn into `memcpy`. For a few rounds, either would be slower and
/// take more registers.
#[inline(always)]
pub fn short_loop(range: Range<usize>, mut round: impl FnMut(usize)) {
    let mut index = range.start;
    while index < range.end {
        round(index);
        index = opaque(index as u64 + 1) as usize;
    }
}

/// The whole product of `word` and the odd constant that hashes are made with.
#[inline(always)]
pub fn hash_product(word: u64) -> u128 {
    const FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;
    // WebAssembly has no instruction for it, and the library's routine is a call that answers through memory.
    if cfg!(target_family = "wasm") {
        product_by_halves(word, FACTOR)
    } else {
        u128::from(word) * u128::from(FACTOR)
    }
}

#[inline(always)]
pub(super) fn product_by_halves(left: u64, right: u64) -> u128 {
    let halves = |word: u64| (word >> 32, word & 0xFFFF_FFFF);
    let ((left_high, left_low), (right_high, right_low)) = (halves(left), halves(right));
    let (carry, middle) = halves(left_high * right_low + ((left_low * right_low) >> 32));
    let high = left_high * right_high + carry + ((left_low * right_high + middle) >> 32);
    u128::from(high) << 64 | u128::from(left.wrapping_mul(right))
}

/// The native stack pointer, or 0 on a target where handlers make no sibling calls. Taking the address of a local
/// instead would cost a handler its sibling call.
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
