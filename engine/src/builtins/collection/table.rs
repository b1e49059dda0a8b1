//! The hash table of a `Map` or `Set`, which keeps its entries in the order of insertion.
//!
//! Entries are only ever appended. Deleting one leaves a hole, until the holes are many and are squeezed out. Each
//! entry has a serial number that outlasts such moves, so the table need not know of its iterators.

use crate::builtins::prelude::*;
use crate::heap::Stop;
use crate::value::RawStr;
use std::cell::Cell;

/// A slot that ends a search, and one that a search passes over. Neither holds an entry's number.
const EMPTY: u32 = 0;
const DELETED: u32 = 1;
/// What a slot adds to the position of its entry.
const BIAS: usize = 2;
const MIN_SLOTS: usize = 16;

/// An entry is `WIDTH` values: a key, and in a map its value.
#[derive(Trace, Saved)]
#[trace(name = if WIDTH == 1 { "Set" } else { "Map" })]
pub struct Table<const WIDTH: usize> {
    /// An array that no script sees, for the sake of its write barrier.
    entries: Object,
    /// Open addressing. There are none, or a power of two and at least twice as many as entries, holes included.
    /// A slot has the position of an entry in the bits that index this vector, and its hash in the others.
    #[trace(cache)]
    slots: Vec<u32>,
    count: usize,
    /// All entries before this position are holes.
    first: usize,
    /// The positions of the longest run of holes that an iteration has passed over, so that the next can jump over it.
    #[trace(cache)]
    gap: Cell<[u32; 2]>,
    /// The serial numbers of the entries that were left when holes were last squeezed out.
    moved_serials: Vec<u64>,
    /// The entries after those count up from here.
    later_serial: u64,
}

impl<const WIDTH: usize> Payload for Table<WIDTH> {
    const CLASS: &'static str = if WIDTH == 1 { "Set" } else { "Map" };
}

/// Where an iteration goes on.
#[derive(Clone, Copy, Default, Trace, Saved)]
pub struct Cursor {
    serial: u64,
    /// Right unless entries have moved.
    position: usize,
}

/// The one form of the values that SameValueZero makes equal to `key`, but for the contents of strings and BigInts.
#[inline(always)]
pub fn canonical(vm: &mut Vm, key: Value) -> JsResult<Value> {
    if let Some(double) = key.as_double() {
        return Ok(Value::number(double + 0.0));
    }
    Ok(match key.as_raw_string() {
        Some(string) if string.len() > Stop::STRIDE => long_key(vm, string)?,
        Some(string) => string.flatten(vm)?.into(),
        None => key,
    })
}

/// A search cannot be stopped, so it must not compare long texts. Atoms are compared by address.
#[cold]
fn long_key(vm: &mut Vm, string: RawStr) -> JsResult<Value> {
    let string = string.flatten(vm)?;
    vm.key_from_string(string).map(Key::value)
}

/// Cells never move, so an object hashes by its address.
#[inline(always)]
fn hash(key: Value, seed: u64) -> u32 {
    let mix = |state: u64, word: u64| {
        let product = crate::value::hash_product(state ^ word);
        product as u64 ^ (product >> 64) as u64
    };
    let state = match key.as_bigint() {
        // Adjacent hashes would differ in no bit that a slot keeps.
        _ if let Some(string) = key.as_flat_string() => mix(seed, string.hash(seed).into()),
        Some(bigint) => bigint.digits().iter().copied().fold(seed, mix),
        None => mix(seed, key.bits()),
    };
    (state >> 32) as u32 ^ state as u32
}

#[inline(never)]
fn same_content(left: Value, right: Value) -> bool {
    match left.as_flat_string().zip(right.as_flat_string()) {
        Some((left, right)) => left.equals(right),
        None => left.is_bigint() && left.as_bigint() == right.as_bigint(),
    }
}

/// Puts an entry in the first slot for its hash that holds none.
#[inline(always)]
fn occupy(slots: &mut [u32], hash: u32, position: usize) {
    let mask = slots.len() - 1;
    let mut index = hash as usize & mask;
    while slots[index] > DELETED {
        index = (index + 1) & mask;
    }
    slots[index] = hash & !(mask as u32) | (position + BIAS) as u32;
}

impl<const WIDTH: usize> Table<WIDTH> {
    pub fn new(vm: &mut Vm) -> Self {
        let entries = vm.new_array(&[]);
        Table {
            entries,
            slots: Vec::new(),
            count: 0,
            first: 0,
            gap: Cell::default(),
            moved_serials: Vec::new(),
            later_serial: 0,
        }
    }

