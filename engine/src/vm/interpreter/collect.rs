//! Running a collection: tracing the engine's roots, and pruning its weak tables. `heap/collect.rs` describes the
//! design.

use crate::heap::{Collection, Pass, Phase, Trace, Tracer};
use crate::object::{cell_name, mark_old, mark_young, prune_weak_holders, trace_any_cell};
use crate::value::{Value, trace_dirty_ranges};
use crate::vm::{Call, Helper, Job, JsResult, NativeFn, Termination, Vm};

impl Vm {
    /// Collects if that is due. Afterwards the caller may use only the values in `held`, and those that a root or a
    /// frame keeps.
    #[inline]
    pub fn safepoint(&mut self, held: &[Value]) -> JsResult<()> {
        if self.heap.wants_collection { self.collect(held) } else { Ok(()) }
    }

    /// A full collection, now.
    pub fn collect_garbage(&mut self, held: &[Value]) -> JsResult<()> {
        self.heap.request_major();
        self.collect(held)
    }

    /// Runs a native, and if it is refused memory, runs it again after a full collection. The native must have no
    /// effects but those of the scripts that it calls, and is not run again once it has called one.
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
    pub(in crate::vm) fn collect(&mut self, held: &[Value]) -> JsResult<()> {
        let unpaid = std::mem::take(&mut self.heap.unpaid_work);
        self.note_work(unpaid);
        self.end_descent_if_shallow();
        while let Some(collection) = self.heap.due_collection() {
            let outer = self.held.len();
            self.held.extend(held);
            match collection {
                Collection::Major => self.collect_wholly(),
                Collection::Pinning => self.collect_young(collection),
                Collection::Minor => {
                    self.collect_young(collection);
                    self.advance_major();
                }
            }
            self.held.truncate(outer);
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

    fn collect_young(&mut self, collection: Collection) {
        self.collections += 1;
        self.strings.integers.fill(None);
        self.distrust_listed_views();
        let (top, unchanged) = (self.top().min(self.stack.values().len()), self.stack.unchanged());
        // SAFETY: every root is one of the engine's fields.
        let (mut tracer, dirty) = unsafe { self.heap.begin_minor(collection) };
        // SAFETY: they are the heap's own.
        unsafe { trace_dirty_ranges(dirty, &mut tracer) };
        self.trace_roots(unchanged..top, &mut tracer);
        mark_young(&mut tracer);
        if cfg!(feature = "gc-stress") && self.heap.phase() != Phase::Marking && self.is_turn_of(1)
        {
            self.check_barrier(top, false, &mut tracer);
        }
        self.stack.clear_above(top);
        self.stack.place_watermark();
        self.heap.stack_bytes = self.stack.bytes();
        self.heap.table_bytes = self.table_bytes();
        // SAFETY: all that is young and live has been marked.
        unsafe { self.heap.end_minor(collection, tracer) };
    }

    fn collect_wholly(&mut self) {
        self.heap.abandon_marking();
        self.heap.sweep_old(usize::MAX);
        self.collect_young(Collection::Major);
        self.start_marking(usize::MAX, false);
        self.heap.sweep_old(usize::MAX);
        self.heap.note_whole_collection();
    }

    /// One slice of a major collection, if one is due or under way. A minor collection has just ended.
    fn advance_major(&mut self) {
        let budget = self.heap.marking_budget();
        match self.heap.phase() {
            Phase::Idle if !self.heap.may_slice() => {}
            Phase::Idle => {
                let is_stressed = cfg!(feature = "gc-stress") && self.is_turn_of(4);
                match self.tidying.take_wish() {
                    _ if self.heap.is_major_due() || is_stressed => {
                        self.start_marking(budget, false)
                    }
                    Some(wish) => self.start_marking(wish.budget(budget), wish.is_trial()),
                    None => {}
                }
            }
            Phase::Marking => {
                // SAFETY: a minor collection has just ended, and `mark_slice` gives the tracer back.
                let tracer = unsafe { self.heap.resume_marking() };
                self.mark_slice(tracer, budget);
            }
            Phase::Sweeping => {
                let budget = self.heap.sweeping_budget();
                self.heap.sweep_old(budget);
            }
        }
    }

    fn start_marking(&mut self, budget: usize, is_trial: bool) {
        if !is_trial && budget != usize::MAX {
            // A cache hit gives an object its new shape with no write barrier, so marking could miss that shape.
            // Entries made from now on are safe, since caching a shape promotes it.
            self.caches.clear_stores();
        }
        if !is_trial {
            self.tidying.note_major();
        }
        // SAFETY: a minor collection has just ended. The stack is shown in parts, by `mark_slice`.
        let mut tracer = unsafe { self.heap.begin_marking(is_trial) };
        self.stack.reached = 0;
        self.trace_roots(0..0, &mut tracer);
        self.mark_slice(tracer, budget);
    }

    fn mark_slice(&mut self, mut tracer: Tracer, budget: usize) {
        // A frame that changes later on is visited again by the minor collection that follows.
        let top = self.top().min(self.stack.values().len());
        let part = self.stack.reached.min(top)..top.min(self.stack.reached.saturating_add(budget));
        self.stack.values()[part.clone()].trace(&mut tracer);
        self.stack.reached = part.end;
        if !mark_old(&mut tracer, budget) || part.end < top {
            return self.heap.pause_marking(tracer);
        }
        let registries = prune_weak_holders(&mut tracer);
        self.prune(&mut tracer);
        if cfg!(feature = "gc-stress") {
            self.check_barrier(top, true, &mut tracer);
        }
        // SAFETY: marking and pruning are complete.
        unsafe { self.heap.end_marking(tracer) };
        for registry in registries {
            let callee = self.hosted(Helper::CleanUpRegistry).into();
            self.enqueue(Job::Call { callee, argument: Some(registry.into()) });
        }
    }

    /// Counts the engine's queues and tables against a memory limit. They grow without allocating cells, so otherwise
    /// no collection might come to count them.
    pub(in crate::vm) fn count_tables_under_limit(&mut self) {
        if self.heap.has_limit() {
            self.heap.table_bytes = self.table_bytes();
            self.heap.wants_collection |= self.heap.is_over_limit();
        }
    }

    fn table_bytes(&self) -> usize {
        self.outside_bytes() - self.stack.bytes()
    }

    /// Traces all the engine's fields, and this part of the value stack.
    #[inline(never)]
    fn trace_roots(&mut self, stack: std::ops::Range<usize>, tracer: &mut Tracer) {
        self.stack.roots = stack;
        self.trace(tracer);
    }

    /// Checks the write barrier, by visiting all that marking has skipped or saw in an earlier slice. That must find
    /// nothing new.
    fn check_barrier(&self, top: usize, is_major: bool, tracer: &mut Tracer) {
        self.stack.values()[..top].trace(tracer);
        assert!(tracer.backlog() == 0, "a frame has changed unnoticed");
        for cell in self.heap.old_cells(is_major) {
            trace_any_cell(cell, tracer);
            assert!(
                tracer.backlog() == 0,
                "a store into a {} has missed the write barrier",
                cell_name(cell)
            );
        }
    }

    /// Forgets whatever the roots and the engine's tables hold weakly.
    fn prune(&mut self, tracer: &mut Tracer) {
        tracer.set_pass(Pass::Pruning);
        self.trace_roots(0..0, tracer);
        self.states.values_mut().for_each(|state| state.after_pruning());
        self.jobs.shrink_to(self.jobs.len() * 2 + 1024);
        self.kept_objects.shrink_to(self.kept_objects.len() * 2 + 1024);
        self.rejections.shrink_to(self.rejections.len() * 2 + 1024);
        self.recent_programs = Default::default();
        self.recent_trees.prune();
        self.realms.forget_epochs();
        // SAFETY: marking is complete.
        unsafe {
            self.caches.prune(self.space.epoch(), tracer);
            self.space.prune(tracer);
        }
        self.heap.table_bytes = self.table_bytes();
    }
}
