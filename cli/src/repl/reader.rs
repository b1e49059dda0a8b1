//! Reading entries on a thread of their own, so that the engine's can run timers meanwhile.

use super::input::Input;
use crate::output::{self, Channel};
use crate::sys::{signal, terminal};
use cairn::CancelHandle;
use cairn_host::shell::tokens;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::DefaultHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Cmd, CompletionType, Config, Editor, ExternalPrinter, KeyEvent};
use std::borrow::Cow;
use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{env, thread};

const HISTORY_SIZE: usize = 1000;
/// Past this many bytes, a piped entry does not end at an indented or empty line.
const LONG_ENTRY: usize = 4096;
/// How long the editor waits for an engine that is busy.
const PATIENCE: Duration = Duration::from_secs(1);

pub enum Event {
    /// The next is read once `done` has been dropped.
    Entry {
        text: String,
        done: Sender<()>,
    },
    /// The text before the cursor.
    Complete {
        line: String,
        reply: Sender<(usize, Vec<String>)>,
    },
    /// Ctrl-C, while editing. The running script, if any, has been cancelled.
    Interrupt {
        done: Sender<()>,
    },
    End,
}

struct Engine(Sender<Event>);

impl Engine {
    /// Sends an event, and gives the way that its answer comes.
    fn ask<T>(&self, event: impl FnOnce(Sender<T>) -> Event) -> Receiver<T> {
        let (reply, answer) = mpsc::channel();
        // Once the engine has stopped listening, the process is ending.
        let _ = self.0.send(event(reply));
        signal::wake();
        answer
    }

    /// Returns once it has been evaluated.
    fn enter(&self, text: String) {
        let _ = self.ask(|done| Event::Entry { text, done }).recv();
    }
}

pub fn is_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

pub fn start(cancel: CancelHandle) -> io::Result<Receiver<Event>> {
    let (events, receiver) = mpsc::channel();
    terminal::save(0);
    thread::Builder::new().spawn(move || {
        let engine = Engine(events);
        let outcome = if is_terminal() { edit(&engine, &cancel) } else { read_piped(&engine) };
        outcome.unwrap_or_else(|error| {
            Channel::Error.write(format!("cairn: cannot read the input: {error}\n"))
        });
        engine.ask::<()>(|_| Event::End);
    })?;
    Ok(receiver)
}

fn is_unfinished(text: &str) -> bool {
    super::command(text).is_none() && Input::new(text).is_unfinished
}

fn starts_editor(text: &str) -> bool {
    super::command(text).is_some_and(|command| command.0 == ".editor")
}

/// After `.editor`, the entry goes on to a Ctrl-D at the end of a line, or else to the end of the input.
fn read_piped(engine: &Engine) -> rustyline::Result<()> {
    let (mut text, mut is_in_editor) = (String::new(), false);
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(line.strip_suffix(b"\r").unwrap_or(&line));
        if let Some(last) = line.strip_suffix('\x04').filter(|_| is_in_editor) {
            engine.enter(std::mem::take(&mut text) + last);
            is_in_editor = false;
            continue;
        } else if text.is_empty() && starts_editor(&line) {
            is_in_editor = true;
            continue;
        }
        text.extend([&line, "\n"]);
        // Parsing a long entry again after each of its lines would take quadratic time.
        let goes_on =
            text.len() > LONG_ENTRY && (line.is_empty() || line.starts_with(char::is_whitespace));
        if !is_in_editor && !goes_on && !is_unfinished(&text) {
            engine.enter(std::mem::take(&mut text));
        }
    }
    engine.enter(text);
    Ok(())
}

/// `None` also for a file that holds something else, which the editor would rewrite.
fn history_path() -> Option<PathBuf> {
    const HEADER: &[u8] = b"#V2\n";
    let path = match env::var_os("CAIRN_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => env::home_dir().map(|home| home.join(".cairn_history")),
    };
    path.filter(|path| {
        crate::source::file_start(path).is_none_or(|start| start.starts_with(HEADER))
    })
}

fn edit(engine: &Engine, cancel: &CancelHandle) -> rustyline::Result<()> {
    let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
    let mut editor = Editor::with_config(config.max_history_size(HISTORY_SIZE)?.build())?;
    editor.set_helper(Some(Helper(engine)));
    // The REPL works without a history.
    let history = history_path().inspect(|path| drop(editor.load_history(path)));
    let printer = editor.create_external_printer().ok().map(start_printer);
    loop {
        output::divert(printer.clone());
        let mut line = editor.readline("> ");
        output::divert(None);
        if line.as_deref().is_ok_and(starts_editor) {
            Channel::Output.write("// Entering editor mode (Ctrl+D to finish, Ctrl+C to cancel)\n");
            output::divert(printer.clone());
            line = read_lines(&mut editor);
            output::divert(None);
        }
        match line {
            Ok(text) => {
                history.as_ref().inspect(|path| drop(editor.append_history(path)));
                engine.enter(text);
            }
            Err(ReadlineError::Interrupted) => {
                cancel.cancel();
                let _ = engine.ask(|done| Event::Interrupt { done }).recv_timeout(PATIENCE);
            }
            Err(ReadlineError::Eof) => {
                cancel.cancel();
                return Ok(());
            }
            Err(error) => return Err(error),
        }
    }
}

/// `.editor`: Enter starts a new line, and Ctrl-D ends the entry.
fn read_lines(editor: &mut Editor<Helper, DefaultHistory>) -> rustyline::Result<String> {
    let keys = [
        (KeyEvent::from('\r'), Cmd::Newline),
        (KeyEvent::ctrl('J'), Cmd::Newline),
        (KeyEvent::ctrl('D'), Cmd::AcceptLine),
    ];
    for (key, command) in keys.clone() {
        editor.bind_sequence(key, command);
    }
    let text = editor.readline("");
    for (key, _) in keys {
        editor.unbind_sequence(key);
    }
    text
}

/// The editor takes one message at a time, and none between two lines, so the engine must not wait for it.
fn start_printer(mut printer: impl ExternalPrinter + Send + 'static) -> Sender<String> {
    let (sender, messages) = mpsc::channel::<String>();
    thread::spawn(move || {
        while let Ok(first) = messages.recv() {
            printer.print(messages.try_iter().fold(first, |text, next| text + &next)).ok()?;
        }
        Some(())
    });
    sender
}

struct Helper<'a>(&'a Engine);

impl rustyline::Helper for Helper<'_> {}

impl rustyline::hint::Hinter for Helper<'_> {
    type Hint = String;
}

impl rustyline::completion::Completer for Helper<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let answer = self.0.ask(|reply| Event::Complete { line: line[..cursor].into(), reply });
        Ok(answer.recv_timeout(PATIENCE).unwrap_or_default())
    }
}

impl Validator for Helper<'_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(match is_unfinished(context.input()) {
            true => ValidationResult::Incomplete,
            false => ValidationResult::Valid(None),
        })
    }
}

impl Highlighter for Helper<'_> {
    fn highlight<'a>(&self, line: &'a str, _: usize) -> Cow<'a, str> {
        tokens::highlight(line, Channel::Output.palette()).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        Channel::Output.palette().0 && kind != CmdKind::MoveCursor
    }
}
