//! `--debug`.

mod breakpoints;
mod prompt;
mod view;

use crate::output::Channel;
use crate::report::Failure;
use crate::sys::signal::{self, Action};
use cairn::debug::{self, Debugger, Frame, Reason, Step};
use cairn::{CallSite, Context, Error, Result, Value};
use cairn_host::shell::debugging::{Debuggee, Position, position};
use cairn_host::shell::{SCHEME, Settings, Shared};
use rustyline::error::ReadlineError;
use std::collections::VecDeque;
use std::sync::Arc;
use view::Call;

const HELP: &str = "\
break FILE:LINE   b  Stop at that line. LINE alone is in this file. Without a place, list the breakpoints
break PLACE if X     Stop there only when the expression X is true
delete NUMBER     d  Remove that breakpoint, or all of them
continue          c  Run on. Ctrl-C stops it again
step              s  Run to the next statement, going into calls
next              n  Run to the next statement, going over calls and awaits
finish            f  Run until this call returns
bt                   List the calls, and the async functions that await them
up, down             Select the caller, or the callee
locals               Show the call's own variables
closure              Show those that it can see of the functions and the module around it
print EXPRESSION  p  Evaluate it in the call. It may assign
list              l  Show more of the source
quit              q  End the program
An empty line repeats a step. Tab completes a command, a file or a name.
";

/// A rejection is known to be unhandled only later, so several of the latest throws are kept.
const KEPT_THROWS: usize = 32;

/// The engine and its debugger share them.
#[derive(Clone, Default)]
struct Throws(Arc<Shared<VecDeque<Throw>>>);

type Throw = (Value, Vec<Frame>);

struct Session {
    throws: Throws,
    debuggee: Debuggee,
    /// The depth and the position of the last stop, or of the last breakpoint that was passed.
    previous: (usize, Position),
    /// The breakpoints that were reached there.
    reached: Vec<u32>,
    /// How it last went on.
    step: Option<Step>,
    last_step_command: String,
    /// The program has ended with an uncaught error.
    has_failed: bool,
}

#[inline(never)]
pub fn attach(cx: &mut Context) -> Result<()> {
    signal::set_action(libc::SIGINT, Action::Note)?;
    let mut session = Session::new(cx);
    session.debuggee.stop_at_start();
    debug::attach(cx, session, None);
    debug::configure(cx, |settings| settings.reported_throws = debug::Throws::Uncaught);
    Ok(())
}

/// Stops where an uncaught error was thrown. Its calls have ended, but their variables are still there.
#[inline(never)]
pub fn examine(cx: &mut Context, failure: &Failure) {
    debug::detach(cx);
    let Some(exception) = failure.exception() else { return };
    let throws = std::mem::take(&mut *cx.data::<Throws>().0.lock());
    let mut is_it = |thrown: &Value| {
        exception.value().is_some_and(|value| value.is_same(cx, thrown).unwrap_or(false))
    };
    if let Some((_, frames)) = throws.into_iter().rev().find(|throw| is_it(&throw.0)) {
        cx.set_time_limit(None);
        let mut session = Session { has_failed: true, ..Session::new(cx) };
        let awaiting = exception.frames().iter().filter(|call| call.is_async()).cloned();
        session.converse(cx, "Stopped on an uncaught error at", frames, awaiting.collect());
    }
}

impl Debugger for Session {
    fn has_breakpoints(&self) -> bool {
        false
    }

    fn is_interrupted(&mut self) -> bool {
        signal::take(libc::SIGINT)
    }

    fn poll(&mut self, cx: &mut Context) -> Result<()> {
        self.debuggee.load_new_scripts(cx);
        Ok(())
    }

