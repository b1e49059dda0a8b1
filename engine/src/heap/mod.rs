//! The heap: cells that never move, in blocks by size class, under a generational collector that marks in slices.
//!
//! Allocation never collects: it only asks for a collection at the next safepoint. A cell that survives a minor
//! collection is *old*, and only a major one can free it.
//!
//! Only a major collection removes dead cells from weak tables and caches. So a cell must be [promoted](Heap::promote)
//! before one of those refers to it, or a minor collection could leave that reference dangling.

mod block;
mod cell;
mod charge;
mod collect;
mod field;
mod marker;
mod pace;
mod pages;
mod stop;
mod sweep;
#[cfg(test)]
mod tests;
mod trace;
mod tracer;

pub use cairn_derive::Trace;
pub(crate) use cell::handle;
pub use cell::{CellPtr, Header, Kind, flag};
pub use charge::{Charge, WorkingList};
pub use collect::{Collection, Phase};
pub use field::{Field, ListField, MapField, OnceField, Promoter};
pub use marker::Marker;
pub use pages::Pages;
pub use stop::Stop;
pub(crate) use trace::trace_pointer;
pub use trace::{Named, StableName, Trace, Visitor};
pub use tracer::{Pass, Tracer};

use block::{BLOCK_SIZE, Block, Chunk, HUGE_PAGE, Large, Run};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

/// Up to this size, each multiple of 8 has a class, so that finding it takes no table.
const MAX_EXACT_CELL: usize = 128;
const CLASS_SIZES: [usize; 31] = [
    16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128, 160, 192, 224, 264, 304, 360,
    416, 488, 560, 656, 792, 984, 1128, 1320, 1584, 1976,
];
pub const MIN_CELL: usize = CLASS_SIZES[0];
pub const MAX_SMALL_CELL: usize = CLASS_SIZES[CLASS_SIZES.len() - 1];

/// The class for each size, in units of 8 bytes.
const CLASS_OF: [u8; MAX_SMALL_CELL / 8 + 1] = {
    let mut table = [0; MAX_SMALL_CELL / 8 + 1];
    let (mut words, mut class) = (0, 0);
    while words < table.len() {
        if words * 8 > CLASS_SIZES[class] {
            class += 1;
        }
        table[words] = class as u8;
        words += 1;
    }
    table
};

/// Between these sizes the heap grows by huge pages, which saves page faults. A heap with a limit does not, since it gives
/// memory back block by block. Nor does a larger one: in a virtual machine the first touch of a huge page can take 5 ms,
/// which is longer than any slice of a collection, and such a heap would take hundreds of them.
const HUGE_HEAP: Range<usize> = 16 << 20..128 << 20;
/// A little more than a new engine needs. It is taken in one piece, since aligning each chunk leaves a page or two partly used.
/// With its padding it stays under 128 KB, from which glibc would map it apart, with a further page for its header.
const FIRST_CHUNK: usize = 14 * BLOCK_SIZE;
const MAX_CHUNK_UNDER_LIMIT: usize = 256 << 10;
/// A heap that has outgrown this will soon use as much again, so its new pages are committed this many bytes at a time.
const COMMIT_STEP: usize = 128 << 10;
/// The extra bytes counted for a cell with a finalizer: its entry in the list, and the system allocator's own overhead.
const FINALIZER_OVERHEAD: usize = 48;
/// The memory that the system must have to spare beyond the heap's needs. Small allocations have no way to fail, so
/// this has to cover all that they take between two collections, and the collector's own lists.
const SYSTEM_HEADROOM: usize = 24 << 20;
/// The system is asked for its headroom each time the heap has grown by this much.
const SYSTEM_STEP: usize = 8 << 20;
/// Half the address space, which matters on 32 bits. The other half leaves room for gaps between allocations, and for
/// adding two sizes without overflow.
const MAX_HEAP: usize = isize::MAX as usize;

