//! `--debug`.

mod breakpoints;
mod view;

use crate::output::{self, Channel};
use crate::report::Failure;
use crate::sys::signal::{self, Action};
use breakpoints::Breakpoints;
use cairn::debug::{self, Debugger, Frame, Reason, Step};
use cairn::{Context, Error, Location, Result, Value};
use cairn_host::shell::SCHEME;
use cairn_host::shell::Settings;
use cairn_host::shell::Shared;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::LazyLock;

const HELP: &str = "\
break FILE:LINE   b  Stop at that line. LINE alone is in this file. Without a place, list the breakpoints
delete NUMBER     d  Remove that breakpoint, or all of them
continue          c  Run on. Ctrl-C stops it again
step              s  Run to the next statement, going into calls
next              n  Run to the next statement, going over calls and awaits
finish            f  Run until this call returns
bt                   List the calls
up, down             Select the caller, or the callee
locals               Show the call's own variables
closure              Show those that it can see of the functions and the module around it
print EXPRESSION  p  Evaluate it in the call. It may assign
list              l  Show more of the source
quit              q  End the program
An empty line repeats a step.
";

/// A rejection is known to be unhandled only later, so several of the latest throws are kept.
const KEPT_THROWS: usize = 32;

/// The engine and its debugger share them.
#[derive(Clone, Default)]
struct Throws(Arc<Shared<VecDeque<Throw>>>);

type Throw = (Value, Vec<Frame>);

#[derive(Default)]
struct Session {
    throws: Throws,
    breakpoints: Breakpoints,
    /// The breakpoint that was last reached.
    reached: Option<u32>,
    /// How it last went on.
    step: Option<Step>,
    last_step_command: String,
    /// The program has ended with an uncaught error.
    has_failed: bool,
}

#[inline(never)]
pub fn attach(cx: &mut Context) -> Result<()> {
    signal::set_action(libc::SIGINT, Action::Note)?;
    let throws = cx.data::<Throws>().clone();
    debug::attach(cx, Session { throws, ..Session::default() }, Some(Step::Into));
    Ok(())
}

/// Stops where an uncaught error was thrown. Its calls have ended, but their variables are still there.
#[inline(never)]
pub fn examine(cx: &mut Context, failure: &Failure) {
    debug::detach(cx);
    let (Failure::Engine(Error::Exception(exception)) | Failure::UnhandledRejection(exception)) =
        failure
    else {
        return;
    };
    let throws = std::mem::take(&mut *cx.data::<Throws>().0.lock());
    let mut is_it = |thrown: &Value| {
        exception.value().is_some_and(|value| value.is_same(cx, thrown).unwrap_or(false))
    };
    if let Some((_, frames)) = throws.iter().rev().find(|throw| is_it(&throw.0)) {
        cx.set_time_limit(None);
        let mut session = Session { has_failed: true, ..Session::default() };
        session.converse(cx, "Stopped on an uncaught error at", frames);
    }
}

impl Debugger for Session {
    fn is_breakpoint(&mut self, location: &Location, depth: usize) -> bool {
        self.reached = self.breakpoints.reached(location, depth);
        self.reached.is_some()
    }

    fn has_breakpoints(&self) -> bool {
        !self.breakpoints.all.is_empty()
    }

    fn is_interrupted(&mut self) -> bool {
        signal::take(libc::SIGINT)
    }

    fn stopped(
        &mut self,
        cx: &mut Context,
        reason: Reason,
        frames: Vec<Frame>,
    ) -> Result<Option<Step>> {
        // The command line's own scripts are stepped over, like built-ins.
        self.step = match (frames.first().is_some_and(is_users), reason, self.reached) {
            (false, ..) => self.step.or(Some(Step::Into)),
            (_, Reason::Breakpoint, Some(number)) => {
                self.converse(cx, &format!("Breakpoint {number} at"), &frames)
            }
            (_, Reason::Statement, _) => self.converse(cx, "Debugger statement at", &frames),
            _ => self.converse(cx, "Stopped at", &frames),
        };
        Ok(self.step)
    }

    fn thrown(&mut self, value: Value, frames: Vec<Frame>) {
        let mut throws = self.throws.0.lock();
        if throws.len() == KEPT_THROWS {
            throws.pop_front();
        }
        throws.push_back((value, frames));
    }
}

fn is_users(frame: &Frame) -> bool {
    frame.location().is_some_and(|place| !place.file().starts_with(SCHEME))
}

fn describe(heading: &str, frame: &Frame) -> String {
    format!("{heading} {}\n{}", view::title(frame), view::source(frame, 2))
}

