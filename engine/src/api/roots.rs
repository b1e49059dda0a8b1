//! The cells that handles keep alive.
//!
//! A handle shares a `Root` with its engine. Dropping one only lowers a count, so it needs neither the engine nor its
//! thread. The engine forgets a root when it finds itself the last owner.

use super::raw::{self, Trace};
use crate::heap::Visitor;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Tells engines apart, living or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EngineId(u64);

pub struct Root {
    pub engine: EngineId,
}

type Entry = (Arc<Root>, raw::Value);

pub struct Roots {
    pub engine: EngineId,
    list: RefCell<Vec<Entry>>,
    /// The roots before this index have survived a collection, so a minor one skips them.
    old: Cell<usize>,
}

impl Default for Roots {
    fn default() -> Roots {
        static ENGINES: AtomicU64 = AtomicU64::new(0);
        Roots {
            engine: EngineId(ENGINES.fetch_add(1, Ordering::Relaxed)),
            list: RefCell::default(),
            old: 0.into(),
        }
    }
}

/// Most handles are temporaries, so one of the newest few is usually free to use again.
const RECENT: usize = 4;

impl Roots {
    pub fn add(&mut self, value: raw::Value) -> Arc<Root> {
        let (list, old) = (self.list.get_mut(), self.old.get());
        if let Some(entry) =
            list[old..].iter_mut().rev().take(RECENT).find(|entry| is_unused(entry))
        {
            entry.1 = value;
            return entry.0.clone();
        }
        if list.len() == list.capacity() {
            forget_unused(list, old);
            list.reserve(list.len() - old);
        }
        let root = Arc::new(Root { engine: self.engine });
        list.push((root.clone(), value));
        root
    }
}

fn is_unused(entry: &Entry) -> bool {
    Arc::strong_count(&entry.0) == 1
}

fn forget_unused(list: &mut Vec<Entry>, start: usize) {
    list.extract_if(start.., |entry| is_unused(entry)).for_each(drop);
}

// SAFETY: it shows each root that is in use, but for those that a minor collection has shown before, which are old.
#[allow(unsafe_code)]
unsafe impl Trace for Roots {
    const HAS_CELLS: bool = true;

    fn trace(&self, visitor: &mut impl Visitor) {
        let (mut list, start) =
            (self.list.borrow_mut(), if visitor.visits_old_cells() { 0 } else { self.old.get() });
        forget_unused(&mut list, start);
        list[start..].iter().for_each(|entry| entry.1.trace(visitor));
        self.old.set(list.len());
    }

    fn outside_bytes(&self) -> usize {
        /// The smallest allocation, which holds a root and its counts.
        const ROOT_BYTES: usize = 32;
        self.list.borrow().len() * (size_of::<Entry>() + ROOT_BYTES)
    }
}
