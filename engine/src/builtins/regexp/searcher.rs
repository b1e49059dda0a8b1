//! Running a pattern over a text, and the methods of plain regular expressions. No script runs during a search.

use super::long_search::LongSearch;
use super::pattern::{Pattern, Shared};
use super::{LAST_INDEX, RegExp, as_plain, instantiate, iterator};
use crate::builtins::prelude::*;
use crate::builtins::string::replace::{Matches, Replacement};
use crate::builtins::string::unicode::next_boundary;
use crate::heap::Refused;
use cairn_regexp::{DEFAULT_STACK_LIMIT, Flags, Input, MatchError, Matcher, Regex, UNSET, Verdict};
use std::cell::Cell;
use std::ops::{Deref, Range};

#[inline(always)]
pub fn group_range(captures: &[u32], group: usize) -> Option<Range<usize>> {
    let &[start, end] = captures.as_chunks().0.get(group)?;
    (start != UNSET).then_some(start as usize..end as usize)
}

#[inline(always)]
pub fn group_value(vm: &mut Vm, text: Str, captures: &[u32], group: usize) -> Value {
    group_range(captures, group).map_or(Value::UNDEFINED, |range| vm.substring(text, range).into())
}

/// One search.
pub(super) struct Request<'a> {
    pub regex: &'a Regex,
    pub text: Str,
    pub start: usize,
    pub sticky: bool,
    /// How many more polls may find a pause due before the search makes way for it.
    pub patience: &'a Cell<usize>,
}

/// Whether there is a match, whose captures it leaves in `matcher`. `None` if it has paused there instead.
#[inline(always)]
pub(super) fn run(
    vm: &mut Vm,
    matcher: &mut Matcher,
    request: Request<'_>,
) -> JsResult<Option<bool>> {
    let Request { regex, text, start, sticky, patience } = request;
    /// The matcher polls after scanning about this many code units.
    const POLLED_WORK: usize = 1 << 18;
    /// Enough for everyday patterns, however full the heap is.
    const MIN_STACK: usize = 64 << 10;
    let input = match text.units() {
        Units::Latin1(units) => Input::Latin1(units),
        Units::Utf16(units) => Input::Utf16(units),
    };
    let mut room = DEFAULT_STACK_LIMIT;
    if vm.has_limit() {
        std::hint::cold_path();
        room =
            vm.limit().saturating_sub(vm.used_bytes()).max(vm.limit() / 8).clamp(MIN_STACK, room);
    }
    matcher.set_stack_limit(room);
    let mut stop = None;
    let can_make_way = |vm: &Vm| vm.is_pause_due() && vm.can_pause();
    loop {
        let found = matcher.exec(regex, input, start, sticky, &mut || {
            stop = vm.work(POLLED_WORK).err();
            match stop {
                Some(_) => Verdict::Stop,
                None if !can_make_way(vm) => Verdict::Continue,
                None if patience.get() == 0 => Verdict::Pause,
                None => {
                    patience.set(patience.get() - 1);
                    Verdict::Continue
                }
            }
        });
        return match (found, stop) {
            (Ok(found), _) => Ok(Some(found)),
            (_, Some(stop)) => Err(stop),
            (Err(MatchError::Paused), _) if patience.get() == 0 && can_make_way(vm) => Ok(None),
            // An earlier method asked for that pause, and was over before it came.
            (Err(MatchError::Paused), _) => continue,
            (Err(_), _) if room < DEFAULT_STACK_LIMIT => Err(Refused.into()),
            (Err(error), _) => Err(vm.range_error(error)),
        };
    }
}

/// A method of a plain regular expression.
#[derive(Clone, Copy, Trace, Saved)]
pub enum Operation {
    Exec,
    Test,
    Match,
    Search,
    /// With the replacement, which is a function or no object.
    Replace(Value),
    /// With the limit, which is no object.
    Split(Value),
}

/// Searches for one call of a native.
pub struct Searcher {
    subject: Subject,
    /// See [`Request::patience`].
    patience: Cell<usize>,
    /// Its `Err` is no exception, but a pause.
    has_paused: Cell<bool>,
    /// The method has paused before, and this has the searches that it had made.
    earlier: Option<Instance<LongSearch>>,
}

