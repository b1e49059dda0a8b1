//! Where cells lie: small ones in blocks, and each large one in an allocation of its own.
//!
//! ```text
//! │ head: two bitmaps, the cell size │ cell │ cell │ cell │ … │
//! ```
//!
//! A block is aligned to its size, so masking a cell's address finds the head.

use super::CellPtr;
use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ops::Range;

/// Small, so that an idle engine with a block for each size in use stays small.
pub const BLOCK_SIZE: usize = 8 << 10;
/// A chunk of this size is aligned to it, so that the system can map it as one page.
pub const HUGE_PAGE: usize = 2 << 20;
/// The words in a bitmap, which has one bit for each 8 bytes of the block.
const MARK_WORDS: usize = BLOCK_SIZE / 8 / 64;
pub type Bits = [u64; MARK_WORDS];
const FIRST_CELL: usize = size_of::<BlockHead>();

#[repr(C, align(16))]
struct BlockHead {
    /// The old cells. All the others are free, or young.
    marked: [Cell<u64>; MARK_WORDS],
    /// Those of them that the major collection under way has reached.
    reached: [Cell<u64>; MARK_WORDS],
    marked_count: Cell<u16>,
    reached_count: Cell<u16>,
    /// The size of the cells that are allocated in it.
    cell_size: Cell<u16>,
    /// The offset at which its last cell ends.
    end: Cell<u16>,
    /// 0, or the size of its largest cell if it has been [lent](Block::lend) and so holds several sizes.
    largest: Cell<u16>,
    /// The bytes that the heap's totals hold for this block: see [`Block::count_bytes`].
    counted: Cell<u16>,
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
    fn head(&self) -> &BlockHead {
        // SAFETY: `format` wrote the head before the block was first used.
        unsafe { &*(self.0 as *const BlockHead) }
    }

    pub fn address(self) -> usize {
        self.0
    }

    /// Starts to fetch what [`Self::link_free_runs`] will read.
    pub fn prefetch(self) {
        let offsets = [0, size_of::<Bits>() - 1, std::mem::offset_of!(BlockHead, cell_size)];
        offsets.into_iter().for_each(|offset| super::pages::prefetch(self.0 + offset));
    }

    pub fn format(self, cell_size: usize) {
        let head = BlockHead {
            marked: Default::default(),
            reached: Default::default(),
            marked_count: Cell::new(0),
            reached_count: Cell::new(0),
            cell_size: Cell::new(cell_size as u16),
            end: Cell::new(BLOCK_SIZE as u16 - (BLOCK_SIZE - FIRST_CELL) as u16 % cell_size as u16),
            largest: Cell::new(0),
            counted: Cell::new(0),
        };
        // SAFETY: the block is ours, aligned, and holds no live cell.
        unsafe { (self.0 as *mut BlockHead).write(head) };
    }

    pub fn cell_size(self) -> usize {
        self.head().cell_size.get() as usize
    }

    /// *Lends* the block to another size class: if a gap between its surviving cells can hold a cell of `cell_size`,
    /// cells of that size are allocated in it from now on. Returns whether there was such a gap.
    pub fn lend(self, cell_size: usize) -> bool {
        let largest = self.cell_size().max(self.head().largest.get().into()).max(cell_size);
        let fits = self.gap(self.span().start, cell_size, largest).is_some();
        if fits {
            self.head().cell_size.set(cell_size as u16);
            self.head().end.set(BLOCK_SIZE as u16);
            self.head().largest.set(largest as u16);
        }
        fits
    }

    /// The bytes that its marked cells take, which is only an estimate if it has been lent. It remembers the answer, so
    /// that the heap can later subtract what it added.
    pub fn count_bytes(self) -> usize {
        let bytes =
            (usize::from(self.head().marked_count.get()) * self.cell_size()).min(BLOCK_SIZE);
        self.head().counted.set(bytes as u16);
        bytes
    }

    /// The last result of [`Self::count_bytes`].
    pub fn counted_bytes(self) -> usize {
        self.head().counted.get().into()
    }

    /// The addresses that its cells cover.
    pub fn span(self) -> Range<usize> {
        self.0 + FIRST_CELL..self.0 + usize::from(self.head().end.get())
    }

