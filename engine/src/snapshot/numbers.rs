//! The number of each cell that has been written. A table for each page of memory is three times as fast as a hash table
//! of cells.

use crate::heap::{CellPtr, MIN_CELL};
use rustc_hash::FxHashMap;

const PAGE: usize = 4096;
const RECENT_PAGES: usize = 64;

pub struct Numbers {
    /// For each page, where its entries start.
    pages: FxHashMap<usize, usize>,
    /// Some of those, each at its page modulo the length. No cell is in page 0.
    recent: [(usize, usize); RECENT_PAGES],
    /// A number plus one, or else zero. No two cells start within `MIN_CELL` bytes of each other.
    entries: Vec<u32>,
    count: u32,
}

impl Default for Numbers {
    fn default() -> Numbers {
        Numbers { pages: FxHashMap::default(), recent: [(0, 0); _], entries: Vec::new(), count: 0 }
    }
}

impl Numbers {
    /// Where the cell's number is kept.
    #[inline]
    pub fn place(&mut self, cell: CellPtr) -> usize {
        let (page, offset) = (cell.address() / PAGE, cell.address() % PAGE);
        let (recent, start) = self.recent[page % RECENT_PAGES];
        offset / MIN_CELL + if recent == page { start } else { self.start_of(page) }
    }

    #[inline(never)]
    fn start_of(&mut self, page: usize) -> usize {
        let start = *self.pages.entry(page).or_insert_with(|| {
            let start = self.entries.len();
            self.entries.resize(start + PAGE.div_ceil(MIN_CELL), 0);
            start
        });
        self.recent[page % RECENT_PAGES] = (page, start);
        start
    }

    #[inline]
    pub fn get(&self, place: usize) -> Option<u32> {
        self.entries[place].checked_sub(1)
    }

    #[inline]
    pub fn give_next(&mut self, place: usize) {
        self.count += 1;
        self.entries[place] = self.count;
    }
}
