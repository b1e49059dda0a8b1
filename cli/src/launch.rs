//! The steps from the flags to the end of a program.

use crate::checkpoint::{self, Checkpoint, Runner};
use crate::options::Options;
use crate::output::{self, Channel};
use crate::program::{self, Contents, Program, Source};
use crate::report::Failure;
use crate::{compiled, deadline, debugger, event_loop, inspector, profiler, repl, setup};
use cairn::{Context, Engine, Error, Value};
use cairn_host::shell::{Settings, Text};
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::time::Instant;

/// What there is to run.
pub enum Task {
    /// The program that the flags name, or else the REPL.
    Start,
    /// The one at the end of this executable.
    Embedded(Vec<u8>),
    Resume(Box<Checkpoint>),
}

/// Completes the options.
pub fn prepare(
    options: &mut Options,
    embedded: Option<io::Result<Vec<u8>>>,
) -> Result<(Engine, Task), Failure> {
    checkpoint::listen(options)?;
    let task = if let Some(program) = embedded {
        Task::Embedded(program.map_err(Error::from)?)
    } else if let Some(path) = &options.resume {
        let checkpoint = Checkpoint::read(path)?;
        checkpoint.add_flags_to(options);
        Task::Resume(checkpoint.into())
    } else {
        setup::locate(options)?;
        options.interactive |=
            options.code.is_none() && options.arguments.is_empty() && io::stdin().is_terminal();
        Task::Start
    };
    if options.may_be_saved() {
        checkpoint::note_start();
    }
    setup::new_engine(options).map(|engine| (engine, task))
}

pub fn run(engine: &mut Engine, options: &Options, task: Task) -> Result<(), Failure> {
    // There is one only for a program that may be saved, or has been.
    let mut runner = None;
    let outcome = match task {
        Task::Resume(checkpoint) => {
            let runner = runner.insert(Runner::at(checkpoint.restore(engine)?, options));
            set_timeout(options, Instant::now())?;
            attach_tools(engine, options)?;
            runner.finish_top_level(engine).and_then(|value| print_value(engine, options, value))
        }
        _ if options.quit => return Ok(()),
        task => {
            set_timeout(options, *event_loop::ORIGIN)?;
            let main = match task {
                Task::Embedded(bytes) => Some(Main::Ready(load_compiled(engine, options, &bytes)?)),
                _ => read_main(engine, options)?,
            };
            if !options.sandbox && (options.std || options.interactive) {
                setup::install_std(engine)?;
            }
            attach_tools(engine, options)?;
            for path in &options.include {
                Source::read(engine, path)?.compile_included(engine, options)?.run(engine)?;
            }
            main.map_or(Ok(()), |main| run_main(engine, main, options, &mut runner))
        }
    };
    if !options.interactive {
        outcome?;
        return match runner {
            Some(mut runner) => runner.finish(engine),
            None => program::finish(engine),
        };
    }
    match outcome {
        Ok(()) => {}
        Err(Failure::Engine(Error::Timeout)) => return outcome,
        Err(failure) => failure.report(engine, ""),
    }
    repl::run(engine, options)
}

fn set_timeout(options: &Options, start: Instant) -> Result<(), Error> {
    let set = if options.checkpoint.is_some() { checkpoint::set_timeout } else { deadline::set };
    Ok(options.timeout.and_then(|timeout| start.checked_add(timeout)).map_or(Ok(()), set)?)
}

fn attach_tools(cx: &mut Context, options: &Options) -> Result<(), Failure> {
    if let Some(path) = &options.cpu_prof {
        profiler::start(cx, path)?;
    }
    if options.debug {
        debugger::attach(cx)?;
    }
    options.inspection.as_ref().map_or(Ok(()), |inspection| inspector::start(cx, inspection))
}

enum Main {
    Source(Source),
    Ready(Program),
}

/// `None` if there is only the REPL.
fn read_main(cx: &mut Context, options: &Options) -> Result<Option<Main>, Failure> {
    let contents = match (&options.code, options.arguments.first()) {
        (Some(code), _) => {
            let mut text = Text::default();
            text.push(cx, code)?;
            Contents::Source(Source::new("<cmdline>", text))
        }
        (_, Some(path)) => Contents::read(cx, path.as_ref())?,
        _ if options.interactive => return Ok(None),
        _ => Contents::read(cx, "-".as_ref())?,
    };
    Ok(Some(match contents {
        Contents::Source(source) => Main::Source(source),
        Contents::Compiled(bytes) => Main::Ready(load_compiled(cx, options, &bytes)?),
    }))
}

fn load_compiled(cx: &mut Context, options: &Options, bytes: &[u8]) -> Result<Program, Failure> {
    let program = match options.sandbox {
        true => Err(Error::host("--sandbox refuses bytecode, which could do anything")),
        false => compiled::load(cx, bytes),
    };
    if options.may_be_saved() {
        *cx.data() = compiled::Running(bytes.into());
    }
    let path = options.arguments.first().map_or("<stdin>".as_ref(), OsString::as_os_str);
    program.map_err(|error| Failure::unusable("run", path, error))
}

fn run_main<'a>(
    engine: &mut Engine,
    main: Main,
    options: &'a Options,
    runner: &mut Option<Runner<'a>>,
) -> Result<(), Failure> {
    let program = match main {
        Main::Source(source) => source.compile_main(engine, options)?,
        Main::Ready(program) => program,
    };
    if options.dump_bytecode {
        output::write(cairn::debug::bytecode(&program.script));
        return Ok(());
    }
    let value = match options.checkpoint {
        Some(_) => {
            runner.insert(Runner::start(engine, &program, options)?).finish_top_level(engine)?
        }
        None => Some(program.run(engine)?),
    };
    print_value(engine, options, value)
}

fn print_value(cx: &mut Context, options: &Options, value: Option<Value>) -> Result<(), Failure> {
    if let Some(value) = value.filter(|_| options.prints) {
        let mut text = Text::default();
        Settings::new(Channel::Output.palette()).add_bare(cx, &mut text, &value)?;
        text.push(cx, "\n")?;
        Channel::Output.write(&*text);
    }
    Ok(())
}
