//! Aligned blocks of equal cells with their mark bits, and the large cells that have an allocation to themselves.

use super::CellPtr;
use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ops::Range;

/// Small, so that an idle engine with a block for each size in use stays small.
pub const BLOCK_SIZE: usize = 8 << 10;
/// One bit for each 8 bytes.
const MARK_WORDS: usize = BLOCK_SIZE / 8 / 64;
pub type Marks = [u64; MARK_WORDS];
const FIRST_CELL: usize = size_of::<BlockHead>();

#[repr(C, align(16))]
struct BlockHead {
    marks: [Cell<u64>; MARK_WORDS],
    cell_size: Cell<u16>,
    /// The offset at which its last cell ends.
    end: Cell<u16>,
    marked: Cell<u32>,
}

/// The address of a block, inside a [`Chunk`] that outlives every use of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block(usize);

impl Block {
    #[inline(always)]
    pub fn of(cell: CellPtr) -> Block {
        Block(cell.address() & !(BLOCK_SIZE - 1))
    }

    #[inline(always)]
    fn head<'a>(self) -> &'a BlockHead {
        // SAFETY: `format` wrote the head before the block was first used.
        unsafe { &*(self.0 as *const BlockHead) }
    }

    pub fn format(self, cell_size: usize) {
        let head = BlockHead {
            marks: Default::default(),
            cell_size: Cell::new(cell_size as u16),
            end: Cell::new(BLOCK_SIZE as u16 - (BLOCK_SIZE - FIRST_CELL) as u16 % cell_size as u16),
            marked: Cell::new(0),
        };
        // SAFETY: the block is ours, aligned, and holds no live cell.
        unsafe { (self.0 as *mut BlockHead).write(head) };
    }

    pub fn cell_size(self) -> usize {
        self.head().cell_size.get() as usize
    }

    pub fn marked_bytes(self) -> usize {
        self.head().marked.get() as usize * self.cell_size()
    }

    /// The addresses that its cells cover.
    pub fn span(self) -> Range<usize> {
        self.0 + FIRST_CELL..self.0 + usize::from(self.head().end.get())
    }

    #[inline(always)]
    fn bit<'a>(self, address: usize) -> (&'a Cell<u64>, u64) {
        let granule = address % BLOCK_SIZE / 8;
        (&self.head().marks[granule / 64], 1 << (granule % 64))
    }

    #[inline(always)]
    pub fn is_marked(self, address: usize) -> bool {
        let (word, bit) = self.bit(address);
        word.get() & bit != 0
    }

    /// Returns whether the mark is new.
    #[inline(always)]
    pub fn mark(self, address: usize) -> bool {
        let (word, bit) = self.bit(address);
        if word.get() & bit != 0 {
            return false;
        }
        word.set(word.get() | bit);
        self.head().marked.update(|count| count + 1);
        true
    }

    pub fn clear_marks(self) {
        self.format(self.cell_size());
    }

    pub fn marks(self) -> Marks {
        std::array::from_fn(|word| self.head().marks[word].get())
    }

    /// The addresses that `marks` stands for.
    pub fn addresses(self, marks: Marks) -> impl Iterator<Item = usize> {
        let is_set = move |granule: &usize| marks[granule / 64] >> (granule % 64) & 1 != 0;
        (0..BLOCK_SIZE / 8).filter(is_set).map(move |granule| self.0 + granule * 8)
    }

    /// The first run of unmarked cells at or after the cell at `from`.
    pub fn free_run(self, mut from: usize) -> Option<Range<usize>> {
        let end = self.span().end;
        while from < end && self.is_marked(from) {
            from += self.cell_size();
        }
        if from >= end {
            return None;
        }
        let granule = (from - self.0) / 8;
        let mut mask = u64::MAX << (granule % 64);
        for word in granule / 64..MARK_WORDS {
            let bits = self.head().marks[word].get() & mask;
            if bits != 0 {
                return Some(from..self.0 + (word * 64 + bits.trailing_zeros() as usize) * 8);
            }
            mask = u64::MAX;
        }
        Some(from..end)
    }
}

/// Several blocks in one allocation.
pub struct Chunk {
    start: usize,
    layout: Layout,
}

impl Chunk {
    pub fn new(blocks: usize) -> Chunk {
        let layout = Layout::from_size_align(blocks * BLOCK_SIZE, BLOCK_SIZE)
            .expect("a chunk is a few blocks");
        // SAFETY: the size is not 0.
        let start = unsafe { alloc::alloc(layout) };
        if start.is_null() {
            alloc::handle_alloc_error(layout);
        }
        Chunk { start: start as usize, layout }
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + use<> {
        (self.start..self.start + self.layout.size()).step_by(BLOCK_SIZE).map(Block)
    }

    pub fn size(&self) -> usize {
        self.layout.size()
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: allocated in `new` with this layout.
        unsafe { alloc::dealloc(self.start as *mut u8, self.layout) };
    }
}

/// Precedes a large cell.
#[repr(C)]
pub struct LargeHead {
    pub size: usize,
    pub marked: Cell<bool>,
}

impl LargeHead {
    /// `cell` must have the `LARGE` flag.
    #[inline(always)]
    pub(super) fn of<'a>(cell: CellPtr) -> &'a LargeHead {
        // SAFETY: `Large::new` put the head there.
        unsafe { &*((cell.address() - size_of::<LargeHead>()) as *const LargeHead) }
    }
}

/// Owns the memory of one large cell.
pub struct Large(pub CellPtr);

impl Large {
    fn layout(size: usize) -> Option<Layout> {
        Layout::from_size_align(size.checked_add(size_of::<LargeHead>())?, 8).ok()
    }

    pub fn new(size: usize) -> Option<Large> {
        // SAFETY: the layout is not empty, and has room for the head and then the cell.
        unsafe {
            let head = alloc::alloc(Large::layout(size)?).cast::<LargeHead>();
            if head.is_null() {
                return None;
            }
            head.write(LargeHead { size, marked: Cell::new(false) });
            Some(Large(CellPtr::at(head.add(1) as usize)))
        }
    }

    pub fn head(&self) -> &LargeHead {
        LargeHead::of(self.0)
    }
}

impl Drop for Large {
    fn drop(&mut self) {
        let layout = Large::layout(self.head().size).expect("it was allocated with this layout");
        // SAFETY: allocated in `new` with this layout.
        unsafe { alloc::dealloc((self.0.address() - size_of::<LargeHead>()) as *mut u8, layout) };
    }
}