    #[inline(always)]
    pub fn marked(&self) -> CellSet<'_> {
        CellSet { words: &self.head().marked, count: &self.head().marked_count }
    }

    #[inline(always)]
    pub fn reached(&self) -> CellSet<'_> {
        CellSet { words: &self.head().reached, count: &self.head().reached_count }
    }

    /// Frees the cells that a major collection has not reached.
    pub fn keep_only_reached(self) {
        let head = self.head();
        head.marked
            .iter()
            .zip(&head.reached)
            .for_each(|(marked, reached)| marked.set(reached.take()));
        head.marked_count.set(head.reached_count.take());
    }

    /// The address of each cell whose bit is set in `marks`.
    pub fn addresses(self, marks: Bits) -> impl Iterator<Item = usize> {
        let is_set = move |granule: &usize| marks[granule / 64] >> (granule % 64) & 1 != 0;
        (0..BLOCK_SIZE / 8).filter(is_set).map(move |granule| self.0 + granule * 8)
    }

    /// Visits each run of unmarked cells, in the order in which allocation uses them.
    #[inline(always)]
    pub fn for_each_free_run(self, mut visit: impl FnMut(Range<usize>)) {
        let (Range { start: mut from, end }, size) = (self.span(), self.cell_size());
        if self.head().largest.get() != 0 {
            while let Some(run) = self.gap(from, size, self.head().largest.get().into()) {
                from = run.end;
                visit(run);
            }
            return;
        }
        let words = if self.head().marked_count.get() == 0 { &[][..] } else { &self.head().marked };
        // Shifting the bits by one cell and comparing leaves the *edges*, where marked cells and free ones meet. Cells too
        // large for that are few, and each counts as an edge.
        let (shift, mut carry) = ((size < 64 * 8).then_some(size / 8), 0);
        for (start, word) in (self.0..).step_by(64 * 8).zip(words.iter().map(Cell::get)) {
            let mut edges = word;
            if let Some(shift) = shift {
                (edges, carry) = (word ^ (word << shift | carry), word >> (64 - shift));
            }
            while edges != 0 {
                let bit = edges.trailing_zeros();
                let (edge, is_marked) = (start + bit as usize * 8, word >> bit & 1 != 0);
                if is_marked && from < edge {
                    visit(from..edge);
                }
                from = if is_marked { shift.map_or(edge + size, |_| end) } else { edge };
                edges &= edges - 1;
            }
        }
        if from < end {
            visit(from..end);
        }
    }

    /// Links its free runs for allocation. Gives the first, and the bytes in them all.
    pub fn link_free_runs(self) -> (Run, usize) {
        let (mut first, mut bytes) = (Link::default(), 0);
        let mut link = &raw mut first;
        self.for_each_free_run(|run| {
            let offsets =
                Link { start: (run.start - self.0) as u16, end: (run.end - self.0) as u16 };
            // SAFETY: it is `first`, or lies in the previous run, whose cells are free.
            unsafe { link.write(offsets) };
            (link, bytes) = ((run.start + Link::OFFSET) as *mut Link, bytes + run.len());
        });
        // SAFETY: as above. Then every run has its link.
        unsafe {
            link.write(Link::default());
            (first.follow(self).unwrap_or_default(), bytes)
        }
    }

    /// The first free run at or after `from` in a block that has been lent. The size of a marked cell is not recorded, so
    /// each is assumed to be of the `largest` size.
    #[cold]
    fn gap(self, from: usize, cell_size: usize, largest: usize) -> Option<Range<usize>> {
        let (mut start, mut mark) = (from, self.next_mark(from));
        loop {
            let room = mark.unwrap_or(self.0 + BLOCK_SIZE).saturating_sub(start);
            if room >= cell_size {
                return Some(start..start + room - room % cell_size);
            }
            (start, mark) = (mark? + largest, self.next_mark(mark? + 8));
        }
    }

    #[inline(always)]
    fn next_mark(self, from: usize) -> Option<usize> {
        let granule = (from - self.0) / 8;
        let mut mask = u64::MAX << (granule % 64);
        for word in granule / 64..MARK_WORDS {
            let bits = self.head().marked[word].get() & mask;
            if bits != 0 {
                return Some(self.0 + (word * 64 + bits.trailing_zeros() as usize) * 8);
            }
            mask = u64::MAX;
        }
        None
    }
}

/// Adjacent free cells of one size. Allocating one advances the cursor.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub cursor: usize,
    pub end: usize,
    next: Link,
}