impl Session {
    /// Takes commands until one lets the program go on.
    fn converse(&mut self, cx: &mut Context, heading: &str, frames: &[Frame]) -> Option<Step> {
        let mut selected = frames.iter().position(is_users)?;
        Channel::Output.write(describe(heading, &frames[selected]));
        loop {
            let line = self.read_command();
            let (command, argument) =
                line.split_once(' ').map_or((&*line, ""), |(it, rest)| (it, rest.trim()));
            let step = match command {
                "continue" | "c" => return None,
                "step" | "s" => Step::Into,
                "next" | "n" => Step::Over(frames[selected].depth()),
                "finish" | "f" => Step::Out(frames[selected].depth()),
                _ => {
                    match self.answer(cx, command, argument, frames, &mut selected) {
                        Ok(text) => Channel::Output.write(text),
                        Err(Error::Exception(error)) => {
                            Channel::Output.write(format!("Uncaught {error}\n"))
                        }
                        Err(error) => Failure::Engine(error).report(cx, ""),
                    }
                    continue;
                }
            };
            self.last_step_command = line;
            return Some(step);
        }
    }

    /// The end of the input is `quit`.
    fn read_command(&self) -> String {
        static EDITOR: LazyLock<Shared<rustyline::Result<DefaultEditor>>> = LazyLock::new(|| {
            Shared::new(DefaultEditor::with_config(
                Config::builder().auto_add_history(true).build(),
            ))
        });
        output::flush();
        let line = EDITOR.lock().as_mut().ok().map(|editor| editor.readline("(debug) "));
        match line {
            Some(Ok(line)) if line.trim().is_empty() => self.last_step_command.clone(),
            Some(Ok(line)) => line.trim().into(),
            Some(Err(ReadlineError::Interrupted)) => String::new(),
            _ => "quit".into(),
        }
    }

    /// A command after which the program stays where it is.
    fn answer(
        &mut self,
        cx: &mut Context,
        command: &str,
        argument: &str,
        frames: &[Frame],
        selected: &mut usize,
    ) -> Result<String> {
        let (frame, breakpoints) = (&frames[*selected], &mut self.breakpoints);
        Ok(match (command, argument) {
            ("", _) => String::new(),
            ("break" | "b", "") if breakpoints.all.is_empty() => {
                "There are no breakpoints\n".into()
            }
            ("break" | "b", "") => {
                breakpoints.all.iter().map(|(number, at)| format!("{number} {at}\n")).collect()
            }
            ("break" | "b", place) => {
                let current = frame.location().map_or("", Location::file);
                breakpoints.add(cx, place, current).unwrap_or_else(|refusal| refusal) + "\n"
            }
            ("delete" | "d", "") => {
                breakpoints.all.clear();
                String::new()
            }
            ("delete" | "d", number) => {
                match number.parse().ok().and_then(|it| breakpoints.all.remove(&it)) {
                    Some(_) => String::new(),
                    None => format!("There is no breakpoint {number}\n"),
                }
            }
            ("bt" | "backtrace" | "where", _) => view::backtrace(frames, *selected),
            ("up", _) if *selected + 1 == frames.len() => "This is the outermost call\n".into(),
            ("down", _) if *selected == 0 => "This is the innermost call\n".into(),
            ("up" | "down", _) => {
                *selected = if command == "up" { *selected + 1 } else { *selected - 1 };
                describe(&format!("#{selected}"), &frames[*selected])
            }
            ("locals" | "closure", _) => view::variables(cx, frame, command == "locals")?,
            ("print" | "p", code) => {
                let code = if code.starts_with('{') { &format!("({code})") } else { code };
                let value = evaluate(cx, frame, code)?;
                Settings::new(Channel::Output.palette()).show(cx, &value)? + "\n"
            }
            ("list" | "l", _) => view::source(frame, 10),
            ("help" | "h", _) => HELP.into(),
            ("quit" | "q", _) => crate::ending::exit(self.has_failed.into()),
            _ => format!("There is no command {command}. Try help\n"),
        })
    }
}

/// Ctrl-C stops the evaluation.
fn evaluate(cx: &mut Context, frame: &Frame, code: &str) -> Result<Value> {
    signal::set_action(libc::SIGINT, Action::Cancel(cx.cancel_handle()))?;
    let value = frame.evaluate(cx, code);
    signal::set_action(libc::SIGINT, Action::Note)?;
    signal::take(libc::SIGINT);
    cx.cancel_handle().withdraw();
    value
}
