//! The `cairn` command.
#![forbid(unsafe_code)]

mod globals;
mod options;
mod output;
mod report;

use cairn::{Context, Engine, Error, Exception, FileLoader, Promise, Script, unstable};
use clap::Parser;
use options::Options;
use report::Failure;
use std::fs;
use std::mem::ManuallyDrop;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

fn main() -> ExitCode {
    let outcome = run(&Options::parse());
    output::flush();
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    output::write_error(&failure.report());
    ExitCode::FAILURE
}

fn run(options: &Options) -> Result<(), Failure> {
    let started = Instant::now();
    let time_left = || options.timeout.map(|timeout| timeout.saturating_sub(started.elapsed()));
    let rejection = Arc::new(OnceLock::new());
    // Ending the process frees the heap sooner.
    let mut engine = ManuallyDrop::new(new_engine(options, rejection.clone()));
    globals::install(&mut engine, &options.arguments)?;

    engine.set_time_limit(time_left());
    let script = compile(&mut engine, options)?;
    if options.dump_bytecode {
        output::write(&unstable::bytecode(&script));
        return Ok(());
    }
    engine.set_time_limit(time_left());
    let evaluation = match script.is_module() {
        true => Some(engine.run::<Promise>(&script)?),
        false => engine.run(&script).map(|()| None)?,
    };
    loop {
        let outcome = evaluation.as_ref().map_or(Ok(()), |promise| promise.result(&mut engine));
        if let (Ok(()) | Err(Error::Pending), Some(reason)) = (&outcome, rejection.get()) {
            return Err(Failure::UnhandledRejection(reason.clone()));
        }
        engine.set_time_limit(time_left());
        if matches!(outcome, Err(Error::Exception(_)))
            || !unstable::wait_for_async_waiter(&mut engine)?
        {
            return Ok(outcome?);
        }
    }
}

/// The first rejection that nothing handles goes to `rejection`.
fn new_engine(options: &Options, rejection: Arc<OnceLock<Exception>>) -> Engine {
    let mut builder = Engine::builder().module_loader(FileLoader::new());
    if let Some(bytes) = options.memory_limit {
        builder = builder.memory_limit(bytes);
    }
    if let Some(bytes) = options.stack_size {
        builder = builder.stack_size(bytes);
    }
    if !options.no_unhandled_rejection {
        builder = builder.on_unhandled_rejection(move |_, reason| drop(rejection.set(reason)));
    }
    let mut engine = builder.build();
    unstable::set_can_block(&mut engine, true);
    unstable::set_caches(&mut engine, !options.no_property_caches, !options.no_call_caches);
    engine
}

/// If the flags leave it open and the code is neither a script nor a module, the later of the two errors is reported.
fn compile(cx: &mut Context, options: &Options) -> Result<Script, Failure> {
    let name = if options.eval.is_some() { "<cmdline>" } else { &options.arguments[0] };
    let code = options.eval.clone().map_or_else(|| fs::read_to_string(name), Ok);
    let code = code.map_err(|error| Failure::Unreadable(name.into(), error))?;
    let as_module = |cx: &mut Context| {
        // The loader knows a file by this name, should something import it.
        let path = fs::canonicalize(name).map_or(name.into(), |path| path.display().to_string());
        cx.compile_module(&path, &code)
    };
    if options.module || (!options.script && name.ends_with(".mjs")) {
        return Ok(as_module(cx)?);
    }
    let first = match cx.compile(name, &code) {
        Err(error @ Error::Exception(_)) if !options.script => error,
        outcome => return Ok(outcome?),
    };
    let place = |error: &Error| {
        error.as_exception()?.location().map(|place| (place.line(), place.column()))
    };
    Ok(as_module(cx)
        .map_err(|second| if place(&second) > place(&first) { second } else { first })?)
}
