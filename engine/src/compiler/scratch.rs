//! The lists that compiling fills and then has no more use for. Most functions are short, and allocating these anew would
//! take a large part of their time. So each thread keeps them, empty, from one short function to the next.

use super::*;
use std::cell::Cell;

/// The lists of a function with more instructions or registers than this are freed.
const MAX_SHORT_FUNCTION: usize = 200;

thread_local! {
    static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

#[derive(Default)]
pub(super) struct Scratch {
    pub code: emit::Code,
    pub owners: Vec<Option<BindingId>>,
    pub homes: FxHashMap<BindingId, scope::Place>,
    pub heap_scopes: FxHashMap<ScopeId, Reg>,
    pub unset: unset::UnsetVariables,
    pub layout: layout::Lists,
}

impl Scratch {
    pub fn take() -> Box<Scratch> {
        SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default()
    }

    /// Leaves it to the next function, if the one that has used it is short.
    pub fn put_back(mut self: Box<Self>) {
        let sizes = [self.code.clock as usize, self.code.first_jumps.len(), self.owners.capacity()];
        if sizes.into_iter().chain([self.homes.len()]).any(|size| size > MAX_SHORT_FUNCTION) {
            return;
        }
        self.code.clear();
        self.owners.clear();
        self.homes.clear();
        self.heap_scopes.clear();
        self.unset.clear();
        // A thread that is ending has no next function.
        _ = SPARE.try_with(|spare| spare.set(Some(self)));
    }
}
