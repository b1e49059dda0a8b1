//! The `cairn` command. What few runs need is kept out of line, so that a start touches few pages of code and stack.
#![deny(unsafe_code)]

mod console;
mod debugger;
mod event_loop;
mod globals;
mod inspect;
mod modules;
mod options;
mod output;
mod profiler;
mod program;
mod qjs;
mod repl;
mod report;
mod shared;
mod source_map;
mod style;
mod sys;
mod web;

use cairn::unstable::{self, shell};
use cairn::{Context, Engine};
use clap::Parser;
use inspect::Settings;
use options::Options;
use output::Channel;
use program::{Format, Source};
use report::Failure;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

static MEMORY_LIMIT: OnceLock<usize> = OnceLock::new();

fn main() {
    let started = *event_loop::ORIGIN;
    let options = Options::parse();
    if let Some(deadline) = options.timeout.and_then(|timeout| started.checked_add(timeout)) {
        event_loop::DEADLINE.get_or_init(|| deadline);
    }
    let mut engine = new_engine(&options);
    let outcome = run(&mut engine, &options);
    if let Err(failure) = &outcome {
        shell::discard_jobs(&mut engine);
        // An error's own way of showing itself gets no longer than this.
        engine.set_time_limit(Some(Duration::from_secs(1)));
        failure.report(&mut engine, "");
        if options.debug {
            debugger::examine(&mut engine, failure);
        }
    }
    if options.dump {
        dump_memory(&mut engine);
    }
    exit(outcome.is_err().into());
}

/// The one way out. Ending the process frees the heap sooner than dropping the engine would.
fn exit(status: i32) -> ! {
    output::flush();
    sys::terminal::restore();
    std::process::exit(if profiler::finish() { status } else { 1 })
}

/// More bytes than this cannot fit within the memory limit.
fn memory_room() -> usize {
    MEMORY_LIMIT.get().copied().unwrap_or(isize::MAX as usize)
}

/// Holds the command line's own text and buffers to the memory limit too.
fn check_room(bytes: usize) -> cairn::Result<()> {
    if bytes > memory_room() { Err(cairn::Error::MemoryLimit) } else { Ok(()) }
}

#[inline(never)]
fn new_engine(options: &Options) -> Engine {
    let main = options.file().map(program::module_name);
    let mut builder = Engine::builder().module_loader(modules::Loader { main });
    if let Some(bytes) = options.memory_limit {
        builder =
            builder.memory_limit(*MEMORY_LIMIT.get_or_init(|| bytes.min(isize::MAX as usize)));
    }
    if let Some(bytes) = options.stack_size {
        builder = builder.stack_size(bytes);
    }
    if !options.no_unhandled_rejection {
        builder =
            builder.on_unhandled_rejection(|_, reason| program::REJECTIONS.lock().push(reason));
    }
    let mut engine = builder.build();
    unstable::debug::track_throws(&mut engine);
    unstable::set_can_block(&mut engine, true);
    unstable::set_caches(&mut engine, !options.no_property_caches, !options.no_call_caches);
    engine
}

fn run(cx: &mut Context, options: &Options) -> Result<(), Failure> {
    globals::install(cx, &options.arguments)?;
    if options.quit {
        return Ok(());
    }
    let source = main_source(options)?;
    let is_interactive = options.interactive || source.is_none();
    if options.sandbox {
        enter_sandbox(options.file())?;
    } else if options.std || is_interactive {
        globals::install_std(cx)?;
    }
    if let Some(path) = &options.cpu_prof {
        profiler::start(cx, path)?;
    }
    if options.debug {
        debugger::attach(cx)?;
    }
    for path in &options.include {
        Source::read(path)?.compile(cx, None, options)?.run(cx)?;
    }
    let outcome = source.map_or(Ok(()), |source| run_main(cx, &source, options));
    if !is_interactive {
        return outcome.and_then(|()| program::finish(cx));
    }
    outcome.unwrap_or_else(|failure| failure.report(cx, ""));
    repl::run(cx, options)
}

/// `None` if there is only the REPL.
fn main_source(options: &Options) -> Result<Option<Source>, Failure> {
    match (options.code(), options.arguments.first()) {
        (Some(code), _) => Ok(Some(Source { name: "<cmdline>".into(), text: code.into() })),
        (_, Some(path)) => Source::read(path).map(Some),
        _ if options.interactive || io::stdin().is_terminal() => Ok(None),
        _ => Source::read("-").map(Some),
    }
}

fn run_main(cx: &mut Context, source: &Source, options: &Options) -> Result<(), Failure> {
    let format =
        options.module.then_some(Format::Module).or(options.script.then_some(Format::Script));
    let program = source.compile(cx, format, options)?;
    if options.dump_bytecode {
        output::write(unstable::bytecode(&program.script));
        return Ok(());
    }
    let value = program.run(cx)?;
    if options.print.is_some() {
        Channel::Output
            .write(Settings::new(Channel::Output.palette()).show_bare(cx, &value)? + "\n");
    }
    Ok(())
}

/// Confines imports to the folder of the script, or else the current one.
#[inline(never)]
fn enter_sandbox(script: Option<&str>) -> Result<(), Failure> {
    let path = script.unwrap_or(".");
    let real = std::fs::canonicalize(path).map_err(|error| Failure::unreadable(path, error))?;
    let folder = script.and(real.parent()).unwrap_or(Path::new(&real));
    modules::SANDBOX.get_or_init(|| folder.into());
    Ok(())
}

#[inline(never)]
fn dump_memory(cx: &mut Context) {
    let (at_exit, collections) = (cx.memory_used(), shell::collections(cx));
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
