//! The inner loop of marking, where a collection spends nearly all its time.
//!
//! A [`Marker`] does what the [`Tracer`] does with a strong reference. But it is compiled for one kind of collection,
//! and has the end of its work list in a machine register, which halves the cost of a cell.

use super::pages::prefetch;
use super::tracer::{Tracer, has_contents, set_marked, set_reached};
use super::{CellPtr, Visitor};

/// With `MINOR` it marks young cells, and with `MAJOR` it reaches old ones. With both, it is for a minor collection that
/// runs while a major one is marking.
pub struct Marker<'a, const MINOR: bool, const MAJOR: bool> {
    tracer: &'a mut Tracer,
    list: OpenList,
    /// Old cells are seldom in the processor's cache. So a major collection prefetches each that it is shown, and looks at
    /// it only after this many more.
    arriving: [Option<CellPtr>; 8],
    turn: usize,
}

/// A work list's start, its end and the end of its capacity. The `Vec`'s own length is stale until it is closed.
#[derive(Clone, Copy)]
struct OpenList {
    start: *mut CellPtr,
    end: *mut CellPtr,
    limit: *mut CellPtr,
}

impl OpenList {
    #[inline(always)]
    fn open(cells: &mut Vec<CellPtr>) -> OpenList {
        let start = cells.as_mut_ptr();
        let (end, limit) = (start.wrapping_add(cells.len()), start.wrapping_add(cells.capacity()));
        OpenList { start, end, limit }
    }
}

/// Makes room in a work list that has been filled to its capacity.
///
/// # Safety
/// All of that capacity is initialised.
#[cold]
#[inline(never)]
unsafe fn grow(cells: &mut Vec<CellPtr>) {
    // SAFETY: the caller's promise.
    unsafe { cells.set_len(cells.capacity()) };
    cells.reserve(1);
}

impl<'a, const MINOR: bool, const MAJOR: bool> Marker<'a, MINOR, MAJOR> {
    #[inline(always)]
    pub(in crate::cells) fn new(tracer: &'a mut Tracer) -> Self {
        let list = OpenList::open(if MINOR { &mut tracer.young } else { &mut tracer.old });
        Marker { tracer, list, arriving: [None; _], turn: 0 }
    }

    #[inline(always)]
    fn cells(&mut self) -> &mut Vec<CellPtr> {
        if MINOR { &mut self.tracer.young } else { &mut self.tracer.old }
    }

    #[inline(always)]
    fn push(&mut self, cell: CellPtr) {
        // SAFETY: the list is initialised up to its end, which is then below its limit.
        unsafe {
            if self.list.end == self.list.limit {
                grow(self.cells());
                self.list = OpenList::open(self.cells());
            }
            self.list.end.write(cell);
            self.list.end = self.list.end.add(1);
        }
    }

    /// Reaches the cell that has waited longest, and puts `next` in its place.
    #[inline(always)]
    fn take_turn(&mut self, next: Option<CellPtr>) {
        self.turn = (self.turn + 1) % self.arriving.len();
        if let Some(cell) = std::mem::replace(&mut self.arriving[self.turn], next)
            && set_reached(cell)
            && has_contents(cell)
        {
            self.push(cell);
        }
    }

    #[inline(always)]
    fn reach_arriving(&mut self) {
        if !MINOR {
            (0..self.arriving.len()).for_each(|_| self.take_turn(None));
        }
    }

    /// Takes the next cell to visit.
    #[inline(always)]
    pub(in crate::cells) fn pop(&mut self) -> Option<CellPtr> {
        if self.list.end == self.list.start {
            self.reach_arriving();
        }
        // SAFETY: the list is initialised up to its end.
        (self.list.end != self.list.start).then(|| unsafe {
            self.list.end = self.list.end.sub(1);
            self.list.end.read()
        })
    }
}

impl<const MINOR: bool, const MAJOR: bool> Drop for Marker<'_, MINOR, MAJOR> {
    #[inline(always)]
    fn drop(&mut self) {
        self.reach_arriving();
        let OpenList { start, end, .. } = self.list;
        // SAFETY: the list is initialised up to its end.
        unsafe { self.cells().set_len(end.offset_from_unsigned(start)) };
    }
}

// SAFETY: it keeps all that it is shown. A major collection's slice follows a minor collection, and so is shown no young
// cell.
unsafe impl<const MINOR: bool, const MAJOR: bool> Visitor for Marker<'_, MINOR, MAJOR> {
    #[inline(always)]
    fn strong(&mut self, cell: CellPtr) {
        if cfg!(feature = "gc-stress") {
            assert!(cell.length() != super::sweep::POISON, "a freed cell is still in use");
            assert!(MINOR || cell.is_old());
        }
        if !MINOR {
            prefetch(cell.address());
            self.take_turn(Some(cell));
        } else if !cell.is_old() {
            set_marked(cell, MAJOR);
            if has_contents(cell) {
                self.push(cell);
            }
        } else if MAJOR && set_reached(cell) {
            self.tracer.list_old(cell);
        }
    }

    #[inline(always)]
    fn visits_old_cells(&self) -> bool {
        MAJOR
    }
}