/// An operation did not happen: the memory limit or the system refused its allocation, or a [`Stop`] interrupted it.
#[derive(Clone, Copy, Debug)]
pub struct Refused;

#[derive(Default)]
struct SizeClass {
    current: Option<Block>,
    /// Blocks with old cells and room for more.
    partial: Vec<Block>,
}

/// How to account for, and finally drop, a cell that owns outside memory.
pub struct Finalizer {
    pub outside_bytes: unsafe fn(CellPtr) -> usize,
    pub drop: unsafe fn(CellPtr),
}

#[repr(C)]
pub struct Heap {
    runs: [Run; CLASS_SIZES.len()],
    /// A collection is due at the next safepoint.
    pub wants_collection: bool,
    /// A cell with any of these flags is *settled*: storing it needs no write barrier. This is `OLD`, except while a
    /// major collection is marking, when it is 0 and so no cell is settled.
    settled: u8,
    wants_major: bool,
    phase: Phase,
    classes: [SizeClass; CLASS_SIZES.len()],
    chunks: Vec<Chunk>,
    chunk_bytes: usize,
    /// The part of the newest chunk whose pages have yet to be [committed](pages::commit).
    uncommitted: Range<usize>,
    free_blocks: Vec<Block>,
    /// Free blocks whose pages have been given back to the system.
    idle_blocks: Vec<Block>,
    /// The blocks that allocation has entered since the last collection.
    nursery: Vec<Block>,
    full_blocks: Vec<Block>,
    young_large: Vec<Large>,
    old_large: Vec<Large>,
    young_finalizable: Vec<(CellPtr, &'static Finalizer)>,
    old_finalizable: Vec<(CellPtr, &'static Finalizer)>,
    /// The remembered set: old or promoted cells that the next minor collection must visit.
    remembered: Vec<CellPtr>,
    /// The rest of the remembered set: the addresses of slots that have been written, in owners too large to visit
    /// whole.
    dirty_ranges: Vec<Range<usize>>,
    /// One entry for each native that is waiting for a nested run.
    pins: Vec<Option<collect::Pins>>,
    /// Holds a major collection's work lists between two slices.
    tracer: Tracer,
    unswept: sweep::Unswept,
    pace: pace::Pace,
    young_bytes: usize,
    old_bytes: usize,
    /// The parts of `young_bytes` and `old_bytes` that lie in blocks, rather than in large cells or outside memory.
    young_block_bytes: usize,
    old_block_bytes: usize,
    /// What the stacks occupy, which counts toward the limit.
    pub stack_bytes: usize,
    /// The same for the engine's tables and queues, as of the last collection.
    pub table_bytes: usize,
    /// The sum of all [`Charge`]s, and what that was after the last collection.
    charged: Arc<AtomicUsize>,
    charged_at_collection: usize,
    limit: usize,
    /// The system is known to have room for the heap to reach this size.
    granted_bytes: usize,
    pub stop: Stop,
    /// Code units that flattening has copied, for which no fuel has been charged yet.
    pub unpaid_work: usize,
}

impl Heap {
    pub(in crate::cells) fn new() -> Heap {
        Heap {
            runs: Default::default(),
            wants_collection: false,
            settled: flag::OLD,
            wants_major: false,
            phase: Phase::Idle,
            classes: Default::default(),
            chunks: Vec::new(),
            chunk_bytes: 0,
            uncommitted: 0..0,
            free_blocks: Vec::new(),
            idle_blocks: Vec::new(),
            nursery: Vec::new(),
            full_blocks: Vec::new(),
            young_large: Vec::new(),
            old_large: Vec::new(),
            young_finalizable: Vec::new(),
            old_finalizable: Vec::new(),
            remembered: Vec::new(),
            dirty_ranges: Vec::new(),
            pins: Vec::new(),
            tracer: Tracer::default(),
            unswept: Default::default(),
            pace: Default::default(),
            young_bytes: 0,
            old_bytes: 0,
            young_block_bytes: 0,
            old_block_bytes: 0,
            stack_bytes: 0,
            table_bytes: 0,
            charged: Arc::default(),
            charged_at_collection: 0,
            limit: usize::MAX,
            granted_bytes: SYSTEM_STEP,
            stop: Stop::default(),
            unpaid_work: 0,
        }
    }

    /// Allocation's fast path, which calls nothing: a cell of at least `size` bytes, or `None` if the current block of
    /// that size is full. Only the header is initialised, and the caller must fill in the rest before the next
    /// safepoint.
    #[inline(always)]
    pub(in crate::cells) fn try_allocate(
        &mut self,
        size: usize,
        header: Header,
    ) -> Option<CellPtr> {
        let words = size.div_ceil(8);
        let (class, size) = if (2..=MAX_EXACT_CELL / 8).contains(&words) {
            (words - 2, words * 8)
        } else {
            std::hint::cold_path();
            let class = *CLASS_OF.get(words)? as usize;
            (class, *CLASS_SIZES.get(class)?)
        };
        // SAFETY: it is the index of a class.
        let run = unsafe { self.runs.get_unchecked_mut(class) };
        if run.cursor == run.end {
            std::hint::cold_path();
            // SAFETY: its block has not been swept since its runs were linked.
            *run = unsafe { run.following() }?;
        }
        // SAFETY: a run is a whole number of free cells.
        let cell = unsafe {
            let cell = CellPtr::at(run.cursor);
            cell.field::<Header>(0).write(header);
            cell
        };
        run.cursor += size;
        Some(cell)
    }

    /// Like [`Self::try_allocate`], but never fails: it may overdraw the limit until the next safepoint. For a size
    /// that a script chooses, call [`Self::reserve`] first.
    #[inline(always)]
    pub(in crate::cells) fn allocate(
        &mut self,
        size: usize,
        kind: Kind,
        extra: u16,
        length: u32,
    ) -> CellPtr {
        match self.try_allocate(size, Header::new(kind, extra, length)) {
            Some(cell) => cell,
            None => self.allocate_slowly(size, Header::new(kind, extra, length)),
        }
    }

    #[inline(never)]
    fn allocate_slowly(&mut self, size: usize, header: Header) -> CellPtr {
        if size > MAX_SMALL_CELL {
            let large = Large::new(size).expect("the system is out of memory");
            let cell = large.0;
            header.set(flag::LARGE);
            // SAFETY: the cell is new, and larger than a header.
            unsafe { cell.field::<Header>(0).write(header) };
            self.young_large.push(large);
            self.charge(size);
            return cell;
        }
        self.refill(size);
        self.try_allocate(size, header).expect("a run is not empty")
    }

    /// Makes sure that [`Self::try_allocate`] will succeed for this size, which must be that of a small cell.
    #[inline(never)]
    pub(in crate::cells) fn refill(&mut self, size: usize) {
        let class = CLASS_OF[size.div_ceil(8)] as usize;
        while self.runs[class].is_spent() {
            let block = self.classes[class].partial.pop();
            self.classes[class].partial.last().inspect(|next| next.prefetch());
            let block = block.or_else(|| self.borrow_block(CLASS_SIZES[class]));
            let block = block.unwrap_or_else(|| self.free_block(CLASS_SIZES[class]));
            self.classes[class].current = Some(block);
            self.nursery.push(block);
            let (first, bytes) = block.link_free_runs();
            self.runs[class] = first;
            self.young_block_bytes += bytes;
            self.charge(bytes);
        }
    }

    /// A partly used block of another size class, if one can be [lent](Block::lend). Under a memory limit this is tried
    /// before the heap grows.
    fn borrow_block(&mut self, cell_size: usize) -> Option<Block> {
        const TRIES: usize = 4;
        if !cfg!(feature = "gc-stress") && (!self.has_limit() || !self.free_blocks.is_empty()) {
            return None;
        }
        let turn = self.nursery.len();
        self.classes.iter_mut().find_map(|SizeClass { partial, .. }| {
            let mut tries =
                (0..TRIES.min(partial.len())).map(|step| (turn * TRIES + step) % partial.len());
            tries
                .find(|&index| partial[index].lend(cell_size))
                .map(|index| partial.swap_remove(index))
        })
    }

    fn free_block(&mut self, cell_size: usize) -> Block {
        if self.free_blocks.is_empty() && self.idle_blocks.is_empty() {
            let size = match self.chunk_bytes {
                0 => FIRST_CHUNK,
                held if self.has_limit() => (held / 2).min(MAX_CHUNK_UNDER_LIMIT),
                held if HUGE_HEAP.contains(&held) => HUGE_PAGE,
                held => (held / 2).min(HUGE_PAGE / 2),
            };
            let chunk = Chunk::new((size / BLOCK_SIZE).max(4));
            if self.chunk_bytes > COMMIT_STEP {
                self.uncommitted = chunk.addresses();
            }
            self.free_blocks.extend(chunk.blocks().rev());
            self.chunk_bytes += chunk.size();
            self.chunks.push(chunk);
        }
        let block =
            self.free_blocks.pop().or_else(|| self.idle_blocks.pop()).expect("a chunk has blocks");
        if block.address() == self.uncommitted.start && !self.uncommitted.is_empty() {
            let end = self.uncommitted.end.min(block.address() + COMMIT_STEP);
            pages::commit(std::mem::replace(&mut self.uncommitted.start, end)..end);
        }
        block.format(cell_size);
        block
    }

    /// Counts newly allocated bytes toward the next collection.
    #[inline]
    pub fn charge(&mut self, bytes: usize) {
        self.young_bytes += bytes;
        if self.young_bytes > self.pace.nursery_budget {
            self.wants_collection = true;
        }
    }

    /// Counts outside memory that `owner` has just taken on.
    pub fn charge_to(&mut self, owner: CellPtr, bytes: usize) {
        if tracer::is_marked(owner) {
            self.old_bytes += bytes;
            self.wants_collection |=
                self.old_bytes() > self.pace.major_threshold && self.phase == Phase::Idle;
        } else {
            self.charge(bytes);
        }
    }

    /// Checks that `bytes` more may be allocated; it sets nothing aside. A small request always passes. Garbage counts
    /// as memory in use, so a refusal also asks for a major collection.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<(), Refused> {
        if bytes <= MAX_SMALL_CELL || (self.has_room_for(bytes) && self.system_has_room_for(bytes))
        {
            return Ok(());
        }
        self.request_major();
        Err(Refused)
    }

    /// Whether `bytes` more would fit within the limit. The gaps in blocks count too, so an eighth more than the limit
    /// is allowed. That is enough for a script whose live data is half the limit to replace it all.
    #[inline]
    pub fn has_room_for(&self, bytes: usize) -> bool {
        let resident = self.chunk_bytes - self.idle_blocks.len() * BLOCK_SIZE;
        let gaps = resident.saturating_sub(self.old_block_bytes + self.young_block_bytes);
        (self.used_bytes() + gaps).saturating_add(bytes)
            <= self.limit.saturating_add(self.limit / 8)
    }

    /// Whether the system would give `bytes` more. Asking before they are needed lets a run end in an error, where a
    /// failed allocation would abort the process.
    #[inline]
    pub fn system_has_room_for(&mut self, bytes: usize) -> bool {
        // In a small address space, what was granted may since have been cut into pieces too short for a large request.
        let is_granted = self.used_bytes().saturating_add(bytes) <= self.granted_bytes
            && (usize::BITS > 32 || bytes <= SYSTEM_STEP);
        is_granted || self.ask_system(bytes)
    }

    #[cold]
    fn ask_system(&mut self, bytes: usize) -> bool {
        let used = self.used_bytes();
        let headroom = (SYSTEM_HEADROOM + used / 8)
            .saturating_sub((self.free_blocks.len() + self.idle_blocks.len()) * BLOCK_SIZE);
        let has_room = used.saturating_add(bytes) <= MAX_HEAP - SYSTEM_STEP
            && pages::system_has(bytes + headroom + SYSTEM_STEP);
        if has_room {
            self.granted_bytes = used + bytes + SYSTEM_STEP;
        }
        has_room
    }

    /// Over the host's limit, or what the system allows.
    pub fn is_over_limit(&mut self) -> bool {
        self.used_bytes() > self.limit || !self.has_room_for(0) || !self.system_has_room_for(0)
    }

    /// The bytes that count toward the limit. The gaps in blocks are not included.
    #[inline]
    pub fn used_bytes(&self) -> usize {
        self.old_bytes
            + self.young_bytes
            + self.stack_bytes
            + self.table_bytes
            + self.charged_bytes()
    }

    /// What survived the last collection: cells, the memory that they own, and charges.
    pub fn old_bytes(&self) -> usize {
        self.old_bytes + self.charged_at_collection
    }

    pub fn has_limit(&self) -> bool {
        self.limit != usize::MAX
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        self.set_nursery(self.pace.nursery_budget);
    }

    /// The collection that [`Self::request_major`] asked for is over.
    pub fn note_whole_collection(&mut self) {
        (self.wants_collection, self.wants_major) = (false, false);
    }

    pub fn request_major(&mut self) {
        self.wants_collection = true;
        self.wants_major = true;
    }

    /// # Safety
    /// The finalizer's functions accept this cell.
    pub unsafe fn register_finalizer(&mut self, cell: CellPtr, finalizer: &'static Finalizer) {
        self.young_finalizable.push((cell, finalizer));
        // SAFETY: the caller's promise.
        self.charge(unsafe { (finalizer.outside_bytes)(cell) } + FINALIZER_OVERHEAD);
    }

    /// The cells that have something to drop. Some may be garbage, but all are whole.
    pub(in crate::cells) fn finalizable_cells(&self) -> impl Iterator<Item = CellPtr> {
        self.old_finalizable.iter().chain(&self.young_finalizable).map(|entry| entry.0)
    }

    /// The write barrier: to be called when `owner` comes to refer to a cell that may be young.
    #[inline(always)]
    pub(in crate::cells) fn barrier(&mut self, owner: CellPtr) {
        if owner.header().has(flag::BARRIER) {
            self.remember(owner);
        }
    }

    #[cold]
    #[inline(never)]
    fn remember(&mut self, owner: CellPtr) {
        owner.header().clear(flag::BARRIER);
        self.remembered.push(owner);
    }

    /// The write barrier for one value of an owner too big to scan again.
    ///
    /// # Safety
    /// `address` holds a value, in storage that is old.
    pub unsafe fn remember_address(&mut self, address: usize) {
        match self.dirty_ranges.last_mut() {
            Some(range) if range.contains(&address) => {}
            Some(range) if range.end == address => range.end += 8,
            _ => {
                self.dirty_ranges.push(address..address + 8);
                self.charge(size_of::<Range<usize>>());
            }
        }
    }

    /// Whether a store of `cell` into an old cell needs no barrier.
    #[inline(always)]
    pub fn is_settled(&self, cell: CellPtr) -> bool {
        cell.header().has(self.settled)
    }

    /// Keeps `cell` until the next major collection starts, whether or not anything refers to it.
    #[inline]
    pub fn promote(&mut self, cell: CellPtr) {
        if !self.is_settled(cell) {
            self.keep(cell);
        }
    }

    #[inline(never)]
    fn keep(&mut self, cell: CellPtr) {
        if cell.is_old() {
            self.tracer.reach(cell);
        } else {
            cell.header().set(flag::OLD);
            self.remembered.push(cell);
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for (cell, finalizer) in
            [&self.young_finalizable, &self.old_finalizable, &self.unswept.finalizable]
                .into_iter()
                .flatten()
        {
            // SAFETY: each cell is listed once, and its memory is freed only after this.
            unsafe { (finalizer.drop)(*cell) };
        }
    }
}
