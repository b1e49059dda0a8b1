//! The read-eval-print loop.

mod complete;
mod input;
mod reader;
mod session;
mod transcript;

pub use complete::complete;

use crate::checkpoint::{Runner, Stage};
use crate::options::Options;
use crate::output::Channel;
use crate::program::{Rejections, Source};
use crate::report::Failure;
use crate::sys::signal::{self, Action};
use crate::{deadline, ending, event_loop};
use cairn::{CompileOptions, Context, Engine, Error, Exception, Promise, Result, Value};
use cairn_host::shell::Settings;
use cairn_host::shell::commonjs;
use cairn_host::shell::quiet::{self, Held};
use input::Input;
use reader::Event;
use transcript::Transcript;

/// What the names of entries start with in a trace.
pub const NAME: &str = "<repl";

const COMMANDS: &[(&str, &str)] = &[
    (".help", "              Show this"),
    (".editor", "            Type several lines, and evaluate them together at Ctrl-D"),
    (".load", " FILE         Evaluate a file as if it had been typed"),
    (".save", " FILE         Write the entries that have succeeded to a file"),
    (".checkpoint", " FILE   Save the session itself, with its variables and timers"),
    (".resume", " FILE       Go on with such a session, in place of this one"),
    (".exit", "              Leave, as Ctrl-D does"),
];

const KEYS: &str = "Tab completes a name. Ctrl-C stops a running script, or drops what is being typed.\n\
    Ctrl-R searches the history. _ is the last result, and _error the last uncaught error.\n";

/// The command that `text` is, and its argument.
fn command(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let is_command =
        text.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic));
    is_command.then(|| text.split_once(char::is_whitespace).unwrap_or((text, "")))
}

struct Repl<'a> {
    cx: &'a mut Engine,
    options: &'a Options,
    dialect: CompileOptions,
    entries: u32,
    transcript: Transcript,
    last_result: Reminder,
    last_error: Reminder,
}

/// A global that the REPL sets, until the user takes its name.
struct Reminder {
    name: &'static str,
    /// What it was last set to. If it is anything else, the user has assigned it.
    value: Value,
}

impl Reminder {
    fn set(&mut self, cx: &mut Context, value: &Value) -> Result<()> {
        let global = cx.globals();
        let is_ours = match quiet::own_property(cx, &global, self.name)? {
            Some((Held::Value(now), _)) => now.is_same(cx, &self.value)?,
            other => other.is_none(),
        };
        if is_ours && global.set(cx, self.name, value).is_ok() {
            self.value = value.clone();
        }
        Ok(())
    }
}

#[inline(never)]
pub fn run(cx: &mut Engine, options: &Options) -> Result<(), Failure> {
    signal::set_action(libc::SIGINT, Action::Cancel(cx.cancel_handle())).map_err(Error::from)?;
    let (global, require) = (cx.globals(), commonjs::new_require(cx)?);
    if !global.has(cx, "require")? {
        global.define_hidden(cx, "require", require)?;
    }
    if reader::is_terminal() {
        Channel::Output.write(concat!(
            "cairn ",
            env!("CARGO_PKG_VERSION"),
            ". Type .help for help.\n"
        ));
    }
    let events = reader::start(cx.cancel_handle()).map_err(Error::from)?;
    let dialect = CompileOptions::script().strict(options.strict).top_level_await(true);
    let [last_result, last_error] =
        ["_", "_error"].map(|name| Reminder { name, value: Value::UNDEFINED });
    let (transcript, mut runner) = (Transcript::default(), Runner::at(Stage::Repl, options));
    let mut repl = Repl { cx, options, dialect, entries: 0, transcript, last_result, last_error };
    repl.take_up_session()?;
    loop {
        if crate::checkpoint::is_asked() {
            repl.store_session()?;
            runner.leave_if_asked(repl.cx)?;
        }
        match events.try_recv() {
            Ok(Event::Entry { text, .. }) if command(&text).is_some_and(|it| it.0 == ".exit") => {
                repl.save_as_flagged()?;
                // The reader must not start on another line.
                ending::exit(0)
            }
            Ok(Event::Entry { text, done }) => {
                let outcome = repl.enter(&text);
                repl.report(outcome)?;
                drop(done);
            }
            Ok(Event::Complete { line, reply }) => {
                drop(reply.send(complete(repl.cx, Vec::new(), &line).unwrap_or_default()));
            }
            Ok(Event::Interrupt { done }) => {
                repl.cx.cancel_handle().withdraw();
                drop(done);
            }
            Ok(Event::End) => break,
            Err(_) => drop(repl.turn(true)?),
        }
    }
    repl.cx.cancel_handle().withdraw();
    // With a checkpoint, the timers wait in that.
    while !reader::is_terminal() && options.checkpoint.is_none() && repl.turn(false)? {}
    repl.save_as_flagged()
}

