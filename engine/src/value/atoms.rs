//! The table of interned strings. It is weak; an atom is always old, so storing one needs no write barrier.

use super::string::traits;
use super::{Str, Units};
use crate::heap::{Heap, Tracer};

pub struct Atoms {
    /// Open addressing, at most two thirds full. The length is a power of two. With its hash beside each atom, a search
    /// touches only the one that it finds.
    entries: Vec<Option<(Str, u32)>>,
    count: usize,
    /// For every table keyed by a script's own data.
    pub seed: u64,
}

impl Atoms {
    const MIN_CAPACITY: usize = 256;

    pub fn new(seed: u64) -> Atoms {
        Atoms { entries: vec![None; Atoms::MIN_CAPACITY], count: 0, seed }
    }

    /// The atom with this text, or where it would go.
    #[inline]
    fn probe(&self, units: Units<'_>, hash: u32) -> Result<Str, usize> {
        let mask = self.entries.len() - 1;
        let mut index = hash as usize & mask;
        while let Some((atom, its_hash)) = self.entries[index] {
            if its_hash == hash && atom.units() == units {
                return Ok(atom);
            }
            index = (index + 1) & mask;
        }
        Err(index)
    }

    #[inline]
    pub fn intern_units(&mut self, heap: &mut Heap, units: Units<'_>) -> Str {
        let hash = units.hash(self.seed);
        self.probe(units, hash).unwrap_or_else(|index| {
            let atom = Str::new(heap, units);
            self.insert(heap, index, atom, hash)
        })
    }

    /// Afterwards `string` leads straight to its atom.
    pub fn intern(&mut self, heap: &mut Heap, string: Str) -> Str {
        if let Some(atom) = string.known_atom() {
            return atom;
        }
        let hash = string.hash(self.seed);
        let atom = match self.probe(string.units(), hash) {
            Ok(atom) => atom,
            Err(index) if string.is_inline() => return self.insert(heap, index, string, hash),
            Err(index) => {
                let atom = Str::new(heap, string.units());
                self.insert(heap, index, atom, hash)
            }
        };
        if string.is_inline() {
            string.header.extra.update(|extra| extra | traits::FORWARDED);
        } else {
            string.units.set(atom.units.get());
            string.header.extra.set(traits::FORWARDED | (atom.header.extra.get() & traits::WIDE));
        }
        string.link.set(Some(atom.cell()));
        atom
    }

    fn insert(&mut self, heap: &mut Heap, index: usize, atom: Str, hash: u32) -> Str {
        let key = if atom.units().array_index().is_none() { traits::KEY } else { 0 };
        atom.header.extra.update(|extra| extra | traits::ATOM | key);
        atom.hash.set(hash);
        heap.promote(atom.cell());
        self.entries[index] = Some((atom, hash));
        self.count += 1;
        if self.count * 3 > self.entries.len() * 2 {
            heap.charge(size_of_val(&self.entries[..]));
            self.rebuild(self.entries.len() * 2);
        }
        atom
    }

    /// With room for the copy that pruning makes.
    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.entries[..])
    }

    fn rebuild(&mut self, capacity: usize) {
        for (atom, hash) in
            std::mem::replace(&mut self.entries, vec![None; capacity]).into_iter().flatten()
        {
            let mut index = hash as usize & (capacity - 1);
            while self.entries[index].is_some() {
                index = (index + 1) & (capacity - 1);
            }
            self.entries[index] = Some((atom, hash));
        }
    }

    pub fn prune(&mut self, tracer: &Tracer) {
        let before = self.count;
        for entry in &mut self.entries {
            if entry.take_if(|(atom, _)| !tracer.has_reached(atom.cell())).is_some() {
                self.count -= 1;
            }
        }
        if self.count != before {
            self.rebuild((self.count * 2).next_power_of_two().max(Atoms::MIN_CAPACITY));
        }
    }
}

impl Str {
    /// Its atom, if finding that takes no search.
    #[inline(always)]
    pub fn known_atom(self) -> Option<Str> {
        if self.is_atom() {
            Some(self)
        } else {
            // SAFETY: a forwarded string's link is an atom.
            self.link
                .get()
                .filter(|_| self.has(traits::FORWARDED))
                .map(|atom| unsafe { Str::from_cell(atom) })
        }
    }
}
