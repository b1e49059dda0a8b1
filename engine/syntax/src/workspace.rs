//! What one parse leaves to the next.
//!
//! A short source spends most of its time on allocating lists. `eval` and `Function` may parse thousands of those, so they
//! leave their lists behind, empty.

use crate::outline::Outliner;
use crate::resolve::Resolver;
use crate::token::Token;
use std::cell::Cell;

/// A longer list is freed rather than kept.
const MAX_KEPT_BYTES: usize = 2 << 10;

/// The trees of recent outlines, and empty lists. It holds nothing of any source's names, values or positions.
#[derive(Default)]
pub struct Workspace {
    pub(crate) outliner: Cell<Option<Box<Outliner>>>,
    pub(crate) lists: Cell<Option<Box<Lists>>>,
}

#[derive(Default)]
pub(crate) struct Lists {
    pub resolver: Resolver,
    pub tokens: Vec<Token>,
}

/// Whether a list or a table with room for `capacity` items is short enough to keep.
pub(crate) fn is_short<T>(capacity: usize) -> bool {
    capacity * size_of::<T>() <= MAX_KEPT_BYTES
}

/// Empties a list. A short one keeps its room.
pub(crate) fn empty<T>(list: &mut Vec<T>) {
    if is_short::<T>(list.capacity()) { list.clear() } else { *list = Vec::new() }
}

/// Like [`empty`], and gives the items.
#[inline(always)]
pub(crate) fn take_items<T>(list: &mut Vec<T>) -> Box<[T]> {
    #[inline(never)]
    fn take_some<T>(list: &mut Vec<T>) -> Box<[T]> {
        if !is_short::<T>(list.capacity()) {
            return std::mem::take(list).into();
        }
        let mut items = Vec::with_capacity(list.len());
        items.append(list);
        items.into()
    }
    if list.is_empty() { Box::default() } else { take_some(list) }
}
