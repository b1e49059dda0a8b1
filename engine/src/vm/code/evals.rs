//! Source that running code has made. A short one is often evaluated again and again, so its program is kept a while.
#![forbid(unsafe_code)]

use crate::value::{Record, Units};
use crate::vm::{JsResult, Program, Script, Vm};
use cairn_syntax::{Goal, Source};
use std::sync::Arc;

const ENTRIES: usize = 64;
const MAX_KEPT_LENGTH: usize = 4096;

/// Each has the one place that its text hashes to. A major collection drops them all.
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
        // A memory limit would not count what is kept, and a debugger tells sources apart.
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
