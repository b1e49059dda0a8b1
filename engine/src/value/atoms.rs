//! *Atoms*: interned strings. There is at most one atom with a given text, so atoms are compared by address.
//!
//! The table does not keep its atoms alive. An atom is made old at once, so storing one needs no write barrier.

use super::string::traits;
use super::{Str, Units};
use crate::heap::{Heap, Refused, Tracer};
use std::ops::Range;

#[derive(Clone, Copy, Default)]
struct Bucket {
    /// The atom's hash, or 0 if the bucket is empty. Keeping it here lets a search skip other atoms without loading
    /// them.
    hash: u32,
    position: u32,
}

impl Bucket {
    #[inline]
    fn place(self, buckets: &mut [Bucket]) {
        let mask = buckets.len() - 1;
        let mut index = self.hash as usize & mask;
        while buckets[index].hash != 0 {
            index = (index + 1) & mask;
        }
        buckets[index] = self;
    }
}

pub struct Atoms {
    /// The oldest first. That is roughly the order of their addresses, so pruning reads memory in order.
    atoms: Vec<Str>,
    /// Open addressing, and grown when half full. The length is a power of two.
    buckets: Vec<Bucket>,
    /// The engine's random seed for every hash table whose keys a script chooses, so that no script can force
    /// collisions.
    pub seed: u64,
}

impl Atoms {
    const MIN_CAPACITY: usize = 256;

    pub fn new(seed: u64) -> Atoms {
        let buckets = vec![Bucket::default(); Atoms::MIN_CAPACITY];
        Atoms { atoms: Vec::with_capacity(Atoms::MIN_CAPACITY / 2), buckets, seed }
    }

    /// The atom with this hash that `is_same` accepts, or else the empty bucket where it would go.
    #[inline]
    fn probe(&self, hash: u32, mut is_same: impl FnMut(Units<'_>) -> bool) -> Result<Str, usize> {
        let mask = self.buckets.len() - 1;
        let mut index = hash as usize & mask;
        loop {
            let bucket = self.buckets[index];
            if bucket.hash == 0 {
                return Err(index);
            } else if bucket.hash == hash && is_same(self.atoms[bucket.position as usize].units()) {
                return Ok(self.atoms[bucket.position as usize]);
            }
            index = (index + 1) & mask;
        }
    }

    #[inline]
    pub fn intern_units(&mut self, heap: &mut Heap, units: Units<'_>) -> Str {
        let hash = units.hash(self.seed);
        self.probe(hash, |other| other == units).unwrap_or_else(|index| {
            let atom = Str::new(heap, units);
            self.insert(heap, index, atom, hash)
        })
    }

    /// The atom with the text of `string`. Afterwards `string` is that atom or points to it, so the next lookup is
    /// free.
    pub fn intern(&mut self, heap: &mut Heap, string: Str) -> Result<Str, Refused> {
        if let Some(atom) = string.known_atom() {
            return Ok(atom);
        }
        let (units, hash, mut was_stopped) = (string.units(), string.hash(self.seed), Ok(()));
        let found = self.probe(hash, |other| {
            units.equals(other, &heap.stop).unwrap_or_else(|refused| {
                was_stopped = Err(refused);
                true
            })
        });
        was_stopped?;
        let atom = match found {
            Ok(atom) => atom,
            Err(index) if string.is_inline() => return Ok(self.insert(heap, index, string, hash)),
            Err(index) => {
                let atom = Str::try_new(heap, units)?;
                self.insert(heap, index, atom, hash)
            }
        };
        if string.is_inline() {
            string.header.extra.update(|extra| extra | traits::FORWARDED);
        } else {
            string.units.set(atom.units.get());
            string.header.extra.set(traits::FORWARDED | (atom.header.extra.get() & traits::WIDE));
        }
        string.link.set_in(heap, string.cell(), Some(atom.cell()));
        Ok(atom)
    }

    fn insert(&mut self, heap: &mut Heap, index: usize, atom: Str, hash: u32) -> Str {
        let key = if atom.units().array_index().is_none() { traits::KEY } else { 0 };
        atom.header.extra.update(|extra| extra | traits::ATOM | key);
        atom.hash.set(hash);
        heap.promote(atom.cell());
        self.buckets[index] = Bucket { hash, position: self.atoms.len() as u32 };
        self.atoms.push(atom);
        if self.atoms.len() * 2 > self.buckets.len() {
            self.grow(heap);
        }
        atom
    }

    /// Doubles the buckets. That takes time, so it is put off while a deadline or a cancel is due, unless the table is
    /// three quarters full.
    #[cold]
    fn grow(&mut self, heap: &mut Heap) {
        let mut buckets = vec![Bucket::default(); self.buckets.len() * 2];
        let mut refill = |part: Range<usize>| {
            self.buckets[part]
                .iter()
                .filter(|bucket| bucket.hash != 0)
                .for_each(|bucket| bucket.place(&mut buckets))
        };
        if self.atoms.len() * 4 > self.buckets.len() * 3 {
            refill(0..self.buckets.len());
        } else if heap.stop.is_due() || heap.stop.pace(self.buckets.len(), refill).is_err() {
            return;
        }
        heap.charge(self.bytes());
        self.buckets = buckets;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..]) + self.atoms.capacity() * size_of::<Str>()
    }

    pub(in crate::cells) fn prune(&mut self, tracer: &Tracer) {
        let mut atoms = std::mem::take(&mut self.atoms);
        let before = atoms.len();
        atoms.retain(|atom| tracer.has_reached(atom.cell()));
        if atoms.len() != before {
            let capacity = (atoms.len() * 5 / 2).next_power_of_two().max(Atoms::MIN_CAPACITY);
            atoms.shrink_to(capacity / 2);
            self.buckets = Vec::new();
            self.buckets = vec![Bucket::default(); capacity];
            for (position, atom) in (0..).zip(&atoms) {
                Bucket { hash: atom.hash.get(), position }.place(&mut self.buckets);
            }
        }
        self.atoms = atoms;
    }
}

impl Str {
    /// The atom with its text, if it is one or already points to one.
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
