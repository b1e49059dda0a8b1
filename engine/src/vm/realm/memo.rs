//! A realm's tables of what it has made or checked, by the address of a static.

use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

const RECENT: usize = 64;

/// A map with a direct-mapped cache in front, since built-ins ask on every call.
pub(in crate::vm) struct Memo<T> {
    recent: [Cell<(usize, T)>; RECENT],
    all: RefCell<FxHashMap<usize, T>>,
}

impl<T: Copy + Default> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo { recent: std::array::from_fn(|_| Cell::default()), all: RefCell::default() }
    }
}

impl<T: Copy + Default> Memo<T> {
    #[inline(always)]
    fn place(&self, address: usize) -> &Cell<(usize, T)> {
        &self.recent[((address as u32).wrapping_mul(0x9E37_79B9) >> (32 - RECENT.ilog2())) as usize]
    }

    #[inline(always)]
    pub fn get(&self, address: usize) -> Option<T> {
        match self.place(address).get() {
            (known, value) if known == address => Some(value),
            _ => self.search(address),
        }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, address: usize) -> Option<T> {
        self.all
            .borrow()
            .get(&address)
            .copied()
            .inspect(|&value| self.place(address).set((address, value)))
    }

    pub fn insert(&self, address: usize, value: T) {
        self.all.borrow_mut().insert(address, value);
        self.place(address).set((address, value));
    }

    pub fn clear(&self) {
        self.all.borrow_mut().clear();
        self.recent.iter().for_each(|place| place.set(Default::default()));
    }

    pub fn for_each(&self, visit: impl FnMut(&T)) {
        self.all.borrow().values().for_each(visit);
    }
}
