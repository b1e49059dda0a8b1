//! Finds the `var`s that are always written before they are read, and so need not start as `undefined`.
//!
//! Control flow is structured, so a write covers the code after it until a label that was jumped to before it.

use super::emit::Item;
use super::*;

#[derive(Default)]
pub(super) struct UnsetVariables {
    /// Those that no read has yet been able to find unset.
    candidates: FxHashMap<BindingId, Candidate>,
    /// The writes that cover the code being emitted, with their times, oldest first.
    writes: Vec<(u32, BindingId)>,
}

struct Candidate {
    /// The index of the item that sets it to `undefined`.
    start: usize,
    is_written: bool,
}

impl UnsetVariables {
    pub fn declare(&mut self, variable: BindingId, start: usize) {
        self.candidates.insert(variable, Candidate { start, is_written: false });
    }

    pub fn read(&mut self, variable: BindingId) {
        if self.candidates.get(&variable).is_some_and(|candidate| !candidate.is_written) {
            self.candidates.remove(&variable);
        }
    }

    pub fn write(&mut self, variable: BindingId, time: u32) {
        if let Some(candidate) = self.candidates.get_mut(&variable)
            && !std::mem::replace(&mut candidate.is_written, true)
        {
            self.writes.push((time, variable));
        }
    }

    pub fn forget_writes_after(&mut self, time: u32) {
        while let Some((_, variable)) = self.writes.pop_if(|write| write.0 > time) {
            self.candidates.entry(variable).and_modify(|candidate| candidate.is_written = false);
        }
    }

    pub fn clear(&mut self) {
        self.candidates.clear();
        self.writes.clear();
    }

    pub fn drop_needless_starts(&self, items: &mut [Item]) {
        for candidate in self.candidates.values() {
            items[candidate.start] = Item::Dropped;
        }
    }
}
