//! References that do not keep their cells alive. The collector clears them itself, so none can dangle.
//!
//! Only a major collection treats them as weak. A minor one keeps what they refer to.

use super::Value;
use crate::heap::{Promoter, Trace, Visitor};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// A reference that turns into `undefined` once nothing else keeps its cell alive.
pub struct Weak(Cell<Value>);

impl Weak {
    pub fn new(value: Value) -> Weak {
        Weak(Cell::new(value))
    }

    #[inline]
    pub fn get(&self) -> Value {
        self.0.get()
    }
}

// SAFETY: it only ever changes to `undefined`, which it does when its cell is dead.
unsafe impl Trace for Weak {
    const HAS_CELLS: bool = true;

    fn trace(&self, visitor: &mut impl Visitor) {
        if self.get().as_cell().is_some_and(|cell| !visitor.weak(cell)) {
            self.0.set(Value::UNDEFINED);
        }
    }

    fn outside_bytes(&self) -> usize {
        0
    }
}

/// The table behind a `WeakMap`: an entry keeps its value alive only while something else keeps its key alive. Keys are
/// hashed by address, which no script can choose.
#[derive(Default)]
pub struct Ephemerons {
    entries: RefCell<FxHashMap<Value, Value>>,
    /// Whether a collection has visited it. From then on minor collections skip it, since it may be huge, and so new
    /// entries are promoted instead.
    is_old: Cell<bool>,
}

impl Ephemerons {
    #[inline]
    pub fn get(&self, key: Value) -> Option<Value> {
        self.entries.borrow().get(&key).copied()
    }

    #[inline]
    pub fn insert(&self, promoter: &mut Promoter<'_>, key: Value, value: Value) {
        if self.is_old.get() {
            [key, value].trace(promoter);
        }
        self.entries.borrow_mut().insert(key, value);
    }

    pub fn entries(&self) -> Vec<(Value, Value)> {
        self.entries.borrow().iter().map(|(&key, &value)| (key, value)).collect()
    }

    pub fn values(&self) -> Vec<Value> {
        self.entries.borrow().values().copied().collect()
    }

    pub fn remove(&self, key: Value) -> Option<Value> {
        self.entries.borrow_mut().remove(&key)
    }

    /// Whether another key would make it grow.
    pub fn is_full(&self) -> bool {
        let entries = self.entries.borrow();
        entries.len() == entries.capacity()
    }
}

// SAFETY: until it is first visited it is young or remembered, as any new contents are. From then on, it promotes.
unsafe impl Trace for Ephemerons {
    const HAS_CELLS: bool = true;

    fn trace(&self, visitor: &mut impl Visitor) {
        if self.is_old.replace(true) && !visitor.visits_old_cells() {
            return;
        }
        let mut entries = self.entries.borrow_mut();
        let before = entries.len();
        entries.retain(|key, value| match key.as_cell() {
            Some(key) => visitor.ephemeron(key, value.as_cell()),
            None => {
                value.trace(visitor);
                true
            }
        });
        if entries.len() < before {
            let room = entries.len() * 2;
            entries.shrink_to(room);
        }
    }

    fn outside_bytes(&self) -> usize {
        self.entries.borrow().outside_bytes()
    }
}
