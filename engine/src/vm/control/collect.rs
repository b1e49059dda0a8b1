//! A collection from start to end: the roots, and the weak things that are pruned in the pause.

use crate::heap::{Collection, Trace, Tracer};
use crate::object::{Object, drain, trace_cell};
use crate::value::{Value, trace_dirty_ranges};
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
        let (mut tracer, dirty) = self.heap.begin_collection(collection);
        let top = self.top().min(self.stack.values().len());
        let unchanged = if tracer.is_major() { 0 } else { self.stack.unchanged() };
        self.stack.values()[unchanged..top].trace(&mut tracer);
        held.trace(&mut tracer);
        trace_dirty_ranges(dirty, &mut tracer);
        self.trace_roots(&mut tracer);
        drain(&mut tracer);
        let mut registries = Vec::new();
        if tracer.is_major() {
            registries = Object::settle_weak_payloads(&mut tracer);
            self.prune(&tracer);
        } else if cfg!(feature = "gc-stress") && self.is_turn_of(1) {
            self.stack.values()[..unchanged].trace(&mut tracer);
            self.heap.marked_cells().for_each(|cell| trace_cell(cell, &mut tracer));
            assert!(!tracer.has_work(), "a store has missed the write barrier");
        }
        self.strings.integers.fill(None);
        self.stack.clear_above(top);
        self.stack.place_watermark();
        self.heap.stack_bytes = self.stack.bytes();
        self.heap.table_bytes = self.table_bytes();
        self.heap.end_collection(collection, tracer);
        for registry in registries {
            let callee = self.hosted("cleanUpRegistry").into();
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
        let lists = [&self.kept_objects, &self.rejections].map(|list| size_of_val(&list[..]));
        let states = self.states.values().map(|state| state.outside_bytes());
        self.space.table_bytes()
            + self.jobs.outside_bytes()
            + self.host.outside_bytes()
            + states.chain(lists).sum::<usize>()
    }

    fn trace_roots(&self, tracer: &mut Tracer) {
        // None of these is ever young.
        if tracer.is_major() {
            self.names.trace(tracer);
            self.symbols.trace(tracer);
            self.strings.trace(tracer);
        }
        self.space.trace_roots(tracer);
        self.caches.trace(tracer);
        self.realms.trace(tracer);
        self.jobs.trace(tracer);
        self.job_sequel.trace(tracer);
        [self.exception, self.result].trace(tracer);
        [&self.held, &self.kept_objects, &self.rejections]
            .iter()
            .for_each(|values| values.trace(tracer));
        self.host.trace(tracer);
        self.states.values().for_each(|state| state.trace(tracer));
    }

    fn prune(&mut self, tracer: &Tracer) {
        self.states.values_mut().for_each(|state| state.prune(tracer));
        self.space.prune(tracer);
        self.jobs.shrink_to(self.jobs.len() * 2 + 1024);
        self.caches.clear();
        self.recent_programs = Default::default();
        self.realms.iter().for_each(|realm| realm.forget_epochs());
        self.space.epoch = 1;
    }
}
