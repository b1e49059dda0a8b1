//! Reading a command, with completion.

use super::view::short_name;
use crate::{output, repl};
use cairn::Context;
use cairn::debug::Frame;
use cairn_host::shell::Shared;
use cairn_host::shell::debugging::Debuggee;
use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};
use std::path::Path;
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::thread;

const COMMANDS: [&str; 15] = [
    "break", "bt", "closure", "continue", "delete", "down", "finish", "help", "list", "locals",
    "next", "print", "quit", "step", "up",
];

/// Where the word before the cursor starts, and what it could be.
type Choices = (usize, Vec<String>);

/// There is one for the whole run, since it keeps the history and what has been typed ahead.
static EDITOR: LazyLock<Shared<Option<Editor<Helper, DefaultHistory>>>> = LazyLock::new(|| {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
    Shared::new(Editor::with_config(config.build()).ok())
});

/// The editor outlives the stop, and so cannot borrow the engine. It runs on a thread of its own instead, and asks this one
/// for completions.
pub fn read(
    cx: &mut Context,
    debuggee: &mut Debuggee,
    frame: Option<&Frame>,
) -> rustyline::Result<String> {
    output::flush();
    let (helper, questions) = mpsc::channel();
    let reader = thread::Builder::new().spawn(move || {
        let mut editor = EDITOR.lock();
        let editor = editor.as_mut().ok_or(rustyline::error::ReadlineError::Eof)?;
        editor.set_helper(Some(Helper(helper)));
        let line = editor.readline("(debug) ");
        editor.set_helper(None);
        line
    })?;
    for (line, reply) in questions {
        drop(reply.send(complete(cx, debuggee, frame, &line)));
    }
    reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn complete(
    cx: &mut Context,
    debuggee: &mut Debuggee,
    frame: Option<&Frame>,
    line: &str,
) -> Choices {
    let Some((command, argument)) = line.split_once(' ') else {
        return (
            0,
            COMMANDS.into_iter().filter(|it| it.starts_with(line)).map(Into::into).collect(),
        );
    };
    let (rest, (start, choices)) = match (command, argument.split_once(" if ")) {
        ("break" | "b", Some((_, code))) => (code, expressions(cx, frame, code)),
        ("break" | "b", None) => (argument, (0, files(debuggee, argument))),
        ("print" | "p", _) => (argument, expressions(cx, frame, argument)),
        _ => return Choices::default(),
    };
    (line.len() - rest.len() + start, choices)
}

fn expressions(cx: &mut Context, frame: Option<&Frame>, code: &str) -> Choices {
    let variables = frame.and_then(|frame| frame.variables(cx).ok()).unwrap_or_default();
    repl::complete(cx, variables, code).unwrap_or_default()
}

/// The scripts that have been loaded and their sources, by path and by name. Failing those, what is on the disk.
fn files(debuggee: &mut Debuggee, start: &str) -> Vec<String> {
    let Debuggee { scripts, maps, .. } = debuggee;
    let mut names = Vec::new();
    for script in scripts.all() {
        for path in maps.sources(&script.file).iter().chain([&script.file]) {
            let name = Path::new(path).file_name().and_then(|name| name.to_str());
            let fitting =
                [short_name(path)].into_iter().chain(name).find(|it| it.starts_with(start));
            names.extend(fitting.map(|name| format!("{name}:")));
        }
    }
    if names.is_empty() {
        let (_, found) =
            FilenameCompleter::new().complete_path(start, start.len()).unwrap_or_default();
        names.extend(found.into_iter().map(|it| it.replacement));
    }
    names.sort();
    names.dedup();
    names
}

/// Sends the text before the cursor, and the way to answer.
struct Helper(Sender<(String, Sender<Choices>)>);

impl rustyline::Helper for Helper {}
impl rustyline::highlight::Highlighter for Helper {}
impl rustyline::validate::Validator for Helper {}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}

impl Completer for Helper {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<Choices> {
        let (reply, answer) = mpsc::channel();
        drop(self.0.send((line[..cursor].into(), reply)));
        Ok(answer.recv().unwrap_or_default())
    }
}
