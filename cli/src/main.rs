//! The `cairn` command. What few runs need is kept out of line, so that a start touches few pages of code and stack.
#![deny(unsafe_code)]
// The entry point is in `sys/entry.rs`.
#![no_main]

mod checkpoint;
mod compiled;
mod deadline;
mod debugger;
mod ending;
mod event_loop;
mod inspector;
mod launch;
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
mod stored;
mod sys;

use cairn::{Context, Engine, Error};
use options::{Options, Request};
use output::Channel;
use report::Failure;
use std::ffi::OsString;
use std::io;
use std::sync::LazyLock;
use std::time::Duration;

const WRONG_FLAG: i32 = 2;

fn start(words: Vec<OsString>) -> ! {
    LazyLock::force(&event_loop::ORIGIN);
    if let Some(program) = compiled::embedded() {
        run_and_report(Options { arguments: words, ..Options::default() }, Some(program));
    }
    match options::parse(words) {
        Ok(Request::Run(options)) => run_and_report(*options, None),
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

fn run_and_report(mut options: Options, embedded: Option<io::Result<Vec<u8>>>) -> ! {
    let (mut engine, task) = launch::prepare(&mut options, embedded).unwrap_or_else(|failure| {
        failure.report(&mut Engine::new(), "");
        ending::exit(1)
    });
    let outcome = match &options.out {
        Some(out) => compiled::write(&mut engine, &options, out),
        None => launch::run(&mut engine, &options, task),
    };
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