impl Repl<'_> {
    /// A turn of the event loop. Returns whether to go on: a failure is only reported, but Ctrl-C stops the waiting.
    fn turn(&mut self, waits_for_input: bool) -> Result<bool> {
        let outcome = event_loop::turn(self.cx, waits_for_input);
        let goes_on = !matches!(outcome, Ok(false) | Err(Error::Cancelled));
        self.report(outcome.map(drop).map_err(Failure::from)).map(|()| goes_on)
    }

    /// Also tells of new unhandled rejections. Only `--timeout` ends the REPL.
    fn report(&mut self, mut outcome: Result<(), Failure>) -> Result<()> {
        while let Err(failure) = outcome {
            match failure {
                Failure::Engine(Error::Timeout) => return Err(Error::Timeout),
                Failure::Engine(Error::Cancelled) => drop(signal::take(libc::SIGINT)),
                _ => {}
            }
            self.cx.cancel_handle().withdraw();
            self.tell_of(&failure, "Uncaught ");
            outcome = self.cx.run_jobs().map_err(Failure::from);
        }
        let reasons = std::mem::take(&mut self.cx.data::<Rejections>().0);
        reasons
            .into_iter()
            .for_each(|reason| self.tell_of(&Failure::UnhandledRejection(reason), ""));
        Ok(())
    }

    fn tell_of(&mut self, failure: &Failure, prefix: &str) {
        failure.report(self.cx, prefix);
        if let Some(thrown) = failure.exception().and_then(Exception::value) {
            // Only a limit can fail it, which is no reason to end the REPL.
            drop(self.last_error.set(self.cx, thrown));
        }
    }

    fn enter(&mut self, text: &str) -> Result<(), Failure> {
        match command(text) {
            Some((".help", _)) => {
                let lines = COMMANDS.iter().map(|(name, meaning)| format!("{name}{meaning}\n"));
                Channel::Output.write(String::from_iter(lines) + "\n" + KEYS);
            }
            Some((name @ (".load" | ".save" | ".checkpoint" | ".resume"), "")) => {
                Channel::Error.write(format!("{name} needs the name of a file\n"))
            }
            Some((".save", path)) => self.transcript.save(path.trim().as_ref())?,
            Some((".checkpoint", path)) => self.checkpoint(path.trim().as_ref())?,
            Some((".resume", path)) => self.resume(path.trim().as_ref())?,
            Some((".load", path)) => {
                let Source { name, text, .. } = Source::read(self.cx, path.trim().as_ref())?;
                self.print(&name, &text)?;
                self.transcript.note_loaded(path.trim().as_ref());
            }
            Some((name, _)) => {
                Channel::Error.write(format!("There is no command {name}. Try .help\n"))
            }
            None if text.trim().is_empty() => {}
            None => {
                self.entries += 1;
                self.print(&format!("{NAME}{}>", self.entries), text.trim_end())?;
            }
        }
        Ok(())
    }

    fn print(&mut self, name: &str, text: &str) -> Result<()> {
        deadline::apply(self.cx)?;
        let value = self.evaluate(name, text)?;
        self.last_result.set(self.cx, &value)?;
        let text = Settings::new(Channel::Output.palette()).show(self.cx, &value)?;
        Channel::Output.write(text + "\n");
        Ok(())
    }

    fn evaluate(&mut self, name: &str, text: &str) -> Result<Value> {
        let text = text.trim_start_matches('\u{FEFF}');
        let input = Input::new(text);
        let script = self.cx.compile_with(name, &input.script, &self.dialect)?;
        if let Some(imports) = input.imports {
            self.import(name, &imports)?;
        }
        let outcome = match script.awaits() {
            true => self.cx.run(&script).and_then(|promise| self.settle(&promise)),
            false => self.cx.run(&script),
        };
        let value = outcome.inspect_err(|_| self.cx.forget_uninitialized(&script))?;
        self.transcript.add(text, input.is_object);
        Ok(value)
    }

    /// Makes what the module exports global.
    fn import(&mut self, name: &str, text: &str) -> Result<()> {
        // The module is not the file that `.load` took it from.
        let name = format!("{name} (imports)");
        let module = self.cx.compile_module(&name, text)?;
        let evaluation = self.cx.run(&module)?;
        self.settle(&evaluation)?;
        let (global, namespace) = (self.cx.globals(), self.cx.namespace(&module)?);
        for name in namespace.keys(self.cx)? {
            let value: Value = namespace.get(self.cx, &name)?;
            global.set(self.cx, name, value)?;
        }
        Ok(())
    }

    fn settle(&mut self, promise: &Promise) -> Result<Value> {
        loop {
            match promise.result(self.cx) {
                Err(Error::Pending) => {}
                outcome => return outcome,
            }
            match event_loop::turn(self.cx, false) {
                Ok(true) => self.report(Ok(()))?,
                Ok(false) => return promise.result(self.cx),
                Err(error @ Error::Exception(_)) => self.report(Err(error.into()))?,
                Err(limit) => return Err(limit),
            }
        }
    }
}