impl Deref for Searcher {
    type Target = Subject;

    #[inline(always)]
    fn deref(&self) -> &Subject {
        &self.subject
    }
}

/// A regular expression and a text, as they were when a method began.
#[derive(Clone, Copy, Trace, Saved)]
pub struct Subject {
    regexp: Instance<RegExp>,
    pub pattern: Record<Pattern>,
    /// That of the running realm.
    shared: Record<Shared>,
    text: Str,
    last_index: usize,
}

#[inline(always)]
fn last_index(vm: &mut Vm, regexp: Instance<RegExp>) -> JsResult<usize> {
    let last_index = regexp.object().slot(LAST_INDEX);
    Ok(match last_index.as_int() {
        Some(index) => index.max(0) as usize,
        // That is past the end of any string, and a 32-bit engine can restore it.
        None => vm.to_length(last_index)?.min(u32::MAX.into()) as usize,
    })
}

impl Searcher {
    /// Reads `lastIndex`, which may run a script.
    #[inline(always)]
    pub(super) fn new(vm: &mut Vm, regexp: Instance<RegExp>, text: Str) -> JsResult<Searcher> {
        let last_index = last_index(vm, regexp)?;
        let pattern = regexp.get(vm).pattern;
        let shared =
            if pattern.shared.realm == vm.realm() { pattern.shared } else { Shared::of(vm) };
        Searcher::of(vm, Subject { regexp, pattern, shared, text, last_index })
    }

    #[inline(always)]
    fn of(vm: &mut Vm, subject: Subject) -> JsResult<Searcher> {
        Pattern::regex(vm, &subject.pattern)?;
        // Even the shortest search may meet one poll, since work carries over from one to the next.
        Ok(Searcher { subject, patience: 1.into(), has_paused: false.into(), earlier: None })
    }

    pub(super) fn replaying(
        subject: Subject,
        earlier: Instance<LongSearch>,
        patience: usize,
    ) -> Searcher {
        Searcher {
            subject,
            patience: patience.into(),
            has_paused: false.into(),
            earlier: Some(earlier),
        }
    }

    pub(super) fn has_paused(&self) -> bool {
        self.has_paused.get()
    }

    /// Ends the running native.
    #[inline(always)]
    pub fn perform(&self, vm: &mut Vm, call: Call, operation: Operation) -> JsResult<Value> {
        match self.attempt(vm, call, operation) {
            Err(_) if self.has_paused() => LongSearch::begin(vm, call, self.subject, operation),
            outcome => outcome,
        }
    }

    /// The same, but a pause is left to the caller.
    #[inline(always)]
    pub(super) fn attempt(&self, vm: &mut Vm, call: Call, operation: Operation) -> JsResult<Value> {
        match operation {
            Operation::Exec => self.exec(vm),
            Operation::Test => self.find_from_last_index(vm).map(Value::from),
            Operation::Match => self.match_(vm),
            Operation::Search => self.search(vm),
            Operation::Replace(with) => self.replace(vm, call, with),
            Operation::Split(limit) => self.split(vm, limit),
        }
    }

    #[inline(always)]
    pub fn if_plain(vm: &mut Vm, value: Value, text: Str) -> JsResult<Option<Searcher>> {
        match as_plain(vm, value) {
            Some((regexp, pattern)) => {
                let last_index = last_index(vm, regexp)?;
                Searcher::of(
                    vm,
                    Subject { regexp, pattern, shared: pattern.shared, text, last_index },
                )
                .map(Some)
            }
            None => Ok(None),
        }
    }

    pub fn is_global(&self) -> bool {
        self.pattern.flags.contains(Flags::GLOBAL)
    }

    pub(super) fn is_unicode(&self) -> bool {
        self.pattern.flags.either_unicode()
    }

    fn is_sticky(&self) -> bool {
        self.pattern.flags.contains(Flags::STICKY)
    }