impl Run {
    /// Whether neither it nor the rest of its block has a free cell.
    pub fn is_spent(&self) -> bool {
        self.cursor == self.end && self.next.start == 0
    }

    /// The next run in its block.
    ///
    /// # Safety
    /// The block has not been swept since [`Block::link_free_runs`], and nothing has been allocated past this run.
    #[inline(always)]
    pub unsafe fn following(&self) -> Option<Run> {
        // SAFETY: the caller's promise. A run that has another after it ends inside its block.
        unsafe { self.next.follow(Block(self.end & !(BLOCK_SIZE - 1))) }
    }
}

/// Where the next free run lies in its block. `start` is 0 if there is none.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Link {
    start: u16,
    end: u16,
}

impl Link {
    /// A run's link lies in its first cell. It leaves the place of the header alone, which `gc-stress` poisons.
    const OFFSET: usize = 8;

    /// # Safety
    /// The run that it leads to, if any, still has its own link.
    #[inline(always)]
    unsafe fn follow(self, block: Block) -> Option<Run> {
        (self.start != 0).then(|| {
            let (cursor, end) =
                (block.0 + usize::from(self.start), block.0 + usize::from(self.end));
            // SAFETY: the caller's promise.
            Run { cursor, end, next: unsafe { ((cursor + Link::OFFSET) as *const Link).read() } }
        })
    }
}

/// Some of a block's cells, as one bit for each address that could start one.
pub struct CellSet<'a> {
    words: &'a [Cell<u64>; MARK_WORDS],
    count: &'a Cell<u16>,
}

impl CellSet<'_> {
    #[inline(always)]
    fn bit(&self, address: usize) -> (&Cell<u64>, u64) {
        let granule = address % BLOCK_SIZE / 8;
        (&self.words[granule / 64], 1 << (granule % 64))
    }

    #[inline(always)]
    pub fn has(&self, address: usize) -> bool {
        let (word, bit) = self.bit(address);
        word.get() & bit != 0
    }

    /// Adds a cell. Returns false if it was there already.
    #[inline(always)]
    pub fn add(&self, address: usize) -> bool {
        let (word, bit) = self.bit(address);
        if word.get() & bit != 0 {
            return false;
        }
        word.set(word.get() | bit);
        self.count.update(|count| count + 1);
        true
    }

    pub fn clear(&self) {
        self.words.iter().for_each(|word| word.set(0));
        self.count.set(0);
    }

    pub fn bits(&self) -> Bits {
        std::array::from_fn(|word| self.words[word].get())
    }
}

/// Clears a cell's reached bit, along with all the others in its block.
pub fn forget_reached(cell: CellPtr) {
    if cell.header().has(super::flag::LARGE) {
        LargeHead::of(cell).reached.set(false);
    } else if Block::of(cell).head().reached_count.get() > 0 {
        Block::of(cell).reached().clear();
    }
}

/// Lets the system take back the pages of these free blocks, which must be sorted by address.
pub fn decommit(blocks: &[Block]) {
    for run in blocks.chunk_by(|block, next| block.0 + BLOCK_SIZE == next.0) {
        // SAFETY: the blocks are free, and are formatted before they are read.
        unsafe { super::pages::decommit(run[0].0..run[0].0 + run.len() * BLOCK_SIZE) };
    }
}

/// Several blocks in one allocation.
pub struct Chunk {
    start: usize,
    layout: Layout,
}

impl Chunk {
    pub fn new(blocks: usize) -> Chunk {
        let size = blocks * BLOCK_SIZE;
        let is_huge = size >= HUGE_PAGE && !cfg!(target_family = "wasm");
        let layout = Layout::from_size_align(size, if is_huge { HUGE_PAGE } else { BLOCK_SIZE })
            .expect("a chunk is a few blocks");
        // SAFETY: the size is not 0.
        let start = unsafe { alloc::alloc(layout) };
        if start.is_null() {
            alloc::handle_alloc_error(layout);
        }
        Chunk { start: start as usize, layout }
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + use<> {
        self.addresses().step_by(BLOCK_SIZE).map(Block)
    }

    pub fn addresses(&self) -> Range<usize> {
        self.start..self.start + self.size()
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
    pub reached: Cell<bool>,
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
            head.write(LargeHead { size, marked: Cell::new(false), reached: Cell::new(false) });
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
