//! Collecting, the memory limit, and what the heap holds.

use super::{Machine, Outcome};
use crate::api::raw::{Buffer, Kind, Object};
use crate::heap::Charge;

/// The number and the total size of some cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// How many there are.
    pub count: usize,
    /// The bytes that they take.
    pub bytes: usize,
}

impl Tally {
    fn add(&mut self, bytes: usize) {
        (self.count, self.bytes) = (self.count + 1, self.bytes + bytes);
    }
}

/// What the last collection has kept. See [`Machine::census`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Census {
    /// Every cell.
    pub cells: Tally,
    /// Strings, with the cells that hold their text.
    pub strings: Tally,
    /// The layouts that objects share.
    pub shapes: Tally,
    /// Objects of every kind, those below too.
    pub objects: Tally,
    /// Arrays, without the elements that have outgrown them.
    pub arrays: Tally,
    /// Functions that are written in JavaScript, without their code.
    pub functions: Tally,
    /// Built-in functions, and the binding's.
    pub natives: Tally,
    /// Buffers. Their size is that of their bytes.
    pub buffers: Tally,
}

/// Memory of the binding's that counts toward the limit. See [`Machine::charge`].
#[derive(Debug, Default)]
pub struct OutsideMemory(Option<Charge>);

impl OutsideMemory {
    /// Lowers it to at most `bytes`. A finaliser can do that.
    pub fn shrink_to(&mut self, bytes: usize) {
        self.0.iter_mut().for_each(|charge| charge.shrink_to(bytes));
    }
}

impl Machine {
    /// Collects if that is due. It fails if more than the memory limit is left.
    #[inline]
    pub fn safepoint(&mut self) -> Outcome<()> {
        self.0.safepoint(&[])
    }

    /// Frees all that is unreachable. It fails if more than the memory limit is left.
    pub fn collect(&mut self) -> Outcome<()> {
        self.end_turn();
        self.0.collect_garbage(&[])
    }

    /// Runs `work`, which has no side effects. If that is refused memory, it collects and runs it again.
    #[inline]
    pub fn retrying<T>(&mut self, mut work: impl FnMut(&mut Machine) -> Outcome<T>) -> Outcome<T> {
        work(self).or_else(|thrown| {
            if !self.0.was_refused() {
                return Err(thrown);
            }
            self.0.collect_garbage(&[])?;
            work(self)
        })
    }

    /// Counts the cells that the last collection has kept.
    pub fn census(&self) -> Census {
        let mut census = Census::default();
        for cell in self.0.old_cells(false) {
            let bytes = self.0.size_of(cell);
            census.cells.add(bytes);
            let Some(object) = Object::in_cell(cell) else {
                match cell.kind() {
                    Kind::String | Kind::Rope => census.strings.add(bytes),
                    Kind::TextBuffer => census.strings.bytes += bytes,
                    Kind::Shape => census.shapes.add(bytes),
                    _ => {}
                }
                continue;
            };
            census.objects.add(bytes);
            if let Some(buffer) = object.downcast::<Buffer>() {
                census.buffers.add(buffer.get(&self.0).len());
            } else if object.is_array() {
                census.arrays.add(bytes);
            } else if object.as_function().is_some() {
                census.functions.add(bytes);
            } else if object.as_native().is_some() {
                census.natives.add(bytes);
            }
        }
        census
    }

    /// The bytes that count toward the memory limit, garbage included.
    pub fn memory_used(&self) -> usize {
        self.0.used_bytes()
    }

    /// Sets the memory limit. `usize::MAX` is none.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.0.set_limit(bytes);
    }

    /// Changes `memory` to `bytes`, unless that would pass the limit. It never collects.
    pub fn charge(&mut self, memory: &mut OutsideMemory, bytes: usize) -> bool {
        let charge = memory.0.get_or_insert_with(|| self.0.new_charge());
        self.0.resize_charge(charge, bytes).is_ok()
    }

    /// The size of the heap at which the next full collection starts. That collection sets it anew.
    pub fn collection_threshold(&mut self) -> usize {
        *self.0.major_threshold()
    }

    /// Changes that.
    pub fn set_collection_threshold(&mut self, bytes: usize) {
        *self.0.major_threshold() = bytes.min(isize::MAX as usize);
    }
}