    /// Where the match is. Its captures stay in the realm's matcher until the next search.
    #[inline(always)]
    fn find(&self, vm: &mut Vm, start: usize, sticky: bool) -> JsResult<Option<Range<usize>>> {
        let start = match self.text.units() {
            Units::Latin1(text) => self.pattern.compiled().skip_ahead(text, start, sticky),
            Units::Utf16(text) => Some(start).filter(|&start| start <= text.len()),
        };
        match start {
            Some(start) => self.run_matcher(vm, start, sticky),
            None => Ok(None),
        }
    }

    #[inline(never)]
    fn run_matcher(
        &self,
        vm: &mut Vm,
        start: usize,
        sticky: bool,
    ) -> JsResult<Option<Range<usize>>> {
        let mut matcher = self.shared.matcher.borrow_mut();
        let (regex, text) = (self.pattern.compiled(), self.text);
        let request = Request { regex, text, start, sticky, patience: &self.patience };
        let found = match self.earlier {
            Some(earlier) => earlier.find(vm, &mut matcher, request)?,
            None => run(vm, &mut matcher, request)?,
        };
        match found {
            Some(true) => {}
            Some(false) => return Ok(None),
            None => return Err(self.pause(&mut matcher)),
        }
        let found = matcher.group(0).unwrap_or_default();
        if self.pattern.shared == self.shared {
            let pattern = self.regexp.get(vm).has_legacy_features.then_some(self.pattern);
            self.shared.note_match(vm, pattern, self.text, found.start);
        }
        Ok(Some(found))
    }

    /// Gives up the method, and the search that the realm's matcher may have paused in.
    #[cold]
    fn pause(&self, matcher: &mut Matcher) -> Thrown {
        *matcher = Matcher::new();
        self.has_paused.set(true);
        Refused.into()
    }

    #[inline(always)]
    fn set_last_index(&self, vm: &mut Vm, index: usize) -> JsResult<()> {
        let object = self.regexp.object();
        if object.shape() != self.shared.plain_shape {
            return vm.set(object, vm.names.last_index, index.into());
        }
        object.set_slot(vm, LAST_INDEX, index.into());
        Ok(())
    }

    /// The search of <https://tc39.es/ecma262/#sec-regexpbuiltinexec>.
    #[inline(always)]
    fn find_from_last_index(&self, vm: &mut Vm) -> JsResult<bool> {
        let uses_last_index = self.is_global() || self.is_sticky();
        let found =
            self.find(vm, if uses_last_index { self.last_index } else { 0 }, self.is_sticky())?;
        if uses_last_index {
            self.set_last_index(vm, found.as_ref().map_or(0, |found| found.end))?;
        }
        Ok(found.is_some())
    }

    /// <https://tc39.es/ecma262/#sec-regexpbuiltinexec>
    #[inline]
    fn exec(&self, vm: &mut Vm) -> JsResult<Value> {
        if self.find_from_last_index(vm)? {
            self.result(vm).map(Value::from)
        } else {
            Ok(Value::NULL)
        }
    }

    fn result(&self, vm: &mut Vm) -> JsResult<Object> {
        let matcher = self.shared.matcher.borrow();
        let (captures, count) = (matcher.captures(), self.pattern.compiled().group_count());
        let (mut few, mut many) = ([Value::UNDEFINED; 10], Vec::new());
        let values = few.get_mut(..count).unwrap_or_else(|| {
            many.resize(count, Value::UNDEFINED);
            &mut many
        });
        for (group, value) in values.iter_mut().enumerate() {
            *value = group_value(vm, self.text, captures, group);
        }
        let (result, groups) = (vm.new_array(values), self.pattern.name_groups(vm, values));
        result.fill_properties(
            vm,
            self.shared.result_shape,
            &[captures[0].into(), self.text.into(), groups],
            0,
        );
        if self.pattern.flags.contains(Flags::HAS_INDICES) {
            for (group, value) in values.iter_mut().enumerate() {
                let pair = group_range(captures, group)
                    .map(|range| [range.start.into(), range.end.into()]);
                *value = pair.map_or(Value::UNDEFINED, |pair| vm.new_array(&pair).into());
            }
            let (indices, groups, key) =
                (vm.new_array(values), self.pattern.name_groups(vm, values), vm.key("indices"));
            vm.create_data_property(indices, vm.names.groups, groups)?;
            vm.create_data_property(result, key, indices.into())?;
        }
        Ok(result)
    }

