//! Pausing in the middle of a method of regular expressions.
//!
//! A method has no effects until its last search is over. So one that is asked to pause gives up, and is run again from
//! a loop in `regexp.js`, where the interpreter can pause. From then on it keeps a log of its searches and the matcher
//! that was paused. Each later run reads the log in place of searching, and then lets that matcher go on.

use super::searcher::{self, Operation, Searcher, Subject};
use crate::builtins::prelude::*;
use cairn_regexp::{Matcher, UNSET};

/// A run may pause only after one more poll for each time that the log has this many offsets. Reading the log then takes
/// less time than the run's new work, and so all the runs together take linear time.
const OFFSETS_PER_POLL: usize = 1 << 12;

#[derive(Trace, Saved)]
#[trace(name = "RegExpLongSearch", outside_bytes = LongSearch::size)]
pub struct LongSearch {
    subject: Subject,
    operation: Operation,
    /// The captures of each search that is over. Those of one that failed are all `UNSET`.
    log: Vec<u32>,
    /// How much of the log this run has read.
    position: usize,
    /// The search that comes after the log. Without it, that search starts again.
    #[trace(plain, cache)]
    paused: Option<Matcher>,
    /// How often it has come from a snapshot. Each time it gets twice as long before it must pause, or else a search
    /// that is saved at short intervals would never end.
    restarts: u32,
}

impl Payload for LongSearch {
    const CLASS: &'static str = "Object";
}

impl LongSearch {
    pub fn restore_caches(vm: &mut Vm, search: Instance<LongSearch>) -> JsResult<()> {
        search.get_mut(vm).restarts += 1;
        let pattern = search.get(vm).subject.pattern;
        super::pattern::Pattern::regex(vm, &pattern).map(drop)
    }

    fn size(&self) -> usize {
        self.log.outside_bytes() + self.paused.as_ref().map_or(0, Matcher::stack_bytes)
    }

    /// Ends the running native, which has been asked to pause.
    #[cold]
    pub fn begin(
        vm: &mut Vm,
        call: Call,
        subject: Subject,
        operation: Operation,
    ) -> JsResult<Value> {
        let search = LongSearch {
            subject,
            operation,
            log: Vec::new(),
            position: 0,
            paused: None,
            restarts: 0,
        };
        let shape = Shape::root(vm, None, Family::Plain);
        let search = Instance::new(vm, shape, search);
        vm.continue_with(call, Helper::RegExpSearchInParts, vm.this(call), &[search.into()])
    }
}

/// `$continueSearch(search)` gives the method's result, or the search itself if a pause is due.
pub(super) fn resume(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let search = vm.arg(call, 0).downcast::<LongSearch>().expect("the caller passes its search");
    search.get_mut(vm).position = 0;
    let &LongSearch { subject, operation, ref log, ref paused, restarts, .. } = search.get(vm);
    let head_start = if paused.is_some() { 0 } else { (1 << restarts.min(30)) - 1 };
    let searcher = Searcher::replaying(subject, search, head_start + log.len() / OFFSETS_PER_POLL);
    match searcher.attempt(vm, call, operation) {
        Err(_) if searcher.has_paused() => Ok(search.into()),
        outcome => outcome,
    }
}

impl Instance<LongSearch> {
    /// The next search of a run, as [`searcher::run`] gives it. That is `None` if it has paused.
    #[cold]
    pub(super) fn find(
        self,
        vm: &mut Vm,
        matcher: &mut Matcher,
        request: searcher::Request<'_>,
    ) -> JsResult<Option<bool>> {
        let (search, width) = (self.get_mut(vm), 2 * request.regex.group_count());
        let (before, start) = (search.size(), search.position);
        search.position += width;
        if let Some(captures) = search.log.get(start..start + width) {
            matcher.set_captures(captures);
            return Ok(Some(captures[0] != UNSET));
        }
        // Other scripts may use the realm's matcher during a pause, so a paused one is kept apart.
        if let Some(paused) = search.paused.take() {
            *matcher = paused;
        }
        let found = searcher::run(vm, matcher, request)?;
        let search = self.get_mut(vm);
        match found {
            Some(true) => search.log.extend(matcher.captures()),
            Some(false) => search.log.resize(start + width, UNSET),
            None => search.paused = Some(std::mem::take(matcher)),
        }
        let (grown, log_bytes) = (search.size().saturating_sub(before), search.log.outside_bytes());
        vm.charge_to(self.object().cell(), grown);
        vm.reserve(if grown > 0 { log_bytes } else { 0 })?;
        Ok(found)
    }
}
