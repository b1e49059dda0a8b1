//! Parsing the source given to `eval` and `Function`. Scripts often evaluate the same short text many times, so recent
//! programs are cached.
#![forbid(unsafe_code)]

use crate::value::{Record, Units};
use crate::vm::{JsResult, Program, Script, Vm};
use cairn_syntax::{Goal, Source};
use std::sync::Arc;

const ENTRIES: usize = 64;
const MAX_KEPT_LENGTH: usize = 4096;

/// A cache with one place for each program, chosen by the hash of its text. A major collection empties it.
#[derive(Default)]
pub(in crate::vm) struct RecentPrograms(Vec<Option<(Goal, Arc<Program>)>>);

impl RecentPrograms {
    fn place(&mut self, text: Units<'_>) -> &mut Option<(Goal, Arc<Program>)> {
        self.0.resize(ENTRIES, None);
        &mut self.0[text.hash(0) as usize % ENTRIES]
    }
}

impl Vm {
    /// The script for `eval` or `Function`, or a SyntaxError.
    pub fn eval_script(&mut self, text: Units<'_>, goal: Goal) -> JsResult<Record<Script>> {
        let program = self.eval_program(text, goal)?;
        let caller = self.call_sites().find_map(|site| Some((site.code()?, site.source_offset()?)));
        Ok(self.new_script_in(self.realm(), program, caller))
    }

    fn eval_program(&mut self, text: Units<'_>, goal: Goal) -> JsResult<Arc<Program>> {
        // The cache is not counted toward a memory limit, and a debugger must see each evaluation as a source of its
        // own.
        let may_keep = text.len() <= MAX_KEPT_LENGTH
            && self.heap.limit() == usize::MAX
            && self.limits.on_debugger.is_none();
        if may_keep
            && let Some((kept_goal, program)) = self.recent_programs.place(text)
            && *kept_goal == goal
            && Units::from(&program.tables().source().text) == text
        {
            let program = program.clone();
            return self.charge_parsing(text.len()).map(|()| program);
        }
        self.heap.reserve(text.len() * 2)?;
        let program = self.parse(Source::new("<anonymous>", text.to_text()), goal.clone())?;
        if may_keep {
            *self.recent_programs.place(text) = Some((goal, program.clone()));
        }
        Ok(program)
    }
}