    /// Where to go on from, after a match.
    fn resume_after(&self, found: Range<usize>) -> usize {
        if found.is_empty() {
            next_boundary(self.text.units(), found.end, self.is_unicode())
        } else {
            found.end
        }
    }

    /// Visits every match of a global regular expression.
    #[inline(always)]
    fn for_each(
        &self,
        vm: &mut Vm,
        mut visit: impl FnMut(&mut Vm, Range<usize>) -> JsResult<()>,
    ) -> JsResult<()> {
        let mut start = 0;
        while let Some(found) = self.find(vm, start, self.is_sticky())? {
            visit(vm, found.clone())?;
            start = self.resume_after(found);
        }
        self.set_last_index(vm, 0)
    }

    /// One result of `matchAll`, or `null`.
    pub(super) fn next_of_all(&self, vm: &mut Vm) -> JsResult<Value> {
        let result = self.exec(vm)?;
        if !result.is_null() && self.is_global() {
            let found = self.shared.matcher.borrow().group(0).unwrap_or_default();
            self.set_last_index(vm, self.resume_after(found))?;
        }
        Ok(result)
    }

    fn match_(&self, vm: &mut Vm) -> JsResult<Value> {
        if !self.is_global() {
            return self.exec(vm);
        }
        let mut list = None;
        self.for_each(vm, |vm, found| {
            let (list, matched) =
                (*list.get_or_insert_with(|| vm.new_array(&[])), vm.substring(self.text, found));
            vm.push_new(list, matched.into())
        })?;
        Ok(list.into())
    }

    pub fn match_all(self, vm: &mut Vm) -> Value {
        let copy = instantiate(vm, self.pattern);
        copy.set_slot(vm, LAST_INDEX, self.last_index.into());
        iterator::new(vm, copy, self.text, self.is_global(), self.is_unicode())
    }

    fn search(&self, vm: &mut Vm) -> JsResult<Value> {
        Ok(self.find(vm, 0, self.is_sticky())?.map_or(Value::int(-1), |found| found.start.into()))
    }

    fn replace(&self, vm: &mut Vm, call: Call, with: Value) -> JsResult<Value> {
        let replacement = Replacement::new(vm, with)?;
        let mut matches = Matches::new(self.text, Some(self.pattern));
        let mut note = |vm: &mut Vm| matches.push(vm, self.shared.matcher.borrow().captures());
        if self.is_global() {
            self.for_each(vm, |vm, _| note(vm))?;
        } else if self.find_from_last_index(vm)? {
            note(vm)?;
        }
        if matches.is_empty() {
            Ok(self.text.into())
        } else {
            matches.replace(vm, call, replacement)
        }
    }

    fn split(&self, vm: &mut Vm, limit: Value) -> JsResult<Value> {
        let limit = limit.defined().map_or(Ok(u32::MAX), |limit| vm.to_uint32(limit))? as usize;
        let (text, parts) = (self.text, vm.new_array(&[]));
        if limit == 0 || (text.is_empty() && self.find(vm, 0, true)?.is_some()) {
            return Ok(parts.into());
        }
        let (mut start, mut from) = (0, 0);
        while from < text.len() && parts.dense_length() < limit {
            let Some(found) = self.find(vm, from, false)?.filter(|found| found.start < text.len())
            else {
                break;
            };
            if found.end > start {
                let part = vm.substring(text, start..found.start);
                vm.push_new(parts, part.into())?;
                for group in 1..self.pattern.compiled().group_count() {
                    let capture =
                        group_value(vm, text, self.shared.matcher.borrow().captures(), group);
                    vm.push_new(parts, capture)?;
                }
                start = found.end;
            }
            from = self.resume_after(found);
        }
        let rest = vm.substring(text, start..text.len());
        parts.push_element(vm, rest.into())?;
        parts.resize_elements(vm, parts.dense_length().min(limit))?;
        Ok(parts.into())
    }
}