    /// Hashes depend on addresses and on the engine's seed, so a snapshot has none.
    pub fn restore_caches(vm: &mut Vm, table: Instance<Self>) -> JsResult<()> {
        if table.get(vm).end() > 0 { table.rebuild(vm) } else { Ok(()) }
    }

    /// An empty Map or Set of the running realm.
    pub fn instantiate(vm: &mut Vm, prototype: &'static Intrinsic) -> Instance<Self> {
        let table = Self::new(vm);
        vm.instantiate(prototype, table)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// How many entries there are, holes included.
    #[inline(always)]
    fn end(&self) -> usize {
        self.entries.dense_length() / WIDTH
    }

    /// An entry, whose key is a hole if it has been deleted. `None` past the end.
    #[inline(always)]
    fn entry(&self, position: usize) -> Option<[Value; WIDTH]> {
        (position < self.end())
            .then(|| std::array::from_fn(|part| self.entries.dense_at(position * WIDTH + part)))
    }

    #[inline(always)]
    fn is_deleted(&self, position: usize) -> bool {
        self.entry(position).is_some_and(|entry| entry[0].is_hole())
    }

    /// The slot and the position of the entry for a canonical key.
    #[inline(always)]
    fn find(&self, key: Value, hash: u32) -> Option<(usize, usize)> {
        let mask = self.slots.len().checked_sub(1)?;
        let mut index = hash as usize & mask;
        loop {
            let slot = self.slots[index];
            if slot == EMPTY {
                return None;
            } else if (slot ^ hash) as usize <= mask && slot != DELETED {
                let position = (slot as usize & mask) - BIAS;
                let candidate = self.entries.dense_at(position * WIDTH);
                if candidate == key || same_content(candidate, key) {
                    return Some((index, position));
                }
            }
            index = (index + 1) & mask;
        }
    }

    #[inline(always)]
    fn serial_at(&self, position: usize) -> u64 {
        let later = || self.later_serial + (position - self.moved_serials.len()) as u64;
        self.moved_serials.get(position).copied().unwrap_or_else(later)
    }

    #[cold]
    fn position_of(&self, serial: u64) -> usize {
        match serial.checked_sub(self.later_serial) {
            Some(offset) => self.moved_serials.len() + offset as usize,
            None => self.moved_serials.partition_point(|&moved| moved < serial),
        }
    }

    /// The first entry from `cursor` on, and the cursor after it.
    #[inline(always)]
    pub fn next(&self, cursor: Cursor) -> Option<([Value; WIDTH], Cursor)> {
        let unmoved = self.serial_at(cursor.position) == cursor.serial;
        let mut position =
            self.first.max(if unmoved { cursor.position } else { self.position_of(cursor.serial) });
        loop {
            let entry = self.entry(position)?;
            position += 1;
            if !entry[0].is_hole() {
                return Some((entry, Cursor { serial: self.serial_at(position), position }));
            }
            position = self.end_of_holes(position - 1);
        }
    }

    #[inline(never)]
    fn end_of_holes(&self, start: usize) -> usize {
        let [from, to] = self.gap.get().map(|position| position as usize);
        let mut position = start;
        while self.is_deleted(position) {
            position = if (from..to).contains(&position) { to } else { position + 1 };
        }
        if position - start > to - from {
            self.gap.set([start as u32, position as u32]);
        }
        position
    }

    /// Notes the serial numbers that the entries will have once the holes are gone.
    fn renumber(&mut self) {
        let kept = (self.first..self.end()).filter(|&position| !self.is_deleted(position));
        let mut serials = Vec::with_capacity(self.count);
        serials.extend(kept.map(|position| self.serial_at(position)));
        (self.later_serial, self.moved_serials, self.first) =
            (self.serial_at(self.end()), serials, 0);
        self.gap.take();
    }
}

impl<const WIDTH: usize> Instance<Table<WIDTH>> {
    /// The last value of the entry for `key`.
    #[inline(always)]
    pub fn lookup(self, vm: &mut Vm, key: Value) -> JsResult<Option<Value>> {
        let key = canonical(vm, key)?;
        let table = self.get(vm);
        let found = table.find(key, hash(key, vm.atoms.seed));
        Ok(found.map(|(_, position)| table.entries.dense_at(position * WIDTH + WIDTH - 1)))
    }

