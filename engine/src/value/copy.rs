//! Copying code units into a string that is being made.

use super::Units;
use crate::heap::{Refused, Stop};

/// # Safety
/// `to` has room for `units` in the given width and does not overlap them, and each unit fits that width.
#[inline(always)]
pub(super) unsafe fn write_units(to: usize, wide: bool, units: Units<'_>) {
    // SAFETY: the caller's promise.
    unsafe {
        match (units, wide) {
            (Units::Latin1(from), false) => copy_bytes(from, to as *mut u8),
            (Units::Utf16(from), true) => {
                (to as *mut u16).copy_from_nonoverlapping(from.as_ptr(), from.len())
            }
            (Units::Latin1(from), true) => {
                from.iter()
                    .enumerate()
                    .for_each(|(i, &unit)| (to as *mut u16).add(i).write(unit.into()));
            }
            (Units::Utf16(from), false) => {
                from.iter()
                    .enumerate()
                    .for_each(|(i, &unit)| (to as *mut u8).add(i).write(unit as u8));
            }
        }
    }
}

/// # Safety
/// As for [`write_units`].
#[inline(always)]
pub(super) unsafe fn write_many_units(
    to: usize,
    wide: bool,
    units: Units<'_>,
    stop: &Stop,
) -> Result<(), Refused> {
    // SAFETY: each part goes to its own part of the room.
    stop.pace(units.len(), |part| unsafe {
        write_units(to + (part.start << usize::from(wide)), wide, units.slice(part))
    })
}

/// Most strings are so short that calling `memcpy` would be the main cost of copying them.
pub(super) const FEW_BYTES: usize = 32;

/// # Safety
/// `to` has room for `from`, and does not overlap it.
#[inline(always)]
pub(super) unsafe fn copy_bytes(from: &[u8], to: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe {
        match from.len() {
            0 => {}
            1..=FEW_BYTES => copy_few_bytes(from, to),
            length => to.copy_from_nonoverlapping(from.as_ptr(), length),
        }
    }
}

/// # Safety
/// As for [`copy_bytes`], and there are from 1 to [`FEW_BYTES`] of them.
#[inline(always)]
pub(super) unsafe fn copy_few_bytes(from: &[u8], to: *mut u8) {
    /// Two copies that may overlap each other. Unlike calls of `memcpy`, the optimiser cannot merge those of several sizes.
    #[inline(always)]
    unsafe fn both_ends<T>(from: &[u8], to: *mut u8) {
        for offset in [0, from.len() - size_of::<T>()] {
            // SAFETY: there are at least as many bytes as a `T` has.
            unsafe {
                let part = from.as_ptr().add(offset).cast::<T>().read_unaligned();
                to.add(offset).cast::<T>().write_unaligned(part);
            }
        }
    }
    debug_assert!((1..=FEW_BYTES).contains(&from.len()));
    // SAFETY: every access is within the length of `from`.
    unsafe {
        match from.len() {
            ..4 => {
                for index in [0, from.len() / 2, from.len() - 1] {
                    to.add(index).write(*from.get_unchecked(index));
                }
            }
            4..8 => both_ends::<u32>(from, to),
            8..16 => both_ends::<u64>(from, to),
            16.. => both_ends::<u128>(from, to),
        }
    }
}
