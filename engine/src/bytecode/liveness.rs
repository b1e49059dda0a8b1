//! Which registers of a frame that has stopped can still be read.

use super::effects::{Effects, handlers_by_instruction};
use super::{Reg, Unit};
use std::ops::Range;

/// This many registers are followed at once, as the bits of a word.
const GROUP: usize = u64::BITS as usize;

/// Those of `registers` that are in the group that starts at `first`.
fn bits(registers: &Range<usize>, first: usize) -> u64 {
    let below = |end: usize| 1u64.unbounded_shl(end.saturating_sub(first) as u32).wrapping_sub(1);
    below(registers.end) & !below(registers.start)
}

/// For a frame that goes on at the instruction `next`. The one before it may still be under way: it may yet throw, jump,
/// or look at its operands again.
pub fn live_registers(unit: &Unit, next: usize) -> Vec<bool> {
    let mut live = vec![false; unit.frame_size.into()];
    let holds_place = |range: &Range<u32>| (range.start..=range.end).contains(&(next as u32));
    // A debugger finds variables through the scopes, and in the registers of debuggable code.
    let locals = unit.debug.iter().flat_map(|debug| &debug.registers).copied();
    let scopes =
        unit.scopes.iter().filter(|it| holds_place(&it.range)).filter_map(|it| it.register);
    for Reg(register) in
        [Reg::CALLEE, Reg::THIS].into_iter().chain(unit.coroutine).chain(scopes).chain(locals)
    {
        live[usize::from(register)] = true;
    }
    let handlers = handlers_by_instruction(unit);
    let mut starts = vec![next];
    if let Some(before) = next.checked_sub(1) {
        let instr = unit.instructions[before];
        let Effects { reads, writes, .. } = Effects::of(unit, instr);
        // One with several results may have written some already.
        let begun = writes.into_iter().filter(|registers| registers.len() > 1);
        reads.into_iter().chain(begun).for_each(|registers| live[registers].fill(true));
        let jumps = instr.label().into_iter().chain(handlers[before].map(|handler| handler.target));
        starts.extend(jumps.map(|label| label.0 as usize));
    }
    // A call's result has not been written either, so this follows the values that are there now, until each is read or
    // overwritten.
    for first in (0..live.len()).step_by(GROUP) {
        let (mut read, mut visited) = (0, vec![0u64; unit.instructions.len()]);
        let mut pending = Vec::from_iter(starts.iter().map(|&start| (start, u64::MAX)));
        while let Some((index, arriving)) = pending.pop() {
            let Some(visited) = visited.get_mut(index) else { continue };
            let mut intact = arriving & !*visited & !read;
            if intact == 0 {
                continue;
            }
            *visited |= intact;
            let instr = unit.instructions[index];
            let Effects { reads, writes, window, exit } = Effects::of(unit, instr);
            reads.iter().for_each(|registers| read |= intact & bits(registers, first));
            intact &= !window.map_or(0, |window| bits(&(window.start..live.len()), first));
            let caught = handlers[index].map(|handler| handler.target.0 as usize);
            pending.extend(caught.into_iter().chain(exit).map(|target| (target, intact)));
            writes.iter().for_each(|registers| intact &= !bits(registers, first));
            pending.extend(instr.successors(index).map(|successor| (successor, intact)));
        }
        (live[first..].iter_mut().take(GROUP).zip(0..))
            .for_each(|(is, bit)| *is |= read >> bit & 1 == 1);
    }
    live
}