    /// Adds an entry, or replaces the value of the one with its key.
    #[inline]
    pub fn insert(self, vm: &mut Vm, mut entry: [Value; WIDTH]) -> JsResult<()> {
        entry[0] = canonical(vm, entry[0])?;
        let (hash, entries) = (hash(entry[0], vm.atoms.seed), self.get(vm).entries);
        if let Some((_, position)) = self.get(vm).find(entry[0], hash) {
            (1..WIDTH)
                .for_each(|part| entries.set_element(vm, position * WIDTH + part, entry[part]));
            return Ok(());
        }
        if entries.dense_length() / WIDTH >= self.get(vm).slots.len() / 2 {
            self.rebuild(vm)?;
        }
        let position = entries.dense_length() / WIDTH;
        entries.reserve_elements(vm, (position + 1) * WIDTH)?;
        entry.into_iter().try_for_each(|value| entries.push_element(vm, value))?;
        let table = self.get_mut(vm);
        occupy(&mut table.slots, hash, position);
        table.count += 1;
        Ok(())
    }

    /// Returns whether there was such an entry.
    pub fn remove(self, vm: &mut Vm, key: Value) -> JsResult<bool> {
        let table = self.get(vm);
        if table.end() > 4 * table.count + MIN_SLOTS {
            self.rebuild(vm)?;
        }
        let key = canonical(vm, key)?;
        let hash = hash(key, vm.atoms.seed);
        let Some((slot, position)) = self.get(vm).find(key, hash) else { return Ok(false) };
        let entries = self.get(vm).entries;
        (0..WIDTH).for_each(|part| entries.set_element(vm, position * WIDTH + part, Value::HOLE));
        let table = self.get_mut(vm);
        table.slots[slot] = DELETED;
        table.count -= 1;
        while table.is_deleted(table.first) {
            table.first += 1;
        }
        Ok(true)
    }

    pub fn clear(self, vm: &mut Vm) -> JsResult<()> {
        let table = self.get_mut(vm);
        let (entries, later_serial) = (table.entries, table.serial_at(table.end()));
        *table = Table {
            entries,
            slots: Vec::new(),
            count: 0,
            first: 0,
            gap: Cell::default(),
            moved_serials: Vec::new(),
            later_serial,
        };
        Ok(entries.resize_elements(vm, 0)?)
    }

    /// The values of all its entries, in order.
    pub fn to_array(self, vm: &mut Vm) -> JsResult<Object> {
        let (array, mut cursor) = (vm.new_array(&[]), Cursor::default());
        while let Some((entry, next)) = self.get(vm).next(cursor) {
            entry.into_iter().try_for_each(|value| vm.push_new(array, value))?;
            cursor = next;
        }
        Ok(array)
    }

    /// A table with the same entries.
    pub fn copy(self, vm: &mut Vm) -> JsResult<Table<WIDTH>> {
        let (entries, bytes) = (self.get(vm).entries, self.get(vm).outside_bytes());
        let entries = vm.copy_of_array(entries)?;
        vm.reserve(bytes)?;
        let table = self.get(vm);
        let mut slots = Vec::with_capacity(table.slots.len());
        vm.stop.pace(table.slots.len(), |part| slots.extend_from_slice(&table.slots[part]))?;
        Ok(Table { entries, slots, moved_serials: Vec::new(), gap: table.gap.clone(), ..*table })
    }

    /// Squeezes out the holes, and makes slots for at least half as many entries again.
    #[inline(never)]
    fn rebuild(self, vm: &mut Vm) -> JsResult<()> {
        let (entries, count, seed) = (self.get(vm).entries, self.get(vm).count, vm.atoms.seed);
        let size = (count * 3).next_power_of_two().max(MIN_SLOTS);
        vm.reserve(size * size_of::<u32>())?;
        let mut slots = Vec::with_capacity(size);
        vm.stop.pace(size, |part| slots.resize(part.end, EMPTY))?;
        let mut position = 0;
        let end = self.get(vm).end();
        // A stop must find the table as it was, so nothing in it changes until the slots are ready.
        crate::builtins::array::in_steps(vm, end, |vm, part| {
            let all = entries.dense(vm).as_chunks::<WIDTH>().0;
            for entry in all[part].iter().filter(|entry| !entry[0].is_hole()) {
                occupy(&mut slots, hash(entry[0], seed), position);
                position += 1;
            }
        })?;
        let bytes_before = self.get(vm).outside_bytes();
        self.get_mut(vm).slots = slots;
        if count < end {
            self.get_mut(vm).renumber();
            entries.change_elements(vm, squeeze::<WIDTH>);
            entries.resize_elements(vm, count * WIDTH)?;
        }
        let grown = self.get(vm).outside_bytes().saturating_sub(bytes_before);
        vm.charge_to(self.object().cell(), grown);
        Ok(())
    }
}

/// Moves the entries that are not holes to the front.
fn squeeze<const WIDTH: usize>(values: &mut [Value]) {
    let (entries, mut kept) = (values.as_chunks_mut::<WIDTH>().0, 0);
    for position in 0..entries.len() {
        if !entries[position][0].is_hole() {
            entries[kept] = entries[position];
            kept += 1;
        }
    }
}
