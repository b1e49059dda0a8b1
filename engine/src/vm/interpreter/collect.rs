//! A collection from start to end: the roots, and the weak things that are pruned in the pause.

use crate::heap::{Collection, Trace, Tracer};
use crate::object::{cell_name, drain, prune_weak_holders, trace_any_cell};
use crate::value::{Value, trace_dirty_ranges};
use crate::vm::Helper;
use crate::vm::{Call, Job, JsResult, NativeFn, Termination, Vm};

impl Vm {
    /// Collects if that is due. Only the roots, the frames and `held` survive, and what waiting natives hold.
    #[inline]
    pub fn safepoint(&mut self, held: &[Value]) -> JsResult<()> {
        if self.heap.wants_collection { self.collect(held) } else { Ok(()) }
    }

    /// A full collection, now.
    pub fn collect_garbage(&mut self, held: &[Value]) -> JsResult<()> {
        self.heap.request_major();
        self.collect(held)
    }

    /// Runs a native that changes nothing but by calling a script. If it is refused memory before it has, it runs again
    /// after a full collection.
    #[inline]
    pub fn retry_if_refused(&mut self, call: Call, native: NativeFn) -> JsResult<Value> {
        let reentries = self.reentries;
        native(self, call).or_else(|thrown| {
            if !self.was_refused() || self.reentries != reentries {
                return Err(thrown);
            }
            self.collect_garbage(&[])?;
            native(self, call)
        })
    }

    /// Moves both stacks to new addresses, as growing them may.
    #[cfg(test)]
    pub fn relocate_stacks(&mut self) {
        self.stack.relocate();
    }

    #[cold]
    fn collect(&mut self, held: &[Value]) -> JsResult<()> {
        let unpaid = std::mem::take(&mut self.heap.unpaid_work);
        self.note_work(unpaid);
        if cfg!(feature = "gc-stress") && self.is_turn_of(16) {
            self.heap.request_major();
        }
        self.end_descent_if_shallow();
        while let Some(collection) = self.heap.due_collection() {
            self.run_collection(collection, held);
            self.judge_descent(collection);
            if self.heap.is_over_limit() {
                if collection == Collection::Major {
                    return Err(self.terminate(Termination::Memory));
                }
                self.heap.request_major();
            }
            if !self.heap.wants_collection {
                break;
            }
        }
        self.heap.wants_collection = false;
        self.check_stop()
    }

    /// Spaces out the checks of `gc-stress` that walk the whole heap, the more so the larger it is.
    fn is_turn_of(&self, period: u64) -> bool {
        self.collections.is_multiple_of(period * (1 + self.heap.used_bytes() as u64 / (128 << 10)))
    }

    fn run_collection(&mut self, collection: Collection, held: &[Value]) {
        self.collections += 1;
        self.strings.integers.fill(None);
        let top = self.top().min(self.stack.values().len());
        let unchanged = if collection == Collection::Major { 0 } else { self.stack.unchanged() };
        self.stack.roots = unchanged..top;
        // SAFETY: every root is one of the engine's fields, or `held`.
        let (mut tracer, dirty) = unsafe { self.heap.begin_collection(collection) };
        // SAFETY: they are the heap's own.
        unsafe { trace_dirty_ranges(dirty, &mut tracer) };
        held.trace(&mut tracer);
        self.trace_roots(&mut tracer);
        drain(&mut tracer);
        self.stack.roots = 0..0;
        let mut registries = Vec::new();
        if tracer.is_major() {
            registries = prune_weak_holders(&mut tracer);
            self.prune(&mut tracer);
        } else if cfg!(feature = "gc-stress") && self.is_turn_of(1) {
            self.check_barrier(unchanged, &mut tracer);
        }
        self.stack.clear_above(top);
        self.stack.place_watermark();
        self.heap.stack_bytes = self.stack.bytes();
        self.heap.table_bytes = self.table_bytes();
        // SAFETY: marking is complete.
        unsafe { self.heap.end_collection(collection, tracer) };
        for registry in registries {
            let callee = self.hosted(Helper::CleanUpRegistry).into();
            self.enqueue(Job::Call { callee, argument: registry.into() });
        }
    }

    /// Queues and tables grow without allocating a cell, so no collection need come to count them.
    pub(in crate::vm) fn count_tables_under_limit(&mut self) {
        if self.heap.has_limit() {
            self.heap.table_bytes = self.table_bytes();
            self.heap.wants_collection |= self.heap.is_over_limit();
        }
    }

    fn table_bytes(&self) -> usize {
        self.outside_bytes() - self.stack.bytes()
    }

    #[inline(never)]
    fn trace_roots(&self, tracer: &mut Tracer) {
        self.trace(tracer);
    }

    /// After a minor collection's marking, visits all that it has skipped. That must find nothing new.
    fn check_barrier(&self, unchanged: usize, tracer: &mut Tracer) {
        self.stack.values()[..unchanged].trace(tracer);
        assert!(!tracer.has_work(), "a frame below the watermark has changed");
        for cell in self.heap.marked_cells() {
            trace_any_cell(cell, tracer);
            assert!(
                !tracer.has_work(),
                "a store into a {} has missed the write barrier",
                cell_name(cell)
            );
        }
    }

    /// Forgets whatever the roots and the engine's tables hold weakly.
    fn prune(&mut self, tracer: &mut Tracer) {
        self.trace_roots(tracer);
        self.states.values_mut().for_each(|state| state.after_pruning());
        self.jobs.shrink_to(self.jobs.len() * 2 + 1024);
        self.kept_objects.shrink_to(self.kept_objects.len() * 2 + 1024);
        self.rejections.shrink_to(self.rejections.len() * 2 + 1024);
        self.caches.clear();
        self.recent_programs = Default::default();
        self.realms.iter().for_each(|realm| realm.forget_epochs());
        // SAFETY: marking is complete, and the caches have just been emptied.
        unsafe { self.space.prune(tracer) };
    }
}