    fn stopped(
        &mut self,
        cx: &mut Context,
        reason: Reason,
        frames: Vec<Frame>,
    ) -> Result<Option<Step>> {
        self.debuggee.has_reached_start(cx);
        let reached = self.debuggee.reached_breakpoints(cx);
        if self.goes_on_along_line(&frames, &reached) {
            return Ok(self.step);
        }
        let heading = match (reached.first(), reason) {
            (Some(number), _) => &format!("Breakpoint {number} at"),
            (_, Reason::Statement) => "Debugger statement at",
            _ => "Stopped at",
        };
        let awaiting = debug::awaiting_frames(cx).iter().map(|it| it.call().clone()).collect();
        self.step = self.converse(cx, heading, frames, awaiting);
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

impl Session {
    fn new(cx: &mut Context) -> Session {
        Session {
            throws: cx.data::<Throws>().clone(),
            debuggee: Debuggee::new(cx),
            previous: Default::default(),
            reached: Vec::new(),
            step: None,
            last_step_command: String::new(),
            has_failed: false,
        }
    }

    /// A breakpoint is at every statement of its line, but is not reached again by merely going on to the next of them.
    fn goes_on_along_line(&mut self, frames: &[Frame], reached: &[u32]) -> bool {
        let top = frames.first().and_then(|top| Some((top.depth(), position(top.location()?))));
        let (depth, place) = top.unwrap_or_default();
        let previous = std::mem::replace(&mut self.previous, (depth, place));
        let were_reached = std::mem::replace(&mut self.reached, reached.into());
        let is_stepping = matches!(self.step, Some(Step::Into | Step::Over(_)));
        let is_same = !reached.is_empty() && reached == were_reached;
        is_same && !is_stepping && previous.0 == depth && previous.1 < place
    }

    /// Takes commands until one lets the program go on.
    fn converse(
        &mut self,
        cx: &mut Context,
        heading: &str,
        frames: Vec<Frame>,
        awaiting: Vec<CallSite>,
    ) -> Option<Step> {
        let mut selected = frames.iter().position(is_users)?;
        for script in frames.iter().filter(|frame| is_users(frame)).filter_map(Frame::script) {
            self.debuggee.load(cx, script);
        }
        let calls = view::calls(&mut self.debuggee.maps, frames, awaiting);
        Channel::Output.write(calls[selected].describe(heading));
        loop {
            let frame = calls[selected].frame.as_ref();
            let line = self.read_command(cx, frame);
            let (command, argument) =
                line.split_once(' ').map_or((&*line, ""), |(it, rest)| (it, rest.trim()));
            let step = match (command, frame) {
                ("continue" | "c", _) => return None,
                ("step" | "s", _) => Step::Into,
                ("next" | "n", Some(frame)) => Step::Over(frame.depth()),
                ("finish" | "f", Some(frame)) => Step::Out(frame.depth()),
                _ => {
                    match self.answer(cx, command, argument, &calls, &mut selected) {
                        Ok(text) => Channel::Output.write(text),
                        Err(Error::Exception(error)) => {
                            Channel::Output.write(format!("Uncaught {error}\n"))
                        }
                        Err(error) => Failure::Engine(error).report(cx, ""),
                    }
                    self.debuggee.load_new_scripts(cx);
                    continue;
                }
            };
            self.last_step_command = line;
            return Some(step);
        }
    }

    /// The end of the input is `quit`.
    fn read_command(&mut self, cx: &mut Context, frame: Option<&Frame>) -> String {
        match prompt::read(cx, &mut self.debuggee, frame) {
            Ok(line) if line.trim().is_empty() => self.last_step_command.clone(),
            Ok(line) => line.trim().into(),
            Err(ReadlineError::Interrupted) => String::new(),
            Err(_) => "quit".into(),
        }
    }

    /// A command after which the program stays where it is.
    fn answer(
        &mut self,
        cx: &mut Context,
        command: &str,
        argument: &str,
        calls: &[Call],
        selected: &mut usize,
    ) -> Result<String> {
        let (call, debuggee) = (&calls[*selected], &mut self.debuggee);
        Ok(match (command, &call.frame) {
            ("", _) => String::new(),
            ("break" | "b", _) if argument.is_empty() => breakpoints::list(debuggee),
            ("break" | "b", _) => {
                let current = call.place.as_ref().map_or("", |place| &place.file);
                breakpoints::add(cx, debuggee, argument, current).unwrap_or_else(|it| it) + "\n"
            }
            ("delete" | "d", _) => breakpoints::delete(cx, debuggee, argument),
            ("bt" | "backtrace" | "where", _) => view::backtrace(calls, *selected),
            ("up", _) if *selected + 1 == calls.len() => "This is the outermost call\n".into(),
            ("down", _) if *selected == 0 => "This is the innermost call\n".into(),
            ("up" | "down", _) => {
                *selected = if command == "up" { *selected + 1 } else { *selected - 1 };
                calls[*selected].describe(&format!("#{selected}"))
            }
            ("locals" | "closure", Some(frame)) => view::variables(cx, frame, command == "locals")?,
            ("print" | "p", Some(frame)) => {
                let is_braced = argument.starts_with('{');
                let code = if is_braced { &format!("({argument})") } else { argument };
                let value = evaluate(cx, frame, code)?;
                Settings::new(Channel::Output.palette()).show(cx, &value)? + "\n"
            }
            ("locals" | "closure" | "print" | "p" | "next" | "n" | "finish" | "f", None) => {
                "This call is waiting. Go down to one that is running\n".into()
            }
            ("list" | "l", _) => call.source(10),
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
