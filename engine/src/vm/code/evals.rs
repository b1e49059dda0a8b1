//! Parsing the source given to `eval` and `Function`. Scripts often evaluate the same text many times, so recent programs
//! are cached. Others evaluate ever more texts, and keep a function or two of each, so the trees of old programs are freed.
#![forbid(unsafe_code)]

use crate::value::{Record, Units};
use crate::vm::{JsResult, Program, Script, Vm};
use cairn_syntax::{Goal, Source};
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

const ENTRIES: usize = 64;
/// A longer text's program is large, so it is kept only once that text has come twice.
const SHORT_TEXT: usize = 1024;
/// A shorter text is compiled at once, so that its tree is freed while that is still in the processor's cache.
const TINY_TEXT: usize = 256;
const MAX_KEPT_LENGTH: usize = 1 << 17;
/// The bytes of the latest programs' trees, which are kept. Code that has yet to run by then seldom does.
const MAX_TREE_BYTES: usize = 4 << 20;

/// A cache with one place for each program, chosen by the hash of its text. A major collection empties it.
#[derive(Default)]
pub(in crate::vm) struct RecentPrograms(Vec<Recent>);

#[derive(Clone, Default)]
struct Recent {
    /// Of the text that last came to this place.
    hash: u32,
    kept: Option<(Goal, Arc<Program>)>,
}

impl RecentPrograms {
    fn place(&mut self, hash: u32) -> &mut Recent {
        self.0.resize_with(ENTRIES, Recent::default);
        &mut self.0[hash as usize % ENTRIES]
    }
}

/// The latest programs that were left with a tree, oldest first. Each comes with its goal and the size of that tree.
#[derive(Default)]
pub(in crate::vm) struct RecentTrees {
    programs: VecDeque<(Weak<Program>, Goal, usize)>,
    bytes: usize,
}

impl RecentTrees {
    fn add(&mut self, program: &Arc<Program>, goal: Goal) {
        let size = program.tree_size();
        self.programs.push_back((Arc::downgrade(program), goal, size));
        self.bytes += size;
        while self.bytes > MAX_TREE_BYTES
            && let Some((oldest, goal, size)) = self.programs.pop_front()
        {
            oldest.upgrade().inspect(|oldest| oldest.shed_tree(goal));
            self.bytes -= size;
        }
    }

    /// Forgets the programs that have been freed.
    pub(in crate::vm) fn prune(&mut self) {
        self.programs.retain(|entry| entry.0.strong_count() > 0);
        self.bytes = self.programs.iter().map(|entry| entry.2).sum();
    }
}

impl Vm {
    /// The script for `eval` or `Function`, or a SyntaxError.
    pub fn eval_script(&mut self, text: Units<'_>, goal: Goal) -> JsResult<Record<Script>> {
        self.overrides().map_or(Ok(()), |overrides| (overrides.check_eval)(self))?;
        let program = self.eval_program(text, goal)?;
        let caller = self.call_sites().find_map(|site| Some((site.code()?, site.source_offset()?)));
        Ok(self.new_script_in(self.realm(), program, caller))
    }

    fn eval_program(&mut self, text: Units<'_>, goal: Goal) -> JsResult<Arc<Program>> {
        // Neither the cache nor a second parse is counted toward a memory limit.
        let may_keep = text.len() <= MAX_KEPT_LENGTH && self.heap.limit() == usize::MAX;
        let hash = may_keep.then(|| text.hash(0));
        if let Some(hash) = hash
            && let Some((kept_goal, program)) = &self.recent_programs.place(hash).kept
            && *kept_goal == goal
            && program.is_debuggable() == self.limits.parses_for_debugger
            && Units::from(&program.tables().source().text) == text
        {
            let program = program.clone();
            return self.charge_parsing(text.len()).map(|()| program);
        }
        self.heap.reserve(text.len() * 2)?;
        let program = self.parse(Source::new("<anonymous>", text.to_text()), goal.clone())?;
        let may_shed = !program.is_debuggable();
        if may_shed && text.len() < TINY_TEXT {
            // The top-level code of a `Function` never runs.
            let unused = usize::from(matches!(goal, Goal::DynamicFunction { .. }));
            program.tables().function_ids().skip(unused).for_each(|it| _ = program.unit(it));
            program.shed_tree(goal.clone());
        } else if may_shed && may_keep {
            self.recent_trees.add(&program, goal.clone());
        }
        if let Some(hash) = hash {
            let place = self.recent_programs.place(hash);
            let is_kept = text.len() <= SHORT_TEXT || place.hash == hash;
            *place = Recent { hash, kept: is_kept.then(|| (goal, program.clone())) };
        }
        Ok(program)
    }
}
