//! The `cairn` command. What few runs need is kept out of line, so that a start touches few pages of code and stack.
#![deny(unsafe_code)]
// The entry point is in `sys/entry.rs`.
#![no_main]

mod deadline;
mod debugger;
mod ending;
mod event_loop;
mod inspector;
#[cfg(feature = "intl")]
mod locale;
mod options;
mod output;
mod profiler;
mod program;
mod qjs;
mod repl;
mod report;
mod setup;
mod source;
mod sys;

use cairn::{Context, Error};
use cairn_host::shell::{Settings, Text};
use options::{Options, Request};
use output::Channel;
use program::Source;
use report::Failure;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::time::Duration;

const WRONG_FLAG: i32 = 2;

fn start(words: Vec<OsString>) -> ! {
    LazyLock::force(&event_loop::ORIGIN);
    match options::parse(words) {
        Ok(Request::Run(options)) => run_and_report(&options),
        Ok(Request::Show(text)) => {
            output::write(text);
            ending::exit(0)
        }
        Err(error) => {
            Channel::Error.write(format!("cairn: {error}\nTry cairn --help.\n"));
            ending::exit(WRONG_FLAG)
        }
    }
}

fn run_and_report(options: &Options) -> ! {
    let mut engine = setup::new_engine(options).unwrap_or_else(|failure| {
        failure.report(&mut cairn::Engine::new(), "");
        ending::exit(1)
    });
    let outcome = run(&mut engine, options);
    match &outcome {
        Ok(()) => {}
        Err(Failure::Engine(Error::Timeout)) => ending::time_out(),
        Err(failure) => {
            engine.discard_jobs();
            // An error's own way of showing itself gets no longer than this.
            let patience = Duration::from_secs(1);
            let left = deadline::time_left().unwrap_or(Some(Duration::ZERO));
            engine.set_time_limit(Some(left.map_or(patience, |left| left.min(patience))));
            failure.report(&mut engine, "");
            if options.debug {
                debugger::examine(&mut engine, failure);
            }
        }
    }
    inspector::finish(&mut engine);
    if options.dump {
        dump_memory(&mut engine);
    }
    ending::exit(outcome.is_err().into())
}

fn run(cx: &mut Context, options: &Options) -> Result<(), Failure> {
    options.timeout.map_or(Ok(()), deadline::set).map_err(Error::from)?;
    if options.quit {
        return Ok(());
    }
    let source = main_source(cx, options)?;
    let is_interactive = options.interactive || source.is_none();
    if !options.sandbox && (options.std || is_interactive) {
        setup::install_std(cx)?;
    }
    if let Some(path) = &options.cpu_prof {
        profiler::start(cx, path)?;
    }
    if options.debug {
        debugger::attach(cx)?;
    }
    if let Some(inspection) = &options.inspection {
        inspector::start(cx, inspection)?;
    }
    for path in &options.include {
        Source::read(cx, path)?.compile_included(cx, options)?.run(cx)?;
    }
    let outcome = source.map_or(Ok(()), |source| run_main(cx, source, options));
    if !is_interactive {
        return outcome.and_then(|()| program::finish(cx));
    }
    match outcome {
        Ok(()) => {}
        Err(Failure::Engine(Error::Timeout)) => return outcome,
        Err(failure) => failure.report(cx, ""),
    }
    repl::run(cx, options)
}

/// `None` if there is only the REPL.
fn main_source(cx: &mut Context, options: &Options) -> Result<Option<Source>, Failure> {
    match (&options.code, options.arguments.first()) {
        (Some(code), _) => {
            let mut text = Text::default();
            text.push(cx, code)?;
            Ok(Some(Source::new("<cmdline>", text)))
        }
        (_, Some(path)) => Source::read(cx, path.as_ref()).map(Some),
        _ if options.interactive || io::stdin().is_terminal() => Ok(None),
        _ => Source::read(cx, "-".as_ref()).map(Some),
    }
}

fn run_main(cx: &mut Context, source: Source, options: &Options) -> Result<(), Failure> {
    let program = source.compile_main(cx, options)?;
    drop(source);
    if options.dump_bytecode {
        output::write(cairn::debug::bytecode(&program.script));
        return Ok(());
    }
    let value = program.run(cx)?;
    if options.prints {
        let mut text = Text::default();
        Settings::new(Channel::Output.palette()).add_bare(cx, &mut text, &value)?;
        text.push(cx, "\n")?;
        Channel::Output.write(&*text);
    }
    Ok(())
}

#[inline(never)]
fn dump_memory(cx: &mut Context) {
    let (at_exit, collections) = (cx.memory_used(), cx.collection_count());
    let live = cx.collect_garbage().map_or(at_exit, |()| cx.memory_used());
    output::write(format!(
        "cairn memory usage\n\
         heap at exit    {at_exit:>12} bytes\n\
         of it alive     {live:>12} bytes\n\
         peak resident   {:>12} bytes\n\
         collections     {collections:>12}\n",
        sys::peak_memory()
    ));
}
